"""Levels and retirement."""

from collections.abc import Iterator

from rfyd.engine import Card, Event, Move, TextEvent, Turn, Who, lonelog
from rfyd.engine.state import CATEGORIES, Ability, Armor, Character, State, as_hero
from rfyd.engine.terms import shown_sum, term
from rfyd.errors import NotAllowed, NotUnderstood
from rfyd.names import listing, plural
from rfyd.rules.heroes import traits
from rfyd.rules.heroes.creation import roll_abilities

RETIREMENT_LEVEL = 5


def rises(score: int, rolled: int) -> bool:
    return rolled > score


def due(state: State) -> list[Character]:
    """The heroes who have a level-up waiting."""
    rising = [each for each in state.active if each.kind == "hero" and each.level < RETIREMENT_LEVEL]
    return [hero for hero in rising if hero.scenes >= state.rules.scenes_per_level]


class LevelGained(Event, frozen=True, tag="level-gained"):
    """`raised` holds the new scores, `hp` the points gained, and `scenes` the scenes spent."""

    who: str
    level: int
    faces: dict[Ability, list[int]]
    was: dict[Ability, int]
    raised: dict[Ability, int]
    hp: int
    scenes: int

    def apply(self, state: State) -> None:
        hero = state.named(self.who)
        hero.level = self.level
        hero.abilities.update(self.raised)
        hero.hp += self.hp
        hero.max_hp += self.hp
        hero.scenes -= self.scenes

    def card(self) -> Card:
        rolls = (f"{term(name)} roll {shown_sum(faces)} against {self.was[name]}" for name, faces in self.faces.items())
        gains = [f"{term(name)} rises to {score}" for name, score in self.raised.items()] + (
            ["HP by 1"] if self.hp else []
        )
        title = f"{self.who} reaches level {self.level}"
        return Card("milestone", title, ", ".join(rolls), listing(gains) or "No score rises", "good")

    def lonelog_lines(self, state: State) -> Iterator[str]:
        raised = (f"{term(name)} {score}" for name, score in self.raised.items())
        yield f"=> {lonelog.tag('PC', self.who, f'Level {self.level}', *raised, f'HP+{self.hp}' if self.hp else '')}"


class Retired(Event, frozen=True, tag="retired"):
    who: str

    def apply(self, state: State) -> None:
        state.named(self.who).status = "retired"

    def card(self) -> Card:
        title = f"{self.who} has earned renown, and retires"
        return Card("milestone", title, result="You win", tone="good", idea=f"An epilogue: what becomes of {self.who}?")

    def lonelog_lines(self, state: State) -> Iterator[str]:
        yield f"=> {lonelog.text(self.card().title)}. {lonelog.tag('PC', self.who, 'retired')}"


class EpilogueTold(TextEvent, frozen=True, tag="epilogue-told"):
    who: str

    def card(self) -> Card:
        return Card("milestone", f"Epilogue: {self.who}", prose=self.text)


class LevelUp(Move, frozen=True, tag="levelup", chapter="Scenes"):
    """Take a level that is due: roll for each ability, and add one Tag, Aspect or Item. Level 5 retires the hero.

    /levelup Ada tag="Reads lips"
    """

    rolls = True
    who: Who = ""
    tag: str = ""
    aspect: str = ""
    item: str = ""
    armor: Armor = "none"

    def decide(self, turn: Turn) -> None:
        state, needed = turn.state, turn.state.rules.scenes_per_level
        hero = as_hero(state.find_active(state.find(self.who, due(state)).name), "levels")
        if hero.level >= RETIREMENT_LEVEL:
            raise NotAllowed(f"{hero.name} is at the last level.", advice="/set with status=retired ends their story.")
        if hero.scenes < needed:
            raise NotAllowed(f"{hero.name} needs {plural(needed - hero.scenes, 'more scene')} for the next level.")
        if state.conflict and hero.name in state.conflict.party:
            raise NotAllowed(f"{hero.name} is in a conflict. The level-up waits until it is over.")
        prizes = [pair for pair in zip(CATEGORIES, (self.tag, self.aspect, self.item), strict=False) if pair[1]]
        if len(prizes) != 1:
            raise NotUnderstood("A level adds one trait: give one of tag=, aspect= and item=.")
        if self.armor != "none" and not self.item:
            raise NotUnderstood("Only an Item can be armour: give item= with armor=.")
        traits.claim(hero, prizes[0][1])  # refuse a duplicate before asking for eighteen real dice
        faces, was = roll_abilities(turn), dict(hero.abilities)
        raised = {ability: score + 1 for ability, score in was.items() if rises(score, sum(faces[ability]))}
        turn.record(LevelGained(hero.name, hero.level + 1, faces, was, raised, int("con" in raised), needed))
        traits.add(turn, hero, *prizes[0])
        if self.armor != "none":
            traits.wear(turn, hero, self.item, self.armor)
        if hero.level >= RETIREMENT_LEVEL:
            turn.record(Retired(hero.name))
        turn.reply.update(level=hero.level, raised=list(raised), status=hero.status)
