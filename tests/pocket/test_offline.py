"""Python takes seconds to start in a browser, so one phone goes through everything. slow_faults.py has the rest."""

import json
import re
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect
from pocket_screens import PATIENCE_MS
from workbooks import workbook

from rfyd import Campaign
from rfyd.campaign.file import schema

ADA = "/hero Ada tags=Climber dice=5,5,5,4,4,5,3,3,3,3,3,4,2,3,3,4,4,4,3"
# A format that no build has yet. Its migration leaves a mark in the campaign's file.
NEXT_FORMAT = """
MIGRATIONS[FORMAT] = lambda connection: connection.execute("CREATE TABLE from_the_future (anything)")
FORMAT += 1
"""
# Safari leaves the page its size, and only tells how much of it still shows.
SAFARI_KEYBOARD = """value => {
  Object.defineProperty(visualViewport, "height", {value, configurable: true});
  visualViewport.dispatchEvent(new Event("resize"));
}"""
PYTHON_AT_FIRST_PAGE = """window.python = new Promise(tell => {
  addEventListener("page-shown", () => tell(document.documentElement.dataset.python));
})"""
FILL_THE_QUOTA = """async () => {
  const opening = indexedDB.open("ballast");
  opening.onupgradeneeded = () => opening.result.createObjectStore("noise", {autoIncrement: true});
  await new Promise(resolve => opening.onsuccess = resolve);
  const noise = () => crypto.getRandomValues(new Uint8Array(4096));
  const fits = pieces => new Promise(resolve => {
    const transaction = opening.result.transaction("noise", "readwrite");
    transaction.objectStore("noise").add(Array.from({length: pieces}, noise));
    transaction.oncomplete = transaction.onabort = event => resolve(event.type === "complete");
  });
  for (const pieces of [512, 64, 8, 1]) while (await fits(pieces));
}"""


def test_a_phone_visits_once_and_then_does_everything_offline(screen, host, build, tmp_path):
    asked = []
    screen.context.on("request", lambda request: asked.append(request.url))
    desk = Campaign.create("Café & Co", seed=1)
    desk.play(ADA)
    desk.play('/scene location="The lighthouse"')

    set_quota(screen, quotaSize=sum(map(len, build.files.values())) + 12_000_000)
    install_by_a_deep_link(screen)
    host.folder = tmp_path / "nothing"  # so that a request that got through would fail
    screen.context.set_offline(True)

    screen.page.get_by_role("link", name="Library").click()
    expect(screen.page.locator("#shelf")).to_contain_text("Your campaigns live in this browser")
    screen.restore(desk.path)
    screen.page.locator("a.cover").click()
    play_both_games(screen, desk)
    keep_clear_of_the_notch_and_the_keyboard(screen)
    go_back_through_what_is_open(screen)
    import_tables_and_ask_for_odds(screen)
    write_of_a_page_with_a_picture(screen)
    refuse_a_move_that_does_not_fit(screen)
    reopen_and_write_before_python_has_started(screen)
    exchange_play_with_the_desk(screen, desk, tmp_path)
    update_across_a_format_change(screen, host, build, tmp_path)
    assert [url for url in asked if not url.startswith((host.url, "blob:"))] == []


def install_by_a_deep_link(screen):
    screen.tab.goto(f"{screen.url}~app/rules")
    expect(screen.page.get_by_role("heading", level=1)).to_be_visible(timeout=PATIENCE_MS)
    expect(screen.tab).to_have_url(f"{screen.url}#/rules")
    licences = screen.get("/../licences.txt")
    assert all(words in licences for words in ("Mozilla Public License", "PYTHON SOFTWARE", "OPEN FONT", "starlette"))
    manifest = screen.context.new_cdp_session(screen.tab).send("Page.getAppManifest")
    assert (manifest["errors"], manifest["manifest"]["startUrl"]) == ([], screen.url)


