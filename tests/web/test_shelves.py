"""The pages of the table shelf and the bestiary, in a browser."""

import re

from playwright.sync_api import expect
from shelves import BLOCKS, item, stored, write

from rfyd.bestiary import Bestiary, BestiaryEntry
from rfyd.tables.shelf import Shelf

PASTE = (
    "d6 Weather\n1–2 Fog\n3–4 <b>Hail</b> & sleet\n6 Sun\n\n"
    "Wood\n1 Elk Ash\n2 Boar Oak\n3 Hare Yew\n\nd2 Junk\n1 a\n2 b"
)


def test_the_player_ticks_renames_and_splits_in_the_preview_and_a_reload_loses_none_of_it(screen, home):
    screen.page.goto("/tables")
    screen.opens("Import", "Import tables")
    screen.dialog.get_by_label("Or paste").fill(PASTE)
    expect(screen.dialog.locator(".found > li").first).to_contain_text("no row for 5")
    expect(screen.dialog.get_by_label("Keep Weather")).not_to_be_checked()
    screen.dialog.get_by_label("Keep Junk").uncheck()
    item(screen, "Weather").get_by_label("Name").fill("Sky")
    item(screen, "Weather").get_by_label("Name").press("Enter")
    item(screen, "Wood").locator("summary").first.click()
    item(screen, "Wood").get_by_text("Correct it").click()
    item(screen, "Wood").get_by_label("in Markdown").fill(
        "## Wood\n\n| 1d3 | Wood 1 | Wood 2 |\n|---|---|---|\n"
        "| 1 | Elk | Ash |\n| 2 | Boar | Oak |\n| 3 | Hare | Yew |\n"
    )
    assert stored(home) == {}

    screen.page.reload()
    screen.opens("Import", "Import tables")
    expect(item(screen, "Wood").get_by_label("in Markdown")).to_be_visible()
    screen.tap("Import (3)", screen.dialog)
    expect(screen.page.locator("#table")).to_contain_text("no row for 5")
    assert stored(home) == {
        "Pasted/Sky": ["Fog", "Hail & sleet", "Sun"],
        "Pasted/Wood 1": ["Elk", "Boar", "Hare"],
        "Pasted/Wood 2": ["Ash", "Oak", "Yew"],
    }

    screen.opens("Import", "Import tables")
    expect(screen.dialog.get_by_label("Or paste")).to_have_value("")
    screen.dialog.get_by_label("Or paste").fill("Wood 1\n1-2 Elk\n3 Boar\n4 Hare")
    expect(screen.dialog).to_contain_text("You have a table like this, “Pasted/Wood 1”")
    screen.tap("Import (1)", screen.dialog)
    screen.tap("Keep both")
    expect(screen.page.locator("#toast")).to_contain_text("You still have Pasted/Wood 1 too")


def test_a_folder_is_read_in_parts_and_a_collection_is_removed(desk, home, tmp_path):
    (vault := tmp_path / "vault" / ".obsidian").mkdir(parents=True)
    (vault / "hidden.md").write_text("## Hidden\n\n1. a\n2. b\n")
    (vault.parent / "map.png").write_bytes(b"x")
    for number in range(25):
        (vault.parent / f"sea {number}.txt").write_text(f"2d6 Tide {number}\n2-6 Ébb\n7-12 Flood", encoding="utf-8")
    desk.page.goto("/tables")
    desk.opens("Import", "Import tables")
    waiting = []
    desk.page.route("**/tables/preview?*part=1*", lambda route: waiting.append(route))
    desk.dialog.get_by_label("whole folder").set_input_files(vault.parent)
    expect(desk.dialog).to_contain_text("Reading file 21 of 26")
    while not waiting:
        desk.page.evaluate("0")
    waiting[0].continue_()
    expect(desk.dialog).to_contain_text("map.png: left out")
    desk.tap("Import (25)", desk.dialog)
    expect(desk.page.locator("#toast")).to_contain_text("Imported 25 tables")
    desk.tap("Remove its collection")
    desk.tap("Yes", desk.page.locator("#question"))
    expect(desk.page.locator("#toast")).to_contain_text("Removed 1 table")
    assert len(stored(home)) == 24
    desk.opens("Odds", "Tide")
    expect(desk.dialog.get_by_role("row")).to_have_text(["Ébb41.7%", "Flood58.3%"])


