"""Cairn's one line: `4 HP, 1 Armor, 8 STR, 11 DEX, 14 WIL, dagger (d6)`."""

import re
from collections.abc import Iterator

from rfyd.importing.statblocks.figures import DICE, Figures, Hit, SourceStats, StatBlock, hardest, hit
from rfyd.importing.statblocks.labels import LabelRun

LINE = "cairn"

_WORD = r"(?:hp|hit protection|armou?r|str|dex|wil)\b"
_STAT = rf"(?:[0-9]{{1,3}} ?{_WORD}|{_WORD}:? ?[0-9]{{1,3}}\b)(?: \([a-z ]{{1,30}}\))?"
_STATS = re.compile(rf"(?i)(?<!\w)(?=[0-9hasdw]){_STAT}(?:[,;.]?\s{_STAT}){{0,5}}+")
_GOES_ON = re.compile(r"(?:,|\bor|\band|\([^)]*)$")
_ATTACK = re.compile(rf"\([^()]{{0,30}}?{DICE}((?: ?\+ ?1?d[0-9]{{1,2}})*+)(?: ?\+ ?([0-9]{{1,2}})\b)?")
_FIRST_ATTACK = re.compile(r"[,;.\t] ?[^(.]{1,40}\(d[0-9]")
_OTHER_GAME = re.compile(r"\b(?:AC|HD|Con|CON|Cha|CHA)\b")


def runs(text: str) -> Iterator[LabelRun]:
    for found in _STATS.finditer(text):
        stats = _stats(found[0])
        before = text[max(0, found.start() - 80) : found.start()].rpartition("\n")[2]
        opens = not before or before.rstrip()[-1:] in (":", "(", "—", "-")
        if "hp" not in stats or not (len(stats) > 1 or (opens and _FIRST_ATTACK.match(text, found.end()))):
            continue
        line = found[0] + _rest(text[found.end() : found.end() + 400])
        if not _OTHER_GAME.search(before + line):
            yield LabelRun(found.start(), found.start() + len(line), {LINE: line})


def recognises(block: StatBlock) -> bool:
    keys = block.fields.keys()
    return LINE in keys or (keys >= {"hp", "wil"} and not keys & {"ac", "hd"})


def read(block: StatBlock) -> Figures:
    fields = block.fields
    from_record = [f"{fields[key]} {key}" for key in ("hp", "armor", "str") if key in fields]
    line = " ".join((fields.get(LINE) or ", ".join([*from_record, fields.get("attacks", block.body)])).split())
    found = _STATS.match(line)
    stats, attacks = (_stats(found[0]), line[found.end() :].strip(",;. ")) if found else ({}, "")
    attacks = re.split(r"(?<=\))\]?\. ", attacks)[0]  # a sentence after the attacks may hold other dice
    hp, armor = stats.get("hp", 0), stats.get("arm", 0)
    bare = re.sub(DICE, r"(\g<0>)", attacks.partition(". ")[0])  # as in “d10 (boat hook)”
    best = hardest([_hit(attack) for attack in list(_ATTACK.finditer(attacks)) or _ATTACK.finditer(bare)])
    stats_read = SourceStats(block.name, "Cairn", None, f"{armor} Armor" if armor else "", f"{hp} HP", attacks)
    return Figures(stats_read, "cairn", hp + max(0, stats.get("str", 10) - 10), best, [], armor)


def _stats(text: str) -> dict[str, int]:
    """By the first three letters of each name."""
    stats: dict[str, int] = {}
    for stat in re.findall(_STAT, text.lower().replace("hit protection", "hp")):
        stats.setdefault(re.findall(_WORD, stat)[0][:3], int(re.findall("[0-9]+", stat)[0]))
    return stats


def _rest(text: str) -> str:
    """The rest of the line, and the lines that it wraps onto."""
    rest, *lines = text.split("\n")
    for line in lines[:2]:
        attack = "(d" in line[:40] and (not line[0].isupper() or not _ATTACK.search(rest))
        if not line or _STATS.search(line) or not (_GOES_ON.search(rest) or attack):
            break
        rest += "\n" + line
    following = _STATS.search(rest)
    if following and len(_stats(following[0])) > 1:  # another monster on the same line
        return rest[: rest.rfind(")", 0, following.start()) + 1]
    return rest


def _hit(attack: re.Match[str]) -> Hit:
    number, sides, others, bonus = attack.groups()
    if not others:
        return hit(number, sides, bonus)
    # In Cairn, d8+d8 rolls both and keeps the higher. Of two unlike dice, the larger stands for both.
    dice = [int(sides), *map(int, re.findall("d([0-9]+)", others))]
    count, most = len(dice), max(dice)
    if min(dice) != most:
        return hit(1, most)
    return Hit(f"{count}d{most}kh1", sum(1 - (face / most) ** count for face in range(most)))
