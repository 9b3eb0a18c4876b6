"""A dice expression's tree as an icepool die. icepool has no limit of its own, so work is counted before it is done."""

from collections import Counter
from collections.abc import Callable
from functools import reduce
from math import lcm
from typing import TypeAlias

from icepool import Die  # type: ignore[import-untyped]
from icepool.evaluator import SumEvaluator  # type: ignore[import-untyped]

from rfyd.dice.rolling import MAX_TOTAL
from rfyd.dice.tree import (
    OPERATORS,
    Bound,
    Explode,
    Group,
    Negative,
    Node,
    Number,
    Pool,
    Reroll,
    Select,
    Step,
    faces_of,
)
from rfyd.errors import NotAllowed
from rfyd.names import shorten
from rfyd.odds.explosions import most_explosions
from rfyd.odds.work_limit import TooMuchWork, WorkLimit

Hand: TypeAlias = tuple[int, ...]  # the faces that are kept, lowest first
Hands: TypeAlias = dict[Hand, int]

_STEPS_FOR_A_DIE = 100
_STEPS_FOR_A_FACE = 12
_MAX_SORTED_FACES = 120  # icepool recurses once for each


def totals(node: Node, limit: WorkLimit) -> Die[int]:
    if isinstance(node, Number):
        return _die({_within_limit(node.value): 1}, limit)
    if isinstance(node, Pool):
        return _Pool(node, limit).totals()
    if isinstance(node, Group):
        return totals(node.inner, limit)
    if isinstance(node, Negative):
        return _combine("-", Die([0]), totals(node.inner, limit), limit)
    left, right = totals(node.left, limit), totals(node.right, limit)
    if node.sign == "/" and 0 in right:
        raise NotAllowed(f"{shorten(str(node))} can divide by zero, so it has no odds.")
    return _combine(node.sign, left, right, limit)


def _within_limit(value: int) -> int:
    if abs(value) > MAX_TOTAL:
        raise NotAllowed(f"Odds are for numbers of at most {MAX_TOTAL:,}.")
    return value


def _die(ways: dict[int, int], limit: WorkLimit) -> Die[int]:
    limit.spend(_STEPS_FOR_A_DIE + _STEPS_FOR_A_FACE * len(ways))
    return Die(ways)


def _combine(sign: str, left: Die[int], right: Die[int], limit: WorkLimit) -> Die[int]:
    operate = OPERATORS[sign]
    widest = (-1, 1) if sign == "/" else (min(right), max(right))
    ends = [operate(a, b) for a in (min(left), max(left)) for b in widest]
    _within_limit(max(ends, key=abs))
    pairs, bits = len(left) * len(right), (left.denominator() * right.denominator()).bit_length()
    limit.spend(pairs, bits)
    limit.spend(_STEPS_FOR_A_DIE + _STEPS_FOR_A_FACE * min(pairs, max(ends) - min(ends) + 1))
    return operate(left, right)


