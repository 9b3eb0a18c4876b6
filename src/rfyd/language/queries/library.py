"""Queries about what the player's library holds for every campaign."""

from collections import defaultdict
from typing import Annotated

from rfyd.campaign.ledger import Ledger, Reply
from rfyd.engine import Syntax
from rfyd.language.queries.base import Query, text_reply
from rfyd.names import plural

MAX_LISTED = 200
Words = Annotated[str, Syntax("text")]


def _rest(found: int) -> list[str]:
    return [f"And {found - MAX_LISTED:,} more. Add a word to narrow them down."] if found > MAX_LISTED else []


class Tables(Query, frozen=True, tag="tables", chapter="Looking things up"):
    """List the tables that /table can roll, or those with these words in their name or rows.

    /tables
    /tables npc
    """

    verbatim = True
    words: Words = ""

    def answer(self, ledger: Ledger) -> Reply:
        found, collections = ledger.shelf.search(self.words), defaultdict(list)
        if self.words:
            lines = [f"{each.key}: {each.die}, {plural(each.row_count, 'row')}" for each in found[:MAX_LISTED]]
        else:
            for each in found[:MAX_LISTED]:
                collections["Favourites" if each.favourite else each.collection].append(each.name)
            lines = [f"{collection}: {', '.join(names)}" for collection, names in collections.items()]
        return text_reply(lines + _rest(len(found)), "No table holds those words. `rfyd tables import` adds your own.")


class Bestiary(Query, frozen=True, tag="bestiary", chapter="Looking things up"):
    """List your bestiary, or its monsters with these words. /monster brings one in by its name.

    /bestiary
    """

    verbatim = True
    words: Words = ""

    def answer(self, ledger: Ledger) -> Reply:
        found = ledger.bestiary.search(self.words)
        lines = [each.line for each in found[:MAX_LISTED]]
        none = "No monster holds those words." if self.words else "The bestiary is empty."
        return text_reply(lines + _rest(len(found)), f"{none} `rfyd bestiary import` reads stat blocks.")
