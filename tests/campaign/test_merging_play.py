"""Two copies are played apart, and merge into one game."""

from datetime import UTC, datetime, timedelta
from itertools import count

import pytest
from copies import both_ways, copy_of, file_of, game_of, merge, play, story_of
from PIL import Image
from program import rfyd_json

from rfyd import Campaign, NotAllowed
from rfyd.campaign.story import applying

ADA = "/hero Ada tags=Climber items=Rope dice=4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,4,3"  # 12 HP
LOW_ROLLS = "dice=" + ",".join("1" * 18)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """A minute passes with each move, on every device."""
    minutes, start = count(), datetime(2030, 1, 1, tzinfo=UTC)
    monkeypatch.setattr(applying, "now", lambda: (start + timedelta(minutes=next(minutes))).isoformat())


@pytest.fixture
def a():
    campaign = Campaign.create("Tale", seed=1)
    play(campaign, ADA, "/rule recovery none", "Shared.", "/thread Debt clock=8 notes=Owed", "/npc Vane notes=Limps")
    return campaign


@pytest.fixture
def b(a):
    return copy_of(a)


def hero(campaign, *keys, at=0):
    return tuple(campaign.state()["characters"][at][key] for key in keys)


def notes(campaign, name):
    return campaign.play(f"/look {name}")["page"]["notes"]


def test_a_scene_on_each_device_for_four_days_all_count_in_the_order_played(a, b):
    places = [f"{device} {day}" for day in range(1, 5) for device in ("Laptop", "Phone")]
    for laptop, phone in zip(places[::2], places[1::2], strict=True):
        play(a, f'/scene location="{laptop}"', f"At {laptop}.", "/end")
        play(b, f'/scene location="{phone}"', f"At {phone}.", "/end")
        both_ways(a, b)
    for copy in (a, b):
        assert (copy.state()["scenes_completed"], *hero(copy, "scenes")) == (8, 8)
        headings = [entry["text"] for entry in copy.journal() if ": " in entry["text"][:9]]
        assert headings == [f"Scene {number}: {place}." for number, place in enumerate(places, 1)]
        assert "At Phone 2." in copy.export("markdown", scenes=4)
        assert "At Laptop 2." not in copy.export("markdown", scenes=4)


def test_an_undo_after_a_merge_takes_back_one_move_and_asks_if_it_was_made_elsewhere(a, b):
    play(a, "A writes.")
    play(b, "B writes.", "B writes more.")
    both_ways(a, b)
    with pytest.raises(NotAllowed, match="made in another copy"):
        a.play("/undo")
    a.play("/undo sure=yes")
    reply = merge(b, a)
    assert story_of(b) == ["Shared.", "A writes.", "B writes."]
    assert (reply["added"], reply["removed"]) == (0, 1)
    assert "Withdrawn there: “B writes more.”" in reply["text"]


def test_ticks_add_up_through_a_merge_in_each_direction(a, b):
    a.play("/tick Debt 2")
    b.play("/tick Debt 3")
    merge(a, b)
    b.play("/tick Debt 1")
    merge(b, a)
    assert b.state()["threads"][0]["progress"] == 6


def test_a_note_that_repeats_an_older_line_is_kept(a, b):
    a.play("/npc Vane note=Lies")
    b.play("/npc Vane note=Limps")
    both_ways(a, b)
    assert notes(a, "Vane") == "Limps\nLies\nLimps"


def test_a_new_hero_an_open_scene_and_a_fight_are_on_both(a, b):
    play(b, ADA.replace("Ada", "Bram"), "/scene location=Crypt", "/monster Ghoul hp=9", "/attack Bram dice=20,2")
    play(a, "A line.", "/scene location=Inn", "/monster Ghoul hp=3", "/end")
    both_ways(a, b)
    for state in (a.state(), b.state()):
        assert [each["name"] for each in state["characters"]] == ["Ada", "Bram"]
        assert (state["scene"]["number"], state["scene"]["location"]) == (2, "Crypt")
        assert [(each["name"], each["hp"]) for each in state["monsters"]] == [("Ghoul", 5)]


def test_things_harm_and_tags_add_up_and_nobody_is_felled(a, b):
    play(a, "/gain Ada Spoon count=2", "/harm Ada 7", "/trait Ada tag=Liar")
    play(b, "/gain Ada spoon", "/gain Ada Key", "/harm Ada 8", "/trait Ada tag=Boxer", "/trait Ada tag=liar")
    assert merge(a, b)["differences"] == []
    pack = [{"name": "Spoon", "count": 3}, {"name": "Key", "count": 1}]
    assert hero(a, "pack", "hp", "status", "tags") == (pack, 1, "active", ["Climber", "Liar", "Boxer"])


