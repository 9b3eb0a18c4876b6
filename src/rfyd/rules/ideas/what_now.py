"""“What now?”: three ideas that fit the moment, and taking one of them."""

from typing import Annotated

from msgspec import field

from rfyd.engine import WORD, Card, Event, Move, Turn, sentences
from rfyd.engine.adventure import Idea
from rfyd.engine.state import State
from rfyd.errors import NotAllowed
from rfyd.rules.ideas.dealt_adventures import deal_adventure, next_plot, returning, unplayed
from rfyd.rules.ideas.dealt_scenes import Angle, deal_scene
from rfyd.rules.ideas.follow_ups import JUST_THEN, follow_up_label, follow_ups, questions_of_scene, roll_to_follow
from rfyd.rules.ideas.prices import deal_priced, pay
from rfyd.rules.ideas.turns import written_turns
from rfyd.rules.offers import OFFERED, WHAT_NOW, IdeasOffered, offer
from rfyd.rules.overwrite_guard import Guard, Seen
from rfyd.rules.rolls.dealer import Dealer, dealer_for, use_up
from rfyd.rules.story.scenes import Scene
from rfyd.tables import slots
from rfyd.worlds.headings import GENERATORS
from rfyd.worlds.plots import Plot, plot_in


class IdeaTaken(Event, frozen=True, tag="idea-taken"):
    """`text` is blank for an idea that other events of its move tell."""

    text: str
    heading: str = field(default="", name="question")  # not the player's words, so not to be edited as a question

    def apply(self, state: State) -> None:
        state.ideas = []

    def card(self) -> Card:
        return Card("roll", self.heading or WHAT_NOW, result=self.text) if self.text else Card("edit")


def _adventures(turn: Turn, dealer: Dealer) -> list[Idea]:
    ideas, back = [], returning(dealer)
    if back:
        plot = plot_in(next_plot(dealer, back))
        behind = slots.filled("[[@opponent]] is behind it", lambda _: back.name)
        ideas.append(Idea(sentences([_pitch(plot), behind]), "Rematch", "adventure", plot.heading))
    own = unplayed(turn.state, turn.shelf.world, "Plot")
    plots = [next_plot(dealer, None)] if own or not back else []
    if not back and turn.state.ended and turn.state.ended.fresh:  # straight after an ending, a lone scene is a letdown
        plots += [each for each in own if each not in plots][:1]
    for plot in map(plot_in, plots):
        ideas.append(Idea(sentences([_pitch(plot)]), "Adventure", "adventure", plot.heading))
    for plot in map(plot_in, unplayed(turn.state, turn.shelf.world, "Adventure")[:1]):
        ideas.append(Idea(sentences([_pitch(plot)]), "Prepared adventure", "adventure", plot.name))
    return ideas


def _pitch(plot: Plot) -> str:
    return slots.filled(": ".join(filter(None, [plot.name, plot.facts["pitch"] or plot.facts.get("goal")])))


def _within_scene(turn: Turn, dealer: Dealer) -> list[Idea]:
    """The plot's own turns for this scene come first, unless there is a fight."""
    if any(monster.status == "active" for monster in turn.state.monsters):
        ideas, tables = [], ["fight"] * OFFERED
    else:
        ideas, tables = written_turns(dealer, "", OFFERED), ["development", "complication", "opportunity"]
        tables = ["climax"] * OFFERED if turn.state.adventure and turn.state.adventure.in_finale else tables
    more = (deal_priced(dealer, what, GENERATORS[what].general, dealer.at_hand()) for what in tables[len(ideas) :])
    return [*ideas, *more]


class Stuck(Move, frozen=True, tag="stuck", chapter="Rolls"):
    """What now? Three ideas from your story: for this moment, or for the failed test, “but” or “and” in an entry.

    /stuck
    /stuck 12
    """

    entry: Annotated[int | None, WORD] = None

    def decide(self, turn: Turn) -> None:
        state, dealer = turn.state, dealer_for(turn)
        dealer.settled = questions_of_scene(turn.past, state.scene.number) if state.scene else []
        if rolled := roll_to_follow(turn.past) if self.entry is None else turn.past.entry(self.entry):
            if not (question := follow_up_label(rolled)):
                raise NotAllowed(f"Entry {rolled.number} is no failed test, and no answer with a “but” or an “and”.")
            offer(turn, ideas := follow_ups(dealer, rolled), question)
            if ideas[0].label == JUST_THEN:
                turn.remarks.append(
                    "If the rest of the answer is plain to you, write it. If not, let one of these happen."
                )
            return
        if state.scene:
            ideas = _within_scene(turn, dealer)
        else:
            ideas = [] if state.adventure else _adventures(turn, dealer)
            angles: tuple[Angle, ...] = ("lead", "counter", "aside")
            ideas += [deal_scene(dealer, angle) for angle in angles[len(ideas) :]]
        offer(turn, ideas)


def open_dealt_scene(turn: Turn, idea: Idea, location: str = "") -> None:
    Scene(location or idea.location, idea.purpose, idea.pieces).decide(turn)
    use_up(turn, idea.dealt)
    if (adventure := turn.state.adventure) and not adventure.finale:  # a discovery may contradict the player's own
        turn.remarks.append("If you win this scene, ending it reveals what you learn. Leave that open as you write.")


class Take(Move, frozen=True, tag="take", chapter="Rolls"):
    """Take one of the ideas on offer, with its pages and its price. 0 puts them all away.

    /take 2
    """

    rolls = True
    number: Annotated[int, WORD] = 1
    seen: Seen = ()

    def decide(self, turn: Turn) -> None:
        if not (ideas := turn.state.ideas):
            raise NotAllowed("No ideas are on offer.", advice="/stuck deals three.")
        if Guard(self.seen).changed("ideas", [idea.text for idea in ideas]):
            raise NotAllowed("Those ideas are no longer on offer. Here are the newest.")
        if not 0 <= self.number <= len(ideas):
            raise NotAllowed(f"The ideas on offer go up to number {len(ideas)}.")
        if not self.number:
            turn.record(IdeasOffered(()))
            turn.remarks.append("The ideas are put away.")
        elif (idea := ideas[self.number - 1]).kind == "scene":
            open_dealt_scene(turn, idea)
        elif idea.kind == "adventure":
            deal_adventure(turn, idea.name)
            open_dealt_scene(turn, deal_scene(dealer_for(turn)))
        else:
            turn.record(IdeaTaken(idea.text if idea.dealt.rows or idea.question else "", idea.question))
            use_up(turn, idea.dealt)
            if idea.price:
                pay(turn, idea.price)
