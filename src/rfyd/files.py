"""Where the player's library is, and writing a file whole or not at all."""

import os
import re
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import IO

from rfyd.errors import StorageError

# Matches the start of a file name that Windows takes for a device, whatever its ending.
DEVICE_NAME = re.compile(r"(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³]) *(?:\.|$)", re.IGNORECASE)
_SCRATCH = f".{'[0-9a-f]' * 16}.part"
_READER_SECONDS = 3
_DAY = 24 * 60 * 60


def home() -> Path:
    """The library's folder: `RFYD_HOME`, or the platform's folder for user data."""
    if chosen := os.environ.get("RFYD_HOME"):
        return expanded(chosen)
    from platformdirs import user_data_path

    return user_data_path("rfyd", appauthor=False)


def expanded(path: str | Path) -> Path:
    """A path as a player typed it, made absolute. `~nobody` stays a plain name, where pathlib would raise."""
    return Path(os.path.expanduser(path)).absolute()  # noqa: PTH111


def make_folder(folder: Path) -> None:
    """Make it, and any that it lies in, for this user alone. A folder that exists keeps its permissions."""
    for each in reversed([folder, *takewhile(lambda parent: not parent.exists(), folder.parents)]):
        each.mkdir(mode=0o700, exist_ok=True)


def make_file(path: Path) -> None:
    """Make an empty file for this user alone, unless there is one."""
    make_folder(path.parent)
    with suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """A scratch path beside `path`, removed afterwards unless it was moved into place."""
    scratch = path.parent / f".{os.urandom(8).hex()}.part"
    try:
        yield scratch
    except OSError as error:
        raise StorageError(f"Could not write {path}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_whole(path: Path, content: str | bytes | Iterable[bytes], *, private: bool = False) -> None:
    """Replace the file in one step. Text is UTF-8 with LF line ends on every platform."""
    pieces = [content.encode()] if isinstance(content, str) else [content] if isinstance(content, bytes) else content
    target = Path(os.path.realpath(path))  # a link stays a link
    with staged(target) as scratch:
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
            with path.open("wb") as device:
                device.writelines(pieces)
            return
        with scratch.open("xb") as file:
            with suppress(OSError):
                scratch.chmod(0o600 if private else target.stat().st_mode)
            file.writelines(pieces)
            sync(file)
        scratch.replace(target)
        _sync_folder(target.parent)


def sync(file: IO[bytes]) -> None:
    """Put what was written on the disk itself."""
    file.flush()
    _sync(file.fileno())


def _sync(handle: int) -> None:
    os.fsync(handle)
    if sys.platform == "darwin":  # there a plain fsync stops at the drive's cache
        import fcntl

        with suppress(OSError):  # network drives do not know it
            fcntl.fcntl(handle, fcntl.F_FULLFSYNC)


def move_to_vacant(source: Path, target: Path) -> None:
    """Move a file, or raise FileExistsError. It never overwrites, even against another process."""
    if os.name == "nt":
        _rename_once_closed(source, target)
        return
    try:
        os.link(source, target)  # claims the name and fills it in one step
    except FileExistsError:
        raise
    except (OSError, AttributeError):  # FAT, some network drives and a browser have no links
        target.touch(exist_ok=False)
        try:
            source.replace(target)
        except OSError:
            target.unlink()
            raise
    else:
        try:
            source.unlink()
        except OSError:
            target.unlink()
            raise
    _sync_folder(target.parent)


def _rename_once_closed(source: Path, target: Path) -> None:
    """On Windows a rename never overwrites, and fails while a reader has the file open. A link would then stay."""
    deadline = time.monotonic() + _READER_SECONDS
    while True:
        try:
            source.rename(target)
            return
        except PermissionError:
            if time.monotonic() > deadline:
                raise
        time.sleep(0.01)


def sweep(folder: Path) -> None:
    """Remove the scratch files that killed programs left behind. One under a day old may still be in use."""
    for scratch in folder.glob(_SCRATCH):
        with suppress(OSError):
            if scratch.stat().st_mtime < time.time() - _DAY:
                scratch.unlink()


def _sync_folder(folder: Path) -> None:
    """Make a new name survive a power cut. Windows cannot open a folder, and journals its names itself."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            _sync(handle)
        finally:
            os.close(handle)