def test_a_table_edit_is_reverted_saved_beside_another_and_named_before_it_breaks_anything(desk, tale, home):
    write(home, "Omen", "Crows")
    write(home, "Road", "[[Omen]]")
    tale.play("/rule oracle Omen")
    desk.page.goto("/tables?table=Omen")
    desk.opens("Edit", "Omen")
    box = desk.dialog.get_by_label("in Markdown")
    before = box.input_value()
    box.fill("spoiled")
    desk.tap("Revert")
    expect(box).to_have_value(before)
    box.fill(before.replace("Crows", "Owls"))
    Shelf(home).save_markdown(before.replace("Crows", "Bats").replace("## Omen", "## Sign"), "Omen")
    desk.tap("Save the table")
    expect(desk.page.locator("#question")).to_contain_text("would drop “1 Bats”")
    desk.tap("Save mine as a copy")
    expect(desk.page.locator("#table")).to_contain_text("Owls")
    assert stored(home) == {"My tables/Sign": ["Bats"], "My tables/Road": ["[[Sign]]"], "My tables/Omen (2)": ["Owls"]}
    assert "Crows" in tale.play("/ask Is it safe?")["text"]  # the campaign holds its own copy

    desk.tap("Sign")
    expect(desk.page.locator("#table h2")).to_have_text("Sign")
    desk.page.get_by_role("button", name="Remove", exact=True).click()
    expect(desk.page.locator("#question")).to_contain_text("“My tables/Road” can no longer roll on it.")
    desk.tap("Cancel")

    Shelf(home).save_markdown("## Action\n| d1 | Result |\n|---|---|\n| 1 | Nap |", "Action")
    desk.page.goto("/tables?table=Action")
    expect(desk.page.locator("#table")).to_contain_text("your edit of a starter table")
    desk.tap("Restore the original")
    desk.tap("Yes", desk.page.locator("#question"))
    expect(desk.button("Roll 1d100")).to_be_visible()


def test_monsters_are_kept_as_corrected_and_none_replaces_another_unasked(desk, home):
    desk.page.goto("/bestiary")
    desk.opens("Paste a stat block", "From a source book")
    desk.dialog.get_by_label("Or paste").fill(BLOCKS)
    item(desk, "Bog Hound").get_by_label("Damage").fill("1d6+1")
    item(desk, "Moss Widow").locator("summary").click()
    item(desk, "Moss Widow").get_by_label("DC").fill("13")
    desk.dialog.get_by_label("Which book").press_sequentially("Fen")
    desk.tap("Keep this one", item(desk, "Bog Hound"))
    expect(item(desk, "Bog Hound")).to_contain_text("In your bestiary: HP 1d10, damage 1d6+1")
    expect(desk.dialog.locator(".facing")).to_have_count(1)
    desk.tap("Keep all that are ticked (1)")
    expect(desk.page.locator("#beasts")).to_contain_text("Moss Widow")

    desk.opens("Write a monster", "Write a monster")
    desk.fill("Name", "bog hound")
    desk.tap("Keep", desk.dialog)
    expect(desk.page.locator("#question")).to_contain_text("has Bog Hound already: HP 1d10, damage 1d6+1")
    desk.tap("Keep both")
    expect(desk.page.locator("#beasts")).to_contain_text("bog hound (2)")
    assert [(each.name, each.damage, each.dc, each.source) for each in Bestiary(home).search()] == [
        ("Bog Hound", "1d6+1", 10, "Fen"),
        ("bog hound (2)", "1d6", 10, ""),
        ("Moss Widow", "1d6", 13, "Fen"),
    ]

    desk.page.goto("/campaigns/Tale")
    desk.opens("Fight", "A monster appears")
    desk.fill("Name", "Moss Window")
    desk.tap("Bring it in")
    expect(desk.page.locator("#toast")).to_contain_text("If you meant Moss Widow")


def test_the_tables_past_the_end_of_a_long_preview_share_one_tick(client, home):
    pasted = "d2 Sky\n1 Rain\n2 Fog\n\nd2 Sea\n1 Ebb\n2 Flood"
    client.post("/tables/preview?upload=u", content=pasted)
    listed = client.post("/tables/review?upload=u&listed=1", json={}).text
    [shown] = re.findall('name="shown" value="(.+?)"', listed)
    sky, rest = shown.split()
    for ticks, after in (([sky], ["Pasted/Sky"]), ([rest], ["Pasted/Sky", "Pasted/Sea"])):
        client.post("/tables/import", json={"upload": "u", "shown": shown, "keep": ticks})
        assert list(stored(home)) == after


def test_favourite_tables_of_one_name_show_their_collections_in_play(client, tale, home):
    shelf = Shelf(home)
    for key in ("Midnight City/Place", "The Rust Roads/Place"):
        shelf.set_favourite(key, True)
    choices = client.get("/campaigns/Tale/tables").text
    assert "Place <small>Midnight City</small>" in choices
    assert "Place <small>The Rust Roads</small>" in choices


def test_a_damaged_shelf_or_bestiary_gives_a_message_and_stops_no_play(client, tale, home):
    write(home, "Omen", "Crows")
    Bestiary(home).save([BestiaryEntry("Rat", "2", "1", 8)])
    for path in (home / "tables.sqlite", home / "bestiary.sqlite"):
        path.write_bytes(path.read_bytes().replace(b"CREATE TABLE", b"CREATE T\xc1BLE"))
    refused = client.get("/tables", headers={"accept": "text/html"})
    assert (refused.status_code, "tables.sqlite is damaged" in refused.text) == (422, True)
    assert client.get("/campaigns/Tale").status_code == 200
    dialog = client.get("/campaigns/Tale/dialogs/monster").text
    assert ("bestiary.sqlite is damaged" in dialog, "Bring it in" in dialog) == (True, True)
