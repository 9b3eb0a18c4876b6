"""Sparks: words from the campaign's tables, and names from the campaign. They are no dice, so are never typed in."""

from collections.abc import Sequence

from rfyd.dice import Dice
from rfyd.engine import Card, Event, Move, Turn, sentences
from rfyd.engine.notebook import AnyKind, PageTitle
from rfyd.engine.state import Conflict
from rfyd.rules.rolls.dealer import PINNED_WEIGHT, roll_in_story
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


def draw_name(turn: Turn, among: Sequence[PageTitle]) -> str:
    """One of these, or blank. Whoever is gone is never drawn, and a pinned page counts three times."""
    active = (title for title in among if title.status == "active")
    lots = [title.name for title in active for _ in range(PINNED_WEIGHT if title.pinned else 1)]
    return turn.dice.draw(lots) if lots else ""


class Prompted(Event, frozen=True, tag="prompted"):
    """A part is blank where the campaign had nothing to draw it from."""

    thread: str
    person: str
    place: str
    spark: str

    def card(self) -> Card:
        parts = {"Thread": self.thread, "Who": self.person, "Where": self.place}
        drawn = sentences(f"{label}: {name}" for label, name in parts.items() if name)
        question = "What joins them?" if drawn else "Threads, people and places will be drawn too, once you have some."
        return Card("roll", "Stuck", drawn, f"Spark: {self.spark}", idea=question)


class Stuck(Move, frozen=True, tag="stuck", chapter="Rolls"):
    """Draw an open thread, a person and a place of this campaign, with a spark to join them.

    /stuck
    """

    def decide(self, turn: Turn) -> None:
        closed = {thread.name for thread in turn.state.threads if thread.status == "closed"}
        threads = [title for title in turn.notebook.titles("thread") if title.name not in closed]
        kinds: tuple[AnyKind, ...] = ("person", "place")
        thread, person, place = (draw_name(turn, each) for each in (threads, *map(turn.notebook.titles, kinds)))
        turn.record(Prompted(thread, person, place, spark(turn)))
