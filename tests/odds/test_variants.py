"""Changed conflict rules, against a plain model that lists every roll and tries every placement."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from math import factorial, prod

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rfyd.engine.conflict_rules import DRAFT, RETREAT_RULES, ConflictRules
from rfyd.odds.conflicts import survival_by_hands, survival_by_states
from rfyd.odds.conflicts.outlook import Setup, conflict_odds
from rfyd.odds.work_limit import WorkLimit
from rfyd.rules.conflicts.placement import Track


def setups(most_rolled, most_points):
    rules = st.builds(
        ConflictRules,
        die=st.sampled_from(["d4", "d6", "d8", "d10", "d12"]),
        danger=st.integers(1, 13).map(lambda number: (number,) * 4),
        difficulty=st.integers(0, 3).map(lambda number: (number,) * 4),
        cap=st.integers(1, most_rolled),
        overflow=st.integers(0, 12),
        resource_dice=st.integers(0, 2),
        resource_nulls=st.integers(0, 2),
        cost=st.sampled_from(["face", "double", "one", "gap"]),
        mercy=st.sampled_from(["on", "off"]),
        retreat=st.sampled_from(RETREAT_RULES),
    )
    party = st.lists(st.builds(Track, st.integers(1, most_points), st.booleans()), min_size=1, max_size=3).map(tuple)
    return st.builds(Setup, rules, party, st.just("easy"), st.just("low"), st.integers(0, 1), st.just(()))


def hands(setup):
    rules, sides, danger = setup.rules, int(setup.rules.die[1:]), setup.rules.danger[0]
    dice = len(setup.party) + rules.difficulty[0] + setup.resources * rules.resource_dice
    rolled, chances = min(dice, rules.cap), Counter()
    for roll in combinations_with_replacement(range(1, sides + 1), rolled):
        faces = [face for face in (*roll, *[rules.overflow] * (dice - rolled)) if 0 < face < danger]
        costs = [{"face": face, "double": face * 2, "one": 1, "gap": danger - face}[rules.cost] for face in faces]
        ways = factorial(rolled) // prod(map(factorial, Counter(roll).values()))
        chances[tuple(sorted(costs)[::-1][setup.resources * rules.resource_nulls :])] += Fraction(ways, sides**rolled)
    return chances


def start(setup):
    return tuple(sorted((points, unhurt and setup.rules.mercy == "on") for points, unhurt in setup.party))


def taking(party, cost, *, retreating=False):
    for at, (points, unhurt) in enumerate(party):
        if points > cost or unhurt or retreating:
            yield tuple(sorted((*party[:at], (max(1, points - cost), False), *party[at + 1 :])))


@cache
def endings(party, hand):
    """Every state in which all have lived, with the dice taken in any order."""
    if not hand:
        return {party}
    return {
        ending
        for at, cost in enumerate(hand)
        for after in taking(party, cost)
        for ending in endings(after, hand[:at] + hand[at + 1 :])
    }


@settings(max_examples=100)
@given(setups(4, 24))
@example(Setup(ConflictRules("d12", (13,) * 4, (1,) * 4), (Track(9, True), Track(17)), "easy", "low"))
def test_cost_and_death_agree_with_listing_every_roll(setup):
    costs, death = Counter(), 0
    for hand, chance in hands(setup).items():
        costs[sum(hand)] += chance
        death += chance * (not endings(start(setup), hand))
    odds, pool = conflict_odds(setup), setup.pool
    assert (odds.distribution, odds.death) == (costs, (death, 0))
    assert survival_by_states.rolls_survived(setup.tracks, pool, WorkLimit()) == (1 - death) * pool.rolls
    if survival_by_hands.bits_needed(pool) < 1_000_000:
        assert survival_by_hands.rolls_survived(setup.tracks, pool) == (1 - death) * pool.rolls


@settings(max_examples=60)
@given(setups(2, 10), st.integers(1, 3))
def test_a_run_agrees_with_trying_every_choice(setup, conflicts):
    rolls, retreat = hands(setup), setup.rules.retreat

    @cache
    def best(party, left, aim):
        if not left:
            return int(aim == "all")
        total = 0
        for hand, chance in rolls.items():
            stay = [best(each, left - 1, aim) + (aim != "all") for each in endings(party, hand)]
            prices = {"highest": max(hand, default=0), "lowest": min(hand, default=0), "half": -(-sum(hand) // 2)}
            fled = taking(party, prices[retreat], retreating=True) if prices.get(retreat) else [party]
            go = [0] if aim == "all" else [best(each, left - 1, aim) for each in fled]
            total += chance * max((stay or go) if aim == "stubborn" else stay + go)
        return total

    run = setup.run(conflicts)
    assert run.all_won() == (best(start(setup), conflicts, "all"), 0)
    assert run.goals(retreat) == (best(start(setup), conflicts, "goals"), 0)
    assert run.goals_if_stubborn(retreat) == (best(start(setup), conflicts, "stubborn"), 0)


@pytest.mark.parametrize("size", [1, 9, 30])
def test_the_draft_is_exact_for_a_party_of_any_size(size):
    party = tuple(Track(2 + at % 5, at % 2 == 0) for at in range(size))
    assert Setup(DRAFT, party, "very-hard", "crazy", 3).death().exact
