"""Puts imported tables on the shelf, and tells a file that is imported again from another of the same name."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from rfyd.errors import WouldReplace
from rfyd.free_names import unused
from rfyd.names import fold, plural, some_of
from rfyd.tables import starter
from rfyd.tables.editing import Existing, what_goes
from rfyd.tables.model import Table, with_keys
from rfyd.tables.shelf import Shelf
from rfyd.tables.shelf_file import ShelfFile, opened

_TOLD_IN_FULL = 3


class Added(Struct):
    """The tables as they were stored, and the keys of what else happened."""

    tables: list[Table] = []
    updated: list[str] = []  # these replaced an earlier import
    removed: list[str] = []  # these are no longer in their file
    kept: list[str] = []  # the player had edited these, so the edited table stays under this new key
    beside: list[str] = []  # these might have been earlier imports, and were left as they are

    def report(self, most: int) -> list[str]:
        """What happened, in sentences. `most` is how many of the removed and the edited are named."""
        updated = f", {len(self.updated):,} in place of an earlier import" if self.updated else ""
        told = [f"Imported {plural(len(self.tables), 'table')}{updated}."]
        told += [f"Removed {key}: it is no longer in the file." for key in self.removed[:most]]
        told += [f"Your edited table is now {key}." for key in self.kept[:most]]
        return told + ([f"You still have {some_of(self.beside)} too."] if self.beside else [])


class _Batch(NamedTuple):
    """The tables of one file, or one pasted table, and the stored tables that they seem to be new versions of."""

    tables: list[Table]
    earlier: list[Table | None]  # for each of `tables`
    gone: list[Table]  # stored from the same file, which no longer has them
    collection: str = ""  # where the same file is already

    def changes(self) -> list[tuple[Table, Table | None]]:
        """Each stored table that would change or go, with what takes its place."""
        pairs = zip(self.earlier, self.tables, strict=True)
        changed: list[tuple[Table, Table | None]] = [(old, new) for old, new in pairs if old and not _same(old, new)]
        return changed + [(old, None) for old in self.gone]


def shelve(
    shelf: Shelf, tables: Iterable[Table], existing: Existing | None = None, passed_over: Iterable[Table] = ()
) -> Added:
    """Store all of the tables, or none.

    To change or remove a stored table needs the player's word, as `existing`, even if it came from the same path.
    Tables that were `passed_over` are in their file still, so their earlier imports stay.
    """
    with opened(shelf.path, write=True) as file:
        batches = _Matcher(file, passed_over).batches(tables)
        if not existing and (at_risk := _at_risk(batches)):
            raise WouldReplace(at_risk)
        writer = _Writer(file)
        for batch in batches:
            if existing == "both" and (changes := batch.changes()):
                writer.added.beside += [old.key for old, _ in changes]
                batch = _Batch(batch.tables, [None] * len(batch.tables), [])
            writer.write(batch)
        return writer.added


def what_would_go(shelf: Shelf, tables: Iterable[Table], passed_over: Iterable[Table] = ()) -> str:
    """What `shelve` would ask about, or nothing."""
    with opened(shelf.path) as file:
        return _at_risk(_Matcher(file, passed_over).batches(tables))


def _at_risk(batches: list[_Batch]) -> str:
    changes = [change for batch in batches for change in batch.changes()]
    changed = [(old, new) for old, new in changes if new]
    told = [f"You have a table like this, “{old.key}”. {what_goes(old, new)}" for old, new in changed[:_TOLD_IN_FULL]]
    if more := [f"“{old.key}”" for old, _ in changed[_TOLD_IN_FULL:]]:
        told.append(f"{plural(len(more), 'more table')} would change: {some_of(more)}.")
    if gone := [f"“{old.key}”" for old, new in changes if not new]:
        told.append(f"Replacing your earlier import of this name would remove {some_of(gone, 10)}.")
    return " ".join(told)


class _Matcher:
    """Finds the earlier import of each file. It only reads."""

    def __init__(self, file: ShelfFile, passed_over: Iterable[Table]) -> None:
        self.file, self.origins = file, file.origins()
        self.passed_over = {(table.origin, fold(table.name)) for table in passed_over}
        self.by_path: dict[str, list[str]] = defaultdict(list)  # several, where the player has kept both
        self.namesakes: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for collection, origin in self.origins:
            self.namesakes[fold(Path(origin).stem or collection)].append((collection, origin))
            if Path(origin).is_absolute():
                self.by_path[origin].append(collection)
        self.matched: set[tuple[str, str]] = set()

    def batches(self, tables: Iterable[Table]) -> list[_Batch]:
        files: dict[tuple[str, str], list[Table]] = defaultdict(list)
        for table in tables:
            collection = table.collection or "My tables"
            files[table.origin, collection].append(replace(table, collection=collection))
        self.matched = {(collection, origin) for origin, _ in files for collection in self.by_path.get(origin, ())}
        batches = []
        for (origin, collection), group in files.items():
            batches += [self.of_file(origin, group)] if origin else self.of_pasted(collection, group)
        return batches

    def of_file(self, origin: str, tables: list[Table]) -> _Batch:
        collection, _, old = self.earlier(origin, tables)
        earlier = _paired(old, tables)
        staying = {table.id for table in earlier if table}
        gone = [
            table
            for table in old
            if table.origin and not table.edited and table.id not in staying
            if not any((origin, fold(name)) in self.passed_over for name in (table.name, *table.former_names))
        ]
        return _Batch(tables, earlier, gone, collection)

    def earlier(self, origin: str, tables: list[Table]) -> tuple[str, str, list[Table]]:
        """This file's collection, origin and tables on the shelf. A moved or uploaded one is known by its rows."""
        if versions := [(each, origin, self.file.imported(each, origin)) for each in self.by_path.get(origin, ())]:
            return min(versions, key=lambda version: _distance(version[2], tables))
        best: tuple[str, str, list[Table]] = ("", "", [])
        for collection, other in sorted(self.namesakes[fold(Path(origin).stem)], key=lambda each: each[1] != origin):
            old = [] if (collection, other) in self.matched else self.file.imported(collection, other)
            both_exist = Path(origin).is_absolute() and Path(other).is_absolute() and Path(other).is_file()
            if len(old) == len(tables) and all(map(_same, old, tables)):
                best = collection, other, old
                break
            if old and not best[2] and not both_exist and _alike(old, tables):
                best = collection, other, old
        self.matched.add(best[:2])
        return best

    def of_pasted(self, wanted: str, tables: list[Table]) -> list[_Batch]:
        """Pasted text has no file to go by, so each table is judged alone, and none is ever removed."""
        old: dict[str, list[Table]] = defaultdict(list)
        for collection, origin in self.origins:
            if fold(collection) == fold(_own_collection(wanted)):
                for table in self.file.imported(collection, origin):
                    old[fold(table.name)].append(table)
        batches = []
        for table in with_keys(tables, wanted):
            namesakes = old[fold(table.name)]
            alike = [each for each in namesakes if _alike([each], [table])]
            if earlier := min(alike, key=lambda each: not _same(each, table), default=None):
                namesakes.remove(earlier)
            batches.append(_Batch([table], [earlier], []))
        return batches


