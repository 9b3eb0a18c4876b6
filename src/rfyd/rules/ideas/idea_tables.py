"""Drawing ideas from the starter tables, or from the player's edited copies, to fit the campaign's world."""

import re
from collections.abc import Iterable
from itertools import islice

from rfyd.dice import Dice
from rfyd.engine import MAX_NAME, Turn
from rfyd.engine.state import Armor, State, numbered
from rfyd.names import fold, printable, shorten
from rfyd.rules.fights import combat
from rfyd.rules.heroes import traits
from rfyd.tables.rolling import roll_table
from rfyd.tables.shelf import Shelf

# What can be suggested, and the table of a ready world that has it.
WORLD_TABLES = {
    "genre": "Genre",
    "setting": "Setting",
    "tech": "Technology",
    "premise": "Premise",
    "assumption": "Assumption",
    "name": "Hero Name",
    "concept": "Concept",
    "tag": "Tag",
    "aspect": "Aspect",
    "item": "Item",
    "location": "Place",
    "purpose": "Purpose",
    "piece": "Piece",
    "monster": "Monster",
    "npc": "NPC Name",
    "place": "Place Name",
    "faction": "Faction Name",
}
# These suit any world, and serve where no ready world was chosen.
GENERAL_TABLES = {
    "name": "Name",
    "location": "Location",
    "purpose": "Purpose",
    "piece": "Piece",
    "scar": "Scar",
    "npc": "Name",
    "role": "NPC Role",
    "manner": "NPC Manner",
    "motive": "NPC Motive",
    "place": "Place Name",
    "place-notes": "Place Detail",
    "room": "Room Name",
    "room-notes": "Room",
    "passage": "Passage",
    "faction": "Faction Name",
    "members": "Faction",
    "goal": "Faction Goal",
    "method": "Faction Method",
    "thread": "Thread",
}
_NAMES = ("name", "tag", "aspect", "item", "npc", "place", "room", "faction", "thread")
_TRIES = 25
_RECENT_ENTRIES = 200


class IdeaGenerator:
    """Ideas for one ready world, or for any world where `world` is blank. It avoids those that `recent` text holds."""

    def __init__(self, shelf: Shelf, dice: Dice, world: str = "", recent: str = "") -> None:
        self.shelf, self.dice, self.recent = shelf, dice, recent
        self.chosen = world in shelf.worlds()
        self.world = world if self.chosen else dice.draw(shelf.worlds())

    def idea(self, what: str) -> str:
        """Each idea takes one draw from the move's dice, however often it is tried, so a seed's dice stay put."""
        general = what in GENERAL_TABLES and not (self.chosen and what in WORLD_TABLES)
        table = self.shelf.edited(GENERAL_TABLES[what] if general else f"{self.world}/{WORLD_TABLES[what]}")
        dice, last_seen = self.dice.generator(), {}
        for _ in range(_TRIES):
            text = roll_table(table, dice, self.shelf).text
            text = printable(shorten(text, MAX_NAME)) if what in _NAMES else text
            last_seen[text] = self.recent.find(fold(split_monster(text)[0] if what == "monster" else text))
            if last_seen[text] < 0 or not self.recent:
                return text
        return max(last_seen, key=lambda text: last_seen[text])

    def ideas(self, what: str, number: int, taken: Iterable[str] = ()) -> tuple[str, ...]:
        """Up to `number` different ideas, none of them `taken`."""
        avoid, found = {"", *map(fold, taken)}, list[str]()
        for _ in range(number * 20):
            if len(found) < number and fold(idea := self.idea(what)) not in avoid:
                found.append(idea)
                avoid.add(fold(idea))
        return tuple(found)

    def new_name(self, what: str, taken: list[str]) -> str:
        return next(iter(self.ideas(what, 1, taken)), None) or numbered(self.idea(what) or what.title(), taken)

    def npc_notes(self) -> str:
        return f"{self.idea('role')}. {self.idea('manner')}. Motive: {self.idea('motive')}."

    def faction_notes(self) -> str:
        return f"{self.idea('members')}. Goal: {self.idea('goal')}. {self.idea('method')}"


def fresh_ideas(turn: Turn, world: str = "") -> IdeaGenerator:
    """Ideas for the campaign's world that have not come up lately."""
    entries = islice(turn.past.backwards(), _RECENT_ENTRIES)
    recent = fold(" ".join(event.card().line for entry in entries for event in entry.events))
    return IdeaGenerator(turn.shelf, turn.dice, world or fitting_world(turn.shelf, turn.state), recent)


def fitting_world(shelf: Shelf, state: State) -> str:
    """A genre taken from a ready world's examples leads on to that world's other ideas."""
    for world in shelf.worlds() if state.world.genre else ():
        if any(fold(row.text) == fold(state.world.genre) for row in shelf.starter(f"{world}/Genre").rows):
            return world
    return state.ready_world


def names_in_use(turn: Turn) -> list[str]:
    return [title.name for title in turn.notebook.titles()] + [fighter.name for fighter in turn.state.fighters]


def split_armor(item: str) -> tuple[str, Armor]:
    """`Mail shirt (medium armour)` as the Item's name and its armour."""
    for armor in traits.ARMOR_POINTS:
        if item.endswith(mark := f" ({armor} armour)"):
            return item.removesuffix(mark), armor
    return item, "none"


def split_monster(row: str) -> tuple[str, combat.Level, str]:
    """`Name (Big Bad): notes` as its name, level and notes. A row that the player wrote may have only the name."""
    head, _, notes = row.partition(": ")
    level = next((each for each in combat.LEVELS if fold(head).endswith(f" ({each.replace('-', ' ')})")), None)
    name = re.sub(r" \([^()]*\)$", "", head) if level else head
    return printable(shorten(name, MAX_NAME - 10)) or "Monster", level or "standard", notes[:1].upper() + notes[1:]
