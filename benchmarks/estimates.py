"""How close a simulated run comes to the exact answer: `python benchmarks/estimates.py`.

A simulated run is played by rules of thumb, so it can fall short of best play by more than luck explains. This lifts
the allowance of work, counts random runs exactly, and checks that each estimate's margin holds the exact answer.
"""

import sys
from random import Random

from rfyd.engine.conflict_rules import DANGERS, DIFFICULTIES, RETREAT_RULES, ConflictRules
from rfyd.odds.conflicts.outlook import Setup
from rfyd.odds.conflicts.runs import exact_run
from rfyd.odds.conflicts.simulated_runs import simulated_run
from rfyd.odds.work_limit import TooMuchWork, WorkLimit
from rfyd.rules.conflicts.placement import Track

RUNS, WITH_NAMED_TRACKS = 60, 20


def random_setup(pick, named):
    rules = ConflictRules(cost=pick(["face", "face", "double", "gap"]), retreat=pick(RETREAT_RULES))
    party = tuple(
        Track(pick(range(5, 15)), pick([True, True, False])) for _ in range(pick([2, 2, 3] if named else [3, 4, 4, 5]))
    )
    spare = tuple(pick(range(2, 9)) for _ in range(pick([1, 2, 3]))) if named else ()
    return Setup(rules, party, pick(DIFFICULTIES), pick(DANGERS), pick([0, 0, 1, 2]), spare)


def main():
    pick, errors, held = Random(1).choice, {"goals": [], "all-won": []}, 0
    while len(errors["goals"]) < RUNS:
        setup = random_setup(pick, named=len(errors["goals"]) >= RUNS - WITH_NAMED_TRACKS)
        run = setup.run(pick([3, 5, 9]))
        try:
            exact = {aim: exact_run(run, aim, setup.rules, WorkLimit(steps=4_000_000)) for aim in errors}
        except TooMuchWork:
            continue
        for aim, each in errors.items():
            estimate = simulated_run(*run, aim, setup.rules)
            each.append(float(estimate.value - exact[aim]) / (run.conflicts if aim == "goals" else 1))
            held += abs(estimate.value - exact[aim]) <= estimate.margin
    for aim, each in errors.items():
        unit = "of a goal for each conflict" if aim == "goals" else "of the chance"
        print(f"{aim}: off by {sum(each) / RUNS:+.3f} {unit} on average, from {min(each):+.3f} to {max(each):+.3f}.")
    print(f"The margin held the exact answer in {held} of {2 * RUNS} estimates.")
    sys.exit(held < 2 * RUNS * 0.95)


if __name__ == "__main__":
    main()
