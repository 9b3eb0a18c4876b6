"""The log of records, and the state that they add up to. A move "stands" unless it is undone."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any
from weakref import WeakSet

import msgspec

from rfyd.campaign.story import checkpoints
from rfyd.campaign.story.records import (
    COLUMNS,
    Record,
    Row,
    decode_events,
    decode_reply,
    is_automatic,
    new_id,
    record_of,
    row_of,
)
from rfyd.engine import Amendment, Event
from rfyd.engine.state import State
from rfyd.names import fold
from rfyd.rules.story.scenes import SceneOpened
from rfyd.sqlite.connections import private_copy

STANDING, UNDONE, ABANDONED = 1, 0, -1  # an undone move can be redone until a new move abandons it
CHECKPOINT_EVERY = 32
# A checkpoint holds every thread, so only the newest stay, and one in each stretch of revisions for a deep undo.
RECENT_CHECKPOINTS, CHECKPOINT_STRETCH = 4, 2048
LONG_READ = 1000  # rows

_SELECT = f"SELECT {', '.join(COLUMNS)} FROM log WHERE revision > ? ORDER BY revision LIMIT ?"
_SELECT_WITHOUT_REPLIES = _SELECT.replace("reply", "NULL")
_INSERT = f"INSERT INTO log ({', '.join(COLUMNS)}) VALUES ({', '.join('?' * len(COLUMNS))})"


class Log:
    """A campaign's records, within one transaction."""

    def __init__(self, connection: sqlite3.Connection, *, may_leave: bool = False) -> None:
        """With `may_leave`, a long read switches to a private copy, to unlock the file. Call `close` afterwards."""
        self.connection = connection
        self._file, self._may_leave = connection, may_leave
        self._cursors = WeakSet[sqlite3.Cursor]()
        self._unchecked = 0  # moves applied since the checkpoint

    def close(self) -> None:
        """A cursor left half read would keep the file locked, even past the end of its connection."""
        for cursor in list(self._cursors):
            cursor.close()
        if self.connection is not self._file:
            self.connection.close()

    def _open(self, query: str, values: Row) -> sqlite3.Cursor:
        self._cursors.add(cursor := self.connection.execute(query, values))
        return cursor

    def one(self, query: str, *values: object) -> Any:
        row = self.connection.execute(query, values).fetchone()
        return row and row[0]

    def rows(self, query: str, *values: object) -> Iterator[Row]:
        """A query's rows. A reader holds up every writer, so a search or an export lets go of the file early."""
        source = self.connection
        cursor, count = self._open(query, values), 0
        for count, row in enumerate(islice(cursor, LONG_READ), 1):  # noqa: B007 - it is read after the loop
            yield row
        if count == LONG_READ and self._may_leave:
            self._may_leave = False
            with suppress(sqlite3.OperationalError):  # with no room for a copy, the writers wait
                self.connection = private_copy(source)
                source.execute("ROLLBACK")
        if self.connection is source:
            rest: Iterator[Row] = cursor
        else:
            cursor.close()
            rest = islice(self._open(query, values), count, None)
        for row in rest:  # `yield from` would close the cursor, perhaps after its connection
            yield row

    def meta(self) -> dict[str, str]:
        """`seed` and `created`; `id`, which names this campaign; and `origin`, which its duplicates share too."""
        meta = dict(self.connection.execute("SELECT key, value FROM meta NOT INDEXED"))
        if not all(isinstance(meta.get(key), str) for key in ("seed", "created", "id", "origin")):
            raise msgspec.ValidationError("its seed, its date or its id is missing")
        return dict(sorted(meta.items(), key=str))

    def campaign_id(self) -> str:
        return self.meta()["id"]

    def set_meta(self, meta: dict[str, str]) -> None:
        self.connection.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", meta.items())

    def roll_own_dice(self) -> None:
        """Part this copy's future dice from every other's. Whatever rewrites earlier rows calls this too."""
        self.set_meta({"dice": new_id()})

    def dice_seed(self) -> str:
        meta = self.meta()
        return f"{meta['seed']}:{meta['dice']}" if "dice" in meta else meta["seed"]

    def is_from_elsewhere(self, revision: int) -> bool:
        return self.one("SELECT arrived FROM log WHERE revision = ?", revision) is not None

    def standing_ids(self, after: int = 0) -> set[str]:
        """Those of the moves that stand, and of the table talk."""
        stands = "+standing = ? OR +kind = 'talk'"
        query = f"SELECT id FROM log LEFT JOIN moves USING (revision) WHERE revision > ? AND ({stands})"
        return {id for (id,) in self.connection.execute(query, (after, STANDING))}

    def amended(self, after: int = 0) -> set[int]:
        query = "SELECT amends FROM moves WHERE revision > ? AND +amends IS NOT NULL AND +standing = ?"
        return {entry for (entry,) in self.connection.execute(query, (after, STANDING))}

    def first_of(self, move: int) -> int:
        """The first of the moves that are undone together with this one."""
        return int(self.one("SELECT ifnull(target, revision) FROM log WHERE revision = ?", move))

    def ids(self) -> list[str]:
        return [id for (id,) in self.connection.execute("SELECT id FROM log ORDER BY revision")]

    def id_at(self, revision: int) -> str:
        return str(self.one("SELECT id FROM log WHERE revision = ?", revision) or "")

    def holds(self, id: str) -> bool:
        return bool(self.one("SELECT 1 FROM log WHERE id = ?", id))

    def has_undo_after(self, revision: int) -> bool:
        return bool(self.one("SELECT 1 FROM log WHERE revision > ? AND kind IN ('undo', 'redo')", revision))

    def stamp(self) -> str:
        """It changes whenever the log does."""
        return f"{self.one('SELECT id FROM log ORDER BY revision DESC LIMIT 1')} {self.dice_seed()}"

    def revision(self) -> int:
        return int(self.one("SELECT max(revision) FROM log") or 0)

    def last_written(self) -> str:
        return str(self.one("SELECT at FROM log ORDER BY revision DESC LIMIT 1") or self.meta()["created"])

    def to_undo(self) -> int | None:
        return self.one("SELECT max(revision) FROM moves WHERE standing = ?", STANDING) or None

    def to_redo(self) -> int | None:
        query = "SELECT ifnull(joined, revision) FROM moves WHERE standing = ? ORDER BY revision LIMIT 1"
        return self.one(query, UNDONE) or None

    def count_entries(self, after: int) -> int:
        """The standing moves after this revision that players made, but for amendments."""
        query = "SELECT id FROM moves JOIN log USING (revision) WHERE standing = ? AND revision > ? AND amends IS NULL"
        return sum(not is_automatic(id) for (id,) in self.connection.execute(query, (STANDING, after)))

    def stands(self, move: int) -> bool:
        return bool(self.one("SELECT standing FROM moves WHERE revision = ?", move) == STANDING)

    def is_unbroken_from(self, revision: int) -> bool:
        """Whether a move begins here, and every move since stands and belongs to no join."""
        query = "SELECT min(revision), min(standing), count(joined) FROM moves WHERE revision >= ?"
        return bool(self.connection.execute(query, (revision,)).fetchone() == (revision, STANDING, 0))

    def reply_to(self, request: str, author: str) -> dict[str, Any] | None:
        """The reply that this player got to this request. Another player's request of the same id is another one."""
        rows = self.connection.execute("SELECT author, reply FROM log WHERE request = ?", (request,)).fetchall()
        return next((decode_reply(reply) for by, reply in rows if reply and fold(by) == fold(author)), None)

    def state(self) -> State:
        """A fresh copy of the state. Standing moves never branch, so any standing checkpoint is a valid start."""
        (since, state), self._unchecked = self._checkpoint(), 0
        query = (
            "SELECT events FROM moves JOIN log USING (revision) WHERE standing = ? AND revision > ? ORDER BY revision"
        )
        for (events,) in self.connection.execute(query, (STANDING, since)):
            self._unchecked += 1
            apply_events(state, decode_events(events))
        return state

    def _checkpoint(self) -> tuple[int, State]:
        found = self.connection.execute(
            "SELECT revision, CAST(state AS BLOB) FROM checkpoints CROSS JOIN moves USING (revision)"
            " WHERE standing = ? AND shape = ? ORDER BY checkpoints.revision DESC LIMIT 1",
            (STANDING, checkpoints.SHAPE),
        ).fetchone()
        if found:
            with suppress(msgspec.DecodeError, UnicodeError):  # it only saves time: the log can do without it
                return found[0], checkpoints.unpack(found[1])
        return 0, State()

    def records(self, after: int = 0) -> Iterator[Record]:
        return map(record_of, self.stored(after))

    def records_without_replies(self) -> Iterator[Record]:
        """A reply takes as long to read as the rest of its record."""
        return map(record_of, self.rows(_SELECT_WITHOUT_REPLIES, 0, -1))

    def replies(self, after: int) -> dict[str, dict[str, Any]]:
        """By the id of each record after this revision that has one."""
        rows = self.connection.execute("SELECT id, reply FROM log WHERE revision > ? AND reply != ''", (after,))
        return {id: decode_reply(reply) for id, reply in rows}

    def stored(self, after: int = 0, most: int = -1) -> Iterator[Row]:
        """The records after this revision, as the file holds them."""
        return self.rows(_SELECT, after, most)

    def talk(self, last: int) -> list[Record]:
        query = "SELECT revision, at, author, said, id FROM log WHERE kind = 'talk' ORDER BY revision DESC LIMIT ?"
        rows = reversed(self.connection.execute(query, (last,)).fetchall())
        return [Record(revision, "talk", at, author, said=said, id=id) for revision, at, author, said, id in rows]

    def append(self, record: Record, after: State | None = None) -> None:
        """Add a record. A move comes with the state `after` it."""
        self.connection.execute(_INSERT, row_of(record))
        self._trace(record, after)

    def insert(self, rows: Iterable[Row]) -> None:
        """Add rows as another file held them. The derived tables must be rebuilt afterwards."""
        self.connection.executemany(_INSERT, rows)

    def retrace(self) -> None:
        """Fill the empty tables `moves` and `checkpoints` from the records."""
        state: State | None = None
        for record in self.records():
            if record.kind == "move":
                state = state or self.state()
                apply_events(state, record.events)
            elif record.kind in ("undo", "redo"):
                state = None
            self._trace(record, state)

    def _trace(self, record: Record, after: State | None) -> None:
        """Note in `moves` and `checkpoints` what this record does."""
        execute = self.connection.execute
        if record.kind in ("undo", "redo"):
            first = self.first_of(record.target or 0)
            standing = UNDONE if record.kind == "undo" else STANDING
            execute("UPDATE moves SET standing = ? WHERE revision BETWEEN ? AND ?", (standing, first, record.target))
        elif record.kind == "move" and after is not None:
            execute("UPDATE moves SET standing = ? WHERE standing = ?", (ABANDONED, UNDONE))
            # A Sequel, and whatever follows it, belongs to the scene that it ends.
            scene = after.scene.number if after.scene else after.scenes_completed
            opens = any(isinstance(event, SceneOpened) for event in record.events)
            amends = next((event.entry for event in record.events if isinstance(event, Amendment)), None)
            execute("INSERT INTO moves VALUES (?,?,?,?,?,NULL)", (record.revision, STANDING, scene, opens, amends))
            if record.target:
                execute("UPDATE moves SET joined = ? WHERE revision >= ?", (record.revision, record.target))
            self._unchecked += 1
            if self._unchecked >= CHECKPOINT_EVERY:
                self._save_checkpoint(record.revision, after)

    def _save_checkpoint(self, revision: int, state: State) -> None:
        execute = self.connection.execute
        execute(
            "DELETE FROM checkpoints WHERE shape != ?"
            " OR (SELECT standing FROM moves WHERE moves.revision = checkpoints.revision) != ?",
            (checkpoints.SHAPE, STANDING),
        )
        execute(
            "DELETE FROM checkpoints"
            " WHERE revision NOT IN (SELECT revision FROM checkpoints ORDER BY revision DESC LIMIT ?)"
            " AND revision NOT IN (SELECT min(revision) FROM checkpoints GROUP BY revision / ?)",
            (RECENT_CHECKPOINTS - 1, CHECKPOINT_STRETCH),
        )
        execute("INSERT INTO checkpoints VALUES (?,?,?)", (revision, checkpoints.SHAPE, checkpoints.pack(state)))
        self._unchecked = 0

    def set_reply(self, revision: int, reply: dict[str, Any]) -> None:
        self.connection.execute(
            "UPDATE log SET reply = ? WHERE revision = ?", (msgspec.json.encode(reply).decode(), revision)
        )


def apply_events(state: State, events: tuple[Event, ...]) -> None:
    """Apply stored events. One that does not fit the state is reported like any other bad data."""
    for event in events:
        try:
            event.apply(state)
        except Exception as error:
            raise msgspec.ValidationError(
                f"a “{event.__struct_config__.tag}” event does not fit what came before"
            ) from error
