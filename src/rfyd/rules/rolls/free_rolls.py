"""Free rolls: any expression, any table, and a spark."""

from collections.abc import Iterator
from typing import Annotated

from rfyd import dice
from rfyd.engine import MAX_ENTRY, Card, Event, Move, Syntax, Turn, lonelog
from rfyd.engine.state import State
from rfyd.names import one_line
from rfyd.rules.rolls.dealer import roll_in_story
from rfyd.tables.rolling import TableRoll


def table_card(title: str, rolled: TableRoll, table: str = "") -> Card:
    working = f"{table}{rolled.die} = {rolled.total}"
    return Card("roll", title, working, rolled.text, faces=rolled.faces, idea=" ".join(rolled.notes))


class Rolled(Event, frozen=True, tag="rolled"):
    roll: dice.Roll

    def card(self) -> Card:
        rolled = self.roll
        title = f"Roll: {rolled.comment}" if rolled.comment else "Roll"
        return Card("roll", title, str(rolled), f"Total {rolled.total}", faces=rolled.faces)

    def lonelog_lines(self, state: State) -> Iterator[str]:
        yield one_line(f"d: {lonelog.text(self.roll.comment)} {lonelog.roll(self.roll)} -> {self.card().result}")


class TableRolled(Event, frozen=True, tag="table-rolled", omit_defaults=True):
    roll: TableRoll
    key: str = ""  # tells the table from others of its name

    def card(self) -> Card:
        return table_card(f"Table: {self.roll.table}", self.roll)

    def lonelog_lines(self, state: State) -> Iterator[str]:
        return lonelog.table(self.roll)


class Sparked(Event, frozen=True, tag="sparked"):
    rolls: list[TableRoll]

    def card(self) -> Card:
        working = ", ".join(f"{rolled.table} {rolled.die} = {rolled.total}" for rolled in self.rolls)
        faces = tuple(face for rolled in self.rolls for face in rolled.faces)
        return Card("roll", "Spark", working, " ".join(rolled.text for rolled in self.rolls), faces=faces)

    def lonelog_lines(self, state: State) -> Iterator[str]:
        for roll in self.rolls:
            yield from lonelog.table(roll)


class Roll(Move, frozen=True, tag="roll", chapter="Rolls"):
    """Roll any dice expression into the journal.

    /roll 4d6kh3+1 a wild guess
    """

    rolls = True
    expression: Annotated[str, Syntax("text", limit=MAX_ENTRY)]

    def decide(self, turn: Turn) -> None:
        rolled = dice.roll(self.expression, turn.dice)
        turn.record(Rolled(rolled))
        turn.reply.update(total=rolled.total, expression=rolled.expression)


class Table(Move, frozen=True, tag="table", chapter="Rolls"):
    """Roll on a table into the journal. /tables lists them.

    /table NPC Motive
    """

    rolls = True
    name: Annotated[str, Syntax("word", "table", 1_000)]

    def decide(self, turn: Turn) -> None:
        table = turn.shelf.find(self.name)
        rolled = roll_in_story(turn, table)
        turn.record(TableRolled(rolled, table.key))
        turn.reply.update(table=rolled.table, total=rolled.total, result=rolled.text)


class Spark(Move, frozen=True, tag="spark", chapter="Rolls"):
    """Roll an action and a theme, for an idea.

    /spark
    """

    rolls = True

    def decide(self, turn: Turn) -> None:
        rolls = [roll_in_story(turn, turn.shelf.edited(name)) for name in ("Action", "Theme")]
        turn.record(Sparked(rolls))
        turn.reply["spark"] = " ".join(rolled.text for rolled in rolls)
