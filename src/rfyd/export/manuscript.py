"""What the story formats are written from: the standing journal in chapters, read at one revision."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from itertools import chain, islice

from msgspec import DecodeError

from rfyd import names
from rfyd.campaign.file.errors import Damaged, damaged
from rfyd.campaign.ledger import Ledger, View
from rfyd.campaign.story.journal import Journal
from rfyd.campaign.story.log import apply_events
from rfyd.campaign.story.notebook.drawn_map import DrawnMap, draw
from rfyd.campaign.story.pictures.pictures import Pictures
from rfyd.engine import Entry, Event
from rfyd.engine.notebook import AnyKind, Page
from rfyd.engine.state import State
from rfyd.engine.withheld import is_stand_in
from rfyd.errors import NotAllowed, NotUnderstood
from rfyd.export.adventure_parts import SHAPES_PARTS, Part, PartFinder
from rfyd.export.covers import Cover
from rfyd.rules.heroes.levels import EpilogueTold
from rfyd.rules.story.scenes import SceneOpened
from rfyd.sqlite.connections import private_copy
from rfyd.wording.mentions import Names, claims_of

HOST = "the host"
_PART = re.compile(r"(?:adventure|part)\s*(\d{0,9})")
_RANGE = re.compile(r"(\d{0,9})\s*(?:(-|–|—|\.\.|to)\s*(\d{0,9}))?")


@dataclass
class Chapter:
    """A scene with its Sequel and all up to the next. What comes before the first is a chapter with no `scene`."""

    journal: Journal
    opening: Entry
    scene: SceneOpened | None
    length: int = 0  # of the entries after the opening
    tail: list[Entry] = field(default_factory=list)  # what the next scene's entry does before it opens that scene
    epilogues: list[Entry] = field(default_factory=list)
    shaping: list[Event] = field(default_factory=list)  # those of its events that bear on the Parts
    part: Part | None = None

    def entries(self) -> Iterator[Entry]:
        """Read on demand, so that a long campaign is never in memory whole."""
        return chain([self.opening], islice(self.journal.forwards(self.opening.number), self.length), self.tail)

    @property
    def number(self) -> int:
        return self.scene.number if self.scene else 0


@dataclass
class Manuscript:
    """`state` and `pages` are as the last of `chapters` left them, so an extract gives away nothing later."""

    title: str
    chapters: list[Chapter]
    earlier: list[Chapter]
    state: State
    pages: list[Page]
    pictures: Pictures
    players: list[str]  # empty unless there are several
    started: str
    updated: str
    place_history: Callable[[], Iterable[Sequence[Event]]]
    cover: str = ""  # the hash of its picture

    def pages_of(self, kind: AnyKind) -> list[Page]:
        return [page for page in self.pages if page.kind == kind]

    def map(self) -> DrawnMap:
        return draw(self.pages_of("place"), self.place_history(), self.state.place)

    @cached_property
    def page_of_thread(self) -> dict[str, Page]:
        return {page.name: page for page in self.pages_of("thread")}

    @cached_property
    def names(self) -> Names:
        return Names(
            claim for page in sorted(self.pages, key=lambda page: page.group != "page") for claim in claims_of(page)
        )


@contextmanager
def snapshot(ledger: Ledger) -> Iterator[View]:
    """The campaign at one revision, in a private copy: play waits for the copying, and not for the export."""
    with ledger.view() as view:
        copy = private_copy(view.log.connection)
    view = View(copy)
    try:
        with closing(copy), closing(view.log):
            yield view
    except DecodeError as error:
        raise Damaged(damaged(ledger.path, error).cause, shell=ledger.backups.advice().strip()) from error


def read(title: str, view: View, scenes: str = "", cover: Cover | None = None) -> Manuscript:
    chapters, authors = _outline(view.journal)
    scenes = _in_figures(chapters, scenes)
    first, last = _chosen(chapters, scenes) if scenes.strip() else (0, len(chapters))
    finder = PartFinder()
    for chapter in chapters[:last]:
        chapter.part = finder.part_of(chapter.shaping, is_scene=bool(chapter.scene))
    state = state_after(chapters[:last]) if last < len(chapters) else view.state
    pages = view.notebook.as_of(chapters[last].opening.number - 1 if last < len(chapters) else view.revision)
    players = authors if len(authors) > 1 else []
    started, updated = day(view.log.meta()["created"]), day(view.log.last_written())

    def place_history() -> Iterable[Sequence[Event]]:
        if last == len(chapters):
            return view.notebook.history("place")
        return (entry.events for chapter in chapters[:last] for entry in chapter.entries())

    told, earlier, picture = chapters[first:last], chapters[:first], cover(view) if cover else ""
    return Manuscript(
        title, told, earlier, state, pages, view.pictures, players, started, updated, place_history, picture
    )


def state_after(chapters: list[Chapter]) -> State:
    state = State()
    for entry in chain.from_iterable(chapter.entries() for chapter in chapters):
        apply_events(state, entry.events)
    state.world.assumptions = [each for each in state.world.assumptions if not is_stand_in(each)]
    return state


def day(at: str) -> str:
    """The date on the player's own clock."""
    return datetime.fromisoformat(at).astimezone().date().isoformat()


