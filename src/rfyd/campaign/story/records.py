"""One record of a campaign's log: its id, its checksum, and the row that stores it."""

import os
import zlib
from datetime import UTC, datetime
from typing import Any, Literal, TypeAlias, Union

import msgspec

from rfyd.engine import Event
from rfyd.rules import EVENTS

Row: TypeAlias = tuple[Any, ...]
Kind: TypeAlias = Literal["move", "undo", "redo", "talk", "kept"]

# A row's columns. The checksum covers those before it; the last three mean nothing outside this file.
COLUMNS = (
    *("revision", "id", "kind", "at", "author", "events", "target", "said", "original"),
    *("checksum", "request", "reply", "arrived"),
)
CHECKED = COLUMNS.index("checksum")
CHECKED_TEXT = " || ' ' || ".join(f"ifnull({column}, '')" for column in COLUMNS[: CHECKED - 1])
CHECKED_TEXT += " || ifnull(' ' || original, '')"  # as `checksum` joins them

AnyEvent: Any = Union[EVENTS]  # noqa: UP007 - built from a tuple
decode_events = msgspec.json.Decoder(tuple[AnyEvent, ...]).decode
decode_reply = msgspec.json.Decoder(dict[str, Any]).decode

_AUTOMATIC = "auto-"


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def new_id() -> str:
    return os.urandom(8).hex()


def automatic_id() -> str:
    """The id of a record that rfyd writes by itself to fill a gap. It counts as nobody's play."""
    return _AUTOMATIC + new_id()


def is_automatic(id: str) -> bool:
    return id.startswith(_AUTOMATIC)


def joined_id(id: str, join: str) -> str:
    """The id of a record within a passage that format 2 joined in from another copy."""
    return f"{id}@{join}"


def split_id(id: str) -> tuple[str, str]:
    """The id of the record itself, and that of the join that holds it, if any."""
    own, _, join = id.partition("@")
    return own, join


class Original(msgspec.Struct, frozen=True, omit_defaults=True):
    """A record as it was made, where its row says something else. Unlike the row, it is the same in every copy."""

    kind: Kind
    after: tuple[str, ...] = ()  # the newest records that its maker had seen
    about: tuple[str, ...] = ()  # the moves that it amends, undoes or redoes
    flips: int = 0  # for an undo or a redo, how many that move has had
    scene: Literal["", "opens", "ends"] = ""
    withheld: bool = False  # it is undone, and came without its events
    lost_to: tuple[str, ...] = ()  # the moves that withdrew words which it came without
    events: tuple[AnyEvent, ...] | None = None  # if they are not the row's


decode_original = msgspec.json.Decoder(Original).decode


class Record(msgspec.Struct, frozen=True):
    """`revision` is its place in this copy of the campaign, and `id` is the same in every copy.

    A `move` has events. One that ends a join of format 2 names its first record in `target`: they are undone as one.
    An `undo` or a `redo` names its move in `target`, and `talk` has its words in `said`.
    A `kept` record plays no part: after a merge, that is each undone move with its undos and redos.
    `arrived` is set on a record from another copy, to the revision that its merge reached.
    """

    revision: int
    kind: Kind
    at: str
    author: str = ""
    events: tuple[Event, ...] = ()
    target: int | None = None
    said: str = ""
    request: str | None = None
    reply: dict[str, Any] | None = None
    id: str = msgspec.field(default_factory=new_id)
    original: Original | None = None
    arrived: int | None = None


def is_gap(record: Record) -> bool:
    """Whether it only holds the place of a record that a salvage could not read."""
    return record.kind == "kept" and is_automatic(record.id) and not split_id(record.id)[1]


def checksum(row: Row) -> int:
    values = row[: CHECKED - 1] if len(row) < CHECKED or row[CHECKED - 1] is None else row[:CHECKED]
    return zlib.crc32(" ".join(["" if value is None else str(value) for value in values]).encode())


def row_of(record: Record) -> Row:
    events, original, reply = (_json(part) for part in (record.events, record.original, record.reply))
    row = (record.revision, record.id, record.kind, record.at, record.author, events, record.target, record.said)
    return (*row, original, checksum((*row, original)), record.request, reply, record.arrived)


def _json(value: object) -> str | None:
    return None if value is None else msgspec.json.encode(value).decode()


def record_of(row: Row) -> Record:
    revision, id, kind, at, author, events, target, said, original, _, request, reply, arrived = row
    answer, as_made = decode_reply(reply) if reply else None, decode_original(original) if original else None
    return Record(
        revision, kind, at, author, decode_events(events), target, said, request, answer, id, as_made, arrived
    )
