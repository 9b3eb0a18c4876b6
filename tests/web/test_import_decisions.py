"""Ticks and corrections stay with their table or stat block, and the preview shows what will be stored."""

import pytest
from playwright.sync_api import expect
from shelves import BLOCKS, item, stored, write

from rfyd import Refusal
from rfyd.bestiary import Bestiary
from rfyd.dice import Dice
from rfyd.tables.rolling import roll_table
from rfyd.tables.shelf import Shelf
from rfyd.web.held_uploads import KEPT

TABLES = "d3 Sky\n1 Rain\n2 Fog\n3 Sun\n\nd3 Junk\n1 Nail\n2 Rag\n3 Cork"


def paste(desk, text, page="/tables", button="Import", title="Import tables"):
    desk.page.goto(page)
    desk.opens(button, title)
    desk.dialog.get_by_label("Or paste").fill(text)


def type_after(desk, words, keys):
    box = desk.dialog.get_by_label("Or paste")
    box.focus()
    box.evaluate("(box, at) => box.setSelectionRange(at, at)", box.input_value().index(words) + len(words))
    desk.page.keyboard.type(keys)


def test_corrections_follow_a_stat_block_through_edits_of_its_name_and_figures(desk, home):
    paste(desk, BLOCKS, "/bestiary", "Paste a stat block", "From a source book")
    item(desk, "Bog Hound").get_by_label("Damage").press("End")
    desk.page.keyboard.type("+")
    expect(item(desk, "Bog Hound").locator(".doubt")).to_contain_text("The damage of Bog Hound")
    desk.page.keyboard.type("3")
    expect(item(desk, "Bog Hound").locator("summary")).to_contain_text("damage 1d8+3")
    desk.dialog.get_by_label("Keep Moss Widow").uncheck()
    type_after(desk, "Widow", "er")
    type_after(desk, "Hound", " King")
    expect(item(desk, "Bog Hound King").get_by_label("Name")).to_have_value("Bog Hound King")
    desk.page.reload()
    desk.opens("Paste a stat block", "From a source book")
    expect(item(desk, "Bog Hound King").locator("summary")).to_contain_text("damage 1d8+3")
    type_after(desk, "King", "s")
    desk.tap("Keep all that are ticked (1)")
    expect(desk.page.locator("#beasts")).to_contain_text("Kings")
    assert [(each.name, each.damage) for each in Bestiary(home).search()] == [("Bog Hound Kings", "1d8+3")]


def test_another_stat_block_takes_no_correction(desk):
    hound, widow = BLOCKS.split("\n\n")
    paste(desk, hound, "/bestiary", "Paste a stat block", "From a source book")
    item(desk, "Bog Hound").get_by_label("DC").fill("19")
    expect(item(desk, "Bog Hound").locator("summary")).to_contain_text("DC 19")
    desk.dialog.get_by_label("Or paste").fill(widow)
    expect(item(desk, "Moss Widow").get_by_label("DC")).to_have_value("10")


def test_of_two_equal_stat_blocks_only_the_corrected_one_changes(desk, home):
    hound = BLOCKS.split("\n\n")[0]
    paste(desk, f"{hound}\n\n{hound}", "/bestiary", "Paste a stat block", "From a source book")
    second = item(desk, r"Bog Hound \(2\)")
    second.get_by_label("DC").fill("19")
    expect(second.locator("summary")).to_contain_text("DC 19")
    desk.tap("Keep all that are ticked (2)")
    expect(desk.page.locator("#beasts")).to_contain_text("Bog Hound")
    assert [(each.name, each.dc) for each in Bestiary(home).search()] == [("Bog Hound", 10), ("Bog Hound (2)", 19)]


