"""Checks that a table's rows and its die agree."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from rfyd.importing.assembly.dice import totals
from rfyd.importing.preview import Doubt, FoundTable
from rfyd.importing.report import ImportReport, Place, Where
from rfyd.tables.model import Row, Table


def checked(table: Table, places: Sequence[Where], report: ImportReport, doubts: Iterable[Doubt] = ()) -> FoundTable:
    """The table with its doubts, which now include its gaps, overlaps and rows out of reach."""
    possible = totals(table.die)
    rolled = sorted(
        (row.min, row.max, at) for at, row in enumerate(table.rows) if row.min is not None and row.max is not None
    )

    def gap(start: int, stop: int, at: int) -> None:
        span = Row(possible[start], possible[stop - 1], "").span
        report.doubt(places[at], f"“{table.name}” has a gap: no row for {span}.")

    covered = 0  # an index into `possible`
    highest: tuple[int, int] | None = None
    for low, high, at in rolled:
        start, stop = bisect_left(possible, low), bisect_right(possible, high)
        if possible and start == stop:
            report.doubt(places[at], f"{table.die} never gives {table.rows[at].span}, a row of “{table.name}”.")
        if not table.rows[at].text:
            report.doubt(places[at], f"the row {table.rows[at].span} has no text.")
        if covered < start:
            gap(covered, start, at)
        if highest and low <= highest[0]:
            span, other = Row(low, min(high, highest[0]), "").span, report.name_of(places[highest[1]])
            report.doubt(places[at], f"“{table.name}” overlaps with {other}: {span} gives both rows.")
        covered = max(covered, stop)
        highest = max(highest or (high, at), (high, at))
    if highest and covered < len(possible):
        gap(covered, len(possible), highest[1])
    took = [(where.line, [row.text]) for where, row in zip(places, table.rows, strict=True) if isinstance(where, Place)]
    return replace(report.found(table, doubts), took=took)


def faults(table: Table) -> list[str]:
    """The gaps, overlaps and rows out of reach in a table that the player has just edited."""
    found = checked(table, [f"row {number}" for number in range(1, len(table.rows) + 1)], ImportReport({}))
    return [doubt.message for doubt in found.doubts]
