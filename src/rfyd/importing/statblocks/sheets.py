"""A monster on each row: of a workbook, a CSV file, or a table inside a text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import islice

from rfyd.errors import NotUnderstood
from rfyd.importing.statblocks.figures import Found, check_count
from rfyd.importing.statblocks.labels import SPELLINGS
from rfyd.importing.statblocks.records import block_of, field_named
from rfyd.names import shorten

MAX_COLUMNS = 200
_HEADER_WITHIN = 20  # rows, since a title or a note may stand above it
_ROW = r"[^\t\n]*+\t[^\n]*+"
# A blank line stands where Markdown's rule was. After one, a row with no figure in it heads another table.
_WITH_A_FIGURE = r"(?=[^\n]*?\t[^\t\n]{0,9}(?<![Cc])[0-9]|[0-9]++(?!d))"
_TABLE = re.compile(rf"^{_ROW}(?:\n(?:\n{_WITH_A_FIGURE})?{_ROW})++", re.MULTILINE)
_LABEL = re.compile("|".join(SPELLINGS.values()), re.IGNORECASE)
# The Black Hack's table as it is pasted from its PDF, with nothing but spaces between the cells.
_PASTED_TABLE = re.compile(
    r"(?im)^(?:# )?(?:creature|monster|name) hd actions (?:and|&) specials?((?:\n\n?(?!# )[^\t\n]++)++)"
)
_PASTED_ROW = re.compile(r"([A-Z][^\d.:]{1,40}) ([0-9]{1,2}(?: to [0-9]{1,2}|-[0-9]{1,2})?) ([^a-z(].*)")


def blocks_in_rows(rows: Iterable[tuple[int, Sequence[str]]]) -> Found:
    """Each row comes with its line. A header holds for the rows under it, until the next header."""
    found, columns = Found([], []), dict[str, int]()
    for line, cells in rows:
        if header := _columns(cells):
            columns = header
        elif columns and sum(bool(cell.strip()) for cell in cells[:MAX_COLUMNS]) > 1:
            values = {field: cells[at] for field, at in columns.items() if at < len(cells)}
            name = values.pop("name", "")
            if block := block_of(name, line, values):
                found.blocks.append(block)
                check_count(len(found.blocks))
            else:
                found.skipped.append(f"Line {line}: “{shorten(name)}” has no Hit Dice or Hit Points. Skipped.")
    return found


def blocks_in_csv(text: str) -> Found | None:
    """None where no header of a sheet of monsters stands near the top."""
    start = text[:20_000].split("\n")[:_HEADER_WITHIN]
    for delimiter in ",;\t":
        # In a text with a table in it, the header is not the first row.
        top = start if delimiter != "\t" else list(islice(filter(str.strip, start), 1))
        if any(_columns(line.replace('"', "").split(delimiter)) for line in top):
            reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != "\t")
            try:
                return blocks_in_rows((reader.line_num, cells) for cells in reader)
            except csv.Error as error:
                raise NotUnderstood(f"The sheet is broken at line {reader.line_num}: {error}.") from error
    return None


def take_tables(text: str) -> tuple[Found, str]:
    """The monsters in the tables of a plain text, and the text with blank lines in their place."""
    found, offset, line = Found([], []), 0, 1

    def take(table: re.Match[str]) -> str:
        nonlocal offset, line
        line, offset = line + text.count("\n", offset, table.start()), table.start()
        rows = [row.split("\t", MAX_COLUMNS) for row in table[0].split("\n")]
        if field_named(rows[0][0]) not in ("", "name") and len(rows[-1]) == len(rows[0]) + 1:
            rows[0].insert(0, "Name")  # the names' column has a blank heading
        if not _columns(rows[0]):
            return _labelled(rows) or table[0]
        found.extend(blocks_in_rows(enumerate(rows, line)))
        return "\n" * (len(rows) - 1)

    text = _PASTED_TABLE.sub(_with_tabs, text)
    return found, _TABLE.sub(take, text)


def _columns(cells: Sequence[str]) -> dict[str, int]:
    """Where each field stands, if this row heads a list of monsters."""
    cells, columns = cells[:MAX_COLUMNS], dict[str, int]()
    for at, cell in enumerate(cells):
        if field := field_named(cell):
            columns.setdefault(field, at)
    if not (columns.keys() & {"hd", "hp"} or columns.keys() >= {"level", "ac"}):
        return {}
    if any(re.search("[0-9]", re.sub(r"\([^()]*\)|(?i:thac0)", "", cells[at])) for at in columns.values()):
        return {}
    if "name" not in columns and 0 not in columns.values() and columns.keys() & {"ac", "aac"}:
        columns["name"] = 0
    return columns if "name" in columns and columns.keys() - {"name", "hd", "hp", "level"} else {}


def _labelled(rows: list[list[str]]) -> str:
    """A table of AC and HD with no names in it becomes labelled lines, which take their name from the text above."""
    header, *body = rows
    fields = set(map(field_named, header))
    if not (fields & {"ac", "aac"} and fields & {"hd", "hp"}):
        return ""
    labelled = (
        "; ".join(
            f"{label}: {cell}" for label, cell in zip(header, row, strict=False) if cell and _LABEL.fullmatch(label)
        )
        for row in body
    )
    return "\n".join(["", *labelled])


def _with_tabs(table: re.Match[str]) -> str:
    """A line that starts no row is the rest of the one above. It leaves a line of one cell, to keep the numbering."""
    rows = ["Creature\tHD\tActions and Specials"]
    last = 0
    for line in table[1].split("\n")[1:]:
        if row := _PASTED_ROW.fullmatch(line):
            last = len(rows)
            rows.append("\t".join(row.groups()))
        else:
            rows[last] += f" {line}" if last and len(rows[last]) < 400 else ""
            rows.append("\t")
    return "\n".join(rows)
