"""Tells what kind of file this is. A known format goes to its own reader, and only the rest is guessed at."""

import re
from contextlib import suppress
from pathlib import PurePath

from msgspec.structs import replace

from rfyd.decoding import CODE_PAGES, decode, encoding_of
from rfyd.errors import NotUnderstood
from rfyd.importing.assembly.coverage import checked
from rfyd.importing.layout import whole_files
from rfyd.importing.limits import MAX_LINE_LENGTH, MAX_LINES, limit
from rfyd.importing.parsing.blocks import numbered
from rfyd.importing.parsing.branches import tree_of
from rfyd.importing.parsing.json_yaml import load_json, load_yaml
from rfyd.importing.parsing.markdown import looks_like_markdown
from rfyd.importing.parsing.workbook import is_workbook
from rfyd.importing.preview import FoundTable
from rfyd.importing.readers import generators, mythic
from rfyd.importing.readers.datasworn import read_datasworn
from rfyd.importing.readers.foundry import read_foundry, roll_tables
from rfyd.importing.readers.inspiration_pad import is_inspiration_pad, read_inspiration_pad
from rfyd.importing.readers.solo_toolkit import read_solo_toolkit
from rfyd.importing.report import ImportReport, NoTables, Place
from rfyd.importing.source import Why
from rfyd.tables import own_format
from rfyd.tables.model import MAX_ROWS

# The endings that promise tables. Where the kind is empty, the content tells.
FORMATS = {
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".csv", ".tsv", ".psv"), "csv"),
    **dict.fromkeys((".json", ".db", ".jsonl"), "json"),
    **dict.fromkeys((".yaml", ".yml"), "yaml"),
    **dict.fromkeys((".html", ".htm"), "html"),
    **dict.fromkeys((".txt", ".ipt", ".xlsx", ".xlsm", ".xls", ".ods"), ""),
}
_NEVER_TABLES = re.compile(
    r"\.(?:png|jpe?g|gif|webp|svg|ico|mp[34]|ogg|wav|webm|mov|ttf|otf|woff2?|exe|dll"
    r"|[cm]?js|ts|css|py|sh|bat|xml|ini|toml|lock|log|url|lnk|canvas|base)"
)
_ROW_START = re.compile(r'[\s|*"(,;]*+(?:\d|[-•] \w)')
_FENCED = re.compile(r"(\s*+)```\w*+((?:[^`]++|`(?!``))*+)```")
_UNREAD = {
    b"%PDF": "rfyd does not open a PDF. Copy the table's text from it, and paste or import that.",
    b"{\\rtf": "This is rich text. Save it as plain text.",
    b"SQLite format 3\0": "This is an SQLite database. Export its tables as CSV.",
}


def never_holds_tables(file_name: str) -> bool:
    """Pictures, sounds, programs and settings, by the ending of their names."""
    return bool(_NEVER_TABLES.fullmatch(PurePath(file_name).suffix.lower()))


def tables_in(data: bytes, file: PurePath, report: ImportReport) -> list[FoundTable]:
    for signature, advice in _UNREAD.items():
        if data.startswith(signature):
            raise NoTables(advice)
    # Besides Foundry's packs, .db is the ending of many programs' own files, such as Windows' Thumbs.db.
    if file.suffix.lower() == ".db" and not report.option("format") and b"{" not in data[:10]:
        raise NoTables("This is not a Foundry pack.")
    if is_workbook(data):
        return whole_files.tables_in_workbook(data, file.stem, report)
    text, suffix = _text_of(data, report), file.suffix.lower()
    if never_holds_tables(file.name) and not report.option("format"):
        raise NoTables(f"rfyd reads no tables from a {suffix} file. If this one holds some, set its format.")
    if suffix not in (".md", ".markdown") and (fenced := _FENCED.fullmatch(text.rstrip())):  # as a chat gives it
        text = fenced[1] + fenced[2]
    kind = report.option("format") or FORMATS.get(suffix) or _kind_by_content(text)
    if kind in ("json", "yaml"):
        return _in_documents(load_json(text) if kind == "json" else load_yaml(text), file.stem, report)
    if kind == "html":
        return whole_files.tables_in_page(text, file.stem, report)
    lines = _lines(text)
    facts, start = own_format.front_matter(lines)
    if (found := None if kind in ("text", "list") else _in_known_text(lines, kind, file, report)) is not None:
        report.source.in_known_format = True
        report.list_lines(numbered(lines))
    elif kind == "markdown" or (not kind and (facts or looks_like_markdown(lines))):
        found = whole_files.tables_in_note(lines, start, file.stem, facts.get("name", "").strip("\"'"), report)
    else:
        found = whole_files.tables_in_text(lines, file.stem, report, is_csv=kind == "csv")
    source, licence = facts.get("source", "").strip("\"'"), facts.get("licence", facts.get("license", "")).strip("\"'")
    return [replace(each, table=replace(each.table, source=source, licence=licence)) for each in found]


