"""Room in the system's temporary folder for what is too large to hold in memory."""

import shutil
import sqlite3
import weakref
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import SpooledTemporaryFile, TemporaryDirectory, gettempdir
from threading import Lock

from rfyd.errors import StorageError
from rfyd.sqlite.connections import open_database

CHUNK = 2**20
_PREFIX, _LOCK, _LOCKED = "rfyd-scratch-", ".lock", ".locked"
_in_use: set[Path] = set()  # by this process: a browser has no file locks


class Spool:
    """Bytes to read back later. Its file has no name, so it goes with this object, or with a killed program."""

    def __init__(self) -> None:
        self._file, self.size = SpooledTemporaryFile(CHUNK), 0  # noqa: SIM115
        self._lock = Lock()
        weakref.finalize(self, self._file.close)

    def add(self, data: bytes) -> range:
        """Gives the place to `read` it from."""
        with self._lock, _explained():
            self._file.seek(start := self.size)
            self.size += self._file.write(data)
            self._file.flush()
            return range(start, self.size)

    def read(self, place: range) -> bytes:
        with self._lock:
            self._file.seek(place.start)
            return self._file.read(len(place))


def spooled(content: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, all made before the first is given, so that a refusal never cuts them short."""
    spool = Spool()
    for piece in content:
        spool.add(piece)
    return (spool.read(range(start, start + CHUNK)) for start in range(0, spool.size, CHUNK))


@contextmanager
def folder() -> Iterator[Path]:
    """A private folder that goes afterwards. If the program is killed, the next one to need a folder removes it."""
    with _explained():
        _sweep()
        temporary = TemporaryDirectory(prefix=_PREFIX)
    with temporary as name, closing(open_database(Path(name, _LOCK))) as lock:
        _in_use.add(path := Path(name))
        try:
            with _explained():
                lock.execute("BEGIN EXCLUSIVE")  # the one kind of lock that every platform has, and that a kill frees
                (path / _LOCKED).touch()
            yield path
        finally:
            _in_use.discard(path)


def _sweep() -> None:
    for path in set(Path(gettempdir()).glob(f"{_PREFIX}*")) - _in_use:
        with suppress(OSError, sqlite3.Error):  # in use, or another user's
            if (path / _LOCKED).exists():
                with closing(open_database(path / _LOCK)) as lock:
                    lock.execute("BEGIN EXCLUSIVE")
                shutil.rmtree(path)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise StorageError(f"Could not write a temporary file: {cause}. Make room, or set TMPDIR.") from error
