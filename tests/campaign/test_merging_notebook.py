import random
import re

import pytest
from sample_pictures import plain

from rfyd import Campaign, Refusal

PNG, GIF = plain("red"), plain("blue", "GIF")


def play(campaign, *lines):
    return [campaign.play(line) for line in lines][-1]


def look(campaign, name):
    return campaign.play(f"/look {name}")["page"]


def notebook(campaign):
    with campaign._ledger.view() as view:
        pages = view.notebook.all()
    return {page.name: page for page in pages}


@pytest.fixture
def copies(tmp_path):
    ours = Campaign.create(tmp_path / "ours.rfyd", seed=1)
    play(ours, "/hero Ada", "/npc Vane notes=Tall", "/place Quay", "/place Crypt", "/path Quay Crypt", "/thread Tide")
    (tmp_path / "theirs.rfyd").write_bytes(ours.path.read_bytes())
    return ours, Campaign.open(tmp_path / "theirs.rfyd")


def test_pages_take_the_changes_of_both(copies):
    ours, theirs = copies
    play(ours, "/npc Vane note=Limps alias=Skipper", "/npc Quill notes=Old", "/put Quay x=1 y=2", "/remind Ours")
    play(theirs, "/npc Vane note=Lies pin=yes rename=Grey", "/npc Quill notes=Kind", "/place Cove", "Cove is cold.")
    play(theirs, "/star", "/rename Cove Inlet", "/path Inlet Quay by boat", "/path Quay Crypt remove=yes", "/go Inlet")
    play(
        theirs, "/npc Grey in=Inlet", "/put Inlet x=3 y=4", "/remind Theirs", "/page Ada alias=Wren", "/rename Tide Ebb"
    )
    play(theirs, "/page Ebb pin=yes", "/thread Debt", "/page Debt alias=IOU")
    assert ours.merge(theirs.path)["result"] == "joined"
    assert [look(ours, "Skipper")[key] for key in ("name", "notes")] == ["Grey", "Tall\nLimps\nLies"]
    assert look(ours, "Quill")["notes"] == "Old\nKind"
    assert [look(ours, name)["name"] for name in ("Wren", "IOU", "Tide")] == ["Ada", "Debt", "Ebb"]
    assert ours.play("/map")["text"].splitlines() == [
        "Inlet, the party is here. Paths: Quay (by boat).",
        "Quay, not visited. Paths: Inlet (by boat).",
        "Crypt, not visited. No paths.",
    ]
    pages = notebook(ours)
    assert (pages["Quay"].spots, pages["Inlet"].spots) == ({"": (1, 2)}, {"": (3, 4)})
    assert pages["Grey"].pinned and pages["Grey"].inside == pages["Inlet"].id
    (passage,) = look(ours, "Inlet")["mentions"]
    recap = ours.play("/recap")["text"]
    assert f"Starred [{passage}]: Cove is cold." in recap and "Note to self: Ours\nTheirs" in recap
    assert ours.merge(theirs.path)["result"] == "ahead"


def test_two_pictures_for_one_page_are_both_kept(copies, tmp_path):
    for campaign, data in zip(copies, (PNG, GIF), strict=True):
        (tmp_path / "picture").write_bytes(data)
        campaign.attach(tmp_path / "picture", page="Vane")
    copies[0].merge(copies[1].path)
    assert sorted(re.findall("data:(image/...)", copies[0].export("html"))) == ["image/gif", "image/png"]


@pytest.mark.parametrize("seed", range(8))
def test_no_note_is_lost_and_no_name_is_doubled_whatever_both_do(copies, seed):
    chance, written = random.Random(seed), []
    for step in range(45):
        campaign, other = chance.sample(copies, 2)
        a, b = chance.sample(["Quay", "Crypt", "Cove", "Mill"], 2)
        line = chance.choice([f"/place {a} note=n{step}x"] * 3 + [f"/rename {a} {b}", f"/path {a} {b}", f"/go {a}", ""])
        try:
            campaign.play(line) if line else campaign.merge(other.path)
            written += re.findall(r"n\d+x", line)
        except Refusal:
            assert line
    ours, theirs = copies
    ours.merge(theirs.path)
    theirs.merge(ours.path)
    pages = notebook(ours)
    assert set(written) <= {line for page in pages.values() for line in page.notes.split()}
    assert ours.play("/map")["text"] == theirs.play("/map")["text"]
    assert len(ours.play("/map")["text"].splitlines()) == len(pages) - 1  # all but Vane
    by_id = {page.id: page for page in pages.values()}
    assert all(page.id in by_id[id].paths for page in pages.values() for id in page.paths if id in by_id)


