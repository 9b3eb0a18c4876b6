"""A campaign's SQLite file: making it, checking it, and transactions on it.

Every transaction opens the file afresh. That costs little, holds no handle that would stop a sync folder from
replacing the file, and never reads a file that has been replaced.

Only SQLite may open a campaign's file: on POSIX, closing any other handle on it drops every lock of this process.
"""

import os
import sqlite3
import stat
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from threading import Lock, RLock
from typing import NamedTuple

from rfyd import files
from rfyd.campaign.file import errors, integrity, repair, schema
from rfyd.campaign.file.integrity import SIGNS_OF_DAMAGE
from rfyd.campaign.story import derived
from rfyd.campaign.story.log import Log
from rfyd.campaign.story.pictures.pictures import Pictures
from rfyd.campaign.story.records import new_id
from rfyd.errors import StorageError
from rfyd.sqlite import connections
from rfyd.sqlite.connections import private_copy, retry_if_busy

SOUND_COPIES_KEPT = 32
GLANCE = 40  # records: at least those since the last checkpoint


class _Stamp(NamedTuple):
    """What shows that a file has changed, without reading it."""

    identity: tuple[int, int]
    size: int
    times: tuple[int, int]


class _Checked(NamedTuple):
    stamp: _Stamp
    revision: int
    thorough: bool


# By path, for the whole process, since a server makes a new Store for each request.
_checked: dict[Path, _Checked] = {}
_past_a_glance: set[Path] = set()  # checked before, or seen to be damaged
_write_locks: dict[Path, RLock] = {}
_sound_copies: dict[Path, tuple[tuple[_Stamp, int], sqlite3.Connection]] = {}
_sound_copies_lock = Lock()


