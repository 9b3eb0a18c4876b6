"""Makes stat blocks of records with named fields: the entries of JSON or YAML, and the rows of a sheet."""

import re
from collections.abc import Iterator
from functools import lru_cache

from rfyd.importing.parsing.branches import Branch
from rfyd.importing.statblocks.figures import StatBlock
from rfyd.importing.statblocks.labels import KEPT, LONGEST_VALUE, SPELLINGS, runs
from rfyd.importing.statblocks.lines import plain_line
from rfyd.names import shorten

# Without spaces or punctuation, since files write `armor_class`, `ArmorClass` and `Armor Class` alike.
_FIELDS = {
    "name": "(?:monster|creature|npc)?name|monsters?|creatures?|npc|foe|enemy|title",
    "ac": "armou?rclass|ac|dac|descendingac|acdesc(?:ending)?",
    "aac": "aac|ascendingac|acasc(?:ending)?",
    "hd": "hitdi[ec]e?|hds?",
    "hp": "(?:max|avg|average)?(?:hitpoints?|hp)|hitprotection",
    "attack_count": "(?:no|num|number)(?:of)?(?:attacks|att?|atks?)|attacksperround",
    "attacks": "attacks?|atks?|atts?|at|weapons?|melee",
    "damage": "(?:damage|dmg|dam)(?:(?:per)?attack)?",
    "challenge": "cr|challenge(?:rating)?",
    "armor": "armou?r",
    "str": "str",
    "wil": "wil",
    "actions": "actions?(?:(?:name|desc)[a-z]*)?",
    "items": "items",  # Foundry keeps attacks there
    "special": "actions(?:and)?specials?|specials?(?:abilities|actions)?|abilities|notes?",
    "pathfinder": "rarity|fort(?:itude)?|bab|cmb",
}
_FIELD = re.compile(
    "|".join(
        f"(?P<{key}>{_FIELDS.get(key) or SPELLINGS[key]})" for key in (*_FIELDS, "level", "thac0", "morale", "speed")
    )
)
_GROUPS = ("system", "data", "attributes", "details", "stats", "statblock", "fields")  # fields that only hold others
_KINDS = ("variants", "kinds", "forms")
_NUMBER_KEYS = ("average", "max", "value", "ac", "base", "flat", "formula", "special")
_PROSE_KEYS = ("desc", "description", "content", "text", "entries")
_HITS = {"attacks", "damage"}
_LONGEST_BODY = 12_000
# The tags of 5etools, as in “{@atk mw} {@hit 4} to hit. {@h}5 ({@damage 1d6 + 2}) slashing damage”.
_TAG = re.compile(r"\{@(\w{1,20}) ?([^{}|]{0,200})[^{}]{0,200}\}")
_TAG_WORDS = {"atk": "Weapon Attack:", "atkr": "Melee Attack Roll:", "h": "Hit: "}


@lru_cache(1000)
def field_named(heading: str) -> str:
    """What a key or a column's heading stands for, or nothing if no reader asks for it."""
    found = _FIELD.fullmatch(re.sub(r"\([^()]*\)|[\W_]", "", heading[:60].lower()))
    return found.lastgroup or "" if found else ""


def block_of(name: str, line: int, values: dict[str, str]) -> StatBlock | None:
    """None where the record has neither Hit Dice nor Hit Points. `values` are keyed as `field_named` says."""
    texts = {key: _untagged(value[:_LONGEST_BODY]) for key, value in values.items()}
    fields = {key: text[:LONGEST_VALUE] for key, text in texts.items() if text.strip("-— ")}
    if not (fields.keys() & {"hd", "hp"} or fields.keys() >= {"level", "ac"}):
        return None
    if not fields.keys() & _HITS:  # its notes may hold the whole block, as the book prints it
        fields |= {key: run.fields[key] for run in runs(texts.get("special", "")) for key in run.fields.keys() & _HITS}
    body = " ".join(texts.get(key, "") for key in ("actions", "attacks", "special", "items"))
    return StatBlock(shorten(_untagged(name), 150), line, fields, body, [line])


def records_in(branch: Branch, family: str = "") -> Iterator[tuple[Branch, StatBlock | None]]:
    """Every record at any depth. One with no name of its own is called by its key, as in {"Goblin": {"hp": 7}}."""
    values, parent = _values(branch), branch.parent
    own = _text(values["name"]) if "name" in values else ""
    if not values.keys() & {"hd", "hp", "ac", "aac", "challenge"}:
        for child in (child for child in branch.children if child.children):
            yield from records_in(child, own or family or ("" if branch.key in _KINDS or not parent else _key(branch)))
        return
    name = own or _key(branch)
    is_kind = parent and parent.key in _KINDS and family.casefold() not in name.casefold()
    name = f"{family}, {name}".strip(", ") if is_kind else name
    block = block_of(name, branch.first, {key: _text(each) for key, each in values.items() if key != "name"})
    units = [leaf.first for key in ("name", "armor", *KEPT) if key in values for leaf in values[key].leaves()]
    yield branch, block and block._replace(units=units, prose=range(branch.first, branch.last + 1))


def _key(branch: Branch) -> str:
    return "" if not branch.parent or branch.parent.is_list else branch.key


def _values(record: Branch) -> dict[str, Branch]:
    values: dict[str, Branch] = {}
    for each in () if record.is_list else record.children:
        if (each.text or each.children) and (field := field_named(each.key)):
            # Such as ability scores, or the list under “monsters”.
            holds_others = each.children and (field == "name" or (field == "special" and not each.is_list))
            if not holds_others and (field not in values or each.key.lower() == "name"):
                values[field] = each
    for each in (each for each in record.children if each.key.lower() in _GROUPS):
        values = _values(each) | values
    return values


def _text(value: Branch) -> str:
    """A value as a book would print it: a figure out of its wrapping, and an action as its name and its prose."""
    if value.is_list:
        parts = filter(None, map(_text, value.children[:40]))
        return "".join(part + (" " if part.endswith(".") else ", ") for part in parts).rstrip(", ")
    if not value.children:
        return value.text
    system = [inner for each in value.children if each.key == "system" for inner in each.children]
    inner = {each.key.lower(): each for each in (*system, *value.children)}

    def first(*keys: str) -> str:
        return next(filter(None, (_text(inner[key]) for key in keys if key in inner)), "")

    name, prose, damage = first("name"), first(*_PROSE_KEYS), first("damage", "damage_dice", "dmg")
    if figure := not name and first(*_NUMBER_KEYS):
        return figure
    if damage and not re.search(r"[0-9]d[0-9]", prose):
        return f"{name} ({damage})" if name else damage
    return f"{name.rstrip('.')}. {prose.rstrip('.')}." if name and prose else name or prose


def _untagged(text: str) -> str:
    return plain_line(_TAG.sub(lambda tag: _TAG_WORDS.get(tag[1], tag[2]), text)).replace("\t", " ")
