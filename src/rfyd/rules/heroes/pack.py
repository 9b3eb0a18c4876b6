"""The pack: ordinary gear and loot, with counts. Unlike an iconic Item, none of it gives a bonus."""

from collections.abc import Iterator
from typing import Annotated

from rfyd.engine import MAX_NAME, Card, Event, Move, Syntax, Turn, Who, Word, lonelog
from rfyd.engine.notebook import RECEIVERS
from rfyd.engine.state import Armor, Character, State
from rfyd.errors import NotAllowed, NotUnderstood
from rfyd.names import fold, matches, one_line, pick, printable
from rfyd.rules.heroes import traits

MAX_THINGS = 200
MAX_COUNT = 1_000_000_000

Packed = Annotated[str, Syntax("word", "gear")]


def counted(thing: str, count: int) -> str:
    """`Rope`, or `Torch ×3`."""
    return thing if count == 1 else f"{thing} ×{count:,}"


class PackChanged(Event, frozen=True, tag="pack-changed"):
    """`change` is how many are gained, or lost if it is negative. `count` is how many are left."""

    who: str
    thing: str
    change: int
    count: int

    def apply(self, state: State) -> None:
        pack = state.named(self.who).pack
        pack[self.thing] = self.count
        if not self.count:
            del pack[self.thing]

    def card(self) -> Card:
        title = f"{self.who} {'gains' if self.change > 0 else 'parts with'} {counted(self.thing, abs(self.change))}"
        return Card("note", title, result="" if self.count in (0, self.change) else f"Now {self.count:,}")

    def lonelog_lines(self, state: State) -> Iterator[str]:
        yield lonelog.tag("PC", self.who, f"{lonelog.value(self.thing)} {self.count}")


def gain(turn: Turn, character: Character, thing: str, count: int) -> None:
    thing = next((known for known in character.pack if fold(known) == fold(thing)), one_line(thing))
    if not 0 < len(thing) <= MAX_NAME or printable(thing) != thing:
        raise NotUnderstood(f"A thing in the pack has a plain name of 1 to {MAX_NAME} characters.")
    if thing not in character.pack and len(character.pack) >= MAX_THINGS:
        raise NotAllowed(f"A pack holds at most {MAX_THINGS} different things.")
    if (total := character.pack.get(thing, 0) + _positive(count)) > MAX_COUNT:
        raise NotAllowed(f"A pack holds at most {MAX_COUNT:,} of a thing.")
    turn.record(PackChanged(character.name, thing, count, total))


def _positive(count: int) -> int:
    if count < 1:
        raise NotAllowed("The count is at least 1.")
    return count


def _take_out(turn: Turn, who: str, typed: str, count: int) -> tuple[Character, str]:
    """With no WHO, it comes from the one character who has it."""
    holders = [each for each in turn.state.characters if matches(typed, each.pack)]
    character = turn.state.find(who, holders)
    if not character.pack:
        raise NotAllowed(f"{character.name}'s pack is empty.", advice="/gain adds to it.")
    thing = pick(f"thing in {character.name}'s pack named", typed, character.pack)
    if _positive(count) > (held := character.pack[thing]):
        raise NotAllowed(f"{character.name} has only {held:,} of {thing}.")
    turn.record(PackChanged(character.name, thing, -count, held - count))
    return character, thing


class GivenAway(Event, frozen=True, tag="given-away"):
    """Something went to someone who has no pack."""

    thing: str
    to: str

    def card(self) -> Card:
        return Card("note", f"Given to {self.to}: {self.thing}")


class Gain(Move, frozen=True, kw_only=True, tag="gain", chapter="Supplies and money"):
    """Put gear or loot in a character's pack. It gives no bonus.

    /gain Ada Silver spoon count=6
    """

    who: Who = ""
    thing: Word
    count: int = 1

    def decide(self, turn: Turn) -> None:
        gain(turn, turn.state.find(self.who), self.thing, self.count)


class Lose(Move, frozen=True, kw_only=True, tag="lose", chapter="Supplies and money"):
    """Take something out of a pack: one, unless count= says more.

    /lose Ada Silver spoon count=2
    """

    who: Who = ""
    thing: Packed
    count: int = 1

    def decide(self, turn: Turn) -> None:
        _take_out(turn, self.who, self.thing, self.count)


class Give(Move, frozen=True, kw_only=True, tag="give", chapter="Supplies and money"):
    """Give something from a pack to= another of the party, or to someone in the notebook.

    /give Ada Silver spoon to=Pip
    """

    who: Who = ""
    thing: Packed
    to: Annotated[str, Syntax(refers="anyone")]
    count: int = 1

    def decide(self, turn: Turn) -> None:
        giver, thing = _take_out(turn, self.who, self.thing, self.count)
        receiver = turn.notebook.find(self.to, "character or page", *RECEIVERS)
        if receiver.kind != "character":
            turn.record(GivenAway(thing, receiver.name))
        elif receiver.name == giver.name:
            raise NotAllowed(f"{giver.name} has it already.")
        else:
            gain(turn, turn.state.named(receiver.name), thing, self.count)


class Iconic(Move, frozen=True, kw_only=True, tag="iconic", chapter="Supplies and money"):
    """Make a thing in a hero's pack an iconic Item, which can give +1 in a test.

    /iconic Ada Silver spoon
    """

    who: Who = ""
    thing: Packed
    armor: Armor = "none"

    def decide(self, turn: Turn) -> None:
        hero, thing = _take_out(turn, self.who, self.thing, 1)
        traits.add(turn, hero, "item", thing)
        if self.armor != "none":
            traits.wear(turn, hero, thing, self.armor)
