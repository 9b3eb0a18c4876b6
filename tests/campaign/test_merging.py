import json
import random
import re
import shutil
from contextlib import suppress
from itertools import count

import pytest
from campaign_files import contents, sql
from program import ROOT, rfyd, rfyd_json

from rfyd import Campaign, NotAllowed, Refusal, StorageError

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


def test_a_copy_that_holds_all_of_ours_is_the_result_with_its_future_dice(ours, theirs):
    play(theirs, "There.", "/harm Ada 3", "Wrong.", "/undo", "/edit 3 Shared, anew.")
    reply = ours.merge(theirs.path)
    assert (reply["result"], reply["added"], reply["differences"]) == ("forward", 2, [])
    assert (story(ours), ada(ours, "hp")) == (["Shared, anew.", "There."], (9,))
    assert play(ours, "/roll 9d100") == play(theirs, "/roll 9d100")


def test_a_join_adds_their_entries_as_they_fell_and_leaves_our_sheets(ours, theirs):
    play(ours, "Here.", "/harm Ada 10")
    play(
        theirs,
        "There.",
        "/test Ada dex dice=17",
        "/harm Ada 5",
        "Wrong.",
        "/undo",
        "/end Gone. dice=3,1",
        author="Noor",
    )
    told, before = theirs.journal()[5:], sheets(ours)
    reply = ours.merge(theirs.path)
    assert (reply["result"], reply["added"]) == ("joined", 4)
    assert {"who": "Ada", "what": "hp", "ours": 2, "theirs": 8} in reply["differences"]
    assert sheets(ours) == before
    assert story(ours) == ["Shared.", "Here.", "There.", "Gone."]
    opening, *passage, closing = ours.journal()[7:]
    assert "another copy" in opening["text"] and "Noor" in opening["text"] and "another copy" in closing["text"]
    for key in ("text", "at", "author"):
        assert [entry[key] for entry in passage] == [entry[key] for entry in told]
    for format in ("markdown", "html", "lonelog"):
        assert re.search("Here.*Meanwhile.*There.*Gone.*meet again", ours.export(format, story_only=True), re.DOTALL)
    assert Campaign.restore(ours.backup()).journal() == ours.journal()


def test_a_preview_says_the_same_and_changes_nothing_and_a_merge_backs_up_first(ours, theirs, home):
    play(ours, "Here.")
    play(theirs, "There.", "/harm Ada 1")
    before = contents(home)
    preview = rfyd_json("merge", "Tale", theirs.path, "--preview")
    assert contents(home) == before
    assert "Ada, HP: 12 here, 11 in the other copy" in rfyd("merge", "Tale", theirs.path, "--preview").stdout
    assert rfyd_json("merge", "Tale", theirs.path) | {"text": ""} == preview | {"text": ""}
    [backup] = (home / "backups" / "Tale").glob("*-merge.backup")
    assert story(Campaign.restore(backup)) == ["Shared.", "Here."]


def test_one_undo_takes_a_join_back_and_the_file_can_then_be_merged_anew(ours, theirs):
    play(ours, "Here.")
    play(theirs, "There.", "/edit 3 Edited.", "/tick Debt 2", "/world genre=Noir", "/say Tea?")
    before = ours.journal(), sheets(ours)
    ours.merge(theirs.path)
    joined = ours.journal(), sheets(ours)
    assert ours.merge(theirs.path)["result"] == "ahead"
    for line, expected in (("/undo", before), ("/redo", joined), ("/undo", before)):
        play(ours, line)
        assert (ours.journal(), sheets(ours)) == expected
    assert ours.merge(theirs.path)["added"] == 3
    assert (story(ours), sheets(ours)) == (["Edited.", "Here.", "There."], joined[1])
    assert play(ours, "/talk")["text"].count("Tea?") == 1


def test_once_each_has_merged_the_other_both_are_the_same_and_either_can_take_a_difference(ours, theirs):
    play(ours, "Here.")
    theirs.play("There.", id="q1")
    play(theirs, "/harm Ada 4")
    ours.merge(theirs.path)
    back = theirs.merge(ours.path)
    assert (back["result"], back["added"]) == ("forward", 1)
    assert back["differences"] == [{"who": "Ada", "what": "hp", "ours": 8, "theirs": 12}]
    assert (theirs.journal(), sheets(theirs)) == (ours.journal(), sheets(ours))
    assert theirs.play("There.", id="q1")["text"] == "There." and story(theirs) == ["Shared.", "Here.", "There."]
    assert "warning" not in play(theirs, "/adopt 1")
    assert ada(theirs, "hp") == (8,)


def test_two_who_join_each_other_at_once_agree_after_one_more_exchange(ours, theirs, tmp_path):
    play(ours, "Here.", "/tick Debt")
    play(theirs, "There.", "/tick Debt 2")
    for turn in range(2):
        sent = [copy_of(each, tmp_path / f"{each.name}{turn}.rfyd").path for each in (ours, theirs)]
        ours.merge(sent[1])
        theirs.merge(sent[0])
    assert (ours.journal(), sheets(ours)) == (theirs.journal(), sheets(theirs))
    assert (sorted(story(ours)), ours.state()["threads"][0]["progress"]) == (["Here.", "Shared.", "There."], 3)


def test_threads_and_the_world_are_merged_three_ways(ours, theirs):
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


def test_a_later_edit_or_redo_of_theirs_reaches_the_passage(ours, theirs):
    play(ours, "Here.")
    play(theirs, "First.", "Second.", "/undo")
    ours.merge(theirs.path)
    play(theirs, "/redo", "/edit 6 First, anew.")
    assert ours.merge(theirs.path)["added"] == 1
    assert story(ours) == ["Shared.", "Here.", "First, anew.", "Second."]


