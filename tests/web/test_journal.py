"""Writing and reading: nothing typed is lost, doubled or run."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect
from server import serve

from rfyd import commands as c

HOSTILE = "<img src=x onerror=alert(1)>'\"</textarea><script>alert(1)</script>"


def stories(campaign):
    return [entry["story"] for entry in campaign.journal() if entry["story"]]


def test_enter_sends_markdown_and_the_cursor_waits_below(desk, tale):
    desk.page.keyboard.type("One **bold** word.\nAnd a second.\n")
    expect(desk.journal.locator("strong")).to_have_text("bold")
    desk.reads("And a second.")
    expect(desk.composer).to_be_focused()
    expect(desk.composer).to_be_empty()
    assert stories(tale) == ["One **bold** word.", "And a second."]


def test_the_composer_completes_play_lines_and_answers_questions(desk):
    desk.page.keyboard.type("/test dex use=Cl")
    expect(desk.page.get_by_role("option").filter(has_text="Climber")).to_be_visible()
    expect(desk.page.get_by_role("option")).to_have_count(1)
    desk.page.keyboard.press("Tab")
    desk.page.keyboard.type("dice=9\n")
    desk.reads("d20 9, DEX +1, Climber +1 = 11")
    desk.write("/odds test dex")
    expect(desk.page.locator("#answer")).to_contain_text("55%")
    desk.write("/tset dex")
    expect(desk.page.locator("#composer").get_by_role("alert")).to_contain_text("Did you mean /test?")
    expect(desk.composer).to_have_value("/tset dex")


def test_a_draft_survives_a_reload_and_a_closed_tab(desk):
    desk.composer.fill("Half a thought")
    desk.opens("End scene", "The Sequel")
    desk.fill("What follows", "Half a Sequel")
    desk.page.reload()
    expect(desk.composer).to_have_value("Half a thought")
    desk.page.close()
    desk.open_tab()
    desk.page.goto("/campaigns/Tale")
    expect(desk.composer).to_have_value("Half a thought")
    desk.opens("End scene", "The Sequel")
    expect(desk.dialog.get_by_label("What follows")).to_have_value("Half a Sequel")


def test_a_failed_save_is_loud_and_its_retry_is_not_doubled(desk, tale):
    desk.page.route("**/commands", lambda route: route.abort())
    desk.write("Precious words.")
    expect(desk.page.locator("#alarm")).to_contain_text("Not saved")
    expect(desk.composer).to_have_value("Precious words.")
    desk.page.unroute("**/commands")
    desk.page.reload()
    expect(desk.composer).to_have_value("Precious words.")
    with desk.page.expect_response("**/commands"):
        desk.composer.press("Enter")
    desk.reads("Precious words.")
    assert stories(tale) == ["Precious words."]


def test_a_page_with_a_draft_outlives_a_restart_of_the_server(home, new_screen, tale):
    with serve(home) as server:
        desk = new_screen(server.url)
        desk.page.goto(server.start)
        desk.page.goto("/campaigns/Tale")
        desk.composer.fill("Typed before the crash.")
        server.process.kill()
    expect(desk.page.locator("#connection")).to_contain_text("Connection lost")
    desk.composer.press("Enter")
    expect(desk.page.locator("#alarm")).to_be_visible()
    tale.play("Written at a terminal meanwhile.")
    with serve(home, port=server.port):
        desk.reads("Written at a terminal meanwhile.")
        expect(desk.page.locator("#connection")).to_be_empty()
        expect(desk.composer).to_have_value("Typed before the crash.")
        desk.composer.press("Enter")
        desk.reads("Typed before the crash.")
        expect(desk.page.locator("#alarm")).to_be_hidden()
    assert stories(tale) == ["Written at a terminal meanwhile.", "Typed before the crash."]


def test_a_double_tap_acts_once(desk, tale):
    desk.button("Even").dblclick(delay=40)
    desk.reads("Oracle")
    desk.write("Afterwards.")
    desk.reads("Afterwards.")
    assert sum("Oracle" in entry["text"] for entry in tale.journal()) == 1


def test_an_entry_is_edited_in_place_and_undo_says_what_it_takes_back(desk, tale):
    desk.write("A frist draft.")
    desk.tap("Edit entry 3")
    desk.page.get_by_label("Text of entry 3").press("!")
    expect(desk.page.get_by_label("Text of entry 3")).to_have_value("A frist draft.!")
    desk.page.get_by_label("Text of entry 3").fill("A first draft.")
    tale.play("/roll d6")  # a live update leaves the editor alone
    desk.reads("Total")
    expect(desk.page.get_by_label("Text of entry 3")).to_be_focused()
    desk.tap("Save")
    expect(desk.page.locator("#entry-3")).to_have_text("A first draft.")
    expect(desk.button("Undo")).to_contain_text("New words for entry 3")
    desk.tap("Undo")
    desk.reads("A frist draft.")
    expect(desk.button("Redo")).to_contain_text("New words for entry 3")
    expect(desk.page.locator("#toast")).to_contain_text("Undone")
    desk.tap("What now?")
    expect(desk.page.locator("#announcer")).to_contain_text("What now?")
    assert desk.page.locator("#toast").inner_text() == ""


def test_a_roll_is_overruled_with_a_reason(desk, tale):
    tale.play("/test dex dice=3")
    desk.opens("Overrule entry 3", "Overrule")
    desk.choose("Success")
    desk.fill("Because", "She has the key")
    desk.tap("Overrule", desk.dialog)
    desk.reads("Success (overruled")


def test_a_long_journal_loads_by_the_page_and_can_be_searched_and_jumped_in(desk, tale):
    for number in range(120):
        tale.play(f"Line {number} of the tale.")
    desk.page.reload()
    expect(desk.page.locator("#recap")).to_contain_text("The lighthouse")
    expect(desk.journal.locator("article")).to_have_count(43)  # from entry 80
    desk.tap("Earlier entries")
    expect(desk.journal.locator("article")).to_have_count(93)
    line = desk.page.get_by_text("Line 77 of the tale.")
    expect(line).to_be_in_viewport()
    place = line.bounding_box()["y"]
    tale.play("News from afar.")
    desk.reads("News from afar.")
    expect(desk.page.locator("#recap")).to_have_count(0)
    assert line.bounding_box()["y"] == pytest.approx(place, abs=2)

    desk.opens("Search the journal", "Search")
    desk.fill("Words to find", "LINE 118")
    desk.tap("Line 118", desk.dialog)
    expect(desk.journal.locator("article").first).to_contain_text("Line 118")
    desk.opens("Jump to a scene", "Contents")
    expect(desk.dialog).to_contain_text("Where things stand")
    desk.tap("Scene 1", desk.dialog)
    expect(desk.journal.get_by_role("heading", name="The lighthouse")).to_be_in_viewport()
    desk.tap("Back to the present")
    expect(desk.journal.get_by_text("News from afar.")).to_be_in_viewport()


def test_common_moves_need_only_the_keyboard(desk, tale):
    keys = desk.page.keyboard
    keys.type("Prose stays.\n")
    keys.press("Escape")
    keys.press("2")
    expect(desk.button("Roll", desk.dialog)).to_be_focused()
    keys.press("Enter")
    desk.reads("Ada tests DEX")
    keys.press("Escape")
    keys.press("l")
    desk.reads("Oracle, likely")
    keys.press("Escape")
    keys.press("h")  # from play to all
    keys.press("h")
    expect(desk.journal.get_by_text("Ada tests DEX")).to_be_hidden()
    expect(desk.journal.get_by_text("Prose stays.")).to_be_visible()
    keys.press("w")
    expect(desk.composer).to_be_focused()


def test_players_text_stays_text_on_every_screen(desk, tale):

    for command in (
        c.World(HOSTILE, HOSTILE, HOSTILE, HOSTILE),
        c.Rename("Ada", HOSTILE),
        c.Trait(concept=HOSTILE, tag=(HOSTILE,)),
        c.Supply(name=HOSTILE),
        c.Npc(HOSTILE, notes=HOSTILE),
        c.Thread(HOSTILE, notes=HOSTILE, clock=4),
        c.Monster(f"{HOSTILE}2"),
        c.Reframe(HOSTILE, HOSTILE, (HOSTILE,)),
        c.Place(f"{HOSTILE}3", alias=(f"{HOSTILE}4",)),
        c.Go(f"{HOSTILE}3"),
        c.Gain(thing=HOSTILE),
        c.Remind(HOSTILE),
        c.Say(HOSTILE),
        c.Conflict(HOSTILE),
        c.Story(f"{HOSTILE} [a](javascript:alert(1)) ![b](https://example.invalid/b.png)"),
    ):
        tale.play(command)
    desk.reads("[a](javascript:alert(1))")
    openers = desk.page.locator("[data-dialog]").evaluate_all("all => all.map(each => each.dataset.dialog)")
    urls = [url if url.startswith("/") else f"/campaigns/Tale/dialogs/{url}" for url in openers]
    pages = set(
        desk.page.locator("[data-page]").evaluate_all("all => all.map(each => each.dataset.page.split(',')[0])")
    )
    showing = set()
    for url in {
        *urls,
        "/",
        "/campaigns/Tale",
        "/campaigns/Tale?page=map",
        *(f"/campaigns/Tale?page={id}" for id in pages),
        *(f"/campaigns/Tale/dialogs/page?id={id}" for id in pages if id != "map"),
        *(f"/campaigns/Tale/dialogs/{kind}" for kind in ("world", "pages-found", "previously")),
        f"/campaigns/Tale/dialogs/thread?{urlencode({'name': HOSTILE})}",
        "/campaigns/Tale/dialogs/found?words=img",
    }:
        response = desk.page.request.get(url)
        assert response.ok, url
        assert not any(mark in response.text() for mark in ("<img", "<script>alert", 'href="javascript')), url
        if "&lt;img src=x" in response.text():
            showing.add(url.partition("?")[0].rpartition("/")[2])
    assert {
        "Tale",
        "world",
        "found",
        "sheet",
        "page",
        "pages-found",
        "thread",
    } <= showing  # or the check above would prove nothing


STALE_PARTS = """async () => {
  const fresh = new DOMParser().parseFromString(await (await fetch(location.pathname)).text(), "text/html");
  const shown = new DOMParser().parseFromString(document.documentElement.outerHTML, "text/html");
  // Which folds are open, and which tips are shown, is this device's own choice.
  for (const page of [fresh, shown]) {
    for (const fold of page.querySelectorAll("[data-fold]")) fold.open = false;
    for (const tip of page.querySelectorAll("[data-tip]")) tip.hidden = true;
  }
  const parts = [...shown.querySelectorAll("[data-region]")];
  return parts.filter((each) => !each.isEqualNode(fresh.getElementById(each.id))).map((each) => each.id);
}"""


def test_a_page_that_fetches_only_what_it_lacks_equals_a_fresh_one(desk, tale):
    lines = "First.|/edit 3 Second.|/npc Vane|/thread Why? clock=4|/tick Why?|/harm 1|/supply Oil|/rename Ada Eve|/ask"
    lines += "|/rule scenes_per_level 3|/end|/scene location=Pier|Third.|/undo|/undo|/undo|/redo"
    for line in lines.split("|"):
        shown = desk.page.locator("#history").get_attribute("data-revision")
        tale.play(line)
        expect(desk.page.locator("#history")).not_to_have_attribute("data-revision", shown)
        assert desk.page.evaluate(STALE_PARTS) == [], line
    with desk.page.expect_response(lambda response: "held=" in response.url) as update:
        tale.play("Fourth.")
    assert ("Fourth." in update.value.text(), "Second." in update.value.text()) == (True, False)
