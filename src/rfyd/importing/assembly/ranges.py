"""Gives a raw table its die, and each row its range on that die."""

import re
from itertools import pairwise

from rfyd.importing.assembly.dice import flat, is_standard, reaches, totals
from rfyd.importing.assembly.die_inference import as_digits, infer
from rfyd.importing.assembly.raw_tables import RawRow, RawTable
from rfyd.importing.assembly.weights import read_weight, weighted_spans
from rfyd.importing.parsing.spans import NO_NUMBER, Span, digits, follows, has_ranges, share_in_sequence
from rfyd.importing.report import ImportReport, Place
from rfyd.names import shorten

_PAIR = re.compile(r"\W*([1-6]) ?[-–,/ ] ?([1-6])\W*")


def set_ranges(raw: RawTable, rows: list[RawRow], name: str, hint: str, report: ImportReport) -> str:
    """Set the rows' spans, and return the die. `hint` is a die that the title names."""
    stated = report.option("die") or raw.die
    if raw.kind == "list":
        return _spread_evenly(rows, stated or hint, name, report)
    rolled = [row for row in rows if row.spans]
    _mend(rolled, stated or hint, report)
    numbers = "weights" if raw.kind == "weighted" else _meaning_of_numbers(rows, stated or hint, raw.where, report)
    if numbers == "weights":
        die, weighted = weighted_spans([read_weight(row.key, row.where, report) for row in rows], raw.where, report)
        for row, own in zip(rows, weighted, strict=True):
            row.spans = own
        return die
    for row in rows:
        if not row.spans and not (row.key and NO_NUMBER.fullmatch(row.key)):
            what = f"“{shorten(row.key)}” is no number or range" if row.key else "this row has no number"
            report.doubt(row.where, f"{what}, so “{shorten(row.cells[0])}” is shown but never rolled.")
            report.leave_out(row.where, "it is no number or range", expected=True)
    if numbers == "upper":
        for below, row in zip([0, *(row.spans[-1].high for row in rolled)], rolled, strict=False):
            row.spans = (Span(min(below + 1, row.spans[-1].high), row.spans[-1].high),)
    if numbers == "lower":
        for row, after in zip(rolled, [*rolled[1:], None], strict=False):
            low = row.spans[0].low
            row.spans = (Span(low, max(low, after.spans[0].low - 1)) if after else Span(low, low, "up"),)
    if not rolled:
        return ""
    spans = [span for row in rolled for span in row.spans]
    die = report.option("die") or _die(spans, stated, hint, name, raw.where, report)
    if possible := totals(die):
        for row in rolled:
            if row.spans[0].open == "down":
                row.spans = (Span(min(row.spans[0].low, possible[0]), row.spans[0].high), *row.spans[1:])
            if row.spans[-1].open == "up":
                row.spans = (*row.spans[:-1], Span(row.spans[-1].low, max(row.spans[-1].high, possible[-1])))
    return die


def _die(spans: list[Span], stated: str, hint: str, name: str, where: Place, report: ImportReport) -> str:
    low, high = min(span.low for span in spans), max(span.high for span in spans)
    if not stated and hint and high in totals(hint) and low in totals(hint):
        stated = hint
    if stated in ("d66", "d666") and low == 1:
        stated = ""  # a book's “d66” is never numbered from 1, so this one has 66 sides
    if stated and not (low > 10 and as_digits(spans) and (stated == "2d6" or not reaches(stated, spans))):
        return stated
    die, is_open = infer(spans), any(span.open for span in spans)
    if low != 1 or is_open:
        other = "1d20" if low == 1 else flat(high) if "dF" not in die and high > 0 else ""
        ask = report.choose if (is_standard(die) or as_digits(spans)) and not is_open else report.guess
        message = f"The die was taken to be {die}, from the rows' numbers"
        ask("die", die, (other,) if other and other != die else (), message, where)
    elif hint and hint != die:
        report.doubt(where, f"the title of “{name}” says {hint}, but its rows are those of {die}, which is used.")
    return die


