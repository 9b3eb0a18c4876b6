"""The outline of an adventure: one that a world has prepared, or a plot whose slots any story can fill."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, TypeVar

from rfyd.errors import NotUnderstood
from rfyd.names import fold, listing, shorten
from rfyd.tables import sections
from rfyd.tables.sections import Section
from rfyd.tables.slots import SLOT
from rfyd.worlds import headings
from rfyd.worlds.plot_scenes import TURN_LABELS, PlotScene, scenes_in
from rfyd.worlds.world import World, facts_in, read

_FACTS = ("goal", "opponent", "stakes", "length", "why", "question", "pitch")
_SCENE_FACTS = ("location", "purpose", "pieces")
_PARTS = ("cast", "opening", "leads", "discoveries", "omens", "countermoves", "sidetracks", "interrupts", "finale")
_MEMBER = re.compile(r"(.+?)(?: \((\w+(?:, ?\w+)?)\))?(?::\s*(.*))?")
_REFERENCE = re.compile(r"\[\[[^\[\]]*\]{0,2}")
_LABELLED = re.compile(r"[\s*_-]*\w+[*_]*:")
_Step = TypeVar("_Step")


class Member(NamedTuple):
    """`name` may be a slot, such as `[[@friend]]`."""

    name: str
    kind: str
    notes: str
    is_away: bool

    @property
    def slot(self) -> str:
        """Such as `friend`. Blank for one with a name of their own."""
        return found[1].lower() if (found := SLOT.fullmatch(self.name)) else ""


class Plot(NamedTuple):
    """`heading` finds it again. There is a lead for each step of Progress, and a countermove for each omen."""

    heading: str
    name: str
    facts: dict[str, str]
    cast: list[Member]
    opening: PlotScene
    leads: list[PlotScene]
    discoveries: list[str]
    omens: list[str]
    countermoves: list[PlotScene]
    sidetracks: list[PlotScene]
    interrupts: list[str]  # each after its kind and a colon
    finale: PlotScene


def _part_of(section: Section) -> str:
    return next((part for part in _PARTS if fold(section.heading).removeprefix("the ")[:4] == part[:4]), "")


def _lines(section: Section) -> list[tuple[int, str]]:
    return list(enumerate(section.body.split("\n"), section.line + 1))


def _facts(section: Section, keys: tuple[str, ...]) -> dict[str, tuple[str, int]]:
    """Other prose is the writer's own notes. A label that means nothing is refused, since its text would be lost."""
    found: dict[str, tuple[str, int]] = {}
    for number, line in _lines(section):
        fact = facts_in(Section("", line, number - 1), keys)[0]
        if not fact and _LABELLED.match(line) and not _is_turn(line):
            raise NotUnderstood(f"Line {number}: A line here starts with {listing(map(str.title, keys), 'or')}.")
        found |= fact
    return found


def _is_turn(line: str) -> bool:
    return line.partition(":")[0].strip(" \t*+-").title() in TURN_LABELS


def _member(name: str, marks: str, notes: str) -> Member:
    words = [fold(word.strip()) for word in marks.split(",")]
    return Member(name, ", ".join(word for word in words if word != "away"), notes, "away" in words)


def _one_scene(section: Section | None) -> PlotScene:
    if not section:
        return PlotScene()
    said = {key: value for key, (value, _) in _facts(section, _SCENE_FACTS).items()}
    rest = "\n".join(line for _, line in _lines(section) if _is_turn(line) or not _LABELLED.match(line))
    turns = sections.items(rest) if sections.has_bullets(rest) else []
    return PlotScene(said.get("purpose", ""), said.get("location", ""), said.get("pieces", ""), tuple(turns))


