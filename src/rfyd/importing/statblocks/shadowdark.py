"""Shadowdark: an ascending Armor Class, and a level that counts as Hit Dice."""

import re

from rfyd.importing.statblocks.figures import NO_ARMOR_CLASS, Figures, SourceStats, StatBlock
from rfyd.importing.statblocks.old_school import hardest_hit
from rfyd.names import one_line


def recognises(block: StatBlock) -> bool:
    keys = block.fields.keys()
    return "level" in keys and "ac" in keys and not keys & {"hd", "thac0", "morale", "challenge", "pathfinder"}


def read(block: StatBlock) -> Figures:
    fields = {key: one_line(value) for key, value in block.fields.items()}
    armor, level = (re.match(r"[0-9]{1,2}(?![0-9])", fields[key]) for key in ("ac", "level"))
    warnings = [] if armor else [NO_ARMOR_CLASS]
    if re.match(r"[0-9]{1,2} ?/ ?[0-9]", fields["level"]):
        warnings.append(f"The level “{fields['level']}” has several values. The first was used.")
    attacks = fields.get("attacks") or fields.get("actions", "")
    damage = fields.get("damage") or attacks
    toughness = f"LV {level[0] if level else fields['level']}" + (f", {fields['hp']} HP" if "hp" in fields else "")
    stats = SourceStats(block.name, "Shadowdark", armor and int(armor[0]), f"AC {fields['ac']}", toughness, damage)
    best = hardest_hit(damage, listed="damage" in fields)
    return Figures(stats, "hit dice", level and int(level[0]), best, warnings)
