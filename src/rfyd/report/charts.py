"""Where a figure's marks fall in its SVG."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

from rfyd.odds.distribution import Distribution, mean_of
from rfyd.odds.percentages import decimal, percent, without_tails
from rfyd.report.figures import Figure, central

WIDTH, HEIGHT = 340, 200
LEFT, RIGHT, TOP, BOTTOM = 40, 338, 10, 160
_MAX_GAPS = 6
_HISTOGRAM_ZERO = 92
_STEPS = [Fraction(step * 10**power, 10) for power in range(5) for step in (1, 2, 5)]


class Point(NamedTuple):
    x: float
    y: float
    text: str = ""


class Chart(NamedTuple):
    """`zero` is the height of the baseline, and `bar` the width of one bar."""

    ticks: list[Point]
    labels: list[Point]
    series: dict[str, list[Point]]
    zero: float
    bar: float
    width: int = WIDTH
    height: int = HEIGHT
    left: int = LEFT
    right: int = RIGHT


def draw(figure: Figure) -> Chart:
    lowest, highest = min([Fraction(), *figure.values]), max([figure.top or _STEPS[0], *figure.values])
    step = next(step for step in _STEPS if ceil(highest / step) - floor(lowest / step) <= _MAX_GAPS)
    levels = [step * times for times in range(floor(lowest / step), ceil(highest / step) + 1)]
    slot = (RIGHT - LEFT) / len(figure.labels)
    bar = round(slot * 0.72 / len(figure.series), 1) if figure.kind == "bars" else 0
    foot, span = float(levels[0]), float(levels[-1] - levels[0])

    def y(value: Fraction) -> float:
        return round(BOTTOM - (float(value) - foot) / span * (BOTTOM - TOP), 1)

    def x(at: int, bars_aside: float = 0) -> float:
        return round(LEFT + slot * (at + 0.5) + bars_aside * bar, 1)

    def tick(level: Fraction) -> str:
        return percent(level) if figure.is_chance else decimal(level)

    series = {
        name: [Point(x(at, order - len(figure.series) / 2), y(central(value))) for at, value in enumerate(values)]
        for order, (name, values) in enumerate(figure.series.items())
    }
    ticks = [Point(LEFT - 6, y(level), tick(level)) for level in levels]
    labels = [Point(x(at), BOTTOM + 17, label) for at, label in enumerate(figure.labels)]
    return Chart(ticks, labels, series, y(Fraction()), bar)


class Histogram(NamedTuple):
    """`bars` is an SVG path, `top` the one gridline, and `mean` an x."""

    bars: str
    top: Point
    labels: list[Point]
    mean: float
    zero: int = _HISTOGRAM_ZERO
    width: int = WIDTH
    height: int = _HISTOGRAM_ZERO + 22
    left: int = LEFT
    right: int = RIGHT


def histograms(distributions: Sequence[Distribution]) -> list[Histogram]:
    """One for each distribution of totals from 0 up, all to the same scale. The thin upper tails are cut off."""
    last = max(4, *(without_tails(each)[1] for each in distributions))
    top = Fraction(ceil(20 * max(chance for each in distributions for chance in each.values())), 20)
    slot = (RIGHT - 6 - LEFT) / (last + 1)
    step = next(int(step) for step in _STEPS if step >= 1 and last / step <= 8)

    def x(total: float) -> float:
        return round(LEFT + slot * (total + 0.5), 1)

    def bar(total: int, chance: Fraction) -> str:
        height, width = max(0.6, float(chance / top) * (_HISTOGRAM_ZERO - TOP)), min(slot * 0.8, 24)
        return f"M{x(total) - width / 2:.1f} {_HISTOGRAM_ZERO}v-{height:.1f}h{width:.2f}v{height:.1f}z"

    labels = [Point(x(total), _HISTOGRAM_ZERO + 16, str(total)) for total in range(0, last + 1, step)]
    return [
        Histogram(
            "".join(bar(total, chance) for total, chance in each.items() if total <= last),
            Point(LEFT - 6, TOP, percent(top)),
            labels,
            x(float(mean_of(each))),
        )
        for each in distributions
    ]
