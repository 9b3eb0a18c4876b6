"""The monsters that a world describes under headings such as `## Monster: The Old Pike`."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from rfyd.bestiary.entry import BestiaryEntry, checked
from rfyd.engine import MAX_NAME
from rfyd.errors import NotUnderstood, Refusal
from rfyd.names import fold, listing
from rfyd.rules.rolls.ability_tests import DCS
from rfyd.tables.sections import Section
from rfyd.worlds.world import World, facts_in

Level: TypeAlias = Literal["standard", "hard", "big-bad"]


class MonsterLevel(NamedTuple):
    hp: str
    damage: tuple[str, str]  # alternatives; the first is the default
    dc: int


LEVELS: dict[Level, MonsterLevel] = {
    "standard": MonsterLevel("1d10", ("1d4", "1d6"), 10),
    "hard": MonsterLevel("1d20", ("2d4", "1d10"), 15),
    "big-bad": MonsterLevel("2d20", ("1d12", "2d8"), 15),
}
_LONGEST_NAME = MAX_NAME - 10  # leaves room for its number in a group


class WorldMonster(NamedTuple):
    """A figure that the world leaves out is that of the level."""

    level: Level
    entry: BestiaryEntry


def monsters_of(world: World) -> Iterator[WorldMonster]:
    """A mistake is refused with its line."""
    return (_read(name, section) for name, section in world.parts("Monster").items())


def monster_in(world: World, name: str) -> WorldMonster | None:
    return next((_read(own, each) for own, each in world.parts("Monster").items() if fold(own) == fold(name)), None)


def _read(name: str, section: Section) -> WorldMonster:
    facts, notes = facts_in(section, ("hp", "damage", "dc", "level"))
    typed, line = facts.pop("level", ("standard", 0))
    if not (level := next((each for each in LEVELS if each == fold(typed).replace(" ", "-")), None)):
        raise NotUnderstood(f"Line {line}: A monster's level is Standard, Hard or Big Bad.")
    (hp, (damage, _), dc), line = LEVELS[level], section.line
    try:
        if len(name) > _LONGEST_NAME:
            raise NotUnderstood(f"A monster's name holds at most {_LONGEST_NAME} characters.")
        entry = checked(BestiaryEntry(name, hp, damage, dc, notes))
        for key, fact in facts.items():  # one at a time, so that a mistake has its own line
            value, line = fact
            hp, damage = value if key == "hp" else hp, value if key == "damage" else damage
            dc = _dc(value) if key == "dc" else dc
            entry = checked(BestiaryEntry(name, hp, damage, dc, notes))
    except Refusal as refusal:
        raise NotUnderstood(f"Line {line}: {refusal}") from refusal
    return WorldMonster(level, entry)


def _dc(typed: str) -> int:
    if typed.isdecimal() and len(typed) < 9:
        return int(typed)
    if dc := next((dc for name, dc in DCS.items() if name == fold(typed)), None):
        return dc
    raise NotUnderstood(f"A DC is a number, or {listing(DCS, 'or')}.")
