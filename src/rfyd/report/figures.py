"""What the report is made of. One figure's numbers feed both its chart and its table."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from types import MappingProxyType
from typing import Literal, NamedTuple, TypeAlias

from rfyd.odds.estimates import Estimate
from rfyd.odds.percentages import decimal, percent

Unit: TypeAlias = Literal["chance", "risk", "number", "count"]
Value: TypeAlias = Fraction | Estimate

SHADES = 5
HERO_HP = 11  # a middling CON, for the hero of the examples


def central(value: Value) -> Fraction:
    return value.value if isinstance(value, Estimate) else value


class Figure(NamedTuple):
    """Each of `series` has a value for each of `labels`, or stops short. `asides` are columns for the table alone."""

    title: str
    subtitle: str
    across: str
    labels: Sequence[str]
    series: Mapping[str, Sequence[Value]]
    unit: Unit
    kind: Literal["lines", "bars"] = "lines"
    top: Fraction | None = None  # lets several charts share a scale
    asides: Mapping[str, Sequence[str]] = MappingProxyType({})
    pens: Sequence[int] = ()  # keeps each series in one style across charts

    @property
    def is_chance(self) -> bool:
        return self.unit in ("chance", "risk")

    @property
    def values(self) -> list[Fraction]:
        return [central(value) for values in self.series.values() for value in values]

    def reading(self, value: Value) -> str:
        """Numbers all get two places, so that a column of them lines up."""
        return percent(value) if self.is_chance else decimal(value, 2, padded=self.unit == "number")


class Chapter(NamedTuple):
    key: str
    title: str
    finding: str
    paragraphs: Sequence[str]
    figures: Sequence[Figure]


class Cell(NamedTuple):
    """`was` is the reading under the default rules, where that differs. `shade` deepens with a chance."""

    text: str
    was: str = ""
    shade: int = 0


def rows_of(figure: Figure, default: Figure) -> Iterator[tuple[str, list[Cell]]]:
    for at, label in enumerate(figure.labels):
        cells = []
        for name, values in figure.series.items():
            if at >= len(values):
                cells.append(Cell("–"))
                continue
            now = was = figure.reading(values[at])
            if default is not figure and label in default.labels:
                was = default.reading(default.series[name][default.labels.index(label)])
            shade = round(float(central(values[at])) * SHADES) if figure.is_chance else 0
            cells.append(Cell(now, was if was != now else "", shade))
        yield label, cells + [Cell(column[at]) for column in figure.asides.values()]
