"""Ideas on offer. An offer is no part of the story until a player takes it."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from rfyd.engine import Card, Event, Turn
from rfyd.engine.adventure import Idea
from rfyd.engine.state import State

OFFERED = 3
WHAT_NOW = "What now?"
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
        return Card("edit", question, listed) if (question := question_of(self.ideas)) else Card("edit")


def question_of(ideas: Sequence[Idea]) -> str:
    """The heading of an offer. Blank for one that only adds a page."""
    return ideas[0].question or (WHAT_NOW if len(ideas) > 1 else "") if ideas else ""


def idea_json(idea: Idea) -> dict[str, str | None]:
    """An idea as replies give it."""
    price = idea.price.words if idea.price else None
    return {"text": idea.text, "label": idea.label, "kind": idea.kind, "price": price}


def offer(turn: Turn, ideas: Iterable[Idea], question: str = "") -> None:
    turn.record(offered := IdeasOffered(tuple(replace(idea, question=question) for idea in ideas)))
    turn.reply["ideas"] = [idea_json(idea) for idea in offered.ideas]
