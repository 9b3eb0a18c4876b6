"""A table as it was found in a note, a sheet or pasted text: its cells as written, with no die or ranges yet."""

from dataclasses import dataclass, field
from typing import Literal

from rfyd.importing.parsing.blocks import GridLine
from rfyd.importing.parsing.spans import Span, Spans
from rfyd.importing.preview import Doubt
from rfyd.importing.report import Place


@dataclass(slots=True)
class RawRow:
    where: Place
    key: str  # its number or weight, as written
    spans: Spans
    cells: list[str]


@dataclass(eq=False)
class RawTable:
    where: Place  # of its first row
    kind: Literal["numbered", "weighted", "list"] = "numbered"
    rows: list[RawRow] = field(default_factory=list)
    title: str = ""
    key_label: str = ""  # the heading over its numbers
    labels: list[str] = field(default_factory=list)  # the headings over its results
    die: str = ""  # as the file states it
    variant: str = ""  # added to its name, to tell it from another
    group: str = ""
    aliases: list[str] = field(default_factory=list)
    shares_title: bool = False
    in_note: bool = False  # Markdown, where [[Name]] is a link
    rolled_by_cell: bool = False  # its note rolls single columns of it
    is_record: bool = False  # its columns are the fields of one result
    headings: list[str] = field(default_factory=list)  # every cell of its title and header
    other_lines: list[GridLine] = field(default_factory=list)  # what it took from its headings and wrapped lines
    doubts: list[Doubt] = field(default_factory=list)

    def spans(self) -> list[Span]:
        return [span for row in self.rows for span in row.spans]

    def lines(self) -> list[tuple[int, list[str]]]:
        """What it took from each line."""
        return [*self.other_lines, *((row.where.line, [row.key, *row.cells]) for row in self.rows)]

    def take_heading(self, number: int, *texts: str) -> None:
        self.headings += filter(None, texts)
        self.take(number, *texts)

    def take(self, number: int, *texts: str) -> None:
        self.other_lines.append(GridLine(number, list(texts)))
