"""Inspiration Pad Pro's `.ipt` generators: their weighted and lookup tables, dice, and rolls on other tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from rfyd.importing.parsing.blocks import TextLine
from rfyd.importing.preview import FoundTable
from rfyd.importing.readers import stated_tables as stated
from rfyd.importing.report import ImportReport, Place
from rfyd.names import fold
from rfyd.tables.model import Table, tidy_name
from rfyd.tables.placeholders import dice_in, reference

_COMMAND = re.compile(
    r"(table|endtable|roll|type|default|set|define|shuffle"
    r"|prompt|use|header|footer|maxreps|formatting|title) ?:\s*(.*)",
    re.IGNORECASE,
)
_SIGNS = re.compile(r"\[[@!]\w|^\d+(?:-\d+)?:\S|^(?:roll|type|endtable):", re.IGNORECASE)
_KEYED = re.compile(r"(?:(-?[0-9]{1,7})(?: ?- ?([0-9]{1,7}))? ?:)?\s*(.*)")
_TAG = re.compile(r"\\.|\[(?:[^\[\]]|\[[^\[\]]*\])*+\]|\{[^{}]*\}")
_CALL = re.compile(r"\[([@!]?)(?:([0-9]{1,3}|\{!?[^{}]{1,30}\}) +)?([\w][\w .'-]*?)((?: *>>[^>\[\]]*)*)\]")
_HARMLESS_FILTER = re.compile(r" *>> *(?:implode[^>]*|(?:proper|upper|lower|sort|bold|italic|underline|trim) *)", re.I)
_ESCAPES = {"n": "<br>", "t": " ", "_": " ", "z": " ", "a": "a(n)"}


@dataclass
class _Section:
    name: str
    number: int
    settings: dict[str, str] = field(default_factory=dict)
    lines: list[TextLine] = field(default_factory=list)


def is_inspiration_pad(lines: list[str]) -> bool:
    """Whether text that is not named `.ipt` is one. A book's “Table: Weather” is no proof."""
    first = next((line for line in map(str.strip, lines) if line and not _is_comment(line)), "")
    return (
        bool(_COMMAND.match(first))
        and any(line[:6].lower() == "table:" for line in lines)
        and any(map(_SIGNS.search, lines))
    )


def read_inspiration_pad(lines: list[TextLine], report: ImportReport) -> Iterator[FoundTable]:
    sections = list(_sections(lines, report))
    names = {fold(section.name) for section in sections}

    def tag(found: re.Match[str]) -> str:
        if found[0][0] == "\\":
            return _ESCAPES.get(found[0][1], found[0][1])
        if found[0][0] == "{":
            return f"[[{dice}]]" if dice_in(dice := found[0].strip("{!}")) else ""
        call = _CALL.fullmatch(found[0]) if len(found[0]) < 300 else None
        if not call or _HARMLESS_FILTER.sub("", call[4]) or " with " in call[3]:
            return ""
        if not (call[1] or fold(call[3]) in names):
            return ""
        times = (call[2] or "1").strip("{!}")
        return reference(call[3], times=times, different=call[1] == "!") if times.isdecimal() or dice_in(times) else ""

    tags = stated.Placeholders(_TAG, tag)
    for section in sections:
        kind, where = fold(section.settings.get("type", "")), Place(section.number)
        keyed = [(Place(at), row[1], row[2], row[3]) for at, text in section.lines if (row := _KEYED.match(text))]
        if kind == "dictionary":
            report.leave_out(where, "a dictionary is looked up, never rolled")
        elif kind == "lookup" or "roll" in section.settings:
            head = Table(tidy_name(section.name) or "Table", section.settings.get("roll", "").strip("{}"), ())
            rows = [
                stated.ranged_row([low, high or low], tags.applied(text, at, report), at, report)
                for at, low, high, text in keyed
            ]
            default = tags.applied(section.settings.get("default", ""), where, report)
            yield from stated.ranged_table(head, rows, report, otherwise=default)
        else:
            entries = [stated.WeightedText(at, text, _weight(low, high)) for at, low, high, text in keyed]
            yield from stated.weighted_tables([stated.WeightedList(section.name, where, entries)], tags, report)


def _weight(low: str | None, high: str | None) -> int:
    return int(high) - int(low) + 1 if low and high and int(high) > int(low) else max(int(low or 1), 0)


def _is_comment(line: str) -> bool:
    return line.startswith(("#", ";", "//"))


def _sections(lines: list[TextLine], report: ImportReport) -> Iterator[_Section]:
    section: _Section | None = None
    for number, text in _joined(lines):
        command = _COMMAND.fullmatch(text)
        word = command[1].lower() if command else ""
        if command and word in ("table", "endtable"):
            section = _Section(command[2], number) if word == "table" else None
            yield from [section] if section else []
        elif section and command and word in ("roll", "type", "default"):
            section.settings[word] = command[2]
        elif section and not command and not _is_comment(text):
            section.lines.append(TextLine(number, re.split(r"\s//", text, maxsplit=1)[0]))
        elif not _is_comment(text):
            report.leave_out(Place(number), "rfyd does not run it" if command else "it is in no table")


def _joined(lines: list[TextLine]) -> Iterator[TextLine]:
    """A line that ends in `&` goes on in the next."""
    parts: list[TextLine] = []
    for number, text in [*lines, TextLine(0, "")]:
        parts.append(TextLine(number, text.strip().removesuffix("&")))
        if not text.rstrip().endswith("&"):
            if whole := "".join(part.text for part in parts):
                yield TextLine(parts[0].number, whole)
            parts = []
