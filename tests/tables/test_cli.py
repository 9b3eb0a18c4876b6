import os
import sys

import pytest
from program import ROOT, rfyd, rfyd_json

from rfyd.cli.tables import tables_command
from rfyd.importing.options import OPTIONS

SKY = "d6 Sky\n1-3 Rain\n4-5 [[1d4]] crows\n"


def test_preview_shows_tables_choices_and_warnings_and_stores_nothing(home):
    shown = rfyd_json("tables", "preview", "-", stdin=SKY)
    rows = [{"min": 1, "max": 3, "text": "Rain"}, {"min": 4, "max": 5, "text": "[[1d4]] crows"}]
    assert [(table["name"], table["die"], table["rows"]) for table in shown["tables"]] == [("Sky", "1d6", rows)]
    assert shown["warnings"] == ["Line 3: “Sky” has a gap: no row for 6."]
    assert "Otherwise, use --die 1d12." in rfyd("tables", "preview", stdin="2-6 Rain\n7-12 Fog").stdout
    assert not home.exists()


def test_a_table_is_imported_found_rolled_marked_and_removed(tmp_path):
    (tmp_path / "wilds.txt").write_text(SKY + "6 Sun")
    assert "Imported 1 table." in rfyd("tables", "import", tmp_path / "wilds.txt", "--licence", "CC0").stdout
    assert rfyd("tables", "roll", "sky", "--dice", "4,3").stdout == "Sky (1d6 = 4): 3 crows\n"
    assert rfyd_json("tables", "roll", "sky", "--dice", "4")["needs"]["die"] == "d4"
    assert rfyd_json("tables", "roll", "sky", "--seed", 7) == rfyd_json("tables", "roll", "sky", "--seed", 7)
    assert rfyd_json("tables", "favourite", "sky")["favourite"]
    assert rfyd_json("tables", "list")["tables"][0]["key"] == "wilds/Sky"
    assert "Source: wilds.txt\nLicence: CC0" in rfyd("tables", "show", "wilds/Sky").stdout
    assert rfyd_json("tables", "remove", "--collection", "wilds")["removed"] == ["wilds/Sky"]
    assert rfyd("tables", "show", "wilds/Sky").returncode == 1


def test_a_folder_is_imported_whole_or_not_at_all_and_its_notes_refer_to_each_other(tmp_path, home):
    vault = tmp_path / "vault"
    (vault / "deep").mkdir(parents=True)
    (vault / "Road.md").write_text("| dice: 1d2 | Result |\n|-|-|\n| 1-2 | `dice: [[Wood#^birds]]` |")
    (vault / "deep" / "Wood.md").write_text("# Wood\n- crow\n- wren\n\n^birds\n\n# Trees (d2)\n1. ash\n2. oak")
    (vault / "map.png").write_bytes(b"\x89PNG")
    (vault / "broken.json").write_text("{")
    assert "broken.json: The JSON is broken" in rfyd("tables", "import", vault).stderr
    assert not home.exists()
    (vault / "broken.json").unlink()
    assert [warning[:17] for warning in rfyd_json("tables", "import", vault)["warnings"]] == ["map.png: left out"]
    assert rfyd_json("tables", "roll", "Road", "--dice", "1,2")["text"] == "wren"
    assert len(rfyd_json("tables", "import", vault)["updated"]) == 3


def test_a_shown_table_imports_as_the_same_table():
    before = rfyd_json("tables", "show", "Location")
    (after,) = rfyd_json("tables", "preview", stdin=rfyd("tables", "show", "Location", "--markdown").stdout)["tables"]
    assert after | {"ok": True, "starter": True} == before


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in editor is a shell script")
def test_an_edit_is_saved_and_a_broken_one_is_kept_for_mending(tmp_path, home):
    def edit(change):
        (tmp_path / "editor").write_text(f'#!/bin/sh\nsed \'{change}\' "$1" > "$1.new" && mv "$1.new" "$1"')
        (tmp_path / "editor").chmod(0o755)
        return rfyd("tables", "edit", "Sky", env=os.environ | {"VISUAL": str(tmp_path / "editor")})

    rfyd("tables", "import", "--doubtful", "keep", stdin=SKY)
    assert "no row for 6" in edit("s/Rain/Sleet/").stdout
    assert "Line 11" in edit("s/| 1-3 | Sleet/| one | Frogs/").stderr
    mended = (home / "unsaved table.md").read_text().replace("one", "1-3")
    assert rfyd_json("tables", "edit", "Sky", "--from", "-", stdin=mended)["rows"][0]["text"] == "Frogs"


def test_a_table_cannot_drive_the_terminal():
    text = '{"name": "\\u001b]0;x", "results": [{"range": [1, 1], "text": "\\u001b[2J&#27;"}]}'
    done = rfyd("tables", "preview", stdin=text)
    assert (done.returncode, "[2J" in done.stdout, "\x1b" in done.stdout) == (0, True, False)


