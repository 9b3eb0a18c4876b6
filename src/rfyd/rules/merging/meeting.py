"""Where the moves of several copies meet. Each is fitted to the game as it stands, which its maker may not have seen.

An event that was made on just this game comes out unchanged.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from hashlib import sha256
from typing import Any, NamedTuple, TypeVar

from rfyd.engine import Card, Event, Past
from rfyd.engine.clash import Clash, Side
from rfyd.engine.notebook import Notebook
from rfyd.engine.state import State
from rfyd.rules.merging.changed_pages import ChangedPages
from rfyd.rules.merging.clashes import Clashed
from rfyd.rules.merging.identities import Gone, Identities, Made
from rfyd.rules.merging.joins import Carried, carried
from rfyd.rules.merging.orphans import Orphans

Fitter = TypeVar("Fitter", bound=Callable[..., Event])
Value = TypeVar("Value", bound=Hashable)

FITTERS: dict[type[Event], Callable[[Any, "Meeting"], Event]] = {}
AFTER_EACH_MOVE: list[Callable[["Meeting"], Iterable[Event]]] = []


def fits(*kinds: type[Event]) -> Callable[[Fitter], Fitter]:
    """Declares how these events meet another copy's play. The function raises `Gone` if one can have no effect."""

    def declare(fitter: Fitter) -> Fitter:
        FITTERS.update(dict.fromkeys(kinds, fitter))
        return fitter

    return declare


class Mark(NamedTuple):
    """Something that a move did, noted for the moves that did not see it."""

    made: Made
    value: Any

    def side(self, value: int | str = "") -> Side:
        return Side(self.made.id, self.made.author, self.made.at, value)


class Takeable(NamedTuple):
    """How to word a clash over one figure, and the command that sets it. The value goes under `key`."""

    who: str
    what: str
    command: Any
    options: dict[str, int | str]
    key: str


