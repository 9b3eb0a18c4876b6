"""Syncing from the served web app: real servers, a real browser, and the outcome on disk."""

import json
import re
import time
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import quote

import httpx
import keyrings
import pytest
import webdav_servers
from playwright.sync_api import expect
from program import rfyd
from screens import DESKTOP, PHONE
from server import serve
from webdav_servers import PASSWORD, USER

from rfyd.campaign.library.folder import Library
from rfyd.play import play
from rfyd.syncing import local
from rfyd.syncing.settings import Settings

PLACE = "Folder or WebDAV address"
RETURN_TO_TAB = "document.dispatchEvent(new Event('visibilitychange'))"


@pytest.fixture
def place(tmp_path):
    return tmp_path / "place"


@pytest.fixture
def other(tmp_path):
    return tmp_path / "other"


@pytest.fixture
def host(new_screen, monkeypatch):
    """A server in a process of its own, since only that syncs in the background, and its host's screen."""
    monkeypatch.setenv("PYTHONPATH", str(Path(keyrings.__file__).parent))
    with ExitStack() as stack:

        def start(home, path="/", size=DESKTOP):
            server = stack.enter_context(serve(home))
            screen = new_screen(server.url, size)
            server.admit(screen.context)
            screen.page.goto(path)
            screen.server, screen.mark = server, screen.page.locator("#sync button")
            return screen

        yield start


