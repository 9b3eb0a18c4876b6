"""An open conflict as plain lines: its piles, and where the costly dice could go."""

from rfyd.engine.state import State
from rfyd.engine.terms import numbers
from rfyd.names import listing, plural
from rfyd.rules.conflicts import pools


def suggested_placement(state: State) -> str:
    """`Ada takes 3 and 2; Pip takes 1`, in an order that can be played as it is read.

    Named tracks come first, because they go with whoever falls.
    """
    conflict, shares = pools.open_conflict(state), dict[str, list[str]]()
    for at, bearer in sorted(pools.suggestion(state).items(), key=lambda placed: not placed[1].track):
        shares.setdefault(bearer.name, []).append(str(conflict.dice[at].face))
    return "; ".join(f"{name} takes {listing(faces)}" for name, faces in shares.items())


def free_choice(state: State) -> str:
    """Said where some must fall and some can live, so that the suggestion is not taken for a sentence of death."""
    least, found = pools.toll(state)
    some = 0 < least == found < len(pools.able_participants(state))
    return "Who falls is your choice: it can be anyone, with no more deaths." if some else ""


def piles(state: State) -> list[str]:
    """The open conflict's dice that are still to be narrated, and where the costly ones could go."""
    if not (conflict := state.conflict) or pools.spent(state):
        return []
    left = f"safe {numbers(conflict.faces(safe=True))}; costly {numbers(conflict.faces(safe=False))}"
    if conflict.costs and conflict.rules.cost != "face":
        left += f", which cost {numbers(map(conflict.cost, conflict.pile(safe=False)))}"
    if unused := pools.unused_nulls(conflict):
        left += f"; {plural(unused, 'Null')} unused"
    (least, found), placement = pools.toll(state), suggested_placement(state)
    fewest = "the fewest deaths" if least == found else "the fewest deaths that could be found"
    aim = f"in this order, for {fewest} ({found})" if found else "so that all live"
    lines = [f"Dice left: {left}", placement and f"Suggested, {aim}: {placement}", free_choice(state)]
    return list(filter(None, lines))
