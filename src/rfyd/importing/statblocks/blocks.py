"""Cuts a text into stat blocks, each with its name, its labelled values and the text that follows them."""

import re
from bisect import bisect
from collections.abc import Iterator
from heapq import merge
from itertools import accumulate

from rfyd.importing.statblocks import black_hack, cairn
from rfyd.importing.statblocks.figures import Found, StatBlock, check_count
from rfyd.importing.statblocks.labels import LabelRun, runs
from rfyd.importing.statblocks.monster_names import LOOK_BACK, name_before

_BODY = 12_000  # characters: more than the longest dragon's


def find_blocks(lines: list[str], found: Found) -> None:
    text, starts = "\n".join(lines), [0, *accumulate(len(line) + 1 for line in lines)]

    def units(start: int, stop: int) -> range:
        return range(bisect(starts, start), bisect(starts, max(start, stop - 1)) + 1)

    whole: list[LabelRun] = []
    broken: list[LabelRun] = []
    for run in merge(runs(text), cairn.runs(text), key=lambda run: run.start):
        is_inside = whole and run.start < whole[-1].end
        if _is_whole(text, run) and not (is_inside and cairn.LINE in run.fields):
            whole.append(run)
            check_count(len(whole))
            if broken and run.start < broken[-1].end:  # Cairn's line has labels too
                broken.pop()
        elif not is_inside and _is_broken(text, run):
            broken.append(run)
    found.skip((at for run in broken for at in units(run.start, run.end)), "it lacks a stat block's other figures")
    torn = [run.start for run in broken if "speed" in run.fields]
    floors = [0, *(run.end for run in whole)]
    leads = [text[max(floor, run.start - LOOK_BACK) : run.start] for floor, run in zip(floors, whole, strict=False)]
    # What is left of the line of the block above is no name.
    leads = [lead if at == 0 or "\n" not in lead else lead[lead.index("\n") :] for at, lead in enumerate(leads)]
    names = [name_before(lead, sized=_is_sized(run)) for lead, run in zip(leads, whole, strict=True)]
    tops = [*(run.start - name.before for run, name in zip(whole, names, strict=True)), len(text)]
    for run, lead, name, top, stop in zip(whole, leads, names, tops, tops[1:], strict=False):
        later = bisect(torn, run.start)  # the actions under a block that was skipped are not this monster's
        stop = min(stop, run.start + _BODY, *torn[later : later + 1])
        own = units(run.start, run.end)
        block = StatBlock(name.text, own[0], run.fields, text[top:stop], warning=name.warning)
        for each in _columns(block, lead):
            found.add(each._replace(units=[*units(top, top), *own], prose=units(top, stop)))


def _is_whole(text: str, run: LabelRun) -> bool:
    keys = run.fields.keys()
    if run.fields.get("hd"):
        next_lines = "\n".join(text[run.start : run.start + 400].split("\n", 6)[:6])
        with_others = keys & {"ac", "aac", "attacks", "attack_count", "damage", "thac0", "move", "morale"}
        return bool(with_others or black_hack.ATTACK.search(next_lines))
    if "hp" in keys:
        # AC and HP alone describe a door or a web, unless the HP come with their dice.
        has_armor, dice = keys & {"ac", "aac"}, re.search(r"([0-9] ?\()?[0-9]+d[0-9]", run.fields["hp"][:20])
        return bool(len(keys) > 2 or dice) if has_armor else bool(dice and dice[1])
    return cairn.LINE in keys


def _is_broken(text: str, run: LabelRun) -> bool:
    """A bare label inside a sentence is prose, and so is a remark such as “(AC 10; hp 5)”."""
    before, count = text[run.start - 1 : run.start], len(run.fields) + (":" in text[run.start : run.start + 3])
    has_figure = any(run.fields.get(key, "")[:1].isdigit() for key in ("ac", "aac", "hd", "hp"))
    return has_figure and (before in "\n" or count > 1 + (before == "("))


def _is_sized(run: LabelRun) -> bool:
    return "hp" in run.fields and not run.fields.keys() & {"thac0", "morale", "move"}


def _columns(block: StatBlock, lead: str) -> Iterator[StatBlock]:
    """One block for each column, where a table sets a monster's kinds side by side."""
    cells = (block.fields.get("hd") or block.fields.get("hp", "")).split("\t")
    above, _, header = lead.rstrip("\n").rpartition("\n")
    count, kinds = len(cells), header.split("\t")[-len(cells) :]
    if count == 1 or not all(cell[:1].isdigit() for cell in cells):
        yield block
        return
    family = name_before(above + "\n").text if len(kinds) == count else block.name
    values = {key: value.split("\t") for key, value in block.fields.items()}
    for at, kind in enumerate(kinds if len(kinds) == count else [f"column {at + 1}" for at in range(count)]):
        fields = {key: parts[at] if len(parts) == count else block.fields[key] for key, parts in values.items()}
        name = kind if family.casefold() in kind.casefold() else f"{family}, {kind}"
        yield block._replace(name=name[:150], fields=fields)
