"""An adventure's clocks, its finale and its end."""

import json

import pytest
from program import EXAMPLES

FERRY = '/adventure The Last Ferry goal="Get the ferry back from Reeve Askew" opponent="Reeve Askew"'


@pytest.fixture
def ferry(ada):
    ada(FERRY)
    return ada


def clocks(game):
    adventure = game.state["adventure"]
    return adventure and (adventure["progress"], adventure["threat"], adventure["finale"])


def test_the_worked_example_with_each_step_undone_and_redone(ada):
    for step in json.loads((EXAMPLES / "adventure.json").read_text(encoding="utf-8"))["steps"]:
        before = ada.state["adventure"]
        ada(step["line"])
        now = ada.state["adventure"]
        assert now is None if step["adventure"] is None else step["adventure"].items() <= now.items(), step
        ada("/undo")
        assert ada.state["adventure"] == before
        ada("/redo")
        assert ada.state["adventure"] == now


def test_a_retreat_costs_two(ferry):
    ferry("/scene", "/conflict danger=high dice=6,1", "/retreat", "/end")
    assert clocks(ferry) == (0, 2, None)


def test_an_unstated_outcome_is_aside_and_a_twist_moves_no_clock(ferry):
    ferry("/scene", "/ask dice=0,0,4", "/overrule ambiguous No", "/overrule pc-negative Yes", "/end dice=9")
    assert clocks(ferry) == (0, 0, None)


def test_each_step_reveals_something_and_no_clock_passes_its_size(ferry):
    reply = ferry("/scene", "/end outcome=won dice=4")
    assert reply["discovery"] in reply["text"] and reply["omen"] in reply["text"]
    ferry.refuses("/adventure threat=7", "Threat runs from 0 to 6")
    ferry("/adventure threat=5", "/scene", "/end outcome=lost dice=6")
    assert clocks(ferry) == (1, 6, "opponent")
    ferry("/adventure progress=6")
    assert clocks(ferry) == (6, 6, "party")


def test_a_clock_filled_mid_scene_makes_the_next_scene_the_finale(ferry):
    ferry("/scene", "/adventure progress=6", "/end outcome=lost dice=4")
    assert clocks(ferry) == (6, 0, "party")
    ferry("/scene", "/end outcome=aside dice=4")
    assert clocks(ferry) == (6, 0, "party")
    assert "The end of The Last Ferry. Lost." in ferry("/scene", "/end outcome=lost")["text"]
    assert clocks(ferry) is None


def test_a_clock_turned_back_calls_off_the_finale(ferry):
    ferry("/adventure threat=6", "/scene", "/adventure threat=4", "/end outcome=won dice=9")
    assert clocks(ferry) == (1, 4, None)


@pytest.mark.parametrize("overruled", [False, True])
def test_the_finales_interrupt_is_the_next_ones_hook(ferry, overruled):
    rolled = ferry("/adventure threat=6", "/scene", "/end outcome=lost dice=4")["meaning"]
    hook = ferry("/overrule pc-positive Luck")["text"].splitlines()[0].partition(": Ada. ")[2] if overruled else rolled
    text = ferry("/random adventure")["text"]
    assert hook and hook in text and (rolled in text) != overruled
    assert clocks(ferry) == (0, 0, None)


@pytest.mark.parametrize(
    ("start", "end", "verdicts", "threats"),
    [
        ("threat=1", "outcome=aside dice=4", "ambiguous pc-negative remote-event new-npc", [1, 2, 2, 1]),
        ("threat=1", "outcome=lost dice=9", "pc-positive pc-negative ambiguous", [2, 3, 2]),
        ("threat=5", "outcome=lost dice=4", "ambiguous remote-event ambiguous", [6, 6, 6]),
        ("threat=5", "outcome=aside dice=4", "ambiguous remote-event", [5, 6]),
        ("progress=5", "outcome=won dice=9", "remote-event ambiguous", [1, 0]),
        ("progress=6 threat=2", "outcome=aside dice=4", "ambiguous remote-event", [2, 2]),
    ],
)
def test_threat_follows_an_overruled_sequel(ferry, start, end, verdicts, threats):
    ferry(f"/adventure {start}", "/scene", f"/end {end}")
    assert [ferry(f"/overrule {each} Because") and clocks(ferry)[1] for each in verdicts.split()] == threats


def test_overruling_a_sequel_from_before_the_adventure_moves_nothing(ada):
    ada("/scene", "/end dice=9", FERRY, "/overrule remote-event Because")
    assert clocks(ada) == (0, 0, None)


def test_asking_what_now_leaves_a_blow_open_to_overruling(ada):
    ada("/monster Ghoul hp=9", "/defend Ada dice=2,3", "/stuck", "/overrule success Because")
    assert ada.track("Ada") == (0, 10, "active")


def test_the_adventure_follows_its_opponents_new_name(ferry):
    ferry("/thread Reeve Askew", '/rename "Reeve Askew" "Who?" kind=thread', '/rename "Reeve Askew" "The Warden"')
    adventure = ferry.state["adventure"]
    assert (adventure["opponent"], adventure["goal"]) == ("The Warden", "Get the ferry back from the Warden")
    ferry("/conclude lost", '/rename "The Warden" Silas', "/random adventure")
    assert ferry.state["adventure"]["opponent"] == "Silas"


def test_a_forgotten_opponent_keeps_the_name_and_the_clocks(ferry):
    ferry('/forget npc="Reeve Askew"', "/scene", "/end outcome=lost dice=4", "/stuck", "/take 2")
    assert ferry.state["adventure"]["opponent"] == "Reeve Askew" and clocks(ferry) == (0, 2, None)


def test_one_is_open_at_a_time(ferry):
    ferry.refuses("/adventure Another", "still open")
    ferry.refuses("/random adventure", "still open")
    ferry("/conclude abandoned")
    ferry.refuses("/conclude won", "No adventure is open")


@pytest.mark.parametrize("line", ["/conclude abandoned", "/adventure progress=6"])
def test_scenes_on_offer_lapse_when_the_adventure_moves_on(ferry, line):
    ferry("/stuck", line)
    ferry.refuses("/take 1", "No ideas are on offer")


def test_closing_words_are_not_taken_for_a_dead_allys_epilogue(ferry):
    ferry("/ally Pip", "/ally Ox", "/set Pip status=dead", "/set Ox status=dead", "/conclude won")
    assert ferry("/epilogue Every lamp is lit.")["text"] == "Every lamp is lit."
    assert "Epilogue" in ferry("/epilogue Pip Nobody forgets.")["text"]
