"""The formulas of Obsidian's Dice Roller, which stand after `dice:` in a note."""

import re
from urllib.parse import unquote

from rfyd.tables.model import notation
from rfyd.tables.placeholders import dice_in, reference

# In backticks, or bare where it is a link or a whole cell.
ROLLER = re.compile(
    r"`dice(?:-mod|\+|-)?: ?([^`]+)`(?: \(`[^`]+`\))?"
    r"|\bdice: ?([\dd+ -]{0,20}\[\[[^\[\]]+\]\](?:\|\w+)*)"
    r"|^dice: ?(\S[^`]{0,200})$"
)
_FLAGS = re.compile(r"\|(?:(?:no)?(?:dice|form|parens?|render|round)|avg|none|ceil|floor|signed|lookup=[^|]*)(?=\||$)")
_TEXT_FLAG = re.compile(r"\|text\(.*\)")
_ON_NOTE = re.compile(
    r"(?P<times>[^\[\]]{0,30}?)[dD]?(?:\[\[(?P<note>[^\[\]|]+)(?:\|[^\[\]]*)?\]\]|\[[^\[\]]*\]\((?P<path>[^()]+)\))"
    r"(?:\|(?P<column>[^|]+))?"
)
_FACES = re.compile(r"(\d{0,3})[dD]\[(-?\d{1,6}) ?[,-] ?(-?\d{1,6})\]")
_DIGITS = re.compile(r"\b1?[dD]([2-9]{2,3})%")


def without_flags(formula: str) -> str:
    return _FLAGS.sub("", _TEXT_FLAG.sub("", formula.replace("\\|", "|").strip()[:500]))


def in_our_notation(formula: str) -> str:
    """`1d[3,5]` is a die from 3 to 5, and `1d66%` is two dice read as digits."""

    def between(found: re.Match[str]) -> str:
        number, low, high = int(found[1] or 1), int(found[2]), int(found[3])
        shift = f" {'+' if low > 1 else '-'} {abs(number * (low - 1))}" if low != 1 else ""
        dice = f"{number}d{high - low + 1}{shift}"
        return dice if found[0] == formula else f"({dice})"

    def digits(found: re.Match[str]) -> str:
        places = " + ".join(f"1d{sides} * {10**at}" for at, sides in reversed(list(enumerate(found[1][::-1]))))
        dice = f"d{found[1]}" if set(found[1]) == {"6"} else places.removesuffix(" * 1")
        return dice if found[0] == formula else f"({dice})"

    return _DIGITS.sub(digits, _FACES.sub(between, formula))


def die_of_header(heading: str) -> str:
    """The die of a lookup table, whose first heading is `dice: formula`. Empty for any other heading."""
    dice = dice_in(in_our_notation(without_flags(heading[5:]))) if heading.startswith("dice:") else None
    return notation(str(dice)) if dice else ""


def placeholder_for(formula: str) -> str:
    """What rolls here as the formula does there. Empty for one that needs the vault: a tag, a query or a field."""
    formula = without_flags(formula)
    if dice_in(dice := in_our_notation(formula)):
        return f"[[{dice}]]"
    found = _ON_NOTE.fullmatch(formula)
    if not found:
        return formula if formula.isdecimal() else ""
    name, times = note_name(found["note"] or unquote(found["path"])), in_our_notation(found["times"].strip() or "1")
    if found["column"] and "^" in name:  # on a whole note, it picks a kind of line
        name += f"/{found['column'].strip()}"
    if re.fullmatch("[1-9]", times):
        return ", ".join([reference(name)] * int(times))
    return reference(name, times=times) if times.isdecimal() or dice_in(times) else ""


def blocks_rolled_by_cell(text: str) -> set[str]:
    """The ids of the tables from which the text rolls one column or one cell."""
    formulas = (without_flags(found[found.lastindex or 0]) for found in ROLLER.finditer(text))
    rolls = filter(None, map(_ON_NOTE.fullmatch, formulas))
    return {"^" + (each["note"] or each["path"]).rpartition("^")[2] for each in rolls if each["column"]}


def note_name(target: str) -> str:
    """`Note^block` for `Folder/Note.md#^block`."""
    path, mark, place = target.replace("#^", "^").partition("^" if "^" in target else "#")
    name = path.rpartition("/")[2].strip().removesuffix(".md")
    return place if mark == "#" and not name else f"{name}{mark}{place}"
