"""Filling an empty campaign from another's records, which are checked as if they were played."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from rfyd.campaign.story.journal import Journal
from rfyd.campaign.story.log import Log, apply_events
from rfyd.campaign.story.pictures.pictures import Picture, Pictures
from rfyd.campaign.story.records import Record
from rfyd.engine import Amendment
from rfyd.engine.state import State
from rfyd.errors import NotAllowed, StorageError
from rfyd.names import shorten
from rfyd.wording.entries import cards

# Whatever a record can raise that play could not have written.
FAULTS = (ValueError, LookupError, OverflowError, msgspec.DecodeError, sqlite3.IntegrityError, NotAllowed)


class Archive(NamedTuple):
    """All that makes a campaign, as it was read from a JSON export, a backup or a campaign file."""

    called: str  # the file, as the player knows it
    name: str
    meta: dict[str, str]
    records: Sequence[Record]
    pictures: Iterable[Picture] = ()  # they may not all fit in memory: never make a list of them
    pictures_lost: int = 0  # by a salvage
    is_sent: bool = False  # it is a copy that was sent from elsewhere


def fill(log: Log, archive: Archive) -> None:
    begin(log, archive)
    if archive.is_sent:
        log.roll_own_dice()
    records = (replace(record, arrived=0) for record in archive.records) if archive.is_sent else archive.records
    extend(log, records, archive.called)


def begin(log: Log, archive: Archive) -> None:
    """Store everything but the records."""
    with blaming(archive.called, "its head"):
        datetime.fromisoformat(archive.meta.get("created", "")).astimezone()
        log.set_meta(archive.meta)
        log.meta()
    add_pictures(log, archive)


def add_pictures(log: Log, archive: Archive) -> None:
    with blaming(archive.called, "its pictures"):
        Pictures(log.connection).add_all(archive.pictures)


def extend(log: Log, records: Iterable[Record], called: str) -> None:
    """Append every record as play did, so that whatever is derived from the log is derived the same way."""
    state = None
    for revision, record in enumerate(records, log.revision() + 1):
        try:
            _require(record.revision == revision, "it is out of order")
            state = append(log, record, state)
        except FAULTS as error:
            raise unusable(called, f"entry {revision}", error) from error
    with blaming(called, "its end"):
        msgspec.convert(msgspec.to_builtins(log.state()), State)


def append(log: Log, record: Record, state: State | None) -> State | None:
    """Gives the state after the record, or None after an undo or a redo: it is then read when a move needs it."""
    datetime.fromisoformat(record.at).astimezone()
    _require(
        bool(record.events) == (record.kind == "move") or record.kind == "kept",
        "a move has events, and nothing else has",
    )
    if due := {"undo": log.to_undo, "redo": log.to_redo}.get(record.kind):
        _require(record.target is not None and record.target == due(), f"that is no move to {record.kind}")
        log.append(record)
        return None
    _require(record.target is None or 0 < record.target < record.revision, "it names an entry that comes later")
    if record.kind != "move":
        log.append(record)
        return state
    _require(record.target is None or log.is_unbroken_from(record.target), "its passage is not whole")
    state = state or log.state()
    apply_events(state, record.events)
    log.append(record, state)
    for event in record.events:
        event.card()
        if isinstance(event, Amendment):
            _require(event.entry < record.revision, "it changes an entry that comes later")
            cards(Journal(log).entry(event.entry))
    return state


def unusable(called: str, place: str, error: Exception) -> StorageError:
    newer = " If a newer rfyd wrote it, upgrade." if isinstance(error, msgspec.ValidationError) else ""
    return StorageError(f"{called} cannot be used, for a fault at {place}: {shorten(str(error), 200)}.{newer}")


@contextmanager
def blaming(called: str, place: str) -> Iterator[None]:
    try:
        yield
    except FAULTS as error:
        raise unusable(called, place, error) from error


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise ValueError(fault)
