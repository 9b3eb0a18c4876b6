"""Copies that format 2 stored, some with its joins in them, merge with nothing doubled. See fixtures/format-2."""

import shutil

import pytest
from copies import both_ways, copy_of, game_of, merge, play, story_of
from program import ROOT

from rfyd import Campaign

FIXTURES = ROOT / "tests" / "fixtures" / "format-2"
SHARED = ["Rain, and the ferry is late.", "They board at dusk."]
APART = ["Ada slips past the guard.", "Bram climbs the stair."]
NOTES = ["Owes us a favour", "Seen at the shed", "Keeps a key"]


def restored(name):
    return Campaign.restore(FIXTURES / f"{name}.json")


def facts(campaign):
    """The story, the points that Ada and Bram have lost, the thread's ticks and Vane's notes."""
    state, notes = campaign.state(), campaign.play("/look Captain Vane")["page"]["notes"]
    lost = [each["max_hp"] - each["hp"] for each in state["characters"]]
    return sorted(story_of(campaign)), lost, state["threads"][0]["progress"], sorted(notes.split("\n"))


def all_played(b="apart-b", *more):
    if b == "one-way-b":
        return (
            sorted([*SHARED, *APART, "The lamp goes out.", *more]),
            [3, 4],
            5,
            sorted([*NOTES, "Has left the island"]),
        )
    return sorted([*SHARED, *APART, *more]), [3, 3], 4, sorted(NOTES)


@pytest.mark.parametrize("route", ["released", "file", "json", "copy"])
@pytest.mark.parametrize("pair", ["apart", "one-way", "crossed"])
def test_two_copies_that_were_migrated_apart_merge_with_nothing_doubled(pair, route):
    games = []
    for own, other in ("ab", "ba"):
        campaign, name = restored(f"{pair}-{own}"), f"{pair}-{other}"
        if route == "released":
            campaign.merge(FIXTURES / f"{name}.json")
        elif route == "file":
            campaign.merge(restored(name).path)
        else:
            merge(campaign, restored(name), route)
        assert facts(campaign) == all_played(f"{pair}-b")
        assert campaign.merge(FIXTURES / f"{name}.json")["result"] == "ahead"
        games.append(game_of(campaign))
    assert games[0] == games[1] == game_of(copy_of(campaign))


def test_two_joins_of_one_passage_tell_it_once_until_its_own_copy_comes():
    one, other = restored("one-way-a"), restored("crossed-a")
    before = facts(one)
    both_ways(one, other)
    assert facts(one) == before
    one.merge(FIXTURES / "one-way-b.json")
    assert facts(one) == all_played("one-way-b")


@pytest.mark.parametrize("format", ["json", "copy"])
def test_a_join_that_was_undone_does_not_take_the_other_copys_own_play_with_it(format):
    a, b = restored("one-way-a"), restored("one-way-b")
    play(a, "/undo sure=yes")
    assert story_of(a) == [*SHARED, APART[0]]
    merge(b, a, format)
    merge(a, b, format)
    assert facts(a) == all_played("one-way-b") and game_of(a) == game_of(b)


@pytest.mark.parametrize("format", ["json", "copy"])
def test_a_join_is_undone_and_redone_as_one_on_a_copy_that_never_had_its_play(format):
    a, other = restored("one-way-a"), restored("apart-a")
    joined = facts(a)
    merge(other, a, format)
    assert facts(other) == joined
    for line, expected in (("/undo sure=yes", facts(restored("apart-a"))), ("/redo", joined)):
        play(a, line)
        merge(other, a, format)
        assert facts(other) == facts(a) == expected


@pytest.mark.parametrize(("line", "story"), [("/edit 16 Bram runs.", ["Bram runs."]), ("/delete 16", [])])
@pytest.mark.parametrize("format", ["json", "copy"])
def test_a_change_to_a_joined_passage_reaches_the_entry_that_it_copied(line, story, format):
    a, b = restored("one-way-a"), restored("apart-b")
    play(a, line)
    merge(b, a, format)
    merge(a, b, format)
    assert sorted(story_of(a)) == sorted([*SHARED, APART[0], *story]) and game_of(a) == game_of(b)


def test_play_after_a_join_builds_on_the_play_that_it_copied():
    a, b = restored("one-way-a"), restored("apart-b")
    play(a, "/harm Ada 4", "/harm Bram 2", "/tick The silent bell", '/npc Captain Vane notes="A new man"')
    both_ways(a, b)
    assert facts(a) == (sorted([*SHARED, *APART]), [7, 5], 5, ["A new man"])


def test_harm_that_was_adopted_from_a_join_counts_once():
    a, b = restored("one-way-a"), restored("one-way-b")
    play(a, "/adopt 2")
    assert facts(a)[1] == [2, 3]
    both_ways(a, b)
    assert facts(a) == all_played("one-way-b")


@pytest.mark.parametrize("format", ["json", "copy"])
def test_a_campaign_with_a_join_and_an_adoption_is_played_on_two_devices(tmp_path, format):
    a = Campaign.open(shutil.copyfile(FIXTURES / "campaign.rfyd", tmp_path / "Lisbon.rfyd"))
    b, before, sheets = restored("campaign"), story_of(a), a.state()["characters"]
    assert story_of(copy_of(a)) == before
    play(a, "Here.")
    play(b, "There.")
    merge(a, b, format)
    merge(b, a, format)
    assert story_of(a) == story_of(b) == [*before, "Here.", "There."]
    assert a.state()["characters"] == b.state()["characters"] == sheets
