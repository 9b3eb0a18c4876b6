"""Markdown where only plain text can stand."""

from markupsafe import Markup
from msgspec.structs import replace

from rfyd.engine import MAX_ENTRY, Card, Entry
from rfyd.engine.pictures import without_pictures
from rfyd.names import shorten
from rfyd.rules.notebook.pages import NpcNoted, PageChanged
from rfyd.rules.notebook.threads import ThreadNoted
from rfyd.wording.prose import render


def plain_words(markdown: str) -> str:
    """As it reads on the page, without its marks."""
    return Markup(str(render(markdown)).replace("<br>", " ")).striptags()


def without_marks(entry: Entry, cards: list[Card], longest: int = MAX_ENTRY) -> list[Card]:
    """A page's notes are Markdown, but its card quotes them in a line of plain text. Here they lose their marks."""
    quoted = {event.card().working for event in entry.events if isinstance(event, PageChanged | NpcNoted | ThreadNoted)}
    return [
        replace(card, working=plain_words(shorten(without_pictures(card.working), longest)))
        if card.working and card.working in quoted
        else card
        for card in cards
    ]
