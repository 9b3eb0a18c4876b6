"""Recruiting a person from their page, and joining a pair of pages."""

import pytest
from playwright.sync_api import expect

from rfyd.campaign.library.folder import Library


def open_page(desk, home, group):
    with Library(home).find("Tale").view() as view:
        id = view.notebook.named("Haruto", group).id
    desk.page.goto(f"{desk.page.url.partition('?')[0]}?page={id}")
    return desk.page.locator(".open-page")


def test_a_person_joins_the_party_from_their_page(home, desk, tale):
    tale.play("/npc Haruto notes=Ferryman")
    page = open_page(desk, home, "page")
    desk.tap("Join the party", page)
    desk.tap("Join the party", desk.dialog)
    expect(page).to_contain_text("Open the sheet")
    expect(page).to_contain_text("Ferryman")
    assert tale.state()["cast"] == []


@pytest.mark.parametrize("group", ["page", "character"])
def test_either_page_of_a_pair_joins_them(home, desk, tale, group):
    for line in ("/npc Haruto notes=Ferryman", "/ally Pip", "/page Pip notes=Brave", "/rename Pip Haruto"):
        tale.play(line)
    page = open_page(desk, home, group)
    desk.tap("Join the two pages", page)
    expect(page).to_contain_text("Open the sheet")
    expect(page).to_contain_text("Ferryman")
    expect(page).to_contain_text("Brave")
