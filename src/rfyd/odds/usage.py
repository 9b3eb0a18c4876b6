"""How long a Usage Die lasts."""

from fractions import Fraction
from functools import cache
from math import sqrt
from typing import NamedTuple

from rfyd.dice.tree import faces_of
from rfyd.engine.state import UsageDie
from rfyd.odds.distribution import Distribution
from rfyd.rules.heroes.usage import LADDER, STEPS_DOWN

UNLISTED = Fraction(1, 1000)


class UsageOdds(NamedTuple):
    """The uses left, counting the one that depletes the die.

    A die can last any number of uses, so `distribution` stops once the chance of `more` is under `UNLISTED`.
    The mean and the spread (the standard deviation) leave nothing out.
    """

    die: UsageDie
    step_down: Fraction
    mean: Fraction
    spread: float
    distribution: Distribution
    more: Fraction


@cache
def usage_odds(die: UsageDie, listed: int = 0) -> UsageOdds:
    """`listed` is the least number of uses that the distribution runs to."""
    steps = [_step_down(rung) for rung in LADDER[LADDER.index(die) :] if rung]
    # The stay on each rung is geometric, and the stays are independent, so their means and variances add.
    mean = sum((1 / step for step in steps), Fraction())
    variance = sum((1 - step) / step**2 for step in steps)
    distribution, uses, more = {}, 0, Fraction(1)
    on_rung = [Fraction(1)] + [Fraction()] * (len(steps) - 1)
    while more >= UNLISTED or uses < listed:
        uses, falling = uses + 1, Fraction()
        for rung, step in enumerate(steps):
            leaving = on_rung[rung] * step
            on_rung[rung] += falling - leaving
            falling = leaving
        if falling:
            distribution[uses] = falling
            more -= falling
    return UsageOdds(die, steps[0], mean, sqrt(variance), distribution, more)


def _step_down(die: UsageDie) -> Fraction:
    return Fraction(sum(face in STEPS_DOWN for face in faces_of(die)), len(faces_of(die)))
