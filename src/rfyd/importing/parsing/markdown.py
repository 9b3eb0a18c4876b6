"""Markdown as blocks. markdown-it finds the structure, with a few more rules for what players' notes hold."""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from rfyd.importing.limits import MAX_CELLS, limit
from rfyd.importing.parsing.blocks import Block, Code, Grid, GridLine, Heading, Item, ItemList, Prose, TextLine
from rfyd.importing.parsing.markup import plain
from rfyd.importing.parsing.spans import read_spans
from rfyd.importing.parsing.web_page import html_blocks

BLOCK_ID = re.compile(r"(?:^|(?<=[\s|]))(\^[\w-]+)\s*$")
BOLD_LINE = re.compile(r"(\*\*|__)[^*_]{1,80}\1:?")

_RULE = re.compile(r"(?=[^|]*\|)(?=[^-–—]*[-–—])[-–—:|+\s]+")
_CELL = re.compile(r"((?:\\.|\[\[[^\[\]]{0,300}\]\]|`dice[^`]{0,300}`|[^|])*+)\|")
_ENCLOSED = {"%%": "%%", "<!--": "-->", "<table": "</table>"}
_ASIDE = re.compile(  # a code span is matched so that it opens no comment
    r"(`[^`]{1,300}`)|%%.{0,1000}?%%|<!--.{0,1000}?-->|(?<!\[)\[\^[^\[\]\s]{1,50}\](?![(:])| ?\^\[[^\[\]]{0,500}\]"
)
_CALLOUT = re.compile(r"\[![\w-]+\][-+]? *(.*)")


def looks_like_markdown(lines: list[str]) -> bool:
    likely = (line for line in lines if line[:1] in " #|-:`")
    return any(re.match(r" {0,3}#{1,6}\s+\S|```", line) or _RULE.fullmatch(line) for line in likely)


def markdown_blocks(lines: list[TextLine]) -> list[Block]:
    """Every line that holds anything is in one of them."""
    return list(_Note(lines).blocks())


@cache
def _parser() -> MarkdownIt:
    # Players indent their tables, and wrap them in a <div>: neither makes them code.
    parser = MarkdownIt("commonmark").disable(["code", "html_block"])
    parser.core.ruler.disable(["inline", "text_join"])
    for rule in (_enclosed, _pipe_table, _label):
        parser.block.ruler.before("fence", rule.__name__, rule, {"alt": ["paragraph", "reference"]})
    return parser


def _line(state: StateBlock, at: int, stop: int) -> str:
    if at >= stop or state.sCount[at] < state.blkIndent:
        return ""
    return state.src[state.bMarks[at] + state.tShift[at] : state.eMarks[at]].rstrip()


def _push(state: StateBlock, kind: str, start: int, stop: int, rows: list[tuple[int, str]]) -> bool:
    token = state.push(kind, "", 0)
    token.map, token.meta, state.line = [start, stop], {"rows": rows}, stop
    return True


def _enclosure_end(state: StateBlock, start: int, stop: int) -> int:
    """The line after the comment or HTML table that opens here; 0 if none does."""
    first = _line(state, start, stop).lower()
    opener = next((each for each in _ENCLOSED if first.startswith(each)), "")
    if not opener or (opener != "<table" and first.partition(opener)[2].partition(_ENCLOSED[opener])[2]):
        return 0
    at, text = start, first[len(opener) :]
    while _ENCLOSED[opener] not in text and at + 1 < stop:
        at += 1
        text = _line(state, at, stop).lower()
    return at + 1


def _enclosed(state: StateBlock, start: int, stop: int, silent: bool) -> bool:
    if not (end := _enclosure_end(state, start, stop)):
        return False
    kind = "html" if _line(state, start, stop).lower().startswith("<table") else "comment"
    return silent or _push(state, kind, start, end, [(at, _line(state, at, stop)) for at in range(start, end)])


def _label(state: StateBlock, start: int, stop: int, silent: bool) -> bool:
    """A bold line or a block id ends the list above it. CommonMark would make it a part of the last item."""
    text = state.src[state.bMarks[start] + state.tShift[start] : state.eMarks[start]].rstrip()
    if not (BOLD_LINE.fullmatch(text) or BLOCK_ID.fullmatch(text)):
        return False
    return silent or _push(state, "label", start, start + 1, [(start, text)])


def _pipe_table(state: StateBlock, start: int, stop: int, silent: bool) -> bool:
    """In place of markdown-it's own rule, which drops the cells past a header's width, and splits `[[Note|label]]`.

    It also takes a table with no line under its header, or with empty and wrapped lines between its rows.
    """

    def line(at: int) -> str:
        return _line(state, at, stop)

    if "|" not in (first := line(start)):
        return False
    below = line(start + 1) or line(start + 2)
    if not (_RULE.fullmatch(below) or first[0] == "|" == below[:1]):
        return False
    at, rows = start, []
    while at < stop and not silent:
        text = line(at)
        if text[:2] in ("%%", "<!") and (end := _enclosure_end(state, at, stop)):
            at = end
            continue
        if "|" not in text:
            below = line(at + 1)
            is_row = "|" in below and (below[0] == "|" or read_spans(_cells(below)[0]) or _RULE.fullmatch(below))
            is_header = _RULE.fullmatch(line(at + 2) or line(at + 3))
            if not is_row or is_header or text[:1] in ("#", "`", "~") or BLOCK_ID.search(text):
                break
        rows.append((at, text))
        at += 1
    return silent or _push(state, "table", start, at, rows)


