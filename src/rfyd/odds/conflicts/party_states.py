"""A party's tracks with the names left out, so that parties that differ only in order count as one."""

from collections.abc import Callable, Iterable
from functools import lru_cache, wraps
from typing import TypeAlias, TypeVar

from rfyd.rules.conflicts.placement import Track

T = TypeVar("T")

# For each track, twice the points that it can safely lose, plus 1 if it is unhurt. They come lowest first.
Party: TypeAlias = tuple[int, ...]

_MAX_TRACKS_REMEMBERED = 5  # an answer's memory grows with the square of the party


def party_state(tracks: Iterable[Track]) -> Party:
    return tuple(sorted(2 * (points - 1) + unhurt for points, unhurt in tracks))


def steps_to_follow(party: Party) -> int:
    """The work and memory of `after_consequence`, which makes a whole party for each bearer."""
    return len(party) * (1 + len(party) // 10)


def _remembered_for_small_parties(answer: Callable[[Party, int], T]) -> Callable[[Party, int], T]:
    remembered = lru_cache(maxsize=50_000)(answer)
    return wraps(answer)(
        lambda party, cost: (remembered if len(party) <= _MAX_TRACKS_REMEMBERED else answer)(party, cost)
    )


@_remembered_for_small_parties
def after_consequence(party: Party, cost: int) -> tuple[Party, ...]:
    """Every state in which one participant has taken this and lived."""
    return tuple(_taking(party, cost, [at for at, track in enumerate(party) if track & 1 or track >> 1 >= cost]))


def after_retreat(party: Party, price: int) -> tuple[Party, ...]:
    return tuple(_taking(party, price, range(len(party)))) if price else (party,)


def _taking(party: Party, cost: int, bearers: Iterable[int]) -> Iterable[Party]:
    return {tuple(sorted((*party[:at], 2 * max(0, (party[at] >> 1) - cost), *party[at + 1 :]))): 0 for at in bearers}


@_remembered_for_small_parties
def capacity(party: Party, cost: int) -> int:
    """How many consequences of this size the party can take and live."""
    return sum([(track >> 1) // cost or track & 1 for track in party])
