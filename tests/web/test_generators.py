"""Giving a campaign's generators better lists, in a browser."""

import re

import pytest
from playwright.sync_api import expect

from rfyd import Campaign

LIST = "Your list, one result on each line"


def rows(tale, heading):
    return re.findall(r"^[\d–-]+\. (.*)", tale.play(f"/generators {heading}")["text"], re.MULTILINE)


def open_world(screen):
    screen.page.goto("/campaigns/Tale")
    screen.opens("Menu", "")
    screen.dialog.locator("[data-dialog=world]").click()
    expect(screen.dialog.get_by_role("heading", level=2)).to_have_text("The world")


def test_a_list_is_typed_imported_taken_from_a_culture_and_given_up(screen, tale):
    open_world(screen)
    screen.opens("Place", "Place", screen.dialog)
    screen.fill(LIST, "Tram depot\n<b>Tea house</b>; upstairs")
    screen.opens("Save the list", "The world")
    assert rows(tale, "Place") == ["Tram depot", "<b>Tea house</b>; upstairs"]
    expect(screen.button("Place", screen.dialog)).to_contain_text("own · 2")
    assert screen.flaws() == []

    screen.opens("NPC Name", "NPC Name", screen.dialog)
    screen.tap("Korean", screen.dialog)
    expect(screen.dialog.get_by_label(LIST)).to_have_value(re.compile("Korean Given"))
    screen.choose("Adds to it")
    screen.tap("Japanese", screen.dialog)
    expect(screen.dialog.get_by_label(LIST)).to_have_value(re.compile("Korean Given.*\n.*Japanese Given"))

    screen.dialog.get_by_text("Import a table or a file").click()
    file = {"name": "crew.txt", "mimeType": "text/plain", "buffer": "Min-jun\nSeo-yeon\n하루\n".encode()}
    screen.dialog.locator("[type=file]").set_input_files(file)
    expect(screen.dialog.locator("#in-file")).to_contain_text("Seo-yeon")
    assert screen.flaws() == []
    screen.tap("Use", screen.dialog.locator("#in-file"))
    expect(screen.dialog.get_by_label(LIST)).to_have_value("Min-jun\nSeo-yeon\n하루")

    screen.tap("Go back to the table for any genre")
    expect(screen.dialog.locator("#dealing")).to_contain_text("the table for any genre")
    assert "Min-jun" not in rows(tale, "NPC Name")


def test_a_list_that_changed_meanwhile_is_not_replaced_unasked(desk, tale):
    open_world(desk)
    desk.opens("Place", "Place", desk.dialog)
    desk.fill(LIST, "Mine")
    tale.play("/generator Place Theirs")
    desk.tap("Save the list")
    expect(desk.page.locator("#question")).to_contain_text("meanwhile")
    assert rows(tale, "Place") == ["Theirs"]


@pytest.mark.parametrize("results", [["Cold; very cold"], ["1. First", "Second"], ["A", "B; C"]])
def test_a_list_that_is_saved_as_its_box_shows_it_stays_the_same(desk, tale, results):
    tale.play("/generator Place | Result |\n|---|\n" + "\n".join(f"| {each} |" for each in results))
    open_world(desk)
    desk.opens("Place", "Place", desk.dialog)
    tale.play(f"/generator Place {desk.dialog.get_by_label(LIST).input_value()}")
    assert rows(tale, "Place") == results


def test_the_guide_follows_the_genre_after_going_back(server, new_screen, home):
    (home / "worlds").mkdir(parents=True, exist_ok=True)
    (home / "worlds/marsh.md").write_text("# Marsh\n## Genre\n- Bog opera\n## Setting\n- The reed sea\n")
    Campaign.create("Tale", seed=1)
    screen = new_screen(server.url)
    screen.page.goto("/campaigns/Tale")
    screen.page.locator("[data-dialog=guide]").first.click()
    screen.tap("Bog opera", screen.dialog)
    screen.opens("Next", "Where and when?", screen.dialog)
    expect(screen.dialog).to_contain_text("The reed sea")
    screen.opens("Back", "What kind of tale", screen.dialog)
    screen.fill("Genre", "Alternate 1920s Korea")
    screen.opens("Next", "Where and when?", screen.dialog)
    expect(screen.dialog).not_to_contain_text("The reed sea")


def test_the_play_screen_offers_the_campaigns_own_names_to_roll(client, tale):
    tale.play('/generator "NPC Name" Min-jun')
    offered = re.findall(r">([A-Za-z ]+) <small>", client.get("/campaigns/Tale/tables").text)
    assert sorted(offered) == ["Description", "Location", "NPC Motive", "NPC Name"]
