"""Finds the tables among the blocks of a note or a web page, and their names in the headings and captions."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rfyd.importing.assembly.dice import totals
from rfyd.importing.assembly.die_inference import die_in
from rfyd.importing.assembly.headings import is_title
from rfyd.importing.assembly.raw_tables import RawRow, RawTable
from rfyd.importing.layout.continuations import joined
from rfyd.importing.layout.evidence import ask_for_evidence, is_offered
from rfyd.importing.layout.grid import read_grid
from rfyd.importing.layout.pasted import read_pasted
from rfyd.importing.layout.text_lines import row_start, unfolded
from rfyd.importing.parsing.blocks import Block, Code, Grid, GridLine, Heading, ItemList, Prose, TextLine
from rfyd.importing.parsing.dice_roller import ROLLER
from rfyd.importing.parsing.markdown import BLOCK_ID, BOLD_LINE
from rfyd.importing.parsing.markup import plain
from rfyd.importing.parsing.spans import read_spans, share_in_sequence
from rfyd.importing.report import ImportReport, Place
from rfyd.importing.source import HEADING, Why

_CAPTION = re.compile(r"[*_]*(?:Table ?[\d.-]*)?: +(.{1,80}?)[*_]*")  # Pandoc's, which may stand above or below
_Body = list[Prose | Code | Grid | ItemList]
_WHY_LEFT_OUT: dict[type, Why] = {Prose: Why("it is prose"), Code: Why("it is code or a comment")}
_NOT_ROLLED = Why("nothing says that it is rolled on")


def read_document(blocks: list[Block], note: str, title: str, report: ImportReport) -> list[RawTable]:
    """`note` is what other notes call this one, and `title` names the tables that stand under no heading."""
    sections = [(heading, group, body, list(_read(body, report))) for heading, group, body in _sections(blocks)]
    found = [raw for *_, own in sections for raw in own]
    prose = (line.text for block in blocks if isinstance(block, Prose) for line in block.lines)
    loose = [text for text in prose if text.strip() and not row_start(text)]
    has_sentences = any(len(text.split()) > 2 and not is_title(text) for text in loose)
    among_prose = has_sentences or len(loose) > sum(len(raw.rows) for raw in found)
    has_rolls = any(raw.kind != "list" for raw in found)

    def is_aside(raw: RawTable) -> bool:
        return among_prose or (has_rolls and raw.kind == "list" and not raw.labels)

    raws = []
    for heading, group, _, own in sections:
        named = ((raw, replace(raw, title=raw.title or heading or title)) for raw in joined(own, report))
        kept = [raw for raw, each in named if is_offered(each, report, among_prose=is_aside(raw), in_note=True)]
        for raw in kept:
            raw.group = heading if raw.title else group
            raw.aliases += [note + alias for alias in raw.aliases]
            raw.aliases += [f"{note}#{plain(heading)}"] if heading and len(kept) == 1 else []
        untitled = [raw for raw in kept if not raw.title]
        for raw in untitled:  # several under one heading go by their columns' names
            raw.title, raw.shares_title = heading or title, len(untitled) > 1 and not raw.variant
        raws += kept
    if len(raws) == 1:
        raws[0].aliases.append(note)
        subtitle = ": " in raws[0].title and raws[0].group  # “Category: People” under the note's own title
        raws[0].title = title or subtitle or raws[0].title
    ask_for_evidence(raws, report, is_whole_file=not among_prose)
    read = {row.where.line for raw in raws for row in raw.rows}
    for block in blocks:
        if isinstance(block, Heading):
            report.list_lines([TextLine(block.number, block.text)], HEADING)
        elif isinstance(block, ItemList):
            items = zip(block.keys, block.items, strict=True)
            lines = ((key * (not at), line) for key, item in items for at, line in enumerate(item.lines))
            report.list_lines((GridLine(at, [key, text] if key else [text]) for key, (at, text) in lines), _NOT_ROLLED)
        else:
            is_table = isinstance(block, Grid) and any(line.number in read for line in block.lines)
            report.list_lines(block.lines, None if is_table else _WHY_LEFT_OUT.get(type(block), _NOT_ROLLED))
    return raws


def _sections(blocks: list[Block]) -> Iterator[tuple[str, str, _Body]]:
    """Each heading, the heading that it stands under, and its blocks. Neighbouring paragraphs become one."""
    headings = [Heading(0, ""), Heading(0, "")]
    body: _Body = []
    for block in blocks:
        if isinstance(block, Heading):
            yield headings[-1].text, headings[-2].text, body
            headings, body = [*(each for each in headings if each.level < block.level), block], []
            continue
        last = body[-1] if body else None
        if isinstance(block, ItemList) and _is_among_ranges(block, last):
            block = _as_prose(block)
        elif isinstance(last, ItemList) and isinstance(block, Prose) and _has_range(block.lines[:1]):
            last = body[-1] = _as_prose(last)
        if isinstance(last, Prose) and isinstance(block, Prose):
            last.lines.extend([TextLine(0, ""), *block.lines])
        else:
            body.append(Prose(list(block.lines)) if isinstance(block, Prose) else block)
    yield headings[-1].text, headings[-2].text, body


def _is_among_ranges(block: ItemList, above: Block | None) -> bool:
    """“3. Fog” among lines such as “1-2. Rain” is a row of theirs, though Markdown makes a list of it."""
    key = block.items[0].key
    goes_on = key != "1" and isinstance(above, Prose) and any(row_start(line.text) for line in above.lines[-2:])
    runs_along = len(block.items) == 1 and len(unfolded(_as_prose(block).lines)) > len(block.lines)
    wrapped = [line for item in block.items for line in item.lines[1:]]
    return bool(key) and (goes_on or runs_along or _has_range(wrapped))


def _has_range(lines: list[TextLine]) -> bool:
    return any((start := row_start(line.text)) and start.is_range and not start.initial.islower() for line in lines)


def _as_prose(block: ItemList) -> Prose:
    lines = ((line, "" if at else key) for key, own in block.items for at, line in enumerate(own))
    return Prose([TextLine(line.number, f"{key}. {line.text}") if key else line for line, key in lines])


def _read(body: _Body, report: ImportReport) -> Iterator[RawTable]:
    texts = (block.lines if isinstance(block, Prose) else [] for block in [*body, None])
    around = [[line for line in lines if line.text.strip() and not ROLLER.fullmatch(line.text)] for lines in texts]
    first = next((at for at, block in enumerate(body) if isinstance(block, Grid)), 0)
    captions_follow = not any(_CAPTION.fullmatch(line.text) for line in around[first - 1][-1:])
    for at, block in enumerate(body):
        if isinstance(block, Prose):
            yield from read_pasted(block.lines, report, among_prose=True)
        elif isinstance(block, Grid | ItemList):
            above, below = around[at - 1], around[at + 1]
            for raw in read_grid(block.lines, report, True) if isinstance(block, Grid) else _listed(block, report):
                _describe(raw, above, below, captions_follow)
                yield raw


def _describe(raw: RawTable, above: list[TextLine], below: list[TextLine], captions_follow: bool) -> None:
    """Add the caption, die and block id that the lines around a table give."""
    for number, text in below[:2]:
        if BLOCK_ID.fullmatch(text.strip()):
            raw.aliases.append(text.strip())
            raw.take(number, text)
    for number, text in [line for line in below[:2] if line.text[0] != "^"][:1] if captions_follow else above[-1:]:
        if caption := _CAPTION.fullmatch(text):
            raw.title = raw.title or caption[1]
            raw.take(number, text)
    for number, text in above[-1:]:
        said = die_in(plain(text))[0]
        if not raw.title and BOLD_LINE.fullmatch(text) and not _CAPTION.fullmatch(text):
            raw.title = plain(text).strip(" :")
            raw.take(number, text)
        if (faces := totals(said) if said else ()) and not raw.die:
            spans = raw.spans()
            fits = (spans[0].low, spans[-1].high) == (faces[0], faces[-1]) if spans else len(faces) == len(raw.rows)
            raw.die = said if fits else ""


def _listed(block: ItemList, report: ImportReport) -> list[RawTable]:
    keys = block.keys
    if report.option("lists") == "none" or keys in ([""], ["1"]):
        return []
    raw = RawTable(Place(block.items[0].lines[0].number))
    texts = [" ".join([line.text.strip() for line in item.lines]).strip() for item in block.items]
    if block_id := BLOCK_ID.search(texts[-1][-100:]):
        texts[-1] = texts[-1][: -len(block_id[0])]
        raw.aliases.append(block_id[1])
    starts = [None if keys[0] or text.startswith("[") else row_start(text) for text in texts]
    numbers = [start.spans for start in starts if start]
    bullets_have_numbers = 2 * len(numbers) > len(keys) and share_in_sequence(numbers) > 0.6
    for item, key, text, start in zip(block.items, keys, texts, starts, strict=True):
        key, text = (start.key, text[start.start :]) if bullets_have_numbers and start else (key, text)
        raw.rows.append(RawRow(Place(item.lines[0].number), key, read_spans(key), [text]))
        for line in item.lines[1:]:
            raw.take(*line)
    if keys[0]:
        report.choose("lists", "numbered", ("none",), "Numbered lists were read as tables", raw.where)
    elif not bullets_have_numbers:
        raw.kind = "list"
    return [raw]
