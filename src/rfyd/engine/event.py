"""Events, which record what happened, and the journal entries that hold them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import Struct

from rfyd.engine import lonelog
from rfyd.engine.card import Card
from rfyd.engine.notebook import Page, PageIndex
from rfyd.engine.state import State

HOST = "Host"  # how an author with no name is shown, where there are several
EVERY_PART = "*"


class Written(NamedTuple):
    """Words that an event puts on something that keeps them, such as the notes of a page.

    `owner` is a page's id, or another word for that thing. A blank one means that the words only quote some owner's.
    """

    owner: str
    part: str
    text: str
    replaces: bool = True  # False adds to what is there


class Event(Struct, frozen=True, tag_field="event", forbid_unknown_fields=True):
    """A fact. Tags and fields are the stored format: never rename one, and give a new field a default."""

    def apply(self, state: State) -> None:
        """Change the state. This consults no rule, table or generator, so a story never changes."""

    def pages(self, notebook: PageIndex) -> tuple[str, ...]:
        """The ids of the pages that it changes. `notebook` is as it was just before."""
        return ()

    def edit(self, page: Page, entry: int) -> None:
        """Change one of those pages, which is blank if it is new. Like `apply`, this consults nothing."""

    def writes(self, pages: Sequence[str], author: str) -> Iterable[Written]:
        """The words that it puts on something. `pages` are the ids of those that it changes."""
        return ()

    def without(self, part: str) -> "Event":
        """The event as it reads once the words that it wrote on this part have been withdrawn."""
        return self

    def card(self) -> Card:
        """The event in words, for the terminal, the web app and the exports."""
        raise NotImplementedError(f"{type(self).__name__} has no card")

    def lonelog_lines(self, state: State) -> Iterator[str]:
        """The event in Lonelog's notation, by default as a note in the card's words. `state` is as it left it."""
        if (card := self.card()).kind != "edit":
            yield from lonelog.noted(card.line)


class TextEvent(Event, frozen=True, kw_only=True):
    """An event that carries a piece of the story, which can be edited later. An entry holds at most one with text."""

    text: str = ""


class Amendment(Event, frozen=True):
    """An event that changes how an earlier entry reads."""

    entry: int

    def amend(self, event: Event) -> Event | None:
        """What takes the place of this event of that entry, or None if the amendment is not about it."""
        return None


@dataclass(frozen=True)
class Entry:
    """One move in the journal. `events` carry its text as it now reads; `amendments` are what changed it.

    An amendment that did more besides has `successors`: the later amendments of the entry that it amends.
    """

    number: int
    at: str
    author: str
    scene: int
    events: tuple[Event, ...]
    amendments: tuple["Entry", ...] = ()
    successors: tuple[Event, ...] = ()


def amendment_in(events: Iterable[Event]) -> Amendment | None:
    """A move amends at most one entry."""
    return next((event for event in events if isinstance(event, Amendment)), None)


def event_kinds(base: type[Event] = Event) -> Iterator[type[Event]]:
    """Every kind of event that can be stored: those that were given a tag of their own."""
    for kind in base.__subclasses__():
        if kind.__struct_config__.tag not in (None, kind.__name__):
            yield kind
        yield from event_kinds(kind)
