"""A table starts ticked only if nothing about its rolls is in doubt, and nothing in a file vanishes."""

# ruff: noqa: E501  (a sample file reads best on one line)

import pytest
from previews import brief, read

from rfyd.importing import NoTables
from rfyd.importing.paths import read_folder

SKY = "|d2|Sky|\n|-|-|\n|1|Rain|\n|2|Fog|"
PROSE = "We met at dusk, and talked for hours.\n\n"


def lines(count, pattern="{}. Word"):
    return "\n".join(pattern.format(at) for at in range(1, count + 1))


@pytest.mark.parametrize(
    ("file_name", "text", "reason"),
    [
        ("x.csv", "d6,Sky\n1-2,Rain\n5-6,Fog", "has a gap"),
        ("x.csv", "d2,Sky,,Wits,Bonus\n1,Rain,,3,-1\n2,Fog,,9,0", "empty column"),
        ("x.csv", "5,Rain\n1,Fog\n5,Sun", "read as weights"),
        ("x.csv", "5,Rain\n15,Fog\n20,Sun", "the top of its row's range"),
        ("x.txt", "6- Rain\n7-9 Fog\n10+ Sun", "taken to be 2d6"),
        ("x.txt", "Sky\n" + lines(20, "Cloud number {} drifts"), "first line was read as an entry"),
        ("x.txt", "Ash\nOak\nYew\n\nElk\nBoar\nWolf", "first line was read as an entry"),
        ("x.txt", "Sky\nrain\nfog\nhail", "first line was read as an entry"),
        ("x.txt", "Sky\nRain falls on the hills\nFog comes off the sea", "first line was read as an entry"),
        ("x.txt", "d6 Weather\n1-\n2 Rain\n3–\n5\nFog\n6 Snow", "numbers were kept"),
        ("x.txt", "Weather\n          1-2 Rain\nTHE MOOR  3-5 Fog\n          6 Snow", "has a gap"),
        ("x.txt", "Sky\n1\n2\nRain\nFog", "has no text"),
        ("x.md", PROSE + "Random encounters:\n\n" + lines(20), "no die"),
        ("x.md", "|Stufe|Titel|\n|-|-|\n" + lines(20, "|{}|Knappe|"), "headed “Stufe”"),
        ("x.json", '{"about": "Trees", "trees": ["Ash", "Oak"], "size": 2, "by": "Orr"}', "no die"),
        ("x.txt", "d2 Beast Tree\n1 Elk Ash\n2 Boar Oak", "single spaces"),
        ("LICENSE", "Permission is given to anyone who holds a copy of this work to use it and\nto change it.", "running text"),
        ("x.csv", "Item,Cost,Weight\nRope,1,10\nPlate,400,65", "several figures"),
        ("x.csv", "Score,Modifier\n3-8,-1\n9-12,0\n13-18,+1", "headed “Score”"),
        ("x.txt", "Weapons\nSword\nAxe\nBow\nSpear", "first line was read as an entry"),
        ("x.csv", "Turn,Event\n1,Rain\n2,Fog\n3,Sun", "headed “Turn”"),
        ("x.md", PROSE + lines(6), "no die"),
        ("x.md", "|Pips|Sky|\n|-|-|\n|11|Rain|\n|12|Fog|\n|21|Sun|\n|22|Hail|", "headed “Pips”"),
    ],
)  # fmt: skip
def test_a_doubtful_table_starts_unticked_with_its_reason(file_name, text, reason):
    (found,) = read(text, file_name).found
    assert (found.ticked, found.doubts[0].changes_roll, reason in found.doubts[0].message) == (False, True, True)


@pytest.mark.parametrize(
    ("file_name", "text"),
    [
        ("x.md", PROSE + SKY),
        ("x.md", "# Sky\n" + lines(20)),
        ("x.md", PROSE + "|Roll|Sky|\n|-|-|\n|1|Rain|\n|2|Fog|"),
        ("x.md", PROSE + "1-2 Rain\n3-4 Fog"),
        ("x.md", PROSE + "Roll 1d6:\n\n" + lines(6)),
        ("x.txt", "2-6 Rain\n7-12 Fog"),
        ("x.txt", "Yes\nNo\nDie"),
        (
            "x.txt",
            "Ace of Cups\n"
            + lines(10, "{} of Cups").partition("\n")[2]
            + "\nPage of Cups\nKnight of Cups\nQueen of Cups\nKing of Cups",
        ),
        ("x.csv", "d6,Sky\n2-Jan,Rain\n6-Mar,Fog"),
    ],
)
def test_a_sound_table_starts_ticked_with_no_doubt(file_name, text):
    assert [(each.ticked, each.doubts) for each in read(text, file_name).found] == [(True, ())]


