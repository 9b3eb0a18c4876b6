"""Each of these starts Python several times, so they run apart from the suite: `pytest tests/pocket/slow_faults.py`."""

import json
import re
import shutil

from playwright.sync_api import expect
from pocket_screens import PATIENCE_MS, PocketScreen

from rfyd import Campaign


def start_playing(screen):
    screen.open().tap("Quick start")
    screen.plays("The first line.")


def lines_of(screen):
    return re.findall(r"Line \w+", screen.exports("Markdown"))


def test_two_tabs_that_play_at_once_lose_nothing_and_a_frozen_one_holds_up_nobody(screen):
    start_playing(screen)
    other = PocketScreen(screen.context, screen.url).open(screen.route)
    other.plays("Line one")
    screen.reads("Line one")

    # Each tab's own Python, so that they race whichever one the service worker would have chosen.
    race = """async name => {
      const engine = new (await import("./shell/engine.js")).Engine();
      await engine.ready;
      window.race = async () => {
        const url = `${location.origin}${location.pathname}~app/api${location.hash.slice(1)}/commands`;
        const replies = [];
        for (let n = 0; n < 8; n++) {
          const body = new TextEncoder().encode(JSON.stringify({line: `Line ${name}${n}`})).buffer;
          replies.push((await engine.ask({method: "POST", url, headers: {}, body})).status);
        }
        return replies;
      };
    }"""
    tabs = {"a": screen.tab, "b": other.tab}
    for name, tab in tabs.items():
        tab.evaluate(race, name)
    for tab in tabs.values():
        tab.evaluate("void (window.raced = race())")
    assert [tab.evaluate("raced") for tab in tabs.values()] == [[200] * 8] * 2
    found = lines_of(screen)
    for name in tabs:
        assert [line for line in found if line.startswith(f"Line {name}")] == [f"Line {name}{n}" for n in range(8)]

    # A debugger's pause stops a tab wherever it is, and the browser still takes it for awake.
    other.tab.bring_to_front()
    debugger = screen.context.new_cdp_session(other.tab)
    debugger.send("Debugger.enable")
    debugger.send("Debugger.pause")
    screen.plays("Line two")
    debugger.send("Debugger.disable")
    other.plays("Line three")
    assert lines_of(screen)[-2:] == ["Line two", "Line three"]
    assert other.errors == []


def test_a_connection_that_drops_is_opened_again_and_one_that_stays_lost_refuses_the_move(screen):
    start_playing(screen)
    screen.tab.workers[-1].evaluate("""() => {
      const {transaction} = IDBDatabase.prototype;
      IDBDatabase.prototype.transaction = function (...what) {
        if (what[1] === "readwrite" && !globalThis.dropped) globalThis.dropped = !this.close();
        return transaction.apply(this, what);
      };
    }""")
    screen.plays("Line one")
    assert screen.tab.workers[-1].evaluate("dropped")

    screen.tab.workers[-1].evaluate("""() => {
      const {transaction} = IDBDatabase.prototype;
      IDBDatabase.prototype.transaction = function (...what) {
        if (what[1] === "readwrite") this.close();
        return transaction.apply(this, what);
      };
    }""")
    screen.write("Line two")
    expect(screen.page.locator("#alarm")).to_contain_text("Not saved: rfyd lost touch with this browser's storage")
    expect(screen.composer).to_have_value("Line two")
    assert lines_of(screen) == ["Line one"]
    screen.tap("Send")
    screen.reads("Line two")
    assert lines_of(screen) == ["Line one", "Line two"]


def test_a_commit_whose_news_is_lost_is_not_played_twice(screen):
    start_playing(screen)
    screen.tab.workers[-1].evaluate("""() => {
      const {commit} = IDBTransaction.prototype;
      IDBTransaction.prototype.commit = function () {
        if (this.mode === "readwrite") {
          this.oncomplete = () => this.onabort();
          IDBDatabase.prototype.transaction = () => { throw new DOMException("Connection lost", "UnknownError"); };
        }
        commit.call(this);
      };
    }""")
    screen.write("Line one")
    screen.reads("Line one")
    expect(screen.composer).to_have_value("")
    assert lines_of(screen) == ["Line one"]


def test_an_update_that_is_cut_short_damaged_or_older_is_never_offered(screen, host, build, tmp_path):
    start_playing(screen)
    build.replace("shell/shell.css", "/* The shell", "/* A new shell")
    whole = build.write(tmp_path / "whole")
    changed = json.loads((whole / "release.json").read_text())["files"]["shell/shell.css"]["hash"]
    cut, damaged = (
        shutil.copytree(whole, tmp_path / name) / "packed" / f"{changed}.bin" for name in ("cut", "damaged")
    )
    cut.unlink()
    shutil.copy(min((whole / "packed").iterdir(), key=lambda path: path.stat().st_size), damaged)
    build.formats["campaign"] -= 1
    build.write(tmp_path / "older")

    update = """async () => {
      const {fetchUpdate} = await import("./shell/updates.js");
      const {readChoice, releaseInCache} = await import("./shell/releases.js");
      return fetchUpdate(await releaseInCache((await readChoice()).current)).catch(error => error.message);
    }"""
    for name, outcome in (("cut", "The site answered 404"), ("damaged", "arrived damaged"), ("older", "None")):
        host.folder = tmp_path / name
        assert outcome in str(screen.tab.evaluate(update))
    expect(screen.tab.locator("#update")).to_be_hidden()

    host.folder, host.bytes_sent = whole, 0
    screen.looks_for_updates()
    expect(screen.tab.locator("#update")).to_be_visible()
    assert host.bytes_sent < 100_000  # only what changed


def test_a_release_that_cannot_start_gives_up_the_files_and_goes_back(screen, host, build, tmp_path):
    start_playing(screen)
    host.folder = build.replace_module("rfyd/pocket/bridge.py", "raise SystemError('broken')").write(tmp_path / "next")
    screen.looks_for_updates()
    screen.tab.get_by_role("button", name="Start it").click()
    expect(screen.tab.locator("#message")).to_contain_text("rfyd could not start", timeout=PATIENCE_MS)
    screen.errors.clear()

    saved = shutil.copy(screen.saves("Save ", screen.tab), tmp_path / "Saved.rfyd")
    assert list(Campaign.open(saved).journal())[-1]["story"] == "The first line."
    screen.tab.get_by_role("button", name="Go back to the last version").click()
    screen.plays("The second line.")


def test_a_forced_reload_a_tab_of_its_own_and_cleared_files_all_come_back_to_the_campaign(screen):
    start_playing(screen)
    with screen.tab.expect_navigation():
        screen.context.new_cdp_session(screen.tab).send("Page.reload", {"ignoreCache": True})
    screen.plays("Line one")

    other = PocketScreen(screen.context, screen.url)
    other.tab.goto(screen.frame.url)
    other.reads("Line one")
    other.tab.close()

    screen.tab.evaluate("async () => Promise.all((await caches.keys()).map(name => caches.delete(name)))")
    screen.tab.reload()
    screen.plays("Line two")
    assert lines_of(screen) == ["Line one", "Line two"]


def test_a_form_on_another_site_cannot_reach_the_library(screen):
    start_playing(screen)
    stranger = screen.context.new_page()
    stranger.set_content(f'<form method="post" action="{screen.frame.url}/delete"><button>Go</button></form>')
    stranger.get_by_role("button").click()
    expect(stranger.locator("body")).to_have_text("This request came from another site.")
    screen.plays("Still here.")
