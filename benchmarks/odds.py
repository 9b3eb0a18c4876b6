"""How much faster the conflict odds are than the plain ways to get them: `python benchmarks/odds.py`.

Every run is a fresh process, so caches are cold. Imports are left out, the clock is CPU time, and the best run counts.
Both sides must give the same fractions, or no ratio is printed.
"""

import hashlib
import subprocess
import sys
import time
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from math import factorial, prod

RUNS = 11
CASES = list(product(range(1, 13), range(3, 7), range(4)))  # dice, danger, Nulls
DANGERS = {4: (3, 4), 8: (5, 8), 12: (7, 12)}  # by the die's sides: half of its faces are costly, or all but one
VARIANTS = [(sides, *case) for sides in DANGERS for case in product(range(1, 21), DANGERS[sides], range(4))]
TRACKS = (2, 3, 3, 4, 4, 5, 6, 7, 9)
DICE, DANGER = 12, 6  # nine participants at Very Hard and Crazy


def cost_by_rfyd():
    from rfyd.odds import conflict_cost

    return lambda: [conflict_cost(*case) for case in CASES]


def cost_by_icepool():
    return _by_icepool([(6, *case) for case in CASES])


def variants_by_rfyd():
    from rfyd.odds import conflict_cost

    return lambda: [conflict_cost(*case, sides=sides, cap=20) for sides, *case in VARIANTS]


def variants_by_icepool():
    return _by_icepool(VARIANTS)


def _by_icepool(cases):
    from icepool import d

    def cost(sides, dice, danger, nulls):
        costly = d(sides).map(lambda face: face if face < danger else 0)
        total = costly.pool(dice).lowest(max(0, dice - nulls)).sum()
        rolls = total.denominator()
        return {value: Fraction(ways, rolls) for value, ways in total.items()}

    return lambda: [cost(*case) for case in cases]


def death_by_rfyd():
    from rfyd.odds import death_chance

    return lambda: death_chance(DICE, DANGER, 0, TRACKS)


def death_by_search():
    @cache
    def fits(faces, rooms):
        if not faces:
            return True
        if sum(faces) > sum(rooms):
            return False
        return any(
            fits(faces[1:], tuple(sorted((*rooms[:at], room - faces[0], *rooms[at + 1 :]))))
            for at, room in enumerate(rooms)
            if room >= faces[0] and room not in rooms[:at]
        )

    def death():
        rooms, deadly = tuple(points - 1 for points in TRACKS), 0
        for roll in combinations_with_replacement(range(6, 0, -1), DICE):
            if not fits(tuple(face for face in roll if face < DANGER), rooms):
                deadly += factorial(DICE) // prod(map(factorial, Counter(roll).values()))
        return Fraction(deadly, 6**DICE)

    return death


RACES = {  # the two sides, and the least ratio that will do
    f"The draft's {len(CASES)} costs, against icepool": (cost_by_rfyd, cost_by_icepool, 25),
    f"{len(VARIANTS)} costs on other dice, against icepool": (variants_by_rfyd, variants_by_icepool, 25),
    f"The death chance on {len(TRACKS)} tracks, against a memoised search": (death_by_rfyd, death_by_search, 25),
}


def run_side(name):
    work = globals()[name]()
    start = time.process_time()
    result = work()
    seconds = time.process_time() - start
    print(seconds, hashlib.sha256(repr(result).encode()).hexdigest())


def in_fresh_process(side):
    seconds, digest = subprocess.check_output([sys.executable, __file__, side.__name__], text=True).split()
    return float(seconds), digest


def main():
    missed = False
    for title, (*sides, target) in RACES.items():
        ours, theirs = zip(*([in_fresh_process(side) for side in sides] for _ in range(RUNS)), strict=True)
        if len({digest for _, digest in ours + theirs}) > 1:
            sys.exit(f"{title}: the answers differ.")
        (fast, _), (slow, _) = min(ours), min(theirs)
        print(
            f"{title}: {fast * 1000:.1f} ms and {slow * 1000:.0f} ms, "
            f"{slow / fast:.0f} times as fast (target {target})."
        )
        missed |= slow / fast < target
    sys.exit(missed)


if __name__ == "__main__":
    run_side(sys.argv[1]) if sys.argv[1:] else main()
