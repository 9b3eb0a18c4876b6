"""How scenes move an adventure's clocks, what each step reveals, and the finale."""

from itertools import takewhile
from typing import Literal, TypeAlias

from rfyd.engine import Entry, Turn
from rfyd.engine.adventure import Adventure, Clock, Conclusion
from rfyd.engine.conflict_rules import Danger, Difficulty
from rfyd.engine.state import State
from rfyd.errors import NotAllowed
from rfyd.rules.adventures.events import REVEALED, AdventureEnded, AdventureOpened, ClockMoved
from rfyd.rules.notebook.threads import Thread
from rfyd.rules.rolls.dealer import dealer_for
from rfyd.rules.rolls.interrupts import OPPONENTS_DOING, Interrupted
from rfyd.worlds.plots import at_step

SceneOutcome: TypeAlias = Literal["won", "lost", "aside"]


def open_adventure(state: State) -> Adventure:
    if not state.adventure:
        raise NotAllowed("No adventure is open.", advice="/random adventure deals one.")
    return state.adventure


def step(turn: Turn, clock: Clock, *, by_interrupt: bool = False) -> None:
    """One step forward, with what it reveals. A full clock stays as it is."""
    adventure = open_adventure(turn.state)
    if (now := getattr(adventure, clock) + 1) > adventure.size:
        return
    dealer = dealer_for(turn)
    plot = dealer.stage.plot
    steps = (plot.discoveries if clock == "progress" else plot.omens) if plot else []
    # Two copies that each took a step have passed one by, once they are merged. It is told with the next.
    untold = [dealer.once(REVEALED, at_step(steps, each, adventure.size) or "") for each in range(1, now + 1)]
    written = " ".join(filter(None, untold)) or at_step(steps, now, adventure.size)
    what = "discovery" if clock == "progress" else "omen"
    revealed = dealer.filled(written, adventure.slots) if written else dealer.idea(what)
    turn.record(ClockMoved(adventure.id, clock, 1, now, adventure.size, revealed, by_interrupt))
    dealer.make_pages(turn)
    turn.reply[what] = revealed


def conclude(turn: Turn, conclusion: Conclusion, hook: str = "") -> None:
    adventure = open_adventure(turn.state)
    stakes, goal = adventure.stakes if conclusion == "lost" else "", adventure.goal if conclusion == "won" else ""
    is_open = any((each.name, each.status) == (adventure.thread, "open") for each in turn.state.threads)
    if is_open and adventure.plot and adventure.progress == adventure.size:  # its discoveries have answered it
        Thread(adventure.thread, status="closed").decide(turn)
    turn.record(AdventureEnded(adventure.id, adventure.name, conclusion, hook, stakes, goal))


def after_scene(turn: Turn, outcome: SceneOutcome, interrupt: Interrupted, *, was_finale: bool) -> None:
    if not (adventure := turn.state.adventure):
        return
    if was_finale and outcome != "aside":
        conclude(turn, outcome, interrupt.meaning)
        turn.remarks.append("That interrupt is a loose end, to pick up in a later adventure.")
    elif not adventure.finale:
        if outcome != "aside":
            step(turn, "progress" if outcome == "won" else "threat")
        if interrupt.interrupt in OPPONENTS_DOING:
            step(turn, "threat", by_interrupt=True)


def after_overruling(turn: Turn, sequel: Entry, was: str, now: str) -> None:
    """Threat follows a Sequel's interrupt that becomes the opponent's doing, or stops being that."""
    if not (adventure := turn.state.adventure) or (was in OPPONENTS_DOING) == (now in OPPONENTS_DOING):
        return
    since = takewhile(lambda entry: entry.number > sequel.number, turn.past.backwards())
    if any(isinstance(event, AdventureOpened) for entry in since for event in entry.events):
        return
    moves = [event for entry in (sequel, *sequel.amendments) for event in entry.events if isinstance(event, ClockMoved)]
    if now in OPPONENTS_DOING:
        if moves or not adventure.finale:
            step(turn, "threat", by_interrupt=True)
    elif adventure.threat and sum(move.by for move in moves if move.by_interrupt) > 0:
        turn.record(ClockMoved(adventure.id, "threat", -1, adventure.threat - 1, adventure.size, by_interrupt=True))


def finale_conflict(adventure: Adventure) -> tuple[Difficulty, Danger]:
    """The conflict that is suggested for the finale."""
    if adventure.finale == "opponent":
        return "very-hard", "crazy"
    return "hard" if adventure.threat * 2 < adventure.size else "very-hard", "high"
