"""Which records of a set play a part. Like the order, this depends on the set alone."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from rfyd.campaign.copies.merging.originals import Shared
from rfyd.campaign.story.records import is_automatic, split_id


def standing(order: Sequence[Shared]) -> set[str]:
    """The ids of the moves that stand and of the table talk. A move's longest row of undos and redos decides."""
    flips = Counter[str]()
    joins = defaultdict[str, list[Shared]](list)
    for each in order:
        if each.original.flips and each.original.about:
            flips[each.original.about[-1]] = max(flips[each.original.about[-1]], each.original.flips)
        if join := split_id(each.id)[1]:
            joins[join].append(each)
    found = {each.id for each in order if each.original.kind in ("move", "talk") and not flips[each.id] % 2}
    held = {each.id for each in order} if joins else set()
    told = set[str]()
    for members in joins.values():
        # Format 2 pasted another copy's play in as text. Once that play itself is here, it takes the passage's place.
        copied = {split_id(each.id)[0] for each in members if not is_automatic(each.id)}
        is_undone = any(flips[each.id] % 2 for each in members)
        for each in members:
            source = split_id(each.id)[0]
            if copied <= held or source in told or (is_undone and each.original.kind == "move"):
                found.discard(each.id)
            elif each.id in found:
                found.discard(source)
                told.add(source)
    return found