@pytest.mark.parametrize("a_levels_too", [False, True])
def test_a_scene_that_both_end_earns_one_level(a, a_levels_too):
    play(a, "/set Ada scenes=8", "/scene")
    b = copy_of(a)
    play(a, "/end Over here.", *[f"/levelup tag=Twice {LOW_ROLLS}"] * a_levels_too)
    play(b, "/end Over there.", f"/levelup tag=Once {LOW_ROLLS}")
    both_ways(a, b)
    assert hero(a, "level", "scenes", "tags") == (2, 0, ["Climber", "Twice" if a_levels_too else "Once"])
    assert story_of(a) == ["Shared.", "Over here.", "Over there."]
    with pytest.raises(NotAllowed, match="9 more scenes"):
        a.play("/levelup tag=Free")


@pytest.mark.parametrize("format", ["copy", "json"])
def test_what_one_withdrew_stays_withdrawn_when_the_other_edits_it_and_undoes_that(a, b, format):
    play(a, "/delete 3", "/forget npc=Vane", "/thread Debt notes=Paid")
    for line in ("/edit 3 Shared, more or less.", "/npc Vane note=Lies", "/thread Debt note=Twice"):
        play(b, line, "/undo")
    merge(a, b, format)
    merge(b, a, format)
    for copy in (a, b):
        assert (story_of(copy), copy.state()["cast"], copy.state()["threads"][0]["notes"]) == ([], [], "Paid")
        assert not any(word in copy.export("markdown") for word in ("Shared", "Limps", "Owed"))


def test_each_copy_rolls_its_own_dice(a, b):
    twin = copy_of(a, "json")
    assert len({each.play("/roll 20d100")["text"] for each in (a, b)}) == 2
    twin.play("Here.")
    both_ways(a, twin)
    assert len({each.play("/roll 20d100")["text"] for each in (a, twin)}) == 2


def test_a_text_that_both_rewrote_keeps_both(a, b):
    play(a, "/edit 3 Mine.", "/npc Vane notes=Tall", "/world premise=Thieves")
    play(b, "/edit 3 Yours.", "/npc Vane notes=Short", "/world premise=Priests", author="Sam")
    reply = merge(a, b)
    assert (story_of(a), notes(a, "Vane")) == (["Mine.\n\nYours."], "Tall\nShort")
    assert a.state()["world"]["premise"] == "Thieves\nPriests"
    assert [each["what"] for each in reply["differences"]] == ["Entry 3", "notes", "Premise"]
    assert "by the host on" in reply["text"] and "by Sam on" in reply["text"]
    assert "ours" not in reply["text"].replace("Yours", "") and "theirs" not in reply["text"]


def test_a_figure_that_both_set_goes_to_the_later_and_the_other_can_be_taken(a, b):
    b.play("/set Ada dex=9")
    play(a, "/set Ada dex=14")
    b.play("/rule ties succeed")
    [clash] = merge(a, b)["differences"]
    assert (clash["who"], clash["what"], clash["ours"], clash["theirs"]) == ("Ada", "DEX", 14, 9)
    assert hero(a, "abilities")[0]["dex"] == 14 and a.state()["rules"]["ties"] == "succeed"
    a.play("/adopt 1")
    both_ways(a, b)
    assert hero(b, "abilities")[0]["dex"] == 9
    with pytest.raises(NotAllowed, match="nothing to adopt"):
        b.play("/adopt 1")


@pytest.mark.parametrize(("last", "stands", "other"), [("buries", "dead", "active"), ("plays", "active", "dead")])
def test_a_burial_against_play_goes_to_the_later_and_the_other_can_be_taken(a, b, last, stands, other):
    play(a, "/harm Ada 12", *["/die Ada"] * (last == "plays"))
    b.play("/test str")
    if last == "buries":
        a.play("/die Ada")
    assert [each["what"] for each in merge(a, b)["differences"]] == ["life"]
    assert hero(a, "status") == (stands,)
    a.play("/adopt all")
    assert hero(a, "status") == (other,)


def test_where_both_left_a_scene_open_the_later_stays_open(a, b):
    a.play("/scene location=Inn")
    b.play("/scene location=Crypt")
    both_ways(a, b)
    assert [a.state()["scene"][key] for key in ("number", "location")] == [2, "Crypt"]
    play(a, "/end", "/scene")
    assert a.state()["scene"]["number"] == 3


def test_two_pages_of_one_name_and_kind_become_one_and_of_two_kinds_stay_two(a, b):
    play(a, "/npc Quill notes=Old alias=Mother", "/place Marigold notes=Wreck")
    play(b, "/npc quill notes=Sly alias=Aunt", "/npc Marigold notes=Cook", "/npc Marigold note=Sings")
    both_ways(a, b)
    page = a.play("/look Quill")["page"]
    assert (page["notes"], sorted(page["aliases"])) == ("Old\nSly", ["Aunt", "Mother"])
    assert (notes(a, "Marigold"), notes(a, "Marigold 2")) == ("Wreck", "Cook\nSings")


