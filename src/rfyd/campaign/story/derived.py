"""Cache tables, computed from the log. Any that is absent, stale or damaged is rebuilt."""

import sqlite3
import zlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rfyd.campaign.story import written
from rfyd.campaign.story.log import ABANDONED, Log
from rfyd.campaign.story.notebook import page_tables, search
from rfyd.campaign.story.pictures import picture_uses


class Derived(NamedTuple):
    """Some tables, and how they follow the log. A change to any declaration rebuilds them all, with no new format.

    `update(log, moves)` runs after each write, with the numbers of the moves that were played, undone or redone since
    the last time, in order. The log is as the write left it. To rebuild, it runs on empty tables with every move.
    """

    tables: dict[str, str]  # each table's name, and the statements that make it and its indexes, parted by ;
    update: Callable[[Log, Sequence[int]], None] | None = None
    version: int = 1  # raise it when `update` would fill the same tables differently


# The log keeps these two up itself as it appends, since the next record depends on them.
_HISTORY = Derived(
    {
        "moves": """
            CREATE TABLE moves (
                revision INTEGER PRIMARY KEY, standing INTEGER NOT NULL, scene INTEGER NOT NULL,
                opens INTEGER NOT NULL, amends INTEGER, joined INTEGER
            );
            CREATE INDEX by_standing ON moves (standing, revision);
            CREATE INDEX amendments ON moves (amends) WHERE amends IS NOT NULL;
            CREATE INDEX openings ON moves (revision) WHERE opens""",
        "checkpoints": """
            CREATE TABLE checkpoints (revision INTEGER PRIMARY KEY, shape INTEGER NOT NULL, state TEXT NOT NULL)""",
    }
)

SEARCH = Derived(search.TABLES, search.update)
DERIVED = [
    _HISTORY,
    Derived(page_tables.TABLES, page_tables.update),
    Derived(written.TABLES, written.update),
    SEARCH,
    Derived(picture_uses.TABLES, picture_uses.update),
]

_CHANGED_MOVES = """
SELECT revision FROM moves WHERE revision > :since
UNION SELECT moves.revision FROM log AS step JOIN log AS named ON named.revision = step.target
    JOIN moves ON moves.revision BETWEEN ifnull(named.target, named.revision) AND named.revision
    WHERE step.revision > :since AND step.kind IN ('undo', 'redo')
ORDER BY 1"""


def _version() -> int:
    return zlib.crc32(repr([(each.tables, each.version) for each in DERIVED]).encode())


def is_current(log: Log) -> bool:
    """Whether this version of rfyd has updated the derived tables up to the log's last record."""
    rows = log.connection.execute("SELECT version, revision FROM derived").fetchall()
    present = {name for (name,) in log.connection.execute("SELECT name FROM sqlite_master")}
    return rows == [(_version(), log.revision())] and all(present.issuperset(each.tables) for each in DERIVED)


def clear(connection: sqlite3.Connection) -> None:
    """Recreate the derived tables, empty."""
    tables = {"derived": "CREATE TABLE derived (version INTEGER NOT NULL, revision INTEGER NOT NULL)"}
    for each in DERIVED:
        tables |= each.tables
    for name, statements in tables.items():
        connection.execute(f"DROP TABLE IF EXISTS {name}")
        for statement in filter(str.strip, statements.split(";")):
            connection.execute(statement)
    connection.execute("INSERT INTO derived VALUES (?, 0)", (_version(),))


def catch_up(log: Log) -> None:
    """Update the derived tables with the newly appended records."""
    since, revision = log.one("SELECT revision FROM derived"), log.revision()
    if since == revision:
        return
    if updates := [each.update for each in DERIVED if each.update]:
        moves = [number for (number,) in log.connection.execute(_CHANGED_MOVES, {"since": since})]
        for update in updates:
            update(log, moves)
    log.connection.execute("UPDATE derived SET revision = ?", (revision,))


def take_back(log: Log, kept: int) -> None:
    """Remove every record after the first `kept`, with all that was derived from it."""
    execute = log.connection.execute
    moves = [number for (number,) in execute("SELECT revision FROM moves WHERE revision > ?", (kept,))]
    execute("UPDATE moves SET standing = ? WHERE revision > ?", (ABANDONED, kept))
    for update in filter(None, (each.update for each in DERIVED)):
        update(log, moves)
    for table in ("log", "moves", "checkpoints", "picture_uses"):
        execute(f"DELETE FROM {table} WHERE revision > ?", (kept,))
    execute("UPDATE moves SET joined = NULL WHERE joined > ?", (kept,))
    execute("UPDATE derived SET revision = ?", (kept,))


def rebuild(connection: sqlite3.Connection) -> None:
    clear(connection)
    log = Log(connection)
    log.retrace()
    catch_up(log)