class Store:
    """With `quick_check`, a reader checks only the last records of a file that has not been opened: for lists."""

    def __init__(
        self, path: Path, before_migration: Callable[[], object] = lambda: None, *, quick_check: bool = False
    ) -> None:
        self.path = path
        self._before_migration, self._quick_check = before_migration, quick_check

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent view of the campaign. It never writes: an older or stale file is mended in a copy."""
        with self._connected() as connection:
            version = self._begin(connection)
            if self._looks_sound(connection, version) or self._is_sound(connection, version, thorough=False):
                yield connection
            else:
                with closing(self._sound_copy(connection, version)) as copy:
                    connection.execute("ROLLBACK")
                    yield copy

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """The only writer until the block ends. It is on disk once the block is left, or else nothing changed."""
        with self.queued(), self._connected() as connection:
            if not self._is_sound(connection, self._begin(connection, writing=True), thorough=True):
                self._mend(connection)
                if not self._is_sound(connection, self._begin(connection, writing=True), thorough=True):
                    raise errors.replaced(self.path)
            yield connection
            derived.catch_up(log := Log(connection))
            revision = log.revision()
            retry_if_busy(connection, "COMMIT")
            with suppress(StorageError):  # it is stored, whatever has happened to the file since
                _checked[self.path] = _Checked(self._stamp(), revision, thorough=True)

    def _mend(self, writer: sqlite3.Connection) -> None:
        """Migrate the file or rebuild its derived tables. The work is done in a copy, and checked, before it counts."""
        with self._connected() as reader:  # SQLite cannot copy through the connection that holds the write lock
            copy = self._sound_copy(reader, version := self._begin(reader))
        with closing(copy):
            integrity.check(copy, thorough=True)
            if version < schema.FORMAT:
                self._before_migration()
            connections.overwrite(writer, copy)
        _forget_sound_copy(self.path)

    @contextmanager
    def queued(self) -> Iterator[None]:
        """This process's writers queue here, so that only one of them contends with other processes."""
        lock = _write_locks.setdefault(self.path, RLock())
        if not lock.acquire(timeout=connections.BUSY_SECONDS):
            raise errors.busy(self.path)
        try:
            yield
        finally:
            lock.release()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """No write is under way in this block, so the file can be moved. So can one that does not open."""
        with self.queued(), ExitStack() as held:
            try:
                self._begin(held.enter_context(self._connected()), writing=True)
            except sqlite3.Error as error:
                if connections.code_of(error) == sqlite3.SQLITE_BUSY:
                    raise errors.busy(self.path) from error
            except (StorageError, UnicodeDecodeError):
                pass
            if os.name == "nt":  # on Windows an open file cannot be moved, which keeps writers safe as well
                held.close()
            yield

    def copy_to(self, target: Path, *, own_id: bool = False, pictures_beside: bool = False) -> None:
        """A whole, checked copy, safe during play. It never overwrites, and keeps the file's format if it can.

        With `own_id` it is a campaign in its own right, which shares only its origin with this one.
        With `pictures_beside` it shares its pictures with the other backups in its folder.
        """
        with self._connected() as source:
            version = self._begin(source)
            self._check_size(source)
            with _new_file(target) as copy:
                try:
                    copy.execute("PRAGMA journal_mode = OFF")  # or the journal would hold every picture in memory
                    source.backup(copy)
                    if _has_pictures_beside(source):
                        Pictures(copy).take_in(Pictures(source))
                    source.close()  # writers need not wait for the check
                    if version < schema.FORMAT or not _passes_check(copy, 0, thorough=True):
                        with closing(repair.sound_copy(copy, version)) as sound:
                            if own_id or version == schema.FORMAT:
                                sound.backup(copy)
                    if own_id:
                        Log(copy).set_meta({"id": new_id()})
                    if pictures_beside and version == schema.FORMAT and Pictures(copy).hashes():
                        Pictures(copy).move_out(target.parent)
                except sqlite3.Error as error:
                    if errors.is_damage(error):
                        raise errors.explain(self.path, error) from error
                    raise

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        known = _checked.get(self.path)
        if self._stamp() != (known and known.stamp):
            self._refuse_foreign()
            repair.drop_needless_journal(self.path)
        try:
            with closing(connections.connect(self.path, "mode=rw")) as connection:
                yield connection
        except SIGNS_OF_DAMAGE as error:
            _past_a_glance.add(self.path)
            raise errors.explain(self.path, error) from error

    def _stamp(self) -> _Stamp:
        try:
            status = self.path.stat()
        except (FileNotFoundError, NotADirectoryError, ValueError):
            raise errors.missing(self.path) from None
        except OSError as error:
            raise StorageError(f"Cannot open {self.path}: {error.strerror}.") from error
        if not stat.S_ISREG(status.st_mode):
            raise errors.foreign(self.path)
        return _Stamp((status.st_dev, status.st_ino), status.st_size, (status.st_mtime_ns, status.st_ctime_ns))

    def _refuse_foreign(self) -> None:
        """Turn another program's database away before a real connection would recover or checkpoint it."""
        with suppress(*SIGNS_OF_DAMAGE), closing(connections.peek(self.path)) as connection:
            self._format(connection)

    def _format(self, connection: sqlite3.Connection) -> int:
        version = schema.format_of(connection)
        if version is None:
            raise errors.foreign(self.path)
        if version > schema.FORMAT:
            raise errors.newer(self.path, version)
        if version < 1:
            raise errors.damaged(self.path, "it has no format number")
        return version

    def _begin(self, connection: sqlite3.Connection, *, writing: bool = False) -> int:
        """Take the lock, and give the file's format."""
        if writing:
            if _marked_read_only(self.path) or _marked_read_only(self.path.parent):
                raise errors.read_only(self.path)
            retry_if_busy(connection, "PRAGMA synchronous = EXTRA")
            retry_if_busy(connection, "PRAGMA fullfsync = ON")  # a plain fsync on macOS stops at the drive's cache
            retry_if_busy(connection, "BEGIN IMMEDIATE")
        else:
            connection.execute("BEGIN")
            retry_if_busy(connection, "PRAGMA schema_version")  # BEGIN locks nothing until the first read
        return self._format(connection)

    def _check_size(self, connection: sqlite3.Connection) -> None:
        if self._stamp().size % Log(connection).one("PRAGMA page_size"):
            raise errors.damaged(self.path, "its end is missing")

    def _looks_sound(self, connection: sqlite3.Connection, version: int) -> bool:
        if not self._quick_check or self.path in _past_a_glance or version < schema.FORMAT:
            return False
        return _passes_check(connection, max(0, Log(connection).revision() - GLANCE), thorough=False)

    def _is_sound(self, connection: sqlite3.Connection, version: int, *, thorough: bool) -> bool:
        """Check the whole file at first, and after any change but new records; then only those.

        A reader skips what matters only to a writer or a backup, which halves the wait of a cold start.
        """
        _past_a_glance.add(self.path)
        known, stamp = _checked.get(self.path), self._stamp()
        if known and (known.stamp.identity != stamp.identity or thorough > known.thorough):
            known = None
        revision = Log(connection).revision() if version == schema.FORMAT else None
        if known and (known.stamp, known.revision) == (stamp, revision):
            return True
        self._check_size(connection)
        if revision is None or _sound_copies.get(self.path, [None])[0] == (stamp, schema.FORMAT):
            return False
        after, thorough = (known.revision, known.thorough) if known and known.revision < revision else (0, thorough)
        if not after and _has_pictures_beside(connection):
            return False
        if sound := _passes_check(connection, after, thorough=thorough):
            _checked[self.path] = _Checked(stamp, revision, thorough)
        return sound

    def _sound_copy(self, connection: sqlite3.Connection, version: int) -> sqlite3.Connection:
        """A mended copy of the caller's own. Mending reads the whole log, so it is done once until the file changes."""
        if _has_pictures_beside(connection):  # a backup is read once, so its copy is not kept
            with closing(private_copy(connection)) as whole:
                Pictures(whole).take_in(Pictures(connection))
                return repair.sound_copy(whole, version)
        wanted = self._stamp(), schema.FORMAT
        with _sound_copies_lock:
            if (kept := _sound_copies.get(self.path)) and kept[0] == wanted:
                return private_copy(kept[1])
        copy = repair.sound_copy(connection, version)
        for path in (self.path, *list(_sound_copies)[: -SOUND_COPIES_KEPT + 1]):
            _forget_sound_copy(path)
        with _sound_copies_lock:
            _sound_copies[self.path] = wanted, copy
            return private_copy(copy)


