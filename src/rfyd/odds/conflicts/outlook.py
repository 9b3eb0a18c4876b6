"""The forecast for a conflict: what it will cost this party, and what each resource would change."""

from fractions import Fraction
from typing import NamedTuple

from rfyd.engine.conflict_rules import ConflictRules, Danger, Difficulty
from rfyd.odds.conflicts.cost import cost_of
from rfyd.odds.conflicts.death import death_on
from rfyd.odds.conflicts.named_tracks import as_tracks
from rfyd.odds.conflicts.pool import Pool, pool_of
from rfyd.odds.conflicts.runs import Run, run_of
from rfyd.odds.distribution import Distribution, mean_of
from rfyd.odds.estimates import Estimate
from rfyd.rules.conflicts.placement import Track


class Setup(NamedTuple):
    """A conflict that is about to be rolled. `spare` are the points left on the party's named tracks."""

    rules: ConflictRules
    party: tuple[Track, ...]
    difficulty: Difficulty
    danger: Danger
    resources: int = 0
    spare: tuple[int, ...] = ()

    @property
    def tracks(self) -> list[Track]:
        """The party, where being unhurt counts only under the rule of mercy."""
        return [Track(points, unhurt and self.rules.mercy == "on") for points, unhurt in self.party]

    @property
    def pool_size(self) -> int:
        return self.rules.pool_size(len(self.party), self.difficulty, self.resources)

    @property
    def dice(self) -> int:
        """The dice on the table, rolled or not. Each is a sentence to narrate."""
        return min(self.pool_size, self.rules.cap) + len(self.rules.unrolled(self.pool_size))

    @property
    def pool(self) -> Pool:
        rules = self.rules
        return pool_of(rules, self.pool_size, rules.danger_numbers[self.danger], self.resources * rules.resource_nulls)

    def death(self) -> Estimate:
        """The chance that someone must die or the party retreat."""
        pool = self.pool
        return death_on(self.tracks + as_tracks(self.spare, pool), pool)

    def run(self, conflicts: int) -> Run:
        return run_of(self.tracks, self.pool, conflicts, self.spare)


class ConflictOdds(NamedTuple):
    """`by_resources` runs from none spent upward."""

    setup: Setup
    distribution: Distribution
    mean: Fraction
    per_head: Fraction
    no_cost: Fraction
    death: Estimate
    by_resources: tuple["ConflictOdds", ...] = ()


def conflict_odds(setup: Setup) -> ConflictOdds:
    costs = cost_of(setup.pool)
    mean = mean_of(costs)
    return ConflictOdds(setup, costs, mean, mean / len(setup.party), costs.get(0, Fraction()), setup.death())


def compared_odds(setup: Setup) -> ConflictOdds:
    """The odds with these resources, beside those with every other number of them."""
    setup.rules.check_resources(setup.resources)
    each = tuple(conflict_odds(setup._replace(resources=spent)) for spent in range(setup.rules.resources + 1))
    return each[setup.resources]._replace(by_resources=each)
