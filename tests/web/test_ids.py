"""An open page, a dialog and a draft stay with their subject when its name or its number changes."""

import json
import re
import shutil
import time

import pytest
from copies import copy_of, merge
from playwright.sync_api import expect

from rfyd import Campaign
from rfyd.campaign.ledger import Ledger
from rfyd.campaign.library.folder import Library, NoCampaign
from rfyd.web.campaign_ids import CampaignIds


def story(home, name):
    with Library(home).find(name).view() as view:
        return repr([entry.events for entry in view.journal.forwards()])


def rename_and_replace(home):
    Library(home).rename("Tale", "Saga")
    Campaign.create("Tale")


@pytest.fixture
def table(lan, new_screen):
    """The host's screen, and a function that seats a guest."""
    host = new_screen(lan.url)
    host.page.goto(lan.start)
    host.page.goto("/campaigns/Tale")

    def seat(name):
        guest = new_screen(lan.url)
        guest.page.goto(re.search(r"/join/\S+", lan.printed)[0])
        guest.page.get_by_role("textbox").fill(name)
        guest.page.keyboard.press("Enter")
        expect(guest.page.locator("#story")).to_be_enabled()
        return guest

    return host, seat


def test_open_pages_follow_a_rename_and_never_reach_a_namesake(home, table):
    host, seat = table
    guest = seat("Noor")
    rename_and_replace(home)
    for screen, line in ((host, "The host writes."), (guest, "The guest writes.")):
        expect(screen.page).to_have_title("Saga · rfyd")
        expect(screen.page).to_have_url(re.compile("/campaigns/Saga$"))
        expect(screen.page.locator("h1")).to_have_text("Saga")
        screen.write(line)
        host.reads(line)
        guest.reads(line)
        assert line in story(home, "Saga")
        expect(screen.page.locator("#connection")).to_be_empty()
    assert story(home, "Tale") == "[]"


def test_a_guests_seat_opens_no_other_campaign_by_its_handle(home, table):
    guest = table[1]("Noor")
    Campaign.create("Secret")
    own, secret = (CampaignIds(Library(home)).handle(Library(home).find(name)) for name in ("Tale", "Secret"))
    assert guest.context.request.get(f"/campaigns/{own}").status == 200
    assert guest.context.request.get(f"/campaigns/{secret}").status == 403
    assert guest.context.request.get(f"/campaigns/{secret.replace('Secret', 'Tale')}").status == 403


def test_the_invite_dialog_shows_who_joins_and_a_removed_guest_is_told(table):
    host, seat = table
    host.opens("Invite", "Invite your friends")
    guest = seat("Noor")
    host.tap("Remove Noor")
    host.page.locator("#question .primary").click()
    expect(guest.page.locator("#connection")).to_contain_text("The host has ended your seat")


def test_a_library_dialog_stays_with_its_campaign(home, server, tale, new_screen):
    screen = new_screen(server.url)
    screen.page.goto("/")
    screen.opens("Manage Tale", "Tale")
    rename_and_replace(home)
    screen.tap("Move to the bin")
    expect(screen.page.locator("#toast")).to_contain_text("“Saga” is in the bin")
    assert [each.name for each in Library(home).ledgers()] == ["Tale"]


def test_two_files_with_one_id_are_told_apart(home, tale):
    library = Library(home)
    shutil.copy(library.find("Tale").path, library.folder / "Tale 2.rfyd")
    ids = CampaignIds(library)
    original, copy = ids.handles([library.find("Tale"), library.find("Tale 2")])
    assert (ids.find(original).name, ids.find(copy).name) == ("Tale", "Tale 2")
    library.rename("Tale", "A longer name")
    assert ids.find(original).name == "A longer name"
    library.delete("Tale 2")
    with pytest.raises(NoCampaign):
        ids.find(copy)


def test_a_renamed_campaign_is_searched_for_once_even_after_a_restart(home, tale, monkeypatch):
    handle = CampaignIds(Library(home)).handle(Library(home).find("Tale"))
    rename_and_replace(home)
    ids = CampaignIds(Library(home))
    assert ids.find(handle).name == "Saga"
    Campaign.create("Other")
    monkeypatch.setattr(Ledger, "view", lambda self: pytest.fail(f"{self.name} was opened"))
    assert ids.find(handle).name == "Saga"


def test_the_aim_follows_a_rename_and_ends_with_its_fight(desk, tale):
    target = desk.page.locator("#target")
    tale.play("/monster Rat count=3")
    desk.tap("Rat 2")
    expect(target).to_contain_text("Against Rat 2")
    for line in ('/rename "Rat 2" King', '/rename "Rat 3" "Rat 2"'):
        tale.play(line)
    desk.reads("Rat 3 is now called Rat 2")
    expect(target).to_contain_text("Against King")
    for line in ("/end", "/scene location=Cellar", "/monster Bat", "/monster King"):
        tale.play(line)
    expect(desk.page.locator(".foe")).to_have_text([re.compile("Bat"), re.compile("King")])
    expect(target).to_contain_text("Against Bat")


