"""Text with cells in it, and a workbook's sheets: which sign separates the cells, and whether they make a grid."""

import csv
import re
from collections import Counter

from rfyd.importing.assembly.headings import is_roll_heading
from rfyd.importing.assembly.raw_tables import RawTable
from rfyd.importing.layout.delimited import DELIMITERS, records
from rfyd.importing.layout.evidence import is_offered
from rfyd.importing.layout.grid import read_grid
from rfyd.importing.layout.plain_list import read_text
from rfyd.importing.layout.text_lines import row_start
from rfyd.importing.parsing.blocks import GridLine, TextLine, numbered
from rfyd.importing.parsing.spans import read_spans
from rfyd.importing.report import ImportReport

_SAMPLE = 200


def read_lines(lines: list[str], report: ImportReport, *, is_csv: bool) -> list[RawTable]:
    """The tables in a text that is in no known format."""
    declared = re.fullmatch(r'"?sep=([^"\r\n ])"?', lines[0].strip(" "))  # Excel's own hint
    lines = ["", *lines[1:]] if declared else lines
    delimiter = DELIMITERS.get(report.option("delimiter")) or (declared[1] if declared else "")
    if is_csv or not report.option("format"):
        delimiter = delimiter or delimiter_of(lines, surely=True)
    if is_csv:
        delimiter = delimiter or delimiter_of(lines) or "\x1f"  # one column's cells may still be quoted
    if delimiter:
        return read_sheet(_rejoined(list(records(lines, delimiter, report)), delimiter), report)
    report.list_lines(text := numbered(lines))
    return [raw for raw in read_text(text, report) if is_offered(raw, report)]


def read_sheet(lines: list[GridLine], report: ImportReport) -> list[RawTable]:
    """A sheet with one column is plain text, whose cells may hold whole rows, as in “1. Rain”."""
    filled = [line for line in lines if any(map(str.strip, line.cells))]
    if len({at for line in filled for at, cell in enumerate(line.cells) if cell.strip()}) > 1:
        raws = read_grid(lines, report)
    else:
        raws = read_text([TextLine(line.number, " ".join(" ".join(line.cells).split())) for line in lines], report)
    report.list_lines(filled)
    return [raw for raw in raws if is_offered(raw, report)]


def in_cells(lines: list[TextLine], report: ImportReport, *, anyhow: bool) -> list[GridLine]:
    """Lines cut at the sign between their cells. With no such sign, `anyhow` cuts at wide gaps, or else at spaces."""
    texts = [text.strip("> ").strip("|") for _, text in lines]
    if delimiter := delimiter_of(texts, surely=not anyhow and 2 * sum("|" in text for text in texts) < len(texts)):
        return [GridLine(lines[at - 1].number, cells) for at, cells in records(texts, delimiter, report)]
    if not anyhow:
        return [GridLine(line.number, [text]) for line, text in zip(lines, texts, strict=True)]
    keyed = [
        text.partition(" ")[::2] if row_start(text) or is_roll_heading(text.split()[0]) else ("", text)
        for text in texts
    ]
    gap = re.compile(r"\s\s+| [-–—] " if any("  " in text or " — " in text for _, text in keyed) else " ")
    cuts = max(Counter(len(gap.findall(text.strip())) for _, text in keyed).most_common(1)[0][0], 1)
    return [
        GridLine(at, [key, *gap.split(text.strip(), cuts)]) for (at, _), (key, text) in zip(lines, keyed, strict=True)
    ]


def delimiter_of(lines: list[str], *, surely: bool = False) -> str:
    """The sign that stands beside the rows' numbers, or else on nearly every line. `surely` asks for better proof."""
    sample = [line[:2000] for line in lines[: _SAMPLE * 5] if line.strip(" \t,;")][:_SAMPLE]
    numbered = sum(bool(re.match(r"\W{0,4}\d", line)) for line in sample)
    keys = [lead.key if (lead := row_start(line)) else "" for line in sample]
    best, best_score = "", (0, 0)
    for delimiter in DELIMITERS.values():
        rows = [next(csv.reader([line], delimiter=delimiter), []) for line in sample]
        filled = [[cell for cell in row if cell.strip()] for row in rows]
        leading = sum(
            len(cells) > 1 and bool(read_spans(cells[0])) and not (surely and delimiter in key)  # as in “1,2 Rain”
            for cells, key in zip(filled, keys, strict=True)
        )
        trailing = sum(len(cells) > 1 and any(map(read_spans, cells[1:])) for cells in filled)
        even = max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)
        if 2 * leading <= numbered or leading < (2 if surely else 1):
            leading = 0
        # Prose puts a space after its commas, and a spreadsheet does not.
        tight = len(sample) > 2 and not any(cell.startswith(" ") for row in rows for cell in row[1:])
        regular = 4 * even >= 3 * len(sample) and (delimiter == "\t" or not surely or (tight and not numbered))
        if not (leading or regular or 2 * trailing > len(sample)):
            continue
        if surely and delimiter == "\t" and 2 * sum(len(cells) > 1 for cells in filled) < max(numbered, 2):
            continue  # tabs that only indent
        if (leading, even) > best_score:
            best, best_score = delimiter, (leading, even)
    return best


def _rejoined(lines: list[GridLine], delimiter: str) -> list[GridLine]:
    """A comma that was typed in a result, with a space after it and no quotes around it, does not start a column."""
    widths = {len(line.cells) for line in lines if len(line.cells) > 1}
    if delimiter != "\t" and len(widths) > 1:
        width = min(widths)
        for _, cells in (line for line in lines if len(line.cells) > width):
            typed = [at for at, cell in enumerate(cells) if at and cell.startswith(" ") and cell.strip()]
            for at in reversed(typed[width - len(cells) :] if len(typed) >= len(cells) - width else []):
                cells[at - 1 : at + 1] = [delimiter.join(cells[at - 1 : at + 1])]
    return lines
