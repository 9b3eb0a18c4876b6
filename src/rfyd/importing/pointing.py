"""The player points at a part of the source and says what it is. That part is then read as they say."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from rfyd.errors import NotUnderstood
from rfyd.importing.assembly.raw_tables import RawTable
from rfyd.importing.assembly.tables import tables_of
from rfyd.importing.layout.grid import read_grid
from rfyd.importing.layout.plain_list import read_text
from rfyd.importing.layout.records import read_branch
from rfyd.importing.layout.sheets import in_cells
from rfyd.importing.parsing.blocks import GridLine, TextLine
from rfyd.importing.parsing.spans import read_spans
from rfyd.importing.preview import FoundTable
from rfyd.importing.report import ImportReport
from rfyd.importing.source import Source, SourceLine, letters_of
from rfyd.names import pick, plural, shorten

WHATS = ("table", "columns", "rolls", "name")
_PLACE = re.compile(r"(?:(.+)!)?([A-Z]{0,2})([0-9]{0,7})(?: ?[-–:] ?([A-Z]{0,2})([0-9]{0,7}))?", re.IGNORECASE)
_COLUMNS = {letters_of(at): at for at in range(26 * 27)}
_EVERY_COLUMN = range(len(_COLUMNS))


class Area(NamedTuple):
    sheet: str
    lines: range
    columns: range = _EVERY_COLUMN

    def cells(self, source: Source) -> list[GridLine]:
        lines = sorted(source.sheets[self.sheet].items())
        found = (GridLine(at, self.of(line.cells)) for at, line in lines if at in self.lines)
        return [line for line in found if any(map(str.isalnum, "".join(line.cells)))]

    def of(self, cells: list[str]) -> list[str]:
        return cells[self.columns.start : self.columns.stop]

    def shares_lines(self, other: "Area") -> bool:
        return self.sheet == other.sheet and self.lines.start < other.lines.stop and other.lines.start < self.lines.stop


@dataclass
class Pointed:
    """One table, or one for each column, with all that the player has said of it."""

    area: Area
    said: dict[str, Area] = field(default_factory=dict)


def as_pointed(found: list[FoundTable], report: ImportReport, file_name: str) -> list[FoundTable]:
    """What the player pointed at takes the place of each table that was read from the same cells."""
    pointed: list[Pointed] = []
    for step in filter(None, map(str.strip, report.option("point").split("\n"))):
        typed, _, place = step.partition(" ")
        what, area = pick("thing to point at", typed, WHATS), _area(place.strip(), report.source)
        if what in ("table", "columns"):
            pointed = [each for each in pointed if not _overlap(each.area, area)]
            pointed.append(Pointed(area, {what: area}))
        else:
            read = [Pointed(_extent(each)) for each in found if each.took]
            target = _nearest([*reversed(pointed), *read], area) or Pointed(area._replace(columns=_EVERY_COLUMN))
            target.said[what] = area
            pointed += [] if target in pointed else [target]
    areas = [area for each in pointed for area in (each.area, *each.said.values())]
    found = [each for each in found if not any(_has_any(each, area, report.source) for area in areas)]
    for area in areas:
        report.drop_choices(area.sheet, area.lines)
    report.is_sure = True
    found += [table for each in pointed for table in _read(each, report, file_name)]
    sheets = list(report.source.sheets)
    return sorted(found, key=lambda each: (sheets.index(each.sheet), _extent(each).lines.start if each.took else 0))


def _area(place: str, source: Source) -> Area:
    lines = next(iter(source.sheets.values()), {})
    if place.startswith("/"):
        path = place.rstrip("/") + "/"
        under = [number for number, line in lines.items() if line.leaf and f"{line.leaf.path}/".startswith(path)]
        area = Area("", range(under[0], under[-1] + 1)) if under else None
    elif place and (found := _PLACE.fullmatch(place)):
        named, left, top, right, bottom = found.groups("")
        sheet = pick("sheet", named.strip("'"), source.sheets) if named else next(iter(source.sheets), "")
        rows = range(int(top), int(bottom or top) + 1) if top else range(2**30)
        columns = range(_COLUMNS[left.upper()], _COLUMNS[(right or left).upper()] + 1) if left else _EVERY_COLUMN
        area = Area(sheet, rows, columns)
    else:
        advice = "Give lines as 3-9, cells as B2:D9, or a path as /tides."
        raise NotUnderstood(f"“{shorten(place)}” is no place in the file.", advice=advice)
    if not area or not lines or not area.cells(source):
        raise NotUnderstood(f"The file holds nothing at {shorten(place)}.")
    return area


def _overlap(one: Area, other: Area) -> bool:
    return one.shares_lines(other) and not set(one.columns).isdisjoint(other.columns)


def _extent(found: FoundTable) -> Area:
    numbers = [number for number, _ in found.took if number]
    return Area(found.sheet, range(min(numbers), max(numbers) + 1))


def _nearest(tables: list[Pointed], area: Area) -> Pointed | None:
    """The table on these lines, or else the closest. One that the player made goes before one that was read."""

    def distance(each: Pointed) -> tuple[bool, int, bool]:
        gap = max(each.area.lines.start - area.lines[-1], 2 * (area.lines.start - each.area.lines[-1]), 0)
        return not each.said or gap > 5, gap, not _overlap(each.area, area)

    return min((each for each in tables if each.area.sheet == area.sheet), key=distance, default=None)


def _has_any(found: FoundTable, area: Area, source: Source) -> bool:
    if not found.took or not _extent(found).shares_lines(area):
        return False
    texts = {number: [cell.strip() for cell in cells] for number, cells in area.cells(source)}
    taken = ((at, text) for at, own in found.took if at in texts for text in own if any(map(str.isalpha, text)))
    return area.columns == _EVERY_COLUMN or any(text in texts[at] and text not in found.headings for at, text in taken)


def _read(pointed: Pointed, report: ImportReport, file_name: str) -> list[FoundTable]:
    source, report.sheet, given = report.source, pointed.area.sheet, report.options
    report.options = given | ({"columns": "split"} if "columns" in pointed.said else {"columns": "joined"})
    name, rolls = (area.cells(source) if (area := pointed.said.get(what)) else [] for what in ("name", "rolls"))
    lines = source.sheets[report.sheet]
    grid = [line for line in pointed.area.cells(source) if line.number not in dict(name) or len(line.filled()) > 1]
    if grid and lines[grid[0].number].leaf:
        raws = _in_branch([lines[each.number] for each in (grid[0], grid[-1])], [lines[at] for at, _ in rolls], report)
    else:
        raws = _in_lines(grid, rolls, pointed, report) if grid else []
    for raw in raws:
        raw.title = " ".join(cell for line in name for cell in line.filled()).strip("#*: ") or raw.title
        raw.other_lines += name + rolls
    found, report.options = tables_of(raws, report.sheet or file_name, report), given
    if not found:
        where = source.name_of(report.sheet, pointed.area.lines.start, min(pointed.area.lines[-1], max(lines)))
        raise NotUnderstood(f"Found no rows in {where}.")
    return found


def _in_branch(ends: list[SourceLine], rolls: list[SourceLine], report: ImportReport) -> list[RawTable]:
    """The smallest branch that holds both ends, or the one list of rows in that."""
    branch, last = ends[0].leaf, ends[1].leaf
    assert branch and last
    while branch.parent and (branch.last < last.first or not branch.children):
        branch = branch.parent
    while len(inner := [child for child in branch.children if child.children]) == 1 and not branch.is_list:
        branch = inner[0]
    leaves = [line.leaf for line in rolls if line.leaf]
    fields = [key for leaf in leaves for key in (leaf.key, leaf.parent.key if leaf.parent else "")]
    return read_branch(branch, report, fields)


def _in_lines(grid: list[GridLine], rolls: list[GridLine], pointed: Pointed, report: ImportReport) -> list[RawTable]:
    area, keys, lines = pointed.said.get("rolls"), list[int](), report.source.sheets[report.sheet]
    others = [line for line in grid if not area or line.number not in area.lines]
    if area and len(rolls) == 1 < len(rolls[0].cells) and others:  # they run along a row
        columns = zip(rolls[0].cells, *(area.of(lines[at].cells) for at, _ in others), strict=False)
        grid, keys = [GridLine(others[0].number, list(cells)) for cells in columns], [0]
    elif area and others and all(len(lines[at].cells) == 1 and read_spans(cells[0]) for at, cells in rolls):
        if len(others) != len(rolls):  # some PDFs give all the numbers, and then all the results
            raise NotUnderstood(f"{plural(len(rolls), 'roll')} cannot be paired with {plural(len(others), 'line')}.")
        grid = [GridLine(at, [roll[0], *cells]) for (_, roll), (at, cells) in zip(rolls, others, strict=True)]
        keys = [0]
    elif area and any(len(lines[at].cells) > len(cells) for at, cells in rolls):
        keys, own = list(range(len(rolls[-1].cells))), pointed.area.columns
        rest = (
            [cell for at, cell in enumerate(lines[number].cells) if at in own and at not in area.columns]
            for number, _ in grid
        )
        grid = [GridLine(at, area.of(lines[at].cells) + cells) for (at, _), cells in zip(grid, rest, strict=True)]
    elif all(len(line.cells) == 1 for line in grid):
        report.options |= {"numbers": "ranges"} if rolls else {}
        grid = in_cells([TextLine(at, cells[0]) for at, cells in grid], report, anyhow="columns" in pointed.said)
    if any(len(line.filled()) > 1 for line in grid):
        return read_grid(grid, report, keys=keys)
    report.options |= {"header": "no"} if "name" in pointed.said else {}
    return read_text([TextLine(line.number, "".join(line.cells)) for line in grid], report)
