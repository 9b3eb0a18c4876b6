"""Between two scenes: the interrupt to work in, and the Sequel that can be written after seeing it."""

from typing import NamedTuple

from rfyd.engine import Entry, Move, Past, Text, Turn
from rfyd.engine.state import State
from rfyd.errors import NotAllowed, WouldReplace
from rfyd.rules.editing.edits import EntryEdited
from rfyd.rules.editing.overruling import interrupt_of
from rfyd.rules.overwrite_guard import Existing, both
from rfyd.rules.rolls.interrupts import Interrupted
from rfyd.rules.story.scenes import SceneEnded


class Ending(NamedTuple):
    """The end of a scene, as it now stands."""

    entry: int
    scene: int
    sequel: str
    interrupt: Interrupted


def ending_of(entry: Entry) -> Ending | None:
    ended = entry.events[0]
    if not isinstance(ended, SceneEnded):
        return None
    place = next(at for at, event in enumerate(entry.events) if isinstance(event, Interrupted))
    return Ending(entry.number, ended.number, ended.text, interrupt_of(entry, place))


def last_ending(past: Past, state: State) -> Ending | None:
    return next(filter(None, map(ending_of, past.backwards())), None) if state.scenes_completed else None


class Sequel(Move, frozen=True, tag="sequel", chapter="Scenes"):
    """Write the Sequel of the scene that ended last. A bare /end first shows the interrupt to work in.

    /sequel By morning the whole harbour knows.
    """

    text: Text
    existing: Existing = None

    def decide(self, turn: Turn) -> None:
        if not (ending := last_ending(turn.past, turn.state)):
            raise NotAllowed("No scene has ended yet.", advice="/end ends one.")
        if ending.sequel and not self.existing:
            raise WouldReplace(f"Scene {ending.scene} has a Sequel already: “{ending.sequel}”")
        turn.record(EntryEdited(ending.entry, both(ending.sequel, self.text) if self.existing == "both" else self.text))
        turn.remarks.append(f"That is the Sequel of scene {ending.scene}.")
