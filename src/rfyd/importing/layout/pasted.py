"""Text pasted from a PDF or a web page: which lines are rows, which are wrapped, and which are the page's own."""

import re
from collections import Counter
from collections.abc import Iterator

from rfyd.importing.assembly.dice import totals
from rfyd.importing.assembly.die_inference import die_in
from rfyd.importing.assembly.headings import is_roll_heading, is_title
from rfyd.importing.assembly.raw_tables import RawRow, RawTable
from rfyd.importing.layout.continuations import joined
from rfyd.importing.layout.grid import WRAPPED, read_grid
from rfyd.importing.layout.row_detection import Run, is_table, runs_in
from rfyd.importing.layout.text_lines import RowStart, columns_of, row_start, unfolded
from rfyd.importing.parsing.blocks import GridLine, TextLine
from rfyd.importing.parsing.markup import plain
from rfyd.importing.report import ImportReport, Place

_GAP = re.compile(r"\s{2,}")
_MARGIN_LABEL = re.compile(r"(?<=\S)\s{8,}([A-Z][A-Z ]{1,30}|\d{1,3})$")
_PAGE_FURNITURE = re.compile(
    r"(?:[Pp]age )?\W{0,2}\d{1,4}(?: of \d+)?\W{0,2}|[^a-z]*[A-Z]{3}[^a-z]*|.*\S\s{6,}\d{1,4}|\W+"
    r"|(?:\d{1,4}\W+)?(?i:chapter|part|appendix) \w{1,4} ?[|:•·–—].*"
)
_BARE_DIE = re.compile(r"\d{0,2}[dD](?:\d{1,4}|%)")
_UNFINISHED = re.compile(r"(?:[,;:(-]|\b(?:an?|the|of|to|and|or|in|with|for|by|from|that|is|on|at))$")


def read_pasted(lines: list[TextLine], report: ImportReport, *, among_prose: bool = False) -> list[RawTable]:
    """Empty where the lines have no numbered rows. `among_prose` asks for better proof."""
    if not any(row_start(line.text) for line in lines):
        return []
    lines = [TextLine(number, text.replace("\f", "").expandtabs().rstrip()) for number, text in lines]
    readers = [_Reader(unfolded(column), report) for column in columns_of(lines, report)]
    if not any(is_table(run, reader.lines, among_prose) for reader in readers for run in reader.runs):
        return []
    whole = joined(sorted((raw for reader in readers for raw in reader.tables()), key=lambda raw: raw.where), report)
    return [each for raw in whole for each in _in_cells(raw, report)]


