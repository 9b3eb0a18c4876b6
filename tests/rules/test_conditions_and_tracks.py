"""Costs that last: conditions, and named tracks such as Nerve. Every score of Ada's is 10, so her modifiers are 0."""

import pytest
from copies import both_ways, copy_of, play

from rfyd.rules.awaiting import awaiting

WRIST = '/trait Ada condition="Sprained wrist"'


def tracks(sheet):
    return [(track["name"], track["points"], track["size"]) for track in sheet["tracks"]]


def test_a_condition_gives_minus_one_beside_three_traits(ada):
    ada(WRIST, "/trait condition=Hunted")
    assert ada("/test dex dice=11")["total"] == 11
    assert ada("/test dex use=concept,Climber,Rope,Hunted dice=11")["total"] == 13
    assert ada('/test dex use="sprained wrist" dice=11')["outcome"] == "failure"
    ada.refuses('/test dex use=Hunted,"Sprained wrist"', "Only one condition")
    ada.refuses("/test dex use=Hunted,Hunted", "named twice")
    ada.refuses("/test dex use=concept,Climber,Rope,Proud,Hunted", "At most 3")


def test_a_condition_counts_in_fights_and_in_the_odds(ada):
    ada("/trait condition=Hunted", "/monster Ghoul hp=30")
    assert "45" in ada("/odds test dex use=Hunted")["text"]  # 12 to 20 beat DC 10
    assert ada("/attack Ada Ghoul use=Hunted dice=19,1")["total"] == 18
    assert ada("/defend Ada Ghoul use=Hunted dice=19")["total"] == 18


def test_an_ally_has_conditions_and_still_no_traits(ada):
    ada("/ally Pip")
    ada.refuses("/test Pip use=concept", "allies have no traits")
    assert ada("/trait Pip condition=Seasick", "/test Pip use=Seasick dice=11")["total"] == 10
    ada.refuses("/test Pip use=concept", "concept")
    assert "Conditions: Seasick" in ada("/sheet Pip")["text"]


def test_a_condition_is_reworded_cleared_or_made_a_scar(ada):
    ada(WRIST, "/trait condition=Hunted", "/reword Hunted Wanted in three ports")
    assert ada["Ada"]["conditions"] == ["Sprained wrist", "Wanted in three ports"]
    ada.refuses("/trait condition=climber", "already has the Tag Climber")
    ada.refuses("/drop Rope scar=yes", "Only a condition")
    ada("/drop Ada Sprained wrist scar=yes", "/drop Wanted in three ports")
    assert (ada["Ada"]["conditions"], ada["Ada"]["scars"]) == ([], ["Sprained wrist"])
    assert ada(WRIST, '/test dex use="Sprained wrist" dice=11')["total"] == 10  # the old scar does not hide it
    ada("/drop Sprained wrist")
    assert (ada["Ada"]["conditions"], ada["Ada"]["scars"]) == ([], ["Sprained wrist"])


def test_a_rest_refills_a_track_and_a_sequel_does_not(ada):
    ada(WRIST, "/track Nerve size=4", "/harm 3 track=nerve")
    ada.scenes(1)
    assert (tracks(ada["Ada"]), ada["Ada"]["hp"]) == ([("Nerve", 1, 4)], 10)
    ada("/rest")
    assert (tracks(ada["Ada"]), ada["Ada"]["conditions"]) == ([("Nerve", 4, 4)], ["Sprained wrist"])


def test_the_end_of_an_adventure_asks_about_conditions(ada):
    ada(WRIST, "/adventure Heist", "/conclude won")
    with ada.campaign._ledger.view() as view:
        assert "scar=yes" in awaiting(view.state).hint


def test_resizing_keeps_what_was_lost(ada):
    ada("/track Ada Good name size=4", "/harm 3 track=good", "/track good name size=6")
    assert tracks(ada["Ada"]) == [("Good name", 3, 6)]
    ada("/heal 2 track=good", "/rename Ada Zed")
    assert "5 of 6 Good name" in ada("/sheet")["text"]
    ada("/track Good name size=0")
    assert tracks(ada["Zed"]) == []
    ada("/undo")
    assert tracks(ada["Zed"]) == [("Good name", 5, 6)]


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        ("/track Ada hp size=3", "on every sheet"),
        ("/track Ada Cover size=100", "1 to 99"),
        ("/track Ada Cover size=-1", "1 to 99"),
        ("/track Ada Cover size=0", "Cover"),
        ("/heal Ada 1 track=Nerve", "full already"),
        ("/harm Ghoul 1 track=Nerve", "monsters have no"),
        ("/harm 1 each=Ada,Pip track=Nerve", "Pip has no named tracks"),
    ],
)
def test_refusals(ada, line, saying):
    ada("/track Nerve size=4", "/ally Pip", "/monster Ghoul")
    ada.refuses(line, saying)


def test_emptied_tracks_offer_conditions_and_hurt_nobody(ada):
    ada("/ally Pip", "/track Ada Nerve size=2", "/track Pip Nerve size=3", "/harm 30 each=Ada,Pip track=Nerve")
    assert (tracks(ada["Ada"]), ada.track("Ada"), ada["Ada"]["conditions"]) == (
        [("Nerve", 0, 2)],
        (0, 10, "active"),
        [],
    )
    assert [idea["text"] for idea in ada.state["ideas"]] == ["Ada has no Nerve left.", "Pip has no Nerve left."]
    ada.refuses("/harm Ada 1 track=Nerve", "no Nerve left")
    ada("/rename Pip Wren", "/take 2")
    assert ada["Wren"]["conditions"] == ["Out of Nerve"]


@pytest.mark.parametrize("format", ["markdown", "html", "lonelog", "sheet"])
def test_exports_show_both(ada, format, tmp_path):
    ada(WRIST, "/track Nerve size=4", "/harm 1 track=Nerve")
    ada.campaign.export(format, to=tmp_path / "out")
    text = (tmp_path / "out").read_text(encoding="utf-8")
    assert ("Nerve 3/4|" if format == "lonelog" else "3 of 4 Nerve") in text
    assert "Sprained wrist" in text[text.rindex("Climber") :]


def test_two_copies_add_up_their_points_and_make_one_scar(ada):
    ada(WRIST, "/track Nerve size=5")
    ours, theirs = ada.campaign, copy_of(ada.campaign)
    play(ours, "/harm 2 track=Nerve", "/drop Sprained wrist scar=yes", "/trait condition=Hunted", "/rename Ada Zed")
    play(theirs, "/harm 1 track=Nerve", "/drop Sprained wrist scar=yes", "/trait condition=hunted")
    play(theirs, "/track Nerve size=7")
    both_ways(ours, theirs)
    zed = ada["Zed"]
    assert (tracks(zed), zed["scars"]) == ([("Nerve", 4, 7)], ["Sprained wrist"])
    assert [each.lower() for each in zed["conditions"]] == ["hunted"]


def test_merged_harm_stops_at_empty_and_two_sizes_clash(ada):
    ada("/track Nerve size=4")
    ours, theirs = ada.campaign, copy_of(ada.campaign)
    play(ours, "/harm 3 track=Nerve", "/track Cover size=2")
    play(theirs, "/harm 3 track=Nerve", "/track Cover size=6")
    both_ways(ours, theirs)
    nerve, cover = tracks(ada["Ada"])
    ada("/adopt 1")
    assert (nerve, {cover, tracks(ada["Ada"])[1]}) == (("Nerve", 0, 4), {("Cover", 2, 2), ("Cover", 6, 6)})
