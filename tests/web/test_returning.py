"""Coming back to a campaign, a search or the guide."""

import pytest
from playwright.sync_api import expect

LONG = "The tide came over the causeway and would not wait for us. " * 7


@pytest.mark.parametrize("last", ["/end Dawn. dice=4", LONG * 4], ids=["a card waits", "a long passage"])
def test_the_note_to_self_is_in_sight_on_return(screen, tale, last):
    for _ in range(3):
        for line in (LONG, "/star", f"/end {LONG} dice=4", "/scene location=Quay"):
            tale.play(line)
    tale.play(last)
    tale.play("/remind Ask about the bell")
    screen.page.goto("/campaigns/Tale")
    screen.page.evaluate("document.fonts.ready")
    expect(screen.page.locator("#recap .reminder")).to_be_in_viewport(ratio=1)


def test_previously_follows_edits_undo_and_withdrawals(desk, tale):
    tale.play("/place Quay")
    tale.play("/go Quay")
    sequel = tale.play("/end We fled by night. dice=4")["entry"]
    desk.page.reload()
    recap = desk.page.locator("#recap")
    expect(recap).to_contain_text("The party is at Quay")
    desk.journal.locator(f"#entry-{sequel}").hover()
    desk.tap(f"Edit entry {sequel}")
    desk.journal.get_by_label("Text of entry").fill("We left at noon.")
    desk.tap("Save", desk.journal)
    expect(recap).to_contain_text("We left at noon.")
    expect(recap).not_to_contain_text("We fled")
    tale.play("/undo sure=yes")
    expect(recap).to_contain_text("We fled by night.")
    tale.play(f"/delete {sequel}")
    expect(recap).not_to_contain_text("We fled")
    expect(recap).to_contain_text("Put out the lamp")


def test_previously_keeps_each_players_own_note_as_it_changes(desk, tale):
    sequel = tale.play("/end We fled by night. dice=4")["entry"]
    tale.play("/remind Find the ferryman")
    desk.page.reload()
    tale.play("/remind Buy rope", author="Noor")
    tale.play(f"/edit {sequel} We left at noon.")
    expect(desk.page.locator("#recap")).to_contain_text("We left at noon.")
    expect(desk.page.locator("#recap .reminder span")).to_have_text("Find the ferryman")


def test_the_recap_at_the_prompt_says_where_the_party_is(tale):
    said = []
    for line in ("/place Quay", "/go Quay", "/rename Quay Wharf", "/forget page=Wharf"):
        tale.play(line)
        said.append([each for each in tale.play("/recap")["text"].splitlines() if "party is at" in each])
    assert said == [[], ["The party is at: Quay"], ["The party is at: Wharf"], []]


def test_search_keeps_its_words_after_a_jump_and_typing_replaces_them(desk, tale):
    tale.play("The bell rang.")
    tale.play("The bell cracked.")
    box = desk.dialog.get_by_label("Words to find")
    desk.opens("Search", "Search")
    desk.page.keyboard.type("bell")
    desk.tap("The bell rang", desk.dialog)
    expect(desk.dialog).to_be_hidden()
    desk.opens("Search", "Search")
    expect(box).to_have_value("bell")
    expect(desk.dialog).to_contain_text("The bell cracked")
    desk.page.keyboard.type("rang")
    expect(box).to_have_value("rang")


def test_a_closed_guide_resumes_at_the_first_blank_until_the_hero_is_whole(screen, tale):
    tale.play("/hero Eve")
    screen.page.goto("/campaigns/Tale")
    screen.panel("party")
    eve = screen.page.locator(".member", has=screen.page.get_by_role("link", name="Eve", exact=True))
    screen.opens("Resume the guide", "The dice have spoken", eve)
    screen.opens("Keep them", "what do they want")
    screen.fill("Concept", "A pilot")
    screen.opens("Next", "good at")
    screen.tap("Close", screen.dialog)
    screen.opens("Resume the guide", "good at", eve)
    for kind, count in (("Tag", 3), ("Aspect", 2), ("Item", 2)):
        for number in range(1, count + 1):
            screen.fill(f"{kind} {number}", f"{kind} {'xyz'[number - 1]}")
        screen.tap("Next", screen.dialog)
    expect(eve).to_contain_text("Item y")
    expect(screen.button("Resume the guide", eve)).to_have_count(0)


def test_a_pages_header_keeps_its_sentences_apart(desk, tale):
    for line in ("/place Port", "/place Quay in=Port aliases=Docks", "/rename Quay Wharf", "The Wharf is wet."):
        tale.play(line)
    desk.journal.get_by_role("link", name="Wharf").last.click()
    expect(desk.page.locator("#page header .aside")).to_have_text("Also called Docks. Once called Quay. In Port.")