def create(path: Path, fill: Callable[[Log], None]) -> None:
    """Make a campaign file, whole or not at all. It never overwrites."""
    with _new_file(path) as connection:
        fill(log := begin_empty(connection))
        derived.catch_up(log)
        connection.execute("COMMIT")


def begin_empty(connection: sqlite3.Connection) -> Log:
    """Begin a transaction in a new database, and make an empty campaign's tables in it."""
    connection.execute("BEGIN")
    schema.lay_out(connection)
    derived.clear(connection)
    return Log(connection)


def is_database(path: Path) -> bool:
    """SQLite is asked, since closing any other handle on a campaign would drop this process's locks on it."""
    if not path.is_file() or not path.stat().st_size:
        return False
    try:
        with closing(connections.peek(path)) as connection:
            return bool(connection.execute("PRAGMA page_count").fetchone()[0])
    except sqlite3.Error as error:
        return connections.code_of(error) == sqlite3.SQLITE_CORRUPT


def _forget_sound_copy(path: Path) -> None:
    with _sound_copies_lock:
        if kept := _sound_copies.pop(path, None):
            kept[1].close()


def _has_pictures_beside(connection: sqlite3.Connection) -> bool:
    with suppress(*SIGNS_OF_DAMAGE):  # the first format has no pictures, and damage is for the checks to name
        return bool(Pictures(connection).beside())
    return False


def _passes_check(connection: sqlite3.Connection, after: int, *, thorough: bool) -> bool:
    try:
        integrity.check(connection, after, thorough=thorough)
    except SIGNS_OF_DAMAGE as error:
        if errors.is_damage(error):
            return False
        raise
    return True


@contextmanager
def _new_file(path: Path) -> Iterator[sqlite3.Connection]:
    with files.staged(path) as scratch:
        if os.path.lexists(path):
            raise errors.taken(path)
        if (journal := repair.journal_of(path)).exists():  # SQLite would play it back into the new file
            raise StorageError(f"{journal} is left from an earlier campaign. Move it, or choose another name.")
        files.make_folder(path.parent)
        if _marked_read_only(path.parent):
            raise StorageError(f"Could not make {path}: its folder is read-only.")
        files.sweep(path.parent)
        try:
            with closing(connections.connect(scratch, "mode=rwc")) as connection:
                connection.execute("PRAGMA journal_mode = MEMORY")  # a scratch file needs no recovery
                connection.execute("PRAGMA fullfsync = ON")
                yield connection
        except sqlite3.OperationalError as error:
            raise StorageError(
                f"Could not make {path}: its folder is read-only or the disk is full ({error})."
            ) from error
        try:
            files.move_to_vacant(scratch, path)
        except FileExistsError:
            raise errors.taken(path) from None


def _marked_read_only(path: Path) -> bool:
    """The mark is respected even by a user whom the system would let write."""
    with suppress(OSError):
        status = path.stat()
        # Windows puts the mark on folders that only have an icon of their own.
        return not status.st_mode & 0o222 and not (os.name == "nt" and stat.S_ISDIR(status.st_mode))
    return False