class Meeting:
    """It begins at a point that every later move has seen, and is then given those moves in their order."""

    def __init__(self, state: State, notebook: Notebook, past: Past, open_scene: int) -> None:
        self.state, self.past = state, past
        self.pages = ChangedPages(notebook)
        self.known = Identities(state, self.pages)
        self.first_scene = self.open_scene = open_scene  # the numbers of the entries that opened them
        self.open_conflict: Made | None = None  # None also for one that was open at the start
        self.marks: defaultdict[Hashable, list[Mark]] = defaultdict(list)
        self.orphans = Orphans()
        self.about: Sequence[str] = ()  # the ids of the entries that the move amends
        self._after: list[Event] = []
        self._lapsed = 0

    @property
    def made(self) -> Made:
        return self.known.made

    def fit(self, made: Made, events: Sequence[Event], about: Sequence[str]) -> tuple[Event, ...]:
        """Apply one move, and give its events as they apply here. Each keeps its place, and any others follow."""
        self.known.made, self.about, self._after, self._lapsed = made, about, [], 0
        fitted = [self._applied(self._fitted(event)) for event in events]
        fitted += map(self._applied, self._after)
        return (*fitted, *(self._applied(event) for check in AFTER_EACH_MOVE for event in check(self)))

    def _fitted(self, event: Event) -> Event:
        if self._lapsed:
            self._lapsed -= 1
            return self._without_effect(event)
        try:
            return FITTERS[type(event)](event, self)
        except Gone:
            return self._without_effect(event)

    def _without_effect(self, event: Event) -> Event:
        """The event as its maker read it. Words that it wrote on something that is gone stay as story."""
        names = getattr(event, "names", ()) or (getattr(event, "name", "") or getattr(event, "who", ""),)
        name = " and ".join(sorted(names))
        if name and (written := list(event.writes((name,), ""))):
            return self.orphans.write(self.made, name, name, written)
        return carried(event)

    def _applied(self, event: Event) -> Event:
        event.apply(self.state)
        for id in self.pages.edit(event, self.made.number):
            self.supersede(("touched", id))
        return event

    def also(self, event: Event) -> None:
        """Add an event at the end of this move."""
        self._after.append(event)

    def lapse(self, following: int = 1_000_000) -> Gone:
        """Another copy has done this already, so the events that follow from it in this move have no effect either."""
        self._lapsed = following
        return Gone()

    def done_already(self, what: str) -> Gone:
        """The whole move lapses. It still reads as its maker saw it, so the journal says which figures count."""
        self.also(Carried(Card("milestone", f"Another copy had {what} already, so only that outcome counts")))
        return self.lapse()

    def mark(self, key: Hashable, value: object = None) -> None:
        self.marks[key].append(Mark(self.made, value))

    def supersede(self, key: Hashable, value: object = None) -> list[Mark]:
        """Put a mark in the place of those that this move saw, and give the others."""
        unseen = self.unseen(key)
        self.marks[key] = [*unseen, Mark(self.made, value)]
        return unseen

    def unseen(self, key: Hashable) -> list[Mark]:
        return [mark for mark in self.marks.get(key, ()) if not self.made.saw(mark.made)]

    def last_seen(self, key: Hashable) -> Mark | None:
        return next((mark for mark in reversed(self.marks.get(key, ())) if self.made.saw(mark.made)), None)

    def latest(self, key: Hashable, value: Value, takeable: Takeable | None = None) -> Value:
        """The value that stands, where another copy may have set the same thing."""
        if not (rivals := self.supersede(key, value)):
            return value
        own = Mark(self.made, value)
        winner = max([*rivals, own], key=lambda mark: mark.made.when)
        if takeable and (others := [mark for mark in (*rivals, own) if mark.value != winner.value]):
            self.clash(takeable, winner, others[-1])
        standing: Value = winner.value
        return standing

    def clash(self, takeable: Takeable, stands: Mark, other: Mark, value: int | str | None = None) -> None:
        who, what, command, options, key = takeable
        options = options | {key: other.value if value is None else value}
        sides = stands.side(stands.value), other.side(other.value)
        self.also(Clashed(Clash(self._clash_id(who, what, other, stands), who, what, *sides, command, options)))

    def rewritten(self, key: Hashable, text: str, who: str, what: str, between: str = "\n") -> str:
        """A text that replaces all that its writer saw. What was written unseen stays, and comes first."""
        unseen = [mark for mark in self.supersede(key, (text, True)) if mark.value[0]]
        kept, lines = list[str](), set[str]()
        for words, replaced in (*(mark.value for mark in unseen), (text, True)):
            # Two rewritings of one text share the lines that neither changed.
            new = [line for line in words.split("\n") if not (replaced and line.strip() and line in lines)]
            if any(map(str.strip, new)):
                kept.append("\n".join(new).strip("\n"))
            lines.update(new if replaced else ())
        if text and (rivals := [mark for mark in unseen if mark.value[1] and mark.value[0] != text]):
            own, other = Mark(self.made, None), rivals[-1]
            self.also(Clashed(Clash(self._clash_id(who, what, other, own), who, what, own.side(), other.side())))
        return between.join(kept) if unseen else text

    def added(self, key: Hashable, line: str) -> None:
        """A line was added to a text, which a rewriting that did not see it must keep."""
        if line:
            self.mark(key, (line, False))

    def _clash_id(self, who: str, what: str, one: Mark, other: Mark) -> str:
        """A copy that changes the thing again, still unaware of its rival, carries on the same clash."""
        first, last = sorted((one.made, other.made), key=lambda made: made.number)
        earlier = self.last_seen(("clash with", first.id, who, what))
        id: str = earlier.value if earlier else sha256(f"{who} {what} {first.id} {last.id}".encode()).hexdigest()[:12]
        for made, rival in ((first, last), (last, first)):
            self.marks["clash with", rival.id, who, what].append(Mark(made, id))
        return id