class _Reader:
    def __init__(self, lines: list[TextLine], report: ImportReport) -> None:
        self.lines, self.report = lines, report
        self.runs = runs_in(lines)

    def tables(self) -> Iterator[RawTable]:
        done, group = 0, ""
        for index, run in enumerate(self.runs):
            raw = self.started(self.lines[done : run[0][0]], run)
            group = raw.group = raw.group or group
            stop = self.runs[index + 1][0][0] if index + 1 < len(self.runs) else len(self.lines)
            done = self.add_rows(raw, run, stop)
            yield raw

    def add_rows(self, raw: RawTable, run: Run, stop: int) -> int:
        """Returns the index of the first line after them."""
        ends = [at for at, _ in run[1:]]
        last_lines = [self.lines[end - 1].text or self.lines[end - 2].text for end in ends]
        sentences = 2 * sum(text.endswith((".", "!", "?")) for text in last_lines) > len(last_lines)
        ends.append(self.end_of(*run[-1], stop, sentences))
        for (at, lead), end in zip(run, ends, strict=True):
            self.add_row(raw, at, lead, self.lines[at + 1 : end])
        return ends[-1]

    def end_of(self, at: int, lead: RowStart, stop: int, sentences: bool) -> int:
        """Where a table's last row ends, and what follows the table begins."""
        text, end = self.lines[at].text[lead.start :], at + 1
        for index in range(at + 1, stop):
            line = self.lines[index].text
            if not line:
                continue
            indent = len(line) - len(line.lstrip())
            hanging = abs(indent - lead.start) <= 1 and indent > lead.indent + 1
            open_ended = _UNFINISHED.search(text[-10:]) or (sentences and not text.endswith(tuple('.!?)”"')))
            heading = die_in(line)[0] and index == stop - 1
            runs_over = index == end and (line.lstrip()[0].islower() or open_ended) and not heading
            if text and (not (hanging or runs_over) or _PAGE_FURNITURE.fullmatch(line.strip()[:200])):
                break
            text, end = line, index + 1
        return end

    def add_row(self, raw: RawTable, at: int, lead: RowStart, below: list[TextLine]) -> None:
        number, line = self.lines[at]
        parts = [line[lead.start :]] if line[lead.start :] else []
        for each, words in ((each, text.strip()) for each, text in below if text):
            first, _, rest = words.partition(" ")
            heading = _BARE_DIE.fullmatch(first) and (words.istitle() or (first[0] == "d" and rest.istitle()))
            if parts and (heading or (_PAGE_FURNITURE.fullmatch(words[:200]) and not parts[0].isupper())):
                continue
            is_new = len(below) > 6  # so many lines may as well be another list
            ask = self.report.guess if is_new else self.report.choose
            if not parts or ask("wrapped", "join", ("drop",), WRAPPED, Place(number if is_new else each)) == "join":
                raw.take(each, words)
                if parts and re.search(r"[a-z][-\u00ad]$", parts[-1][-2:]) and words[0].islower():
                    self.report.notice(Place(each), f"joined the broken word “{parts[-1].split()[-1]}{first}”.")
                    words = parts.pop()[:-1] + words
                parts.append(words)
        raw.rows.append(RawRow(Place(number), lead.key, lead.spans, [" ".join(parts)]))

    def started(self, above: list[TextLine], run: Run) -> RawTable:
        """A table with the header, title and section that the lines above it give."""
        top, lead = run[0]
        raw = RawTable(Place(self.lines[top].number))
        above = [line for line in above if re.search(r"\w", line.text)]
        words, nearest = plain(above[-1].text) if above else "", above[-5:]
        die, rest = die_in(words)
        if len(above) > 1 and is_title(words) and is_roll_heading(above[-2].text):  # a header with a cell on each line
            raw.labels, raw.die = [above.pop().text], die_in(plain(above.pop().text))[0]
        elif above and len(words) <= 80 and is_roll_heading(words.split()[0] if words else ""):
            cells = _GAP.split(above.pop().text.strip())
            label = rest if die else words.partition(" ")[2]
            raw.die, raw.labels = die, cells[1:] if len(cells) > 1 else [label]
            if die and len(cells) == 1 and len(rest.split()) > 1:
                raw.title = rest
        elif above and len(_GAP.split(above[-1].text.strip())) > 2 and _GAP.search(self.lines[top].text, lead.start):
            raw.labels = _GAP.split(above.pop().text.strip())
        for line in reversed(above[-3:]):
            text = line.text.strip()
            if is_title(text) and not text[0].islower() and not (line is not above[-1] and text[-1].isdigit()):
                if line is above[-1] or not raw.title:
                    named = raw.title or (raw.die and len(raw.labels) == 1 and self.lines[top - 2].text == "")
                    raw.group, raw.title = (text, raw.title) if named else ("", text.rstrip(":"))
                    above.remove(line)
                break
            said = die_in(text)[0]
            if said and not raw.die and run[-1][1].spans[-1].high in totals(said)[-1:]:
                raw.die = said  # “Roll 2d6 for the weather.”
        for line in sorted(set(nearest) - set(above)):
            raw.take_heading(*line)
        return raw


def _in_cells(raw: RawTable, report: ImportReport) -> list[RawTable]:
    """Rows that all have the same cells, with wide gaps between them, are a grid."""
    texts = [entry.cells[0] for entry in raw.rows]
    rows = list(map(_GAP.split, texts))
    width, count = Counter(map(len, rows)).most_common(1)[0]
    labels = raw.labels if len(raw.labels) > 1 else " ".join(raw.labels).split()
    if width == 1 and 1 < len(labels) == min(map(len, map(str.split, texts))) and all(map(str.istitle, texts)):
        message = "Each row was read as one result, though it may be columns with single spaces between them"
        if report.guess("columns", "joined", ("split",), message, raw.where) == "split":
            rows, width, count, raw.title = [text.split() for text in texts], len(labels), len(texts), ""
    if width == 1 or 5 * count < 4 * len(rows):
        for row in raw.rows:
            row.cells[0] = _MARGIN_LABEL.sub("", row.cells[0]) if "   " in row.cells[0] else row.cells[0]
        raw.labels = [" ".join(raw.labels)]
        return [raw]
    header = labels if len(labels) == width + 1 else [raw.die or "Roll", *labels] if len(labels) == width else []
    lines = [GridLine(raw.where.line, header or [raw.die or "Roll"])]
    for row, cells in zip(raw.rows, rows, strict=True):
        lines.append(GridLine(row.where.line, [row.key, *cells[: width - 1], " ".join(cells[width - 1 :])]))
    found = read_grid(lines, report, has_header=True)
    for each in found:
        each.title, each.group, each.headings = raw.title, raw.group, raw.headings + each.headings
        each.other_lines += raw.other_lines
    return found
