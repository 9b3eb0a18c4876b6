"""Saving everything that is sound in a damaged campaign."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from rfyd.campaign.copies import from_archive
from rfyd.campaign.copies.from_archive import Archive
from rfyd.campaign.file.integrity import SIGNS_OF_DAMAGE
from rfyd.campaign.file.migrations import format_1, format_2
from rfyd.campaign.story.log import Log
from rfyd.campaign.story.pictures.pictures import Pictures, SpooledPictures, is_sound
from rfyd.campaign.story.records import CHECKED, Record, automatic_id, checksum, now, record_of
from rfyd.engine import Card
from rfyd.engine.state import State
from rfyd.errors import StorageError
from rfyd.rules.editing.edits import EntryEdited
from rfyd.rules.merging.joins import CarriedText, carried
from rfyd.rules.merging.sheet_differences import is_possible
from rfyd.sqlite import connections

LONGEST_GAP = 2000  # records: with so many unreadable in a row, the log has ended


def read_database(path: Path, called: str, name: str) -> Archive:
    """Whatever can still be read. Each record is fetched alone, so that a bad page costs only those on it."""
    meta: dict[str, str] = {}
    pictures, lost = SpooledPictures(), 0
    with closing(connections.peek(path)) as connection:
        with suppress(*SIGNS_OF_DAMAGE):
            connection.execute("PRAGMA writable_schema = ON")  # or SQLite reads nothing from a file that is cut short
            meta = dict(connection.execute("SELECT key, value FROM meta NOT INDEXED"))
        with suppress(*SIGNS_OF_DAMAGE):
            for hash in Pictures(connection).hashes():
                with suppress(*SIGNS_OF_DAMAGE, StorageError):  # a backup's pictures are files, which can go
                    if (picture := Pictures(connection).get(hash)) and is_sound(picture):
                        pictures.add(picture)
                        continue
                lost += 1
        records = _sound_records(connection)
        if _lacks_originals(connection):
            records = format_2.upgraded(records)
        return Archive(called, name, meta, list(records), pictures, lost)


def _lacks_originals(connection: sqlite3.Connection) -> bool:
    """The file's format number may be among the damage."""
    with suppress(*SIGNS_OF_DAMAGE):
        return "original" not in [column for column, *_ in connection.execute("SELECT * FROM log LIMIT 0").description]
    return False


def _sound_records(connection: sqlite3.Connection) -> Iterator[Record]:
    last, id = 0, ""
    for revision in count(1):
        if revision > last + LONGEST_GAP:
            return
        with suppress(*SIGNS_OF_DAMAGE, TypeError, ValueError):
            cursor = connection.execute("SELECT * FROM log WHERE revision = ?", (revision,))
            stored = dict(zip((column for column, *_ in cursor.description), cursor.fetchone(), strict=True))
            id = stored["id"] if "checksum" in stored else format_1.id_of_row(id, stored)
            row = (revision, id, *(stored[key] for key in ("kind", "at", "author", "events", "target", "said")))
            row = (*row, stored.get("original"))
            if stored.get("checksum", checksum(row)) == checksum(row):
                yield record_of((*row[:CHECKED], None, None, None, None))
                last = revision


def fill(log: Log, archive: Archive) -> list[int]:
    """Store the records that are left under their old numbers, and give the numbers of those missing among them."""
    usable = {key: value for key, value in archive.meta.items() if isinstance(key, str) and isinstance(value, str)}
    from_archive.begin(log, archive._replace(meta=format_1.with_ids({"seed": "0", "created": now()} | usable)))
    missing: list[int] = []
    state: State | None = None
    for record in archive.records:
        for revision in range(log.revision() + 1, record.revision):
            log.append(Record(revision, "kept", record.at, id=automatic_id()))
            missing.append(revision)
        state = _append_first_that_fits(log, _stand_ins(record), state)
    return missing


def _stand_ins(record: Record) -> Iterator[Record]:
    """Versions of the record to try, in case it depends on a lost one: itself, its text alone, then a hidden one."""
    yield record
    if record.kind == "move":
        yield replace(record, target=None)
        if isinstance(edit := record.events[0], EntryEdited):
            yield replace(record, events=(CarriedText(Card("story"), text=edit.text),))
        yield replace(record, target=None, events=tuple(map(carried, record.events)))
    yield replace(record, kind="kept", target=None)
    yield replace(record, kind="kept", at=now(), target=None)


def _append_first_that_fits(log: Log, records: Iterable[Record], state: State | None) -> State | None:
    log.connection.execute("SAVEPOINT attempt")
    for record in records:
        with suppress(*from_archive.FAULTS):
            state = from_archive.append(log, record, state)
            if not state or all(map(is_possible, state.characters)):
                break
        log.connection.execute("ROLLBACK TO attempt")
        state = None
    log.connection.execute("RELEASE attempt")
    return state
