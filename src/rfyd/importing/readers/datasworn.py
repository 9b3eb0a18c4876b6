"""Datasworn 0.0.10 and 0.1.0, both the compiled JSON and the YAML that it is built from."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from rfyd.importing.parsing import markup
from rfyd.importing.parsing.json_yaml import mapping, sequence, whole_number, words
from rfyd.importing.preview import FoundTable
from rfyd.importing.readers.stated_tables import label_of, ranged_row, ranged_table
from rfyd.importing.report import ImportReport
from rfyd.tables.model import Table, tidy_name
from rfyd.tables.placeholders import THIS_TABLE, reference, times_to_roll

_MACRO = re.compile(r"\{\{(\w+)[:>]([^{}]+)\}\}")
_MARKS = frozenset(("datasworn_version", "_id", "_source", "oracles", "oracle_type"))
_CONTAINERS = ("oracles", "contents", "collections")


class _Within(NamedTuple):
    """What a table inherits from the objects around it."""

    path: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    source: str = ""
    licence: str = ""


def read_datasworn(document: object, report: ImportReport) -> Iterator[FoundTable]:
    """Each table's group is as many of the names around it as tell it from its namesakes."""
    top = mapping(document)
    found = [] if _MARKS.isdisjoint(top) else list(_tables(top, _Within((words(top.get("_id")),)), report))
    paths = Counter(
        (each.table.name, names[-depth:]) for each, names in found for depth in range(1, min(len(names), 3) + 1)
    )
    for each, names in found:
        depth = next((depth for depth in (1, 2, 3) if paths[each.table.name, names[-depth:]] == 1), 1)
        yield replace(each, table=replace(each.table, group=tidy_name("/".join(names[-depth:]))))


def _tables(node: object, within: _Within, report: ImportReport) -> Iterator[tuple[FoundTable, tuple[str, ...]]]:
    within = _inside(found := mapping(node), within)
    rows = sequence(found.get("rows")) or (sequence(found.get("options")) if "truths" in within.path else [])
    if any("text" in row or "description" in row for row in map(mapping, rows)):
        yield from ((table, within.names[:-1]) for table in _table(found, rows, within, report))
    for key, child in found.items() or enumerate(sequence(node)):
        if key in ("features", "dangers") and any(mapping(row).keys() & {"min", "roll"} for row in sequence(child)):
            report.notice("", f"Left out the {key} of “{tidy_name(within.path[-1])}”: they are half of a Delve table.")
        if key != "rows" and child and isinstance(child, dict | list):
            path = within.path if key in _CONTAINERS else (*within.path, str(key))
            yield from _tables(child, within._replace(path=path), report)


def _inside(node: dict[str, Any], within: _Within) -> _Within:
    credit = mapping(node.get("_source")) or (node if "datasworn_version" in node else {})
    authors = [words(mapping(author).get("name")) for author in sequence(credit.get("authors"))]
    source = ", by ".join(filter(None, [words(credit.get("title")), ", ".join(filter(None, authors))]))
    names = (*within.names, name) if (name := markup.plain(words(node.get("name"))[:500])) else within.names
    return _Within(within.path, names, source or within.source, words(credit.get("license")) or within.licence)


def _table(node: dict[str, Any], rows: list[Any], within: _Within, report: ImportReport) -> list[FoundTable]:
    name = tidy_name(within.names[-1] if within.names else within.path[-1]) or "Oracle"
    own_id, placed = markup.oracle_id(words(node.get("_id"))) or "/".join(within.path), []
    for number, row in enumerate(map(mapping, rows), 1):
        where, bounds = f"row {number} of {own_id}", mapping(row.get("roll")) or row
        ends = [bounds.get("min"), bounds.get("max")]
        is_rolled = ends != [None, None] or words(row.get("roll"))
        placed.append(ranged_row(ends if is_rolled else None, _text(row, own_id), where, report))
        if any(mapping(roll).get("dice") for roll in sequence(row.get("oracle_rolls"))):
            report.doubt(where, "it asks for other dice than its oracle's own, which are used here.")
    head = Table(name, words(node.get("dice")) or "1d100", (), within.source, within.licence, aliases=(own_id,))
    return ranged_table(head, placed, report)


def _text(row: dict[str, Any], own_id: str) -> str:
    template = mapping(row.get("template"))
    keys = ("text", "text2", "text3") if "text" in row else ("summary",) if row.get("summary") else ("description",)
    written = " — ".join(filter(None, (words(template.get(key) or row.get(key)) for key in keys)))
    # A row that is nothing but links stands for their results. In a sentence, a link is only a name.
    stands_in = markup.only_links(written)
    rolled = set()

    def link(found: re.Match[str]) -> str:
        if stands_in and (oracle := markup.oracle_id(found[3])):
            rolled.add(oracle)
            return reference(oracle, found[2].lstrip("▶⏵"))
        return found[2]

    def macro(found: re.Match[str]) -> str:
        rolled.add(oracle := markup.oracle_id(found[2]) or found[2])
        return "" if found[1] == "table" else reference(oracle, label_of(oracle))

    text = markup.unformatted(_MACRO.sub(macro, markup.LINK.sub(link, written)).replace("\n\n", "<br>"))
    more = []
    for roll in map(mapping, sequence(row.get("oracle_rolls"))[:20]):
        oracle = markup.oracle_id(words(roll.get("oracle"))) or words(roll.get("oracle")) or own_id
        times = min(whole_number(roll.get("number_of_rolls")) or 1, 10)
        different = roll.get("duplicates") in (None, "reroll")  # the format's default
        if oracle == own_id and times_to_roll(text):
            if different:
                text = f"{text.rstrip('.:')}: {reference(THIS_TABLE, 'different results', str(times), different=True)}"
        elif oracle in rolled and times > 1 and stands_in and len(rolled) == 1:
            text = reference(oracle, label_of(oracle), str(times), different=different)
        elif times > (oracle in rolled):
            name = THIS_TABLE if oracle == own_id else oracle
            more.append(reference(name, label_of(oracle), str(times - (oracle in rolled)), different=different))
    return f"{text} ({'; '.join(more)})".strip() if more else text
