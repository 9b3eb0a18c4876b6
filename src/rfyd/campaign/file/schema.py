"""The stored format: its tables, its number, and the steps that bring an older file up to it."""

import sqlite3
from collections.abc import Callable

from rfyd.campaign.file.migrations import format_1, format_2

APPLICATION_ID = int.from_bytes(b"RFYD")
FORMAT = 3

# These tables are the campaign. All others are derived from them: see derived.py.
_FORMAT_1 = (
    "CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    """CREATE TABLE log (
        revision INTEGER PRIMARY KEY, kind TEXT NOT NULL, at TEXT NOT NULL, author TEXT NOT NULL,
        events TEXT NOT NULL, target INTEGER, said TEXT NOT NULL, request TEXT, reply TEXT
    )""",
    "CREATE INDEX talk ON log (revision) WHERE kind = 'talk'",
)
_FORMAT_2 = (
    "ALTER TABLE log ADD COLUMN id TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE log ADD COLUMN checksum INTEGER",
    "DROP INDEX IF EXISTS requests",
    "CREATE UNIQUE INDEX requests ON log (request, author) WHERE request IS NOT NULL",
    "CREATE TABLE pictures (hash TEXT PRIMARY KEY, type TEXT NOT NULL, data BLOB NOT NULL)",
)
_FORMAT_3 = (
    "ALTER TABLE log ADD COLUMN original TEXT",
    "ALTER TABLE log ADD COLUMN arrived INTEGER",
    "CREATE INDEX arrivals ON log (arrived) WHERE arrived",
    "CREATE INDEX ids ON log (id)",
    "DELETE FROM meta WHERE key = 'arrival'",
)


def _to_format_2(connection: sqlite3.Connection) -> None:
    for statement in _FORMAT_2:
        connection.execute(statement)
    format_1.add_ids(connection)


def _to_format_3(connection: sqlite3.Connection) -> None:
    for statement in _FORMAT_3:
        connection.execute(statement)
    format_2.upgrade_rows(connection)


# MIGRATIONS[n] turns format n into n + 1. A step runs inside a transaction, so it must not commit or use executescript.
MIGRATIONS: dict[int, Callable[[sqlite3.Connection], None]] = {1: _to_format_2, 2: _to_format_3}


def lay_out(connection: sqlite3.Connection) -> None:
    """Make an empty campaign's own tables."""
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {FORMAT}")
    for statement in (*_FORMAT_1, *_FORMAT_2, *_FORMAT_3):
        connection.execute(statement)


def format_of(connection: sqlite3.Connection) -> int | None:
    """The file's format, or None if it is another program's."""
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        return None
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection, version: int) -> None:
    for step in range(version, FORMAT):
        MIGRATIONS[step](connection)
    connection.execute(f"PRAGMA user_version = {FORMAT}")
