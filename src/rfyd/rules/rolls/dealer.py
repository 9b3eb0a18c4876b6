"""Dealing ideas: a row from the campaign's world, or else for any genre, with its slots filled from the story."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from rfyd.dice import Dice
from rfyd.engine import MAX_NAME, Turn
from rfyd.engine.notebook import Notebook, PageKind, PageTitle
from rfyd.engine.state import State, numbered
from rfyd.names import fold, printable, shorten
from rfyd.rules.notebook import pages
from rfyd.tables import slots
from rfyd.tables.model import Table
from rfyd.tables.rolling import TableRoll, roll_table
from rfyd.worlds.campaign_shelf import CampaignShelf
from rfyd.worlds.headings import GENERATORS

PINNED_WEIGHT = 3
_PEOPLE = ("name", "npc")
_TRIES = 25
_RECENT_ENTRIES = 200
_LOOKED_AT = 12  # pages, for one slot
_MADE_BY: dict[PageKind, str] = {"person": "npc", "place": "place", "faction": "faction", "thing": "thing"}


class NewPage(NamedTuple):
    """Someone or something that was made up for a slot. It gets a page only if the idea is taken."""

    name: str
    kind: PageKind
    notes: str


class Dealer:
    """It avoids the ideas that `recent` text holds."""

    def __init__(self, shelf: CampaignShelf, dice: Dice, state: State, notebook: Notebook, recent: str = "") -> None:
        self.shelf, self.state, self.notebook, self.recent = shelf, state, notebook, recent
        self.dice = dice.generator()  # one draw from the move's dice, so that a seed's other rolls stay put
        self.made_up: list[NewPage] = []
        self._filling = False

    def has_own(self, what: str) -> bool:
        return len(self.shelf.generator(what)) > 1

    def idea(self, what: str, taken: Iterable[str] = ()) -> str:
        """The world's own table serves until every result of it is `taken`. Blank if they all are.

        People never get names from outside a world that has its own: those are mixed anew instead.
        """
        avoid, tables, rolled = {"", *map(fold, taken)}, self.shelf.generator(what), list[str]()
        for table in tables:
            if rolled and table is tables[-1] and what in _PEOPLE:
                return self.filled(self._mixed(rolled, avoid))
            last_seen: dict[str, int] = {}
            for _ in range(_TRIES):
                text = roll_table(table, self.dice, self.shelf, str).text
                text = printable(shorten(text, MAX_NAME)) if GENERATORS[what].is_name else text
                rolled.append(text)
                if fold(text) not in avoid:
                    last_seen[text] = self.recent.find(fold(text.partition(" (")[0]))
                    if last_seen[text] < 0:
                        return self.filled(text)
            if last_seen:
                return self.filled(max(last_seen, key=lambda text: last_seen[text]))
        return ""

    def _mixed(self, names: list[str], avoid: set[str]) -> str:
        """One name's first word with another's last, or blank."""
        pairs = [words for name in dict.fromkeys(names) if len(words := name.split()) == 2]
        mixed = (shorten(f"{first} {last}", MAX_NAME) for first, _ in pairs for _, last in pairs)
        free = [name for name in mixed if fold(name) not in avoid]
        return self.dice.draw(free) if free else ""

    def ideas(self, what: str, number: int, taken: Iterable[str] = ()) -> tuple[str, ...]:
        """Up to `number` different ideas, none of them `taken`."""
        avoid, found = list(taken), list[str]()
        for _ in range(number):
            found.append(self.idea(what, [*avoid, *found]))
        return tuple(dict.fromkeys(filter(None, found)))

    def new_name(self, what: str, taken: Iterable[str] = ()) -> str:
        """One that no page, character or monster has."""
        used = [*taken, *(each.name for each in self.state.fighters), *(page.name for page in self.made_up)]
        for _ in range(_TRIES):
            if not (name := self.idea(what, used)):
                break
            if not self.notebook.known_as(name):
                return name
            used.append(name)
        return numbered(self.idea(what) or what.title(), [*used, *(title.name for title in self.notebook.titles())])

    def notes_on(self, kind: PageKind) -> str:
        if kind == "person":
            return f"{self.idea('role')}. {self.idea('manner')}. Motive: {self.idea('motive')}."
        if kind == "faction":
            return f"{self.idea('members')}. Goal: {self.idea('goal')}. {self.idea('method')}"
        return self.idea("place-notes") if kind == "place" else ""

    def filled(self, text: str) -> str:
        if self._filling:  # the rows that make someone up must not make up another
            return slots.filled(text)
        self._filling = True
        try:
            return slots.filled(text, self._slot)
        finally:
            self._filling = False

    def _slot(self, slot: str) -> str:
        state = self.state
        if slot == "hero":
            heroes = [each.name for each in state.active if each.kind == "hero"] or [each.name for each in state.active]
            return self.dice.draw(heroes) if heroes else slots.ANYTHING[slot]
        if slot in ("thread", "goal"):
            threads = [thread.name for thread in state.threads[-_LOOKED_AT:] if thread.status == "open"]
            return f"“{self.dice.draw(threads) if threads else self.idea('thread')}”"
        return self.someone(next((kind for kind in _MADE_BY if kind == slot), "person"))

    def someone(self, kind: PageKind) -> str:
        """A page of this kind, of which a pinned one counts three times. With none, one is made up."""
        pinned = [title for title in self.notebook.pinned() if (title.kind, title.status) == (kind, "active")]
        others: list[PageTitle] = self.notebook.some(kind, self.dice.draw(range(1000)) / 1000, _LOOKED_AT)
        lots = [title.name for title in (*pinned * PINNED_WEIGHT, *(each for each in others if not each.pinned))]
        lots += [page.name for page in self.made_up if page.kind == kind]
        return self.dice.draw(lots) if lots else self.make_up(kind)

    def make_up(self, kind: PageKind) -> str:
        self.made_up.append(page := NewPage(self.new_name(_MADE_BY[kind]), kind, self.notes_on(kind)))
        return page.name

    def make_pages(self, turn: Turn) -> None:
        """Whoever was made up joins the notebook."""
        while self.made_up:
            name, kind, notes = self.made_up.pop(0)
            pages.Page(name, kind, note=notes).decide(turn)


def dealer_for(turn: Turn, shelf: CampaignShelf | None = None) -> Dealer:
    entries = islice(turn.past.backwards(), _RECENT_ENTRIES)
    recent = fold(" ".join(event.card().line for entry in entries for event in entry.events))
    return Dealer(shelf or turn.shelf, turn.dice, turn.state, turn.notebook, recent)


def filled_from_story(turn: Turn, text: str) -> str:
    """Text with no slot takes nothing from the move's dice."""
    return Dealer(turn.shelf, turn.dice, turn.state, turn.notebook).filled(text) if slots.SLOT.search(text) else text


def roll_in_story(turn: Turn, table: Table, dice: Dice | None = None) -> TableRoll:
    """An ordinary roll on a table, whose slots the story fills."""
    return roll_table(table, dice or turn.dice, turn.shelf, lambda text: filled_from_story(turn, text))
