"""Words that were replaced, forgotten or deleted leave every story export and every screen."""

import zipfile

import pytest
from withdrawals import WITHDRAWALS, played

from rfyd import Campaign


def readings(tale, folder, scenes=""):
    """Everything that a reader is given, by where."""
    formats = ("markdown", "html", "lonelog", "forum", "bbcode")
    found = {format: tale.export(format, scenes=scenes, detail="all") for format in formats}
    tale.export("vault", to=folder / "vault.zip", scenes=scenes, detail="all")
    with zipfile.ZipFile(folder / "vault.zip") as vault:
        found["vault"] = "".join(vault.read(name).decode() for name in vault.namelist())
    return found | {line: str(tale.play(line)) for line in ("/journal 100", "/search secre", "/recap")}


def leaks(tale, folder, scenes=""):
    return [where for where, text in readings(tale, folder, scenes).items() if "SECRET" in text]


@pytest.mark.parametrize("lines", WITHDRAWALS.values(), ids=WITHDRAWALS)
def test_withdrawn_words_are_nowhere_and_an_undo_brings_them_back(lines, tmp_path):
    tale = played(*lines)
    assert leaks(tale, tmp_path) == []
    tale.play("/undo")
    assert {"markdown", "/journal 100", "/search secre"} <= set(leaks(tale, tmp_path))
    tale.play("/redo")
    assert leaks(tale, tmp_path) == []
    assert "SECRET" in tale.export("json")
    tale.export("json", to=tmp_path / "tale.json")
    assert leaks(Campaign.restore(tmp_path / "tale.json"), tmp_path) == []


@pytest.mark.parametrize("name", [name for name in WITHDRAWALS if name not in ("a passage", "a heading")])
def test_an_extract_leaves_out_what_a_later_scene_withdrew(name, tmp_path):
    *writing, withdrawal = WITHDRAWALS[name]
    assert leaks(played(*writing, "/end", "/scene", withdrawal), tmp_path, scenes="1") == []


def test_words_that_the_new_text_still_holds_stay_in_their_entry():
    tale = played("/npc Vane notes=Limps", '/npc Vane notes="Limps, and lies"', "/world genre=Pulp premise=Old")
    tale.play("/world premise=New")
    texts = [entry["text"] for entry in tale.play("/journal 4")["entries"]]
    assert texts == [
        "Vane joins the cast. Limps.",
        "Notes on Vane. Limps, and lies.",
        "The world. Genre: Pulp.",
        "The world. Premise: New.",
    ]


def test_notes_that_came_from_another_copy_are_withdrawn_too(tmp_path):
    tale = played("/npc Mole notes=Digs")
    tale.export("json", to=tmp_path / "sent.json")
    other = Campaign.restore(tmp_path / "sent.json")
    other.play("/npc Mole note=SECRET")
    tale.play("Rain.")
    other.export("json", to=tmp_path / "back.json")
    tale.merge(tmp_path / "back.json")
    assert "markdown" in leaks(tale, tmp_path)
    tale.play("/forget page=Mole")
    assert leaks(tale, tmp_path) == []


def test_each_player_has_a_note_to_self_of_their_own():
    tale = played("/remind Find the ferryman")
    tale.play("/remind Buy rope", author="Sam")
    notes = {player: tale.play("/recap", author=player)["text"] for player in ("", "sam", "Noor")}
    assert ["Find the ferryman" in text for text in notes.values()] == [True, False, False]
    assert ["Buy rope" in text for text in notes.values()] == [False, True, False]
    tale.play("/remind", author="Sam")
    assert "Note to self" not in tale.play("/recap", author="Sam")["text"]
    assert "Find the ferryman" in tale.play("/recap")["text"]
