"""SQLite's older versions, played by today's with one thing taken away. `scripts/test-platforms sqlite` runs 3.44."""

import shutil
import sqlite3

import pytest
from campaign_files import campaign, crashed, fill, story
from program import rfyd

from rfyd import StorageError
from rfyd.campaign.library.folder import Library
from rfyd.sqlite import connections

real_connect = sqlite3.connect


class WithoutTrigrams(sqlite3.Connection):
    def execute(self, statement, *values):
        return super().execute(statement.replace("'trigram ", "'unknown "), *values)


class WritingAsItChecks(sqlite3.Connection):
    """As in 3.44, where the check of a whole file begins a write to its search index."""

    def execute(self, statement, *values):
        if statement.startswith("PRAGMA integrity_check"):
            try:
                super().execute("INSERT INTO search (search) VALUES ('integrity-check')")
            except sqlite3.OperationalError as error:
                return super().execute("SELECT ?", (f"unable to validate the inverted index: {error}",))
        return super().execute(statement, *values)


@pytest.fixture
def use_sqlite(monkeypatch):
    def use(kind):
        monkeypatch.setattr(sqlite3, "connect", lambda *given, **named: real_connect(*given, **named, factory=kind))
        connections.require_search.cache_clear()

    return use


@pytest.fixture
def replaced_after_a_crash(tmp_path):
    ledger = campaign("One.")
    further = fill(Library().locate(shutil.copy(ledger.path, tmp_path / "further.rfyd")), ["Two."] * 50)
    crashed(ledger.path)
    ledger.path.write_bytes(further.path.read_bytes())
    return ledger


@pytest.mark.parametrize("command", [("play", "Tale"), ("new", "Other"), ("export", "Tale"), ("backup", "Tale")])
def test_an_sqlite_that_is_too_old_is_named_and_no_file_is_blamed(use_sqlite, home, command):
    path = campaign("One.").path
    before = path.read_bytes()
    use_sqlite(WithoutTrigrams)
    ran = rfyd(*command)
    assert ran.returncode and "need SQLite 3.34 or newer" in ran.stderr and sqlite3.sqlite_version in ran.stderr
    assert "damaged" not in ran.stderr and "restore" not in ran.stderr
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


def test_a_stale_journal_is_dropped_where_the_check_must_write(use_sqlite, replaced_after_a_crash):
    use_sqlite(WritingAsItChecks)
    assert story(replaced_after_a_crash) == ["One.", *["Two."] * 50]


def test_a_journal_waits_while_there_is_no_room_to_check_its_file(monkeypatch, replaced_after_a_crash):
    def cramped():
        database = real_connect("", isolation_level=None)
        database.execute("PRAGMA max_page_count = 2")
        return database

    with monkeypatch.context() as full_disk, pytest.raises(StorageError, match="disk is full"):
        full_disk.setattr(connections, "temporary", cramped)
        story(replaced_after_a_crash)
    assert story(replaced_after_a_crash) == ["One.", *["Two."] * 50]
