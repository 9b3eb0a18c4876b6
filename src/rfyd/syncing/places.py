"""A place that copies pass through, and what can go wrong with one."""

import os
import re
from collections.abc import Coroutine
from hashlib import sha256
from ipaddress import ip_address
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar
from urllib.parse import quote, unquote, urlsplit

from rfyd import files
from rfyd.errors import NotAllowed, NotUnderstood, StorageError

ROOT = "rfyd-sync"  # all that rfyd keeps in a place is under this folder
MAX_FILE = 64_000_000  # bytes, packed or not
_EVICTED = re.compile(r"\.(.+)\.icloud")  # what older iCloud leaves of a file that it keeps only online
T = TypeVar("T")


class PlaceFailed(StorageError):
    """The place cannot be used at all just now."""

    def __init__(self, cause: str, *, wait: float | None = None, needs_password: bool = False) -> None:
        """With `wait`, it should mend itself, and is left alone for so many seconds."""
        super().__init__(cause)
        self.wait, self.needs_password = wait, needs_password


class Address(NamedTuple):
    """A folder's absolute path, or a WebDAV address that holds no user and no password."""

    location: str
    user: str = ""

    @property
    def is_webdav(self) -> bool:
        return self.location.startswith(("http://", "https://"))

    @property
    def key(self) -> str:
        return sha256(f"{self.user} {self.location}".encode(errors="replace")).hexdigest()[:12]


def address_in(typed: str, user: str = "", password: str = "") -> tuple[Address, str]:
    """The address, and the password, which may be typed in it. So no refusal quotes it."""
    typed = typed.strip().strip('"')
    if not typed or not typed.isprintable():
        raise NotUnderstood("Give a folder, or a WebDAV address that starts with https://.")
    if "://" not in typed and not re.match(r"[^/\\:]{2,}:.*@", typed):
        return Address(os.path.normpath(files.expanded(typed))), ""
    try:
        url = urlsplit(typed)
        host, _ = url.hostname, url.port
    except ValueError:
        host = None
    if (
        not host
        or url.scheme not in ("http", "https")
        or url.query
        or url.fragment
        or "@" in url.path.split("/")[:2][-1]
    ):
        raise NotUnderstood(
            "A WebDAV address looks like https://USER@cloud.example/dav/games. Give the password apart."
        )
    location = f"{url.scheme}://{url.netloc.rpartition('@')[2].lower()}{quote(unquote(url.path).rstrip('/'), '/@:')}/"
    address = Address(location, user.strip() or unquote(url.username or ""))
    if (address.user or url.password) and url.scheme == "http" and not is_loopback(host):
        raise NotAllowed("rfyd sends a password only over HTTPS. Use the address that starts with https://.")
    if (password := password or unquote(url.password or "")) and not address.user:
        raise NotAllowed("A password needs a user's name, as in https://USER@cloud.example/dav.")
    return address, password


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Place(Protocol):
    """Paths are under `ROOT`, with / between their parts. Any call may raise `PlaceFailed`."""

    async def list(self, folder: str) -> dict[str, int]:
        """The size of each file, by name, and 0 for each folder. Empty if there is no such folder."""

    async def get(self, path: str) -> bytes:
        """Empty if there is no such file."""

    async def put(self, path: str, content: bytes) -> None:
        """Write a new file, and any folder that it lies in."""


class Folder:
    def __init__(self, folder: Path) -> None:
        self._folder, self._root = folder, folder / ROOT

    async def list(self, folder: str) -> dict[str, int]:
        try:
            with os.scandir(self._root / folder) as entries:
                sizes = {entry.name: entry.stat().st_size if entry.is_file() else 0 for entry in entries}
        except FileNotFoundError:
            self._require_folder()
            return {}
        except OSError as error:
            raise self._failed(error) from error
        return {found[1]: 0 for found in map(_EVICTED.fullmatch, sizes) if found} | sizes

    async def get(self, path: str) -> bytes:
        try:
            with (self._root / path).open("rb") as file:
                return file.read(MAX_FILE + 1)
        except FileNotFoundError:
            return b""
        except OSError as error:
            raise self._failed(error) from error

    async def put(self, path: str, content: bytes) -> None:
        self._require_folder()
        try:
            (self._root / path).parent.mkdir(parents=True, exist_ok=True)
            files.write_whole(self._root / path, content)
        except (OSError, StorageError) as error:
            raise self._failed(error.__cause__ or error) from error

    def _require_folder(self) -> None:
        """It is never made again, since it may be on a drive that is not plugged in."""
        if not self._folder.is_dir():
            raise PlaceFailed(f"The folder {self._folder} is not there. Connect its drive, or choose another place.")

    def _failed(self, error: BaseException) -> PlaceFailed:
        return PlaceFailed(f"Could not use the folder {self._folder}: {getattr(error, 'strerror', None) or error}.")


def finish(work: Coroutine[Any, Any, T]) -> T:
    """Run it with places that answer at once. That needs no event loop, so it works inside a program's own."""
    try:
        work.send(None)
    except StopIteration as done:
        result: T = done.value
        return result
    raise AssertionError("this place answers later, so its caller must run the work")
