"""The exact odds of a party against monsters whose HP are known, by following every course of the fight.

A *position* is the points left to each hero, and to the monsters all together. Every hit or wound lowers their sum, so
positions are taken from the highest sum down, and each passes its weight on to those that can follow it.
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from math import lcm, log2, prod
from typing import Any, NamedTuple

from rfyd.odds.estimates import Estimate
from rfyd.odds.fights.combatants import Exchange, FightOdds, Hero
from rfyd.odds.work_limit import WorkLimit

_STEPS_FOR_A_FRACTION = 25


class _Outcomes(NamedTuple):
    """The damage dealt and taken in a turn, with its ways out of `total`. `idle` is the chance of neither."""

    ways: list[tuple[int, int, int]]
    total: int
    idle: Fraction


def party_fight(
    heroes: Sequence[Hero], monsters: Sequence[tuple[int, Sequence[Exchange]]], limit: WorkLimit
) -> FightOdds:
    """Each monster is given by its HP, and each hero's turn against it."""
    start, all_hp = tuple(hero.ap + hero.hp for hero in heroes), sum(hp for hp, _ in monsters)
    limit.spend(all_hp * prod(start) * len(heroes))  # about the number of positions, for each hero's turn
    widest = max(_width(turn) for _, turns in monsters for turn in turns)
    bits = max(
        (turn.hit.amounts.total * turn.wound.amounts.total).bit_length() for _, turns in monsters for turn in turns
    )
    limit.spend(widest * len(heroes) * len(monsters) * _STEPS_FOR_A_FRACTION, bits)
    tables = [[_outcomes(turn, hp) for turn in turns] for hp, turns in monsters]
    # Weights are whole numbers, large enough that every division is exact. Only idle turns make fractions of them.
    idling = any(each.idle for table in tables for each in table)
    common, most_turns = lcm(*(each.total for table in tables for each in table)), sum(start) + all_hp
    work = all_hp * prod(start) * len(heroes) * widest * (_STEPS_FOR_A_FRACTION if idling else 1)
    limit.spend(work, most_turns * max(40, common.bit_length()) if idling else int(most_turns * log2(common)))
    whole = 1 if idling else common**most_turns

    facing = [(0, tables[0])]  # by the monsters' points left: the HP of the first that stands, and the turns against it
    for (hp, _), table in zip(reversed(monsters), reversed(tables), strict=True):
        facing += [(left, table) for left in range(1, hp + 1)]
    by_sum: dict[int, dict[tuple[tuple[int, ...], int], list[Any]]] = defaultdict(
        lambda: defaultdict(lambda: [0] * len(heroes))  # a position's weight, by whose turn it is
    )
    by_sum[sum(start) + all_hp][start, all_hp][0] = whole
    won = unharmed = kept = 0
    for level in range(sum(start) + all_hp, 0, -1):
        for (points, foes), weights in by_sum.pop(level, {}).items():
            if not foes:
                weight = sum(weights)
                won, unharmed = won + weight, unharmed + weight * all(points)
                kept += weight * sum(min(left, hero.hp) for left, hero in zip(points, heroes, strict=True))
            elif any(points):
                hp, table = facing[foes]
                for at, weight in _turns_taken(points, weights, table if idling else None).items():
                    share = Fraction(weight, table[at].total) if idling else weight // table[at].total
                    following = (at + 1) % len(points)
                    for dealt, taken, ways in table[at].ways:
                        if dealt >= hp:
                            dealt, taken = hp, 0  # a beaten monster does not answer
                        after = points
                        if taken:
                            taken = min(taken, points[at])
                            after = (*points[:at], points[at] - taken, *points[at + 1 :])
                        by_sum[level - dealt - taken][after, foes - dealt][following] += share * ways
    loss = sum(hero.hp for hero in heroes) - Fraction(kept, whole)
    return FightOdds(Estimate(Fraction(won, whole)), Estimate(1 - Fraction(unharmed, whole)), Estimate(loss))


def _turns_taken(points: tuple[int, ...], weights: list[Any], idling: list[_Outcomes] | None) -> dict[int, Any]:
    """The weight of each standing hero's turn. One who is down passes theirs on, and so does a turn that is idle."""
    standing = [at for at, left in enumerate(points) if left]
    turns = dict.fromkeys(standing, 0)
    for at, weight in enumerate(weights):
        turns[at if points[at] else next((later for later in standing if later > at), standing[0])] += weight
    if idling:
        # What comes back to the first hero after a whole idle round does so again and again: a geometric series.
        passed: Any = 0
        for at in standing:
            passed = (passed + turns[at]) * idling[at].idle
        passed /= 1 - prod(idling[at].idle for at in standing)
        for at in standing:
            turns[at] += passed
            passed = turns[at] * idling[at].idle
    return {at: weight for at, weight in turns.items() if weight}


def _width(turn: Exchange) -> int:
    hits, wounds = len(turn.hit.amounts.ways), len(turn.wound.amounts.ways)
    return hits + wounds + hits * wounds * turn.defended


def _outcomes(turn: Exchange, most: int) -> _Outcomes:
    """A hit of more than the `most` that this monster has counts as that much."""
    hits, wounds = (
        {amount: chance * ways / amounts.total for amount, ways in amounts.ways.items()}
        for chance, amounts in (turn.hit, turn.wound)
    )
    chances: dict[tuple[int, int], Fraction] = defaultdict(Fraction)
    for dealt, chance in hits.items():
        chances[min(dealt, most), 0] += chance * (1 - turn.wound.chance) if turn.defended else chance
    for taken, chance in wounds.items():
        chances[0, taken] += chance * (1 - turn.hit.chance) if turn.defended else chance
        for dealt, also in hits.items() if turn.defended else ():
            chances[min(dealt, most), taken] += chance * also
    total = lcm(*(chance.denominator for chance in chances.values()))
    ways = [(dealt, taken, int(chance * total)) for (dealt, taken), chance in chances.items()]
    return _Outcomes(ways, total, 1 - sum(chances.values(), Fraction()))
