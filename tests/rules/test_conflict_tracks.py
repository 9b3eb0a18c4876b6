"""Named tracks and conditions in a conflict, and a board whose search cannot tell."""

import pytest
from copies import both_ways, copy_of

from rfyd.rules.conflicts import placement


@pytest.fixture
def frail(ada):
    ada("/set Ada hp=3", "/track Ada Nerve size=4")
    return ada


def sheet(game):
    ada = game.state["characters"][0]
    return ada["hp"], ada["tracks"][0]["points"], ada["conditions"]


def test_settle_fills_a_named_track_to_save_a_life(frail):
    assert frail("/conflict danger=high dice=4,2")["survivable"] is True
    assert "Ada's Nerve takes 4; Ada takes 2" in frail("/party")["text"]
    assert frail.state["conflict"]["suggestion"] == [
        {"face": 4, "on": "Ada", "track": "Nerve"},
        {"face": 2, "on": "Ada"},
    ]
    frail("/settle")
    assert sheet(frail) == (1, 0, [])


def test_a_consequence_must_fit_a_named_track_whole(frail):
    frail("/conflict danger=high dice=3,2", "/narrate 3 track=nerve")
    frail.refuses("/narrate 2 track=Nerve", "Ada's Nerve has 1 point left")
    assert sheet(frail) == (3, 1, [])


def test_the_tracks_of_the_dead_go_with_them(frail):
    frail("/ally Pip", "/set Pip hp=2", "/conflict difficulty=easy danger=crazy dice=5,4")
    frail.refuses("/narrate 5 on=Ada", "Then 2 must fall in all. Another placement loses only 1.")
    assert frail("/narrate 5 on=Ada fall=yes")["survivable"] is False
    frail.refuses("/narrate 4 on=Ada track=Nerve", "Ada is dead")


def test_a_costly_die_can_leave_a_condition(frail):
    frail("/conflict difficulty=hard dice=6,1,1")
    frail.refuses("/narrate 6 condition=Limp", "leave out condition=")
    frail.refuses("/narrate 1 condition=yes", "no sentence")
    frail("/narrate 1 condition=yes She forgets a face, and a name.", "/narrate 1 track=Nerve condition=Limp")
    assert sheet(frail) == (2, 3, ["She forgets a face, and a name", "Limp"])
    frail("/undo")
    assert sheet(frail) == (2, 4, ["She forgets a face, and a name"])


def test_a_die_that_two_copies_put_on_a_track_costs_once_and_keeps_its_condition(frail):
    frail("/conflict dice=3,6")
    other = copy_of(frail.campaign)
    frail("/narrate 3 track=Nerve condition=Shaken")
    other.play("/narrate 3 track=Nerve condition=Limp")
    both_ways(frail.campaign, other)
    hp, nerve, conditions = sheet(frail)
    assert (hp, nerve, sorted(conditions)) == (3, 1, ["Limp", "Shaken"])


def test_a_search_that_cannot_tell_calls_no_death_forced(game, monkeypatch):
    game("/ally Ada track=20", "/ally Pip track=20", "/ally Zed", "/set Ada hp=15", "/set Pip hp=14", "/set Zed hp=1")
    with monkeypatch.context() as limited:
        limited.setattr(placement, "MAX_STEPS_TO_FIT", 0)
        limited.setattr(placement, "MAX_BITS_FOR_VERDICT", 0)
        placement._fewest.cache_clear()
        placement.best_placement.cache_clear()
        # These fit, but not with each die on the tightest track.
        reply = game("/conflict difficulty=very-hard danger=crazy dice=5,5,5,4,4,4")
        assert (reply["survivable"], reply["deaths"], reply["awaiting"]) == (None, 0, "narration")
        assert game.state["conflict"]["survivable"] is None
        assert "the fewest deaths that could be found" in game("/party")["text"]
        assert "must fall" not in game("/odds")["text"]
        game.refuses("/settle", "too many placements to tell")
    placement._fewest.cache_clear()
    placement.best_placement.cache_clear()
    assert game("/settle")["survivable"] is True
