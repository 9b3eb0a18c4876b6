"""What one copy's log holds, by record id, and what another copy could add to it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, TypeAlias

from rfyd.campaign.story.records import Record, is_automatic
from rfyd.rules.editing.edits import EntryEdited
from rfyd.rules.merging.joins import is_unseen

# Ours is the `same` as theirs, is `ahead` of it, moves `forward` to it, or is `joined` with it.
Result: TypeAlias = Literal["same", "ahead", "forward", "joined"]


def is_edit(record: Record) -> bool:
    return bool(record.events) and isinstance(record.events[0], EntryEdited)


def about(record: Record) -> int | None:
    """The revision of the move that this record undoes, redoes or edits."""
    if record.kind != "move":
        return record.target
    return event.entry if record.events and isinstance(event := record.events[0], EntryEdited) else None


class History:
    """Only the players' own records count: not those that a merge wrote, nor those of a join that was undone."""

    def __init__(self, records: Sequence[Record]) -> None:
        self.ids = [record.id for record in records]
        self.id_at = {record.revision: record.id for record in records}
        undone = _undone(records)
        self.held: dict[str, Record] = {}
        self.entries: dict[str, Record] = {}  # the moves that stand, but for edits
        self.undos: defaultdict[str, set[str]] = defaultdict(set)  # for each move, its undos and redos
        self.edits: defaultdict[str, set[str]] = defaultdict(set)  # for each entry, its edits, with their undos
        taken_back = {
            revision
            for join in records
            if join.kind == "move" and join.target and join.revision in undone
            for revision in range(max(join.target, 1), min(join.revision, len(records)))
        }
        for record in records:
            subject = self.id_at.get(about(record) or 0, "")
            if is_automatic(record.id) or (is_automatic(subject) and not record.events):
                continue
            if record.revision in taken_back and record.kind != "talk":
                continue
            if record.kind == "move" and record.revision not in undone and not is_edit(record):
                self.entries[record.id] = record
            self.held[record.id] = self.entries.get(record.id, record)
            if subject:
                (self.edits if record.events else self.undos)[subject].add(record.id)
        for edits in self.edits.values():
            edits.update(*[self.undos.get(edit, ()) for edit in edits])

    def shared_start(self, other: "History") -> int:
        """How many records the two logs begin with in common."""
        pairs = enumerate(zip(self.ids, other.ids, strict=False))
        return next((at for at, (own, others) in pairs if own != others), min(len(self.ids), len(other.ids)))

    def new_entries(self, theirs: "History") -> set[str]:
        """Their entries that we lack. One that we undid is left out, unless they edited it or saw our undo."""
        lacking, edited = theirs.entries.keys() - self.entries.keys(), theirs.edited_apart_from(self)
        return {id for id in lacking if id in edited or all(undo in theirs.held for undo in self.undos.get(id, ()))}

    def count_shown(self, ids: Iterable[str]) -> int:
        """How many of these entries a reader of the journal would see."""
        return sum(not all(map(is_unseen, self.entries[id].events)) for id in ids)

    def news(self, theirs: "History") -> list[Record]:
        """Their records that a join would add, in their order."""
        wanted = (theirs.held.keys() - self.held.keys()) | self.new_entries(theirs)
        return sorted((theirs.held[id] for id in wanted), key=lambda record: record.revision)

    def edited_apart_from(self, other: "History") -> set[str]:
        """The entries whose text has changed here in a way that the other copy has not heard of."""
        return {id for id, edits in self.edits.items() if any(edit not in other.held for edit in edits)}

    def compared_to(self, theirs: "History") -> Result:
        shared = self.shared_start(theirs)
        if shared == len(theirs.ids):
            return "same" if shared == len(self.ids) else "ahead"
        if shared == len(self.ids):
            return "forward"
        we_lack, they_lack = bool(self.news(theirs)), bool(theirs.news(self))
        if we_lack == they_lack:
            # Where each has joined the other, they differ only in order. Both must choose the same one to keep.
            we_lead = (len(self.ids), self.ids) > (len(theirs.ids), theirs.ids)
            return "joined" if we_lack else "ahead" if we_lead else "forward"
        return "forward" if we_lack else "ahead"


def _undone(records: Sequence[Record]) -> set[int | None]:
    last_step = {record.target: record.kind for record in records if record.kind in ("undo", "redo")}
    return {revision for revision, kind in last_step.items() if kind == "undo"}