class _Pool:
    """Steps that treat each die alone come first, and are worked out for one die. The rest need the whole pool."""

    def __init__(self, pool: Pool, limit: WorkLimit) -> None:
        self.pool, self.limit, self.faces = pool, limit, faces_of(pool.die)
        limit.spend(_STEPS_FOR_A_FACE * len(self.faces))

    def score(self, face: int) -> int:
        return int(self.pool.successes.holds(face)) if self.pool.successes else face

    def totals(self) -> Die[int]:
        number, steps = self.pool.number, self.pool.steps
        alone = next((at for at, step in enumerate(steps) if isinstance(step, Select)), len(steps))
        fresh: Hands = {(face,): 1 for face in self.faces}
        one, rest = reduce(self.after, steps[:alone], fresh), steps[alone:]
        if not rest or not number:
            return self.repeated(self.scored(one), number)
        if all(len(hand) == 1 for hand in one) and all(isinstance(step, Select) for step in rest):
            return self.selected(_die({hand[0]: ways for hand, ways in one.items()}, self.limit), rest)
        # Keeping mixed with explosions or later rerolls is beyond icepool's pools, so every hand is listed.
        hands: Hands = {(): 1}
        for _ in range(number):
            hands = self.joined(hands, one)
            if isinstance(rest[0], Select) and rest[0].keep:  # a die that is not kept now never will be
                hands = self.after(hands, rest[0])
        return self.scored(reduce(self.after, rest, hands))

    def scored(self, hands: Hands) -> Die[int]:
        self.limit.spend(2 * sum(map(len, hands)))
        ways: Counter[int] = Counter()
        for hand, count in hands.items():
            ways[sum(map(self.score, hand))] += count
        return _die(ways, self.limit)

    def repeated(self, die: Die[int], number: int) -> Die[int]:
        if number <= 1:
            return die if number else Die([0])
        half = self.repeated(die, number // 2)
        doubled = _combine("+", half, half, self.limit)
        return _combine("+", doubled, die, self.limit) if number % 2 else doubled

    def selected(self, die: Die[int], steps: tuple[Step, ...]) -> Die[int]:
        number = self.pool.number
        places = range(number)
        for step in steps:
            assert isinstance(step, Select)
            places = places[_kept(step, len(places))]
        if not places:
            return Die([0])
        if self.pool.successes:  # all that counts of a face is whether it is below, at or above the target
            target = self.pool.successes.target
            die = die.clip(target - 1, target + 1)
        sides, bits = len(die), number * die.denominator().bit_length()
        if len(places) == 1 and places[0] in (0, number - 1):
            self.limit.spend(4 * _STEPS_FOR_A_FACE * sides, bits)
            best = die.highest(number, 1) if places[0] else die.lowest(number, 1)
            return self.scored({(face,): ways for face, ways in best.items()})
        # For each face, icepool pairs the dice that are left with the dice that show it, and those with each total.
        depth = min(places.stop, number - places.start)
        reach = len(places) * (1 if self.pool.successes else max(die) - min(die)) + 1
        self.limit.spend(sides * (depth + 1) * ((depth + 1) * (reach + 120) // 2 + 8 * number), bits)
        self.limit.spend(len(set(die.values())) * number**2 // 2, bits)  # a Pascal's triangle for each weight
        if sides > _MAX_SORTED_FACES:
            raise TooMuchWork(self.limit.refusal)
        kept = die.pool(number)[places.start : places.stop]
        # An evaluator remembers its work for as long as it lives, so a server must not share icepool's own.
        return SumEvaluator(self.score).evaluate(kept)

    def after(self, hands: Hands, step: Step) -> Hands:
        self.limit.spend(sum(4 + len(hand) for hand in hands) + len(self.faces))
        if isinstance(step, Select):
            kept: Counter[Hand] = Counter()
            for hand, ways in hands.items():
                kept[hand[_kept(step, len(hand))]] += ways
            return kept
        if isinstance(step, Explode):
            return self.replaced(hands, lambda face: face == self.faces[-1], self.explosion())
        if isinstance(step, Bound):
            return self.replaced(hands, lambda face: step.applied(face) != face, {(step.face,): 1})
        assert isinstance(step, Reroll)
        fresh: Hands = {(face,): 1 for face in self.faces if step.once or not step.when.holds(face)}
        return self.replaced(hands, step.when.holds, fresh)

    def explosion(self) -> Hands:
        """What a die that shows its highest face becomes: a run of them, and then a die that stops it."""
        most, (*lower, highest) = most_explosions(self.pool.die), self.faces
        self.limit.spend(4 * most * len(self.faces))
        runs = {
            (face, *[highest] * run): len(self.faces) ** (most - run) for run in range(1, most + 1) for face in lower
        }
        return runs | {(highest,) * (most + 1): 1}

    def replaced(self, hands: Hands, when: Callable[[int], bool], by: Hands) -> Hands:
        """The hands once every face that `when` picks has given way to an independent draw from `by`."""
        staying: dict[int, Counter[Hand]] = {}
        for hand, ways in hands.items():
            others = tuple(face for face in hand if not when(face))
            staying.setdefault(len(hand) - len(others), Counter())[others] += ways
        draws: list[Hands] = [{(): 1}]
        while len(draws) <= max(staying):
            draws.append(self.joined(draws[-1], by))
        common = lcm(*(sum(draws[picked].values()) for picked in staying))
        after: Counter[Hand] = Counter()
        for picked, others_ways in staying.items():
            scale = common // sum(draws[picked].values())
            for hand, ways in self.joined(others_ways, draws[picked]).items():
                after[hand] += ways * scale
        return after

    def joined(self, left: Hands, right: Hands) -> Hands:
        longest = max(map(len, left)) + max(map(len, right))
        bits = (sum(left.values()) * sum(right.values())).bit_length()
        self.limit.spend(20 + len(left) * len(right) * (4 + longest // 6), bits)
        hands: Counter[Hand] = Counter()
        for first, first_ways in left.items():
            for second, second_ways in right.items():
                hands[tuple(sorted(first + second))] += first_ways * second_ways
        return hands


def _kept(step: Select, size: int) -> slice:
    """The places that a keep or a drop leaves, among `size` dice sorted lowest first."""
    edge = max(0, size - step.number) if step.highest else step.number
    return slice(edge, None) if step.keep == step.highest else slice(edge)
