"""B/X, OSE, Basic Fantasy and Shadowdark: Armor Class, Hit Dice or a level, and a list of attacks."""

import re

from rfyd.importing.statblocks.figures import DICE, NO_ARMOR_CLASS, Figures, Hit, SourceStats, StatBlock, hardest, hit
from rfyd.names import one_line, shorten

_AC = re.compile(r"(-?[0-9]{1,2})(?![0-9])(?: ?[\[(/] ?(-?[0-9]{1,2})(?![0-9])(?: ?[\])]|$))?")
_ASIDE = re.compile(r"\([^()]*\)|\[[^][]*\]")
_POINTS = re.compile(r"(?i)([0-9]{1,4})(?:-([0-9]{1,4}))?[* ]*(?:hp|hit points?|points?)\b")
_HIT_DICE = re.compile(r"(1/[2348])(?![0-9/])|([0-9]{1,3})(?![0-9])(?: ?\+ ?[0-9]+| ?- ?[12](?![0-9]))?")
_ROLLED = re.compile(rf"{DICE}( ?[+-] ?[0-9]{{1,3}}(?![0-9dD]))?")
# A figure that counts attacks, time, distance or drained scores is no damage.
_NOT_DAMAGE = r"(?! ?(?:['’]|[×x] ?[a-z]|(?:turn|round|hour|day|level|feet|ft|attack|target)s?\b))"
_BONUS = r"([+-][0-9]{1,2}(?![0-9dD])| [+-] ?[0-9]{1,2}(?![0-9dD]| (?:point|level|Str|Con)))?+"
_RANGE = r"(?<![\w+-])(?P<low>[1-9][0-9]?)-(?P<high>[0-9]{1,3})(?!\w)"
_DAMAGE = re.compile(rf"(?:{DICE}{_BONUS}(?: ?[×x] ?(?P<times>10)\b)?+|{_RANGE}){_NOT_DAMAGE}")
_LATER_SIZES = re.compile(r"([0-9]d[0-9]{1,2})(?: (?:/ )?[0-9]{1,2}d[0-9]{1,2})+")
_FLAT = re.compile(rf"(?:^|[,/] ?)([1-9][0-9]?)(?![0-9dD-]){_NOT_DAMAGE}")
_DIE_SIZES = (2, 3, 4, 6, 8, 10, 12, 20)
_PER_HIT_DIE = 4.5


def read(block: StatBlock) -> Figures:
    fields = {key: one_line(value) for key, value in block.fields.items()}
    keys, warnings = fields.keys(), list[str]()
    by_level = keys >= {"level", "ac"} and not keys & {"hd", "thac0", "morale", "challenge", "pathfinder"}
    attacks = fields.get("attacks") or fields.get("actions") or fields.get("attack_count", "")
    if not attacks and "damage" not in fields:  # an attack with no label, as in “HD 2d8, bite 1d6”
        for key in (key for key in ("hd", "hp", "ac", "aac", "thac0") if key in fields):
            fields[key], *rest = re.split(r"[,;] (?=[A-Za-z][^()]*(?:\(|$))", fields[key], maxsplit=1)
            attacks = ", ".join(filter(None, [attacks, *rest]))
    armor = fields.get("aac") or fields.get("ac", "")
    ac, descending = _armor_class(armor, "aac" in fields or by_level, warnings)
    hit_dice, points = fields.get("level" if by_level else "hd", ""), fields.get("hp", "")
    earlier = len(warnings)
    toughness = hit_dice_of(hit_dice, warnings) if hit_dice else None
    if toughness is None:
        toughness = _from_points(points)
    damage = fields.get("damage") or attacks
    # “HD 8 / 12” with “1d8 / 2d8” gives two sizes of monster, and both figures must be of the first.
    first_size = _LATER_SIZES.sub(r"\1", damage) if len(warnings) > earlier else damage
    best = hardest_hit(first_size, listed="damage" in fields) or hardest_hit(attacks, listed=False)
    if best is None and "weapon" in f"{damage} {attacks}".lower():
        best = hit(1, 6)
        warnings.append("Its damage is by weapon, which was taken as 1d6.")
    system = "Shadowdark" if by_level else _system(fields, descending)
    if system == "Unknown game":
        warnings.append("This is no layout of a game that rfyd knows. It was read as B/X: check it.")
    hp = "" if not hit_dice else hit_dice if "hp" in hit_dice else f"{'LV' if by_level else 'HD'} {hit_dice}"
    hp = ", ".join(part for part in (hp, points and f"{points} HP") if part)
    shown = f"AC {armor}" + (f" (descending, so {ac} ascending)" if descending and str(ac) not in armor else "")
    stats_read = SourceStats(block.name, system, ac, shown if armor else "", hp, damage)
    return Figures(stats_read, "hit dice", toughness, best, warnings)


