"""The layout of a library's backup, and unpacking one without trusting it."""

import re
import shutil
import struct
import zlib
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import msgspec

from rfyd.campaign.library.restoring import MAX_BYTES
from rfyd.campaign.story.pictures import pictures
from rfyd.errors import NotAllowed, NotUnderstood, StorageError
from rfyd.names import shorten
from rfyd.worlds.world import MAX_CHARACTERS

INDEX = "rfyd-library.json"
VERSION = 2
TABLES, BESTIARY = "tables.sqlite", "bestiary.sqlite"
WORLDS, WORLD_PICTURES = "worlds", "world-pictures"  # folders
_MOST_BYTES = {WORLDS: 4 * MAX_CHARACTERS + 4, WORLD_PICTURES: pictures.MAX_BYTES}  # of each file in them
_INDEX_BYTES = 4_000  # for each member: its name and its campaign's, with every character escaped
_SQLITE_HEADER = struct.Struct(">16sH10xI")  # the mark, the size of a page and the number of pages


class Index(msgspec.Struct):
    version: int
    campaigns: dict[str, str] = {}  # each member of the zip file, with its campaign's name


def unpack(path: Path, folder: Path, called: str) -> dict[Path, str]:
    """Each campaign's file, with its name. No name from the zip file becomes a path.

    Worlds and their pictures go, numbered, into two folders.
    Every size is checked before anything is unpacked, and no member is read past the size that it states.
    """
    try:
        with ZipFile(path) as packed:
            names = set(packed.namelist())
            if INDEX not in names:
                raise NotUnderstood(f"{called} is a zip file, but no backup of an rfyd library.")
            _check_packing(packed.infolist(), path.stat().st_size, called)
            index = _index(packed, called)
            campaigns = {member: folder / f"{number}.rfyd" for number, member in enumerate(index.campaigns)}
            targets = campaigns | {name: folder / name for name in (TABLES, BESTIARY) if name in names}
            needed = sum(_checked_size(packed, member, called) for member in targets)
            for kind, most in _MOST_BYTES.items():
                (folder / kind).mkdir()
                for number, member in enumerate(sorted(name for name in names if re.fullmatch(f"{kind}/.+", name))):
                    if (size := packed.getinfo(member).file_size) > most:
                        raise NotAllowed(f"{shorten(member, 200)} in {called} is too large, at {size:,} bytes.")
                    targets[member], needed = folder / kind / f"{number:06}", needed + size
            if needed > shutil.disk_usage(folder).free:
                raise NotAllowed(f"{called} unpacks to {needed:,} bytes, and {folder.parent} has no room for that.")
            for member, target in targets.items():
                with packed.open(member) as source, target.open("wb") as file:
                    shutil.copyfileobj(source, file)
            return {campaigns[member]: name for member, name in index.campaigns.items()}
    except (BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError, msgspec.DecodeError) as error:
        raise StorageError(f"{called} is cut short or damaged. Nothing was restored. Copy it again.") from error
    except OSError as error:
        raise StorageError(f"Could not unpack {called}: {error.strerror or error}.") from error


def _check_packing(members: list[ZipInfo], size: int, called: str) -> None:
    if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
        # Python unpacks the other methods without any bound.
        raise NotAllowed(f"{called} was packed again by another method. Use the backup as rfyd wrote it.")
    if sum(member.compress_size for member in members) > size:
        raise BadZipFile("its members overlap")


def _index(packed: ZipFile, called: str) -> Index:
    if (size := packed.getinfo(INDEX).file_size) > _INDEX_BYTES * len(packed.infolist()):
        raise NotAllowed(f"{called} is no backup that rfyd wrote: its {INDEX} is too large, at {size:,} bytes.")
    with packed.open(INDEX) as file:
        index = msgspec.json.decode(file.read(size), type=Index)  # without a size, all is unpacked and then cut
    if index.version > VERSION:
        raise StorageError(f"{called} was written by a newer rfyd. Upgrade rfyd to restore it.")
    return index


def _checked_size(packed: ZipFile, member: str, called: str) -> int:
    """An SQLite file states its own size, which must be the one that the zip file gives."""
    shown = f"{shorten(member, 200)} in {called}"
    if (size := packed.getinfo(member).file_size) > MAX_BYTES:
        raise NotAllowed(f"{shown} is too large: a campaign's file holds at most {MAX_BYTES:,} bytes.")
    with packed.open(member) as file:
        mark, page, pages = _SQLITE_HEADER.unpack(file.read(_SQLITE_HEADER.size).ljust(_SQLITE_HEADER.size))
    if mark != b"SQLite format 3\0" or size != pages * (65_536 if page == 1 else page):
        raise StorageError(f"{shown} is damaged, or is not what rfyd put there. Nothing was restored.")
    return size
