"""One record of a campaign's log: its id, its checksum, and the row that stores it."""

import os
import zlib
from datetime import UTC, datetime
from typing import Any, Literal, TypeAlias, Union

import msgspec

from rfyd.engine import Event
from rfyd.rules import EVENTS

Row: TypeAlias = tuple[Any, ...]

# A row's columns. The checksum covers those before it; the last two serve only to answer a request that is sent again.
COLUMNS = ("revision", "id", "kind", "at", "author", "events", "target", "said", "checksum", "request", "reply")
CHECKED = COLUMNS.index("checksum")
CHECKED_TEXT = " || ' ' || ".join(f"ifnull({column}, '')" for column in COLUMNS[:CHECKED])  # as `checksum` joins them

AnyEvent: Any = Union[EVENTS]  # noqa: UP007 - built from a tuple
decode_events = msgspec.json.Decoder(tuple[AnyEvent, ...]).decode
decode_reply = msgspec.json.Decoder(dict[str, Any]).decode

_AUTOMATIC = "auto-"


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def new_id() -> str:
    return os.urandom(8).hex()


def automatic_id() -> str:
    """The id of a record that rfyd writes by itself, such as the heading of a join. It counts as nobody's play."""
    return _AUTOMATIC + new_id()


def is_automatic(id: str) -> bool:
    return id.startswith(_AUTOMATIC)


class Record(msgspec.Struct, frozen=True):
    """`revision` is its place in this copy of the campaign, and `id` is the same in every copy.

    A `move` has events. The move that ends a join names the join's first record in `target`: they are undone as one.
    An `undo` or a `redo` names its move in `target`, and `talk` has its words in `said`.
    A `kept` record came from another copy and plays no part here. Its `target` is the move that it was about.
    """

    revision: int
    kind: Literal["move", "undo", "redo", "talk", "kept"]
    at: str
    author: str = ""
    events: tuple[Event, ...] = ()
    target: int | None = None
    said: str = ""
    request: str | None = None
    reply: dict[str, Any] | None = None
    id: str = msgspec.field(default_factory=new_id)


def checksum(row: Row) -> int:
    return zlib.crc32(" ".join(["" if value is None else str(value) for value in row[:CHECKED]]).encode())


def row_of(record: Record) -> Row:
    events = msgspec.json.encode(record.events).decode()
    row = (record.revision, record.id, record.kind, record.at, record.author, events, record.target, record.said)
    return (*row, checksum(row), record.request, msgspec.json.encode(record.reply).decode() if record.reply else None)


def record_of(row: Row) -> Record:
    revision, id, kind, at, author, events, target, said, _, request, reply = row
    answer = decode_reply(reply) if reply else None
    return Record(revision, kind, at, author, decode_events(events), target, said, request, answer, id)
