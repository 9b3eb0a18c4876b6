import random

import pytest
from program import rfyd as program
from sample_pictures import plain

import rfyd
from rfyd import commands


def look(game, name):
    return game(f"/look {name}")["page"]


def test_a_page_is_lore_unless_stated_and_is_found_by_any_of_its_names(game):
    game('/page The Salt Accord notes="Signed in 1694" alias=Accord,"the old treaty"', "/page accord note=Broken")
    expected = {
        "name": "The Salt Accord",
        "kind": "lore",
        "notes": "Signed in 1694\nBroken",
        "aliases": ["Accord", "the old treaty"],
        "status": "active",
        "mentions": [],
    }
    assert [look(game, name) for name in ("the salt accord", "THE OLD TREATY", "Salt")] == [expected] * 3
    game.refuses("/look Sal Acord", "Did you mean The Salt Accord?")


def test_people_are_the_cast_and_a_misfiled_one_can_become_a_place(game):
    game("/npc Night Market notes=Damp", "/page Quill kind=person", "/faction Lamplighters")
    assert game.state["cast"] == [{"name": "Night Market", "notes": "Damp"}, {"name": "Quill", "notes": ""}]
    assert "Now a place" in game("/place night market")["text"]
    assert (game.state["cast"], look(game, "Night Market")["notes"]) == ([{"name": "Quill", "notes": ""}], "Damp")
    assert game("/pages")["text"] == "People: Quill\nPlaces: Night Market\nFactions: Lamplighters"


def test_a_new_page_beside_a_longer_name_says_so(game):
    game("/npc Captain Vane")
    assert "beside Captain Vane" in game("/npc Vane")["text"]
    assert [npc["name"] for npc in game.state["cast"]] == ["Captain Vane", "Vane"]


@pytest.mark.parametrize("kind", ["npc", "thread"])
def test_nothing_written_is_replaced_unseen(game, kind):
    def notes():
        return {each["name"]: each["notes"] for each in game.state["cast"] + game.state["threads"]}

    long = "x" * 700
    game(f"/{kind} Bell notes={long}")
    game.refuses(f"/{kind} bell notes=Mine seen=nothing", "already a")
    game(f"/{kind} bell notes=Mine seen=nothing existing=both", f"/{kind} bell notes=Ours seen=nothing existing=add")
    assert notes() == {"Bell": f"{long}\nOurs", "Bell 2": "Mine"}
    game.refuses(f"/{kind} Bell notes=Late seen=notes:2cf24dba", f"{long}\nOurs")
    game(f"/{kind} Bell notes=Late seen=notes:2cf24dba existing=both rename=Gong")
    assert notes() == {"Gong": f"{long}\nOurs\n\nLate", "Bell 2": "Mine"}


@pytest.mark.parametrize("kind", ["npc", "thread"])
def test_a_note_is_stored_and_printed_once(game, kind):
    replies = [game(f"/{kind} Bell note=line{number}")["text"] for number in range(20)]
    assert "line19" in replies[-1] and "line18" not in replies[-1]
    assert game.campaign.export("json").partition('"log"')[2].count("line0") == 1
    assert look(game, "Bell")["notes"].split() == [f"line{number}" for number in range(20)]


@pytest.mark.parametrize(
    ("text", "mentioned"),
    [
        ("We paid MOTHER QUILL’s price.", ["Mother Quill"]),
        ("*the crone* laughed", ["Mother Quill"]),
        ("Mother\nQuill waits.", ["Mother Quill"]),
        ("My mother. A quill and ink.", []),
        ("Two quills and a boat, by the cronelike tree.", []),
        ("[[mother quill|she]] nodded to Bo.", ["Mother Quill", "Bo"]),
        ("[[Nobody|Bo]] and `Bo` and https://example.test/Bo", []),
        ("Captain Vane, alone.", ["Captain Vane"]),
        ("Vane!", ["Vane"]),
        ("ZOE\u0308 ran.", ["Zoë"]),
        ("私は東京へ行く", ["東京"]),
        ("Ada asked who sank the Marigold, twice.", ["Ada", "Who sank the Marigold?"]),
    ],
)
def test_a_whole_name_in_prose_is_a_mention_even_before_the_page_exists(ada, text, mentioned):
    entry = ada(text)["entry"]
    people = ["Mother Quill", "Bo", "Captain Vane", "Vane", "Zoë", "東京"]
    ada(*(f"/npc {name}" for name in people), '/npc Mother Quill alias="the crone"', "/thread Who sank the Marigold?")
    found = {name: look(ada, name)["mentions"] for name in [*people, "Ada", "Who sank the Marigold?"]}
    assert {name: entries for name, entries in found.items() if entries} == {name: [entry] for name in mentioned}


