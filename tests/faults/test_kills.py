import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from campaign_files import campaign, sql, story
from program import ROOT

from rfyd.campaign.copies.erasing import erase_withdrawn
from rfyd.campaign.file import schema
from rfyd.campaign.library.folder import Library
from rfyd.play import play


def test_kills_in_the_middle_of_writing_lose_and_double_nothing():
    done = subprocess.run([sys.executable, ROOT / "benchmarks" / "kills.py", "5"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "| Kills | 5 |" in done.stdout


@pytest.fixture
def killed(home, tmp_path):
    """Gives a library for each step of a scenario, as a kill just after that step left it."""
    if not hasattr(os, "fork"):
        pytest.skip("needs fork")

    def run(scenario, *lines, backed_up=True):
        campaign("One.", *lines)
        if not backed_up:
            shutil.rmtree(home / "backups")
        script, left = Path(__file__).with_name("kill_at_each_step.py"), tmp_path / "left"
        subprocess.run([sys.executable, script, scenario, left], check=True, timeout=120)
        return [Library(each) for each in left.iterdir()]

    return run


def held(library):
    return tuple(sorted((ledger.name, *story(ledger)) for ledger in library.ledgers()))


@pytest.mark.parametrize(("scenario", "new"), [("create", ("New",)), ("duplicate", ("New", "One."))])
def test_a_new_campaign_is_whole_or_absent_after_a_kill_at_any_step(killed, scenario, new):
    assert set(map(held, killed(scenario))) == {(("Tale", "One."),), (new, ("Tale", "One."))}


def test_a_campaign_has_a_name_after_a_kill_at_any_step_of_a_rename(killed):
    old, new = ("Tale", "One."), ("New", "One.")
    assert {(old,), (new,)} <= set(map(held, killed("rename"))) <= {(old,), (new,), (new, old)}


def test_a_campaign_is_in_the_library_or_the_bin_after_a_kill_at_any_step_of_a_delete(killed):
    for library in killed("delete"):
        assert story(library.find("Tale") if library.ledgers() else library.undelete("1")) == ["One."]


def test_a_retry_plays_once_after_a_kill_at_any_step_of_a_move_and_its_daily_backup(killed):
    libraries = killed("play", backed_up=False)
    assert set(map(held, libraries)) == {(("Tale", "One."),), (("Tale", "One.", "Two."),)}
    for library in libraries:
        ledger = library.find("Tale")
        assert play(ledger, "Two.", request="two")["revision"] == 2
        assert story(ledger) == ["One.", "Two."]
        for backup in ledger.backups.newest_first():
            assert sql(backup.path, "SELECT count(*) FROM log") == [(2,)]


def test_a_migration_is_whole_and_backed_up_or_not_begun_after_a_kill_at_any_step(killed):
    found = set()
    for library in killed("migrate", backed_up=False):
        ledger = library.find("Tale")
        [(version,)] = sql(ledger.path, "PRAGMA user_version")
        migrated = bool(sql(ledger.path, "SELECT 1 FROM sqlite_master WHERE name = 'later'"))
        found.add((version - schema.FORMAT, migrated, len(ledger.backups.newest_first())))
    assert found == {(0, False, 0), (0, False, 1), (1, True, 1)}


def test_a_campaign_is_whole_and_backed_up_after_a_kill_at_any_step_of_erasing(killed):
    libraries, was_erased = killed("erase", "SECRET", "/undo"), set()
    for library in libraries:
        ledger = library.find("Tale")
        assert story(ledger) == ["One."] and ledger.backups.newest_first()
        was_erased.add(b"SECRET" not in ledger.path.read_bytes())
        erase_withdrawn(ledger)
        assert [path for path in library.home.rglob("*") if path.is_file() and b"SECRET" in path.read_bytes()] == []
    assert was_erased == {False, True}
