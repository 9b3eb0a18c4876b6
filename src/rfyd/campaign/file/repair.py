"""Mending what can be mended with no loss: an older format, derived tables, and a journal left by a crash."""

import sqlite3
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from rfyd.campaign.file import errors, integrity, schema
from rfyd.campaign.file.integrity import SIGNS_OF_DAMAGE
from rfyd.campaign.story import derived
from rfyd.campaign.story.log import Log
from rfyd.campaign.story.pictures.pictures import Pictures
from rfyd.sqlite import connections


def sound_copy(source: sqlite3.Connection, version: int) -> sqlite3.Connection:
    """A private copy in today's format, with its derived tables rebuilt. It raises if the log itself is damaged."""
    with ExitStack() as unless_returned:
        copy = unless_returned.enter_context(closing(connections.private_copy(source)))
        copy.execute("BEGIN")
        schema.migrate(copy, version)
        integrity.check_records(copy, thorough=True)
        try:
            integrity.check_pages(copy, thorough=True)
            derived.rebuild(copy)
        except SIGNS_OF_DAMAGE as error:
            if not errors.is_damage(error):
                raise
            return _on_new_pages(copy)
        copy.execute("COMMIT")
        unless_returned.pop_all()
        return copy


def _on_new_pages(source: sqlite3.Connection) -> sqlite3.Connection:
    """A database with a damaged index or derived table cannot even drop it, so the campaign moves to a new one."""
    with ExitStack() as unless_returned:
        copy = unless_returned.enter_context(closing(connections.temporary()))
        copy.execute("BEGIN")
        schema.lay_out(copy)
        Log(copy).set_meta(Log(source).meta())
        Log(copy).insert(Log(source).stored())
        Pictures(copy).add_all(Pictures(source))
        integrity.check_records(copy, thorough=True)
        derived.rebuild(copy)
        copy.execute("COMMIT")
        unless_returned.pop_all()
        return copy


def journal_of(path: Path) -> Path:
    """Where SQLite keeps what it needs to take back a write that was cut short."""
    return Path(f"{path}-journal")


def drop_needless_journal(path: Path) -> None:
    """Remove the journal of a killed program if the file is whole without it.

    A sync folder may have replaced the file since, and SQLite would play the old journal into the new file.
    A file that is whole needs no journal: it is such a replacement, or the write had not begun, or it had ended.
    """
    journal = journal_of(path)
    with suppress(OSError):
        before = journal.stat()
        if _would_roll_back(path) and _is_whole(path):
            now = journal.stat()
            if (now.st_ino, now.st_mtime_ns) == (before.st_ino, before.st_mtime_ns):  # else a new writer made it
                journal.unlink()


def _would_roll_back(path: Path) -> bool:
    """Whether a dead writer left a journal that SQLite would roll back. A read-only connection reports this."""
    try:
        with closing(connections.connect(path, "mode=ro")) as connection:
            connection.execute("PRAGMA schema_version")
    except SIGNS_OF_DAMAGE as error:
        return getattr(error, "sqlite_errorname", "") == "SQLITE_READONLY_ROLLBACK"
    return False


def _is_whole(path: Path) -> bool:
    try:
        with closing(connections.peek(path)) as file:
            # SQLite 3.44 writes as it checks a search index, so there a read-only file would never pass.
            with closing(connections.private_copy(file)) as writable:
                if writable.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                    return False
            version = schema.format_of(file) or 0
            if version == schema.FORMAT:
                integrity.check_derived(file)
            with closing(sound_copy(file, version)) as copy:
                standing = "SELECT revision, standing FROM moves ORDER BY revision"
                return file.execute(standing).fetchall() == copy.execute(standing).fetchall()
    except KeyError:  # a format with no migration
        return False
    except SIGNS_OF_DAMAGE as error:
        if errors.is_damage(error):
            return False
        raise errors.explain(path, error) from error  # a full disk says nothing of the file, so the journal must wait
