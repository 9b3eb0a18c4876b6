"""Which columns of a grid hold the numbers that are rolled on, and which results belong to them."""

import re
from itertools import pairwise
from typing import NamedTuple

from rfyd.importing.assembly.die_inference import die_in
from rfyd.importing.assembly.headings import is_roll_heading
from rfyd.importing.parsing.blocks import GridLine
from rfyd.importing.parsing.markup import plain
from rfyd.importing.parsing.spans import NO_NUMBER, Spans, has_ranges, read_spans, share_in_sequence
from rfyd.importing.report import ImportReport, Place
from rfyd.names import fold

_WEIGHT_HEADING = re.compile(r"(?:weights?|weighting|wt|chances?|freq(?:uency)?|prob(?:ability)?|odds|percent)\W*")
_AMOUNT = re.compile(r"[x×]?[\d.,/][\d.,/eE+-]* ?[%x×]?|\d+[ -]in[ -]\d+")
_BOUNDS = re.compile(r"(?:\w+[ _])?(?:min(?:imum)?|low(?:er)?|from|start)\b.*\|.*(?:max|high|upper|to|end).*")


class ColumnGroup(NamedTuple):
    """Columns that belong together: one or more of numbers, and their results."""

    keys: list[int]
    results: list[int]
    weighted: bool = False


class _Numbers(NamedTuple):
    """A column that mostly holds numbers."""

    heading: str
    spans: list[Spans]
    running: bool  # they follow one another, or their heading names a die
    ranged: bool

    @property
    def lows(self) -> list[int]:
        return [each[0].low for each in self.spans]

    @property
    def top(self) -> int:
        highs = {each[-1].high for each in self.spans}
        return 100 if {0, 99} <= highs else max(highs, default=0)  # a spreadsheet saves 00 as 0

    @property
    def may_be_rolls(self) -> bool:
        return not self.heading or is_roll_heading(self.heading)


def is_weight_heading(cell: str) -> bool:
    return len(cell) < 50 and bool(_WEIGHT_HEADING.fullmatch(fold(plain(cell))))


def column_groups(lines: list[GridLine], report: ImportReport) -> list[ColumnGroup]:
    """Empty where the grid has no numbers to roll on."""
    filled = {at: cells for at in range(len(lines[0].cells)) if any(cells := [line.cells[at] for line in lines])}
    alone = [len(line.filled()) == 1 for line in lines]  # a title or a wrapped line says nothing of its column
    columns = list(filled)
    top = next((row for row, line in enumerate(lines) if read_spans(line.cells[columns[0]])), len(lines))
    # Beside other results, the “1d4” above a “1” is an amount, and heads nothing.
    tops = {at: top if at - 1 in filled and "".join(filled[at - 1][top : top + 1]) else len(lines) for at in columns}
    if all(lines[0].cells) and any(die_in(cell)[0] for cell in lines[0].cells[1:]):
        tops[columns[0]] = 1
    numbers = {at: found for at, cells in filled.items() if (found := _numbers(cells, alone, tops[at]))}
    if len(columns) < 2 or not numbers:
        return []
    weights = [
        at for at, each in numbers.items() if is_weight_heading(each.heading) and not (each.ranged and each.running)
    ]
    keys = _key_columns({at: each for at, each in numbers.items() if at not in weights}, columns)
    # Beside a die, a column called “Weight” is how heavy the thing is.
    rolls = any(numbers[at].ranged or re.search(r"d\d|d%|roll", fold(numbers[at].heading)) for at in keys)
    if weights and (report.option("numbers") == "weights" or not (report.option("numbers") or rolls)):
        report.choose("numbers", "weights", ("ranges", "none"), f"Column {weights[0] + 1} was read as weights")
        return [group._replace(weighted=True) for group in _grouped(weights, [at for at in columns if at not in keys])]
    last = numbers.get(columns[-1])
    # Nobody writes a row's roll after its text and out of order.
    bare = last and not (last.heading or last.ranged) and len(last.spans) == sum(map(bool, filled[columns[-1]]))
    if last and bare and keys == columns[-1:] and last.lows != sorted(set(last.lows)):
        message, where = "The numbers were read as weights", Place(lines[-1].number)
        if report.guess("numbers", "weights", ("ranges", "none"), message, where) == "weights":
            return [ColumnGroup(keys, columns[:-1], weighted=True)]
    return _grouped(keys or weights or list(numbers)[: bool(report.option("numbers"))], columns)


def _numbers(cells: list[str], alone: list[bool], top: int) -> _Numbers | None:
    read = [read_spans(cell) for cell in cells]
    found = [spans for spans in read if spans]
    first = next((row for row, spans in enumerate(read) if spans), len(cells))
    weights = next(filter(is_weight_heading, cells[:10]), "")
    if all(re.fullmatch(r"0[.,]\d+|", cell) for cell in cells):
        weights = "Chance"  # shares of one, with no heading
    heading = plain((weights or next(filter(None, reversed(cells[: min(first, top)])), ""))[:200])
    in_order = share_in_sequence(found) >= 0.5
    others = sum(not (read[row] or alone[row] or NO_NUMBER.fullmatch(cells[row])) for row in range(first, len(cells)))
    if weights and _are_amounts([cell for cell, lone in zip(cells, alone, strict=True) if cell and not lone]):
        return _Numbers(heading, found, in_order, has_ranges(found) and "-" in "".join(cells).replace("–", "-"))
    if len(found) > others or (in_order and (is_roll_heading(heading) or len(found) > max(others / 3, 3))):
        return _Numbers(heading, found, in_order or bool(die_in(heading)[0]), has_ranges(found))
    return None


