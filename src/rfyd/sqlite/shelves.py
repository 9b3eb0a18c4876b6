"""Opens, identifies and migrates the small SQLite files of a library: the table shelf, bestiary and invitations."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec

from rfyd import files
from rfyd.errors import StorageError
from rfyd.names import fold, printable, shorten
from rfyd.sqlite.connections import BUSY_SECONDS, open_database

_NOT_DAMAGE = tuple(f"SQLITE_{cause}" for cause in ("BUSY", "LOCKED", "CANTOPEN", "FULL", "IOERR", "PERM", "READONLY"))
# SQLite quotes damaged bytes in its messages, so Python can fail to decode the error itself.
_FAILURES = (sqlite3.Error, msgspec.DecodeError, UnicodeDecodeError)


class DamagedFile(StorageError):
    """Its content is at fault, so waiting or making room will not help."""


class FileFormat(NamedTuple):
    """A kind of file. `steps[n]` turns format n into format n + 1, and format 0 is an empty database."""

    called: str
    application_id: int
    steps: Sequence[Callable[[sqlite3.Connection], object]]


def lookup_key(name: str) -> str:
    """A name as it is compared in a query. A shell can pass half a character, which SQLite would refuse."""
    return fold(name).encode(errors="replace").decode()


@contextmanager
def reading(path: Path, kind: FileFormat) -> Iterator[sqlite3.Connection]:
    """One consistent view in the newest format. It never writes: a missing or older file is migrated in a copy."""
    with (
        _explained(path, kind),
        closing(open_database(path if _has_content(path) else None, wait=BUSY_SECONDS)) as database,
    ):
        database.execute("BEGIN")
        version = _version(database, path, kind)
        if version == len(kind.steps):
            yield database
            return
        with closing(open_database(None)) as copy:
            if version:
                database.backup(copy)
            _migrate(copy, kind, version)
            yield copy


@contextmanager
def writing(path: Path, kind: FileFormat) -> Iterator[sqlite3.Connection]:
    """The only writer until the block ends. Then all of its changes are on disk, or else none is."""
    with _explained(path, kind):
        files.make_file(path)
        with closing(open_database(path, wait=BUSY_SECONDS)) as database:
            database.execute("PRAGMA synchronous = EXTRA")
            database.execute("PRAGMA fullfsync = ON")  # a plain fsync on macOS stops at the drive's cache
            database.execute("BEGIN IMMEDIATE")
            version = _version(database, path, kind)
            if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise _damaged(path, kind, "it fails SQLite's check")
            _migrate(database, kind, version)
            yield database
            database.execute("COMMIT")


def _has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def _version(database: sqlite3.Connection, path: Path, kind: FileFormat) -> int:
    """The file's format, or 0 if nothing was written yet. Another program's file, or a newer rfyd's, is refused."""
    [(application_id,)] = database.execute("PRAGMA application_id")
    [(version,)] = database.execute("PRAGMA user_version")
    [(_, _, file)] = database.execute("PRAGMA database_list").fetchmany(1)
    # SQLite takes a file of one byte for an empty database, so the size decides.
    if application_id == 0 and not (file and _has_content(path)):
        return 0
    if application_id != kind.application_id or version < 1:
        raise _damaged(path, kind, "it lacks rfyd's mark")
    if version > len(kind.steps):
        raise StorageError(f"{path} was written by a newer rfyd. Upgrade rfyd to use this {kind.called}.")
    return int(version)


def _migrate(database: sqlite3.Connection, kind: FileFormat, version: int) -> None:
    for number, step in enumerate(kind.steps[version:], version + 1):
        step(database)
        database.execute(f"PRAGMA application_id = {kind.application_id}")
        database.execute(f"PRAGMA user_version = {number}")


@contextmanager
def _explained(path: Path, kind: FileFormat) -> Iterator[None]:
    try:
        yield
    except (OSError, *_FAILURES) as error:
        if isinstance(error, OSError) or getattr(error, "sqlite_errorname", "").startswith(_NOT_DAMAGE):
            cause = getattr(error, "strerror", None) or error
            raise StorageError(f"Could not use the {kind.called} {path}: {cause}. Nothing was changed.") from error
        raise _damaged(path, kind, error) from error


def _damaged(path: Path, kind: FileFormat, cause: object) -> DamagedFile:
    return DamagedFile(
        f"{path} is damaged, or is no {kind.called} ({printable(shorten(str(cause), 100))}). "
        "It was left as it is: put back a copy, or move it away."
    )