def test_mentions_follow_edits_and_undo_and_leave_out_mechanics(ada):
    ada("/npc Quill", "/scene")
    first, second = ada("Quill came.")["entry"], ada("Rain.")["entry"]
    ada("/ask Is Quill lying?", f"/edit {second} Rain on Quill.", f"/delete {first}")
    sequel = ada("/end Quill left.")["entry"]
    assert look(ada, "Quill")["mentions"] == [second, sequel]
    ada("/undo", "/undo", "/undo")
    assert look(ada, "Quill")["mentions"] == [first]


def test_a_rename_keeps_every_mention_even_when_the_old_name_is_taken_again(ada):
    ada("/npc Vane", '/place Quay notes="Vane moors here, says Ada"')
    before = ada("Vane and Ada row out.")["entry"]
    ada("/rename Vane Grey Captain", "/rename Ada Wren")
    between = ada("They still call him Vane.")["entry"]
    assert look(ada, "Grey Captain")["mentions"] == [before, between]
    assert look(ada, "Wren")["mentions"] == [before]
    assert "Pages that mention it: Quay" in ada("/look Wren")["text"]
    ada("/npc Vane")
    after = ada("A new Vane.")["entry"]
    assert (look(ada, "Grey Captain")["mentions"], look(ada, "Vane")["mentions"]) == ([before], [between, after])


def test_a_page_is_in_another_but_never_in_itself(ada):
    ada("/place Old Town", "/place Night Market in=Old Town", "/page Brass key kind=thing in=Ada")
    assert "Here: Night Market" in ada("/look Old Town")["text"]
    assert "In: Ada" in ada("/look key")["text"]
    ada.refuses("/place Old Town in=Night Market", "cannot be in itself")
    ada.refuses("/place Dock in=Atlantis", "no page “Atlantis”")
    ada('/place Night Market in=""')
    assert "Here" not in ada("/look Old Town")["text"]


def test_pages_undo_to_any_depth_as_a_plain_model_says(game):
    chance, done, undone = random.Random(4), [{}], []
    for step in range(150):
        name, other, pages = *chance.sample("ABCD", 2), dict(done[-1])
        roll = chance.random()
        if roll < 0.25 and len(done) > 1:
            game("/undo")
            undone.append(done.pop())
        elif roll < 0.35 and undone:
            game("/redo")
            done.append(undone.pop())
        else:
            if name in pages and roll < 0.5:
                game(f"/forget npc={name}")
                del pages[name]
            elif name in pages and other not in pages and roll < 0.7:
                game(f"/rename {name} {other}")
                pages = {other if each == name else each: notes for each, notes in pages.items()}
            else:
                game(f"/npc {name} note=n{step}x")
                pages[name] = f"{pages.get(name, '')}\nn{step}x".strip()
            done.append(pages)
            undone.clear()
        assert game.state["cast"] == [{"name": name, "notes": notes} for name, notes in done[-1].items()]
    game.campaign.export("json", to=game.campaign.path.with_name("out.json"))
    assert rfyd.Campaign.restore(game.campaign.path.with_name("out.json")).state()["cast"] == game.state["cast"]


def test_interrupts_skip_the_gone_and_count_the_pinned_three_times(game):
    game("/npc Plain", "/npc Key pin=yes", "/npc Dead status=gone pin=yes")
    subjects = [game("/ask dice=0,0,1")["subject"] for _ in range(200)]
    assert set(subjects) == {"Plain", "Key"}
    assert 130 < subjects.count("Key") < 170  # 150 expected, give or take three standard deviations
    game("/npc Plain status=gone", "/npc Key status=gone")
    assert game("/ask dice=0,0,1")["needs_npc"]