def _text_of(data: bytes, report: ImportReport) -> str:
    encoding = report.option("encoding") or encoding_of(data)
    if not data.isascii() and not encoding.lower().startswith("utf"):
        report.choose("encoding", encoding, CODE_PAGES, f"The file is not Unicode, and was read as {encoding}")
    text = decode(data, encoding)
    if "\0" in text:
        raise NotUnderstood("This is not a text file: it holds a NUL character.")
    return re.sub(r"\x1b\[[0-9;]*m", "", text)  # a terminal's colours


def _kind_by_content(text: str) -> str:
    start = text[:2000].lstrip()
    if re.match(r'\{\s*"|\[\s*[{"]', start):
        return "json"
    if re.search(r"^(?:datasworn_version:|oracles:\s*$)", text[:5000], re.MULTILINE):
        return "yaml"
    return "html" if re.match(r"<(?:!doctype|html|table|meta|body|div|[ou]l|h\d)\b", start, re.IGNORECASE) else ""


def _lines(text: str) -> list[str]:
    """Counting comes first, so that a file which is past a limit is refused before the slow work."""
    lines = re.split("[\n\u2028\u2029\x85\x0b]", text, maxsplit=MAX_LINES + 1)
    limit(len(lines) - 1, MAX_LINES, "lines")
    limit(max(map(len, lines)), MAX_LINE_LENGTH, "characters in a line")
    if len(lines) > MAX_ROWS:
        limit(sum(1 for _ in filter(_ROW_START.match, lines)), MAX_ROWS, "rows")
    return lines


def _in_documents(documents: list[object], name: str, report: ImportReport) -> list[FoundTable]:
    """Whatever stands beside a tool's own tables is read as JSON of no tool."""
    whole = documents[0] if len(documents) == 1 else documents
    report.source.add_leaves((tree := tree_of(whole)).leaves())
    name, foundry, is_list = name or "Pasted table", roll_tables(documents), isinstance(whole, list)
    own = foundry or mythic.mythic_tables(documents)
    found = list(read_foundry(own, report) if foundry else mythic.read_mythic(own, report))
    found = found or [each for document in documents for each in read_datasworn(document, report)]
    report.source.in_known_format = bool(found)
    found = found or generators.read_tracery({name: whole} if is_list else whole, report) or []
    if found and (not own or len(documents) > 1 or own[0] is whole):
        return found
    rest = tree_of(whole, frozenset(map(id, own))) if own else tree
    return found + whole_files.tables_in_branches(rest, name, report)


def _in_known_text(lines: list[str], kind: str, file: PurePath, report: ImportReport) -> list[FoundTable] | None:
    """None where the text is in no tool's own format."""
    facts, start = own_format.front_matter(lines)
    if kind != "csv" and facts.keys() >= {"source", "licence"}:
        with suppress(NotUnderstood):  # edited by hand beyond the strict format: it is then read as any note
            return _in_own_format("\n".join(lines), report)
    filled = [at for at, line in enumerate(lines) if line.strip()]
    for at in filled[:1] + filled[-1:]:
        if mythic.TABLE_TYPE.fullmatch(lines[at]):
            report.list_lines(numbered([lines[at]], at + 1), Why("it is a setting of the Mythic app"))
            lines[at] = ""
    text, name, suffix = numbered(lines), file.stem or "Pasted table", file.suffix.lower()
    if suffix == ".ipt" or (not kind and is_inspiration_pad(lines)):
        return list(read_inspiration_pad(text, report))
    if kind == "csv":
        is_psv = suffix == ".psv" and not report.option("numbers")
        return mythic.read_mythic_psv(lines, name, report) if is_psv else mythic.read_mythic_csv(lines, name, report)
    found = generators.read_roll20(text, report)
    if not kind:
        found = found or generators.read_hex_describe(text, report) or generators.read_perchance(text, report)
        found = found or mythic.read_mythic_csv(lines, name, report)
    return found or read_solo_toolkit(text, start, name, report)


def _in_own_format(text: str, report: ImportReport) -> list[FoundTable]:
    tables, numbers = own_format.read_with_lines(text, "")
    return [
        checked(replace(table, die=report.option("die") or table.die), list(map(Place, own)), report)
        for table, own in zip(tables, numbers, strict=True)
    ]
