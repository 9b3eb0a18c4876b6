"""The interrupt table, which Sequels and the oracle's Twist both roll on."""

from collections.abc import Iterator
from typing import Literal, TypeAlias

from msgspec.structs import replace

from rfyd.dice import Face
from rfyd.engine import Card, Event, Turn, lonelog, sentences
from rfyd.engine.adventure import Dealt, Idea, NewPage
from rfyd.engine.state import State
from rfyd.engine.terms import term, tone
from rfyd.names import fold, listing
from rfyd.rules.offers import IdeasOffered
from rfyd.rules.rolls import sparks
from rfyd.rules.rolls.dealer import dealer_for, use_up
from rfyd.worlds.plot_scenes import labelled

Interrupt: TypeAlias = Literal[
    "npc-action", "remote-event", "new-npc", "pc-negative", "pc-positive", "ambiguous", "npc-negative", "npc-positive"
]

INTERRUPTS: dict[Interrupt, tuple[int, ...]] = {
    "npc-action": (1, 2, 3),
    "remote-event": (4,),
    "new-npc": (5,),
    "pc-negative": (6, 7),
    "pc-positive": (8,),
    "ambiguous": (9, 10),
    "npc-negative": (11,),
    "npc-positive": (12,),
}
_WRITTEN = "Written interrupts"  # the deck of a plot's own
AFTER_RETREAT: Interrupt = "pc-negative"
OPPONENTS_DOING: tuple[Interrupt, ...] = ("remote-event", "pc-negative")


class Interrupted(Event, frozen=True, tag="interrupted"):
    """There is no `face` after a retreat."""

    interrupt: Interrupt
    face: int | None
    subject: str
    needs_npc: bool
    spark: str
    meaning: str = ""  # in a sentence, from the story

    def card(self) -> Card:
        working, faces = (f"d12: {self.face}", (Face("d12", self.face),)) if self.face else ("The price of retreat", ())
        result = term(self.interrupt) + (f": {self.subject}" if self.subject else "")
        spark = f"Spark: {self.spark}" + (". Who is it? Add a new NPC to the cast" if self.needs_npc else "")
        idea = self.meaning or spark
        return Card("roll", "Interrupt", working, result, tone(self.interrupt), faces, idea)

    def lonelog_lines(self, state: State) -> Iterator[str]:
        worded = self.card()
        yield f"tbl: Interrupt{f' d12={self.face}' if self.face else ''} -> {lonelog.text(worded.result)}"
        yield from lonelog.noted(worded.idea)


def subject_of(turn: Turn, kind: Interrupt) -> str:
    """Whom this kind of interrupt is about: someone drawn from the cast or the party, or nobody."""
    if kind.startswith("npc"):
        return dealer_for(turn).known("person")
    return turn.dice.draw(turn.state.active).name if kind.startswith("pc") and turn.state.active else ""


def meaning_of(turn: Turn, kind: Interrupt, subject: str, *, is_hook: bool = False) -> tuple[str, Dealt]:
    """The interrupt in a sentence, and what that used up. A finale's is a hook for the next adventure."""
    dealer = dealer_for(turn)
    is_new = "npc" in kind and not subject
    about = {"person": subject or dealer.make_up("person")} if "npc" in kind else {"hero": subject}
    # Someone new has no past with the party, so can only be introduced.
    kind, who = ("new-npc", _introduced(dealer.made_up[0])) if is_new else (kind, "")
    label = f"{term(kind)}: "
    adventure, written = turn.state.adventure, dealer.stage.plot.interrupts if dealer.stage.plot else []
    own = dealer.undealt(_WRITTEN, labelled(labelled(written, "Loose End") if is_hook else written, term(kind)))
    if adventure and own:
        meaning = dealer.filled(dealer.once(_WRITTEN, dealer.dice.draw(own)), adventure.slots | about)
        if is_new:  # the plot says what they are, which a dealt role or motive might contradict
            who, dealer.made_up[0] = "Someone new", replace(dealer.made_up[0], notes=meaning)
    elif is_hook and (row := dealer.row("hook", lambda text: text.startswith(label), about)):
        meaning = dealer.filled(row.removeprefix(label), about)
    else:
        meaning = dealer.idea(kind, **about)
    if kind in OPPONENTS_DOING and adventure and adventure.opponent and not (own or adventure.finale):
        is_named = fold(adventure.opponent) in fold(meaning)
        meaning = meaning if is_named else sentences([dealer.filled("[[@opponent]] makes a move"), meaning])
    return sentences([who, meaning]), dealer.gather()


def _introduced(page: NewPage) -> str:
    """A made-up person's notes start with their role."""
    return f"Enter {page.name} ({page.notes.partition('. ')[0]})"


def offer_newcomers(turn: Turn, dealt: Dealt) -> None:
    """The rows are spent, but whoever is new joins the notebook only if the player takes the offer."""
    use_up(turn, replace(dealt, pages=()))
    if dealt.pages:
        text = f"Add {listing(page.name for page in dealt.pages)} to the notebook now, for later ideas to draw on."
        turn.record(IdeasOffered((Idea(text, "New", dealt=Dealt(pages=dealt.pages)),)))


def interrupt(turn: Turn, *, retreated: bool = False, is_hook: bool = False) -> Interrupted:
    face = None if retreated else turn.dice.roll("d12", "the interrupt")
    kind = next((kind for kind, faces in INTERRUPTS.items() if face in faces), AFTER_RETREAT)
    subject = subject_of(turn, kind)
    needs_npc = "npc" in kind and not subject
    spark = sparks.spark(turn)
    meaning, dealt = meaning_of(turn, kind, subject, is_hook=is_hook)
    turn.record(rolled := Interrupted(kind, face, subject, needs_npc, spark, meaning))
    offer_newcomers(turn, dealt)
    turn.reply.update(interrupt=kind, subject=subject or None, needs_npc=needs_npc, spark=spark, meaning=meaning)
    return rolled