def test_an_edge_and_bare_hands_last_as_long_as_the_fight(client, tale):
    def setups(*lines):
        for line in lines:
            tale.play(line)
        return re.findall(r'class="setup">(.*?)<', client.get("/campaigns/Tale").text)

    attack = "/attack Ada monster=Rat edge=advantage with=hands dice=2,2,1"
    assert setups("/monster Rat hp=5", attack) == ["advantage, bare hands"]
    assert setups("/monster Bat hp=5", "/harm Rat 9") == ["advantage, bare hands"]
    assert setups("/rename Bat Owl", "/rename Ada Eve") == ["advantage, bare hands"]
    assert setups("/harm Owl 9", "/monster Rat hp=5") == []


@pytest.mark.parametrize(
    ("made", "address", "label", "namesake"),
    [
        ("/ally Pip", "sheet?who=Pip", "Why", "/ally Pip"),
        ("/monster Pip", "foe?who=Pip", "Why", "/monster Pip"),
        ("/thread Pip", "thread?name=Pip", "Notes", "/thread Pip"),
    ],
)
def test_a_dialog_and_its_draft_follow_a_friends_rename(home, desk, tale, made, address, label, namesake):
    def open_dialog(address):
        desk.page.evaluate("name => import('/static/js/dialogs.js').then((m) => m.openDialog(name))", address)
        return desk.dialog.get_by_label(label, exact=True)

    tale.play(made)
    desk.reads("Pip")  # a player can open only what the page shows
    open_dialog(address).fill("A long fall")
    tale.play("/rename Pip Wren")
    tale.play(namesake)
    desk.page.reload()
    expect(open_dialog(address)).to_have_value("")
    expect(open_dialog(address.replace("Pip", "Wren"))).to_have_value("A long fall")

    tale.play("/rename Wren Lark")
    tale.play(namesake.replace("Pip", "Wren"))
    desk.tap("Save" if label == "Notes" else "Harm", desk.dialog)
    expect(desk.page.locator("[data-unsaved]")).to_have_count(0)
    state = Library(home).find("Tale").state()
    hurt = [each.name for each in state.fighters if each.hp < each.max_hp]
    assert hurt + [each.name for each in state.threads if each.notes] == ["Lark"]


def test_an_open_edit_and_its_draft_follow_an_entry_that_a_merge_renumbers(desk, tale):
    tale.play("The first.")
    others = [copy_of(tale), copy_of(tale)]
    for other in others:
        other.play("Inserted.")
    time.sleep(1)  # records are dated to the second
    second = tale.play("The second.")["entry"]
    desk.tap(f"Edit entry {second}")
    box = desk.page.locator(".editor [name=text]")
    box.fill("The second, reworded.")
    merge(tale, others[0])
    expect(desk.page.locator(".editor + article")).to_have_id(f"entry-{second + 1}")
    desk.page.reload()
    desk.page.locator("#drafts summary").click()
    desk.tap("Open", desk.page.locator("#drafts"))
    expect(box).to_have_value("The second, reworded.")

    merge(tale, others[1])
    desk.tap("Save")
    expect(box).to_have_count(0)
    texts = desk.page.locator("#journal .prose")
    expect(texts).to_have_text(["The first.", "Inserted.", "Inserted.", "The second, reworded."])


def test_drafts_that_were_kept_by_number_and_by_name_reach_their_fields(home, desk, tale):
    number = tale.play("The first.")["entry"]
    old = {"scope": Library(home).find("Tale").id, "typed": True, "label": "A draft", "at": 1, "tab": "closed"}
    kept = [
        old | {"id": "a", "dialog": "", "about": f"entry-{number}", "field": "text", "value": "Reworded."},
        old | {"id": "b", "dialog": "sheet?who=Ada", "about": "wounds", "field": "harm-reason", "value": "A fall"},
    ]
    for draft in kept:
        desk.page.evaluate(
            "([key, value]) => localStorage.setItem(key, value)", [f"rfyd:drafts:{draft['id']}", json.dumps(draft)]
        )
    desk.page.reload()
    desk.tap(f"Edit entry {number}")
    expect(desk.page.locator(".editor [name=text]")).to_have_value("Reworded.")
    desk.page.locator("[data-dialog='sheet?who=Ada']").first.click()
    expect(desk.dialog.get_by_label("Why", exact=True)).to_have_value("A fall")


def test_harm_several_follows_the_monsters_that_were_ticked(desk, tale):
    tale.play("/monster Rat hp=9 count=2")
    desk.opens("Harm several", "Harm several")
    tale.play('/rename "Rat 1" Fang')
    tale.play('/monster "Rat 1" hp=9')
    desk.tap("Harm them")
    expect(desk.dialog).to_be_hidden()
    assert {each["name"]: each["hp"] for each in tale.state()["monsters"]} == {"Fang": 8, "Rat 2": 8, "Rat 1": 9}


def test_what_was_announced_does_not_stay_in_the_page(desk):
    desk.write("/spark")
    expect(desk.page.locator("#announcer")).to_contain_text("Spark")
    expect(desk.page.locator("#announcer")).to_be_empty()
