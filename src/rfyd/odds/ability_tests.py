"""The odds of a test, from the rules' verdict on every roll of the d20s."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from typing import NamedTuple, get_args

from rfyd.dice.tree import faces_of
from rfyd.engine.state import HouseRules
from rfyd.odds.distribution import chances
from rfyd.rules.rolls.ability_tests import Edge, Outcome, natural_of, outcome_of, succeeded


class AbilityTestOdds(NamedTuple):
    """`success` includes the Critical Success."""

    bonus: int
    dc: int
    edge: Edge
    outcomes: dict[Outcome, Fraction]
    success: Fraction
    critical: Fraction
    epic_failure: Fraction


def ability_test_odds(bonus: int, dc: int, edge: Edge, rules: HouseRules) -> AbilityTestOdds:
    ways: dict[Outcome, int] = dict.fromkeys(get_args(Outcome), 0)
    for natural, count in _naturals(edge).items():
        ways[outcome_of(natural, bonus, dc, rules)] += count
    outcomes = chances(ways)
    success = sum((chance for outcome, chance in outcomes.items() if succeeded(outcome)), Fraction())
    return AbilityTestOdds(bonus, dc, edge, outcomes, success, outcomes["critical-success"], outcomes["epic-failure"])


@cache
def _naturals(edge: Edge) -> Counter[int]:
    rolls = product(faces_of("d20"), repeat=1 if edge == "none" else 2)
    return Counter(natural_of(list(faces), edge) for faces in rolls)
