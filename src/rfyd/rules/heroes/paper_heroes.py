"""Typing in a hero who was made on paper."""

from collections.abc import Iterator

from rfyd.engine import Card, Move, Prose, Turn, Word, lonelog
from rfyd.engine.state import ABILITIES, Ability, Armor, Character, State, UsageDie
from rfyd.engine.terms import term
from rfyd.errors import NotAllowed
from rfyd.rules.heroes import traits
from rfyd.rules.heroes.creation import MAX_SCORE, MIN_TRACK, PURCHASE_POWER, Joined, newcomer
from rfyd.rules.heroes.levels import RETIREMENT_LEVEL


class HeroTypedIn(Joined, frozen=True, tag="hero-typed-in"):
    abilities: dict[Ability, int]
    hp: int
    purchase_power: UsageDie
    level: int
    scenes: int

    def apply(self, state: State) -> None:
        hero = Character(name=self.name, kind="hero", hp=self.hp, max_hp=self.hp, level=self.level, scenes=self.scenes)
        hero.abilities, hero.purchase_power = dict(self.abilities), self.purchase_power
        state.characters.append(hero)

    @property
    def scores(self) -> list[str]:
        return [f"{term(ability)} {self.abilities[ability]}" for ability in ABILITIES]

    def card(self) -> Card:
        result = f"Level {self.level}, {self.hp} HP, {PURCHASE_POWER[self.purchase_power]} {self.purchase_power}"
        return Card("milestone", f"{self.name} enters the story", f"From paper: {', '.join(self.scores)}", result)

    def lonelog_lines(self, state: State) -> Iterator[str]:
        figures = (f"Level {self.level}", *self.scores, f"HP {self.hp}", f"Wealth {self.purchase_power}")
        yield lonelog.tag("PC", self.name, *figures)


def _within(key: str, number: int, least: int, most: int | None = None) -> int:
    if number < least or (most is not None and number > most):
        raise NotAllowed(f"{key} is at least {least}{'' if most is None else f' and at most {most}'}.").about(key)
    return number


class PaperHero(Move, frozen=True, tag="paperhero", chapter="World and party"):
    """Type in a hero who was made on paper. Nothing is rolled. HP equal CON unless stated; armor= marks the first Item.

    /paperhero Ada str=15 dex=13 con=9 int=10 wis=8 cha=12 purchase_power=d10 tags="Climber, Liar"
    """

    name: Word
    str_: int
    dex: int
    con: int
    int_: int
    wis: int
    cha: int
    purchase_power: UsageDie = "d8"
    hp: int | None = None
    level: int = 1
    scenes: int = 0
    concept: Prose = ""
    tags: tuple[str, ...] = ()
    aspects: tuple[str, ...] = ()
    items: tuple[str, ...] = ()
    armor: Armor = "none"

    def decide(self, turn: Turn) -> None:
        name, person = newcomer(turn, self.name)
        typed = zip(ABILITIES, (self.str_, self.dex, self.con, self.int_, self.wis, self.cha), strict=True)
        scores = {ability: _within(ability, score, 1, MAX_SCORE) for ability, score in typed}
        hp = max(self.con, MIN_TRACK) if self.hp is None else _within("hp", self.hp, MIN_TRACK)
        level, scenes = _within("level", self.level, 1, RETIREMENT_LEVEL - 1), _within("scenes", self.scenes, 0)
        turn.record(HeroTypedIn(name, scores, hp, self.purchase_power, level, scenes, person=person))
        traits.give_starting(turn, name, self.concept, self.tags, self.aspects, self.items, self.armor)
