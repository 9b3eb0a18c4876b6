"""Ideas on offer. An offer is no part of the story until a player takes it."""

from rfyd.engine import Card, Event
from rfyd.engine.adventure import Idea
from rfyd.engine.state import State

OFFERED_LATELY = "Offered lately"  # the deck of rows that were on offer, taken or not
_REMEMBERED = 200  # rows


class IdeasOffered(Event, frozen=True, tag="ideas-offered"):
    """They take the place of the last ones. With none, those are put away."""

    ideas: tuple[Idea, ...]

    def apply(self, state: State) -> None:
        state.ideas = list(self.ideas)
        if rows := [row for idea in self.ideas for dealt in idea.dealt.rows.values() for row in dealt]:
            state.dealt[OFFERED_LATELY] = [*state.dealt.get(OFFERED_LATELY, ()), *rows][-_REMEMBERED:]

    def card(self) -> Card:
        listed = "\n".join(f"({number}) {idea.text}" for number, idea in enumerate(self.ideas, 1))
        return Card("edit", "What now?", listed) if len(self.ideas) > 1 else Card("edit")
