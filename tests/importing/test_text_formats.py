"""Each form that people save a table in, and the exact table that it must give."""

# ruff: noqa: E501  (a sample file reads best on one line)

import pytest
from previews import brief, read

from rfyd.errors import Refusal


def besides_missing_tables(reading):
    return [warning for warning in reading.warnings if "which this import lacks" not in warning]


WEATHER = "Weather 1d6: 1-2 Rain | 3-5 Fog | 6 Snow"
LISTED = "Weather 1d3: 1 Rain | 2 Fog | 3 Snow"

SAME_TABLE = {
    "a Markdown table": ("x.md", "# Weather\n\n| d6 | Result |\n|---|---|\n| 1-2 | Rain |\n| 3-5 | Fog |\n| 6 | Snow |"),
    "no outer pipes": ("x.md", "Weather\n=======\n\nRoll | Result\n:-:|---\n1–2 | Rain\n3—5 | Fog\n6 | Snow"),
    "an empty header, bold numbers": ("x.md", "| | |\n|-|-|\n|**d6**|**Weather**|\n|**1-2**|Rain|\n|**3--5**|Fog|\n|**6**|Snow|"),
    "no header": ("Weather.md", "| 1-2 | Rain |\n|---|---|\n| 3-5 | Fog |\n| 6 | Snow |"),
    "no rule": ("Weather.md", "| 1-2 | Rain |\n| 3-5 | Fog |\n| 6 | Snow |"),
    "empty lines in a table": ("x.md", "| d6 | Weather |\n\n|---|---|\n\n| 1-2 | Rain |\n\n| 3-5 | Fog |\n\n| 6 | Snow |"),
    "a callout": ("x.md", "> [!note] Weather\n> | d6 | Result |\n> |-|-|\n> | 1-2 | Rain |\n> | 3-5 | Fog |\n> | 6 | Snow |"),
    "a bold caption": ("x.md", "# Book\n\n**Weather**\n\n|d6|Result|\n|-|-|\n|1-2|Rain|\n|3-5|Fog|\n|6|Snow|"),
    "a die in the heading": ("x.md", "## Weather (d6)\n\n- 1-2: Rain\n- 3-5: Fog\n- 6: Snow"),
    "bold bullets": ("x.md", "## Weather\n\n* **1-2** Rain\n* **3-5** Fog\n* **6** Snow"),
    "ranges in a paragraph": ("x.md", "## Weather\n\nRoll each dawn.\n\n1-2. Rain\n3-5. Fog\n6. Snow\n\nIt lasts all day."),
    "Iron Vault": ("x.md", "---\nname: Weather\n---\n| dice: 1d6 | Result |\n|-|-|\n|1-2|Rain|\n|3-5|Fog|\n|6-6|Snow|"),
    "HTML in Markdown": ("x.md", "# Weather\n<table>\n<tr><th>d6<th>Result\n<tr><td>1-2<td>Rain<tr><td>3&ndash;5<td><p>Fog</p><tr><td>6<td>Snow</table>"),
    "a saved page": ("x.html", "<html><script>1 a</script><h2>Weather</h2><table><tr><td>1-2</td><td><b>Rain</b></td></tr><tr><td>3-5</td><td>Fog</td></tr><tr><td>6</td><td>Snow</td></tr></table>"),
    "CSV": ("x.csv", "d6,Weather\n1-2,Rain\n3-5,Fog\n6,Snow\n"),
    "semicolons, a title, empty rows": ("x.csv", "Weather;;\r\n;;\r\nRoll;Result;\r\n01-02;Rain;\r\n;;\r\n03-05;Fog;\r\n06;Snow;\r\n"),
    "Excel's hint": ("Weather.csv", 'sep=;\n"1-2";"Rain"\n"3-5";"Fog"\n"6";"Snow"'),
    "an empty first column": ("x.csv", ",,\n,d6,Weather\n,1-2,Rain\n,3-5,Fog\n,6,Snow"),
    "numbers last": ("x.csv", "Weather,Roll\nRain,1-2\nFog,3-5\nSnow,6"),
    "two bounds": ("x.csv", "min,max,Weather\n1,2,Rain\n3,5,Fog\n6,6,Snow"),
    "two bounds, no header": ("Weather.csv", "1,2,Rain\n3,5,Fog\n6,6,Snow"),
    "two bounds, last": ("x.csv", "Weather,From,To\nRain,1,2\nFog,3,5\nSnow,6,"),
    "weights": ("x.csv", "Weight,Weather\n2,Rain\n3,Fog\n1,Snow"),
    "weights last": ("x.csv", "Weather,weight\nRain,2\nFog,3\nSnow,1"),
    "weights and an index": ("x.csv", "#,Weather,weight\n1,Rain,2\n2,Fog,3\n3,Snow,1"),
    "decimal weights": ("x.csv", "Weather;Weight\nRain;1\nFog;1,5\nSnow;0,5"),
    "rows out of order": ("x.csv", "d6,Weather\n6,Snow\n3-5,Fog\n1-2,Rain"),
    "a modifier in the header": ("Weather.csv", "d6 + Luck,Result\n1-2,Rain\n3-5,Fog\n6,Snow"),
    "dashes with no spaces": ("Weather.txt", "1-2-Rain\n3-5-Fog\n6-Snow"),
    "a terminal's colours": ("Weather.txt", "\x1b[32m1-2 Rain\x1b[0m\n3-5 Fog\n6 Snow" + " " * 300),
    "tabs": ("", "d6\tWeather\n1-2\tRain\n3-5\tFog\n6\tSnow\n\t\n"),
    "pipes": ("Weather.txt", "1-2 | Rain\n3-5 | Fog\n6 | Snow"),
    "one column of whole rows": ("Weather.csv", "1-2 Rain\n3-5 Fog\n6 Snow"),
    "a paste": ("", "d6 Weather\n1-2 Rain\n3-5 Fog\n6 Snow"),
    "a title and a header": ("", "Weather\nd6   Result\n1 - 2   Rain\n3 to 5  Fog\n6       Snow"),
    "punctuation": ("", "Weather (1d6):\n(1−2) Rain\n3‑5: Fog\n6 - Snow"),
    "lists of numbers": ("", "Weather\n1, 2 Rain\n3,4,5 Fog\n6 Snow"),
    "numbers on their own lines": ("", "d6\nWeather\n1-2\nRain\n\n3-5\nFog\n\n6\nSnow\n"),
    "all on one line": ("Weather.txt", "1-2 Rain, 3-5 Fog, 6 Snow"),
    "a title marked with a hash": ("x.tsv", "#Weather\nd6\tResult\n1-2\tRain\n3-5\tFog\n6\tSnow"),
    "a roll button under the caption": ("x.md", "**Weather**\n\n`dice: [](x.md#^w)`\n\n|d6|It is...|\n|-|-|\n|1-2|Rain|\n|3-5|Fog|\n|6|Snow|\n^w"),
    "ranges in other words": ("Weather.csv", "1 bis 2;Rain\n3 à 5;Fog\nNat 6;Snow"),
    "chances in six": ("x.md", "|Weather|Chance|\n|-|-|\n|Rain|1 in 3|\n|Fog|3-in-6|\n|Snow|1 in 6|"),
    "numbers that touch their text": ("", "Weather\n1-2Rain\n3-5Fog\n6Snow"),
    "numbers at the end of each line": ("", "Weather\nRain 1-2\nFog ..... 3–5\nSnow (6)"),
    "pictures of dice": ("", "Weather\n⚀-⚁ Rain\n⚂-⚄ Fog\n⚅ Snow"),
    "a highlight": ("x.md", "|d6|Weather|\n|-|-|\n|1-2|==Rain==|\n|3-5|Fog|\n|6|Snow|"),
    "comments and footnotes": ("x.md", "|d6|Weather|\n|-|-|\n|1-2|Rain %%too often?%%|\n%%\n|3|Hail|\n%%\n|3-5<sup>1</sup>|Fog[^a]|\n|6†|Snow^[in winter] <!-- x -->|\n\n[^a]: Thick."),
    "a PDF's hyphen": ("", "d6 Weather\n1-2 Rain\n3-5 Fog\n6 Sn\x02ow" + "\n" * 200),
    "open ends": ("", "d6 Weather\n2 or less Rain\n3-5 Fog\n6+ Snow"),
    "Windows-1252": ("", "d6 Weather\r\n1–2 Rain\r\n3–5 Fog\r\n6 Snow".encode("cp1252")),
    "UTF-16": ("x.txt", "d6\tWeather\r\n1–2\tRain\r\n3–5\tFog\r\n6\tSnow".encode("utf-16")),
    "a byte order mark, CR line ends": ("x.csv", "d6,Weather\r1-2,Rain\r3-5,Fog\r6,Snow".encode("utf-8-sig")),
}  # fmt: skip


