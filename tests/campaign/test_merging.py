"""Merging as an act on files: the preview, the backup, refusals and failures. test_merging_play.py has the game."""

import json
import re
import shutil
from contextlib import suppress

import pytest
from campaign_files import contents, sql
from program import ROOT, rfyd, rfyd_json

from rfyd import Campaign, Refusal, StorageError

ADA = "/hero Ada tags=Climber items=Rope dice=4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,3"  # 12 HP
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR the pier"


def play(campaign, *lines, author=""):
    return [campaign.play(line, author=author) for line in lines][-1]


def story(campaign):
    return [entry["story"] for entry in campaign.journal() if entry["story"]]


def sheets(campaign):
    return campaign.state() | {"name": "", "revision": 0}


def ada(campaign, *keys):
    return tuple(campaign.state()["characters"][0][key] for key in keys)


def copy_of(campaign, path):
    return Campaign.open(shutil.copy(campaign.path, path))


@pytest.fixture
def ours():
    campaign = Campaign.create("Tale", seed=1)
    play(campaign, ADA, "/scene location=Pier", "Shared.", "/thread Debt clock=6 notes=Owed", "/assume Tides lie")
    return campaign


@pytest.fixture
def theirs(ours, tmp_path):
    return copy_of(ours, tmp_path / "theirs.rfyd")


def test_a_copy_with_nothing_new_changes_no_byte(ours, theirs, home):
    for result in ("same", "ahead"):
        before = contents(home)
        reply = ours.merge(theirs.path)
        assert (reply["result"], reply["added"], reply["differences"]) == (result, 0, [])
        assert contents(home) == before
        play(ours, "More.")


def test_a_copy_that_holds_all_of_ours_is_the_result(ours, theirs):
    play(theirs, "There.", "/harm Ada 3", "Wrong.", "/undo", "/edit 3 Shared, anew.")
    reply = ours.merge(theirs.path)
    assert (reply["result"], reply["added"], reply["differences"]) == ("forward", 2, [])
    assert (story(ours), ada(ours, "hp")) == (["Shared, anew.", "There."], (9,))
    assert (ours.journal(), sheets(ours)) == (theirs.journal(), sheets(theirs))


def test_their_entries_keep_their_authors_and_times_in_the_journal_and_every_export(ours, theirs):
    play(ours, "Here.")
    play(theirs, "There.", "/test Ada dex dice=17", "Wrong.", "/undo", "Gone.", "/say Tea?", author="Noor")
    told = [(entry["text"], entry["at"], entry["author"]) for entry in theirs.journal()[5:]]
    reply = ours.merge(theirs.path)
    assert (reply["result"], reply["added"]) == ("joined", 3)
    assert [(entry["text"], entry["at"], entry["author"]) for entry in ours.journal()[6:]] == told
    for format in ("markdown", "html", "lonelog"):
        assert re.search("Here.*There.*Gone", ours.export(format, story_only=True), re.DOTALL)
    assert play(ours, "/talk")["text"].count("Tea?") == 1
    assert Campaign.restore(ours.backup()).journal() == ours.journal()


def test_a_preview_says_the_same_and_changes_nothing_and_a_merge_backs_up_first(ours, theirs, home):
    play(ours, "Here.")
    play(theirs, "There.", "/harm Ada 1")
    before = contents(home)
    preview = rfyd_json("merge", "Tale", theirs.path, "--preview")
    assert contents(home) == before
    assert "2 entries will arrive" in rfyd("merge", "Tale", theirs.path, "--preview").stdout
    assert rfyd_json("merge", "Tale", theirs.path) | {"text": ""} == preview | {"text": ""}
    [backup] = (home / "backups" / "Tale").glob("*-merge.backup")
    assert story(Campaign.restore(backup)) == ["Shared.", "Here."]


def test_once_each_has_merged_the_other_both_are_the_same_and_a_request_is_still_answered_once(ours, theirs):
    play(ours, "Here.")
    theirs.play("There.", id="q1")
    play(theirs, "/harm Ada 4")
    ours.merge(theirs.path)
    back = theirs.merge(ours.path)
    assert (back["result"], back["added"]) == ("forward", 1)
    assert (theirs.journal(), sheets(theirs)) == (ours.journal(), sheets(ours))
    assert theirs.play("There.", id="q1")["text"] == "There." and story(theirs) == ["Shared.", "Here.", "There."]
    assert "warning" not in play(theirs, "Next.")
    assert ada(theirs, "hp") == (8,)


def test_two_whose_files_cross_in_the_post_agree(ours, theirs, tmp_path):
    play(ours, "Here.", "/tick Debt")
    play(theirs, "There.", "/tick Debt 2")
    sent = [copy_of(each, tmp_path / f"{each.name}-sent.rfyd").path for each in (ours, theirs)]
    ours.merge(sent[1])
    theirs.merge(sent[0])
    assert (ours.journal(), sheets(ours)) == (theirs.journal(), sheets(theirs))
    assert (sorted(story(ours)), ours.state()["threads"][0]["progress"]) == (["Here.", "Shared.", "There."], 3)


