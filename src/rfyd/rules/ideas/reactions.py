"""How others act: a person's reaction, and a monster's next move."""

from collections.abc import Iterator
from typing import Annotated, Literal, TypeAlias

from msgspec.structs import replace

from rfyd.dice import Face
from rfyd.engine import Card, Event, Move, Syntax, Turn, lonelog
from rfyd.engine.adventure import Price
from rfyd.engine.state import Monster, State
from rfyd.engine.terms import Tone, signed, term
from rfyd.errors import Ambiguous, NotAllowed, NotUnderstood
from rfyd.names import fold, listing, matches
from rfyd.rules.fights.combat import find_monster
from rfyd.rules.heroes.creation import modifier
from rfyd.rules.ideas.prices import deal_priced
from rfyd.rules.offers import offer
from rfyd.rules.rolls.dealer import dealer_for
from rfyd.rules.rolls.interrupts import offer_newcomers

Reaction: TypeAlias = Literal["hostile", "unfriendly", "wary", "open", "helpful"]

_UP_TO: dict[Reaction, int] = {"hostile": 2, "unfriendly": 5, "wary": 8, "open": 11}
_TONES: dict[Reaction, Tone] = {"hostile": "bad", "unfriendly": "bad", "open": "good", "helpful": "good"}
# Each move's label, and its weight for a monster with more than half its HP and for one with half or less.
_MOVES = {
    "presses": ("Presses", 5, 2),
    "ground": ("Changes the ground", 4, 2),
    "calls": ("Calls for help", 2, 2),
    "bargains": ("Bargains", 1, 3),
    "runs": ("Runs", 0, 3),
}


def reaction_of(total: int) -> Reaction:
    return next((reaction for reaction, most in _UP_TO.items() if total <= most), "helpful")


class Reacted(Event, frozen=True, tag="reacted"):
    who: str
    speaker: str
    faces: list[int]
    bonus: int
    reaction: Reaction
    idea: str

    def card(self) -> Card:
        bonus = f", CHA {signed(self.bonus)}" if self.bonus else ""
        working = f"2d6 {'+'.join(map(str, self.faces))}{bonus} = {sum(self.faces) + self.bonus}"
        title = f"{self.who} reacts{f' to {self.speaker}' if self.speaker else ''}"
        faces = tuple(Face("d6", face) for face in self.faces)
        return Card("roll", title, working, term(self.reaction), _TONES.get(self.reaction, "mixed"), faces, self.idea)

    def lonelog_lines(self, state: State) -> Iterator[str]:
        to = f" to {self.speaker}" if self.speaker else ""
        yield f"? {lonelog.text(f'How does {self.who} react{to}?')}"
        bonus = f"{self.bonus:+}" if self.bonus else ""
        yield f"d: Reaction 2d6{bonus}={sum(self.faces) + self.bonus} -> {term(self.reaction)}"
        yield from lonelog.noted(self.idea)


class React(Move, frozen=True, tag="react", chapter="Rolls"):
    """A person's reaction: 2d6 + the CHA modifier of the hero in to=. For a monster in the fight, its next move.

    /react Otis Stroud to=Ada
    /react Ghoul
    """

    rolls = True
    who: Annotated[str, Syntax("text", "anyone")] = ""
    to: Annotated[str, Syntax(refers="character")] = ""

    def decide(self, turn: Turn) -> None:
        state, typed = turn.state, self.who.strip('"“” ')
        standing = [each.name for each in state.monsters if each.status == "active"]
        if not (typed or standing):
            raise NotUnderstood("Say who reacts: a person in the notebook, or a monster in the fight.")
        page = turn.notebook.known_as(typed) if typed else None
        foes = [each.name for each in state.monsters]
        if not typed or fold(typed) in map(fold, standing) or (not page and matches(typed, foes)):
            self._next_move(turn, find_monster(state, typed))
        else:
            found = turn.notebook.find(typed, "person or monster", "person", "faction")
            if found.status == "gone":
                raise NotAllowed(f"{found.name} is gone, and does not react.")
            self._reaction(turn, found.name)

    def _reaction(self, turn: Turn, who: str) -> None:
        state = turn.state
        heroes = [each for each in state.active if each.kind == "hero"] or state.active
        if not self.to and len(heroes) > 1:
            raise Ambiguous(f"Say who speaks, with to=: {listing((each.name for each in heroes[:12]), 'or')}.")
        speaker = state.find_active(self.to) if self.to else next(iter(heroes), None)
        bonus = modifier(speaker.abilities["cha"], state.rules) if speaker and speaker.kind == "hero" else 0
        faces, name = turn.dice.roll_many(2, "d6", f"{who}'s reaction"), speaker.name if speaker else ""
        reaction, dealer = reaction_of(sum(faces) + bonus), dealer_for(turn)
        idea = dealer.idea(reaction, subject=who, hero=name)
        turn.record(Reacted(who, name, faces, bonus, reaction, idea))
        offer_newcomers(turn, dealer.gather())
        turn.reply.update(total=sum(faces) + bonus, reaction=reaction, idea=idea)

    def _next_move(self, turn: Turn, monster: Monster) -> None:
        dealer, is_hurt = dealer_for(turn), monster.hp * 2 <= monster.max_hp
        move = dealer.dice.draw(
            [move for move, (_, fresh, hurt) in _MOVES.items() for _ in range(hurt if is_hurt else fresh)]
        )
        bound = dealer.at_hand() | {"subject": monster.name}
        bound |= {"hero": turn.state.find_active(self.to).name} if self.to else {}
        idea = deal_priced(dealer, move, _MOVES[move][0], bound)
        idea = replace(idea, price=Price("leaves", monster.name)) if move == "runs" else idea
        offer(turn, [idea], f"What does {monster.name} do?")
        turn.reply["move"] = fold(idea.label)
