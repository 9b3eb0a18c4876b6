"""Which records of a set play a part. Like the order, this depends on the set alone."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from rfyd.campaign.copies.merging.originals import Shared
from rfyd.campaign.story.records import is_automatic, split_id
from rfyd.rules.merging.sheet_differences import SheetAdopted


def standing(order: Sequence[Shared]) -> set[str]:
    """The ids of the moves that stand and of the table talk. A move's longest row of undos and redos decides."""
    flips = Counter[str]()
    joins = defaultdict[str, list[Shared]](list)
    for each in order:
        if each.original.flips and each.original.about:
            flips[each.original.about[-1]] = max(flips[each.original.about[-1]], each.original.flips)
        if join := split_id(each.id)[1]:
            joins[join].append(each)
    whole = (each for each in order if each.original.kind in ("move", "talk") and not each.original.withheld)
    found = {each.id for each in whole if not flips[each.id] % 2}
    if joins:
        _tell_once(found, order, joins, flips)
    return found


def _tell_once(
    found: set[str], order: Sequence[Shared], joins: Mapping[str, list[Shared]], flips: Counter[str]
) -> None:
    """Format 2 pasted another copy's play in as text. That play itself, or a fuller join of it, takes its place."""
    held, told, is_replaced = {each.id for each in order}, set[str](), dict[str, bool]()
    for join, members in sorted(joins.items(), key=lambda pair: -len(_copied(pair[1]))):
        copied, is_undone = _copied(members), any(flips[each.id] % 2 for each in members)
        if not is_undone:
            is_replaced[join] = copied <= held
        is_needless = copied <= held or copied <= told
        for each in members:
            source = split_id(each.id)[0]
            if is_needless or source in told or (is_undone and each.original.kind == "move"):
                found.discard(each.id)
            elif not is_undone or each.id in found:
                found.discard(source)
                told.add(source)
    found.difference_update(_needless_adoptions(order, is_replaced))


def _copied(members: Sequence[Shared]) -> set[str]:
    return {split_id(each.id)[0] for each in members if not is_automatic(each.id)}


def _needless_adoptions(order: Sequence[Shared], is_replaced: Mapping[str, bool]) -> Iterator[str]:
    """A figure that was taken from a join would count twice beside the play that led to it."""
    last_join: dict[str, tuple[int, str]] = {}  # that each record had seen, after its place
    for place, each in enumerate(order):
        if (join := split_id(each.id)[1]) in is_replaced:
            last_join[each.id] = place, join
        elif seen := [last_join[id] for id in each.original.after if id in last_join]:
            last_join[each.id] = max(seen)
            if is_replaced[max(seen)[1]] and any(isinstance(event, SheetAdopted) for event in each.events):
                yield each.id