@pytest.mark.parametrize("form", SAME_TABLE)
def test_every_form_gives_the_same_table_with_no_warning(form):
    file_name, text = SAME_TABLE[form]
    reading = read(text, file_name)
    assert (brief(reading), reading.warnings) == ([WEATHER], [])


SAME_LIST = {
    "lines": ("Weather.txt", "Rain\nFog\nSnow\n"),
    "spaced lines": ("Weather.txt", "Rain\n\nFog\n\nSnow\n"),
    "a heading": ("", "Weather:\nRain\nFog\nSnow"),
    "a title apart": ("", "Weather\n\nRain\nFog\nSnow"),
    "bullets": ("", "Weather\n• Rain\n• Fog\n• Snow"),
    "one column": ("Weather.csv", 'Rain\n"Fog"\nSnow'),
    "Markdown bullets": ("x.md", "# Weather\n- Rain\n- Fog\n- Snow"),
    "a bare note": ("Weather.md", "# Weather\nRain\nFog\nSnow"),
    "Markdown numbers": ("x.md", "# Weather\n1. Rain\n\n2. Fog\n\n3. Snow"),
    "lazy numbers": ("x.md", "# Weather\n1. Rain\n1. Fog\n1. Snow"),
    "a table of one column": ("x.md", "| Weather |\n|---|\n| Rain |\n| Fog |\n| Snow |"),
    "one line of numbers": ("Weather.txt", "1. Rain 2. Fog 3. Snow"),
    "a page's list": ("x.html", "<h1>Weather</h1><ol><li>Rain<li><p>Fog</p></li><li>Snow</ol>"),
    "a spreadsheet's floats": ("x.csv", "Roll,Weather\n1.0,Rain\n2.0,Fog\n3.0,Snow"),
}


@pytest.mark.parametrize("form", SAME_LIST)
def test_every_form_of_a_list_gives_each_entry_one_face(form):
    file_name, text = SAME_LIST[form]
    reading = read(text, file_name)
    assert (brief(reading), reading.warnings) == ([LISTED], [])


