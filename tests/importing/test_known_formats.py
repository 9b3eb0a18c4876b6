"""Each tool's own format gives what that tool would roll, or says that it cannot."""

# ruff: noqa: E501  (a sample file reads best on one line)

import json
from pathlib import Path

import pytest
from previews import brief, read

from rfyd.dice import Dice
from rfyd.importing.shelving import shelve
from rfyd.tables.rolling import roll_table
from rfyd.tables.shelf import Shelf


def mythic(*entries, **table):
    return json.dumps({"id": "sky", "displayName": "Sky", "entries": entries, **table})


RAIN, FOG = {"range": [1, 3], "result": "Rain"}, {"range": [4, 6], "result": "Fog"}
FILES = {
    "GME Adventures' second list": ("x.json", '{"id": "sky_words", "entries": ["a", "b"], "entries2": ["c"]}', ["Sky words 1 1d2: 1 a | 2 b", "Sky words 2 1d1: 1 c"]),
    "Mythic: a description, a disabled entry": ("x.json", mythic(RAIN | {"description": "cold"}, FOG, {"range": [0, 0], "result": "Ash"}, rangeEnd=6), ["Sky 1d6: 1-3 Rain — cold | 4-6 Fog | Ash"]),
    "Mythic: weights beat ranges": ("x.json", mythic(RAIN | {"weight": 4}, FOG), ["Sky 1d5: 1-4 Rain | 5 Fog"]),
    "Mythic: its own dice": ("x.json", mythic({"range": [2, 12], "result": "Rain"}, baseDice="2d6"), ["Sky 2d6: 2-12 Rain"]),
    "Mythic: a range from 2 is flat": ("x.json", mythic({"range": [2, 12], "result": "Rain"}, rangeStart=2, rangeEnd=12), ["Sky 1d11 + 1: 2-12 Rain"]),
    "Mythic: several, linked": ("x.json", '{"tables": [' + mythic(RAIN | {"entryRollOn": ["bird"]}) + ', {"id": "bird", "entries": [{"range": [1, 1], "result": "Crow"}]}]}', ["Sky 1d3: 1-3 Rain ([[bird|Bird]])", "Bird 1d1: 1 Crow"]),
    "Hex Describe: a comment after the name": ("x.txt", ";sky # by day\n2,Rain\n1,Comet", ["sky 1d3: 1-2 Rain | 3 Comet"]),
    "Perchance: odds after a space": ("x.txt", "sky\n  Rain ^2\n  Fog\nbird\n  Crow ^0.5\n  Owl", ["sky 1d3: 1-2 Rain | 3 Fog", "bird 1d3: 1 Crow | 2-3 Owl"]),
    "Mythic CSV": ("Sky.csv", "range_start,range_end,result,tags\n1,3,Rain,wet\n4,6,Fog,", ["Sky 1d6: 1-3 Rain | 4-6 Fog"]),
    "Mythic PSV": ("Sky.psv", "table_type: meaning-table\n2|Rain|cold\n3|Fog\n7|Ash", ["Sky 1d7: 1-2 Rain — cold | 3 Fog | 4-7 Ash"]),
    "Mythic TXT": ("Sky.txt", "Rain\nFog\ntable_type: event-focus", ["Sky 1d2: 1 Rain | 2 Fog"]),
    "Solo RPG Toolkit: templates": ("Meet.md", "---\ncommon ^2: {name} has {a} {Load}\ntwo x2: '{name}'\n---\n## Names\nAda !2\n## Load\nmap", ["Meet 1d3: 1-2 [[Names]] has a(n) [[Load]] | 3 [[Names]]\n[[Names]]", "Names 1d2: 1-2 Ada", "Load 1d1: 1 map", "Meet (all sections) 1d3: 1-2 Ada | 3 map"]),
    "Solo RPG Toolkit: weights alone": ("Sky.md", "Rain ^3\nFog", ["Sky 1d4: 1-3 Rain | 4 Fog"]),
    "Inspiration Pad: a lookup": ("x.ipt", "; the sky\nTable: Sky\nType: Lookup\nRoll: 2d6\nDefault: Fog\n2-5: Rain for {1d4} &\ndays\n12:Ash", ["Sky 2d6: 2-5 Rain for [[1d4]] days | 6-11 Fog | 12 Ash"]),
    "Inspiration Pad: counts, decks, filters": ("", "table: Haul\n[@{1d4} Fish >> implode]\n3:[!2 fish] \\[wet\\]\nEndTable:\nTable: Fish\neel // wet", ["Haul 1d4: 1 [[1d4 × Fish]] | 2-4 [[2 different × fish]] [wet]", "Fish 1d1: 1 eel"]),
    "Perchance": ("x.txt", "title = Pond // its name\noutput\n\t{2-5} [beast.titleCase]{s}^0.5\n\tnothing\nbeast\n  otter", ["title 1d1: 1 Pond", "output 1d3: 1 [[1d4 + 1]] [[beast]](s) | 2-3 nothing", "beast 1d1: 1 otter"]),
    "Hex Describe": ("x.txt", ";moor\n2,[1d6] [capitalize bird]s, calling\n;bird\n1,crow", ["moor 1d2: 1-2 [[1d6]] [[bird]]s, calling", "bird 1d1: 1 crow"]),
    "Roll20, in a note": ("x.md", "Paste this:\n```\n!import-table --Sky --show\n!import-table-item --Sky --<%%91%%><%%91%%>1d4]] crows --2 --https://example.org/a.png\n!import-table-item --Sky --[[1t[Sky]]] again --1 --\n```", ["Sky 1d3: 1-2 [[1d4]] crows | 3 [[Sky]] again"]),
    "Tracery": ("x.json", '{"origin": "#beast.a#", "beast": ["otter"]}', ["origin 1d1: 1 a(n) [[beast]]", "beast 1d1: 1 otter"]),
    "JSON with ranges": ("x.json", '{"tables": [{"title": "Sky", "dice": "2d6", "rows": [{"min": 2, "max": 6, "result": "Rain"}, {"roll": "7-12", "result": "Fog"}]}]}', ["Sky 2d6: 2-6 Rain | 7-12 Fog"]),
    "YAML with weights": ("x.yaml", "sky:\n- {text: Rain, weight: 3}\n- {text: Fog}", ["sky 1d4: 1-3 Rain | 4 Fog"]),
    "a JSON list": ("Sky.json", '["Rain", "Fog"]', ["Sky 1d2: 1 Rain | 2 Fog"]),
    "Dice Roller: faces from 3 to 5": ("x.md", "|`dice: 1d[3,5]`|Sky|\n|-|-|\n|3-5|`dice: 2d[0,2]\\|noparen` `dice: 1d66%`|", ["Sky 1d3 + 2: 3-5 [[2d3 - 2]] [[d66]]"]),
    "Dice Roller: digits": ("x.md", "|dice: 1d48%|Sky|\n|-|-|\n|11-48|Rain|", ["Sky 1d4 * 10 + 1d8: 11-48 Rain"]),
    "an old Excel file": ("x.xls", (Path(__file__).with_name("examples") / "tides.xls").read_bytes(), ["Tides 1d4: 1-2 Ebb | 3 Flood | 4 Slack"]),
}  # fmt: skip


