"""Next room: places of the right kind, with side exits and loops, which lead in time to the heart of their site."""

from bisect import bisect_left
from itertools import islice
from typing import Annotated, NamedTuple

from rfyd.engine import MAX_NAME, WORD, Move, Turn
from rfyd.engine.notebook import Notebook, Page, Terrain
from rfyd.names import fold, printable, shorten
from rfyd.rules.ideas.terrain import suggested_by, terrain_of
from rfyd.rules.ideas.turns import TURNS, written_rows
from rfyd.rules.notebook import maps, pages
from rfyd.rules.rolls.dealer import dealer_for, roll_in_story

SITE = 12  # the nearest places, which are all that a roll looks at
BEFORE_THE_HEART = range(5, 8)  # visited places
_ONE_IN = 3  # the chance of a side exit, of a loop, and of taking a side exit that is there
_TABLES: dict[Terrain, str] = {"indoors": "indoor", "wilds": "wild", "town": "town"}
_LOOK_BACK = 200  # entries
_LONGEST_BARE_NAME = 5  # words


class Nearby(NamedTuple):
    page: Page
    steps: int
    direct: bool = True  # reached by no loop, so it is drawn close by


class NextRoom(Move, frozen=True, tag="nextroom", chapter="Maps"):
    """Explore onwards: indoors, in the wilds or in town. It keeps to the kind of place where the party is.

    /nextroom wilds
    """

    terrain: Annotated[Terrain | None, WORD] = None

    def decide(self, turn: Turn) -> None:
        here = turn.notebook.get(turn.state.place)
        here = here if here and here.kind == "place" else None
        scene = turn.state.scene
        around, location = terrain_of(turn.notebook, here), scene.location if scene else ""
        if here and location and _left_behind(turn, here):
            elsewhere = suggested_by(location)
            if here.explored or (around and elsewhere and around != elsewhere):
                here = around = None  # the scene has left that site, and starts a new one
        words = (here.name, location, here.notes) if here else (location,)
        terrain = self.terrain or around or suggested_by(*words) or "indoors"
        outer = turn.notebook.get(here.inside) if here and around in (None, terrain) else None
        _Explorer(turn, terrain, outer).go_on(here)


def _left_behind(turn: Turn, here: Page) -> bool:
    """Whether the party came here before the open scene, which is set somewhere else."""
    if not (scene := turn.state.scene) or fold(here.name) in fold(scene.location):
        return False
    for entry in islice(turn.past.backwards(), _LOOK_BACK):
        if any(isinstance(event, maps.PartyMoved) for event in entry.events):
            return entry.scene != scene.number
    return True


def _site(notebook: Notebook, here: Page, terrain: Terrain) -> list[Nearby]:
    """`here`, and the places of this kind that paths lead to from it, nearest first."""
    found, met = [Nearby(here, 0)], {here.id}
    for page, steps, direct in found:
        for id in islice(reversed(page.paths), SITE):
            if id not in met and len(found) < SITE:
                met.add(id)
                end = notebook.get(id)
                if end and (end.kind, end.status) == ("place", "active") and terrain_of(notebook, end) == terrain:
                    is_first = id == next(iter(page.paths)) or page.id == next(iter(end.paths), None)
                    found.append(Nearby(end, steps + 1, direct and is_first))
    return found


class _Explorer:
    def __init__(self, turn: Turn, terrain: Terrain, outer: Page | None) -> None:
        self.turn, self.terrain, self.outer = turn, terrain, outer
        self.dealer = dealer_for(turn)
        self._written = written_rows(self.dealer, "Nearby")  # the open scene's own places come first
        self._is_written = bool(self._written)
        self._made: set[str] = set()  # the notebook does not show this move's pages yet

    def go_on(self, here: Page | None) -> None:
        site = _site(self.turn.notebook, here, self.terrain) if here else []
        visited = [page for page, *_ in site if page.visited]
        at_heart = len(visited) >= self.dealer.dice.draw(BEFORE_THE_HEART) and not any(page.heart for page, *_ in site)
        exits = [page for page, steps, _ in site if steps == 1 and not page.visited]
        if exits and not at_heart and self._by_chance():
            place = self.dealer.dice.draw(exits)
            self.turn.remarks += [shorten(place.notes, 300)] if place.notes else []
        else:
            place = self._new_place("heart" if at_heart else "next")
            if here:
                self._join(here, place)
        self.turn.record(maps.PartyMoved(place.id, place.name))
        behind = [page for page, steps, direct in site if steps == 2 and direct and page.id not in place.paths]
        if behind and not at_heart and self._by_chance():
            self._join(place, self.dealer.dice.draw(behind))
        if not at_heart and self._by_chance() and (self._written or not self._is_written):
            self._join(place, self._new_place("side exit"))
        self.dealer.make_pages(self.turn)

    def _by_chance(self) -> bool:
        return self.dealer.dice.draw(range(_ONE_IN)) == 0

    def _join(self, start: Page, end: Page) -> None:
        """A scene's own places may be anywhere, so no table describes the way between them."""
        way = "" if self._is_written else self.dealer.idea(f"{_TABLES[self.terrain]}-path")
        maps.join(self.turn, start, end, shorten(way, maps.MAX_PATH_TEXT))

    def _new_place(self, found_as: pages.FoundAs) -> Page:
        name, detail = self._deal_place()
        name = self._free(printable(shorten(name, MAX_NAME - 6)).strip() or "Place")  # leaves room for a number
        self._made.add(fold(name))
        if found_as == "heart":
            detail = f"{detail} {self.dealer.idea('heart')}".strip()
        move = pages.Place(name, note=detail, in_=self.outer.name if self.outer else None, terrain=self.terrain)
        return move.write(self.turn, name, "place", found_as)

    def _deal_place(self) -> tuple[str, str]:
        """A row is `Name: detail`, or only one of the two. A world may instead keep Room and Room Name apart."""
        shelf, what = self.turn.shelf, f"{_TABLES[self.terrain]}-place"
        written = self._written.pop(0) if self._written else ""
        slots = self.turn.state.adventure.slots if self.turn.state.adventure else {}
        row = self.dealer.filled(self.dealer.once(TURNS, written), slots) or self.dealer.idea(what)
        if not written and shelf.generator(what)[0].name == "Room":
            return roll_in_story(self.turn, shelf.edited("Room Name")).text, row
        if ": " in row and self._is_taken(row.partition(": ")[0]):
            row = self._unused_row(what) or row
        name, _, detail = row.partition(": ")
        if detail or len(row.split()) <= _LONGEST_BARE_NAME:
            return name, detail[:1].upper() + detail[1:]
        return "Room" if self.terrain == "indoors" else "Place", row

    def _unused_row(self, what: str) -> str:
        """One that names a place not yet on the map: the world's own, or else for any genre. Blank if none does."""
        row = self.dealer.row(what, lambda text: ": " in text and not self._is_taken(text.partition(": ")[0]), {})
        return self.dealer.filled(row)

    def _is_taken(self, name: str) -> bool:
        return fold(name) in self._made or bool(self.turn.notebook.known_as(name))

    def _free(self, name: str) -> str:
        """The name, with a number if it is taken. Halving finds one without trying every number."""

        def numbered(number: int) -> str:
            return f"{name} {number}" if number > 1 else name

        def is_free(number: int) -> bool:
            return not self._is_taken(numbered(number))

        most = 1
        while not is_free(most):
            most *= 2
        return numbered(bisect_left(range(most), True, lo=most // 2 + 1, key=is_free))
