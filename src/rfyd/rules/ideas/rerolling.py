"""Putting back a dealt adventure that has not begun, so that another can take its place."""

from itertools import islice

from rfyd.engine import TextEvent, Turn
from rfyd.rules.adventures.events import AdventureOpened, ClockMoved
from rfyd.rules.editing.corrections import Forget
from rfyd.rules.rolls.ability_tests import Tested

_LOOK_BACK = 50  # entries


def not_begun(turn: Turn) -> AdventureOpened | None:
    """How the open adventure was dealt, if nothing has been written, tested or fought since."""
    state = turn.state
    if not state.adventure or state.conflict or state.monsters:
        return None
    for entry in islice(turn.past.backwards(), _LOOK_BACK):
        for event in reversed(entry.events):
            if isinstance(event, AdventureOpened):
                return event if event.plot and event.id == state.adventure.id else None
            if isinstance(event, TextEvent | Tested | ClockMoved):
                return None
    return None


def put_back(turn: Turn, opened: AdventureOpened, but: set[str]) -> None:
    """The pages and the thread that it brought go, unless the player has changed them."""
    for brought in opened.brings:
        page = None if brought.name in but else turn.notebook.named(brought.name)
        if page and (page.name, page.notes) == (brought.name, brought.notes) and not (page.pinned or page.picture):
            Forget(page=page.name).decide(turn)
    for thread in list(turn.state.threads):
        if thread.name == opened.thread not in but and not (thread.notes or thread.clock):
            Forget(thread=thread.name).decide(turn)
