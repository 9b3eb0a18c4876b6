"""The notebook's pages: people, places, factions, things and lore."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, TypeAlias

from msgspec.structs import replace

from rfyd.engine import Card, Event, NewProse, Syntax, Turn, Written, lonelog, sentences
from rfyd.engine import notebook as model
from rfyd.engine.notebook import KINDS, AnyKind, Notebook, PageIndex, PageKind, PageStatus, Terrain, with_note
from rfyd.engine.pictures import picture_markdown, without_pictures
from rfyd.engine.state import State
from rfyd.engine.withheld import stand_in
from rfyd.errors import NotAllowed, NotUnderstood
from rfyd.names import fold, listing, unknown
from rfyd.rules.notebook.notes import Noted
from rfyd.rules.notebook.renaming import rename_page

MAX_PAGES = 10_000
MAX_ALIASES = 30
MAX_CAPTION = 1_000

PageName = Annotated[str, Syntax("word", "page")]
FoundAs: TypeAlias = Literal["next", "side exit", "heart"]

_FOUND: dict[FoundAs, str] = {
    "next": "New place",
    "side exit": "Seen, but not entered",
    "heart": "The heart of the site",
}


def a_kind(kind: AnyKind) -> str:
    return KINDS[kind].one


def page_tag(kind: AnyKind, name: str, *facts: str) -> str:
    """A page in Lonelog's notation, which has tags for people and places. Factions count as people."""
    lines = (lonelog.value(line) for fact in facts for line in without_pictures(fact).splitlines())
    if tag := KINDS[kind].lonelog_tag:
        return lonelog.tag(tag, name, *lines)
    return lonelog.note(sentences((name, *facts)), kind)


class PageChanged(Event, frozen=True, tag="page-changed", omit_defaults=True):
    """A page is made or changed. It has this `name` and `kind` afterwards, and None leaves a part as it was."""

    page: str
    name: str
    kind: AnyKind
    new: bool = False
    was_kind: PageKind | None = None
    notes: str | None = None
    note: str = ""
    aliases: tuple[str, ...] | None = None
    inside: str | None = None
    inside_name: str = ""
    status: PageStatus | None = None
    pinned: bool | None = None
    picture: str | None = None
    caption: str | None = None
    visited: bool | None = None  # only a join of format 2 holds these two
    former_names: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()  # a stand-in for each alias that goes
    terrain: Terrain | None = None
    found_as: FoundAs | None = None
    links: bool | None = None
    former_dropped: tuple[str, ...] = ()

    def pages(self, notebook: PageIndex) -> tuple[str, ...]:
        return (self.page,)

    def edit(self, page: model.Page, entry: int) -> None:
        page.take_name(self.name, entry)
        page.former_names |= dict.fromkeys(self.former_names, entry)
        for name in self.former_dropped:
            page.former_names.pop(name, None)
        page.kind, page.removed = self.kind, False
        for part in ("notes", "inside", "status", "pinned", "picture", "caption", "visited", "terrain", "links"):
            if (value := getattr(self, part)) is not None:
                setattr(page, part, value)
        page.explored = page.explored or bool(self.found_as)
        page.heart = page.heart or self.found_as == "heart"
        page.notes = with_note(page.notes, self.note)
        page.aliases = page.aliases if self.aliases is None else list(self.aliases)

    def writes(self, pages: Sequence[str], author: str) -> Iterator[Written]:
        yield Written(self.page, "notes", with_note(self.notes or "", self.note), replaces=self.notes is not None)
        for part, text in (("caption", self.caption), ("picture", self.picture)):
            if text is not None:
                yield Written(self.page, part, text)
        yield from (Written(self.page, alias, "") for alias in self.dropped)
        yield from (Written(self.page, stand_in(alias), alias, replaces=False) for alias in self.aliases or ())

    def without(self, part: str) -> Event:
        if part == "notes":
            return replace(self, notes=None if self.notes is None else "", note="")
        if part in ("caption", "picture"):
            return replace(self, **{part: None})
        return replace(self, aliases=tuple(alias for alias in self.aliases or () if stand_in(alias) != part))

    def changes(self) -> list[str]:
        """What changed besides the notes, in a few words each."""
        said = [
            self.was_kind and f"Now {a_kind(self.kind)}",
            self.aliases and f"Also called {listing(self.aliases)}",
            self.former_dropped and "A former name is dropped",
            self.links is not None and ("Links by itself" if self.links else "No longer links by itself"),
            self.inside is not None and (f"In {self.inside_name}" if self.inside else "In no place"),
            self.terrain and not self.new and f"Terrain: {self.terrain}",
            self.status and ("Gone" if self.status == "gone" else "Active again"),
            self.pinned is not None and ("Pinned" if self.pinned else "No longer pinned"),
            self.picture is not None and ("A new picture" if self.picture else "The picture is removed"),
            self.caption and f"Caption: {self.caption}",
        ]
        return [each for each in said if each]

    def card(self) -> Card:
        written = without_pictures(with_note(self.notes or "", self.note))
        if self.found_as:
            return Card("roll", f"{_FOUND[self.found_as]}: {self.name}", written)
        if self.new:
            title = f"{self.name} joins the cast" if self.kind == "person" else f"New {self.kind}: {self.name}"
        else:
            title = f"Notes on {self.name}" if written or self.notes == "" else self.name
        changes = sentences(self.changes())
        return Card("note" if self.new or written or changes else "edit", title, written, changes)

    def lonelog_lines(self, state: State) -> Iterator[str]:
        if self.card().kind != "edit":
            yield page_tag(self.kind, self.name, self.notes or "", self.note, *self.changes())


