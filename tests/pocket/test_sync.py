"""The pocket app keeps in step with a computer through a real WebDAV server."""

import os
import re
import signal
import time
from contextlib import contextmanager
from random import Random

import pytest
from devices import Device, files_in, parcels, text_in
from PIL import Image
from playwright.sync_api import expect
from pocket_screens import PATIENCE_MS, PocketScreen
from webdav_servers import PASSWORD, USER, apache

from rfyd.syncing import local
from rfyd.syncing.connecting import PASSWORD_VARIABLE

pytestmark = pytest.mark.posix

MORE = """
Redirect 307 /moved /games
<Location /bare>
  Header always unset Access-Control-Allow-Origin
</Location>
"""
STORED = """async () => {
  const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const database = await result(indexedDB.open((await indexedDB.databases())[0].name));
  const all = (name) => result(database.transaction(name).objectStore(name).getAll());
  const text = await new Blob(await all("blocks")).text();
  return { commits: (await all("commits")).length, text, local: JSON.stringify(localStorage) };
}"""


@pytest.fixture
def server():
    with apache(more=MORE) as running:
        yield running


@pytest.fixture
def computer(server, tmp_path, monkeypatch):
    monkeypatch.setenv(PASSWORD_VARIABLE, PASSWORD)
    local.choose(tmp_path / "computer", f"{server.url}/games", user=USER)
    return Device(tmp_path / "computer")


@contextmanager
def hanging(server):
    """Apache's processes, which have a group of their own, stand still with their port open."""
    os.killpg(group := int((server.home / "pid").read_text()), signal.SIGSTOP)
    try:
        yield
    finally:
        os.killpg(group, signal.SIGCONT)


def gives(screen, place, password=PASSWORD, form=0):
    form = screen.dialog.locator("form[data-sync]").nth(form)
    for label, text in {"WebDAV address": place, "User": USER, "Password": password}.items():
        form.get_by_label(label, exact=True).fill(text)
    form.locator("button.primary").click()


def shows(screen, kind):
    expect(screen.page.locator("#sync")).to_have_attribute("data-kind", kind, timeout=PATIENCE_MS)


def comes_back(screen):
    screen.tab.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def until(screen, is_so):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not is_so():
        assert time.monotonic() < deadline
        screen.tab.wait_for_timeout(100)


def test_a_fresh_pocket_gets_the_library_and_play_goes_both_ways(screen, server, computer, tmp_path):
    Image.new("RGB", (40, 30), "teal").save(picture := tmp_path / "map.png")
    computer.create("Tale", '/world genre="Sea shanty"', "The tide turns.").attach(picture)
    computer.sync()
    screen.open().opens("Sync", "Sync the library")
    for place, password, cause in (
        ("~/Dropbox", PASSWORD, "cannot sync through a folder"),
        (f"{server.url}/games", "eels", "did not accept the user's name or password"),
        (f"{server.url}/bare", PASSWORD, "no CORS headers.*WebAppPassword"),
        (f"{server.url}/moved", PASSWORD, "follows no redirect"),
    ):
        gives(screen, place, password)
        expect(screen.dialog).to_contain_text(re.compile(cause))
    assert "eels" not in screen.tab.evaluate(STORED)["local"]

    gives(screen, f"{server.url}/games")
    expect(screen.page.locator("#shelf")).to_contain_text("Sea shanty")
    screen.open("/campaigns/Tale").reads("The tide turns.")
    expect(screen.journal.locator("img")).to_have_js_property("naturalWidth", 40)

    screen.plays("A gull lands.")
    until(screen, lambda: "A gull lands." in text_in(server.files))
    computer.sync()
    assert computer.story()[-1] == "A gull lands."
    screen.composer.press_sequentially("Half a sen")
    computer.play("The fog lifts.")
    computer.sync()
    comes_back(screen)
    screen.reads("The fog lifts.")
    screen.tab.keyboard.type("tence")
    expect(screen.composer).to_have_value("Half a sentence")
    shows(screen, "up-to-date")

    before, there = screen.tab.evaluate(STORED), files_in(server.files)
    assert screen.frame.evaluate("""() => new Promise((resolve) => {
      let refreshed = false;
      addEventListener("outdated", () => (refreshed = true));
      document.addEventListener("synced", () => setTimeout(() => resolve(!refreshed)));
      parent.dispatchEvent(new Event("online"));
    })""")
    assert (screen.tab.evaluate(STORED)["commits"], files_in(server.files)) == (before["commits"], there)
    assert USER in before["text"] and "7/eels" not in before["text"]
    assert before["local"].count("7/eels") == 1

    with server.answering(429):
        comes_back(screen)
        shows(screen, "waiting")
    screen.opens("Waiting to sync", "Sync the library")
    expect(screen.dialog).to_contain_text("is busy (429)")
    screen.tap("Stop syncing", screen.dialog)
    shows(screen, "off")
    assert "eels" not in screen.tab.evaluate(STORED)["local"]


