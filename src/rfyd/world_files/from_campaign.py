"""Making a world from a campaign: its tables, its house rules and chosen pages, and none of its journal."""

import re
from collections import Counter
from collections.abc import Iterable

from rfyd.campaign.ledger import Ledger
from rfyd.engine.notebook import PAGE_KINDS, Page
from rfyd.engine.state import State
from rfyd.engine.withheld import is_stand_in
from rfyd.errors import NotAllowed, NotUnderstood
from rfyd.free_names import unused
from rfyd.names import fold, one_line
from rfyd.rules.house import choices
from rfyd.tables.model import Table, tidy_name
from rfyd.tables.placeholders import references_in
from rfyd.tables.sections import as_body, as_list
from rfyd.world_files.adding import GENERATOR_HEADINGS, check
from rfyd.world_files.zips import MAX_BYTES, MAX_FILES, too_large
from rfyd.worlds import headings
from rfyd.worlds.campaign_shelf import COLLECTION, CampaignShelf
from rfyd.worlds.pictures import WorldPicture, hashes_in
from rfyd.worlds.shelf import WorldShelf
from rfyd.worlds.world import World, read

_TOP_HEADING = re.compile(r"^ {0,3}#{1,2}(?!#)(?=[ \t]*\S)", re.MULTILINE)
_LIKE_A_FACT = re.compile(r"\A([\s*_+-]*(?:kind|aliases|picture)[*_ ]*)(?=[:=])", re.IGNORECASE)


def world_from_campaign(ledger: Ledger, name: str, page_ids: Iterable[str], existing: str | None = None) -> World:
    """Keep it in the library. `existing` is the player's answer to WouldReplace."""
    if not (name := one_line(name)):
        raise NotUnderstood("Give the world a name.").about("name")
    with ledger.view() as view:
        shelf = ledger.shelf_in(view)
        bodies = _described(view.state)
        for heading, body in shelf.world.bodies.items():
            if headings.named_part(heading)[0] != "Page" and heading != headings.HOUSE_RULES:
                bodies.setdefault(heading, body)
        _copy_referred(shelf.world.tables(), shelf, bodies)
        if rules := _rules(view.state, shelf, bodies):
            bodies[headings.HOUSE_RULES] = as_list(rules)
        taken = Counter[str]()
        for id in dict.fromkeys(page_ids):
            if not (page := view.notebook.get(id)):
                raise NotAllowed("One of those pages is no longer in the notebook.")
            bodies[f"Page: {unused(tidy_name(page.name), taken)}"] = _page(page)
        if not bodies:
            raise NotAllowed("This campaign has no world yet. Describe it, give it a list, or choose some pages.")
        check(world := read(World.of(name, bodies).markdown(), name))
        if len(hashes := hashes_in(world)) >= MAX_FILES:
            raise NotAllowed(f"A world holds fewer than {MAX_FILES} pictures. Choose fewer pages.")
        pictures, size = [], len(world.markdown().encode()) + 200 * len(hashes)  # a zip's list takes room too
        for picture in filter(None, map(view.pictures.get, hashes)):
            if (size := size + len(picture.data)) > MAX_BYTES:
                raise too_large()
            pictures.append(WorldPicture(*picture))
    return WorldShelf(ledger.home).save(world, pictures, existing)


def _described(state: State) -> dict[str, str]:
    world = state.world
    parts = {"Genre": [world.genre], "Setting": [world.setting], "Technology": [world.tech], "Premise": [world.premise]}
    parts["Assumption"] = [each for each in world.assumptions if not is_stand_in(each)]
    return {heading: as_list(rows) for heading, rows in parts.items() if any(rows)}


def _rules(state: State, shelf: CampaignShelf, bodies: dict[str, str]) -> list[str]:
    """An oracle's tables are added to `bodies`, since whoever gets the world may lack them."""
    rules, copied = [], dict[str, str]()
    for rule, value in state.rules.changes().items():
        if rule.startswith("oracle") and value not in choices(rule):
            table = shelf.find(str(value))
            value = copied[table.key] = copied.get(table.key) or _copy(table, shelf, bodies)
        rules.append(f"{rule}: {value}")
    return rules


def _copy(first: Table, shelf: CampaignShelf, bodies: dict[str, str]) -> str:
    """Put a table and those that it rolls on among `bodies`, and give its heading there."""
    if first.collection == COLLECTION:
        return first.name
    name = headings.usual(first.name)
    is_plain = headings.is_table(name) and name not in GENERATOR_HEADINGS
    heading = unused(name if is_plain else "Oracle", Counter(map(fold, bodies)))
    bodies[heading] = as_body(first)
    _copy_referred([first], shelf, bodies)
    return heading


def _copy_referred(waiting: list[Table], shelf: CampaignShelf, bodies: dict[str, str]) -> None:
    """Add the player's own tables that these roll on. Every library has the starter ones."""
    taken = set(map(fold, bodies))
    for table in waiting:
        for name in (name for row in table.rows for name in references_in(row.text)):
            if fold(heading := headings.usual(name)) not in taken and headings.is_table(heading):
                taken.add(fold(heading))
                if (other := shelf.referred(name, table)) and not other.starter:
                    bodies[heading] = as_body(other)
                    waiting.append(other)


def _page(page: Page) -> str:
    kind = page.kind if page.kind in PAGE_KINDS else "person" if page.kind == "character" else "lore"
    facts = {"Kind": kind, "Aliases": ", ".join(page.aliases), "Picture": page.picture and f"picture:{page.picture}"}
    # Its notes must not read as the next section, as one of these facts, or as code that never ends.
    notes = _LIKE_A_FACT.sub(r"\1\\", _TOP_HEADING.sub("###", page.notes))
    if sum(line.lstrip().startswith("```") for line in notes.split("\n")) % 2:
        notes += "\n```"
    return "\n".join([*(f"{key}: {value}" for key, value in facts.items() if value), "", notes])
