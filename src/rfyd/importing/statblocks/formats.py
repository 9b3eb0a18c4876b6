"""Tells what kind of file holds the stat blocks, and says why if it gives none."""

import re
from contextlib import suppress
from pathlib import PurePath

from rfyd.decoding import decode
from rfyd.errors import NotAllowed, NotUnderstood
from rfyd.importing.limits import MAX_STAT_BLOCK_BYTES
from rfyd.importing.parsing.json_yaml import load_json, load_yaml
from rfyd.importing.parsing.workbook import is_workbook, sheets_of
from rfyd.importing.statblocks.blocks import find_blocks
from rfyd.importing.statblocks.fantasy_statblocks import take_statblocks
from rfyd.importing.statblocks.figures import Found, check_count
from rfyd.importing.statblocks.labels import first_line_with_hit_points
from rfyd.importing.statblocks.plain_text import plain
from rfyd.importing.statblocks.records import blocks_in_documents
from rfyd.importing.statblocks.sheets import blocks_in_csv, blocks_in_rows, take_tables

MAX_LINES = 1_000_000

_JSON = re.compile(r'\s*+(?:\{\s*+"|\[\s*+\{)')
_YAML_NAME = re.compile(r'^(- )?"?name"?: ', re.MULTILINE)


def blocks_in(content: str | bytes, file_name: str) -> Found:
    if len(content) > MAX_STAT_BLOCK_BYTES:
        most = MAX_STAT_BLOCK_BYTES // 10**6
        raise NotAllowed(
            f"Stat blocks are read from at most {most} MB. Split the file, or paste only the part you need."
        )
    if isinstance(content, str):
        found, lacking = _in_text(content.replace("\r\n", "\n").replace("\r", "\n"), PurePath(file_name))
    elif content.startswith(b"%PDF"):
        raise NotUnderstood("rfyd does not open a PDF. Copy the stat blocks from it, and paste them.")
    elif is_workbook(content):
        found, lacking = _in_workbook(content)
    else:
        found, lacking = _in_text(decode(content), PurePath(file_name))
    if not found.blocks:
        raise NotUnderstood(" ".join(["Found no stat block.", *(found.skipped[:3] or [lacking])]))
    check_count(len(found.blocks))
    return found


def _in_workbook(content: bytes) -> tuple[Found, str]:
    found = Found([], [])
    for _, rows in sheets_of(content):
        sheet = blocks_in_rows(enumerate(rows, 1))
        # With no header of its own, a sheet may still have labels down its first column.
        found.extend(sheet if sheet.blocks else _in_loose_text("\n".join(map("\t".join, rows)))[0])
    return found, "No sheet has a row of headings with a name, HD or HP, and AC, attacks or damage."


def _in_text(text: str, path: PurePath) -> tuple[Found, str]:
    """What was found, and what the text lacks in case that is nothing."""
    if text.count("\n") > MAX_LINES:
        raise NotAllowed(f"Stat blocks are read from at most {MAX_LINES:,} lines. Split the text.")
    suffix, no_entry = path.suffix.lower(), "No entry of this {} has a key such as hp, hit_points, hd or hit_dice."
    if suffix in (".json", ".jsonl", ".db") or _JSON.match(text):
        return blocks_in_documents(load_json(text), text), no_entry.format("JSON")
    if suffix in (".yaml", ".yml"):
        return blocks_in_documents(load_yaml(text), text), no_entry.format("YAML")
    if _is_bare_yaml(text):
        with suppress(NotUnderstood):  # it only starts as YAML does
            if (found := blocks_in_documents(load_yaml(text), text)).blocks:
                return found, ""
    if sheet := blocks_in_csv(text):
        return sheet, "The sheet has headings, and no monster under them."
    found, rest = take_statblocks(text, path.stem)
    loose, lacking = _in_loose_text(rest)
    # A note often prints beside its statblock the same monster, or figures that only describe it.
    names = {block.name.casefold() for block in found.blocks}
    found.blocks.extend(block for block in loose.blocks if block.name.casefold() not in names)
    found.skipped.extend(loose.skipped)
    found.blocks.sort(key=lambda block: block.line)
    return found, lacking


def _is_bare_yaml(text: str) -> bool:
    """A list of monsters, or one alone. Two alone are no YAML, since the second would overwrite the first."""
    dashes = _YAML_NAME.findall(text)
    return "```" not in text and not text.startswith("---") and bool(dashes) and (all(dashes) or len(dashes) == 1)


def _in_loose_text(text: str) -> tuple[Found, str]:
    text = plain(text)
    found, rest = take_tables(text)
    found.extend(find_blocks(rest))
    if not found.blocks and (line := first_line_with_hit_points(text)):
        return found, f"Line {line} names Hit Dice or Hit Points, but no Armor Class, attack or damage goes with them."
    return found, "It names no Hit Dice or Hit Points, in English."