def test_threads_and_the_world_take_the_changes_of_both(ours, theirs):
    play(ours, "/tick Debt", "/thread Debt note=Ours", "/world genre=Pulp premise=Thieves", "/thread Both notes=One")
    play(theirs, "/tick Debt 2", "/thread Debt note=Theirs", "/rename Debt Oath", "/thread Both notes=Two")
    play(theirs, "/world genre=Noir tech=Steam", "/forget assumption=1", "/assume Gulls spy", "/thread New clock=4")
    ours.merge(theirs.path)
    state = ours.state()
    assert [(each["name"], each["notes"], each["clock"], each["progress"]) for each in state["threads"]] == [
        ("Oath", "Owed\nOurs\nTheirs", 6, 3),
        ("Both", "One\nTwo", 0, 0),
        ("New", "", 4, 0),
    ]
    assert state["world"] == {
        "genre": "Pulp\nNoir",
        "setting": "",
        "tech": "Steam",
        "premise": "Thieves",
        "assumptions": ["Gulls spy"],
    }


@pytest.mark.parametrize(
    ("here", "there", "merged"),
    [
        ("/say Tea?", "/edit 3 Theirs.", ["Theirs."]),
        ("/edit 3 Ours.", "/say Tea?", ["Ours."]),
        ("/edit 3 Ours.", "/edit 3 Theirs.", ["Ours.\n\nTheirs."]),
        ("/delete 3", "/edit 3 Theirs.", ["Theirs."]),
        ("/edit 3 Ours.", "/delete 3", ["Ours."]),
        ("/say Tea?", "/delete 3", []),
    ],
)
def test_an_entry_that_both_edited_keeps_both_texts(ours, theirs, here, there, merged):
    play(ours, here)
    play(theirs, there)
    ours.merge(theirs.path)
    theirs.merge(ours.path)
    assert story(ours) == story(theirs) == merged


def test_a_later_edit_or_redo_of_theirs_arrives(ours, theirs):
    play(ours, "Here.")
    play(theirs, "First.", "Second.", "/undo")
    ours.merge(theirs.path)
    play(theirs, "/redo", "/edit 6 First, anew.")
    assert ours.merge(theirs.path)["added"] == 1
    assert story(ours) == ["Shared.", "Here.", "First, anew.", "Second."]


def test_pictures_come_along_in_every_kind_of_copy(ours, theirs, tmp_path):
    with theirs._ledger.writing() as view:
        hash = view.pictures.add(PNG)
    play(ours, "Here.")
    play(theirs, "There.")
    theirs.export("json", to=tmp_path / "sent.json")
    ours.merge(tmp_path / "sent.json")
    ours.path.unlink()
    with pytest.raises(StorageError, match="rescue"):
        ours.state()
    [rescue] = ours._ledger.backups.rescues()
    for file in (tmp_path / "sent.json", theirs.backup(), rescue):
        assert sql(Campaign.restore(file).path, "SELECT * FROM pictures") == [(hash, "image/png", PNG)]


def test_another_campaign_or_a_damaged_or_newer_file_is_refused_by_name(ours, theirs, home, tmp_path):
    play(theirs, "There.")
    Campaign.create(tmp_path / "Saga.rfyd", seed=1).export("json", to=tmp_path / "other.json")
    sql(copy_of(theirs, tmp_path / "newer.rfyd").path, "PRAGMA user_version = 99")
    sql(copy_of(theirs, tmp_path / "bad.rfyd").path, "UPDATE log SET events = replace(events, 'There', 'Where')")
    before = contents(home)
    for file, cause in (
        ("other.json", "holds another campaign, “Saga”"),
        ("newer.rfyd", "was written by a newer"),
        ("bad.rfyd", r"is damaged \(entry 6"),
    ):
        with pytest.raises(Refusal, match=f"{file} {cause}"):
            ours.merge(tmp_path / file)
    assert contents(home) == before


def test_a_merge_that_fails_half_way_changes_nothing(ours, theirs, monkeypatch):
    play(ours, "Here.")
    play(theirs, "There.")
    before = ours.path.read_bytes()
    monkeypatch.setattr("rfyd.campaign.story.log.Log.roll_own_dice", None)  # it comes after the log is rewritten
    with pytest.raises(TypeError):
        ours.merge(theirs.path)
    assert ours.path.read_bytes() == before


@pytest.mark.parametrize("file", ["fixtures/format-1.rfyd", "export/fixtures/version-1.json"])
def test_copies_of_a_released_file_that_were_migrated_apart_still_merge(file, tmp_path):
    source = shutil.copy(ROOT / "tests" / file, tmp_path)
    one = Campaign.restore(source)
    if file.endswith(".json"):  # as another program might save it
        (tmp_path / "sorted.json").write_text(
            json.dumps(json.loads((ROOT / "tests" / file).read_bytes()), sort_keys=True)
        )
    other = Campaign.open(source) if file.endswith(".rfyd") else Campaign.restore(tmp_path / "sorted.json")
    assert one.merge(source)["result"] == "same"
    before = story(one)
    play(one, "Here.")
    play(other, "There.")
    assert one.merge(other.path)["added"] == 1
    assert story(one) == [*before, "Here.", "There."]


def test_every_kind_of_move_arrives(tmp_path):
    ours = Campaign.create("Tale", seed=1)
    theirs = copy_of(ours, tmp_path / "theirs.rfyd")
    play(ours, "Here.")
    for line in (ROOT / "tests/fixtures/every_event.txt").read_text(encoding="utf-8").splitlines():
        with suppress(Refusal):
            theirs.play(line)
    ours.merge(theirs.path)
    assert len(story(theirs)) > 5 and story(ours) == ["Here.", *story(theirs)]
    assert sheets(ours) == sheets(theirs)
    ours.export("json", to=tmp_path / "joined.json")
    assert Campaign.restore(tmp_path / "joined.json").journal() == ours.journal()
    assert all(ours.export(format) for format in ("markdown", "html", "lonelog"))
