"""The map that places draw by themselves, and the pins on a page's picture."""

from textwrap import wrap
from typing import NamedTuple

from rfyd.campaign.story.view import View
from rfyd.engine.notebook import Page
from rfyd.names import fold
from rfyd.web.views.map_layout import CELL_HEIGHT, CELL_WIDTH, lay_out

MIN_WIDTH, MIN_HEIGHT = 460, 260
NAME_WIDTH, NAME_LINES = 16, 3


class Marker(NamedTuple):
    page: Page
    x: int
    y: int

    @property
    def lines(self) -> list[str]:
        return wrap(self.page.name, NAME_WIDTH, max_lines=NAME_LINES, placeholder="…")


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


def drawn_map(view: View) -> DrawnMap:
    places = {place.id: place for place in sorted(view.notebook.all("place"), key=lambda place: fold(place.name))}
    spots = lay_out(view.notebook.history("place"))
    markers = {id: Marker(place, *spots[id]) for id, place in places.items()}
    ways = {id: [Way(places[to], text) for to, text in places[id].paths.items() if to in places] for id in places}
    ends = ((markers[id], markers[way.to.id]) for id in places for way in ways[id])
    # From left to right, so that each bows upwards, clear of the names.
    paths = [(one, other) for one, other in ends if (one.x, one.page.id) < (other.x, other.page.id)]
    left, width = _span([marker.x for marker in markers.values()], CELL_WIDTH // 2 + 10, MIN_WIDTH)
    top, height = _span([marker.y + 20 for marker in markers.values()], CELL_HEIGHT * 2 // 3, MIN_HEIGHT)
    return DrawnMap(list(markers.values()), paths, (left, top, width, height), ways, places.get(view.state.place))


def _span(positions: list[int], margin: int, least: int) -> tuple[int, int]:
    low, high = min(positions, default=0), max(positions, default=0)
    length = max(least, high - low + 2 * margin)
    return (low + high - length) // 2, length


def ways_from(view: View, place: Page) -> list[Way]:
    ends = ((view.notebook.get(id), text) for id, text in place.paths.items())
    return [Way(end, text) for end, text in ends if end and end.kind == "place"]


def pins_on(view: View, page: Page) -> list[Marker]:
    return [Marker(each, *each.spots[page.id]) for each in view.notebook.put_on(page.id)] if page.picture else []


def places_to_offer(view: View, most: int) -> list[str]:
    """For a scene's Location: where the party is, what lies next to it, and then the pinned and the newest."""
    here = view.notebook.get(view.state.place)
    near = [here, *(way.to for way in ways_from(view, here))] if here and here.kind == "place" else []
    others = sorted(view.notebook.titles("place"), key=lambda title: title.pinned)[::-1]
    names = [each.name for each in near if each.status == "active"]
    return list(dict.fromkeys(names + [each.name for each in others if each.status == "active"]))[:most]
