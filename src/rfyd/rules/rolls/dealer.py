"""Dealing ideas: a row from the campaign's world, or else for any genre, with its slots filled from the story."""

import zlib
from collections.abc import Callable, Iterable, Mapping

from msgspec.structs import replace

from rfyd.dice import Dice
from rfyd.engine import MAX_NAME, Card, Event, Turn
from rfyd.engine.adventure import Dealt, NewPage, with_name
from rfyd.engine.notebook import Notebook, PageKind
from rfyd.engine.state import State, numbered
from rfyd.names import fold, printable, shorten
from rfyd.rules.notebook import pages
from rfyd.rules.offers import OFFERED_LATELY
from rfyd.rules.rolls.stage import LOOKED_AT, ROLES, Stage
from rfyd.tables import slots
from rfyd.tables.model import Row, Table
from rfyd.tables.rolling import TableRoll, roll_table
from rfyd.worlds.campaign_shelf import CampaignShelf
from rfyd.worlds.headings import GENERATORS

LATELY = 4  # pages, which count half until others have been named
MAX_DECK = 500  # rows: a longer table is simply rolled
_PEOPLE = ("name", "npc")
_GIVEN = ("subject", "piece")  # slots that only the moment can fill
_TRIES = 25
_NAME_WORDS, _WORDS_AVOIDED = "Name words", 30  # a deck, since someone who only passed by has no page
_MADE_BY: dict[PageKind, str] = {"person": "npc", "place": "place", "faction": "faction", "thing": "thing"}


class RowsDealt(Event, frozen=True, tag="rows-dealt"):
    """A row is not dealt again until the rest of its table has been."""

    dealt: Dealt

    def apply(self, state: State) -> None:
        for table, rows in self.dealt.rows.items():
            earlier = () if table in self.dealt.reshuffled else state.dealt.get(table, ())
            state.dealt[table] = list(dict.fromkeys([*earlier, *rows]))[-MAX_DECK:]
        state.lately = list(dict.fromkeys([*self.dealt.named, *state.lately]))[:LATELY]

    def card(self) -> Card:
        return Card("edit")


def _just_made(turn: Turn) -> dict[str, pages.PageChanged]:
    return {event.name: event for event in turn.events if isinstance(event, pages.PageChanged) and event.new}


def use_up(turn: Turn, dealt: Dealt) -> None:
    """The ideas are taken: their rows are spent, and whoever was made up for them joins the notebook."""
    just_made = _just_made(turn)
    for page in dealt.pages:
        if made := just_made.get(page.name):
            turn.record(pages.PageChanged(made.page, made.name, made.kind, note=page.notes))
        elif not (known := turn.notebook.known_as(page.name)):
            pages.Page(page.name, page.kind, note=page.notes).decide(turn)
        elif known.group == "page" and page.notes not in known.notes:
            pages.Page(known.name, note=page.notes).decide(turn)
    if dealt.rows or dealt.named:
        turn.record(RowsDealt(replace(dealt, pages=())))


def checksum(text: str) -> int:
    """What a deck keeps of a row that was dealt."""
    return zlib.crc32(text.encode()) & 0xFFFFFF


def _words_of(*names: str) -> list[int]:
    return [checksum(word) for name in names for word in name.split() if word.istitle() and word != "The"]


