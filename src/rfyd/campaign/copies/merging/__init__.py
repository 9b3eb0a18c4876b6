"""Bringing another copy's play into a campaign. A campaign is a set of records, and a merge is the union of two.

docs/merging.md says what a player sees, and docs/storage.md how it is stored.
"""

from contextlib import closing

import msgspec

from rfyd.campaign.copies import from_archive
from rfyd.campaign.copies.from_archive import Archive
from rfyd.campaign.copies.merging.order import ordered
from rfyd.campaign.copies.merging.originals import RecordSet, record_set, union
from rfyd.campaign.copies.merging.outcome import Outcome, Result
from rfyd.campaign.copies.merging.standing import standing
from rfyd.campaign.copies.merging.weaving import first_change, weave
from rfyd.campaign.ledger import Ledger
from rfyd.campaign.story.records import split_id
from rfyd.campaign.story.view import View
from rfyd.engine import Entry
from rfyd.engine.state import State
from rfyd.errors import NotAllowed
from rfyd.rules.editing.edits import EntryEdited, words_of
from rfyd.sqlite import connections
from rfyd.wording.entries import shown, summary


def merge(ledger: Ledger, archive: Archive, *, preview: bool = False) -> Outcome:
    """All or nothing, and after a backup. A preview does the same work on a private copy."""
    theirs = record_set(archive.records)
    with ledger.view() as view:
        ours, stamp = _ours(ledger.name, view, archive), view.log.stamp()
        if not (nothing := Outcome(compared(ours, theirs), preview=preview)).changes_anything:
            return nothing
        copy = connections.private_copy(view.log.connection) if preview else None
    if copy:
        with closing(copy):
            copy.execute("BEGIN")
            return _merge_into(View(copy), archive, ours, theirs)._replace(preview=True)
    with ledger.writing() as view:
        if view.log.stamp() != stamp:  # someone has played meanwhile
            ours = _ours(ledger.name, view, archive)
        ledger.backups.make("merge")
        from_archive.add_pictures(view.log, archive)
        return _merge_into(view, archive, ours, theirs)


def _ours(name: str, view: View, archive: Archive) -> RecordSet:
    if archive.meta["origin"] != view.log.meta()["origin"]:
        held = f", “{archive.name}”," if archive.name.strip() and archive.name != name else ""
        raise NotAllowed(
            f"{archive.called} holds another campaign{held} and is no copy of “{name}”. Nothing was changed. "
            "Restore it to play it by itself."
        )
    return record_set(view.log.records())


def compared(ours: RecordSet, theirs: RecordSet) -> Result:
    we_lack = any(ours.get(id) is not each for id, each in union(ours, theirs).items())
    if ours.keys() <= theirs.keys():
        return "forward" if we_lack else "same"
    return "joined" if we_lack else "ahead"


def _merge_into(view: View, archive: Archive, ours: RecordSet, theirs: RecordSet) -> Outcome:
    if (result := compared(ours, theirs)) in ("same", "ahead"):
        return Outcome(result)
    known = {clash.id for clash in view.state.clashes}
    with from_archive.blaming(archive.called, "its entries"):
        order = ordered(records := union(ours, theirs))
        stands = standing(order)
        at_risk = _entries_at_risk(view, ours, records, stands)
        weave(view, ours, order, stands, first_change(view, ours, order, stands))
        msgspec.convert(msgspec.to_builtins(view.state), State)
    view.log.roll_own_dice()
    numbers = {each.id: number for number, each in enumerate(order, 1) if each.id in stands}
    before = {split_id(id)[0] for id in ours}
    new = (number for id, number in numbers.items() if id not in before and records[id].original.kind == "move")
    withdrawn, edited = [], 0
    for id, was in at_risk.items():
        words = words_of(view.journal.entry(numbers[id])) if id in numbers else ""
        if id not in numbers or (words_of(was) and not words):
            withdrawn.append(summary(was))
        elif words != words_of(was):
            edited += 1
    clashes = [(number, each) for number, each in enumerate(view.state.clashes, 1) if each.id not in known]
    arrivals = list(filter(shown, map(view.journal.entry, new)))
    return Outcome(result, arrivals, withdrawn, edited, clashes, frozenset(ours))


def _entries_at_risk(view: View, ours: RecordSet, records: RecordSet, stands: set[str]) -> dict[str, Entry]:
    """Our entries that the other copy undid, rewrote or deleted, as they read now."""
    stood = view.log.standing_ids()
    edits = (each for id, each in records.items() if (id in stands) != (id in stood) and each.original.about)
    ids = {each.original.about[0] for each in edits if each.events and isinstance(each.events[0], EntryEdited)}
    ids |= {id for id in stood - stands if not split_id(id)[1]}
    moves = sorted((ours[id].record.revision, id) for id in ids & stood if ours[id].record.kind == "move")
    return {id: entry for number, id in moves if shown(entry := view.journal.entry(number))}
