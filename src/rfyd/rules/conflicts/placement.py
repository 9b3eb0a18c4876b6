"""Placing a conflict's consequences on tracks: the fewest deaths first, and then the weakest left best off.

This is bin packing, so each search has a limit on its steps. Steps are counted, not timed, so every machine agrees.
A named track of N points holds what a hurt participant of N + 1 does. `named` gives the points left on each.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from math import gcd
from typing import NamedTuple

from rfyd.rules.conflicts.exhaustive import Handfuls

# Each position that a search looks at costs a step for every die and track in it.
MAX_STEPS_TO_FIT = 1_500_000  # for a whole board, which searches once, and then again for each bearer
MAX_STEPS_TO_IMPROVE = 50_000
# Where that search gives up, every handful of the dice is tried, if it takes no more than these.
MAX_BITS_FOR_VERDICT = 20_000_000_000
MAX_BITS_FOR_BEARERS = 5_000_000_000  # for all of them together


class Track(NamedTuple):
    """A participant's AP and HP together. It can safely lose all but one point."""

    points: int
    unhurt: bool = False  # and so sure to survive one consequence

    def after(self, cost: int) -> "Track":
        """What a consequence leaves; 0 points is a death. The first one on an unhurt character leaves at least 1."""
        return Track(max(self.points - cost, int(self.unhurt)))


class Toll(NamedTuple):
    """`least` deaths are proved to be forced, and the best placement has `found`. They differ if the search gave up."""

    least: int
    found: int

    @property
    def survivable(self) -> bool | None:
        """Whether everyone can live, or None if the search could not tell."""
        return False if self.least else None if self.found else True


class Undecided(Exception):
    """The search ran out of steps before it found a placement or ruled one out."""


class Steps:
    """What is left of an allowance, which several searches can share."""

    def __init__(self, left: int) -> None:
        self.left = left

    def spend(self, steps: int) -> None:
        if steps > self.left:
            raise Undecided
        self.left -= steps


