"""The notes of Obsidian's Solo RPG Toolkit: a list of lines under each heading, and templates in the properties."""

import re
from collections.abc import Container, Iterable
from itertools import accumulate, groupby
from math import comb
from pathlib import PurePath

from msgspec.structs import replace

from rfyd.importing.assembly.dice import flat
from rfyd.importing.parsing.blocks import TextLine
from rfyd.importing.preview import FoundTable
from rfyd.importing.readers.stated_tables import Placeholders, WeightedList, WeightedText, weighted_tables
from rfyd.importing.report import ImportReport, Place
from rfyd.names import fold
from rfyd.tables.model import Row
from rfyd.tables.placeholders import MARK, dice_in, reference

_WEIGHT = re.compile(r"(?<=\S) +[\^!]([0-9]{1,3})$")
_KEYWORD = re.compile(r"(?<!\{)\{+ ?([^{}]{1,200}?) ?\}+")
_TEMPLATE = re.compile(r"(?<![{$])\{[^{}:\"]{1,200}\}(?!\})")  # Obsidian's own templates have two braces
_REPEATS = re.compile(r" x([0-9]{1,2})$")
_CURVE = re.compile(r" ([0-9]{1,2})d$", re.IGNORECASE)
_ALL = " (all sections)"


def read_solo_toolkit(lines: list[TextLine], start: int, note: str, report: ImportReport) -> list[FoundTable] | None:
    """`start` is the index of the first line after the properties."""
    properties = lines[1 : max(start - 1, 0)]
    body = [(number, bare) for number, text in lines[start:] if (bare := text.strip())]
    has_marks = any(_TEMPLATE.search(line.text) for line in properties)
    has_marks = has_marks or any(_WEIGHT.search(text[-20:]) for _, text in body)
    names = {fold(each.strip("# ")) for each in (note, *(text for _, text in body if text[0] == "#"))}
    keywords = [found[0][1:-1] for _, text in body if (found := _TEMPLATE.search(text))]
    has_marks = has_marks or 2 * len(keywords) > len(body) or any(_meant(each, names) for each in keywords)
    has_curve = any(map(_CURVE.search, names))
    has_marks = has_marks or (has_curve and 2 * sum(text[0].isdigit() for _, text in body) < len(body))
    if not has_marks or any(re.match(r"\||```|\d+[.)] ", text) for _, text in body):
        return None
    whole, lists = WeightedList(note, Place(start + 1)), list[WeightedList]()
    for number, text in body:
        if text[0] == "#":
            lists.append(WeightedList(text.replace("#", "").strip(), Place(number)))
            continue
        for each in [whole, *lists[-1:]]:
            each.entries.append(WeightedText(Place(number), *_weighted(text.removeprefix("- "))))
    lists = [_curved(each, report) for each in lists if each.entries]
    note, templates = _curved(whole, report).name, list(_templates(properties, report))
    sections = {fold(each.name): each.name for each in lists}
    if lists and lists[0].entries == whole.entries:
        whole = lists.pop()
    elif templates or fold(note) in sections:
        whole.name += _ALL
    whole.aliases = (note, note + _ALL)
    lists.append(whole)
    sections.setdefault(fold(note), whole.name)
    if templates:
        is_taken = any(fold(each.name) == fold(note) for each in lists)
        lists.insert(0, WeightedList(f"{note} (templates)" if is_taken else note, templates[0].where, templates))

    def keyword(found: re.Match[str]) -> str:
        if found[1] == "a" or dice_in(found[1]):
            return "a(n)" if found[1] == "a" else f"[[{found[1]}]]"
        if re.search(r"[|<*!]", found[1]):
            return ""
        section = sections.get(_meant(found[1], sections))
        return reference(section) if section else reference("/".join(found[1].split("/")[-2:]), f"{{{found[1]}}}")

    return weighted_tables(lists, Placeholders(_KEYWORD, keyword), report)


