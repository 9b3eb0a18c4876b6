"""What a player can do to a table before it is stored: rename it, split it, or correct its text."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from msgspec.structs import replace

from rfyd.errors import NotAllowed, NotUnderstood, Refusal
from rfyd.importing.assembly.coverage import faults
from rfyd.importing.assembly.dice import flat
from rfyd.names import fold, shorten
from rfyd.tables import own_format
from rfyd.tables.model import Row, Table, tidy_name
from rfyd.tables.references import names_referred_to
from rfyd.tables.rolling import can_roll
from rfyd.tables.shelf import Shelf

MAX_CHECKED = 200  # references checked per table, since each one queries the shelf


def renamed(table: Table, name: str) -> Table:
    """The file's other tables, and a later import, still know it by the name that it was read with."""
    name = tidy_name(name) or table.name
    return table if name == table.name else replace(table, name=name, former_names=table.former_names or (table.name,))


def corrected(table: Table, text: str) -> list[Table]:
    """The tables that the player made of this one, in rfyd's own format. The first takes its place."""
    try:
        first, *others = (
            replace(table, name=each.name, die=each.die, rows=each.rows, edited=True)
            for each in own_format.read(text, columns=True)
        )
    except Refusal as refusal:
        raise type(refusal)(f"In your correction of “{table.name}”: {refusal}") from refusal
    return [renamed(replace(first, name=table.name), first.name), *(replace(each, aliases=()) for each in others)]


def corrected_together(tables: Sequence[Table], text: str) -> list[Table]:
    """The same for one text with all of the tables in it.

    A table is known by its name, or else by its rows. Any other counts as a part of the one above it.
    """
    waiting, current, result = list(tables), tables[0], []
    for each in own_format.read(text, columns=True):
        by_name = (table for table in waiting if fold(table.name) == fold(each.name))
        if known := next(chain(by_name, (table for table in waiting if table.rows == each.rows)), None):
            waiting.remove(current := known)
        table = renamed(known, each.name) if known else replace(current, aliases=(), name=each.name)
        result.append(replace(table, die=each.die, rows=each.rows, edited=not known or table.rows != each.rows))
    return result


def split_into_columns(text: str) -> str:
    """The text of one table with its results cut into columns, at wide gaps or dashes, or else at every space."""
    table = _one_table(text)
    for gap in (r"\t|  +| — | \| ", " "):
        rows = [re.split(gap, row.text) for row in table.rows]
        count = Counter(map(len, rows)).most_common(1)[0][0]
        if count > 1:
            break
    else:
        raise NotAllowed("Most of these results are one word, so there are no columns to split.")
    words = table.name.split()
    headings = words if len(words) == count else [f"{table.name} {number}" for number in range(1, count + 1)]
    # A row with more words than the rest keeps them in its last cell, where the player can see and move them.
    cells = [[*row[: count - 1], " ".join(row[count - 1 :]), *[""] * count][:count] for row in rows]
    return own_format.write_columns(table, headings, cells)


def split_at_line(text: str, line: int) -> str:
    """The text of one table as two, the second from the row on that line. Each gets a die that fits its rows."""
    table = _one_table(text)
    at = sum(place < line for place in own_format.read_with_lines(text, "")[1][0])
    if not any(row.span for row in table.rows[:at]) or not any(row.span for row in table.rows[at:]):
        raise NotAllowed("Click in the row that starts the second table, then press this again.")
    halves = [_from_one(table, table.rows[:at]), replace(_from_one(table, table.rows[at:]), name=f"{table.name} 2")]
    return own_format.write_tables(halves)


def warnings_about(table: Table, shelf: Shelf) -> list[str]:
    """What would go wrong on a roll of a table that the player has just saved."""
    missing = [name for name in names_referred_to(table)[:MAX_CHECKED] if not can_roll(name, table, shelf)]
    return faults(table) + [f"[[{shorten(name)}]] names no table, or more than one." for name in missing]


def _one_table(text: str) -> Table:
    table, *others = own_format.read(text, columns=True)
    if others:
        raise NotUnderstood("This is split already. Correct its text by hand, or revert it first.")
    return table


def _from_one(table: Table, rows: Sequence[Row]) -> Table:
    shift = min(row.min for row in rows if row.min is not None) - 1
    moved = tuple(
        row if row.min is None or row.max is None else Row(row.min - shift, row.max - shift, row.text) for row in rows
    )
    return replace(table, rows=moved, die=flat(max(row.max or 0 for row in moved)))
