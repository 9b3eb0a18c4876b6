"""The hardest questions that may be asked, held to a count of function calls and of bytes. Nothing is timed."""

import gc
import sys
import tracemalloc
from contextlib import contextmanager
from random import Random

import pytest

from rfyd import NotAllowed
from rfyd.engine.conflict_rules import DRAFT, ConflictRules
from rfyd.engine.state import HouseRules
from rfyd.odds.conflicts.death import death_chance
from rfyd.odds.conflicts.outlook import Setup
from rfyd.odds.fights.combatants import Foe, Hero
from rfyd.odds.fights.whole_fights import fight_odds
from rfyd.rules.conflicts.placement import Track, best_placement, fewest_deaths

WIDEST = ConflictRules("d12", (13,) * 4, (6,) * 4, 20, 12, 6, 2, 1, "double")
CROWD = tuple(Track(points, unhurt=True) for points in range(10, 40))


@contextmanager
def at_most(calls):
    """Fails at the call that is one too many, so a runaway ends at once."""

    def count(frame, event, argument):
        nonlocal calls
        calls -= event in ("call", "c_call")
        if calls < 0:
            pytest.fail("It took too many calls.")

    sys.setprofile(count)
    try:
        yield
    finally:
        sys.setprofile(None)


@contextmanager
def in_little_memory():
    tracemalloc.start()
    try:
        yield
        gc.collect()
        kept, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 40e6 and kept < 3e6


def test_the_widest_conflict_for_the_largest_party_is_estimated():
    with in_little_memory(), at_most(3_000_000):
        death = Setup(WIDEST, CROWD, "hard", "high", 6).death()
    assert not death.exact


def test_a_run_of_the_largest_party_is_estimated():
    rules = ConflictRules(cap=1, overflow=5)
    with at_most(5_000_000):
        goals = Setup(rules, CROWD, "easy", "crazy").run(5).goals("free")
    assert not goals.exact and goals.value == 4  # each brings at least 29 dice of 5, and the tracks hold 129


@pytest.mark.parametrize("points", [range(1, 7), range(2, 4), range(1, 3)])
def test_the_draft_is_exact_for_the_largest_party(points):
    unhurt = (list(points) * 15)[:30]
    death = Setup(DRAFT, tuple(Track(each, True) for each in unhurt), "very-hard", "crazy", 0).death()
    assert death.exact and death.value == death_chance(33, 6, 0, [], unhurt)


def test_a_full_board_weighs_every_bearer_within_one_allowance():
    random = Random(6)
    costs = tuple(sorted((random.randint(5, 24) for _ in range(48)), reverse=True))
    tracks = tuple(Track(random.randint(12, 34)) for _ in range(30))
    with at_most(5_000_000):
        placed = best_placement(costs, tracks)
        for at, track in enumerate(tracks):
            fewest_deaths(costs[1:], [*tracks[:at], track.after(costs[0]), *tracks[at + 1 :]])
    assert sorted(die for die, _ in placed) == list(range(48))


def test_even_costs_on_odd_room_are_settled_without_a_search():
    """The tracks have 300 points of room, but only 290 in pairs, and the dice cost 292."""
    tracks = [Track(room + 1) for room in range(21, 40, 2)]
    with at_most(50_000):
        assert fewest_deaths([*range(2, 23, 2), *range(2, 23, 2), 12, 16], tracks) == 1


def test_a_fight_with_many_kinds_of_large_dice_is_refused_and_the_refusal_is_remembered():
    heroes, foes = [Hero(11, 0, "1d8", 2)], [Foe("5", f"d10000+{more}", 10) for more in range(100)]
    for calls in (12_000_000, 100):
        with at_most(calls), pytest.raises(NotAllowed, match="too many kinds of large dice"):
            fight_odds(heroes, foes, HouseRules())


def test_a_fight_with_many_kinds_of_usual_dice_is_answered():
    heroes = [Hero(11, 0, "1d8", bonus) for bonus in range(6)]
    foes = [Foe("30", f"2d6+{more}", 15) for more in range(100)]
    assert fight_odds(heroes, foes, HouseRules()).win.value == 0  # 66 HP against 3,000
