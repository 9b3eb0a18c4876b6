"""rfyd's own format, a plain Markdown table. This reader guesses nothing: what it cannot read, it refuses."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rfyd.errors import NotAllowed, NotUnderstood, Refusal
from rfyd.names import shorten
from rfyd.tables.model import MAX_BYTES, MAX_ROWS, Row, Table, notation, tidy_name, with_keys

_SPAN = re.compile(r"(-?[0-9]{1,15})(?:(?: ?- ?| to )(-?[0-9]{1,15}))?")
_DASHES = str.maketrans("−–—‐‑‒", "------")
# The pipe of [[Birds|a bird]] parts no cells.
_CELL = re.compile(r"((?:\[\[[^\[\]]{1,1000}+\]\]|\\.|[^|\\]|\\$)*+)(?:\||$)")
_RULE = re.compile(r"\|(?: *+:?-++:? *+\|?){2,}")
_ESCAPE = re.compile(r"\\([\\|<])|<br>")


class _Column(NamedTuple):
    name: str
    die: str
    rows: list[Row]
    lines: list[int]


def write(tables: Sequence[Table]) -> str:
    """Tables of one collection, as text that `read` gives back."""
    first = tables[0]
    lines = ["---", f"source: {first.source}".rstrip(), f"licence: {first.licence}".rstrip(), "---"]
    if first.collection:
        lines.append(f"# {first.collection}")
    return "\n".join([*lines, "", write_tables(tables)])


def write_tables(tables: Sequence[Table]) -> str:
    """The tables alone, without their collection and credit."""
    return "\n".join(map(_written, tables))


def _written(table: Table) -> str:
    rows = (f"| {row.span} | {_escaped(row.text)} |" for row in table.rows)
    return "\n".join([f"## {table.name}", "", f"| {table.die} | Result |", "|---|---|", *rows, ""])


def read(text: str, collection: str = "My tables", *, columns: bool = False) -> list[Table]:
    """Every table in the text. `collection` serves where the text has no `# Title`.

    With `columns`, a table may have several columns of results. Each becomes a table, named by its heading.
    """
    return read_with_lines(text, collection, columns=columns)[0]


def read_with_lines(text: str, collection: str, *, columns: bool = False) -> tuple[list[Table], list[list[int]]]:
    """The tables, and for each the line of each of its rows."""
    if len(text) > MAX_BYTES:
        raise NotAllowed(f"A file of tables holds at most {MAX_BYTES // 10**6} MB.")
    lines = re.split("\r\n?|\n", text.removeprefix("\ufeff"))
    facts, start = front_matter(lines)
    found: list[_Column] = []
    current: list[_Column] = []
    name, count = "", 0
    for number, line in _content(lines, start):
        try:
            if line.startswith("## "):
                if name:
                    raise NotUnderstood(f"“{name}” has no table under it.")
                name = tidy_name(line[3:])
            elif line.startswith("# ") and not (found or name):
                collection = tidy_name(line[2:])
            elif name:
                die, *headings = _cells(line, None if columns else 2)
                names = [tidy_name(heading) or name for heading in headings] if len(headings) > 1 else [name]
                found += (current := [_Column(each, notation(die), [], []) for each in names])
                name = ""
            elif not found:
                raise NotUnderstood("A table starts with its name, as in “## Weather”.")
            elif current[0].rows or not _RULE.fullmatch(line):
                span, *cells = _cells(line, len(current) + 1)
                for column, cell in zip(current, cells, strict=True):
                    column.rows.append(_row(span, cell))
                    column.lines.append(number)
                count += len(cells)
        except Refusal as refusal:
            raise NotUnderstood(f"Line {number}: {refusal}") from refusal
        if count > MAX_ROWS:
            raise NotAllowed(f"A file of tables holds at most {MAX_ROWS:,} rows.")
    if empty := name or next((each.name for each in found if all(row.min is None for row in each.rows)), ""):
        raise NotUnderstood(f"“{empty}” has no row to roll. Write one such as “| 1-3 | Rain |”.")
    if not found:
        raise NotUnderstood("There is no table here. A table starts with its name, as in “## Weather”.")
    source, licence = facts.get("source", ""), facts.get("licence", facts.get("license", ""))
    tables = (Table(each.name, each.die, tuple(each.rows), source, licence) for each in found)
    return with_keys(tables, collection), [each.lines for each in found]


def front_matter(lines: Sequence[str]) -> tuple[dict[str, str], int]:
    """The `key: value` lines between two `---` at the top, and the index of the first line after them."""
    if lines and lines[0].strip() == "---":
        for end, line in enumerate(lines[1:200], 1):
            if line.strip() == "---":
                pairs = (each.partition(":") for each in lines[1:end])
                return {key.lower(): value.strip() for key, colon, value in pairs if colon}, end + 1
    return {}, 0


def _content(lines: Sequence[str], start: int) -> Iterator[tuple[int, str]]:
    return ((number, line.strip()) for number, line in enumerate(lines[start:], start + 1) if line.strip())


def _cells(line: str, count: int | None) -> list[str]:
    cells = [cell.strip() for cell in _CELL.findall(line.removeprefix("|"))][:-1] if line.startswith("|") else []
    if len(cells) < 2 or count not in (None, len(cells)):
        shape = "two cells, as in “| 1-3 | Rain |”" if count in (None, 2) else f"{count} cells, as its header has"
        raise NotUnderstood(f"A row has {shape}. Write a pipe inside a result as \\|.")
    return cells


def _row(span: str, escaped: str) -> Row:
    text = _ESCAPE.sub(lambda found: found[1] or "\n", escaped)
    if not span:
        return Row(None, None, text)
    found = _SPAN.fullmatch(span.translate(_DASHES))
    if not found:
        raise NotUnderstood(f"“{shorten(span)}” is no number or range. Write 3, 1-4 or 96-100.")
    # Books print the top of a d100 as 00, and that of a d1000 as 000.
    low, high = (10 ** len(end) if re.fullmatch("00+", end) else int(end) for end in (found[1], found[2] or found[1]))
    if low > high:
        raise NotUnderstood(f"The range “{span}” runs backwards{': 00 is 100' if span.startswith('00') else ''}.")
    return Row(low, high, text)


def _escaped(text: str) -> str:
    return re.sub(r"[\\|]|<(?=br>)", r"\\\g<0>", text).replace("\n", "<br>")
