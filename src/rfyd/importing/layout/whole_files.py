"""Runs every stage of the import on a note, a web page, a workbook or loose text, and gives its tables."""

import re

from rfyd.importing.assembly.headings import is_title
from rfyd.importing.assembly.tables import tables_of
from rfyd.importing.layout.document import read_document
from rfyd.importing.layout.evidence import ask_for_evidence
from rfyd.importing.layout.records import read_branches
from rfyd.importing.layout.sheets import delimiter_of, read_lines, read_sheet
from rfyd.importing.parsing.blocks import Block, Code, GridLine, Heading, Prose, numbered
from rfyd.importing.parsing.branches import Branch
from rfyd.importing.parsing.dice_roller import blocks_rolled_by_cell
from rfyd.importing.parsing.markdown import markdown_blocks
from rfyd.importing.parsing.web_page import html_blocks
from rfyd.importing.parsing.workbook import sheets_of
from rfyd.importing.preview import FoundTable
from rfyd.importing.report import ImportReport
from rfyd.importing.source import Why

_UNNAMED_SHEET = re.compile(r"(?:sheet|tabelle|feuille?|hoja|foglio|blad|planilha|лист) ?\d*", re.IGNORECASE)
_FENCED_TABLE = re.compile(r"\b\d?d\d+\b|^\W*\d+[-–]\d+\b")
_SENTENCE_END = re.compile(r"[.!?…]\W*$")
_NO_ENTRY = re.compile(r".*(?:\||::|: |\[\[|://|[#<{]\w)|.{200}")


def tables_in_text(lines: list[str], name: str, report: ImportReport, *, is_csv: bool) -> list[FoundTable]:
    ask_for_evidence(raws := read_lines(lines, report, is_csv=is_csv), report, is_whole_file=True)
    return tables_of(raws, name, report)


def tables_in_branches(tree: Branch, name: str, report: ImportReport) -> list[FoundTable]:
    raws = list(read_branches(tree, report))
    is_list = len(raws) == 1 and len(raws[0].labels) == 1 and 2 * len(raws[0].rows) > len(report.source.sheets[""])
    ask_for_evidence(raws, report, is_whole_file=is_list)
    return tables_of(raws, name, report)


def tables_in_page(html: str, name: str, report: ImportReport) -> list[FoundTable]:
    return tables_of(read_document(html_blocks(html), name, "", report), name, report)


def tables_in_workbook(data: bytes, name: str, report: ImportReport) -> list[FoundTable]:
    found, sheets = [], [sheet for sheet in sheets_of(data) if any(map(any, sheet[1]))]
    for report.sheet, rows in sheets:
        raws = read_sheet([GridLine(number, row) for number, row in enumerate(rows, 1)], report)
        for raw in () if _UNNAMED_SHEET.fullmatch(report.sheet) else raws:
            raw.group, raw.shares_title = report.sheet, not raw.title and len(raws) > 1 and not raw.variant
            raw.title = raw.title or report.sheet
        ask_for_evidence(raws, report, is_whole_file=len(sheets) == 1)
        found += tables_of(raws, name, report)
    return found


def tables_in_note(lines: list[str], start: int, name: str, title: str, report: ImportReport) -> list[FoundTable]:
    """`start` is the index of the first line after the note's properties."""
    report.list_lines(numbered(lines[:start]), Why("these are the note's properties"))
    blocks = [each for block in markdown_blocks(numbered(lines[start:], start + 1)) for each in _opened(block)]
    if _is_bare_list(blocks) and not report.option("lists"):
        raws = read_lines([""] * start + lines[start:], report, is_csv=False)
        for raw in raws if len(raws) == 1 else ():
            raw.aliases.append(name)
        ask_for_evidence(raws, report, is_whole_file=True)
    else:
        raws = read_document(blocks, name, title, report)
    by_cell = blocks_rolled_by_cell("\n".join(line for line in lines if "dice" in line))
    for raw in raws:
        raw.in_note, raw.rolled_by_cell = True, not by_cell.isdisjoint(raw.aliases)
    return tables_of(raws, name, report)


def _opened(block: Block) -> list[Block]:
    """A fence holds code, unless it is an admonition, or plain text with a die or a range near its start."""
    if not isinstance(block, Code):
        return [block]
    is_text = block.language in ("", "text", "txt", "md", "markdown")
    if block.language.startswith("ad-") or (is_text and any(_FENCED_TABLE.search(text) for _, text in block.lines[:4])):
        return markdown_blocks(block.lines)
    return [block]


def _is_bare_list(blocks: list[Block]) -> bool:
    """Whether a note is only entries, one on each line, perhaps under headings. Paragraphs are prose."""
    if any(not isinstance(block, Heading | Prose) and any(line[1] for line in block.lines) for block in blocks):
        return False
    paragraphs = [[line.text for line in block.lines] for block in blocks if isinstance(block, Prose) and block.lines]
    entries = [text for each in paragraphs for text in each]
    headings = sum(isinstance(each, Heading) for each in blocks)
    if delimiter_of(entries, surely=True):
        return headings < 2 and not any("|" in text for text in entries)
    terse = [len(text) < 60 and is_title(text) for text in entries]
    # Unlike a wrapped paragraph's, each of a list's lines is complete.
    complete = all(short or _SENTENCE_END.search(text[-5:]) for short, text in zip(terse, entries, strict=True))
    packed = len(entries) >= 3 * len(paragraphs) if complete else headings < 2 and len(entries) >= 4 * len(paragraphs)
    many = len(entries) >= max(2 * headings, 3 - headings)
    return many and (all(terse) or packed) and 2 * sum(bool(_NO_ENTRY.match(text)) for text in entries) < len(entries)
