from itertools import product

import pytest

from rfyd.rules.rolls.oracle import answer_of
from rfyd.tables.shelf import Shelf

ANSWERS = {
    "+,+": "yes-and",
    "+,0": "yes",
    "0,+": "yes",
    "+,-": "yes-but",
    "0,0": "twist",
    "-,+": "no-but",
    "-,0": "no",
    "0,-": "no",
    "-,-": "no-and",
}
LEFT_TO_RIGHT = list(dict.fromkeys(ANSWERS.values()))


def table(name, low, high):
    return f"## {name}\n\n| d6 | Result |\n|---|---|\n| 1-3 | {low} |\n| 4-6 | {high} |\n"


@pytest.fixture
def shelf(home):
    shelf = Shelf(home)
    for name in ("Even", "Kind", "Cruel"):
        shelf.save_markdown(table(name, f"{name} no", f"{name} yes"))
    return shelf


@pytest.mark.parametrize(("faces", "answer"), ANSWERS.items())
def test_two_fate_dice_are_read_left_to_right_and_only_a_twist_interrupts(game, faces, answer):
    reply = game(f"/ask Is it locked? dice={faces}{',4' * (answer == 'twist')}")
    assert (reply["answer"], reply.get("interrupt")) == (answer, "remote-event" if answer == "twist" else None)


@pytest.mark.parametrize(("odds", "keep"), [("likely", min), ("unlikely", max)])
def test_a_likely_question_keeps_the_answer_further_left_and_an_unlikely_one_further_right(game, odds, keep):
    for first, second in product(ANSWERS, repeat=2):
        wanted = keep(ANSWERS[first], ANSWERS[second], key=LEFT_TO_RIGHT.index)
        assert game(f"/ask odds={odds} dice={first},{second}{',4' * (wanted == 'twist')}")["answer"] == wanted


@pytest.mark.parametrize(("odds", "dice", "percent"), [("even", 2, 44), ("likely", 4, 69), ("unlikely", 4, 20)])
def test_yes_comes_as_often_as_the_rules_say(odds, dice, percent):
    answers = [answer_of(list(faces), odds) for faces in product((1, 0, -1), repeat=dice)]
    assert round(100 * sum(answer.startswith("yes") for answer in answers) / len(answers)) == percent


def test_one_table_answers_every_likelihood_with_one_roll(game, shelf):
    game("/rule oracle even")
    assert {game(f"/ask odds={odds} dice=5")["answer"] for odds in ("even", "likely", "unlikely")} == {"Even yes"}
    assert game("/rule oracle fate", "/ask dice=+,+")["answer"] == "yes-and"


def test_each_likelihood_can_have_a_table_of_its_own_or_the_fate_dice(game, shelf):
    game("/rule oracle Even", "/rule oracle_likely Kind", "/rule oracle-unlikely Cruel")
    answers = [game(f"/ask odds={odds} dice=2")["answer"] for odds in ("even", "likely", "unlikely")]
    assert answers == ["Even no", "Kind no", "Cruel no"]
    game("/rule oracle_likely fate", "/rule oracle_unlikely same")
    assert game("/ask odds=likely dice=-,-,+,0")["answer"] == "yes"
    assert game("/ask odds=unlikely dice=2")["answer"] == "Even no"


@pytest.mark.parametrize("rule", ["oracle", "oracle_likely"])
def test_a_missing_oracle_names_the_rule_that_mends_it(game, shelf, rule, monkeypatch):
    monkeypatch.setattr("rfyd.campaign.story.applying.keep_tables", lambda turn: None)  # as in earlier releases
    game.refuses(f"/rule {rule} Kindd", "Did you mean Kind?")
    game(f"/rule {rule} Kind")
    shelf.remove(shelf.own("Kind"))
    game.refuses("/ask odds=likely", f"/rule {rule} fate")


def test_editing_or_removing_a_table_never_changes_a_story(game, shelf):
    game("/rule oracle Even", "/ask dice=1", "/table Even dice=6")
    told = game.journal
    assert "Even no" in told[-2]["text"] and "Even yes" in told[-1]["text"]
    shelf.save_markdown(table("Even", "Never", "Always"), "Even")
    assert game("/table Even dice=6")["result"] == "Always"
    shelf.remove(shelf.own("Even"))
    game("/undo", "/undo", "/redo")
    assert game.journal == told
