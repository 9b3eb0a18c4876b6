"""Four small formats for weighted lists: Perchance, Hex Describe, Tracery, and Roll20's import commands.

Each reader returns None for a file that is not its own.
"""

import re
from fractions import Fraction

from rfyd.importing.assembly.dice import flat
from rfyd.importing.parsing.blocks import TextLine
from rfyd.importing.parsing.json_yaml import mapping, sequence
from rfyd.importing.preview import FoundTable
from rfyd.importing.readers.stated_tables import Placeholders, WeightedList, WeightedText, even_list, weighted_tables
from rfyd.importing.report import ImportReport, Place
from rfyd.tables.placeholders import dice_in, reference

_PERCHANCE_NAME = re.compile(r"([\w$]+)(?: *= *(.+))?")
_PERCHANCE_ITEM = re.compile(r"(.*?)(?:\^([0-9]{1,6}(?:\.[0-9]{1,6})?|[0-9]{1,4}/[1-9][0-9]{0,3}))?")
_PERCHANCE_TAG = re.compile(r"\\.|\[[^\[\]]*\]|\{[^{}]*\}|\^(?=\[)")
_PERCHANCE_CALL = re.compile(r"\[(\w+)(?:\.(?:selectOne|titleCase|sentenceCase|lowerCase|upperCase))*\]")
_HEX_ENTRY = re.compile(r"([0-9]{1,6}),(.*)")
_HEX_TAG = re.compile(r"\[(?:[^\[\]]|\[[^\[\]]*\])*+\]")
_HEX_COMMAND = re.compile(
    r"^(?:same|here|with|and|store|save|append|nearby|other|later|global|redirect)\b| as |[|\[]|^[-+*/%()0-9]+$|[<>]="
)
_TRACERY_TAG = re.compile(r"\[[^\[\]]*:[^\[\]]*\]|#([^#\s.\[\]]+)((?:\.\w+)*)#")
_ROLL20_TAG = re.compile(r"\[\[ ?([0-9]{1,2})t\[([^\[\]]+)\] ?\]\]|\[\[([^\[\]]+)\]\]")


def read_perchance(lines: list[TextLine], report: ImportReport) -> list[FoundTable] | None:
    """A name at the margin, and its items indented under it."""
    if not any(line.text[:1] in (" ", "\t") for line in lines[:200]):
        return None
    code = [TextLine(number, bare) for number, text in lines if (bare := re.split(r"(?:^|\s)//", text)[0].rstrip())]
    heads = {number: _PERCHANCE_NAME.fullmatch(text) for number, text in code if not text[0].isspace()}
    names = {head[1] for head in heads.values() if head}
    calls = (call[1] for line in code for call in _PERCHANCE_CALL.finditer(line.text))
    has_odds = any(text[0].isspace() and re.search(r"\^[\d./]+$", text[-20:]) for _, text in code)
    has_marks = has_odds or "output" in names or not names.isdisjoint(calls)
    if not (has_marks and code[0].number in heads and all(heads.values())):
        return None
    lists: list[WeightedList] = []
    depth = 0
    for number, text in code:
        if head := heads.get(number):
            lists.append(WeightedList(head[1], Place(number)))
            text, depth = head[2] or "", 0
        indent = len(text.expandtabs(2)) - len(text.expandtabs(2).lstrip())
        depth = depth or indent
        if indent > depth:
            lists[-1].doubt = "Perchance nests lists here. Only the outer one was read."
        elif item := text and _PERCHANCE_ITEM.fullmatch(text.strip()):
            lists[-1].entries.append(WeightedText(Place(number), item[1], Fraction(item[2] or 1)))
    return weighted_tables(lists, Placeholders(_PERCHANCE_TAG, _perchance_tag), report)


