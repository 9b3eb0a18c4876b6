"""A write whose reply is lost never acts twice, and the page says truly what became of it."""

import pytest
from playwright.sync_api import expect
from server import serve_in_thread

from rfyd.campaign.library.folder import Library

ID = {"Request-Id": "a-request-id-of-some-length"}


def lose_the_reply(route):
    route.fetch()
    route.abort()


def cut_off(screen, writes, handle=lose_the_reply):
    """The connection dies during a write, until `unroute_all`."""
    screen.page.route(writes, handle)
    screen.page.route("**/receipts/*", lambda route: route.abort())


def stories(campaign):
    return [entry["story"] for entry in campaign.journal() if entry["story"]]


def test_a_narrated_die_whose_reply_is_lost_is_spent_once(desk, tale):
    tale.play("/conflict danger=high difficulty=hard dice=2,1,1")
    desk.tap("Pay the price")
    desk.fill("One sentence, if you like", "The stair bites.")
    cut_off(desk, "**/moves")
    desk.button("Ada", desk.page.locator("#board")).click()
    expect(desk.page.locator("#alarm")).to_contain_text("Not saved")
    desk.page.unroute_all()
    expect(desk.page.locator("#toast")).to_contain_text("saved after all")
    for gone in ("#alarm", "#refusal", "#taken", "#drafts"):
        expect(desk.page.locator(gone)).to_be_hidden()
    expect(desk.page.locator("#sentence")).to_be_empty()
    assert (tale.state()["conflict"]["costly"], stories(tale)) == ([1, 1], ["The stair bites."])


def pending(screen):
    return screen.page.locator("#pending span")


def test_a_line_is_pending_while_the_server_hangs(desk, tale):
    held = []
    desk.page.route("**/commands", lambda route: held.append(route))
    desk.composer.press_sequentially("One.\nTwo.\nThr")
    expect(pending(desk)).to_have_text(["One.", "Two."])
    expect(pending(desk).last).to_be_in_viewport()
    assert desk.flaws() == []
    held[0].continue_()
    expect(pending(desk)).to_have_text(["Two."])
    desk.page.unroute_all()
    expect(pending(desk)).to_have_count(0)
    expect(desk.composer).to_have_value("Thr")
    assert stories(tale) == ["One.", "Two."]


@pytest.mark.parametrize("enter_first", [False, True], ids=["enter-after", "enter-before"])
def test_typing_on_after_a_lost_reply_stores_nothing_twice(desk, tale, enter_first):
    cut_off(desk, "**/commands")
    desk.composer.press_sequentially("She ran.\n")
    expect(desk.page.locator("#alarm")).to_be_visible()
    desk.page.keyboard.type("She hid." + "\n" * enter_first)
    desk.page.unroute_all()
    if not enter_first:
        expect(desk.page.locator("#toast")).to_contain_text("saved after all")
        desk.page.keyboard.press("Enter")
    desk.reads("She hid.")
    expect(desk.page.locator("#alarm")).to_be_hidden()
    assert stories(tale) == ["She ran.", "She hid."]


def test_a_line_that_arrives_after_it_came_back_leaves_the_box(desk, tale, client):
    delayed = []
    desk.page.route("**/commands", lambda route: delayed.append(route.request) or route.abort())
    desk.composer.press_sequentially("She ran.\n")
    expect(desk.page.locator("#refusal")).to_contain_text("never reached it")
    desk.page.keyboard.type(" She hid.")
    expect(desk.composer).to_have_value("She ran. She hid.")
    desk.page.unroute_all()
    client.post(delayed[0].url, json=delayed[0].post_data_json)
    expect(desk.page.locator("#toast")).to_contain_text("saved after all")
    desk.page.keyboard.press("Enter")
    desk.reads("She hid.")
    assert stories(tale) == ["She ran.", "She hid."]


def test_a_box_that_was_saved_after_all_keeps_only_what_was_typed_since(desk):
    question = desk.page.get_by_role("textbox", name="Question")
    cut_off(desk, "**/moves")
    question.press_sequentially("Is it locked?\n")
    expect(desk.page.locator("#alarm")).to_be_visible()
    question.press_sequentially(" Is it dark?")
    desk.page.unroute_all()
    expect(desk.page.locator("#toast")).to_contain_text("saved after all")
    expect(question).to_have_value("Is it dark?")


def test_a_line_is_stored_once_through_retries_and_a_reload(desk, tale):
    cut_off(desk, "**/commands")
    desk.write("Precious words.")
    expect(desk.page.locator("#alarm")).to_contain_text("Not saved")
    desk.page.reload()
    expect(pending(desk)).to_have_text(["Precious words."])
    expect(desk.page.locator("#alarm")).to_contain_text("Not saved")
    desk.page.unroute_all()
    expect(pending(desk)).to_have_count(0)
    expect(desk.composer).to_be_empty()

    cut_off(desk, "**/commands", lambda route: route.abort())
    desk.write("Never arrived.")
    expect(desk.page.locator("#alarm")).to_be_visible()
    desk.page.unroute_all()
    expect(desk.page.locator("#refusal")).to_contain_text("never reached it")
    expect(desk.page.locator("#alarm")).to_be_hidden()
    desk.composer.press("Enter")
    desk.reads("Never arrived.")
    assert stories(tale) == ["Precious words.", "Never arrived."]


def test_duplicate_makes_one_copy_however_often_it_is_tried(desk, home):
    desk.page.goto("/")
    desk.opens("Manage Tale", "Tale")
    cut_off(desk, "**/duplicate")
    desk.tap("Duplicate")
    expect(desk.page.locator("#refusal")).to_contain_text("Not saved")
    desk.page.unroute("**/duplicate")
    desk.button("Duplicate").click(delay=450)
    expect(desk.page.locator(".cover h3")).to_have_count(2)
    assert sorted(ledger.name for ledger in Library(home).ledgers()) == ["Tale", "Tale 2"]


@pytest.mark.parametrize(
    ("path", "body", "names"),
    [
        ("/campaigns/Tale/duplicate", {}, ["Tale", "Tale 2"]),
        ("/campaigns/Tale/rename", {"name": "Saga"}, ["Saga"]),
        ("/library/new", {}, ["Tale", "Untitled story"]),
    ],
)
def test_a_repeat_gets_the_first_reply_even_from_a_restarted_server(home, tale, client, path, body, names):
    first = client.post(path, json=body, headers=ID).json()
    with serve_in_thread(home) as restarted:
        assert client.post(restarted.url + path, json=body, headers=ID).json() == first
    assert first["ok"]
    assert sorted(ledger.name for ledger in Library(home).ledgers()) == names
