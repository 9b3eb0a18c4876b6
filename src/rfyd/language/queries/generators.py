"""What a campaign's generators deal."""

from typing import Annotated

from rfyd.campaign.ledger import Ledger, Reply
from rfyd.engine import Syntax
from rfyd.language.queries.base import Query, text_reply
from rfyd.names import listing, plural
from rfyd.worlds.campaign_shelf import CampaignShelf
from rfyd.worlds.generator_lists import cultures, examples, generator_list, generator_lists

MAX_ROWS = 200


class Generators(Query, frozen=True, tag="generators", chapter="Looking things up"):
    """List this campaign's generators, or what one of them deals. /generator gives it a better list.

    /generators
    /generators NPC Name
    """

    name: Annotated[str, Syntax("word")] = ""

    def answer(self, ledger: Ledger) -> Reply:
        with ledger.view() as view:
            shelf = ledger.shelf_in(view)
            return text_reply(self._one(shelf) if self.name else _all(shelf))

    def _one(self, shelf: CampaignShelf) -> list[str]:
        listed = generator_list(shelf, self.name)
        rows, move = listed.table.rows, f'/generator "{listed.heading}"'
        lines = [f"{listed.heading}: {listed.source}, {plural(len(rows), 'row')}"]
        lines += [f"{row.span}. {row.text}" for row in rows[:MAX_ROWS]]
        lines += [f"And {len(rows) - MAX_ROWS:,} more."] if len(rows) > MAX_ROWS else []
        if dealt := examples(shelf, listed.table):
            lines.append(f"Such as: {' · '.join(dealt)}")
        lines.append(f"To change it: {move} One; Another; A third")
        if names := list(cultures(listed)):
            lines.append(f'Or take a culture: {move} from="{names[0]} Name". There are {listing(names)}.')
        return lines


def _all(shelf: CampaignShelf) -> list[str]:
    lists = generator_lists(shelf)
    own = [f"{each.heading} ({len(each.table.rows):,})" for each in lists if each.is_own]
    others = [each.heading for each in lists if not each.is_own]
    groups = {"This campaign's own": own, "With no list of their own": others}
    lines = [f"{title}: {', '.join(names)}" for title, names in groups.items() if names]
    return [*lines, "/generators NAME shows what one deals."]
