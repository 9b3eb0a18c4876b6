"""The tables that ship with rfyd. A pack is parsed only when one of its tables is wanted."""

import re
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from rfyd.names import fold
from rfyd.tables import own_format, sections
from rfyd.tables.model import Table

PACKS = Path(__file__).with_name("packs")


class Pack:
    def __init__(self, path: Path) -> None:
        self._text = path.read_text(encoding="utf-8")
        self.is_world = path.parent.name == "worlds"
        self.title: str = re.findall(r"^# (.+)", self._text, re.MULTILINE)[0].strip()
        self.names = {fold(name) for name in re.findall(r"^## ([^:\n]+)$", self._text, re.MULTILINE)}
        self._tables: dict[str, Table] = {}

    def tables(self) -> dict[str, Table]:
        """By folded name."""
        if not self._tables:
            facts = own_format.front_matter(self._text.splitlines())[0]
            found = (
                sections.table_of(each, self.title)
                for each in sections.split(self._text)
                if fold(each.heading) in self.names
            )
            credited = (replace(table, source=facts["source"], licence=facts["licence"]) for table in found if table)
            self._tables = {fold(table.name): replace(table, starter=True) for table in credited}
        return self._tables


@cache
def packs() -> list[Pack]:
    """The general packs, then the worlds."""
    return [Pack(path) for pattern in ("*.md", "worlds/*.md") for path in sorted(PACKS.glob(pattern))]


def every_table() -> list[Table]:
    return [table for pack in packs() for table in pack.tables().values()]


def is_title(collection: str) -> bool:
    return any(fold(pack.title) == fold(collection) for pack in packs())


def is_world(collection: str) -> bool:
    return any(pack.is_world and pack.title == collection for pack in packs())


def by_key(key: str) -> Table | None:
    typed = fold(key)
    for pack in packs():
        name = typed.removeprefix(f"{fold(pack.title)}/")
        if name != typed and name in pack.names:
            return pack.tables()[name]
    return None


def named(name: str) -> list[Table]:
    """The tables that a key or a bare name could mean. A general table hides a world's of the same name."""
    if table := by_key(name):
        return [table]
    holding = [pack for pack in packs() if fold(name) in pack.names]
    return [pack.tables()[fold(name)] for pack in [pack for pack in holding if not pack.is_world] or holding]
