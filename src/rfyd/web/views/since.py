"""The line in the journal that says where a returning player left off."""

from typing import NamedTuple

from rfyd.campaign.story.view import View
from rfyd.names import fold
from rfyd.wording.entries import shown


class Since(NamedTuple):
    first: int  # the number of the first entry that is new to them
    entries: int


def since(view: View, player: str, read: int) -> Since | None:
    """After a merge it marks what came in. Otherwise `read` is the revision that their browser last showed."""
    if arrivals := view.log.arrivals():
        first = next(filter(shown, view.journal.forwards(arrivals[0] - 1)), None)
        return Since(first.number, arrivals[1]) if first else None
    first = next(filter(shown, view.journal.forwards(read)), None) if read else None
    if not first or fold(first.author) == fold(player):
        return None
    return Since(first.number, view.log.count_entries(read))