class _Writer:
    def __init__(self, file: ShelfFile) -> None:
        self.file, self.added = file, Added()
        self.favourites, self.keys = file.favourites(), file.every_key()
        own = [collection for collection, _ in file.origins()]
        self.spellings = {fold(collection): collection for collection in own if not starter.is_title(collection)}
        self.collections = Counter({fold(name) for name in (*own, *(pack.title for pack in starter.packs()))})

    def write(self, batch: _Batch) -> None:
        first = batch.tables[0]
        if first.filed or not first.origin:
            name = _own_collection(first.collection)
            self.collections[fold(name)] = 1
            collection = self.spellings.setdefault(fold(name), name)
        else:
            collection = batch.collection or unused(first.collection, self.collections)
        for table in batch.gone:
            self.file.delete(table)
            self.added.removed.append(table.key)
        if batch.gone:
            self.keys = self.file.every_key()
        pasted = [replace(first, collection=collection, key=f"{collection}/{first.local_key}")]
        tables = with_keys(batch.tables, collection) if first.origin else pasted
        for table, old in zip(tables, batch.earlier, strict=True):
            table = self.in_place_of(old, table) if old else replace(table, key=unused(table.key, self.keys))
            self.file.put(table, keep_place=False)
            self.added.tables.append(table)

    def in_place_of(self, old: Table, table: Table) -> Table:
        """It takes the old table's id and key, and any name that the player gave that."""
        self.added.updated.append(old.key)
        if old.edited and not _same(old, table):
            key = unused(f"{table.collection}/{old.name} (edited)", self.keys)
            name = key.removeprefix(f"{table.collection}/")
            self.file.put(Table(name, old.die, old.rows, old.source, old.licence, table.collection, key, edited=True))
            self.added.kept.append(key)
        name = old.name if fold(old.name) != fold(table.name) and not table.former_names else table.name
        stays = old.collection == table.collection and fold(old.name) == fold(name)
        former = (*old.former_names, old.name, *table.former_names, table.name)
        return replace(
            table,
            id=old.id,
            name=name,
            key=old.key if stays else unused(f"{table.collection}/{name}", self.keys),
            former_names=tuple(dict.fromkeys(each for each in former if fold(each) != fold(name))),
            origin=table.origin or old.origin,
            favourite=old.id in self.favourites,
        )


def _own_collection(wanted: str) -> str:
    """The collection's name, with “(mine)” added if it would hide a starter pack of that name."""
    return f"{wanted} (mine)" if starter.is_title(wanted) else wanted


def _paired(old: list[Table], new: list[Table]) -> list[Table | None]:
    """For each new table, the stored one that it replaces: by name and section, by name, or by its name in the file."""
    ways: list[Callable[[Table], tuple[str, ...]]] = [
        lambda table: (fold(table.name), table.group),
        lambda table: (fold(table.name),),
        lambda table: (fold((*table.former_names, table.name)[0]),),
    ]
    pairs: list[Table | None] = [None] * len(new)
    for known_by in ways:
        paired = {table.id for table in pairs if table}
        free: dict[tuple[str, ...], deque[Table]] = defaultdict(deque)
        for table in old:
            if table.id not in paired:
                free[known_by(table)].append(table)
        for at, table in enumerate(new):
            if not pairs[at] and (waiting := free[known_by(table)]):
                pairs[at] = waiting.popleft()
    return pairs


def _same(old: Table, new: Table) -> bool:
    return (old.die, old.rows) == (new.die, new.rows)


def _distance(stored: Sequence[Table], new: Sequence[Table]) -> int:
    """How many rows are in only one of the two."""
    before, after = ({(table.die, repr(row)) for table in tables for row in table.rows} for tables in (stored, new))
    return len(before ^ after)


def _alike(stored: Sequence[Table], new: Sequence[Table]) -> bool:
    """Whether at least half of the stored results are still there."""
    before, after = ({row.text for table in tables for row in table.rows} for tables in (stored, new))
    return 2 * len(before & after) >= len(before)