def test_aliases_come_and_go_one_by_one(a):
    a.play("/npc Vane aliases=Skipper,Captain")
    b = copy_of(a)
    a.play("/npc Vane aliases=Captain")
    b.play("/npc Vane alias=Isolde")
    both_ways(a, b)
    assert a.play("/look Vane")["page"]["aliases"] == ["Captain", "Isolde"]


def test_play_follows_a_rename_even_one_that_was_undone_meanwhile(a):
    a.play("/rename Ada Wren")
    b = copy_of(a)
    play(a, "/undo", "/rename Ada Quill", "/rename Vane Isolde")
    play(b, "/harm Wren 2", "/npc Vane note=Lies")
    merge(b, a)
    assert (hero(b, "name", "hp"), notes(b, "Isolde")) == (("Quill", 10), "Limps\nLies")


def test_a_die_that_both_narrated_keeps_both_sentences_and_costs_once(a):
    a.play("/conflict difficulty=normal danger=high dice=3,6")
    b = copy_of(a)
    a.play("/narrate 3 A slip.")
    play(b, "/narrate 3 A fall.", "/narrate 6 A leap.", "/finish")
    both_ways(a, b)
    assert (hero(a, "hp"), a.state()["conflict"]) == ((9,), None)
    assert story_of(a) == ["Shared.", "A slip.", "A fall.", "A leap."]


@pytest.mark.parametrize("forgets_first", [False, True])
def test_words_on_a_page_that_the_other_forgot_stay_in_the_journal_as_they_last_read(a, b, forgets_first):
    steps = [(a, ["/forget npc=Vane"]), (b, ["/npc Vane notes=Draft", "/npc Vane notes=Final"])]
    for copy, lines in steps if forgets_first else steps[::-1]:
        play(copy, *lines)
    merge(a, b, "json")
    assert (a.state()["cast"], story_of(a)) == ([], ["Shared.", "Final"])
    a.play(f"/delete {next(entry['number'] for entry in a.journal() if entry['story'] == 'Final')}")
    assert not any(word in a.export("copy") for word in ("Limps", "Draft", "Final"))


def test_a_copy_to_send_holds_nothing_that_was_taken_back(a, tmp_path):
    hashes = []
    for shade in (10, 200):
        Image.new("L", (8, 8), shade).save(tmp_path / "picture.png")
        a.attach(tmp_path / "picture.png")
        hashes.append(a.journal()[-1]["story"].partition("picture:")[2][:64])
    play(a, "/undo", "SECRET one", "/delete", "SECRET two", "/undo", "/ask SECRET three? odds=even")
    play(
        a,
        f"/edit {a.journal()[-1]['number']} Is it?",
        "/remind SECRET four",
        "/npc Mole notes=SECRET",
        "/forget npc=Mole",
    )
    play(a, "/scene purpose=SECRET", "/reframe purpose=Hide", "/assume SECRET five", "/assume replace=1 Tides lie")
    play(
        a, "/npc Vane alias=SECRET", "/npc Vane aliases=Skipper", "/rename Vane SECRET", "/undo", "/npc SECRET", "/undo"
    )
    rfyd_json("export", "Tale", "--format", "copy", "-o", tmp_path / "sent.json")
    sent = (tmp_path / "sent.json").read_text(encoding="utf-8")
    assert "SECRET" not in sent and [hash in sent for hash in hashes] == [True, False]
    assert game_of(Campaign.restore(tmp_path / "sent.json")) == game_of(a)
    whole = a.export("json")
    assert whole.count("SECRET") >= 10 and hashes[1] in whole


def test_a_copy_leaves_the_other_players_note_to_self_alone(a, b):
    b.play("/remind Mine")
    a.play("/remind Not yours")
    merge(b, a)
    assert "Note to self: Mine" in b.play("/recap")["text"]


def test_words_that_were_withheld_arrive_once_their_withdrawal_is_undone(a):
    play(a, "Second thoughts.", "/delete")
    b = copy_of(a)
    a.play("/undo")
    merge(b, a)
    assert story_of(b) == ["Shared.", "Second thoughts."]


def test_the_preview_names_what_will_arrive(a, b):
    play(b, "/scene location=Crypt", "/ally Pip", "/place Vault", "/delete 3", author="Sam")
    text = rfyd_json("merge", "Tale", file_of(b), "--preview")["text"]
    assert text.splitlines() == [
        "3 entries by Sam will arrive.",
        "Scenes: Scene 1: Crypt.",
        "New in the party: Pip.",
        "New pages: Vault.",
        "Withdrawn there: “Shared.”",
    ]