def test_their_hero_comes_with_their_page(copies, tmp_path):
    ours, theirs = copies
    ours.play("Rain.")
    play(theirs, "/hero Bo", "/page Key in=Bo", "/rename Bo Cy", "/page Cy notes=Born alias=Red")
    (tmp_path / "face").write_bytes(PNG)
    theirs.attach(tmp_path / "face", page="Cy")
    ours.merge(theirs.path)
    assert [look(ours, "Red")[key] for key in ("name", "kind", "notes")] == ["Cy", "character", "Born"]
    assert "Here: Key" in ours.play("/look Cy")["text"] and "data:image/png" in ours.export("html")


def test_a_name_that_they_freed_and_used_again_goes_to_the_right_thing(copies):
    ours, theirs = copies
    ours.play("Rain.")
    play(theirs, "/forget thread=Tide", "/thread Tide notes=Anew", "/page Tide alias=Flood")
    play(theirs, "/rename Crypt Vault", "/rename Quay Crypt")
    ours.merge(theirs.path)
    assert [(each["name"], each["notes"]) for each in ours.state()["threads"]] == [("Tide", "Anew")]
    assert look(ours, "Flood")["notes"] == "Anew"
    assert list(notebook(ours)) == ["Vane", "Crypt", "Vault"]


def test_a_page_that_we_renamed_stays_apart_from_one_that_they_made_under_its_old_name(copies):
    ours, theirs = copies
    play(ours, "/npc Guard notes=Ours", "/rename Guard Bob")
    theirs.play("/npc Guard notes=Theirs")
    ours.merge(theirs.path)
    assert [notebook(ours)[name].notes for name in ("Bob", "Guard")] == ["Ours", "Theirs"]


def test_their_notes_keep_their_paragraphs(copies):
    ours, theirs = copies
    ours.play("/npc Vane note=Limps")
    theirs.play('/npc Vane notes="Tall\n\nLies\n\nSings\nbadly"')
    ours.merge(theirs.path)
    assert look(ours, "Vane")["notes"] == "Limps\nTall\n\nLies\n\nSings\nbadly"


def test_what_a_merge_took_past_a_limit_can_still_be_played_with(copies):
    for campaign, letter in zip(copies, "ab", strict=True):
        aliases = ",".join(f"{letter}{number}" for number in range(20))
        play(campaign, f"/thread Tide clock=4 notes={letter * 60_000}", f"/npc Vane alias={aliases}")
    ours, theirs = copies
    ours.merge(theirs.path)
    play(ours, "/tick Tide", "/close Tide", "/npc Vane pin=yes")
    assert len(look(ours, "Tide")["notes"]) == 120_001 and len(look(ours, "Vane")["aliases"]) == 40
    for line in ("/thread Tide note=More", "/npc Vane alias=More"):
        with pytest.raises(Refusal, match="at most"):
            ours.play(line)


def test_their_stars_and_note_to_self_stay_out_of_the_story(copies):
    ours, theirs = copies
    ours.play("Rain.")
    play(theirs, "Snow.", "/star", "/remind Secret", "/put Quay x=1 y=1", "Hail.")
    assert ours.merge(theirs.path)["added"] == 2
    assert [entry["text"] for entry in ours.journal(last=3)] == ["Rain.", "Snow.", "Hail."]
    assert "Secret" not in ours.export("markdown")
    ours.play("/star")
    assert re.findall(r"Starred .*: (.*)", ours.play("/recap")["text"]) == ["Snow.", "Hail."]


def test_their_edits_reach_a_question_and_an_entry_that_we_undid(copies):
    ours, theirs = copies
    play(ours, "/ask Is it locked?", "A draft.")
    theirs.merge(ours.path)
    question, draft = (entry["number"] for entry in theirs.journal(last=2))
    ours.play("/undo")
    play(theirs, f"/edit {question} Is it barred?", f"/edit {draft} A whole chapter.", "/ask Is it dark?")
    ours.merge(theirs.path)
    theirs.play(f"/edit {theirs.journal()[-1]['number']} Is it pitch black?")
    ours.merge(theirs.path)
    theirs.merge(ours.path)
    for campaign in copies:
        story = campaign.export("markdown")
        assert [story.count(words) for words in ("locked", "barred", "A whole chapter.", "pitch black")] == [0, 1, 1, 1]


def test_explored_places_keep_their_kind_and_the_later_kind_stands(copies):
    ours, theirs = copies
    play(theirs, "/place Crypt terrain=indoors", "/place Quay terrain=wilds", "/go Crypt", *["/nextroom"] * 9)
    play(ours, "/place Quay terrain=town")
    explored = {name: (page.terrain, page.heart, len(page.paths)) for name, page in notebook(theirs).items()}
    assert any(heart for _, heart, _ in explored.values())
    assert ours.merge(theirs.path)["result"] == "joined"
    merged = {name: (page.terrain, page.heart, len(page.paths)) for name, page in notebook(ours).items()}
    assert merged == explored | {"Quay": ("town", False, 1)}