def _mend(rows: list[RawRow], die: str, report: ImportReport) -> None:
    """Settle the numbers whose meaning depends on their neighbours."""
    pairs = [pair for row in rows[:37] if (pair := _PAIR.fullmatch(row.key))]
    if len(pairs) == len(rows) and (die == "d66" or len({pair.groups() for pair in pairs}) == 36):
        for row, pair in zip(rows, pairs, strict=True):  # 1-1, 1-2 … 6-6 are two dice
            row.spans = digits([(int(face), int(face)) for face in pair.groups()])
    for before, row in zip([None, *rows], rows, strict=False):
        low, high, _, year = row.spans[0]
        if year is not None:
            if year > high and (high == 1 or (before and before.spans[0].high + 1 == high)):
                low, high = high, year  # 11-20 became November 2020
            report.notice(row.where, f"a spreadsheet turned a range into “{row.key}”: read as {low}-{high}.")
            row.spans = (Span(low, high), *row.spans[1:])
        elif high == 0 < low < 100 and row is rows[-1]:  # as the dice show it, 76-0 ends on a hundred
            row.spans = (Span(low, 100),)
        elif low > high:
            row.spans = (Span(high, low), *row.spans[1:])
            if low > 0:
                report.notice(row.where, f"the range “{row.key}” runs backwards: read as {high}-{low}.")
    top = max((row.spans[-1].high for row in rows), default=0)
    if top in (9, 99, 999) and die in ("", f"1d{top + 1}") and all(row.spans[0].low >= 0 for row in rows):
        for row in rows:
            if (span := row.spans[0]).low == 0:  # the face marked 0 or 00 is the die's highest
                row.spans = (*([Span(1, span.high)] if span.high else []), Span(top + 1, top + 1))


def _meaning_of_numbers(rows: list[RawRow], die: str, where: Place, report: ImportReport) -> str:
    """Lone numbers that are not in sequence are no rolls."""
    column = [row.spans for row in rows if row.spans]
    if report.option("numbers") or len(column) < 2 or has_ranges(column):
        return report.option("numbers") or "ranges"
    numbers = [spans[0].low for spans in column]
    rising = all(a < b for a, b in pairwise(numbers))
    if share_in_sequence(column) >= 0.5 or min(numbers) < 0:
        if not die and sum(follows(a[0], b[0]) for a, b in pairwise(column)) * 2 < len(column) - 1:
            report.guess("numbers", "ranges", ("weights",), "Numbers out of order were read as rolls", where)
        return "ranges"
    if rising and numbers[-1] in (totals(die)[-1:] if die else (20, 100)):
        message = "Each number was read as the top of its row's range"
        return report.guess("numbers", "upper", ("lower", "ranges", "weights"), message, where)
    # A spreadsheet's lookup lists where each row starts: 1, 41, 71.
    if rising and numbers[0] == 1 and len(numbers) > 2 and (die or set(numbers) <= set(range(1, 100, 5))):
        message = "Each number was read as the start of its row's range"
        return report.guess("numbers", "lower", ("ranges", "weights"), message, where)
    if die or len(column) < sum(bool(row.key) for row in rows):
        return "ranges"
    return report.guess("numbers", "weights", ("ranges", "none"), "The numbers were read as weights", where)


def _spread_evenly(rows: list[RawRow], die: str, name: str, report: ImportReport) -> str:
    faces = totals(die) if die else ()
    each = len(faces) // max(len(rows), 1)
    if not each or each * len(rows) != len(faces):
        if die and rows:
            report.doubt(rows[0].where, f"“{name}” has {len(rows)} entries, which do not fit {die}.")
        die, faces, each = flat(len(rows)), range(1, len(rows) + 1), 1
    for at, row in enumerate(rows):
        row.spans = (Span(faces[at * each], faces[at * each + each - 1]),)
    return die
