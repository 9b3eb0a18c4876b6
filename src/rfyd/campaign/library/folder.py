"""The player's library of campaigns. A name here never reaches outside it."""

import os
import re
import shutil
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from urllib.parse import unquote

from rfyd import files
from rfyd.campaign.file import errors, rescue
from rfyd.campaign.file.backups import folder_for
from rfyd.campaign.file.repair import journal_of
from rfyd.campaign.file.store import Store
from rfyd.campaign.ledger import Ledger
from rfyd.campaign.story.log import Log
from rfyd.engine import MAX_NAME
from rfyd.errors import NotAllowed, NotUnderstood, Refusal, StorageError
from rfyd.names import fold, nearest, one_line, printable, shorten

SUFFIX = ".rfyd"
MAX_FILE_NAME = 240  # bytes: file systems allow 255, and SQLite adds "-journal"
_BINNED_AT = "binned-at.txt"

# What some file system forbids or treats specially, written as %XX in the file's name.
_UNSAFE = re.compile(rf'[%:*?"<>|]|\.$|^(?={files.DEVICE_NAME.pattern}).', re.IGNORECASE)


class NoCampaign(StorageError):
    """The library has no campaign of that name."""


def _stem(name: str) -> str:
    return _UNSAFE.sub(lambda found: f"%{ord(found[0]):02X}", name)


def _name_of(stem: str) -> str:
    """Another program may have named the file, with bytes that are no text."""
    return printable(unquote(stem))


def file_name(name: str) -> str:
    name = unicodedata.normalize("NFC", one_line(name))
    if len(name) > MAX_NAME:
        raise NotAllowed(f"A name holds at most {MAX_NAME} characters.")
    if not name or name.startswith(".") or re.search(r"[/\\]", name) or printable(name) != name:
        raise NotUnderstood(
            f"“{shorten(name)}” cannot name a campaign: a name has no / or \\ and does not start with a dot. "
            f"A path to a campaign ends in {SUFFIX}."
        )
    if name.lower().endswith(SUFFIX):
        raise NotUnderstood(f"A name in the library does not end in {SUFFIX}, since that marks a path.")
    stem = _stem(name)
    if len(stem.encode()) > MAX_FILE_NAME:
        raise NotAllowed(f"That name is too long for a file: it may take {MAX_FILE_NAME} bytes.")
    return stem + SUFFIX


