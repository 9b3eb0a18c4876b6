"""The chance that no placement of a conflict's consequences leaves everyone alive."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from math import gcd
from random import Random

from rfyd.engine.conflict_rules import DRAFT, MAX_PARTICIPANTS
from rfyd.errors import NotAllowed, NotUnderstood
from rfyd.names import shorten
from rfyd.odds.conflicts import survival_by_hands, survival_by_states
from rfyd.odds.conflicts.named_tracks import as_tracks, checked_spare
from rfyd.odds.conflicts.party_states import capacity, party_state
from rfyd.odds.conflicts.pool import Pool, checked_pool
from rfyd.odds.estimates import SEED, Estimate, share_of
from rfyd.odds.work_limit import TooMuchWork, WorkLimit
from rfyd.rules.conflicts.placement import Steps, Track, Undecided, in_units, place

_FEW_BITS = 40_000  # enough for every pool of the draft
_MAX_STATE_STEPS = 400_000
_MAX_HAND_STEPS = 1_000_000
_SAMPLED_DICE = 20_000
_FEWEST_TRIALS = 30
_MAX_SEARCH_STEPS = 300_000  # for all the trials
_POSITIONS_FOR_A_DIE = 4


def death_chance(
    dice: int, danger: int, nulls: int, tracks: Iterable[int], unhurt: Iterable[int] = (), *, spare: Iterable[int] = ()
) -> Fraction:
    """The exact chance that someone must die or the party retreat, even with the best placement.

    The pool is that of `conflict_cost`, under the draft's rules. `tracks` are the points (AP and HP) left to each hurt
    participant. `unhurt` are those of the others, who survive any first consequence. `spare` are the points left on
    named tracks, which take a consequence only where it fits whole.
    """
    pool = checked_pool(dice, danger, nulls, DRAFT.sides, DRAFT.cap)
    every = party_of(tracks, unhurt) + as_tracks(checked_spare(spare), pool)
    return 1 - Fraction(survival_by_hands.rolls_survived(every, pool), pool.rolls)


def read_points(typed: str) -> list[int]:
    words = typed.replace(",", " ").split()
    if not all(word.isdecimal() and len(word) < 10 for word in words):
        raise NotUnderstood(f"Tracks are whole numbers with commas between, such as 6,6,9, not “{shorten(typed)}”.")
    return [int(word) for word in words]


def party_of(hurt: Iterable[int], unhurt: Iterable[int]) -> list[Track]:
    party = [*(Track(points) for points in hurt), *(Track(points, unhurt=True) for points in unhurt)]
    if not 1 <= len(party) <= MAX_PARTICIPANTS:
        raise NotAllowed(f"A conflict holds from 1 to {MAX_PARTICIPANTS} participants, not {len(party):,}.")
    if not all(isinstance(track.points, int) and track.points >= 1 for track in party):
        raise NotAllowed("A track has a whole number of points, and at least 1.")
    return party


def always_survives(tracks: Sequence[Track], pool: Pool, conflicts: int = 1) -> bool:
    """Whether the party has room for the worst roll, so many times over."""
    dice = pool.most_paid * conflicts
    return not dice or dice <= capacity(party_state(tracks), pool.consequences[-1].cost)


def death_on(tracks: Sequence[Track], pool: Pool) -> Estimate:
    """Exact if either way of counting is within its allowance, and otherwise simulated."""
    if always_survives(tracks, pool):
        return Estimate(Fraction())
    unit = gcd(*(each.cost for each in pool.consequences))
    consequences = tuple(each._replace(cost=each.cost // unit) for each in pool.consequences)
    return _death(tuple(sorted(in_units(tracks, unit))), pool._replace(consequences=consequences))


@lru_cache(maxsize=2_000)
def _death(tracks: tuple[Track, ...], pool: Pool) -> Estimate:
    counts = [
        (survival_by_states.rolls_survived, _MAX_STATE_STEPS),
        (survival_by_hands.rolls_survived, _MAX_HAND_STEPS),
    ]
    if survival_by_hands.bits_needed(pool) <= _FEW_BITS:
        counts.reverse()
    for rolls_survived, steps in counts:
        with suppress(TooMuchWork):
            return Estimate(1 - Fraction(rolls_survived(tracks, pool, WorkLimit(steps=steps)), pool.rolls))
    return simulated_death(tracks, pool)


def simulated_death(tracks: Sequence[Track], pool: Pool) -> Estimate:
    """A roll too hard to decide counts as half a death, and widens the margin as much. Hard rolls mean fewer trials."""
    trials = deadly = undecided = searched = 0
    for costs in pool.sample(Random(SEED), _SAMPLED_DICE // max(pool.most_paid, 5)):
        if searched > _MAX_SEARCH_STEPS and trials >= _FEWEST_TRIALS:
            break
        steps = Steps(allowed := _POSITIONS_FOR_A_DIE * (len(costs) + 10) * (len(costs) // 2 + len(tracks)))
        try:
            deadly += place(costs, tracks, steps) is None
        except Undecided:
            undecided += 1
        trials, searched = trials + 1, searched + allowed - steps.left
    return share_of(deadly + Fraction(undecided, 2), trials).widened(undecided / 2 / trials)
