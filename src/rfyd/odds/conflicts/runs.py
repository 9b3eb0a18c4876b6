"""A run: the same conflict several times over, with no recovery, where nobody is allowed to die.

The party sees each roll, and then places the consequences or retreats. Its best play is found backwards from the last
conflict: what a state is worth with n conflicts to go follows from what every state is worth with one fewer.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from math import comb
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from rfyd.engine.conflict_rules import DRAFT, ConflictRules, RetreatRule
from rfyd.errors import NotAllowed
from rfyd.odds.conflicts.death import always_survives, death_on
from rfyd.odds.conflicts.named_tracks import as_tracks
from rfyd.odds.conflicts.party_states import Party, after_consequence, after_retreat, party_state, steps_to_follow
from rfyd.odds.conflicts.pool import Pool
from rfyd.odds.conflicts.simulated_runs import Aim, simulated_run
from rfyd.odds.estimates import Estimate
from rfyd.odds.priority import give_way
from rfyd.odds.work_limit import TooMuchWork, WorkLimit
from rfyd.rules.conflicts.placement import Track

MAX_CONFLICTS = 9
_MAX_STEPS = 2_500_000  # a step is one roll, from one state, in one conflict
_STEPS_TO_FIND_A_STATE = 20  # for each size of consequence or price, and each step that it takes to follow

Hand: TypeAlias = tuple[int, ...]  # a roll's consequences after the Nulls, dearest first
Standing: TypeAlias = tuple[Party, Party]  # the participants, and apart from them their named tracks
BestAfter: TypeAlias = Callable[[list[int]], list[int]]


class Run(NamedTuple):
    """The `named` tracks take consequences as the participants' `tracks` do, but cannot bear a retreat."""

    tracks: tuple[Track, ...]
    pool: Pool
    conflicts: int
    named: tuple[Track, ...] = ()

    def all_won(self) -> Estimate:
        """The best chance of never having to retreat."""
        return _best(self, "all-won", "free")

    def goals(self, retreat: RetreatRule) -> Estimate:
        """The most goals that the party can expect to win."""
        return _best(self, "goals", retreat)

    def goals_if_stubborn(self, retreat: RetreatRule) -> Estimate:
        """The same, for a party that pays every price that it can."""
        return _best(self, "stubborn", retreat)


def run_of(tracks: Sequence[Track], pool: Pool, conflicts: int, spare: Sequence[int] = ()) -> Run:
    if not 1 <= conflicts <= MAX_CONFLICTS:
        raise NotAllowed(f"A run holds from 1 to {MAX_CONFLICTS} conflicts.")
    return Run(tuple(sorted(tracks)), pool, conflicts, tuple(as_tracks(spare, pool, conflicts)))


@lru_cache(maxsize=500)
def _best(run: Run, aim: Aim, retreat: RetreatRule) -> Estimate:
    if always_survives(run.tracks + run.named, run.pool, run.conflicts):
        return Estimate(Fraction(1 if aim == "all-won" else run.conflicts))
    if run.conflicts == 1:
        death = death_on(run.tracks + run.named, run.pool)
        return Estimate(1 - death.value, death.margin)
    rules = replace(DRAFT, retreat=retreat)
    try:
        return Estimate(exact_run(run, aim, rules, WorkLimit(steps=_MAX_STEPS)))
    except TooMuchWork:
        return simulated_run(*run, aim, rules)


