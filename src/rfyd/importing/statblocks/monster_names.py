"""Finds a stat block's name in the text before it."""

import re
from typing import NamedTuple

LOOK_BACK = 4_000  # characters: room for a description between the name and the figures

_SIZE = r"\b(?:tiny|small|medium|large|huge|gargantuan)\b"
_ALIGNMENT = r", ?(?:typically |any )?(?:unaligned|alignment|lawful|neutral|chaotic|non-)"
_SIZED = re.compile(rf"(?i){_SIZE}|[^:]{{3,60}}{_ALIGNMENT}")
_KIND = re.compile(rf"(?i){_SIZE}(?: or {_SIZE})?(?: swarm of \w+)? \w+(?: \([^()]{{1,40}}\))? ?{_ALIGNMENT}")
_SMALL_WORDS = {"a", "an", "and", "de", "in", "of", "on", "or", "the", "to", "von", "with"}
_SECTION = re.compile(
    r"(?i)stat ?blocks?|stats|(?:game )?statistics|combat|description|appearance|lore|traits|tactics|contents"
    r"|monsters|bestiary|source(?: text)?|(?:bonus |legendary |lair |re)?actions|defen[cs]es?"
)
_COUNT = re.compile(r"^(?:[0-9]{1,3}[.)]? |[0-9]?d[0-9]{1,2} )(?:[×x] )?| ?(?:\([0-9d+-]{1,6}\)|[×x] ?[0-9]{1,3})$")
_FIGURE = re.compile(r"[A-Z]{2,3}:? [+-]?[0-9]{1,3}(?:[,;]|$| [A-Z]{2,3} [+-]?[0-9])")  # an unknown label: “DF +1”
_LAST_CAPITALS = re.compile(r"(?:[A-Z][\w'’-]{1,30} ){0,3}[A-Z][\w'’-]{1,30}$")


class Name(NamedTuple):
    """`before` counts the characters from the start of the name's line to the block."""

    text: str
    before: int
    warning: str = ""


def is_title(line: str) -> bool:
    """Whether the line is set as a name is: short, capitalised, and no sentence."""
    if not 1 < len(line) <= 80 or not line[0].isupper() or line[-1] in ".,;!?" or re.search(r"[:\t]|[0-9]d[0-9]", line):
        return False
    words = re.sub(r"\([^()]*\)", "", line).split()
    return len(words) <= 8 and all(not word[0].islower() or word in _SMALL_WORDS for word in words)


def name_before(text: str, *, sized: bool = False) -> Name:
    """The name for a block that starts where `text` ends. A `sized` block has 5e's line of size and alignment."""
    *above, lead = text.split("\n")
    own = _KIND.split(lead, maxsplit=1)[0] if sized else lead
    own = _COUNT.sub("", own.removeprefix("# ").strip(' \t:([—-,."'))
    if own and not _SECTION.fullmatch(own) and not _FIGURE.match(own):
        if is_title(own) or _is_short(own):
            return Name(own, len(lead))
        if capitals := _LAST_CAPITALS.search(own[-130:]):
            return Name(capitals[0], len(lead), "The name was picked out of a sentence. Check it.")
        if len(own.split()) > 3:
            return Name("", len(lead))
    return _name_above(above, len(lead), sized)


def _name_above(lines: list[str], before: int, sized: bool) -> Name:
    """The nearest heading or title."""
    top = next((at for at, line in enumerate(lines) if line), 0)
    for at in reversed(range(len(lines))):
        line = lines[at]
        before += len(line) + 1
        title = line.removeprefix("# ").strip(" #:")
        if not title or _SECTION.fullmatch(title):
            continue
        is_alone = _is_short(title) and (at == top or (not lines[at - 1] and all(lines[at:])))  # as “Giant rat” is
        if sized and at > top and len(line) < 120 and _SIZED.match(line):
            sized = False  # the name stands above that one line
        elif line.startswith("# ") or is_title(title) or is_alone:
            return Name(_COUNT.sub("", title)[:150], before)
    return Name("", 0)


def _is_short(line: str) -> bool:
    return len(line) <= 40 and len(line.split()) <= 4 and bool(re.fullmatch(r"[^\W\d][\w '’,()*-]*[\w)*]", line))
