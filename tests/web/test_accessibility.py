"""Every screen, in both themes and at both widths: no axe finding, no small target, no sideways scroll."""

import pytest
from playwright.sync_api import expect
from screens import PHONE

from rfyd import commands as c
from rfyd.web.routes.dialogs import DIALOGS

LINES = (
    "/random world",
    "/ally Pip",
    "/supply Torches",
    "/random npc",
    "/thread Who lit the lamp? clock=6 progress=2",
    "Rain again. *Nobody* is about.",
    "/ask Is it locked? dice=0,0,4",
    "/test dex dice=1",
    "/say Back soon",
    "/end dice=4",
    "/scene",
    "/monster Ghoul",
    "/gain Ada Candle count=3",
)
PARTS = ("edit", "found", "pages-found", "answers", "results")  # seen inside another screen
PARTS += ("path", "put", "picture")  # seen in test_maps.py and test_pictures.py
OPENED = {
    "roll": "roll?who=Ada&action=attack&monster=Ghoul",
    "overrule": "overrule?entry=10",
    "gear": "gear?who=Ada&thing=Candle",
    "foe": "foe?who=Ghoul",
    "move": "move?verb=test",
    "thread": "thread?name=Who lit the lamp?",
    **{f"guide {step}": f"guide?step={step}&who=Ada" for step in ("setting", "assumption", "name", "swap", "item")},
    "manage": "/campaigns/Tale/manage",
    "invite": "/campaigns/Tale/invitation",
}


class Audit:
    def __init__(self, screen):
        self.screen, self.flaws = screen, {}

    def __call__(self, name):
        expect(self.screen.page.locator("[aria-busy]")).to_have_count(0)
        if flaws := self.screen.flaws():
            self.flaws[name] = flaws


@pytest.fixture
def audit(screen, tale):
    for line in LINES:
        tale.play(line)
    return Audit(screen)


def test_the_pages_around_play(screen, audit, home):
    (home / "campaigns" / "Torn.rfyd").write_text("not a campaign")
    for url, dialogs in {
        "/": {"New campaign": "", "Open a file": ""},
        "/tables": {"Import": "d6 Weather\n1-2 Fog\nrolling in\n3-5 Sun", "Edit": "", "Odds": ""},
        "/bestiary": {"Write a monster": "", "Paste a stat": "Bog Hound\n5 HP, 12 STR, 14 DEX, 8 WIL, bite (d8)"},
        "/rules": {},
        "/odds": {},
        "/campaigns/Missing": {},
    }.items():
        screen.page.goto(url)
        audit(url)
        for name, pasted in dialogs.items():
            screen.opens(name, "")
            if pasted:
                screen.dialog.get_by_label("Or paste").fill(pasted)
                expect(screen.dialog.locator(".facing details").first).to_be_visible()
            audit(name)
            screen.tap("Close", screen.dialog)
    assert audit.flaws == {}


def test_the_play_screen_at_each_thing_that_it_awaits(screen, audit, tale):
    page = screen.page
    page.goto("/campaigns/Tale")
    audit("fight")
    for panel in ("party", "oracle", "tables", "pages") * screen.phone:
        screen.panel(panel)
        audit(panel)
    page.reload()
    screen.composer.fill("/te")
    expect(page.get_by_role("listbox")).to_be_visible()
    audit("completion")
    screen.write("/help test")
    screen.tap("Edit entry")
    expect(page.locator(".editor")).to_be_visible()
    audit("an answer and the editor")

    tale.play("/harm Pip 3")
    tale.play("/conflict goal=Escape danger=crazy spend=Smoke dice=6,5,4,2")
    expect(page.locator(".crossroads")).to_be_visible()
    audit("stay or retreat")
    screen.tap("Pay the price")
    screen.tap("Costly 4")
    expect(page.locator(".lethal")).to_be_visible()
    audit("narration")
    page.locator(".lethal").click()
    expect(page.locator("#question")).to_be_visible()
    audit("a lethal placement")
    screen.tap("Cancel", page.locator("#question"))
    for line in ("/settle", "/finish Done.", "/harm Pip 9"):
        tale.play(line)
    expect(page.locator(".grave")).to_be_visible()
    audit("down")
    for line in ("/die Pip", "/set Ada scenes=8", "/end Dawn."):
        tale.play(line)
    expect(page.locator("#between")).to_be_visible()
    screen.write("/nonsense")
    audit("sequel, level-up and a refusal")
    screen.switch("Real dice")
    screen.write("/roll 3d20")
    expect(page.locator("#question")).to_be_visible()
    audit("real dice")
    assert audit.flaws == {}


def test_every_dialog(screen, audit):
    screen.page.goto("/campaigns/Tale")
    for name, url in ({kind: kind for kind in DIALOGS if kind not in PARTS} | OPENED).items():
        screen.page.evaluate("async url => (await import('/static/js/dialogs.js')).openDialog(url)", url)
        expect(screen.dialog, name).to_be_visible()
        audit(name)
        screen.tap("Close", screen.dialog)
    assert audit.flaws == {}


def test_a_big_party_with_the_longest_names_fits_a_phone(server, new_screen, tale):
    name = "W" * 200
    wide_table = "|a" * 20 + "|\n" + "|-" * 20 + "|\n" + "|words" * 20 + "|"
    fall = c.Harm(who=name, amount=99)
    for command in (c.Hero(name), *map(c.Ally, "BCDEFG"), c.Monster("G" * 200), c.Story(wide_table), fall):
        tale.play(command)
    screen = new_screen(server.url, PHONE)
    screen.page.goto("/campaigns/Tale")
    expect(screen.page.locator(".bout:visible")).to_have_count(4)
    screen.page.get_by_text("3 more of the party").click()
    expect(screen.page.locator(".bout:visible")).to_have_count(7)
    screen.panel("party")
    assert screen.flaws() == []


def test_the_dark_switch_follows_the_system_until_it_is_pressed(server, new_screen):
    page = new_screen(server.url).page
    page.goto("/rules")
    switch = page.get_by_role("switch", name="Dark")
    expect(switch).not_to_be_checked()
    page.emulate_media(color_scheme="dark")
    expect(switch).to_be_checked()
    switch.click()
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-theme", "light")
    expect(switch).not_to_be_checked()