def place(costs: Sequence[int], tracks: Sequence[Track], steps: Steps | None = None) -> list[int] | None:
    """For each cost, highest first, the index of a track that takes it with nobody dead. None if that is impossible.

    Taking the highest first loses nothing, because an unhurt track takes either any one die or several that fit.
    One try, with each die on the tightest track, costs no steps.
    """
    allowed = steps or Steps(MAX_STEPS_TO_FIT)
    if (unit := gcd(*costs)) > 1:
        costs, tracks = [cost // unit for cost in costs], in_units(tracks, unit)
    left, chosen = list(tracks), []
    hopeless: set[tuple[int, tuple[Track, ...]]] = set()

    def search(done: int, *, greedy: bool) -> bool:
        if done == len(costs):
            return True
        if not greedy:
            allowed.spend(len(costs) - done + len(left))
            position = (done, tuple(sorted(left)))
            if position in hopeless or not _may_fit(costs[done:], left):
                return False
            hopeless.add(position)
        for track in _tightest_first(costs[done], left)[: 1 if greedy else None]:
            at = left.index(track)
            left[at] = track.after(costs[done])
            chosen.append(at)
            if search(done + 1, greedy=greedy):
                return True
            left[chosen.pop()] = track
        return False

    return chosen if _may_fit(costs, left) and (search(0, greedy=True) or search(0, greedy=False)) else None


def in_units(tracks: Sequence[Track], unit: int) -> list[Track]:
    """Where every cost is even, only pairs of points count, and the answer is the same as for half of everything."""
    return [Track((points - 1) // unit + 1, unhurt) for points, unhurt in tracks]


def _tightest_first(cost: int, tracks: list[Track]) -> list[Track]:
    """The distinct tracks that are worth trying for the highest cost that is left."""
    able = sorted({track for track in tracks if track.unhurt or track.points > cost})
    # Of the tracks that this die would fill, only the weakest is worth trying. An exact fit beats any larger track.
    filled = [track for track in able if track.points <= cost + 1]
    return filled[:1] if filled and filled[0].points == cost + 1 else filled[:1] + able[len(filled) :]


def _may_fit(costs: Sequence[int], tracks: list[Track]) -> bool:
    """Quick bounds that only ever rule out hopeless cases. `costs` come highest first."""
    by_room = sorted((points - 1, unhurt) for points, unhurt in tracks)
    unhurt_rooms = [room for room, unhurt in by_room if unhurt]
    total = forgiven = 0
    for count, cost in enumerate(costs, 1):
        total += cost
        if count <= len(unhurt_rooms):
            forgiven += max(0, cost - unhurt_rooms[count - 1])
        if count == len(costs) or costs[count] < cost:
            # The dice of this size and up must fit, by count and by sum, on the tracks that can take such a die.
            rooms = [room for room, unhurt in by_room if unhurt or room >= cost]
            if count > sum(room // cost or 1 for room in rooms) or total > sum(rooms) + forgiven:
                return False
    return True


def _with_named(tracks: Sequence[Track], named: Sequence[int]) -> tuple[Track, ...]:
    return (*tracks, *(Track(points + 1) for points in named))


@lru_cache(maxsize=256)
def _fewest(costs: tuple[int, ...], tracks: tuple[Track, ...], bits: int) -> tuple[Toll, tuple[int, ...]]:
    """How many of the highest costs must be left over, and a safe placement of all the others."""
    if (unit := gcd(*costs)) > 1:
        return _fewest(tuple(cost // unit for cost in costs), tuple(in_units(tracks, unit)), bits)
    over = least = next(over for over in range(len(costs) + 1) if _may_fit(costs[over:], list(tracks)))
    while (safe := _at_one_try(costs[over:], tracks)) is None:
        over += 1
    # From the easy end, so that every step goes on saving one more life, and a search that gives up is the last.
    steps = Steps(MAX_STEPS_TO_FIT // (len(tracks) + 1))
    try:
        while over and (better := place(costs[over - 1 :], tracks, steps)) is not None:
            over, safe = over - 1, better
    except Undecided:
        handfuls = Handfuls(costs[least:], [(points - 1, unhurt) for points, unhurt in tracks])
        if handfuls.work > bits:
            safe = _topped_up(costs, tracks, safe)
            return Toll(least, len(costs) - len(safe)), tuple(safe)
        more, safe = handfuls.most_placed()
        over = least + more
    return Toll(over, over), tuple(safe)


def _topped_up(costs: Sequence[int], tracks: Sequence[Track], safe: list[int]) -> list[int]:
    """Add the dice that were left over to a placement of the lower ones, while they fit, so that the rest do kill."""
    while over := len(costs) - len(safe):
        able = [at for at, track in enumerate(_left(costs[over:], tracks, safe)) if track.after(costs[over - 1]).points]
        if not able:
            break
        safe = [able[0], *safe]
    return safe


def _at_one_try(costs: Sequence[int], tracks: Sequence[Track]) -> list[int] | None:
    with suppress(Undecided):
        return place(costs, tracks, Steps(0))
    return None


def death_toll(
    costs: Sequence[int], tracks: Sequence[Track], named: Sequence[int] = (), bits: int | None = None
) -> Toll:
    """Whoever falls can first fill all their tracks, and then take one die of any size, whose excess is lost."""
    living = [track for track in tracks if track.points]
    allowed = MAX_BITS_FOR_VERDICT if bits is None else bits
    over, _ = _fewest(tuple(sorted(costs, reverse=True)), _with_named(living, named), allowed)
    return Toll(*(len(tracks) - len(living) + min(len(living), dice) for dice in over))


def fewest_deaths(costs: Sequence[int], tracks: Sequence[Track]) -> int:
    """The deaths in the best placement that can be found."""
    return death_toll(costs, tracks).found


@lru_cache(maxsize=64)
def best_placement(
    costs: tuple[int, ...],
    tracks: tuple[Track, ...],
    heroes: frozenset[int] = frozenset(),
    named: tuple[int, ...] = (),
) -> tuple[tuple[int, int], ...]:
    """Pairs of a cost's index and its track's, in the order to play them, with any fatal ones last.

    `costs` come highest first, and `named` tracks are counted on from the others. The fewest die, and the tracks at
    `heroes` only if no other is left. Then the weakest survivor is as strong as can be, then the next weakest, and so
    on. Dice that would lapse, because everyone has fallen, are left out.
    """
    every = _with_named(tracks, named)
    (least, over), chosen = _fewest(costs, every, MAX_BITS_FOR_VERDICT)
    # A die that is left over kills whoever takes it, so sparing a hero never costs another life.
    spared = [bool(over) and at in heroes for at in range(len(tracks))]
    if least == over < len(tracks):
        chosen = _kindest(costs[over:], every, chosen, over, spared)
    left = _left(costs[over:], every, chosen)
    falling = sorted(range(len(tracks)), key=lambda at: (spared[at], left[at]))[:over]
    return (*enumerate(chosen, over), *enumerate(falling))


def _left(costs: Sequence[int], tracks: Sequence[Track], chosen: Sequence[int]) -> list[Track]:
    left = list(tracks)
    for cost, at in zip(costs, chosen, strict=True):
        left[at] = left[at].after(cost)
    return left


def _kindest(
    costs: Sequence[int], tracks: Sequence[Track], safe: Sequence[int], falling: int, spared: Sequence[bool]
) -> tuple[int, ...]:
    """The placement that leaves the weakest best off, not counting the `falling`. It is never worse than `safe`.

    `spared` has a place for each participant. The tracks past those are named ones, and are free to be used up.
    """
    people = len(spared)

    def first_to_fall(party: Sequence[Track]) -> tuple[tuple[bool, Track], ...]:
        return tuple(sorted(zip(spared, party[:people], strict=True)))

    def standing(party: Sequence[Track]) -> list[int]:
        return sorted(track.points for _, track in first_to_fall(party)[falling:])

    def promise(at: int) -> tuple[int, int, int]:
        """Named tracks come first, the tightest leading, and then the strongest participant."""
        return (1, -left[at].points, tracks[at].points) if at < people else (0, left[at].points, 0)

    best, to_beat, searched = tuple(safe), standing(_left(costs, tracks, safe)), False
    left = list(tracks)
    chosen: list[int] = []
    seen: set[tuple[int, tuple[tuple[bool, Track], ...], tuple[Track, ...]]] = set()

    def search(done: int) -> None:
        nonlocal best, to_beat, searched
        position = (done, first_to_fall(left), tuple(sorted(left[people:])))
        if position in seen or len(seen) * (len(costs) + len(tracks)) > MAX_STEPS_TO_IMPROVE:
            return
        seen.add(position)
        # With nobody to fall or to be spared at 1 point, what no named track holds must come off the survivors.
        loss = max(0, sum(costs[done:]) - sum(track.points - 1 for track in left[people:]))
        hope = _levelled(standing(left), loss if not falling and to_beat[0] > 1 else 0)
        if hope < to_beat or (searched and hope == to_beat):  # in a tie, this search's first find spreads the harm
            return
        if done == len(costs):
            best, to_beat, searched = tuple(chosen), hope, True
        elif _may_fit(costs[done:], left):
            for at in sorted(range(len(left)), key=promise):
                if (after := left[at].after(costs[done])).points:
                    before, left[at] = left[at], after
                    chosen.append(at)
                    search(done + 1)
                    left[chosen.pop()] = before

    search(0)
    return best


def _levelled(points: list[int], loss: int) -> list[int]:
    """The best that these points, lowest first, could be after a loss: as if it came off the highest, one by one."""
    total = -loss
    for kept in range(len(points) - 1, -1, -1):
        total += points[kept]
        level, higher = divmod(total, len(points) - kept)
        if not kept or level >= points[kept - 1]:
            return points[:kept] + [level] * (len(points) - kept - higher) + [level + 1] * higher
    return points