def _are_amounts(cells: list[str]) -> bool:
    """A column headed “Odds” may as well hold words, with a “50/50” among them."""
    amounts = sum(bool(_AMOUNT.fullmatch(cell)) for cell in cells)
    return amounts > 0 and 2 * amounts >= sum(not is_weight_heading(cell) for cell in cells)


def _key_columns(numbers: dict[int, _Numbers], columns: list[int]) -> list[int]:
    """Of the columns that hold numbers, those that are rolled on. The others are results, such as a price."""
    for left, right in pairwise(columns):
        if left in numbers and right in numbers and len(columns) > 2 and _are_bounds(numbers[left], numbers[right]):
            return [left, right]
    signs = {at: each.running + (each.may_be_rolls or each.ranged) + (at == columns[0]) for at, each in numbers.items()}
    likely = [at for at in numbers if signs[at] > 1]
    # A first column that is not in sequence, and is headed “Number”, may be the number of monsters met.
    first = min(likely, key=lambda at: not numbers[at].running and numbers[at].heading != "", default=None)
    if first is None:
        # No column is in sequence. Lone numbers beside a single column of words may still be weights.
        return [at for at, each in numbers.items() if len(columns) == 2 and each.may_be_rolls]
    keys, main = [first], numbers[first]
    for before, at in pairwise(columns):
        if not (column := numbers.get(at)) or at <= first:
            continue
        like_first = at != columns[-1] and (column.may_be_rolls or column.heading == main.heading)
        if before in keys:  # another range column, or the second die of a d66
            second_die = like_first and len(keys) == 1 and column.top < 10 and len(set(column.lows)) < len(column.lows)
            own_die = at != columns[-1] and bool(die_in(column.heading)[0])
            wanted = column.running and (second_die or own_die or (column.ranged and column.top == main.top))
        else:  # another table, or more of this one, down or across
            across = len({right - left for left, right in zip(main.lows, column.lows, strict=False)}) == 1
            wanted = like_first and (column.running or across)
        if wanted:
            keys.append(at)
    return keys


def _are_bounds(left: _Numbers, right: _Numbers) -> bool:
    if die_in(left.heading)[0] and die_in(right.heading)[0]:
        return False
    if left.ranged or right.ranged or left.lows == right.lows:
        return bool(left.lows == right.lows and _BOUNDS.fullmatch(fold(f"{left.heading}|{right.heading}")))
    meeting = sum(low == high + 1 for low, high in zip(left.lows[1:], right.lows, strict=False))
    named = left.lows[0] < 12 and _BOUNDS.fullmatch(fold(f"{left.heading}|{right.heading}"))
    return bool(named) or (left.lows[0] < 4 and 4 * meeting >= 3 * (len(left.lows) - 1) > 0)


def _grouped(keys: list[int], columns: list[int]) -> list[ColumnGroup]:
    """Results stand to the right of their numbers, unless the numbers come last."""
    if not keys:
        return []
    numbers_last = columns[-1] in keys
    groups = [ColumnGroup([], [])]
    for at in reversed(columns) if numbers_last else columns:
        if at in keys and groups[-1].keys and groups[-1].results:
            groups.append(ColumnGroup([], []))
        (groups[-1].keys if at in keys else groups[-1].results).append(at)
    return sorted(ColumnGroup(sorted(group.keys), sorted(group.results)) for group in groups if group.results)


def as_one_column(lines: list[GridLine], left: int, right: int) -> list[GridLine] | None:
    """The lines with two columns written as one, where those are a range's two ends, or the two dice of a d66."""
    pairs = [(read_spans(line.cells[left]), read_spans(line.cells[right])) for line in lines]
    seconds = [second for _, second in pairs if second]
    both = [(first[0], second[0]) for first, second in pairs if first and second]
    lone = not has_ranges([spans for pair in pairs for spans in pair if spans])
    dice = sum(bool(die_in(plain(line.cells[at]))[0]) for line in lines[:3] for at in (left, right))
    if lone and dice < 2 and all(first.low <= second.low for first, second in both):
        sign = "-"
    elif all(1 <= span.low <= span.high <= 9 for pair in both for span in pair) and len(set(seconds)) < len(seconds):
        sign = ";"
    else:
        return None
    merged, carried = [], ""
    for line, (first, second) in zip(lines, pairs, strict=True):
        cells = list(line.cells)
        carried = "-".join(map(str, first[0][: 1 if sign == "-" else 2])) if first else carried if sign == ";" else ""
        if second and carried:
            cells[left] = f"{carried}{sign}{'-'.join(map(str, second[0][: 1 if sign == '-' else 2]))}"
        elif not first and cells[left] and cells[right]:
            cells[left] = "Roll"
        cells[right] = ""
        merged.append(GridLine(line.number, cells))
    return merged
