"""Foundry VTT's RollTable, versions 9 to 13: an export, a list of them, or a `.db` pack with one on each line."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from rfyd.dice.notation import MAX_SIDES
from rfyd.importing.limits import limit
from rfyd.importing.parsing.json_yaml import mapping, sequence, whole_number, words
from rfyd.importing.preview import FoundTable
from rfyd.importing.readers.foundry_text import UNNAMED, enriched, in_our_notation, is_table, table_reference
from rfyd.importing.readers.stated_tables import Placed, range_of, ranged_row, ranged_table
from rfyd.importing.report import ImportReport
from rfyd.names import listing, shorten
from rfyd.tables.model import MAX_ROWS, Row, Table, tidy_name
from rfyd.tables.placeholders import REROLL, reference, times_to_roll

_UNROLLED = re.compile(r"\[\[(?!/)[^\[\]]*d[0-9][^\[\]]*\]\]")


def roll_tables(documents: list[object]) -> list[dict[str, Any]]:
    """The RollTables among the documents. In a pack, a later line replaces or deletes an earlier one with its id."""
    latest: dict[object, dict[str, Any]] = {}
    for document in documents:
        listed = sequence(document) or sequence(mapping(document).get("tables") or mapping(document).get("items"))
        for found in map(mapping, listed or [document]):
            key = words(found.get("_id")) or id(found)
            if found.get("$$deleted"):
                latest.pop(key, None)
            elif isinstance(found.get("results"), list) and ("name" in found or "formula" in found):
                latest[key] = found
    return list(latest.values())


def read_foundry(documents: list[dict[str, Any]], report: ImportReport) -> Iterator[FoundTable]:
    limit(sum(len(document["results"]) for document in documents), MAX_ROWS, "rows")
    names = {words(each["_id"]): words(each.get("name")) for each in documents if words(each.get("_id"))}
    for document in documents:
        name, own_id = tidy_name(words(document.get("name"))) or "Table", words(document.get("_id"))
        formula, results = in_our_notation(words(document.get("formula"))), list(map(mapping, document["results"]))
        by_weight = _goes_by_weight(results, formula, name, report)
        head = Table(name, "" if by_weight else formula, (), aliases=(own_id,) if own_id else ())
        for found in ranged_table(head, _rows(results, by_weight, head, names, report), report, otherwise=REROLL):
            if document.get("replacement") in (False, "false"):
                report.notice("", f"Foundry draws each result of “{name}” only once. Here a result can come again.")
            if gaps := [row for row in found.table.rows if row.text == REROLL]:
                spans = listing([f"{gap.min} or more" if gap.max == MAX_SIDES else gap.span for gap in gaps[:10]])
                report.notice("", f"“{name}” has no result for {spans}. As in Foundry, that is rolled again.")
            yield found


def _rows(
    results: list[dict[str, Any]], by_weight: bool, head: Table, names: dict[str, str], report: ImportReport
) -> list[Placed]:
    placed, top, own_id, again = [], 0, "".join(head.aliases), Counter[str]()
    for number, result in enumerate(results, 1):
        where, ends, (text, target) = f"result {number} of “{head.name}”", result.get("range"), _text(result, names)
        if not result:
            report.doubt(where, "left out: only its id is in this file. Export the table from Foundry.")
            continue
        if by_weight or not ends or ends == [None, None]:  # it follows the others, as wide as its weight
            ends = [top + 1, top + _weight(result)]
        row = ranged_row(sequence(ends), text, where, report)[0]
        top = max(top, row.max or 0)
        if "[[" not in text and (inline := _UNROLLED.search(words(result.get("text") or result.get("description")))):
            report.doubt(where, f"“{shorten(inline[0])}” cannot be rolled here, so it is shown as text.")
        if UNNAMED in text:
            report.doubt(where, "it links to something whose name is not in this file.", changes_roll=False)
        is_own = bool(target) and (target == own_id or (target not in names and text == reference(head.name)))
        again[row.span] += is_own
        if not is_own or again[row.span] == 1:
            placed.append((row, where))
    return [(_again(row, again[row.span], head.name, own_id), where) for row, where in placed]


def _weight(result: dict[str, Any]) -> int:
    return max(whole_number(result.get("weight", 1)) or 0, 0) if result else 0


def _goes_by_weight(results: list[dict[str, Any]], formula: str, name: str, report: ImportReport) -> bool:
    """Foundry rolls on the ranges, and makes them from the weights only when it is asked to or has no formula."""
    ranges, weights = [range_of(sequence(each.get("range"))) for each in results], list(map(_weight, results))
    if not formula and len(set(ranges)) == 1 < len(ranges):
        message = "A table with no formula, and one range for all results, was read by its weights"
        return report.guess("numbers", "weights", ("ranges",), message, f"“{name}”") == "weights"
    widths = [high - low + 1 for low, high in ranges if low is not None and high is not None]
    if len(set(widths)) == 1 < len(set(weights)) and len(widths) == len(weights):
        message = "Uneven weights stand beside even ranges, and the ranges were used"
        return report.choose("numbers", "ranges", ("weights",), message, f"“{name}”") == "weights"
    return report.option("numbers") == "weights"


def _again(row: Row, times: int, name: str, own_id: str) -> Row:
    """Foundry spells “roll twice” as two results with one range that both point to their own table."""
    if 2 <= times <= 4 and (times_to_roll(row.text) or any(f"[[{each}" in row.text for each in (own_id or name, name))):
        return Row(row.min, row.max, "Roll twice" if times == 2 else f"Roll {times} times")
    return row


def _text(result: dict[str, Any], names: dict[str, str]) -> tuple[str, str]:
    """A result's text, and the id of the table that it points to, if it does."""
    label = enriched(words(result.get("text") or result.get("name")), names)
    description = enriched(words(result.get("description")), names)
    uuid = words(result.get("documentUuid"))
    target = uuid.rpartition(".")[2] or words(result.get("documentId") or result.get("resultId"))
    kind = uuid or words(result.get("documentCollection") or result.get("collection"))
    if result.get("type") not in (0, "0", "text") and is_table(kind, target, names):
        return table_reference(target, label or description, names), target or "?"
    return " — ".join(dict.fromkeys(filter(None, [label, description]))), ""
