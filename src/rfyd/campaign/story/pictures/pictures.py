"""A campaign's pictures. Each is named by the hash of its bytes, so it is stored once and never changes.

A backup among a campaign's backups holds its pictures' rows with no bytes. Those lie beside it, a file for each.
"""

import os
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from msgspec import ValidationError

from rfyd import files
from rfyd.errors import NotAllowed, NotUnderstood, StorageError
from rfyd.scratch import Spool

MAX_BYTES = 10 * 2**20
MAX_PICTURES = 2_000
SUFFIX = ".picture"
# How each kind of file starts. Its name is never trusted, and a kind that can hold a script, such as SVG, is not here.
_SIGNATURES = {
    "image/png": re.compile(rb"\x89PNG\r\n\x1a\n....IHDR", re.DOTALL),
    "image/jpeg": re.compile(rb"\xff\xd8\xff"),
    "image/webp": re.compile(rb"RIFF....WEBPVP8", re.DOTALL),
    "image/gif": re.compile(rb"GIF8[79]a"),
}


class Picture(NamedTuple):
    hash: str
    type: str  # a media type, such as image/png
    data: bytes


class PicturesMissing(StorageError):
    """A backup was parted from a picture that lay beside it."""


def picture_of(data: bytes) -> Picture:
    """Its type is blank if the bytes are no picture."""
    type = next((type for type, start in _SIGNATURES.items() if start.match(data)), "")
    return Picture(sha256(data).hexdigest(), type, data)


def new_picture(data: bytes) -> Picture:
    if len(data) > MAX_BYTES:
        raise NotAllowed("A picture takes at most 10 MB. The web app scales a large one down by itself.")
    if not (picture := picture_of(data)).type:
        raise NotUnderstood("That is not a PNG, JPEG, WebP or GIF picture. Save it as one of those first.")
    return picture


def _read_from(folder: Path, hash: str) -> Picture | None:
    """None if its file is gone, or has changed."""
    with suppress(OSError):
        if re.fullmatch("[0-9a-f]{64}", str(hash)):
            picture = picture_of((folder / f"{hash}{SUFFIX}").read_bytes())
            return picture if picture.hash == hash else None
    return None


def is_sound(picture: Picture) -> bool:
    return isinstance(picture.data, bytes) and bool(picture.type) and picture == picture_of(picture.data)


class Pictures:
    """The pictures, within one transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def add(self, data: bytes) -> str:
        """Store a picture unless it is there already, and give its hash."""
        picture = new_picture(data)
        if len(held := self.hashes()) >= MAX_PICTURES and picture.hash not in held:
            raise NotAllowed(f"A campaign holds at most {MAX_PICTURES:,} pictures.")
        self._connection.execute("INSERT OR IGNORE INTO pictures VALUES (?,?,?)", picture)
        return picture.hash

    def add_all(self, pictures: Iterable[Picture]) -> None:
        """Store another copy's pictures. One whose bytes have changed is reported like any other bad data."""
        for picture in pictures:
            if not is_sound(picture):
                raise ValidationError("one of its pictures has changed")
            self._connection.execute("INSERT OR IGNORE INTO pictures VALUES (?,?,?)", picture)

    def get(self, hash: str) -> Picture | None:
        row = self._connection.execute("SELECT hash, type, data FROM pictures WHERE hash = ?", (hash,)).fetchone()
        if not row or row[2] != b"":
            return Picture(*row) if row else None
        query = "SELECT CAST(file AS BLOB) FROM pragma_database_list WHERE name = 'main'"
        path = Path(os.fsdecode(self._connection.execute(query).fetchone()[0]))
        if picture := _read_from(path.parent, hash):
            return picture
        raise PicturesMissing(
            f"{path} is a backup that keeps its pictures beside it, in {SUFFIX} files, and one is missing or damaged. "
            "Restore it from the folder where it was made, or bring those files along.",
            shell="To go on without what is missing, use rfyd restore --salvage.",
        )

    def holds(self, hash: str) -> bool:
        return bool(self._connection.execute("SELECT 1 FROM pictures WHERE hash = ?", (hash,)).fetchone())

    def remove(self, hash: str) -> None:
        self._connection.execute("DELETE FROM pictures WHERE hash = ?", (hash,))

    def beside(self) -> list[str]:
        """The hashes of those whose bytes lie beside the file."""
        return [hash for (hash,) in self._connection.execute("SELECT hash FROM pictures WHERE length(data) = 0")]

    def move_out(self, folder: Path) -> None:
        """Leave each picture's bytes to a file in this folder. Call it on a new backup, outside any transaction."""
        self._connection.execute("PRAGMA synchronous = OFF")  # until the last step, which writes the file afresh
        for picture in self:
            if not _read_from(folder, picture.hash):
                if not is_sound(picture):
                    continue
                files.write_whole(folder / f"{picture.hash}{SUFFIX}", picture.data)
            self._connection.execute("UPDATE pictures SET data = x'' WHERE hash = ?", (picture.hash,))
        self._connection.execute("PRAGMA synchronous = FULL")
        self._connection.execute("VACUUM")

    def take_in(self, original: "Pictures") -> None:
        """Make a copy of a backup whole, from the files beside the original."""
        for picture in filter(None, map(original.get, self.beside())):
            self._connection.execute("UPDATE pictures SET data = ? WHERE hash = ?", (picture.data, picture.hash))

    def hashes(self) -> list[str]:
        return [hash for (hash,) in self._connection.execute("SELECT hash FROM pictures ORDER BY hash")]

    def __iter__(self) -> Iterator[Picture]:
        """One at a time, in the order of their hashes."""
        return filter(None, map(self.get, self.hashes()))


class SpooledPictures:
    """Pictures set aside on disk, and read back one at a time. They outlast the file that they came from."""

    def __init__(self, pictures: Iterable[Picture] = ()) -> None:
        self._spool, self._places = Spool(), list[tuple[str, str, range]]()
        for picture in pictures:
            self.add(picture)

    def add(self, picture: Picture) -> None:
        data = picture.data if isinstance(picture.data, bytes) else b""  # damage can change a column's type
        self._places.append((picture.hash, picture.type, self._spool.add(data)))

    def __iter__(self) -> Iterator[Picture]:
        return (Picture(hash, type, self._spool.read(place)) for hash, type, place in self._places)
