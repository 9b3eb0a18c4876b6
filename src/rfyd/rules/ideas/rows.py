"""What a row of the Item or the Monster table says besides a name."""

import re

from rfyd.engine import MAX_NAME
from rfyd.engine.state import Armor
from rfyd.names import fold, printable, shorten
from rfyd.rules.fights import combat
from rfyd.rules.heroes import traits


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