def with_notes_linked(found: list[FoundTable]) -> list[FoundTable]:
    """Points each keyword at the note, or the section of one, that it means among the files of one import."""
    by_file = groupby((each for each in found if each.file.endswith(".md")), lambda each: each.file)
    notes: dict[str, list[FoundTable]] = {}
    for file, own in by_file:
        name = fold(_note_name(file))
        notes[name] = [] if name in notes else list(own)  # namesakes in two folders cannot be told apart by a key
    wholes: dict[str, FoundTable] = {}

    def link(mark: re.Match[str]) -> str:
        if not (mark[2] or "").startswith("{"):
            return mark[0]
        first, _, last = mark[1].rpartition("/")
        sections = {fold(each.table.name): each for each in notes.get(_meant(first, notes), ())}
        target = sections.get(_meant(last, sections))
        if not target and notes.get(note := _meant(last, notes)):
            target = wholes[note] = wholes.get(note) or _whole_note(notes[note])
        return reference(target.table.key, mark[2]) if target else mark[0]

    def linked(each: FoundTable) -> FoundTable:
        each = replace(each.unchecked, file=each.file) if each.unchecked else each
        rows = tuple(replace(row, text=MARK.sub(link, row.text)) for row in each.table.rows)
        return replace(each, table=replace(each.table, rows=rows))

    result = [linked(each) if each.unchecked and each.file.endswith(".md") else each for each in found]
    return result + [whole for note, whole in wholes.items() if whole not in notes[note]]


def _whole_note(tables: list[FoundTable]) -> FoundTable:
    """The table of all of a note's lines. A note with none of the plugin's marks was read as its sections alone."""
    last, name = tables[-1], _note_name(tables[-1].file) + _ALL
    if len(tables) == 1 or name in last.table.aliases:
        return last
    texts = (row.text for each in tables for row in each.table.rows)
    rows = tuple(Row(face, face, text) for face, text in enumerate(texts, 1))
    table = replace(last.table, name=name, die=flat(len(rows)), rows=rows, aliases=(), group="")
    return FoundTable(replace(table, key=f"{table.collection}/{name}"), file=last.file)


def _note_name(file: str) -> str:
    return _CURVE.sub("", PurePath(file).stem)


def _meant(keyword: str, names: Container[str]) -> str:
    """A keyword also finds its plural: {city} finds “cities”."""
    word = fold(keyword)
    return next((each for each in (word, f"{word}s", re.sub("y$", "ies", word)) if each in names), "")


def _curved(listed: WeightedList, report: ImportReport) -> WeightedList:
    """A name that ends in “2d” picks its line with two dice that count from 0. A weight adds copies at the end."""
    curve, listed.name = _CURVE.search(listed.name), _CURVE.sub("", listed.name)
    copies = list(accumulate((int(each.weight) - 1 for each in listed.entries), initial=len(listed.entries)))
    dice, size = min(int(curve[1]), 6) if curve else 1, copies[-1]
    if dice < 2 or size < 3:
        return listed
    while (sides := max(-(-size // dice), 2)) ** dice > 100_000 and dice > 2:
        dice -= 1

    def below(total: int) -> int:
        """How many throws give less than this, by inclusion and exclusion."""
        terms = ((-1) ** k * comb(dice, k) * comb(max(total - k * sides + dice - 1, 0), dice) for k in range(dice + 1))
        return sum(terms)

    for at, entry in enumerate(listed.entries):
        weight = below(at + 1) - below(at) + below(copies[at + 1]) - below(copies[at])
        listed.entries[at] = entry._replace(weight=weight)
        if not weight:
            report.notice(entry.where, "the curve's dice never reach this entry, as in the plugin.")
    return listed


def _weighted(text: str) -> tuple[str, int]:
    found = _WEIGHT.search(text, max(len(text) - 20, 0))
    return (text[: found.start()], int(found[1]) or 1) if found else (text, 1)


def _templates(properties: list[TextLine], report: ImportReport) -> Iterable[WeightedText]:
    """The plugin reads its properties line by line, so `{` needs no quotes, as it would in YAML."""
    entries: list[tuple[int, str, list[str]]] = []
    for number, text in properties:
        key, colon, value = text.partition(":")
        if entries and (not colon or text.startswith(" ")):
            entries[-1][2].append(text.strip())
        elif text.strip():
            entries.append((number, key, [] if value.strip() == "|-" else [value.strip()]))
    for number, key, parts in entries:
        text = "<br>".join(re.sub(r"""^(["'])(.*)\1$""", r"\2", part).replace('\\"', '"') for part in parts)
        if _KEYWORD.search(text):
            times = min(int(repeats[1]) or 1, 20) if (repeats := _REPEATS.search(key)) else 1
            yield WeightedText(Place(number), "<br>".join([text] * times), _weighted(key)[1])
        elif fold(key) == "mode":
            report.leave_out(Place(number), "rfyd has no such mode")