@lru_cache(maxsize=16)  # every idea looks at the plot
def plot_in(section: Section) -> Plot:
    """A mistake is refused with its line."""
    head, *others = sections.split(section.body, level=3, first_line=section.line + 1)
    parts: dict[str, Section] = {}
    for each in others:
        if not (part := _part_of(each)):
            raise NotUnderstood(f"Line {each.line}: An adventure's parts are {listing(map(str.title, _PARTS))}.")
        if part in parts:
            raise NotUnderstood(f"Line {each.line}: {part.title()} is on line {parts[part].line} too.")
        parts[part] = each
    facts = _facts(head, _FACTS)
    length, line = facts.get("length", ("standard", 0))
    if fold(length) not in ("short", "standard", "long"):
        raise NotUnderstood(f"Line {line}: An adventure's length is short, standard or long.")
    bodies = {part: parts[part].body if part in parts else "" for part in _PARTS}
    cast = [_member(*found.groups("")) for found in map(_MEMBER.fullmatch, sections.items(bodies["cast"])) if found]
    said = {"pitch": ""} | {key: value for key, (value, _) in facts.items()} | {"length": fold(length)}
    return Plot(
        section.heading,
        section.heading.partition(": ")[2],
        said,
        cast,
        _one_scene(parts.get("opening")),
        scenes_in(bodies["leads"]),
        sections.items(bodies["discoveries"]),
        sections.items(bodies["omens"]),
        scenes_in(bodies["countermoves"]),
        scenes_in(bodies["sidetracks"]),
        sections.items(bodies["interrupts"]),
        _one_scene(parts.get("finale")),
    )


def check_plots(world: World, page_kinds: Sequence[str]) -> None:
    """Refuse, with its line, a slip that would lose a part of an adventure or show it too soon."""
    for section, following in pairwise([*world.sections.values(), Section("", "")]):
        if headings.named_part(section.heading)[0] not in ("Adventure", "Plot"):
            continue
        plot = plot_in(section)
        if len(sections.split(section.body, level=3)) == 1 and _part_of(following) and ":" not in following.heading:
            raise NotUnderstood(f"Line {following.line}: Write a part of an adventure with three #, as “### Omens”.")
        for number, line in _lines(section):
            if re.match(r"(#|#{4,})\s*[^\s#]", line):
                raise NotUnderstood(f"Line {number}: Write a part of an adventure with three #, as “### Omens”.")
            if stray := next((each for each in _REFERENCE.findall(line) if not SLOT.fullmatch(each)), ""):
                raise NotUnderstood(
                    f"Line {number}: An adventure takes slots such as [[@place]], not {shorten(stray)}."
                )
        for member in plot.cast:
            if member.kind and fold(member.kind) not in page_kinds:
                number = next((at for at, line in _lines(section) if f"{member.name} (" in line), section.line)
                raise NotUnderstood(
                    f"Line {number}: One of the cast is a {listing(page_kinds, 'or')}, and may be away."
                )


@cache
def any_genre() -> World:
    """The plots that serve a world with too few of its own."""
    return read(Path(__file__).with_name("plots.md").read_text(encoding="utf-8"))


def plot_called(heading: str, world: World) -> Plot | None:
    section = world.sections.get(heading) or (any_genre().sections.get(heading) if heading else None)
    return plot_in(section) if section else None


def in_twists(plot: Plot, progress: float, threat: float) -> list[str]:
    """The slots of the people whom an omen names, or a discovery of the second half, up to these shares of each."""
    count = len(plot.discoveries)
    omens = plot.omens[: round(threat * len(plot.omens))]
    told = " ".join([*plot.discoveries[count // 2 : round(progress * count)], *omens])
    people = [each for each in plot.cast if fold(each.kind) in ("", "person") and each.name in told]
    return [each.slot or f"={each.name}" for each in people if each.slot not in ("place", "thing", "faction")]


def at_step(steps: list[_Step], step: int, size: int) -> _Step | None:
    """A list spread over a clock, so that its last falls on the clock's last step. None for a step in between."""
    before, now = ((each * len(steps)) // size for each in (step - 1, step))
    return steps[now - 1] if now > before else None
