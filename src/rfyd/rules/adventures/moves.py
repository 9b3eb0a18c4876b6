"""Writing an adventure of your own, changing one, and ending it."""

from typing import Annotated

from rfyd.engine import WORD, Move, NewProse, Syntax, Text, Turn, Word
from rfyd.engine.adventure import Clock, Conclusion, Length
from rfyd.errors import NotAllowed, NotUnderstood
from rfyd.rules.adventures.clocks import conclude, open_adventure, step
from rfyd.rules.adventures.events import AdventureChanged, AdventureOpened, ClockMoved, ClosingWords
from rfyd.rules.notebook import pages
from rfyd.rules.overwrite_guard import Existing, Guard, Seen


def new_adventure_id(turn: Turn, *, replacing: bool = False) -> str:
    if (adventure := turn.state.adventure) and not replacing:
        raise NotAllowed(f"{adventure.name} is still open.", advice="/conclude it first, or change it with /adventure.")
    # In two halves, since the pocket app's Python has 32 bits for a range's length.
    return "".join(f"{turn.dice.draw(range(2**24)):06x}" for _ in range(2))


def opponent_called(turn: Turn, typed: str) -> str:
    """An opponent is a page. A name that none has makes a person."""
    if page := turn.notebook.known_as(typed):
        return page.name
    return pages.Npc(typed).write(turn, typed, "person").name if typed else ""


class Adventure(Move, frozen=True, tag="adventure", chapter="Scenes"):
    """Open an adventure of your own. With no name, change the open one, or move its clocks with progress= and threat=.

    /adventure The Last Ferry goal="Bring the ferry home" opponent="Reeve Askew" stakes="The town starves"
    /adventure threat=2
    """

    name: Word = ""
    goal: NewProse = None
    opponent: Annotated[str | None, Syntax(refers="page", clears=True)] = None
    stakes: NewProse = None
    why: NewProse = None
    length: Length | None = None
    progress: int | None = None
    threat: int | None = None
    rename: str = ""
    seen: Seen = ()
    existing: Existing = None

    def decide(self, turn: Turn) -> None:
        if self.name:
            id, opponent = new_adventure_id(turn), opponent_called(turn, self.opponent or "")
            goal, stakes, why = self.goal or "", self.stakes or "", self.why or ""
            turn.record(AdventureOpened(id, self.name, goal, opponent, stakes, self.length or "standard", why))
        else:
            self.change(turn)
        self.move_clock(turn, "progress", self.progress)
        self.move_clock(turn, "threat", self.threat)
        if not turn.events:
            raise NotUnderstood("Give goal=, opponent=, stakes=, length=, progress= or threat=, with a new value.")

    def change(self, turn: Turn) -> None:
        adventure = open_adventure(turn.state)
        stored = {"goal": adventure.goal, "stakes": adventure.stakes, "why": adventure.why}
        typed = {"goal": self.goal, "stakes": self.stakes, "why": self.why}
        guard = Guard(self.seen, self.existing)
        texts = {part: str(text) for part, text in guard.reconciled(stored, typed).items() if text != stored[part]}
        for clock, now in (("progress", self.progress), ("threat", self.threat)):
            guard.confirm_choice(clock, clock.title(), getattr(adventure, clock), now)
        opponent = None if self.opponent in (None, adventure.opponent) else opponent_called(turn, self.opponent or "")
        name = None if self.rename in ("", adventure.name) else self.rename
        length = None if self.length == adventure.length else self.length
        change = AdventureChanged(
            adventure.id, name, texts.get("goal"), opponent, texts.get("stakes"), texts.get("why"), length
        )
        if change.given():
            turn.record(change)

    def move_clock(self, turn: Turn, clock: Clock, to: int | None) -> None:
        if to is None:
            return
        adventure = open_adventure(turn.state)
        if not 0 <= to <= adventure.size:
            raise NotAllowed(f"{clock.title()} runs from 0 to {adventure.size}.")
        if (by := to - getattr(adventure, clock)) < 0:
            turn.record(ClockMoved(adventure.id, clock, by, to, adventure.size))
        for _ in range(by):
            step(turn, clock)


class Conclude(Move, frozen=True, tag="conclude", chapter="Scenes"):
    """End the adventure now, with closing words if you like.

    /conclude won The ferry comes home with every lamp lit.
    """

    conclusion: Annotated[Conclusion, WORD]
    text: Text = ""

    def decide(self, turn: Turn) -> None:
        conclude(turn, self.conclusion)
        if self.text:
            turn.record(ClosingWords(text=self.text))
