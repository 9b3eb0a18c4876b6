"""Backups of one campaign: on request, on the first write of each day, and before a migration or a merge.

A rescue, which holds play that the file itself has lost, lies among them and is never pruned.
It is one whole file. The others share their pictures, which lie beside them.
"""

import os
import time
import zlib
from contextlib import closing, suppress
from datetime import date, datetime
from pathlib import Path
from typing import Literal, NamedTuple

from rfyd.campaign.file import schema
from rfyd.campaign.file.integrity import SIGNS_OF_DAMAGE
from rfyd.campaign.file.store import Store
from rfyd.campaign.story.log import Log
from rfyd.campaign.story.pictures import pictures
from rfyd.campaign.story.pictures.pictures import Pictures
from rfyd.errors import Refusal
from rfyd.files import expanded
from rfyd.free_names import free_names
from rfyd.names import printable
from rfyd.sqlite import connections

KEPT = 10  # for each reason
SUFFIX = ".backup"
_DAY = 24 * 60 * 60
_STAMP = "%Y-%m-%d-%H%M%S-%f"


class Backup(NamedTuple):
    path: Path
    made: datetime
    reason: str
    revision: int


def folder_for(campaign: Path, home: Path) -> Path:
    """Found from the campaign's path alone, since a damaged file can tell nothing."""
    if campaign.parent == home / "campaigns" and not campaign.name.startswith("."):
        return home / "backups" / campaign.stem
    where = zlib.crc32(os.fsencode(os.path.normpath(campaign)))
    return home / "backups" / ".elsewhere" / f"{printable(campaign.stem[:40])}-{where:08x}"


def backups_in(folder: Path) -> list[Backup]:
    """The newest first, which is the one played furthest: a clock can be wrong."""
    found = []
    for path in folder.glob(f"*{SUFFIX}"):
        stamp, _, reason = path.stem.rpartition("-")
        with suppress(ValueError):  # a file that the player put here
            found.append(Backup(path, datetime.strptime(stamp, _STAMP), reason, _revision_of(path)))
    return sorted(found, key=lambda backup: (backup.revision, backup.made), reverse=True)


def _revision_of(path: Path) -> int:
    with suppress(*SIGNS_OF_DAMAGE), closing(connections.peek(path)) as connection:
        return Log(connection).revision()
    return -1


def _pictures_beside(backup: Path) -> set[str] | None:
    """The hashes of the pictures that it needs, or None if it cannot tell."""
    with suppress(*SIGNS_OF_DAMAGE), closing(connections.peek(backup)) as connection:
        return set() if schema.format_of(connection) == 1 else set(Pictures(connection).beside())
    return None


class Backups:
    def __init__(self, store: Store, home: Path) -> None:
        self._store = store
        self.folder = folder_for(store.path, home)

    def newest_first(self) -> list[Backup]:
        return backups_in(self.folder)

    def rescues(self) -> list[Path]:
        return list(self.folder.glob(f"*-rescue{SUFFIX}"))

    def newest_pictures(self) -> set[str]:
        """The hashes of the pictures that the newest backup holds."""
        for newest in self.newest_first()[:1]:
            with suppress(*SIGNS_OF_DAMAGE), closing(connections.peek(newest.path)) as connection:
                held = Pictures(connection)
                gone = (hash for hash in held.beside() if not (self.folder / f"{hash}{pictures.SUFFIX}").exists())
                return set(held.hashes()).difference(gone)
        return set()

    def next_path(self, reason: str) -> Path:
        return self.folder / f"{datetime.now():{_STAMP}}-{reason}{SUFFIX}"

    def make(self, reason: Literal["daily", "manual", "migration", "merge"] = "manual") -> Path:
        """A damaged campaign is refused, so it never pushes out a sound backup."""
        path = self.next_path(reason)
        self._store.copy_to(path, pictures_beside=True)
        if reason == "daily" and (first := min(self.folder.glob(f"{path.name[:10]}-*-daily{SUFFIX}"))) != path:
            path.unlink()  # another program was making today's too
            return first
        # The new one always stays, also where the file was replaced with an older copy.
        others = [each for each in self.newest_first() if each.path != path and each.reason == reason]
        freed: set[str] = set()
        for old in others[KEPT - 1 :]:
            freed |= _pictures_beside(old.path) or set()
            with suppress(OSError):
                old.path.unlink()
        self._prune_pictures(freed)
        return path

    def back_up(self, path: Path | None = None) -> Path:
        """On the player's request: among the campaign's last ten, or else at `path`."""
        if path is None:
            return self.make()
        self._store.copy_to(path := expanded(path))
        return path

    def _prune_pictures(self, freed: set[str]) -> None:
        """Remove those that no backup needs. A new one may be for a backup that another program is still making."""
        spare = {path.stem: path for path in self.folder.glob(f"*{pictures.SUFFIX}")}
        for backup in self.folder.glob(f"*{SUFFIX}"):
            if not spare or (needed := _pictures_beside(backup)) is None:
                return
            spare = {hash: path for hash, path in spare.items() if hash not in needed}
        for hash, path in spare.items():
            with suppress(OSError):
                if hash in freed or path.stat().st_mtime < time.time() - _DAY:
                    path.unlink()

    def daily(self) -> bool:
        """Whether it made one. A backup that fails must not fail the stored move: the next write tries again."""
        with suppress(Refusal, OSError):
            today = (path.stem for path in self.folder.glob(f"{date.today()}-*{SUFFIX}"))
            if not any(stem.endswith(("daily", "migration", "merge")) for stem in today):
                self.make("daily")
                return True
        return False

    def set_aside(self) -> None:
        """These are of a campaign whose file is gone, and a new one takes its name: they must not be mixed."""
        if any(self.folder.glob(f"*{SUFFIX}")):
            names = free_names(
                lambda number: f"{self.folder.name[:60]} (earlier{f' {number}' if number > 1 else ''})",
                lambda name: self.folder.with_name(name).exists(),
            )
            with suppress(OSError):
                self.folder.rename(self.folder.with_name(next(names)))

    def advice(self) -> str:
        newest = next(iter(self.newest_first()), None)
        return (
            f' Its newest backup is from {newest.made:%Y-%m-%d %H:%M}: rfyd restore "{newest.path}"' if newest else ""
        )
