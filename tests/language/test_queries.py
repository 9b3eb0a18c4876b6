import pytest

from rfyd.bestiary import BestiaryEntry
from rfyd.campaign.library.folder import Library
from rfyd.engine.registry import COMMANDS
from rfyd.errors import Refusal
from rfyd.language.queries.base import Query
from rfyd.language.verbs import verb_of
from rfyd.play import play

ANSWERS = {
    "/sheet": "Scores: STR 9 (+0), DEX 13 (+1), CON 12 (+0), INT 7 (−1), WIS 18 (+3), CHA 3 (−3)",
    "/sheet ada": "Supplies: Lamp oil d6",
    "/sheet Pip": "Pip the Bold: ally, 6 of 6 HP",
    "/party": "Dice left: safe 6, 5, 3; costly 2, 1",
    "/recap": "Open threads: Room 101 (0 of 6).",
    "/lore": "Assumption 1: The watch can be bought",
    "/world": "Genre: pulp",
    "/cast": "Captain Vane: Owes us",
    "/threads": "Room 101 (0 of 6): open. Who has the key?",
    "/rules": "ties: fail (or succeed). Whether a total equal to the DC fails or succeeds.",
    "/tables motive": "People/NPC Motive",
    "/help test": "DC: normal (the default), hard, heroic, godlike or a number",
    "/help /end": "/end [SEQUEL] outcome= dice=",
    "/help conflicts": "/narrate 5 A sentry looks the wrong way.",
    "/help": "Fights: /monster /attack",
}


@pytest.mark.parametrize("line", ANSWERS)
def test_a_query_answers_in_words_and_stores_nothing(line, crowd):
    before = crowd.path.read_bytes()
    assert ANSWERS[line] in play(crowd, line)["text"]
    assert crowd.path.read_bytes() == before


def test_every_query_has_something_to_say_in_an_empty_campaign(home):
    ledger = Library(home).vacant("Empty")
    ledger.create()
    names = {name for name, command in COMMANDS.items() if issubclass(command, Query)} - {"odds", "search", "look"}
    assert all(play(ledger, f"/{name}")["text"] for name in names)


def test_help_on_everything_has_an_example_for_each_command(crowd):
    text = play(crowd, "/help all")["text"]
    assert all(f"    {verb_of(command).examples[0]}" in text for command in COMMANDS.values())


def test_the_journal_shows_numbers_and_authors_and_pages_back(ledger):
    first = play(ledger, "Rain\nand fog.", author="Noor")["entry"]
    play(ledger, "Sun.")
    assert play(ledger, "/journal 2")["text"] == f"[{first}] Noor: Rain\n    and fog.\n[{first + 1}] Sun."
    assert [each["story"] for each in play(ledger, f"/journal 1 before={first + 1}")["entries"]] == ["Rain\nand fog."]


def test_search_finds_every_word_in_any_case_and_says_when_there_is_more(ledger):
    for number in range(21):
        play(ledger, f"The Ferry leaves at {number}.")
    assert [each["story"] for each in play(ledger, "/search 17 FERRY")["entries"]] == ["The Ferry leaves at 17."]
    assert "For older ones: /search ferry before=" in play(ledger, "/search ferry")["text"]


def test_table_talk_is_listed_apart_from_the_story(ledger):
    play(ledger, "/say Tea?", author="Sam")
    assert play(ledger, "/talk")["text"] == "Sam: Tea?"
    assert "Tea" not in play(ledger, "/journal")["text"]


def test_the_bestiary_is_listed(ledger):
    ledger.bestiary.save([BestiaryEntry("Wight", "3d8", "1d6", 15)])
    assert play(ledger, "/bestiary")["text"] == "Wight: HP 3d8, damage 1d6, DC 15"


@pytest.mark.parametrize(
    ("line", "cause"),
    [("/journal 0", "1 to 1,000"), ("/help tets", "/test"), ("/sheet Zed", "Zed"), ("/dice real", "only at the")],
)
def test_a_query_that_cannot_be_answered_names_the_cause(line, cause, crowd):
    with pytest.raises(Refusal, match=cause):
        play(crowd, line)
