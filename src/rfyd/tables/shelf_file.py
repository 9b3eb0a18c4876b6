"""The queries on `tables.sqlite`, the file that holds the player's tables."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec.structs import replace

from rfyd.names import fold
from rfyd.sqlite import shelves
from rfyd.sqlite.shelves import FileFormat, lookup_key
from rfyd.tables.model import Table, TableSummary


def _format_1(db: sqlite3.Connection) -> None:
    # An id, and a name in `names`, is folded.
    db.execute(
        """CREATE TABLE tables (
        id TEXT PRIMARY KEY, key TEXT NOT NULL, name TEXT NOT NULL, die TEXT NOT NULL, collection TEXT NOT NULL,
        origin TEXT NOT NULL, edited INTEGER NOT NULL, row_count INTEGER NOT NULL,
        words TEXT NOT NULL, body BLOB NOT NULL)"""
    )
    db.execute("CREATE INDEX tables_by_collection ON tables (collection, origin)")
    db.execute("CREATE TABLE names (name TEXT, id TEXT, PRIMARY KEY (name, id)) WITHOUT ROWID")
    db.execute("CREATE INDEX names_by_id ON names (id)")
    db.execute("CREATE TABLE favourites (id TEXT PRIMARY KEY) WITHOUT ROWID")


def _format_2(db: sqlite3.Connection) -> None:
    # In format 1 a table's id was its key. Now the id never changes, and `later_keys` holds each later key, folded.
    db.execute("CREATE TABLE later_keys (key TEXT PRIMARY KEY, id TEXT NOT NULL) WITHOUT ROWID")


FORMAT = FileFormat("table shelf", int.from_bytes(b"rfyT"), [_format_1, _format_2])
_SUMMARY = "key, tables.name, die, collection, row_count, id"


@contextmanager
def opened(path: Path, *, write: bool = False) -> Iterator["ShelfFile"]:
    """One transaction. Reading a shelf that does not exist yet creates nothing."""
    with (shelves.writing if write else shelves.reading)(path, FORMAT) as db:
        yield ShelfFile(db)


def words_of(table: Table) -> str:
    """What a search looks through."""
    return fold(" ".join([table.key, table.name, *(row.text for row in table.rows)]))


class ShelfFile:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def get(self, key: str) -> Table | None:
        """The table that has this key, or once had it. No other table gets a key while its first owner is there."""
        clause = "id = coalesce((SELECT id FROM later_keys WHERE key = ?), ?)"
        return next(iter(self._tables(clause, lookup_key(key), lookup_key(key))), None)

    def named(self, name: str) -> list[TableSummary]:
        """The tables that have this name, former name, alias or end of a key."""
        query = f"SELECT {_SUMMARY} FROM names JOIN tables USING (id) WHERE names.name = ? ORDER BY id"
        return self._summaries(query, [lookup_key(name)])

    def summaries(self, words: list[str]) -> list[TableSummary]:
        """The tables that hold every word, in the order of their files."""
        holds = " AND instr(words, ?)" * len(words)
        query = f"SELECT {_SUMMARY} FROM tables WHERE 1{holds} ORDER BY collection, rowid"
        return self._summaries(query, [lookup_key(word) for word in words])

    def origins(self) -> list[tuple[str, str]]:
        """Each collection, with each file that it came from."""
        rows = self._db.execute("SELECT DISTINCT collection, origin FROM tables").fetchall()
        return msgspec.convert(rows, list[tuple[str, str]])

    def every_key(self) -> Counter[str]:
        """Present and former keys, folded, as `model.unused` takes them."""
        return Counter(key for (key,) in self._db.execute("SELECT id FROM tables UNION SELECT key FROM later_keys"))

    def imported(self, collection: str, origin: str) -> list[Table]:
        return self._tables("collection = ? AND origin = ?", collection, origin)

    def with_references(self) -> list[Table]:
        return self._tables("instr(words, '[[')")

    def put(self, table: Table, *, keep_place: bool = True) -> None:
        """Store the table under its id. Without `keep_place`, it is listed last in its collection."""
        own = table.lasting_id
        place = self._db.execute("SELECT rowid FROM tables WHERE id = ?", [own]).fetchone() if keep_place else None
        facts = [table.key, table.name, table.die, table.collection, table.origin, table.edited, len(table.rows)]
        body = msgspec.json.encode(replace(table, favourite=False, starter=False, edited=False, id=""))
        self._db.execute(
            "REPLACE INTO tables (rowid, id, key, name, die, collection, origin, edited, row_count, words, body)"
            " VALUES (?,?,?,?,?,?,?,?,?,?,?)",
            [place and place[0], own, *facts, words_of(table), body],
        )
        if lookup_key(table.key) != own:
            self._db.execute("REPLACE INTO later_keys VALUES (?, ?)", [lookup_key(table.key), own])
        parts = table.local_key.split("/")
        endings = ["/".join(parts[at:]) for at in range(len(parts)) if len("/".join(parts[at:])) >= len(table.name)]
        names = {lookup_key(name) for name in (table.name, *endings, *table.aliases, *table.former_names)}
        self._db.execute("DELETE FROM names WHERE id = ?", [own])
        self._db.executemany("INSERT INTO names VALUES (?, ?)", [(name, own) for name in names])

    def delete(self, table: Table, *, keep_favourite: bool = False) -> None:
        for holder in ("tables", "names", "later_keys", *(["favourites"] if not keep_favourite else [])):
            self._db.execute(f"DELETE FROM {holder} WHERE id = ?", [table.lasting_id])

    def favourites(self) -> set[str]:
        """Ids, of starter tables too."""
        return {found[0] for found in self._db.execute("SELECT id FROM favourites")}

    def add_favourites(self, ids: set[str]) -> None:
        self._db.executemany("INSERT OR IGNORE INTO favourites VALUES (?)", [[id] for id in ids])

    def set_favourite(self, table: Table, favourite: bool) -> None:
        query = "INSERT OR IGNORE INTO favourites VALUES (?)" if favourite else "DELETE FROM favourites WHERE id = ?"
        self._db.execute(query, [table.lasting_id])

    def _tables(self, clause: str, *values: str) -> list[Table]:
        rows = self._db.execute(f"SELECT id, edited, body FROM tables WHERE {clause} ORDER BY rowid", values).fetchall()
        return [
            replace(msgspec.json.decode(body, type=Table), id=own, edited=bool(edited))
            for own, edited, body in msgspec.convert(rows, list[tuple[str, int, bytes]])
        ]

    def _summaries(self, query: str, values: list[str]) -> list[TableSummary]:
        rows = msgspec.convert(self._db.execute(query, values).fetchall(), list[tuple[str, str, str, str, int, str]])
        return [TableSummary(*row) for row in rows]
