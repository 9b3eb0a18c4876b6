"""The total cost of a conflict, with the Nulls on the dearest dice. It is always exact.

A *tally* holds the number of rolls for every total cost in one whole number, with a field of bits for each cost.
Adding tallies is then one addition, raising every cost by 3 is one shift by 3 fields, and the tally of n dice
is that of one die to the power n. A field is wide enough for the number of all rolls, so none spills into the next.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from struct import unpack

from rfyd.odds.conflicts.pool import Consequence, Pool, checked_pool
from rfyd.odds.distribution import Distribution, counted


def conflict_cost(dice: int, danger: int, nulls: int, *, sides: int = 6, cap: int = 12) -> Distribution:
    """Each possible total cost, lowest first, with its chance.

    `dice` is the whole pool, of dice with so many `sides`: those past the `cap` count as rolled 1s. `danger` is the
    danger number, 1 to 13. The `nulls` go on the highest costly dice.
    """
    return cost_of(checked_pool(dice, danger, nulls, sides, cap))


def cost_of(pool: Pool) -> Distribution:
    rolls = pool.rolls
    words = -(-rolls.bit_length() // 32)  # few widths, so that pools of near sizes share their work
    tally = _tallies(pool.consequences, pool.safe_faces, 32 * words)(pool.rolled, pool.nulls)
    fields = -(-tally.bit_length() // (32 * words))
    if words <= 2:
        counts = unpack(f"<{fields}{'IQ'[words - 1]}", tally.to_bytes(fields * 4 * words, "little"))
    else:
        counts = tuple(map(int.from_bytes, unpack(f"{4 * words}s" * fields, tally.to_bytes(fields * 4 * words))))[::-1]
    return counted(counts, rolls)


@lru_cache(maxsize=128)
def _tallies(consequences: tuple[Consequence, ...], safe_faces: int, bits: int) -> Callable[[int, int], int]:
    """The tally for so many dice and Nulls, of the rolls in which each die is safe or brings one of these."""
    if not consequences:
        return lambda dice, nulls: safe_faces**dice
    cheaper, (cost, faces, unrolled) = _tallies(consequences[:-1], safe_faces, bits), consequences[-1]
    one_die, no_dice, sides, all_unrolled, shift = safe_faces, 1, safe_faces, 0, cost * bits
    for each in consequences:
        one_die, no_dice = one_die + (each.faces << each.cost * bits), no_dice << each.cost * each.unrolled * bits
        sides, all_unrolled = sides + each.faces, all_unrolled + each.unrolled

    @cache
    def tally(dice: int, nulls: int) -> int:
        if not nulls:
            return tally(dice - 1, 0) * one_die if dice else no_dice
        if nulls >= dice + all_unrolled:
            rolls: int = sides**dice
            return rolls
        # Where the dearest cost comes often enough to take every Null, the total is the one without Nulls, less those.
        # That is every roll but the few in which it comes less often, and there the spare Nulls go to cheaper dice.
        total, spare, ways, shown = tally(dice, 0) >> nulls * shift, nulls - unrolled, 1, 0
        while spare > 0 and ways:
            total += ways * (cheaper(dice, spare) - (cheaper(dice, 0) >> spare * shift))
            shown += 1
            ways, dice, spare = ways * faces * dice // shown, dice - 1, spare - 1
        return total

    return tally
