"""Where each place is drawn.

The layout is played through in the order of the journal, so nothing that happens later moves a place, except that
its first path brings it next to the other end. Every device arrives at the same drawing, with nothing stored.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from math import hypot
from typing import TypeAlias

from rfyd.engine import Event
from rfyd.engine.notebook import DRAWN_MAP, MAP_SIZE
from rfyd.rules.notebook.maps import PathChanged, SpotChosen
from rfyd.rules.notebook.pages import PageChanged

Spot: TypeAlias = tuple[int, int]
Cell: TypeAlias = tuple[int, int]  # columns and rows from the middle of the map

CELL_WIDTH, CELL_HEIGHT = 140, 110  # room for a name of three lines
_MIDDLE = MAP_SIZE // 2
_SLACK = 0.2  # how far, in cells, a place can stand from the middle of one without crowding the next


def lay_out(entries: Iterable[Sequence[Event]]) -> dict[str, Spot]:
    """The spot of each place, by its id. `entries` hold the events about places, oldest first."""
    layout = _Layout()
    for events in entries:
        for event in events:
            if isinstance(event, PathChanged) and event.text is not None:
                layout.join(*event.ends)
            elif isinstance(event, SpotChosen) and event.map == DRAWN_MAP:
                layout.put(event.page, (event.spot[0], event.spot[1]) if event.spot else None)
        # Last, since the same entry may have joined it to another already.
        for event in events:
            if isinstance(event, PageChanged) and event.kind == "place" and event.page not in layout.spots:
                layout.settle(event.page, event.inside or "")
    return layout.spots


def _cell_of(spot: Spot) -> Cell:
    return round((spot[0] - _MIDDLE) / CELL_WIDTH), round((spot[1] - _MIDDLE) / CELL_HEIGHT)


def _cells_under(spot: Spot) -> set[Cell]:
    across, down, reach = (spot[0] - _MIDDLE) / CELL_WIDTH, (spot[1] - _MIDDLE) / CELL_HEIGHT, 0.5 - _SLACK
    return {(round(across + x), round(down + y)) for x in (-reach, reach) for y in (-reach, reach)}


def _ring(centre: Cell, radius: int) -> Iterator[Cell]:
    for down in range(radius, -radius - 1, -1):
        for across in range(radius, -radius - 1, -1) if abs(down) == radius else (radius, -radius):
            yield centre[0] + across, centre[1] + down


def _midpoint(one: Cell, other: Cell) -> Cell:
    """Doubled. Two short paths cross when they share it."""
    return one[0] + other[0], one[1] + other[1]


class _Layout:
    def __init__(self) -> None:
        self.spots: dict[str, Spot] = {}
        self._taken = Counter[Cell]()
        self._put_by_hand = set[str]()
        self._first_neighbour: dict[str, str] = {}
        self._midpoints = set[Cell]()
        self._last_radius: dict[Cell, int] = {}  # so that a crowded centre is not searched from the start each time

    def join(self, one: str, other: str) -> None:
        for mover, anchor in ((other, one), (one, other)):
            if mover not in self._first_neighbour and mover not in self._put_by_hand:
                if anchor not in self.spots:
                    self.settle(anchor)
                if mover not in self.spots or not self._are_side_by_side(mover, anchor):
                    self.settle(mover, anchor)
                break
        self._first_neighbour.setdefault(one, other)
        self._first_neighbour.setdefault(other, one)
        self._midpoints.add(_midpoint(_cell_of(self.spots[one]), _cell_of(self.spots[other])))

    def put(self, place: str, spot: Spot | None) -> None:
        """With no spot, the place finds its own again."""
        if spot:
            self._put_by_hand.add(place)
            self._lift(place)
            self._set_down(place, spot)
        else:
            self._put_by_hand.discard(place)
            self.settle(place, self._first_neighbour.get(place, ""))

    def settle(self, place: str, near: str = "") -> None:
        """In the best free cell around another place, or else around the middle."""
        self._lift(place)
        centre = _cell_of(self.spots[near]) if near in self.spots else (0, 0)

        def awkwardness(cell: Cell) -> tuple[bool, float, float]:
            distance = hypot(cell[0] - centre[0], cell[1] - centre[1])
            # A screen has more room down than across, so the map grows tall.
            return _midpoint(cell, centre) in self._midpoints, distance, hypot(2 * cell[0], cell[1])

        for radius in count(max(0, self._last_radius.get(centre, 0) - 1)):
            if free := [cell for cell in _ring(centre, radius) if not self._taken.get(cell)]:
                self._last_radius[centre] = radius
                break
        across, down = min(free, key=awkwardness)
        self._set_down(place, (_MIDDLE + across * CELL_WIDTH, _MIDDLE + down * CELL_HEIGHT))

    def _are_side_by_side(self, one: str, other: str) -> bool:
        (x, y), (other_x, other_y) = _cell_of(self.spots[one]), _cell_of(self.spots[other])
        return abs(x - other_x) + abs(y - other_y) == 1

    def _lift(self, place: str) -> None:
        if place in self.spots:
            self._taken.subtract(_cells_under(self.spots.pop(place)))

    def _set_down(self, place: str, spot: Spot) -> None:
        self.spots[place] = spot
        self._taken.update(_cells_under(spot))
