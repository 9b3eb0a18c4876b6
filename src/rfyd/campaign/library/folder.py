"""The player's library of campaigns. A name here never reaches outside it."""

import os
from contextlib import suppress
from pathlib import Path

from rfyd import files
from rfyd.campaign.file import memory
from rfyd.campaign.file.backups import folder_for
from rfyd.campaign.file.log_copy import LogSnapshot
from rfyd.campaign.file.moving import move
from rfyd.campaign.file.store import Store
from rfyd.campaign.ledger import Ledger
from rfyd.campaign.library.bin import Bin
from rfyd.campaign.library.file_names import MAX_FILE_NAME, SUFFIX, file_name, name_of, stem_of
from rfyd.campaign.story.log import Log
from rfyd.engine import MAX_NAME
from rfyd.errors import NotAllowed, Refusal, StorageError
from rfyd.free_names import free_names
from rfyd.names import fold, nearest, shorten


class NoCampaign(StorageError):
    """The library has no campaign of that name."""


class Library:
    def __init__(self, home: Path | None = None, *, quick_check: bool = False) -> None:
        self.home, self._quick_check = home or files.home(), quick_check
        self.folder = self.home / "campaigns"
        self.bin = Bin(self.home / "bin")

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
        for file in memory.with_log_copy():
            if file.path.parent == self.folder and not file.path.exists() and (snapshot := file.acknowledged):
                if self._was_moved(snapshot):
                    file.forget_log()
                else:
                    with suppress(Refusal):  # the next move on it says why
                        self._ledger(file.path).rescue_if_gone()

    def _was_moved(self, snapshot: LogSnapshot) -> bool:
        """Whether another rfyd has renamed that campaign, or put it in the bin."""
        for path in (*self.folder.glob(f"*{SUFFIX}"), *self.bin.paths()):
            with suppress(Refusal), Store(path).reading() as connection:
                if (log := Log(connection)).campaign_id() == snapshot.copy.meta["id"] and snapshot.is_start_of(log):
                    return True
        return False

    def find(self, name: str) -> Ledger:
        """A campaign in the library, in any letter case."""
        if path := self._existing(name):
            return self._ledger(path)
        file_name(name)
        missing = f"There is no campaign “{shorten(name)}”"
        for ledger in self.lost():
            if fold(ledger.name) == fold(name):
                if ledger.memory.acknowledged:
                    return ledger  # this process has its log, so using it reports the loss and the rescue
                raise NoCampaign(f"{missing}: its file is gone.", shell=ledger.backups.advice().strip())
        if close := nearest(name, (ledger.name for ledger in self.ledgers())):
            raise NoCampaign(f"{missing}. Did you mean {close}?")
        raise NoCampaign(f"{missing}.", shell="`rfyd list` shows the library, and `rfyd new` makes one.")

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
            raise NotAllowed(f"The campaign “{name_of(path.stem)}” exists already. Choose another name.")
        return self._ledger(self.folder / file_name(name))

    def unused_name(self, name: str, remark: str = "") -> str:
        """`name`, or `name 2` and so on, with the remark in brackets. A long name is cut to make room."""

        def spell(number: int) -> str:
            end = (f" ({remark})" if remark else "") + (f" {number}" if number > 1 else "")
            start = name[: MAX_NAME - len(end)] if end else name
            while end and len(stem_of(start + end).encode(errors="replace")) > MAX_FILE_NAME:
                start = start[:-1]
            return start.rstrip() + end

        return next(free_names(spell, self._existing))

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
                move(source.path, target, source.backups.folder, folder_for(target, self.home), same_name=same)
        return self._ledger(target)

    def delete(self, name: str) -> None:
        """Move a campaign and its backups to the bin. Nothing empties the bin but the player."""
        self.bin.put(self.find(name))

    def undelete(self, slot: str) -> Ledger:
        if slot not in self.bin.names():
            raise NoCampaign("That campaign is no longer in the bin.")
        target = self.vacant(self.unused_name(self.bin.names()[slot]))
        self.bin.take_out(slot, target)
        with suppress(Refusal):  # its backup may have been restored meanwhile
            if sum(each.id == target.id for each in self.copies_of(target.meta())) > 1:
                return target.take_new_id()
        return target

    def _existing(self, name: str) -> Path | None:
        wanted = f"{stem_of(name)}{SUFFIX}"
        # The folder's own spelling, also where the file system ignores letter case.
        paths = [path for path in self.folder.glob(f"[!.]*{SUFFIX}") if fold(name_of(path.stem)) == fold(name)]
        return next((path for path in paths if path.name == wanted), paths[0] if paths else None)

    def _ledger(self, path: Path) -> Ledger:
        return Ledger(name_of(path.stem), path, self.home, quick_check=self._quick_check)
