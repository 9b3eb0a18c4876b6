"""The verdict on a board, against plain searches that share no code with it."""

from functools import cache
from random import Random

import pytest

from rfyd.rules.conflicts import placement
from rfyd.rules.conflicts.exhaustive import Handfuls
from rfyd.rules.conflicts.placement import Track, best_placement, death_toll


def hit(person, cost):
    points, unhurt, named = person
    return max(points - cost, int(unhurt)), False, named


@cache
def best_ending(costs, party):
    """Every die next, on everyone alive and on each of their named tracks. The points left, lowest first."""
    endings = []
    for die, cost in enumerate(costs):
        for at, (points, unhurt, named) in enumerate(party):
            strained = [(*named[:n], left - cost, *named[n + 1 :]) for n, left in enumerate(named) if left >= cost]
            for after in [hit(party[at], cost), *((points, unhurt, each) for each in strained)] if points else []:
                rest = tuple(sorted((*party[:at], after, *party[at + 1 :])))
                endings.append(best_ending(costs[:die] + costs[die + 1 :], rest))
    return max(endings, default=sorted(points for points, _, _ in party))


def played(costs, tracks, named=(), owners=()):
    left, spare = [(*track, ()) for track in tracks], list(named)
    for die, at in best_placement(tuple(costs), tuple(tracks), frozenset(), tuple(named)):
        if at < len(tracks):
            assert left[at][0]
            left[at] = hit(left[at], costs[die])
        else:
            spare[at - len(tracks)] -= costs[die]
            assert spare[at - len(tracks)] >= 0 and left[owners[at - len(tracks)]][0]
    return sorted(points for points, _, _ in left)


def small_cases(count):
    random = Random(27)
    for _ in range(count):
        costs = sorted((random.randint(1, 7) for _ in range(random.randint(0, 6))), reverse=True)
        tracks = [Track(random.randint(1, 9), random.random() < 0.3) for _ in range(random.randint(1, 3))]
        owners = [random.randrange(len(tracks)) for _ in range(random.randint(0, 3))]
        named = [random.randint(0, 6) for _ in owners]
        own = [tuple(n for n, owner in zip(named, owners, strict=True) if owner == at) for at in range(len(tracks))]
        party = tuple(sorted((*track, its) for track, its in zip(tracks, own, strict=True)))
        yield costs, tracks, named, owners, best_ending(tuple(costs), party)


def test_named_tracks_give_the_fewest_deaths_and_then_the_strongest_survivors():
    for costs, tracks, named, owners, best in small_cases(250):
        assert played(costs, tracks, named, owners) == best, (costs, tracks, named)
        assert death_toll(costs, tracks, named) == (best.count(0), best.count(0))


def test_trying_every_handful_leaves_over_only_the_dice_that_must_kill():
    for costs, tracks, named, _, best in small_cases(250):
        rooms = [(points - 1, unhurt) for points, unhurt in tracks] + [(points, False) for points in named]
        over, chosen = Handfuls(costs, rooms).most_placed()
        assert min(over, len(tracks)) == best.count(0)
        for at, (room, unhurt) in enumerate(rooms):
            share = [cost for cost, taker in zip(costs[over:], chosen, strict=True) if taker == at]
            assert sum(share) <= room or (unhurt and len(share) == 1)


@pytest.fixture
def limits(monkeypatch):
    def limit(**values):
        for name, value in values.items():
            monkeypatch.setattr(placement, name, value)
        placement._fewest.cache_clear()
        best_placement.cache_clear()

    yield limit
    limit()


def test_a_search_that_gives_up_claims_no_more_than_it_knows(limits):
    limits(MAX_STEPS_TO_FIT=0, MAX_BITS_FOR_VERDICT=0)
    verdicts = set()
    hard = ([5, 4, 3, 3, 3, 2], [Track(11), Track(11)], [], [], [1, 1])  # 5 + 3 + 2 and 4 + 3 + 3
    for costs, tracks, named, owners, best in [*small_cases(250), hard]:
        toll = death_toll(costs, tracks, named)
        assert toll.least <= best.count(0) <= toll.found == played(costs, tracks, named, owners).count(0)
        verdicts.add(toll.survivable)
    assert verdicts == {True, False, None}


def planted(seed):
    """Thirty participants with just the room for 20d12 and 28 more dice, at double cost."""
    random = Random(seed)
    costs = [2 * random.randint(1, 12) for _ in range(20)] + [2 * random.randint(3, 9)] * 28
    points, takers = [random.randint(1, 2) for _ in range(30)], random.choice([12, 18, 24])
    for cost in costs:
        points[random.randrange(takers)] += cost
    return sorted(costs, reverse=True), points


@pytest.mark.parametrize("steps", [0, placement.MAX_STEPS_TO_FIT])
@pytest.mark.parametrize("seed", range(6))
def test_the_largest_pools_are_decided_where_they_only_just_fit_and_only_just_fail(limits, seed, steps):
    limits(MAX_STEPS_TO_FIT=steps)
    costs, points = planted(seed)
    tracks = [Track(each) for each in points]
    assert death_toll(costs, tracks) == (0, 0)
    assert 0 not in played(costs, tracks)
    points[points.index(max(points))] -= 2
    assert death_toll(costs, [Track(each) for each in points]) == (1, 1)
