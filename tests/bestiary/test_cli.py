from pathlib import Path

from program import rfyd, rfyd_json

CAIRN = Path(__file__).parents[1] / "importing" / "statblocks" / "cairn.md"


def names():
    return [monster["name"] for monster in rfyd_json("bestiary", "list")["monsters"]]


def test_a_preview_shows_what_was_read_and_keeps_nothing(home):
    shown = rfyd("bestiary", "preview", "-", stdin=CAIRN.read_bytes()).stdout
    assert "Bog Child: HP 1d4, damage 1d4, DC 10\n  Line 11, read as Cairn: 2 HP; pinch (d4)\n" in shown
    assert not home.exists()


def test_a_script_replaces_a_monster_only_when_told_to():
    rfyd("bestiary", "add", "Kiln Hound", "--hp", "77", "--notes", "Mine.")
    for kept in (["Bog Child", "Kiln Hound (2)", "Moss Widow"], []):
        reply = rfyd_json("bestiary", "import", CAIRN)
        assert (sorted(reply["kept"]), reply["replaced"]) == (kept, [])
    mine = rfyd_json("bestiary", "show", "Kiln Hound")["monster"]
    assert (mine["hp"], mine["notes"]) == ("77", "Mine.")
    rfyd("bestiary", "remove", "Kiln Hound (2)")
    reply = rfyd_json("bestiary", "import", CAIRN, "--only", "hound", "--existing", "replace")
    assert reply["replaced"] == ["Kiln Hound"]
    assert names() == ["Bog Child", "Kiln Hound", "Moss Widow"]


def test_corrections_apply_to_one_chosen_monster():
    assert rfyd_json("bestiary", "import", CAIRN, "--hp", "9")["kind"] == "ambiguous"
    [hound] = rfyd_json("bestiary", "import", CAIRN, "--only", "hound", "--hp", "9", "--name", "Ember")["monsters"]
    assert (hound["name"], hound["hp"], hound["damage"], hound["read"]["hp"]) == ("Ember", "9", "1d10", "10 HP")
    assert names() == ["Ember"]


def test_a_monster_is_added_changed_shown_and_removed():
    rfyd("bestiary", "add", "Bridge", "Ogre", "--hp", "2d10", "--notes", "Takes tolls.")
    assert "already" in rfyd("bestiary", "add", "bridge ogre").stderr
    rfyd("bestiary", "edit", "ogre", "--dc", "15", "--name", "Toll Ogre")
    assert rfyd("bestiary", "show", "ogre").stdout == "Toll Ogre: HP 2d10, damage 1d4, DC 15\n  Takes tolls.\n"
    assert rfyd_json("bestiary", "remove", "toll ogre")["monster"]["dc"] == 15
    assert names() == []


def test_a_missing_or_oversized_file_is_refused(tmp_path):
    assert rfyd_json("bestiary", "import", tmp_path / "none.txt")["kind"] == "storage"
    assert "20 MB" in rfyd_json("bestiary", "import", "-", stdin=b"x" * 20_000_001)["error"]


def test_a_folder_of_notes_is_read_and_a_script_can_keep_both(tmp_path):
    (folder := tmp_path / "vault").mkdir()
    (folder / "Eel.md").write_text("```statblock\nac: 12\nhit_dice: 3\ndamage: 1d6\n```")
    (folder / "Shopping.md").write_text("Buy rope.")
    rfyd("bestiary", "add", "Eel")
    reply = rfyd_json("bestiary", "import", folder, "--existing", "both")
    assert (reply["kept"], reply["replaced"], names()) == (["Eel (2)"], [], ["Eel", "Eel (2)"])
    assert [warning[:21] for warning in reply["warnings"]] == ["Shopping.md: left out"]


GAZER = "Gazer\nAC 7, HD 2, Att 1 × gaze (sleep)\n".encode()
WOLF = b"\nWolf\nAC 7, HD 2, D 1d6\n"


def test_a_script_skips_a_doubtful_monster_and_says_so():
    shown = rfyd("bestiary", "import", "-", stdin=GAZER + WOLF).stdout
    assert "Gazer: HP 1d10, damage missing, DC 10" in shown
    assert "Left out as doubtful: Gazer." in shown
    assert "Gazer: Found no damage." in rfyd_json("bestiary", "import", "-", stdin=GAZER)["error"]
    assert names() == ["Wolf"]
    reply = rfyd_json("bestiary", "import", "-", "--doubtful", "keep", stdin=GAZER)
    assert reply["doubtful"] == [{"name": "Gazer", "reasons": ["Found no damage."]}]
    assert rfyd_json("bestiary", "show", "Gazer")["monster"]["damage"] == "1d4"


def test_giving_what_is_missing_settles_a_doubt():
    reply = rfyd_json("bestiary", "import", "-", "--damage", "1d8", "--name", "Eye", stdin=GAZER[6:])
    assert (reply["doubtful"], reply["kept"]) == ([], ["Eye"])
    assert rfyd_json("bestiary", "show", "Eye")["monster"]["damage"] == "1d8"
