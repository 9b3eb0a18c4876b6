"""Queries about the notebook's pages and the map."""

from typing import Annotated

from rfyd.campaign.ledger import Ledger, Reply
from rfyd.campaign.story import lookups
from rfyd.campaign.story.previously import gist_of
from rfyd.campaign.story.view import View
from rfyd.engine import WORD
from rfyd.engine.notebook import KINDS, PAGE_KINDS, Page, PageKind, PageTitle
from rfyd.language.queries.base import Query, text_reply
from rfyd.names import listing, plural, shorten
from rfyd.rules.notebook.one_page import other_page
from rfyd.rules.notebook.pages import PageName
from rfyd.wording import sheet

MENTIONS_QUOTED = 5


def _marked(page: Page | PageTitle) -> str:
    return page.name + (" (gone)" if page.status == "gone" else "") + (" (pinned)" if page.pinned else "")


def _ways(place: Page, places: dict[str, str]) -> str:
    return "; ".join(places[id] + (f" ({text})" if text else "") for id, text in place.paths.items() if id in places)


def _described(view: View, page: Page, passages: list[int]) -> list[str]:
    notebook = view.notebook
    outer, places = notebook.get(page.inside), {title.id: title.name for title in notebook.titles("place")}
    facts = {
        "Also called": listing(page.aliases),
        "Once called": listing(name for name in page.former_names if name != page.name),
        "In": outer.name if outer else "",
        "Terrain": page.terrain or "",
        "Notes": page.notes,
        "Picture": page.picture and (page.caption or "with no caption"),
        "Here": listing(
            (["the party"] if view.state.place == page.id else []) + [*map(_marked, notebook.inside(page.id))]
        ),
        "Paths": _ways(page, places),
        "Scenes here": listing(map(str, lookups.scenes_at(view, page))) if page.kind == "place" else "",
        "Pages that mention it": listing(other.name for other in lookups.pages_mentioning(view, page)),
    }
    latest = map(view.journal.entry, passages[-MENTIONS_QUOTED:])
    quoted = [f"  [{entry.number}] {shorten(gist_of(entry), 160)}" for entry in latest]
    last = f", last in these {MENTIONS_QUOTED}" if len(passages) > MENTIONS_QUOTED else ""
    mentioned = [f"Mentioned in {plural(len(passages), 'passage')}{last}:", *quoted] if passages else []
    character = sheet.sheet(view.state.named(page.name), view.state.rules) if page.kind == "character" else []
    offer = f"A character and an NPC have this name. If they are one, /joinpages {page.name} joins their pages."
    offers = [offer] if other_page(notebook, page) else []
    return [f"{_marked(page)}: {page.kind}", *sheet.labelled(facts), *character, *mentioned, *offers]


class Look(Query, frozen=True, tag="look", chapter="The notebook"):
    """Show a page, found by its name or an alias, with the passages and pages that mention it.

    /look Captain Vane
    """

    name: PageName

    def answer(self, ledger: Ledger) -> Reply:
        with ledger.view() as view:
            page = view.notebook.find(self.name)
            passages = [entry.number for entry in lookups.passages_mentioning(view, page)][::-1]
            lines = _described(view, page, passages)
        keys = {key: getattr(page, key) for key in ("name", "kind", "notes", "aliases", "status")}
        return text_reply(lines) | {"page": keys | {"mentions": passages}}


class Pages(Query, frozen=True, tag="pages", chapter="The notebook"):
    """List the notebook's pages, or those of one kind. /look shows one.

    /pages
    /pages faction
    """

    kind: Annotated[PageKind | None, WORD] = None

    def answer(self, ledger: Ledger) -> Reply:
        with ledger.view() as view:
            titles = {kind: view.notebook.titles(kind) for kind in PAGE_KINDS if self.kind in (None, kind)}
        lines = sheet.labelled({KINDS[kind].heading: "; ".join(map(_marked, each)) for kind, each in titles.items()})
        return text_reply(lines, "There are no such pages yet. /npc, /place, /faction and /page each make one.")


class Cast(Query, frozen=True, tag="cast", chapter="Cast and threads"):
    """List the NPCs, with their notes.

    /cast
    """

    def answer(self, ledger: Ledger) -> Reply:
        with ledger.view() as view:
            people = view.notebook.all("person")
        return text_reply(sheet.cast(people), "The cast is empty. Add someone with /npc NAME, or /random npc.")


class Map(Query, frozen=True, tag="map", chapter="Maps"):
    """List the places, with the paths from each, where the party is and what it has visited.

    /map
    """

    def answer(self, ledger: Ledger) -> Reply:
        with ledger.view() as view:
            places, here = view.notebook.all("place"), view.state.place
        names, lines = {place.id: place.name for place in places}, []
        for place in sorted(places, key=lambda place: place.id != here):
            where = "the party is here" if place.id == here else "visited" if place.visited else "not visited"
            ways = _ways(place, names)
            lines.append(f"{_marked(place)}, {where}. {f'Paths: {ways}' if ways else 'No paths'}.")
        return text_reply(lines, "There are no places yet. Make one with /place NAME, or roll one with /nextroom.")
