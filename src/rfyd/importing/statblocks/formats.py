"""Tells what kind of file holds the stat blocks, and lists its lines, cells or values."""

import re
from contextlib import suppress
from pathlib import PurePath

from rfyd.decoding import decode
from rfyd.errors import NotAllowed, NotUnderstood
from rfyd.importing.layout.delimited import records
from rfyd.importing.limits import MAX_STAT_BLOCK_BYTES
from rfyd.importing.parsing.blocks import Code, GridLine, TextLine, numbered
from rfyd.importing.parsing.branches import tree_of
from rfyd.importing.parsing.json_yaml import load_json, load_yaml, mapping, words
from rfyd.importing.parsing.markdown import markdown_blocks
from rfyd.importing.parsing.workbook import is_workbook, sheets_of
from rfyd.importing.report import ImportReport
from rfyd.importing.statblocks.blocks import find_blocks
from rfyd.importing.statblocks.figures import Found
from rfyd.importing.statblocks.lines import plain_line
from rfyd.importing.statblocks.records import records_in
from rfyd.importing.statblocks.sheets import columns_of, read_rows, take_tables
from rfyd.tables.own_format import front_matter

MAX_LINES = 1_000_000
_HEADER_WITHIN = 20  # rows, since a title or a note may stand above it


def blocks_in(content: str | bytes, file: PurePath) -> Found:
    found = Found()
    if len(content) > MAX_STAT_BLOCK_BYTES:
        raise NotAllowed(f"Stat blocks are read from at most {MAX_STAT_BLOCK_BYTES // 10**6} MB. Split the file.")
    if isinstance(content, str):
        _in_text(re.sub("\r\n?", "\n", content), file, found)
    elif content.startswith(b"%PDF"):
        raise NotUnderstood("rfyd does not open a PDF. Copy the stat blocks from it, and paste them.")
    elif is_workbook(content):
        for found.sheet, rows in sheets_of(content):
            _in_sheet([GridLine(*row) for row in enumerate(rows, 1)], found)
    else:
        _in_text(decode(content), file, found)
    return found


def _in_sheet(rows: list[GridLine], found: Found) -> None:
    found.source.add(found.sheet, rows)
    if not read_rows(rows, found):  # with no header, it may still have labels down its first column
        cells = {number: "\t".join(cells) for number, cells in rows}
        find_blocks([plain_line(cells.get(at + 1, "")) for at in range(max(cells, default=0))], found)


def _in_text(text: str, file: PurePath, found: Found) -> None:
    if text.count("\n") > MAX_LINES:
        raise NotAllowed(f"Stat blocks are read from at most {MAX_LINES:,} lines. Split the text.")
    if (documents := _documents(text, file.suffix.lower())) is not None:
        found.source.add_leaves((tree := tree_of(documents[0] if len(documents) == 1 else documents)).leaves())
        for record, block in records_in(tree):
            if block:
                found.add(block)
            else:
                found.skip(range(record.first, record.last + 1))
        return
    lines = text.split("\n")
    for sign in ",;\t":  # in a text with a table in it, the header is not the first row
        if any(columns_of(line.split(sign)) for line in lines[: 1 if sign == "\t" else _HEADER_WITHIN]):
            _in_sheet(list(records(lines, sign, ImportReport({}))), found)
            return
    found.source.add("", numbered(lines))
    if "statblock" in text:
        _take_statblocks(lines, file.stem, found)
    # A note often prints beside its statblock the same monster, or figures that only describe it.
    fenced, names = len(found.blocks), {block.name.casefold() for _, block in found.blocks}
    take_tables(lines, plain := list(map(plain_line, lines)), found)
    find_blocks(plain, found)
    found.blocks[fenced:] = [each for each in found.blocks[fenced:] if each[1].name.casefold() not in names]
    found.blocks.sort(key=lambda each: each[1].line)


def _documents(text: str, suffix: str) -> list[object] | None:
    if suffix in (".json", ".jsonl", ".db") or re.match(r'\s*+(?:\{\s*+"|\[\s*+\{)', text):
        return load_json(text)
    if suffix in (".yaml", ".yml"):
        return load_yaml(text)
    # A list of monsters, or one alone. Two alone are no YAML, since the second would overwrite the first.
    dashes = re.findall(r'(?m)^(- )?"?name"?: ', text)
    if "```" not in text and not text.startswith("---") and dashes and (all(dashes) or len(dashes) == 1):
        with suppress(NotUnderstood):  # it only starts as YAML does
            documents = load_yaml(text)
            if any(block for _, block in records_in(tree_of(documents))):
                return documents
    return None


def _take_statblocks(lines: list[str], note: str, found: Found) -> None:
    """Obsidian's Fantasy Statblocks: YAML in a code fence or the front matter. Blank lines are left in its place."""
    facts, start = front_matter(lines)
    blocks = markdown_blocks(numbered(lines[start:], start + 1))
    parts: list[list[TextLine]] = [numbered(lines[1 : start - 1], 2)] * ("true" in facts.get("statblock", ""))
    parts += [each.lines for each in blocks if isinstance(each, Code) and each.language == "statblock"]
    for part in filter(None, parts):
        units = [number for number, _ in part]
        try:
            fields = mapping(next(iter(load_yaml("\n".join(text for _, text in part))), None))
        except NotUnderstood as refusal:  # it is then read as loose text
            found.skip(units, str(refusal).rstrip("."))
            continue
        name = words(fields.get("monster") or fields.get("creature") or fields.get("extends")) or note
        inside = [block for _, block in records_in(tree_of({"name": name} | fields)) if block]
        for block in inside:
            found.add(block._replace(line=units[0], units=(), prose=units))
        if not inside and name not in [block.name for _, block in found.blocks[-1:]]:
            found.skip(units, "its figures are elsewhere")
        lines[units[0] - 1 : units[-1]] = [""] * len(units)
