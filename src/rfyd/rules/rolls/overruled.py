"""The record that a roll was overruled."""

from collections.abc import Iterator

from rfyd.engine import Amendment, Card, Entry, lonelog
from rfyd.engine.state import State
from rfyd.engine.terms import term, tone, verdict
from rfyd.names import shorten


class Overruled(Amendment, frozen=True, tag="overruled"):
    """`place` is the overruled event's place in its entry. `subject` is whom an overruled interrupt is now about."""

    place: int
    was: str
    now: str
    reason: str
    damage_stands: bool = False
    subject: str | None = None
    meaning: str = ""

    def card(self) -> Card:
        title = f"Overruled: {shorten(verdict(self.was))} in entry {self.entry}"
        result = f"It counts as {term(self.now)}{f': {self.subject}' if self.subject else ''}"
        result += ". Its damage stands, since play has moved on" if self.damage_stands else ""
        result += ". Its interrupt lapses" if self.was == "twist" else ""
        return Card("note", title, self.reason, result, tone(self.now), idea=self.meaning)

    def lonelog_lines(self, state: State) -> Iterator[str]:
        yield lonelog.note(self.card().line, "retcon")


def overrulings_of(entry: Entry, place: int) -> list[Overruled]:
    events = (event for later in entry.amendments for event in later.events)
    return [event for event in events if isinstance(event, Overruled) and event.place == place]
