"""Copying a table into a world with the tables that it rolls on, so that the world needs the library no more."""

import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import count

from rfyd.errors import Refusal
from rfyd.names import fold
from rfyd.tables import starter
from rfyd.tables.model import Table
from rfyd.tables.placeholders import references_in
from rfyd.tables.sections import as_body
from rfyd.tables.shelf import Shelf
from rfyd.worlds import headings

_GENERATORS = {fold(heading) for each in headings.GENERATORS.values() for heading in each.headings}


def copied(heading: str, first: Table, shelf: Shelf, held: Mapping[str, str], stays: str = "") -> dict[str, str]:
    """The sections to add to those `held`. Only `heading` replaces one: another that would takes a number.

    Tables of the collection `stays` are in the world already, and those for any genre are in every library.
    """
    taken = {fold(name): body for name, body in held.items()} | {fold(heading): ""}
    found, heading_of = dict[str, str](), {first.key: heading}
    for table in (waiting := [first]):
        renamed = {}
        for name in dict.fromkeys(name for row in table.rows for name in references_in(row.text)):
            other = None
            with suppress(Refusal):
                other = shelf.referred(name, table)
            if not other or other.collection == stays or (other.starter and not starter.is_world(other.collection)):
                continue
            if other.key not in heading_of:
                heading_of[other.key] = free = _free_heading(other, taken)
                taken[fold(free)] = ""
                waiting.append(other)
            renamed[name] = heading_of[other.key]
        found[heading_of[table.key]] = _referring(as_body(table), renamed)
    return found


def _free_heading(table: Table, taken: Mapping[str, str]) -> str:
    """A part of one list must not become a generator of its own."""
    name, body = table.name if headings.is_table(headings.usual(table.name)) else "Table", as_body(table)
    names = (f"{name} {number}" if number > 1 else name for number in count(1))
    return next(
        each for each in names if taken.get(fold(each), body) == body and fold(headings.usual(each)) not in _GENERATORS
    )


def _referring(body: str, renamed: Mapping[str, str]) -> str:
    if not renamed:
        return body
    names = "|".join(map(re.escape, renamed))
    reference = rf"(\[\[(?:[^\[\]|×]*×)?\s*)({names})(?=\s*\\?(?:\||\]\]))"
    return re.sub(reference, lambda found: found[1] + renamed[found[2]], body)
