"""Ending a fight before one side is out: by fleeing, or by settling it as a conflict."""

from collections.abc import Iterator
from typing import Literal

from rfyd.engine import Card, Move, Text, TextEvent, Turn, lonelog
from rfyd.engine.state import State
from rfyd.rules.fights.combat import group_name, standing_monsters


class FightLeft(TextEvent, frozen=True, tag="fight-left"):
    """Every monster leaves the scene. `monsters` are those that still stood."""

    how: Literal["fled", "conflict"]
    monsters: list[str]

    def apply(self, state: State) -> None:
        state.monsters = []

    def card(self) -> Card:
        foes = group_name(self.monsters)
        if self.how == "conflict":
            return Card("note", f"This conflict takes the place of the fight with {foes}")
        return Card("note", f"The party flees from {foes}", prose=self.text)

    def lonelog_lines(self, state: State) -> Iterator[str]:
        yield f"=> {lonelog.text(self.card().line)}"
        yield " ".join(lonelog.tag("F", name, "gone") for name in self.monsters)


class Flee(Move, frozen=True, tag="flee", chapter="Fights"):
    """The whole party leaves the fight, at no cost. Where getting away is in doubt, test first.

    /flee We go over the side.
    """

    text: Text = ""

    def decide(self, turn: Turn) -> None:
        turn.record(FightLeft("fled", [monster.name for monster in standing_monsters(turn.state)], text=self.text))
