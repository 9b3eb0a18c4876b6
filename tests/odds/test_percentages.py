from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rfyd.odds.distribution import chances
from rfyd.odds.estimates import Estimate
from rfyd.odds.percentages import MAX_BARS, bands, decimal, histogram, percent, rounded_percent


@pytest.mark.parametrize(
    ("chance", "text"),
    [
        ("0", "0%"),
        ("1", "100%"),
        ("231/400", "57.8%"),
        ("1/2", "50%"),
        ("1/2176782336", "<0.1%"),
        ("2176782335/2176782336", ">99.9%"),
        ("999/1000", "99.9%"),
    ],
)
def test_a_chance_reads_as_a_percentage(chance, text):
    assert percent(Fraction(chance)) == text


@given(st.fractions(0, 1).filter(lambda chance: 0 < chance < 1), st.integers(1, 400))
def test_a_possible_thing_is_never_0_or_100_percent(chance, power):
    for each in (chance**power, 1 - chance**power):
        assert 0 < float(percent(each).strip("<>%")) < 100
        assert 0 < int(rounded_percent(each).strip("<>%")) < 100


@pytest.mark.parametrize(
    ("chance", "margin", "text"),
    [
        ("0", 0, "0%"),
        ("1", 0, "100%"),
        ("4/9", 0, "44%"),
        ("1/8", 0, "13%"),
        ("1/400", 0, "<1%"),
        ("399/400", 0, ">99%"),
        ("4/9", 0.01, "≈44%"),
        ("0", 0.003, "≈1%"),
        ("1", 0.003, "≈99%"),
    ],
)
def test_a_chance_in_play_is_a_whole_percentage(chance, margin, text):
    assert rounded_percent(Estimate(Fraction(chance), margin)) == text


def test_only_zero_reads_as_zero():
    numbers = (0, Fraction(1, 500), Fraction(-1, 500), Fraction(-5, 2))
    assert [decimal(number) for number in numbers] == ["0", "<0.1", ">−0.1", "−2.5"]


@given(st.dictionaries(st.integers(-500, 500), st.integers(1, 10**6), min_size=1, max_size=80))
def test_a_histogram_is_short_and_leaves_nothing_out(ways):
    distribution = chances(dict(sorted(ways.items())))
    assert sum(bands(distribution).values()) == 1
    assert len(histogram(distribution).splitlines()) <= MAX_BARS + 2
