"""Whatever is typed lasts until it is stored or discarded, and lands only where it was typed."""

import json

import pytest
from playwright.sync_api import expect

from rfyd import Campaign
from rfyd.campaign.library.folder import Library


def tray(screen):
    return screen.page.locator("#drafts")


def test_a_sheets_fields_stay_unsaved_until_they_are_saved_or_reverted(desk, tale):
    tag, concept = desk.dialog.get_by_label("Tag 1"), desk.dialog.get_by_label("Concept", exact=True)
    desk.opens("Ada's sheet", "Ada")
    tag.fill("Cat burglar")
    concept.fill("A reformed thief")
    desk.fill("WIS", "11")
    desk.tap("Set", desk.dialog)
    desk.reads("WIS, from 8 to 11")
    expect(desk.dialog.locator("[data-unsaved]")).to_have_count(2)
    desk.tap("Close", desk.dialog)
    desk.page.reload()
    tray(desk).get_by_text("2 unsaved drafts").click()
    assert desk.flaws() == []
    tale.play('/trait concept="A spy"')
    desk.opens("Open", "Ada", tray(desk))
    expect(tag).to_have_value("Cat burglar")
    expect(concept).to_have_value("A reformed thief")
    expect(desk.dialog.locator(".changed-meanwhile")).to_contain_text("A spy")
    assert desk.flaws() == []
    desk.tap("Revert", desk.dialog.locator("#concept"))
    expect(concept).to_have_value("A spy")

    # A rename takes the other drafts along. One whose trait has gone is offered back.
    desk.fill("Name", "Eve")
    desk.opens("Rename", "Eve")
    expect(tag).to_have_value("Cat burglar")
    desk.tap("Remove Climber")
    expect(tag).to_have_value("Liar")
    expect(desk.dialog.locator(".drafts blockquote")).to_have_text("Cat burglar")
    desk.tap("Discard", desk.dialog.locator(".drafts"))
    desk.tap("Close", desk.dialog)
    expect(tray(desk)).to_be_hidden()


def test_the_guide_resumes_and_goes_back(server, new_screen):
    campaign, screen = Campaign.create("New"), new_screen(server.url)
    screen.page.goto("/campaigns/New#guide")
    screen.fill("Genre", "Pulp")
    screen.opens("Next", "Where and when")
    screen.fill("Setting", "Lisbon")
    screen.page.reload()
    expect(screen.dialog.get_by_label("Setting", exact=True)).to_have_value("Lisbon")
    screen.opens("Back", "What kind of tale")
    expect(screen.dialog.get_by_label("Genre", exact=True)).to_have_value("Pulp")
    screen.opens("Next", "Where and when")
    for title in ("What can be built", "Who are the characters", "take for granted"):
        screen.opens("Next", title)
    screen.fill("Assumptions, one on each line", "Water is money\n\nGhosts vote")
    screen.opens("Next", "Who is your hero")
    screen.fill("Name", "Ada")
    screen.opens("Roll the scores", "The dice have spoken")
    screen.opens("Back", "Who is your hero")
    screen.fill("Name", "Eve")
    screen.opens("Next", "The dice have spoken")
    screen.opens("Keep them", "what do they want")
    screen.opens("Next", "good at")
    screen.fill("Tag 1", "Climber")
    screen.fill("Tag 2", "Liar")
    screen.page.goto("/")
    screen.page.go_back()
    expect(screen.dialog.get_by_label("Tag 2", exact=True)).to_have_value("Liar")
    screen.opens("Next", "who they are")
    screen.opens("Back", "good at")
    expect(screen.dialog.get_by_role("textbox")).to_have_count(1)
    state = campaign.state()
    assert (state["world"]["setting"], state["world"]["assumptions"]) == ("Lisbon", ["Water is money", "Ghosts vote"])
    assert [(each["name"], each["tags"]) for each in state["characters"]] == [("Eve", ["Climber", "Liar"])]


def test_tabs_share_a_draft_and_never_cost_each_other_one(desk, tale, home):
    first = desk.composer
    first.fill("Sent from the other tab.")
    desk.open_tab()
    desk.page.goto("/campaigns/Tale")
    expect(desk.composer).to_have_value("Sent from the other tab.")
    desk.composer.press("Enter")
    desk.reads("Sent from the other tab.")
    expect(first).to_be_empty()

    first.fill("A long paragraph.")
    desk.page.reload()
    desk.write("/roll d6")
    desk.reads("Total")
    expect(first).to_have_value("A long paragraph.")
    first.page.close()
    desk.open_tab()

    Library(home).rename("Tale", "Saga")
    Campaign.create("Tale")
    desk.page.goto("/campaigns/Tale")
    expect(desk.composer).to_be_enabled()
    expect(desk.composer).to_be_empty()
    desk.page.goto("/campaigns/Saga")
    expect(desk.composer).to_have_value("A long paragraph.")


