"""A log as a set of records, each as it was made, and the union of two such sets."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

import msgspec
from msgspec.structs import replace

from rfyd.campaign.story.records import AnyEvent, Original, Record, is_gap, split_id
from rfyd.engine import Amendment, Event
from rfyd.engine.withheld import is_stand_in
from rfyd.rules.merging.joins import Carried, CarriedText
from rfyd.rules.story.scenes import SceneEnded, SceneOpened


class Shared(msgspec.Struct, frozen=True):
    """A record as every copy knows it. `events` name no entry by its number: `original.about` has their ids."""

    record: Record
    original: Original
    events: tuple[Event, ...]

    @property
    def id(self) -> str:
        return self.record.id

    @property
    def when(self) -> tuple[str, str]:
        return self.record.at, self.record.id


RecordSet: TypeAlias = dict[str, Shared]


class Reading:
    """Follows a log from its start. A row with no `original` is as it was made, and had seen every row before it."""

    def __init__(self, newest: Iterable[str] = (), earlier: Callable[[int], str] = lambda _: "") -> None:
        """To start further on, give what was `newest` there, and the id of any `earlier` row. No undo may follow."""
        self._ids, self._earlier = dict[int, str](), earlier
        self.newest = set(newest)  # the records that no other has seen yet
        self._flips = Counter[str]()

    def implied(self, record: Record) -> Original:
        """The original that this row stands for, if it comes next."""
        about = [event.entry for event in record.events if isinstance(event, Amendment)]
        ids = tuple(
            self._ids.get(number) or self._earlier(number) for number in (*about, *filter(None, [record.target]))
        )
        flips = self._flips[ids[-1]] + 1 if ids and record.kind in ("undo", "redo") else 0
        kinds = set(map(type, record.events)) if record.kind == "move" else ()
        source, join = split_id(record.id)  # a join of format 2 had seen the records that it copied
        after = tuple(sorted({*self.newest, source} if join else self.newest))
        opens, ends = SceneOpened in kinds, SceneEnded in kinds
        return Original(record.kind, after, ids, flips, "opens" if opens else "ends" if ends else "")

    def add(self, record: Record) -> Shared:
        original = record.original or self.implied(record)
        self.pass_by(record.revision, record.id, original)
        if original.events is not None:
            return Shared(record, replace(original, events=None), original.events)
        return Shared(record, original, numbered(record.events, {}, ()) if original.about else record.events)

    def pass_by(self, revision: int, id: str, original: Original) -> None:
        self._ids[revision] = id
        self.newest.difference_update(original.after)
        self.newest.add(id)
        if original.flips and original.about:
            self._flips[original.about[-1]] = max(self._flips[original.about[-1]], original.flips)


def numbered(events: tuple[Event, ...], numbers: Mapping[str, int], about: Iterable[str]) -> tuple[Event, ...]:
    """With the number of the entry that each amendment is about, or 0 for one that has none."""
    ids = iter(about)
    return tuple(
        replace(event, entry=numbers.get(next(ids, ""), 0)) if isinstance(event, Amendment) else event
        for event in events
    )


def record_set(records: Iterable[Record]) -> RecordSet:
    """In the log's order, and without the gaps that a salvage left."""
    reading = Reading()
    return {record.id: reading.add(record) for record in records if not is_gap(record)}


def union(ours: RecordSet, theirs: RecordSet) -> RecordSet:
    """A record of ours that gains nothing is the very same object."""
    both = theirs | {id: _fuller(own, theirs[id]) if id in theirs else own for id, own in ours.items()}
    for id, own in ours.items():
        if id in theirs and (guessed := set(own.original.after).symmetric_difference(theirs[id].original.after)):
            # A salvage links a record to the last one before the gap, which is needless once the gap is filled.
            each = both[id]
            needless = guessed & _seen_by(each.original.after, both)
            after = tuple(other for other in each.original.after if other not in needless)
            each = replace(each, original=replace(each.original, after=after))
            both[id] = own if each == own else each
    return both


def _seen_by(ids: Iterable[str], records: RecordSet) -> set[str]:
    seen, waiting = set[str](), list(ids)
    while waiting:
        if each := records.get(waiting.pop()):
            waiting += set(each.original.after) - seen
            seen.update(each.original.after)
    return seen


def _wholeness(shared: Shared) -> tuple[bool, bool, bool, int]:
    inert = sum(isinstance(event, Carried | CarriedText) for event in shared.events)
    return shared.original.kind != "kept", not shared.original.withheld, not shared.original.lost_to, -inert


def _fuller(own: Shared, other: Shared) -> Shared:
    """A whole record beats one that was withheld or salvaged."""
    if own.events == other.events and own.original == other.original:
        return own
    best = max(own, other, key=_wholeness)
    events = best.events
    if _wholeness(own) == _wholeness(other) and list(map(type, own.events)) == list(map(type, other.events)):
        filled = list(map(_filled, msgspec.to_builtins(own.events), msgspec.to_builtins(other.events)))
        events = msgspec.convert(filled, tuple[AnyEvent, ...])
    after = tuple(sorted({*own.original.after, *other.original.after}))
    original = replace(best.original, after=after, flips=max(own.original.flips, other.original.flips))
    return own if (original, events) == (own.original, own.events) else Shared(own.record, original, events)


def _filled(own: Any, other: Any) -> Any:
    """Ours, with its blanks filled from the other. Words that we hold are never changed."""
    if isinstance(own, dict) and isinstance(other, dict):
        return other | {key: _filled(value, other.get(key)) for key, value in own.items()}
    if isinstance(own, list | tuple) and isinstance(other, list | tuple):
        is_names = all(isinstance(each, str) for each in (*own, *other))
        return [*other, *(each for each in own if each not in other)] if is_names and set(other) - set(own) else own
    is_blank = own is None or own == "" or (isinstance(own, str) and is_stand_in(own))
    return other if is_blank and other not in (None, "") else own
