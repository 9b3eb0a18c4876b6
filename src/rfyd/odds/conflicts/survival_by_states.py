"""Counting the rolls that a party survives, by following every state that each roll can leave it in.

This is quick for any die, as long as the party is small. Dice are taken size by size, the dearest first. Rolls that
leave the same states are merged, and a roll is dropped as soon as it is sure to be survived, or sure not to be.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from math import comb

from rfyd.odds.conflicts.party_states import Party, after_consequence, capacity, party_state, steps_to_follow
from rfyd.odds.conflicts.pool import Pool
from rfyd.odds.work_limit import WorkLimit
from rfyd.rules.conflicts.placement import Track


def rolls_survived(tracks: Sequence[Track], pool: Pool, limit: WorkLimit) -> int:
    start = party_state(tracks)

    # These are remembered for one count only, so that its allowance covers all the memory that they hold.
    @cache
    def after(states: frozenset[Party], cost: int) -> frozenset[Party]:
        limit.spend(len(states) * steps_to_follow(start))
        return frozenset([following for party in states for following in after_consequence(party, cost)])

    @cache
    def most_room(states: frozenset[Party], cost: int) -> int:
        limit.spend(len(states) * (1 + len(start) // 10))
        return max([capacity(party, cost) for party in states])

    rolls = {(frozenset([start]), pool.rolled, pool.nulls): 1}  # by states, dice left and Nulls left
    faces_left, unrolled_left = pool.sides, sum(each.unrolled for each in pool.consequences)
    survived = 0
    for cost, faces, unrolled in reversed(pool.consequences):
        before, rolls, cheapest = rolls, defaultdict(int), cost == pool.consequences[0].cost
        for (states, left, nulls), ways in before.items():
            room = most_room(states, cost)
            if left + unrolled_left - nulls <= room:
                survived += ways * faces_left**left
                continue
            placed = 0
            for shown in range(min(left if faces else 0, room + nulls - unrolled) + 1):
                limit.spend(4 + len(states) // 32)
                while placed < shown + unrolled - nulls and not cheapest:  # of the last size, only the count matters
                    states, placed = after(states, cost), placed + 1
                rolls[states, left - shown, max(0, nulls - shown - unrolled)] += ways * comb(left, shown) * faces**shown
        faces_left, unrolled_left = faces_left - faces, unrolled_left - unrolled
    return survived + sum(ways * pool.safe_faces**left for (_, left, _), ways in rolls.items())
