"""The custom tables of two apps for Mythic: GME Adventures' JSON, and the Mythic GME app's JSON, CSV and PSV."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from rfyd.importing.assembly.die_inference import infer
from rfyd.importing.layout.delimited import records
from rfyd.importing.limits import limit
from rfyd.importing.parsing.json_yaml import mapping, sequence, whole_number, words
from rfyd.importing.parsing.markup import unformatted
from rfyd.importing.parsing.spans import Span
from rfyd.importing.preview import FoundTable
from rfyd.importing.readers.stated_tables import (
    even_list,
    label_of,
    range_of,
    ranged_row,
    ranged_table,
    weighted_tables,
)
from rfyd.importing.report import ImportReport, Place, Where
from rfyd.tables.model import MAX_ROWS, Table, tidy_name
from rfyd.tables.placeholders import reference

Entries = list[tuple[Where, dict[str, Any]]]

TABLE_TYPE = re.compile(r"\s*table_type\s*:\s*(?:meaning-table|event-focus)\s*", re.IGNORECASE)
_CSV_HEADER = re.compile(r'"?range_start"?,"?range_end"?,"?result"?(?:,|$)', re.IGNORECASE)
_PSV_LINE = re.compile(r"\s*([0-9]{1,6})\s*\|([^|]*)(?:\|(.*))?")


def mythic_tables(documents: list[object]) -> list[dict[str, Any]]:
    listed = (sequence(document) or sequence(mapping(document).get("tables")) or [document] for document in documents)
    return [each for tables in listed for each in map(mapping, tables) if _is_table(each)]


def _is_table(document: dict[str, Any]) -> bool:
    entries = sequence(document.get("entries"))
    if entries and all(isinstance(entry, str) for entry in entries):
        return "id" in document
    return any("result" in entry and ("range" in entry or "weight" in entry) for entry in map(mapping, entries))


def read_mythic(documents: list[dict[str, Any]], report: ImportReport) -> Iterator[FoundTable]:
    limit(sum(len(document["entries"]) for document in documents), MAX_ROWS, "rows")
    for document in documents:
        own_id = words(document.get("id"))
        name = tidy_name(words(document.get("displayName") or document.get("name")) or label_of(own_id)) or "Table"
        aliases, entries = (own_id,) if own_id else (), document["entries"]
        if isinstance(entries[0], str):  # GME Adventures rolls its second word on `entries2`, where a table has that
            second = even_list(f"{name} 2", sequence(document.get("entries2")))
            first = even_list(f"{name} 1" if second.entries else name, entries, aliases)
            yield from weighted_tables([first, second] if second.entries else [first], None, report)
        else:
            placed: Entries = [(f"entry {at} of “{name}”", mapping(each)) for at, each in enumerate(entries, 1)]
            head = Table(name, "", (), words(document.get("source")), aliases=aliases)
            yield from _table(document, placed, head, report)


def _table(document: dict[str, Any], entries: Entries, head: Table, report: ImportReport) -> list[FoundTable]:
    weights = [0 if each.get("disabled") is True else whole_number(each.get("weight")) or 1 for _, each in entries]
    by_weight = max(weights, default=0) > 1 and document.get("tableType") != "event-focus"
    links, placed, top = [] if by_weight else sequence(document.get("tableRollOn")), [], 0
    for (where, entry), weight in zip(entries, weights, strict=True):
        ends = [top + 1, top := top + max(weight, 0)] if by_weight else sequence(entry.get("range"))
        is_off = not weight or (by_weight and weight < 0) or range_of(ends) == (0, 0)
        placed.append(ranged_row(None if is_off else ends, _text(entry, links), where, report))
    stated = {} if by_weight else document  # with weights, the app ignores ranges, dice and the table's links
    start = whole_number(stated.get("rangeStart")) or 1
    end = whole_number(stated.get("rangeEnd")) or max((row.max or 0 for row, _ in placed), default=0)
    sides = max(end - start + 1, 1)
    formula = words(stated.get("baseDice")) or (f"1d{sides} + {start - 1}" if start != 1 else infer([Span(1, sides)]))
    return ranged_table(replace(head, die=formula), placed, report)


def _text(entry: dict[str, Any], table_links: list[Any]) -> str:
    text = unformatted(" — ".join(filter(None, (words(entry.get(key)).strip() for key in ("result", "description")))))
    targets = [words(each).strip() for each in [*sequence(entry.get("entryRollOn"))[:20], *table_links[:20]]]
    links = [reference(target, label_of(target)) for target in targets if target]
    return f"{text} ({'; '.join(links)})" if links else text


def read_mythic_csv(lines: list[str], name: str, report: ImportReport) -> list[FoundTable] | None:
    if not _CSV_HEADER.match(lines[0]):
        return None
    header, *rows = (line for line in records(lines, ",", report) if any(map(str.strip, line.cells)))
    entries: Entries = []
    for number, cells in rows:
        named = {key.strip().lower(): cell for key, cell in zip(header.cells, cells, strict=False)}
        links = named.get("entryrollon", "").split(";")
        entries.append((Place(number), named | {"range": cells[:2], "entryRollOn": links}))
    return _table({}, entries, Table(name, "", ()), report)


def read_mythic_psv(lines: list[str], name: str, report: ImportReport) -> list[FoundTable] | None:
    """Each line is the top of a range, a result, and perhaps a description."""
    found = [(number, _PSV_LINE.fullmatch(line)) for number, line in enumerate(lines, 1) if line.strip()]
    rows = sorted((int(row[1]), number, row) for number, row in found if row)
    if not rows or len({top for top, *_ in rows}) < len(found):
        return None
    entries: Entries = [
        (Place(number), {"range": [below + 1, top], "result": row[2], "description": row[3]})
        for below, (top, number, row) in zip([0, *(top for top, *_ in rows)], rows, strict=False)
    ]
    return _table({}, entries, Table(name, "", ()), report)
