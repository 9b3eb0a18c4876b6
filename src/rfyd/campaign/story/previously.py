"""“Previously”: what a player needs on their return, all of it in their own words."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from rfyd.campaign.story.journal import NEWEST, up_to_length
from rfyd.campaign.story.lookups import mentioned_in
from rfyd.campaign.story.view import View
from rfyd.engine import Card, Entry, sentences
from rfyd.engine.notebook import Page
from rfyd.engine.pictures import without_pictures
from rfyd.engine.state import Thread
from rfyd.names import listing, shorten
from rfyd.rules.rolls.interrupts import Interrupted
from rfyd.rules.story.scenes import SceneEnded, SceneOpened
from rfyd.wording.entries import cards, shown
from rfyd.wording.mentions import Target
from rfyd.wording.recap import thread_title

LAST_SCENES = 3
LAST_STARS = 5
MAX_LATELY = 8
LOOK_BACK = 60  # entries


class SceneSummary(NamedTuple):
    """`entry` opens the scene. `sequel` is None while it is open, and `interrupt` is what its end rolled."""

    entry: int
    scene: SceneOpened
    sequel: str | None
    interrupt: Card | None


class Previously(NamedTuple):
    """Lists run oldest first, but for `lately`. `interrupt` is the one that no scene has taken up yet."""

    scenes: list[SceneSummary]
    starred: list[Entry]
    interrupt: Card | None
    lately: list[Target]
    clocks: list[Thread]
    reminder: str
    place: Page | None

    def lines(self) -> list[str]:
        """As plain text."""
        ended = [each for each in self.scenes if each.sequel is not None]
        lines = [sentences([shorten(each.scene.card().title, 120), shorten(each.sequel or "", 400)]) for each in ended]
        lines += [f"Starred [{entry.number}]: {shorten(gist_of(entry), 400)}" for entry in self.starred]
        parts = {
            "Still to work in": self.interrupt and sentences([self.interrupt.result, self.interrupt.idea]),
            "Lately": listing(page.name for page in self.lately),
            "Clocks": listing(map(thread_title, self.clocks)),
            "Note to self": self.reminder,
            "The party is at": self.place and self.place.name,
        }
        return lines + [f"{label}: {text}" for label, text in parts.items() if text]


def gist_of(entry: Entry) -> str:
    """The entry's prose, or else its mechanics."""
    found = shown(entry)
    return "\n\n".join(without_pictures(card.prose) for card in found if card.prose) or " ".join(
        card.line for card in found
    )


def scene_summaries(view: View) -> Iterator[SceneSummary]:
    """Every scene with how it ended, newest first."""
    following = NEWEST
    for opening in view.journal.openings(newest_first=True):
        scene = next(event for event in opening.events if isinstance(event, SceneOpened))
        ending = None if following == NEWEST and view.state.scene else _ending(view, opening.number, following)
        told = {type(event): card for event, card in zip(ending.events, cards(ending), strict=True)} if ending else {}
        yield SceneSummary(opening.number, scene, told[SceneEnded].prose if told else None, told.get(Interrupted))
        following = opening.number


def _ending(view: View, opening: int, following: int) -> Entry | None:
    """A Sequel is the last thing in its scene, so it is looked for backwards from the next one."""
    for entry in view.journal.backwards(following):
        if entry.number <= opening:
            break
        if isinstance(entry.events[0], SceneEnded):
            return entry
    return None


def lately(view: View) -> list[Target]:
    """The pages that the last entries mention, the latest first. The party and the threads are shown elsewhere."""
    names, entries = view.notebook.names(), up_to_length(islice(view.journal.backwards(), LOOK_BACK))
    pages = (page for entry in entries for page in mentioned_in(entry, names, headings=True))
    return [page for page in dict.fromkeys(pages) if page.kind not in ("character", "thread")]


def previously(view: View, *names: str) -> Previously:
    """For the player who goes by these names."""
    state, scenes = view.state, list(islice(scene_summaries(view), LAST_SCENES))[::-1]
    starred = filter(shown, map(view.journal.entry, reversed(state.stars)))
    return Previously(
        scenes,
        list(islice(starred, LAST_STARS))[::-1],
        scenes[-1].interrupt if scenes else None,
        lately(view)[:MAX_LATELY],
        [thread for thread in state.threads if thread.status == "open" and thread.clock][-MAX_LATELY:],
        view.journal.note_to_self(*names),
        view.notebook.get(state.place),
    )
