"""Finds the tables in a grid of cells: which columns hold numbers, and where each table starts and stops."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rfyd.importing.assembly.dice import digit_die
from rfyd.importing.assembly.die_inference import die_in
from rfyd.importing.assembly.headings import is_list_heading, is_roll_heading, is_title
from rfyd.importing.assembly.raw_tables import RawRow, RawTable
from rfyd.importing.layout.columns import ColumnGroup, as_one_column, column_groups, is_weight_heading
from rfyd.importing.layout.continuations import joined
from rfyd.importing.limits import MAX_CELLS, MAX_COLUMNS, limit
from rfyd.importing.parsing.blocks import GridLine
from rfyd.importing.parsing.markup import plain
from rfyd.importing.parsing.spans import NO_NUMBER, Span, digits, follows, read_spans, share_in_sequence
from rfyd.importing.report import ImportReport, Place
from rfyd.names import fold
from rfyd.tables.model import MAX_ROWS

WRAPPED = "A line with no number was joined to the row above it"
# Usual list lengths: with one line more, the first is likely a title.
ROUND_COUNTS = (10, 12, 20, 30, 36, 50, 100, 200, 1000)


def read_grid(
    lines: list[GridLine], report: ImportReport, has_header: bool = False, keys: Sequence[int] = ()
) -> list[RawTable]:
    """`has_header` says that the first line is a header if it is not blank. `keys` are known to hold the rolls."""
    lines = [GridLine(number, list(map(str.strip, cells))) for number, cells in lines]
    has_header = has_header and any(lines[0].cells)
    width = max((at + 1 for line in lines for at, cell in enumerate(line.cells) if cell), default=0)
    limit(width, MAX_COLUMNS, "columns")
    limit(width * len(lines), MAX_CELLS, "cells")
    limit(sum(any(line.cells) for line in lines) // 2, MAX_ROWS, "rows")  # each row may have a title or a second line
    if has_header and 1 < len(lines[0].cells) < width:
        width = len(lines[0].cells)
        for number, cells in (line for line in lines if any(line.cells[width:])):
            report.doubt(Place(number), "this row has more cells than its header: the last ones were joined.")
            cells[width - 1] = "|".join(cells[width - 1 :])
    for _, cells in lines:
        cells[width:] = [""] * (width - len(cells))
    if keys:
        return _Reader(report, has_header).group(
            lines, ColumnGroup([*keys], sorted({*range(width)} - {*keys}) or [*keys])
        )
    raws: list[RawTable] = []
    for block in _blocks(lines):
        raws += _Reader(report, has_header).block(block, may_be_remark=bool(raws))
    return joined(raws, report)


def _blocks(lines: list[GridLine]) -> Iterator[list[GridLine]]:
    """Tables that are stacked with an empty row between them may each have columns of their own."""
    block: list[GridLine] = []
    numbered = gap = False
    for line in lines:
        if not any(line.cells):
            gap = True
            continue
        has_number = (gap or not numbered) and any(map(read_spans, line.cells))
        if gap and numbered and not has_number:
            yield block
            block, numbered = [], False
        block.append(line)
        numbered, gap = numbered or has_number, False
    if block:
        yield block


class _Reader:
    def __init__(self, report: ImportReport, has_header: bool) -> None:
        self.report, self.has_header = report, has_header

    def block(self, lines: list[GridLine], may_be_remark: bool = False) -> list[RawTable]:
        groups = [] if self.report.option("numbers") == "none" else column_groups(lines, self.report)
        if not groups:
            return [] if may_be_remark and len(lines) < 3 else [self.unnumbered(lines)]
        return self.matrix(lines, groups) or [raw for group in groups for raw in self.group(lines, group)]

    def matrix(self, lines: list[GridLine], groups: list[ColumnGroup]) -> list[RawTable]:
        """A square whose rows are one die and whose columns are another."""
        if len(groups) > 1 or len(groups[0].keys) > 1 or len(groups[0].results) < 2:
            return []
        key, results = groups[0].keys[0], groups[0].results
        start = next((row for row, line in enumerate(lines) if read_spans(line.cells[key])), 0)
        ones = [read_spans(lines[start - 1].cells[at]) for at in results]
        tens = [read_spans(line.cells[key]) for line in lines[start:]]
        fit = (all(die) and share_in_sequence(die) == 1 == die[0][0].low < die[-1][0].high < 10 for die in (ones, tens))
        if not start or not all(fit):
            return []
        die = digit_die([tens[-1][0].high, ones[-1][0].high])
        raw, message = self.started(lines[:start], lines[start], key, []), f"A square was read as one {die} table"
        if self.report.choose("columns", "joined", ("split",), message, raw.where) == "split":
            return []
        raw.die = die
        for line, ten in zip(lines[start:], tens, strict=True):
            for at, one in zip(results, ones, strict=True):
                spans = digits([ten[0][:2], one[0][:2]])
                raw.rows.append(RawRow(Place(line.number, at), str(spans[0].low), spans, [line.cells[at]]))
        return [raw]

    def group(self, lines: list[GridLine], group: ColumnGroup) -> list[RawTable]:
        own = sorted(group.keys + group.results)
        if {*range(group.results[0], group.results[-1])} - {*own} and not self.report.option("columns"):
            self.report.doubt(Place(lines[-1].number), "an empty column parts its results, which may be two tables.")
        blanked = (
            GridLine(number, [cell if at in own else "" for at, cell in enumerate(cells)]) for number, cells in lines
        )
        lines = lines if len(own) == len(lines[0].cells) else [line for line in blanked if any(line.cells)]
        if group.weighted:
            return [self.weighted(lines, group)]
        if len(group.keys) == 2 and (merged := as_one_column(lines, *group.keys)):
            raws = list(self.numbered(merged, group.keys[0], group.results))
            for raw, (number, cells) in zip(raws[:1], lines, strict=False):  # its two headings became one
                raw.take_heading(number, *(cells[at] for at in group.keys if not read_spans(cells[at])))
            return raws
        columns = [list(self.numbered(lines, key, group.results, group.keys)) for key in group.keys]
        if len(columns[0]) == 1 < len(columns[-1]):
            message = "a second roll seems to pick among the rows of the first. They became separate tables."
            for raw in (raw for raws in columns for raw in raws):
                self.report.doubt(raw.where, message)
        return [raw for raws in columns for raw in raws]

    def weighted(self, lines: list[GridLine], group: ColumnGroup) -> RawTable:
        key = group.keys[0]
        heading = [is_weight_heading(line.cells[key]) for line in lines[:10]]
        start = heading.index(True) + 1 if True in heading else int(len(lines[0].filled()) == 1)
        raw = self.started(lines[:start], lines[min(start, len(lines) - 1)], key, group.results)
        raw.kind = "weighted"
        if any(read_spans(lines[-1].cells[at]) for at in group.results):  # as a list of gear has
            self.report.guess("numbers", "weights", ("none",), "One of several figures was read as odds", raw.where)
        for line in lines[start:]:
            cells = [line.cells[at] for at in group.results]
            if any(cells) and fold(" ".join(cells)).strip(" :") not in ("total", "sum"):
                raw.rows.append(RawRow(Place(line.number, key), line.cells[key], (), cells))
        return raw

    def numbered(
        self, lines: list[GridLine], key: int, results: list[int], keys: list[int] | None = None
    ) -> Iterator[RawTable]:
        """The tables down one column of numbers. `keys` are all the range columns that share these results."""
        several = keys is not None and len(keys) > 1
        rows = [(line, read_spans(line.cells[key])) for line in lines]
        numbers = [spans for _, spans in rows if spans]
        restarts = share_in_sequence(numbers) >= 0.5 and self.report.option("numbers") != "weights"
        raw: RawTable | None = None
        loose: list[GridLine] = []
        seen = 0
        for line, spans in rows:
            if not spans:
                if not several or not any(read_spans(line.cells[at]) for at in keys or ()):
                    loose.append(line)
                continue
            before = numbers[seen - 1][-1] if seen else None
            after = numbers[seen + 1][0] if seen + 1 < len(numbers) else None
            seen += 1
            headed = loose and any(is_roll_heading(each.cells[key]) for each in loose)
            if raw is None or headed or (restarts and before and _restarts(raw, before, spans[0], after, loose)):
                start = _after_header(loose, key, known=self.has_header and raw is None)
                if raw and not loose:
                    message = "A new table was started where the numbers start again"
                    self.report.guess("numbers", "ranges", ("weights",), message, Place(line.number, key))
                if raw:
                    yield raw
                above, loose = loose[:start], loose[start:]
                labels = raw.labels if raw and not above and not several else []  # one header may serve them all
                raw = self.started(above, line, key, results)
                raw.labels = raw.labels or labels
                if several:
                    heading = plain(above[-1].cells[key]) if above else ""
                    raw.variant = die_in(heading)[1] or heading or f"{key + 1}"
            if loose:
                self.between(raw, loose, key, results, last=False)
                loose = []
            cells = [line.cells[at] for at in results]
            raw.rows.append(RawRow(Place(line.number, key), line.cells[key], spans, cells))
        if raw:
            self.between(raw, loose, key, results, last=True)
            yield raw

    def between(self, raw: RawTable, loose: list[GridLine], key: int, results: list[int], *, last: bool) -> None:
        """Lines with no number inside a table: wrapped text, or rows that are shown but never rolled."""
        wrapped: list[tuple[RawRow, list[str]]] = []
        for line in loose:
            where, written = Place(line.number, key), line.cells[key]
            cells = [line.cells[at] for at in results]
            text = " ".join(line.filled())
            spills = written and not any(cells) and not last and not self.has_header
            if raw.rows and (spills or (not written and text[:1].islower())):
                if self.report.choose("wrapped", "join", ("drop",), WRAPPED, where) == "join":
                    wrapped.append((raw.rows[-1], [*cells[:-1], written] if spills else cells))
                    raw.other_lines.append(line)
            elif any(cells):
                raw.rows.append(RawRow(where, written, (), cells))
        for entry, more in groupby(wrapped, key=lambda each: each[0]):
            columns = zip(entry.cells, *(cells for _, cells in more), strict=True)
            entry.cells = [" ".join(filter(None, column)) for column in columns]

    def started(self, above: list[GridLine], first: GridLine, key: int, results: list[int]) -> RawTable:
        """A table with what the lines above its first row say of it."""
        raw = RawTable(Place(first.number, key))
        if above and (len(above[-1].filled()) > 1 or is_roll_heading(above[-1].cells[key]) or self.has_header):
            *above, header = above
            raw.take_heading(header.number, *header.cells)
            raw.key_label, raw.labels = header.cells[key], [header.cells[at] for at in results]
            raw.die = die_in(plain(raw.key_label))[0]
        _add_title(raw, above)
        return raw

    def unnumbered(self, lines: list[GridLine]) -> RawTable:
        wide = next((row for row, line in enumerate(lines[:10]) if len(line.filled()) > 1), None)
        first, *rows = lines[wide or 0 :]
        raw = RawTable(Place(first.number or lines[-len(rows)].number), "list")  # the keys of JSON have no line
        _add_title(raw, lines[: wide or 0])
        repeats = any(cell and cell == row.cells[at] for row in rows[:200] for at, cell in enumerate(first.cells))
        sure = any(is_list_heading(plain(cell)) for cell in first.filled())
        likely = sure or (wide is not None and not repeats)
        unsure = not sure and (wide is not None or len(rows) in ROUND_COUNTS)
        if (self.has_header and not self.report.option("header")) or is_named(likely, unsure, raw.where, self.report):
            raw.labels, raw.die = first.cells, die_in(plain(first.filled()[0]))[0]
            raw.take_heading(first.number, *first.cells)
        raw.rows = [RawRow(Place(line.number), "", (), line.cells) for line in (rows if raw.labels else [first, *rows])]
        if rows and all(map(_ranges_run_along, rows)):
            message = "each row has ranges of its own, which are not rolled. Make a table of each."
            self.report.doubt(Place(rows[0].number), message)
        elif rows and share_in_sequence(list(filter(None, map(read_spans, first.cells)))) == 1:
            self.report.doubt(raw.where, "its rolls may run along this row. If they do, point at them.")
        return raw


def is_named(likely: bool, unsure: bool, where: Place, report: ImportReport) -> bool:
    """Whether a list's first line is its heading: as is `likely`, unless the player says."""
    chosen, other, read_as = ("yes", "no", "its heading") if likely else ("no", "yes", "an entry")
    ask = report.guess if unsure else report.choose
    return ask("header", chosen, (other,), f"A list's first line was read as {read_as}", where) == "yes"


