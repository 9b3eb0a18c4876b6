"""What the readers share: a table whose file states its ranges, or its weights."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from rfyd.dice.notation import MAX_SIDES
from rfyd.dice.tree import DIGIT_DICE
from rfyd.errors import Refusal
from rfyd.importing.assembly.coverage import checked
from rfyd.importing.assembly.dice import flat, reaches, totals
from rfyd.importing.assembly.die_inference import as_digits, die_in, infer
from rfyd.importing.assembly.results import cannot_roll
from rfyd.importing.assembly.weights import weighted_spans
from rfyd.importing.limits import limit
from rfyd.importing.parsing.json_yaml import whole_number, words
from rfyd.importing.parsing.markup import unformatted
from rfyd.importing.parsing.spans import Span
from rfyd.importing.preview import FoundTable
from rfyd.importing.report import ImportReport, Where
from rfyd.names import shorten
from rfyd.tables.model import MAX_ROWS, Row, Table, notation, tidy_name

Placed = tuple[Row, Where]


class WeightedText(NamedTuple):
    where: Where
    text: str
    weight: Fraction | int = 1


@dataclass
class WeightedList:
    name: str
    where: Where
    entries: list[WeightedText] = field(default_factory=list)
    aliases: tuple[str, ...] = ()
    doubt: str = ""  # a warning, where the original tool would roll it differently


class Placeholders(NamedTuple):
    """A tool's way of asking for a roll inside a result. `translate` gives ours, or nothing if we have none."""

    pattern: re.Pattern[str]
    translate: Callable[[re.Match[str]], str]

    def applied(self, text: str, where: Where, report: ImportReport) -> str:
        return unformatted(
            self.pattern.sub(lambda found: self.translate(found) or cannot_roll(found[0], where, report), text)
        )


def label_of(table_id: str) -> str:
    return table_id.rpartition("/")[2].replace("_", " ").capitalize()


def even_list(name: str, values: Iterable[object], aliases: tuple[str, ...] = ()) -> WeightedList:
    entries = [WeightedText(f"entry {at} of “{tidy_name(name)}”", words(text)) for at, text in enumerate(values, 1)]
    return WeightedList(name, "", entries, aliases)


def weighted_tables(lists: list[WeightedList], tags: Placeholders | None, report: ImportReport) -> list[FoundTable]:
    limit(sum(len(each.entries) for each in lists), MAX_ROWS, "rows")
    found = []
    for each in lists:
        if not any(entry.weight for entry in each.entries):
            report.notice("", f"Left out “{shorten(each.name)}”: it has no row to roll.")
            continue
        if each.doubt:
            report.doubt(each.where, each.doubt)
        die, spans = weighted_spans([entry.weight for entry in each.entries], each.where, report)
        texts = (tags.applied(text, at, report) if tags else unformatted(text) for at, text, _ in each.entries)
        rows = (Row(*own[0][:2], it) if own else Row(None, None, it) for own, it in zip(spans, texts, strict=True))
        table = Table(tidy_name(each.name) or "Table", report.option("die") or die, tuple(rows), aliases=each.aliases)
        found.append(checked(table, [entry.where for entry in each.entries], report))
    return found


def range_of(ends: Sequence[object]) -> tuple[int, int] | tuple[None, None]:
    low, high = [*map(whole_number, ends[:2]), None, None][:2]
    return (None, None) if low is None or high is None or low > high else (low, high)


def ranged_row(ends: Sequence[object] | None, text: str, where: Where, report: ImportReport) -> Placed:
    """`ends` is None where the file means the row never to be rolled."""
    low, high = range_of(ends or ())
    if ends is not None and low is None:
        report.doubt(where, "its range cannot be read, so it is shown but never rolled.")
    return Row(low, high, text), where


def ranged_table(head: Table, placed: list[Placed], report: ImportReport, otherwise: str = "") -> list[FoundTable]:
    """`head` has the file's formula as its die, and no rows. `otherwise` is the result where no row has one."""
    spans = sorted(Span(row.min, row.max) for row, _ in placed if row.min is not None and row.max is not None)
    if not spans:
        report.notice("", f"Left out “{head.name}”: it has no row to roll.")
        report.take_doubts()
        return []
    die = report.option("die") or _die(head, spans, report)
    if otherwise:
        gaps = [(Row(low, high, otherwise), "") for low, high in _gaps(spans, die)]
        placed = sorted([*placed, *gaps], key=lambda each: each[0].min or 0)
    return [checked(replace(head, die=die, rows=tuple(row for row, _ in placed)), [at for _, at in placed], report)]


def _die(head: Table, spans: list[Span], report: ImportReport) -> str:
    try:
        die = notation(formula := head.die)
    except Refusal:
        die = die if (die := die_in(formula)[0]) and reaches(die, spans) else infer(spans)
        if formula and (formula, die) != ("1", "1d1"):  # a formula of 1 is how a table gives all of its rows at once
            report.doubt("", f"The formula “{shorten(formula)}” of “{head.name}” cannot be rolled here: {die} is used.")
    return flat(int(die[1:])) if die in DIGIT_DICE and not as_digits(spans) else die


def _gaps(spans: list[Span], die: str) -> Iterator[tuple[int, int]]:
    """The ranges that the die gives and no row holds. There are none if it reaches no row at all."""
    possible = totals(die) or range(spans[0].low, (MAX_SIDES if "!" in die else max(each.high for each in spans)) + 1)
    start, end = possible[0], possible[-1] + 1
    for low, high, *_ in [*spans, Span(end, end)] if reaches(die, spans) else ():
        if bisect_left(possible, start) < bisect_left(possible, low):
            yield start, min(low, end) - 1
        start = max(start, high + 1)
