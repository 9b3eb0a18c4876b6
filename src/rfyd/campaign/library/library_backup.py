"""The whole library in one zip file: its campaigns, its tables, its bestiary and its worlds."""

import zipfile
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from rfyd import files, scratch
from rfyd.bestiary import Bestiary
from rfyd.bestiary import store as bestiary_file
from rfyd.campaign.copies.from_archive import Archive
from rfyd.campaign.copies.merging.news import compared
from rfyd.campaign.file import errors
from rfyd.campaign.file.store import is_database
from rfyd.campaign.library.folder import Library
from rfyd.campaign.library.library_zip import BESTIARY, INDEX, TABLES, VERSION, Index, unpack
from rfyd.campaign.library.packed_worlds import pack_worlds, restore_worlds, unpacked_worlds
from rfyd.campaign.library.restoring import ZIP_START, read_archive, restore_archive
from rfyd.errors import Refusal, StorageError
from rfyd.free_names import unused
from rfyd.names import listing, plural, shorten
from rfyd.sqlite import shelves
from rfyd.sqlite.connections import open_database
from rfyd.tables import shelf_file
from rfyd.tables.model import Table


class Summary(NamedTuple):
    """What went into a library's backup or came out of it, and a sentence for each thing that did not."""

    campaigns: list[str]
    tables: int
    monsters: int
    left_out: list[str]
    worlds: int

    @property
    def counted(self) -> str:
        counts = plural(len(self.campaigns), "campaign"), plural(self.tables, "table"), plural(self.monsters, "monster")
        return listing([*counts, plural(self.worlds, "world")] if self.worlds else counts)

    def as_json(self, headline: str) -> dict[str, Any]:
        return {"ok": True, **self._asdict(), "text": "\n".join([headline, *self.left_out])}


def back_up_library(library: Library, path: Path) -> Summary:
    """Safe during play, and it never overwrites. A damaged file is named and left out, so that it stops nothing."""
    if path.exists():
        raise errors.taken(path)
    files.sweep(path.parent)
    with files.staged(path) as part, scratch.folder() as folder:
        with part.open("xb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as packed:
                summary = _pack(library, packed, folder)
            files.sync(file)
        files.move_to_vacant(part, path)
    return summary


def _pack(library: Library, packed: zipfile.ZipFile, folder: Path) -> Summary:
    index, left_out = Index(VERSION), []
    for ledger in library.ledgers():
        member = f"campaigns/{ledger.path.name.encode(errors='replace').decode()}"
        try:
            ledger.store.copy_to(folder / member)
        except Refusal as refusal:
            left_out.append(f"Left out: {refusal}")
            continue
        packed.write(folder / member, member)
        (folder / member).unlink()
        index.campaigns[member] = ledger.name
    for name, kind in ((TABLES, shelf_file.FORMAT), (BESTIARY, bestiary_file.FORMAT)):
        try:
            with shelves.reading(library.home / name, kind) as source:
                with closing(open_database(folder / name)) as copy:
                    source.backup(copy)
                with shelves.writing(folder / name, kind):  # which checks it
                    pass
            packed.write(folder / name, name)
        except Refusal as refusal:
            (folder / name).unlink(missing_ok=True)
            left_out.append(f"Left out: {str(refusal).replace(str(folder), str(library.home))}")
    worlds = pack_worlds(library.home, packed, left_out)
    packed.writestr(INDEX, msgspec.json.encode(index))
    tables, monsters = len(_tables(folder)), len(Bestiary(folder).search())
    return Summary(list(index.campaigns.values()), tables, monsters, left_out, worlds)


def is_library_backup(path: Path) -> bool:
    """Any zip file is taken for one, so that another kind is refused in words that fit it."""
    if not path.is_file() or is_database(path):
        return False
    with path.open("rb") as file:
        return file.read(4) == ZIP_START


def restore_library(path: Path, library: Library, called: str = "") -> Summary:
    """Add whatever the library lacks. Where it has another version of something, it gets both."""
    called = shorten(called, 200) or str(path)
    with scratch.folder() as folder:
        campaigns = unpack(path, folder, called)
        # All of it is read first, so that a damaged backup changes nothing.
        for file, name in campaigns.items():
            read_archive(file, folder, f"“{name}” in {called}")
        try:
            tables, monsters = _tables(folder), Bestiary(folder).search()
            with shelf_file.opened(folder / TABLES) as theirs:
                favourites = theirs.favourites()
        except StorageError as error:
            raise StorageError(f"The tables or the bestiary in {called} are damaged, or from a newer rfyd.") from error
        worlds, pictures = unpacked_worlds(folder, called)

        made, left_out, table_count, monster_count = [], [], 0, 0
        for file, name in campaigns.items():
            archive = read_archive(file, folder, f"“{name}” in {called}")._replace(name=name)
            if holder := _holder(library, archive):
                left_out.append(f"“{holder}” is here already, with all that the backup holds of it.")
            else:
                made.append(restore_archive(archive, library).name)
        world_count = restore_worlds(worlds, pictures, library.home, left_out)
    try:
        table_count = _add_tables(tables, favourites, library.home)
    except StorageError as error:
        left_out.append(f"The tables were not restored: {error}")
    try:
        bestiary = Bestiary(library.home)
        here = [replace(entry, name="") for entry in bestiary.search()]
        new = [entry for entry in monsters if not bestiary.get(entry.name) or replace(entry, name="") not in here]
        monster_count = len(bestiary.save(new, "both").entries)
    except StorageError as error:
        left_out.append(f"The bestiary was not restored: {error}")
    return Summary(made, table_count, monster_count, left_out, world_count)


def _holder(library: Library, archive: Archive) -> str:
    """The name of the campaign that is this one, or was restored from it, and lacks none of its play."""
    for ledger in library.copies_of(archive.meta):
        if ledger.id == archive.meta["id"] or ledger.name.startswith(archive.name):
            with ledger.view() as view:
                if compared(view.log, archive.records).result in ("same", "ahead"):
                    return ledger.name
    return ""


def _tables(home: Path) -> list[Table]:
    with shelf_file.opened(home / TABLES) as shelf:
        return [table for summary in shelf.summaries([]) if (table := shelf.get(summary.key))]


def _add_tables(tables: list[Table], favourites: set[str], home: Path) -> int:
    if not (tables or favourites):
        return 0
    here, added = _tables(home), 0
    with shelf_file.opened(home / TABLES, write=True) as shelf:
        taken: Counter[str] = shelf.every_key()
        for table in tables:
            if shelf.get(table.key) or shelf.get(table.lasting_id):
                if any(
                    (each.rows, each.die) == (table.rows, table.die) and each.name.startswith(table.name)
                    for each in here
                ):
                    continue
                key = unused(table.key, taken)
                number = key.removeprefix(table.key)
                table = replace(table, key=key, name=table.name + number, id="", origin="", aliases=(), former_names=())
            shelf.put(table)
            added += 1
        shelf.add_favourites(favourites)
    return added
