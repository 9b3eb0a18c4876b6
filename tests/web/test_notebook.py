"""Pages, links, search, the pack and “Previously”, as a player meets them."""

import re

from playwright.sync_api import expect

from rfyd import commands as c

SELECT = """(node, words) => {
  const text = [...node.childNodes].find((each) => each.nodeValue?.includes(words));
  const start = text.nodeValue.indexOf(words);
  getSelection().setBaseAndExtent(text, start, text, start + words.length);
}"""


def test_a_name_in_the_story_becomes_a_page_that_opens_beside_it(screen, tale):
    tale.play("We met Mother Quill, who sent us to [[The Ink Vault|her cellar]].")
    page, panel = screen.page, screen.page.locator("#page")
    page.goto("/campaigns/Tale")
    screen.composer.fill("Half a thought")
    screen.journal.get_by_text("We met").evaluate(SELECT, " Mother Quill,")
    screen.opens("Make a page: Mother Quill", "A new page")
    screen.dialog.get_by_label("Notes", exact=True).press_sequentially("Sells *ink* to @ad")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_text(["Ada character"])
    page.keyboard.press("Enter")
    screen.fill("Other names", "the crone")
    assert screen.flaws() == []
    screen.tap("Make the page")

    screen.reads("Mother Quill joins the cast")
    screen.journal.get_by_role("link", name="her cellar").click()
    expect(screen.dialog.get_by_label("Name", exact=True)).to_have_value("The Ink Vault")
    screen.choose("Place")
    screen.tap("Make the page")
    expect(screen.journal.locator(".missing")).to_have_count(0)

    screen.journal.get_by_role("link", name="Mother Quill").first.click()
    expect(panel.locator(".prose")).to_have_text("Sells ink to Ada")
    expect(panel.locator("#page-passages mark")).to_have_text(["Mother Quill"])
    tale.play("Later THE CRONE came back.")
    expect(panel.locator("#page-passages mark")).to_have_text(["THE CRONE", "Mother Quill"])
    assert screen.flaws() == []

    screen.opens("Edit this page", "Mother Quill")
    tale.play(c.Npc("Mother Quill", status="gone", rename="Old Quill"))  # a friend, while the form is open
    screen.fill("Name", "Dame Quill")
    screen.fill("Where it is", "the ink vault")
    screen.tap("Save the page")
    screen.tap("Yes", page.locator("#question"))
    expect(panel.locator("header")).to_contain_text(re.compile(r"gone\s+Dame Quill.*In The Ink Vault", re.DOTALL))
    panel.get_by_role("link", name="Ada").click()
    expect(panel.locator("#page-backlinks")).to_contain_text("Dame Quill")
    page.reload()
    expect(panel.get_by_role("heading", level=2)).to_have_text("Ada")
    screen.tap("Close the page")
    expect(screen.composer).to_have_value("Half a thought")

    screen.composer.press("End")
    screen.composer.press_sequentially(" of @qui")
    page.get_by_role("option", name="Dame Quill").click()
    expect(screen.composer).to_have_value("Half a thought of Dame Quill")


def test_the_play_screen_shows_the_pinned_and_this_scene_and_the_notebook_has_the_rest(desk, tale):
    for number in range(40):
        tale.play(f'/npc Sailor{number:02} notes="Owns boat{number}."')
    for number in range(9):
        tale.play(f"/thread Riddle{number}")
    for line in ("/npc Sailor03 pin=yes", "/page Riddle0 pin=yes", "/end", "/scene", "I hail Sailor21.", "/table Trap"):
        tale.play(line)
    lore = desk.page.locator("#lore")
    expect(lore.locator(".page-tags span:not(.unseen)")).to_have_text(["Sailor03", "Sailor21"])
    expect(lore.locator(".threads b")).to_have_text(["Riddle0", "Riddle6", "Riddle7", "Riddle8"])
    expect(desk.button("Sailor21", lore)).to_be_in_viewport(ratio=1)
    expect(desk.button("Trap", desk.page.locator("#table-choices"))).to_be_visible()

    desk.opens("All pages", "The notebook")
    desk.choose("People")
    expect(desk.dialog.get_by_role("status").first).to_have_text("40 pages")
    desk.tap("More pages")
    expect(desk.dialog.locator("li b")).to_have_text([f"Sailor{n:02}" for n in (3, *range(3), *range(4, 40))])
    desk.fill("Words in a name or its notes", "BOAT7 owns")
    expect(desk.dialog.locator("li mark")).to_have_text(["Owns", "boat7"])
    assert desk.flaws() == []
    desk.tap("Sailor07", desk.dialog)
    desk.tap("Pin to the play screen")
    desk.page.keyboard.press("Escape")
    expect(desk.page.locator("#page-panel")).to_be_hidden()
    expect(lore.locator(".pinned")).to_have_count(2)


