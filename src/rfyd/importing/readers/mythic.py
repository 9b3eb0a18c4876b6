"""The custom tables of two apps for Mythic: GME Adventures' JSON, and the Mythic GME app's JSON, CSV and PSV."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from rfyd.importing.assembly.coverage import checked
from rfyd.importing.assembly.die_inference import infer
from rfyd.importing.limits import limit
from rfyd.importing.parsing.delimited import records
from rfyd.importing.parsing.json_yaml import mapping, sequence, whole_number, words
from rfyd.importing.parsing.markup import unformatted
from rfyd.importing.parsing.spans import Span
from rfyd.importing.preview import FoundTable
from rfyd.importing.readers.stated_tables import WeightedList, WeightedText, stated_die, weighted_tables
from rfyd.importing.report import ImportReport, Place, Where
from rfyd.tables.model import MAX_ROWS, Row, Table, tidy_name
from rfyd.tables.placeholders import reference

TABLE_TYPE = re.compile(r"\s*table_type\s*:\s*(?:meaning-table|event-focus)\s*", re.IGNORECASE)
_CSV_HEADER = re.compile(r'"?range_start"?,"?range_end"?,"?result"?(?:,|$)', re.IGNORECASE)
_CSV_USED = ("range_start", "range_end", "result", "description", "entryrollon")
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
        name = tidy_name(words(document.get("displayName") or document.get("name")) or _label(own_id)) or "Table"
        if isinstance(document["entries"][0], str):
            yield from weighted_tables(_word_lists(document, name, own_id), None, report)
        else:
            entries = [(f"entry {at} of “{name}”", mapping(each)) for at, each in enumerate(document["entries"], 1)]
            yield from _ranged(document, entries, name, report)


def _word_lists(document: dict[str, Any], name: str, own_id: str) -> list[WeightedList]:
    """GME Adventures rolls its second word on `entries2`, where a table has that."""
    lists = []
    for key, ending in (("entries", " 1" if document.get("entries2") else ""), ("entries2", " 2")):
        texts = enumerate(map(words, sequence(document.get(key))), 1)
        if entries := [WeightedText(f"entry {at} of “{name}{ending}”", unformatted(text)) for at, text in texts]:
            lists.append(
                WeightedList(name + ending, "", entries, (own_id,) if key == "entries" and bool(own_id) else ())
            )
    return lists


def _ranged(
    document: dict[str, Any], entries: Sequence[tuple[Where, dict[str, Any]]], name: str, report: ImportReport
) -> Iterator[FoundTable]:
    aliases = tuple(filter(None, [words(document.get("id"))]))
    weights = [0 if each.get("disabled") is True else whole_number(each.get("weight")) or 1 for _, each in entries]
    if max(weights) > 1 and document.get("tableType") != "event-focus":  # the app then ignores ranges and table links
        texts = [
            WeightedText(where, _text(each, []), max(weight, 0))
            for (where, each), weight in zip(entries, weights, strict=True)
        ]
        yield from weighted_tables([WeightedList(name, "", texts, aliases)], None, report)
        return
    rows = []
    for where, entry in entries:
        low, high = [*map(whole_number, sequence(entry.get("range"))[:2]), None, None][:2]
        if entry.get("disabled") is True or low == high == 0:
            low = high = None
        elif low is None or high is None or low > high:
            report.doubt(where, "its range cannot be read, so it is shown but never rolled.")
            low = high = None
        rows.append(Row(low, high, _text(entry, sequence(document.get("tableRollOn")))))
    start = whole_number(document.get("rangeStart")) or 1
    end = whole_number(document.get("rangeEnd")) or max(row.max or 0 for row in rows)
    sides = max(end - start + 1, 1)
    formula = words(document.get("baseDice")) or (f"1d{sides} + {start - 1}" if start != 1 else infer([Span(1, sides)]))
    if die := stated_die(formula, rows, name, report):
        table = Table(name, die, tuple(rows), words(document.get("source")), aliases=aliases)
        yield checked(table, [where for where, _ in entries], report)


def _text(entry: dict[str, Any], table_links: list[Any]) -> str:
    text = unformatted(" — ".join(filter(None, (words(entry.get(key)).strip() for key in ("result", "description")))))
    targets = [words(each).strip() for each in [*sequence(entry.get("entryRollOn"))[:20], *table_links[:20]]]
    links = [reference(target, _label(target)) for target in targets if target]
    return f"{text} ({'; '.join(links)})" if links else text


def _label(table_id: str) -> str:
    return table_id.replace("_", " ").capitalize()


def read_mythic_csv(lines: list[str], name: str, report: ImportReport) -> list[FoundTable] | None:
    if not _CSV_HEADER.match(lines[0]):
        return None
    header, *rows = (line for line in records(lines, ",", report) if any(map(str.strip, line.cells)))
    keys = [cell.strip().lower() for cell in header.cells]
    entries: list[tuple[Where, dict[str, Any]]] = []
    for number, cells in rows:
        named = dict(zip(keys, cells, strict=False))
        links = named.get("entryrollon", "").split(";")
        entries.append((Place(number), named | {"range": cells[:2], "entryRollOn": links}))
        if unused := [cell for key, cell in named.items() if key not in _CSV_USED and cell] + cells[len(keys) :]:
            report.leave_out(
                Place(number), " ".join(unused), "it is no part of a result", expected=len(cells) <= len(keys)
            )
    return list(_ranged({}, entries, name, report)) if entries else []


def read_mythic_psv(lines: list[str], name: str, report: ImportReport) -> list[FoundTable] | None:
    """Each line is the top of a range, a result, and perhaps a description."""
    found = [(number, _PSV_LINE.fullmatch(line)) for number, line in enumerate(lines, 1) if line.strip()]
    rows = sorted((int(row[1]), number, row) for number, row in found if row)
    if not rows or len({top for top, *_ in rows}) < len(found):
        return None
    entries: list[tuple[Where, dict[str, Any]]] = [
        (Place(number), {"range": [below + 1, top], "result": row[2], "description": row[3]})
        for below, (top, number, row) in zip([0, *(top for top, *_ in rows)], rows, strict=False)
    ]
    return list(_ranged({}, entries, name, report))
