"""A random table, and the limits on one."""

import zlib
from collections import Counter
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from rfyd.dice import parse
from rfyd.errors import NotUnderstood
from rfyd.free_names import unused
from rfyd.names import fold, printable, shorten
from rfyd.sqlite.shelves import lookup_key

MAX_BYTES = 20_000_000
MAX_ROWS = 100_000
MAX_NAME = 200


class Row(Struct, frozen=True):
    """A result for the totals from `min` to `max`. With null bounds it is shown, but never rolled.

    The text is plain, but for `[[2d6]]`, which is rolled, and `[[Table]]` or `[[Table|label]]`, which is a reference.
    """

    min: int | None
    max: int | None
    text: str

    @property
    def span(self) -> str:
        """`3`, `1-4` or `-4 to -2`; empty for a row that is never rolled."""
        if self.min is None or self.max is None:
            return ""
        if self.min == self.max:
            return str(self.min)
        return f"{self.min} to {self.max}" if self.min < 0 else f"{self.min}-{self.max}"


class Table(Struct, frozen=True):
    """`key` is unique on the shelf: `Collection/Name`, or `Collection/Group/Name` where a name repeats."""

    name: str
    die: str
    rows: tuple[Row, ...]
    source: str = ""
    licence: str = ""
    collection: str = ""
    key: str = ""
    group: str = ""  # the section of its file that the table stands in
    aliases: tuple[str, ...] = ()  # what other files call it: a note's name, a Datasworn or Foundry id
    origin: str = ""  # the file that it was imported from: a full path, or only a name if it was uploaded
    filed: bool = False  # the player chose its collection, so other files may share that
    favourite: bool = False
    starter: bool = False
    edited: bool = False  # the player wrote or changed its rows, so an import never removes it
    former_names: tuple[str, ...] = ()  # oldest first
    id: str = ""  # empty until it is read from the shelf

    @property
    def lasting_id(self) -> str:
        """Its first key, folded. No rename changes it, and every device gives the same table the same one."""
        return self.id or lookup_key(self.key)

    @property
    def version(self) -> str:
        """Changes whenever something that the editor shows does."""
        return f"{zlib.crc32(repr((self.name, self.die, self.rows, self.source, self.licence)).encode()):x}"

    @property
    def local_key(self) -> str:
        """The key without its collection."""
        return self.key.removeprefix(f"{self.collection}/")


class TableSummary(Struct, frozen=True):
    """A table without its rows."""

    key: str
    name: str
    die: str
    collection: str
    row_count: int
    id: str
    favourite: bool = False
    starter: bool = False
    edited_starter: bool = False


def notation(die: str) -> str:
    """The one spelling of a die: `1d100` for `D%`, but `d66`."""
    read = parse(die)
    if read.comment or "d" not in str(read):
        raise NotUnderstood(f"“{shorten(die)}” is no die. Write one such as d100, 2d6 or d66.")
    return {"1d66": "d66", "1d666": "d666"}.get(str(read), str(read))


def tidy_name(name: str) -> str:
    """A name that can be typed in quotes and written in a reference."""
    return shorten(printable(name).translate(str.maketrans('[]|"“”', "()/'''")), MAX_NAME)


def with_keys(tables: Iterable[Table], collection: str) -> list[Table]:
    """The tables of one file, each with a key of its own."""
    tables = list(tables)
    repeats = Counter(fold(table.name) for table in tables)
    groups = {(fold(table.name), table.group) for table in tables}
    homes = Counter(name for name, _ in groups)
    taken: Counter[str] = Counter()
    keyed = []
    for table in tables:
        name = fold(table.name)
        has_namesake = repeats[name] > 1 and homes[name] > 1
        grouped = table.group and (has_namesake or table.local_key.startswith(f"{table.group}/"))  # one left unticked
        key = unused(f"{collection}/{table.group}/{table.name}" if grouped else f"{collection}/{table.name}", taken)
        keyed.append(replace(table, collection=collection, key=key))
    return keyed