def written(home, name="Tale"):
    """The story in a library's file, by another program's reading."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RFYD_HOME", str(home))
        return rfyd("export", name, "--format", "markdown").stdout


def wait_until_sent(home):
    """It gives up before the server would sync unasked."""
    deadline = time.monotonic() + local.POLL_SECONDS - 5
    while local.status(home).kind != "up-to-date":
        assert time.monotonic() < deadline
        time.sleep(0.1)


def give(screen, place, button="Start syncing", form=0):
    fields = screen.dialog.locator("form").nth(form)
    fields.get_by_label(PLACE).fill(str(place))
    screen.button(button, fields).dblclick()


def test_two_libraries_keep_in_step_through_a_folder(home, other, place, tale, host):
    desk, phone = host(home), host(other, size=PHONE)
    expect(desk.mark).to_have_count(0)
    (second_tab := desk.context.new_page()).goto("/campaigns/Tale")
    for screen in (phone, desk):
        screen.opens("Sync…", "Sync the library")
        expect(screen.dialog.get_by_label("Password").first).to_be_hidden()
        give(screen, place)
        expect(screen.mark).to_have_accessible_name("Synced")
    second_tab.evaluate(RETURN_TO_TAB)
    expect(second_tab.locator("#sync button")).to_have_accessible_name("Synced")
    phone.page.evaluate(RETURN_TO_TAB)
    expect(phone.page.locator(".cover h3")).to_have_text("Tale")
    assert phone.flaws() == []

    desk.page.goto("/campaigns/Tale")
    desk.page.evaluate("""() => new MutationObserver(() => (window.flickered = true))
      .observe(document.querySelector("#sync button"), {attributes: true, childList: true})""")
    before = len(list(place.rglob("*")))
    desk.write("The lamp gutters.")
    desk.reads("The lamp gutters.")
    expect(desk.page.locator("#sync")).to_have_attribute("data-kind", "up-to-date")
    assert len(list(place.rglob("*"))) > before and not desk.page.evaluate("window.flickered")
    phone.page.goto("/campaigns/Tale")
    phone.reads("The lamp gutters.")
    assert "The lamp gutters." in written(other)
    assert phone.flaws() == []

    place.rename(unplugged := place.with_name("unplugged"))
    phone.page.evaluate(RETURN_TO_TAB)
    phone.opens("Sync failed", "Sync the library")
    expect(phone.dialog).to_contain_text("is not there. Connect its drive")
    assert phone.flaws() == []
    unplugged.rename(place)
    phone.tap("Sync now")
    expect(phone.page.locator("#sync-state")).to_have_text("Synced.")
    phone.tap("Stop syncing")
    expect(phone.mark).to_have_count(0)
    assert Settings(other).places() == {}


@pytest.mark.parametrize("ending", ["Save", "Delete"])
def test_an_edit_begun_before_an_arrival_lands_on_its_entry(home, other, place, tale, host, ending):
    for each in (home, other):
        local.choose(each, str(place))
        local.sync(each)
    play(Library(other).find("Tale"), "An earlier line.")
    tale.play("My own line.")
    desk = host(home, "/campaigns/Tale")
    pen = desk.journal.locator("article", has_text="My own line.").locator("[data-edit]")
    number = pen.get_attribute("data-edit")
    pen.focus()
    pen.press("Enter")
    box = desk.page.locator(".editor [name=text]")
    expect(box).to_be_focused()
    desk.page.keyboard.type(" And")
    local.sync(other)
    desk.page.evaluate(RETURN_TO_TAB)
    desk.reads("An earlier line.")
    expect(pen).not_to_have_attribute("data-edit", number)
    desk.page.keyboard.type(" more.")
    expect(box).to_have_value("My own line. And more.")
    desk.tap(ending, desk.page.locator(".editor"))
    expect(box).to_have_count(0)
    text = written(home)
    assert "An earlier line." in text
    assert ("My own line. And more." in text, "My own line." in text) == (ending == "Save",) * 2


def test_a_friend_joins_one_campaign_and_hands_over_none(home, other, place, tale, host):
    for library, name in ((home, "Private"), (other, "Theirs")):
        Library(library).vacant(name).create()
    desk, friend = host(home, "/campaigns/Tale"), host(other)
    desk.opens("Menu", "Tale")
    desk.opens("Save or open a file", "Save or open")
    desk.opens("Sync…", "Sync this campaign")
    for wrong, cause in (
        ("games", "whole path"),
        (place / "no" / "such", "is not there"),
        (home / "x", "in the library"),
    ):
        give(desk, wrong)
        expect(desk.dialog.get_by_label(PLACE)).to_have_accessible_error_message(re.compile(cause))
        desk.page.wait_for_timeout(450)  # or the next press would count as a double click
    assert Settings(home).places() == {} and desk.flaws() == []
    give(desk, place)
    expect(desk.mark).to_have_accessible_name("Synced")

    friend.opens("Sync…", "Sync the library")
    friend.dialog.get_by_text("Join a friend's campaign").click()
    assert friend.flaws() == []
    give(friend, place, "Join", form=1)
    expect(friend.page.locator(".cover h3")).to_have_text(["Tale", "Theirs"])
    friend.page.goto("/campaigns/Tale")
    desk.opens("Dice", "")
    typing = desk.dialog.locator("[type=text]").first
    typing.fill("3d")
    friend.write("A friend writes.")
    friend.reads("A friend writes.")
    expect(friend.page.locator("#sync")).to_have_attribute("data-kind", "up-to-date")
    desk.page.evaluate(RETURN_TO_TAB)
    desk.reads("A friend writes.")
    expect(typing).to_be_focused()
    expect(typing).to_have_value("3d")
    assert [each.name for each in (place / "rfyd-sync").iterdir()] == [Library(home).find("Tale").id]


def test_a_password_is_asked_for_again_and_kept_only_in_the_keyring(home, tmp_path, tale, host):
    keyring, seen = tmp_path / "keyring.json", []
    with webdav_servers.rclone() as dav:
        desk = host(home)
        page = desk.page
        page.on("request", lambda request: seen.append(request.url))
        page.add_init_script("""const set = Storage.prototype.setItem;
          Storage.prototype.setItem = function (key, value) { console.log(key, value); set.call(this, key, value); }""")
        page.on("console", lambda line: seen.append(line.text))
        page.reload()
        desk.opens("Sync…", "Sync the library")
        password = desk.dialog.get_by_label("Password").first
        for mistyped in (f"https//ada:eels@{dav.url[7:]}", dav.url.replace("//", "//ada:wrong-eels@")):
            give(desk, mistyped)
            seen.append(page.locator("#refusal").inner_text())
            page.wait_for_timeout(450)  # or the next press would count as a double click
        expect(password).to_have_accessible_error_message(re.compile("did not accept"))
        password.fill("unsaved eels")
        page.reload()
        desk.opens("Sync…", "Sync the library")
        expect(desk.dialog.get_by_label(PLACE).first).to_have_value("")
        give(desk, dav.url.replace("//", f"//{quote(USER)}:{quote(PASSWORD, safe='')}@"))
        expect(desk.mark).to_have_accessible_name("Synced")
        assert list(json.loads(keyring.read_text()).values()) == [PASSWORD]
        assert not any("attempts" in each for each in seen)  # an attempt holds a hash of what was sent

        keyring.unlink()
        page.goto("/campaigns/Tale")
        desk.write("Sent late.")
        desk.opens("Sync failed", "Sync the library")
        expect(password).to_be_focused()
        assert desk.flaws() == []
        seen.append(page.content())
        before = len(list(dav.files.rglob("*")))
        password.fill(PASSWORD)
        password.press("Enter")
        expect(desk.mark).to_have_accessible_name("Synced")
        assert len(list(dav.files.rglob("*"))) > before
    assert [each for each in seen if "eels" in each] == []
    assert [path for path in home.rglob("*") if path.is_file() and b"eels" in path.read_bytes()] == []


def test_a_guests_move_is_sent_and_the_guest_learns_nothing_of_the_place(home, other, place, tale):
    local.choose(home, str(place))
    with serve(home, "--lan", "--listen", "127.0.0.1") as server, httpx.Client(trust_env=False) as guest:
        joining = next(found[0] for line in server.process.stdout if (found := re.search(r"http\S+/join/\S+", line)))
        guest.post(joining, json={"name": "Noor"})
        wait_until_sent(home)
        assert guest.post(f"{server.url}/api/campaigns/Tale/commands", json={"line": "Noor writes."}).json()["ok"]
        wait_until_sent(home)
        local.join(other, str(place))
        page = guest.get(f"{server.url}/campaigns/Tale").text
        assert "Noor writes." in page and re.search('id="sync".*data-kind="(.*?)"', page)[1] == "off"
        for owner in ("library", "campaigns/Tale"):
            for method, path in (("GET", ""), ("GET", "/mark"), ("POST", ""), ("POST", "/stop"), ("POST", "/now")):
                assert guest.request(method, f"{server.url}/{owner}/sync{path}").status_code == 403
    assert "Noor writes." in written(other)


def test_a_conflicted_copy_brings_the_advice(home, tale, server, new_screen):
    path = Library(home).find("Tale").path
    path.with_stem("Tale (conflicted copy)").write_bytes(path.read_bytes())
    screen = new_screen(server.url, PHONE)
    screen.page.goto("/")
    expect(screen.page.locator("#strays")).to_contain_text("move the library out of that folder")
    screen.opens("Set up sync", "Sync the library")
