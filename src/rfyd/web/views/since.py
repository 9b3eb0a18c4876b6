"""The line in the journal that says where a returning player left off."""

from typing import NamedTuple

from rfyd.campaign.story.news import merged_entries, played
from rfyd.campaign.story.view import View
from rfyd.names import fold
from rfyd.wording.entries import shown


class Since(NamedTuple):
    first: int  # the number of the first entry that is new to them
    entries: int
    merged: frozenset[int] = frozenset()  # these may stand among entries that they have read


def since(view: View, player: str, read: int) -> Since | None:
    """`read` is the revision that their browser last showed."""
    merged = merged_entries(view.log, read)
    arrival = next(filter(shown, map(view.journal.entry, merged)), None)
    if arrival and read:  # what was played here since then has other numbers now
        read = next(iter(played(view.log, read, view.revision)), 1) - 1
    first = next(filter(shown, view.journal.forwards(read)), None) if read else None
    if not first or fold(first.author) == fold(player):
        return Since(arrival.number, len(merged), frozenset(merged)) if arrival else None
    entries = view.log.count_entries(read) + sum(number <= read for number in merged)
    return Since(min(first.number, (arrival or first).number), entries, frozenset(merged))
