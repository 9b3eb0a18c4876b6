"""Making heroes and allies."""

from collections.abc import Iterator
from typing import Annotated

from rfyd.engine import WORD, Card, Event, Move, Prose, Turn, Who, Word, lonelog
from rfyd.engine.notebook import Page, PageIndex
from rfyd.engine.state import ABILITIES, Ability, Armor, Character, HouseRules, State, UsageDie, as_hero
from rfyd.engine.terms import shown_sum, term
from rfyd.errors import NotAllowed, NotUnderstood
from rfyd.names import fold
from rfyd.rules.heroes import traits
from rfyd.rules.notebook.one_page import person_called

# The lowest score of each row, with its modifier.
MODIFIERS = ((18, 3), (16, 2), (13, 1), (9, 0), (6, -1), (4, -2), (0, -3))
PURCHASE_POWER: dict[UsageDie, str] = {
    "d20": "High Roller",
    "d12": "Well Off",
    "d10": "Middle Class",
    "d8": "Working Class",
    "d6": "Poor",
    "d4": "Dirt Poor",
}
STARTING_TRAITS = {"tags": 3, "aspects": 2, "items": 2}
MIN_TRACK = 2
MAX_SCORE = 30


def first_blank(hero: Character) -> str | None:
    """The step at which making this hero goes on, or None if they have a concept and every starting trait."""
    blanks = ["concept"] if not hero.concept else []
    blanks += [kinds.removesuffix("s") for kinds, most in STARTING_TRAITS.items() if len(getattr(hero, kinds)) < most]
    if hero.may_swap and len(blanks) > len(STARTING_TRAITS):
        return "swap"
    return next(iter(blanks), None)


def modifier(score: int, rules: HouseRules) -> int:
    if rules.modifiers == "printed" and 6 <= score <= 8:
        return -3
    return next(bonus for lowest, bonus in MODIFIERS if score >= lowest)


def roll_abilities(turn: Turn) -> dict[Ability, list[int]]:
    names = [ability.upper() for ability in ABILITIES]
    faces = turn.dice.roll_many(3 * len(names), "d6", f"abilities, three each for {', '.join(names)}", groups=names)
    return {ability: faces[3 * at : 3 * at + 3] for at, ability in enumerate(ABILITIES)}


class _FromTheCast(Event, frozen=True, kw_only=True, omit_defaults=True):
    person: str = ""  # the NPC that they were, if any


class Joined(_FromTheCast, frozen=True):
    """A new character. One of the cast keeps their page, and anyone else gets one, so that prose can link to them."""

    name: str

    def pages(self, notebook: PageIndex) -> tuple[str, ...]:
        page = notebook.named(self.person) if self.person else None
        return (page.id if page else notebook.new_id(self.name, "character"),)

    def edit(self, page: Page, entry: int) -> None:
        page.take_name(self.name, entry)
        page.kind, page.status = "character", "active"


def newcomer(turn: Turn, typed: str) -> tuple[str, str]:
    """A new character's name, and that of the NPC that they were, or blank."""
    turn.state.claim(typed)
    if not (person := person_called(turn.notebook, typed)):
        return typed, ""
    turn.state.claim(person)
    turn.remarks.append(f"{person} was in the cast, and keeps that page.")
    return person, person


class HeroMade(Joined, frozen=True, tag="hero-made"):
    faces: dict[Ability, list[int]]
    abilities: dict[Ability, int]
    hp: int
    wealth_face: int
    purchase_power: UsageDie

    def apply(self, state: State) -> None:
        hero = Character(name=self.name, kind="hero", hp=self.hp, max_hp=self.hp, may_swap=True)
        hero.abilities, hero.purchase_power = dict(self.abilities), self.purchase_power
        state.characters.append(hero)

    def card(self) -> Card:
        sums = (f"{term(name)} {shown_sum(faces)}" for name, faces in self.faces.items())
        wealth = f"{PURCHASE_POWER[self.purchase_power]} {self.purchase_power} (d6: {self.wealth_face})"
        return Card("milestone", f"{self.name} enters the story", ", ".join(sums), f"{self.hp} HP, {wealth}")

    def lonelog_lines(self, state: State) -> Iterator[str]:
        rolled = (f"{term(ability)} {self.abilities[ability]}" for ability in ABILITIES)
        yield lonelog.tag("PC", self.name, *rolled, f"HP {self.hp}", f"Wealth {self.purchase_power}")


