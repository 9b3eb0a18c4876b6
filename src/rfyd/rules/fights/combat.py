"""Fights: monsters, attacks and defences. Players make every roll."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Annotated, Literal, TypeAlias

from rfyd.bestiary import BestiaryEntry
from rfyd.dice import Roll, parse, roll
from rfyd.engine import MAX_NAME, Card, Event, Move, Syntax, Turn, Who, Word, lonelog
from rfyd.engine import state as model
from rfyd.engine.state import Ability, HouseRules, State
from rfyd.engine.terms import numbers, term
from rfyd.errors import Ambiguous, NotAllowed, NotUnderstood, StorageError
from rfyd.free_names import free_names
from rfyd.names import fold, listing, pick, shorten
from rfyd.rules.fights.world_monsters import LEVELS as LEVELS
from rfyd.rules.fights.world_monsters import Level as Level
from rfyd.rules.fights.world_monsters import WorldMonster, monster_in
from rfyd.rules.heroes.wounds import harm
from rfyd.rules.rolls.ability_tests import Attempt, Attempted, NamedDC, Outcome, Tested, dc_of, roll_test, succeeded
from rfyd.rules.rolls.dealer import filled_from_story

Weapon: TypeAlias = Literal["weapon", "hands"]
Foe = Annotated[str, Syntax("word", "monster")]


HERO_DAMAGE: dict[Weapon, str] = {"weapon": "1d8", "hands": "1d4"}
MAX_HP = 1_000_000
MAX_AT_ONCE = 100
NOTES_SHOWN = 300
_NO_MONSTER = "There is no monster to fight."
_BRING_ONE_IN = "Bring one in first: /monster Ghoul"


def multipliers(action: str, outcome: Outcome, rules: HouseRules) -> tuple[int, int]:
    """How many times the hero's damage is dealt, and how many times the monster's is taken. One of them is 0."""
    times = 2 if outcome in ("critical-success", "epic-failure") and rules.crit_damage == "double" else 1
    if succeeded(outcome):
        return times if action == "attack" else 0, 0
    return 0, 0 if action == "attack" and rules.miss == "safe" else times


def deal_damage(turn: Turn, blow: Tested, outcome: Outcome) -> None:
    monster = find_monster(turn.state, blow.monster)
    dealt, taken = multipliers(blow.action, outcome, turn.state.rules)
    if times := dealt or taken:
        target, damage = (monster, blow.damage) if dealt else (turn.state.named(blow.who), monster.damage)
        rolled = roll(damage, turn.dice, f"damage to {target.name}")
        harm(turn, target, max(0, rolled.total) * times, rolled, doubled=times > 1)


def group_name(names: Sequence[str]) -> str:
    """`Ogre and 6 × Rower`, for Ogre and Rower 1 to Rower 6."""
    kinds: dict[str, list[str]] = {}
    for name in names:
        kinds.setdefault(model.unnumbered(name), []).append(name)
    return listing(each[0] if len(each) == 1 else f"{len(each)} × {kind}" for kind, each in kinds.items())


def standing_monsters(state: State) -> list[model.Monster]:
    if standing := [monster for monster in state.monsters if monster.status == "active"]:
        return standing
    raise NotAllowed(_NO_MONSTER, advice=_BRING_ONE_IN)


def find_monster(state: State, name: str) -> model.Monster:
    """The unbeaten monster that a player means. No name means the only one."""
    monsters = {monster.name: monster for monster in state.monsters}
    standing = [monster.name for monster in state.monsters if monster.status == "active"]
    if not monsters or not (name or standing):
        raise NotAllowed(_NO_MONSTER, advice=_BRING_ONE_IN)
    if not name and len(standing) > 1:
        raise Ambiguous(f"Say which monster: {listing(standing[:12], 'or')}.")
    monster = monsters[pick("monster", name or standing[0], monsters)]
    if monster.status == "beaten":
        raise NotAllowed(f"{monster.name} is beaten already.")
    return monster


def read_damage(damage: str) -> str:
    return _amount(damage, "Damage")


def _amount(typed: str, what: str) -> str:
    expression = parse(typed)
    if expression.comment:  # “1d6 twice” must not pass as 1d6
        raise NotUnderstood(
            f"{what} is one number or one dice expression. Leave out “{shorten(expression.comment)}”."
        ).of_value(typed)
    return str(expression)


class MonsterAppeared(Event, frozen=True, tag="monster-appeared"):
    name: str
    level: str
    hp: int
    damage: str
    dc: int
    roll: Roll | None = None
    notes: str = ""

    def apply(self, state: State) -> None:
        monster = model.Monster(
            name=self.name, hp=self.hp, max_hp=self.hp, level=self.level, damage=self.damage, dc=self.dc
        )
        state.monsters.append(monster)

    def card(self) -> Card:
        hp = f"{self.hp} HP{f' ({self.roll})' if self.roll else ''}"
        working = f"{term(self.level)}, {hp}, damage {self.damage}, DC {self.dc}"
        return Card(
            "roll", f"{self.name} appears", working, faces=self.roll.faces if self.roll else (), idea=self.notes
        )

    def lonelog_lines(self, state: State) -> Iterator[str]:
        yield lonelog.tag(
            "F", self.name, f"HP {self.hp}", f"DC {self.dc}", lonelog.value(f"damage {self.damage}"), term(self.level)
        )
        yield from lonelog.noted(self.notes)


class GroupAppeared(Event, frozen=True, tag="group-appeared"):
    """Monsters that differ only in their numbered names and their HP."""

    monsters: list[MonsterAppeared]

    def apply(self, state: State) -> None:
        for monster in self.monsters:
            monster.apply(state)

    def card(self) -> Card:
        first, hp = self.monsters[0], numbers(monster.hp for monster in self.monsters)
        working = f"{term(first.level)}, damage {first.damage}, DC {first.dc}. HP: {hp}"
        return Card("roll", f"{group_name([each.name for each in self.monsters])} appear", working, idea=first.notes)

    def lonelog_lines(self, state: State) -> Iterator[str]:
        for monster in self.monsters:
            yield from monster.lonelog_lines(state)


class MonsterLeft(Event, frozen=True, tag="monster-left"):
    name: str

    def apply(self, state: State) -> None:
        state.monsters = [monster for monster in state.monsters if monster.name != self.name]

    def card(self) -> Card:
        return Card("note", f"{self.name} leaves the scene")

    def lonelog_lines(self, state: State) -> Iterator[str]:
        yield lonelog.tag("F", self.name, "gone")


class Monster(Move, frozen=True, tag="monster", chapter="Fights"):
    """Bring in a monster: by level, from your bestiary by its name, or with numbers of your own.
    /react asks for its next move.

    /monster Ghoul level=hard
    /monster Rower count=6
    /monster "Cave bear" hp=18 damage=2d6 dc=12
    """

    rolls = True
    name: Word
    level: Level | None = None
    hp: str = ""
    damage: str = ""
    dc: NamedDC | int | None = None
    count: int = 1

    def decide(self, turn: Turn, notes: str = "", own: WorldMonster | None = None) -> None:
        """The world's `own` monster comes before the bestiary's, and a typed level before both."""
        names = self._names(turn.state)
        for old in turn.state.monsters:
            if old.status == "beaten" and fold(old.name) in map(fold, names):
                turn.record(MonsterLeft(old.name))
        turn.state.claim(names[0])
        level: str = self.level or "standard"
        hp, (damage, _), dc = LEVELS[self.level or "standard"]
        if not (own or self.level):
            world = turn.shelf.world
            own = monster_in(world, self.name) or monster_in(world, model.unnumbered(self.name))
        if own:
            notes = shorten(filled_from_story(turn, own.entry.notes), NOTES_SHOWN) or notes
            if not self.level:
                level, hp, damage, dc = own.level, own.entry.hp, own.entry.damage, own.entry.dc
        elif not self.level and (entry := self._from_bestiary(turn)):
            level, hp, damage, dc = "bestiary", entry.hp, entry.damage, entry.dc
            notes = shorten(entry.notes, NOTES_SHOWN)
        damage, dc = read_damage(self.damage or damage), dc if self.dc is None else dc_of(self.dc)
        appeared = []
        for name in names:
            rolled = roll(_amount(self.hp or hp, "HP"), turn.dice, f"{name}'s HP")
            if rolled.total > MAX_HP or (rolled.total < 1 and not rolled.faces):
                raise NotUnderstood(f"A monster has from 1 to {MAX_HP:,} HP.").about("hp")
            points = max(1, rolled.total)
            appeared.append(MonsterAppeared(name, level, points, damage, dc, rolled if rolled.faces else None, notes))
            notes = ""  # the first of a group holds them for all
        turn.record(GroupAppeared(appeared) if self.count > 1 else appeared[0])

    def _names(self, state: State) -> list[str]:
        """A group takes the lowest numbers that are free, or that only a beaten monster has."""
        if not 1 <= self.count <= MAX_AT_ONCE:
            raise NotUnderstood(f"count= is from 1 to {MAX_AT_ONCE}.")
        if self.count == 1:
            return [self.name]
        taken = {fold(fighter.name) for fighter in state.fighters if fighter.status != "beaten"}
        free = free_names(lambda number: f"{self.name} {number}", lambda name: fold(name) in taken)
        names = list(islice(free, self.count))
        if len(names[-1]) > MAX_NAME:
            raise NotUnderstood(f"With its number, this name would pass {MAX_NAME} characters. Shorten it.")
        return names

    def _from_bestiary(self, turn: Turn) -> BestiaryEntry | None:
        kind = model.unnumbered(self.name)  # “Goblin 2” is one more Goblin
        try:
            if entry := turn.bestiary.get(self.name) or turn.bestiary.get(kind):
                return entry
            similar = [] if self.hp else turn.bestiary.similar(kind)
        except StorageError:
            turn.remarks.append(f"The bestiary cannot be read, so {self.name} is a Standard monster.")
            return None
        if similar:
            turn.remarks.append(
                f"The bestiary has no {kind}, so this is a Standard monster. "
                f"If you meant {listing(similar[:3], 'or')}, undo this and give that name."
            )
        return None


class Attack(Attempted, frozen=True, tag="attack", chapter="Fights"):
    """Attack a monster. Success deals your damage; failure takes the monster's.

    /attack Ada Ghoul use=Climber
    /attack Ada Ghoul ability=dex with=hands
    """

    who: Who = ""
    monster: Foe = ""
    ability: Ability = "str"
    with_: Weapon = "weapon"

    def attempt(self, state: State) -> Attempt:
        return self.attempt_by(state, self.who, self.ability)

    def decide(self, turn: Turn) -> None:
        attempt, monster = self.attempt(turn.state), find_monster(turn.state, self.monster)
        blow = roll_test(turn, attempt, monster.dc, "attack", monster.name, HERO_DAMAGE[self.with_])
        deal_damage(turn, blow, blow.outcome)


class Defend(Attempted, frozen=True, tag="defend", chapter="Fights"):
    """Defend when a monster has the upper hand. Failure takes its damage.

    /defend Ada Ghoul
    """

    who: Who = ""
    monster: Foe = ""
    ability: Ability = "dex"

    def attempt(self, state: State) -> Attempt:
        return self.attempt_by(state, self.who, self.ability)

    def decide(self, turn: Turn) -> None:
        attempt, monster = self.attempt(turn.state), find_monster(turn.state, self.monster)
        blow = roll_test(turn, attempt, monster.dc, "defend", monster.name)
        deal_damage(turn, blow, blow.outcome)
