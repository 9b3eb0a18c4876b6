"""The page of the notebook that is open beside the story."""

from itertools import islice
from typing import NamedTuple

from markupsafe import Markup

from rfyd.campaign.story import lookups
from rfyd.campaign.story.journal import NEWEST
from rfyd.campaign.story.notebook.drawn_map import Marker, Way
from rfyd.campaign.story.previously import gist_of
from rfyd.campaign.story.view import View
from rfyd.engine import Entry
from rfyd.engine.notebook import Page, PageTitle
from rfyd.engine.state import Character, Thread
from rfyd.rules.notebook.one_page import other_page
from rfyd.web.views.excerpts import around_mention
from rfyd.web.views.maps import pins_on, ways_from
from rfyd.wording.plain_words import plain_words

PASSAGES_SHOWN = 6
MAX_BACKLINKS = 100  # past these, the notebook's search finds the rest


class OpenPage(NamedTuple):
    """`earlier` is the `before` that shows the next passages, or 0. `pinned_on` are the pictures that show it."""

    page: Page
    namesakes: list[Page]
    other_page: Page | None
    character: Character | None
    thread: Thread | None
    outer: Page | None
    contents: list[PageTitle]
    ways: list[Way]
    pins: list[Marker]
    pinned_on: list[Page]
    scenes: list[int]
    passages: list[tuple[Entry, Markup]]
    earlier: int
    mentioned_by: list[Page]

    @property
    def has_more_backlinks(self) -> bool:
        return len(self.mentioned_by) > MAX_BACKLINKS


def open_page(view: View, ids: list[str], before: int) -> OpenPage | None:
    """The first of these pages that still exists, with the passages before an entry's number."""
    notebook, state = view.notebook, view.state
    if not (pages := list(filter(None, map(notebook.get, ids)))):
        return None
    page, names, is_place = pages[0], notebook.names(), pages[0].kind == "place"
    found = list(islice(lookups.passages_mentioning(view, page, before or NEWEST), PASSAGES_SHOWN + 1))
    return OpenPage(
        page=page,
        namesakes=pages[1:],
        other_page=other_page(notebook, page),
        character=state.named(page.name) if page.kind == "character" else None,
        thread=next((each for each in state.threads if page.kind == "thread" and each.name == page.name), None),
        outer=notebook.get(page.inside),
        contents=notebook.inside(page.id),
        ways=ways_from(view, page) if is_place else [],
        pins=pins_on(view, page),
        pinned_on=[each for each in map(notebook.get, page.spots) if each and each.picture],
        scenes=lookups.scenes_at(view, page) if is_place else [],
        passages=[
            (entry, around_mention(plain_words(gist_of(entry)), page.id, names, entry.number))
            for entry in found[:PASSAGES_SHOWN]
        ],
        earlier=found[-2].number if len(found) > PASSAGES_SHOWN else 0,
        mentioned_by=list(islice(lookups.pages_mentioning(view, page), MAX_BACKLINKS + 1)),
    )
