"""`/odds` in play, and `rfyd odds` in a shell."""

import subprocess
import sys
from fractions import Fraction

import pytest
from program import rfyd, rfyd_json

from rfyd import Campaign, NotAllowed, Refusal
from rfyd.odds.oracle import table_odds
from rfyd.tables.model import Row, Table


@pytest.fixture
def campaign():
    campaign = Campaign.create("Tower", seed=1)
    for line in (
        "/hero Ada tags=Climber armor=light dice=5,5,4,3,3,3,2,2,2,3,3,3,3,3,3,3,3,3,4",  # STR 14, DEX 9, CON 6, a d8
        "/ally Pip track=3",
        "/supply Ada Torches",
        "/monster Ghoul hp=7",
    ):
        campaign.play(line)
    return campaign


@pytest.mark.parametrize(
    ("line", "arguments"),
    [
        ("test Ada str hard use=Climber edge=advantage", "test --bonus 2 --dc hard --edge advantage"),
        ("/attack Ada Ghoul", "fight --hp 6 --ap 2 --bonus 1 --monster-hp 7"),
        ("defend", "test"),
        ("conflict danger=high spend=Torches", "conflict --unhurt 8,3 --danger high --resources 1"),
        ("conflict", "conflict --campaign Tower"),
        ("ask Is it locked? odds=likely", "oracle --odds likely"),
        ("use Torches", "usage d6"),
        ("buy", "usage D8"),
        ("roll 4d6kh3", "roll 4d6kh3"),
        ("-1 + d6", "roll -1 + d6"),
    ],
)
def test_play_and_the_shell_give_the_same_answer_and_store_nothing(campaign, line, arguments):
    before = campaign.path.read_bytes()
    reply, printed = campaign.play(f"/odds {line}"), rfyd_json("odds", *arguments.split())
    assert printed.pop("text") in reply["text"]
    assert printed.items() <= reply.items()
    assert campaign.path.read_bytes() == before


def test_a_sequel_a_level_and_a_table_have_odds(campaign):
    assert campaign.play("/odds end")["interrupts"]["npc-action"] == "1/4"
    assert campaign.play("/odds levelup")["rises"]["dex"] == "5/8"
    assert sum(map(Fraction, campaign.play("/odds table NPC Motive")["results"].values())) == 1


def test_in_an_open_conflict_staying_and_retreat_stand_side_by_side(campaign):
    campaign.play("/conflict danger=crazy dice=5,4,2")
    reply = campaign.play("/odds")
    assert reply["stay"] == [{"name": "Ada", "hp": 2, "ap": 0}, {"name": "Pip", "hp": 1, "ap": 0}]  # Pip takes the 5
    assert reply["retreat"]["Ada"] == [{"name": "Ada", "hp": 3, "ap": 0}, {"name": "Pip", "hp": 3, "ap": 0}]
    assert reply["best_bearer"] == "Ada"
    campaign.play("/narrate 2 on=Pip")
    reply = campaign.play("/odds")
    assert (reply["stay"], reply["retreat"], reply["best_bearer"]) == (None, {}, None)
    assert "someone must fall" in reply["text"]
    assert "too late to retreat" in reply["text"]


def test_a_fight_that_is_too_large_to_count_is_marked_as_an_estimate(campaign):
    campaign.play("/monster Kraken hp=1000000")
    reply = campaign.play("/odds attack Ada Kraken")
    assert (reply["success"], reply["win"], reply["exact"]) == ("11/20", "0", False)
    assert 0 < reply["margin"] < 0.01
    assert "≈0–0." in reply["text"] and "estimate" in reply["text"]


def test_the_odds_of_a_fight_are_the_partys_against_every_monster(campaign):
    campaign.play("/monster Rat hp=2")
    whole, duel = campaign.play("/odds fight"), campaign.play("/odds fight Ada Ghoul")
    assert whole["exact"] and "Someone goes down" in whole["text"]
    assert duel["win"] == campaign.play("/odds attack Ada Ghoul")["win"] != whole["win"]
    assert 1 - Fraction(whole["win"]) < Fraction(whole["down"])


