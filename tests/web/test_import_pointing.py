"""The import dialog shows the source, and stores what the player has pointed at in it."""

from playwright.sync_api import expect
from shelves import stored
from workbooks import workbook

FENCED = "# Notes\nWe met at dusk, and talked for hours.\n```js\nSky\nRain\n<b>Fog\n```"


def start(screen, text=None, **files):
    screen.page.goto("/tables")
    screen.opens("Import", "Import tables")
    if text:
        screen.dialog.get_by_label("Or paste").fill(text)
    chosen = [
        {"name": name.replace("_", "."), "mimeType": "text/plain", "buffer": data} for name, data in files.items()
    ]
    if chosen:
        screen.dialog.locator("[type=file]").first.set_input_files(chosen)


def source(screen):
    return screen.dialog.get_by_role("grid", name="Source")


def cell(screen, text):
    return source(screen).locator("td", has_text=text).first


def header(screen, text):
    return source(screen).get_by_text(text, exact=True).first


def select(screen, first, last=None):
    first.tap() if screen.phone else first.click()
    if last:
        last.tap() if screen.phone else last.click(modifiers=["Shift"])


def steps(screen):
    return screen.dialog.locator(".pointed span")


def say(screen, words, step):
    screen.tap(words)
    expect(steps(screen).last).to_have_text(step)
    expect(screen.page.locator("[aria-busy]")).to_have_count(0)


def imported(screen, home):
    screen.tap("Import (", screen.dialog)
    expect(screen.dialog).to_be_hidden()
    return stored(home)


def test_a_table_is_pointed_at_where_none_was_found_and_a_reload_keeps_the_steps(screen, home):
    start(screen, FENCED)
    expect(screen.dialog).to_contain_text("Found no table")
    expect(cell(screen, "Rain").get_by_role("img")).to_have_accessible_name("unused")
    expect(screen.button("This is a table")).to_be_hidden()
    select(screen, cell(screen, "Rain"), cell(screen, "<b>Fog"))
    say(screen, "This is a table", "A table: 5-6")
    expect(screen.button("This is a table")).to_be_hidden()
    expect(cell(screen, "Rain").get_by_role("img")).to_have_accessible_name("used")
    select(screen, cell(screen, "Sky"))
    assert screen.flaws() == []
    say(screen, "This is the name", "The name: 4")
    screen.page.reload()
    screen.opens("Import", "Import tables")
    expect(steps(screen)).to_have_text(["A table: 5-6", "The name: 4"])
    assert imported(screen, home) == {"Pasted/Sky": ["Rain", "Fog"]}


def test_cells_of_a_second_sheet_are_dragged_over(desk, home):
    lists = [["Pips", "Note", "Beast", "Tree"], ["1", "a", "Elk", "Ash"], ["2", "b", "Boar", "Oak"]]
    start(desk, Wood_xlsx=workbook({"Notes": [["Read me"]], "My lists": lists}))
    desk.dialog.get_by_role("combobox", name="Sheet").select_option("My lists")
    cell(desk, "Oak").hover()
    desk.page.mouse.down()
    cell(desk, "Beast").hover()
    desk.page.mouse.up()
    expect(source(desk).locator("[aria-selected]")).to_have_count(6)
    assert desk.flaws() == []
    say(desk, "Each column is a table", "A table in each column: My lists!C1:D3")
    select(desk, header(desk, "A"))
    say(desk, "These are the rolls", "The rolls: My lists!A")
    assert list(imported(desk, home).values()) == [["Elk", "Boar"], ["Ash", "Oak"]]


def test_a_branch_of_json_is_one_selection(screen, home):
    start(screen, Air_json=b'{"a": {"label": "Sky", "kinds": ["Rain", "Fog"], "n": 1}, "b": 2}')
    select(screen, header(screen, "/a/kinds"))
    say(screen, "This is a table", "A table: /a/kinds")
    select(screen, cell(screen, "Sky"))
    say(screen, "This is the name", "The name: /a/label")
    assert imported(screen, home) == {"Air/Sky": ["Rain", "Fog"]}


def test_the_keyboard_selects_and_escape_ends_only_the_selection(desk, home):
    start(desk, "Sky\nRain\nFog\nHail")
    source(desk).focus()
    for key in ("ArrowDown", "Escape", "ArrowDown", "ArrowDown", "Shift+ArrowDown", "Tab", "Tab", "Enter"):
        desk.page.keyboard.press(key)
    expect(steps(desk)).to_have_text(["A table: 2-3"])
    expect(source(desk)).to_be_focused()
    assert list(imported(desk, home).values()) == [["Rain", "Fog"]]


def test_a_refused_step_loses_nothing_and_a_step_is_taken_back(desk, home):
    start(desk, "Sky\n1\n2\n3\nRain\nFog")
    select(desk, cell(desk, "Rain"), cell(desk, "Fog"))
    say(desk, "This is a table", "A table: 5-6")
    select(desk, header(desk, "2"), header(desk, "4"))
    desk.tap("These are the rolls")
    expect(desk.dialog.get_by_role("alert")).to_have_text("3 rolls cannot be paired with 2 lines.")
    expect(steps(desk)).to_have_text(["A table: 5-6"])
    expect(desk.dialog).to_contain_text("Selected: 2-4")
    select(desk, cell(desk, "Sky"))
    say(desk, "This is the name", "The name: 1")
    desk.tap("Take back “The name: 1”")
    assert imported(desk, home) == {"Pasted/Pasted table": ["Rain", "Fog"]}


def test_steps_end_with_their_source_and_several_files_have_none(desk, home):
    start(desk, FENCED)
    select(desk, cell(desk, "Rain"), cell(desk, "Fog"))
    say(desk, "This is a table", "A table: 5-6")
    desk.dialog.get_by_label("Or paste").fill("d6 Sea\n1 Calm\n2 Ebb\n3 Flood\n4 Swell\n5 Chop\n6 Storm")
    expect(steps(desk)).to_have_count(0)
    assert imported(desk, home) == {"Pasted/Sea": ["Calm", "Ebb", "Flood", "Swell", "Chop", "Storm"]}
    start(desk, A_txt=b"d2 Sky\n1 Rain\n2 Fog", B_txt=b"d2 Sea\n1 Ebb\n2 Flood")
    expect(desk.dialog).to_contain_text("one file at a time")
    expect(source(desk)).to_have_count(0)


def test_a_selection_spans_the_windows_of_a_long_source_and_outlasts_a_redraw(desk, home):
    start(desk, Long_txt="\n".join(f"Omen x{number}" for number in range(1, 3001)).encode())
    expect(source(desk).get_by_role("row")).to_have_count(100)
    select(desk, cell(desk, "Omen x90"))
    scrolled = "() => document.querySelector('.source-lines').scrollTop"
    before = desk.page.evaluate(scrolled)
    desk.dialog.get_by_label("Name", exact=True).fill("Signs")
    expect(desk.dialog.locator(".found summary").first).to_contain_text("Signs")
    assert desk.page.evaluate(scrolled) == before > 0
    expect(cell(desk, "Omen x90")).to_have_attribute("aria-selected", "true")
    desk.tap("Later")
    expect(source(desk).get_by_role("row").first).to_contain_text("Omen x101")
    desk.dialog.get_by_label("Go to line").fill("2500")
    cell(desk, "Omen x2501").click(modifiers=["Shift"])
    say(desk, "This is a table", "A table: 90-2501")
    assert list(imported(desk, home).values()) == [[f"Omen x{number}" for number in range(90, 2502)]]
