"""Searching a campaign, and finding what mentions a page."""

from collections.abc import Iterable, Iterator
from heapq import merge
from itertools import groupby

from rfyd.campaign.story.journal import NEWEST
from rfyd.campaign.story.notebook import search
from rfyd.campaign.story.view import View
from rfyd.engine import Entry
from rfyd.engine.notebook import Page
from rfyd.names import searchable
from rfyd.rules.notebook.maps import PartyMoved
from rfyd.rules.story.scenes import SceneOpened
from rfyd.wording.entries import shown
from rfyd.wording.mentions import Names, Target, core


def entries_with(view: View, words: str, before: int = NEWEST) -> Iterator[Entry]:
    """The entries that hold every word, newest first. Give the last one's number as `before` to go on."""
    return map(view.journal.entry, search.entry_numbers(view.log, search.terms_of(words), before))


def pages_with(view: View, words: str) -> list[Page]:
    """The pages that hold every word, with those first that have them in a name."""
    terms = search.terms_of(words)

    def is_named(page: Page) -> bool:
        names = searchable(" ".join(page.names))
        return all(term in names for term in terms)

    return sorted(map(view.notebook.at, search.page_numbers(view.log, terms)), key=lambda page: not is_named(page))


def mentioned_in(entry: Entry, names: Names, *, headings: bool = False) -> list[Target]:
    """The pages that an entry's prose names, each once. With `headings`, also those in a scene's heading."""
    texts = (
        text for card in shown(entry) for text in (card.prose, card.line if headings and card.kind == "scene" else "")
    )
    return list(
        dict.fromkeys(page for text in texts for each in names.mentions(text, entry.number) for page in each.pages)
    )


def passages_mentioning(view: View, page: Page, before: int = NEWEST) -> Iterator[Entry]:
    """Newest first. The index finds the entries that hold one of its names, and each is then read to make sure."""
    names = view.notebook.names()
    found = (search.entry_numbers(view.log, [term], before) for term in names.search_terms(page))
    for number, _ in groupby(merge(*found, reverse=True)):
        entry = view.journal.entry(number)
        if any(card.prose and names.is_mentioned(page.id, card.prose, number) for card in shown(entry)):
            yield entry


def pages_mentioning(view: View, page: Page) -> Iterator[Page]:
    """The other pages whose notes mention it, oldest first."""
    names = view.notebook.names()
    numbers = sorted({number for term in names.search_terms(page) for number in search.page_numbers(view.log, [term])})
    others = (other for other in map(view.notebook.at, numbers) if other.id != page.id)
    return (other for other in others if names.is_mentioned(page.id, other.notes))


def scenes_at(view: View, place: Page) -> list[int]:
    """The numbers of the scenes in which the party came to this place, or that opened there."""
    entries = map(view.journal.entry, view.notebook.entries_about(place.id))
    scenes = {entry.scene for entry in entries if any(isinstance(event, PartyMoved) for event in entry.events)}
    names = view.notebook.names()
    terms = {core(name) for name in place.names} | names.search_terms(place)
    for number in {number for term in terms for number in search.entry_numbers(view.log, [": " + term])}:
        openings = (event for event in view.journal.entry(number).events if isinstance(event, SceneOpened))
        scenes.update(each.number for each in openings if _is_among(place, names.pages(each.location, number)))
    return sorted(scenes - {0})


def _is_among(page: Page, targets: Iterable[Target]) -> bool:
    return any(target.id == page.id for target in targets)