@pytest.mark.parametrize("form", FILES)
def test_a_known_format_is_read_by_its_own_rules(form):
    file_name, text, expected = FILES[form]
    preview = read(text, file_name)
    assert (brief(preview), preview.warnings, [each.doubts for each in preview.found if each.doubts]) == (
        expected,
        [],
        [],
    )


@pytest.mark.parametrize(
    ("file_name", "text", "written"),
    [
        ("x.ipt", "Table: Sky\n[|rain|fog]", "[|rain|fog]"),
        ("x.ipt", "Table: Sky\n{$wind} knots", "{$wind}"),
        ("x.ipt", "Table: Sky\n[@Sky >> left 2]", "[@Sky >> left 2]"),
        ("x.txt", "output\n  {rain|fog}", "{rain|fog}"),
        ("x.txt", ";sky\n1,[same wind]", "[same wind]"),
        ("x.json", '{"origin": ["[wind:#gale#] blows"]}', "[wind:#gale#]"),
        ("x.md", "---\nsky: '{Rain|Fog} and {Rain}'\n---\n# Rain\nwet", "{Rain|Fog}"),
        ("x.md", "|d1|Sky|\n|-|-|\n|1|`dice: 1d6 + wits`|", "1d6 + wits"),
        ("x.json", '{"name": "Sky", "results": [{"range": [1, 1], "text": "[[1d6 + @wits]]"}]}', "[[1d6 + @wits]]"),
    ],
)
def test_what_cannot_be_rolled_is_kept_as_text_and_unticks_its_table(file_name, text, written):
    found = read(text, file_name).found[0]
    assert written.strip("[]") in found.table.rows[0].text
    assert (found.ticked, f"“{written}” cannot be rolled" in found.doubts[0].message) == (False, True)


def test_hex_describe_rolls_an_entry_of_weight_0():
    preview = read(";sky\n2,Rain\n0,Comet", "x.txt")
    assert (brief(preview), "only once" in preview.warnings[0]) == (["sky 1d3: 1-2 Rain | 3 Comet"], True)


def rolled(home, preview, name, *faces):
    shelf, dice = Shelf(home), Dice(faces=faces)
    shelve(shelf, preview.tables)
    result = roll_table(shelf.find(name), dice, shelf)
    dice.finish()
    assert result.notes == ()
    return result.text


