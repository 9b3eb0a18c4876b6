"""Syncing from a shell, a script, Python and the prompt."""

import shutil
import time

import pexpect
import pytest
from devices import Device, text_in
from program import RFYD, rfyd, rfyd_json

from rfyd import Campaign


def test_a_shell_fetches_the_library_and_remembers_the_place(place, desk):
    assert rfyd("sync", "--with", place).stdout == "Tale: Fetched.\n"
    desk.play("Two.")
    desk.sync()
    (told,) = rfyd_json("sync")["campaigns"]
    assert told == {"name": "Tale", "status": "up-to-date", "cause": "", "sent": 0, "added": 1, "fetched": False}
    assert rfyd("sync", "Tale").stdout == "Tale: Up to date.\n"
    assert rfyd("sync", "--stop").stdout == "That place is forgotten.\n"
    assert ("No place is set" in rfyd("sync").stderr, "Two." in text_in(place)) == (True, True)


def test_a_shell_joins_one_campaign_and_sends_no_other(place, desk):
    Campaign.create("Diary").play("Private.")
    assert rfyd("sync", "Tale", "--with", place).stdout == "Tale: Fetched.\n"
    rfyd("play", "Tale", stdin="Two.")
    rfyd("sync")
    desk.sync()
    assert (desk.story(), desk.names()) == (["One.", "Two."], ["Tale"])


def test_a_namesake_of_a_shared_campaign_is_not_sent_in_its_place(place, desk):
    Campaign.create("Tale").play("Private.")
    assert "another campaign called “Tale”" in rfyd("sync", "Tale", "--with", place).stderr
    assert ("No place is set" in rfyd("sync").stderr, "Private." in text_in(place)) == (True, False)


def test_sharing_says_what_else_the_place_holds(place, desk):
    Campaign.create("Diary")
    assert "The place also holds Tale." in rfyd("sync", "Diary", "--with", place).stdout


@pytest.mark.parametrize("name", ["A", "Tale (copy)"])
def test_play_in_a_copied_file_stays_out_of_the_campaign(place, desk, name):
    rfyd("sync", "--with", place)
    shutil.copy(path := Campaign.open("Tale").path, path.with_stem(name))
    rfyd("play", name, stdin="Branch.")
    rfyd("play", "Tale", stdin="Main.")
    assert f"“{name}” is a second copy of “Tale”" in rfyd("sync").stdout
    desk.sync()
    assert desk.story() == Device(path.parent.parent).story() == ["One.", "Main."]


def test_the_journal_says_which_of_two_endings_counts(desk, phone):
    desk.play("/scene")
    desk.sync(), phone.sync()
    desk.play("/end dice=9"), phone.play("/end dice=9")
    desk.sync(), phone.sync(), desk.sync()
    for device in (desk, phone):
        assert device.open().export().count("Another copy had ended this scene already") == 1


def test_python_syncs_one_campaign(tmp_path, place):
    (tale := Campaign.create("Tale")).play("One.")
    assert tale.sync(place)["campaigns"][0]["sent"] == 1
    (phone := Device(tmp_path / "phone", place)).sync()
    phone.play("Two.")
    phone.sync()
    assert (tale.sync()["campaigns"][0]["added"], tale.journal()[-1]["story"]) == (1, "Two.")


def test_a_file_outside_the_library_stays_out_of_its_place(tmp_path, place):
    rfyd("sync", "--with", place)
    rfyd("new", tmp_path / "aside.rfyd")
    rfyd("play", tmp_path / "aside.rfyd", stdin="Private.")
    assert text_in(place) == ""


def test_a_folder_in_the_library_is_refused(home):
    assert "in the library" in rfyd("sync", "--with", home / "campaigns").stderr


def test_a_conflicted_copy_brings_the_offer_to_sync():
    path = Campaign.create("Tale").path
    assert "rfyd sync" not in rfyd("list").stdout
    shutil.copy(path, path.with_stem("Tale (conflicted copy)"))
    assert "rfyd sync --with FOLDER" in rfyd("list").stdout


@pytest.mark.posix
def test_the_prompt_syncs_on_opening_and_after_a_move(place, desk):
    rfyd("sync", "--with", place)
    desk.play("Two.")
    desk.sync()
    prompt = pexpect.spawn(str(RFYD), ["play", "Tale"], encoding="utf-8", timeout=60, dimensions=(40, 200))
    prompt.expect("Two.")
    prompt.sendline("Three.")
    prompt.expect("Saved as entry")
    deadline = time.monotonic() + 25  # sooner than it would look by itself
    while "Three." not in text_in(place):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    prompt.sendline("Four.")
    prompt.expect("Saved as entry")
    prompt.sendline("/quit")
    prompt.expect(pexpect.EOF)
    assert "Four." in text_in(place)
