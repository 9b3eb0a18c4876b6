"""Follow-ups and their prices, conditions, named tracks, open questions and reactions, on the play screen."""

from playwright.sync_api import expect

FAILED = "/test Ada dex dice=3"


def ada(tale):
    return tale.state()["characters"][0]


def test_the_newest_failure_offers_ideas_whose_price_is_paid_once_and_can_be_undone(screen, tale):
    for line in (FAILED, FAILED, "The rope frays."):
        tale.play(line)
    page, before = screen.page, ada(tale)
    page.goto("/campaigns/Tale")
    follow_up, ideas = (
        screen.journal.get_by_role("button", name="What goes wrong?"),
        page.locator("#ideas .offer button"),
    )
    follow_up.dblclick()  # which fails if two cards have one
    expect(ideas).to_have_count(3)
    expect(ideas.first).to_contain_text("Price: Ada")
    expect(follow_up).to_have_count(0)
    assert screen.flaws() == []
    assert ada(tale) == before
    revision = tale.state()["revision"]
    ideas.first.dblclick()
    expect(ideas).to_have_count(0)
    expect(follow_up).to_have_count(0)
    assert ada(tale) != before
    assert tale.state()["revision"] == revision + 1
    screen.tap("Undo")
    expect(ideas).to_have_count(3)
    assert ada(tale) == before
    screen.tap("None of these")
    expect(follow_up).to_have_count(1)
    tale.play("/test Ada dex dice=19")
    expect(follow_up).to_have_count(0)


def test_a_condition_hinders_a_test_and_ends_with_the_adventure(desk, tale):
    desk.opens("Ada's sheet", "Ada")
    for condition in ("Sprained <b>wrist", "Wet, and cold", "Hunted"):
        desk.fill("New condition", condition)
        desk.tap("Add the condition")
        expect(desk.button(f"Clear {condition}")).to_be_visible()
    desk.tap("Close", desk.dialog)
    expect(desk.page.locator("#party")).to_contain_text("Sprained <b>wrist · Wet, and cold · Hunted")
    desk.opens("Test", "Ada is tested")
    expect(desk.page.locator("#chances")).to_contain_text("55% to succeed")  # STR 15 gives +1, against DC 10
    desk.choose("Hunted")
    desk.choose("Wet, and cold")
    expect(desk.dialog.get_by_label("Hunted")).not_to_be_checked()
    expect(desk.page.locator("#chances")).to_contain_text("50% to succeed")
    desk.tap("Roll", desk.dialog)
    desk.reads("Wet, and cold −1")

    for line in ("/adventure Ferry", "/end dice=9", "/conclude won"):
        tale.play(line)
    desk.tap("Clear Hunted")
    expect(desk.button("Clear Hunted")).to_have_count(0)
    desk.tap("Make it a scar: Sprained")
    expect(desk.page.locator("#lasting li")).to_have_count(1)
    assert (ada(tale)["conditions"], ada(tale)["scars"]) == (["Wet, and cold"], ["Sprained <b>wrist"])


def test_a_named_track_is_added_harmed_healed_resized_and_removed(desk, tale):
    party, nerve = desk.page.locator("#party"), desk.dialog.get_by_role("group", name="Nerve")
    desk.opens("Ada's sheet", "Ada")
    desk.dialog.get_by_text("Add a named track").click()
    desk.fill("Track", "Nerve")
    desk.tap("Add the track")
    nerve.get_by_label("Points").fill("3")
    desk.tap("Harm", nerve)
    expect(nerve).to_contain_text("1/4 Nerve")
    nerve.get_by_label("Points").fill("1")
    desk.tap("Heal", nerve)
    expect(nerve).to_contain_text("2/4 Nerve")
    nerve.get_by_label("Size", exact=True).fill("6")
    desk.tap("Resize Nerve")
    expect(party).to_contain_text("4/6 Nerve")
    assert desk.flaws() == []
    desk.tap("Remove Nerve")
    expect(party).not_to_contain_text("Nerve")
    assert ada(tale)["hp"] == ada(tale)["max_hp"]


def test_a_question_is_open_unless_a_likelihood_is_chosen(desk, tale):
    box, newest = desk.page.get_by_role("textbox", name="Question"), desk.journal.locator("article").last
    expect(desk.page.locator(".open-kinds")).to_be_hidden()
    for question, button, dice in (("Who knocks?", "", 0), ("¿Dónde está?", "Where", 0), ("Who cares?", "Even", 2)):
        box.fill(question)
        desk.tap(button, desk.page.locator("#ask")) if button else box.press("Enter")
        expect(newest).to_contain_text(question)
        expect(newest.locator(".slip").first.locator(".die")).to_have_count(dice)
        expect(box).to_be_empty()


def test_people_react_and_monsters_move(desk, tale):
    for line in ("/npc Otis", "Otis waves.", "/monster Ghoul"):
        tale.play(line)
    desk.tap("Its next move")
    expect(desk.page.locator("#ideas")).to_contain_text("What does Ghoul do?")
    desk.journal.get_by_role("link", name="Otis").last.click()
    desk.tap("Roll a reaction")
    desk.reads("Otis reacts to Ada")