def another_tab(screen, session=None):
    """With the `session` of a tab, it is a duplicate of that tab."""
    screen.open_tab()
    screen.page.goto("/static/icon.svg")
    screen.page.evaluate("held => Object.assign(sessionStorage, held) && null", session or {})
    screen.page.goto("/campaigns/Tale")
    expect(screen.composer).to_be_enabled()


def session_of(page):
    return page.evaluate("({...sessionStorage})")


def replace_and_send(screen, keys):
    expect(screen.composer).to_have_value("Mine.")
    for key in ("End", *keys):
        screen.composer.press(key)
    screen.page.keyboard.type("Other.\n")
    screen.reads("Other.")
    screen.page.reload()
    expect(screen.composer).to_be_enabled()
    expect(screen.composer).to_be_empty()
    expect(tray(screen)).to_be_hidden()


@pytest.mark.parametrize("keys", [["Backspace"] * 5, ["Control+a"]], ids=["backspace", "select-all"])
@pytest.mark.parametrize("duplicate", [False, True], ids=["second", "duplicate"])
def test_another_tab_never_costs_the_first_its_words(desk, duplicate, keys):
    first = desk.composer
    first.press_sequentially("Mine.")
    another_tab(desk, duplicate and session_of(first.page))
    replace_and_send(desk, keys)
    expect(first).to_have_value("Mine.")
    first.page.reload()
    expect(first).to_have_value("Mine.")


def test_a_tab_that_was_away_finds_its_words(desk):
    first = desk.composer
    first.press_sequentially("Mine.")
    first.page.goto("/static/icon.svg")
    another_tab(desk)
    replace_and_send(desk, ["Control+a"])
    first.page.goto("/campaigns/Tale")
    expect(first).to_have_value("Mine.")


@pytest.mark.parametrize("closed", [False, True], ids=["reloaded", "closed"])
def test_replaced_words_do_not_come_back(desk, closed):
    desk.composer.press_sequentially("Mine.")
    if closed:
        desk.page.close()
        another_tab(desk)
    else:
        desk.page.reload()
    replace_and_send(desk, ["Control+a"])
    another_tab(desk)
    expect(desk.composer).to_be_empty()
    expect(tray(desk)).to_be_hidden()


def test_the_difficulty_on_screen_is_the_one_that_is_rolled(desk, tale):
    other, heroic = desk.dialog.get_by_label("Other DC"), desk.dialog.get_by_label("Heroic")

    def type_another_dc():
        desk.dialog.get_by_text("another DC").click()
        other.press_sequentially("12")
        expect(desk.dialog.locator("[name=dc]:checked")).to_have_count(0)

    desk.opens("Test", "is tested")
    type_another_dc()
    desk.page.keyboard.press("Escape")
    desk.opens("Test", "is tested")
    expect(other).to_be_empty()
    heroic.check()
    type_another_dc()
    other.press("Backspace")
    other.press("Backspace")
    expect(heroic).to_be_checked()
    other.press_sequentially("12")
    heroic.check()
    expect(other).to_be_empty()
    desk.tap("Roll", desk.dialog)
    expect(desk.dialog).to_be_hidden()
    assert "DC 20" in tale.journal()[-1]["text"]

    desk.opens("Test", "is tested")
    type_another_dc()
    desk.tap("Roll", desk.dialog)
    expect(desk.dialog).to_be_hidden()
    assert "DC 12" in tale.journal()[-1]["text"]


def test_an_abandoned_dialog_keeps_its_words_and_no_choice(desk, tale):
    tale.play("/ally Bo")
    tale.play("/monster Rat hp=9")
    desk.opens("Harm several", "Harm several")
    desk.choose("Ada")
    desk.dialog.get_by_label("Rat").uncheck()
    desk.fill("Points each", "4")
    desk.page.keyboard.press("Escape")
    desk.opens("Conflict", "What will it cost", desk.page.locator("#moves"))
    desk.dialog.get_by_label("Method").press_sequentially("By stealth")
    desk.dialog.get_by_label("Bo").uncheck()
    desk.choose("Crazy")
    desk.page.keyboard.press("Escape")

    tale.play("/ally Cy")
    desk.reads("Cy")
    ticked = "boxes => boxes.map(box => box.value)"
    desk.opens("Harm several", "Harm several")
    assert desk.dialog.locator("input:checked").evaluate_all(ticked) == ["Rat"]
    expect(desk.dialog.get_by_label("Points each")).to_have_value("1")
    desk.page.keyboard.press("Escape")
    desk.opens("Conflict", "What will it cost", desk.page.locator("#moves"))
    assert desk.dialog.locator("input:checked").evaluate_all(ticked) == ["Ada", "Bo", "Cy", "normal", "medium"]
    expect(desk.dialog.get_by_label("Method")).to_have_value("By stealth")


