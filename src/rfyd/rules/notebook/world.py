"""The world: genre, setting, technology, premise and assumptions."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, TypeAlias

from msgspec.structs import replace

from rfyd.engine import Card, Event, Move, NewProse, Syntax, Text, Turn, Written, sentences
from rfyd.engine.state import State
from rfyd.engine.terms import term
from rfyd.engine.withheld import is_stand_in, stand_in
from rfyd.errors import NotAllowed, NotUnderstood, WouldReplace
from rfyd.names import plural
from rfyd.rules.notebook.own_world import take_world
from rfyd.rules.overwrite_guard import Existing, Guard, Seen, both

Part: TypeAlias = Literal["genre", "setting", "tech", "premise"]
OverOwnWords: TypeAlias = Literal["keep", "both", "replace"] | None

PARTS: tuple[Part, ...] = ("genre", "setting", "tech", "premise")


class WorldDescribed(Event, frozen=True, tag="world-described"):
    parts: dict[Part, str]
    pack: str = ""

    def apply(self, state: State) -> None:
        for part, text in self.parts.items():
            setattr(state.world, part, text)
        state.ready_world = self.pack or state.ready_world

    def writes(self, pages: Sequence[str], author: str) -> Iterator[Written]:
        return (Written("world", part, text) for part, text in self.parts.items())

    def without(self, part: str) -> Event:
        return replace(self, parts={each: text for each, text in self.parts.items() if each != part})

    def card(self) -> Card:
        parts = (f"{term(part)}: {text or 'left blank'}" for part, text in self.parts.items())
        title = f"The world{f': {self.pack}' if self.pack else ''}"
        return Card("note" if self.parts or self.pack else "edit", title, sentences(parts))


class Assumed(Event, frozen=True, tag="assumed"):
    """Adds an assumption, or replaces the one at `number`, counted from 1. A blank one removes it."""

    assumption: str
    number: int = 0
    was: str = ""

    def apply(self, state: State) -> None:
        if self.number:
            state.world.assumptions[self.number - 1 : self.number] = [self.assumption] if self.assumption else []
        else:
            state.world.assumptions.append(self.assumption)

    def writes(self, pages: Sequence[str], author: str) -> Iterator[Written]:
        if self.number:
            yield Written(f"assumption {stand_in(self.was)}", "text", "")
        yield Written(f"assumption {stand_in(self.assumption)}", "text", self.assumption, replaces=False)

    def without(self, part: str) -> Event:
        return replace(self, assumption=stand_in(self.assumption))

    def card(self) -> Card:
        if self.assumption and not is_stand_in(self.assumption):
            return Card("note", f"Assumed: {self.assumption}")
        return Card("edit", "An assumption is dropped")


def assumption_at(state: State, number: int) -> str:
    if not 1 <= number <= len(state.world.assumptions):
        held = plural(len(state.world.assumptions), "assumption")
        raise NotAllowed(f"There is no assumption {number}: the world has {held}.")
    return state.world.assumptions[number - 1]


def _number_now(state: State, guard: Guard, field: str, number: int) -> int:
    """An assumption's number changes when one above it is removed."""
    alike = [at for at, each in enumerate(state.world.assumptions, 1) if not guard.changed(field, each)]
    return alike[0] if field in guard.shown and alike and number not in alike else number


def forget_assumption(turn: Turn, number: int, seen: Seen) -> None:
    number = _number_now(turn.state, guard := Guard(seen), "assumption", number)
    was = assumption_at(turn.state, number)
    question = f"The assumptions have changed meanwhile. Number {number} now reads: “{was}” Remove that?"
    guard.confirm("assumption", was, question)
    turn.record(Assumed("", number, was))


def beside_own_words(rolled: dict[Part, str], own: dict[Part, str], existing: OverOwnWords) -> dict[Part, str]:
    """The parts to store of a rolled world, where the player has written some of them."""
    if own and not existing:
        written = "\n".join(f"{term(part)}: “{text}”" for part, text in own.items())
        choices = {"keep": "Keep mine, and roll the rest", "both": "Keep both", "replace": "Replace mine"}
        raise WouldReplace(f"A rolled world would replace what you wrote.\n{written}", choices)
    if existing == "keep":
        return {part: text for part, text in rolled.items() if part not in own}
    return {part: both(own.get(part, ""), text) for part, text in rolled.items()} if existing == "both" else rolled


class World(Move, frozen=True, tag="world", chapter="World and party"):
    """Describe the world. Any part may stay blank, or change later. from= takes a library's world for its tables.

    /world genre="occult pulp" setting="Lisbon, 1931" tech="radios and séances" premise="Thieves of relics"
    """

    genre: NewProse = None
    setting: NewProse = None
    tech: NewProse = None
    premise: NewProse = None
    from_: Annotated[str, Syntax(refers="world")] = ""
    seen: Seen = ()
    existing: Existing = None

    def decide(self, turn: Turn) -> None:
        parts: dict[str, str] = {part: text for part in PARTS if (text := getattr(self, part)) is not None}
        pack = self.from_ and take_world(turn, self.from_).name
        if not (parts or pack):
            raise NotUnderstood('Give at least one of genre=, setting=, tech= and premise=, as in genre="pulp".')
        stored: dict[str, str] = {part: getattr(turn.state.world, part) for part in PARTS}
        kept = Guard(self.seen, self.existing).reconciled(stored, parts)
        turn.record(WorldDescribed({part: str(kept[part]) for part in PARTS if part in kept}, pack))


class Assume(Move, frozen=True, tag="assume", chapter="World and party"):
    """Add something that the characters assume about the world, or replace one by its number.

    /assume The night watch can be bought
    """

    text: Text
    replace: int | None = None
    seen: Seen = ()
    existing: Existing = None

    def decide(self, turn: Turn) -> None:
        guard, text, number, was = Guard(self.seen, self.existing), self.text, 0, ""
        if self.replace is not None and self.existing != "both":
            number = _number_now(turn.state, guard, "text", self.replace)
            was = assumption_at(turn.state, number)
            text = guard.text("text", was, text, f"assumption {number}")
        first, *others = [line.strip() for line in text.splitlines() if line.strip()] or [""]
        turn.record(Assumed(first, number, was))
        for line in others:  # each line is an assumption of its own
            turn.record(Assumed(line))
