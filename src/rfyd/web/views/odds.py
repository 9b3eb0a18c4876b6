"""The odds that the pages show beside their controls."""

from collections.abc import Callable
from fractions import Fraction
from heapq import nlargest
from operator import itemgetter
from typing import NamedTuple, ParamSpec, TypeVar

from rfyd.engine import Command
from rfyd.engine.state import State
from rfyd.errors import NotAllowed, Refusal
from rfyd.odds import forecast
from rfyd.odds.distribution import Distribution, mean_of
from rfyd.odds.explosions import cutoffs
from rfyd.odds.expressions import roll_distribution
from rfyd.odds.fights.combatants import FightOdds
from rfyd.odds.level_ups import rise_chance
from rfyd.odds.oracle import chance_of, interrupt_odds
from rfyd.odds.percentages import bands, decimal
from rfyd.odds.usage import usage_odds as usage
from rfyd.rules.conflicts.pools import Conflict
from rfyd.rules.fights.combat import Attack, Defend
from rfyd.rules.rolls.ability_tests import Test
from rfyd.rules.rolls.free_rolls import Roll
from rfyd.rules.rolls.oracle import BEST_FIRST, Likelihood
from rfyd.tables.shelf import Shelf

__all__ = [
    "bars",
    "chance_of_yes",
    "decimal",
    "likeliest",
    "of_fight",
    "of_interrupt",
    "preview",
    "rise_chance",
    "unless_refused",
    "usage",
]

P = ParamSpec("P")
T = TypeVar("T")
MAX_LABELS = 8
MAX_RESULTS = 200
LIKELIHOODS: tuple[Likelihood, ...] = ("unlikely", "even", "likely")


def unless_refused(compute: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T | None:
    """Play goes on without a figure that is too large to compute."""
    try:
        return compute(*args, **kwargs)
    except Refusal:
        return None


def chance_of_yes(state: State, shelf: Shelf) -> dict[Likelihood, Fraction | None]:
    """The chance at each likelihood. None where the oracle is the player's own table, whose words rfyd cannot judge."""
    answers = {odds: unless_refused(forecast.for_oracle, state, odds, shelf) or {} for odds in LIKELIHOODS}
    return {odds: chance_of("yes", chances) for odds, chances in answers.items()}


class Results(NamedTuple):
    shown: dict[str, Fraction]
    more: int

    @property
    def from_fate_dice(self) -> bool:
        return tuple(self.shown) == BEST_FIRST


def likeliest(results: dict[str, Fraction]) -> Results:
    """All of them in their own order, or the likeliest of a long list."""
    if len(results) <= MAX_RESULTS:
        return Results(results, 0)
    return Results(dict(nlargest(MAX_RESULTS, results.items(), key=itemgetter(1))), len(results) - MAX_RESULTS)


def of_interrupt(state: State) -> Results:
    return likeliest(interrupt_odds(state.retreated))


def of_fight(state: State) -> FightOdds | None:
    """With everyone attacking plainly. None outside a fight."""
    return unless_refused(forecast.for_fight, state)


class Bar(NamedTuple):
    label: str
    chance: Fraction
    height: float  # the likeliest is 1
    labelled: bool


def bars(distribution: Distribution) -> list[Bar]:
    banded = bands(distribution, 24)
    tallest, every = max(banded.values()), len(banded) // MAX_LABELS + 1
    return [
        Bar(label, chance, float(chance / tallest), at % every == 0)
        for at, (label, chance) in enumerate(banded.items())
    ]


def preview(move: Command, state: State) -> tuple[str, dict[str, object]]:
    """The template that shows this move's odds, and what it needs."""
    if isinstance(move, Test | Attack | Defend):
        fight = unless_refused(forecast.for_fight, state, [move]) if isinstance(move, Attack) else None
        return "test", {"attempt": move.attempt(state), "chances": forecast.for_test(state, move), "fight": fight}
    if isinstance(move, Conflict):
        return "conflict", {"forecast": forecast.for_conflict(state, move)}
    if isinstance(move, Roll):
        totals = roll_distribution(move.expression)
        return "roll", {"totals": totals, "mean": mean_of(totals), "notes": cutoffs(move.expression)}
    raise NotAllowed("That move has no odds to show here.")
