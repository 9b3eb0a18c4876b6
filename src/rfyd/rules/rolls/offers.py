"""Ideas on offer. An offer is no part of the story until a player takes it."""

from rfyd.engine import Card, Event
from rfyd.engine.adventure import Idea
from rfyd.engine.state import State


class IdeasOffered(Event, frozen=True, tag="ideas-offered"):
    """They take the place of the last ones. With none, those are put away."""

    ideas: tuple[Idea, ...]

    def apply(self, state: State) -> None:
        state.ideas = list(self.ideas)

    def card(self) -> Card:
        listed = "\n".join(f"({number}) {idea.text}" for number, idea in enumerate(self.ideas, 1))
        return Card("edit", "What now?", listed) if len(self.ideas) > 1 else Card("edit")
