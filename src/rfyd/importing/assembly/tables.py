"""From a raw table to tables with a name, a die and finished rows."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from rfyd.importing.assembly.coverage import checked
from rfyd.importing.assembly.die_inference import die_in
from rfyd.importing.assembly.headings import is_generic_label
from rfyd.importing.assembly.ranges import set_ranges
from rfyd.importing.assembly.raw_tables import RawRow, RawTable
from rfyd.importing.assembly.result_columns import are_separate_tables, by_table_column
from rfyd.importing.assembly.results import result_text
from rfyd.importing.parsing.markup import plain
from rfyd.importing.parsing.spans import DASHES
from rfyd.importing.preview import FoundTable
from rfyd.importing.report import ImportReport, Place
from rfyd.names import fold
from rfyd.tables.model import Row, Table, tidy_name
from rfyd.tables.placeholders import column_alias

_AMOUNT = re.compile(r"(?=\D*\d)[\d\Wdx]+")


def tables_of(raws: list[RawTable], fallback_name: str, report: ImportReport) -> list[FoundTable]:
    doubts = defaultdict(list)  # a doubt about a line is about each table that has a part of it
    for number, doubt in report.take_doubts():
        doubts[number].append(doubt)
    for raw in raws if doubts else ():
        raw.doubts += [doubt for number in sorted(doubts.keys() & dict(raw.lines())) for doubt in doubts[number]]
    parts = (part for raw in raws for part in by_table_column(raw, report))
    return [found for part in parts for found in _tables_of(part, fallback_name or "Pasted table", report)]


def _tables_of(raw: RawTable, fallback_name: str, report: ImportReport) -> Iterator[FoundTable]:
    """One table, or one for each result column."""
    title_die, title = die_in(plain(raw.title))
    labels = [die_in(plain(label))[1] for label in raw.labels]
    width = max((len(row.cells) for row in raw.rows), default=0)
    labels += [""] * (width - len(labels))
    for row in raw.rows:
        row.cells = row.cells + [""] * (width - len(row.cells))
    used = [at for at in range(width) if any(row.cells[at] for row in raw.rows)]
    split = len(used) > 1 and are_separate_tables(raw, used, labels, report)
    doubts = raw.doubts + [doubt for _, doubt in report.take_doubts()]
    headings = tuple(dict.fromkeys(filter(None, map(plain, [raw.title, *raw.headings]))))
    for number, columns in enumerate([[at] for at in used] if split else [used], 1):
        label = labels[columns[0]] if len(columns) == 1 else ""
        if split:
            name = " / ".join(filter(None, [title or ("" if label else fallback_name), label or f"{columns[0] + 1}"]))
        else:
            name = _name(title, label, raw.shares_title) or fallback_name
        name = tidy_name(f"{name} / {raw.variant}" if raw.variant else name) or "Table"
        rows = _with_text(raw, columns, labels, report, keep_blank=not split or raw.kind != "list")
        die = set_ranges(raw, rows, name, title_die, report)
        if not any(row.spans for row in rows) or not any(row.cells[0] for row in rows):
            report.leave_out(raw.where, "it has no row to roll")
            report.take_doubts()
            continue
        aliases = [f"{alias}/{label}" for alias in raw.aliases if label]
        aliases += _whole_row_aliases(raw, number if split else 0) if len(columns) == 1 else raw.aliases
        aliases += [label] if split and label else [title] if title != name and not raw.shares_title else []
        group = tidy_name(title if raw.shares_title and title != name else plain(raw.group))
        placed = _sorted_rows(rows)
        table = Table(name, die, tuple(row for row, _ in placed), group=group, aliases=tuple(filter(None, aliases)))
        found = checked(table, [where for _, where in placed], report, doubts)
        kept = {row.where: row for row in rows}
        took = [
            (row.where.line, [row.key * bool(kept[row.where].spans), *(row.cells[at] for at in columns)])
            for row in raw.rows
            if row.where in kept
        ]
        yield replace(found, headings=headings, took=[*raw.other_lines, *took])


def _whole_row_aliases(raw: RawTable, column: int) -> list[str]:
    """`column` counts from 1 where the table was split. Dice Roller's `xy` is any cell outside the first column."""
    cells = [f"{alias}/xy" for alias in raw.aliases if "^" in alias]
    if not column:
        return raw.aliases + cells
    among_cells = column - (raw.kind == "list")
    rows = [column_alias(alias, column) for alias in raw.aliases]
    return rows + [column_alias(alias, among_cells) for alias in cells if among_cells]


def _sorted_rows(rows: list[RawRow]) -> list[tuple[Row, Place]]:
    """Each row with its place, lowest first. A row that is never rolled stays behind the one that it followed."""
    placed: list[tuple[float, Row, Place]] = []
    for row in rows:
        for span in row.spans:
            placed.append((span.low, Row(span.low, span.high, row.cells[0]), row.where))
        if not row.spans:
            placed.append((placed[-1][0] if placed else -1e9, Row(None, None, row.cells[0]), row.where))
    return [(row, where) for _, row, where in sorted(placed, key=lambda each: each[0])]


def _name(title: str, label: str, shared: bool) -> str:
    if is_generic_label(label):
        return title
    sharper = title and fold(label).startswith(fold(title).removesuffix("s") + " ")  # “Omen 2” under “Omens”
    return label if shared or sharper or not title else title


def _with_text(
    raw: RawTable, columns: list[int], labels: list[str], report: ImportReport, keep_blank: bool
) -> list[RawRow]:
    """The rows, each with these columns as its one result."""
    rows = []
    for row in raw.rows:
        texts = ((at, result_text(row.cells[at], row.where, report, in_note=raw.in_note)) for at in columns)
        cells = [(labels[at], text) for at, text in texts if text]
        if cells or (keep_blank and row.spans):
            text = _joined(cells) if len(columns) > 1 or not cells else cells[0][1]
            rows.append(RawRow(row.where, row.key, row.spans, [text]))
    return rows


def _joined(cells: list[tuple[str, str]]) -> str:
    cells = [(label, text) for label, text in cells if text.strip(DASHES)] or cells[:1]  # a dash is an empty cell
    return " — ".join(
        f"{label}: {text}" if label and _needs_label(text, label, first=not at) else text
        for at, (label, text) in enumerate(cells)
    )


def _needs_label(text: str, label: str, *, first: bool) -> bool:
    """“2d6” and “30 days” mean little without their column's heading."""
    if _AMOUNT.fullmatch(text):
        return not (first and is_generic_label(label))
    return not first and len(text) < 12 and bool(re.search(r"\d", text))
