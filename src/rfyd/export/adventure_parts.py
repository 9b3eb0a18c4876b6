"""Adventures in the story formats: each is a Part, and what it reveals belongs to the story."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from rfyd.engine import Event, sentences
from rfyd.engine.adventure import Adventure
from rfyd.engine.state import State
from rfyd.rules.adventures.events import AdventureChanged, AdventureEnded, AdventureOpened, ClockMoved
from rfyd.rules.ideas.what_now import IdeaTaken
from rfyd.rules.story.scenes import SceneEnded

SHAPES_PARTS = (AdventureOpened, AdventureChanged, AdventureEnded, SceneEnded)


class Beat(NamedTuple):
    """A turn of the story that rfyd told. Only its `figures` are mechanics."""

    label: str
    text: str
    figures: str = ""


def beat_of(event: Event) -> Beat | None:
    if isinstance(event, ClockMoved) and event.revealed:
        return Beat(f"{event.card().title}.", sentences([event.revealed]), f"{event.card().working}.")
    if isinstance(event, AdventureEnded):
        return Beat(sentences([event.card().title]), sentences([event.card().result, event.card().idea]))
    return Beat(event.card().title, sentences([event.text])) if isinstance(event, IdeaTaken) and event.text else None


@dataclass(eq=False)
class Part:
    number: int
    adventure: Adventure

    @property
    def title(self) -> str:
        return f"Part {self.number}: {self.adventure.name}"

    @property
    def facts(self) -> list[tuple[str, str]]:
        told = self.adventure
        facts = {"Goal": told.goal, "Opponent": told.opponent, "Stakes": told.stakes, "Why it matters": told.why}
        return [(label, text) for label, text in facts.items() if text]


@dataclass
class PartFinder:
    """Follows the chapters in order. A Part reads as its adventure was last written."""

    _state: State = field(default_factory=State)
    _last: Part | None = None

    def part_of(self, events: Iterable[Event], *, is_scene: bool) -> Part | None:
        """That of the adventure which was open as this chapter's scene began, or else which opened during it."""
        adventure, in_scene = self._state.adventure if is_scene else None, is_scene
        for event in events:
            if isinstance(event, SceneEnded):
                in_scene = False
            else:
                event.apply(self._state)
            if in_scene and not adventure:
                adventure = self._state.adventure
        if adventure and not (self._last and self._last.adventure is adventure):
            self._last = Part(self._last.number + 1 if self._last else 1, adventure)
        return self._last if adventure else None
