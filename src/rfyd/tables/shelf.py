"""Every table that the player can roll: their own, and the starter set."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from rfyd.errors import NotAllowed, NotUnderstood, StorageError
from rfyd.names import fold, unknown
from rfyd.tables import editing, lookup, own_format, references, starter
from rfyd.tables.model import Table, TableSummary
from rfyd.tables.shelf_file import opened, words_of

MAX_SEARCH_WORDS = 20


class Shelf:
    """Holds nothing open, so it always sees what other processes wrote. It creates its file on the first change."""

    def __init__(self, home: Path) -> None:
        self.path = home / "tables.sqlite"

    def find(self, name: str) -> Table:
        """The table with this key or name, in any case. The player's own wins over a starter table."""
        with opened(self.path) as file:
            return lookup.find(file, name)

    def oracle(self, key: str) -> Table:
        """The table that a house rule names as an oracle."""
        return self.find(key)

    def starter(self, name: str) -> Table:
        """The table as shipped, whatever the player has stored."""
        found = starter.named(name)
        if not found:
            raise unknown("starter table", name, (table.key for table in starter.every_table()))
        lookup.only_one(name, [table.key for table in found])
        return found[0]

    def edited(self, name: str) -> Table:
        """The player's copy of a starter table, or else the one shipped. An unreadable shelf must not stop play."""
        shipped = self.starter(name)
        with suppress(StorageError), opened(self.path) as file:
            return file.get(shipped.key) or shipped
        return shipped

    def referred(self, name: str, by: Table) -> Table | None:
        """The table that a reference in `by` means, from its own collection first. None if it is missing."""
        if by.starter:
            shipped = starter.by_key(f"{by.collection}/{name}") or next(iter(starter.named(name)), None)
            return shipped and self.edited(shipped.key)
        with opened(self.path) as file:
            return lookup.referred(file, name, by)

    def referrers(self, ids: Collection[str]) -> list[Table]:
        """The player's tables that roll on one of these."""
        with opened(self.path) as file:
            return [table for table, _ in references.referrers(file, ids)]

    def ids_of(self, keys: Iterable[str]) -> set[str]:
        with opened(self.path) as file:
            return {table.id for key in keys if (table := file.get(key))}

    def search(self, query: str = "") -> list[TableSummary]:
        """Tables with every word in their key or rows: favourites, then matches by name, then the player's own."""
        words = fold(query).split()[:MAX_SEARCH_WORDS]
        shipped = {table.lasting_id: table for table in starter.every_table()}
        with opened(self.path) as file:
            found, favourites, taken = file.summaries(words), file.favourites(), file.every_key()
        found = [replace(each, edited_starter=True) if each.id in shipped else each for each in found]
        found += [
            TableSummary(table.key, table.name, table.die, table.collection, len(table.rows), own, starter=True)
            for own, table in shipped.items()
            if own not in taken and _holds(table, words)
        ]
        marked = [replace(each, favourite=each.id in favourites) for each in found]
        return sorted(marked, key=lambda each: (not each.favourite, not all(word in fold(each.key) for word in words)))

    def markdown(self, key: str) -> str:
        """The table in rfyd's own format, for `save_markdown`."""
        return own_format.write([self.find(key)])

    def save_markdown(
        self, text: str, key: str | None = None, seen: str = "", existing: editing.Existing | None = None
    ) -> Table:
        """Store a new table, or replace the one with `key`. A starter table gets a copy, which hides it.

        `seen` is that table's version when the edit began. If it has been removed since, the text makes a new one.
        """
        with opened(self.path, write=True) as file:
            old = None
            if key is not None:
                old = lookup.find(file, key) if not seen or file.get(key) or starter.by_key(key) else None
            table, *others = own_format.read(text, old.collection) if old else own_format.read(text)
            if others:
                raise NotUnderstood("Edit one table at a time. To add several at once, import the text.")
            return editing.save(file, table, old, seen, existing)

    def own(self, key: str) -> Table:
        """One of the player's tables, as against a starter table."""
        table = self.find(key)
        if table.starter:
            raise NotAllowed(f"{table.key} is a starter table, so it stays. You can edit it.")
        return table

    def own_collection(self, collection: str) -> list[Table]:
        """All of the player's tables in a collection."""
        with opened(self.path) as file:
            origins = file.origins()
            tables = [table for each in origins if fold(each[0]) == fold(collection) for table in file.imported(*each)]
        if not tables:
            raise unknown("collection of yours called", collection, sorted({each for each, _ in origins}))
        return tables

    def remove(self, *tables: Table) -> None:
        """Removing an edited starter table brings the original back."""
        with opened(self.path, write=True) as file:
            for table in tables:
                file.delete(table, keep_favourite=bool(lookup.original_of(table)))

    def set_favourite(self, key: str, favourite: bool) -> Table:
        table = self.find(key)
        with opened(self.path, write=True) as file:
            file.set_favourite(table, favourite)
        return replace(table, favourite=favourite)


def _holds(table: Table, words: list[str]) -> bool:
    text = words_of(table) if words else ""
    return all(word in text for word in words)
