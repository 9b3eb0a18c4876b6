"""Loose text: numbered rows if it has any, and otherwise lists with one entry on each line."""

import re
from itertools import pairwise

from rfyd.importing.assembly.dice import totals
from rfyd.importing.assembly.die_inference import die_in
from rfyd.importing.assembly.headings import is_list_heading, is_title
from rfyd.importing.assembly.raw_tables import RawRow, RawTable
from rfyd.importing.layout.grid import ROUND_COUNTS, is_named
from rfyd.importing.layout.pasted import read_pasted
from rfyd.importing.layout.text_lines import row_start
from rfyd.importing.limits import limit
from rfyd.importing.parsing.blocks import TextLine
from rfyd.importing.parsing.markup import plain
from rfyd.importing.parsing.spans import DASHES, FACES, read_spans, share_in_sequence
from rfyd.importing.report import ImportReport, Place
from rfyd.tables.model import MAX_ROWS

_BULLET = re.compile(r"^(?:[-*+–] +|[•◦▪·‣●] *)")
_KEY = rf"(?P<key>[\d⚀-⚅]{{1,4}}(?: ?[{DASHES}] ?[\d⚀-⚅]{{1,4}})?)"
_GLUED = re.compile(rf"{_KEY} ?(?P<text>[A-ZÀ-Þ“\"].*)")  # a web page's cells, copied with nothing between them
_TRAILING = re.compile(rf"(?=.*[\d⚀-⚅]\)?$)(?P<text>.*?[^{DASHES}\s\d.:(])[{DASHES}\s.:(]++{_KEY}\)?")
_NAMES_A_DIE = re.compile(r"\s*\(?d\d+\)? +[A-Z].{0,100}$|.{1,100}\(\d?d\d+\):\s*$")
_RULE = re.compile(r"[-=_*~ ]{3,}")


def read_text(lines: list[TextLine], report: ImportReport) -> list[RawTable]:
    if report.option("format") == "list" or report.option("numbers") in ("none", "weights"):
        return _read_lists(lines, report)
    raws = read_pasted(lines, report) or read_pasted(_numbers_in_front(lines, report), report)
    if sum(bool(_NAMES_A_DIE.match(line.text)) for line in lines) > 2 * len(raws) > 0:
        raws = []  # most of its tables have no numbers
    return raws or _read_lists(lines, report)


def _numbers_in_front(lines: list[TextLine], report: ImportReport) -> list[TextLine]:
    """The lines with “1-2Rain”, “⚀ Rain” or “Rain 1-2” written as “1-2 Rain”. Empty unless most of them are such."""
    for pattern in (_GLUED, _TRAILING):
        found = [pattern.fullmatch(line.text.strip()) if len(line.text) < 2000 else None for line in lines]
        column = [spans for each in found if each and (spans := read_spans(each["key"]))]
        if 2 * len(column) <= sum(bool(line.text.strip()) for line in lines) or share_in_sequence(column) < 0.9:
            continue
        if all(spans[0].low == spans[0].high for spans in column) and (pattern is _TRAILING or column[0][0].low > 1):
            continue  # “Room 1”, “Room 2”; or playing cards
        report.choose("numbers", "ranges", ("none",), "The number in each line was read as its roll")
        return [
            TextLine(line.number, f"{each['key'].translate(FACES)} {each['text']}") if each else line
            for line, each in zip(lines, found, strict=True)
        ]
    return []