def _system(fields: dict[str, str], descending: bool) -> str:
    if ("hd" not in fields and "thac0" not in fields) or "pathfinder" in fields or "touch" in fields.get("ac", ""):
        return "Unknown game"
    if not descending and fields.keys() & {"attack_count", "save_as", "saves"} and "thac0" not in fields:
        return "Basic Fantasy"
    return "B/X or OSE"


def _armor_class(text: str, ascending: bool, warnings: list[str]) -> tuple[int | None, bool]:
    """The ascending AC, and whether the book counts downward."""
    found = _AC.match(text)
    if not found:
        warnings.append(NO_ARMOR_CLASS)
        return None, False
    _warn_of_more(text, found, "Armor Class", warnings)
    first = int(found[1])
    if found[2] and first + int(found[2]) in (19, 20):
        return (int(found[2]), True) if first <= 10 else (first, False)
    # No book that counts upward goes below 10, and none that counts downward above it.
    return (first, False) if ascending or first >= 10 else (19 - first, True)


def hit_dice_of(text: str, warnings: list[str]) -> float | None:
    if _POINTS.match(text) or _ROLLED.match(text):
        return _from_points(text)
    found = _HIT_DICE.match(text)
    if not found:
        return None
    _warn_of_more(text, found, "Hit Dice", warnings)
    return 0.5 if found[1] else int(found[2])


def _from_points(text: str) -> float | None:
    """Hit Dice for a monster that has only hit points."""
    if rolled := _ROLLED.match(text):
        points = hit(*rolled.groups()).mean
    elif found := re.match(r"([0-9]{1,4})(?:-([0-9]{1,4}))?(?![0-9])", text):
        points = (int(found[1]) + int(found[2] or found[1])) / 2
    else:
        return None
    return (points + 0.5) // _PER_HIT_DIE  # books round the average down


def _warn_of_more(text: str, first: re.Match[str], what: str, warnings: list[str]) -> None:
    if re.search("[0-9]", _ASIDE.sub("", text[first.end() :])):
        warnings.append(f"The {what} “{shorten(text)}” has several values. The first was used.")


def hardest_hit(text: str, *, listed: bool) -> Hit | None:
    """`listed` is a field of damage alone. In a list of attacks, a number outside parentheses counts the attacks."""
    parts = [text] if listed else re.findall(r"\(([^()]*)\)", text)
    hits = [_dice(found) for part in parts for found in _DAMAGE.finditer(part)]
    hits += [Hit(flat, int(flat)) for part in parts for flat in _FLAT.findall(part)]
    if not hits and not listed:
        hits = [_dice(found) for found in _DAMAGE.finditer(text) if found[2] and found.start() > 0]
    return hardest(hits)


def _dice(found: re.Match[str]) -> Hit:
    """Dice as written, or those that give a range such as 2-12."""
    if found[2]:
        dice = hit(found[1], found[2], found[3])
        return Hit(f"({dice.dice})*10", dice.mean * 10) if found["times"] else dice
    low, high = int(found["low"]), int(found["high"])
    if high <= low:
        return Hit("0", 0)
    if high % low == 0 and high // low in _DIE_SIZES:
        return hit(low, high // low)
    return hit(1, high - low + 1, low - 1)
