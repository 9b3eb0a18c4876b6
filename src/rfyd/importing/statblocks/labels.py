"""Finds the labelled figures in a text (`AC 6`, `Hit Dice: 4`), and gathers those that stand together."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rfyd.errors import NotAllowed
from rfyd.importing.statblocks.monster_names import is_title

MAX_LABELS = 300_000
LONGEST_VALUE = 400  # characters from one label to the next

# The keys that no reader asks for are here because they end the value before them.
SPELLINGS = {
    "ac": r"armou?r\sclass|ac",
    "aac": r"aac",
    "hd": r"hit\sdice|hd",
    "hp": r"hit\spoints|hp",
    "attack_count": r"(?:no\.?|number|\#)\ of\ attacks",
    "attacks": r"(?<!weapon\s)(?<!spell\s)(?<!melee\s)(?<!ranged\s)attacks?(?:\(s\))?|atks?|att|\#\ ?att?",
    "damage": r"damage(?:/attack)?|dmg|dam|d(?=:?\ (?:\d{0,2}d\d|\d{1,2}-\d|by\ |[1-3][,;]))",
    "thac0": r"thac[0o]",
    "move": r"movement|move|mv",
    "speed": r"speed",
    "initiative": r"initiative",
    "save_as": r"save\ as",
    "saves": r"saving\ throws?|saves?|sv",
    "morale": r"morale|ml",
    "alignment": r"alignment|al",
    "appearing": r"(?:no\.?|number)\ appearing|no\.\ enc\.|na",
    "treasure": r"treasure\ type|tt",
    "xp": r"xp",
    "level": r"lvl?|level",
}
KEPT = ("ac", "aac", "hd", "hp", "level", "attacks", "damage")
_LABEL = re.compile(
    r"(?<![\w#])(?=[adhilmnstx#])(?:"
    + "|".join(f"(?P<{key}>{spelling})" for key, spelling in SPELLINGS.items())
    + r""")(?![^\W\d])(?P<mark>"?\ ?[:=\t])?[.\s]{0,4}+"?""",
    re.IGNORECASE | re.VERBOSE,
)
_NUMBER = re.compile(r"[-+([]?d?[0-9]")
_NUMERIC = {"ac", "aac", "hd", "hp", "level"}
_SENTENCE_END = re.compile(r"(?<!\bft)(?<!\bvs)\.(?:\s+[A-Z]|\s*$)")
_VALUE_END = re.compile(rf"\n\n|\n[A-Za-z][\w .]{{0,25}}:|[,;] (?:S[AD]|Special)\b|{_SENTENCE_END.pattern}")
_GOES_ON = re.compile(r"(?:[,+×/]|\bor|\band|\([^)]*)$")
_NAMED = re.compile(r"\n[^\n]{1,80}[:(—] ?$")


class Label(NamedTuple):
    key: str
    start: int
    end: int


class LabelRun(NamedTuple):
    """Labelled values that stand together. A stat block is one, and so is a remark such as “(AC 10; hp 5)”."""

    start: int
    end: int
    fields: dict[str, str]


def runs(text: str) -> Iterator[LabelRun]:
    labels: list[Label] = []
    for label in _labels(text):
        if labels and (label.key, label.start) == (labels[-1].key, labels[-1].end):  # as in “Attacks: Att 1 × bite”
            labels[-1] = label._replace(start=labels[-1].start)
            continue
        if labels and not _continues(text, labels, label):
            yield _run(text, labels, label.start)
            labels = []
        labels.append(label)
    if labels:
        yield _run(text, labels, len(text))


def used_labels(text: str) -> list[str]:
    """Those whose values a monster keeps."""
    return [found[0] for found in _LABEL.finditer(text) if any(found[key] for key in KEPT)]


def _labels(text: str) -> Iterator[Label]:
    for count, found in enumerate(_LABEL.finditer(text)):
        if count == MAX_LABELS:
            raise NotAllowed(f"This text has more than {MAX_LABELS:,} labels such as AC and HD. Split it.")
        key = next(key for key in SPELLINGS if found[key])
        if found["mark"] or _is_bare_label(text, found, key):
            yield Label(key, found.start(), found.end())


def _is_bare_label(text: str, found: re.Match[str], key: str) -> bool:
    """Whether a word with no colon after it is a label, and no part of a sentence."""
    word, number = found[key], bool(_NUMBER.match(text, found.end()))
    before = text[max(0, found.start() - 2) : found.start()]
    if word.lower() == "level":  # too common in prose
        return False
    if key == "hp" and "\n" in found[0] and before.strip().isdigit():  # a line that ends with “4 hp”
        return False
    if word.islower():
        return number and len(word) <= 3
    if key in _NUMERIC:
        return number
    return number or len(word) <= 3 or " " in word or (key == "attacks" and before.endswith("\n"))


def _continues(text: str, labels: list[Label], label: Label) -> bool:
    last = labels[-1]
    if label.start - last.end > LONGEST_VALUE or any(label.key == each.key for each in labels):
        return False
    between = text[last.end : label.start]
    _, *lines = between.split("\n")
    if not lines:
        return True
    passed = [line for line in lines[:-1] if line]
    if len(passed) > 3 or any(line.startswith("# ") or is_title(line) for line in passed):
        return False
    if _NAMED.search(between) and any(each.key in ("hd", "hp") for each in labels):
        return not is_title(lines[-1].rstrip(":(— "))
    in_prose = len(labels) == 1 and text[last.start - 1 : last.start] not in ("", "\n")
    return not (in_prose and (passed or _SENTENCE_END.search(between)))


def _run(text: str, labels: list[Label], limit: int) -> LabelRun:
    last = labels[-1]
    ends = [label.start for label in labels[1:]] + [_end_of_value(text, last.end, limit)]
    fields = {label.key: _value(text[label.end : end]) for label, end in zip(labels, ends, strict=True)}
    return LabelRun(labels[0].start, ends[-1], fields)


def _end_of_value(text: str, start: int, limit: int) -> int:
    """The end of the line, or of a later one if the value was wrapped."""
    value, *lines = text[start : min(limit, start + LONGEST_VALUE)].split("\n")
    for line in lines[:3]:
        if not line or not (_GOES_ON.search(value) or line.startswith("(")):
            break
        value += "\n" + line
    return start + len(value)


def _value(text: str) -> str:
    text = _VALUE_END.split(text, maxsplit=1)[0]
    depth = 0
    for at, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if depth < 0:  # the whole block stood in parentheses
            text = text[:at]
            break
    return text.replace("\n", " ").strip(' \t,;("')
