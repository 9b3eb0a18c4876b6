"""The line in the journal that says where a returning player left off."""

from typing import NamedTuple

from rfyd.campaign.story.view import View
from rfyd.names import fold
from rfyd.rules.merging.joins import is_of_join
from rfyd.wording.entries import shown


class Since(NamedTuple):
    first: int  # the number of the first entry that is new to them
    entries: int


def since(view: View, player: str, read: int) -> Since | None:
    """After a merge it marks what came in. Otherwise `read` is the revision that their browser last showed."""
    arrived = view.log.arrived_after()
    start = read if arrived is None else min(arrived, read or arrived)
    if arrived is None and not read:
        return None
    first = next(filter(shown, view.journal.forwards(start)), None)
    if not first or (arrived is None and fold(first.author) == fold(player) and not is_of_join(first)):
        return None
    return Since(first.number, view.log.count_entries(start))
