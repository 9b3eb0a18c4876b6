"""A campaign's SQLite file: transactions on it, and copies of it.

Every transaction opens the file afresh. That costs little, holds no handle that would stop a sync folder from
replacing the file, and never reads a file that has been replaced.

Only SQLite may open a campaign's file: on POSIX, closing any other handle on it drops every lock of this process.
"""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from rfyd.campaign.file import errors, integrity, memory, repair, schema
from rfyd.campaign.file.creating import begin_empty, new_file
from rfyd.campaign.file.integrity import SIGNS_OF_DAMAGE
from rfyd.campaign.file.soundness import Soundness, has_pictures_beside, passes_check
from rfyd.campaign.file.status import marked_read_only, stamp_of
from rfyd.campaign.story import derived
from rfyd.campaign.story.log import Log
from rfyd.campaign.story.pictures.pictures import Pictures
from rfyd.campaign.story.records import new_id
from rfyd.errors import StorageError
from rfyd.sqlite import connections
from rfyd.sqlite.connections import retry_if_busy


class Store:
    """With `quick_check`, a reader checks only the last records of a file that has not been opened: for lists."""

    def __init__(
        self, path: Path, before_migration: Callable[[], object] = lambda: None, *, quick_check: bool = False
    ) -> None:
        self.path = path
        self.memory = memory.of(path)
        self._soundness = Soundness(self.memory, quick_check=quick_check)
        self._before_migration = before_migration

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent view of the campaign. It never writes: an older or stale file is mended in a copy."""
        with self._connected() as connection:
            version = self._begin(connection)
            if self._soundness.is_readable(connection, version):
                yield connection
            else:
                with closing(self._soundness.sound_copy(connection, version)) as copy:
                    connection.execute("ROLLBACK")
                    yield copy

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """The only writer until the block ends. It is on disk once the block is left, or else nothing changed."""
        with self._only_writer() as connection:
            yield connection
            derived.catch_up(log := Log(connection))
            revision = log.revision()
            retry_if_busy(connection, "COMMIT")
            with suppress(StorageError):  # it is stored, whatever has happened to the file since
                self.memory.checked = memory.Checked(stamp_of(self.path), revision, thorough=True)

    def rewrite(self, fill: Callable[[sqlite3.Connection, Log], None]) -> None:
        """Replace every byte of the file in one transaction. `fill` gets the file, and the empty log of the new one."""
        with self._only_writer() as file, closing(connections.temporary()) as fresh:
            fill(file, log := begin_empty(fresh))
            derived.catch_up(log)
            fresh.execute("COMMIT")
            integrity.check(fresh, thorough=True)
            connections.overwrite(file, fresh)
            self.memory.checked = None
            self.memory.drop_mended()

    @contextmanager
    def _only_writer(self) -> Iterator[sqlite3.Connection]:
        with self.queued(), self._connected() as connection:
            if not self._soundness.is_sound(connection, self._begin(connection, writing=True), thorough=True):
                self._mend(connection)
                if not self._soundness.is_sound(connection, self._begin(connection, writing=True), thorough=True):
                    raise errors.replaced(self.path)
            yield connection

    def _mend(self, writer: sqlite3.Connection) -> None:
        """Migrate the file or rebuild its derived tables. The work is done in a copy, and checked, before it counts."""
        with self._connected() as reader:  # SQLite cannot copy through the connection that holds the write lock
            copy = self._soundness.sound_copy(reader, version := self._begin(reader))
        with closing(copy):
            integrity.check(copy, thorough=True)
            if version < schema.FORMAT:
                self._before_migration()
            connections.overwrite(writer, copy)
        self.memory.drop_mended()

    @contextmanager
    def queued(self) -> Iterator[None]:
        """This process's writers queue here, so that only one of them contends with other processes."""
        lock = self.memory.write_lock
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
            self._soundness.check_size(source)
            with new_file(target) as copy:
                try:
                    copy.execute("PRAGMA journal_mode = OFF")  # or the journal would hold every picture in memory
                    source.backup(copy)
                    if has_pictures_beside(source):
                        Pictures(copy).take_in(Pictures(source))
                    source.close()  # writers need not wait for the check
                    if version < schema.FORMAT or not passes_check(copy, 0, thorough=True):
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
        known = self.memory.checked
        if stamp_of(self.path) != (known and known.stamp):
            self._refuse_foreign()
            repair.drop_needless_journal(self.path)
        try:
            with closing(connections.connect(self.path, "mode=rw")) as connection:
                yield connection
        except SIGNS_OF_DAMAGE as error:
            self.memory.needs_full_check = True
            raise errors.explain(self.path, error) from error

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
            if marked_read_only(self.path) or marked_read_only(self.path.parent):
                raise errors.read_only(self.path)
            retry_if_busy(connection, "PRAGMA synchronous = EXTRA")
            retry_if_busy(connection, "PRAGMA fullfsync = ON")  # a plain fsync on macOS stops at the drive's cache
            retry_if_busy(connection, "BEGIN IMMEDIATE")
        else:
            connection.execute("BEGIN")
            retry_if_busy(connection, "PRAGMA schema_version")  # BEGIN locks nothing until the first read
        return self._format(connection)


def is_database(path: Path) -> bool:
    """SQLite is asked, since closing any other handle on a campaign would drop this process's locks on it."""
    if not path.is_file() or not path.stat().st_size:
        return False
    try:
        with closing(connections.peek(path)) as connection:
            return bool(connection.execute("PRAGMA page_count").fetchone()[0])
    except sqlite3.Error as error:
        return connections.code_of(error) == sqlite3.SQLITE_CORRUPT
