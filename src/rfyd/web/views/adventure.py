"""What a page shows of adventures: their beats in the journal, and the prepared ones on offer."""

from typing import Literal, NamedTuple, TypeAlias

from rfyd.engine import Card, Entry, Event
from rfyd.engine.state import State
from rfyd.rules.adventures.events import AdventureEnded, AdventureOpened, ClockMoved
from rfyd.rules.editing.overruling import interrupt_of
from rfyd.rules.ideas.dealt_adventures import unplayed
from rfyd.rules.ideas.what_now import IdeaTaken
from rfyd.rules.rolls.interrupts import Interrupted
from rfyd.tables import slots
from rfyd.wording.entries import cards
from rfyd.worlds.plots import plot_in
from rfyd.worlds.world import World

Kind: TypeAlias = Literal["opening", "close", "reveal", "taken", "meaning"]


class Beat(NamedTuple):
    kind: Kind
    event: Event


def _kind(entry: Entry, at: int) -> Kind | None:
    match entry.events[at]:
        case AdventureOpened():
            return "opening"
        case AdventureEnded():
            return "close"
        case ClockMoved(revealed=text) if text:
            return "reveal"
        case IdeaTaken(text=text) if text:
            return "taken"
        case Interrupted() if interrupt_of(entry, at).meaning:
            return "meaning"
    return None


def beats(entry: Entry) -> dict[Card, Beat]:
    """The cards that rfyd wrote and that read as story, with the part that each plays."""
    found = {at: Beat(kind, event) for at, event in enumerate(entry.events) if (kind := _kind(entry, at))}
    return {card: found[at] for at, card in enumerate(cards(entry)) if at in found} if found else {}


def prepared(state: State, world: World) -> list[tuple[str, str]]:
    """The name and the pitch of each that is yet to be played. Nothing else of one may reach a page."""
    plots = map(plot_in, unplayed(state, world, "Adventure"))
    return [(plot.name, plot.facts.get("pitch") or slots.filled(plot.facts.get("goal", ""))) for plot in plots]
