"""Ids for what format 1 stored without any. They come from the content alone, so every device finds the same."""

import sqlite3
from contextlib import suppress
from datetime import datetime
from hashlib import sha256
from typing import Any

import msgspec

from rfyd.campaign.story.records import checksum, decode_events

_FIELDS = ("kind", "at", "author", "events", "target", "said")


def with_ids(meta: dict[str, str]) -> dict[str, str]:
    found = sha256(f"{meta.get('seed')} {meta.get('created')}".encode()).hexdigest()[:16]
    return {"id": found, "origin": found} | meta


def record_id(previous: str, fields: dict[str, Any]) -> str:
    """`fields` are the record's plain JSON. The id before it goes in too, so two copies agree only up to their fork."""
    content = [previous, *(fields.get(key) or None for key in _FIELDS)]
    return sha256(msgspec.json.encode(content, order="sorted")).hexdigest()[:16]


def id_of_row(previous: str, row: dict[str, Any]) -> str:
    """The same for a row of a file's log, by its columns' names. It raises for one that play could not have written."""
    datetime.fromisoformat(row["at"])
    is_text = type(row["author"]) is type(row["said"]) is str
    if bool(decode_events(row["events"])) != (row["kind"] == "move") or not is_text:
        raise ValueError("it is incomplete")
    return record_id(previous, row | {"events": msgspec.json.decode(row["events"])})


def add_ids(connection: sqlite3.Connection) -> None:
    """Give the campaign and its records ids and checksums, in a file whose log has the columns for them."""
    meta = with_ids(dict(connection.execute("SELECT key, value FROM meta")))
    connection.executemany("INSERT INTO meta VALUES (?, ?)", [(key, meta[key]) for key in ("id", "origin")])
    added, id = [], ""
    for revision, *values in connection.execute(f"SELECT revision, {', '.join(_FIELDS)} FROM log ORDER BY revision"):
        # A bad record is left with no checksum, so that the check names it.
        with suppress(ValueError, TypeError, RecursionError, msgspec.DecodeError):
            id = id_of_row(id, dict(zip(_FIELDS, values, strict=True)))
            added.append((id, checksum((revision, id, *values)), revision))
    connection.executemany("UPDATE log SET id = ?, checksum = ? WHERE revision = ?", added)
