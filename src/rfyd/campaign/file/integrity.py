"""Finding damage in a campaign. Each check raises msgspec.ValidationError, as bad data does anywhere in the log."""

import sqlite3
import zlib
from contextlib import closing, suppress

from msgspec import DecodeError, ValidationError

from rfyd.campaign.story import derived
from rfyd.campaign.story.log import Log
from rfyd.campaign.story.records import CHECKED_TEXT, decode_reply

# Whatever a damaged file can raise. SQLite's messages quote the damaged bytes, so Python may fail to decode them.
SIGNS_OF_DAMAGE = (sqlite3.Error, DecodeError, UnicodeDecodeError)


def check_pages(connection: sqlite3.Connection, *, thorough: bool) -> None:
    """Only the thorough check compares each index with its table, and reads the pictures and the search index.

    It goes table by table, since SQLite's check of a whole file would build the search index over again.
    """
    tables = dict(connection.execute("SELECT name, rootpage FROM sqlite_master WHERE type = 'table'"))
    bulky = ("pictures", *(f"{name}_" for name, page in tables.items() if not page))  # a virtual table has no page
    for name in ("sqlite_master", *(name for name, page in tables.items() if page)):
        if thorough or not str(name).startswith(bulky):
            query = f"SELECT * FROM pragma_{'integrity' if thorough else 'quick'}_check(?) LIMIT 1"
            if connection.execute(query, (name,)).fetchone()[0] != "ok":
                raise ValidationError("it fails SQLite's check")


def check_records(connection: sqlite3.Connection, after: int = 0, *, thorough: bool) -> None:
    """Every record after this revision is there, as it was written. Only the thorough check reads the replies."""
    Log(connection).meta()
    # One changed bit turns text into bytes. Those sort above any text, and so show in the greatest of the columns.
    query = f"""
        SELECT revision, CAST({CHECKED_TEXT} AS BLOB), checksum, max(id, kind, at, author, events, said) < x'',
            {"CAST(reply AS BLOB)" if thorough else "NULL"}
        FROM log WHERE revision > ? ORDER BY revision"""
    wanted = after + 1
    with closing(connection.execute(query, (after,))) as rows:
        for revision, content, checksum, is_text, reply in rows:
            if revision != wanted:
                raise ValidationError(f"entry {wanted} is missing")
            if not is_text or zlib.crc32(content) != checksum or (reply and not _is_reply(reply)):
                raise ValidationError(f"entry {wanted} is not as it was written")
            wanted += 1
    for table in ("moves", "derived"):
        with suppress(sqlite3.DatabaseError):  # these tables are only a cross-check, and may be damaged too
            if (connection.execute(f"SELECT max(revision) >= {wanted} FROM {table}").fetchone())[0]:
                raise ValidationError(f"entry {wanted} and all after it are missing")


def _is_reply(stored: bytes) -> bool:
    try:
        decode_reply(stored)
    except (DecodeError, UnicodeDecodeError, RecursionError):
        return False
    return True


def check_derived(connection: sqlite3.Connection, after: int = 0) -> None:
    log = Log(connection)
    played = log.one("SELECT count(*) FROM log WHERE revision > ? AND kind = 'move'", after)
    if not derived.is_current(log) or played != log.one("SELECT count(*) FROM moves WHERE revision > ?", after):
        raise ValidationError("its derived tables are stale")


def check(connection: sqlite3.Connection, after: int = 0, *, thorough: bool) -> None:
    """The whole file, or else only what was added after this revision."""
    if not after:
        check_pages(connection, thorough=thorough)
    check_records(connection, after, thorough=thorough)
    check_derived(connection, after)
