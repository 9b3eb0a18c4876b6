"""A table starts ticked only where its file says that it is rolled on. Most lists and grids in a note are not."""

import re
from itertools import pairwise

from rfyd.importing.assembly.die_inference import as_digits, die_in
from rfyd.importing.assembly.headings import is_roll_heading
from rfyd.importing.assembly.raw_tables import RawTable
from rfyd.importing.parsing.markup import plain
from rfyd.importing.parsing.spans import read_spans, share_in_sequence
from rfyd.importing.preview import Doubt
from rfyd.importing.report import ImportReport
from rfyd.names import fold, shorten

_SHORTEST_OFFERED = {"numbered": 6, "list": 10}  # rows, among prose
_COUNTS = ("#", "no", "no.", "nr", "num", "number", "index", "id")
_LOOKED_UP = re.compile(r"\b(?:le?ve?l|hd|hit dice|cr|xp|rank|tier|step|version|page|dc|ac)\b", re.IGNORECASE)
_NO_ENTRY = re.compile(r"\[[ xX]\] .*|!?\[.*[\])]|[*_]*\w[\w ]{0,20}[*_]*::?[*_]*(?: .*)?|\w+://\S+")
_ROW_INSIDE = re.compile(r"(?<!\S)(\d{1,3}(?:[-–]\d{1,3})?)[.):]? [A-Z][a-z]")
_CODE = re.compile(r"[{;]$|^\}|^[\w.-]+ ?= ?\S|^(?://|</?\w+[ >]|\w+://)")


def is_offered(raw: RawTable, report: ImportReport, *, among_prose: bool = False, in_note: bool = False) -> bool:
    """False for a chart of figures, and in a note for a few bullets or a list of tasks, links or fields."""
    if _is_stated(raw) or report.option("lists") == "all":
        return True
    cells = [cell[:500] for row in raw.rows[:200] for cell in row.cells if cell]
    is_chart = len(cells) > min(len(raw.rows), 200) and not any(map(str.isalpha, "".join(cells).replace("d", "")))
    is_form = raw.kind == "list" and 2 * sum(bool(_NO_ENTRY.fullmatch(cell)) for cell in cells) > len(cells)
    is_short = len(raw.rows) < _SHORTEST_OFFERED[raw.kind]
    if is_chart or _LOOKED_UP.search(raw.key_label) or (in_note and is_form) or (among_prose and is_short):
        report.choose("lists", "numbered", ("all",), "Lists and tables with no sign of a roll were left out", raw.where)
        return False
    return True


def ask_for_evidence(raws: list[RawTable], report: ImportReport, *, is_whole_file: bool) -> None:
    """Doubts each table that has no die, ranges or weights, unless the file is that one list."""
    for raw in filter(_holds_other_rolls, raws):
        _doubt(raw, report, "its results hold numbers that run in sequence. If those are rolls, point at them.")
    for raw in (raw for raw in raws if not _is_stated(raw) and report.option("lists") != "all"):
        label = plain(raw.key_label)
        if label and raw.spans() and not is_roll_heading(label):
            _doubt(raw, report, f"its numbers are headed “{shorten(label)}”, so it may be no random table.")
        elif not (is_whole_file and len(raws) == 1):
            _doubt(raw, report, "it has no die, ranges or weights, so it may be no random table.")
        elif raw.kind == "list" and _is_running_text([cell[:500] for row in raw.rows[:200] for cell in row.cells]):
            _doubt(raw, report, "this reads like running text or code, so it may be no random table.")


def _doubt(raw: RawTable, report: ImportReport, message: str) -> None:
    raw.doubts.append(Doubt(report.sentence(raw.where, message), changes_roll=True))


def _is_stated(raw: RawTable) -> bool:
    """A block id is how Dice Roller marks a table. The coverage of ranges is checked later."""
    if raw.die or die_in(plain(raw.title))[0] or raw.kind == "weighted" or any("^" in alias for alias in raw.aliases):
        return True
    label, spans = plain(raw.key_label), raw.spans()
    if not spans or _LOOKED_UP.search(label):
        return False
    says_rolls = is_roll_heading(label) and fold(label) not in _COUNTS
    ranged = any(span.low < span.high for span in spans) or (len(spans) > 15 and bool(as_digits(spans)))
    return says_rolls or (ranged and (not label or any(map(str.isalpha, "".join(raw.rows[-1].cells)))))


def _holds_other_rolls(raw: RawTable) -> bool:
    """As “Ash 1 Elk” above “Oak 2 Boar” does."""
    found = [_ROW_INSIDE.search(" ".join(row.cells)[:200]) for row in raw.rows[:200]]
    column = [spans for each in found if each and (spans := read_spans(each[1]))]
    return 2 * len(column) > len(found) and column[0][0].low <= 1 and share_in_sequence(column) == 1


def _is_running_text(lines: list[str]) -> bool:
    wrapped = sum(
        len(above) > 55 and above[-1] not in ".!?" and below[:1].islower() for above, below in pairwise(lines)
    )
    wrapped *= not all(line[:1].islower() for line in lines)
    odd = wrapped + sum(len(line) > 400 or bool(_CODE.search(line)) for line in lines)
    return len(lines) < 2 or 6 * odd > len(lines)
