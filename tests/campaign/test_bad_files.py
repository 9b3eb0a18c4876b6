import os
import random
import shutil
import sqlite3
import time
from contextlib import closing

import pytest
from campaign_files import campaign, contents, everything, fill, opened, sql, story
from program import rfyd, rfyd_json

from rfyd import Campaign, StorageError
from rfyd.campaign.library.folder import Library
from rfyd.campaign.story import derived
from rfyd.play import play

PAGE = 4096


def long_campaign():
    """Long enough that its first records lie behind a checkpoint, where showing it would not read them."""
    return fill(campaign(), ["/hero Ada", *(f"Line {number}. {'rain ' * 60}" for number in range(70))])


def overwrite(path, at, data):
    time.sleep(0.01)  # file times are coarse, and real damage does not come in the same tick as a move
    with path.open("r+b") as file:
        file.seek(at)
        file.write(data)


def page_of(path, words):
    return path.read_bytes().index(words) // PAGE * PAGE


def another_database(path):
    path.unlink()
    sql(path, "CREATE TABLE recipes (name)")


def another_database_in_mid_use(path):
    """A WAL database as a crash leaves it: opening it the usual way would rewrite it."""
    other = path.with_name("other")
    with closing(sqlite3.connect(other, isolation_level=None)) as connection:
        connection.executescript("PRAGMA journal_mode = WAL; CREATE TABLE recipes (name)")
        shutil.copy(other, path)
        shutil.copy(f"{other}-wal", f"{path}-wal")


def folder(path):
    path.unlink()
    path.mkdir()


def changed(statement):
    return lambda path: sql(path, statement)


BAD = {
    "missing": (lambda path: path.unlink(), "There is no campaign"),
    "text": (lambda path: path.write_text("Dear diary,\n" * 99), "not an rfyd campaign"),
    "empty": (lambda path: path.write_bytes(b""), "not an rfyd campaign"),
    "another database": (another_database, "not an rfyd campaign"),
    "another database in mid-use": (another_database_in_mid_use, "not an rfyd campaign"),
    "a folder": (folder, "not an rfyd campaign"),
    "cut in its header": (lambda path: os.truncate(path, 50), "damaged|not an rfyd campaign"),
    "cut at a page": (lambda path: os.truncate(path, 4 * PAGE), "damaged"),
    "cut by a byte": (lambda path: os.truncate(path, path.stat().st_size - 1), "damaged"),
    "a garbage header": (lambda path: overwrite(path, 0, b"?" * 16), "damaged"),
    "a garbage schema": (lambda path: overwrite(path, 100, b"?" * 900), "damaged"),
    "a garbage page": (lambda path: overwrite(path, page_of(path, b"Line 40."), b"?" * PAGE), "damaged"),
    "a zeroed page": (lambda path: overwrite(path, page_of(path, b"Line 40."), bytes(PAGE)), "damaged"),
    "bad JSON": (changed("UPDATE log SET events = '[{' WHERE revision = 2"), "damaged.*entry 2 "),
    "a changed letter": (changed("UPDATE log SET events = replace(events, 'Line 5', 'Lime 5')"), "damaged.*entry 7 "),
    "no events": (changed("UPDATE log SET events = '[]' WHERE revision = 2"), "damaged.*entry 2 "),
    "an unknown event": (changed("""UPDATE log SET events = '[{"event":"x"}]' WHERE revision = 2"""), "damaged"),
    "bad UTF-8": (changed("UPDATE log SET events = CAST(x'5bff1b' AS TEXT) WHERE revision = 2"), "damaged"),
    "bad UTF-8 in an author": (changed("UPDATE log SET author = CAST(x'ff' AS TEXT) WHERE revision = 2"), "damaged"),
    "bytes for an author": (changed("UPDATE log SET author = x'ff' WHERE revision = 2"), "damaged"),
    "a bad date": (changed("UPDATE log SET at = 'Tuesday' WHERE revision = 2"), "damaged"),
    "a lost record": (changed("DELETE FROM log WHERE revision = 2"), "damaged.*entry 2 "),
    "a lost last record": (changed("DELETE FROM log WHERE revision = 71"), "damaged"),
    "no meta": (changed("DELETE FROM meta"), "damaged.*seed"),
    "no meta table": (changed("DROP TABLE meta"), "damaged"),
    "no format": (changed("PRAGMA user_version = 0"), "damaged"),
    "newer": (changed("PRAGMA user_version = 99"), "newer rfyd.*Upgrade"),
}


@pytest.mark.parametrize("kind", BAD)
def test_a_bad_file_gets_a_clear_message_and_is_left_untouched(kind, home):
    path, (spoil, message) = long_campaign().path, BAD[kind]
    spoil(path)
    before, ledger = contents(home), Library().locate(path)
    for attempt in (lambda: Campaign.open(path), lambda: play(ledger, "More."), ledger.backups.make):
        with pytest.raises(StorageError, match=message) as refusal:
            attempt()
        assert str(path) in str(refusal.value)
        assert str(refusal.value).isprintable()
    assert {path: data for path, data in contents(home).items() if data or path in before} == before


def stale_index(path):
    """As a copy taken in mid-write can have it: one page from before a move, and the rest from after."""
    [(page,)] = sql(path, "SELECT rootpage FROM sqlite_master WHERE name = 'by_standing'")
    old = path.read_bytes()[(page - 1) * PAGE : page * PAGE]
    fill(Library().locate(path), ["Later."])
    overwrite(path, (page - 1) * PAGE, old)


