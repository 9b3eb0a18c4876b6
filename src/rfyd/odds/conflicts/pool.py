"""A conflict's pool, reduced to what its odds depend on."""

from functools import lru_cache
from random import Random
from typing import NamedTuple, get_args

from rfyd.dice.notation import MAX_DICE
from rfyd.engine.conflict_rules import SETTINGS, ConflictRules, PoolDie
from rfyd.errors import NotAllowed

_DICE: dict[int, PoolDie] = {int(die[1:]): die for die in get_args(PoolDie)}
_CAP, _DANGER = SETTINGS["conflict_cap"], SETTINGS["conflict_danger"]


class Consequence(NamedTuple):
    """One size of consequence: its cost, how many faces have that cost, and how many unrolled dice count as it."""

    cost: int
    faces: int
    unrolled: int


class Pool(NamedTuple):
    """`consequences` come cheapest first. The Nulls go on the dearest dice, which is never worse than any other use."""

    rolled: int
    nulls: int
    sides: int
    safe_faces: int
    consequences: tuple[Consequence, ...]

    @property
    def rolls(self) -> int:
        rolls: int = self.sides**self.rolled
        return rolls

    @property
    def most_paid(self) -> int:
        """The most dice that can be left to pay for after the Nulls."""
        rolled = self.rolled if self.safe_faces < self.sides else 0
        return max(0, rolled + sum(each.unrolled for each in self.consequences) - self.nulls)

    def sample(self, generator: Random, count: int) -> list[tuple[int, ...]]:
        """The consequences of so many random rolls, after the Nulls, dearest first."""
        by_face = [0] * self.safe_faces + [cost for cost, faces, _ in self.consequences for _ in range(faces)]
        unrolled = [cost for cost, _, dice in self.consequences for _ in range(dice)]
        random, sides, dice = generator.random, self.sides, range(self.rolled)
        rolls = ([cost for _ in dice if (cost := by_face[int(random() * sides)])] for _ in range(count))
        return [tuple(sorted(roll + unrolled, reverse=True)[self.nulls :]) for roll in rolls]


def pool_of(rules: ConflictRules, dice: int, danger_number: int, nulls: int) -> Pool:
    """`dice` is the whole pool, before the cap."""
    return Pool(min(dice, rules.cap), nulls, *_die(rules, danger_number, len(rules.unrolled(dice))))


@lru_cache(maxsize=256)
def _die(rules: ConflictRules, danger_number: int, unrolled: int) -> tuple[int, int, tuple[Consequence, ...]]:
    by_face = [rules.consequence(face, danger_number) for face in range(1, rules.sides + 1)]
    sure = {rules.consequence(rules.overflow, danger_number): unrolled} if unrolled else {}
    costs = sorted({*by_face, *sure} - {0})
    return (
        rules.sides,
        by_face.count(0),
        tuple([Consequence(cost, by_face.count(cost), sure.get(cost, 0)) for cost in costs]),
    )


def checked_pool(dice: int, danger: int, nulls: int, sides: int, cap: int) -> Pool:
    """A pool from the numbers that the public functions take."""
    if not (isinstance(dice, int) and isinstance(nulls, int) and 0 <= dice <= MAX_DICE and nulls >= 0):
        raise NotAllowed(f"A pool holds from 0 to {MAX_DICE:,} whole dice, and 0 or more whole Nulls.")
    if not (isinstance(danger, int) and _DANGER.least <= danger <= _DANGER.most):
        raise NotAllowed(f"The danger number is from {_DANGER.least} to {_DANGER.most}.")
    if not (isinstance(sides, int) and sides in _DICE and isinstance(cap, int) and _CAP.least <= cap <= _CAP.most):
        raise NotAllowed(f"The sides are one of {sorted(_DICE)}, and the cap is from {_CAP.least} to {_CAP.most}.")
    return pool_of(ConflictRules(_DICE[sides], cap=cap), dice, danger, nulls)
