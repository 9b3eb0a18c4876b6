"""A campaign's name as the name of its file, on any file system, and back."""

import re
import unicodedata
from urllib.parse import unquote

from rfyd import files
from rfyd.engine import MAX_NAME
from rfyd.errors import NotAllowed, NotUnderstood
from rfyd.names import one_line, printable, shorten

SUFFIX = ".rfyd"
MAX_FILE_NAME = 240  # bytes: file systems allow 255, and SQLite adds "-journal"

# What some file system forbids or treats specially, written as %XX in the file's name.
_UNSAFE = re.compile(rf'[%:*?"<>|]|\.$|^(?={files.DEVICE_NAME.pattern}).', re.IGNORECASE)


def stem_of(name: str) -> str:
    return _UNSAFE.sub(lambda found: f"%{ord(found[0]):02X}", name)


def name_of(stem: str) -> str:
    """Another program may have named the file, with bytes that are no text."""
    return printable(unquote(stem))


def file_name(name: str) -> str:
    name = unicodedata.normalize("NFC", one_line(name))
    if len(name) > MAX_NAME:
        raise NotAllowed(f"A name holds at most {MAX_NAME} characters.")
    if not name or name.startswith(".") or re.search(r"[/\\]", name) or printable(name) != name:
        raise NotUnderstood(
            f"“{shorten(name)}” cannot name a campaign: a name has no / or \\ and does not start with a dot. "
            f"A path to a campaign ends in {SUFFIX}."
        )
    if name.lower().endswith(SUFFIX):
        raise NotUnderstood(f"A name in the library does not end in {SUFFIX}, since that marks a path.")
    stem = stem_of(name)
    if len(stem.encode()) > MAX_FILE_NAME:
        raise NotAllowed(f"That name is too long for a file: it may take {MAX_FILE_NAME} bytes.")
    return stem + SUFFIX
