"""Excel and OpenDocument workbooks. Only the values that were saved are read: no formula is ever worked out."""

import io
import re
import struct
import zipfile
import zlib
from datetime import date

from rfyd.errors import NotUnderstood
from rfyd.importing.limits import MAX_CELLS, limit, too_big
from rfyd.tables.model import MAX_BYTES

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]{1,3})(\d{1,10})["'][^<>]*(?<!/)>""")
_SHARED_CELL = re.compile(rb"""\st=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,9})<""")
_SHARED_STRING = re.compile(rb"<(?:\w+:)?si[\s>/]")
_ODS_TAG = re.compile(rb"<(?:\w+:)?(table|table-row|(?:covered-)?table-cell)(?=[\s/>])([^<>]*)>")
_ODS_REPEATS = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d{1,12})""")
_ODS_SPACES = re.compile(rb"""\stext:c=["'](\d{1,12})""")
_XLS_SIZE = re.compile(rb"\x00\x02\x0e\x00(.{12})\x00\x00", re.DOTALL)  # a sheet's DIMENSIONS record
_CELLS = "cells, counting the empty ones between the others"
_UNREADABLE = "This is not a workbook that rfyd can read. Save it as .xlsx or as CSV, with no password."


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OFFICE))


def sheets_of(data: bytes) -> list[tuple[str, list[list[str]]]]:
    """Each sheet's name and rows."""
    _check_size(data)
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        sheets = [
            (sheet.name, sheet.to_python(skip_empty_area=False), sheet.merged_cell_ranges or [])
            for sheet in map(book.get_sheet_by_name, names)
        ]
    except (CalamineError, OSError, ValueError, OverflowError) as error:
        raise NotUnderstood(_UNREADABLE) from error
    texts = [[[_text(value) for value in row] for row in rows] for _, rows, _ in sheets]
    cells = characters = 0
    for rows, (_, _, merges) in zip(texts, sheets, strict=True):
        # A cell that is merged downward belongs to each row beside it. Rows with nothing else are only its height.
        filled = list(map(any, rows))
        for (top, column), (bottom, _) in merges:
            if top < len(rows) and column < len(rows[top]):
                below = range(top + 1, min(bottom + 1, len(rows)))
                cells, characters = cells + len(below), characters + len(below) * len(rows[top][column])
                limit(cells, MAX_CELLS, "cells")
                if characters > MAX_BYTES:
                    raise too_big("once it is unpacked")
                for at in filter(filled.__getitem__, below):
                    rows[at][column] = rows[top][column]
    return list(zip(names, texts, strict=True))


def _check_size(data: bytes) -> None:
    """The library lays each sheet out in full and copies a shared text into every cell, so both are measured first."""
    if data.startswith(_OLD_OFFICE):
        sizes = (struct.unpack("<IIHH", record) for record in _XLS_SIZE.findall(data))
        cells = sum(rows * columns for _, rows, _, columns in sizes if rows <= 65_536 and columns <= 256)
        limit(cells, MAX_CELLS, _CELLS)
        return
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise too_big("once it is unpacked")
            parts = {each.filename.lower(): archive.open(each).read(MAX_BYTES) for each in archive.infolist()}
    except (zipfile.BadZipFile, zlib.error, ValueError, RuntimeError, EOFError, OSError) as error:
        raise NotUnderstood(_UNREADABLE) from error
    if "xl/workbook.xml" in parts:
        cells, characters = _xlsx_size(parts)
    elif b":spreadsheet" in parts.get("content.xml", b""):
        cells, characters = _ods_size(parts["content.xml"])
    else:
        raise NotUnderstood(_UNREADABLE)
    limit(cells, MAX_CELLS, _CELLS)
    if characters > MAX_BYTES:
        raise too_big("once it is unpacked")


def _xlsx_size(parts: dict[str, bytes]) -> tuple[int, int]:
    lengths = [len(string) for string in _SHARED_STRING.split(parts.get("xl/sharedstrings.xml", b""))[1:]]
    cells = characters = 0
    for part in parts.values():
        rows, columns = 0, {b"A"}
        for cell in _FILLED_CELL.finditer(part):
            rows = max(rows, int(cell[2]))
            columns.add(cell[1].upper())
        cells += rows * max(sum((letter - 64) * 26**at for at, letter in enumerate(name[::-1])) for name in columns)
        characters += sum(lengths[at] for at in map(int, _SHARED_CELL.findall(part)) if at < len(lengths))
    return cells, characters


def _ods_size(content: bytes) -> tuple[int, int]:
    """One tag may stand for a million equal rows or cells. Those that are empty and come last cost nothing."""
    tags = list(_ODS_TAG.finditer(content))
    spaces = sum(map(int, _ODS_SPACES.findall(content)))
    cells = characters = row = rows = column = height = width = 0
    for tag, end in zip(tags, [*(tag.start() for tag in tags[1:]), len(content)], strict=False):
        repeats = int(found[1]) if (found := _ODS_REPEATS.search(tag[2])) else 1
        if tag[1] == b"table":
            cells, row, height, width = cells + height * width, 0, 0, 0
        elif tag[1] == b"table-row":
            row, rows, column = row + repeats, repeats, 0
        else:
            column += repeats
            if b"value" in tag[2]:
                height, width = row, max(width, column)
                characters += rows * repeats * (end - tag.end() + (spaces if rows * repeats > 1 else 0))
    return cells + height * width, characters + spaces


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    return value.isoformat()[:10] if isinstance(value, date) else str(value)
