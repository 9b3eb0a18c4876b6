"""Checks two design goals for one party and set of rules: can one die kill, and is retreat worth choosing?"""

from typing import NamedTuple

from rfyd.engine.conflict_rules import DANGERS
from rfyd.engine.terms import term
from rfyd.names import plural
from rfyd.odds.conflicts.outlook import Setup
from rfyd.odds.percentages import decimal


class Verdict(NamedTuple):
    """`yes` is None where an estimate cannot tell."""

    yes: bool | None
    why: str

    @property
    def word(self) -> str:
        return {True: "Yes", False: "No", None: "Too close to tell"}[self.yes]

    def __str__(self) -> str:
        return f"{self.word}. {self.why}"


def one_consequence_kills(setup: Setup) -> Verdict:
    """Whether one die could kill someone in this party as it stands, at any danger."""
    pools = {danger: setup._replace(danger=danger).pool for danger in DANGERS}
    worst = {danger: pool.consequences[-1].cost if pool.consequences else 0 for danger, pool in pools.items()}
    danger = max(worst, key=worst.__getitem__)
    if not (cost := worst[danger]):
        return Verdict(False, "No die is ever costly.")
    dearest = f"The dearest consequence is {plural(cost, 'point')}, at {term(danger)} danger"
    if doomed := sum(not track.after(cost).points for track in setup.tracks):
        why = "since mercy protects only the unhurt" if setup.rules.mercy == "on" else "hurt or not"
        return Verdict(True, f"{dearest}. That would kill {doomed} of this party, {why}.")
    if min(track.points for track in setup.party) > cost:
        return Verdict(False, f"{dearest}, and everyone here has more than that.")
    return Verdict(False, f"{dearest}, but mercy leaves an unhurt character at least 1.")


def retreat_is_worth_choosing(setup: Setup, conflicts: int) -> Verdict:
    """Whether a party wins more goals by sometimes retreating from a price that it could pay."""
    if conflicts == 1:
        return Verdict(False, "With no conflict to follow, there is nothing to save the points for.")
    run, retreat = setup.run(conflicts), setup.rules.retreat
    best, stubborn = run.goals(retreat), run.goals_if_stubborn(retreat)
    if best.exact and best == stubborn:
        return Verdict(False, f"Over {conflicts} conflicts, a party does best to pay every price that it can.")
    comparison = (
        f"A party that picks its battles wins {decimal(best, 2)} of {conflicts} goals, "
        f"and one that pays whenever it can wins {decimal(stubborn, 2)}."
    )
    gain = best.value - stubborn.value
    if gain <= best.margin + stubborn.margin:
        return Verdict(None, comparison)
    return Verdict(
        True,
        f"It gains {'less than a hundredth of a goal' if gain < 0.01 else decimal(gain, 2) + ' goals'}. {comparison}",
    )