def test_a_run_checks_the_authors_aims():
    def aims(*options):
        return rfyd_json("odds", "conflict", "--unhurt", "6,6", "--danger", "high", "--repeat", 3, *options)["aims"]

    assert aims("--variant", "grim", "--rule", "conflict_cost=double")["one_consequence_kills"] is True
    assert aims("--rule", "conflict_retreat=free") == {
        "one_consequence_kills": False,
        "retreat_is_worth_choosing": True,
    }
    assert aims("--rule", "conflict_danger=1,1,1,1")["retreat_is_worth_choosing"] is False


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("/odds", "odds of what"),
        ("/odds tset", "Did you mean /test"),
        ("/odds scene", "no odds for /scene"),
        ("/odds odds odds", "no odds for /odds"),
        ("/odds test Adda dex", "Did you mean Ada"),
        ("/odds roll 1000d6", "too large"),
        ("/odds retreat", "No conflict is open"),
    ],
)
def test_a_question_without_odds_is_refused_with_its_cause(campaign, line, cause):
    with pytest.raises(Refusal, match=cause):
        campaign.play(line)


def test_house_rules_come_from_a_campaign_and_then_from_the_options(campaign):
    campaign.play("/rule ties succeed")
    assert campaign.play("/odds test Ada dex")["success"] == "11/20"
    assert rfyd_json("odds", "test", "--campaign", "Tower")["success"] == "11/20"
    assert rfyd_json("odds", "test", "--campaign", "Tower", "--rule", "ties=fail")["success"] == "1/2"


def test_the_oracle_is_shown_at_every_likelihood():
    printed = rfyd_json("odds", "oracle")
    assert [printed[odds]["yes-and"] for odds in ("likely", "even", "unlikely")] == ["17/81", "1/9", "1/81"]


@pytest.mark.parametrize(
    ("arguments", "win", "mean_loss"),
    [("--damage 0", "0", "5"), ("--monster-damage 0", "1", "0"), ("--monster-hp 1 --monster-damage 9", "1/2", "5/2")],
)
def test_a_one_sided_fight_has_its_plain_answer(arguments, win, mean_loss):
    printed = rfyd_json("odds", "fight", "--hp", 5, *arguments.split())
    assert (printed["win"], printed["mean_loss"]) == (win, mean_loss)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("test --dc hrad", "Did you mean hard"),
        ("test --rule ties", "name=value"),
        ("test --rule tie=succeed", "Did you mean ties"),
        ("conflict", "Say who takes part"),
        ("conflict --tracks 6,x", "whole numbers"),
        ("conflict --tracks " + ",".join("6" * 31), "from 1 to 30"),
        ("conflict --tracks 6 --resources 4", "At most 3 resources"),
        ("conflict --tracks 6 --repeat 10", "1<=x<=9"),
        ("conflict --tracks 6 --rule conflict_cap=21", "from 1 to 20"),
        ("conflict --tracks 6 --rule conflict_danger=3,4,5", "four whole numbers"),
        ("fight --hp 5 --damage 0 --monster-damage 0", "never ends"),
        ("report -o Tower.rfyd", "ends in .html"),
        ("report -o missing/report.html", "Could not write"),
    ],
)
def test_the_shell_refuses_with_the_cause(arguments, cause, tmp_path):
    done = rfyd("odds", *arguments.split(), cwd=tmp_path)
    assert done.returncode
    assert cause in done.stderr


def test_the_report_is_written_under_the_house_rules(tmp_path):
    rfyd("odds", "report", "--rule", "miss=safe", "-o", tmp_path / "report.html")
    assert "<code>miss=safe</code>" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_table_counts_its_gaps_overlaps_and_repeats():
    rows = (Row(2, 4, "Rain"), Row(4, 4, "Wind"), Row(7, 8, "Rain"), Row(None, None, "Never"))
    assert table_odds(Table("Weather", "2d4", rows)) == {
        "Rain": Fraction(6, 16),
        "Rain; Wind": Fraction(3, 16),
        "(no row)": Fraction(7, 16),
    }
    with pytest.raises(NotAllowed, match="overlap too much"):
        table_odds(Table("Pile", "1d1000", (Row(1, 1000, "All"),) * 100))


def test_importing_the_odds_loads_no_heavy_library():
    script = "import sys, rfyd.odds; print(*{'icepool', 'jinja2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []
