"""Sparks: words from the campaign's tables. They are no dice, so are never typed in."""

from rfyd.dice import Dice
from rfyd.engine import Card, Event, Turn, sentences
from rfyd.engine.state import Conflict
from rfyd.rules.rolls.dealer import roll_in_story
from rfyd.tables.shelf import Shelf


def draw(turn: Turn, table: str) -> str:
    return roll_in_story(turn, turn.shelf.edited(table), turn.dice.generator()).text


def spark(turn: Turn) -> str:
    return f"{draw(turn, 'Action')} {draw(turn, 'Theme')}"


def narration_prompt(shelf: Shelf, conflict: Conflict, place: int) -> str:
    """A question for one die of a conflict. It is the same on every screen, and differs from die to die."""
    rows = shelf.starter("Safe Die" if conflict.is_safe(conflict.dice[place]) else "Costly Die").rows
    start = Dice(f"{conflict.goal}{[die.face for die in conflict.dice]}").draw(range(len(rows)))
    return rows[(start + place) % len(rows)].text


class Prompted(Event, frozen=True, tag="prompted"):
    """What /stuck drew in format 2. It is read, and no longer written."""

    thread: str
    person: str
    place: str
    spark: str

    def card(self) -> Card:
        parts = {"Thread": self.thread, "Who": self.person, "Where": self.place}
        drawn = sentences(f"{label}: {name}" for label, name in parts.items() if name)
        question = "What joins them?" if drawn else "Threads, people and places will be drawn too, once you have some."
        return Card("roll", "Stuck", drawn, f"Spark: {self.spark}", idea=question)