def distinct(authors: Iterable[str]) -> list[str]:
    """Each author once, in order of appearance. Whoever played without a name is the host."""
    found: dict[str, str] = {}
    for author in dict.fromkeys(authors):
        found.setdefault(names.fold(author), author or HOST)
    return list(found.values())


def _outline(journal: Journal) -> tuple[list[Chapter], list[str]]:
    chapters: list[Chapter] = []
    authors: dict[str, None] = {}
    for entry in journal.forwards():
        scene = next((event for event in entry.events if isinstance(event, SceneOpened)), None)
        if scene and (at := entry.events.index(scene)):  # a quick start makes a world and a hero first
            before, entry = replace(entry, events=entry.events[:at]), replace(entry, events=entry.events[at:])
            if chapters:
                chapters[-1].tail.append(before)
            else:
                chapters.append(Chapter(journal, before, None))
            chapters[-1].shaping += (event for event in before.events if isinstance(event, SHAPES_PARTS))
        if scene or not chapters:
            chapters.append(Chapter(journal, entry, scene))
        else:
            chapters[-1].length += 1
        chapters[-1].shaping += (event for event in entry.events if isinstance(event, SHAPES_PARTS))
        if isinstance(entry.events[0], EpilogueTold):
            chapters[-1].epilogues.append(entry)
        authors[entry.author] = None
    return chapters, distinct(authors)


def _in_figures(chapters: list[Chapter], scenes: str) -> str:
    """`last`, `adventure` (the latest) and `part 2` as ranges."""
    typed = scenes.strip().lower()
    if typed == "last":
        return str(chapters[-1].number) if chapters else ""
    if not (asked := _PART.fullmatch(typed)):
        return scenes
    finder, parts = PartFinder(), dict[int, list[int]]()
    for chapter in chapters:
        if part := finder.part_of(chapter.shaping, is_scene=bool(chapter.scene)):
            parts.setdefault(part.number, []).append(chapter.number)
    if not (numbers := parts.get(int(asked[1] or len(parts)))):
        held = f"the last is part {len(parts)}" if parts else "no scene belongs to one yet"
        raise NotAllowed(f"There is no such adventure: {held}.")
    return f"{numbers[0]}-{numbers[-1]}"


def _chosen(chapters: list[Chapter], scenes: str) -> tuple[int, int]:
    typed = _RANGE.fullmatch(scenes.strip())
    if not typed or not (typed[1] or typed[3]):
        raise NotUnderstood(
            f"“{names.shorten(scenes)}” is no range of scenes. Give one such as 3, 2-5, last or adventure."
        )
    most = max((chapter.number for chapter in chapters), default=0)
    low = int(typed[1] or 0)
    high = int(typed[3] or max(low, most)) if typed[2] else low
    if high < low:
        raise NotUnderstood(f"A range of scenes runs upward: {high}-{low}.")
    places = [at for at, chapter in enumerate(chapters) if low <= chapter.number <= high]
    if not places:
        held = f"the last is scene {most}" if most else "none has been opened yet"
        raise NotAllowed(f"There is no scene {low if low == high else f'from {low} to {high}'}: {held}.")
    return places[0], places[-1] + 1
