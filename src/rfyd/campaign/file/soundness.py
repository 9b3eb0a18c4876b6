"""How much of a campaign's file must be checked before it is used, given what was checked already."""

import sqlite3
from contextlib import closing, suppress

from rfyd.campaign.file import errors, integrity, repair, schema
from rfyd.campaign.file.integrity import SIGNS_OF_DAMAGE
from rfyd.campaign.file.memory import Checked, FileMemory
from rfyd.campaign.file.status import stamp_of
from rfyd.campaign.story.log import Log
from rfyd.campaign.story.pictures.pictures import Pictures
from rfyd.sqlite.connections import private_copy

QUICK_CHECK_RECORDS = 40  # at least those since the last checkpoint


class Soundness:
    def __init__(self, memory: FileMemory, *, quick_check: bool) -> None:
        self.path, self._memory, self._quick_check = memory.path, memory, quick_check

    def check_size(self, connection: sqlite3.Connection) -> None:
        if stamp_of(self.path).size % Log(connection).one("PRAGMA page_size"):
            raise errors.damaged(self.path, "its end is missing")

    def is_readable(self, connection: sqlite3.Connection, version: int) -> bool:
        """Whether a reader can use the file itself, and needs no mended copy."""
        return self._passes_quick_check(connection, version) or self.is_sound(connection, version, thorough=False)

    def _passes_quick_check(self, connection: sqlite3.Connection, version: int) -> bool:
        if not self._quick_check or self._memory.needs_full_check or version < schema.FORMAT:
            return False
        return passes_check(connection, max(0, Log(connection).revision() - QUICK_CHECK_RECORDS), thorough=False)

    def is_sound(self, connection: sqlite3.Connection, version: int, *, thorough: bool) -> bool:
        """Check the whole file at first, and after any change but new records; then only those.

        A reader skips what matters only to a writer or a backup, which halves the wait of a cold start.
        """
        self._memory.needs_full_check = True
        known, stamp = self._memory.checked, stamp_of(self.path)
        if known and (known.stamp.identity != stamp.identity or thorough > known.thorough):
            known = None
        revision = Log(connection).revision() if version == schema.FORMAT else None
        if known and (known.stamp, known.revision) == (stamp, revision):
            return True
        self.check_size(connection)
        if revision is None or self._memory.has_mended(stamp):
            return False
        after, thorough = (known.revision, known.thorough) if known and known.revision < revision else (0, thorough)
        if not after and has_pictures_beside(connection):
            return False
        if sound := passes_check(connection, after, thorough=thorough):
            self._memory.checked = Checked(stamp, revision, thorough)
        return sound

    def sound_copy(self, connection: sqlite3.Connection, version: int) -> sqlite3.Connection:
        """A mended copy of the caller's own. Mending reads the whole log, so it is done once until the file changes."""
        if has_pictures_beside(connection):  # a backup is read once, so its copy is not kept
            with closing(private_copy(connection)) as whole:
                Pictures(whole).take_in(Pictures(connection))
                return repair.sound_copy(whole, version)
        stamp = stamp_of(self.path)
        return self._memory.copy_of_mended(stamp) or self._memory.keep_mended(
            stamp, repair.sound_copy(connection, version)
        )


def has_pictures_beside(connection: sqlite3.Connection) -> bool:
    with suppress(*SIGNS_OF_DAMAGE):  # the first format has no pictures, and damage is for the checks to name
        return bool(Pictures(connection).beside())
    return False


def passes_check(connection: sqlite3.Connection, after: int, *, thorough: bool) -> bool:
    try:
        integrity.check(connection, after, thorough=thorough)
    except SIGNS_OF_DAMAGE as error:
        if errors.is_damage(error):
            return False
        raise
    return True
