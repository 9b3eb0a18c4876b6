"""The player says what a part of the file is, in at most three steps."""

# ruff: noqa: E501  (a sample file reads best on one line)

import pytest
from previews import brief, read
from program import rfyd, rfyd_json
from workbooks import workbook

from rfyd import Refusal
from rfyd.importing import NoTables

PROSE = "We met at dusk, and talked for hours.\n\n"
SKY = ["Sky 1d2: 1 Rain | 2 Fog"]
TWO = ["Beast 1d2: 1 Elk | 2 Boar", "Tree 1d2: 1 Ash | 2 Oak"]
BOOK = workbook({"Notes": [["Read me"], ["Made at dusk"]], "Lists": [["", "Sky"], ["x", "Rain"], ["y", "Fog"]]})
CASES = {
    "bullets among prose": ("x.md", PROSE + "Sky\n\n- Rain\n- Fog", ["table 5-6", "name 3"], SKY),
    "a list that Markdown numbers": ("x.md", PROSE + "1. Rain\n1. Fog\n\nSky", ["table 3-4", "name 6"], SKY),
    "weights by name": ("x.yaml", "size: big\nSky:\n  Rain: 1\n  Fog: 1", ["table /Sky"], SKY),
    "a table beside a chart": ("x.csv", "d2,Sky,,Wits,Bonus\n1,Rain,,3,-1\n2,Fog,,9,0", ["table A1:B3"], SKY),
    "a list in a code fence": ("x.md", "```js\nSky\nRain\nFog\n```", ["table 3-4", "name 2"], SKY),
    "a grid in a code fence": ("x.md", "```js\n| d2 | Sky |\n|--|--|\n| 1 | Rain |\n| 2 | Fog |\n```", ["table 2-5"], SKY),
    "a first line that is the name": ("x.txt", "Sky\nRain\nFog", ["name 1"], SKY),
    "a name that was selected with its table": ("x.txt", "Sky\nRain\nFog", ["table 1-3", "name 1"], SKY),
    "numbers before their results": ("x.txt", "Sky\n1\n2\nRain\nFog", ["table 4-5", "rolls 2-3", "name 1"], SKY),
    "columns with single spaces": ("x.txt", "d2 Beast Tree\n1 Elk Ash\n2 Boar Oak", ["columns 1-3"], TWO),
    "columns of a sheet": ("x.csv", "d2,Beast,Tree\n1,Elk,Ash\n2,Boar,Oak", ["columns 1-3"], TWO),
    "columns beside their rolls": ("x.csv", "Pips,Note,Beast,Tree\n1,a,Elk,Ash\n2,b,Boar,Oak", ["columns C1:D3", "rolls A"], TWO),
    "columns that are one result": ("Foe.csv", "d2,Beast,Tree\n1,Elk,Ash\n2,Boar,Oak", ["table 1-3"], ["Foe 1d2: 1 Elk — Ash | 2 Boar — Oak"]),
    "rolls that stand last": ("x.csv", "Turn,Sky,Pips\n1,Fog,2\n2,Rain,1", ["table B1:B3", "rolls C"], SKY),
    "rolls under a strange heading": ("x.csv", "Pips,Sky\n1,Rain\n2,Fog", ["rolls A2:A3"], SKY),
    "rolls along a row": ("x.csv", "Odds,Rain,Fog\nSky,1,2\nSea,2,1", ["table B1:C1", "rolls B2:C2", "name A2"], SKY),
    "two lists in one run": ("x.txt", "Beast\nElk\nBoar\nTree\nAsh\nOak", ["table 2-3", "name 1", "table 5-6", "name 4"], TWO),
    "cells of a workbook": ("x.xlsx", BOOK, ["table Lists!B2:B3", "name Lists!B1"], SKY),
    "a page on one line": ("x.html", "<p>It rains here, as a rule.</p><p>Sky</p><ul><li>Rain<li>Fog</ul>", ["table 3-4", "name 2"], SKY),
    "a branch by its path": ("x.json", '{"a": {"label": "Sky", "kinds": ["Rain", "Fog"], "n": 1}, "b": 2}', ["table /a/kinds", "name /a/label"], SKY),
    "a branch by its lines": ("x.yaml", "size: 2\nSky:\n- Rain\n- Fog", ["table 2-3"], SKY),
    "a field that holds the rolls": ("x.json", '{"Sky": [{"at": 2, "is": "Fog"}, {"at": 1, "is": "Rain"}]}', ["rolls /Sky/0/at"], SKY),
    "fields that are tables": ("x.json", '[{"Beast": "Elk", "Tree": "Ash"}, {"Beast": "Boar", "Tree": "Oak"}]', ["columns /"], TWO),
}  # fmt: skip


@pytest.mark.parametrize("case", CASES)
def test_what_is_pointed_at_is_read_so_and_ticked(case):
    file_name, text, steps, expected = CASES[case]
    preview = read(text, file_name, point="\n".join(steps))
    assert ticked(preview) == expected


