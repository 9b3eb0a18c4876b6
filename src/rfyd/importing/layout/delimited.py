"""The cells of CSV and its kin, once the sign between them is known."""

import csv
import re
from collections.abc import Iterator

from rfyd.importing.limits import MAX_CELLS, limit
from rfyd.importing.parsing.blocks import GridLine
from rfyd.importing.parsing.spans import read_spans
from rfyd.importing.report import ImportReport, Place

DELIMITERS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|"}
_MAX_LINES_IN_CELL = 100


def records(lines: list[str], delimiter: str, report: ImportReport) -> Iterator[GridLine]:
    limit(sum(line.count(delimiter) for line in lines), MAX_CELLS, "cells")
    at = 0
    while at < len(lines):
        cells, taken = lines[at].split(delimiter), 1
        if '"' in lines[at]:
            rest = (lines[each] + "\n" for each in range(at, min(at + _MAX_LINES_IN_CELL, len(lines))))
            reader = csv.reader(rest, delimiter=delimiter, strict=True, skipinitialspace=True)
            try:
                cells, taken = next(reader), reader.line_num
            except csv.Error:
                cells = _loosely(lines[at], delimiter)
                if lines[at].count('"') % 2:
                    report.notice(Place(at + 1), "a quotation mark is never closed: read as a letter.")
            inside = (line.partition(delimiter) for line in lines[at + 1 : at + taken])
            if any(sign and read_spans(first) for first, sign, _ in inside):
                report.doubt(Place(at + 1), f"a quoted cell runs on to line {at + taken}, over what looks like a row.")
        yield GridLine(at + 1, cells)
        at += taken


def _loosely(line: str, delimiter: str) -> list[str]:
    """The cells of a line whose quotes are a person's, not a spreadsheet's."""
    sign = re.escape(delimiter)
    cells = re.findall(rf'{sign}(?: *"((?:[^"]|"")*+)" *(?={sign}|$)|([^{sign}]*))', delimiter + line)
    return [quoted.replace('""', '"') or bare for quoted, bare in cells]
