"""The numbers in front of a row, in every way that people write them."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rfyd.names import one_line

DASHES = "-−–—‐‑‒―﹘﹣－"
FACES = str.maketrans({face: str(pips) for pips, face in enumerate("⚀⚁⚂⚃⚄⚅", 1)})
_PLAIN = FACES | str.maketrans(dict.fromkeys(DASHES, "-") | dict.fromkeys("*_`\\\u200b\u200e\u200f\ufeff\u2060", ""))
NO_NUMBER = re.compile(r"[\W_]*|n/?a", re.IGNORECASE)
_CLEAN = re.compile(r"([1-9][0-9]{0,6})(?:[-–]([1-9][0-9]{0,6}))?")
_DIGIT = re.compile(r"[\d⚀-⚅]")
_WORDS = re.compile(r"(?:[A-Za-z]+ ){3}")
_TAGS = re.compile(r"<sup>[^<>]*</sup>|</?[a-z]+[^<>]*>|[†‡¹²³⁴]")  # a raised number marks a footnote
_N = r"([+-]?\d{1,7})"
_SINGLE = re.compile(rf"(?:nat(?:ural)? )?{_N}(?:[.,]00?)? ?%?")
_RANGE = re.compile(rf"{_N} ?(?:-{{1,3}}?|->|→|to|\.\.\.?|[…~～〜]|thru|through|bis|à|al?|tot|до) ?{_N} ?(%|\+)?")
_UP = re.compile(rf"{_N} ?(?:%?\+|(?:or|and|&) (?:more|higher|above|over|up|greater|better))|(?:≥|>=|(>)) ?{_N}")
_DOWN = re.compile(rf"{_N} ?(?:-|(?:or|and|&) (?:less|lower|below|under|fewer))|(?:≤|<=|up to|(<)) ?{_N}")
_DIGITS = re.compile(r"[1-9](?:-[1-9])?(?: ?[;.:] ?[1-9](?:-[1-9])?){1,2}")
_SEVERAL = re.compile(r" ?(?:,|/|&| or | and ) ?")
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_NAMED_DATE = re.compile(r"(\d\d?)(?:-|\. ?)([a-z]{3})|([a-z]{3})-(\d\d)")
_LOCAL_DATE = re.compile(r"(\d\d?)[/.](\d\d?)[/.]20(\d\d)")
_ISO_DATE = re.compile(r"\d\d(\d\d)-(0[1-9]|1[0-2])-(\d\d)(?: 00:00:00)?")


class Span(NamedTuple):
    low: int
    high: int
    open: str = ""  # "up" for 10+, "down" for 2 or less
    year: int | None = None  # set where a spreadsheet had turned the range into a date


Spans = tuple[Span, ...]


@lru_cache(maxsize=2**17)  # finding a table's layout looks at each cell several times
def read_spans(cell: str) -> Spans:
    """Empty if the cell is no number or range. `1, 3` and `1-2;5-6` give several."""
    if clean := _CLEAN.fullmatch(cell):
        return (Span(int(clean[1]), int(clean[2] or clean[1])),)
    if len(cell) > 80 or _WORDS.match(cell) or not _DIGIT.search(cell):
        return ()
    text = _TAGS.sub("", cell.lower()).replace("&ndash;", "-").replace("&nbsp;", " ").translate(_PLAIN)
    text = one_line(text).lstrip("'#([=\"").rstrip('.:)]"')
    if span := _one(text):
        return (span,)
    if _DIGITS.fullmatch(text):
        return digits([(int(part.strip()[0]), int(part.strip()[-1])) for part in re.split("[;.:]", text)])
    several = [_one(part) for part in _SEVERAL.split(text)]
    spans = [span for span in several if span and span.low <= span.high]
    return _merged(spans) if len(spans) == len(several) else ()


def _one(text: str) -> Span | None:
    if found := _SINGLE.fullmatch(text):
        number = _number(found[1])
        return Span(number, number)
    if found := _RANGE.fullmatch(text):
        low, high = int(found[1]), _number(found[2])
        if low >= 0 > high:
            high = -high  # 1--4, as a typewriter has it
        if high == 0 < low < 10:
            high = 10  # 9-0 on a d10
        return Span(low, high, "up" if found[3] == "+" else "")
    for pattern, side, step in ((_UP, "up", 1), (_DOWN, "down", -1)):
        if found := pattern.fullmatch(text):
            number = int(found[1] or found[3]) + (step if found[2] else 0)
            return Span(number, number, side)
    if (found := _NAMED_DATE.fullmatch(text)) and (month := found[2] or found[3]) in _MONTHS:
        low, high = sorted((_MONTHS.index(month) + 1, int(found[1] or found[4])))
        return Span(low, high, year=0)
    if found := _LOCAL_DATE.fullmatch(text):
        low, high = sorted((int(found[1]), int(found[2])))
        return Span(low, high, year=int(found[3]) if low == 1 else 0)
    if found := _ISO_DATE.fullmatch(text):
        low, high = sorted((int(found[2]), int(found[3])))
        return Span(low, high, year=int(found[1]) if found[3] == "01" else 0)
    return None


def _number(text: str) -> int:
    return 10 ** len(text) if text in ("00", "000", "0000") else int(text)


def digits(places: list[tuple[int, int]]) -> Spans:
    """The totals of dice that are read as digits: tens 1–2 and ones 5–6 are 15–16 and 25–26."""
    starts = [0]
    for low, high in places[:-1]:
        starts = [(start + digit) * 10 for start in starts for digit in range(low, high + 1)]
    return tuple(Span(start + places[-1][0], start + places[-1][1]) for start in starts)


def _merged(spans: list[Span]) -> Spans:
    merged = spans[:1]
    for span in spans[1:]:
        if span.low == merged[-1].high + 1:
            merged[-1] = span._replace(low=merged[-1].low)
        else:
            merged.append(span)
    return tuple(merged)


def has_ranges(column: list[Spans]) -> bool:
    return any(len(spans) > 1 or spans[0].low != spans[0].high or spans[0].open for spans in column)


def follows(before: Span, after: Span) -> bool:
    """Whether `after` starts where `before` stops: 5 then 6, 16 then 21 on a d66, or 9 then 0 on a d10."""
    high, low = before.high, after.low
    if low == high + 1 or (high, low) in ((9, 0), (100, 1), (99, 0)):
        return (high, low) != (100, 1) or before.low == 100
    if high > 10 and high % 10 in (4, 6, 8) and low == high - high % 10 + 11:
        return True
    return high > 100 and high % 100 == 66 and low == high + 45


def share_in_sequence(column: list[Spans]) -> float:
    """The share of a column's numbers that follow their neighbour, in the order that suits them best."""
    steps = list(pairwise(column))
    if not steps:
        return 0
    rising = [
        after[0].low == before[-1].high + 1 or follows(before[-1], after[0]) or follows(before[0], after[0])
        for before, after in steps
    ]
    restarts = sum(was and after[0].low <= 1 for was, (_, after) in zip(rising, steps[1:], strict=False))
    share = sum(rising) / max(len(steps) - min(restarts, sum(rising) // 2), 1)
    ordered = sorted(span[:2] for spans in column for span in spans) if share < 1 else []
    if ordered and len(set(ordered)) == len(ordered):
        spans = [Span(*bounds) for bounds in ordered]
        return max(share, sum(map(follows, spans, spans[1:])) / (len(spans) - 1))
    return share