def test_a_missing_file_is_refused_by_name():
    assert "nowhere.csv: No such file" in rfyd_json("tables", "import", "nowhere.csv")["error"]


def test_the_manual_names_every_command_and_option():
    manual = "".join((ROOT / "docs" / page).read_text(encoding="utf-8") for page in ("tables.md", "importing.md"))
    named = [f"rfyd tables {name}" for name in tables_command.commands] + [f"--{option.name}" for option in OPTIONS]
    assert [each for each in named if each not in manual] == []


def test_a_script_skips_the_doubtful_and_says_so():
    both = "d2 Birds\n1 Crow\n2 Wren\n\n" + SKY
    assert rfyd("tables", "preview", stdin=both).stdout.count("Doubtful: Pasted/Sky\n  Line 7: “Sky” has a gap") == 1
    reply = rfyd_json("tables", "import", stdin=both)
    assert ([table["key"] for table in reply["tables"]], reply["skipped"]) == (["Pasted/Birds"], ["Pasted/Sky"])
    assert [each["key"] for each in reply["doubtful"]] == ["Pasted/Sky"]
    assert "Every table here is doubtful" in rfyd("tables", "import", stdin=SKY).stderr
    assert "Left out as doubtful: Sky" in rfyd("tables", "import", stdin=both).stdout
    assert rfyd_json("tables", "import", "--doubtful", "keep", stdin=both)["skipped"] == []


def test_a_table_keeps_its_parents_name_though_its_namesake_is_skipped():
    text = '{"wood": {"day": ["Elk", "Boar"]}, "swamp": {"day": {"1-3": "Frog", "4-6": "Heron"}}}'
    assert [table["key"] for table in rfyd_json("tables", "import", stdin=text)["tables"]] == ["Pasted/swamp/day"]


def test_a_script_keeps_both_of_two_similar_pastes_unless_it_says_to_replace():
    rfyd("tables", "import", stdin="Oracle\n1-3 No\n4-6 Yes")
    assert "would drop “1-3 No”" in rfyd("tables", "preview", stdin="Oracle\n1-2 No\n3-6 Yes").stdout
    assert rfyd_json("tables", "import", stdin="Oracle\n1-2 No\n3-6 Yes")["beside"] == ["Pasted/Oracle"]
    replaced = rfyd_json("tables", "import", "--existing", "replace", stdin="Oracle\n1 No\n2-6 Yes")
    assert (replaced["updated"], replaced["beside"]) == (["Pasted/Oracle"], [])


def test_removing_a_table_names_what_it_breaks():
    rfyd("tables", "edit", "--from", "-", stdin="## Sky\n| d1 | Result |\n|---|---|\n| 1 | Rain |")
    rfyd("tables", "edit", "--from", "-", stdin="## Road\n| d1 | Result |\n|---|---|\n| 1 | [[Sky|rain]] |")
    assert rfyd_json("tables", "remove", "Sky")["warnings"] == ["“My tables/Road” can no longer roll on it."]


def test_tables_can_be_split_in_the_editor_before_they_are_stored(monkeypatch):
    monkeypatch.setattr(
        "click.edit",
        lambda text, **_: text.replace("Result", "Beast | Tree").replace("k A", "k | A").replace("r O", "r | O"),
    )
    stored = rfyd_json("tables", "import", "--edit", stdin="Wood\n1 Elk Ash\n2 Boar Oak")["tables"]
    assert {table["key"]: [row["text"] for row in table["rows"]] for table in stored} == {
        "Pasted/Beast": ["Elk", "Boar"],
        "Pasted/Tree": ["Ash", "Oak"],
    }


def test_a_script_replaces_a_table_from_the_same_path_only_when_told_to(tmp_path):
    def imported(text, *options):
        (tmp_path / "wilds.txt").write_text(text)
        reply = rfyd_json("tables", "import", tmp_path / "wilds.txt", *options)
        return [table["key"] for table in reply["tables"]], reply["removed"], reply["beside"]

    imported("d2 Sky\n1 Rain\n2 Fog\n\nd2 Birds\n1 Crow\n2 Wren")
    assert imported("Sky\n1 Comet\n2 Moon") == (["wilds (2)/Sky"], [], ["wilds/Sky", "wilds/Birds"])
    assert imported("Sky\n1 Comet\n2 Moon") == (["wilds (2)/Sky"], [], [])
    assert imported("Sky\n1 Comet\n2 Sun", "--existing", "replace") == (["wilds (2)/Sky"], [], [])
    for key, row in (("wilds/Sky", "Fog"), ("wilds/Birds", "Wren"), ("wilds (2)/Sky", "Sun")):
        assert row in rfyd("tables", "show", key).stdout
