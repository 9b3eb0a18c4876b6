"""All that this process remembers of a campaign's file between transactions.

A server makes a new Ledger for each request, so the ledgers of one path share one FileMemory, which `of` gives them.
"""

import sqlite3
from pathlib import Path
from threading import RLock
from typing import NamedTuple

from rfyd.campaign.file.log_copy import LogCopy, LogSnapshot
from rfyd.campaign.file.status import Stamp
from rfyd.sqlite.connections import private_copy

MAX_LOG_COPIES = 16  # of the campaigns that this process wrote to last
MAX_MENDED = 32


class Checked(NamedTuple):
    stamp: Stamp
    revision: int
    thorough: bool


class Notice(NamedTuple):
    """News of a replaced file that the player has not had yet."""

    for_shell: str = ""
    for_page: str = ""  # with no command in it

    def followed_by(self, later: "Notice") -> "Notice":
        return Notice(*(f"{first}\n{second}".strip() for first, second in zip(self, later, strict=True)))


class _Mended(NamedTuple):
    stamp: Stamp
    database: sqlite3.Connection


class FileMemory:
    """It stays with its path, so a ledger that outlives a rename does not take the file for lost."""

    def __init__(self, path: Path, process: "ProcessMemory") -> None:
        self.path, self._process = path, process
        self.write_lock = RLock()
        self.checked: Checked | None = None
        self.needs_full_check = False  # it was checked before, or seen to be damaged
        self.notice = Notice()
        self.log_copy: LogCopy | None = None
        self._mended: _Mended | None = None

    @property
    def acknowledged(self) -> LogSnapshot | None:
        """Take it before opening the file: then no write by another thread can make a sound file seem to lack it."""
        return copy.latest if (copy := self.log_copy) else None

    def acknowledge(self, snapshot: LogSnapshot) -> None:
        """The write that ends this snapshot is committed."""
        with self._process.log_lock:
            snapshot.copy.latest = snapshot
            self._set_log_copy(snapshot.copy)

    def give_up(self, snapshot: LogSnapshot, notice: Notice) -> None:
        """The file has another log now, and play goes on from that."""
        with self._process.log_lock:
            if self.acknowledged is snapshot:  # or another thread has said so already
                self._set_log_copy(None)
                self.notice = self.notice.followed_by(notice)

    def take_notice(self) -> Notice:
        with self._process.log_lock:
            notice, self.notice = self.notice, Notice()
            return notice

    def forget_log(self) -> None:
        """The campaign has left this path on purpose, so its absence is no loss."""
        with self._process.log_lock:
            self._set_log_copy(None)
            self.notice = Notice()

    def carry_to(self, path: Path) -> None:
        """The file has moved there. Its checks stay behind, since a move changes its stamp."""
        target = self._process.of(path)
        with self._process.log_lock:
            copy, notice = self.log_copy, self.take_notice()
            self._set_log_copy(None)
            if copy:
                target._set_log_copy(copy)
            target.notice = target.notice.followed_by(notice)

    def _set_log_copy(self, copy: LogCopy | None) -> None:
        holders = self._process.with_log_copy
        if self.log_copy:
            holders.remove(self)
        self.log_copy = copy
        if copy:
            holders.append(self)
        if len(holders) > MAX_LOG_COPIES:
            holders.pop(0).log_copy = None

    def has_mended(self, stamp: Stamp) -> bool:
        return (mended := self._mended) is not None and mended.stamp == stamp

    def copy_of_mended(self, stamp: Stamp) -> sqlite3.Connection | None:
        """The caller's own copy of the mended database, if one is kept for the file as it is now."""
        with self._process.mended_lock:
            return private_copy(self._mended.database) if self._mended and self.has_mended(stamp) else None

    def keep_mended(self, stamp: Stamp, database: sqlite3.Connection) -> sqlite3.Connection:
        """Take over the database, and give the caller a copy of it."""
        with self._process.mended_lock:
            self.drop_mended()
            self._mended = _Mended(stamp, database)
            (holders := self._process.with_mended).append(self)
            if len(holders) > MAX_MENDED:
                holders[0].drop_mended()
            return private_copy(database)

    def drop_mended(self) -> None:
        with self._process.mended_lock:
            if self._mended:
                self._mended.database.close()
                self._mended = None
                self._process.with_mended.remove(self)


class ProcessMemory:
    """Each file's memory, and which of them hold something large: the oldest first, since it goes first."""

    def __init__(self) -> None:
        self._files: dict[Path, FileMemory] = {}
        self.with_log_copy: list[FileMemory] = []
        self.with_mended: list[FileMemory] = []
        self.log_lock, self.mended_lock = RLock(), RLock()

    def of(self, path: Path) -> FileMemory:
        return self._files.get(path) or self._files.setdefault(path, FileMemory(path, self))


_process = ProcessMemory()


def of(path: Path) -> FileMemory:
    return _process.of(path)


def with_log_copy() -> list[FileMemory]:
    """Those from which a campaign could be rescued."""
    with _process.log_lock:
        return list(_process.with_log_copy)
