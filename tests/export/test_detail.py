"""The levels of detail, and posts for a forum."""

import re

import pytest

from rfyd import Refusal

FIGHT = ("/hero Ada dice=" + ",".join("4" * 19), '/scene location="The crypt"', "/monster Ghoul hp=4")


def quoted(text):
    return [line[2:].replace("**", "") for line in text.splitlines() if line.startswith("> ")]


def test_play_is_the_default_and_tells_answers_outcomes_and_one_line_for_a_fight(example):
    text = example.export()
    assert text == example.export(detail="play")
    assert quoted(example.export(scenes=2))[:3] == [
        "Oracle: Are the pews empty? No, and.",
        "Nan Corrigall tests DEX. Failure.",
        "Fight: The Sexton. Won.",
    ]
    assert [line for line in quoted(text) if "bell back" in line] == ["Conflict: Put the bell back where it hung. Won."]
    assert "Wet footprints" in text and "wet hymnal" in text
    assert not re.search("Setting up|Recovery|regains|against DC|Fate dice|New place", text)
    assert "Recovery d4: 2" in example.export(detail="all")


@pytest.mark.parametrize(
    ("lines", "told"),
    [
        ((), ["Fight: Ghoul."]),
        (("/harm Ghoul 9",), ["Fight: Ghoul. Won."]),
        (("/harm Ghoul 9", "/undo"), ["Fight: Ghoul."]),
        (("/rename Ghoul Wight", "/harm Wight 9"), ["Fight: Wight. Won."]),
        (("/monster Rat hp=1", "/harm Rat 1"), ["Fight: Ghoul and Rat."]),
        (("/harm Ghoul 9", "/monster Rat hp=1"), ["Fight: Ghoul. Won.", "Fight: Rat."]),
        (("/harm Ada 99", "/harm Ghoul 9"), ["Ada is down.", "Fight: Ghoul. Won."]),
    ],
)
def test_a_fight_is_one_line_that_says_how_it_stands(played, lines, told):
    assert quoted(played(*FIGHT, *lines).export()) == told


def test_story_only_is_the_level_story(example):
    assert example.export(story_only=True) == example.export(detail="story") != example.export()
    with pytest.raises(Refusal, match="cannot go with all"):
        example.export(story_only=True, detail="all")
    with pytest.raises(Refusal, match="Did you mean play"):
        example.export(detail="plya")


def test_lonelog_keeps_every_roll_by_default(example):
    assert example.export("lonelog") == example.export("lonelog", detail="all")
    assert "Lamp d6→Lamp d4" in example.export("lonelog")


def test_a_post_is_the_scenes_alone(example):
    post = example.export("forum", scenes="last")
    assert post.startswith("### Scene 3: The Perpetua\n") and "## Cast" not in post
    whole = example.export("forum", scenes="adventure")
    assert whole.startswith("## Part 1: Fourteen Fathoms\n") and re.findall(r"### Scene (\d)", whole) == list("123")
    with pytest.raises(Refusal, match="the last is part 1"):
        example.export("forum", scenes="part 2")


@pytest.mark.parametrize(
    ("prose", "coded"),
    [
        ("A **bold** *move*\nby [[Vane#Debts|him]].", "A [b]bold[/b] [i]move[/i]\nby him."),
        ("[img]x[/img] & <b> `[/code]`", "[\u200bimg]x[\u200b/img] & <b> [\u200b/code]"),
        ("See [here](https://example.org/a]b)", "See [url=https://example.org/a%5Db]here[/url]"),
        ("- one\n- two", "[list][*]one\n[*]two[/list]"),
        ("```\n[/code][b]\n```", "[code][\u200b/code][\u200bb][/code]"),
    ],
)
def test_bbcode_keeps_the_players_marks_and_makes_no_tag_of_their_text(played, prose, coded):
    post = played('/scene location="[u]Quay"', prose).export("bbcode")
    assert post.startswith("[b]Scene 1: [\u200bu]Quay[/b]\n") and post.endswith(f"\n\n{coded}\n")