@pytest.mark.parametrize(
    ("text", "ticks"),
    [
        ("d2,Action,Theme\n1,Seek,Debt\n2,Hide,Oath", [False, False]),
        ("d2,Level 1,Level 2\n1,Elk,Ogre\n2,Bat,Hag", [True, True]),
        ("d2,Beast,Number\n1,Elk,1d4\n2,Bat,2d6", [True]),
        ("d2,Beast,Description\n1,Elk,Shy\n2,Bat,Quick", [True]),
    ],
)
def test_columns_that_might_be_tables_or_one_result_are_asked_about(text, ticks):
    assert [each.ticked for each in read(text, "x.csv").found] == ticks
    assert all(each.ticked for way in ("split", "joined") for each in read(text, "x.csv", columns=way).found)


def test_a_doubt_names_the_option_that_settles_it():
    text = "d2 Beast Tree\n1 Elk Ash\n2 Boar Oak"
    (doubt,) = read(text).found[0].doubts
    settled = read(text, **{doubt.option: doubt.others[0]})
    assert brief(settled) == ["Beast 1d2: 1 Elk | 2 Boar", "Tree 1d2: 1 Ash | 2 Oak"]
    assert [each.doubts for each in settled.found] == [(), ()]


def test_another_programs_placeholder_gets_a_warning():
    assert "“{{ pick(1, 2) }}” is kept as text" in read("Rain\n{{ pick(1, 2) }}", "x.txt").warnings[0]


def test_a_doubt_belongs_to_its_own_table_only():
    preview = read("d2,Beast,,d4,Tree\n1,Elk,,1,Ash\n2,Boar,,4,Oak", "x.csv")
    assert [(each.table.name, each.ticked) for each in preview.found] == [("Beast", True), ("Tree", False)]


def test_a_doubt_that_changes_a_roll_comes_before_any_number_of_notices():
    words = "\n".join(f"{at} Thun-\nder" for at in range(1, 400))
    preview = read(f"d400 Sky\n{words}")
    assert ("no row for 400" in preview.warnings[0], len(preview.found[0].doubts), len(preview.notices)) == (
        True,
        1,
        201,
    )


@pytest.mark.parametrize(
    "note",
    [
        "# Session 4\n\n" + PROSE + "- Ada lied\n- The mill burned\n- Rain all day",
        "# Setup\n\nFollow these steps, in order.\n\n1. Install it\n2. Open it\n3. Play",
        "# To do\n- [ ] Buy rope\n- [x] Find Ada\n- [ ] Rest",
        "# Index\n- [[Ada]]\n- [[The mill]]\n- [[Rain]]",
        "# Ada\n- **Class:** Thief\n- **Level:** 3\n- **Home:** The mill",
        "Class:: Thief\nLevel:: 3\nHome:: The mill\nAge:: 30",
        "# Horse\n\n|Owner:| |\n|-|-|\n|Breed:| |\n|Colour:| |\n|Temper:| |",
        "# Inn\n\n**Keeper:**\n**Beds:**\n**Guests:**\n- Someone\n- Another",
        "```dataview\nLIST\nFROM #people\nSORT file.name\nLIMIT 5\n```",
        "```\n1. first\n2. second\n```",
        "%%\n" + SKY + "\n%%",
        "|Level|Title|\n|-|-|\n" + lines(10, "|{}|Squire|"),
        "Prices are in silver, as always.\n\n|Item|Cost|\n|-|-|\n|Rope|1|\n|Lamp|2|",
        "---\ndate: {{date}}\n---\n" + PROSE * 5,
    ],
)
def test_a_note_with_no_random_table_gives_none(note):
    with pytest.raises(NoTables):
        read(note, "Note.md")


def test_a_grid_with_no_die_on_a_page_of_tables_is_offered_unticked():
    found = read(SKY + "\n\n|Who|Wants|\n|-|-|\n|Smith|Iron|\n|Miller|Wind|\n|Monk|Quiet|", "x.md").found
    assert [(each.table.rows[0].text, each.ticked) for each in found] == [
        ("Rain", True),
        ("Smith", False),
        ("Iron", False),
    ]


@pytest.mark.parametrize(
    ("file_name", "text", "table"),
    [
        ("x.md", "|d2d3|Sky|\n|-|-|\n|11-13|Rain|\n|21-23|Fog|", "Sky 1d2 * 10 + 1d3: 11-13 Rain | 21-23 Fog"),
        ("x.csv", "d6,Sky\n1->2,Rain\n3 → 6,Fog", "Sky 1d6: 1-2 Rain | 3-6 Fog"),
        ("x.yaml", "Sky: {Rain: 0.5, Fog: 0.25, Sun: 0.25}", "Sky 1d4: 1-2 Rain | 3 Fog | 4 Sun"),
        ("", "```csv\nd2,Sky\n1,Rain\n2,Fog\n```\n", "Sky 1d2: 1 Rain | 2 Fog"),
        ("x.json", '{"name": "Sky", "die": "2d4", "rows": {"2-7": "Rain", "8": "Fog"}}', "Sky 2d4: 2-7 Rain | 8 Fog"),
        ("x.yaml", "Sky:\n  1-3: Rain\n  4: Fog", "Sky 1d4: 1-3 Rain | 4 Fog"),
    ],
)
def test_rarer_ways_to_write_a_die_or_a_range_leave_no_doubt(file_name, text, table):
    preview = read(text, file_name)
    assert (brief(preview), preview.found[0].doubts) == ([table], ())


