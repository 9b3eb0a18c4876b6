"""“What now?”: three ideas that fit the moment, and taking one of them."""

from itertools import islice
from typing import Annotated

from rfyd.engine import WORD, Card, Event, Move, Turn, sentences
from rfyd.engine.adventure import Idea
from rfyd.engine.state import State
from rfyd.errors import NotAllowed
from rfyd.rules.editing.overruling import verdict_of
from rfyd.rules.ideas.dealt_adventures import deal_adventure, unplayed
from rfyd.rules.ideas.dealt_scenes import Angle, deal_scene
from rfyd.rules.overwrite_guard import Guard, Seen
from rfyd.rules.rolls.ability_tests import Tested
from rfyd.rules.rolls.dealer import Dealer, dealer_for, use_up
from rfyd.rules.rolls.offers import IdeasOffered
from rfyd.rules.story.scenes import Scene
from rfyd.tables import slots
from rfyd.worlds.headings import GENERATORS
from rfyd.worlds.plots import plot_in

OFFERED = 3
_LOOK_BACK = 4  # entries


class IdeaTaken(Event, frozen=True, tag="idea-taken"):
    """`text` is blank for an idea that other events of its move tell."""

    text: str

    def apply(self, state: State) -> None:
        state.ideas = []

    def card(self) -> Card:
        return Card("roll", "What now?", result=self.text) if self.text else Card("edit")


def _failed_test(turn: Turn) -> Tested | None:
    """The test that has just failed, if nothing but offers has come since."""
    for entry in islice(turn.past.backwards(), _LOOK_BACK):
        if isinstance(test := entry.events[0], Tested):
            return test if "failure" in verdict_of(entry, 0) and not test.monster else None
        if not isinstance(test, IdeasOffered):
            break
    return None


def _adventures(turn: Turn) -> list[Idea]:
    ended, text = turn.state.ended, "A new adventure with a goal, an opponent and an ending."
    if ended:
        text = sentences(["A new adventure that grows from the last", ended.hook])
    ideas = [Idea(text, "Adventure", "adventure")]
    for plot in map(plot_in, unplayed(turn.state, turn.shelf.world, "Adventure")[:1]):
        about = plot.facts["pitch"] or slots.filled(plot.facts.get("goal", ""))
        ideas.append(Idea(sentences([f"{plot.name}: {about}"]), "Prepared adventure", "adventure", plot.name))
    return ideas


def _within_scene(turn: Turn, dealer: Dealer) -> list[Idea]:
    tables, about = ["development", "complication", "opportunity"], {}
    if test := _failed_test(turn):
        tables, about = ["setback"] * OFFERED, {"hero": test.who}
    elif any(monster.status == "active" for monster in turn.state.monsters):
        tables = ["fight"] * OFFERED
    elif turn.state.adventure and turn.state.adventure.in_finale:
        tables = ["climax"] * OFFERED
    return [
        Idea(sentences([dealer.idea(what, **about)]), GENERATORS[what].general, dealt=dealer.gather())
        for what in tables
    ]


class Stuck(Move, frozen=True, tag="stuck", chapter="Rolls"):
    """What now? Three ideas that fit this moment, made from this campaign's people, places and threads.

    /stuck
    """

    def decide(self, turn: Turn) -> None:
        state, dealer = turn.state, dealer_for(turn)
        if state.scene:
            ideas = _within_scene(turn, dealer)
        else:
            ideas = [] if state.adventure else _adventures(turn)
            angles: tuple[Angle, ...] = ("lead", "counter", "aside")
            ideas += [deal_scene(dealer, angle) for angle in angles[len(ideas) :]]
        turn.record(IdeasOffered(tuple(ideas)))
        turn.reply["ideas"] = [{"text": idea.text, "label": idea.label, "kind": idea.kind} for idea in ideas]


def open_dealt_scene(turn: Turn, idea: Idea, location: str = "") -> None:
    Scene(location or idea.location, idea.purpose, idea.pieces).decide(turn)
    use_up(turn, idea.dealt)


class Take(Move, frozen=True, tag="take", chapter="Rolls"):
    """Take one of the ideas on offer, with its pages. 0 puts them all away.

    /take 2
    """

    number: Annotated[int, WORD] = 1
    seen: Seen = ()

    def decide(self, turn: Turn) -> None:
        if not (ideas := turn.state.ideas):
            raise NotAllowed("No ideas are on offer. /stuck deals three.")
        if Guard(self.seen).changed("ideas", [idea.text for idea in ideas]):
            raise NotAllowed("Those ideas are no longer on offer. Here are the newest.")
        if not 0 <= self.number <= len(ideas):
            raise NotAllowed(f"The ideas on offer go up to number {len(ideas)}.")
        if not self.number:
            turn.record(IdeasOffered(()))
        elif (idea := ideas[self.number - 1]).kind == "scene":
            open_dealt_scene(turn, idea)
        elif idea.kind == "adventure":
            deal_adventure(turn, idea.name)
            open_dealt_scene(turn, deal_scene(dealer_for(turn)))
        else:
            turn.record(IdeaTaken(idea.text if idea.dealt.rows else ""))
            use_up(turn, idea.dealt)
