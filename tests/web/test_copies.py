"""Sending, merging, restoring and rescuing, as the library offers them."""

import os
import shutil
import zipfile

from campaign_files import sql
from playwright.sync_api import expect
from screens import PHONE

from rfyd import Campaign

FAKE_SHARE_SHEET = """
navigator.canShare = () => true;
navigator.share = async ({ files }) => { window.sent = await files[0].text(); };
"""


def story(name="Tale"):
    return [entry["story"] for entry in Campaign.open(name).journal() if entry["story"]]


def test_play_by_post_from_sending_a_copy_to_taking_a_difference(server, tale, new_screen, tmp_path):
    screen = new_screen(server.url, PHONE)
    page = screen.page
    page.add_init_script(FAKE_SHARE_SHEET)
    page.goto("/")
    screen.opens("Manage Tale", "Tale")
    screen.opens("Send a copy", "Send a copy")
    expect(screen.dialog).to_contain_text("undone")
    screen.tap("Send the file")
    page.wait_for_function("() => window.sent")  # the page's policy refuses to poll a bare expression
    (tmp_path / "sent.txt").write_text(page.evaluate("window.sent"), encoding="utf-8")
    screen.tap("Close", screen.dialog)

    friend = Campaign.restore(tmp_path / "sent.txt", tmp_path / "friend.rfyd")
    for line in (
        "A gull screams.",
        "/test Ada dex dice=17",
        "/harm Ada 3",
        "/ally Pip",
        "/end The lamp is out. dice=3,1",
    ):
        friend.play(line, author="Noor")
    friend.export("json", to=tmp_path / "back.json")
    tale.play("The stair creaks.")

    screen.opens("Bring in a copy", "Bring in a copy")
    screen.dialog.locator("[type=file]").set_input_files(tmp_path / "back.json")
    expect(screen.dialog).to_contain_text("5 entries of theirs would be added")
    expect(screen.dialog).to_contain_text("Ada, HP: 9 here, 7 in the other copy")
    assert story() == ["The stair creaks."] and screen.flaws() == []
    screen.tap("Bring it in")
    screen.reads("A gull screams.")
    expect(page.locator("#since")).to_have_text("Since you left: 5 entries")
    expect(page.locator("#since + article")).to_contain_text("From another copy")
    assert screen.flaws() == []
    screen.tap("Take theirs: Ada, HP")
    expect(screen.button("Take theirs: Ada, HP")).to_have_count(0)
    assert tale.state()["characters"][0]["hp"] == 7
    tale.play("/harm Ada 1")
    screen.reads("1 difference that play has overtaken")
    expect(screen.button("Take theirs: Pip")).to_be_visible()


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
    assert story() == ["Here.", "There."] and not conflicted.exists()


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