@pytest.mark.parametrize("sign", [" ", "\t", " | "])
@pytest.mark.parametrize(
    ("keys", "die", "spans"),
    [
        ("2 3-11 12", "2d6", "2 3-11 12"),
        ("3-8 9-12 13-18", "3d6", "3-8 9-12 13-18"),
        ("11-16 21-36 41-66", "d66", "11-16 21-36 41-66"),
        ("111-266 311-566 611-666", "d666", "111-266 311-566 611-666"),
        ("11-28 31-38 41-48", "1d4 * 10 + 1d8", "11-28 31-38 41-48"),
        ("01-50 51-99 00", "1d100", "1-50 51-99 100"),
        ("01-50 51-90 91-00", "1d100", "1-50 51-90 91-100"),
        ("00-09 10-49 50-99", "1d100", "1-9 10-49 50-99 100"),
        ("1-4 5-8 9-0", "1d10", "1-4 5-8 9-10"),
        ("1-50% 51-75% 76-100%", "1d100", "1-50 51-75 76-100"),
        ("6- 7-9 10+", "2d6", "2-6 7-9 10-12"),
        ("2-6 7-9 10+", "2d6", "2-6 7-9 10-12"),
        ("≤5 6-14 ≥15", "1d20", "1-5 6-14 15-20"),
        ("-4--2 −1–1 +2–+4", "4dF", "-4_to_-2 -1_to_1 2-4"),
        ("1-30 31-60 61-66", "1d67rr67", "1-30 31-60 61-66"),
        ("1;1-6 2;1-6 3-6;1-6", "d66", "11-16 21-26 31-36 41-46 51-56 61-66"),
    ],
)
def test_the_die_is_inferred_from_the_rows(keys, die, spans, sign):
    reading = read("\n".join(f"{key}{sign}Word" for key in keys.split()))
    (table,) = reading.tables
    assert (table.die, " ".join(row.span.replace(" ", "_") for row in table.rows)) == (die, spans)
    assert reading.warnings == []


SQUARE = [(tens, ones) for tens in range(1, 7) for ones in range(1, 7)]


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(f"{a}{b} w{a}{b}" for a, b in SQUARE),
        "\n".join(f"{a}-{b}\tw{a}{b}" for a, b in SQUARE),
        "\n".join(f"{a}-{b} w{a}{b}" for a, b in SQUARE),
        "\n".join(f"{a},{b} w{a}{b}" for a, b in SQUARE),
        "\n".join(f"{a}.{b} w{a}{b}" for a, b in SQUARE),
        "d6\td6\tWord\n" + "\n".join(f"{a if b == 1 else ''}\t{b}\tw{a}{b}" for a, b in SQUARE),
        "\t1\t2\t3\t4\t5\t6\n" + "\n".join(f"{a}\t" + "\t".join(f"w{a}{b}" for b in range(1, 7)) for a in range(1, 7)),
        "d66\t1\t2\t3\t4\t5\t6\n" + "\n".join(f"{a}\t" + "\t".join(f"w{a}{b}" for b in range(1, 7)) for a in range(1, 7)),
        "\n".join(f"{a}{b} w{a}{b} {a + 3}{b} w{a + 3}{b}" for a, b in SQUARE[:18]),
    ],
    ids=range(9),
)  # fmt: skip
def test_every_layout_of_a_d66_gives_the_same_rows(text):
    reading = read(text)
    (table,) = reading.tables
    assert (table.die, reading.warnings) == ("d66", [])
    assert [(row.min, row.max, row.text) for row in table.rows] == [
        (10 * a + b, 10 * a + b, f"w{a}{b}") for a, b in SQUARE
    ]


TWO = ["Beast 1d2: 1 Elk | 2 Boar", "Tree 1d3: 1 Ash | 2 Oak | 3 Yew"]
FOUR = ["Tree 1d4: 1 Ash | 2 Oak | 3 Yew | 4 Elm"]