WOOD = "|Beast|Tree|Bird|\n|-|-|-|\n|Elk|Ash|Crow|\n|Boar|Oak|Wren|\n^wood"


@pytest.mark.parametrize(
    ("roller", "faces", "text"),
    [
        ("[[x^wood]]", [2], "Boar — Oak — Wren"),
        ("[[x#^wood]]\\|paren", [1], "Elk — Ash — Crow"),
        ("[[x^wood]]\\|noparen\\|Tree", [2], "Oak"),
        ("[[x^wood]]\\|Tree\\|nodice", [1], "Ash"),
        ("[[x^wood]]\\|xy", [2, 1], "Crow"),
        ("[[x^wood]]\\|xy", [1, 2], "Oak"),
        ("2[[x^wood]]\\|Bird", [1, 2], "Crow, Wren"),
    ],
)
def test_dice_roller_rolls_a_row_a_column_or_a_cell(home, roller, faces, text):
    preview = read(f"|d1|Find|\n|-|-|\n|1|`dice: {roller}`|\n\n{WOOD}", "x.md")
    assert (preview.warnings, rolled(home, preview, "Find", 1, *faces)) == ([], text)


def test_a_table_is_split_where_its_own_note_rolls_one_column():
    loot = "|Item|Cost|\n|-|-|\n|Rope|1|\n|Lamp|2|\n^loot"
    assert [table.name for table in read(loot, "x.md").tables] == ["x"]
    assert [table.name for table in read(f"`dice: [[x^loot]]|Item`\n\n{loot}", "x.md").tables] == ["Item", "Cost"]
    joined = read(f"|d1|Find|\n|-|-|\n|1|`dice: [[x^loot]]\\|Item`|\n\n{loot}", "x.md", columns="joined")
    assert "“x^loot/Item”, which this import lacks" in joined.warnings[0]


@pytest.mark.parametrize(
    ("duplicates", "faces", "text"),
    [({}, [3, 1, 1, 3, 2], "elk; boar"), ({"duplicates": "keep"}, [3, 1, 1], "elk; elk")],
)
def test_datasworn_rerolls_a_duplicate_unless_told_to_keep_it(home, duplicates, faces, text):
    rows = [{"min": at, "max": at, "text": each} for at, each in enumerate(["elk", "boar", "Roll twice"], 1)]
    rows[2]["oracle_rolls"] = [{"oracle": None, "number_of_rolls": 2, **duplicates}]
    package = json.dumps({"_id": "wood", "oracles": {"beast": {"name": "Beast", "dice": "1d3", "rows": rows}}})
    assert rolled(home, read(package, "x.json"), "Beast", *faces) == f"Roll twice: {text}"


@pytest.mark.parametrize(
    ("formula", "ranges", "die", "faces", "text"),
    [
        ("1d6", [[1, 2], [5, 5]], "1d6", [3, 6, 4, 5], "5"),
        ("2d6", [[2, 6], [8, 12]], "2d6", [3, 4, 1, 1], "2"),
        ("1d6x", [[1, 5], [7, 11]], "1d6!", [6, 2], "7"),
        ("1d6x>=6", [[1, 5], [7, 11]], "1d6!", [6, 6, 1, 3], "1"),
        ("1d20min5", [[5, 5], [6, 20]], "1d20min5", [2], "5"),
        ("1d6r1", [[1, 1], [2, 6]], "1d6ro1", [1, 1], "1"),
    ],
)
def test_foundrys_formulas_and_gaps_roll_as_they_do_there(home, formula, ranges, die, faces, text):
    results = [{"range": each, "text": str(each[0])} for each in ranges]
    preview = read(json.dumps({"name": "Sky", "formula": formula, "results": results}), "x.json")
    assert (preview.tables[0].die, preview.found[0].doubts, rolled(home, preview, "Sky", *faces)) == (die, (), text)


def test_a_foundry_die_that_explodes_on_another_face_is_not_read_as_a_product():
    (found,) = read('{"name": "Sky", "formula": "1d6x5", "results": [{"range": [1, 6], "text": "a"}]}', "x.json").found
    assert (found.table.die, found.ticked) == ("1d6", False)


@pytest.mark.parametrize(
    ("file_name", "text"),
    [("x.json", '{"sky": ["Rain", "Fog"], "sea": []}'), ("x.txt", ";sky\n2,Rain\n;sea"), ("x.ipt", "Table: sky\nRain\nTable: sea\n0:Calm")],
)  # fmt: skip
def test_a_weighted_list_with_nothing_to_roll_gets_a_warning(file_name, text):
    assert read(text, file_name).warnings == ["Left out “sea”: it has no row to roll."]