def test_a_full_clock_asks_what_happens(game):
    game("/thread Tide clock=2")
    assert [game("/tick Tide")["text"].endswith("What happens?") for _ in range(2)] == [False, True]


def test_previously_is_made_of_the_players_own_words(ada):
    ada("/npc Quill", "/place Quay", "/thread Tide clock=4", "/tick Tide", "/scene location=Quay")
    starred = ada("Quill knew the tide would not wait.")["entry"]
    ada("/star", "/end We slept in the boat. dice=4", "/remind Ask about the ferryman")
    lines = ada("/recap")["text"].splitlines()
    assert lines[:2] == [
        "Scene 1: Quay. We slept in the boat.",
        f"Starred [{starred}]: Quill knew the tide would not wait.",
    ]
    assert lines[2].startswith("Still to work in: Remote Event.")
    assert lines[3:6] == ["Lately: Quill and Quay", "Clocks: Tide (1 of 4)", "Note to self: Ask about the ferryman"]
    ada.refuses(f"/star {starred}", "starred already")
    ada("/star remove=yes", "/remind", "/scene")
    assert not any(word in ada("/recap")["text"] for word in ("Starred", "Still to", "Note to self"))
    assert "ferryman" not in ada.campaign.export()


def test_search_ignores_case_accents_and_quotes_and_pages_to_the_oldest_match(game):
    zoe = game("Zoë said “never again”, on 東京 time.")["entry"]
    rain = [game(f"Rain {number}.")["entry"] for number in range(45)]
    game('/place Quay notes="Always rain"')

    def found(words):
        return [entry["number"] for entry in game(f"/search {words}")["entries"]]

    for words in ("zoe", "ZOË", '"never again"', "“again” zo", "'never again'", "東京", "ever sai", "e."):
        assert found(words) == [zoe], words
    assert found('"again never"') == found("zq") == found("zoe rain") == found('"') == []
    assert found("rain 1")[0] == rain[1]
    newest = found("rain")
    assert "Quay (place)" in game("/search rain")["text"]
    older = found(f"rain before={newest[0]}")
    assert (found(f"rain before={older[0]}") + older + newest)[:-1] == rain


PNG, GIF = plain("red"), plain("blue", "GIF")


def test_a_picture_goes_to_the_journal_or_a_page_and_never_replaces_one(ada, tmp_path):
    (tmp_path / "a.png").write_bytes(PNG)
    (tmp_path / "b.txt").write_bytes(GIF)
    assert program("attach", "Test", tmp_path / "a.png", "--caption", "The [old] quay").stdout == (
        "(Picture: The [old] quay)\n"
    )
    ada.campaign.attach(tmp_path / "a.png", page="ada")
    ada.campaign.attach(str(tmp_path / "b.txt"), page="Ada")
    text = ada("/look Ada")["text"]
    assert "Picture: with no caption" in text and "Notes: (A picture)" in text
    ada.refuses(commands.Page("Ada", picture="0" * 64), "no such picture")


@pytest.mark.parametrize(
    ("data", "page", "cause"),
    [
        (b'<svg xmlns="http://www.w3.org/2000/svg"/>', "", "PNG, JPEG, WebP or GIF"),
        (b"", "", "PNG, JPEG, WebP or GIF"),
        (b"RIFF\x04\x00\x00\x00WAVEfmt ", "", "PNG, JPEG, WebP or GIF"),
        (PNG + bytes(10 * 2**20), "", "10 MB"),
        (PNG, "Nobody", "no page"),
    ],
    ids=["svg", "empty", "sound", "large", "no page"],
)
def test_what_is_no_picture_is_refused_by_its_content(game, tmp_path, data, page, cause):
    (tmp_path / "a.png").write_bytes(data)
    before = game.campaign.export("json")
    with pytest.raises(rfyd.Refusal, match=cause):
        game.campaign.attach(tmp_path / "a.png", page=page)
    assert game.campaign.export("json") == before
