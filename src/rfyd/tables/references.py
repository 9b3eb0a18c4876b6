"""The references between the player's tables: which lead to a table, and keeping them true when it is renamed."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from rfyd.errors import Ambiguous, NotAllowed
from rfyd.tables.lookup import referred
from rfyd.tables.model import Table
from rfyd.tables.placeholders import MARK, references_in
from rfyd.tables.shelf_file import ShelfFile


def names_referred_to(table: Table) -> list[str]:
    return list(dict.fromkeys(name for row in table.rows if "[[" in row.text for name in references_in(row.text)))


def referrers(file: ShelfFile, ids: Collection[str]) -> Iterator[tuple[Table, set[str]]]:
    """Each table that rolls on one of these, with the names that it uses for them."""
    targets: dict[tuple[str, str, str], str] = {}
    for table in file.with_references():
        names = set()
        for name in names_referred_to(table):
            if (reference := (table.collection, table.group, name)) not in targets:
                targets[reference] = _id_of(file, name, table)
            if targets[reference] in ids:
                names.add(name)
        if names:
            yield table, names


def repoint(file: ShelfFile, key: str, names: set[str], renamed: Table) -> None:
    """Make the table with this key call `renamed` by its new name, where it used one of `names`."""
    if table := file.get(key):
        new = ([renamed.name] if _id_of(file, renamed.name, table) == renamed.lasting_id else []) + [renamed.key]
        rows = (replace(row, text=MARK.sub(partial(_repointed, names, new), row.text)) for row in table.rows)
        file.put(replace(table, rows=tuple(rows)))


def _repointed(names: set[str], new: list[str], mark: re.Match[str]) -> str:
    """The mark with the first of `new` that reads as a table's name there. `2d6` and `this table` do not."""
    old = next((name for name in references_in(mark[0]) if name in names), None)
    if old is None:
        return mark[0]
    for name in new:
        written = f"[[{mark[1].rpartition(old)[0]}{name}{mark[0][2 + len(mark[1]) :]}"
        if references_in(written) == [name]:
            return written
    raise NotAllowed(f"Another table rolls on this one, and [[{new[-1]}]] would not name a table. Choose another name.")


def _id_of(file: ShelfFile, name: str, by: Table) -> str:
    with suppress(Ambiguous):
        if table := referred(file, name, by):
            return table.lasting_id
    return ""