LAYOUTS = {
    "stacked": ("x.csv", "Beast\n1,Elk\n2,Boar\n\nTree\n1,Ash\n2,Oak\n3,Yew", TWO),
    "stacked with no gap": ("x.csv", "d2,Beast\n1,Elk\n2,Boar\nd3,Tree\n1,Ash\n2,Oak\n3,Yew", TWO),
    "side by side": ("x.csv", "d2,Beast,,d3,Tree\n1,Elk,,1,Ash\n2,Boar,,2,Oak\n,,,3,Yew", TWO),
    "side by side under titles": ("x.csv", "Beast,,Tree,\nRoll,Result,Roll,Result\n1,Elk,1,Ash\n2,Boar,2,Oak\n,,3,Yew", TWO),
    "word lists side by side": ("x.csv", "Beast,Tree\nElk,Ash\nBoar,Oak\n,Yew", TWO),
    "pasted one under another": ("", "Beast\n1 Elk\n2 Boar\nTree\n1 Ash\n2 Oak\n3 Yew", TWO),
    "pasted side by side": ("", "d2 Beast      d3 Tree\n1  Elk        1  Ash\n2  Boar       2  Oak\n              3  Yew", TWO),
    "lists one under another": ("", "Beast:\nElk\nBoar\n\nTree:\nAsh\nOak\nYew", TWO),
    "under one heading": ("x.md", "# Wood\n|d2|Beast|\n|-|-|\n|1|Elk|\n|2|Boar|\n\n|d3|Tree|\n|-|-|\n|1|Ash|\n|2|Oak|\n|3|Yew|", TWO),
    "lists under captions": ("x.md", "# Wood\n**Beast**\n1. Elk\n2. Boar\n\n**Tree**\n1. Ash\n2. Oak\n3. Yew", TWO),
    "continued down": ("x.md", "|d4|Tree|d4|Tree|\n|-|-|-|-|\n|1|Ash|3|Yew|\n|2|Oak|4|Elm|", FOUR),
    "continued across": ("Tree.csv", "1,Ash,2,Oak\n3,Yew,4,Elm", FOUR),
    "continued in a second table": ("x.md", "# Tree\n|d4|Result|\n|-|-|\n|1|Ash|\n|2|Oak|\n\n|d4|Result|\n|-|-|\n|3|Yew|\n|4|Elm|", FOUR),
    "pasted in columns": ("", "Tree\n1 Ash     3 Yew\n2 Oak     4 Elm", FOUR),
    "pasted in columns with single spaces": ("", "Tree\n1 Ash 3 Yew\n2 Oak 4 Elm", FOUR),
    "pasted across": ("", "Tree\n1 Ash 2 Oak\n3 Yew 4 Elm", FOUR),
    "columns that wrap": (
        "",
        "Tree\n1 Ash that     3 Yew by a\n  leans          grave\n2 Oak          4 Elm in\n                 leaf",
        ["Tree 1d4: 1 Ash that leans | 2 Oak | 3 Yew by a grave | 4 Elm in leaf"],
    ),
    "result columns": (
        "x.md",
        "# Wood\n|d2|Beast|Tree|\n|-|-|-|\n|1|Elk|Ash|\n|2|Boar|Oak|",
        ["Wood / Beast 1d2: 1 Elk | 2 Boar", "Wood / Tree 1d2: 1 Ash | 2 Oak"],
    ),
    "pasted result columns": (
        "",
        "Wood\nd2  Beast  Tree\n1   Elk    Ash\n2   Boar   Oak",
        ["Wood / Beast 1d2: 1 Elk | 2 Boar", "Wood / Tree 1d2: 1 Ash | 2 Oak"],
    ),
    "columns of one result": (
        "Loot.csv",
        "d2,Item,Cost,Notes\n1,Rope,1,Frayed\n2,Lamp,2,",
        ["Loot 1d2: 1 Rope — Cost: 1 — Frayed | 2 Lamp — Cost: 2"],
    ),
    "dice and numbers as amounts": ("Foes.csv", "d3,Foe,Number Met,Mood\n1,Rats,1d4,They hide in the straw\n2,Bear,1,It sleeps\n3,Elk,1,It runs", ["Foes 1d3: 1 Rats — Number Met: 1d4 — They hide in the straw | 2 Bear — Number Met: 1 — It sleeps | 3 Elk — Number Met: 1 — It runs"]),
    "spaced lists under their dice": ("", "d2 Beast:\n\nElk\n\nBoar\n\nTree (d3):\n\nAsh\n\n2. Oak\n\n3. Yew\n\nd1 Bird\n\nCrow", [*TWO, "Bird 1d1: 1 Crow"]),
    "indented lists apart from their names": ("", "d2 Beast\n\n  Elk\n  Boar\n\nd3 Tree\n\n  Ash\n  Oak\n  Yew", TWO),
    "weights for each region": ("x.csv", "Region,Chance,Foe\nFen,2,Eel\nFen,1,Bat\nFen,1,Hag\nMoor,1,Elk\nMoor,1,Fox\nMoor,1,Owl", ["Fen 1d4: 1-2 Eel | 3 Bat | 4 Hag", "Moor 1d3: 1 Elk | 2 Fox | 3 Owl"]),
    "results before their range columns": ("Foe.csv", "Elk,1-3,—\nBat,—,1-2\nOwl,4-5,3\nFox,6,4-6", ["Foe / 2 1d6: 1-3 Elk | 4-5 Owl | 6 Fox", "Foe / 3 1d6: 1-2 Bat | 3 Owl | 4-6 Fox"]),
    "numbers as results": ("x.csv", "d3,Gold\n1,10\n2,50\n3,200", ["Gold 1d3: 1 10 | 2 50 | 3 200"]),
    "ranges as results": (
        "Foes.csv",
        "d2,Foe,Number,Lair\n1,Rats,2-12,Drain\n2,Bats,1-4,Loft",
        ["Foes 1d2: 1 Rats — Number: 2-12 — Drain | 2 Bats — Number: 1-4 — Loft"],
    ),
    "range columns": (
        "x.md",
        "# Sky\n|Summer|Winter|Result|\n|-|-|-|\n|1-5|1|Sun|\n|6|2-3|Rain|\n|—|4-6|Snow|",
        ["Sky / Summer 1d6: 1-5 Sun | 6 Rain", "Sky / Winter 1d6: 1 Sun | 2-3 Rain | 4-6 Snow"],
    ),
    "pasted range columns": (
        "",
        "Sky\nSummer  Winter  Result\n1-3  1-2  Sun\n4-5  3-4  Rain\n6    5-6  Snow",
        ["Sky / Summer 1d6: 1-3 Sun | 4-5 Rain | 6 Snow", "Sky / Winter 1d6: 1-2 Sun | 3-4 Rain | 5-6 Snow"],
    ),
    "rising numbers inside results": ("Pay.txt", "1 Gain 1 XP\n2 Gain 2 XP\n3 Gain 3 XP", ["Pay 1d3: 1 Gain 1 XP | 2 Gain 2 XP | 3 Gain 3 XP"]),
    "entries that end in a number": ("Inn.txt", "Room 1\nRoom 2\nRoom 3", ["Inn 1d3: 1 Room 1 | 2 Room 2 | 3 Room 3"]),
    "bare lists under headings": ("x.txt", "# Beast\nElk\nBoar\n# Tree\nAsh\nOak\nYew", TWO),
    "a column that names the table": ("x.csv", "Table,Roll,Result\nBeast,1,Elk\nBeast,2,Boar\nTree,1,Ash\nTree,2,Oak\nTree,3,Yew", TWO),
    "weights and a column that names the table": ("x.csv", "table,weight,text\nBeast,1,Elk\nTree,1,Ash\nBeast,1,Boar\nTree,1,Oak\nTree,1,Yew", TWO),
    "a column that names the next table": ("Go.csv", "d2,Find,Table\n1,A track in the mud,Beast\n2,A stump,Tree", ["Go 1d2: 1 A track in the mud — Beast | 2 A stump — Tree"]),
    "uneven ranges with a detail": ("Foe.csv", "d6,Beast,Mood\n1-5,Elk,Shy\n6,Boar,Cross", ["Foe 1d6: 1-5 Elk — Shy | 6 Boar — Cross"]),
    "a column for each level": ("Foe.csv", "d2,Level 1,Level 2\n1,Elk (1d4),Ogre (1)\n2,Bat (2d6),Hag (1d2)", ["Level 1 1d2: 1 Elk (1d4) | 2 Bat (2d6)", "Level 2 1d2: 1 Ogre (1) | 2 Hag (1d2)"]),
    "amounts first, and the die last": ("Foes.csv", "Number,Foe,d6\n2d6,Rats,1-3\n1,Bear,4\n1,Elk,5-6", ["Foes 1d6: 1-3 Number: 2d6 — Rats | 4 Number: 1 — Bear | 5-6 Number: 1 — Elk"]),
    "amounts, and dashes for none": ("Purse.md", "|d2|Tin|Gold|\n|-|-|-|\n|1|3d6|–|\n|2|-|`dice: 2d4 * 100`|", ["Purse 1d2: 1 Tin: 3d6 | 2 Gold: [[2d4 * 100]]"]),
    "cells that span rows and columns": (
        "Sky.html",
        "<table><tr><th>Season<th>Roll<th>Sky<th>Note<tr><td rowspan=2>Wet<td>1<td>Rain<td rowspan=2>Mud<tr><td>2<td>Fog<tr><td>Dry<td>3<td colspan=2>Sun</table>",
        ["Sky 1d3: 1 Wet — Rain — Mud | 2 Wet — Fog — Mud | 3 Dry — Sun"],
    ),
    "a row that is never rolled": ("x.md", "|d2|Beast|\n|-|-|\n|–|Unicorn|\n|1|Elk|\n|2|Boar|", ["Beast 1d2: Unicorn | 1 Elk | 2 Boar"]),
    "numbers inside results": ("", "Pay\n1 Gain 2 coins\n2 Gain 3 coins\n3 Gain 4 coins", ["Pay 1d3: 1 Gain 2 coins | 2 Gain 3 coins | 3 Gain 4 coins"]),
    "results that start with numbers": ("", "Foes\n1 3 rats\n2 - 1 bear\n3 2d6 bats", ["Foes 1d3: 1 3 rats | 2 1 bear | 3 2d6 bats"]),
    "a list whose entries start with numbers": ("Loot.txt", "2 rings\n3 pearls\nA comb\n10 coins", ["Loot 1d4: 1 2 rings | 2 3 pearls | 3 A comb | 4 10 coins"]),
    "a wrapped line that starts with a number": (
        "",
        "Traps\n1 A pit that is\n10 feet deep\n2 A net for\n3 people\n3 Darts\n4 Gas from a\nvent",
        ["Traps 1d4: 1 A pit that is 10 feet deep | 2 A net for 3 people | 3 Darts | 4 Gas from a vent"],
    ),
    "a dash, then a number": ("Pay.txt", "1 - 9 coins\n2 - 1 gem\n3 - 6 Rings", ["Pay 1d3: 1 9 coins | 2 1 gem | 3 6 Rings"]),
    "shares with no header": ("S.csv", "Rain,0.75\nFog,0.25", ["S 1d4: 1-3 Rain | 4 Fog"]),
    "percentages with no header": ("S.csv", "Rain,70%\nFog,30%", ["S 1d100: 1-70 Rain | 71-100 Fog"]),
    "lists down one column": ("x.csv", "Beast:\nElk\nBoar\n\nTree:\nAsh\nOak\nYew", TWO),
    "commas with no quotes": ("x.csv", "d2,Sky\n1,Rain, then sun\n2,Fog", ["Sky 1d2: 1 Rain, then sun | 2 Fog"]),
    "commas in a list": ("Sky.txt", "Rain, then sun\nFog, thick", ["Sky 1d2: 1 Rain, then sun | 2 Fog, thick"]),
    "speech": ("x.tsv", 'd2\tCry\n1\t"Help!" she calls\n2\t"Run,\nnow"', ['Cry 1d2: 1 "Help!" she calls | 2 Run, now']),
    "nested items": ("x.md", "# Sky\n1. Rain\n   and wind\n   - cold\n2. Fog", ["Sky 1d2: 1 Rain and wind\n- cold | 2 Fog"]),
    "a list that fits its die": ("x.md", "# d6 Sky\n- Rain\n- Fog\n- Sun", ["Sky 1d6: 1-2 Rain | 3-4 Fog | 5-6 Sun"]),
}  # fmt: skip


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_is_taken_apart_correctly(layout):
    file_name, text, expected = LAYOUTS[layout]
    reading = read(text, file_name)
    assert (brief(reading), [each for each in reading.warnings if "no die" not in each]) == (expected, [])


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (r"this \| that", "this | that"),
        ("<p><b>Salt</b> &amp; iron</p><p>Twice<br>over</p>", "Salt & iron\nTwice\nover"),
        ("***Bold*** and _soft_, 2*3*4, snake_case_word", "Bold and soft, 2*3*4, snake_case_word"),
        ("<name> is < 5", "<name> is < 5"),
        ("`dice: 2d6\\|nodice` wolves", "[[2d6]] wolves"),
        ("`dice: [[Wilds/Beasts.md#^big]]`", "[[Beasts^big]]"),
        ("`dice: 2[[Beasts^big]]|Name`", "[[Beasts^big/Name]], [[Beasts^big/Name]]"),
        ("[[Old Tom|the miller]]", "the miller"),
        ("▶[[Old Tom|the miller]]", "[[Old Tom|the miller]]"),
        ("Ash&#8203ford&nbsp&#x41; R&D", "Ashford A R&D"),
        ("{{ places }} for {{2d6}} days", "[[places]] for [[2d6]] days"),
        ("{{ cults.roll() }} of {{roll:1d4}}", "[[cults]] of [[1d4]]"),
        ("a [horse](beasts/horse.md) ![x](x.png)", "a horse"),
        ("▶[Verb](My%20Verbs.md) + [Noun](Nouns.md)", "[[My Verbs|Verb]] + [[Nouns|Noun]]"),
        ("[Omen](oracle_rollable:home/core/omen)", "[[home/core/omen|Omen]]"),
        ("=1+1 {{7*7}} ${x}", "=1+1 {{7*7}} ${x}"),
        ("ﬁre\u00a0and\u200b ice", "fire and ice"),
    ],
)
def test_markup_in_a_result_becomes_plain_text_and_marks(written, text):
    reading = read(f"|d2|Thing|\n|-|-|\n|1|{written}|\n|2|Other|", "x.md")
    assert (reading.tables[0].rows[0].text, besides_missing_tables(reading)) == (text, [])


