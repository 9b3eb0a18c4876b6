"""What a player sets aside for their return: starred passages, and a note to self."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from rfyd.engine import WORD, Amendment, Card, Entry, Event, Move, Text, Turn, Written
from rfyd.engine.state import State
from rfyd.errors import NotAllowed
from rfyd.names import fold

MAX_REMINDER = 2_000
NOTE_TO_SELF = "note to self"


def player_key(name: str) -> str:
    return f"player {fold(name)}"


class Starred(Amendment, frozen=True, tag="starred"):
    starred: bool = True

    def apply(self, state: State) -> None:
        state.stars = sorted({*state.stars, self.entry} if self.starred else {*state.stars} - {self.entry})

    def card(self) -> Card:
        return Card("edit", f"Entry {self.entry} is {'starred' if self.starred else 'no longer starred'}")


class ReminderLeft(Event, frozen=True, tag="reminder-left"):
    """A blank `text` clears the note. It is its author's alone, so no card shows it."""

    text: str

    def writes(self, pages: Sequence[str], author: str) -> Iterator[Written]:
        yield Written(player_key(author), NOTE_TO_SELF, "")
        # A cleared note is kept as a space, so that one left under an earlier name stays hidden.
        yield Written(player_key(author), NOTE_TO_SELF, self.text or " ", replaces=False)

    def without(self, part: str) -> Event:
        return ReminderLeft("")

    def card(self) -> Card:
        return Card("edit", "A note to self is kept" if self.text else "A note to self is cleared")


def _is_a_passage(entry: Entry) -> bool:
    """The lines that mark a join are not the player's words."""
    return any(card.prose and card.kind != "join" for event in entry.events for card in [event.card()])


class Star(Move, frozen=True, tag="star", chapter="The notebook"):
    """Mark a passage for the recap: the last one written, or an entry by its number. remove=yes takes the star off.

    /star
    /star 7 remove=yes
    """

    entry: Annotated[int | None, WORD] = None
    remove: bool = False

    def decide(self, turn: Turn) -> None:
        stars = turn.state.stars
        if self.entry is not None:
            number = turn.past.entry(self.entry).number
        elif self.remove:
            number = max(stars, default=0)
        elif found := turn.past.latest(_is_a_passage):
            number = found.number
        else:
            raise NotAllowed("There is no passage to star yet. Write some story first.")
        if (number in stars) != self.remove:
            raise NotAllowed("There is no such star." if self.remove else f"Entry {number} is starred already.")
        turn.record(Starred(number, not self.remove))


class Remind(Move, frozen=True, tag="remind", chapter="The notebook"):
    """Leave a note that only you see, in place of the last. It greets you on your return. No text clears it.

    /remind Next time, find out who paid the ferryman
    """

    verbatim = True
    text: Text = ""

    def decide(self, turn: Turn) -> None:
        if len(self.text) > MAX_REMINDER:
            raise NotAllowed(f"A note to self holds at most {MAX_REMINDER:,} characters. A page can hold more.").about(
                "text"
            )
        if self.text == turn.past.note_to_self(turn.author) and (self.text or not turn.past.note_to_self("")):
            raise NotAllowed("The note to self says that already." if self.text else "There is no note to self.")
        turn.record(ReminderLeft(self.text))
