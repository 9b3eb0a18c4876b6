import os
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import pytest
from campaign_files import campaign, everything, opened, sql, story
from program import rfyd_json

from rfyd import StorageError
from rfyd.campaign.file import backups, schema
from rfyd.campaign.library.folder import Library
from rfyd.campaign.story.log import Log
from rfyd.campaign.story.records import checksum
from rfyd.play import play


@pytest.fixture
def clock(monkeypatch):
    class Clock(datetime):
        days = 0

        @classmethod
        def now(cls):
            return datetime.now() + timedelta(days=cls.days)

        @classmethod
        def today(cls):
            return cls.now().date()

    monkeypatch.setattr(backups, "datetime", Clock)
    monkeypatch.setattr(backups, "date", Clock)
    return Clock


def reasons(ledger):
    return [backup.reason for backup in ledger.backups.newest_first()]


def test_a_backup_holds_the_whole_history():
    ledger = campaign("/hero Ada", "One.", "/say Tea?", "Two.", "/undo")
    assert everything(opened(ledger.backups.make())) == everything(ledger)


def test_a_backup_during_play_is_a_whole_earlier_campaign():
    ledger, lines = campaign(), [f"Line {number}" for number in range(60)]
    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(lambda: [play(ledger, line) for line in lines])
        while not writing.done():
            before = len(story(ledger))
            copied = story(opened(ledger.backups.make()))
            assert len(copied) >= before and copied == lines[: len(copied)]
        writing.result()


def test_the_first_write_of_each_day_makes_one_backup_and_the_last_ten_stay(clock):
    ledger = campaign()
    ledger.state()
    assert reasons(ledger) == []
    for clock.days in range(12):
        play(ledger, f"Morning {clock.days}")
        play(Library().find("Tale"), f"Evening {clock.days}")
    kept = [story(opened(backup.path))[-1] for backup in ledger.backups.newest_first()]
    assert kept == [f"Morning {day}" for day in range(11, 1, -1)]


def test_programs_that_start_the_day_together_leave_one_daily_backup():
    ledger = campaign("One.")
    assert ledger.backups.make("daily").exists()
    assert reasons(ledger) == ["daily"]


def test_pruning_spares_rescues_the_players_own_files_and_a_backup_dated_in_the_past(clock):
    ledger = campaign("One.")
    spared = [ledger.backups.next_path("rescue"), ledger.backups.folder / "before the siege.backup"]
    for path in spared:
        path.write_bytes(b"kept")
    for _ in range(11):
        ledger.backups.make()
    clock.days = -400
    assert all(path.exists() for path in [*spared, ledger.backups.make()])
    assert sorted(reasons(ledger)) == ["daily"] + ["manual"] * 10 + ["rescue"]


def test_a_backup_made_with_the_clock_in_the_future_is_not_the_newest_for_ever(clock):
    ledger = campaign()
    clock.days = 3650
    play(ledger, "In the future.")
    for clock.days in range(11):
        play(ledger, f"Day {clock.days}")
    kept = [story(opened(backup.path))[-1] for backup in ledger.backups.newest_first()]
    assert kept == [f"Day {day}" for day in range(10, 0, -1)]


def test_a_backup_that_fails_does_not_fail_the_move_and_is_tried_again(home):
    ledger = campaign()
    (home / "backups").write_text("in the way")
    assert play(ledger, "One.")["ok"]
    with pytest.raises(StorageError, match="backups"):
        ledger.backups.make()
    (home / "backups").unlink()
    play(ledger, "Two.")
    assert reasons(ledger) == ["daily"]


def test_a_damaged_campaign_points_to_its_newest_backup():
    ledger = campaign("One.", "Two.")
    newest = ledger.backups.make()
    os.truncate(ledger.path, 5000)
    assert f'rfyd restore "{newest}"' in rfyd_json("show", "Tale")["error"]


def test_namesakes_in_other_folders_have_backups_of_their_own(tmp_path):
    ledgers = [campaign(folder, name=tmp_path / folder / "Tale.rfyd") for folder in ("here", "there")]
    assert [story(opened(ledger.backups.newest_first()[0].path)) for ledger in ledgers] == [["here"], ["there"]]


def upgrade(monkeypatch, *steps):
    monkeypatch.setattr(schema, "MIGRATIONS", dict(enumerate(steps, schema.FORMAT)))
    monkeypatch.setattr(schema, "FORMAT", schema.FORMAT + len(steps))


def reword(old, new):
    def step(connection):
        connection.execute("UPDATE log SET events = replace(events, ?, ?)", (old, new))
        for row in list(Log(connection).stored()):
            connection.execute("UPDATE log SET checksum = ? WHERE revision = ?", (checksum(row), row[0]))

    return step


def older_campaign():
    """Written elsewhere, as a file from before an upgrade is."""
    return opened(campaign("Rain.").path)


def test_every_older_format_has_its_migration():
    assert sorted(schema.MIGRATIONS) == list(range(1, schema.FORMAT))


def test_an_older_file_is_read_untouched_and_migrated_after_a_backup_on_the_first_write(monkeypatch):
    ledger, old = older_campaign(), schema.FORMAT
    before = ledger.path.read_bytes()
    upgrade(monkeypatch, reword("Rain", "Sleet"), reword("Sleet", "Snow"))
    assert (story(ledger), ledger.path.read_bytes(), reasons(ledger)) == (["Snow."], before, [])

    play(ledger, "Rain again.")
    play(ledger, "Sun.")
    assert story(ledger) == ["Snow.", "Rain again.", "Sun."]
    assert sql(ledger.path, "PRAGMA user_version") == [(old + 2,)]
    [backup] = ledger.backups.newest_first()
    assert (backup.reason, sql(backup.path, "PRAGMA user_version")) == ("migration", [(old,)])
    assert b"Rain." in backup.path.read_bytes()


@pytest.mark.parametrize("bad", [lambda connection: connection.execute("DROP TABLE absent"), reword("}", "")])
def test_a_migration_that_goes_wrong_changes_nothing(monkeypatch, bad):
    ledger = older_campaign()
    before = ledger.path.read_bytes()
    upgrade(monkeypatch, reword("Rain", "Snow"), bad)
    with pytest.raises(StorageError), ledger.view(writing=True):
        pass
    assert ledger.path.read_bytes() == before


def test_without_a_backup_there_is_no_migration(monkeypatch):
    ledger = older_campaign()
    before = ledger.path.read_bytes()
    ledger.backups.folder.write_text("in the way")
    upgrade(monkeypatch, reword("Rain", "Snow"))
    with pytest.raises(StorageError, match="Could not write"):
        play(ledger, "More.")
    assert ledger.path.read_bytes() == before