class NpcNoted(Event, frozen=True, tag="npc-noted"):
    """How format 1 stored an NPC. It is read as a person's page, and no longer written."""

    name: str
    notes: str
    new: bool

    def pages(self, notebook: PageIndex) -> tuple[str, ...]:
        known = notebook.named(self.name)
        return (known.id if known else notebook.new_id(self.name),)

    def edit(self, page: model.Page, entry: int) -> None:
        page.name, page.kind, page.notes = self.name, "person", self.notes

    def writes(self, pages: Sequence[str], author: str) -> Iterator[Written]:
        return (Written(page, "notes", self.notes) for page in pages)

    def without(self, part: str) -> Event:
        return replace(self, notes="")

    def card(self) -> Card:
        title = f"{self.name} joins the cast" if self.new else f"Notes on {self.name}"
        return Card("note" if self.new or self.notes else "edit", title, self.notes)

    def lonelog_lines(self, state: State) -> Iterator[str]:
        yield page_tag("person", self.name, self.notes)


class PageMove(Noted, frozen=True, kw_only=True):
    """The options of every kind of page. `picture` names one that the campaign holds already.

    A form gives the page's `id`, since its name may be a hero's too, or may have changed meanwhile.
    """

    alias: tuple[str, ...] = ()
    aliases: Annotated[tuple[str, ...] | None, Syntax(clears=True)] = None
    in_: Annotated[str | None, Syntax(refers="page", clears=True)] = None
    status: PageStatus | None = None
    pin: bool | None = None
    picture: Annotated[str | None, Syntax(clears=True)] = None
    caption: NewProse = None
    id: str = ""
    terrain: Terrain | None = None
    links: bool | None = None
    drop: str = ""

    def write(self, turn: Turn, name: str, kind: PageKind | None, found_as: FoundAs | None = None) -> model.Page:
        """Make the page or change it, and give it as it now is."""
        page, typed = turn.notebook.get(self.id) if self.id else _meant(turn.notebook, name, kind), name
        if page and (page.kind, kind) == ("character", "person"):
            kind = None
        if self.id and not page:
            raise NotAllowed(f"{name} is no longer in the notebook. Nothing was saved.")
        if self.id and page and kind and page.group != "page":
            raise NotAllowed(f"{page.name} is {a_kind(page.kind)}, and cannot become {a_kind(kind)}.")
        if page:
            taken = (page.name, *(title.name for title in turn.notebook.titles())) if self.meant_as_new else ()
            called = next((alias for alias in page.aliases if fold(alias) == fold(name)), page.name)
            if name := self.second_name("page" if page.kind == "lore" else page.kind, called, taken):
                page = None
        new, move = page is None, self._guarded(turn.notebook, page, kind) if page else self
        if page is None:
            if turn.notebook.count() >= MAX_PAGES:
                raise NotAllowed(f"A notebook holds at most {MAX_PAGES:,} pages.", advice="/forget takes one out.")
            page = model.Page(turn.notebook.new_id(name or typed), name or typed, kind or "lore")
            if (other := turn.notebook.known_as(page.name)) and fold(other.name) != fold(page.name):
                turn.remarks.append(f"This is a new page. {other.name} is also called {page.name}.")
            elif alike := turn.notebook.names_holding(page.name)[:3]:  # /npc Vane may have meant Captain Vane
                turn.remarks.append(f"This is a new page, beside {listing(alike)}. /undo takes it back.")
        elif self.rename and self.rename != page.name:
            page.name = rename_page(turn, page, self.rename)
        if self.meant_as_new and not new:
            move, kind = self._as_addition(page), None
        change = replace(move._change(turn, page, kind or page.kind, new), found_as=found_as)
        if not turn.events or change != PageChanged(page.id, page.name, page.kind):
            turn.record(change)
        change.edit(page, 0)
        return page

    def _guarded(self, notebook: Notebook, page: model.Page, kind: PageKind | None) -> "PageMove":
        guard, outer = self.guard, notebook.get(page.inside)
        guard.confirm_choice("rename", "the name", page.name, self.rename or None)
        guard.confirm_choice("kind", "the kind", page.kind, kind)
        guard.confirm_choice("terrain", "the kind of place", page.terrain or "", self.terrain)
        guard.confirm_choice("in", "where it is", outer.name if outer else "", self.in_)
        if page.picture and self.picture not in (None, page.picture):
            guard.confirm("picture", page.picture, "Someone changed the picture meanwhile. Change it all the same?")
        return self.guarded(notes=page.notes, aliases=page.aliases, caption=page.caption)

    def _as_addition(self, page: model.Page) -> "PageMove":
        """This move, changed so that it adds to the existing page's aliases and picture instead of replacing them."""
        move = replace(self, alias=(*(self.aliases or ()), *self.alias), aliases=None)
        if not (self.picture and page.picture):
            return move
        note = with_note(self.note, picture_markdown(self.picture, self.caption or ""))
        return replace(move, note=note, picture=None, caption=None)

    def _change(self, turn: Turn, page: model.Page, kind: AnyKind, new: bool) -> PageChanged:
        notes, note = self.notes_change(page.notes)
        if page.kind == "thread" and (notes is not None or note):
            raise NotAllowed(f"“{page.name}” is a thread.", advice="/thread writes its notes.")
        if self.picture and not turn.notebook.has_picture(self.picture):
            raise NotUnderstood(
                "This campaign holds no such picture.", shell="Add one in the web app, or with `rfyd attach`."
            )
        if self.terrain and kind != "place":
            raise NotAllowed(f"Only a place is indoors, wilds or town, and {page.name} is {a_kind(kind)}.")
        if len(self.caption or "") > MAX_CAPTION:
            raise NotAllowed(f"A caption holds at most {MAX_CAPTION:,} characters.")
        inside = _container(turn.notebook, page, self.in_) if self.in_ else None
        inside_id = None if self.in_ is None else inside.id if inside else ""
        aliases = self._aliases(page)
        return PageChanged(
            page.id,
            page.name,
            kind,
            new,
            was_kind=page.kind if page.kind != kind and page.kind not in ("character", "thread") else None,
            notes=notes,
            note=note,
            aliases=None if aliases == page.aliases else tuple(aliases),
            dropped=tuple(stand_in(alias) for alias in page.aliases if alias not in aliases),
            inside=None if inside_id == page.inside else inside_id,
            inside_name=inside.name if inside and inside_id != page.inside else "",
            status=None if self.status == page.status else self.status,
            pinned=None if self.pin == page.pinned else self.pin,
            picture=None if self.picture == page.picture else self.picture,
            caption=None if self.caption == page.caption else self.caption,
            terrain=None if self.terrain == page.terrain else self.terrain,
            links=None if self.links == page.links else self.links,
            former_dropped=self._former_dropped(page),
        )

    def _former_dropped(self, page: model.Page) -> tuple[str, ...]:
        if not self.drop:
            return ()
        if not (found := tuple(name for name in page.former_names if fold(name) == fold(self.drop))):
            raise unknown("former name", self.drop, page.former_names)
        return found

    def _aliases(self, page: model.Page) -> list[str]:
        distinct = {fold(page.name): ""}
        for alias in (*(page.aliases if self.aliases is None else self.aliases), *self.alias):
            distinct.setdefault(fold(alias), alias)
        if len(distinct) - 1 > max(MAX_ALIASES, len(page.aliases)):  # a merge can leave more
            raise NotAllowed(f"A page has at most {MAX_ALIASES} aliases.")
        return list(filter(None, distinct.values()))


