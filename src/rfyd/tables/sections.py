"""A Markdown file as its `##` sections, and a section as a table, whether it is typed as one or as a plain list."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rfyd.errors import NotUnderstood, Refusal
from rfyd.names import one_line
from rfyd.tables import own_format
from rfyd.tables.model import Row, Table, notation, tidy_name

_HEADING = re.compile(r" {0,3}(#{1,6})(?!#)\s*([^\s#].*)")
_ITEM = re.compile(r"\s*(?:[-*+•–](?:\s+|$)|\d{1,4}[.)]\s+)(.*)")
_RULE = re.compile(r"[\s|:*_-]{3,}")


class Section(NamedTuple):
    heading: str
    body: str
    line: int = 0  # of the heading, in its file


def split(text: str, level: int = 2, first_line: int = 1) -> list[Section]:
    """The sections at this level of heading. The first has no heading, and holds whatever comes before them."""
    found: list[tuple[str, list[str], int]] = [("", [], first_line - 1)]
    in_code = False
    for number, line in enumerate(re.split("\r\n?|\n", text), first_line):
        in_code ^= line.lstrip().startswith("```")
        if not in_code and (heading := _HEADING.fullmatch(line)) and len(heading[1]) == level:
            found.append((one_line(heading[2]).rstrip(" #:").strip("*_").rstrip(":"), [], number))
        else:
            found[-1][1].append(line.rstrip())
    return [Section(heading, "\n".join(lines).rstrip(), line) for heading, lines, line in found]


def items(body: str) -> list[str]:
    """A list's items. Where some lines have a bullet or a number, the others only comment, or go on with an item."""
    return [text for _, text in indented_items(body)]


def indented_items(body: str) -> list[tuple[int, str]]:
    """The same, each with how far it is indented."""
    if not has_bullets(body):
        return [(0, line.strip()) for line in _unruled(body) if line.strip()]
    found, goes_on = list[tuple[int, list[str]]](), False
    for line in (line.expandtabs(4) if line[:1] == "\t" else line for line in _unruled(body)):
        if item := _ITEM.fullmatch(line):
            found.append((len(line) - len(line.lstrip()), [item[1].strip()]))
        elif goes_on and line.strip():
            found[-1][1].append(line.strip())
        goes_on = bool(item or (goes_on and line.strip()))
    return [(indent, text) for indent, parts in found if (text := " ".join(parts).strip())]


def has_bullets(body: str) -> bool:
    return any(map(_ITEM.fullmatch, _unruled(body)))


def _unruled(body: str) -> list[str]:
    return [line for line in body.split("\n") if not _RULE.fullmatch(line)]


def as_list(results: Sequence[str]) -> str:
    return "\n".join(f"- {one_line(result)}" for result in results)


def as_body(table: Table) -> str:
    """A plain list where every row is as likely as the next, and otherwise a Markdown table."""
    if table.die == f"1d{len(table.rows)}" and all(
        (row.min, row.max) == (at, at) and "\n" not in row.text for at, row in enumerate(table.rows, 1)
    ):
        return as_list([row.text for row in table.rows])
    return own_format.write_tables([table]).partition("\n\n")[2].strip()


def table_of(section: Section, collection: str) -> Table | None:
    """None for a section with no rows. A mistake is refused with its line."""
    name, lines = tidy_name(section.heading), section.body.split("\n")
    rows = [line if line.lstrip().startswith("|") else "" for line in lines]
    if any(rows) and _starts_with_a_die(rows):
        text = "\n".join([f"## {name}", *rows])
        try:
            table = own_format.read(text, collection)[0]
        except Refusal:  # again at its place in the file, so that the refusal names the right line
            table = own_format.read("\n" * max(0, section.line - 1) + text, collection)[0]
        return replace(table, source="", licence="")
    results = list(_cells(rows, section.line)) if any(rows) else items(section.body)
    if not results:
        return None
    numbered = tuple(Row(at, at, result) for at, result in enumerate(results, 1))
    return Table(name, f"1d{len(results)}", numbered, collection=collection, key=f"{collection}/{name}")


def _starts_with_a_die(rows: list[str]) -> bool:
    try:
        return bool(notation(next(filter(None, rows)).strip().strip("|").partition("|")[0].strip()))
    except Refusal:
        return False


def _cells(rows: list[str], heading_line: int) -> Iterator[str]:
    """The results of a table that names no die: its one column, or the one beside its numbers."""
    for at, row in [(at, row) for at, row in enumerate(rows, 1) if row and not _RULE.fullmatch(row)][1:]:
        *others, result = (cell.strip() for cell in re.split(r"(?<!\\)\|(?![^\[]{0,200}\]\])", row.strip().strip("|")))
        if others and not (len(others) == 1 and others[0].isdecimal()):
            raise NotUnderstood(
                f"Line {heading_line + at}: A table with ranges starts with its die, as in “| d6 | Result |”."
            )
        yield result
