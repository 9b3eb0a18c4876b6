"""The conflict lab, in a browser."""

from pathlib import Path

from playwright.sync_api import expect
from screens import PHONE


def test_a_designer_compares_variants_sends_them_on_and_plays_one(server, new_screen, tale):
    tale.play("/ally Pip")
    screen = new_screen(server.url, PHONE)
    page, risks = screen.page, screen.page.locator(".lab-risk strong")
    page.goto("/campaigns/Tale")
    screen.opens("Menu", "Tale")
    screen.opens("Odds", "Odds", screen.dialog)
    screen.dialog.get_by_role("link", name="The conflict lab").click()
    expect(page.get_by_label("Unhurt")).to_have_value("9,6")

    screen.fill("Unhurt", "11,x")
    expect(page.locator("#lab-party .refusal")).to_contain_text("whole numbers")
    screen.fill("Unhurt", "11,11")
    expect(risks).to_have_text(["0%", "15.6%"])
    expect(page.get_by_label("Unhurt")).to_be_focused()

    page.get_by_text("Add a variant").click()
    screen.tap("The draft", page.locator("#add-variant"))
    page.locator("#variant-b").get_by_label("Consequence").select_option("double")
    expect(risks).to_have_text(["0%", "15.6%", "15.6%"])
    page.locator("#variant-b").get_by_label("Price of retreat").select_option("free")
    expect(page.locator("#lab-run:not([aria-busy]) .lab-verdicts").first.locator("dd")).to_have_count(3)
    expect(page.locator("#variant-b")).to_contain_text("The draft: highest")
    assert screen.flaws() == []

    page.reload()
    expect(page.locator(".lab-card").last).to_contain_text("Consequence double; price of retreat free")
    with page.expect_download() as saved:
        screen.tap("Save the page")
    assert "price of retreat free" in Path(saved.value.path()).read_text(encoding="utf-8")

    page.locator("#variant-b summary").click()
    screen.opens("Play with these rules", "Play with these rules", page.locator("#variant-b"))
    screen.tap("Tale", screen.dialog)
    screen.reads("House rule conflict_retreat: free")
    assert tale.state()["rules"]["conflict_cost"] == "double"


def test_rules_that_a_campaign_has_already_add_no_entry_and_bad_ones_are_refused(client, tale):
    before = tale.state()["revision"]
    assert client.post("/campaigns/Tale/conflict-rules", json={"cap": 12}).json()["go"] == "/campaigns/Tale"
    for fields in ({"cap": 99}, {"start": "grim"}, {"luck": 1}):
        assert client.post("/campaigns/Tale/conflict-rules", json=fields).status_code == 422
    assert tale.state()["revision"] == before


def test_playing_and_saving_take_the_rules_on_screen_and_refuse_a_mistake(screen, tale):
    page = screen.page
    page.goto("/lab?a=draft&repeat=1")
    variant = page.locator("#variant-a")
    variant.evaluate("details => details.open = true")
    danger = variant.locator("[name='a.danger']")
    danger.fill("2,3,4")
    expect(danger).to_have_attribute("aria-invalid", "true")
    for button, within in (("Play with these rules", variant), ("Save the page", page.locator("#lab-head"))):
        with page.expect_response(lambda reply: "a.danger=2%2C3%2C4&" in reply.url) as answered:
            screen.tap(button, within)
        assert answered.value.status == 422
        expect(within.locator(".refusal")).to_be_in_viewport()
    expect(screen.dialog).to_be_hidden()

    page.route("**/lab/conflict?*", lambda route: route.abort())  # the figures never catch up
    danger.fill("2,3,4,5")
    screen.opens("Play with these rules", "Play with these rules", variant)
    screen.tap("Tale", screen.dialog)
    screen.reads("House rule conflict_danger: 2,3,4,5")


def test_every_starting_point_for_a_variant_is_in_sight(screen):
    screen.page.goto("/lab?repeat=1")
    screen.page.get_by_text("Add a variant").click()
    boxes = [button.bounding_box() for button in screen.page.locator("#add-variant button").all()]
    controls = screen.page.locator("#lab-controls").bounding_box()
    assert len(boxes) > 2 and len({box["x"] for box in boxes}) == 1
    assert all(box["x"] + box["width"] <= controls["x"] + controls["width"] for box in boxes)
