"""A campaign without what its players took back: for a copy to send, and for erasing it from their own file.

A record keeps its id and its effect on the game, and loses the words that no longer stand.
It then names the moves that withdrew them, which can no longer be undone.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

from msgspec.structs import replace

from rfyd.campaign.copies.merging.originals import Reading, Shared, numbered
from rfyd.campaign.copies.withheld_joins import without_texts, words_gone
from rfyd.campaign.story.pictures.picture_uses import HASH
from rfyd.campaign.story.records import Record, is_gap, row_of
from rfyd.campaign.story.view import View
from rfyd.engine import Entry, Event
from rfyd.engine.event import amendment_in
from rfyd.engine.withheld import stand_in
from rfyd.rules.editing.edits import EntryEdited, words_of
from rfyd.rules.merging.joins import HIDDEN, Carried
from rfyd.rules.merging.orphans import Orphaned
from rfyd.rules.notebook.reminders import NOTE_TO_SELF, ReminderLeft
from rfyd.rules.notebook.renaming import Renamed
from rfyd.rules.notebook.world import Assumed
from rfyd.rules.story.scenes import SceneOpened, SceneReframed, heading_of


def standing_records(
    view: View, *, notes_to_self: bool, after: int = 0, newest: Iterable[str] = ()
) -> Iterator[Record]:
    """The log, less its withdrawn words. With `notes_to_self`, each player's present note stays.

    To start `after` a revision, give the records that were `newest` there.
    """
    reading, stood, entry_at = Reading(newest, view.log.id_at), view.log.standing_ids(after), cache(view.journal.entry)
    amended, withdrawn = view.log.amended(after), view.journal.withdrawn_parts(after)
    gone = cache(lambda: words_gone(view))
    for record in view.log.records(after):
        if is_gap(record):
            yield record
            continue
        implied, shared = reading.implied(record), reading.add(record)
        record = replace(record, reply=record.reply and {"ok": True, "text": "", "revision": record.revision})
        if record.id not in stood:
            yield _emptied(record, shared)
            continue
        number = amendment.entry if (amendment := amendment_in(record.events)) else record.revision
        about, own = (entry_at(each) if each in amended else None for each in (number, record.revision))
        events, as_made = list(record.events), list(shared.events)
        for place, part, owner, by in withdrawn.get(record.revision, ()):
            events[place] = events[place].without(part)
            # After a merge, words can stand within a text that holds both copies' versions.
            standing = "\n".join([*view.journal.written_on(owner), words_of(entry_at(by)) or ""])
            as_made[place : place + 1] = [_within(each, standing, owner, part) for each in as_made[place : place + 1]]
        for place, effect in enumerate(record.events[: len(as_made)]):
            if about and isinstance(effect, Orphaned | EntryEdited):
                as_made[place] = _within(as_made[place], words_of(about) or "")
        withdrawers = {
            each.by for each in withdrawn.get(record.revision, ()) if notes_to_self or each.part != NOTE_TO_SELF
        }
        row, made = (_as_they_read(each, about, own) for each in (events, as_made))
        if (about or own) and (row, made) != (record.events, shared.events):
            withdrawers.update(_next_rewriters(record.revision, about, own))
        row, made = (tuple(without_texts(_unquoted(e, notes_to_self), gone) for e in each) for each in (row, made))
        lost_to = tuple(sorted({*shared.original.lost_to, *map(view.log.id_at, withdrawers)}))
        original = replace(shared.original, lost_to=lost_to, events=None if numbered(row, {}, ()) == made else made)
        yield replace(record, events=row, original=None if original == implied else original)


def pictures_in(records: Iterable[Record]) -> set[str]:
    """The hashes that these records name."""
    return {hash for record in records for hash in HASH.findall(" ".join(map(str, row_of(record))))}


def _emptied(record: Record, shared: Shared) -> Record:
    """An undone move, or its undo. A rename leaves stand-ins, since another copy may have used the new name."""
    renames = (each for each in shared.events if isinstance(each, Renamed))
    events = tuple(replace(each, was=stand_in(each.was), now=stand_in(each.now)) for each in renames)
    original = replace(shared.original, withheld=shared.original.withheld or bool(shared.events))
    return replace(record, kind="kept", events=events, target=None, original=original)


def _next_rewriters(move: int, *entries: Entry | None) -> Iterator[int]:
    """For each entry, the first move after this one that gave it other words, and the first that reframed it."""
    for entry in filter(None, entries):
        for kind in (EntryEdited, SceneReframed):
            later = (each for each in entry.amendments if each.number > move)
            yield from islice((each.number for each in later if isinstance(amendment_in(each.events), kind)), 1)


def _stands_in(text: str, standing: str) -> bool:
    return all(line in standing for line in text.split("\n"))


def _within(event: Event, standing: str, owner: str = "", part: str = "") -> Event:
    """The event, less what it wrote that is not in the standing text: on one part, or on any."""
    for each in list(event.writes((owner,), "")):
        if part in ("", each.part) and not _stands_in(each.text, standing):
            event = event.without(each.part)
    return event


def _as_they_read(events: list[Event], about: Entry | None, own: Entry | None) -> tuple[Event, ...]:
    """`about` is the entry that the move amends or else its own, and `own` its own. Each is None if never amended."""
    return _without_old_words([_as_it_reads(event, about, own) for event in events], own)


def _as_it_reads(event: Event, about: Entry | None, own: Entry | None) -> Event:
    """An edit or a heading, less what later ones replaced."""
    if isinstance(event, EntryEdited) and about and not _stands_in(event.text, words_of(about) or ""):
        return replace(event, text="")
    if isinstance(event, SceneReframed) and about and (heading := heading_of(about)):
        return replace(event, scene=_heading_within(event.scene, heading))
    if isinstance(event, SceneOpened) and own and (heading := heading_of(own)):
        return _heading_within(event, heading)
    return event


def _heading_within(old: SceneOpened, now: SceneOpened) -> SceneOpened:
    location = old.location if _stands_in(old.location, now.location) else ""
    purpose = old.purpose if _stands_in(old.purpose, now.purpose) else ""
    return SceneOpened(old.number, location, purpose, tuple(piece for piece in old.pieces if piece in now.pieces))


def _without_old_words(events: list[Event], own: Entry | None) -> tuple[Event, ...]:
    """The words that an entry was first written with."""
    for place, event in enumerate(events if own else ()):
        if own and (blank := EntryEdited(0, "").amend(event)):
            if not _stands_in(words_of(Entry(0, "", "", 0, (event,))) or "", words_of(own) or ""):
                events[place] = blank
            break
    return tuple(events)


def _unquoted(event: Event, notes_to_self: bool) -> Event:
    if isinstance(event, Assumed) and event.was:
        return replace(event, was=stand_in(event.was))
    is_hidden = isinstance(event, Carried) and event.words.kind == "edit"
    return HIDDEN if is_hidden or (isinstance(event, ReminderLeft) and not notes_to_self) else event
