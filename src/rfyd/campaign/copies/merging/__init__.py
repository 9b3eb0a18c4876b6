"""Bringing another copy's play into a campaign. A campaign is a set of records, and a merge is the union of two.

docs/merging.md says what a player sees, and docs/storage.md how it is stored.
"""

from contextlib import closing

import msgspec

from rfyd.campaign.copies import from_archive
from rfyd.campaign.copies.from_archive import Archive
from rfyd.campaign.copies.merging.news import Comparison, compared
from rfyd.campaign.copies.merging.order import ordered
from rfyd.campaign.copies.merging.originals import RecordSet
from rfyd.campaign.copies.merging.outcome import Outcome
from rfyd.campaign.copies.merging.standing import standing
from rfyd.campaign.copies.merging.weaving import first_change, weave
from rfyd.campaign.ledger import Ledger
from rfyd.campaign.story.log import Log
from rfyd.campaign.story.records import split_id
from rfyd.campaign.story.view import View
from rfyd.engine import Entry
from rfyd.engine.state import State
from rfyd.errors import NotAllowed
from rfyd.rules.editing.edits import EntryEdited, words_of
from rfyd.sqlite import connections
from rfyd.wording.entries import shown, summary


def merge(ledger: Ledger, archive: Archive, *, preview: bool = False, back_up: bool = True) -> Outcome:
    """All or nothing, and after a backup. A preview does the same work on a private copy.

    `archive` may be a part of a copy, if each record has its `original` and has seen only what is here or with it.
    """
    with ledger.view() as view:
        found, stamp = _compared(ledger.name, view, archive), view.log.stamp()
        if not (nothing := Outcome(found.result, preview=preview)).changes_anything:
            return nothing
        copy = connections.private_copy(view.log.connection) if preview else None
    if copy:
        with closing(copy):
            copy.execute("BEGIN")
            return _merge_into(View(copy), archive, found)._replace(preview=True)
    with ledger.writing() as view:
        if view.log.stamp() != stamp:  # someone has played meanwhile
            found = _compared(ledger.name, view, archive)
        if back_up:
            ledger.backups.make("merge")
        from_archive.add_pictures(view.log, archive)
        return _merge_into(view, archive, found)


def fill(log: Log, archive: Archive) -> None:
    """Fill an empty campaign with records that come in no order."""
    from_archive.begin(log, archive)
    log.roll_own_dice()
    _merge_into(View(log.connection), archive, compared(log, archive.records))


def _compared(name: str, view: View, archive: Archive) -> Comparison:
    if archive.meta["origin"] != view.log.meta()["origin"]:
        held = f", “{archive.name}”," if archive.name.strip() and archive.name != name else ""
        raise NotAllowed(
            f"{archive.called} holds another campaign{held} and is no copy of “{name}”. Nothing was changed. "
            "Restore it to play it by itself."
        )
    return compared(view.log, archive.records)


def _merge_into(view: View, archive: Archive, found: Comparison) -> Outcome:
    result, ours, records = found
    if result in ("same", "ahead"):
        return Outcome(result)
    known = {clash.id for clash in view.state.clashes}
    with from_archive.blaming(archive.called, "its entries"):
        order = ordered(records)
        stands, stood = standing(order), view.log.standing_ids()
        at_risk = _entries_at_risk(view, ours, records, stands, stood)
        weave(view, ours, order, stands, first_change(view, ours, order, stands, stood))
        msgspec.convert(msgspec.to_builtins(view.state), State)
    view.log.roll_own_dice()
    numbers = {each.id: number for number, each in enumerate(order, 1) if each.id in stands}
    before = {split_id(id)[0] for id in stood}
    new = {number for id, number in numbers.items() if id not in before and records[id].original.kind == "move"}
    withdrawn, edited = [], 0
    for id, was in at_risk.items():
        words = words_of(view.journal.entry(numbers[id])) if id in numbers else ""
        if id not in numbers or (words_of(was) and not words):
            withdrawn.append(summary(was))
        elif words != words_of(was):
            edited += 1
    clashes = [(number, each) for number, each in enumerate(view.state.clashes, 1) if each.id not in known]
    since = view.journal.forwards(after=min(new) - 1) if new else ()
    arrivals = [entry for entry in since if entry.number in new and shown(entry)]
    return Outcome(result, arrivals, withdrawn, edited, clashes, frozenset(ours))


def _entries_at_risk(
    view: View, ours: RecordSet, records: RecordSet, stands: set[str], stood: set[str]
) -> dict[str, Entry]:
    """Our entries that the other copy undid, rewrote or deleted, as they read now."""
    edits = (records[id] for id in stands ^ stood if records[id].original.about)
    ids = {each.original.about[0] for each in edits if each.events and isinstance(each.events[0], EntryEdited)}
    ids |= {id for id in stood - stands if not split_id(id)[1]}
    moves = sorted((ours[id].record.revision, id) for id in ids & stood if ours[id].record.kind == "move")
    return {id: entry for number, id in moves if shown(entry := view.journal.entry(number))}
