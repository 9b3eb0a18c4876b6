"""Maps: the paths between places, where the party is, and where each place is drawn."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from msgspec.structs import replace

from rfyd.engine import MAX_ENTRY, Card, Event, Move, Syntax, Turn, Written, lonelog
from rfyd.engine.notebook import DRAWN_MAP, MAP_SIZE, Notebook, Page, PageIndex
from rfyd.engine.state import State
from rfyd.errors import NotAllowed, NotUnderstood
from rfyd.rules.notebook.pages import PageName, Place, a_kind
from rfyd.rules.overwrite_guard import Existing, Guard, Seen

PlaceName = Annotated[str, Syntax("word", "place")]
MAX_PATH_TEXT = 1_000
DRAWN_MAP_REACH = 20_000  # the drawn map grows in every direction as places are added


class PathChanged(Event, frozen=True, tag="path-changed"):
    """Two places are joined, or parted where `text` is None. `ends` are their ids."""

    ends: tuple[str, ...]
    names: tuple[str, ...]
    text: str | None

    def pages(self, notebook: PageIndex) -> tuple[str, ...]:
        return self.ends

    def edit(self, page: Page, entry: int) -> None:
        other = self.ends[page.id == self.ends[0]]
        if self.text is None:
            page.paths.pop(other, None)
        else:
            page.paths[other] = self.text

    def writes(self, pages: Sequence[str], author: str) -> Iterator[Written]:
        for end, other in (self.ends, self.ends[::-1]):
            yield Written(end, f"path to {other}", self.text or "")

    def without(self, part: str) -> Event:
        return replace(self, text="")

    def card(self) -> Card:
        both = " and ".join(self.names)
        if self.text is None:
            return Card("note", f"No path now joins {both}")
        return Card("note", f"A path joins {both}{f': {self.text}' if self.text else ''}")


class PartyMoved(Event, frozen=True, tag="party-moved"):
    place: str
    name: str

    def apply(self, state: State) -> None:
        state.place = self.place

    def pages(self, notebook: PageIndex) -> tuple[str, ...]:
        return (self.place,)

    def edit(self, page: Page, entry: int) -> None:
        page.visited = True

    def card(self) -> Card:
        return Card("note", f"The party goes to {self.name}")

    def lonelog_lines(self, state: State) -> Iterator[str]:
        yield f"=> The party goes on. {lonelog.tag('L', self.name)}"


class SpotChosen(Event, frozen=True, tag="spot-chosen"):
    """A page is put at `spot` on a map, or taken off it. The journal does not show this."""

    page: str
    name: str
    map: str
    spot: tuple[int, ...] | None

    def pages(self, notebook: PageIndex) -> tuple[str, ...]:
        return (self.page,)

    def edit(self, page: Page, entry: int) -> None:
        if self.spot:
            page.spots[self.map] = (self.spot[0], self.spot[1])
        else:
            page.spots.pop(self.map, None)

    def card(self) -> Card:
        return Card("edit", f"{self.name} is {'put on' if self.spot else 'taken off'} the map")


def find_place(notebook: Notebook, typed: str) -> Page:
    if (page := notebook.named(typed)) and page.kind != "place":
        raise NotAllowed(f"{page.name} is {a_kind(page.kind)}.", advice=f"/place {page.name} makes it a place.")
    if not notebook.count("place"):
        raise NotAllowed("There are no places yet.", advice="Make one first: /place Night Market")
    return notebook.find(typed, "place", "place")


def join(turn: Turn, start: Page, end: Page, text: str | None) -> None:
    turn.record(PathChanged((start.id, end.id), (start.name, end.name), text))


def go_if_a_place(turn: Turn, location: str) -> None:
    """A scene's Location that names a place takes the party there."""
    page = turn.notebook.ever_known_as(location)
    if page and page.kind == "place" and page.id != turn.state.place:
        turn.record(PartyMoved(page.id, page.name))


class Path(Move, frozen=True, tag="path", chapter="Maps"):
    """Join two places on the map, and say what the way is like. text="" clears that, and remove=yes parts them.

    /path Night Market Old Quay a stair slick with weed
    """

    from_: PlaceName
    to: PlaceName
    text: Annotated[str | None, Syntax("text", limit=MAX_ENTRY, clears=True)] = None
    remove: bool = False
    seen: Seen = ()
    existing: Existing = None

    def decide(self, turn: Turn) -> None:
        start, end = find_place(turn.notebook, self.from_), find_place(turn.notebook, self.to)
        was = start.paths.get(end.id)
        if start.id == end.id:
            raise NotAllowed("A path joins two different places.")
        guard = Guard(self.seen, self.existing)
        if self.remove:
            if was is None:
                raise NotAllowed(f"No path joins {start.name} and {end.name}.")
            guard.confirm("text", was, f"Someone changed the path meanwhile. It now reads: “{was}” Remove it?")
            join(turn, start, end, None)
            return
        text = (was or "") if self.text is None else guard.text("text", was or "", self.text, "the path")
        if text == was:
            raise NotAllowed(f"A path joins {start.name} and {end.name} already.")
        if len(text) > MAX_PATH_TEXT:
            raise NotAllowed(f"A path is described in at most {MAX_PATH_TEXT:,} characters.").about("text")
        join(turn, start, end, text)


class Go(Move, frozen=True, tag="go", chapter="Maps"):
    """Move the party to a place, with or without a path. The map remembers what has been visited.

    /go Night Market
    """

    place: PlaceName

    def decide(self, turn: Turn) -> None:
        place = find_place(turn.notebook, self.place)
        if place.id == turn.state.place:
            raise NotAllowed(f"The party is at {place.name} already.")
        turn.record(PartyMoved(place.id, place.name))


class Put(Move, frozen=True, tag="put", chapter="Maps"):
    """Put a place on the drawn map, or any page as a pin on= another's picture, where x= and y= run from 0 to 1000.

    /put Night Market x=250 y=600
    """

    name: PageName
    x: int | None = None
    y: int | None = None
    on: Annotated[str, Syntax(refers="page")] = ""
    remove: bool = False
    new: bool = False  # a name that no page has makes a place

    def decide(self, turn: Turn) -> None:
        picture = turn.notebook.find(self.on) if self.on else None
        if self.new and not turn.notebook.ever_known_as(self.name):
            within = picture.name if picture and picture.kind == "place" else None
            page = Place(self.name, in_=within).write(turn, self.name, "place")
        else:
            page = turn.notebook.find(self.name) if picture else find_place(turn.notebook, self.name)
        map = picture.id if picture else DRAWN_MAP
        if self.remove:
            if map not in page.spots:
                raise NotAllowed(f"{page.name} was not put on that map.")
            turn.record(SpotChosen(page.id, page.name, map, None))
            return
        if picture and not picture.picture:
            raise NotAllowed(f"{picture.name} has no picture to put pins on.")
        least, most = (0, MAP_SIZE) if picture else (-DRAWN_MAP_REACH, DRAWN_MAP_REACH)
        if self.x is None or self.y is None or not (least <= self.x <= most and least <= self.y <= most):
            raise NotUnderstood(f"Give x= and y=, each from {least} to {most}. They grow to the right and downwards.")
        turn.record(SpotChosen(page.id, page.name, map, (self.x, self.y)))