def test_ticks_and_corrections_follow_edited_tables_and_a_new_gap_is_shown(desk, home):
    paste(desk, TABLES)
    desk.dialog.get_by_label("Keep Junk").uncheck()
    item(desk, "Sky").get_by_text("Correct it").click()
    box = item(desk, "Sky").get_by_label("in Markdown")
    box.fill(box.input_value().replace("| 2 | Fog |\n", ""))
    expect(item(desk, "Sky").locator("summary").first).to_contain_text("no row for 2")
    expect(item(desk, "Sky").locator("summary").first).to_contain_text("2 rows")
    type_after(desk, "Junk", "yard")
    type_after(desk, "Rag", "s")
    type_after(desk, "Sun", "s")
    expect(desk.dialog.get_by_label("Keep Junkyard")).not_to_be_checked()
    desk.tap("Import (1)", desk.dialog)
    expect(desk.page.locator("#toast")).to_contain_text("Imported 1 table")
    assert stored(home) == {"Pasted/Sky": ["Rain", "Sun"]}


def test_decisions_outlast_a_reading_that_the_server_has_let_go(desk, client, home):
    paste(desk, TABLES)
    desk.dialog.get_by_label("Keep Junk").uncheck()
    for upload in range(KEPT):
        client.post(f"/tables/preview?upload={upload}", content=TABLES)
    item(desk, "Sky").get_by_label("Name").press("End")
    desk.page.keyboard.type("line")
    expect(item(desk, "Sky").locator("summary").first).to_contain_text("Skyline")
    desk.tap("Import (1)", desk.dialog)
    expect(desk.page.locator("#toast")).to_contain_text("Imported 1 table")
    assert list(stored(home)) == ["Pasted/Skyline"]


def test_the_columns_of_an_unticked_table_stay_unticked_when_it_is_read_another_way(desk, home):
    wood = "## Wood\n\n|d3|Beast|Tree|\n|-|-|-|\n|1|Elk|Ash|\n|2|Boar|Oak|\n|3|Hare|Yew|"
    paste(desk, f"## Sky\n\n|d2|Result|\n|-|-|\n|1|Rain|\n|2|Fog|\n\n{wood}")
    desk.tap("Tick none")
    desk.dialog.get_by_label("Keep Sky").check()
    before = desk.dialog.locator(".found > li").count()
    desk.dialog.locator("[data-option=columns]:visible").first.click()
    expect(desk.dialog.locator(".found > li")).not_to_have_count(before)
    desk.tap("Import (1)", desk.dialog)
    expect(desk.page.locator("#toast")).to_contain_text("Imported 1 table")
    assert list(stored(home).values()) == [["Rain", "Fog"]]


def test_a_new_search_clears_the_error_of_the_tables_panel(desk, tale, home):
    gone = write(home, "Omen", "Crows")
    desk.page.get_by_label("Find a table").press_sequentially("Omen")
    button = desk.page.locator("#table-choices button", has_text="My tables")
    button.wait_for()
    Shelf(home).remove(Shelf(home).find(gone.key))
    button.click()
    expect(desk.page.locator(".for-tables .refusal")).to_be_visible()
    desk.page.get_by_label("Find a table").press("x")
    expect(desk.page.locator(".for-tables .refusal")).to_have_count(0)


@pytest.mark.parametrize("name", ["2d6", "d%", "4dF", "1d4+1", "this table", "2 × Fish", "1d4 different × Fish", "12"])
def test_a_reference_survives_a_rename_to_what_reads_as_something_else(home, name):
    shelf, omen = Shelf(home), write(home, "Omen", "Crows")
    write(home, "Road", "[[Omen]], [[2 × Omen]]")
    shelf.save_markdown(shelf.markdown(omen.key).replace("## Omen", f"## {name}"), omen.key)
    assert roll_table(shelf.find("My tables/Road"), Dice(), shelf).text == "Crows, Crows; Crows"


def test_a_rename_that_no_reference_could_follow_is_refused(home):
    shelf, omen = Shelf(home), write(home, "Omen", "Crows")
    write(home, "Road", "[[Omen]]")
    with pytest.raises(Refusal, match="would not name a table"):
        shelf.save_markdown("# 2d6\n## d4\n| d1 | Result |\n|---|---|\n| 1 | Crows |", omen.key)
    assert stored(home) == {"My tables/Omen": ["Crows"], "My tables/Road": ["[[Omen]]"]}
