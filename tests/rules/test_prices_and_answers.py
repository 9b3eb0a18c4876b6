"""Prices on ideas, what follows a roll, open questions and reactions."""

import pytest
from copies import both_ways, copy_of, play

from rfyd.rules.ideas.prices import split_price
from rfyd.rules.rolls.open_questions import kind_of
from rfyd.tables import starter


def offering(game, row):
    """A failed DEX test whose own table has just this row, and its offer."""
    game(f'/generator "DEX Setback" {row}')
    return game("/test Ada dex dice=2", "/stuck")["ideas"]


def kit(game):
    game("/supply Ada Torches die=d6", "/gain Ada Spoon count=2", "/adventure Heist", "/scene location=Shed")


@pytest.mark.parametrize(
    ("price", "words", "figure", "before", "after"),
    [
        ("3 harm", "Ada takes 3 harm", lambda game: game["Ada"]["max_hp"] - game["Ada"]["hp"], 0, 3),
        ("condition Sore", "Ada gains the condition “Sore”", lambda game: game["Ada"]["conditions"], [], ["Sore"]),
        ("thing spoon", "Ada loses Spoon from the pack", lambda game: game["Ada"]["pack"][0]["count"], 2, 1),
        (
            "supply",
            "Ada's Usage Die for Torches steps down",
            lambda game: game["Ada"]["supplies"]["Torches"],
            "d6",
            "d4",
        ),
        ("Threat", "Threat +1", lambda game: game.state["adventure"]["threat"], 0, 1),
    ],
)
def test_a_price_is_shown_applies_only_when_taken_and_is_undone_at_once(ada, price, words, figure, before, after):
    kit(ada)
    assert offering(ada, f"It slips. (Price: {price})")[0] | {"label": ""} == {
        "text": "It slips.",
        "price": words,
        "kind": "event",
        "label": "",
    }
    assert figure(ada) == before
    ada("/take 1")
    assert figure(ada) == after
    ada("/undo")
    assert figure(ada) == before
    assert ada.state["ideas"][0]["price"] == words


@pytest.mark.parametrize("price", ["supply", "thing", "thing Rope", "Threat", "condition proud"])
def test_a_price_that_cannot_be_paid_is_not_offered(ada, price):
    assert "It slips." not in [idea["text"] for idea in offering(ada, f"It slips. (Price: {price})")]


def test_a_price_follows_a_rename_and_takes_real_dice(ada):
    offering(ada, "[[@hero]] slips. (Price: 1d4 harm)")
    assert ada("/rename Ada Bea", "/take 1 dice=4")["text"].startswith("What goes wrong? Bea slips.")
    assert ada["Bea"]["max_hp"] - ada["Bea"]["hp"] == 4


def test_a_price_follows_a_rename_in_another_copy(ada):
    other = copy_of(ada.campaign)
    play(other, "/rename Ada Bea")
    offering(ada, "It slips. (Price: 2 harm)")
    both_ways(ada.campaign, other)
    assert ada.state["ideas"][0]["price"] == "Bea takes 2 harm"


@pytest.mark.parametrize("since", ["/harm Ada 99", "/lose Ada Spoon count=2"])
def test_a_price_lapses_once_it_cannot_be_paid(ada, since):
    kit(ada)
    offering(ada, "It slips. (Price: thing)")
    ada(since)
    before = ada["Ada"]
    assert "does not apply" in ada("/take 1")["text"]
    assert (ada["Ada"], ada.state["ideas"]) == (before, [])


def test_every_shipped_price_can_be_read():
    rows = [row.text for table in starter.every_table() for row in table.rows if "(Price" in row.text]
    assert len(rows) > 80
    assert [row for row in rows if not split_price(row)[1]] == []


@pytest.mark.parametrize("ability", ["str", "dex", "con", "int", "wis", "cha"])
def test_a_failure_offers_two_prices_of_different_kinds_and_a_free_idea(ada, ability):
    ada(f"/test {ability} dice=2")
    for _ in range(5):
        ideas = ada("/stuck")["ideas"]
        assert [idea["label"] for idea in ideas[:2]] == [f"{ability.upper()} setback"] * 2
        assert ideas[0]["price"].split()[1] != ideas[1]["price"].split()[1]
        assert ideas[2]["price"] is None


