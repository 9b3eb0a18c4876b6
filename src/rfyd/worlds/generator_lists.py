"""A campaign's generators and other tables, as every face lists them for the player to change."""

from contextlib import suppress
from typing import NamedTuple

from rfyd.dice import Dice
from rfyd.errors import Refusal
from rfyd.names import fold, pick
from rfyd.tables import sections, starter
from rfyd.tables.model import Table
from rfyd.tables.rolling import roll_table
from rfyd.worlds import headings
from rfyd.worlds.campaign_shelf import COLLECTION, CampaignShelf
from rfyd.worlds.headings import GENERATORS

MOST_USEFUL = ("npc", "name", "location", "place", "monster", "role", "faction", "item")
_PEOPLES_NAMES = ("npc", "name")
_EXAMPLES = 4
_CULTURES = "Names"  # the starter collection


class GeneratorList(NamedTuple):
    """`tables` are all that it draws on, best first. `what` is blank for a table that no generator reads."""

    heading: str
    about: str
    tables: list[Table]
    what: str = ""

    @property
    def table(self) -> Table:
        return self.tables[0]

    @property
    def is_own(self) -> bool:
        return self.table.collection == COLLECTION and self.table.name == self.heading

    @property
    def source(self) -> str:
        return "this campaign's own" if self.is_own else source_of(self.table)

    @property
    def text(self) -> str:
        """Its own list to edit, without bullets wherever that reads back the same."""
        if not self.is_own:
            return ""
        body, results = sections.as_body(self.table), [row.text for row in self.table.rows]
        plain = "\n".join(results)
        is_list = body == sections.as_list(results) and not any(result.startswith("|") for result in results)
        return plain if is_list and sections.items(plain) == results and ("\n" in plain or ";" not in plain) else body


def source_of(table: Table) -> str:
    return f"this campaign's {table.name}" if table.collection == COLLECTION else "the table for any genre"


def generator_lists(shelf: CampaignShelf) -> list[GeneratorList]:
    """The most useful first, and last the world's tables that no generator reads."""
    found, firsts = list[GeneratorList](), {each.headings[0] for each in GENERATORS.values()}
    for what in dict.fromkeys((*MOST_USEFUL, *GENERATORS)):
        generator, tables = GENERATORS[what], shelf.generator(what)
        # A world may use a second heading, such as Location for Place. One that two generators share is neither's.
        second = len(tables) > 1 and tables[0].name not in firsts and what not in _PEOPLES_NAMES
        found.append(GeneratorList(tables[0].name if second else generator.headings[0], generator.about, tables, what))
    listed = {fold(each.heading) for each in found}
    others = (table for table in shelf.world.tables() if fold(table.name) not in listed)
    return found + [GeneratorList(table.name, "Another table of this campaign", [table]) for table in others]


def generator_list(shelf: CampaignShelf, name: str) -> GeneratorList:
    lists = {each.heading: each for each in generator_lists(shelf)}
    return lists[name if name in lists else pick("generator", headings.usual(name), lists)]


def examples(shelf: CampaignShelf, table: Table) -> list[str]:
    """A few results, since a row such as `[[Korean Given]]` does not show what it deals."""
    found, dice = list[str](), Dice()
    with suppress(Refusal):  # a list that cannot be rolled must still open, to be mended
        found = [roll_table(table, dice, shelf).text for _ in range(3 * _EXAMPLES)]
    return list(dict.fromkeys(found))[:_EXAMPLES]


def cultures(listed: GeneratorList) -> dict[str, str]:
    """The key of each table of names that this generator could take, by its culture."""
    tables = starter.every_table() if listed.what in _PEOPLES_NAMES else ()
    named = (table for table in tables if table.collection == _CULTURES and table.name.endswith(" Name"))
    return {table.name.removesuffix(" Name"): table.key for table in named}


def worlds_with(shelf: CampaignShelf, heading: str) -> list[str]:
    return [world.name for world in shelf.worlds.all() if world.table(heading)]