def test_taking_a_difference_brings_along_what_it_needs(ours, theirs):
    play(ours, "Here.")
    play(theirs, "/harm Ada 99", "/die Ada", "/rename Ada Quill", "/ally Pip track=5", "/rule ties succeed")
    listed = [(each["who"], each["what"]) for each in ours.merge(theirs.path)["differences"]]
    assert listed == [("Ada", "name"), ("Ada", "hp"), ("Ada", "status"), ("Pip", "sheet"), ("House rules", "ties")]
    play(ours, "/adopt 2")
    assert ada(ours, "name", "hp", "status") == ("Ada", 0, "dead")
    with pytest.raises(Refusal, match=r"no open difference.*\(4\) Pip is only"):
        play(ours, "/adopt 3")
    play(ours, "/adopt all")
    assert sheets(ours) == sheets(theirs)
    assert "Pip" in play(ours, "/look Pip")["text"]
    with pytest.raises(NotAllowed, match="nothing to adopt"):
        play(ours, "/adopt all")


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
    monkeypatch.setattr("rfyd.campaign.copies.merging.join.JoinEnded", None)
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


def test_every_kind_of_event_can_be_carried(tmp_path):
    ours = Campaign.create("Tale", seed=1)
    theirs = copy_of(ours, tmp_path / "theirs.rfyd")
    for line in (ROOT / "tests/fixtures/every_event.txt").read_text(encoding="utf-8").splitlines():
        with suppress(Refusal):
            theirs.play(line)
    play(ours, "Here.")
    ours.merge(theirs.path)
    assert len(story(theirs)) > 5 and story(ours) == ["Here.", *story(theirs)]
    play(ours, "/adopt all")
    assert [each["name"] for each in ours.state()["characters"]] == [
        each["name"] for each in theirs.state()["characters"]
    ]
    ours.export("json", to=tmp_path / "joined.json")
    assert Campaign.restore(tmp_path / "joined.json").journal() == ours.journal()
    assert all(ours.export(format) for format in ("markdown", "html", "lonelog"))


MECHANICS = (
    *("/harm Ada 5", "/harm Ada 9", "/heal Ada 3", "/spare Ada A limp", "/die Ada", "/set Ada max_hp=20 hp=20"),
    *(
        "/ally Pip",
        "/hero Pip",
        "/monster Pip",
        "/rename Pip Wren",
        "/trait Ada item Mail armor=heavy",
        "/drop Ada Mail",
    ),
    *(
        "/tick Debt",
        "/tick Debt -1",
        "/thread Debt clock=2",
        "/forget thread=Debt",
        "/thread Debt",
        "/rename Debt Oath",
    ),
    *(
        "/npc Vane note=Sly",
        "/end",
        "/scene",
        "/conflict",
        "/settle",
        "/finish",
        "/say Tea?",
        "/adopt 1",
        "/adopt 2",
        "/adopt all",
    ),
)


def assert_possible(state):
    fighters = state["characters"] + state["monsters"]
    for group in (fighters, state["threads"], state["cast"]):
        assert len({each["name"].casefold() for each in group}) == len(group)
    for each in fighters:
        assert 0 <= each["hp"] <= each["max_hp"] and 0 <= each.get("ap", 0) <= each.get("max_ap", 0)
        assert (each["hp"] == 0) == (each["status"] in ("down", "dead", "beaten"))
        assert set(each.get("armor", ())) <= set(each.get("items", ()))
    assert all(0 <= thread["progress"] <= thread["clock"] for thread in state["threads"])


def words(campaign):
    return re.findall(r"W\d+", " ".join(story(campaign)))


@pytest.mark.parametrize("seed", range(4))
def test_three_copies_come_together_whatever_is_played_edited_undone_and_exchanged(ours, tmp_path, seed):
    """Each text is one new word. A word may go only if some player took it out of their own story."""
    copies = [ours, *(copy_of(ours, tmp_path / f"{name}.rfyd") for name in "bc")]
    chance, numbers = random.Random(seed), count()
    written, taken_out = set(), set()

    def exchange(campaign, other):
        before = set(words(campaign) + words(other))
        campaign.merge(other.path)
        assert before - taken_out <= set(words(campaign))
        assert campaign.merge(other.path)["result"] in ("same", "ahead")

    for _ in range(50):
        campaign, other = chance.sample(copies, 2)
        before, word = set(words(campaign)), f"W{next(numbers)}"
        told = [entry["number"] for entry in campaign.journal() if entry["story"]] or [0]
        edit, delete = f"/edit {chance.choice(told)} {word}", f"/delete {chance.choice(told)}"
        line = chance.choices(
            [word, edit, delete, "/undo", "/redo", chance.choice(MECHANICS), ""], [6, 2, 0.5, 3, 2, 6, 5]
        )[0]
        if line:
            with suppress(Refusal):
                campaign.play(line)
            written |= set(words(campaign))
            taken_out |= before - set(words(campaign))
        else:
            exchange(campaign, other)
        assert len(words(campaign)) == len(set(words(campaign)))
        assert_possible(campaign.state())

    for one, other in ((0, 1), (0, 2), (1, 0), (2, 0)):
        exchange(copies[one], copies[other])
    assert written - taken_out <= set(words(ours)) and len(words(ours)) == len(set(words(ours))) > 0
    for campaign in copies:
        assert (campaign.journal(), sheets(campaign)) == (ours.journal(), sheets(ours))
        assert_possible(campaign.state())
    assert sheets(Campaign.restore(ours.path)) == sheets(ours)
