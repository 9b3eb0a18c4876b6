"""The odds of the oracle's answers, of the interrupts, and of any table's results."""

from bisect import bisect_left, bisect_right
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Literal

from rfyd.dice.tree import faces_of
from rfyd.engine.state import HouseRules
from rfyd.errors import NotAllowed
from rfyd.odds.distribution import chances, ways_of
from rfyd.odds.expressions import roll_distribution
from rfyd.rules.rolls.interrupts import AFTER_RETREAT, INTERRUPTS
from rfyd.rules.rolls.oracle import BEST_FIRST, Likelihood, answer_of, dice_for, oracle_table
from rfyd.tables.model import Table
from rfyd.tables.placeholders import MARK, REROLL, label_of
from rfyd.tables.shelf import Shelf

MAX_OVERLAPS = 50_000
MAX_CHARACTERS = 2_000_000
NO_ROW = "(no row)"


def oracle_odds(rules: HouseRules, odds: Likelihood, shelf: Shelf) -> dict[str, Fraction]:
    """Each answer of the Fate dice, best first, or each result of the table that stands in for them."""
    if table := oracle_table(rules, odds, shelf):
        return table_odds(table)
    return dict(_fate_odds(odds))


@cache
def _fate_odds(odds: Likelihood) -> dict[str, Fraction]:
    answers = Counter(answer_of(list(faces), odds) for faces in product(faces_of("dF"), repeat=dice_for(odds)))
    return chances({answer: answers[answer] for answer in BEST_FIRST})


def chance_of(word: Literal["yes", "no"], answers: dict[str, Fraction]) -> Fraction | None:
    """The chance of any kind of yes, or of no. None for a table's answers, whose meaning only the player knows."""
    if tuple(answers) != BEST_FIRST:
        return None
    return sum((chance for answer, chance in answers.items() if answer.startswith(word)), Fraction())


def interrupt_odds(retreated: bool) -> dict[str, Fraction]:
    return chances({AFTER_RETREAT: 1} if retreated else {kind: len(faces) for kind, faces in INTERRUPTS.items()})


def table_odds(table: Table) -> dict[str, Fraction]:
    """Each result of the table's own roll. The dice and references in a result are not followed."""
    ways, _ = ways_of(roll_distribution(table.die))
    totals, overlaps = list(ways), 0
    rows_at: dict[int, list[int]] = {total: [] for total in totals}
    for at, row in enumerate(table.rows):
        if row.min is not None and row.max is not None:
            covered = totals[bisect_left(totals, row.min) : bisect_right(totals, row.max)]
            if (overlaps := overlaps + len(covered)) > MAX_OVERLAPS:
                raise NotAllowed(f"The rows of {table.name} overlap too much for exact odds. It can still be rolled.")
            for total in covered:
                rows_at[total].append(at)
    by_rows: Counter[tuple[int, ...]] = Counter()
    for total, rows in rows_at.items():
        if [table.rows[at].text for at in rows[:2]] != [REROLL]:
            by_rows[tuple(rows)] += ways[total]
    if not by_rows:
        raise NotAllowed(f"Every row of {table.name} is rolled again, so it has no odds.")
    if sum(len(table.rows[at].text) for places in by_rows for at in places) > MAX_CHARACTERS:
        raise NotAllowed(f"The results of {table.name} are too long to list with odds. It can still be rolled.")
    results: Counter[str] = Counter()
    for places, count in by_rows.items():
        results["; ".join(MARK.sub(label_of, table.rows[at].text) for at in places) if places else NO_ROW] += count
    return chances(results)
