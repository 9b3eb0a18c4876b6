"""Which lines of pasted text are rows. A wrapped line or a page's foot may start with a number too: the order tells."""

from collections.abc import Sequence
from typing import TypeAlias

from rfyd.importing.assembly.dice import STANDARD
from rfyd.importing.assembly.die_inference import die_in
from rfyd.importing.assembly.headings import is_title
from rfyd.importing.layout.text_lines import RowStart, cut_short, row_start
from rfyd.importing.parsing.blocks import TextLine
from rfyd.importing.parsing.spans import follows, share_in_sequence

_LOOK_AHEAD = 4

Run: TypeAlias = list[tuple[int, RowStart]]  # one table's rows, each with the index of its line


def runs_in(lines: list[TextLine]) -> list[Run]:
    leads = [(at, lead) for at, line in enumerate(lines) if (lead := row_start(line.text))]
    runs: list[Run] = []
    for index, (at, lead) in enumerate(leads):
        ahead = [each for _, each in leads[index + 1 : index + 1 + _LOOK_AHEAD]]
        if lead.is_range and _is_row_and_number(lead, ahead, runs[-1] if runs else []):
            lead = cut_short(lead.key, lead.indent) or lead
        if not runs:
            if _distance(lead, ahead) < _LOOK_AHEAD or lead.is_range or (ahead and lead.spans[0].low == 1):
                runs.append([(at, lead)])
        elif _is_row(runs[-1], lead, ahead):
            if _starts_anew(runs[-1], lead, ahead, lines[max(at - 2, runs[-1][-1][0] + 1) : at]):
                runs.append([])
            runs[-1].append((at, lead))
    return [run for run in runs if len(run) > 1 or (len(lines) < 4 and run[0][1].is_range)]


def is_table(run: Run, lines: list[TextLine], among_prose: bool) -> bool:
    """Entries such as “2 rings” and “3 pearls”, or “2 of Cups” and “3 of Cups”, do not make a numbered table."""
    column = [lead.spans for _, lead in run]
    marked = any(lead.is_range or lead.mark for _, lead in run)
    from_one = column[0][0].low <= 1 and (len(run) > 2 or not among_prose)
    if marked and not among_prose:
        return True
    if not (marked or from_one) and len({lines[at].text[lead.start :] for at, lead in run if lead.initial}) == 1:
        return False
    return (from_one or len(run) > (1 if marked else 3)) and share_in_sequence(column) >= 0.5


def _distance(lead: RowStart, ahead: Sequence[RowStart]) -> int:
    """How many numbered lines come before the one that follows on from `lead`."""
    return next((n for n, each in enumerate(ahead) if follows(lead.spans[-1], each.spans[0])), _LOOK_AHEAD)


def _is_row_and_number(lead: RowStart, ahead: list[RowStart], run: Run) -> bool:
    """Whether “2 - 5 wolves” is row 2: the next row is 3, or a dash follows the number in the rows before."""
    if ahead and ahead[0].spans[0].low == lead.spans[0].low + 1:
        return True
    return len(run) > 1 and not lead.dashed and all(each.dashed for _, each in run[-3:])


def _is_row(run: Run, lead: RowStart, ahead: list[RowStart]) -> bool:
    last = run[-1][1]
    goes_on, resumes = _distance(lead, ahead), _distance(last, ahead)
    if follows(last.spans[-1], lead.spans[0]) or follows(last.spans[0], lead.spans[0]):
        rival = resumes == 0 and not _alike(last, lead) and _alike(last, ahead[0])
        page_number = last.initial and not lead.initial and goes_on == _LOOK_AHEAD and not (lead.is_range or lead.mark)
        return not rival and not page_number
    if goes_on < _LOOK_AHEAD and goes_on <= resumes:
        return _alike(last, lead) or _alike(lead, ahead[goes_on])
    # It fits neither neighbour. It is a row, after a gap or in an overlap, if it is set like one.
    low, high = lead.spans[0].low, last.spans[-1].high
    after_gap = resumes == _LOOK_AHEAD and (low <= 2 * high + 5 or low in STANDARD)
    fits = lead.is_range or bool(lead.mark) or (last.spans[0].low <= low and (low <= high or after_gap))
    return (lead.is_range and not lead.initial.islower()) or (fits and _alike(last, lead))


def _starts_anew(run: Run, lead: RowStart, ahead: list[RowStart], above: list[TextLine]) -> bool:
    last, low = run[-1][1], lead.spans[0].low
    if any(die_in(line.text)[0] and is_title(line.text.strip()) and _names_a_die(line.text) for line in above):
        return not follows(last.spans[-1], lead.spans[0])
    goes_back = low <= max(run[0][1].spans[0].low, 3) and low < last.spans[0].low
    return goes_back and not follows(last.spans[-1], lead.spans[0]) and _distance(lead, ahead) < _LOOK_AHEAD


def _names_a_die(text: str) -> bool:
    return die_in(text)[1][:1].isupper()  # “d6 Omens”, and not a wrapped “1d6 days later”


def _alike(one: RowStart, other: RowStart) -> bool:
    """Whether two lines are set in the same way."""
    same_case = bool(one.mark) or one.initial.islower() >= other.initial.islower()
    same_start = bool(one.initial) == bool(other.initial) and same_case
    return one.mark == other.mark and abs(one.indent - other.indent) <= 3 and same_start
