"""The journal's levels of detail, and copying a post."""

import re

from playwright.sync_api import expect


def seen(desk, text):
    return expect(desk.journal.get_by_text(text).first)


def test_play_hides_the_workings_until_a_tap_and_tells_a_fight_in_a_line(desk, tale):
    for line in ("/test dex dice=9", "/monster Ghoul hp=4", "/harm Ghoul 9", "/roll d6 dice=2", "Dust."):
        tale.play(line)
    desk.reads("Dust.")
    seen(desk, "d20 9").to_be_hidden()
    desk.journal.get_by_text("Ada tests DEX").click()
    seen(desk, "d20 9").to_be_visible()
    seen(desk, "Ghoul appears").to_be_hidden()
    desk.journal.get_by_text("Fight: Ghoul").click()
    seen(desk, "Ghoul appears").to_be_visible()


def test_hide_mechanics_as_it_was_stored_opens_as_story_and_a_new_choice_lasts(desk, tale):
    tale.play("/test dex dice=9")
    desk.page.evaluate("localStorage.setItem('rfyd:mechanics', 'hidden')")
    desk.page.reload()
    desk.reads("Ada tests DEX")
    seen(desk, "Ada tests DEX").to_be_hidden()
    desk.page.keyboard.press("Escape")
    desk.page.keyboard.press("h")
    desk.page.reload()
    seen(desk, "Ada tests DEX").to_be_visible()


def test_one_tap_copies_the_scene_without_the_clipboard_api(desk, tale):
    tale.play("A **cold** wind.")
    desk.reads("A cold wind.")
    desk.page.evaluate("delete Navigator.prototype.clipboard")
    desk.page.evaluate("document.body.insertAdjacentHTML('beforeend', '<button id=go data-dialog=export></button>')")
    desk.page.locator("#go").dispatch_event("click")
    desk.tap("Copy the scene as BBCode")
    expect(desk.page.locator("#post-status")).to_contain_text("Copied")
    desk.page.keyboard.press("Escape")
    expect(desk.dialog).to_be_hidden()
    desk.composer.click()
    desk.composer.press("ControlOrMeta+v")
    expect(desk.composer).to_have_value(re.compile(re.escape("A [b]cold[/b] wind.")))
