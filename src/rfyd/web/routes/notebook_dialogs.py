"""What the notebook's dialogs need: its forms, its list of pages, search, and the recap."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from markupsafe import Markup

from rfyd.campaign.story import lookups
from rfyd.campaign.story.journal import NEWEST
from rfyd.campaign.story.notebook.map_layout import lay_out
from rfyd.campaign.story.notebook.search import alphabetical, terms_of
from rfyd.campaign.story.previously import previously, scene_summaries
from rfyd.campaign.story.view import View
from rfyd.engine.notebook import DRAWN_MAP, EVERY_KIND, Page, PageTitle
from rfyd.engine.state import Thread
from rfyd.errors import NotAllowed
from rfyd.names import unknown
from rfyd.web.request import WebRequest
from rfyd.web.views.excerpts import around_terms, entry_words
from rfyd.wording.plain_words import plain_words
from rfyd.wording.recap import recap

ROWS = 30  # of a list, before the button that asks for more
PAGES_FOUND = 5  # above the entries that a search finds
NOTES_READ = 2_000  # characters, where only the start of a page's notes is shown


class Row(NamedTuple):
    page: Page
    words: Markup
    thread: Thread | None


def _page(request: WebRequest, view: View, key: str = "id") -> Page:
    """A button can outlive its page."""
    if page := view.notebook.get(request.query(key)):
        return page
    raise NotAllowed("That page is no longer in the notebook.")


def _page_form(request: WebRequest, view: View) -> dict[str, object]:
    """With a name that nobody has, or with none, the form makes a page."""
    page = _page(request, view) if request.query("id") else view.notebook.known_as(request.query("name"))
    return {"page": page, "outer": page and view.notebook.get(page.inside)}


def _thread_form(request: WebRequest, view: View) -> dict[str, object]:
    name, threads = request.query("name"), {thread.name: thread for thread in view.state.threads}
    if name and name not in threads:
        raise unknown("thread", name, threads)
    return {"thread": threads.get(name), "page": view.notebook.named(name, "thread")}


def _path_form(request: WebRequest, view: View) -> dict[str, object]:
    return {"start": _page(request, view, "from"), "end": _page(request, view, "to") if request.query("to") else None}


def _put_form(request: WebRequest, view: View) -> dict[str, object]:
    """For a new pin, for one that is there, or with no picture for a place on the drawn map."""
    picture = _page(request, view, "on") if request.query("on") else None
    page = _page(request, view) if request.query("id") or not picture else None
    spot = page and page.spots.get(picture.id if picture else DRAWN_MAP)
    drawn = lay_out(view.notebook.history("place")).get(page.id) if page and not picture else None
    tapped = request.number("x", 500), request.number("y", 500)
    return {"page": page, "picture": picture, "is_put": bool(spot), "spot": spot or drawn or tapped}


def _gear_form(request: WebRequest, view: View) -> dict[str, object]:
    character, thing = view.state.find(request.query("who")), request.query("thing")
    if thing not in character.pack:
        raise unknown(f"thing in {character.name}'s pack named", thing, character.pack)
    return {"character": character, "thing": thing}


def _rows(view: View, pages: Sequence[Page | PageTitle], terms: list[str]) -> list[Row]:
    threads, rows = {thread.name: thread for thread in view.state.threads}, []
    for page in filter(None, (view.notebook.get(each.id) for each in pages)):
        notes = plain_words(page.notes if terms else page.notes[:NOTES_READ])
        also_searched = (*page.names[1:], page.caption, *page.paths.values()) if terms else ()
        words = around_terms(" · ".join(filter(None, (notes, *also_searched))), terms)
        rows.append(Row(page, words, threads.get(page.name) if page.kind == "thread" else None))
    return rows


def _pages_found(request: WebRequest, view: View) -> dict[str, object]:
    """By the alphabet, with the pinned first and what is gone or closed last; or else with the best matches first."""
    kinds = [kind for kind in EVERY_KIND if request.query("kind") in ("", kind)]
    words, skip = request.query("words"), request.number("skip")
    found: Sequence[Page | PageTitle]
    if terms := terms_of(words):
        found = [page for page in lookups.pages_with(view, words) if page.kind in kinds]
    else:
        closed = {thread.name for thread in view.state.threads if thread.status == "closed"}

        def order(title: PageTitle) -> tuple[bool, bool, str]:
            is_over = title.status == "gone" or (title.kind == "thread" and title.name in closed)
            return not title.pinned, is_over, alphabetical(title.name)

        found = sorted(view.notebook.titles(*kinds), key=order)
    following = skip + ROWS if skip + ROWS < len(found) else 0
    return {"rows": _rows(view, found[skip : skip + ROWS], terms), "total": len(found), "following": following}


def _found(request: WebRequest, view: View) -> dict[str, object]:
    words, before = request.query("words"), request.number("before")
    terms = terms_of(words)
    entries = list(islice(lookups.entries_with(view, words, min(before, NEWEST) or NEWEST), ROWS + 1))
    pages = [] if before else lookups.pages_with(view, words)
    return {
        "rows": _rows(view, pages[:PAGES_FOUND], terms),
        "total": len(pages),
        "entries": [(entry, around_terms(entry_words(entry), terms)) for entry in entries[:ROWS]],
        "earlier": entries[-2].number if len(entries) > ROWS else 0,
    }


NOTEBOOK_DIALOGS: dict[str, Callable[[WebRequest, View], dict[str, object]]] = {
    "page": _page_form,
    "thread": _thread_form,
    "path": _path_form,
    "put": _put_form,
    "gear": _gear_form,
    "pages-found": _pages_found,
    "found": _found,
    "scenes": lambda request, view: {"scenes": list(scene_summaries(view))[::-1], "recap": recap(view.state)},
    "previously": lambda request, view: {
        "previously": previously(view, *request.player.names),
        "recap": recap(view.state),
    },
    "remind": lambda request, view: {"reminder": view.journal.note_to_self(*request.player.names)},
    **dict.fromkeys(("notebook", "search", "picture"), lambda request, view: {}),
}
