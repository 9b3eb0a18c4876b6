"""A monster on each row: of a workbook, a CSV file, or a table inside a text."""

import re
from collections.abc import Iterable, Sequence

from rfyd.importing.limits import MAX_COLUMNS
from rfyd.importing.parsing.blocks import GridLine
from rfyd.importing.statblocks.figures import Found
from rfyd.importing.statblocks.monster_names import name_before
from rfyd.importing.statblocks.records import block_of, field_named

# The Black Hack's table as it is pasted from its PDF, with nothing but spaces between the cells.
_PASTED_HEADER = re.compile(r"(?i)(?:# )?(?:creature|monster|name) hd actions (?:and|&) specials?")
_PASTED_ROW = re.compile(r"([A-Z][^\d.:]{1,40}) ([0-9]{1,2}(?: to [0-9]{1,2}|-[0-9]{1,2})?) ([^a-z(].*)")


def read_rows(rows: Iterable[GridLine], found: Found, title: str = "") -> list[int]:
    """The rows that were taken. A header holds until the next, and a row with no name is called `title`."""
    taken, columns = [], dict[str, int]()
    for line, cells in rows:
        if header := columns_of(cells):
            columns = header
            found.claims[found.sheet, line] += [cells[at] for at in columns.values()]
        elif columns and sum(bool(cell.strip()) for cell in cells) > 1:
            values = {field: cells[at] for field, at in columns.items() if at < len(cells)}
            taken.append(line)
            if block := block_of(values.pop("name", title), line, values):
                found.add(block)
            else:
                found.skip([line])
    return taken


def columns_of(cells: Sequence[str]) -> dict[str, int]:
    """Where each field stands, if this row heads a list of monsters."""
    columns = {field: at for at, cell in reversed(list(enumerate(cells[:MAX_COLUMNS]))) if (field := field_named(cell))}
    if any(re.search("[0-9]", re.sub(r"\([^()]*\)|(?i:thac0)", "", cells[at])) for at in columns.values()):
        return {}
    keys = columns.keys()
    if 0 not in columns.values() and keys & {"ac", "aac"}:
        columns.setdefault("name", 0)
    has_more = keys & {"ac", "aac"} or ("name" in keys and keys - {"name", "hd", "hp", "level"})
    return columns if has_more and (keys & {"hd", "hp"} or keys >= {"level", "ac"}) else {}


def take_tables(raw: list[str], lines: list[str], found: Found) -> None:
    """Reads the tables of monsters in plain `lines`, and leaves blank lines in their place."""
    tables: list[list[GridLine]] = [[]]
    is_pasted = False
    for number, line in enumerate(lines, 1):
        if _PASTED_HEADER.fullmatch(line):
            is_pasted = True
            tables.append([GridLine(number, ["Creature", "HD", "Actions"])])
        elif "\t" in line:
            if is_pasted or (lines[number : number + 1] == [""] and "-" in raw[number]):  # a rule makes it a header
                tables.append([])
            is_pasted = False
            tables[-1].append(GridLine(number, line.split("\t")))
        elif is_pasted and (row := _PASTED_ROW.fullmatch(line)):
            tables[-1].append(GridLine(number, list(row.groups())))
        elif is_pasted and line[:2] != "# " and len(tables[-1]) > 1 and len(tables[-1][-1].cells[2]) < 400:
            tables[-1][-1].cells[2] += f" {line}"  # the rest of the row above
        elif line and tables[-1]:
            is_pasted = False
            tables.append([])
    for rows in (rows for rows in tables if rows and columns_of(["", *rows[0].cells])):
        top, header = rows[0]
        if field_named(header[0]) not in ("", "name") and len(rows[-1].cells) == len(header) + 1:
            header.insert(0, "Name")  # the names' column has a blank heading
        title = name_before("\n".join([*lines[max(0, top - 20) : top - 1], ""])).text
        if taken := read_rows(rows, found, title):
            for number in (top, *taken):
                lines[number - 1] = ""
