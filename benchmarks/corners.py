"""Processor time and peak memory at the corners of what may be asked: `python benchmarks/corners.py [KIND...]`.

The kinds are death, run, lab, board, fight and roll. Each question is asked in a new process, so that nothing is
remembered, and is stopped after a minute or at 2 GB. The questions are seeded. It needs a POSIX system.
"""

import os
import resource
import sys
from contextlib import suppress
from functools import partial
from itertools import cycle
from random import Random

import icepool  # noqa: F401  (loaded once, before the processes fork)

from rfyd.engine.conflict_rules import ConflictRules
from rfyd.engine.state import HouseRules
from rfyd.errors import NotAllowed
from rfyd.odds import replies
from rfyd.odds.conflicts.named_tracks import MAX_SPARE
from rfyd.odds.conflicts.outlook import Setup
from rfyd.odds.fights.combatants import Foe, Hero
from rfyd.odds.fights.whole_fights import fight_odds
from rfyd.report import lab
from rfyd.report.comparison import Comparison
from rfyd.rules.conflicts.placement import Track, best_placement, fewest_deaths

MAX_SECONDS, MAX_BYTES = 60, 2 << 30
WIDEST = ConflictRules("d12", (13,) * 4, (6,) * 4, 20, 12, 6, 2, 1, "double")
CROWD = tuple(Track(points, unhurt=True) for points in range(10, 40))
SPARE = tuple(1 + at % 24 for at in range(MAX_SPARE))
DICE = ["1", "1d4", "1d1000", "d10000", "200d6", "1000d6", "1000d1000", "40d6kh20", "5d10!kh3", "1d2-1", "d100*d100"]


def party(random):
    low, high = random.choice([(1, 8), (5, 25), (10, 39), (20, 90), (100, 300), (1, 999_999_999)])
    unhurt, size = random.choice([0, 0.5, 1]), random.choice([1, 2, 4, 8, 16, 30, 30])
    return tuple(Track(random.randint(low, high), random.random() < unhurt) for _ in range(size))


def setup(random):
    sides = random.choice([6, 8, 10, 12, 12])
    rules = ConflictRules(
        f"d{sides}",
        (random.choice([sides // 2, sides, 13]),) * 4,
        (random.choice([0, 6]),) * 4,
        random.choice([3, 8, 12, 20, 20]),
        random.choice([0, 1, 5, 12]),
        6,
        2,
        random.choice([0, 1, 2]),
        random.choice(["face", "double", "gap"]),
    )
    return Setup(rules, party(random), "hard", "high", random.choice([0, 6]))


def setups(random, count):
    """The widest and some random ones, and then half of those again with named tracks."""
    plain = [Setup(WIDEST, CROWD, "hard", "high", 6), *(setup(random) for _ in range(count))]
    spares = cycle([SPARE, SPARE[:3], SPARE[:30], tuple(points % 7 + 1 for points in SPARE)])
    return plain + [each._replace(spare=next(spares)) for each in plain[::2]]


def death(random):
    for each in setups(random, 60):
        yield each, each.death


def run(random):
    for each in setups(random, 20):
        yield each, partial(each.run(random.choice([2, 9])).goals, random.choice(["highest", "half"]))


def whole_lab(random):
    """The saved page, which holds every figure: first with one variant, and then with three that share no work."""
    costs = zip("abc", ("double", "face", "gap"), strict=True)
    varied = {"conflict_danger": "10,11,12,13", "conflict_difficulty": "3,4,5,6"}
    for variants in [(("a", WIDEST),), tuple((a, WIDEST.changed(varied | {"conflict_cost": b})) for a, b in costs)]:
        comparison = Comparison(CROWD, variants, resources=6, conflicts=9)
        yield variants, partial(lab.whole_page, comparison, "")


def board(random):
    """The suggestion, and then the deaths if the dearest die goes on each participant in turn."""

    def draw(costs, tracks):
        best_placement(costs, tracks)
        for at, track in enumerate(tracks):
            fewest_deaths(costs[1:], sorted([*tracks[:at], track.after(costs[0]), *tracks[at + 1 :]]))

    for _ in range(40):
        costs = tuple(sorted((random.randint(random.choice([1, 5]), 12) * 2 for _ in range(48)), reverse=True))
        share, unhurt = int(sum(costs) / 30 * random.uniform(0.7, 1.15)), random.choice([0, 0.3])
        tracks = tuple(Track(random.randint(share // 2, share * 3 // 2), random.random() < unhurt) for _ in range(30))
        yield (costs, tracks), partial(draw, costs, tracks)


def fight(random):
    for _ in range(60):
        size, count = random.choice([1, 1, 2, 40]), random.choice([1, 100])
        points, damage = random.choice([1, 30, 1000, 10**6]), random.choice(DICE) if size == 1 else "1d8"
        heroes = [Hero(points, 0, damage, at % 20, defence_bonus=at // 2) for at in range(size)]
        hp, blow, varied = random.choice([*DICE, "30", "1000000"]), random.choice(DICE), random.random() < 0.5
        foes = [Foe(hp, f"{blow}+{at * varied}", 10 + at % 7 * varied) for at in range(count)]
        miss = random.choice(["safe", "hurts"])
        yield (size, heroes[0], count, foes[-1], miss), partial(fight_odds, heroes, foes, HouseRules(miss=miss))


def roll(random):
    for each in [*DICE, "d1000000", "1000d2", "1000d20kh1", "1000d6kh500", "100d100!", "1000d2!kh1", "d999*d999"]:
        yield each, partial(replies.of_roll, each)


KINDS = {"death": death, "run": run, "lab": whole_lab, "board": board, "fight": fight, "roll": roll}


def measure(ask):
    """Seconds, megabytes, and whether an answer or a refusal came."""
    if not (child := os.fork()):
        resource.setrlimit(resource.RLIMIT_CPU, (MAX_SECONDS, MAX_SECONDS))
        resource.setrlimit(resource.RLIMIT_AS, (MAX_BYTES, MAX_BYTES))
        with suppress(NotAllowed):
            ask()
        os._exit(0)
    _, status, used = os.wait4(child, 0)
    return used.ru_utime + used.ru_stime, used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), not status


def main():
    failed = False
    for kind in sys.argv[1:] or KINDS:
        results = [(*measure(ask), question) for question, ask in KINDS[kind](Random(1))]
        slowest, largest = (max(results, key=lambda result: result[at]) for at in (0, 1))
        print(f"{kind}: {len(results)} questions, at most {slowest[0]:.1f} s and {largest[1]:.0f} MB.")
        print(f"  Slowest: {slowest[3]}\n  Largest: {largest[3]}", flush=True)
        for *_, ended, question in results:
            if not ended:
                failed = True
                print(f"  Stopped: {question}", flush=True)
    sys.exit(failed)


if __name__ == "__main__":
    main()
