"""What the file system tells of a campaign's file, without opening it."""

import os
import stat
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rfyd.campaign.file import errors
from rfyd.errors import StorageError


class Stamp(NamedTuple):
    """What shows that a file has changed, without reading it."""

    identity: tuple[int, int]
    size: int
    times: tuple[int, int]


def stamp_of(path: Path) -> Stamp:
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise errors.missing(path) from None
    except OSError as error:
        raise StorageError(f"Cannot open {path}: {error.strerror}.") from error
    if not stat.S_ISREG(status.st_mode):
        raise errors.foreign(path)
    return Stamp((status.st_dev, status.st_ino), status.st_size, (status.st_mtime_ns, status.st_ctime_ns))


def marked_read_only(path: Path) -> bool:
    """The mark is respected even by a user whom the system would let write."""
    with suppress(OSError):
        status = path.stat()
        # Windows puts the mark on folders that only have an icon of their own.
        return not status.st_mode & 0o222 and not (os.name == "nt" and stat.S_ISDIR(status.st_mode))
    return False