@pytest.mark.parametrize(
    ("file_name", "text", "table", "warning"),
    [
        ("", "d6 Sky\n1-2 Rain\n5-6 Fog", "Sky 1d6: 1-2 Rain | 5-6 Fog", "Line 3: “Sky” has a gap: no row for 3-4."),
        ("", "d6 Sky\n1 Rain\n2 Fog\n4 Sun\n5 Hail\n6 Ash", "Sky 1d6: 1 Rain | 2 Fog | 4 Sun | 5 Hail | 6 Ash", "no row for 3."),
        ("", "Sky\n1 Rain\n2 Fog\n4 Sun", "Sky 1d4: 1 Rain | 2 Fog | 4 Sun", "no row for 3."),
        ("", "Sky\n1 Rain\n2 Fog\n2 Sun\n3 Ash", "Sky 1d3: 1 Rain | 2 Fog | 2 Sun | 3 Ash", "Line 4: “Sky” overlaps with line 3"),
        ("x.csv", "d6,Sky\n1-4,Rain\n4-6,Fog", "Sky 1d6: 1-4 Rain | 4-6 Fog", "Line 3: “Sky” overlaps with line 2: 4 gives"),
        ("x.csv", "d2,Sky\n1,Rain\n2,Fog\n3,Sun", "Sky 1d2: 1 Rain | 2 Fog | 3 Sun", "Line 4: 1d2 never gives 3"),
        ("x.csv", "d4,Sky\n1,Rain\n2,Fog\n3,Sun\n4o,Ash", "Sky 1d4: 1 Rain | 2 Fog | 3 Sun | Ash", "Line 5: “4o” is no number"),
        ("x.md", "|d2|Sky|\n|-|-|\n|1|Rain|\n|2|[Fog][f]|\n\n[f]: fog.md", "Sky 1d2: 1 Rain | 2 [Fog][f]", "“[Fog][f]” is kept as text"),
        ("x.csv", "d2,Sky\n1,Rain\n2,", "Sky 1d2: 1 Rain | 2", "Line 3: the row 2 has no text."),
        ("x.csv", "d6,Sky\n1-3,Rain\n6-4,Fog", "Sky 1d6: 1-3 Rain | 4-6 Fog", "Line 3: the range “6-4” runs backwards"),
        ("x.csv", "d6,Sky\n2-Jan,Rain\n6-Mar,Fog", "Sky 1d6: 1-2 Rain | 3-6 Fog", "Line 2: a spreadsheet turned a range into"),
        ("x.csv", "Sky,Weight\nRain,3\nFog,\nAsh,0", "Sky 1d4: 1-3 Rain | 4 Fog | Ash", "Line 3: the weight is blank: read as 1."),
        ("x.csv", 'd2,Sky\n1,"Rain\n2,Fog', 'Sky 1d2: 1 "Rain | 2 Fog', "Line 2: a quotation mark is never closed"),
        ("x.csv", "d2,Sky\n1,Rain\n2,Fog\n\nMade in May", "Sky 1d2: 1 Rain | 2 Fog", "Line 5: left out “Made in May”"),
        ("x.md", "|d2|Sky|\n|-|-|\n|1|Rain|hail|\n|2|Fog|", "Sky 1d2: 1 Rain|hail | 2 Fog", "Line 3: this row has more cells"),
        ("", "Sky\n1 Rain\n2 Fog\n\n47\n\fTHE WILDS\n3 Sun", "Sky 1d3: 1 Rain | 2 Fog | 3 Sun", "Lines 5 to 6: left out “47 THE WILDS”"),
        ("", "Sky\n1 Rain\n2 Fog\n\nRoll again at dusk.", "Sky 1d2: 1 Rain | 2 Fog", "Line 5: left out “Roll again at dusk.”"),
        ("", "Sky\n1 Rain\n2 Fog            WILDS\n3 Sun", "Sky 1d3: 1 Rain | 2 Fog | 3 Sun", "Line 3: left out “WILDS”"),
        ("", "Sky\n1 Rain 3 Hail\nall day at noon\n2 Fog 4 Sun", "Sky 1d4: 1 Rain all day at noon | 2 Fog | 3 Hail | 4 Sun", "Line 3: nothing shows where"),
        ("", "Sky\n1 Thun-\nder\n2 Fog", "Sky 1d2: 1 Thunder | 2 Fog", "Line 3: joined the broken word"),
    ],
)  # fmt: skip
def test_a_fault_is_reported_with_its_line(file_name, text, table, warning):
    reading = read(text, file_name)
    assert brief(reading) == [table]
    assert any(warning in each for each in reading.warnings), reading.warnings


