"""Adventures on the play screen, from the first idea to the closing words."""

import pytest
from playwright.sync_api import expect

FERRY = '/adventure "The Last Ferry" goal="Bring the ferry home" opponent="Reeve Askew" length=short'
AMBIGUOUS = "dice=9"  # an interrupt that moves no clock


@pytest.fixture
def ferry(tale):
    tale.play(FERRY)
    return tale


def ideas_on(screen):
    ideas = screen.page.locator("#stage .offer button")
    expect(ideas).to_have_count(3)
    return ideas


def test_an_adventure_is_played_to_its_end_and_the_next_begins(screen, ferry):
    ferry.play("/adventure progress=2")
    page, line = screen.page, screen.page.locator("#adventure")
    page.goto("/campaigns/Tale")
    expect(line).to_contain_text("Progress 2/3")
    screen.tap("What now?")
    taken = ideas_on(screen).nth(1).locator("span").last.inner_text()
    assert screen.flaws() == []
    ideas_on(screen).nth(1).click()
    screen.reads(taken)

    screen.opens("End scene", "The Sequel")
    screen.tap("End the scene")
    assert ferry.state()["scene"]  # it waits to be told how the scene went
    assert screen.flaws() == []
    screen.choose("Won")
    screen.tap("End the scene")
    expect(page.locator("#between")).to_contain_text("The finale, on your terms")
    screen.tap("What now?")
    ideas_on(screen).first.click()
    expect(page.locator("#finale-steps")).to_be_visible()
    expect(line).to_be_in_viewport(ratio=1)

    screen.opens("End scene", "The Sequel")
    screen.choose("Won")
    screen.tap("End the scene")
    expect(page.locator("#between")).to_contain_text("The Last Ferry is won")
    assert screen.flaws() == []
    screen.fill("Closing words", "Every lamp is lit.")
    screen.tap("Save the closing words")
    screen.reads("Every lamp is lit.")
    screen.opens("Rest", "Rest between", page.locator("#between"))
    screen.tap("Rest", screen.dialog)
    expect(screen.dialog).to_be_hidden()
    screen.tap("What now?")
    ideas_on(screen).first.click()
    expect(line).to_contain_text("Progress 0/")


def test_what_an_adventure_tells_stays_when_the_mechanics_are_hidden(desk, ferry):
    ended = ferry.play(f"/end outcome=lost {AMBIGUOUS}")
    ferry.play("/conclude abandoned")
    desk.page.evaluate("document.documentElement.dataset.detail = 'story'")
    for text in ("The Last Ferry", ended["omen"], ended["meaning"], "The end of The Last Ferry"):
        expect(desk.journal).to_contain_text(text, use_inner_text=True)
    expect(desk.journal).not_to_contain_text("Threat 1 of 3", use_inner_text=True)


def test_the_dialog_rewrites_rerolls_and_concludes(desk, ferry):
    desk.opens("Adventure:", "The Last Ferry")
    assert desk.flaws() == []
    desk.tap("Reroll the opponent")
    expect(desk.dialog.get_by_label("Opponent", exact=True)).not_to_have_value("Reeve Askew")
    desk.fill("Goal", "Sink <the> ferry")
    desk.fill("Threat", "3")
    desk.tap("Save the adventure")
    expect(desk.page.locator("#adventure")).to_contain_text("Sink <the> ferry")
    expect(desk.page.locator("#adventure")).to_contain_text("Next, the finale, on the opponent’s terms")
    desk.opens("Adventure:", "The Last Ferry")
    desk.tap("It is lost")
    desk.reads("The end of The Last Ferry")
    desk.opens("Menu", "")
    desk.opens("The adventure", "Begin an adventure")
    desk.fill("Name", "Salt")
    desk.choose("Long")
    desk.tap("Open the adventure")
    expect(desk.page.locator("#adventure")).to_contain_text("Threat 0/12")


def test_the_finale_presets_its_conflict_and_a_retreat_presets_lost(desk, ferry):
    for line in ("/adventure threat=3", f"/end {AMBIGUOUS}", "/scene"):
        ferry.play(line)
    desk.opens("Conflict", "What will it cost?")
    for name in ("Very Hard", "Crazy"):
        expect(desk.dialog.get_by_role("radio", name=name)).to_be_checked()
    desk.tap("Close", desk.dialog)
    ferry.play("/conflict difficulty=hard danger=high dice=3,2,1")
    ferry.play("/retreat")
    desk.opens("End scene", "The Sequel")
    expect(desk.dialog.get_by_role("radio", name="Lost")).to_be_checked()


def test_an_idea_is_not_taken_from_a_newer_offer_than_the_one_shown(desk, ferry):
    desk.tap("What now?")
    shown = ideas_on(desk).first.get_attribute("data-fields")
    ferry.play("/stuck")
    expect(ideas_on(desk).first).not_to_have_attribute("data-fields", shown)
    revision = ferry.state()["revision"]
    ideas_on(desk).first.evaluate("(button, fields) => { button.dataset.fields = fields; button.click(); }", shown)
    expect(desk.page.locator("#ideas .refusal")).to_contain_text("no longer on offer")
    assert ferry.state()["revision"] == revision


def test_an_adventure_opens_with_its_cast_and_ends_with_its_stakes(desk, tale):
    tale.play("/world from=Perdition")
    tale.play('/random adventure "The Last Train to Mercy"')
    tale.play("/conclude lost")
    desk.page.evaluate("document.documentElement.dataset.detail = 'story'")
    for text in ("Ezra Pruett: The stationmaster", "It comes to pass: Two hundred people"):
        expect(desk.journal).to_contain_text(text, use_inner_text=True)
