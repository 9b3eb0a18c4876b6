"""JSON and YAML, loaded within the limits. A YAML tag is never acted on, and a scalar stays text."""

import json
import re
import warnings
from collections import ChainMap
from collections.abc import Iterable
from typing import Any

from rfyd.errors import NotAllowed, NotUnderstood
from rfyd.importing.limits import MAX_CELLS, MAX_LINES, limit, too_big
from rfyd.names import printable, shorten
from rfyd.tables.model import MAX_BYTES, MAX_ROWS

MAX_NESTING = 100
TOO_DEEP = f"A file of tables is nested at most {MAX_NESTING} levels deep."
_FILLED = re.compile(r"\S")


def load_json(text: str) -> list[object]:
    """The one document of a JSON file, or those of a file that has one on each line."""
    limit(sum(map(text.count, ",[{")), MAX_CELLS, "values")
    decoder, documents, end = json.JSONDecoder(object_pairs_hook=_members), [], 0
    try:
        while start := _FILLED.search(text, end):
            document, end = decoder.raw_decode(text, start.start())
            documents.append(document)
            limit(len(documents), MAX_LINES, "lines")
    except RecursionError as error:
        raise NotAllowed(TOO_DEEP) from error
    except json.JSONDecodeError as error:
        raise NotUnderstood(f"The JSON is broken at line {error.lineno}: {error.msg.lower()}.") from error
    except ValueError as error:
        raise NotUnderstood("The JSON holds a number that is too long.") from error
    return documents


def _members(pairs: Iterable[tuple[str, object]]) -> dict[str, object]:
    """A key that comes again is numbered, so that both values are kept."""
    members: dict[str, object] = {}
    for key, value in pairs:
        members[f"{key} ({len(members) + 1})" if key in members else key] = value
    return members


def load_yaml(text: str) -> list[object]:
    """Built from the parser's events, so that the size of each alias is known before anything is copied."""
    from ruamel.yaml import YAML, events
    from ruamel.yaml.error import YAMLError

    limit(text.count("min:"), MAX_ROWS, "rows")
    limit(text.count("\n") + text.count(","), MAX_CELLS // 2, "values")
    anchors: dict[str, tuple[object, int]] = {}
    open_nodes: list[tuple[list[Any], str | None, int]] = [([], None, 0)]
    size = 0
    try:
        with warnings.catch_warnings(action="ignore"):
            for event in YAML(typ="safe", pure=True).parse(text):
                value: object
                anchor, before = getattr(event, "anchor", None), size
                if isinstance(event, events.CollectionStartEvent):
                    open_nodes.append(([], anchor, size))
                    if len(open_nodes) > MAX_NESTING:
                        raise NotAllowed(TOO_DEEP)
                    continue
                if isinstance(event, events.CollectionEndEvent):
                    items, anchor, before = open_nodes.pop()
                    value, size = _mapping(items) if isinstance(event, events.MappingEndEvent) else items, size + 2
                elif isinstance(event, events.AliasEvent):
                    if anchor not in anchors:
                        line = event.start_mark.line + 1
                        raise NotUnderstood(f"Line {line}: no anchor is called {shorten(event.anchor)}.")
                    (value, length), anchor = anchors[event.anchor], None
                    size += length
                elif isinstance(event, events.ScalarEvent):
                    value = None if event.value in ("", "~", "null") and not event.style else event.value
                    size += len(event.value) + 2
                else:
                    continue
                if size > MAX_BYTES:
                    raise too_big("once its aliases are expanded")
                if anchor:
                    anchors[anchor] = value, size - before
                open_nodes[-1][0].append(value)
    except (YAMLError, ValueError, OverflowError, AssertionError) as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None) or str(error)
        place = f" at line {mark.line + 1}" if mark else ""
        raise NotUnderstood(f"The YAML is broken{place}: {shorten(problem, 100)}.") from error
    return open_nodes[0][0]


def _mapping(items: list[Any]) -> dict[str, object]:
    pairs = list(zip(items[::2], items[1::2], strict=True))
    lent = [mapping(each) for key, value in pairs if key == "<<" for each in sequence(value) or [value]]
    return {**ChainMap(_members(pair for pair in pairs if isinstance(pair[0], str) and pair[0] != "<<"), *lent)}


# A file may hold anything under any key. These take what is of the wanted kind, and nothing else.


def mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def sequence(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def words(value: object) -> str:
    """U+0002 is a line-end hyphen that was copied from a PDF."""
    return printable(str(value).replace("\x02", "")) if isinstance(value, (str, int, float)) else ""


def whole_number(value: object) -> int | None:
    found = re.fullmatch(r"([-+]?[0-9]{1,9})(?:\.0)?", words(value).strip())
    return int(found[1]) if found else None
