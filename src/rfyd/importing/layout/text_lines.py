"""A line of pasted text, and the numbers in it. A page that is printed in columns is cut into one run for each."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rfyd.importing.parsing.blocks import TextLine
from rfyd.importing.parsing.spans import DASHES, Span, Spans, follows, read_spans
from rfyd.importing.report import ImportReport, Place

MAX_COLUMNS = 12
_REACH = 8  # lines from one row of a column to the next
_DASH = f"[{DASHES}]"
_NUMBER = rf"(?:\+|{_DASH})?\d{{1,7}}"
_KEY = (
    r"[1-9](?:-[1-9])?[;.][1-9](?:-[1-9])?"
    rf"|{_NUMBER} ?(?:{_DASH}{{1,2}}|to|~) ?{_NUMBER}(?!\w)[+%]?"
    rf"|\d{{1,3}}(?:, ?\d{{1,3}}){{1,5}}(?<!,000)"
    rf"|(?:[<>]=?|[≤≥]) ?{_NUMBER}"
    rf"|{_NUMBER}(?:\+|{_DASH}(?=\s)| (?:or|and) (?:more|less|higher|lower|above|below|under|over|up)\b)?"
)
_KEYED = rf"[*_]{{0,2}}[(\[#]?(?:{_KEY})[*_]{{0,2}}(?:(?P<mark>[.:)\]]{{1,2}})[*_]{{0,2}}(?!\d)|(?=\s|$|[–—]\D|-[A-Z]))"
_SEPARATOR = rf"(?P<dash>\s*+(?:{_DASH}{{1,2}}|[:=|])\s)|[–—]|-(?=[A-Z])| ?(?:\. ?){{3,}}"
_LEAD = re.compile(rf"\s*+(?:[-*•] +)?(?P<key>{_KEYED})(?:{_SEPARATOR})?\s*+")
_SPACED = re.compile(rf"(\d+) {_DASH} (?=\d)")
_INNER = re.compile(rf"(?<=\s)(?P<key>{_KEYED})(?=\s*+[^\s\d])")
_RANGES_ALONE = re.compile(rf"(?:[{DASHES}\d]++\s++)++")


class RowStart(NamedTuple):
    """The number that a line starts with."""

    key: str
    spans: Spans
    mark: str  # the dot or bracket after it
    indent: int
    start: int  # of the text after it
    initial: str  # that text's first letter
    dashed: bool = True  # a dash or colon stands between the two

    @property
    def is_range(self) -> bool:
        return len(self.spans) > 1 or self.spans[0].low != self.spans[0].high


@lru_cache(maxsize=2**17)  # each line is looked at several times
def row_start(text: str) -> RowStart | None:
    found = _LEAD.match(text)
    spans = read_spans(found["key"]) if found else ()
    if not found or not spans:
        return None
    if spans[0].low > spans[0].high and (short := cut_short(found["key"], found.start("key"))):
        return short
    mark, initial = found["mark"] or "", text[found.end() : found.end() + 1]
    return RowStart(found["key"], spans, mark, found.start("key"), found.end(), initial, bool(found["dash"]))


def cut_short(key: str, indent: int) -> RowStart | None:
    """“5 - 2 wolves” read as row 5, whose text starts with a number."""
    found = _SPACED.match(key)
    return found and RowStart(found[1], read_spans(found[1]), "", indent, indent + found.end(), key[found.end()])


class _Inner(NamedTuple):
    """A number inside a line, where another column may start."""

    line: int
    offset: int
    span: Span
    wide: bool  # more than one space stands before it
    alone: bool  # nothing stands before it


def _inner(lines: list[TextLine], at: int) -> list[_Inner]:
    text = lines[at].text[:2000]
    lead = row_start(text)
    start = 1 if not lead or lead.indent > 4 else lead.start + 1
    found = []
    for number in _INNER.finditer(text, start):
        if spans := read_spans(number["key"]):
            before = text[: number.start()]
            if lead and lead.is_range and _RANGES_ALONE.fullmatch(before, lead.start):
                continue  # several range columns in front of one result
            found.append(_Inner(at, number.start(), spans[0], before.endswith("  "), before.isspace()))
    return found[: 3 * MAX_COLUMNS]


def unfolded(lines: list[TextLine]) -> list[TextLine]:
    """The lines, with rows that run along one line (“1. Rain 2. Fog 3. Snow”) each on their own."""
    leads = [(at, lead) for at, line in enumerate(lines) if (lead := row_start(line.text))]
    cuts: dict[int, list[int]] = {}
    for (at, lead), (_, following) in zip(leads, [*leads[1:], (0, None)], strict=False):
        last, offsets = lead.spans[-1], []
        if following and follows(last, following.spans[0]):
            continue
        for found in _INNER.finditer(lines[at].text, lead.start + 1):
            spans = read_spans(found["key"])
            if spans and follows(last, spans[0]) and (found["mark"] or "") == lead.mark:
                last = spans[-1]
                offsets.append(found.start())
        leads_on = following and follows(last, following.spans[0])
        if len(offsets) > 1 or lead.mark or lead.is_range or leads_on or cuts.get(at - 1):
            cuts[at] = offsets
    return [
        TextLine(line.number, line.text[start:stop].rstrip(" ,;") if stop else line.text[start:])
        for at, line in enumerate(lines)
        for start, stop in zip([0, *cuts.get(at, [])], [*cuts.get(at, []), None], strict=True)
    ]


def columns_of(lines: list[TextLine], report: ImportReport, depth: int = 1) -> list[list[TextLine]]:
    """The leftmost column of the whole text, then every other."""
    left, others = list(lines), []
    for chain in _chains(lines) if depth < MAX_COLUMNS else ():
        offsets = {inner.line: inner.offset for inner in chain}
        right = []
        first, last, edge = chain[0].line, chain[-1].line, chain[0].offset
        while first > max(chain[0].line - 4, 0) and not row_start(left[first - 1].text):
            first -= 1
        while last + 1 < len(left) and _gap_at(left[last + 1].text, edge) and not row_start(left[last + 1].text[edge:]):
            last += 1
        for at in range(first, last + 1):
            number, text = left[at]
            cut = offsets.get(at) or (_gap_at(text, edge) if chain[0].wide else 0)
            if cut and (at >= chain[0].line or re.search(r"[^\W\d]", text[cut:])):
                left[at] = TextLine(number, text[:cut].rstrip())
                right.append(TextLine(number, text[cut:]))
            elif text and at > chain[0].line and not chain[0].wide:
                report.doubt(Place(number), "nothing shows where its second column starts, so all went to the first.")
        others += columns_of(right, report, depth + 1)
    return [left, *others]


def _gap_at(text: str, edge: int) -> int:
    """Where to cut a line with no number at the column's edge; 0 if the line runs through it, or stops short."""
    near = range(min(edge + 1, len(text) - 1), max(edge - 4, 1), -1)
    return next((cut for cut in near if text[cut - 2 : cut] == "  " and len(text) > edge), 0)


