"""Sending, merging, restoring and rescuing, as the library offers them."""

import os
import re
import shutil
import time
import zipfile

import pytest
from campaign_files import sql
from copies import copy_of, merge, play
from playwright.sync_api import expect

from rfyd import Campaign
from rfyd.campaign.library.folder import Library
from rfyd.campaign.library.restoring import restore

FAKE_SHARE_SHEET = """
navigator.canShare = () => true;
navigator.share = async ({ files }) => { window.sent = await files[0].text(); };
"""


def story(name="Tale"):
    return [entry["story"] for entry in Campaign.open(name).journal() if entry["story"]]


def choose_file(screen, path):
    screen.opens("Open a file", "Open a file")
    screen.dialog.locator("[type=file]").set_input_files(path)


def test_play_by_post_from_sending_a_copy_to_settling_its_clashes(screen, tale, tmp_path):
    play(tale, "Regretted.", "/undo", "/remind A secret.", "The door is shut.")
    page = screen.page
    page.add_init_script(FAKE_SHARE_SHEET)
    page.goto("/")
    screen.opens("Manage Tale", "Tale")
    screen.opens("Save or open a file", "Save or open")
    expect(screen.dialog).to_contain_text("It leaves out words that were undone")
    screen.tap("Send a copy")
    page.wait_for_function("() => window.sent")  # the page's policy refuses to poll a bare expression
    (tmp_path / "sent.txt").write_text(sent := page.evaluate("window.sent"), encoding="utf-8")
    assert [words in sent for words in ("Regretted", "A secret", "The door is shut")] == [False, False, True]
    screen.tap("Close", screen.dialog)

    friend = Campaign.open(restore(tmp_path / "sent.txt", Library(tmp_path / "friend")).path)
    friend.play("/undo sure=yes")
    play(friend, "A gull screams.", "/set Ada str=7", "/set Ada dex=6", "/ally Pip", author="Noor")
    friend.export("copy", to=tmp_path / "back.json")
    time.sleep(1)  # records are dated to the second
    play(tale, "/set Ada str=11", "/set Ada dex=12", "The stair creaks.")

    choose_file(screen, tmp_path / "back.json")
    for words in ("4 entries by Noor will arrive.", "party: Pip", "Withdrawn there: “The door is shut.”", "7, by Noor"):
        expect(screen.dialog).to_contain_text(words)
    assert story() == ["The door is shut.", "The stair creaks."] and screen.flaws() == []
    screen.tap("Bring it in")
    screen.reads("A gull screams.")
    expect(page.locator("#since")).to_have_text("Since you left: 4 entries")
    expect(page.locator("#since + article")).to_contain_text("A gull screams.")
    expect(page.locator(".arrived")).to_have_count(4)
    clashes = page.locator("#clashes li")
    expect(clashes).to_have_text([re.compile("STR: 7, by Noor on .* then 11, by the host"), re.compile("DEX: 6, by")])
    expect(clashes.first).to_be_in_viewport()
    assert screen.flaws() == []
    screen.tap("Take the earlier: Ada, STR")
    expect(clashes).to_have_count(1)
    screen.tap("Leave it as it stands")
    expect(page.locator("#clashes")).to_have_count(0)
    abilities = tale.state()["characters"][0]["abilities"]
    assert (abilities["str"], abilities["dex"]) == (7, 12)


@pytest.mark.parametrize("within_the_original", [False, True])
def test_a_duplicate_arrives_as_its_own_campaign(server, tale, home, new_screen, tmp_path, within_the_original):
    def bring(button):
        what_if.export("copy", to=tmp_path / "what-if.json")
        screen.page.goto("/")
        if within_the_original:
            screen.opens("Manage Tale", "Tale")
            screen.opens("Save or open a file", "Save or open")
        screen.tap("Open a file", screen.top())
        screen.dialog.locator("[type=file]").set_input_files(tmp_path / "what-if.json")
        screen.dialog.locator(button).click()
        expect(screen.dialog).to_be_hidden()

    away = Library(home).duplicate("Tale", "What if").path.rename(tmp_path / "What if.rfyd")
    what_if, screen = Campaign.open(away), new_screen(server.url)
    what_if.play("The lamp stays lit.")
    bring("#copy-preview .primary")
    assert (story(), story("What if")) == ([], ["The lamp stays lit."])
    what_if.play("A ship comes in.")
    bring("#copy-preview .primary")
    assert (story(), story("What if")) == ([], ["The lamp stays lit.", "A ship comes in."])
    if not within_the_original:
        Library(home).delete("What if")
    bring("button:has-text('Merge it into “Tale”')")
    assert story() == ["The lamp stays lit.", "A ship comes in."]


def test_an_open_page_marks_what_a_merge_puts_among_its_entries(desk, tale):
    other, texts = copy_of(tale), desk.page.locator("#journal .prose")
    other.play("There, first.")
    time.sleep(1)
    play(tale, "Here.", "Here again.")
    desk.reads("Here again.")
    merge(tale, other)
    expect(texts).to_have_text(["There, first.", "Here.", "Here again."])
    expect(desk.page.locator(".arrived .prose")).to_have_text(["There, first."])

    other = copy_of(tale)
    other.play("/edit 3 There, reworded.")
    merge(tale, other)
    expect(texts).to_have_text(["There, reworded.", "Here.", "Here again."])
    desk.tap("Undo")
    expect(desk.page.locator("#question")).to_contain_text("That move was made in another copy")
    desk.page.locator("#question .primary").click()
    expect(texts).to_have_text(["There, first.", "Here.", "Here again."])


