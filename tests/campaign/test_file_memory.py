"""What a process remembers of a file is shared by its ledgers, follows a rename, and is bounded."""

import shutil

import pytest
from campaign_files import campaign, story

from rfyd.campaign.ledger import Ledger
from rfyd.campaign.library.folder import Library
from rfyd.errors import StorageError
from rfyd.play import play


def rescued_stories(ledger):
    return [story(Ledger("", path, Library().home)) for path in ledger.backups.rescues()]


def test_a_renamed_campaign_is_rescued_under_its_new_name_only():
    tale = campaign("One.")
    saga = Library().rename("Tale", "Saga")
    saga.path.unlink()
    for ledger in (tale, saga):
        with pytest.raises(StorageError):
            ledger.state()
    assert (rescued_stories(tale), rescued_stories(saga)) == ([], [["One."]])


def test_a_rename_whose_backups_cannot_follow_is_not_taken_for_a_loss(home):
    tale = campaign("One.")
    (home / "backups" / "Saga").write_text("in the way")
    with pytest.raises(StorageError):
        Library().rename("Tale", "Saga")
    with pytest.raises(StorageError):
        tale.state()
    assert (rescued_stories(tale), story(Library().find("Saga"))) == ([], ["One."])


def test_a_binned_campaign_is_not_rescued():
    tale = campaign("One.")
    Library().delete("Tale")
    with pytest.raises(StorageError):
        tale.state()
    assert rescued_stories(tale) == []


def test_an_unread_notice_follows_a_rename_and_is_given_once(tmp_path):
    tale = campaign("One.")
    older = shutil.copy(tale.path, tmp_path / "older")
    play(tale, "Two.")
    shutil.move(older, tale.path)
    tale.state()
    saga = Library().rename("Tale", "Saga")
    reply = play(Library().find("Saga"), "Three.")
    assert "lacks 1 move" in reply["warning"] and "rfyd merge" in reply["warning"]
    assert "lacks 1 move" in reply["notice"] and str(saga.backups.folder.parent) not in reply["notice"]
    assert (tale.notice, saga.notice) == ("", "")


def test_the_16_campaigns_written_to_last_can_be_rescued():
    ledgers = [campaign("One.", name=f"Tale {number}") for number in range(16)]
    play(ledgers[0], "Two.")
    ledgers.append(campaign("One.", name="Last"))
    for ledger in ledgers:
        ledger.path.unlink()
        ledger.rescue_if_gone()
    assert [number for number, ledger in enumerate(ledgers) if not ledger.backups.rescues()] == [1]