def play_both_games(screen, desk):
    """A seed gives the same dice here, in 32 bits, as on the desk."""
    lines = ["/test dex hard use=Climber", "/spark", '/conflict goal="Put out the lamp" difficulty=easy danger=low']
    copy = Campaign.restore(desk.path, "The same lines")
    for line in lines:
        entry = copy.play(line)["entry"]
        screen.write(line)
        screen.page.locator(f"#history[data-revision='{entry}']").wait_for()
    story = screen.exports("Lonelog")
    assert story.partition("The lighthouse")[2] == copy.export("lonelog").partition("The lighthouse")[2]
    expect(screen.page.locator("#board")).to_contain_text("Put out the lamp")
    screen.write("/undo")
    screen.page.locator("#board").wait_for(state="detached")


def keep_clear_of_the_notch_and_the_keyboard(screen):
    device = screen.context.new_cdp_session(screen.tab)
    device.send("Emulation.setSafeAreaInsetsOverride", {"insets": {"top": 50, "bottom": 30}})
    assert screen.tab.locator("iframe").bounding_box() == {"x": 0, "y": 50, "width": 375, "height": 740 - 50 - 30}
    screen.tab.evaluate(SAFARI_KEYBOARD, 400)
    box = screen.composer.bounding_box()
    assert 50 < box["y"] < box["y"] + box["height"] < 400
    screen.tab.evaluate(SAFARI_KEYBOARD, 740)


def go_back_through_what_is_open(screen):
    screen.panel("party")
    screen.opens("Menu", "")
    expect(screen.dialog).to_contain_text("Never saved to a file")
    expect(screen.dialog).not_to_contain_text("Invite")
    screen.back()
    expect(screen.dialog).to_be_hidden()
    screen.back()
    expect(screen.page.locator("#party")).to_be_hidden()
    screen.opens("Menu", "")
    screen.tap("Close", screen.dialog)
    screen.back()
    expect(screen.page.locator("a.cover")).to_be_visible()


def import_tables_and_ask_for_odds(screen):
    """Each reader has a library of its own, and the workbook's is compiled."""
    files = {
        "Wines.csv": "d2,Wine\n1,Rosé from the château\n2,Crémant à la pêche\n".encode("cp1252"),
        "Tides.xlsx": workbook({"Tides": [["d2", "Tide"], ["1", "Neap"], ["2", "Spring"]]}),
        "Omens.yaml": b"name: Omens\nformula: 1d2\nresults:\n  - {range: [1, 2], text: A dead gull}\n",
    }
    screen.page.get_by_role("link", name="Tables").click()
    screen.opens("Import", "Import tables")
    chosen = [{"name": name, "mimeType": "application/octet-stream", "buffer": data} for name, data in files.items()]
    screen.dialog.locator("input[type=file]").first.set_input_files(chosen)
    expect(screen.button("Import", screen.dialog)).to_contain_text("3", timeout=PATIENCE_MS)
    screen.tap("Import", screen.dialog)
    expect(screen.dialog).to_be_hidden()
    screen.opens("Import", "Import tables")
    screen.dialog.get_by_label("Or paste").fill("Gusts\nBreeze\nGale")
    screen.dialog.get_by_role("gridcell", name="Gusts").tap()
    screen.tap("This is the name")
    expect(screen.dialog.get_by_label("Keep Gusts")).to_be_checked(timeout=PATIENCE_MS)
    screen.tap("Import", screen.dialog)
    expect(screen.dialog).to_be_hidden()
    screen.page.get_by_role("link", name="Library").click()
    screen.page.locator("a.cover").click()
    rows = {"Wine": "Crémant à la pêche", "Tides": "Spring", "Omens": "A dead gull", "Gusts": "Gale"}
    for table, row in rows.items():
        screen.write(f"/table {table} dice=2")
        screen.reads(row)
    screen.write("/odds 2d6")
    expect(screen.page.locator("#answer")).to_contain_text("7 on average")