WEATHER = ["Sky 1d6: 1-2 Rain | 3-5 Fog | 6 Snow"]
NOT_GUESSED = {
    "on its side": ("Sky.md", "|d6|1-2|3-5|6|\n|-|-|-|-|\n|Sky|Rain|Fog|Snow|", ["table B3:D3", "rolls B1:D1"], WEATHER),
    "on its side, with lone numbers": ("Sky.csv", "1,2\nRain,Fog", ["table 2", "rolls 1"], SKY),
    "numbers and text in one cell": ("x.csv", "Beast,Tree\n1. Elk,1. Ash\n2. Boar,2. Oak", ["table A1:A3", "table B1:B3"], TWO),
    "a fence around a paste": ("", "```csv\nSky,Weight\nRain,2\nFog,3.0E+00\nSnow,1\n```", ["table 2-5"], WEATHER),
    "an id before the rolls": ("x.csv", "id,d6,Sky\n1,1-2,Rain\n2,3-5,Fog\n3,6,Snow", ["table B1:C4"], WEATHER),
    "an index before two bounds": ("x.csv", ",min,max,Sky\n0,1,2,Rain\n1,3,5,Fog\n2,6,6,Snow", ["table B1:D4"], WEATHER),
    "side by side with single spaces": ("x.txt", "d2 Beast d2 Tree\n1 Elk 1 Ash\n2 Boar 2 Oak", ["columns 1-3"], TWO),
    "range columns with single spaces": ("Sky.txt", "1-2 1 Rain\n3-5 2 Fog\n6 3 Snow", [], None),
    "two lists whose numbers start again": ("x.md", "# Beast\n1. Elk\n2. Boar\n1. Ash\n2. Oak\n# Tree", ["table 2-3", "name 1", "table 4-5", "name 6"], TWO),
    "a list along a row": ("Sky.csv", "Rain,Fog,Snow", [], None),
    "a list with commas": ("Sky.txt", "Rain, Fog, Snow", [], None),
    "a range in three cells": ("x.csv", "d6,,,Sky\n1,-,2,Rain\n3,-,5,Fog\n6,,,Snow", [], None),
}  # fmt: skip


def ticked(preview):
    return [text for text, each in zip(brief(preview), preview.found, strict=True) if each.ticked]


@pytest.mark.parametrize("case", NOT_GUESSED)
def test_a_layout_that_is_not_guessed_ticks_nothing_wrong(case):
    file_name, text, steps, expected = NOT_GUESSED[case]
    try:
        preview = read(text, file_name)
    except NoTables as refusal:
        preview = refusal.preview
    assert all(each.endswith(WEATHER[0][3:]) for each in ticked(preview)), ticked(preview)
    if expected:
        assert ticked(read(text, file_name, point="\n".join(steps))) == expected


def test_a_doubt_about_json_names_a_path():
    (found,) = read('{"a":{"label":"Sky","kinds":["Rain","Fog"],"n":1},"b":2}', "x.json").found
    assert [doubt.message.partition(":")[0] for doubt in found.doubts] == ["/a/kinds/0"]


def test_a_list_that_was_pointed_at_is_no_longer_said_to_be_left_out():
    def said(point):
        note = f"{PROSE}- Rain\n- Fog\n\n{PROSE}- Elk\n- Boar"
        return [
            each.message.partition(" (")[2]
            for each in read(note, "x.md", point=point).choices
            if each.option == "lists"
        ]

    assert (said("table 3-4"), said("table 3-4\ntable 8-9")) == (["line 8)."], [])


def test_pointing_leaves_the_other_tables_as_they_were_read():
    preview = read("d2,Beast,,d6,Tree\n1,Elk,,1,Ash\n2,Boar,,2,Oak", "x.csv", point="table D2:E3\nname E1")
    assert brief(preview) == TWO


def test_what_a_replaced_table_held_besides_is_reported():
    preview = read("Rain\nFog\nHail\nSnow", "Sky.txt", point="table 1-2")
    assert (brief(preview), preview.strays) == (SKY, ["Lines 3 to 4: left out “Hail Snow”: not part of a table."])


def test_a_gap_is_still_a_doubt():
    assert not read("d6,Sky\n1-2,Rain\n6,Fog", "x.csv", point="table 1-3").found[0].ticked


@pytest.mark.parametrize(
    ("point", "cause"),
    [
        ("table", "no place"),
        ("table here or there", "no place"),
        ("table 9-12", "nothing at 9-12"),
        ("table 3-1", "nothing at 3-1"),
        ("table /rows", "nothing at /rows"),
        ("chair 1", "chair"),
        ("table 4-5\nrolls 2", "1 roll cannot be paired with 2 lines"),
        ("table 1\nname 1", "no rows"),
    ],
)
def test_a_step_that_means_nothing_is_refused_with_its_cause(point, cause):
    with pytest.raises(Refusal, match=cause):
        read("Sky\n1\n2\nRain\nFog", "x.txt", point=point)


def test_a_shell_shows_the_lines_and_takes_the_steps(home, tmp_path):
    (file := tmp_path / "x.md").write_text(PROSE + "Sky\n\n- Rain\n- Fog")
    assert "     5  Rain" in rfyd("tables", "preview", file, "--lines", own_process=True).stdout
    steps = ("--point", "table 5-6", "--point", "name 3")
    assert "+    5  Rain" in rfyd("tables", "preview", file, "--lines", *steps).stdout
    assert [table["key"] for table in rfyd_json("tables", "import", file, *steps)["tables"]] == ["x/Sky"]