def test_an_earlier_roll_is_followed_up_by_its_number_and_as_it_now_stands(ada):
    entry = ada("/scene location=Shed", "/test dex dice=19")["entry"]
    ada.refuses(f"/stuck {entry}", "no failed test")
    assert "What goes wrong?" in ada("/overrule failure Oil", "/stuck")["text"]
    assert "What now?" in ada("She falls.", "/rename Ada Bea", "/stuck")["text"]
    reply = ada(f"/stuck {entry}")
    assert "Bea" in reply["text"]
    assert "Ada" not in reply["text"]


@pytest.mark.parametrize(
    ("dice", "label"), [("+,+", "Yes, and"), ("+,-", "Yes, but"), ("-,+", "No, but"), ("-,-", "No, and")]
)
def test_each_but_and_and_has_its_own_ideas(ada, dice, label):
    ideas = ada(f"/ask Is it open? dice={dice}", "/stuck")["ideas"]
    assert [idea["text"][:3].lower() for idea in ideas] == [label[-3:]] * 3
    assert len({idea["text"] for idea in ideas}) == 3


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        *[("And who is that?", "who"), ("So, why now?", "why"), ("What's in it?", "what"), ("how", "how")],
        *[("When I knock, who answers?", "who"), ("I look. Where is he?", "where"), ("To whom?", "who")],
        *[("Who is it, do you think?", "who"), ("When does it sail?", "when"), ("Why, though?", "why")],
        *[("Is it who I think?", None), ("When I knock, does he answer?", None), ("However, is it?", None)],
        *[("What she said, was it true?", None), ("Is it Ada, who left?", None), ("", None), ("?!", None)],
        ("Where the road forks, is there a sign?", None),
    ],
)
def test_which_questions_are_open(question, kind):
    assert kind_of(question) == kind


@pytest.mark.parametrize(
    ("question", "table"),
    [
        ("What does the clerk look like?", "Look"),
        ("What is the room like?", "Look"),
        ("How does he look?", "Look"),
        ("What lives in the ducts?", "Creature"),
        ("What sort of beast is it?", "Creature"),
        ("What does she ask in return?", "Want"),
        ("What is written on the slate?", "News"),
    ],
)
def test_a_questions_words_choose_its_answers(ada, question, table):
    assert ada(f'/generator "Ask {table}" Tall.', f"/ask {question}")["idea"] == "Tall."


def test_an_open_question_draws_on_whom_it_names_unless_odds_are_given(ada):
    reply = ada('/npc "Otis Stroud"', "/ask What does Otis want?")
    assert reply["answer"] == "open"
    assert reply["idea"].startswith("Otis Stroud wants")
    assert ada("/ask What does Otis want? odds=even dice=+,0")["answer"] == "yes"
    assert ada("/ask ¿Dónde está? kind=where")["kind"] == "where"
    ada.refuses("/ask Who? kind=who odds=even", "only one")


@pytest.mark.parametrize(
    ("dice", "reaction"),
    [
        ("1,1", "hostile"),
        ("1,2", "unfriendly"),
        ("2,3", "unfriendly"),
        ("3,3", "wary"),
        ("4,4", "wary"),
        ("4,5", "open"),
        ("5,6", "open"),
        ("6,6", "helpful"),
    ],
)
def test_a_reaction_follows_2d6(ada, dice, reaction):
    assert ada("/npc Otis", f"/react Otis dice={dice}")["reaction"] == reaction


def test_the_speaker_adds_cha(ada):
    ada.hero("Bea", cha=18)
    ada("/npc Otis")
    ada.refuses("/react Otis", "to=")
    assert ada("/react Otis to=Bea dice=4,4")["reaction"] == "open"


def test_a_hurt_monster_may_run_but_leaves_only_if_that_is_taken(ada):
    ada("/monster Ghoul hp=10", "/harm Ghoul 6")
    assert any(ada("/react Ghoul")["move"] == "runs" for _ in range(60))
    assert ada["Ghoul"]["status"] == "active"
    ada("/take")
    assert ada.state["monsters"] == []
