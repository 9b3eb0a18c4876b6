"""Named tracks, against a brute force that tries every roll, every use of the Nulls and every placement."""

import json
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from random import Random

import pytest
from click.testing import CliRunner

from rfyd import NotAllowed
from rfyd.cli.odds import odds_command
from rfyd.engine.conflict_rules import DRAFT, RETREAT_RULES, ConflictRules
from rfyd.odds import death_chance
from rfyd.odds.conflicts.death import simulated_death
from rfyd.odds.conflicts.named_tracks import as_tracks
from rfyd.odds.conflicts.outlook import Setup
from rfyd.odds.conflicts.simulated_runs import simulated_run
from rfyd.report.comparison import read_comparison
from rfyd.rules.conflicts.placement import Track


def changed(items, at, item):
    return (*items[:at], item, *items[at + 1 :])


@cache
def placements(hand, people, spare):
    """Every way to be left with nobody dead, in any order of the dice. `people` are pairs of points and unhurt."""
    if not hand:
        return {(people, spare)}
    ends = set()
    for nth, cost in enumerate(hand):
        rest = hand[:nth] + hand[nth + 1 :]
        for at, (points, unhurt) in enumerate(people):
            if unhurt or points > cost:
                ends |= placements(rest, changed(people, at, (max(1, points - cost), False)), spare)
        for at, points in enumerate(spare):
            if points >= cost:
                ends |= placements(rest, people, changed(spare, at, points - cost))
    return ends


def rolls(dice, sides, danger, factor):
    every = product(range(1, sides + 1), repeat=dice)
    tally = Counter(tuple(sorted(factor * face for face in roll if face < danger)) for roll in every)
    return {hand: Fraction(ways, sides**dice) for hand, ways in tally.items()}


def best_play(hands, people, spare, conflicts, retreat, aim):
    def price(hand):
        prices = {"highest": max(hand, default=0), "lowest": min(hand, default=0), "half": (sum(hand) + 1) // 2}
        return prices.get(retreat, 0)

    @cache
    def worth(people, spare, to_go):
        if not to_go:
            return int(aim == "all-won")
        total = 0
        for hand, chance in hands.items():
            stay = [worth(*end, to_go - 1) + (aim != "all-won") for end in placements(hand, people, spare)]
            fled = [changed(people, at, (max(1, each[0] - price(hand)), False)) for at, each in enumerate(people)]
            go = (
                [0]
                if aim == "all-won"
                else [worth(each, spare, to_go - 1) for each in (fled if price(hand) else [people])]
            )
            total += chance * max(stay if stay and aim == "stubborn" else stay + go)
        return total

    return worth(people, spare, conflicts)


def random_party(pick):
    people = tuple((pick(range(1, 7)), pick([True, False])) for _ in range(pick([1, 2])))
    return people, tuple(pick(range(7)) for _ in range(pick([1, 2, 3])))


@pytest.mark.parametrize("seed", range(30))
def test_the_death_chance_is_that_of_trying_everything(seed):
    pick = Random(seed).choice
    (people, spare), factor, resources = random_party(pick), pick([1, 1, 2]), pick([0, 1])
    rules = ConflictRules(cost="double" if factor == 2 else "face")
    dice = len(people) + 2 + resources
    expected = sum(
        chance
        for hand, chance in rolls(dice, 6, 6, factor).items()
        if not any(placements(paid, people, spare) for paid in combinations(hand, max(0, len(hand) - resources)))
    )
    setup = Setup(rules, tuple(Track(*each) for each in people), "hard", "crazy", resources, spare)
    assert setup.death() == (expected, 0)
    if factor == 1:
        hurt, unhurt = ([points for points, whole in people if whole == kind] for kind in (False, True))
        assert death_chance(dice, 6, resources, hurt, unhurt, spare=spare) == expected


@pytest.mark.parametrize("seed", range(16))
def test_a_run_is_that_of_trying_everything(seed):
    pick = Random(seed).choice
    (people, spare), retreat = random_party(pick), RETREAT_RULES[seed % 4]
    setup = Setup(ConflictRules("d4"), tuple(Track(*each) for each in people), "normal", "medium", 0, spare)
    run, hands = setup.run(3), rolls(len(people) + 1, 4, 4, 1)
    answers = {"all-won": run.all_won(), "goals": run.goals(retreat), "stubborn": run.goals_if_stubborn(retreat)}
    assert answers == {aim: (best_play(hands, people, spare, 3, retreat, aim), 0) for aim in answers}


def test_estimates_count_them_too():
    setup = Setup(DRAFT, (Track(5), Track(6, True)), "hard", "high", 0, (4, 3, 5))
    run, risky = setup.run(4), setup._replace(difficulty="very-hard", danger="crazy", spare=(4,))
    for estimate, exact, without in [
        (simulated_run(*run, "goals", DRAFT), run.goals("highest"), setup._replace(spare=()).run(4).goals("highest")),
        (
            simulated_death(risky.tracks + as_tracks(risky.spare, risky.pool), risky.pool),
            risky.death(),
            risky._replace(spare=()).death(),
        ),
    ]:
        assert abs(estimate.value - exact.value) <= estimate.margin < abs(estimate.value - without.value)


def ask(*words):
    return json.loads(CliRunner().invoke(odds_command, ["conflict", *words, "--json"], catch_exceptions=False).stdout)


def test_they_add_no_die_no_cost_and_no_head():
    plain, named = ask("--tracks", "6"), ask("--tracks", "6", "--spare", "4,0,3")
    assert (plain["death"], named["death"]) == ("1/36", "0")  # two 3s on two dice
    assert all(plain[key] == named[key] for key in ("dice", "distribution", "mean", "per_head"))


@pytest.mark.parametrize("spare", [[-1], [1.5], [1] * 501])
def test_impossible_named_tracks_are_refused(spare):
    with pytest.raises(NotAllowed, match="named track"):
        death_chance(3, 4, 0, [6], spare=spare)


def test_the_lab_keeps_them_in_its_address():
    comparison = read_comparison({"tracks": "6", "spare": "4", "a": "heroic"})
    assert comparison.columns[0].setup.death().value == Fraction(11, 216)
    assert read_comparison(comparison.query()) == comparison
