"""What the play screen keeps at hand: what is pinned, what this scene mentions, and the tables last rolled."""

from itertools import takewhile
from typing import NamedTuple

from rfyd.campaign.story.journal import up_to_length
from rfyd.campaign.story.lookups import mentioned_in
from rfyd.campaign.story.view import View
from rfyd.engine import Entry
from rfyd.engine.notebook import PAGE_KINDS, Page
from rfyd.engine.state import Thread
from rfyd.rules.notebook.maps import PartyMoved
from rfyd.rules.notebook.pages import PageChanged
from rfyd.rules.notebook.threads import ThreadNoted
from rfyd.rules.rolls.free_rolls import TableRolled
from rfyd.wording.mentions import Target

MAX_PINNED = 24
MAX_MENTIONED = 8
THREADS_SHOWN = 4  # more only when more are pinned
TABLES_SHOWN = 4


class AtHand(NamedTuple):
    """`threads` come with their pages. `tables` are keys."""

    pages: list[Page]
    threads: list[tuple[Thread, Page]]
    tables: list[str]
    page_count: int


def at_hand(view: View, recent: list[Entry]) -> AtHand:
    """`recent` comes newest first. Between scenes, the last one still counts."""
    notebook, state = view.notebook, view.state
    scene = list(takewhile(lambda entry: entry.scene == recent[0].scene, recent))
    met, pinned = _met_in(scene, view), notebook.pinned()
    pinned_ids = [title.id for title in pinned if title.kind in PAGE_KINDS][:MAX_PINNED]
    others = dict.fromkeys([state.place, *(page.id for page in met if page.kind in PAGE_KINDS)])
    shown = pinned_ids + [id for id in others if id and id not in pinned_ids][:MAX_MENTIONED]
    pages = [page for page in map(notebook.get, shown) if page]
    pages.sort(key=lambda page: (not page.pinned, page.id != state.place, PAGE_KINDS.index(page.kind), page.name))
    pinned_threads = [title.name for title in pinned if title.kind == "thread"][:MAX_PINNED]
    threads = _threads(view, pinned_threads, [page.name for page in met if page.kind == "thread"])
    return AtHand(pages, threads, _last_tables(recent), notebook.count())


def _met_in(scene: list[Entry], view: View) -> list[Target]:
    """The pages that the scene mentions or writes on, the latest first. A room that was only passed is left out."""
    names, met = view.notebook.names(), []
    for entry in up_to_length(scene):
        met += mentioned_in(entry, names, headings=True)
        if not any(isinstance(event, PartyMoved) for event in entry.events):
            written = (event for event in entry.events if isinstance(event, PageChanged | ThreadNoted))
            met += [page for event in written for page in names.pages(event.name, entry.number)]
    return met


def _threads(view: View, pinned: list[str], met: list[str]) -> list[tuple[Thread, Page]]:
    """The pinned, then those of this scene, then the newest. They keep their order, so that none jumps on a tick."""
    state = view.state
    still_open = dict.fromkeys(thread.name for thread in reversed(state.threads) if thread.status == "open")
    pinned = [name for name in pinned if name in still_open]
    wanted = dict.fromkeys([*pinned, *(name for name in met if name in still_open), *still_open])
    chosen = list(wanted)[: max(THREADS_SHOWN, len(pinned) + 1)]
    pairs = ((thread, view.notebook.named(thread.name, "thread")) for thread in state.threads if thread.name in chosen)
    return [(thread, page) for thread, page in pairs if page]


def _last_tables(recent: list[Entry]) -> list[str]:
    """In the order of the alphabet, so that a button stays put when it is pressed."""
    rolled = (event for entry in recent for event in entry.events if isinstance(event, TableRolled))
    return sorted(list(dict.fromkeys(event.key for event in rolled if event.key))[:TABLES_SHOWN])
