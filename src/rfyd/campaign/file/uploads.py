"""Uploaded pictures, which wait outside the campaign's file until a move names them.

They lie among the campaign's backups, and so follow it through a rename and into the bin.
One that is cleared away leaves an empty file, so that a draft which still names it is refused, and says why.
"""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from threading import Lock

import msgspec

from rfyd import files
from rfyd.campaign.story.pictures import picture_uses
from rfyd.campaign.story.pictures.pictures import Picture, picture_of
from rfyd.campaign.story.view import View
from rfyd.errors import NotAllowed, StorageError
from rfyd.names import fold

SUFFIX = ".upload"
DAYS_KEPT = 90
GUEST_BYTES, HOST_BYTES = 20 * 2**20, 500 * 2**20  # that wait, for each player
MIN_BYTES = 100_000  # what even the smallest counts for, which limits their number
_DAY = 24 * 60 * 60
_lock = Lock()


class Uploads:
    """`guest` is a guest's name, or None for the host."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def _path(self, hash: str, guest: str | None) -> Path:
        owner = "host" if guest is None else sha256(fold(guest).encode()).hexdigest()[:16]
        return self._folder / f"{hash}.{owner}{SUFFIX}"

    def _waiting(self, pattern: str) -> list[tuple[Path, os.stat_result]]:
        """The oldest first."""
        found = []
        for path in self._folder.glob(pattern):
            with suppress(FileNotFoundError):  # a move has just taken it
                found.append((path, path.stat()))
        return sorted((each for each in found if each[1].st_size), key=lambda each: each[1].st_mtime)

    def add(self, picture: Picture, guest: str | None) -> None:
        """The player's own oldest make room for it, but never those of the last day."""
        path, most = self._path(picture.hash, guest), HOST_BYTES if guest is None else GUEST_BYTES
        with _lock:
            others = [each for each in self._waiting(self._path("*", guest).name) if each[0] != path]
            excess = len(picture.data) + sum(max(status.st_size, MIN_BYTES) for _, status in others) - most
            cleared = []
            for old, status in others:
                if excess > 0 and status.st_mtime < time.time() - _DAY:
                    excess -= max(status.st_size, MIN_BYTES)
                    cleared.append(old)
            if excess > 0:
                raise NotAllowed(
                    f"At most {most // 2**20} MB of your pictures can wait unsent. "
                    "Send those that you have added, or try again tomorrow."
                )
            self._write(path, picture.data)
            for old in cleared:
                self._write(old, b"")

    def _write(self, path: Path, data: bytes) -> None:
        try:
            files.make_folder(self._folder)
        except OSError as error:
            raise StorageError(f"Could not make {self._folder}: {error.strerror}.") from error
        files.write_whole(path, data)

    def get(self, hash: str, guest: str | None) -> Picture | None:
        """One that this player uploaded."""
        return _read(self._path(hash, guest), hash) if picture_uses.HASH.fullmatch(hash) else None

    @contextmanager
    def offered(self, view: View, command: object, guest: str | None) -> Iterator[None]:
        """Play the command in this block. Of the uploads that it names, the file takes those that its move uses."""
        added = []
        for hash in _named_by(command):
            if not view.pictures.holds(hash):
                paths = list(self._folder.glob(f"{hash}.*{SUFFIX}"))
                if picture := next(filter(None, (_read(path, hash) for path in paths)), None):
                    added.append(view.pictures.add(picture.data))
                elif paths:
                    raise NotAllowed("A picture in this waited too long unsent. Remove it, and add it again.")
            elif guest is not None and not self._may_show(view, hash, guest):
                raise NotAllowed("A picture in this was taken out of the story. Remove it, or add it again.")
        yield
        for hash in added:
            if picture_uses.first_user(view.log, hash) is None:
                view.pictures.remove(hash)

    def _may_show(self, view: View, hash: str, guest: str) -> bool:
        """Naming another's withdrawn picture would make it stand again."""
        first = picture_uses.first_user(view.log, hash)
        is_own = first is None or fold(first) == fold(guest) or self.get(hash, guest)
        return bool(is_own) or picture_uses.stands(view.log, hash)

    def drop(self, hashes: list[str]) -> None:
        """These are in the campaign's file now."""
        for hash in hashes:
            for path in self._folder.glob(f"{hash}.*{SUFFIX}"):
                with suppress(OSError):
                    path.unlink()

    def tidy(self, view: View) -> None:
        """Clear the oldest away. Pictures in the file that nothing names leave it, and wait like any upload."""
        for path, status in self._waiting(f"*{SUFFIX}"):
            if status.st_mtime < time.time() - DAYS_KEPT * _DAY:
                self._write(path, b"")
        for picture in filter(None, map(view.pictures.get, picture_uses.unused(view.log))):
            self._write(self._path(picture.hash, None), picture.data)
            view.pictures.remove(picture.hash)


def used_by(view: View, command: object) -> list[str]:
    """The pictures that the command names, and the file holds."""
    return [hash for hash in _named_by(command) if view.pictures.holds(hash)]


def _named_by(command: object) -> list[str]:
    return list(dict.fromkeys(picture_uses.HASH.findall(msgspec.json.encode(command).decode())))


def _read(path: Path, hash: str) -> Picture | None:
    with suppress(OSError):
        if (picture := picture_of(path.read_bytes())).hash == hash:
            return picture
    return None