def _cells(line: str) -> list[str]:
    text = line.removeprefix("|")
    closed = text if text.endswith("|") and not text.endswith("\\|") else text + " |"
    return (_CELL.findall(closed) if re.search(r"[\\\[`]", closed) else closed.split("|")[:-1]) or [""]


class _Note:
    def __init__(self, lines: list[TextLine]) -> None:
        self.lines = lines
        self.shown = bytearray(len(lines))  # whether each line is in a block yet
        self.asides: list[TextLine] = []  # the comments and footnotes inside lines
        self.tokens = _parser().parse("\n".join(line.text for line in lines))

    def blocks(self) -> Iterator[Block]:
        at = 0
        while at < len(self.tokens):
            token, stop = self.tokens[at], at + 1
            if token.type.endswith("_list_open"):
                while self.tokens[stop].level > token.level:
                    stop += 1
                inner = self.tokens[at + 1 : stop]
                # Bullets with numbered lists under them are only those lists' captions.
                if token.type == "bullet_list_open" and any(each.type == "ordered_list_open" for each in inner):
                    stop = at + 1
                else:
                    yield from self.lists(inner, token.level + 1)
            elif token.type == "heading_open":
                stop = at + 3
                *above, last = self.text(self.tokens[at + 1])
                is_row = token.markup in "-=" and last.text[:1].isdigit()  # the last one, above a ruled line
                yield Prose([*above, last] if is_row else above)
                if not is_row:
                    yield Heading(int(token.tag[1]), re.sub(r"\{[#.:][^{}]*\}$", "", last.text).strip(), last.number)
            else:
                yield from self.leaf(token)
            at = stop
        hidden = [line for line, shown in zip(self.lines, self.shown, strict=True) if not shown]
        yield Code(sorted(hidden + self.asides), "comment")

    def leaf(self, token: Token) -> Iterator[Block]:
        if token.type in ("inline", "label"):
            first, *rest = self.text(token)
            if callout := _CALLOUT.match(first.text):
                first = TextLine(first.number, callout[1] and f"**{plain(callout[1])}**")
            yield Prose([first, *rest])
        elif token.type == "table":
            yield from self.table(self.text(token))
        elif token.type == "html":
            lines = self.text(token)
            yield from html_blocks("\n".join(line.text for line in lines), lines[0].number)
        elif token.type == "fence" and token.map:
            start, stop = token.map
            self.shown[start:stop] = b"\1" * len(self.shown[start:stop])
            inner = zip(self.lines[start + 1 : stop], token.content.removesuffix("\n").split("\n"), strict=False)
            yield Code([TextLine(line.number, text) for line, text in inner], token.info.strip().lower())
            self.asides.append(TextLine(self.lines[start].number, token.info.partition(" ")[2] and token.info))

    def text(self, token: Token) -> list[TextLine]:
        """A token's lines, without comments and footnote marks."""
        assert token.map
        lines = []
        for at, text in token.meta.get("rows") or enumerate(token.content.split("\n"), token.map[0]):
            if "[" in text or "%%" in text or "<!" in text:
                self.asides += [
                    TextLine(self.lines[at].number, each[0])
                    for each in _ASIDE.finditer(text)
                    if each[0][:2] in ("%%", "<!", " ^", "^[")
                ]
                text = _ASIDE.sub(r"\1", text)
            self.shown[at] = 1
            lines.append(TextLine(self.lines[at].number, text))
        return lines

    def table(self, lines: list[TextLine]) -> Iterator[Block]:
        limit(sum(line.text.count("|") for line in lines), MAX_CELLS, "cells")
        number, last = lines[-1]
        if block_id := BLOCK_ID.search(last[-100:]):
            lines[-1] = TextLine(number, last[: -len(block_id[0])].rstrip())
        rows = [
            GridLine(number, _cells(text) if "|" in text else ["", text] if text[0].islower() else [text])
            for number, text in lines
            if text and not _RULE.fullmatch(text)
        ]
        yield from [Grid(rows)] if rows else []
        yield from [Prose([TextLine(number, block_id[1])])] if block_id else []

    def lists(self, tokens: list[Token], level: int) -> Iterator[Block]:
        """One list, and then the tables and code inside it."""
        items: list[Item] = []
        inside: list[Block] = []
        mark = ""  # of a nested item
        for token in tokens:
            if token.type == "list_item_open" and token.level > level:
                mark = f"<br>{token.info}{token.markup} "
            elif token.type == "list_item_open" and token.map:
                items.append(Item(token.info, []))
                self.shown[token.map[0]] = 1
                number = self.lines[token.map[0]].number
            elif token.type in ("inline", "label"):
                first, *rest = self.text(token)
                items[-1].lines.extend([TextLine(first.number, mark + first.text) if mark else first, *rest])
                mark = ""
            elif token.type == "list_item_close" and not items[-1].lines:
                items[-1].lines.append(TextLine(number, ""))
            elif not token.nesting:
                inside += self.leaf(token)
        yield ItemList(items)
        yield from inside
