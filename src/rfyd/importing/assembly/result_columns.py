"""Whether several columns of results are tables of their own, or describe one result."""

import re
from dataclasses import replace
from itertools import groupby

from rfyd.importing.assembly.headings import is_generic_label
from rfyd.importing.assembly.raw_tables import RawRow, RawTable
from rfyd.importing.parsing.blocks import GridLine
from rfyd.importing.parsing.markup import plain
from rfyd.importing.parsing.spans import DASHES
from rfyd.importing.report import ImportReport
from rfyd.names import fold

_TABLE_HEADINGS = ("table", "table name")
_AMOUNT = re.compile(r"[\d\Wdx]+\w{0,6}\W*")  # “2d6”, “30 days”


def by_table_column(raw: RawTable, report: ImportReport) -> list[RawTable]:
    """A database's export keeps many tables in one list, with a column that names the table of each row."""
    names = [fold(plain(label)).replace("_", " ") for label in raw.labels]
    at = next((at for at, name in enumerate(names) if name in _TABLE_HEADINGS), None)
    runs = [name for name, _ in groupby(row.cells[0] for row in raw.rows)] if raw.kind == "weighted" else []
    if at is None and len(names) > 1 and 1 < len(runs) == len(set(runs)) <= len(raw.rows) / 3:  # “Region”, say
        message = "The first column was taken to name each row's table"
        at = 0 if report.guess("columns", "split", ("joined",), message, raw.where) == "split" else None
        raw.doubts += [doubt for _, doubt in report.take_doubts()]
    if at is None or len(names) < 2 or report.option("columns") == "joined":
        return [raw]
    parts: dict[str, list[RawRow]] = {}
    name = ""
    for row in raw.rows:
        name = "".join(row.cells[at : at + 1]) or name
        parts.setdefault(name, []).append(replace(row, cells=row.cells[:at] + row.cells[at + 1 :]))
    points_on = raw.kind == "numbered" and len({rows[0].key for rows in parts.values()}) == len(parts) > 1
    if points_on or 2 * len(parts) > len(raw.rows):  # the column says which table to roll on next
        return [raw]
    report.choose("columns", "split", ("joined",), f"The column “{names[at][:50]}” names each row's table", raw.where)
    labels = raw.labels[:at] + raw.labels[at + 1 :]
    raw.other_lines += [GridLine(row.where.line, row.cells[at : at + 1]) for row in raw.rows]
    raws = [replace(raw, rows=rows, title=name, labels=labels, shares_title=False) for name, rows in parts.items()]
    return raws[:1] + [replace(each, other_lines=[]) for each in raws[1:]]


def are_separate_tables(raw: RawTable, used: list[int], labels: list[str], report: ImportReport) -> bool:
    """Amounts and notes describe one result, and a series is several tables. Anything else is asked about."""
    labels = [labels[at] for at in used]
    columns = [[row.cells[at] for row in raw.rows if row.cells[at]] for at in used]
    # “Level 1” and “Level 2” are one chart twice over, and so are columns that share most of their results.
    stems, results = {label.rstrip("0123456789+– -") for label in labels}, list(map(set, columns))
    series = (len(stems) == 1 and stems.isdisjoint(labels)) or (
        all(2 * len(own & results[0]) > len(own) for own in results) and not _are_amounts(columns[0])
    )
    one_result = raw.is_record or raw.kind == "weighted"
    described = any(
        is_generic_label(label)
        or fold(label) in _TABLE_HEADINGS
        or _are_amounts(column)
        or len(column) < len(raw.spans())
        for label, column in zip(labels, columns, strict=True)
    )
    words = [sum(len(cell.split()) for cell in column) / len(column) for column in columns]
    even = len({span.high - span.low for span in raw.spans()}) <= 1
    alike = (even and max(words) <= 3.5) or (len(used) > 2 and max(words) <= 2 * min(words))
    split = raw.rolled_by_cell or (not one_result and (series or (alike and not described)))
    chosen, other = ("split", "joined") if split else ("joined", "split")
    message = "Each result column became a table" if split else "Several columns were joined into one result"
    is_name_and_notes = not alike and words[0] * 2 < max(words)
    is_clear = raw.rolled_by_cell or series or one_result or described or is_name_and_notes
    ask = report.choose if is_clear else report.guess
    return ask("columns", chosen, (other,), message, raw.where) == "split"


def _are_amounts(column: list[str]) -> bool:
    filled = [cell for cell in column if cell.strip(DASHES)]
    amounts = (len(cell) < 2 or (_AMOUNT.fullmatch(cell) and any(map(str.isdigit, cell))) for cell in filled)
    return 2 * sum(map(bool, amounts)) >= len(filled)
