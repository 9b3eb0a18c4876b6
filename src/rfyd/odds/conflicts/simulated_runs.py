"""A run that is too large to count, played out many times by rules of thumb.

The party fills its weakest track first, which keeps room for large dice and gives it someone who can bear a retreat
for nothing. It retreats when that is worth more by a model that knows only its total points. Best play does a little
better than this, so the margin is widened by the shortfall that `benchmarks/estimates.py` measures.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from random import Random
from typing import Literal, TypeAlias

from rfyd.engine.conflict_rules import ConflictRules
from rfyd.odds.conflicts.cost import cost_of
from rfyd.odds.conflicts.pool import Pool
from rfyd.odds.estimates import SEED, Estimate, average_of, share_of
from rfyd.odds.priority import give_way
from rfyd.rules.conflicts.placement import Steps, Track, Undecided, place

Aim: TypeAlias = Literal["all-won", "goals", "stubborn"]

_CHANCE_SHORTFALL = 0.03
_GOAL_SHORTFALL = 0.02  # for each conflict
_SAMPLED_DICE = 90_000
_MAX_RUNS = 2_000
_FEWEST_RUNS = 20
_MAX_SEARCH_STEPS = 600_000  # for all the runs
_POSITIONS_FOR_A_DIE = 2
_MAX_TOTALS = 100


def simulated_run(
    people: tuple[Track, ...], pool: Pool, conflicts: int, named: tuple[Track, ...], aim: Aim, rules: ConflictRules
) -> Estimate:
    tracks = people + named
    runs = min(_MAX_RUNS, max(_FEWEST_RUNS, _SAMPLED_DICE // (conflicts * pool.most_paid * (1 + len(named) // 20))))
    hands, dearest = iter(_sample(pool, runs * conflicts)), pool.consequences[-1].cost
    worth = _worth_of_points(pool, conflicts, sum(points - 1 for points, _ in tracks))
    results: list[int] = []
    searched = 0
    while len(results) < runs and (searched <= _MAX_SEARCH_STEPS or len(results) < _FEWEST_RUNS):
        give_way()
        party, won = list(tracks), 0
        for to_go in reversed(range(conflicts)):
            hand = next(hands)
            if (stay := _after_paying(party, hand, dearest if to_go else 0)) is None:
                stay, steps = _after_searching(party, hand)
                searched += steps
            go = _after_retreat(party, len(people), rules.retreat_price(hand))
            if stay and (aim != "goals" or 1 + worth(to_go, stay) >= worth(to_go, go)):
                party, won = stay, won + 1
            else:
                party = go
        results.append(won)
    if aim == "all-won":
        return share_of(results.count(conflicts), len(results)).widened(_CHANCE_SHORTFALL)
    return average_of(results).widened(_GOAL_SHORTFALL * conflicts)


@lru_cache(maxsize=4)
def _sample(pool: Pool, count: int) -> list[tuple[int, ...]]:
    """Every retreat rule meets the same rolls, so that the differences between them are not luck."""
    return pool.sample(Random(SEED), count)


def _after_paying(party: list[Track], hand: Sequence[int], dearest: int) -> list[Track] | None:
    left = list(party)
    for cost in hand:
        best, bearer = None, -1
        for at, (points, unhurt) in enumerate(left):
            if unhurt or points > cost:
                # An unhurt track that mercy could spare is kept for a die that it would be spared from.
                rank = points + (dearest if unhurt and cost < points <= dearest else 0)
                if best is None or rank < best:
                    best, bearer = rank, at
        if best is None:
            return None
        left[bearer] = Track(max(1, left[bearer].points - cost))
    return left


def _after_searching(party: list[Track], hand: Sequence[int]) -> tuple[list[Track] | None, int]:
    """The party once it has paid, if a short search finds a way, and the steps that this took."""
    steps = Steps(allowed := _POSITIONS_FOR_A_DIE * (len(hand) + 10) * (len(hand) // 2 + len(party)))
    try:
        chosen = place(hand, party, steps)
    except Undecided:
        chosen = None
    if chosen is None:
        return None, allowed - steps.left
    left = list(party)
    for cost, at in zip(hand, chosen, strict=True):
        left[at] = left[at].after(cost)
    return left, allowed - steps.left


def _after_retreat(party: list[Track], people: int, price: int) -> list[Track]:
    """The first so many tracks are `people`, and only they can bear it."""
    if not price:
        return party
    weakest, *others = sorted(party[:people])
    return [Track(max(1, weakest.points - price)), *others, *party[people:]]


def _worth_of_points(pool: Pool, conflicts: int, room: int) -> Callable[[int, list[Track]], float]:
    """The goals to expect with so many conflicts to go, if the party's points were one track and retreat were free."""
    costs = cost_of(pool)
    room = min(room, conflicts * max(costs))
    unit = room // _MAX_TOTALS + 1
    chances: dict[int, float] = defaultdict(float)
    for cost, chance in costs.items():
        chances[round(cost / unit)] += float(chance)
    table = [[0.0] * (room // unit + 2)]
    for _ in range(conflicts - 1):
        later = table[-1]
        table.append(
            [
                now
                + sum(chance * max(0, 1 + later[left - cost] - now) for cost, chance in chances.items() if cost <= left)
                for left, now in enumerate(later)
            ]
        )

    def worth(to_go: int, party: list[Track]) -> float:
        whole, part = divmod(min(room, sum([points for points, _ in party]) - len(party)), unit)
        return table[to_go][whole] + (table[to_go][whole + 1] - table[to_go][whole]) * part / unit

    return worth