class Library:
    def __init__(self, home: Path | None = None, *, quick_check: bool = False) -> None:
        self.home, self._quick_check = home or files.home(), quick_check
        self.folder = self.home / "campaigns"
        self.bin = self.home / "bin"

    def ledgers(self) -> list[Ledger]:
        """Every campaign, the last played first. None is opened, so a damaged one stops nothing."""
        played = {}
        for path in self.folder.glob(f"[!.]*{SUFFIX}"):
            with suppress(OSError):  # moved meanwhile
                if path.is_file():
                    played[path] = path.stat().st_mtime
        return [self._ledger(path) for path in sorted(played, key=lambda path: -played[path])]

    def lost(self) -> list[Ledger]:
        """The campaigns whose file is gone, and of which backups are left."""
        self._rescue_the_gone()
        paths = (self.folder / f"{folder.name}{SUFFIX}" for folder in sorted((self.home / "backups").glob("[!.]*")))
        ledgers = (self._ledger(path) for path in paths if not os.path.lexists(path))
        return [ledger for ledger in ledgers if ledger.backups.newest_first()]

    def bring_back(self, name: str) -> Ledger:
        """Put a lost campaign's newest backup in the place of its file."""
        for ledger in self.lost():
            if ledger.name == name:
                Store(ledger.backups.newest_first()[0].path).copy_to(ledger.path)
                return ledger
        raise NoCampaign(f"“{shorten(name)}” is no longer among the lost campaigns.")

    def _rescue_the_gone(self) -> None:
        """Rescue each campaign that this process wrote to, whose file something has removed."""
        for path in rescue.watched():
            if path.parent == self.folder and not path.exists() and (snapshot := rescue.snapshot_of(path)):
                if self._was_moved(snapshot):
                    rescue.moved(path, None)
                else:
                    with suppress(Refusal):  # the next move on it says why
                        self._ledger(path).rescue_if_gone()

    def _was_moved(self, snapshot: rescue.LogSnapshot) -> bool:
        """Whether another rfyd has renamed that campaign, or put it in the bin."""
        for path in (*self.folder.glob(f"*{SUFFIX}"), *self.bin.glob(f"*/*{SUFFIX}")):
            with suppress(Refusal), Store(path).reading() as connection:
                if (log := Log(connection)).campaign_id() == snapshot.copy.meta["id"] and snapshot.is_start_of(log):
                    return True
        return False

    def find(self, name: str) -> Ledger:
        """A campaign in the library, in any letter case."""
        if path := self._existing(name):
            return self._ledger(path)
        file_name(name)
        for ledger in self.lost():
            if fold(ledger.name) == fold(name):
                if rescue.snapshot_of(ledger.path):
                    return ledger  # this process has its log, so using it reports the loss and the rescue
                raise NoCampaign(f"There is no campaign “{shorten(name)}”: its file is gone.{ledger.backups.advice()}")
        close = nearest(name, (ledger.name for ledger in self.ledgers()))
        hint = f"Did you mean {close}?" if close else "`rfyd list` shows the library, and `rfyd new` makes one."
        raise NoCampaign(f"There is no campaign “{shorten(name)}”. {hint}")

    def copies_of(self, meta: dict[str, str]) -> list[Ledger]:
        """The campaigns that the one with this `meta` can be merged into: that very one first, then its duplicates."""
        found: list[tuple[bool, int, int, Ledger]] = []
        for ledger in self.ledgers():
            with suppress(Refusal), ledger.view() as view:
                if (own := view.log.meta())["origin"] == meta["origin"]:
                    found.append((own["id"] != meta["id"], len(ledger.name), len(found), ledger))
        return [ledger for *_, ledger in sorted(found)]

    def holds_id(self, id: str) -> bool:
        for ledger in self.ledgers():
            with suppress(Refusal):
                if ledger.id == id:
                    return True
        return False

    def vacant(self, name: str) -> Ledger:
        """The place in the library for a campaign that does not exist yet."""
        if path := self._existing(name):
            raise NotAllowed(f"The campaign “{_name_of(path.stem)}” exists already. Choose another name.")
        return self._ledger(self.folder / file_name(name))

    def unused_name(self, name: str, remark: str = "") -> str:
        """`name`, or `name 2` and so on, with the remark in brackets. A long name is cut to make room."""
        for number in count(1):
            end = (f" ({remark})" if remark else "") + (f" {number}" if number > 1 else "")
            start = name[: MAX_NAME - len(end)] if end else name
            while end and len(_stem(start + end).encode(errors="replace")) > MAX_FILE_NAME:
                start = start[:-1]
            if not self._existing(chosen := start.rstrip() + end):
                break
        return chosen

    def locate(self, campaign: str | Path, *, new: bool = False) -> Ledger:
        """A name in the library, or a path that ends in `.rfyd`. Never call this with a name from the network."""
        if str(campaign).lower().endswith(SUFFIX):
            path = files.expanded(campaign)
            return Ledger(path.stem, path, self.home)
        return self.vacant(str(campaign)) if new else self.find(str(campaign))

    def duplicate(self, name: str, new_name: str = "") -> Ledger:
        source = self.find(name)
        copy = self.vacant(new_name or self.unused_name(source.name))
        source.store.copy_to(copy.path, own_id=True)
        return copy

    def rename(self, name: str, new_name: str) -> Ledger:
        source = self.find(name)
        same = self._existing(new_name) == source.path
        target = self.folder / file_name(new_name) if same else self.vacant(new_name).path
        if target.name != source.path.name:  # on Windows, paths that differ only in letter case are equal
            with source.store.locked():
                _move(source.path, target, source.backups.folder, folder_for(target, self.home), same_name=same)
                rescue.moved(source.path, target)
        return self._ledger(target)

    def delete(self, name: str) -> None:
        """Move a campaign and its backups to the bin. Nothing empties the bin but the player."""
        source = self.find(name)
        with source.store.locked():
            slot = self._new_slot()
            _move(source.path, slot / source.path.name, source.backups.folder, slot / "backups")
            rescue.moved(source.path, None)

    def binned(self) -> dict[str, str]:
        """The name of each campaign in the bin, by its slot there."""
        paths = (path for path in self.bin.glob(f"*/*{SUFFIX}") if path.parent.name.isdecimal())
        return {path.parent.name: _name_of(path.stem) for path in sorted(paths, key=lambda p: -int(p.parent.name))}

    def binned_at(self, slot: str) -> str:
        """When that slot was filled, in ISO form. The first release left only the folder's own time."""
        try:
            return datetime.fromisoformat((self.bin / slot / _BINNED_AT).read_text(encoding="utf-8")).isoformat()
        except (OSError, ValueError):
            return datetime.fromtimestamp((self.bin / slot).stat().st_mtime, UTC).isoformat()

    def erase(self, slot: str, binned_at: str) -> None:
        """Remove a campaign in the bin, and its backups, for good. A slot that was filled anew meanwhile stays."""
        if slot not in self.binned() or self.binned_at(slot) != binned_at:
            return
        try:
            shutil.rmtree(self.bin / slot)
        except OSError as error:
            raise StorageError(f"Could not erase {error.filename}: {error.strerror}.") from error

    def undelete(self, slot: str) -> Ledger:
        if slot not in self.binned():
            raise NoCampaign("That campaign is no longer in the bin.")
        target = self.vacant(self.unused_name(self.binned()[slot]))
        _move(
            next((self.bin / slot).glob(f"*{SUFFIX}")), target.path, self.bin / slot / "backups", target.backups.folder
        )
        with suppress(OSError):
            (self.bin / slot / _BINNED_AT).unlink(missing_ok=True)
            (self.bin / slot).rmdir()
        with suppress(Refusal):  # its backup may have been restored meanwhile
            if sum(each.id == target.id for each in self.copies_of(target.meta())) > 1:
                return target.take_new_id()
        return target

    def _new_slot(self) -> Path:
        slots = (self.bin / str(number) for number in count(1 + max(map(int, self.binned()), default=0)))
        try:
            files.make_folder(self.bin)
            while True:
                with suppress(FileExistsError):  # another deletion has claimed it
                    (slot := next(slots)).mkdir()
                    with suppress(OSError):  # a full disk is the very time to use the bin
                        (slot / _BINNED_AT).write_text(datetime.now(UTC).isoformat(), encoding="utf-8")
                    return slot
        except OSError as error:
            raise StorageError(f"Could not write to the bin, {self.bin}: {error.strerror}.") from error

    def _existing(self, name: str) -> Path | None:
        wanted = f"{_stem(name)}{SUFFIX}"
        # The folder's own spelling, also where the file system ignores letter case.
        paths = [path for path in self.folder.glob(f"[!.]*{SUFFIX}") if fold(_name_of(path.stem)) == fold(name)]
        return next((path for path in paths if path.name == wanted), paths[0] if paths else None)

    def _ledger(self, path: Path) -> Ledger:
        return Ledger(_name_of(path.stem), path, self.home, quick_check=self._quick_check)


def _move(source: Path, target: Path, backups: Path, new_backups: Path, *, same_name: bool = False) -> None:
    """A journal left by a crash goes with its file, which is not whole without it."""
    try:
        files.make_folder(target.parent)
        if same_name and target.exists() and target.samefile(source):  # a file system that ignores letter case
            # Some of those take a change of case for no change. After a crash, the name between is a campaign too.
            files.move_to_vacant(source, between := target.with_stem(f"{target.stem}~"))
            files.move_to_vacant(between, target)
        else:
            files.move_to_vacant(source, target)
        if journal_of(source).exists():
            journal_of(source).replace(journal_of(target))
        for backup in list(backups.glob("*")):
            files.make_folder(new_backups)
            backup.replace(new_backups / backup.name)
    except OSError as error:
        if isinstance(error, FileExistsError) and source.exists() and target.exists():
            raise errors.taken(target) from None
        raise StorageError(f"Could not move {error.filename or source}: {error.strerror}.") from error
    with suppress(OSError):
        backups.rmdir()