def _read_lists(lines: list[TextLine], report: ImportReport) -> list[RawTable]:
    blocks = _blocks(lines, report)
    # Where each block opens with a line that is shorter than its others, those are their names.
    all_named = len(blocks) > 1 and all(map(_opens_with_name, blocks))
    raws: list[RawTable] = []
    for block in blocks:
        first, where = block[0], Place(block[0].number)
        sure = _is_heading(block, alone=len(block) == 1 and not raws)
        likely = sure or all_named
        # A first line that is set unlike all the others may be a heading, and so may one line too many for a die.
        unlike = len({line.text[0].isupper() for line in block[1:]} | {not first.text[0].isupper()}) == 1
        unlike |= first.text[3:].endswith("s") and 3 * sum(each.text[-1] == "s" for each in block[1:]) < len(block) - 1
        more = not sure and len(block) > 2 and (likely or bool(raws) or unlike or _opens_with_name(block, by=2))
        unsure = more or len(block) - (not sure) in ROUND_COUNTS
        named = not (raws and not raws[-1].rows and not sure) and is_named(likely, unsure, where, report)
        if named or not raws:
            raws.append(RawTable(where, "list", title=first.text.rstrip(":").lstrip("# ") * named))
            raws[-1].take_heading(first.number, first.text * named)
        entries = block[named:]
        raws[-1].rows += [RawRow(Place(number), "", (), [_BULLET.sub("", text)]) for number, text in entries]
    for raw in raws:
        _read_numbers(raw, report)
    return raws


def _blocks(lines: list[TextLine], report: ImportReport) -> list[list[TextLine]]:
    """The runs of lines between empty ones, unless every line stands apart. A heading starts a new run."""
    lines = [TextLine(number, "" if _RULE.fullmatch(text) else text.strip()) for number, text in lines]
    spaced = not any(above.text and below.text for above, below in pairwise(lines))
    blocks: list[list[TextLine]] = [[]]
    for line in lines:
        if blocks[-1] and (line.text[:1] == "#" or _NAMES_A_DIE.match(line.text) or not (line.text or spaced)):
            blocks.append([])
        blocks[-1] += [line] if line.text else []
    blocks = list(filter(None, blocks))
    limit(sum(map(len, blocks)) - len(blocks), MAX_ROWS, "rows")
    return [] if len(blocks) == 1 == len(blocks[0]) and not report.option("format") else blocks


def _read_numbers(raw: RawTable, report: ImportReport) -> None:
    """The numbers in a list's entries are text, unless the player says what they are."""
    starts = [row_start(row.cells[0]) for row in raw.rows]
    numbers = report.option("numbers")
    all_alike = len({row.cells[0].partition(" ")[2] for row in raw.rows}) == 1  # as a suit of cards is
    if numbers not in ("", "none"):
        raw.kind = "weighted" if numbers == "weights" else "numbered"
        for row, start in zip(raw.rows, starts, strict=True):
            if start:
                row.key, row.spans, row.cells = start.key, start.spans, [row.cells[0][start.start :]]
    elif starts and 2 * sum(map(bool, starts)) >= len(starts) and not all_alike:
        report.guess("numbers", "none", ("weights", "ranges"), "The numbers were kept in their entries", raw.where)
    for at, row in enumerate(raw.rows, 1):
        row.cells[0] = row.cells[0] if numbers else row.cells[0].removeprefix(f"{at}. ")
        if "1 2 3 4 5 6" in row.cells[0]:
            report.doubt(row.where, "its numbers are apart from their results. Put each row on a line of its own.")


def _opens_with_name(block: list[TextLine], by: float = 0.5) -> bool:
    """Whether its first line is shorter than the others, `by` so many words."""
    first, *others = (len(line.text.split()) for line in block)
    return len(others) > 1 and is_title(block[0].text) and first < sum(others) / len(others) - by


def _is_heading(block: list[TextLine], alone: bool) -> bool:
    first, *others = (line.text for line in block)
    die = die_in(plain(first))[0]
    named = re.match("#+ ", first) or _NAMES_A_DIE.match(first) or is_list_heading(first)
    if first in others or named or (die and len(totals(die)) == len(others)):
        return first not in others
    unlike = (first.isupper() and not any(map(str.isupper, others))) or all(map(_BULLET.match, others[:2]))
    return is_title(first) and not _BULLET.match(first) and (alone or (bool(others) and unlike))
