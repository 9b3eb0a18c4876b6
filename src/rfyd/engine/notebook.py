"""The notebook's pages. They are no part of the state, which every move loads: a move looks up the ones it needs."""

from collections.abc import Iterator
from hashlib import sha256
from itertools import count
from typing import Literal, NamedTuple, Protocol, TypeAlias, get_args

from msgspec import Struct

from rfyd.names import fold

PageStatus: TypeAlias = Literal["active", "gone"]
Terrain: TypeAlias = Literal["indoors", "wilds", "town"]
TERRAINS: tuple[Terrain, ...] = get_args(Terrain)
# A name is unique within its group: an NPC may share a hero's name, but not a place's.
Group: TypeAlias = Literal["page", "character", "thread"]


class KindOfPage(NamedTuple):
    heading: str  # over a list of them, and their folder in a vault
    one: str  # in a sentence: “Now a place”
    icon: str
    contents: str = "In it"  # over the pages that are inside one
    within: str = "In"  # before its name, on a page that is inside it
    lonelog_tag: str = ""  # with none, Lonelog gets a note
    indexed: bool = False  # in the book's index
    receives: bool = False  # gear can be given to it


# A new kind needs its word here and its row in KINDS, and nothing else.
PageKind: TypeAlias = Literal["person", "place", "faction", "thing", "lore"]
# Characters and threads have a page as well, so that they are linked, searched and given pictures like the rest.
AnyKind: TypeAlias = PageKind | Literal["character", "thread"]
KINDS: dict[AnyKind, KindOfPage] = {
    "character": KindOfPage("Party", "a character", "party", "With them", "With", receives=True),
    "person": KindOfPage("People", "a person", "party", "With them", "With", "N", indexed=True, receives=True),
    "place": KindOfPage("Places", "a place", "place", "Here", lonelog_tag="L", indexed=True, receives=True),
    "faction": KindOfPage("Factions", "a faction", "flag", lonelog_tag="N", indexed=True, receives=True),
    "thing": KindOfPage("Things", "a thing", "key"),
    "lore": KindOfPage("Lore", "lore", "book"),
    "thread": KindOfPage("Threads", "a thread", "thread"),
}

PAGE_KINDS: tuple[PageKind, ...] = get_args(PageKind)
EVERY_KIND: tuple[AnyKind, ...] = (*PAGE_KINDS, "character", "thread")
RECEIVERS: tuple[AnyKind, ...] = tuple(kind for kind, row in KINDS.items() if row.receives)
DRAWN_MAP = ""  # the map that places draw by themselves; any other map is a page's picture, and has that page's id
MAP_SIZE = 1000  # a spot on a picture runs from 0 to this, across and down


class Page(Struct, omit_defaults=True):
    """Pages refer to each other by `id`, which never changes, and is the same in every copy of the campaign."""

    id: str
    name: str = ""
    kind: AnyKind = "lore"
    notes: str = ""
    aliases: list[str] = []
    former_names: dict[str, int] = {}  # each with the number of the entry that ended it
    links: bool = True  # its names link by themselves, and not only in [[ ]]
    picture: str = ""
    caption: str = ""
    inside: str = ""
    pinned: bool = False
    status: PageStatus = "active"
    removed: bool = False
    visited: bool = False
    terrain: Terrain | None = None
    explored: bool = False  # Next room made it
    heart: bool = False  # exploring its site led here
    paths: dict[str, str] = {}  # to other places, each with its description
    spots: dict[str, tuple[int, int]] = {}  # where it was put, on each map

    @property
    def group(self) -> Group:
        return self.kind if self.kind in ("character", "thread") else "page"

    @property
    def names(self) -> tuple[str, ...]:
        """Its name, its aliases and its former names."""
        return (self.name, *self.aliases, *(name for name in self.former_names if name != self.name))

    def take_name(self, name: str, entry: int) -> None:
        """The old name is remembered, so that what was written with it still links here."""
        if self.name and self.name != name:
            self.former_names[self.name] = entry
        self.name = name


class PageTitle(NamedTuple):
    """Enough of a page for a list."""

    id: str
    name: str
    kind: AnyKind
    status: PageStatus
    pinned: bool
    inside: str


class PageIndex(Protocol):
    """What an event may ask to find its pages. A removed page is given only on request."""

    def get(self, id: str, *, removed: bool = False) -> Page | None: ...

    def named(self, name: str, group: Group = "page") -> Page | None:
        """The page of just this name, in any letter case."""

    def new_id(self, name: str, group: Group = "page") -> str:
        """The first unused one of `page_ids`."""


class Notebook(PageIndex, Protocol):
    """The pages as they were before the move that is being decided."""

    def known_as(self, name: str) -> Page | None:
        """The page, character or thread with this name or alias."""

    def ever_known_as(self, name: str) -> Page | None:
        """The same, or else the one that had this name before a rename."""

    def find(self, typed: str, what: str = "page", *kinds: AnyKind) -> Page:
        """The one page of these kinds that a name, an alias or a part of a name means, or a refusal about `what`."""

    def titles(self, *kinds: AnyKind) -> list[PageTitle]:
        """Oldest first. With no kinds, every page but those of characters and threads."""

    def inside(self, id: str) -> list[PageTitle]: ...

    def put_on(self, id: str) -> list[Page]: ...

    def pinned(self) -> list[PageTitle]: ...

    def some(self, kind: AnyKind, start: float, most: int) -> list[PageTitle]:
        """A few that are not gone, from this far through the notebook. It costs the same in any notebook."""

    def count(self, *kinds: AnyKind) -> int: ...

    def names_holding(self, name: str) -> list[str]:
        """The longer names of pages that have this one among their words."""

    def has_picture(self, picture: str) -> bool: ...


def page_ids(name: str, group: Group) -> Iterator[str]:
    """They are made from the name, so two copies that each make the same page agree on its id."""
    return (sha256(f"{group} {attempt} {fold(name)}".encode()).hexdigest()[:12] for attempt in count())


def with_note(notes: str, note: str) -> str:
    return "\n".join(filter(None, (notes, note)))
