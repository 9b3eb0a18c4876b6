"""Clashes, where two copies changed one thing in different ways, and `/adopt`, which takes the other side of one."""

from collections.abc import Iterable
from typing import Annotated

import msgspec

from rfyd.engine import WORD, Card, Event, Move, Turn
from rfyd.engine.clash import Clash
from rfyd.engine.registry import COMMANDS
from rfyd.engine.state import State
from rfyd.errors import NotAllowed, NotUnderstood
from rfyd.names import fold, plural, shorten
from rfyd.rules.merging.joins import JoinEnded, open_differences

MAX_OPEN = 50  # older ones stay in the journal
HOW_TO_SETTLE = "/adopt with a number takes the other side, and /adopt none leaves them as they stand."


def clash_lines(numbered: Iterable[tuple[int, Clash]]) -> list[str]:
    return ["The copies clash:", *(f"  {number}. {clash.line}" for number, clash in numbered)]


class Clashed(Event, frozen=True, tag="clashed"):
    clash: Clash

    def apply(self, state: State) -> None:
        state.clashes = [*(each for each in state.clashes if each.id != self.clash.id), self.clash][-MAX_OPEN:]

    def card(self) -> Card:
        return Card("note", "Two copies differ", self.clash.line)


class ClashesSettled(Event, frozen=True, tag="clashes-settled"):
    ids: tuple[str, ...]

    def apply(self, state: State) -> None:
        state.clashes = [each for each in state.clashes if each.id not in self.ids]

    def card(self) -> Card:
        return Card("edit", f"{plural(len(self.ids), 'clash', 'clashes')} settled")


class Adopt(Move, frozen=True, tag="adopt", chapter="Second thoughts"):
    """After a merge, take the other side of a clash: one by its number, or all. none leaves them as they stand.

    /adopt 1
    """

    difference: Annotated[str, WORD]
    entry: int | None = None  # the end of a passage that an older rfyd joined

    def decide(self, turn: Turn) -> None:
        if self.entry is not None or not turn.state.clashes:
            self.take_from_join(turn)
            return
        typed, clashes = fold(self.difference), dict(enumerate(turn.state.clashes, 1))
        chosen = [each for number, each in clashes.items() if typed in ("all", "none", str(number), each.id)]
        if not chosen:
            raise self.unknown({number: each.line for number, each in clashes.items()})
        for clash in chosen:
            if clash.command and typed != "none":
                msgspec.convert(clash.options, COMMANDS[clash.command], strict=False).decide(turn)
        turn.record(ClashesSettled(tuple(each.id for each in chosen)))

    def take_from_join(self, turn: Turn) -> None:
        if self.entry is None:
            join = turn.past.latest(lambda entry: isinstance(entry.events[0], JoinEnded))
        else:
            join = turn.past.entry(self.entry)
        if not join or not (waiting := open_differences(join, turn.state)):
            raise NotAllowed("There is nothing to adopt: no merge has left a clash.")
        if not (chosen := [number for number in waiting if fold(self.difference) in ("all", str(number))]):
            raise self.unknown({number: each.line for number, each in waiting.items()})
        for number in chosen:
            if still := waiting[number].as_it_stands(turn.state):  # HP may have brought the status with it
                still.take(turn)

    def unknown(self, lines: dict[int, str]) -> NotUnderstood:
        choices = " ".join(f"({number}) {line}" for number, line in lines.items())
        return NotUnderstood(f"“{shorten(self.difference)}” is no open clash. Give all, or one of: {choices}")
