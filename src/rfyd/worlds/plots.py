"""The outline of an adventure: one that a world has prepared, or a plot whose slots any story can fill."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rfyd.errors import NotUnderstood
from rfyd.names import fold, listing
from rfyd.tables import sections
from rfyd.tables.sections import Section
from rfyd.worlds.world import World, facts_in, read

_FACTS = ("goal", "opponent", "stakes", "length", "why", "question", "pitch")
_SCENE_FACTS = ("location", "purpose", "pieces")
_PARTS = ("cast", "opening", "leads", "discoveries", "omens", "finale")
_MEMBER = re.compile(r"(.+?)(?: \((\w+)\))?(?::\s*(.*))?")


class Member(NamedTuple):
    """`name` may be a slot, such as `[[@friend]]`."""

    name: str
    kind: str
    notes: str


class Plot(NamedTuple):
    """`heading` finds it again. `leads` are the purposes that follow the opening, one for each step of Progress."""

    heading: str
    name: str
    facts: dict[str, str]
    cast: list[Member]
    opening: dict[str, str]
    leads: list[str]
    discoveries: list[str]
    omens: list[str]
    finale: dict[str, str]


def plot_in(section: Section) -> Plot:
    """A mistake is refused with its line."""
    head, *others = sections.split(section.body, level=3, first_line=section.line + 1)
    parts: dict[str, Section] = {}
    for each in others:
        if not (part := next((part for part in _PARTS if fold(each.heading)[:4] == part[:4]), "")):
            raise NotUnderstood(f"Line {each.line}: An adventure's parts are {listing(map(str.title, _PARTS))}.")
        parts[part] = each
    facts, about = facts_in(head, _FACTS)
    length, line = facts.get("length", ("standard", 0))
    if fold(length) not in ("short", "standard", "long"):
        raise NotUnderstood(f"Line {line}: An adventure's length is short, standard or long.")
    lists = {part: sections.items(parts[part].body) if part in parts else [] for part in _PARTS}
    opening, finale = (
        {key: value for key, (value, _) in facts_in(parts[part], _SCENE_FACTS)[0].items()} if part in parts else {}
        for part in ("opening", "finale")
    )
    cast = [Member(*found.groups("")) for found in map(_MEMBER.fullmatch, lists["cast"]) if found]
    said = {"pitch": about} | {key: value for key, (value, _) in facts.items()} | {"length": fold(length)}
    name = section.heading.partition(": ")[2]
    return Plot(
        section.heading, name, said, cast, opening, lists["leads"], lists["discoveries"], lists["omens"], finale
    )


@cache
def any_genre() -> World:
    """The plots that serve a world with too few of its own."""
    return read(Path(__file__).with_name("plots.md").read_text(encoding="utf-8"))


def plot_called(heading: str, world: World) -> Plot | None:
    section = world.sections.get(heading) or (any_genre().sections.get(heading) if heading else None)
    return plot_in(section) if section else None


def at_step(steps: list[str], step: int, size: int) -> str:
    """A list spread over a clock, so that its last falls on the clock's last step. Blank for a step in between."""
    before, now = ((each * len(steps)) // size for each in (step - 1, step))
    return steps[now - 1] if now > before else ""
