"""The events that a merge adds to the journal, and `/adopt`, which takes values from the other copy's sheets."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any

from msgspec.structs import replace

from rfyd.engine import HOST, WORD, Card, Entry, Event, Move, TextEvent, Turn, Written
from rfyd.engine.state import State
from rfyd.errors import NotAllowed, NotUnderstood
from rfyd.names import fold, listing, plural, shorten
from rfyd.rules.merging.sheet_differences import Difference
from rfyd.rules.notebook.maps import SpotChosen
from rfyd.rules.notebook.reminders import ReminderLeft, Starred

# A carried scene or conflict is not this copy's, so it must not open, close or number one.
_CARRIED_AS: dict[str, Any] = {
    "scene": "milestone",
    "sequel": "note",
    "edit": "note",
    "conflict": "roll",
    "narration": "roll",
}


class JoinBegan(Event, frozen=True, tag="join-began"):
    entries: int
    authors: tuple[str, ...]

    def card(self) -> Card:
        by = f", by {listing(author or HOST for author in self.authors)}" if any(self.authors) else ""
        told = f"{plural(self.entries, 'entry', 'entries')}{by}, with no effect on the sheets"
        prose = "*Meanwhile, in another copy of this story…*"
        return Card("join", "From another copy", told, prose=prose) if self.entries else Card("edit")


class Carried(Event, frozen=True, tag="carried"):
    """An event of another copy, as it read there. It changes nothing here."""

    words: Card

    def writes(self, pages: Sequence[str], author: str) -> Iterator[Written]:
        if self.words.kind == "note":
            quoted = (self.words.title.partition(": ")[2], self.words.working)
            yield from (Written("", "quote", text, replaces=False) for text in quoted)

    def without(self, part: str) -> Event:
        return Carried(Card("edit"))

    def card(self) -> Card:
        return self.words


class CarriedText(TextEvent, frozen=True, tag="carried-text"):
    """The same, for an event with a piece of the story, which can still be edited."""

    words: Card

    def card(self) -> Card:
        return replace(self.words, prose=self.text)


class JoinEnded(Event, frozen=True, tag="join-ended"):
    entries: int
    differences: tuple[Difference, ...] = ()

    def card(self) -> Card:
        title = f"Joined another copy, with {plural(self.entries, 'entry', 'entries')}"
        listed = "; ".join(f"({number}) {each.line}" for number, each in enumerate(self.differences, 1))
        prose = "*…and here the two copies meet again.*" if self.entries else ""
        return Card("join", title, f"The sheets differed: {listed}" if listed else "", prose=prose)


def is_unseen(event: Event) -> bool:
    """Stars, spots on a map and the note to self are merged with the notebook, and stay out of the story."""
    hidden = isinstance(event, Carried) and event.words.kind == "edit"
    return hidden or isinstance(event, Starred | SpotChosen | ReminderLeft)


def carried(events: Sequence[Event], cards: Iterable[Card]) -> tuple[Event, ...]:
    """Another copy's entry, with its rolls as they fell and no effect."""
    found: list[Event] = []
    for event, card in zip(events, cards, strict=True):
        words = card if is_unseen(event) else replace(card, kind=_CARRIED_AS.get(card.kind, card.kind))
        has_text = isinstance(event, TextEvent)
        found.append(CarriedText(replace(words, prose=""), text=card.prose) if has_text else Carried(words))
    return tuple(found)


def is_of_join(entry: Entry) -> bool:
    return isinstance(entry.events[0], JoinBegan | Carried | CarriedText | JoinEnded)


def open_differences(entry: Entry, state: State) -> dict[int, Difference]:
    """What can still be taken from the join that this entry ends, by number."""
    listed = event.differences if isinstance(event := entry.events[0], JoinEnded) else ()
    return {number: now for number, each in enumerate(listed, 1) if (now := each.as_it_stands(state))}


class Adopt(Move, frozen=True, tag="adopt", chapter="Second thoughts"):
    """After a merge, take the other copy's side of a difference between the sheets: one by its number, or all.

    /adopt all
    """

    difference: Annotated[str, WORD]
    entry: int | None = None  # the end of the join, if it is not the last one

    def decide(self, turn: Turn) -> None:
        if self.entry is None:
            join = turn.past.latest(lambda entry: isinstance(entry.events[0], JoinEnded))
        else:
            join = turn.past.entry(self.entry)
        if not join or not (waiting := open_differences(join, turn.state)):
            raise NotAllowed("There is nothing to adopt: no merge has left a difference between the sheets.")
        chosen = [number for number in waiting if fold(self.difference) in ("all", str(number))]
        if not chosen:
            choices = "; ".join(f"({number}) {each.line}" for number, each in waiting.items())
            raise NotUnderstood(f"“{shorten(self.difference)}” is no open difference. Give all, or one of: {choices}.")
        for number in chosen:
            if still := waiting[number].as_it_stands(turn.state):  # HP may have brought the status with it
                still.take(turn)
