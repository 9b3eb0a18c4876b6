"""The tables as one campaign sees them: its own world's and its oracle's first, and then the library's."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec.structs import replace

from rfyd.errors import Refusal
from rfyd.names import fold
from rfyd.tables import starter
from rfyd.tables.model import Table, TableSummary
from rfyd.tables.placeholders import references_in
from rfyd.tables.rolling import tables_named
from rfyd.tables.sections import Section, as_list, table_of
from rfyd.tables.shelf import Shelf
from rfyd.worlds.copying import copied
from rfyd.worlds.headings import GENERATORS
from rfyd.worlds.shelf import WorldShelf
from rfyd.worlds.world import World

COLLECTION = "This campaign"
WORLD, ORACLE = "world tables", "oracle tables"  # what a campaign keeps these under


class KeptTable(msgspec.Struct):
    """A table with all that it rolls on. `links` gives the key that each reference led to, by the referring key."""

    tables: list[Table]
    links: dict[str, dict[str, str]]


class CampaignShelf(Shelf):
    """`held(owner)` gives the texts that the campaign keeps. One that keeps no world borrows its `ready_world()`."""

    def __init__(self, home: Path, held: Callable[[str], Mapping[str, str]], ready_world: Callable[[], str]) -> None:
        super().__init__(home)
        self._home, self._held, self._ready_world = home, held, ready_world
        self.worlds, self.borrowed = WorldShelf(home), ""

    @cached_property
    def world(self) -> World:
        bodies = self._held(WORLD)
        if not bodies and (name := self._ready_world()) and name in self.worlds.names():
            self.borrowed = name
            bodies = self.as_edited(self.worlds.find(name)).bodies
        return World.of(COLLECTION, bodies)

    @cached_property
    def _kept(self) -> dict[str, KeptTable]:
        return {fold(key): msgspec.json.decode(text, type=KeptTable) for key, text in self._held(ORACLE).items()}

    def in_world(self, bodies: Mapping[str, str]) -> "CampaignShelf":
        """The same shelf, as a campaign in that world would see it."""
        return CampaignShelf(self._home, lambda owner: bodies if owner == WORLD else self._held(owner), lambda: "")

    def as_edited(self, world: World) -> World:
        """A library's world, with the edits that the player has made to its tables on the shelf."""
        sections = dict(world.sections)
        for heading in world.sections:
            if starter.by_key(key := f"{world.name}/{heading}") and not (table := super().edited(key)).starter:
                held = {name: section.body for name, section in sections.items()}
                bodies = copied(heading, table, Shelf(self._home), held, stays=world.name)
                sections |= {name: Section(name, body) for name, body in bodies.items()}
        return World(world.name, world.about, sections, world.facts)

    def borrows_a_ready_world(self) -> bool:
        """Whether the borrowed world is the same in every library."""
        return self.worlds.is_ready(self.borrowed) and self.world.bodies == self.worlds.find(self.borrowed).bodies

    def generator(self, what: str) -> list[Table]:
        """The tables that a generator draws on, best first. The last suits any genre."""
        own = [self._monsters()] if what == "monster" else map(self.world.table, GENERATORS[what].headings)
        return [*filter(None, own), super().edited(GENERATORS[what].general)]

    def _monsters(self) -> Table | None:
        """The Monster table, and a row for each monster that only has a heading."""
        rows = [row.text for row in table.rows] if (table := self.world.table("Monster")) else []
        listed = {fold(row.partition(": ")[0].partition(" (")[0]) for row in rows}
        others = [name for name in self.world.parts("Monster") if fold(name) not in listed]
        return table_of(Section("Monster", as_list([*rows, *others])), COLLECTION) if others else table

    def edited(self, name: str) -> Table:
        return self.world.table(name) or super().edited(name)

    def oracle(self, key: str) -> Table:
        return kept.tables[0] if (kept := self._kept.get(fold(key))) else self.find(key)

    def find(self, name: str) -> Table:
        own = self.world.table(name[len(COLLECTION) + 1 :] if fold(name).startswith(fold(f"{COLLECTION}/")) else name)
        try:
            return own or super().find(name)
        except Refusal:
            for key, kept in self._kept.items():  # an oracle from another library
                if fold(name) in (key, fold(kept.tables[0].name)):
                    return kept.tables[0]
            raise

    def referred(self, name: str, by: Table) -> Table | None:
        for kept in self._kept.values():
            if any(by is table for table in kept.tables):
                key = kept.links.get(by.key, {}).get(name)
                return next((table for table in kept.tables if table.key == key), None)
        if by.collection != COLLECTION and not (by.starter and not starter.is_world(by.collection)):
            return super().referred(name, by)
        if own := self.world.table(name):
            return own
        if by.starter and fold(name) == "name" and len(names := self.generator("npc")) > 1:
            return names[0]  # a rumour for any genre still tells of this world's people
        with suppress(Refusal):
            found = super().referred(name, by)
            if found and ("/" in name or not starter.is_world(found.collection)):  # never another genre's, unasked
                return found
        return None

    def search(self, query: str = "") -> list[TableSummary]:
        words = fold(query).split()
        own = [
            TableSummary(table.key, table.name, table.die, table.collection, len(table.rows), table.lasting_id)
            for table in self.world.tables()
            if all(word in fold(" ".join([table.key, *(row.text for row in table.rows)])) for word in words)
        ]
        found = super().search(query)
        return sorted([*own, *found], key=lambda each: not each.favourite)

    def to_keep(self, key: str) -> str:
        """The library's table of this key, with all that it rolls on, as a campaign keeps it."""
        recorder = _Recorder(self._home)
        tables = {(first := recorder.find(key)).key: first}
        for table in (waiting := [first]):
            for name in {name for row in table.rows for name in references_in(row.text)}:
                with suppress(Refusal):
                    new = [each for each in tables_named(name, table, recorder) if each.key not in tables]
                    tables |= {each.key: each for each in new}
                    waiting += new
        plain = [replace(table, origin="", favourite=False) for table in tables.values()]  # a path is private
        return msgspec.json.encode(KeptTable(plain, recorder.links)).decode()


class _Recorder(Shelf):
    """Notes where each reference leads."""

    def __init__(self, home: Path) -> None:
        super().__init__(home)
        self.links: dict[str, dict[str, str]] = {}

    def referred(self, name: str, by: Table) -> Table | None:
        if found := super().referred(name, by):
            self.links.setdefault(by.key, {})[name] = found.key
        return found
