"""Reading a world's zip file without trusting it. No name in it ever becomes a path."""

import posixpath
import unicodedata
import zlib
from io import BytesIO
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from rfyd.errors import NotAllowed, NotUnderstood
from rfyd.names import shorten, some_of

MAX_BYTES = 50 * 2**20  # packed, and unpacked
MAX_FILES = 500
_ENTRY = b"PK\x01\x02"  # starts each entry in a zip file's list
_DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


def too_large() -> NotAllowed:
    return NotAllowed(f"A world takes at most {MAX_BYTES // 2**20} MB with its pictures, packed or unpacked.")


def _damaged() -> NotUnderstood:
    return NotUnderstood("This zip file is cut short, damaged or locked with a password. Pack it again.")


def _key(name: str) -> str:
    return posixpath.normpath(unicodedata.normalize("NFC", name).replace("\\", "/")).casefold()


class WorldZip:
    """`main` is the name of its Markdown file. Every size is checked before anything is unpacked."""

    def __init__(self, data: bytes) -> None:
        if data.count(_ENTRY) > 4 * MAX_FILES:  # counted first, since opening it reads the whole list
            raise NotAllowed(f"A world's zip file holds at most {MAX_FILES} files.")
        try:
            self._zip = ZipFile(BytesIO(data))
        except _DAMAGE as error:
            raise _damaged() from error
        self._members = {_key(each.filename): each for each in self._zip.infolist() if _is_content(each)}
        members = self._members.values()
        if len(members) > MAX_FILES:
            raise NotAllowed(f"A world's zip file holds at most {MAX_FILES} files.")
        if sum(each.file_size for each in members) > MAX_BYTES:
            raise too_large()
        if any(each.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for each in members):
            # Python unpacks the other methods without any bound.
            raise NotAllowed("This zip file is packed by an unusual method. Pack it again with Deflate.")
        texts = [each.filename for key, each in self._members.items() if key.endswith((".md", ".markdown", ".txt"))]
        texts = [name for name in texts if not posixpath.basename(_key(name)).startswith(("readme.", "licen"))] or texts
        texts = [name for name in texts if not name.lower().endswith(".txt")] or texts
        if len(texts) != 1:
            found = some_of([shorten(name) for name in texts]) if texts else "none"
            raise NotUnderstood(f"A world's zip file holds one Markdown file, and this has {found}.")
        self.main = texts[0]

    def find(self, address: str) -> str:
        """The file that the world's text means, by its path from that text or else by its name alone. Or blank."""
        for typed in (address := address.strip("<>\"' "), unquote(address)):
            if (key := _key(posixpath.join(posixpath.dirname(_key(self.main)), typed))) in self._members:
                return key
            alike = [key for key in self._members if posixpath.basename(key) == posixpath.basename(_key(typed))]
            if len(alike) == 1:
                return alike[0]
        return ""

    def read(self, name: str) -> bytes:
        member = self._members[_key(name)]
        try:
            with self._zip.open(member) as file:
                return file.read(member.file_size + 1)  # without a size, all is unpacked and then cut
        except _DAMAGE as error:
            raise _damaged() from error


def _is_content(member: ZipInfo) -> bool:
    """Not a folder, and none of the hidden files that a Mac packs."""
    parts = member.filename.replace("\\", "/").split("/")
    return bool(parts[-1]) and "__MACOSX" not in parts and not parts[-1].startswith(".")
