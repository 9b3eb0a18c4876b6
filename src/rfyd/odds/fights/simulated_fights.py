"""A fight that is too large to count, played out many times."""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from math import sqrt
from random import Random

from rfyd.odds.estimates import SEED, average_of, share_of
from rfyd.odds.fights.combatants import SAMPLED_ROLLS, Amounts, Exchange, FightOdds, Hero
from rfyd.odds.work_limit import TooMuchWork

_TURNS = 100_000
_MAX_TURNS = 2_000_000
_FEWEST_FIGHTS, _MAX_FIGHTS = 20, 4_000
_SHORTEST_LEAP = 25


class _Draw:
    """Amounts that come with some `chance` in all. `at` turns a random number into one of them, or into 0."""

    def __init__(self, amounts: Amounts, chance: float = 1) -> None:
        shares = [chance * (ways / amounts.total) for ways in amounts.ways.values()]
        self.amounts, self.edges = [*amounts.ways, 0], list(accumulate(shares))
        self.mean = sum(amount * share for amount, share in zip(amounts.ways, shares, strict=True))
        square = sum(amount**2 * share for amount, share in zip(amounts.ways, shares, strict=True))
        self.variance = max(0, square - self.mean**2)

    def at(self, number: float) -> int:
        return self.amounts[bisect(self.edges, number)]


class _Turn:
    def __init__(self, turn: Exchange) -> None:
        self.hit, self.wound = (_Draw(amounts, float(chance)) for chance, amounts in (turn.hit, turn.wound))
        self.defended = turn.defended

    def leap(self, turns: int, generator: Random) -> tuple[int, int]:
        """The damage dealt and taken in many turns, whose sums are as good as normal."""
        hit, wound = self.hit, self.wound
        covariance = 0 if self.defended else -hit.mean * wound.mean  # a turn that hits does not wound
        slope = covariance / hit.variance if hit.variance else 0
        luck = generator.gauss(0, sqrt(turns * hit.variance))
        rest = generator.gauss(0, sqrt(turns * max(0, wound.variance - slope * covariance)))
        return round(turns * hit.mean + luck), round(turns * wound.mean + slope * luck + rest)


def simulated_fight(
    heroes: Sequence[Hero], monsters: Sequence[tuple[Amounts, Sequence[Exchange]]], *, sampled: bool = False
) -> FightOdds:
    """Each monster is given by its HP, and each hero's turn against it. `sampled` dice allow only so many fights."""
    distinct = {id(turn): turn for _, turns in monsters for turn in turns}
    prepared = {key: _Turn(turn) for key, turn in distinct.items()}
    hps = {key: _Draw(hp) for key, hp in {id(hp): hp for hp, _ in monsters}.items()}
    foes = [(hps[id(hp)], [prepared[id(turn)] for turn in turns]) for hp, turns in monsters]
    generator, turns, most = Random(SEED), 0, SAMPLED_ROLLS // 3 if sampled else _MAX_FIGHTS
    endings: list[list[int]] = []
    while len(endings) < most and (turns < _TURNS or len(endings) < _FEWEST_FIGHTS):
        points = [hero.ap + hero.hp for hero in heroes]
        turns += _play(points, foes, generator, _MAX_TURNS - turns) + len(heroes)
        endings.append(points)
    losses = [sum([max(0, hero.hp - left) for hero, left in zip(heroes, each, strict=True)]) for each in endings]
    return FightOdds(
        share_of(sum(map(any, endings)), len(endings)),
        share_of(len(endings) - sum(map(all, endings)), len(endings)),
        average_of(losses),
    )


def _play(points: list[int], foes: list[tuple[_Draw, list[_Turn]]], generator: Random, most_turns: int) -> int:
    """Fight to the finish, taking the wounds off `points`. It returns the work done, in turns."""
    random, standing, at, work = generator.random, list(range(len(points))), 0, 0
    for full, turns in foes:
        hp = full.at(random()) or full.amounts[0]
        while hp > 0:
            if at >= len(standing):
                at = 0
                if work > most_turns:
                    raise TooMuchWork("This fight would go on too long to estimate.")
                if long := hp > 4 * _SHORTEST_LEAP:
                    work += len(standing)  # to look for a leap
                if long and (rounds := _safe_rounds(hp, points, standing, turns)):
                    for hero in standing:
                        dealt, taken = turns[hero].leap(rounds, generator)
                        hp, points[hero] = max(1, hp - dealt), max(1, points[hero] - taken)
                    at, work = len(standing), work + 8 * len(standing)
                    continue
            hero, number, work = standing[at], random(), work + 1
            turn, at = turns[hero], at + 1
            hp -= turn.hit.at(number)
            # Hits take the low numbers and wounds the high, so one number decides a turn that can bring only one.
            if hp > 0 and (taken := turn.wound.at(random() if turn.defended else 1 - number)):
                points[hero] = max(0, points[hero] - taken)
                if not points[hero]:
                    at -= 1
                    del standing[at]
                    if not standing:
                        return work
    return work


def _safe_rounds(hp: int, points: list[int], standing: list[int], turns: list[_Turn]) -> int:
    """Rounds that can be taken at one leap, since they use about half of anyone's points. 0 if that is too few."""
    draws = [(hp / len(standing), turns[hero].hit) for hero in standing]
    draws += [(points[hero], turns[hero].wound) for hero in standing if turns[hero].wound.mean]
    rounds = int(min(left / draw.mean for left, draw in draws) / 2)
    return rounds if all(rounds * draw.mean**2 >= _SHORTEST_LEAP * draw.variance for _, draw in draws) else 0
