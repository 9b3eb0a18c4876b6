"""The map that places draw by themselves, for the web app and the book."""

from collections.abc import Iterable, Sequence
from textwrap import wrap
from typing import NamedTuple

from rfyd.campaign.story.notebook.map_layout import CELL_HEIGHT, CELL_WIDTH, lay_out
from rfyd.engine import Event
from rfyd.engine.notebook import Page
from rfyd.names import fold

MIN_WIDTH, MIN_HEIGHT = 460, 260
NAME_WIDTH, NAME_LINES = 16, 3


class Marker(NamedTuple):
    page: Page
    x: int
    y: int

    @property
    def lines(self) -> list[str]:
        return wrap(self.page.name, NAME_WIDTH, max_lines=NAME_LINES, placeholder="…")

    def curve_to(self, other: "Marker") -> str:
        """An SVG path. It is bowed, so that a long one passes beside the places that lie in its line."""
        across = (self.x + other.x) // 2 + (other.y - self.y) // 5
        down = (self.y + other.y) // 2 + (self.x - other.x) // 5
        return f"M{self.x} {self.y}Q{across} {down} {other.x} {other.y}"


class Way(NamedTuple):
    """A path, seen from one end."""

    to: Page
    text: str


class DrawnMap(NamedTuple):
    """`frame` is the part in use: its left, top, width and height."""

    markers: list[Marker]
    paths: list[tuple[Marker, Marker]]
    frame: tuple[int, int, int, int]
    ways: dict[str, list[Way]]
    here: Page | None


def draw(pages: Iterable[Page], history: Iterable[Sequence[Event]], here: str) -> DrawnMap:
    """`history` is what `lay_out` takes, and `here` the id of the party's place."""
    places = {place.id: place for place in sorted(pages, key=lambda place: fold(place.name))}
    spots = lay_out(history)
    markers = {id: Marker(place, *spots[id]) for id, place in places.items()}
    ways = {id: [Way(places[to], text) for to, text in places[id].paths.items() if to in places] for id in places}
    ends = ((markers[id], markers[way.to.id]) for id in places for way in ways[id])
    # From left to right, so that each bows upwards, clear of the names.
    paths = [(one, other) for one, other in ends if (one.x, one.page.id) < (other.x, other.page.id)]
    left, width = _span([marker.x for marker in markers.values()], CELL_WIDTH // 2 + 10, MIN_WIDTH)
    top, height = _span([marker.y + 20 for marker in markers.values()], CELL_HEIGHT * 2 // 3, MIN_HEIGHT)
    return DrawnMap(list(markers.values()), paths, (left, top, width, height), ways, places.get(here))


def _span(positions: list[int], margin: int, least: int) -> tuple[int, int]:
    low, high = min(positions, default=0), max(positions, default=0)
    length = max(least, high - low + 2 * margin)
    return (low + high - length) // 2, length
