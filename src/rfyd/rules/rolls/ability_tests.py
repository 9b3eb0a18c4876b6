"""Tests of an ability: d20 and bonuses against a DC."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Annotated, Literal, NamedTuple, TypeAlias

from msgspec import Struct

from rfyd.dice import Face
from rfyd.engine import WORD, Card, Event, Move, Syntax, Text, Turn, Who, lonelog
from rfyd.engine.state import Ability, Category, Character, HouseRules, State, as_hero
from rfyd.engine.terms import numbers, signed, term, tone
from rfyd.errors import NotAllowed, NotUnderstood
from rfyd.names import listing, pick, rejoined
from rfyd.rules.heroes.creation import modifier
from rfyd.rules.heroes.traits import CONCEPT, categories, category_word
from rfyd.rules.rolls import sparks
from rfyd.rules.rolls.overruled import overrulings_of

Outcome: TypeAlias = Literal["epic-failure", "failure", "success", "critical-success"]
Edge: TypeAlias = Literal["none", "advantage", "disadvantage"]
NamedDC: TypeAlias = Literal["normal", "hard", "heroic", "godlike"]

DCS: dict[NamedDC, int] = {"normal": 10, "hard": 15, "heroic": 20, "godlike": 25}
MAX_TRAITS = 3
_IN_FULL = {name[:3]: name for name in ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")}
_TWIST_TABLES: dict[Outcome, str] = {"epic-failure": "Epic Failure", "critical-success": "Critical Success"}


def dc_of(dc: int | NamedDC) -> int:
    return dc if isinstance(dc, int) else DCS[dc]


def outcome_of(natural: int, bonus: int, dc: int, rules: HouseRules) -> Outcome:
    if natural in (1, 20):
        return "epic-failure" if natural == 1 else "critical-success"
    total = natural + bonus
    return "success" if total > dc or (total == dc and rules.ties == "succeed") else "failure"


def succeeded(outcome: str) -> bool:
    return outcome in ("success", "critical-success")


def natural_of(faces: list[int], edge: Edge) -> int:
    return min(faces) if edge == "disadvantage" else max(faces)


class Bonus(Struct, frozen=True):
    source: str
    amount: int


class Attempt(NamedTuple):
    """Everything about a test that is known before the d20 falls."""

    character: Character
    ability: Ability | None
    bonuses: tuple[Bonus, ...]
    edge: Edge
    helper: str
    text: str = ""

    @property
    def bonus(self) -> int:
        return sum(bonus.amount for bonus in self.bonuses)


class Tested(Event, frozen=True, tag="tested"):
    who: str
    action: Literal["test", "attack", "defend"]
    ability: Ability | None
    faces: list[int]
    natural: int
    edge: Edge
    bonuses: tuple[Bonus, ...]
    total: int
    dc: int
    outcome: Outcome
    helper: str = ""
    twist: str = ""
    monster: str = ""
    damage: str = ""  # what an attack deals, kept so that an overruled miss can still land
    attempt: str = ""  # what the player says is attempted

    def apply(self, state: State) -> None:
        state.named(self.who).may_swap = False

    def card(self) -> Card:
        ability = term(self.ability) if self.ability else "their luck"
        verb = {"test": f"tests {ability}", "attack": "attacks ", "defend": "defends against "}[self.action]
        title = f"{self.who} {verb}{self.monster}{f', with help from {self.helper}' if self.helper else ''}"
        title += f": {self.attempt}" if self.attempt else ""
        edge = "" if self.edge == "none" else f" ({self.edge}: {numbers(self.faces)})"
        bonuses = "".join(f", {bonus.source} {signed(bonus.amount)}" for bonus in self.bonuses)
        working = f"d20 {self.natural}{edge}{bonuses} = {self.total} against DC {self.dc}"
        if self.outcome in ("epic-failure", "critical-success"):
            working += f", a natural {self.natural}"
        elif self.total == self.dc:
            working += ", a tie" if succeeded(self.outcome) else ", a tie, which is not enough"
        kept = self.faces.index(self.natural)
        faces = tuple(Face("d20", face, at == kept) for at, face in enumerate(self.faces))
        idea = f"An idea: {self.twist}" if self.twist else ""
        return Card("roll", title, working, term(self.outcome), tone(self.outcome), faces, idea)

    def lonelog_lines(self, state: State) -> Iterator[str]:
        ability = term(self.ability or "luck")
        action = {"test": f"Tests {ability}", "attack": "Attacks ", "defend": "Defends against "}[self.action]
        bonuses = ", ".join(f"{bonus.source} {bonus.amount:+}" for bonus in self.bonuses if bonus.amount)
        action += self.monster + (f", adding {bonuses}" if bonuses else "")
        action += f": {self.attempt}" if self.attempt else ""
        yield f"{lonelog.actor(self.helper, self.who, between=' > ')} {lonelog.text(action)}"
        die = {"none": "d20", "advantage": "2d20kh1", "disadvantage": "2d20kl1"}[self.edge]
        bonus = self.total - self.natural
        # The outcome is always spelled out: Lonelog's shorthand would count a tie as a success.
        yield f"d: {ability} {die}{f'{bonus:+}' if bonus else ''}={self.total} vs DC {self.dc} -> {term(self.outcome)}"
        yield from lonelog.noted(self.card().idea)


class Attempted(Move, frozen=True, kw_only=True):
    """The options that tests, attacks and defences share. `text` says what is attempted."""

    rolls = True
    use: Annotated[tuple[str, ...], Syntax(refers="trait")] = ()
    mod: int = 0
    edge: tuple[Edge, ...] = ()
    help: Annotated[str, Syntax(refers="character")] = ""
    text: Text = ""

    def attempt_by(self, state: State, who: str, ability: Ability | None) -> Attempt:
        character, bonuses = state.find_active(who), []
        if character.kind == "hero":
            if ability is None:
                scores = (
                    f"{name} ({_IN_FULL[name]}, {modifier(score, state.rules):+})"
                    for name, score in character.abilities.items()
                )
                raise NotUnderstood(f"Say which ability {character.name} tests: {listing(scores, 'or')}.")
            bonuses.append(Bonus(ability.upper(), modifier(character.abilities[ability], state.rules)))
        if self.use:
            bonuses += _brought_in(character, self.use)
        if self.mod:
            bonuses.append(Bonus("bonus" if self.mod > 0 else "penalty", self.mod))
        helper = state.find_active(self.help).name if self.help else ""
        if helper == character.name:
            raise NotAllowed(f"{helper} cannot be their own helper. Name another party member in help=.")
        up, down = bool(helper) or "advantage" in self.edge, "disadvantage" in self.edge
        edge: Edge = "none" if up == down else "advantage" if up else "disadvantage"
        return Attempt(character, ability, tuple(bonuses), edge, helper, self.text)


def _brought_in(character: Character, typed: tuple[str, ...]) -> list[Bonus]:
    """+1 for each trait, and −1 for a condition, which is outside the limit on traits."""
    known: dict[str, Category | None] = {each: kind for each, kind in categories(character).items() if kind != "scar"}
    if character.kind == "hero" or not known:
        as_hero(character, "traits")
        known[CONCEPT] = None
    used: dict[Category | None, str] = {}
    for name in rejoined(typed, known):
        trait = pick(f"trait of {character.name} named", name, known)
        category = known[trait]
        if category in used:
            if category is None or used[category] == trait:
                raise NotAllowed(f"{used[category]} is named twice, and counts only once.")
            word = category_word(category)
            raise NotAllowed(f"Only one {word} counts in a test: choose {used[category]} or {trait}.")
        used[category] = trait if category else "Concept"
    if len(used.keys() - {"condition"}) > MAX_TRAITS:
        raise NotAllowed(f"At most {MAX_TRAITS} traits count in a test. Leave one out.").about("use")
    return [Bonus(trait, -1 if category == "condition" else 1) for category, trait in used.items()]


def roll_test(
    turn: Turn,
    attempt: Attempt,
    dc: int,
    action: Literal["test", "attack", "defend"] = "test",
    monster: str = "",
    damage: str = "",
) -> Tested:
    character, ability, bonuses, edge, helper, text = attempt
    faces = turn.dice.roll_many(1 if edge == "none" else 2, "d20", f"{character.name}'s roll")
    natural = natural_of(faces, edge)
    total, outcome = natural + attempt.bonus, outcome_of(natural, attempt.bonus, dc, turn.state.rules)
    twist = sparks.draw(turn, _TWIST_TABLES[outcome]) if outcome in _TWIST_TABLES else ""
    tested = Tested(
        character.name,
        action,
        ability,
        faces,
        natural,
        edge,
        bonuses,
        total,
        dc,
        outcome,
        helper,
        twist,
        monster,
        damage,
        text,
    )
    turn.record(tested)
    turn.reply.update(total=total, outcome=outcome)
    return tested


def _finale_score(turn: Turn, newest: Tested) -> str:
    """Two won or two lost may settle a finale. The player still says how it went."""
    scene = turn.state.scene.number if turn.state.scene else 0
    outcomes: list[str] = [newest.outcome]
    for entry in takewhile(lambda each: each.scene == scene, turn.past.backwards()):
        if isinstance(test := entry.events[0], Tested) and test.action == "test":
            outcomes.append([test.outcome, *(each.now for each in overrulings_of(entry, 0))][-1])
    won = sum(map(succeeded, outcomes))
    lost = len(outcomes) - won
    return f"Tests in this finale: {won} won, {lost} lost.{' That can settle it.' if max(won, lost) >= 2 else ''}"


class Test(Attempted, frozen=True, tag="test", chapter="Rolls"):
    """Test an ability: d20 + modifier + traits must be above the DC. A friend's help= gives advantage.
    A condition in use= gives −1.

    /test Ada dex hard use=concept,Climber
    /test Ada wis 12 Listen at the door mod=-1 edge=advantage
    """

    who: Who = ""
    ability: Annotated[Ability | None, WORD] = None
    dc: Annotated[NamedDC | int, WORD] = "normal"

    def attempt(self, state: State) -> Attempt:
        return self.attempt_by(state, self.who, self.ability)

    def decide(self, turn: Turn) -> None:
        tested = roll_test(turn, self.attempt(turn.state), dc_of(self.dc))
        if turn.state.adventure and turn.state.adventure.in_finale:
            turn.remarks.append(_finale_score(turn, tested))