def test_prose_and_code_are_listed_as_left_out_but_are_no_warning():
    preview = read(f"---\ntags: sky\n---\n{PROSE}{SKY}\n\n```js\nlet x\n```", "x.md")
    assert preview.warnings == []
    assert preview.left_out == [
        "Line 2: left out “tags: sky”: these are the note's properties.",
        "Line 4: left out “We met at dusk, and talked for hours.”: it is prose.",
        "Line 12: left out “let x”: it is code or a comment.",
    ]


def test_a_folder_passes_over_what_other_programs_leave_in_it_and_tells_its_progress(tmp_path):
    strangers = {
        "Thumbs.db": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600),
        "ehthumbs.db": b"\x00\x01\x02",
        "desktop.ini": "[.ShellClassInfo]\r\nIconIndex=4\r\nInfoTip=Tables".encode("utf-16"),
        "Icon\r": b"",
        "book.pdf": b"%PDF-1.7",
        "notes.docx": b"PK\x03\x04",
        "cache.db": b"SQLite format 3\x00",
        "main.js": b"a\nb\nc",
    }
    for name, data in (strangers | {"Sky.md": SKY.encode(), "birds.lst": b"Crow\nWren"}).items():
        (tmp_path / name.replace("\r", "")).write_bytes(data)
    steps = []
    preview = read_folder(tmp_path, {}, lambda done, total: steps.append((done, total)))
    assert [(each.file, each.table.name) for each in preview.found] == [("Sky.md", "Sky"), ("birds.lst", "birds")]
    assert (len(preview.left_out), steps) == (8, [(done, 10) for done in range(11)])


def test_links_and_references_are_followed_across_the_files_of_a_folder(tmp_path):
    (tmp_path / "Road.md").write_text("|d2|Road|\n|-|-|\n|1|[[Sky]] over [[Ada]]|\n|2|`dice: [[Birds]]`|")
    (tmp_path / "Sky.md").write_text(SKY)
    (tmp_path / "Ada.md").write_text(PROSE)
    road = read_folder(tmp_path, {}).found[0]
    assert (road.table.rows[0].text, road.ticked) == ("[[Sky]] over Ada", True)
    assert ["“Birds”, which this import lacks" in doubt.message for doubt in road.doubts] == [True]
    (tmp_path / "Birds.txt").write_text("Crow\nWren")
    assert read_folder(tmp_path, {}).found[1].doubts == ()


@pytest.mark.parametrize(
    ("ends", "row", "ticked"),
    [
        ('"min": 3.0, "max": 4.0', "3-4 Fog", True),
        ('"min": null, "max": 4', "4 Fog", False),
        ('"min": "n/a", "max": "n/a"', "Fog", False),
    ],
)
def test_a_records_min_and_max_are_its_rolls_however_they_were_saved(ends, row, ticked):
    rows = '"min": 1, "max": 2, "text": "Rain"', f'{ends}, "text": "Fog"', '"min": 5, "max": 6, "text": "Sun"'
    preview = read("[{" + "}, {".join(rows) + "}]", "x.json")
    assert (brief(preview), preview.found[0].ticked) == ([f"x 1d6: 1-2 Rain | {row} | 5-6 Sun"], ticked)


@pytest.mark.parametrize(
    ("file_name", "text"),
    [
        ("x.json", '{"loot": {"1-3": "Coin", "4-6": "Gem"}, "loot": {"1-3": "Axe", "4-6": "Bow"}}'),
        ("x.yaml", "loot:\n  1-3: Coin\n  4-6: Gem\nloot:\n  1-3: Axe\n  4-6: Bow"),
    ],
)
def test_a_key_that_comes_twice_keeps_both_tables(file_name, text):
    assert brief(read(text, file_name)) == ["loot 1d6: 1-3 Coin | 4-6 Gem", "loot (2) 1d6: 1-3 Axe | 4-6 Bow"]


def test_a_roll_that_comes_twice_is_reported():
    assert "Axe" in " ".join(read("1: Coin\n2: Gem\n2: Axe", "x.yaml").warnings)


def test_half_of_a_character_in_json_is_replaced():
    assert brief(read(r'{"1-3": "Coin \ud83d", "4-6": "Gem"}', "x.json")) == ["x 1d6: 1-3 Coin \ufffd | 4-6 Gem"]


def test_a_range_as_japanese_writes_it():
    assert brief(read("1D6,遭遇\n1～2,狼\n3～6,熊".encode("cp932"), "x.csv")) == ["遭遇 1d6: 1-2 狼 | 3-6 熊"]
