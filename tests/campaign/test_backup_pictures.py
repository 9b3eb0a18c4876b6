"""A campaign's backups share their pictures."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from sample_pictures import noise

from rfyd import Campaign, StorageError
from rfyd.attaching import store_picture
from rfyd.campaign.library.folder import Library

MAP, FACE = noise(1), noise(2)


def stored(path):
    with closing(sqlite3.connect(path)) as file:
        return {data for (data,) in file.execute("SELECT data FROM pictures")}


@pytest.fixture
def tale():
    campaign = Campaign.create("Tale")
    for data in (MAP, FACE):
        campaign.play(f"![](picture:{store_picture(campaign._ledger, data)})")
    return campaign


def test_backups_hold_each_picture_once_and_one_made_elsewhere_is_whole(tale, tmp_path):
    made = [tale.backup() for _ in range(3)]
    assert sum(file.read_bytes().count(MAP[5000:5050]) for file in made[0].parent.iterdir()) == 1
    assert made[0].stat().st_size < len(MAP)
    assert stored(Campaign.restore(made[0]).path) == stored(tale.backup(tmp_path / "whole")) == {MAP, FACE}


def test_they_survive_a_rename_the_bin_and_the_loss_of_the_file(tale, home):
    tale.backup()
    (library := Library(home)).rename("Tale", "Saga")
    library.delete("Saga")
    ledger = library.undelete(next(iter(library.bin.names())))
    ledger.memory.forget_log()
    ledger.path.unlink()
    assert stored(library.bring_back("Saga").path) == {MAP, FACE}


def test_a_rescue_takes_them_from_the_backups(tale):
    tale.backup()
    tale._ledger.memory.forget_log()  # as in a new process, which keeps no picture that a backup holds
    tale.play("Later.")
    tale.path.unlink()
    with pytest.raises(StorageError, match="rescue"):
        tale.state()
    assert stored(tale._ledger.backups.rescues()[0]) == {MAP, FACE}


def test_a_picture_goes_with_the_last_backup_that_needs_it(tale):
    with tale._ledger.writing() as view:
        hash = view.pictures.add(noise(3))
    file = tale.backup().with_name(f"{hash}.picture")
    with tale._ledger.writing() as view:
        view.pictures.remove(hash)
    for _ in range(9):
        tale.backup()
    assert file.exists()
    tale.backup()
    assert {each.read_bytes() for each in file.parent.glob("*.picture")} == {MAP, FACE}


def test_a_backup_that_is_parted_from_its_pictures_says_so(tale, tmp_path):
    moved = shutil.copy(tale.backup(), tmp_path / "moved.rfyd")
    for use in (Campaign.restore, tale.merge, lambda path: Campaign.open(path).play("On.")):
        with pytest.raises(StorageError, match="keeps its pictures beside it"):
            use(moved)


def test_the_next_backup_mends_a_damaged_picture(tale):
    first = tale.backup()
    next(first.parent.glob("*.picture")).write_bytes(MAP[:-1])
    with pytest.raises(StorageError, match="missing or damaged"):
        Campaign.restore(first)
    tale.backup()
    assert stored(Campaign.restore(first).path) == {MAP, FACE}