def _meant(notebook: Notebook, name: str, kind: PageKind | None) -> model.Page | None:
    """The page that is written on, or None for a new one.

    As a person, a character has their own page. An alias never turns a page into another kind.
    """
    if page := notebook.named(name):
        return page
    page = notebook.known_as(name)
    return None if page and kind and page.kind != kind and (page.kind, kind) != ("character", "person") else page


def _container(notebook: Notebook, page: model.Page, typed: str) -> model.Page:
    outer: model.Page | None
    found = outer = notebook.find(typed, "page")
    seen = set[str]()
    while outer and outer.id not in seen:  # a merge can join two chains into a ring
        if outer.id == page.id:
            raise NotAllowed(f"{page.name} cannot be in itself, or in something that is in it.")
        seen.add(outer.id)
        outer = notebook.get(outer.inside)
    return found


class Page(PageMove, frozen=True, tag="page", chapter="The notebook"):
    """Make a page or change one: notes= replaces its notes, note= adds a line, and alias= adds another name.

    /page The Salt Accord notes="Signed in 1694" alias=Accord
    /page Brass key kind=thing in=Ada pin=yes
    """

    name: PageName
    kind: PageKind | None = None

    def decide(self, turn: Turn) -> None:
        self.write(turn, self.name, self.kind)


class Npc(PageMove, frozen=True, tag="npc", chapter="Cast and threads"):
    """Make or change a person's page. People are the cast, and interrupts draw on those who are not gone.

    /npc Captain Vane notes="Owes us a favour"
    """

    name: PageName

    def decide(self, turn: Turn) -> None:
        self.write(turn, self.name, "person")


class Place(PageMove, frozen=True, tag="place", chapter="The notebook"):
    """Make or change a place's page. terrain= says what /nextroom finds there, and /path joins places into a map.

    /place Night Market notes="Opens at moonrise"
    """

    name: PageName

    def decide(self, turn: Turn) -> None:
        self.write(turn, self.name, "place")


class Faction(PageMove, frozen=True, tag="faction", chapter="The notebook"):
    """Make or change a faction's page.

    /faction The Lamplighters note="They want the bell silenced"
    """

    name: PageName

    def decide(self, turn: Turn) -> None:
        self.write(turn, self.name, "faction")