def _chains(lines: list[TextLine]) -> Iterator[list[_Inner]]:
    """Runs of numbers inside the lines that follow one another down the page."""
    inner = [_inner(lines, at) for at in range(len(lines))]
    left_ends = {lead.spans[-1].high for line in lines if (lead := row_start(line.text))} if any(inner) else set()
    tried: set[_Inner] = set()
    at = 0
    while at < len(lines):
        for start in inner[at]:
            if start in tried or start.alone or not row_start(lines[at].text):
                continue
            chain = [start]
            while step := _next(inner, chain[-1]):
                chain.append(step)
            tried.update(chain)
            if len(chain) > 1 and (all(each.wide for each in chain[:3]) or _takes_up(chain, lines, left_ends)):
                yield chain
                at = chain[-1].line
                break
        at += 1


def _takes_up(chain: list[_Inner], lines: list[TextLine], left_ends: set[int]) -> bool:
    """With single spaces, “1 Gain 2 coins” must not be cut: the numbers have to start where the left column ends."""
    low = chain[0].span.low
    beside = (row_start(line.text) for line in lines[chain[0].line : chain[-1].line + 2])
    return bool({low - 1, low - 5} & left_ends) and all(lead.spans[0].low != low for lead in beside if lead)


def _next(inner: list[list[_Inner]], last: _Inner) -> _Inner | None:
    for line in inner[last.line + 1 : last.line + 1 + _REACH]:
        for each in line:
            aligned = abs(each.offset - last.offset) < 4
            if follows(last.span, each.span) and (aligned or (not each.alone and (each.wide or not last.wide))):
                return each
    return None
