"""The part of an import's source that is drawn at one time, since a whole file would make the page slow."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from rfyd.importing.parsing.branches import Branch
from rfyd.importing.source import Source, SourceLine, letters_of
from rfyd.names import shorten

LINES, COLUMNS, CHARACTERS = 100, 100, 200


class Cell(NamedTuple):
    text: str
    mark: str  # blank for a cell that holds no word or number


class Row(NamedTuple):
    """A line, or a branch of JSON, which has no cells and stands for all of the lines in it."""

    id: str
    first: int
    last: int
    path: str
    cells: list[Cell]
    is_whole: bool = True  # it is not cut into the window's columns


class Window(NamedTuple):
    sheet: str
    rows: list[Row]
    columns: dict[int, str]  # the letters of each, and none unless the lines have cells
    more_columns: int
    earlier: int | None  # the line at which the window before this one starts
    later: int | None
    last_line: int


def source_window(source: Source, sheet: str, line: str) -> Window:
    """From `line` on, as the player typed it. A sheet or a line that the source lacks gives the nearest."""
    sheet = sheet if sheet in source.sheets else next(iter(source.sheets), "")
    lines = source.sheets.get(sheet, {})
    numbers = sorted(lines)
    start = bisect_left(numbers, int(line) if line.isdecimal() and len(line) < 10 else 0)
    start = start if start < len(numbers) else max(0, len(numbers) - LINES)
    shown = {number: lines[number] for number in numbers[start : start + LINES]}
    # In a note, prose stands between grids, and runs across their columns.
    grid = {number: each for number, each in shown.items() if sheet or len(each.cells) > 1}
    filled = sorted({at for each in grid.values() for at, cell in enumerate(each.cells) if cell.strip()})
    columns = {at: letters_of(at) for at in filled[:COLUMNS]}
    rows: list[Row] = []
    seen: set[Branch] = set()
    for number, each in shown.items():
        rows += reversed(list(_new_branches(each.leaf, seen)))
        cells = [_cell(each, at) for at in (columns if number in grid else [0])]
        rows.append(Row(str(number), number, number, each.leaf.path if each.leaf else "", cells, number not in grid))
    earlier = numbers[max(0, start - LINES)] if start else None
    later = numbers[start + LINES] if start + LINES < len(numbers) else None
    return Window(sheet, rows, columns, len(filled) - len(columns), earlier, later, max(numbers, default=0))


def _cell(line: SourceLine, at: int) -> Cell:
    text = line.cells[at] if at < len(line.cells) else ""
    is_marked = at < len(line.marks) and any(map(str.isalnum, text))
    return Cell(shorten(text, CHARACTERS), line.marks[at] if is_marked else "")


def _new_branches(leaf: Branch | None, seen: set[Branch]) -> Iterator[Row]:
    """Those that hold this leaf and have no row yet, innermost first."""
    branch = leaf.parent if leaf else None
    while branch and branch not in seen:
        seen.add(branch)
        yield Row(f"branch-{len(seen)}-{branch.first}", branch.first, branch.last, branch.path, [])
        branch = branch.parent