def test_drafts_that_tabs_once_shared_are_still_offered(desk):
    place = {"scope": desk.page.evaluate("document.body.dataset.campaign"), "over": "", "tab": "old", "typed": True}
    story = {**place, "dialog": "", "about": "composer", "field": "story", "label": "Story"}
    conflict = {**place, "dialog": "conflict", "about": "scene 1", "label": "Conflict"}
    old = [
        {**story, "value": "One tab's"},
        {**story, "value": "Another's"},
        {**conflict, "field": "field-method", "value": "By stealth"},
        {**conflict, "field": "difficulty ticked", "value": '["crazy"]', "typed": False},
    ]
    stored = {f"rfyd:drafts:{at}": json.dumps({**draft, "id": str(at), "at": at}) for at, draft in enumerate(old)}
    desk.page.evaluate("stored => Object.assign(localStorage, stored) && null", stored)
    desk.page.reload()
    expect(desk.composer).to_have_value("Another's")
    expect(tray(desk).locator("blockquote")).to_have_text(["By stealth", "One tab's"])
    desk.opens("Conflict", "What will it cost")
    expect(desk.dialog.get_by_label("Method")).to_have_value("By stealth")
    expect(desk.dialog.get_by_label("Normal")).to_be_checked()


def test_a_sentence_belongs_to_its_die_and_is_offered_back_when_that_goes(desk, tale):
    sentence = desk.page.locator("#sentence")
    tale.play("/conflict danger=high dice=5,4")
    desk.fill("How you get away", "Over the wall.")
    desk.tap("Pay the price")
    desk.tap("Costly 4")
    expect(desk.button("Costly 4")).to_have_attribute("aria-pressed", "true")
    sentence.fill("It costs her.")
    desk.page.reload()
    expect(sentence).to_have_value("It costs her.")
    desk.tap("Safe 5")
    expect(sentence).to_be_empty()
    desk.tap("Settle the rest")
    expect(desk.page.get_by_role("textbox", name="The ending")).to_be_empty()
    expect(tray(desk).locator("blockquote:visible")).to_have_text(["It costs her.", "Over the wall."])

    tale.play("/finish")
    tale.play("/conflict danger=high dice=5,4")
    expect(desk.page.locator("#retreat")).to_be_empty()
    desk.tap("Move to “Story”")
    expect(desk.composer).to_have_value("It costs her.")
    expect(tray(desk).locator("blockquote")).to_have_text(["Over the wall."])


def test_drafts_of_the_first_release_are_carried_over(server, tale, new_screen):
    old = {
        "/campaigns/Tale": {
            "text": "Half a thought",
            "outbox": [{"typed": "On its way.", "line": "On its way.", "id": "one"}],
            "unanswered": [],
        },
        "/campaigns/Tale:question": {"text": "Is it locked", "over": ""},
        "/campaigns/Tale:sentence": {"text": "For some die", "over": ""},
        "/campaigns/Tale/dialogs/sequel:null:field-sequel": {"text": "Half a Sequel", "over": ""},
        "/campaigns/Tale/dialogs/sheet?who=Ada:concept:field-concept": {"text": "A spy", "over": "A thief of relics"},
        "/campaigns/Old%20name": {"text": "Left behind by a rename", "outbox": [], "unanswered": []},
    }
    screen = new_screen(server.url)
    screen.page.goto("/static/icon.svg")
    stored = {f"rfyd:draft:{key}": json.dumps(draft) for key, draft in old.items()}
    screen.page.evaluate("stored => Object.assign(localStorage, stored) && null", stored)
    screen.page.goto("/campaigns/Tale")
    screen.reads("On its way.")
    expect(screen.composer).to_have_value("Half a thought")
    expect(screen.page.get_by_role("textbox", name="Question")).to_have_value("Is it locked")
    expect(tray(screen).get_by_text("For some die")).to_be_visible()
    screen.opens("End scene", "The Sequel")
    expect(screen.dialog.get_by_label("What follows")).to_have_value("Half a Sequel")
    screen.tap("Close", screen.dialog)
    screen.opens("Ada's sheet", "Ada")
    expect(screen.dialog.get_by_label("Concept", exact=True)).to_have_value("A spy")
    screen.page.goto("/")
    expect(tray(screen).locator("blockquote")).to_have_text(["Left behind by a rename"])