def test_a_hanging_server_holds_up_no_move_and_a_reload_loses_none(screen, server, computer):
    computer.create("Tale", "The tide turns.")
    computer.sync()
    screen.open().opens("Sync", "Sync the library")
    screen.dialog.get_by_text("Join a friend's campaign").click()
    gives(screen, f"{server.url}/games", form=1)
    expect(screen.page.locator("#shelf")).to_contain_text("Tale")
    screen.open("/campaigns/Tale").reads("The tide turns.")
    sent = len(parcels(server.files))

    # The server stores a parcel, and its reply never comes.
    screen.tab.evaluate("""() => {
      const { postMessage } = Worker.prototype;
      Worker.prototype.postMessage = function (message, ...rest) {
        const heard = this.onmessage;
        if (message.method === "PUT") this.onmessage = (event) => event.data.status >= 300 && heard(event);
        postMessage.call(this, message, ...rest);
      };
    }""")
    screen.plays("A gull lands.")
    until(screen, lambda: len(parcels(server.files)) > sent)
    screen.plays("It steals the bread.")
    shows(screen, "waiting")
    screen.tab.reload()
    until(screen, lambda: "It steals the bread." in text_in(server.files))
    shows(screen, "up-to-date")

    with hanging(server):
        comes_back(screen)
        screen.plays("The cook swears.")
        assert "reached" not in screen.get("/campaigns/Tale/sync/mark"), "the request still hangs"
        until(screen, lambda: "cannot be reached" in screen.get("/campaigns/Tale/sync/mark"))
    comes_back(screen)
    shows(screen, "up-to-date")
    computer.sync()
    assert computer.story() == ["The tide turns.", "A gull lands.", "It steals the bread.", "The cook swears."]


def test_a_run_begins_again_when_another_tab_plays(screen, server, computer, tmp_path):
    screen.open().tap("Quick start")
    screen.plays("The tide turns.")
    other = PocketScreen(screen.context, screen.url)
    other.open("/").opens("Sync", "Sync the library")
    gives(other, f"{server.url}/games")
    shows(other, "up-to-date")
    shows(screen, "up-to-date")
    computer.sync()
    (name,) = computer.names()
    Image.frombytes("RGB", (1000, 1000), Random(1).randbytes(3_000_000)).save(picture := tmp_path / "noise.png")
    computer.open(name).attach(picture)
    computer.sync()

    with hanging(server):
        comes_back(other)
        until(other, lambda: "sync" in str(other.tab.evaluate("navigator.locks.query()")["held"]))
        screen.plays("A gull lands.")
    expect(screen.journal.locator("img")).to_have_js_property("naturalWidth", 1000, timeout=PATIENCE_MS)
    shows(screen, "up-to-date")
    computer.sync()
    assert computer.story(name).count("A gull lands.") == 1
    assert other.errors == []
