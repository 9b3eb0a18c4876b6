"""Events that are read but have no effect, and the marks around a passage that format 2 joined in from a copy."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from rfyd.engine import HOST, Card, Entry, Event, TextEvent, Written
from rfyd.engine.state import State
from rfyd.names import listing, plural
from rfyd.rules.merging.sheet_differences import Difference

# A carried scene or conflict is not this copy's, so it must not open, close or number one.
_CARRIED_AS: dict[str, Any] = {
    "scene": "milestone",
    "sequel": "note",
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


HIDDEN = Carried(Card("edit"))


def as_carried(card: Card) -> Card:
    return replace(card, kind=_CARRIED_AS.get(card.kind, card.kind))


def carried(event: Event) -> Event:
    """The event as it read, with no effect."""
    if (card := as_carried(event.card())).kind == "edit":
        return HIDDEN
    return CarriedText(replace(card, prose=""), text=card.prose) if isinstance(event, TextEvent) else Carried(card)


def is_of_join(entry: Entry) -> bool:
    return isinstance(entry.events[0], JoinBegan | Carried | CarriedText | JoinEnded)


def open_differences(entry: Entry, state: State) -> dict[int, Difference]:
    """What can still be taken from the join that this entry ends, by number."""
    listed = event.differences if isinstance(event := entry.events[0], JoinEnded) else ()
    return {number: now for number, each in enumerate(listed, 1) if (now := each.as_it_stands(state))}
