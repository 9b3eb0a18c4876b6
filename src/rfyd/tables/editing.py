"""Stores a table that the player wrote or edited, without losing another's save or breaking a reference."""

from collections import Counter
from typing import Literal, TypeAlias

from msgspec.structs import replace

from rfyd.errors import NotAllowed, WouldReplace
from rfyd.free_names import unused
from rfyd.names import fold, shorten, some_of
from rfyd.tables import references
from rfyd.tables.model import Table
from rfyd.tables.shelf_file import ShelfFile

Existing: TypeAlias = Literal["both", "replace"]  # the player's answer to WouldReplace


def save(file: ShelfFile, table: Table, old: Table | None, seen: str, existing: Existing | None) -> Table:
    """Put `table` in the place of `old`, if any. `seen` is the version of `old` when the edit began."""
    if old and seen not in ("", old.version, table.version) and old.version != table.version:
        if not existing:
            raise WouldReplace(
                f"“{old.name}” was changed after you opened it. {what_goes(old, table)}",
                {"both": "Save mine as a copy", "replace": "Replace it with mine"},
            )
        if existing == "both":
            key = unused(table.key, file.every_key() | Counter([fold(old.key)]))
            return _add(file, replace(table, key=key, name=key.removeprefix(f"{table.collection}/")))
    if old and (old.name, old.collection) == (table.name, table.collection):
        return _replace(file, old, replace(table, key=old.key, group=old.group))
    holder = file.get(table.key)
    if holder and not (old and holder.id == old.id):
        key = unused(table.key, file.every_key())
        if fold(holder.key) == fold(table.key):
            free = key.removeprefix(f"{table.collection}/")
            raise NotAllowed(f"There is already a table “{holder.key}”. Choose another name, such as {free}.")
        table = replace(table, key=key)  # a campaign may still know the other table by its former key
    return _rename(file, old, table) if old and not old.starter else _add(file, table)


def what_goes(old: Table, new: Table) -> str:
    """A sentence on what `old` has and `new` lacks."""
    kept = set(new.rows)
    lost = [f"“{f'{row.span} {shorten(row.text, 50)}'.strip()}”" for row in old.rows if row not in kept]
    if lost:
        return f"Replacing it would drop {some_of(lost)}."
    return f"It rolls {old.die}." if old.die != new.die else "It has no row that the new one lacks."


def _add(file: ShelfFile, table: Table) -> Table:
    table = replace(table, edited=True)
    file.put(table)
    return table


def _replace(file: ShelfFile, old: Table, table: Table) -> Table:
    table = replace(
        table,
        id=old.lasting_id,
        aliases=old.aliases,
        former_names=tuple(dict.fromkeys(name for name in (*old.former_names, old.name) if name != table.name)),
        origin=old.origin if table.collection == old.collection else "",
        favourite=old.favourite,
        edited=old.edited or (old.die, old.rows) != (table.die, table.rows),
    )
    file.put(table)
    return table


def _rename(file: ShelfFile, old: Table, table: Table) -> Table:
    users = list(references.referrers(file, {old.id}))
    table = _replace(file, old, table)
    for user, names in users:
        references.repoint(file, user.id, names, table)
    return replace(file.get(table.key) or table, favourite=table.favourite)
