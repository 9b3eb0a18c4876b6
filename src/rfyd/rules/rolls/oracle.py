"""The oracle: two Fate dice, or a table of the player's."""

from collections.abc import Iterator
from typing import Literal, TypeAlias, get_args

from rfyd.dice import Face
from rfyd.engine import Card, Event, Move, Text, Turn, lonelog
from rfyd.engine.state import HouseRules, State
from rfyd.engine.terms import term, tone
from rfyd.errors import NotAllowed, NotUnderstood, Refusal
from rfyd.rules.rolls.dealer import dealer_for, roll_in_story
from rfyd.rules.rolls.free_rolls import table_card
from rfyd.rules.rolls.interrupts import interrupt
from rfyd.rules.rolls.open_questions import Kind, ask_openly, kind_of
from rfyd.rules.rolls.secrets import may_touch_a_secret
from rfyd.tables.model import Table
from rfyd.tables.rolling import TableRoll
from rfyd.tables.shelf import Shelf

Answer: TypeAlias = Literal["yes-and", "yes", "yes-but", "twist", "no-but", "no", "no-and"]
Likelihood: TypeAlias = Literal["even", "likely", "unlikely"]

BEST_FIRST: tuple[Answer, ...] = get_args(Answer)
ANSWERS: dict[tuple[int, int], Answer] = {
    (1, 1): "yes-and",
    (1, 0): "yes",
    (0, 1): "yes",
    (1, -1): "yes-but",
    (0, 0): "twist",
    (-1, 1): "no-but",
    (-1, 0): "no",
    (0, -1): "no",
    (-1, -1): "no-and",
}


def dice_for(odds: Likelihood) -> int:
    return 2 if odds == "even" else 4


def answer_of(faces: list[int], odds: Likelihood) -> Answer:
    answers = [ANSWERS[faces[at], faces[at + 1]] for at in range(0, len(faces), 2)]
    return (max if odds == "unlikely" else min)(answers, key=BEST_FIRST.index)


def oracle_table(rules: HouseRules, odds: Likelihood, shelf: Shelf) -> Table | None:
    """The table that answers at this likelihood, or None for the Fate dice."""
    own = {"likely": rules.oracle_likely, "unlikely": rules.oracle_unlikely}.get(odds, "same")
    rule, name = ("oracle", rules.oracle) if own == "same" else (f"oracle_{odds}", own)
    try:
        return None if name == "fate" else shelf.oracle(name)
    except Refusal as refusal:
        raise NotAllowed(
            f"This campaign's oracle is missing. {refusal}", advice=f"/rule {rule} fate brings back the dice."
        ) from None


def _question(question: str, odds: Likelihood) -> str:
    return f"Oracle{'' if odds == 'even' else f', {odds}'}{f': {question}' if question else ''}"


def _question_line(question: str, odds: Likelihood) -> str:
    return f"? {lonelog.text(question) or 'Yes or no?'}{'' if odds == 'even' else f' ({odds.title()})'}"


class Asked(Event, frozen=True, tag="asked"):
    question: str
    odds: Likelihood
    faces: list[int]
    kept: int  # which pair of faces gave the answer
    answer: Answer

    def card(self) -> Card:
        faces = tuple(Face("dF", face, at // 2 == self.kept) for at, face in enumerate(self.faces))
        pairs = [f"[{faces[at]} {faces[at + 1]}]" for at in range(0, len(faces), 2)]
        working = f"Fate dice {' and '.join(pairs)}{f', keeping {pairs[self.kept]}' if len(pairs) > 1 else ''}"
        return Card("roll", _question(self.question, self.odds), working, term(self.answer), tone(self.answer), faces)

    def lonelog_lines(self, state: State) -> Iterator[str]:
        yield _question_line(self.question, self.odds)
        faces = ",".join(str(Face("dF", face)).replace("−", "-") for face in self.faces)
        yield f"d: Oracle {len(self.faces)}dF[{faces}] -> {term(self.answer)}"


class TableAsked(Event, frozen=True, tag="table-asked"):
    question: str
    odds: Likelihood
    roll: TableRoll

    @property
    def answer(self) -> str:
        return self.roll.text

    def card(self) -> Card:
        return table_card(_question(self.question, self.odds), self.roll, f"{self.roll.table}: ")

    def lonelog_lines(self, state: State) -> Iterator[str]:
        yield from (_question_line(self.question, self.odds), *lonelog.table(self.roll))


class Ask(Move, frozen=True, tag="ask", chapter="Rolls"):
    """Ask the oracle. Who, what, where, when, why or how gets an idea, as does kind=. odds= always asks yes or no.

    /ask Is the door locked? odds=likely
    /ask What does she want?
    /ask ¿Quién llama? kind=who
    """

    rolls = True
    question: Text = ""
    odds: Likelihood | None = None
    kind: Kind | None = None

    def decide(self, turn: Turn) -> None:
        if self.odds and self.kind:
            raise NotUnderstood("odds= asks yes or no, and kind= asks for an idea. Give only one of them.")
        if not self.odds and (kind := self.kind or kind_of(self.question)):
            ask_openly(turn, self.question, kind)
        else:
            self._yes_or_no(turn, self.odds or "even")

    def _yes_or_no(self, turn: Turn, odds: Likelihood) -> None:
        if table := oracle_table(turn.state.rules, odds, turn.shelf):
            rolled = roll_in_story(turn, table)
            turn.record(TableAsked(self.question, odds, rolled))
            turn.reply.update(answer=rolled.text, table=rolled.table)
            return
        faces = turn.dice.roll_many(dice_for(odds), "dF", "the oracle")
        turn.reply["answer"] = answer = answer_of(faces, odds)
        turn.record(Asked(self.question, odds, faces, int(ANSWERS[faces[0], faces[1]] != answer), answer))
        if answer == "twist":
            turn.remarks.append("A Twist is neither yes nor no. Play what interrupts, then ask again.")
            interrupt(turn)
        elif may_touch_a_secret(self.question, dealer_for(turn)):
            turn.remarks.append("Play that as true, so far as anyone can tell. Only a discovery can overturn it.")