@pytest.mark.parametrize(
    ("file_name", "text", "option", "chosen", "other", "otherwise"),
    [
        ("S.txt", "2-6 Rain\n7-12 Fog", "die", "2d6", "1d12", ["S 1d12: 2-6 Rain | 7-12 Fog"]),
        ("S.csv", "5,Rain\n1,Fog\n5,Sun", "numbers", "weights", "ranges", ["S 1d5: 1 Fog | 5 Rain | 5 Sun"]),
        ("S.csv", "3,Rain\n2,Fog\n1,Sun", "numbers", "ranges", "weights", ["S 1d6: 1-3 Rain | 4-5 Fog | 6 Sun"]),
        ("S.csv", "5,Rain\n15,Fog\n20,Sun", "numbers", "upper", "weights", ["S 1d40: 1-5 Rain | 6-20 Fog | 21-40 Sun"]),
        ("S.txt", "5 rats\n9 bats", "numbers", "none", "weights", ["S 1d14: 1-5 rats | 6-14 bats"]),
        ("S.csv", "d2,Sky,Sea\n1,Rain,Calm\n2,Fog,Wild", "columns", "split", "joined", ["S 1d2: 1 Rain — Calm | 2 Fog — Wild"]),
        ("S.txt", "Sky\nRain\nFog", "header", "no", "yes", ["Sky 1d2: 1 Rain | 2 Fog"]),
        ("S.txt", "1 Rain\nRare\n2 Fog", "wrapped", "join", "drop", ["S 1d2: 1 Rain | 2 Fog"]),
        ("S.txt", "1 2d6 rats\n2 Fog", "inner-dice", "text", "roll", ["S 1d2: 1 [[2d6]] rats | 2 Fog"]),
        ("S.txt", "1 [Elk](e.md)\n2 Fog", "links", "text", "references", ["S 1d2: 1 [[e|Elk]] | 2 Fog"]),
        ("S.md", "# A\n- x\n- y\n# B\n|d2||\n|-|-|\n|1-2|z|", "lists", "numbered", "all", ["A 1d2: 1 x | 2 y", "B 1d2: 1-2 z"]),
    ],
)  # fmt: skip
def test_where_a_file_reads_two_ways_the_choice_is_named_and_an_option_picks_the_other(
    file_name, text, option, chosen, other, otherwise
):
    first = read(text, file_name)
    (choice,) = [each for each in first.choices if each.option == option]
    assert (choice.chosen, other in choice.others) == (chosen, True)
    assert brief(read(text, file_name, **{option: chosen})) == brief(first) != otherwise
    second = read(text, file_name, **{option: other})
    assert brief(second) == otherwise
    assert option not in [each.option for each in second.choices]


