"""Usage Dice: supplies and Purchase Power."""

from collections.abc import Iterator
from typing import Annotated

from rfyd.dice import Face
from rfyd.engine import Card, Event, Move, Syntax, Text, Turn, Who, Word, lonelog
from rfyd.engine.state import Character, State, UsageDie, as_hero
from rfyd.errors import NotAllowed, NotUnderstood
from rfyd.names import fold, pick
from rfyd.rules.heroes import pack

LADDER: tuple[UsageDie | None, ...] = ("d20", "d12", "d10", "d8", "d6", "d4", None)
STEPS_DOWN = (1, 2)
NEW_SUPPLY: UsageDie = "d6"

OwnSupply = Annotated[str, Syntax("word", "supply")]


class UsageChanged(Event, frozen=True, tag="usage-changed"):
    """A Usage Die was rolled, if there is a `face`, or else set. A blank `supply` is Purchase Power."""

    who: str
    supply: str
    was: UsageDie | None
    now: UsageDie | None
    face: int | None = None
    reason: str = ""

    def apply(self, state: State) -> None:
        hero = state.named(self.who)
        if self.supply:
            hero.supplies[self.supply] = self.now
        else:
            hero.purchase_power = self.now

    def card(self) -> Card:
        what, now = self.supply or "Purchase Power", self.now or "depleted"
        if self.face is None or self.was is None:
            change = f"from {self.was} to {now}" if self.was not in (None, self.now) else f"now {now}"
            return Card("note", f"{self.who}'s {what}: {change}", self.reason)
        title = f"{self.who} uses {what}" if self.supply else f"{self.who} buys {self.reason or 'something'}"
        holds = self.now == self.was
        result = f"Holds at {now}" if holds else f"Steps down to {now}" if self.now else "It works, and is now depleted"
        faces = (Face(self.was, self.face),)
        return Card("roll", title, f"{what} {self.was}: {self.face}", result, "good" if holds else "bad", faces)

    def lonelog_lines(self, state: State) -> Iterator[str]:
        name, now = self.supply or "Wealth", self.now or "depleted"
        dice = (self.was, now) if self.was and self.now else (now,)
        tag = lonelog.tag("PC", self.who, "→".join(f"{lonelog.value(name)} {die}" for die in dice))
        if self.face is None:
            yield from (tag, *lonelog.noted(self.reason))
            return
        action = f"Uses {name}" if self.supply else f"Buys {self.reason or 'something'}"
        yield f"{lonelog.actor(self.who)} {lonelog.text(action)}"
        outcome = "Holds" if self.now == self.was else "Step down" if self.now else "Depleted"
        yield f"d: {lonelog.text(name)} {self.was}={self.face} -> {outcome}"
        if self.now != self.was:
            yield f"=> {tag}"


class SupplyDropped(Event, frozen=True, tag="supply-dropped"):
    who: str
    supply: str

    def apply(self, state: State) -> None:
        del state.named(self.who).supplies[self.supply]

    def card(self) -> Card:
        return Card("note", f"{self.who} no longer carries {self.supply}")

    def lonelog_lines(self, state: State) -> Iterator[str]:
        yield lonelog.tag("PC", self.who, f"-{lonelog.value(self.supply)}")


def die_of(hero: Character, supply: str) -> UsageDie | None:
    return hero.supplies[supply] if supply else hero.purchase_power


def usable_die(hero: Character, supply: str) -> UsageDie:
    die = die_of(hero, supply)
    if die is None:
        cure = "/restock" if supply else "/windfall"
        raise NotAllowed(f"{hero.name}'s {supply or 'Purchase Power'} is depleted. A {cure} steps it up.")
    return die


def sure_uses(hero: Character, supply: str) -> int:
    """How many more uses work even if every one steps the die down."""
    return LADDER.index(None) - LADDER.index(die_of(hero, supply))


def find_supply(character: Character, name: str) -> str:
    if not as_hero(character, "supplies").supplies:
        raise NotAllowed(
            f"{character.name} has no supplies.", advice=f"Add one first: /supply {character.name} Torches"
        )
    return pick(f"supply of {character.name} named", name, character.supplies, whole=True)


