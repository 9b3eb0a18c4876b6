"""Making a campaign's file, whole or not at all."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from rfyd import files
from rfyd.campaign.file import errors, repair, schema
from rfyd.campaign.file.status import marked_read_only
from rfyd.campaign.story import derived
from rfyd.campaign.story.log import Log
from rfyd.errors import StorageError
from rfyd.sqlite import connections


def create(path: Path, fill: Callable[[Log], None]) -> None:
    """Make a campaign file, whole or not at all. It never overwrites."""
    with new_file(path) as connection:
        fill(log := begin_empty(connection))
        derived.catch_up(log)
        connection.execute("COMMIT")


def begin_empty(connection: sqlite3.Connection) -> Log:
    """Begin a transaction in a new database, and make an empty campaign's tables in it."""
    connection.execute("BEGIN")
    schema.lay_out(connection)
    derived.clear(connection)
    return Log(connection)


@contextmanager
def new_file(path: Path) -> Iterator[sqlite3.Connection]:
    with files.staged(path) as scratch:
        if os.path.lexists(path):
            raise errors.taken(path)
        if (journal := repair.journal_of(path)).exists():  # SQLite would play it back into the new file
            raise StorageError(f"{journal} is left from an earlier campaign. Move it, or choose another name.")
        files.make_folder(path.parent)
        if marked_read_only(path.parent):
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
