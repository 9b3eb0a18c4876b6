"""Whose words an entry holds, and which words are story."""

import pytest
from program import rfyd

from rfyd.campaign.library.folder import Library
from rfyd.campaign.story.undone_by_others import losses

stories = pytest.mark.parametrize("format", ["markdown", "html", "lonelog"])


def exported(tmp_path, format, *options):
    rfyd(
        "export",
        "Test",
        "--format",
        format,
        "--output",
        str(file := tmp_path / f"{len(list(tmp_path.iterdir()))}.out"),
        *options,
    )
    return file.read_text()


def told(player):
    with Library().find("Test").view() as view:
        return [(loss.by, loss.how, loss.text) for loss in losses(view, player)]


def test_a_rewritten_entry_says_so_until_its_author_writes_it_again(game):
    game("The door gives.", author="Noor")
    game("/edit 1 The door gives.", author="Sam")
    assert game("/journal")["text"] == "[1] Noor: The door gives." and told("Noor") == []
    game("/edit 1 The door holds.", author="Sam")
    assert game("/journal")["text"] == "[1] Noor, edited by Sam: The door holds."
    assert told("Noor") == [("Sam", "rewrote", "The door gives.")] and told("Sam") == []
    game("/edit 1 It burns. existing=replace", author="Noor")
    assert game("/journal")["text"] == "[1] Noor: It burns." and told("Noor") == []


def test_an_overruling_does_not_hide_the_news_of_a_rewritten_question(game):
    game("/ask Is it locked? dice=-,-", author="Noor")
    game("/edit 1 Is it open?", "/overrule yes Because", author="Sam")
    assert told("Noor") == [("Sam", "rewrote", "Is it locked?")]


@stories
def test_exports_name_the_editor_of_that_entry_alone(game, tmp_path, format):
    game("The door gives.", "Dust falls.", "/ask Is it locked?", author="Noor")
    game("/edit 1 The door holds.", "/edit 3 Is it open?", author="Sam")
    text = exported(tmp_path, format)
    assert text.count("Noor, edited by Sam") == 2
    assert text.index("The door holds.") < text.index("Noor, edited by Sam") < text.index("Dust falls.")


@stories
@pytest.mark.parametrize("ending", ["/close Tide", "/thread Tide progress=0", "/thread Tide clock=0"])
def test_what_happens_at_a_full_clock_is_story(game, tmp_path, format, ending):
    game("/thread Tide clock=2 progress=2", "/thread Tide note=Aside", f'{ending} note="The causeway drowns."')
    assert [entry["story"] for entry in game.journal] == ["", "", "The causeway drowns."]
    assert exported(tmp_path, format, "--story-only").count("The causeway drowns.") == 1
    assert exported(tmp_path, format).count("The causeway drowns.") == 1