def spend(turn: Turn, hero: Character, supply: str, reason: str = "") -> UsageDie | None:
    """Roll the die, and give what is left of it. The use that depletes it still works."""
    die = usable_die(hero, supply)
    face = turn.dice.roll(die, f"{hero.name}'s {supply or 'Purchase Power'}")
    now = LADDER[LADDER.index(die) + 1] if face in STEPS_DOWN else die
    turn.record(UsageChanged(hero.name, supply, die, now, face, reason))
    return now


def _step_up(turn: Turn, hero: Character, supply: str, reason: str) -> None:
    was = die_of(hero, supply)
    if was == LADDER[0]:
        raise NotAllowed(f"{hero.name}'s {supply or 'Purchase Power'} is a d20 already, and goes no higher.")
    turn.reply["die"] = now = LADDER[LADDER.index(was) - 1]
    turn.record(UsageChanged(hero.name, supply, was, now, reason=reason))


class Supply(Move, frozen=True, kw_only=True, tag="supply", chapter="Supplies and money"):
    """Give a hero a supply, a d6 unless stated, or set the die of one that they have.

    /supply Ada Torches die=d8
    """

    who: Who = ""
    name: Word
    die: UsageDie | None = None

    def decide(self, turn: Turn) -> None:
        hero = as_hero(turn.state.find(self.who), "supplies")
        name = next((known for known in hero.supplies if fold(known) == fold(self.name)), self.name)
        if (was := hero.supplies.get(name)) and not self.die:
            raise NotAllowed(
                f"{hero.name} has {name} already, at {was}.", advice="/restock steps it up, and die= sets it."
            )
        turn.reply["die"] = now = self.die or NEW_SUPPLY
        turn.record(UsageChanged(hero.name, name, was, now))


class Use(Move, frozen=True, kw_only=True, tag="use", chapter="Supplies and money"):
    """Use a supply. A 1 or a 2 steps its die down.

    /use Ada Torches
    """

    rolls = True
    who: Who = ""
    supply: OwnSupply

    def decide(self, turn: Turn) -> None:
        hero = turn.state.find_active(self.who)
        turn.reply["die"] = spend(turn, hero, find_supply(hero, self.supply))


class Restock(Move, frozen=True, kw_only=True, tag="restock", chapter="Supplies and money"):
    """Step a supply up.

    /restock Ada Torches
    """

    who: Who = ""
    supply: OwnSupply

    def decide(self, turn: Turn) -> None:
        hero = turn.state.find_active(self.who)
        _step_up(turn, hero, find_supply(hero, self.supply), "")


class Discard(Move, frozen=True, kw_only=True, tag="discard", chapter="Supplies and money"):
    """Take a supply off the sheet.

    /discard Ada Torches
    """

    who: Who = ""
    supply: OwnSupply

    def decide(self, turn: Turn) -> None:
        hero = turn.state.find(self.who)
        turn.record(SupplyDropped(hero.name, find_supply(hero, self.supply)))


class Buy(Move, frozen=True, tag="buy", chapter="Supplies and money"):
    """Buy something with Purchase Power. A 1 or a 2 steps its die down. count= puts that many of it in the pack.

    /buy Ada passage on the night ferry
    /buy Ada Candle count=6
    """

    rolls = True
    who: Who = ""
    what: Text = ""
    count: int = 0

    def decide(self, turn: Turn) -> None:
        hero = as_hero(turn.state.find_active(self.who), "Purchase Power")
        if self.count and not self.what:
            raise NotUnderstood("Say what is bought, so that it can go in the pack.").about("what")
        turn.reply["die"] = spend(turn, hero, "", self.what)
        if self.count:
            pack.gain(turn, hero, self.what, self.count)


class Windfall(Move, frozen=True, tag="windfall", chapter="Supplies and money"):
    """Step a hero's Purchase Power up.

    /windfall Ada The reward is paid
    """

    who: Who = ""
    reason: Text = ""

    def decide(self, turn: Turn) -> None:
        _step_up(turn, as_hero(turn.state.find_active(self.who), "Purchase Power"), "", self.reason)