def exact_run(run: Run, aim: Aim, rules: ConflictRules, limit: WorkLimit) -> Fraction:
    hands = _hands(run.pool, limit)
    limit.spend(sum(len(hand) * (1 + len(hand) // 4) for hand in hands))  # to list the ends of every hand
    price_of = {hand: rules.retreat_price(hand) for hand in hands}
    costs, prices = {cost for hand in hands for cost in hand}, set(price_of.values())
    # A hand is placed by adding one die to a shorter hand, so those are needed too, even if they cannot be rolled.
    shortest_first = sorted({hand[at:] for hand in hands for at in range(len(hand))}, key=len)
    start, every = (party_state(run.tracks), party_state(run.named)), party_state(run.tracks + run.named)
    work = len(shortest_first) * run.conflicts * (1 + len(every) // 6)  # each die is tried on every track
    work += _STEPS_TO_FIND_A_STATE * len(costs | prices) * steps_to_follow(every)
    states = _states(start, costs, prices, work, limit)
    best_after_die = {cost: _best_after(states, _after_die, cost) for cost in costs}
    best_after_retreat = {price: _best_after(states, _after_fleeing, price) for price in prices}

    # Worths are whole numbers over `scale`. The last in each list stands for a death, and is below every other.
    worth, scale = [int(aim == "all-won")] * len(states) + [-1], 1
    for _ in range(run.conflicts):
        won = worth if aim == "all-won" else [each + scale for each in worth[:-1]] + [-1]
        paid: dict[Hand, list[int]] = {(): won}
        for hand in shortest_first:  # the dearest die goes first, which is when an unhurt track can bear it
            paid[hand] = best_after_die[hand[0]](paid[hand[1:]])
        fled = {price: [0] * len(worth) if aim == "all-won" else best_after_retreat[price](worth) for price in prices}
        worth, scale = [0] * len(worth), scale * run.pool.rolls
        for hand, ways in hands.items():
            give_way()
            choices = zip(worth, paid[hand], fled[price_of[hand]], strict=True)
            if aim == "stubborn":
                worth = [total + ways * (stay if stay >= 0 else go) for total, stay, go in choices]
            else:
                worth = [total + ways * (stay if stay > go else go) for total, stay, go in choices]
        worth[-1] = -1
    return Fraction(worth[0], scale)


def _hands(pool: Pool, limit: WorkLimit) -> dict[Hand, int]:
    """Every hand, with the number of rolls that bring it."""
    rolls: dict[tuple[Hand, int, int], int] = {((), pool.rolled, pool.nulls): 1}  # by hand, dice left and Nulls left
    for cost, faces, unrolled in reversed(pool.consequences):
        before, rolls = rolls, defaultdict(int)
        for (hand, left, nulls), ways in before.items():
            give_way()
            limit.spend((20 + len(hand) + unrolled) * (left + 1))
            for shown in range(left + 1 if faces else 1):
                paid = shown + unrolled - nulls
                rolls[hand + (cost,) * paid, left - shown, max(0, -paid)] += ways * comb(left, shown) * faces**shown
    hands: dict[Hand, int] = defaultdict(int)
    for (hand, left, _), ways in rolls.items():
        if pool.safe_faces or not left:
            hands[hand] += ways * pool.safe_faces**left
    return hands


def _after_die(state: Standing, cost: int) -> list[Standing]:
    party, named = state
    following = [(each, named) for each in after_consequence(party, cost)]
    return following + [(party, each) for each in after_consequence(named, cost)] if named else following


def _after_fleeing(state: Standing, price: int) -> list[Standing]:
    party, named = state
    return [(each, named) for each in after_retreat(party, price)]


def _states(start: Standing, costs: set[int], prices: set[int], work: int, limit: WorkLimit) -> dict[Standing, int]:
    """Every state that the party can come to, numbered from the one that it starts in. Each costs so much `work`."""
    numbers, pending = {start: 0}, [start]
    limit.spend(work)
    for party in pending:
        give_way()
        following = [_after_die(party, cost) for cost in costs] + [_after_fleeing(party, each) for each in prices]
        for state in (state for states in following for state in states):
            if state not in numbers:
                limit.spend(work)
                numbers[state] = len(pending)
                pending.append(state)
    return numbers


def _best_after(states: dict[Standing, int], after: Callable[[Standing, int], list[Standing]], cost: int) -> BestAfter:
    """A function from what every state is worth, to the best that each can be worth once it has taken this cost."""
    options = [[states[state] for state in after(party, cost)] for party in states] + [[]]
    # Reading one option of every state at once is several times quicker than a loop over the states.
    first, *others = (
        itemgetter(*(each[nth] if nth < len(each) else -1 for each in options))
        for nth in range(max(1, *map(len, options)))
    )

    def best_after(worth: list[int]) -> list[int]:
        give_way()
        best: list[int] = first(worth)
        for option in others:
            best = [one if one > other else other for one, other in zip(best, option(worth), strict=True)]
        return best

    return best_after