def test_an_open_page_shows_words_that_a_merge_brings_with_no_new_record(server, tale, new_screen):
    play(tale, "Regretted.", "/undo", "Kept.", "/remind Mind the gull.")
    other, screen = copy_of(tale), new_screen(server.url)
    screen.page.goto(f"/campaigns/{other.name}")
    expect(screen.page.locator("#recap")).to_be_visible()
    expect(screen.page.locator("#recap")).not_to_contain_text("Mind the gull.")
    merge(other, tale, "json")
    assert other.state()["revision"] == tale.state()["revision"]
    expect(screen.page.locator("#recap")).to_contain_text("Mind the gull.")


def test_whoever_returns_after_a_merge_and_more_play_sees_what_arrived(desk, tale):
    other = copy_of(tale)
    other.play("There.")
    time.sleep(1)
    play(tale, "Read.", "Read too.")
    desk.reads("Read too.")
    desk.page.goto("/")
    merge(tale, other)
    tale.play("Later.", author="Noor")
    desk.page.goto("/campaigns/Tale")
    expect(desk.page.locator("#since")).to_have_text("Since you left: 2 entries")
    expect(desk.page.locator("#since + article")).to_contain_text("There.")


def test_whoever_returns_sees_where_they_left_off(desk, tale):
    expect(desk.composer).to_be_enabled()
    desk.page.goto("/")
    tale.play("While you were out.", author="Noor")
    desk.page.goto("/campaigns/Tale")
    expect(desk.page.locator("#since + article")).to_contain_text("While you were out.")
    desk.page.reload()
    expect(desk.page.locator("#since")).to_have_count(0)


def test_the_library_offers_a_way_on_from_each_mishap(desk, tale, home):
    shutil.copy(tale.path, conflicted := tale.path.with_stem("Tale (conflicted copy)"))
    Campaign.open(conflicted).play("There.")
    tale.play("Here.")
    for name in ("Torn", "Gone"):
        other = Campaign.create(name)
        for line in ("One.", "Two.", "Three."):
            other.play(line)
    sql(home / "campaigns" / "Torn.rfyd", "UPDATE log SET events = replace(events, 'Two', 'Too')")
    other.path.unlink()
    desk.page.goto("/")
    broken, titles = desk.page.locator(".cover.broken"), desk.page.locator(".cover h3")
    expect(broken).to_contain_text("entry 2 ")
    expect(broken).not_to_contain_text("rfyd ")
    assert desk.flaws() == []
    for count, button in enumerate(("Save what is sound", "Restore the backup", "Bring it back"), 4):
        desk.tap(button)
        expect(titles).to_have_count(count)
    assert (story("Torn (salvaged)"), story("Gone")) == (["One.", "Three."], ["One.", "Two.", "Three."])

    with desk.page.expect_download() as saved:
        desk.tap("Back up the library")
    assert "campaigns/Gone.rfyd" in zipfile.ZipFile(saved.value.path()).namelist()
    expect(desk.page.get_by_text("Left out")).to_contain_text("Torn")

    desk.opens("Bring it in", "Bring in a copy")
    desk.tap("Bring it in", desk.dialog)
    desk.reads("There.")
    assert sorted(story()) == ["Here.", "There."] and not conflicted.exists()


def test_a_move_on_a_removed_file_is_refused_with_word_of_its_rescue(client, tale):
    tale.play("Acknowledged.")
    tale.path.unlink()
    refused = client.post("/api/campaigns/Tale/commands", json={"line": "Next."})
    assert refused.status_code == 422 and "rescue" in refused.json()["error"]
    assert "Its rescue is from" in client.get("/").text


def test_a_file_name_that_is_no_text_stops_nothing(client, tale, home):
    for name, content in (
        (b"Caf\xe9.rfyd", Campaign.create(home / "x.rfyd").path.read_bytes()),
        (b"\xff.rfyd", b"torn"),
    ):
        (home / "campaigns" / os.fsdecode(name)).write_bytes(content)
    assert "Caf\ufffd" in client.get("/").text
    assert client.post("/api/campaigns/Caf\ufffd/commands", json={"line": "Rain."}).json()["ok"]
    for address in ("/campaigns/Caf\ufffd", "/campaigns/Caf\ufffd/manage", "/library/backup"):
        assert client.get(address).status_code == 200
    assert client.get("/campaigns/\ufffd", headers={"accept": "text/html"}).status_code == 422
    client.post("/campaigns/Caf\ufffd/rename", json={"name": "Café"})
    assert story("Café") == ["Rain."]


def test_a_name_of_the_greatest_length_is_restored_as_a_copy(client):
    campaign = Campaign.create("산" * 80)
    campaign.play("One.")
    assert client.post(f"/campaigns/{campaign.name}/restore", json={"name": campaign.backup().name}).json()["ok"]