def test_search_and_mentions_page_back_to_the_oldest_and_mark_a_match_whatever_its_accents(client, tale):
    tale.play("/npc Zoë")
    for number in range(65):
        tale.play(f"Day {number}: *Zoë* walks the Straße & waits.")
    address, days = "found?words=zoe+strasse", []
    while address:
        html = client.get(f"/campaigns/Tale/dialogs/{address}").text
        days += re.findall(r"Day (\d+): <mark>Zoë</mark> walks the <mark>Straße</mark> &amp; waits", html)
        address = (more := re.search(r'data-more="([^"]+)"', html)) and more[1].replace("&amp;", "&")
    assert days == [str(number) for number in range(64, -1, -1)]

    page = re.search(r'data-page="(\w+)"', client.get("/campaigns/Tale/dialogs/found?words=zoe").text)[1]
    before, days = "0", []
    while before:
        html = client.get("/campaigns/Tale", params={"page": page, "before": before}).text
        days += re.findall(r"Day (\d+): <mark>Zoë</mark>", html)
        before = (earlier := re.search(r'"before": ([1-9]\d*)', html)) and earlier[1]
    assert days == [str(number) for number in range(64, -1, -1)]


def test_a_button_that_has_outlived_its_page_says_so(client, tale):
    tale.play("/npc Vane")
    page = re.search(r'data-page="(\w+)"', client.get("/campaigns/Tale/dialogs/found?words=vane").text)[1]
    tale.play("/forget npc=Vane")
    assert "No such page" in client.get(f"/campaigns/Tale?page={page}").text
    assert "no longer" in client.get(f"/campaigns/Tale/dialogs/page?id={page}").json()["error"]
    form = {"move": "page", "fields": {"name": "Vane", "id": page, "notes": "Late"}}
    assert "no longer" in client.post("/campaigns/Tale/moves", json=form).json()["error"]


def test_a_new_page_with_an_old_name_takes_nothing_from_the_old_one(desk, tale):
    tale.play('/place Quay notes="Slick *stones*." alias=Wharf pin=yes')
    desk.reads("New place: Quay. Slick stones.")
    desk.opens("Add a page", "A new page")
    for label, text in (("Name", "quay"), ("Notes", "Smells of tar."), ("Other names", "Dock")):
        desk.fill(label, text)
    desk.tap("Make the page")
    desk.tap("Add to it")
    desk.reads("Smells of tar.")
    page = tale.play("/look Quay")["page"]
    assert (page["kind"], page["aliases"]) == ("place", ["Wharf", "Dock"])
    assert page["notes"] == "Slick *stones*.\nSmells of tar."
    expect(desk.page.locator("#lore .pinned")).to_contain_text("Quay")


def test_a_star_a_full_clock_and_a_note_to_self_are_there_on_return(desk, tale):
    for line in ("/place Quay", "The bell rang under the Quay.", "/thread The tide clock=2 progress=1"):
        tale.play(line)
    desk.journal.get_by_text("The bell rang").hover()
    desk.tap("Star entry")
    expect(desk.journal.locator(".starred")).to_contain_text("The bell rang")
    desk.tap("Tick The tide")
    desk.fill("What happens?", "The causeway drowns.")
    assert desk.flaws() == []
    desk.tap("Start the clock again")
    desk.reads("The causeway drowns.")
    tale.play("/end We fled by night. dice=4")
    desk.opens("Set the scene", "Set the scene")
    desk.tap("Quay", desk.dialog)
    desk.tap("Open the scene")
    desk.reads("The party goes to Quay")
    desk.opens("Menu", "Tale")
    desk.opens("A note to self", "A note to self")
    desk.fill("Only you see it, on your return", "Ask about the bell")
    desk.tap("Leave the note")
    expect(desk.dialog).to_be_hidden()

    desk.page.reload()
    for words in ("Ask about the bell", "We fled by night.", "The bell rang", "The tide, 0 of 2"):
        expect(desk.page.get_by_role("region", name="Previously")).to_contain_text(words)
    assert desk.flaws() == []
    desk.opens("Jump to a scene", "Contents")
    expect(desk.dialog.locator(".ending")).to_have_text(["We fled by night.", "Still open."])


def test_the_pack_is_filled_by_hand_or_by_buying_and_emptied_by_giving_or_making_iconic(desk, tale):
    tale.play("/ally Pip")
    desk.opens("Buy", "buys")
    desk.fill("What", "Candle")
    desk.fill("Into the pack", "3")
    desk.tap("Buy, and roll")
    expect(desk.page.locator("#party")).to_contain_text("Candle ×3")
    desk.opens("Ada's sheet", "Ada")
    desk.fill("Gear or loot", "Silver spoon")
    desk.tap("Add to the pack")
    desk.opens("Silver spoon", "Silver spoon", desk.dialog)
    desk.opens("Make it an Item", "Ada")
    desk.tap("Lose one Candle")
    expect(desk.dialog.locator(".pack .count")).to_have_text(["2"])
    desk.opens("Candle", "Candle", desk.dialog)
    desk.fill("Give to", "Pip")
    desk.opens("Give", "Ada", desk.dialog)
    ada, pip = tale.state()["characters"]
    assert ada["pack"] == pip["pack"] == [{"name": "Candle", "count": 1}]
    assert ada["items"] == ["Rope", "Silver spoon"]