def write_of_a_page_with_a_picture(screen):
    Image.new("RGB", (40, 30), "red").save(picture := BytesIO(), "PNG")
    screen.write("/place Saltmarsh")
    with screen.tab.expect_file_chooser() as chooser:
        screen.page.locator("#composer [data-choose-picture]").click()
    chooser.value.set_files({"name": "map.png", "mimeType": "image/png", "buffer": picture.getvalue()})
    screen.plays("A map of Saltmarsh.")
    expect(screen.journal.locator(".picture img")).to_have_js_property("naturalWidth", 40)
    expect(screen.journal.locator(".prose [data-page]").last).to_have_text("Saltmarsh")


def set_quota(screen, **size):
    origin = re.match("http://[^/]+", screen.url)[0]
    screen.context.new_cdp_session(screen.tab).send("Storage.overrideQuotaForOrigin", {"origin": origin, **size})


def refuse_a_move_that_does_not_fit(screen):
    screen.tab.evaluate(FILL_THE_QUOTA)
    screen.write("No room for this.")
    expect(screen.page.locator("#alarm")).to_contain_text("Not saved: this device has no room")
    expect(screen.composer).to_have_value("No room for this.")
    set_quota(screen)


def reopen_and_write_before_python_has_started(screen):
    screen.tab.add_init_script(PYTHON_AT_FIRST_PAGE)
    screen.tab.goto("about:blank")
    screen.open()
    assert screen.tab.evaluate("python") == "starting"
    expect(screen.journal).to_contain_text("The lighthouse")
    expect(screen.composer).to_have_value("No room for this.")
    screen.tap("Send")
    screen.reads("No room for this.")
    expect(screen.journal.get_by_text("No room for this.")).to_have_count(1)


def exchange_play_with_the_desk(screen, desk, tmp_path):
    desk.play("Written at the desk.")
    screen.page.get_by_role("link", name="Library").click()
    assert desk.merge(screen.saves("Save to a file"))["result"] == "joined"
    screen.tap("I have it")
    expect(screen.page.locator(".last-save")).to_have_text(re.compile(r"Saved to a file on \d+ \w+ \d+\s+Save to"))

    assert "data:image/" in desk.export("html")
    desk.play("Written at the desk again.")
    desk.export("copy", to=tmp_path / "back.json")
    screen.upload("Open a file", tmp_path / "back.json", "Bring it in")
    expect(screen.page.locator(".arrived .prose")).to_have_text(["Written at the desk.", "Written at the desk again."])
    screen.page.get_by_role("link", name="Library").click()
    expect(screen.page.locator(".last-save")).to_contain_text("and played since")
    screen.page.locator("a.cover").click()
    screen.reads("Written at the desk again.")
    on_the_phone = screen.exports("Markdown")
    for story in (on_the_phone, desk.export()):
        assert [story.count(line) for line in ("No room for this.", "at the desk.", "at the desk again.")] == [1, 1, 1]


def update_across_a_format_change(screen, host, build, tmp_path):
    build.replace_module("rfyd/campaign/file/schema.py", Path(schema.__file__).read_text() + NEXT_FORMAT)
    build.formats["campaign"] += 1
    host.folder = build.write(tmp_path / "next")
    screen.context.set_offline(False)
    screen.looks_for_updates()
    expect(screen.tab.locator("#update")).to_be_visible(timeout=PATIENCE_MS)
    screen.context.set_offline(True)

    screen.plays("Still the old version.")
    assert "migration" not in screen.get(f"{screen.route}/manage")
    screen.composer.fill("Half a sent")
    with screen.tab.expect_navigation():
        screen.tab.get_by_role("button", name="Start it").click()
    screen.reads("Still the old version.")
    expect(screen.composer).to_have_value("Half a sent")
    screen.plays("Half a sentence, and the new version.")
    assert "migration" in screen.get(f"{screen.route}/manage")  # the backup from before it
    assert len(screen.tab.evaluate("caches.keys()")) == 2  # the choice, and one release
    assert json.loads(screen.get(f"/api{screen.route}"))["characters"][0]["name"] == "Ada"
