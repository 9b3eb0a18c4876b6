from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement, permutations, product
from math import factorial, prod

import icepool
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rfyd import NotAllowed
from rfyd.odds import conflict_cost, death_chance
from rfyd.rules.conflicts.placement import Track, place

dangers, nulls = st.integers(3, 6), st.integers(0, 3)
tracks = st.builds(Track, st.integers(1, 9), st.booleans())


def costly_piles(dice, danger, nulls):
    """Every costly pile after the Nulls, with its chance."""
    rolled, piles = min(dice, 12), Counter()
    for roll in combinations_with_replacement(range(6, 0, -1), rolled):
        pile = [face for face in (*roll, *[1] * (dice - rolled)) if face < danger][nulls:]
        piles[tuple(pile)] += factorial(rolled) // prod(map(factorial, Counter(roll).values()))
    return {pile: Fraction(ways, 6**rolled) for pile, ways in piles.items()}


@settings(max_examples=40)
@given(st.integers(0, 16), dangers, st.integers(0, 5))
@example(36, 6, 3)
def test_the_cost_agrees_with_listing_every_roll(dice, danger, nulls):
    expected = Counter()
    for pile, chance in costly_piles(dice, danger, nulls).items():
        expected[sum(pile)] += chance
    assert list(conflict_cost(dice, danger, nulls).items()) == sorted(expected.items())


def test_the_cost_agrees_with_icepool_in_every_case():
    for dice, danger, spent in product(range(1, 13), range(3, 7), range(4)):
        die = icepool.Die([face * (face < danger) for face in range(1, 7)])
        total = die.pool(dice).lowest(max(0, dice - spent)).sum()
        assert conflict_cost(dice, danger, spent) == {cost: total.probability(cost) for cost in total}


@pytest.mark.parametrize(
    ("sides", "dice", "danger", "nulls"), [(6, 14, 6, 1), (4, 17, 3, 0), (8, 12, 9, 2), (12, 19, 5, 3)]
)
def test_other_dice_and_caps_agree_with_icepool(sides, dice, danger, nulls):
    total = icepool.Die([face * (face < danger) for face in range(1, sides + 1)]).pool(dice).lowest(dice - nulls).sum()
    assert conflict_cost(dice, danger, nulls, sides=sides, cap=20) == {cost: total.probability(cost) for cost in total}


@pytest.mark.parametrize("options", [{"sides": 7}, {"sides": 6.0}, {"cap": 0}, {"cap": 21}])
def test_a_die_or_a_cap_outside_the_rules_is_refused(options):
    with pytest.raises(NotAllowed):
        conflict_cost(2, 4, 0, **options)


def test_changing_an_answer_does_not_change_the_next():
    conflict_cost(1, 3, 0).clear()
    assert conflict_cost(1, 3, 0) == {0: Fraction(2, 3), 1: Fraction(1, 6), 2: Fraction(1, 6)}


def death_on(party, dice, danger, nulls):
    hurt, unhurt = ([points for points, whole in party if whole == wanted] for wanted in (False, True))
    return death_chance(dice, danger, nulls, hurt, unhurt)


def anyone_can_take(pile, party):
    """Tries every bearer for every die, in every order."""
    for order, bearers in product(set(permutations(pile)), product(range(len(party)), repeat=len(pile))):
        left = list(party)
        for face, bearer in zip(order, bearers, strict=True):
            left[bearer] = left[bearer].after(face)
        if all(track.points for track in left):
            return True
    return False


@settings(max_examples=60)
@given(st.lists(tracks, min_size=1, max_size=3), st.integers(0, 4), dangers, nulls)
def test_the_death_chance_agrees_with_trying_every_placement(party, dice, danger, nulls):
    deadly = [chance for pile, chance in costly_piles(dice, danger, nulls).items() if not anyone_can_take(pile, party)]
    assert death_on(party, dice, danger, nulls) == sum(deadly)


@settings(max_examples=25)
@given(st.lists(tracks, min_size=1, max_size=8), st.integers(5, 9), dangers, nulls)
@example([Track(3, True)] * 4 + [Track(2)] * 7 + [Track(1, True)], 15, 5, 1)
@example([Track(2)] * 28 + [Track(4, True), Track(9)], 36, 4, 3)
def test_the_death_chance_agrees_with_the_rules_own_search(party, dice, danger, nulls):
    deadly = [chance for pile, chance in costly_piles(dice, danger, nulls).items() if place(pile, party) is None]
    assert death_on(party, dice, danger, nulls) == sum(deadly)


def test_an_unhurt_character_survives_any_one_consequence():
    assert death_chance(1, 6, 0, [3]) == Fraction(1, 2)
    assert death_chance(1, 6, 0, [], unhurt=[3]) == 0


def test_thirty_tracks_of_any_size_are_computed():
    assert death_chance(36, 6, 3, [10**9] * 30) == 0
    assert death_chance(33, 6, 0, [1] * 30) == 1


@pytest.mark.parametrize(
    "pool", [(-1, 4, 0), (10**9, 4, 0), (2, 0, 0), (2, 14, 0), (2, 4, -1), (2.5, 4, 0), (2, "4", 0)]
)
def test_an_impossible_pool_is_refused(pool):
    with pytest.raises(NotAllowed):
        conflict_cost(*pool)


@pytest.mark.parametrize("party", [[], [6] * 31, [0], [1.5]])
def test_an_impossible_party_is_refused(party):
    with pytest.raises(NotAllowed):
        death_chance(3, 4, 0, party)


def test_each_chance_is_a_whole_fraction_in_lowest_terms():
    """They are made without calling `Fraction`, so this guards against a Python that stores them another way."""
    chance = conflict_cost(3, 4, 0)[0]
    assert (type(chance), chance.as_integer_ratio(), str(chance), hash(chance)) == (
        Fraction,
        (1, 8),
        "1/8",
        hash(0.125),
    )
    assert chance + Fraction(3, 8) == Fraction(1, 2)
