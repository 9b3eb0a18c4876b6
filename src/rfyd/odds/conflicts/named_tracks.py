"""Named tracks, such as Nerve, as the odds count them. `spare` is always the points that are left on each."""

from collections.abc import Iterable

from rfyd.engine.state import Character
from rfyd.errors import NotAllowed
from rfyd.odds.conflicts.pool import Pool
from rfyd.rules.conflicts.placement import Track

MAX_SPARE = 500  # more than the dice of the longest run, so no further track could matter


def spare_of(party: Iterable[Character]) -> tuple[int, ...]:
    spare = (track.points for character in party for track in character.tracks if track.points)
    return tuple(sorted(spare, reverse=True)[:MAX_SPARE])


def checked_spare(typed: Iterable[int]) -> tuple[int, ...]:
    spare = tuple(typed)
    if len(spare) > MAX_SPARE:
        raise NotAllowed(f"A conflict holds at most {MAX_SPARE} named tracks, not {len(spare):,}.")
    if not all(isinstance(points, int) and points >= 0 for points in spare):
        raise NotAllowed("A named track has a whole number of points left, 0 or more.")
    return spare


def as_tracks(spare: Iterable[int], pool: Pool, conflicts: int = 1) -> list[Track]:
    """Each as a hurt participant with one point more, who holds just as much.

    Those that can change nothing are left out: any too small for a die, and the smallest once every die has its own.
    """
    cheapest = pool.consequences[0].cost if pool.consequences else 0
    useful = sorted((points for points in spare if points >= cheapest), reverse=True)[: pool.most_paid * conflicts]
    return [Track(points + 1) for points in useful]
