"""What the conflict board shows, and what it asks before a loss."""

from random import Random

import pytest
from playwright.sync_api import expect


def test_a_null_that_is_off_its_die_is_shown_and_is_lost_only_on_the_players_word(desk, tale):
    tale.play("/conflict danger=high spend=A,B dice=6,4,3,1")
    board, question = desk.page.locator("#board"), desk.page.locator("#question")
    desk.tap("Take the Null off this 4")
    expect(board).to_contain_text("2 Nulls, 1 unused")
    expect(board).to_contain_text("1 Null covers no die")
    desk.tap("Pay the price")
    desk.tap("Tell it")
    expect(question).to_contain_text("1 Null covers no die, and would be lost.")
    desk.tap("Cancel", question)
    assert tale.state()["conflict"]["safe"] == [6, 3]
    desk.tap("Settle the rest")
    desk.tap("Yes", question)
    expect(board).to_contain_text("Every die is spent")
    assert tale.state()["characters"][0]["hp"] == 4


@pytest.mark.parametrize(
    ("before", "line", "question"),
    [
        ("/null 4", "/narrate 6", "1 Null covers no die, and would be lost. Go on anyway?"),
        ("/null 4", "/retreat", "1 Null covers no die, and would be lost. Go on anyway?"),
        ("/turns Noor,Host,Sam", "/settle", "Noor and Sam would lose their turn to narrate. Go on anyway?"),
        ("/turns Host,Sam", "/settle", "Sam would lose their turn to narrate. Go on anyway?"),
    ],
)
def test_a_move_asks_before_a_null_or_a_turn_is_lost(client, tale, before, line, question):
    tale.play("/conflict danger=high spend=A,B dice=6,4,3,1")
    tale.play(before)
    revision = tale.state()["revision"]
    reply = client.post("/api/campaigns/Tale/commands", json={"line": line}).json()
    assert (reply["confirm"]["question"], tale.state()["revision"]) == (question, revision)
    tale.play(f"{line} sure=yes")
    assert tale.state()["revision"] == revision + 1


def test_nothing_is_asked_where_no_null_could_be_used_and_the_last_turn_is_ones_own(client, tale):
    tale.play("/conflict difficulty=easy spend=A dice=6,6")
    tale.play("/turns Sam,Host")
    tale.play("/narrate 6", author="Sam")
    assert client.post("/api/campaigns/Tale/commands", json={"line": "/settle"}).json()["ok"]


def test_an_ally_is_suggested_to_fall_and_the_choice_is_said_to_be_free(client, tale):
    for line in ("/ally Pip", "/set Ada hp=3", "/set Pip hp=3", "/conflict difficulty=easy dice=3,6"):
        tale.play(line)
    page, status = client.get("/campaigns/Tale").text, tale.play("/party")["text"]
    assert "Pip <small>falls" in page and "Ada <small>falls" not in page and "Pip takes 3" in status
    assert "Who falls is your choice" in page and "Who falls is your choice" in status


def test_a_large_party_sees_its_dice_and_both_ways_on(screen, tale):
    for number in range(7):
        tale.play(f"/ally Hand{number}")
    screen.page.goto("/campaigns/Tale")
    screen.write("/conflict danger=high dice=6,6,5,4,4,3,2,2,1")
    board = screen.page.locator("#board")
    for part in (board.locator(".piles"), screen.button("Pay the price"), screen.button("Retreat", board)):
        expect(part).to_be_in_viewport(ratio=0.95)
    screen.tap("Pay the price")
    screen.tap("Costly 1")
    screen.tap("Hand6", board)
    screen.reads("Hand6 loses 1 HP")
    expect(board.locator("#prompt")).to_be_in_viewport(ratio=0.95)


def test_a_real_d10_may_show_0_and_a_d100_00(desk):
    desk.switch("Real dice")
    desk.write("/roll 2d10 + 1d100")
    desk.throws("Roll 2d10", "0", "10")
    desk.throws("Roll a d100", "00")
    desk.reads("120")


def test_a_named_track_takes_a_die_and_its_sentence_becomes_a_condition(screen, tale):
    for line in ("/track Ada Nerve size=4", "/conflict dice=3,2"):
        tale.play(line)
    screen.page.goto("/campaigns/Tale")
    board, full = screen.page.locator("#board"), tale.state()["characters"][0]["hp"]
    expect(board).to_contain_text("1/4 Nerve")
    screen.tap("Pay the price")
    screen.fill("One sentence, if you like", "She forgets a face, and a name.")
    screen.tap("Ada's Nerve", board)
    expect(screen.button("Make it Ada's condition")).to_be_visible()
    screen.tap("Make it Ada's condition")
    expect(board.locator("#lasting")).to_have_count(0)
    ada = tale.state()["characters"][0]
    assert (ada["hp"], ada["tracks"][0]["points"], ada["conditions"]) == (full, 1, ["She forgets a face, and a name"])


def test_the_largest_board_is_settled_where_it_only_just_fits(client, tale):
    """Thirty participants have just the room for 20 rolled dice and 13 more."""
    faces = [12, 12, 11, 11, 10, 10, 9, 9, 8, 8, 7, 7, 6, 6, 5, 5, 4, 4, 3, 3] + [7] * 13
    random, room = Random(3), [0] * 30
    for face in faces:
        room[random.randrange(16)] += 2 * face
    rules = {"die": "d12", "danger": "3,4,5,13", "cap": 20, "overflow": 7, "cost": "double", "mercy": "off"}
    for name, value in rules.items():
        tale.play(f"/rule conflict_{name}={value}")
    for at, points in enumerate(room):
        tale.play(f"/ally Hand{at} track={points + 2}")
    party, rolled = ",".join(f"Hand{at}" for at in range(30)), ",".join(map(str, faces[:20]))
    assert tale.play(f"/conflict party={party} difficulty=very-hard danger=crazy dice={rolled}")["survivable"] is True
    first = tale.state()["conflict"]["suggestion"][0]
    tale.play(f"/narrate {first['face']} on={first['on']}")
    page = client.get("/campaigns/Tale").text
    assert "Settle the rest" in page and "· suggested" in page
    tale.play("/settle")
    assert [each["hp"] for each in tale.state()["characters"][1:]] == [2] * 30
