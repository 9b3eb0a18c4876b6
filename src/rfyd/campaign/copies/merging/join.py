"""A join: the other copy's new records, added to ours as one passage that one undo takes back."""

from collections.abc import Iterator

from msgspec.structs import replace

from rfyd.campaign.copies.merging.history import History, about
from rfyd.campaign.copies.merging.notebook import stars
from rfyd.campaign.copies.merging.three_way import merge_text
from rfyd.campaign.copies.merging.world_and_threads import merged_things
from rfyd.campaign.story.log import apply_events
from rfyd.campaign.story.records import Record, automatic_id, now
from rfyd.campaign.story.view import View
from rfyd.engine import Card, Event
from rfyd.rules.editing.edits import EntryEdited, words_of
from rfyd.rules.merging.joins import Carried, JoinBegan, JoinEnded, carried
from rfyd.rules.merging.sheet_differences import Difference, differences
from rfyd.wording.entries import cards


class Join:
    """`base` is their copy as it was before the first record that is new to us."""

    def __init__(self, base: View, ours: View, theirs: View, our_history: History, their_history: History) -> None:
        self.base, self.ours, self.theirs = base, ours, theirs
        self.our_history, self.their_history = our_history, their_history
        self.entries = our_history.new_entries(their_history)

    def write(self, author: str) -> list[Difference]:
        """Append the passage to our log, and give the differences that it leaves between the sheets."""
        changes = merged_things(self.base, self.ours, self.theirs, author)
        edits = list(self._edits())
        found = differences(self.base.state, self.ours.state, self.theirs.state)
        found = [each.with_page_from(self.theirs.notebook) for each in found]
        news = self.our_history.news(self.their_history)
        authors = tuple(dict.fromkeys(record.author for record in news if record.id in self.entries))

        count = self.their_history.count_shown(self.entries)
        first = self._append_automatic(author, JoinBegan(count, authors))
        places = {id: record.revision for id, record in self.our_history.held.items()}
        for record in news:
            target = places.get(self.their_history.id_at.get(about(record) or 0, ""))
            places[record.id] = self._append(self._as_ours(record, target))
        standing = self.our_history.entries.keys() | self.entries
        numbers = {number: places[id] for number, id in self.their_history.id_at.items() if id in standing}
        changes += stars(self.base, self.ours, self.theirs, numbers)
        for edit in edits:
            self._append(edit)
        self._append_automatic(author, JoinEnded(count, tuple(found)), *changes, target=first)
        return found

    def _as_ours(self, record: Record, target: int | None) -> Record:
        """An entry keeps its words and loses its effect. Whatever is not to be read is kept as it is."""
        if record.id in self.entries:
            entry = self.theirs.journal.entry(record.revision)
            return Record(0, "move", record.at, record.author, carried(entry.events, cards(entry)), id=record.id)
        kind = record.kind if record.kind == "talk" else "kept"
        return replace(record, kind=kind, target=target, request=None, reply=None)

    def _edits(self) -> Iterator[Record]:
        """Their edits of entries that we have too. Where we edited the same one, it gets both texts."""
        ours, theirs = self.our_history, self.their_history
        contested = ours.edited_apart_from(theirs)
        edited = theirs.edited_apart_from(ours) & ours.entries.keys() & theirs.entries.keys()
        for number, id in sorted((ours.entries[id].revision, id) for id in edited):
            entry = self.theirs.journal.entry(theirs.entries[id].revision)
            own, other = words_of(self.ours.journal.entry(number)), words_of(entry)
            if other is None:
                continue
            text = merge_text("", own or "", other, "\n\n") if id in contested else other
            # A roll that we have from an earlier join cannot be edited, so its new words stand by themselves.
            aside = Carried(Card("note", f"Entry {number}, as edited in the other copy", text))
            event, last = aside if own is None else EntryEdited(number, text), (entry, *entry.amendments)[-1]
            if text != (own or ""):
                yield Record(0, "move", last.at, last.author, (event,), id=automatic_id())

    def _append_automatic(self, author: str, *events: Event, target: int | None = None) -> int:
        return self._append(Record(0, "move", now(), author, events, target, id=automatic_id()))

    def _append(self, record: Record) -> int:
        view = self.ours
        view.revision += 1
        if record.kind == "move":
            apply_events(view.state, record.events)
        view.log.append(replace(record, revision=view.revision), view.state)
        return view.revision
