"""A distribution gives each possible whole number its chance, lowest first."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import gcd, lcm, sqrt
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Distribution: TypeAlias = dict[int, Fraction]


def chances(ways: Mapping[T, int]) -> dict[T, Fraction]:
    """Counts of equally likely cases, as chances."""
    total = sum(ways.values())
    return {outcome: Fraction(count, total) for outcome, count in ways.items()}


def counted(counts: Iterable[int], total: int) -> Distribution:
    """The distribution in which 0, 1, 2 and so on each come in so many of `total` cases.

    Calling `Fraction` would take longer than all the counting, most of it to check types, so its slots are set here.
    """
    distribution, new = {}, object.__new__
    for value, count in enumerate(counts):
        if count:
            shared = gcd(count, total)
            distribution[value] = chance = new(Fraction)
            chance._numerator, chance._denominator = count // shared, total // shared  # type: ignore[attr-defined]
    return distribution


def ways_of(distribution: Distribution) -> tuple[dict[int, int], int]:
    """The chances as counts over one denominator, since adding whole numbers is far quicker than adding fractions."""
    total = lcm(*{chance.denominator for chance in distribution.values()})
    return {value: chance.numerator * (total // chance.denominator) for value, chance in distribution.items()}, total


def mean_of(distribution: Distribution) -> Fraction:
    ways, total = ways_of(distribution)
    return Fraction(sum(value * count for value, count in ways.items()), total)


def spread_of(distribution: Distribution) -> float:
    """The standard deviation."""
    ways, total = ways_of(distribution)
    first, second = (sum(value**power * count for value, count in ways.items()) for power in (1, 2))
    return sqrt((second * total - first**2) / total**2)