class Dealer:
    """It notes what it deals. `gather` gives that, for `use_up` if the ideas are taken."""

    def __init__(self, shelf: CampaignShelf, dice: Dice, state: State, notebook: Notebook) -> None:
        self.shelf, self.state, self.notebook = shelf, state, notebook
        self.dice = dice.generator()  # one draw from the move's dice, so that a seed's other rolls stay put
        self.made_up: list[NewPage] = []
        self.named: list[str] = []  # pages that the campaign had already
        self.stage = Stage(state, notebook, shelf.world, self.dice)
        self.settled: list[str] = []  # questions that the oracle has answered, which an idea might contradict
        self._busy: set[str] = set()  # named by an earlier idea of this offer
        self._rows: dict[str, list[int]] = {}
        self._reshuffled: set[str] = set()
        self._offered = list(state.dealt.get(OFFERED_LATELY, ()))  # the oldest first
        self._names_given: list[str] = []
        self._depth = 0

    def gather(self) -> Dealt:
        """All that was dealt since the last time."""
        dealt = Dealt(self._rows, tuple(sorted(self._reshuffled)), tuple(self.named), tuple(self.made_up))
        self._offered += [row for rows in self._rows.values() for row in rows]
        self._busy.update(self.named)
        self._rows, self._reshuffled, self.named, self.made_up = {}, set(), [], []
        return dealt

    def has_own(self, what: str) -> bool:
        return len(self.shelf.generator(what)) > 1

    def idea(self, what: str, taken: Iterable[str] = (), **bound: str) -> str:
        """The world's own table serves until every result of it is `taken`. Blank if they all are.

        People never get names from outside a world that has its own: those are mixed anew instead.
        """
        avoid, is_name = {"", *map(fold, taken)}, GENERATORS[what].is_name
        tables, rolled = self.shelf.generator(what), list[str]()
        for table in tables:
            if rolled and table is tables[-1] and what in _PEOPLE:
                return self.filled(self._mixed(rolled, avoid))
            for _ in range(_TRIES):
                text = roll_table(table if is_name else self._next_row(table, bound), self.dice, self.shelf, str).text
                rolled.append(text := printable(shorten(text, MAX_NAME)) if is_name else text)
                if fold(text) not in avoid:
                    return self.filled(text, bound)
        return ""

    def row(self, what: str, wanted: Callable[[str], bool], bound: Mapping[str, str]) -> str:
        """A row that is `wanted`, with its slots still to be filled. Blank if no table has one."""

        def suits(text: str) -> bool:
            lacking = {slot.lower() for slot in slots.SLOT.findall(text)} - bound.keys()
            return lacking.isdisjoint(_GIVEN) and wanted(text)

        for table in self.shelf.generator(what):
            rows = [row for row in table.rows[: MAX_DECK + 1] if row.span and suits(row.text)]
            for _ in range(_TRIES if rows else 0):
                if suits(text := roll_table(self._next_row(table, bound, rows), self.dice, self.shelf, str).text):
                    return text
        return ""

    def at_hand(self) -> dict[str, str]:
        """One hero and one of the scene's Pieces, as slots, where there are any."""
        pieces = self.state.scene.pieces if self.state.scene else []
        bound = {"hero": self._slot("hero", [])} if self.state.active else {}
        return bound | ({"piece": f"“{self.dice.draw(pieces)}”"} if pieces else {})

    def _mixed(self, names: list[str], avoid: set[str]) -> str:
        """One name's first word with another's last, or blank."""
        pairs = [words for name in dict.fromkeys(names) if len(words := name.split()) == 2]
        mixed = (shorten(f"{first} {last}", MAX_NAME) for first, _ in pairs for _, last in pairs)
        free = [name for name in mixed if fold(name) not in avoid]
        return self.dice.draw(free) if free else ""

    def _next_row(self, table: Table, bound: Mapping[str, str], among: list[Row] | None = None) -> Table:
        """One row that has not been dealt, as a table of its own. Rows keep their weights."""
        rows = [row for row in table.rows if row.span]
        if len(rows) > MAX_DECK or not table.die.startswith("1d"):
            return table
        rows = among or rows
        own, name = self._rows.setdefault(table.name, []), table.name
        spent = {*own, *(() if name in self._reshuffled else self.state.dealt.get(name, ()))}
        if not (left := [row for row in rows if checksum(row.text) not in spent]):
            self._reshuffled.add(name)
            last = {*own, *self.state.dealt.get(name, [])[-1:]}
            left = [row for row in rows if checksum(row.text) not in last] or rows
            own.clear()
        left = self._freshest(self._about_the_story(left, bound))
        row = self.dice.draw([row for row in left for _ in range(min((row.max or 0) - (row.min or 0) + 1, 100))])
        own.append(checksum(row.text))
        return replace(table, die="1d1", rows=(Row(1, 1, row.text),)) if "this table" not in row.text else table

    def _about_the_story(self, rows: list[Row], bound: Mapping[str, str]) -> list[Row]:
        """In an adventure, a row waits if it would name someone unheard of, or whom the offer has named already."""
        if not self.state.adventure:
            return rows
        wants = [{slot.lower() for slot in slots.SLOT.findall(row.text)} - bound.keys() for row in rows]
        lacking = {slot for slot in sorted(set[str]().union(*wants)) if not self._can_fill(slot)}
        return [row for row, wanted in zip(rows, wants, strict=True) if lacking.isdisjoint(wanted)] or rows

    def _can_fill(self, slot: str) -> bool:
        if slot in ROLES:
            name = self.stage.in_role(slot)
            return bool(name) and (slot == "opponent" or name not in self._busy)
        if slot == "thread":
            return bool(self.stage.threads())
        return all(self.known(kind, self._busy) for kind in _MADE_BY if kind == slot)

    def _freshest(self, rows: list[Row]) -> list[Row]:
        """Those that were not offered lately, or else the one that was offered longest ago."""
        when = {row: at for at, row in enumerate(self._offered)}
        oldest = min(when.get(checksum(row.text), -1) for row in rows)
        return [row for row in rows if when.get(checksum(row.text), -1) == oldest]

    def once(self, deck: str, text: str) -> str:
        """The text, or blank if it was dealt from this deck before."""
        if not text or (row := checksum(text)) in self.state.dealt.get(deck, ()):
            return ""
        self._rows.setdefault(deck, []).append(row)
        return text

    def undealt(self, deck: str, texts: Iterable[str], *, unseen: bool = False) -> list[str]:
        """Those that `once` would deal, with the last to have been offered last. `unseen` leaves such out."""
        when = {row: at for at, row in enumerate(self._offered)}
        in_this_offer = self._offered[len(self.state.dealt.get(OFFERED_LATELY, ())) :]
        spent = {*self.state.dealt.get(deck, ()), *(when if unseen else in_this_offer)}
        left = (text for text in texts if checksum(text) not in spent)
        return sorted(left, key=lambda text: when.get(checksum(text), -1))

    def ideas(self, what: str, number: int, taken: Iterable[str] = ()) -> tuple[str, ...]:
        """Up to `number` different ideas, none of them `taken`."""
        avoid, found = list(taken), list[str]()
        for _ in range(number):
            found.append(self.idea(what, [*avoid, *found]))
        return tuple(dict.fromkeys(filter(None, found)))

    def new_name(self, what: str, taken: Iterable[str] = ()) -> str:
        """One that no page, character or monster has. Where it can, it shares no word with another of late."""
        used = [*taken, *(each.name for each in self.state.fighters), *self.stage.newcomers, *self._names_given]
        people = [title.name for title in self.notebook.some("person", 0, LOOKED_AT * 2)] if what == "npc" else []
        heard = {*_words_of(*used[-8:], *people), *self.state.dealt.get(_NAME_WORDS, [])[-_WORDS_AVOIDED:]}
        for attempt in range(_TRIES):
            name = self.idea(what, used)
            if (
                name
                and not self.notebook.known_as(name)
                and (attempt > _TRIES - 5 or heard.isdisjoint(_words_of(name)))
            ):
                break
            used += [name] if self.notebook.known_as(name) else []
        else:
            name = numbered(self.idea(what) or what.title(), [*used, *(each.name for each in self.notebook.titles())])
        self._names_given.append(name)
        self._rows.setdefault(_NAME_WORDS, []).extend(_words_of(name))
        return name

    def notes_on(self, kind: PageKind) -> str:
        if kind == "person":
            return f"{self.idea('role')}. {self.idea('manner')}. Motive: {self.idea('motive')}."
        if kind == "faction":
            return f"{self.idea('members')}. Goal: {self.idea('goal')}. {self.idea('method')}"
        return ""

    def filled(self, text: str, bound: Mapping[str, str] = {}) -> str:
        """Within one text, different slots mean different people."""
        if self._depth > 1:  # a row that makes someone up may name others, but not without end
            return slots.filled(text)
        others = list(bound.values())
        for written, name in bound.items():
            if written.startswith("=") and written[1:] != name:  # one of a plot's own people, since renamed
                text = with_name(text, written[1:], name)

        def fill(slot: str) -> str:
            others.append(name := bound.get(slot) or self._slot(slot, others))
            if name not in self.named and (name in self.stage.newcomers or self.notebook.named(name)):
                self.named.append(name)
            return name

        self._depth += 1
        try:
            return slots.filled(text, fill)
        finally:
            self._depth -= 1

    def _slot(self, slot: str, others: list[str]) -> str:
        state, adventure = self.state, self.state.adventure
        if slot == "hero":
            heroes = [each.name for each in state.active if each.kind == "hero"] or [each.name for each in state.active]
            return self.dice.draw(heroes) if heroes else slots.ANYTHING[slot]
        if slot == "piece":
            return self.at_hand().get(slot, slots.ANYTHING[slot])
        if slot == "goal" and adventure and adventure.goal:
            return f"“{adventure.goal}”"
        if slot in ("thread", "goal"):
            threads = self.stage.threads()
            return f"“{self.dice.draw(threads) if threads else self.idea('thread')}”"
        if slot in ROLES and (name := self.stage.in_role(slot)) and (slot == "opponent" or name not in others):
            return name  # nobody else can stand in for the opponent, even in a fight with them
        kind: PageKind = next((kind for kind in _MADE_BY if kind == slot), "person")
        return self.known(kind, [*others, *self._busy]) or self.known(kind, others) or self.make_up(kind)

    def known(self, kind: PageKind, but: Iterable[str] = ()) -> str:
        """A page of this kind that an idea may name, or blank."""
        return self.stage.pick(kind, but, [page.name for page in self.made_up if page.kind == kind], self.named)

    def make_up(self, kind: PageKind, notes: str | None = None) -> str:
        name = self.new_name(_MADE_BY[kind])
        self.made_up.append(NewPage(name, kind, self.notes_on(kind) if notes is None else notes))
        return name

    def make_pages(self, turn: Turn) -> None:
        """Everything that was dealt is taken."""
        use_up(turn, self.gather())


def dealer_for(turn: Turn, shelf: CampaignShelf | None = None) -> Dealer:
    dealer = Dealer(shelf or turn.shelf, turn.dice, turn.state, turn.notebook)
    dealer.stage.newcomers = {name: made.kind for name, made in _just_made(turn).items()}
    return dealer


def filled_from_story(turn: Turn, text: str) -> str:
    """Text with no slot takes nothing from the move's dice."""
    return dealer_for(turn).filled(text) if slots.SLOT.search(text) else text


def roll_in_story(turn: Turn, table: Table, dice: Dice | None = None) -> TableRoll:
    """An ordinary roll on a table, whose slots the story fills."""
    return roll_table(table, dice or turn.dice, turn.shelf, lambda text: filled_from_story(turn, text))
