"""The bestiary's file: `bestiary.sqlite` in the library."""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, TypeAlias

import msgspec
from msgspec.structs import astuple, replace

from rfyd.bestiary.entry import BestiaryEntry, checked
from rfyd.errors import NotAllowed, StorageError, WouldReplace
from rfyd.free_names import unused
from rfyd.names import fold, matches, nearest, plural, shorten, some_of, unknown
from rfyd.sqlite.shelves import FileFormat, lookup_key, reading, writing

Existing: TypeAlias = Literal["both", "replace", "skip"]

_FIELDS = "name, hp, damage, dc, notes, source"
_NUMBER = re.compile(r" \(\d+\)$")
_PUT = f"REPLACE INTO beasts (key, {_FIELDS}) VALUES (?, ?, ?, ?, ?, ?, ?)"


def _format_1(database: sqlite3.Connection) -> None:
    database.execute(
        """CREATE TABLE beasts (
        key TEXT PRIMARY KEY, name TEXT NOT NULL, hp TEXT NOT NULL, damage TEXT NOT NULL, dc INTEGER NOT NULL,
        notes TEXT NOT NULL, source TEXT NOT NULL)"""
    )


FORMAT = FileFormat("bestiary", int.from_bytes(b"RFYB"), [_format_1])


class Saved(msgspec.Struct):
    """The entries as they were stored, and the names of those that replaced another or were there already."""

    entries: list[BestiaryEntry] = []
    replaced: list[str] = []
    skipped: list[str] = []

    @property
    def summary(self) -> str:
        kept = self.entries[0].name if len(self.entries) == 1 else plural(len(self.entries), "monster")
        replaced = f" Replaced the earlier {some_of(self.replaced)}." if self.replaced else ""
        return f"Kept {kept}.{replaced}" + (f" You had {some_of(self.skipped)} already." if self.skipped else "")


class Bestiary:
    """The monsters kept in a library. Nothing is created until the first one is saved."""

    def __init__(self, home: Path) -> None:
        self.path = home / "bestiary.sqlite"

    def get(self, name: str) -> BestiaryEntry | None:
        """The entry of exactly this name; letter case and spacing do not count."""
        return next(iter(self._select("WHERE key = ?", lookup_key(name))), None)

    def search(self, query: str = "") -> list[BestiaryEntry]:
        """The entries whose name, notes or source hold every word of the query, in order of name."""
        words = fold(query).split()
        entries = self._select("ORDER BY key")
        return [entry for entry in entries if _holds(entry, words)] if words else entries

    def entries_or_fault(self) -> tuple[list[BestiaryEntry], str]:
        """Every entry, or else why the file cannot be read. That must not keep other monsters out of play."""
        try:
            return self.search(), ""
        except StorageError as fault:
            return [], str(fault)

    def similar(self, name: str) -> list[str]:
        """The names that a player may have meant: those that hold its words, or else the nearest in spelling."""
        known = [entry.name for entry in self.search()]
        wanted = set(re.findall(r"\w+", fold(name)))
        same_words = [each for each in known if wanted and wanted == set(re.findall(r"\w+", fold(each)))]
        close = nearest(name, known, cutoff=0.8)
        return same_words or matches(name, known) or ([close] if close else [])

    def save(self, entries: Iterable[BestiaryEntry], existing: Existing | None = None) -> Saved:
        """Keep all of the entries or none. `existing` says what to do where another monster has the name."""
        entries, saved = list(map(checked, entries)), Saved()
        if not entries:
            return saved
        with writing(self.path, FORMAT) as database:
            stored = {fold(entry.name): entry for entry in _select(database, "")}
            # An earlier "keep both" has given a monster a number, and it is the same monster still.
            held = {*map(_identity, stored.values())}
            held |= {_identity(replace(old, name=_NUMBER.sub("", old.name))) for old in stored.values()}
            clashes = [old for new in entries if (old := stored.get(fold(new.name))) and _identity(new) not in held]
            if clashes and not existing:
                raise _would_replace(clashes)
            taken, given = Counter(stored.keys()), set[str]()
            for entry in entries:
                old = stored.get(fold(entry.name))
                if old and existing != "replace" and (existing == "skip" or _identity(entry) in held):
                    saved.skipped.append(entry.name)
                    continue
                if old and existing == "replace" and fold(entry.name) not in given:
                    saved.replaced.append(entry.name)
                else:
                    entry = replace(entry, name=unused(entry.name, taken))
                given.add(fold(entry.name))
                database.execute(_PUT, _row(entry))
                saved.entries.append(entry)
        return saved

    def update(
        self, name: str, entry: BestiaryEntry, seen: str = "", existing: Existing | None = None
    ) -> BestiaryEntry:
        """Put `entry` in the place of the one called `name`. `seen` is that one's version when the edit began."""
        entry = checked(entry)
        with writing(self.path, FORMAT) as database:
            stored = {fold(each.name): each for each in _select(database, "")}
            old = stored.get(fold(name))
            changed = old and seen not in ("", old.version) and _identity(old) != _identity(entry)
            if old and changed and not existing:
                raise WouldReplace(f"{old.name} was changed after you opened it. It is now {_described(old)}.")
            if changed and existing == "both":
                entry = replace(entry, name=unused(entry.name, Counter(stored.keys())))
            elif (other := stored.get(fold(entry.name))) and other is not old:
                raise NotAllowed(f"There is already a monster called {other.name}. Choose another name.")
            else:
                database.execute("DELETE FROM beasts WHERE key = ?", (lookup_key(name),))
            database.execute(_PUT, _row(entry))
        return entry

    def remove(self, name: str) -> BestiaryEntry:
        """Forget the entry of exactly this name, and give it back."""
        entry = self.get(name)
        if entry is None:
            raise unknown("monster", name, (each.name for each in self.search()))
        with writing(self.path, FORMAT) as database:
            database.execute("DELETE FROM beasts WHERE key = ?", (lookup_key(name),))
        return entry

    def _select(self, clause: str, *values: str) -> list[BestiaryEntry]:
        with reading(self.path, FORMAT) as database:
            return _select(database, clause, *values)


def _select(database: sqlite3.Connection, clause: str, *values: str) -> list[BestiaryEntry]:
    rows = database.execute(f"SELECT {_FIELDS} FROM beasts {clause}", values).fetchall()
    return [BestiaryEntry(*row) for row in msgspec.convert(rows, list[tuple[str, str, str, int, str, str]])]


def _identity(entry: BestiaryEntry) -> tuple[object, ...]:
    """What makes two entries one monster. The name of the book may differ."""
    return astuple(replace(entry, source=""))


def _described(entry: BestiaryEntry) -> str:
    return entry.figures + (f", with the notes “{shorten(entry.notes, 200)}”" if entry.notes else "")


def _would_replace(entries: list[BestiaryEntry]) -> WouldReplace:
    if len(entries) == 1:
        return WouldReplace(f"Your bestiary has {entries[0].name} already: {_described(entries[0])}.")
    choices = {"skip": "Keep only the new ones", "both": "Keep both of each", "replace": "Replace them"}
    return WouldReplace(f"Your bestiary has {some_of([each.name for each in entries])} already.", choices)


def _row(entry: BestiaryEntry) -> tuple[object, ...]:
    return (lookup_key(entry.name), *msgspec.structs.astuple(entry))


def _holds(entry: BestiaryEntry, words: list[str]) -> bool:
    text = fold(f"{entry.name} {entry.notes} {entry.source}")
    return all(word in text for word in words)
