"""Writing a set of records as one log, in their order. The log is rewritten only from where it has to change."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from msgspec.structs import replace

from rfyd.campaign.copies.merging.order import last_meeting
from rfyd.campaign.copies.merging.originals import Reading, RecordSet, Shared, numbered
from rfyd.campaign.story import derived
from rfyd.campaign.story.records import Record, split_id
from rfyd.campaign.story.view import View
from rfyd.rules.merging.fit_notebook import among
from rfyd.rules.merging.identities import Made
from rfyd.rules.merging.meeting import Meeting
from rfyd.rules.notebook.renaming import Renamed


def first_change(view: View, ours: RecordSet, order: Sequence[Shared], stands: set[str], stood: set[str]) -> int:
    """How many of our rows can stay as they are."""
    own = list(ours.values())
    same = (
        at
        for at, (each, row) in enumerate(zip(order, own, strict=False))
        if each is not row or row.record.revision != at + 1 or (each.id in stands) != (each.id in stood)
    )
    kept, looked_from = next(same, len(own)), len(own)
    while (kept := last_meeting(order, kept)) < looked_from:
        # The rows that stay must be a whole log, in which every move is finally undone or not.
        undos = (each.record for each in own[kept:looked_from] if each.record.kind in ("undo", "redo"))
        firsts = [view.log.first_of(record.target or 0) - 1 for record in undos]
        looked_from, kept = kept, min([kept, *firsts])
        if kept == looked_from:
            break
    return kept


def weave(view: View, ours: RecordSet, order: Sequence[Shared], stands: set[str], kept: int) -> None:
    """Replace all but the first `kept` rows with the rest of the order."""
    log, reading, numbers = view.log, Reading(), dict[str, int]()
    replies = log.replies(after=kept)
    derived.take_back(log, kept)
    opening = next(view.journal.openings(newest_first=True), None)
    meeting = Meeting(log.state(), view.notebook, view.journal, opening.number if opening else 0)

    def note(number: int, each: Shared) -> None:
        reading.pass_by(number, each.id, each.original)
        if each.id in stands and each.original.kind == "move":
            numbers[each.id] = numbers[split_id(each.id)[0]] = number

    for number, each in enumerate(order[:kept], 1):
        note(number, each)
    for each, made in _with_sight(order, kept):
        datetime.fromisoformat(each.record.at).astimezone()
        row = replace(each.record, revision=made.number, kind="kept", events=each.events, target=None, original=None)
        if each.id in ours:
            row = replace(row, reply=replies.get(each.id))
        else:  # another file's requests mean nothing here
            row = replace(row, request=None, reply=None, arrived=len(order))
        if each.id in stands and each.original.kind == "talk":
            row = replace(row, kind="talk")
        elif each.id in stands:
            row = _fitted(row, each, made, meeting, numbers)
            if row.target and not log.is_unbroken_from(row.target):
                row = replace(row, target=None)
        else:
            for event in each.events:
                if isinstance(event, Renamed):
                    meeting.known.note_undone_rename(among(event.kind), event.was, event.now)
        as_made = numbered(row.events, {}, ()) == each.events
        if not as_made or reading.implied(row) != each.original:
            row = replace(row, original=replace(each.original, events=None if as_made else each.events))
        log.append(row, meeting.state)
        note(made.number, each)
    derived.catch_up(log)
    view.revision, view.state = log.revision(), meeting.state


def _fitted(row: Record, each: Shared, made: Made, meeting: Meeting, numbers: dict[str, int]) -> Record:
    about = [id if id in numbers else split_id(id)[0] for id in each.original.about]
    events = meeting.fit(made, numbered(each.events, numbers, about), about)
    if not events:
        raise ValueError("a move has no events")
    for event in events:
        event.card()
    ends_a_join = len(about) > sum(hasattr(event, "entry") for event in each.events)
    return replace(row, kind="move", events=events, target=numbers.get(about[-1]) if ends_a_join else None)


def _with_sight(order: Sequence[Shared], kept: int) -> Iterator[tuple[Shared, Made]]:
    """Each record goes on a line of play whose last record it had seen, so there are about as many lines as copies."""
    sight: dict[str, dict[int, int]] = {}
    ends: list[int] = []
    for number, each in enumerate(order[kept:], kept + 1):
        seen: dict[int, int] = {}
        for id in each.original.after:
            for line, reach in sight.get(id, {}).items():
                seen[line] = max(seen.get(line, 0), reach)
        line = next((line for line, reach in seen.items() if ends[line] == reach), len(ends))
        ends[line : line + 1] = [number]
        seen[line], sight[each.id] = number, seen
        yield each, Made(each.id, number, each.record.author, each.record.at, line, seen)
