"""The report's chapters on conflicts.

A chapter's claim, such as "Company is the best armour", was checked against the draft. Under any other conflict rules
the chapter gives its figures and makes no claim.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache, partial
from itertools import pairwise

from rfyd.dice.tree import faces_of
from rfyd.engine.conflict_rules import (
    DANGERS,
    DIFFICULTIES,
    DRAFT,
    MAX_PARTICIPANTS,
    ConflictRules,
    Danger,
    Difficulty,
)
from rfyd.engine.state import HouseRules
from rfyd.engine.terms import term
from rfyd.names import listing, plural
from rfyd.odds.conflicts.cost import cost_of
from rfyd.odds.conflicts.outlook import Setup
from rfyd.odds.conflicts.pool import pool_of
from rfyd.odds.distribution import mean_of
from rfyd.odds.estimates import Estimate
from rfyd.odds.percentages import decimal, percent
from rfyd.report.figures import HERO_HP, Chapter, Figure
from rfyd.rules.conflicts.placement import Track
from rfyd.rules.heroes.creation import Ally
from rfyd.rules.heroes.wounds import RECOVERY_DIE

TRACK = Ally("").track
SIZES = range(1, 7)
CROWDS = range(6, MAX_PARTICIPANTS + 1, 4)
TRACKS = range(3, 19, 3)


def _setup(
    rules: ConflictRules, size: int, difficulty: Difficulty, danger: Danger, spent: int = 0, points: int = TRACK
) -> Setup:
    return Setup(rules, (Track(points, unhurt=True),) * size, difficulty, danger, spent)


@lru_cache(maxsize=1_000)
def _mean(setup: Setup) -> Fraction:
    return mean_of(cost_of(setup.pool))


def _by_danger(
    across: Iterable[int], value: Callable[[int, Danger], Fraction | Estimate]
) -> dict[str, list[Fraction | Estimate]]:
    return {term(danger): [value(each, danger) for each in across] for danger in DANGERS}


def _labels(numbers: Iterable[int]) -> list[str]:
    return [str(number) for number in numbers]


def _one_die(rules: ConflictRules, danger: Danger) -> Fraction:
    return mean_of(cost_of(pool_of(rules, 1, rules.danger_numbers[danger], 0)))


def _claim(rules: ConflictRules, for_the_draft: str, otherwise: str = "") -> str:
    return for_the_draft if rules == DRAFT else otherwise


def cost(house_rules: HouseRules) -> Chapter:
    rules = house_rules.conflict

    def per_head(difficulty: Difficulty, size: int, danger: Danger) -> Fraction:
        return _mean(_setup(rules, size, difficulty, danger)) / size

    faces = faces_of(RECOVERY_DIE)
    recovery = {
        "1d4": f"A Sequel gives back at most {decimal(Fraction(sum(faces), len(faces)))} HP on average, "
        "so a party that pays more than that for each head is wearing out.",
        "full": "With recovery=full none of this carries into the next scene, so only the risk of death matters.",
        "none": "With recovery=none every point of HP is gone until a rest, so these costs add up from scene to scene.",
    }
    each_die = listing(f"{decimal(_one_die(rules, danger))} at {term(danger)}" for danger in DANGERS)
    return Chapter(
        "cost",
        "What a conflict costs",
        f"{_claim(rules, 'Difficulty falls on small parties', 'The cost of difficulty')}. "
        "At High danger, going from Easy to Very Hard takes a lone hero’s cost from "
        f"{decimal(per_head('easy', 1, 'high'))} to {decimal(per_head('very-hard', 1, 'high'))} points, "
        f"{_claim(rules, 'but each of six only', 'and each of six')} to {decimal(per_head('very-hard', 6, 'high'))}.",
        [
            f"The mean cost of each die in the pool, in points, is {each_die} danger. Everyone brings a die of their "
            "own, so danger sets a price for each head that only the cap on dice can change. "
            "The difficulty dice are shared out.",
            "Multiply by the party’s size for the total cost. No resources are spent here. "
            f"{recovery[house_rules.recovery]}",
        ],
        [
            Figure(
                f"Cost at {term(difficulty)}",
                "Mean points for each head",
                "Party size",
                _labels(SIZES),
                _by_danger(SIZES, partial(per_head, difficulty)),
                "number",
                top=per_head("very-hard", 1, "crazy"),
            )
            for difficulty in DIFFICULTIES
        ],
    )


def death(rules: ConflictRules) -> Chapter:
    def risk(difficulty: Difficulty, size: int, danger: Danger) -> Estimate:
        return _setup(rules, size, difficulty, danger).death()

    def risk_by_track(size: int, points: int, danger: Danger) -> Estimate:
        return _setup(rules, size, "hard", danger, points=points).death()

    by_size = [
        Figure(
            f"Risk at {term(difficulty)}",
            f"Death or retreat, on unhurt {TRACK}-point tracks",
            "Party size",
            _labels(SIZES),
            _by_danger(SIZES, partial(risk, difficulty)),
            "risk",
            top=Fraction(1),
        )
        for difficulty in DIFFICULTIES
    ]
    by_track = [
        Figure(
            f"What HP buy {who}",
            "Death or retreat at Hard, starting unhurt",
            "Points on a track",
            _labels(TRACKS),
            _by_danger(TRACKS, partial(risk_by_track, size)),
            "risk",
            top=Fraction(1),
        )
        for size, who in ((1, "a lone hero"), (2, "a pair"))
    ]
    return Chapter(
        "death",
        "Who must die, or run",
        f"{_claim(rules, 'Company is the best armour', 'The risk of death')}. "
        f"At Hard and High, one {TRACK}-point character faces death or retreat "
        f"{percent(risk('hard', 1, 'high'))} of the time, two {percent(risk('hard', 2, 'high'))}, "
        f"and four {percent(risk('hard', 4, 'high'))}.",
        [
            "This is the chance that no placement of the consequences leaves everyone alive. It assumes the best "
            "placement, and no resources. A newcomer adds one die to the pool, and a whole track to carry it.",
            "An unhurt character survives any first consequence, so an unhurt party is never at risk while there is "
            "no more than one die for each head."
            if rules.mercy == "on"
            else "With conflict_mercy=off, being unhurt is no protection: one large consequence can kill.",
            f"Heroes have more to lose than allies. At Hard and High, a pair with {HERO_HP} HP each runs a risk of "
            f"{percent(risk_by_track(2, HERO_HP, 'high'))}."
            + _claim(rules, " What kills them is the wear of one conflict after another."),
        ],
        by_size + by_track,
    )


def resources(rules: ConflictRules) -> Chapter:
    def pair(spent: int, danger: Danger = "high") -> Setup:
        return _setup(rules, 2, "hard", danger, spent)

    amounts = range(rules.resources + 1)
    risks = [percent(pair(spent).death()) for spent in amounts]
    saved = [decimal(fewer - more) for fewer, more in pairwise(_mean(pair(spent)) for spent in amounts)]
    gives = f"{plural(rules.resource_dice, 'die', 'dice')} and {plural(rules.resource_nulls, 'Null')}"
    if rules == DRAFT:
        finding = (
            "The first resource buys the most. For a pair at Hard and High it cuts the risk of death from "
            f"{risks[0]} to {risks[1]}; the second makes it {risks[2]}, and the third {risks[3]}."
        )
        paragraphs = [
            "A resource adds a die and a Null. The Null takes the worst die in the pool, which is at least as bad as "
            "the new one, so spending never raises the cost.",
            f"At High danger the three save {listing(saved)} points in turn. "
            f"For two unhurt characters with {TRACK}-point tracks, one resource is worth about as much as a third "
            f"companion, who would make the risk {percent(_setup(rules, 3, 'hard', 'high').death())}.",
        ]
    else:
        finding = f"The worth of resources. For a pair at Hard and High, the risk of death is {risks[0]} with none"
        finding += f", and then {listing(risks[1:])} as each is spent." if saved else ", and none may be spent."
        paragraphs = [f"A resource adds {gives}. At High danger, the points that each saves are {listing(saved)}."]
    return Chapter(
        "resources",
        "What a resource buys",
        finding,
        paragraphs if saved else [],
        [
            Figure(
                "The cost, by resources",
                "Mean total points, for a pair at Hard",
                "Resources spent",
                _labels(amounts),
                _by_danger(amounts, lambda spent, danger: _mean(pair(spent, danger))),
                "number",
            ),
            Figure(
                "The risk, by resources",
                "Death or retreat, for a pair at Hard",
                "Resources spent",
                _labels(amounts),
                _by_danger(amounts, lambda spent, danger: pair(spent, danger).death()),
                "risk",
            ),
        ],
    )


def cap(rules: ConflictRules) -> Chapter:
    def capped(size: int, danger: Danger) -> Fraction:
        return _mean(_setup(rules, size, "very-hard", danger))

    def change(size: int, danger: Danger) -> Fraction:
        # With no Nulls, a pool that was rolled whole would cost the mean of one die for each of its dice.
        return capped(size, danger) - rules.pool_size(size, "very-hard", 0) * _one_die(rules, danger)

    def unrolled(danger: Danger) -> int:
        return rules.consequence(rules.overflow, rules.danger_numbers[danger]) if rules.overflow else 0

    low, crazy = decimal(_one_die(rules, "low")), decimal(_one_die(rules, "crazy"))
    first_capped = max(1, rules.cap - rules.pool_size(0, "very-hard", 0) + 1)
    return Chapter(
        "cap",
        f"The cap of {plural(rules.cap, 'die', 'dice')}",
        _claim(
            rules,
            f"The cap flattens danger. Each die past the twelfth costs exactly {unrolled('low')}: dearer than a rolled "
            f"die at Low ({low}), the same at Medium, and far cheaper at Crazy ({crazy}).",
            f"The effect of the cap. A die past it costs {unrolled('low')} at Low danger and {unrolled('crazy')} at "
            f"Crazy, where a rolled die costs {low} and {crazy} on average.",
        ),
        [
            f"At Very Hard, with no resources, the cap begins to bite at {plural(first_capped, 'participant')}. "
            f"For a party of {CROWDS[-1]} it changes the cost by {decimal(change(CROWDS[-1], 'low'))} points at Low "
            f"danger, and by {decimal(change(CROWDS[-1], 'crazy'))} at Crazy."
            + _claim(rules, " An unrolled die is never safe, so past the cap only Nulls can make a conflict free."),
        ],
        [
            Figure(
                "Cost in a crowd",
                "Mean points for each head, at Very Hard",
                "Party size",
                _labels(CROWDS),
                _by_danger(CROWDS, lambda size, danger: capped(size, danger) / size),
                "number",
            ),
            Figure(
                "What the cap changes",
                "Mean total points, against rolling every die",
                "Party size",
                _labels(CROWDS),
                _by_danger(CROWDS, change),
                "number",
            ),
        ],
    )
