from functools import cache
from itertools import combinations_with_replacement
from math import comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rfyd.rules.conflicts.placement import Track, best_placement, fewest_deaths, place


def hit(track, face):
    points, unhurt = track
    return max(points - face, 1 if unhurt else 0), False


@cache
def survivable(faces, tracks):
    """Brute force: every die next, on every track."""
    return not faces or any(
        survivable(faces[:die] + faces[die + 1 :], tuple(sorted((*tracks[:at], after, *tracks[at + 1 :]))))
        for die, face in enumerate(faces)
        for at, track in enumerate(tracks)
        if (after := hit(track, face))[0]
    )


def everyone_lives(faces, tracks, chosen):
    left = list(tracks)
    for face, at in zip(faces, chosen, strict=True):
        left[at] = hit(left[at], face)
    return all(points for points, _ in left)


def check(faces, tracks):
    faces = sorted(faces, reverse=True)
    chosen = place(faces, tracks)
    assert (chosen is not None) == survivable(tuple(sorted(faces)), tuple(sorted(tracks))), (faces, tracks)
    assert chosen is None or everyone_lives(faces, tracks, chosen), (faces, tracks)


def test_every_small_case_agrees_with_brute_force():
    kinds = [Track(points, unhurt) for points in range(1, 8) for unhurt in (False, True)]
    for size in range(5):
        for faces in combinations_with_replacement(range(1, 6), size):
            for tracks in combinations_with_replacement(kinds, 2):
                check(faces, tracks)


@settings(max_examples=200)
@given(
    st.lists(st.integers(1, 9), max_size=8),
    st.lists(st.builds(Track, st.integers(1, 10), st.booleans()), max_size=5),
)
def test_larger_cases_agree_with_brute_force(faces, tracks):
    check(faces, tracks)


@pytest.mark.parametrize(
    ("faces", "tracks", "possible"),
    [
        ([5] * 12 + [1] * 24, [Track(6)] * 12 + [Track(3)] * 12 + [Track(1)] * 6, True),
        ([5] * 12 + [1] * 24, [Track(6 + at % 5) for at in range(11)] + [Track(5)] * 19, False),
        ([5, 4, 3] * 4 + [1] * 24, [Track(4 + at % 3, at % 2 == 0) for at in range(11)] + [Track(3)] * 19, False),
        ([5, 4, 3] * 4 + [1] * 24, [Track(points, points % 2 == 0) for points in range(1, 31)], True),
        ([2] * 12 + [1] * 24, [Track(2)] * 29 + [Track(24)], False),
    ],
)
def test_thirty_tracks_and_thirty_six_dice_take_a_bounded_search(monkeypatch, faces, tracks, possible):
    faces, steps, after = sorted(faces, reverse=True), [], Track.after
    monkeypatch.setattr(Track, "after", lambda track, face: steps.append(face) or after(track, face))
    chosen = place(faces, tracks)
    assert (chosen is not None) == possible
    assert chosen is None or everyone_lives(faces, tracks, chosen)
    assert len(steps) < 50_000


@cache
def best_ending(costs, tracks):
    """Brute force: every die next, on everyone alive. The points left, lowest first, and a 0 for each death."""
    endings = [
        best_ending(costs[:die] + costs[die + 1 :], tuple(sorted((*tracks[:at], hit(track, cost), *tracks[at + 1 :]))))
        for die, cost in enumerate(costs)
        for at, track in enumerate(tracks)
        if track[0]
    ]
    return max(endings, default=sorted(points for points, _ in tracks))


def played(costs, tracks, heroes=()):
    left = list(tracks)
    for die, at in best_placement(tuple(costs), tuple(tracks), frozenset(heroes)):
        assert left[at][0], "a die went on the dead"
        left[at] = hit(left[at], costs[die])
    return [points for points, _ in left]


@settings(max_examples=300)
@given(
    st.lists(st.integers(1, 7), max_size=6),
    st.lists(st.builds(Track, st.integers(1, 13), st.booleans()), min_size=1, max_size=4),
)
def test_the_suggestion_has_the_fewest_deaths_and_then_leaves_the_weakest_best_off(costs, tracks):
    costs = sorted(costs, reverse=True)
    best = best_ending(tuple(costs), tuple(sorted(tracks)))
    assert sorted(played(costs, tracks)) == best
    assert fewest_deaths(costs, tracks) == best.count(0)


@cache
def every_ending(costs, tracks):
    """Brute force: the points left on each track, in the party's order."""
    return frozenset(
        ending
        for die, cost in enumerate(costs)
        for at, track in enumerate(tracks)
        if track[0]
        for ending in every_ending(costs[:die] + costs[die + 1 :], (*tracks[:at], hit(track, cost), *tracks[at + 1 :]))
    ) or frozenset([tuple(points for points, _ in tracks)])


@settings(max_examples=200)
@given(
    st.lists(st.integers(2, 7), min_size=2, max_size=5),
    st.lists(st.builds(Track, st.integers(1, 8), st.booleans()), min_size=2, max_size=3),
    st.sets(st.integers(0, 1)),
)
def test_anyone_can_be_the_one_who_falls_and_the_suggestion_spares_the_heroes(costs, tracks, heroes):
    def merit(left):
        return -left.count(0), sum(left[at] > 0 for at in heroes), sorted(left)

    costs = sorted(costs, reverse=True)
    endings = every_ending(tuple(costs), tuple(tracks))
    assert merit(played(costs, tracks, heroes)) == max(map(merit, endings))
    fewest = min(left.count(0) for left in endings)
    fallen = {tuple(not points for points in left) for left in endings if left.count(0) == fewest}
    assert len(fallen) == comb(len(tracks), fewest)


def test_where_the_weakest_end_the_same_the_harm_is_spread():
    assert sorted(played([4, 3, 3], [Track(13, True)] + [Track(6, True)] * 3)[1:]) == [3, 6, 6]


def test_the_largest_pool_on_the_largest_party_gets_a_placement_of_every_die():
    costs = [*range(24, 4, -1)] + [4] * 28
    tracks = [Track(9 + at % 11, at % 3 == 0) for at in range(30)]
    assert played(costs, tracks).count(0) == fewest_deaths(costs, tracks)
    assert sorted(die for die, _ in best_placement(tuple(costs), tuple(tracks))) == list(range(48))
