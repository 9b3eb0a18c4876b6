from playwright.sync_api import expect
from shelves import item

from rfyd.bestiary import Bestiary


def test_a_monster_with_no_damage_starts_unticked_and_is_kept_once_that_is_typed(desk, home):
    desk.page.goto("/bestiary")
    desk.opens("Paste a stat block", "From a source book")
    desk.dialog.get_by_label("Or paste").fill("Gazer\nAC 7, HD 2, Att 1 × gaze (sleep), ML 9\nIt never blinks.")
    tick = desk.dialog.get_by_label("Keep Gazer")
    expect(tick).not_to_be_checked()
    expect(desk.dialog).to_contain_text("damage missing")
    expect(desk.dialog.locator("#source")).to_contain_text("It never blinks.")
    tick.check()
    desk.dialog.get_by_role("button", name="Keep all that are ticked").click()
    expect(desk.dialog).to_contain_text("Gazer has no damage")
    assert Bestiary(home).search() == []
    item(desk, "Gazer").get_by_label("Damage").fill("1d8")
    expect(desk.dialog).not_to_contain_text("Found no damage")
    desk.tap("Keep all that are ticked (1)")
    expect(desk.page.locator("#beasts")).to_contain_text("Gazer")
    assert [each.damage for each in Bestiary(home).search()] == ["1d8"]