def _perchance_tag(found: re.Match[str]) -> str:
    if found[0][0] == "\\":
        return {"n": "<br>", "s": " ", "t": " "}.get(found[0][1], found[0][1])
    if call := _PERCHANCE_CALL.fullmatch(found[0]):
        return reference(call[1])
    if (numbers := re.fullmatch(r"\{([0-9]{1,6})-([0-9]{1,6})\}", found[0])) and int(numbers[1]) <= int(numbers[2]):
        low = int(numbers[1])
        return f"[[{flat(int(numbers[2]) - low + 1)}{f' + {low - 1}' if low > 1 else '' if low else ' - 1'}]]"
    return {"{a}": "a(n)", "{A}": "A(n)", "{s}": "(s)"}.get(found[0], "")


def read_hex_describe(lines: list[TextLine], report: ImportReport) -> list[FoundTable] | None:
    """`;name`, and then `weight,text` on each line."""
    code = [line.text for line in lines[:500] if line.text.strip() and not line.text.startswith("#")]
    if len(code) < 2 or not (re.fullmatch(r";[^;]+", code[0]) and _HEX_ENTRY.fullmatch(code[1])):
        return None
    lists: list[WeightedList] = []
    for number, text in lines:
        if text.startswith(";"):
            lists.append(WeightedList(text[1:].partition("#")[0].strip(), Place(number)))
        elif entry := _HEX_ENTRY.fullmatch(text):
            lists[-1].entries.append(WeightedText(Place(number), entry[2], int(entry[1]) or 1))
            if not int(entry[1]):
                lists[-1].doubt = "Hex Describe gives an entry of weight 0 only once. Here it can come up again."
        elif text.strip() and not text.startswith("#"):
            report.leave_out(Place(number), "it has no weight")
    return weighted_tables(lists, Placeholders(_HEX_TAG, _hex_describe_tag), report)


def _hex_describe_tag(found: re.Match[str]) -> str:
    inside = re.sub(r"^(?:capitalize|titlecase) ", "", found[0][1:-1])
    if dice_in(inside):
        return f"[[{inside}]]"
    return "" if _HEX_COMMAND.search(inside) else reference(inside)


def read_tracery(document: object, report: ImportReport) -> list[FoundTable] | None:
    """Each key names a list of texts. Beside `origin`, one text needs no list."""
    grammar = mapping(document)
    rules = {key: [rule] if isinstance(rule, str) and "origin" in grammar else rule for key, rule in grammar.items()}
    if not all(isinstance(rule, list) and all(isinstance(each, str) for each in rule) for rule in rules.values()):
        return None
    lists = [even_list(key, sequence(rule)) for key, rule in rules.items()]
    return weighted_tables(lists, Placeholders(_TRACERY_TAG, _tracery_tag), report)


def _tracery_tag(found: re.Match[str]) -> str:
    modifiers = set((found[2] or "").split(".")) - {"", "capitalize", "capitalizeAll"}
    if not found[1] or modifiers - {"a", "s"}:
        return ""
    return ("a(n) " if "a" in modifiers else "") + reference(found[1]) + ("(s)" if "s" in modifiers else "")


def read_roll20(lines: list[TextLine], report: ImportReport) -> list[FoundTable] | None:
    """`!import-table-item --Table --text --weight --picture`, as the TableExport script writes it."""
    if not any("!import-table-item " in line.text for line in lines):
        return None
    lists: dict[str, WeightedList] = {}
    for number, text in lines:
        command, *parts = (part.strip() for part in re.split(r"\s--", text.strip()))
        if command in ("!import-table", "!import-table-item") and parts:
            found = lists.setdefault(parts[0], WeightedList(parts[0], Place(number)))
        if command == "!import-table-item" and len(parts) > 1 and re.fullmatch("[0-9]{0,6}", "".join(parts[2:3])):
            item = re.sub(r"<%%([0-9]{2,3})%%>", lambda code: chr(int(code[1])), parts[1])
            found.entries.append(WeightedText(Place(number), item, int("".join(parts[2:3]) or 1)))
        elif command.startswith("!") and command != "!import-table":
            report.leave_out(Place(number), "it is no item of a table")
    return weighted_tables(list(lists.values()), Placeholders(_ROLL20_TAG, _roll20_tag), report) or None


def _roll20_tag(found: re.Match[str]) -> str:
    return reference(found[2], times=found[1]) if found[2] else found[0] if dice_in(found[3]) else ""
