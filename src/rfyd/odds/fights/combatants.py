"""The two sides of a fight, and what one hero's turn against one monster can do."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from rfyd.dice import Dice, parse, roll
from rfyd.dice.tree import pools
from rfyd.engine.state import HouseRules
from rfyd.odds.ability_tests import ability_test_odds
from rfyd.odds.distribution import ways_of
from rfyd.odds.estimates import SEED, Estimate
from rfyd.odds.expressions import distribution_within
from rfyd.odds.work_limit import MAX_STEPS, TooMuchWork, WorkLimit
from rfyd.rules.fights.combat import multipliers
from rfyd.rules.rolls.ability_tests import Edge

SAMPLED_ROLLS = 300


class Hero(NamedTuple):
    """The defence counts only under miss=safe, where one follows each attack that leaves the monster standing."""

    hp: int
    ap: int
    damage: str
    bonus: int
    edge: Edge = "none"
    defence_bonus: int = 0
    defence_edge: Edge = "none"


class Foe(NamedTuple):
    """`hp` is a number, or dice that are yet to be rolled."""

    hp: str
    damage: str
    dc: int


class FightOdds(NamedTuple):
    """`down` is the chance that anyone goes down. `mean_loss` is all the HP lost, in wins and defeats alike."""

    win: Estimate
    down: Estimate
    mean_loss: Estimate
    notes: tuple[str, ...] = ()


class Amounts(NamedTuple):
    """Each amount comes in so many `ways` out of `total`. Dice too large to count are `sampled`.

    `steps` is the work that it took to find them.
    """

    ways: dict[int, int]
    total: int
    sampled: bool = False
    steps: int = 0


class Damage(NamedTuple):
    """The `chance` of any damage in a turn, and its `amounts` when there is some."""

    chance: Fraction
    amounts: Amounts


class Exchange(NamedTuple):
    """One hero's turn. If it is `defended`, a hit and a wound are independent. If not, they exclude each other."""

    hit: Damage
    wound: Damage
    defended: bool


@lru_cache(maxsize=16)
def amounts_of(expression: str, least: int) -> Amounts:
    if expression.isdecimal() and len(expression) < 10:
        return Amounts({max(least, int(expression)): 1}, 1)
    ways: Counter[int] = Counter()
    limit = WorkLimit()
    try:
        counted, total = ways_of(distribution_within(expression, limit))
    except TooMuchWork:
        parsed, dice = parse(expression), Dice(SEED)
        ways.update(max(least, roll(parsed, dice).total) for _ in range(SAMPLED_ROLLS))
        rolled = sum(pool.number * (1 + len(pool.steps)) for pool in pools(parsed.root))
        return Amounts(ways, SAMPLED_ROLLS, sampled=True, steps=MAX_STEPS + SAMPLED_ROLLS * rolled)
    for amount, count in counted.items():
        ways[max(least, amount)] += count
    return Amounts(ways, total, steps=MAX_STEPS - limit.left)


def exchange(hero: Hero, hits: Amounts, wounds: Amounts, dc: int, rules: HouseRules) -> Exchange:
    """`hits` are the hero's damage as it is rolled, and `wounds` are the monster's."""
    defended = rules.miss == "safe"
    attack = ability_test_odds(hero.bonus, dc, hero.edge, rules)
    risk = ability_test_odds(hero.defence_bonus, dc, hero.defence_edge, rules) if defended else attack
    action = "defend" if defended else "attack"
    dealt = tuple((chance, multipliers("attack", outcome, rules)[0]) for outcome, chance in attack.outcomes.items())
    taken = tuple((chance, multipliers(action, outcome, rules)[1]) for outcome, chance in risk.outcomes.items())
    return Exchange(_damage(dealt, hits), _damage(taken, wounds), defended)


def _damage(multiples: tuple[tuple[Fraction, int], ...], rolled: Amounts) -> Damage:
    outcomes, d20s = ways_of(dict(enumerate(chance for chance, _ in multiples)))
    ways: dict[int, int] = defaultdict(int)
    for (_, times), count in zip(multiples, outcomes.values(), strict=True):
        for amount, more in rolled.ways.items():
            if count and amount * times:
                ways[amount * times] += count * more
    harmful = sum(ways.values())
    return Damage(Fraction(harmful, d20s * rolled.total), Amounts(ways, harmful or 1, rolled.sampled))