def garbage_in(table):
    def spoil(path):
        [(page,)] = sql(path, "SELECT rootpage FROM sqlite_master WHERE name = ?", table)
        overwrite(path, (page - 1) * PAGE, b"?" * PAGE)

    return spoil


MENDABLE = {
    "a stale index": stale_index,
    "a lost move": changed("DELETE FROM moves WHERE revision = 2"),
    "a lost table": changed("DROP TABLE checkpoints"),
    "another version's tables": changed("UPDATE derived SET version = 0"),
    **{
        f"garbage in {name}": garbage_in(name)
        for name in ("moves", "by_standing", "checkpoints", "requests", "derived")
    },
}


@pytest.mark.parametrize("kind", MENDABLE)
def test_derived_data_is_rebuilt_and_not_fatal(kind):
    ledger = long_campaign()
    lines = story(ledger) + ["Later."] * (kind == "a stale index")
    MENDABLE[kind](ledger.path)
    before = ledger.path.read_bytes()
    assert ledger.state().characters[0].name == "Ada"
    assert story(opened(ledger.backups.make())) == lines
    assert ledger.path.read_bytes() == before
    play(ledger, "More.")
    assert story(ledger) == [*lines, "More."]
    assert sql(ledger.path, "PRAGMA integrity_check") == [("ok",)]
    assert list(ledger.path.parent.glob("*-journal")) == []


def test_a_declared_table_follows_moves_undos_and_redos_and_is_built_for_a_file_that_lacks_it(monkeypatch):
    def update(log, moves):
        for number in moves:
            log.connection.execute("DELETE FROM seen WHERE number = ?", (number,))
            log.connection.execute(
                "INSERT INTO seen SELECT revision FROM moves WHERE revision = ? AND standing = 1", (number,)
            )

    ledger = campaign("One.", "Two.", "/undo")
    monkeypatch.setattr(
        derived, "DERIVED", [*derived.DERIVED, derived.Derived({"seen": "CREATE TABLE seen (number)"}, update)]
    )
    ledger = opened(ledger.path)
    for line, seen in (("/say Tea?", [1]), ("/redo", [1, 2]), ("Six.", [1, 2, 6]), ("/undo", [1, 2])):
        play(ledger, line)
        assert sql(ledger.path, "SELECT number FROM seen ORDER BY 1") == [(number,) for number in seen]


def test_damage_that_a_reader_passes_over_stops_a_write_and_a_backup():
    ledger = long_campaign()
    sql(ledger.path, "UPDATE log SET reply = '[' WHERE revision = 2")
    before = ledger.path.read_bytes()
    assert ledger.state().characters
    for attempt in (lambda: play(ledger, "More."), ledger.backups.make):
        with pytest.raises(StorageError, match="damaged"):
            attempt()
    assert ledger.path.read_bytes() == before


@pytest.mark.parametrize("command", ["show", "play"])
def test_the_program_refuses_a_damaged_file_in_one_line(command):
    BAD["bad UTF-8"][0](long_campaign().path)
    done = rfyd(command, "Tale", stdin="More.\n")
    assert done.returncode == 1
    assert "is damaged" in done.stdout + done.stderr


def test_random_damage_is_refused_or_harmless_but_never_a_crash():
    source = fill(long_campaign(), ["/scene", "/test dex", "/edit 3 Sleet.", "/say Tea?", "/undo", "/redo"])
    sound, chance, refused = source.path.read_bytes(), random.Random(1), 0
    spots = [at for at, byte in enumerate(sound) if byte and chr(byte) not in "rain "]
    for attempt in range(150):
        data = bytearray(sound)
        for at in chance.sample(spots, 2):
            data[at] = chance.randrange(256)
        ledger = Library().vacant(f"Copy {attempt}")
        ledger.path.write_bytes(data)
        try:
            everything(ledger)
            fill(ledger, ["/undo", "More."])
        except StorageError:
            refused += 1
            assert ledger.path.read_bytes() == data
    assert refused > 50


def test_a_read_only_file_can_be_read_but_not_played():
    ledger = campaign("One.")
    ledger.path.chmod(0o444)
    before = ledger.path.read_bytes()
    with pytest.raises(StorageError, match="read-only"):
        play(ledger, "Two.")
    assert (story(ledger), ledger.path.read_bytes()) == (["One."], before)
    assert play(Library().duplicate("Tale"), "Two.")["ok"]


@pytest.mark.parametrize("path", ["~nobody-at-all/x.rfyd", "x" * 300 + ".rfyd", "a\0b.rfyd", f"{__file__}/x.rfyd"])
def test_a_path_that_cannot_exist_is_refused(path):
    with pytest.raises(StorageError, match=r"no campaign file|Cannot open"):
        Campaign.open(path)


def test_a_bad_campaign_does_not_stop_the_list():
    campaign("/hero Ada", name="Sound")
    campaign("One.", name="Broken").path.write_bytes(b"")
    found = {each["name"]: each for each in rfyd_json("list")["campaigns"]}
    assert found["Sound"]["heroes"] == ["Ada"]
    assert "Its newest backup" in found["Broken"]["error"]
