"""Finds the rows in JSON or YAML of no known tool, and hands them on as grids."""

from collections.abc import Iterator

from rfyd.importing.assembly.die_inference import die_in
from rfyd.importing.assembly.raw_tables import RawTable
from rfyd.importing.layout.evidence import is_offered
from rfyd.importing.layout.grid import read_grid
from rfyd.importing.parsing.blocks import GridLine
from rfyd.importing.parsing.branches import Branch
from rfyd.importing.parsing.spans import read_spans
from rfyd.importing.report import ImportReport

_NAMES = ("display_name", "displayname", "title", "name")
_DICE = ("dice", "die", "formula", "roll")
_ROWS = ("rows", "entries", "results", "ranges", "items", "table", "tables", "data", "values", "options")


def read_branches(branch: Branch, report: ImportReport, in_row: bool = False) -> Iterator[RawTable]:
    """Every table at any depth. `in_row` is within a row of another, where a few texts are only its details."""
    raws = read_branch(branch, report) if len(branch.children) > 1 else []
    yield from (raw for raw in raws if is_offered(raw, report, among_prose=in_row))
    for child in branch.children:
        yield from read_branches(child, report, in_row or bool(raws)) if child.children else ()


def read_branch(branch: Branch, report: ImportReport, rolls: list[str] | None = None) -> list[RawTable]:
    """The branch's own rows. `rolls` are the fields that the player says hold them."""
    rows = list(_rows(branch, by_any_key=report.is_sure))
    has_words = any(cell[:1].isalpha() or " " in cell for _, row in rows for cell in row.values())
    if not has_words or (branch.is_list and any(map(_is_table, branch.children))):
        return []
    fields = list(dict.fromkeys(field for _, row in rows for field in row))
    lines = [GridLine(number, [row.get(field, "1" * (field == "weight")) for field in fields]) for number, row in rows]
    named = rolls or ["Roll", *["roll"] * any(read_spans(row.get("roll", "")) for _, row in rows)]
    keys = [at for at, field in enumerate(fields) if field in named]
    raws = read_grid([GridLine(0, fields), *lines], report, has_header=True, keys=keys)
    owner = branch.parent if branch.parent and _is_nameless(branch) else branch
    *parents, name = _names(branch) or [""]
    for raw in raws:
        raw.title, raw.group, raw.is_record = name, "/".join(parents[-2:]), not report.option("columns")
        raw.die = raw.die or die_in(_field(owner, _DICE) or _field(branch, _DICE))[0]
    return raws


def _is_table(item: Branch) -> bool:
    """Whether an item of a list holds rows, and is itself none."""
    keys = {field.key for field in item.children if field.text}
    return keys.isdisjoint(("roll", "range", "min", "weight")) and any(
        field.children and field.key.lower() in _ROWS for field in item.children
    )


def _rows(branch: Branch, by_any_key: bool) -> Iterator[tuple[int, dict[str, str]]]:
    """The items of a list, or the members of an object that are keyed by their rolls, or that give their odds."""
    keyed = [child for child in branch.children if not branch.is_list and read_spans(child.key)]
    shares = [float(child.text) for child in branch.children if child.text.replace(".", "", 1).isdecimal()]
    are_odds = by_any_key or (sum(map(bool, shares)) > 2 and round(sum(shares), 2) in (1, 100))
    if are_odds and len(shares) == len(branch.children) and not (keyed or branch.is_list):
        yield from ((child.first, {"Result": child.key, "weight": child.text}) for child in branch.children)
    elif len(keyed) > 1 or (by_any_key and not branch.is_list):
        for child in keyed or branch.children:
            yield child.first, {"Roll" if keyed else "Name": child.key, **_cells(child)}
    for child in branch.children if branch.is_list else ():
        if len(child.children) == 1 and not child.is_list and read_spans(child.children[0].key):
            yield child.first, {"Roll": child.children[0].key, **_cells(child.children[0])}
        elif cells := _cells(child):
            yield child.first, cells


def _cells(row: Branch) -> dict[str, str]:
    """A field of two numbers, as [1, 3] or {"min": 1, "max": 3}, is a range. Deeper ones are tables of their own."""
    cells = {"Result": row.text}
    for field in row.children:
        ends = [end.text for end in field.children[:3]]
        is_range = 0 < len(ends) < 3 and all(end.lstrip("-").isdecimal() for end in ends)
        if row.is_list or not (read_spans(field.key) or field.key in ("id", "_id")):
            cells[_heading(field)] = "-".join(ends) if is_range else field.text
    if "min" in cells and "max" in cells:
        cells["roll"] = "-".join(filter(None, (cells.pop(end).removesuffix(".0") for end in ("min", "max"))))
    return {field: text for field, text in cells.items() if text}


def _heading(field: Branch) -> str:
    return f"Result {field.key}" if field.parent and field.parent.is_list else field.key.replace("range", "roll")


def _field(branch: Branch, keys: tuple[str, ...]) -> str:
    fields = {} if branch.is_list else {child.key.lower(): child.text for child in branch.children[:50]}
    return next(filter(None, map(fields.get, keys)), "")


def _is_nameless(branch: Branch) -> bool:
    return not branch.parent or branch.parent.is_list or branch.key.lower() in _ROWS or bool(read_spans(branch.key))


def _names(branch: Branch) -> list[str]:
    """Its own name, after those of its parents. A row that holds a table lends it its result."""
    lent = next(iter(_cells(branch).values()), "") if read_spans(branch.key) and not branch.is_list else ""
    own = _field(branch, _NAMES) or (branch.key if not _is_nameless(branch) else lent * (not read_spans(lent)))
    return [*(_names(branch.parent) if branch.parent else []), *filter(None, [own[:200]])]
