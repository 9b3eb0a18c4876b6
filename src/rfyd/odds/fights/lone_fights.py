"""The exact odds of one hero, who fights each monster in turn.

Whether a turn brings a *hit* on the monster or a *wound* to the hero does not depend on how much earlier ones took.
So three things are counted apart, and then multiplied: how many hits the monster lasts, how many wounds the hero
lasts, and the orders in which hits and wounds can come. Turns that change nothing are left out, which keeps it finite.
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from math import gcd

from rfyd.odds.distribution import ways_of
from rfyd.odds.estimates import Estimate
from rfyd.odds.fights.combatants import Amounts, Exchange, FightOdds, Hero
from rfyd.odds.work_limit import WorkLimit


def lone_fight(hero: Hero, monsters: Sequence[tuple[Amounts, Exchange]], limit: WorkLimit) -> FightOdds:
    """Each monster is given by its HP, and the hero's turn against it."""
    left = Amounts({hero.ap + hero.hp: 1}, 1)
    for hp, turn in monsters:
        left = _after_winning(left, hp, turn, limit)
    win = Fraction(sum(left.ways.values()), left.total)
    kept = Fraction(sum(min(points, hero.hp) * ways for points, ways in left.ways.items()), left.total)
    return FightOdds(Estimate(win), Estimate(1 - win), Estimate(hero.hp - kept))


def _after_winning(points: Amounts, monster: Amounts, turn: Exchange, limit: WorkLimit) -> Amounts:
    """The ways to beat one more monster with each number of points left."""
    hits, wounds = turn.hit.amounts, turn.wound.amounts
    # standing[n] / (monster.total * hits.total**n) is the chance that the monster outlasts n hits.
    standing = [*(sum(left.values()) for left in _after_each_blow(monster, hits, limit)), 0]
    felled_by_next = [standing[n] * hits.total - standing[n + 1] for n in range(len(standing) - 1)]
    hero = _after_each_blow(points, wounds, limit)

    both = turn.hit.chance * turn.wound.chance if turn.defended else Fraction()
    turns, _ = ways_of(dict(enumerate((turn.hit.chance - both, turn.wound.chance - both, both))))
    hit, wound, traded = turns.values()
    eventful = hit + wound + traded
    per_hit, per_wound = eventful * hits.total, eventful * wounds.total
    bits = len(felled_by_next) * per_hit.bit_length() + len(hero) * per_wound.bit_length()
    bits += (monster.total * points.total).bit_length()
    limit.spend(4 * len(felled_by_next) * len(hero) + sum(map(len, hero)), bits)

    # orders[n] / eventful**(n + k) is the chance that a turn begins with n hits and k wounds behind it.
    orders = [0] * len(felled_by_next)
    won: dict[int, int] = defaultdict(int)
    for k, left in enumerate(hero):
        earlier, orders, ending = orders, [], 0
        for n, felled in enumerate(felled_by_next):
            reached = wound * earlier[n] + (hit * orders[n - 1] + traded * eventful * earlier[n - 1] if n else k == 0)
            orders.append(reached)
            ending = ending * per_hit + reached * felled  # Horner's rule, over one denominator
        ending *= hit + traded  # an attack comes before its defence, so the last hit is never answered
        ending *= per_wound ** (len(hero) - 1 - k)
        for rest, ways in left.items():
            won[rest] += ending * ways
    total = points.total * monster.total * per_hit ** len(felled_by_next) * per_wound ** (len(hero) - 1)
    common = gcd(total, *won.values())
    return Amounts({rest: ways // common for rest, ways in won.items()}, total // common)


def _after_each_blow(start: Amounts, blows: Amounts, limit: WorkLimit) -> list[dict[int, int]]:
    """The ways to have each number of points left after no blow, one, two and so on, while there are any."""
    stages = [start.ways]
    while True:
        bits = len(stages) * blows.total.bit_length() + start.total.bit_length()
        limit.spend(len(stages[-1]) * len(blows.ways) + 4, bits)
        left: dict[int, int] = defaultdict(int)
        for points, ways in stages[-1].items():
            for amount, count in blows.ways.items():
                if amount < points:
                    left[points - amount] += ways * count
        if not left:
            return stages
        stages.append(left)
