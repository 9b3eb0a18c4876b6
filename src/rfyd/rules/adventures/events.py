"""What happens to an adventure. Each event names it by its id, and does nothing to any other."""

from collections.abc import Iterator, Sequence

from msgspec import field
from msgspec.structs import replace

from rfyd.engine import Card, Event, TextEvent, Written, lonelog, sentences
from rfyd.engine.adventure import Adventure, Clock, Conclusion, Ended, Length, NewPage
from rfyd.engine.state import State
from rfyd.engine.terms import Tone

TEXTS = ("goal", "stakes", "why")
PLANNED = "Planned scenes"  # the deck of those that the plot has given so far
REVEALED = "Revealed steps"  # and of its discoveries and omens


def _withdraw_scenes(state: State) -> None:
    """Scenes on offer were dealt for the adventure as it stood."""
    state.ideas = [idea for idea in state.ideas if idea.kind != "scene"]


class AdventureOpened(Event, frozen=True, tag="adventure-opened", omit_defaults=True):
    id: str
    name: str
    goal: str = ""
    opponent: str = ""
    stakes: str = ""
    length: Length = "standard"
    why: str = ""
    plot: str = ""
    cast: dict[str, str] = field(default_factory=dict)
    away: tuple[str, ...] = ()
    hook: str = ""  # what the last adventure left behind
    brings: tuple[NewPage, ...] = ()
    thread: str = field(default="", name="question")  # an attribute called `question` could be edited, as a roll's is

    def apply(self, state: State) -> None:
        state.adventure = Adventure(
            self.id, self.name, self.goal, self.opponent, self.stakes, self.length, self.why, self.plot, dict(self.cast)
        )
        state.adventure.away, state.adventure.thread = self.away, self.thread
        state.ended, state.ideas = None, []
        state.dealt.pop(PLANNED, None)
        state.dealt.pop(REVEALED, None)

    def writes(self, pages: Sequence[str], author: str) -> Iterator[Written]:
        return (Written(f"adventure {self.id}", part, getattr(self, part)) for part in TEXTS)

    def without(self, part: str) -> Event:
        return replace(self, **{part: ""})

    def card(self) -> Card:
        parts = {"Goal": self.goal, "Opponent": self.opponent, "Stakes": self.stakes}
        said = sentences(f"{label}: {text}" for label, text in parts.items() if text)
        left_over = f"Left over from the last adventure: {self.hook}" if self.hook else ""
        return Card("milestone", f"Adventure: {self.name}", said, idea=sentences([self.why, left_over]))


class AdventureChanged(Event, frozen=True, tag="adventure-changed", omit_defaults=True):
    """None leaves a part as it was."""

    id: str
    name: str | None = None
    goal: str | None = None
    opponent: str | None = None
    stakes: str | None = None
    why: str | None = None
    length: Length | None = None
    plot: str | None = None

    def given(self) -> dict[str, str]:
        return {part: text for part in self.__struct_fields__[1:] if (text := getattr(self, part)) is not None}

    def apply(self, state: State) -> None:
        if (adventure := state.adventure) and adventure.id == self.id:
            if self.opponent:  # a prepared plot names its opponent outright
                was = adventure.opponent
                adventure.cast = {slot: self.opponent if name == was else name for slot, name in adventure.cast.items()}
            for part, text in self.given().items():
                setattr(adventure, part, text)
            adventure.progress, adventure.threat = (
                min(each, adventure.size) for each in (adventure.progress, adventure.threat)
            )
            adventure.in_finale &= bool(adventure.finale)

    def writes(self, pages: Sequence[str], author: str) -> Iterator[Written]:
        return (Written(f"adventure {self.id}", part, text) for part, text in self.given().items() if part in TEXTS)

    def without(self, part: str) -> Event:
        return replace(self, **{part: ""})

    def card(self) -> Card:
        said = sentences(f"{part.title()}: {text}" for part, text in self.given().items() if text and part != "plot")
        return Card("note" if said else "edit", "The adventure changes", said)


class ClockMoved(Event, frozen=True, tag="clock-moved", omit_defaults=True):
    """`revealed` is the discovery or the omen of a step forward."""

    id: str
    clock: Clock
    by: int
    now: int
    size: int
    revealed: str = ""
    by_interrupt: bool = False

    def apply(self, state: State) -> None:
        if (adventure := state.adventure) and adventure.id == self.id:
            setattr(adventure, self.clock, self.now)
            setattr(adventure, "discovery" if self.clock == "progress" else "omen", self.revealed)
            adventure.in_finale &= bool(adventure.finale)
            _withdraw_scenes(state)

    def card(self) -> Card:
        stands = f"{self.clock.title()} {self.now} of {self.size}"
        if not self.revealed:
            return Card("note", stands)
        stands += ", since that interrupt was the opponent's doing" if self.by_interrupt else ""
        title = "Discovery" if self.clock == "progress" else "Omen"
        return Card("milestone", title, stands, self.revealed, "good" if self.clock == "progress" else "bad")

    def lonelog_lines(self, state: State) -> Iterator[str]:
        tag = f"[{'Track' if self.clock == 'progress' else 'Clock'}:{self.clock.title()} {self.now}/{self.size}]"
        yield f"=> {lonelog.text(self.revealed)} {tag}" if self.revealed else tag


class AdventureEnded(Event, frozen=True, tag="adventure-ended", omit_defaults=True):
    id: str
    name: str
    conclusion: Conclusion
    hook: str = ""
    stakes: str = ""  # of one that is lost
    goal: str = ""  # of one that is won

    def apply(self, state: State) -> None:
        if (adventure := state.adventure) and adventure.id == self.id:
            state.adventure, state.ended = None, Ended(self.name, self.conclusion, adventure.opponent, self.hook)
            state.beaten += [adventure.opponent] if self.conclusion == "won" else []
            _withdraw_scenes(state)

    def card(self) -> Card:
        tones: dict[Conclusion, Tone] = {"won": "good", "lost": "bad"}
        fate = [self.stakes and f"It comes to pass: {self.stakes}", self.goal and f"The goal is reached: {self.goal}"]
        title, told = f"The end of {self.name}", sentences(fate)
        return Card("milestone", title, result=self.conclusion.title(), tone=tones.get(self.conclusion, ""), idea=told)


class ClosingWords(TextEvent, frozen=True, tag="closing-words"):
    def apply(self, state: State) -> None:
        if state.ended:
            state.ended.has_words = True

    def card(self) -> Card:
        return Card("story", prose=self.text)
