"""What a newcomer meets: few controls, the story first, and help when it matters."""

import pytest
from playwright.sync_api import expect
from screens import PHONE, Screen

from rfyd import Campaign

LAPTOP = {"viewport": {"width": 1440, "height": 900}}
SMALL_LAPTOP = {"viewport": {"width": 1280, "height": 800}}

# A control shows if it is opaque and lies on top at its own centre, so those scrolled away or behind a dialog do not.
SHOWN = """() => [...document.querySelectorAll("a, button, input, select, textarea, summary")].filter(node => {
  if (!node.checkVisibility({opacityProperty: true, visibilityProperty: true})) return false;
  const box = node.getClientRects()[0];
  return node.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
}).map(node => node.ariaLabel || node.innerText)"""


@pytest.fixture
def newcomer(browser, server):
    made = []

    def arrive(size, path):
        made.append(screen := Screen(browser, server.url, size, newcomer=True))
        server.admit(screen.context)
        screen.page.goto(path)
        return screen

    yield arrive
    for screen in made:
        screen.context.close()
        assert screen.errors == []


@pytest.mark.parametrize("size", [LAPTOP, SMALL_LAPTOP, PHONE], ids=["1440", "1280", "phone"])
def test_the_first_screen_is_the_story_with_few_controls(newcomer, size):
    campaign = Campaign.create("The Bronze Coast Again", seed=3)
    campaign.play("/quickstart")
    screen = newcomer(size, "/campaigns/The Bronze Coast Again")
    page = screen.page
    expect(page.locator("#first-steps")).to_be_visible()
    expect(page.locator("#premise")).to_have_text(campaign.state()["world"]["premise"])
    for part in ("#premise", ".adventure-line", ".scene h2", ".scene .purpose"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.95)
    assert page.locator("#campaign").evaluate(
        "h => h.scrollWidth <= h.clientWidth && h.scrollHeight < h.clientHeight + 8"
    )
    shown = page.evaluate(SHOWN)
    assert "Story" in shown and len(shown) <= 32, shown
    assert screen.flaws() == []
    screen.opens("Menu", "Bronze")
    shown = page.evaluate(SHOWN)
    assert "Search" in shown and len(shown) <= 12, shown


def test_new_campaign_offers_every_ready_world_and_each_starts_calm(newcomer):
    screen = newcomer(LAPTOP, "/")
    screen.opens("New campaign", "A new campaign")
    worlds = screen.dialog.locator(".menu button").all_inner_texts()
    assert "The Bronze Coast" in worlds
    for world in worlds:
        screen.tap(world, screen.dialog)
        expect(screen.page.locator("#first-steps")).to_be_visible()
        expect(screen.page.locator("#campaign")).to_have_text(world)
        assert len(shown := screen.page.evaluate(SHOWN)) <= 32, shown
        screen.page.goto("/")
        screen.opens("New campaign", "A new campaign")


def test_an_opened_fold_stays_open_and_redo_comes_when_of_use(newcomer, tale):
    screen = newcomer(LAPTOP, "/campaigns/Tale")
    expect(screen.button("DEX")).to_be_hidden()
    expect(screen.button("Redo")).to_be_hidden()
    screen.page.get_by_text("Abilities and supplies").click()
    screen.page.reload()
    expect(screen.button("DEX")).to_be_visible()
    screen.tap("Undo")
    screen.tap("Redo")
    screen.reads("The lighthouse")


def test_each_thing_is_taught_once_when_it_first_matters(newcomer, tale):
    screen = newcomer(LAPTOP, "/campaigns/Tale")
    tip = screen.page.locator("#first-steps")

    def after(line, name):
        tale.play(line)
        expect(tip).to_have_attribute("data-tip", name)
        return expect(tip)

    expect(tip).to_contain_text("Write what happens")
    after("/test Ada dex", "test").to_be_visible()
    expect(tip).to_contain_text("must beat the DC")
    after("I climb.", "ask").to_be_visible()
    after("/test Ada str", "test").to_be_hidden()
    after("/end", "ending").to_be_visible()
    tale.play("/scene location=Quay purpose=Leave")
    after("/monster Rat", "fight").to_be_visible()
    screen.tap("Dismiss this tip")
    expect(tip).to_be_hidden()
    screen.page.reload()
    expect(screen.composer).to_be_enabled()
    expect(tip).to_be_hidden()
    after("/conflict", "conflict").to_be_visible()