class ScoresSwapped(Event, frozen=True, tag="scores-swapped"):
    who: str
    scores: dict[Ability, int]
    hp: int

    def apply(self, state: State) -> None:
        hero = state.named(self.who)
        hero.abilities.update(self.scores)
        hero.hp = hero.max_hp = self.hp
        hero.may_swap = False

    def card(self) -> Card:
        scores = ", ".join(f"{term(name)} {score}" for name, score in self.scores.items())
        return Card("note", f"{self.who} swaps two scores", f"{scores}, {self.hp} HP")

    def lonelog_lines(self, state: State) -> Iterator[str]:
        yield lonelog.tag(
            "PC", self.who, *(f"{term(name)} {score}" for name, score in self.scores.items()), f"HP {self.hp}"
        )


class AllyJoined(Joined, frozen=True, tag="ally-joined"):
    hp: int

    def apply(self, state: State) -> None:
        state.characters.append(Character(name=self.name, kind="ally", hp=self.hp, max_hp=self.hp))

    def card(self) -> Card:
        return Card("note", f"{self.name} joins the party, with {self.hp} HP")

    def lonelog_lines(self, state: State) -> Iterator[str]:
        yield lonelog.tag("PC", self.name, "ally", f"HP {self.hp}")


class Hero(Move, frozen=True, tag="hero", chapter="World and party"):
    """Roll a hero. Only the name is needed; armor= marks the first Item.

    /hero Ada
    /hero Bram concept="A priest who wants proof" tags="Latin, Boxer" items="Mail shirt" armor=medium swap=str,dex
    """

    rolls = True
    name: Word
    concept: Prose = ""
    tags: tuple[str, ...] = ()
    aspects: tuple[str, ...] = ()
    items: tuple[str, ...] = ()
    armor: Armor = "none"
    swap: tuple[Ability, ...] = ()

    def decide(self, turn: Turn) -> None:
        name, person = newcomer(turn, self.name)
        for kind, most in STARTING_TRAITS.items():
            if len(getattr(self, kind)) > most:
                raise NotAllowed(
                    f"A new hero has at most {most} {kind.title()}.", advice="More can be added later, with /trait."
                )
        named = [fold(trait) for trait in (*self.tags, *self.aspects, *self.items)]
        if len(set(named)) < len(named):
            raise NotAllowed("Two of these traits have the same name, so use= could not tell them apart. Reword one.")
        if self.swap:
            _check_pair(self.swap)
        faces = roll_abilities(turn)
        scores = {ability: sum(three) for ability, three in faces.items()}
        wealth = turn.dice.roll("d6", "Purchase Power")
        die = list(PURCHASE_POWER)[wealth - 1]
        turn.record(HeroMade(name, faces, scores, scores["con"], wealth, die, person=person))
        if self.swap:
            Swap(who=name, scores=self.swap).decide(turn)
        traits.give_starting(turn, name, self.concept, self.tags, self.aspects, self.items, self.armor)


class Swap(Move, frozen=True, kw_only=True, tag="swap", chapter="World and party"):
    """Swap two of a new hero's scores, once, before their first test, conflict, wound or Sequel. HP follow CON.

    /swap Ada str,con
    """

    who: Who = ""
    scores: Annotated[tuple[Ability, ...], WORD]

    def decide(self, turn: Turn) -> None:
        new = [character for character in turn.state.characters if character.may_swap]
        hero = as_hero(turn.state.find(self.who, new), "scores")
        _check_pair(self.scores)
        if not hero.may_swap:
            raise NotAllowed(
                f"{hero.name} is past the one swap of a new hero.", advice="/set changes any score by hand."
            )
        first, second = self.scores
        swapped = {first: hero.abilities[second], second: hero.abilities[first]}
        turn.record(ScoresSwapped(hero.name, swapped, max(MIN_TRACK, swapped.get("con", hero.max_hp))))


def _check_pair(scores: tuple[Ability, ...]) -> None:
    if len(scores) != 2 or scores[0] == scores[1]:
        raise NotUnderstood("A swap names two different abilities, such as str,dex.")


class Ally(Move, frozen=True, tag="ally", chapter="World and party"):
    """Add a party member who has only a name and an HP track. An NPC who joins keeps their page.

    /ally Pip track=6
    """

    name: Word
    track: int = 6

    def decide(self, turn: Turn) -> None:
        name, person = newcomer(turn, self.name)
        if self.track < MIN_TRACK:
            raise NotAllowed(f"An ally's track is at least {MIN_TRACK}.").about("track")
        turn.record(AllyJoined(name, self.track, person=person))
