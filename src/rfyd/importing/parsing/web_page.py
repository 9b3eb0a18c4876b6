"""HTML as blocks: a saved page, or a table inside Markdown."""

import re
from html import escape
from html.parser import HTMLParser

from rfyd.importing.limits import MAX_CELLS, MAX_COLUMNS, limit
from rfyd.importing.parsing.blocks import Block, Grid, GridLine, Heading, Item, ItemList, Prose, TextLine
from rfyd.tables.model import MAX_ROWS

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BREAKS = ("p", "div", "br", "dt", "dd", "summary", "caption", "ul", "ol", "li", *_HEADINGS)
_UNCLOSED = re.compile(r"<(?![^<>]*+>)")  # the parser would search the whole page again for each


def html_blocks(html: str, first_line: int = 1) -> list[Block]:
    html = re.sub(r"<!--.*?(?:-->|$)", lambda comment: "\n" * comment[0].count("\n"), html, flags=re.DOTALL)

    def count(tags: str) -> int:
        return len(re.findall(rf"<(?:{tags})[\s>]", html, re.IGNORECASE))

    limit(count("tr|li") - count("table"), MAX_ROWS, "rows")  # each table may have a header
    limit(count("td|th"), MAX_CELLS, "cells")
    page = _Page(first_line)
    try:
        page.feed(_UNCLOSED.sub("&lt;", html))
        page.close()
    except AssertionError:  # how the parser rejects a broken <![ section
        page.words.append(" (the rest could not be read)")
    page.end_text()
    page.end_row()
    for block in (block for block in page.blocks if isinstance(block, ItemList)):
        block.items[:] = [item for item in block.items if item.lines]
    return [block for block in page.blocks if not isinstance(block, ItemList) or block.items]


def _whole(attribute: str | None) -> int:
    return int(attribute) if attribute and re.fullmatch(r"[1-9][0-9]{0,5}", attribute) else 1


class _Page(HTMLParser):
    def __init__(self, first_line: int) -> None:
        super().__init__()
        self.lines_above = first_line - 1
        self.blocks: list[Block] = []
        self.words: list[str] = []
        self.number = first_line  # of the line where `words` start
        self.tag = ""  # the last one that opened a block
        self.hidden = False
        self.lists: list[int | None] = []  # the next item's number, for each open list
        self.items: list[Item] = []  # of the outermost one
        self.rows: list[GridLine] = []
        self.cells: list[str] | None = None  # of the open row
        self.span: tuple[int, int] | None = None  # the rows and columns of the open cell
        self.spanning: dict[int, tuple[int, str]] = {}  # a column's last row and text, where a cell spans rows
        self.copied = self.last = 0

    def next_number(self) -> int:
        """A whole page may be one line. Its parts are then counted on, so that each can be pointed at."""
        self.last = max(self.getpos()[0] + self.lines_above, self.last + (not self.lines_above))
        return self.last

    def handle_data(self, data: str) -> None:
        if not self.hidden and (self.words or data.strip()):
            self.number = self.number if self.words or self.cells is not None else self.next_number()
            self.words.append(escape(data, quote=False))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.hidden = tag in ("script", "style", "title")
        if tag in ("table", "tr") or (tag in ("td", "th") and self.cells is None):
            self.end_text()
            self.end_row()
            if tag == "table":
                self.rows, self.spanning = [], {}
            else:
                self.cells = []
                self.blocks += [] if self.rows else [Grid(self.rows)]
                self.rows.append(GridLine(self.next_number(), self.cells))
        if tag in ("td", "th"):
            self.end_text()
            self.span = _whole(dict(attrs).get("rowspan")), _whole(dict(attrs).get("colspan"))
        elif tag in _BREAKS and self.cells is not None:
            self.words.append(" ")
        elif tag in _BREAKS:
            self.end_text()
            self.open(tag, _whole(dict(attrs).get("start")))

    def handle_endtag(self, tag: str) -> None:
        self.hidden = False
        if tag in ("tr", "table"):
            self.end_text()
            self.end_row()
            self.rows = [] if tag == "table" else self.rows
        elif tag in _BREAKS and self.cells is None:
            self.end_text()
            self.tag = ""
            if tag in ("ol", "ul") and self.lists:
                self.lists.pop()

    def open(self, tag: str, start: int) -> None:
        self.tag = tag
        if tag in ("ol", "ul"):
            self.items = self.items if self.lists else []
            self.lists.append(start if tag == "ol" else None)
        elif tag == "li" and self.lists:
            number = self.lists[-1]
            self.lists[-1] = number and number + 1
            if len(self.lists) > 1:
                self.handle_data(f"{number}. " if number else "- ")
                self.words.insert(0, "<br>")
            else:
                self.blocks += [] if self.items else [ItemList(self.items)]
                self.items.append(Item(str(number or ""), []))

    def end_text(self) -> None:
        line, self.words = TextLine(self.number, " ".join("".join(self.words).split())), []
        if self.cells is not None and (self.span or line.text):
            self.add_cell(self.cells, line.text, *self.span or (1, 1))
        elif line.text and self.lists and self.items:
            self.items[-1].lines.append(line)
        elif line.text and self.tag in _HEADINGS:
            self.blocks.append(Heading(int(self.tag[1]), line.text, line.number))
        elif line.text:
            self.blocks.append(Prose([line._replace(text=f"**{line.text}**") if self.tag == "caption" else line]))
        self.span = None

    def add_cell(self, cells: list[str], text: str, rows: int, columns: int) -> None:
        """What spans rows or columns is written out, so that each later cell stays under its own heading."""
        self.fill_from_above(cells)
        for each in [text, *[""] * (min(columns, MAX_COLUMNS) - 1)]:
            if rows > 1:
                self.spanning[len(cells)] = len(self.rows) + rows - 1, each
            cells.append(each)
        self.count_copies(min(columns, MAX_COLUMNS) - 1)

    def fill_from_above(self, cells: list[str]) -> None:
        while (above := self.spanning.get(len(cells))) and above[0] >= len(self.rows):
            cells.append(above[1])
            self.count_copies(len(above[1]) + 1)

    def count_copies(self, characters: int) -> None:
        self.copied += characters
        limit(self.copied, MAX_CELLS, "characters in cells that span rows or columns")

    def end_row(self) -> None:
        if self.cells is not None:
            self.fill_from_above(self.cells)
        self.cells = None
