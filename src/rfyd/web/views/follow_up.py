"""The one card in the journal that offers “What goes wrong?” or its like."""

from collections.abc import Iterable
from typing import NamedTuple

from rfyd.engine import Entry
from rfyd.engine.state import State
from rfyd.rules.ideas.follow_ups import follow_up_label
from rfyd.rules.ideas.what_now import IdeaTaken
from rfyd.rules.offers import IdeasOffered, question_of
from rfyd.rules.rolls.ability_tests import Tested
from rfyd.rules.rolls.oracle import Asked, TableAsked


class FollowUp(NamedTuple):
    entry: int
    label: str


def follow_up(state: State, recent: Iterable[Entry]) -> FollowUp | None:
    """The scene's newest test or answer, unless its ideas are on offer or one was taken."""
    if state.conflict or state.down:  # the stage has no room for ideas then
        return None
    answered, scene = set[str](), None
    for entry in recent:
        first, scene = entry.events[0], entry.scene if scene is None else scene
        if entry.scene != scene or bool(scene) != bool(state.scene):
            break
        if isinstance(first, IdeaTaken):
            answered.add(first.heading)
        elif isinstance(first, IdeasOffered) and list(first.ideas) == state.ideas:
            answered.add(question_of(state.ideas))
        elif isinstance(first, Tested | Asked | TableAsked):
            label = follow_up_label(entry)
            return FollowUp(entry.number, label) if label and label not in answered else None
    return None
