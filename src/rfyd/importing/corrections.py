"""What a player can do to a table before it is stored: rename it, split it, or correct its text."""

from collections.abc import Sequence
from itertools import chain

from msgspec.structs import replace

from rfyd.errors import Refusal
from rfyd.importing.assembly.coverage import faults
from rfyd.names import fold, shorten
from rfyd.tables import own_format
from rfyd.tables.model import Table, tidy_name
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


def warnings_about(table: Table, shelf: Shelf) -> list[str]:
    """What would go wrong on a roll of a table that the player has just saved."""
    missing = [name for name in names_referred_to(table)[:MAX_CHECKED] if not can_roll(name, table, shelf)]
    return faults(table) + [f"[[{shorten(name)}]] names no table, or more than one." for name in missing]
