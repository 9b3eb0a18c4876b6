"""The file as its parser saw it: lines, cells, or the values of JSON. All that is said of a file points into this."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rfyd.importing.parsing.blocks import GridLine, TextLine
from rfyd.importing.parsing.branches import Branch

Mark = Literal["used", "partly", "unused"]


class Why(NamedTuple):
    """Why a line is in no table. What is `expected`, such as a note's prose, is listed but is no warning."""

    reason: str
    expected: bool = True


HEADING = Why("it is a heading")


@dataclass(slots=True)
class SourceLine:
    cells: list[str]
    why: Why | None = None
    leaf: Branch | None = None  # where it is a value of JSON or YAML
    marks: list[Mark] = field(default_factory=list)  # for each cell, once the account is made


class Source:
    def __init__(self) -> None:
        self.sheets: dict[str, dict[int, SourceLine]] = {}  # only a workbook's have names
        self.in_known_format = False

    def add(self, sheet: str, lines: Iterable[TextLine | GridLine], why: Why | None = None) -> None:
        """Where a line is added again, as a comment on it is, it gains cells."""
        known = self.sheets.setdefault(sheet, {})
        for number, content in lines:
            cells = [content] if isinstance(content, str) else content
            if number in known:
                known[number] = SourceLine(known[number].cells + cells, known[number].why or why)
            elif any(map(str.strip, cells)):
                known[number] = SourceLine(cells, why)

    def add_leaves(self, leaves: Iterable[Branch]) -> None:
        self.sheets[""] = {leaf.first: SourceLine([leaf.text], leaf=leaf) for leaf in leaves if leaf.text.strip()}

    def name_of(self, sheet: str, first: int, last: int = 0, column: int = 0) -> str:
        """Such as “line 3”, “rows 2 to 9 of Loot” or “/tides/rows/0”."""
        if (line := self.sheets.get(sheet, {}).get(first)) and line.leaf:
            return f"{line.leaf.path} and on" if last > first else line.leaf.path
        if last > first:
            return f"rows {first} to {last} of {sheet}" if sheet else f"lines {first} to {last}"
        return f"cell {sheet}!{letters_of(column)}{first}" if sheet else f"line {first}"


def letters_of(column: int) -> str:
    """A for the first, as in a spreadsheet."""
    return (letters_of(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)
