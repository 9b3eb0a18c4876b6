"""One adventure, played on in two copies."""

import pytest
from copies import both_ways, copy_of, play, story_of

from rfyd import Campaign

FERRY = "/adventure Ferry goal=Home opponent=Askew"


def merged(start, ours, theirs):
    one = Campaign.create("Tale", seed=1)
    play(one, "/ally Pip", *start)
    other = copy_of(one)
    play(one, *ours)
    play(other, *theirs)
    both_ways(one, other)
    return one


@pytest.mark.parametrize(
    ("start", "ours", "theirs", "clocks"),
    [
        ([], ["/scene", "/end outcome=won dice=9"], ["/scene", "/end outcome=won dice=4"], (2, 1)),
        (["/scene"], ["/end outcome=won dice=4"], ["/end outcome=won dice=6"], (1, 1)),
        ([], ["/adventure threat=4"], ["/adventure threat=5"], (0, 6)),
        ([], ["/adventure threat=5"], ["/adventure length=short"], (0, 3)),
        (["/scene", "/end dice=9"], ["/overrule remote-event So"], ["/overrule pc-negative So"], (0, 1)),
        (["/adventure threat=2", "/scene", "/end dice=4"], ["/overrule new-npc A"], ["/overrule ambiguous B"], (0, 2)),
    ],
)
def test_steps_add_up_and_what_both_did_counts_once(start, ours, theirs, clocks):
    adventure = merged([FERRY, *start], ours, theirs).state()["adventure"]
    assert (adventure["progress"], adventure["threat"]) == clocks


def test_a_finale_that_both_end_ends_once_with_both_closing_words():
    ours, theirs = ["/end outcome=won", "/epilogue Lamps lit."], ["/end outcome=lost", "/epilogue All dark."]
    one = merged([FERRY, "/adventure progress=6", "/scene"], ours, theirs)
    assert (one.state()["adventure"], one.state()["scenes_completed"]) == (None, 1)
    assert {"Lamps lit.", "All dark."} <= set(story_of(one))


def test_a_step_in_an_ended_adventure_leaves_the_next_alone():
    one = merged([FERRY], ["/conclude won", "/adventure Mill"], ["/adventure threat=3"])
    assert (one.state()["adventure"]["name"], one.state()["adventure"]["threat"]) == ("Mill", 0)


@pytest.mark.parametrize("turn", [1, -1])
def test_an_opponent_keeps_the_name_that_another_copy_gave(turn):
    one = merged(["/npc Askew"], *[["/rename Askew Silas"], [FERRY]][::turn])
    assert one.state()["adventure"]["opponent"] == "Silas"


def test_a_goal_that_was_replaced_stays_so_where_the_other_copy_ended_the_adventure_in_between():
    one = Campaign.create("Tale", seed=1)
    play(one, "/ally Pip", FERRY)
    other = copy_of(one)
    play(other, "/adventure goal=Secret")
    both_ways(one, other)
    play(one, "/conclude lost")
    play(other, "/adventure goal=Plain existing=replace")
    both_ways(one, other)
    told = " ".join(entry["text"] for entry in one.journal())
    assert ("Plain" in told, "Secret" in told) == (True, False)
