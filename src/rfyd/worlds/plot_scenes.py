"""The scenes that a plot writes out, each with what may happen in it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from rfyd.names import fold
from rfyd.tables import sections

_PLACED = re.compile(r"(.+?) ?\(location: ?(.+)\)\.?", re.IGNORECASE)
TURN_LABELS = ("Body", "Wits", "Words", "Setback", "Approach", "Nearby")


class PlotScene(NamedTuple):
    """`turns` are what is offered while it is open. A label keeps one for a roll, for exploring or for the finale."""

    purpose: str = ""
    location: str = ""
    pieces: str = ""
    turns: tuple[str, ...] = ()


def labelled(rows: Iterable[str], label: str) -> list[str]:
    """The rows that start with this label and a colon, without them. No label gives the turns that have none."""
    parts = ((row, *row.partition(": ")) for row in rows)
    if not label:
        return [row for row, head, _, _ in parts if head.title() not in TURN_LABELS]
    return [rest for _, head, _, rest in parts if rest and fold(head) == fold(label)]


def scenes_in(body: str) -> list[PlotScene]:
    """A list of `Purpose (Location: …)`, where the items that are indented under one are its turns and its Pieces."""
    scenes: list[PlotScene] = []
    margin = 0
    for indent, item in sections.indented_items(body):
        if scenes and indent > margin + 1 and (pieces := labelled([item], "Pieces")):
            scenes[-1] = scenes[-1]._replace(pieces=pieces[0])
        elif scenes and indent > margin + 1:
            scenes[-1] = scenes[-1]._replace(turns=(*scenes[-1].turns, item))
        else:
            margin, placed = indent, _PLACED.fullmatch(item)
            scenes.append(PlotScene(placed[1], placed[2]) if placed else PlotScene(item))
    return scenes