def _add_title(raw: RawTable, above: list[GridLine]) -> None:
    for line in [line for line in above if len(line.filled()) == 1 and is_title(line.filled()[0].lstrip("# "))][-1:]:
        raw.title = line.filled()[0].lstrip("# ")
        raw.take_heading(line.number, raw.title)


def _ranges_run_along(line: GridLine) -> bool:
    along = [spans for cell in line.cells if (spans := read_spans(cell))]
    return share_in_sequence(along) == 1 and any(spans[0].low < spans[0].high for spans in along)


def _after_header(above: list[GridLine], key: int, *, known: bool) -> int:
    """How many of the lines above a table's first number are its title and header. The rest are rows."""
    headers = [at for at, line in enumerate(above) if is_roll_heading(line.cells[key]) and len(line.filled()) > 1]
    if headers or known:
        return headers[-1] + 1 if headers else 1
    dashed = [
        bool(line.cells[key] and NO_NUMBER.fullmatch(line.cells[key])) and len(line.filled()) > 1 for line in above
    ]
    return dashed.index(True) if True in dashed else len(above)


def _restarts(raw: RawTable, before: Span, span: Span, after: Span | None, loose: list[GridLine]) -> bool:
    first = next((entry.spans[0] for entry in raw.rows if entry.spans), before)
    goes_back = span.low <= max(first.low, 3 if loose else 1) and span.low < before.low and not follows(before, span)
    return goes_back and (bool(loose) or (after is not None and follows(span, after) and first.low <= before.low))
