"""What a result can ask for: `[[2d6]]`, `[[Another table|its label]]`, `[[1d4 × Another table]]` and “roll twice”."""

import re
from typing import NamedTuple

from rfyd.dice import Expression, parse
from rfyd.dice.notation import may_hold_dice
from rfyd.errors import Refusal
from rfyd.tables.slots import SLOT

MARK = re.compile(r"\[\[([^\[\]|]{1,500})(?:\|([^\[\]]{0,500}))?\]\]")
THIS_TABLE = "this table"
REROLL = f"[[{THIS_TABLE}|Roll again]]"  # a row with only this text is never the result
_COUNTED = re.compile(r"(.{1,40}?) (different )?× (.+)")
_TIMES = {"twice": 2, "two": 2, "2": 2, "thrice": 3, "three": 3, "3": 3, "four": 4, "4": 4}
# Only a whole result counts: “Roll twice for damage” and “Roll twice on the gem table” are for the player to follow.
_ROLL_AGAIN = re.compile(
    r"\W{0,3}(?:re-?)?roll (?:again,? )?(?:on (?:this|the same) (?:table|chart) )?"
    r"(?:(twice|thrice)|(two|three|four|[234]) ?(?:more )?(?:times|x))(?: more| again)?"
    r"(?: (?:on|from) (?:this|the same) (?:table|chart|list))?"
    r"(?:\W*$|\W+(?:and )?(?:combin|ignor|re-?roll|disregard|both|(?:use|apply|take|keep|using) (?:both|all)))",
    re.IGNORECASE,
)


class Reference(NamedTuple):
    """`[[Fish]]`, `[[1d4 × Fish]]`, or `[[2 different × Fish]]`, which rolls a repeated result again."""

    name: str
    times: Expression | None = None
    different: bool = False


def times_to_roll(text: str) -> int:
    """2 for “Roll twice”, and 0 for an ordinary result."""
    found = _ROLL_AGAIN.match(text[:300])
    return _TIMES.get((found[1] or found[2]).lower(), 0) if found and not _refers_to_own_table(text) else 0


def rolls_again(text: str) -> bool:
    """Whether a result asks for more rolls on its own table."""
    return _refers_to_own_table(text) or bool(times_to_roll(text))


def _refers_to_own_table(text: str) -> bool:
    return THIS_TABLE in text and any(reference_in(mark[1]).name == THIS_TABLE for mark in MARK.finditer(text))


def dice_in(mark: str) -> Expression | None:
    """The dice of `[[2d6]]`; None where the mark is a reference, such as `[[d6 Omens]]` or `[[1984]]`."""
    if not may_hold_dice(mark):
        return None
    try:
        expression = parse(mark)
    except Refusal:
        return None
    return expression if "d" in str(expression) and not expression.comment else None


def reference_in(mark: str) -> Reference:
    found = _COUNTED.fullmatch(mark.strip())
    times = found and (parse(found[1]) if re.fullmatch("[0-9]{1,4}", found[1]) else dice_in(found[1]))
    return Reference(found[3], times, bool(found[2])) if found and times else Reference(mark.strip())


def references_in(text: str) -> list[str]:
    """The names of the other tables that a result rolls on."""
    names = (
        reference_in(mark[1]).name for mark in MARK.finditer(text) if not (dice_in(mark[1]) or SLOT.fullmatch(mark[0]))
    )
    return [name for name in names if name != THIS_TABLE]


def column_alias(name: str, number: int) -> str:
    """What a column is called once it is a table of its own. A reference to `name` then finds all of the columns."""
    return f"{name}/column {number}"


def label_of(mark: re.Match[str]) -> str:
    return (mark[2] or mark[1]).strip()


def reference(name: str, label: str = "", times: str = "", *, different: bool = False) -> str:
    """The mark that rolls on the table `name`, and shows `label` if there is no such table."""
    name, label = (part.translate(str.maketrans("[]|", "()/")).strip()[:450] for part in (name, label))
    if not name:
        return label
    if times not in ("", "1"):
        name = f"{times} {'different ' if different else ''}× {name}"
    return f"[[{name}|{label}]]" if label and label != name else f"[[{name}]]"
