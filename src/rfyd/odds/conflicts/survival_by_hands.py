"""Counting the rolls that a party survives, by asking once which hands its tracks can hold.

This is quick for any party, as long as consequences come in few sizes, as they do on a d6.

A *hand* says how many consequences of each size are to be placed. It is written as one number, with a digit for each
size, so a set of hands is a bit set, and adding a die to every hand in the set is one shift.

The 1s need no digit, because they fill any gap: once the hand is placed, they fit if there is room left in total.
That total is the tracks' room, less the hand, plus what unhurt characters were *forgiven*: the part of a first
consequence that would have killed them.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from functools import cache
from math import comb, prod
from sys import maxsize

from rfyd.odds.conflicts.pool import Consequence, Pool
from rfyd.odds.work_limit import WorkLimit
from rfyd.rules.conflicts.placement import Track

_BITS_IN_A_STEP = 10_000  # to shift a set of hands, and join it to another


def bits_needed(pool: Pool) -> int:
    """The size of one set of hands."""
    return prod(_base(pool, each) for each in pool.consequences if each.cost > 1)


def _base(pool: Pool, consequence: Consequence) -> int:
    """A digit runs one past the most dice of its size, so that a die too many is cut off before it can carry."""
    return pool.rolled + consequence.unrolled + 2


def rolls_survived(tracks: Sequence[Track], pool: Pool, limit: WorkLimit | None = None) -> int:
    limit = limit or WorkLimit(steps=maxsize)
    digits, digit = {}, 1
    for each in pool.consequences:
        if each.cost > 1:
            digits[each.cost], digit = digit, digit * _base(pool, each)
    ones = next((each for each in pool.consequences if each.cost == 1), Consequence(1, 0, 0))
    sizes = sum(1 for each in pool.consequences if each.cost > 1 and each.faces)
    rolls = comb(pool.rolled + sizes, sizes)
    limit.spend(4 * rolls)
    held, room = _held(tracks, digits, pool, limit), sum(track.points - 1 for track in tracks)
    limit.spend(rolls * len(held) // 8)

    @cache
    def ways_within(left: int, most_ones: int) -> int:
        """The ways for the dice that are left to be safe or 1s, with at most so many 1s."""
        return sum(
            comb(left, shown) * ones.faces**shown * pool.safe_faces ** (left - shown)
            for shown in range(min(left, most_ones) + 1)
        )

    survived = 0
    for hand, cost, left, spare_nulls, ways in _rolls(digits, pool):
        for forgiven, hands in held:
            if hands[hand >> 3] >> (hand & 7) & 1:
                survived += ways * ways_within(left, room + forgiven - cost + spare_nulls - ones.unrolled)
                break
    return survived


def _rolls(digits: dict[int, int], pool: Pool) -> list[tuple[int, int, int, int, int]]:
    """Every way to roll the consequences above 1: the hand after Nulls, its cost, the dice and Nulls left, the ways."""
    rolls = [(0, 0, pool.rolled, pool.nulls, 1)]
    for cost, faces, unrolled in reversed(pool.consequences):
        if digit := digits.get(cost):
            rolls = [
                (hand + paid * digit, total + paid * cost, left - shown, spare - shown - unrolled + paid, ways * more)
                for hand, total, left, spare, ways in rolls
                for shown, more in _showings(left, faces)
                for paid in [shown + unrolled - spare if shown + unrolled > spare else 0]
            ]
    return rolls


@cache
def _showings(dice: int, faces: int) -> list[tuple[int, int]]:
    """How many of the dice can show one of these faces, each with its ways."""
    return [(shown, comb(dice, shown) * faces**shown) for shown in range(dice + 1 if faces else 1)]


def _held(tracks: Sequence[Track], digits: dict[int, int], pool: Pool, limit: WorkLimit) -> list[tuple[int, bytes]]:
    """The hands that the tracks can hold, for each number of points forgiven, the most first."""
    steps = (len(digits) + 1) * (1 + bits_needed(pool) // _BITS_IN_A_STEP)  # to add a die of any size to a set
    limit.spend((pool.rolled + sum(each.unrolled for each in pool.consequences)) * steps)
    possible = 1  # the empty hand alone
    for _ in range(pool.rolled):
        fewer = possible
        for digit in digits.values():
            possible |= fewer << digit
    for cost, _, unrolled in pool.consequences:
        for _ in range(unrolled):
            possible |= possible << digits.get(cost, 0)
    held = {0: 1}
    for track in sorted(tracks, reverse=True):  # only small tracks are forgiven, so the sets stay few for longest
        before, held = held, defaultdict(int)
        for forgiven, hands in before.items():
            held[forgiven] |= _filled(hands, track.points - 1, digits, possible, lambda: limit.spend(steps))
            limit.spend(steps)
            for cost, _, _ in pool.consequences:
                if track.unhurt and cost >= track.points:
                    held[forgiven + cost - track.points + 1] |= hands << digits.get(cost, 0) & possible
    size = possible.bit_length() // 8 + 1
    return [(forgiven, held[forgiven].to_bytes(size, "little")) for forgiven in sorted(held, reverse=True)]


def _filled(hands: int, room: int, digits: dict[int, int], possible: int, pay: Callable[[], None]) -> int:
    """The hands that can be held once a track with this much room is added. It calls `pay` for each point of room."""
    dearest = max(digits, default=0)
    within = deque([hands], dearest + 1)  # with at most so many points on the new track, for the last few amounts
    for _ in range(room):
        if not hands or within[-1] == possible:
            break
        pay()
        grown = within[-1]
        for cost, digit in digits.items():
            if cost <= len(within):
                grown |= within[-cost] << digit
        within.append(grown & possible)
        if len(within) > dearest and within[-1] == within[0]:
            break  # nothing has been added for as long as the dearest die, so nothing ever will be
    return within[-1]
