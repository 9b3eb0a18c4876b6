"""Each simulation, on a question that is small enough to have an exact answer too."""

from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from threading import Event
from unittest.mock import patch

import pytest
from program import rfyd_json

from rfyd.engine.conflict_rules import DRAFT, ConflictRules
from rfyd.engine.state import HouseRules
from rfyd.odds import priority
from rfyd.odds.conflicts.death import simulated_death
from rfyd.odds.conflicts.outlook import Setup
from rfyd.odds.conflicts.pool import checked_pool
from rfyd.odds.conflicts.runs import exact_run, run_of
from rfyd.odds.conflicts.simulated_runs import simulated_run
from rfyd.odds.estimates import Estimate, average_of, share_of
from rfyd.odds.fights.combatants import Foe, Hero, amounts_of, exchange
from rfyd.odds.fights.simulated_fights import simulated_fight
from rfyd.odds.fights.whole_fights import fight_odds
from rfyd.odds.percentages import decimal, percent
from rfyd.odds.work_limit import WorkLimit
from rfyd.rules.conflicts.placement import Track


def covers(estimate, exact):
    return exact.exact and abs(estimate.value - exact.value) <= estimate.margin


def test_a_simulated_death_chance_holds_the_exact_one_in_its_margin():
    setup = Setup(ConflictRules("d10", (5, 7, 9, 10)), (Track(9, True), Track(7), Track(12)), "very-hard", "high", 1)
    estimate = simulated_death(setup.tracks, setup.pool)
    assert covers(estimate, setup.death()) and estimate.margin < 0.03


def test_a_simulated_run_holds_the_exact_one_in_its_margin():
    run = Setup(DRAFT, (Track(11, True), Track(9), Track(6, True)), "normal", "medium").run(5)
    assert covers(simulated_run(*run, "goals", DRAFT), run.goals("highest"))
    assert covers(simulated_run(*run, "all-won", DRAFT), run.all_won())


@pytest.mark.parametrize(
    ("heroes", "foes", "miss"),
    [
        ([Hero(5, 2, "1d8", 1), Hero(3, 0, "1d4", -1)], [Foe("6", "1d4", 10), Foe("5", "1d6", 12)], "hurts"),
        ([Hero(11, 0, "1d8", 2, defence_bonus=-1)], [Foe("1d10", "1d4", 10)] * 3, "safe"),
        ([Hero(125, 0, "1", 2)], [Foe("190", "1", 10)], "hurts"),  # long enough to be taken in leaps
    ],
)
def test_a_simulated_fight_holds_the_exact_one_in_its_margins(heroes, foes, miss):
    rules = HouseRules(miss=miss)

    def turn(hero, foe):
        return exchange(hero, amounts_of(hero.damage, 0), amounts_of(foe.damage, 0), foe.dc, rules)

    monsters = [(amounts_of(foe.hp, 1), [turn(hero, foe) for hero in heroes]) for foe in foes]
    assert all(map(covers, simulated_fight(heroes, monsters)[:3], fight_odds(heroes, foes, rules)[:3]))


@pytest.mark.parametrize(
    "question",
    [
        "conflict --unhurt 21,23,25,27,29,31,33,35,37 --danger crazy --difficulty very-hard --rule conflict_die=d12 "
        "--rule conflict_danger=9,10,11,13 --rule conflict_cost=double --rule conflict_resources=0",
        "fight --hp 1000000 --monster-hp 1000000 --damage 1d4",
    ],
)
def test_a_question_past_the_allowance_gets_a_marked_estimate(question):
    printed = rfyd_json("odds", *question.split())
    assert printed["exact"] is False and 0 < printed["margin"] < 0.15
    assert "≈" in printed["text"] and "estimate" in printed["text"]


def test_an_estimate_never_reads_as_exact_even_where_every_trial_agreed():
    assert percent(share_of(0, 1000)) == "≈0–0.7%"
    assert percent(share_of(1000, 1000)) == "≈99.3–100%"
    assert percent(share_of(1, 100_000)) == "≈0–0.1%"
    assert percent(share_of(99_999, 100_000)) == "≈99.9–100%"
    assert percent(share_of(500, 1000)) == "≈50.0% ±4.1"
    assert decimal(average_of([9] * 1000), 2) == "≈9.00 ±0.01"
    assert percent(Estimate(Fraction(1, 2))) == "50%"


def test_a_run_waits_while_a_quick_question_is_answered_and_then_goes_on():
    pool, waits = checked_pool(3, 5, 0, 6, 12), Event()
    run, wait_for = run_of([Track(5), Track(7)], pool, 8), priority._changed.wait_for
    noting = patch.object(priority._changed, "wait_for", lambda test: waits.set() or wait_for(test))
    with noting, ThreadPoolExecutor() as threads:
        with priority.going_first():
            slow = threads.submit(exact_run, run, "goals", DRAFT, WorkLimit())
            assert waits.wait(30) and not slow.done()
        assert 0 < slow.result(30) < 8
