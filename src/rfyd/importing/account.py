"""The one account of a file: each line, cell and value is marked as used by what was read, or is reported.

A reader claims the texts that it took from each line. A tool's own format, and JSON, are rewritten as they are read,
so there a value counts as used only if its words can be found in the tables.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from rfyd.importing.parsing.spans import read_spans
from rfyd.importing.preview import FoundTable
from rfyd.importing.source import HEADING, Mark, Source, SourceLine, Why
from rfyd.names import shorten

Claims = dict[tuple[str, int], list[str]]  # the texts that were taken from each line of each sheet

_WORD = re.compile(r"[^\W\d_]+")
_MARKUP = re.compile(r"<[^<>]*>|\]\([^()]*\)|@\w+\[[^\[\]]*\]|&\w+;")
_STRAY, _NOT_NEEDED = Why("not part of a table", expected=False), Why("no table needs it")


def account_for(source: Source, found: list[FoundTable]) -> list[tuple[str, bool]]:
    """Marks the source, and gives a sentence for all that is left out, with whether that was expected."""
    claims: Claims = defaultdict(list)
    names: set[str] = set()
    for each in found:
        table = each.table
        names.update(_words(" ".join([table.name, table.group, table.die, table.source, table.licence])))
        names.update(_words(" ".join([*table.aliases, *each.headings])))
        for number, texts in each.took:
            claims[each.sheet, number] += texts
    lines = [line for sheet in source.sheets.values() for line in sheet.values()]
    if source.in_known_format or any(line.leaf for line in lines[:1]):
        left = _by_value(lines, Counter(_words(" ".join(row.text for each in found for row in each.table.rows))), names)
        return list(_reported(source, left))
    return settle(source, claims, names)


def settle(source: Source, claims: Claims, names: Iterable[str] = ()) -> list[tuple[str, bool]]:
    """The same, from claims alone. A heading is used if its words are among `names`."""
    names, left = set(names), []
    for sheet, lines in source.sheets.items():
        for number, line in lines.items():
            if (taken := claims.get((sheet, number))) is None:
                is_name = line.why is HEADING and names.issuperset(_words(line.cells[0]))
                rests = [cell.strip() * (not is_name and any(map(str.isalnum, cell))) for cell in line.cells]
            else:
                rests = [""] * len(line.cells) if taken == line.cells else list(_rests(line.cells, taken))
            line.marks = [_mark(cell, rest) for cell, rest in zip(line.cells, rests, strict=True)]
            left.append(" ".join(filter(None, rests)))
    return list(_reported(source, left))


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold()) or text.split()


def _mark(cell: str, rest: str) -> Mark:
    return "used" if not rest else "unused" if rest == cell.strip() else "partly"


def _rests(cells: list[str], taken: list[str]) -> Iterator[str]:
    """What is left of each cell. The rolls are used by any row on their line."""
    whole, words = set(taken), set[str]()
    for cell in map(str.strip, cells):
        head = cell.removesuffix(taken[-1]) if taken else cell
        if cell in whole or not (own := _WORD.findall(head)) or read_spans(head):
            yield ""
            continue
        words = words or set(_WORD.findall(" ".join(taken)))
        start = " ".join(taken[:10])[:5_000]  # holds a word that was broken at the end of the line
        missing = [word for word in own if word not in words and word not in start]
        yield cell if head == cell and len(missing) == len(own) else " ".join(missing)


def _by_value(lines: list[SourceLine], stock: Counter[str], names: set[str]) -> list[str]:
    """Each word of a result pays for one word of the file. Whole values go first, so that no remark takes a row's."""
    wanted = [Counter(_words(_MARKUP.sub(" ", line.cells[0]))) for line in lines]
    left = [line.cells[0].strip() for line in lines]
    for must_be_whole in (True, False):
        for at, words in enumerate(wanted):
            missing = [word for word, count in words.items() if stock[word] < count and word not in names]
            if words and not (missing and must_be_whole) and len(missing) < len(words):
                stock.subtract({word: count for word, count in words.items() if stock[word] >= count})
                left[at], wanted[at] = " ".join(missing), Counter()
    rows = {line.leaf.parent for line, rest in zip(lines, left, strict=True) if line.leaf and rest != line.cells[0]}
    for at, line in enumerate(lines):
        parent = line.leaf and line.leaf.parent
        if parent and not _WORD.search(left[at]) and (parent in rows or parent.parent in rows):
            left[at] = ""  # the rolls or the weight of a row that was used
        line.marks = [_mark(line.cells[0], left[at])]
    return left


def _reported(source: Source, left: list[str]) -> Iterator[tuple[str, bool]]:
    """Neighbours that are left out for one reason are reported together."""
    usual, rests = _NOT_NEEDED if source.in_known_format else _STRAY, iter(left)
    for sheet, lines in source.sheets.items():
        rows = sorted((number, next(rests), line.why or usual) for number, line in lines.items())
        for why, group in groupby(rows, key=lambda row: row[2] if row[1] else None):
            if why:
                numbers, texts, _ = zip(*group, strict=True)
                where = source.name_of(sheet, numbers[0], numbers[-1])
                quoted = shorten(" ".join(text[:200] for text in texts[:20]))
                yield f"{where[0].upper()}{where[1:]}: left out “{quoted}”: {why.reason}.", why.expected