def test_an_encoding_other_than_unicode_is_named_and_can_be_changed():
    data = "1 Żółw\n2 Łoś".encode("cp1250")
    assert [choice.option for choice in read(data).choices] == ["encoding"]
    assert brief(read(data, "S.txt", encoding="cp1250")) == ["S 1d2: 1 Żółw | 2 Łoś"]


@pytest.mark.parametrize(
    ("file_name", "data", "cause"),
    [
        ("x.txt", b"", "Found no table"),
        ("x.md", b"# Notes\n\nNothing to roll.\n\n## More\n\nOr here.", "Found no table"),
        ("x.pdf", b"%PDF-1.7", "Copy the table's text"),
        ("x.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a text file"),
        ("x.xlsx", b"PK\x03\x04 cut short", "not a workbook"),
        ("x.json", b'{"name": "x",\n"results": [}', "broken at line 2"),
        ("x.json", b'{"name": "x"}', "/name: left out “x”"),
        ("x.yaml", b"a: 1\nb: [", "YAML is broken at line 2"),
        ("x.csv", b"Sky,Weight\nRain,2\nFog,1\nSun,lots", "“lots” in line 4 is no weight"),
        ("x.csv", b"Sky,Weight\nRain,2\nFog,-1", "“-1” in line 3 is no weight"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(file_name, data, cause):
    with pytest.raises(Refusal, match=cause):
        read(data, file_name)


def test_an_unknown_option_or_value_is_refused_with_the_nearest():
    with pytest.raises(Refusal, match="Did you mean columns"):
        read("1 a\n2 b", colums="split")
    with pytest.raises(Refusal, match="Did you mean joined"):
        read("1 a\n2 b", columns="join")


def test_a_page_break_inside_a_table_is_left_out_and_reported():
    reading = read("d4 Tree\n1 Ash\n2 Oak\n\n42 CHAPTER 3 | Woods\n\nd4 Tree\n3 Yew\n4 Elm")
    assert brief(reading) == FOUR
    assert [warning.partition(":")[0] for warning in reading.warnings] == ["Lines 5 to 7"]


def test_ranges_that_were_saved_as_local_dates_are_turned_back():
    reading = read("d6,Weather\n1/2/2025,Rain\n05.03.2025,Fog\n6,Snow", "x.csv")
    assert (brief(reading), len(reading.warnings)) == ([WEATHER], 2)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("|Odds|Yes|No|\n|-|-|-|\n|Good|1-4|5-6|\n|Poor|1-2|3-6|", "Line 3: each row has ranges of its own"),
        ("Roll 1 2 3 4 5 6\nAsh Oak Yew Elm Fir Box", "Line 1: its numbers are apart from their results"),
        ("d20\td4\tTree\n1-10\t1-2\tAsh\n\t3-4\tOak\n11-20\t1\tYew\n\t2-4\tElm", "Line 2: a second roll"),
    ],
)
def test_a_layout_that_cannot_be_read_is_reported(text, warning):
    assert read(text).warnings[0].startswith(warning)


def test_a_link_between_notes_rolls_only_where_it_leads_to_a_table():
    note = "|d2|Sky|\n|-|-|\n|1|See [[Rain]]|\n|2|[[Bird]]s|\n\n|d1|Bird|\n|-|-|\n|1|Crow|"
    assert [(each.option, each.chosen) for each in read(note).choices] == [("links", "imported")]
    assert [brief(read(note, links=links))[0] for links in ("", "text", "references")] == [
        "Sky 1d2: 1 See Rain | 2 [[Bird]]s",
        "Sky 1d2: 1 See Rain | 2 Birds",
        "Sky 1d2: 1 See [[Rain]] | 2 [[Bird]]s",
    ]


def test_a_western_file_is_read_as_excel_saves_it():
    data = "d4;Météo\n1;Pluie\n2;Grêle\n3;Été\n4;Tempête".encode("cp1252")
    assert brief(read(data, "W.csv")) == ["Météo 1d4: 1 Pluie | 2 Grêle | 3 Été | 4 Tempête"]


def test_the_preview_offers_the_encoding_of_a_cyrillic_file():
    data = "1 Дождь\n2 Туман".encode("cp1251")
    assert "cp1251" in read(data).choices[0].others
    assert brief(read(data, "W.txt", encoding="cp1251")) == ["W 1d2: 1 Дождь | 2 Туман"]


def test_a_lookup_gives_the_start_of_each_range():
    assert brief(read("Roll,Sky\n1,Rain\n41,Fog\n96,Snow", "x.csv")) == [
        "Sky 1d100: 1-40 Rain | 41-95 Fog | 96-100 Snow"
    ]
    either = "d6,Weather\n1,Rain\n3,Fog\n6,Snow"
    assert "lower" in read(either, "x.csv").choices[0].others
    assert brief(read(either, "x.csv", numbers="lower")) == [WEATHER]


@pytest.mark.parametrize(
    ("file_name", "text", "table"),
    [
        ("x.csv", "min,max,Sky\n1,98,Rain\n99,99,Fog\n0,0,Snow", "Sky 1d100: 1-98 Rain | 99 Fog | 100 Snow"),
        ("x.csv", "d3,Odds\n1,Likely\n2,50/50\n3,Unlikely", "Odds 1d3: 1 Likely | 2 50/50 | 3 Unlikely"),
        ("", "Foes\n1-2 1-4 wolves\n3-5 2-8 rats\n6 1-2 bears", "Foes 1d6: 1-2 1-4 wolves | 3-5 2-8 rats | 6 1-2 bears"),
        ("x.md", "|d2|Sky|\n|-|-|\n|1|100%% rain|\n|2|Fog `%%`|", "Sky 1d2: 1 100%% rain | 2 Fog %%"),
        ("x.md", "|d2|Sky|\n|-|-|\n|1|`dice: 1d4[[Birds]]`|\n|2|`dice: [a](My%20Birds.md)`|", "Sky 1d2: 1 [[1d4 × Birds]] | 2 [[My Birds]]"),
        ("x.md", "|d2|Sky|\n|-|-|\n|1|▶[Action + Theme](Core/Action)|\n|2|Fog|", "Sky 1d2: 1 [[Action]] + [[Theme]] | 2 Fog"),
    ],
)  # fmt: skip
def test_a_cell_that_looks_like_something_else_keeps_its_meaning(file_name, text, table):
    reading = read(text, file_name)
    assert (brief(reading), besides_missing_tables(reading)) == ([table], [])


@pytest.mark.parametrize(("above", "below"), [("{}:\n\n", ""), ("", "\n^{}")])
def test_two_tables_under_one_heading_both_take_its_name(above, below):
    table = above + "|d2|Result|\n|-|-|\n|1|Clear|\n|2|Fog|" + below
    reading = read("## Sky\n\n" + "\n\n".join(map(table.format, ("Day", "Night"))), "x.md")
    assert [each.key for each in reading.tables] == ["x/Sky", "x/Sky (2)"]


def test_two_pasted_range_columns_are_two_tables():
    assert brief(read("Day  Night  Beast\n1-4  1-2  Crow\n5-6  3-5  Owl\n7-8  6-8  Bat")) == [
        "Beast / Day 1d8: 1-4 Crow | 5-6 Owl | 7-8 Bat",
        "Beast / Night 1d8: 1-2 Crow | 3-5 Owl | 6-8 Bat",
    ]
