"""Tells what a file that is no campaign holds: a library, a world, monsters or tables. Nothing is stored."""

import re
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Literal, NamedTuple
from zipfile import BadZipFile, ZipFile

from rfyd.campaign.library.library_zip import INDEX
from rfyd.campaign.library.restoring import ZIP_START
from rfyd.decoding import decode
from rfyd.errors import NotUnderstood, Refusal
from rfyd.importing import read_tables
from rfyd.importing.parsing.workbook import is_workbook
from rfyd.importing.statblocks import propose
from rfyd.names import shorten
from rfyd.world_files.adding import GENERATOR_HEADINGS
from rfyd.world_files.zips import MAX_BYTES, WorldZip
from rfyd.worlds import headings, world

_TO_READ = "It holds no game to play on. For that, open a campaign's backup or a copy that was sent."
_OUR_PAGE = b'<meta name="generator" content="rfyd">'
_OUR_STORY = re.compile(rb'---\r?\ntitle: .*\n(?:\w+: .*\n)*?(?:scenes: \d+\r?\nstarted: |tools: "rfyd")')
_HEADING = re.compile(r"^## +(.{1,200})", re.MULTILINE)


class Reading(NamedTuple):
    """One way to take a file, with the names of what it would give."""

    kind: Literal["library", "world", "monsters", "tables"]
    names: list[str]


def readings_of(path: Path, called: str) -> list[Reading]:
    """Each way that fits, the likeliest first. Where none does, the refusal says what the file is."""
    shown = shorten(called, 200)
    with path.open("rb") as file:
        members = _members(path, shown) if file.peek().startswith(ZIP_START) else None
        if members and INDEX in members:
            return [Reading("library", [])]
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise NotUnderstood(f"{shown} is no campaign and no library's backup, and is too large for a world or tables.")
    if members is not None and not (is_workbook(data) and {"[Content_Types].xml", "mimetype"} & set(members)):
        return [_zipped_world(data, members, shown)]
    if _OUR_PAGE in data[:2000]:
        raise NotUnderstood(f"{shown} is a page that rfyd made to be read in a browser. {_TO_READ}")
    if _OUR_STORY.match(data[:100_000]):
        raise NotUnderstood(f"{shown} is a story that rfyd wrote out to be read. {_TO_READ}")
    readings = _world(data, called)
    with suppress(Refusal):
        readings.append(Reading("monsters", [each.entry.name for each in propose(data, called).monsters]))
    try:
        readings.append(Reading("tables", [each.table.name for each in read_tables(data, called).found]))
    except Refusal as refusal:
        if not readings:
            raise NotUnderstood(
                f"{shown} cannot be opened: it is no campaign, library's backup, world or stat block. "
                f"The import of tables says: {refusal.cause}"
            ) from refusal
    return readings


def _members(path: Path, shown: str) -> list[str]:
    try:
        with ZipFile(path) as packed:
            return packed.namelist()
    except (BadZipFile, NotImplementedError, ValueError, OSError) as error:
        raise NotUnderstood(f"{shown} is a zip file that is cut short or damaged. Copy it again.") from error


def _zipped_world(data: bytes, members: list[str], shown: str) -> Reading:
    notes = sum(name.lower().endswith((".md", ".markdown", ".txt")) for name in members)
    try:
        packed = WorldZip(data)
    except Refusal:
        if notes == 1:
            raise
    else:
        if found := _world(packed.read(packed.main), packed.main):
            return found[0]
    if notes:
        raise NotUnderstood(
            f"{shown} is a zip of notes, such as a vault for Obsidian. {_TO_READ} "
            "To take tables from it, unpack it and import the folder under Tables."
        )
    raise NotUnderstood(f"{shown} is a zip file, but no world and no library's backup.")


def _world(data: bytes, file_name: str) -> list[Reading]:
    """Any note has headings, so only one that a world gives a meaning marks it."""
    if b"\0" in data[:2000] and not data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return []
    try:
        text = decode(data)
    except Refusal:
        return []
    found = (headings.usual(each[1].strip()) for each in _HEADING.finditer(text))
    if not any(heading in GENERATOR_HEADINGS or not headings.is_table(heading) for heading in found):
        return []
    stem = PureWindowsPath(file_name).stem
    try:
        return [Reading("world", [world.read(text, stem).name])]
    except Refusal:  # adding it names the line, and its tables may be sound
        return [Reading("world", [stem])]
