"""What format 2 left unsaid in its records. It follows from the records alone, so every device finds the same."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from rfyd.campaign.story.records import CHECKED, COLUMNS, Record, checksum, is_automatic, joined_id, record_of, row_of
from rfyd.engine import Event
from rfyd.engine.withheld import stand_in
from rfyd.rules.merging.joins import Carried, CarriedText, JoinBegan
from rfyd.rules.notebook.pages import PageChanged
from rfyd.rules.notebook.renaming import Renamed
from rfyd.rules.notebook.threads import ThreadNoted


class _Earlier:
    """Each thread's figures and each page's aliases, as the next move finds them."""

    def __init__(self) -> None:
        self._values: dict[tuple[str, str], Any] = {}
        self._changes: dict[int, list[tuple[tuple[str, str], Any, Any]]] = {}

    def _swap(self, move: int, key: tuple[str, str], value: Any) -> Any:
        was, self._values[key] = self._values.get(key), value
        self._changes.setdefault(move, []).append((key, was, value))
        return was

    def flip(self, record: Record) -> None:
        changes = self._changes.get(record.target or 0, [])
        if record.kind == "undo":
            self._values.update((key, was) for key, was, _ in reversed(changes))
        else:
            self._values.update((key, now) for key, _, now in changes)

    def as_change(self, move: int, event: Event) -> Event:
        if isinstance(event, Renamed) and event.kind == "thread":
            self._swap(move, ("thread", event.now), self._values.get(("thread", event.was)))
        elif isinstance(event, ThreadNoted):
            was = self._swap(move, ("thread", event.name), (event.status, event.clock, event.progress))
            if was and event.change != "new":
                return replace(event, was_status=was[0], was_clock=was[1], was_progress=was[2])
        elif isinstance(event, PageChanged) and event.aliases is not None:
            was = self._swap(move, ("aliases", event.page), event.aliases) or ()
            return replace(event, dropped=tuple(stand_in(alias) for alias in was if alias not in event.aliases))
        return event


def upgraded(records: Iterable[Record]) -> Iterator[Record]:
    """Ticks and aliases become changes. A join's records get ids of their own, apart from those that they copy."""
    earlier, join = _Earlier(), ""
    for record in records:
        if record.kind in ("undo", "redo"):
            earlier.flip(record)
        elif record.kind == "move" and record.events:
            record = replace(record, events=tuple(earlier.as_change(record.revision, each) for each in record.events))
            join = record.id if isinstance(record.events[0], JoinBegan) else join
        is_copied = all(isinstance(event, Carried | CarriedText) for event in record.events) or record.kind == "kept"
        if join and record.kind not in ("undo", "redo") and (is_automatic(record.id) or is_copied):
            record = replace(record, id=joined_id(record.id, join))
            join = "" if record.kind == "move" and record.target else join
        else:
            join = ""
        yield record


def upgrade_rows(connection: sqlite3.Connection) -> None:
    """A bad record is left as it is, so that the check names it."""
    sound: dict[int, Record] = {}
    for row in connection.execute(f"SELECT {', '.join(COLUMNS[: CHECKED + 1])} FROM log ORDER BY revision"):
        with suppress(ValueError, TypeError, RecursionError, msgspec.DecodeError):
            if checksum(row) == row[CHECKED]:
                sound[row[0]] = record_of((*row, None, None, None))
    for record in upgraded(sound.values()):
        if record != sound[record.revision]:
            row = dict(zip(COLUMNS, row_of(record), strict=True))
            query = "UPDATE log SET id = :id, events = :events, checksum = :checksum WHERE revision = :revision"
            connection.execute(query, row)
