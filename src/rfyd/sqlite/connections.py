"""Opening SQLite files, waiting for their locks, and copying them."""

import sqlite3
import time
from contextlib import closing
from functools import cache
from pathlib import Path

from rfyd.errors import StorageError

BUSY_SECONDS = 30.0
_RETRY_SECONDS = 0.001


def hostless(uri: str) -> str:
    """SQLite takes no host in a URI, so a Windows network path `\\\\nas\\games` must be `file:////nas/games`."""
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def open_database(path: Path | None, options: str = "mode=rwc", *, wait: float = 0) -> sqlite3.Connection:
    """Every connection is made here. The caller begins its transactions, and waits `wait` seconds for a lock.

    With no path it is an empty database, which any thread may use and which goes when it is closed.
    """
    uri = f"{hostless(path.absolute().as_uri())}?{options}" if path else ""
    return sqlite3.connect(uri, uri=True, timeout=wait, isolation_level=None, check_same_thread=path is not None)


@cache
def require_search() -> None:
    """An SQLite that cannot read a campaign's search index fails as it would on a damaged file, so ask it first."""
    with closing(open_database(None)) as empty:
        try:
            empty.execute("CREATE VIRTUAL TABLE search USING fts5(text, tokenize = 'trigram case_sensitive 1')")
        except sqlite3.OperationalError as error:
            raise StorageError(
                f"Campaigns need SQLite 3.34 or newer, built with FTS5, and this Python has SQLite "
                f"{sqlite3.sqlite_version} ({error}). Run rfyd with a newer Python. Your files were left untouched."
            ) from error


def connect(path: Path, options: str) -> sqlite3.Connection:
    """A campaign's file, which needs an SQLite that can search."""
    require_search()
    return open_database(path, options)


def peek(path: Path) -> sqlite3.Connection:
    """The file as it lies on disk: no lock is taken, and no journal is played back."""
    return connect(path, "mode=ro&immutable=1")


def temporary() -> sqlite3.Connection:
    """An empty database that can hold a campaign."""
    require_search()
    return open_database(None)


def private_copy(connection: sqlite3.Connection) -> sqlite3.Connection:
    """The database as this connection reads it, in a temporary file that goes when the copy is closed.

    The connection must not hold the write lock: SQLite would wait for it for ever.
    """
    copy = temporary()
    try:
        connection.backup(copy)
    except sqlite3.Error:
        copy.close()
        raise
    return copy


def code_of(error: sqlite3.Error) -> int:
    """SQLite's primary result code. Python's own errors, such as for text that is not UTF-8, count as damage."""
    return int(getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT)) & 0xFF


def retry_if_busy(connection: sqlite3.Connection, statement: str) -> None:
    """Wait for a lock. SQLite's own wait ignores Ctrl-C, and backs off so far that a busy writer starves it."""
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute(statement).fetchall()
            return
        except sqlite3.OperationalError as error:
            if code_of(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
        time.sleep(_RETRY_SECONDS)


def overwrite(file: sqlite3.Connection, copy: sqlite3.Connection) -> None:
    """Give the file the copy's content, in one transaction. `file` holds the write lock, and keeps it throughout."""
    file.execute("PRAGMA locking_mode = EXCLUSIVE")  # a backup begins its own transaction: hold the lock until then
    file.execute("ROLLBACK")
    retry_if_busy(file, "BEGIN EXCLUSIVE")
    file.execute("ROLLBACK")
    file.execute("PRAGMA locking_mode = NORMAL")
    copy.backup(file)
