"""What level-ups do to an ability score."""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import product

from rfyd.dice.tree import faces_of
from rfyd.odds.distribution import Distribution
from rfyd.rules.heroes.levels import rises

ABILITY_ROLLS = [sum(faces) for faces in product(faces_of("d6"), repeat=3)]


@cache
def rise_chance(score: int) -> Fraction:
    return Fraction(sum(rises(score, rolled) for rolled in ABILITY_ROLLS), len(ABILITY_ROLLS))


def after_level(scores: Distribution) -> Distribution:
    after: Distribution = defaultdict(Fraction)
    for score, chance in scores.items():
        after[score] += chance * (1 - rise_chance(score))
        after[score + 1] += chance * rise_chance(score)
    return {score: chance for score, chance in sorted(after.items()) if chance}
