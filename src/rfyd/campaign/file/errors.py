"""What can go wrong with a campaign's file, in words."""

import sqlite3
from pathlib import Path

from rfyd.campaign.file import schema
from rfyd.errors import NotAllowed, StorageError
from rfyd.names import printable, shorten
from rfyd.sqlite.connections import code_of


class Unreadable(StorageError):
    """The path holds no campaign that can be played, so the player needs a backup."""

    def __init__(self, cause: str, fault: str = "", *, shell: str = "") -> None:
        super().__init__(cause, shell=shell)
        self.fault = fault  # a sentence with no path in it, for a page that names the campaign


class Damaged(Unreadable):
    """The file's contents cannot be trusted."""


def missing(path: Path) -> Unreadable:
    return Unreadable(f"There is no campaign file at {path}.", "Its file is gone.")


def foreign(path: Path) -> Unreadable:
    return Unreadable(f"{path} is not an rfyd campaign. It was left untouched.", "Its file is not an rfyd campaign.")


def damaged(path: Path, cause: object) -> Damaged:
    sign = printable(shorten(str(cause), 100))
    return Damaged(f"{path} is damaged ({sign}). It was left untouched.", f"Its file is damaged: {sign}.")


def newer(path: Path, version: int) -> Unreadable:
    return Unreadable(
        f"{path} was written by a newer rfyd (format {version}; this one reads format {schema.FORMAT}). "
        "Upgrade rfyd to open it. It was left untouched.",
        "A newer rfyd wrote it. Upgrade rfyd to open it.",
    )


def read_only(path: Path) -> StorageError:
    return StorageError(f"{path} or its folder is read-only, so nothing was saved. Allow writing, or play a copy.")


def busy(path: Path) -> StorageError:
    return StorageError(f"{path} is busy: another program holds it. Nothing was saved; try again.")


def replaced(path: Path) -> StorageError:
    return StorageError(f"{path} was moved or replaced just now, so nothing was saved. Try again.")


def taken(path: Path) -> NotAllowed:
    return NotAllowed(f"{path} exists already, and is never overwritten. Choose another name.")


def is_damage(error: Exception) -> bool:
    """Whether the file's contents are to blame, and not the disk or another program."""
    return not isinstance(error, sqlite3.Error) or isinstance(explain(Path(), error), Damaged)


def explain(path: Path, error: Exception) -> StorageError:
    if not isinstance(error, sqlite3.Error):
        return damaged(path, error)
    if getattr(error, "sqlite_errorname", "") == "SQLITE_READONLY_DBMOVED":
        return replaced(path)
    match code_of(error):
        case sqlite3.SQLITE_NOTADB:
            return Damaged(
                f"{path} is not an rfyd campaign, or its start is damaged. It was left untouched.",
                "The start of its file is damaged.",
            )
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_PERM:
            return read_only(path)
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return busy(path)
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return StorageError(f"Nothing was saved to {path}: the disk is full or failing ({error}).")
        case sqlite3.SQLITE_CANTOPEN:
            return StorageError(f"Cannot open {path}: it is unreadable, or its folder is read-only or full.")
    return damaged(path, error)
