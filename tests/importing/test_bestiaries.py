"""Whole bestiaries: sheets, JSON, YAML and The Black Hack."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from workbooks import workbook

from rfyd.bestiary.entry import checked
from rfyd.errors import NotUnderstood, Refusal
from rfyd.importing.statblocks import propose

FILES = Path(__file__).with_name("bestiaries")
HOUND = ("Gate Hound", "2d10", "1d8", 15)
BITE = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 10 (2d6 + 3) piercing damage."
EXPECTED = {
    "black-hack.md": [("Mud Crab", "1d10", "1d4", 10), HOUND, ("Bell Wraith", "3d10", "2d8", 15)],
    "monsters.csv": [
        ("Mud Crab", "1d4", "1d3", 10),
        HOUND,
        ("Bell Wraith", "3d10", "2d6", 17),
        ("Reed Cat", "1d10", "1d4", 10),
    ],
    "shadowdark.json": [HOUND],
    "srd-5e.json": [HOUND],
    "fantasy-statblocks.md": [HOUND],
    "dice-markup-plus.md": [("Frost Drake", "3d10", "2d8", 17)],
    "att-repeated.md": [("Mill Pike", "2d10", "1d12", 15)],
    "variant-names.md": [("Lesser", "1d10", "1d4", 10), ("Greater", "4d10", "2d6", 17)],
    "bx-hack.md": [("Mud Crab", "1d10", "1d4", 10), ("Reed Cat", "1d10", "1d6", 10)],
}


def figures(found):
    return [(each.entry.name, each.entry.hp, each.entry.damage, each.entry.dc) for each in found.monsters]


def warnings(found):
    return found.warnings + [warning for each in found.monsters for warning in each.warnings]


@pytest.mark.parametrize("pasted", [False, True], ids=["file", "pasted"])
@pytest.mark.parametrize("name", EXPECTED)
def test_each_kind_of_file_gives_its_monsters(name, pasted):
    found = propose((FILES / name).read_bytes(), "" if pasted else name)
    assert figures(found) == EXPECTED[name]
    assert [each[:20] for each in warnings(found)] == ["Found no Armor Class"] * 2 * (name == "bx-hack.md")


TAGGED = "{@atk mw} {@hit 5} to hit. {@h}10 ({@damage 2d6 + 3}) piercing damage."
HOUNDS = {
    "5etools": {
        "monster": [
            {
                "name": "Gate Hound",
                "ac": [{"ac": 14}],
                "hp": {"average": 45, "formula": "6d10"},
                "action": [{"name": "Bite", "entries": [TAGGED]}],
            }
        ]
    },
    "keyed by name": {
        "Gate Hound": {"AC": {"Value": 14}, "HP": {"Value": 45}, "Actions": [{"Name": "Bite", "Content": BITE}]}
    },
    "HTML in strings": [
        {
            "name": "Gate Hound",
            "Armor Class": "14 (hide)",
            "Hit Points": "45 (6d10)",
            "Actions": f"<p><em>Bite.</em> {BITE}</p>",
        }
    ],
    "a Foundry actor": {
        "name": "Gate Hound",
        "system": {"attributes": {"ac": {"flat": 14}, "hp": {"value": 3, "max": 45}}},
        "items": [{"name": "Bite", "system": {"description": {"value": BITE}}}],
    },
    "its block in its notes": {
        "name": "Gate Hound",
        "system": {
            "abilities": {"str": 1},
            "attributes": {"ac": 13, "hp": 19},
            "level": {"value": 4},
            "notes": "<b>AC</b> 13, <b>ATK</b> 2 bite +4 (1d8), <b>MV</b> near",
        },
    },
    "attacks as records": {
        "name": "Gate Hound",
        "hitdice": "4",
        "armorclass": "5",
        "attacks": [{"name": "Bite", "damage": "1d8"}],
    },
    "Cairn": {"name": "Gate Hound", "hp": 10, "armor": 1, "str": 12, "wil": 8, "attacks": "bite (d8)"},
    "Shadowdark text": "GATE HOUND\nA grey dog.\nAC 13, HP 19, ATK 2 bite +4 (1d8), MV near, S +2, D +1, AL N, LV 4",
    "a YAML list": "- name: Gate Hound\n  ac: 5\n  hd: 4\n  damage: 1d8",
    "a callout": "> [!note]\n> ```statblock\n> name: Gate Hound\n> ac: 13\n> level: 4\n"
    "> actions:\n>   - name: Bite\n>     desc: +4 (1d8)\n> ```",
    "front matter": "---\nstatblock: true\nname: Gate Hound\nac: 14\nhit_dice: 4\ndamage: 1d8\n---\nIt guards doors.",
    "semicolons under a title": 'Moor;;;\nName;Hit Dice;Armour Class;Attacks\nGate Hound;4;5;"bite (1d8); howl"',
    "a blank heading": "| |AC|HD|Damage|\n|-|-|-|-|\n|Gate Hound|5|4|1d8|\n\n|d2|Sky|\n|-|-|\n|1|Rain|",
    "no names": "## Gate Hound\n| AC | HD | Damage |\n|-|-|-|\n| 5 | 4 | 1d8 |",
    "The Black Hack from its PDF": "CREATURE HD ACTIONS AND SPECIALS\nGate Hound 4 2 claws (1d4) + 1\nbite (1d8).",
}


@pytest.mark.parametrize("form", HOUNDS)
def test_one_monster_is_the_same_however_it_is_stored(form):
    found = propose(HOUNDS[form] if isinstance(HOUNDS[form], str) else json.dumps(HOUNDS[form]))
    assert (figures(found), warnings(found)) == ([HOUND], [])


def test_a_workbook_has_a_monster_on_each_row_and_names_a_row_that_gives_none():
    rows = [["Monster", "AC", "HD", "Damage"], ["Gate Hound", 5, 4, "1d8"], ["Rumour", 9, "", ""]]
    found = propose(workbook({"Moor": rows}))
    assert figures(found) == [HOUND]
    assert found.warnings == ["Cell Moor!A3: left out “Rumour 9”: it has no Hit Dice or Hit Points."]


def test_the_black_hacks_second_edition_deals_its_flat_damage():
    found = propose(
        "Gate Hound - HD4\nBite - STR (1 Close) 5 dmg\nHowl - WIS (All Nearby)\n\nRat - HD1\nNip - DEX (1 Close) 1 dmg"
    )
    assert (figures(found), warnings(found)) == ([("Gate Hound", "2d10", "5", 15), ("Rat", "1d10", "1", 10)], [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Gate Hound\nHit Dice 4", "Line 2: left out “Hit Dice 4”: it lacks"),
        ("Gate Hound\nA grey dog.", "needs Hit Dice or Hit Points"),
        ('[{"name": "Gate Hound", "hp": 4', "JSON is broken at line 1"),
        ('[{"name": "Rope"}]', "needs Hit Dice or Hit Points"),
        ('[{"name": "Gate Hound", "ac": 14}]', "“Gate Hound 14”: it has no Hit Dice or Hit Points"),
        ("```statblock\nmonster: Gate Hound\n```", "Gate Hound”: its figures are elsewhere"),
        ("```statblock\nname: Hound: Gate\n```", "YAML is broken at line 1"),
        ("Name,AC,HD\n", "Found no stat block"),
        (b"%PDF-1.7", "does not open a PDF"),
    ],
)
def test_a_refusal_names_its_cause(content, cause):
    with pytest.raises(NotUnderstood, match=cause):
        propose(content)


MISREADS = FILES.with_name("misreads")
ONCE_MISREAD = [case for case in json.loads((MISREADS / "answers.json").read_bytes())["cases"] if "monsters" in case]


@pytest.mark.parametrize("case", ONCE_MISREAD, ids=lambda case: case["file"])
def test_a_file_that_was_once_misread_gives_its_monsters(case):
    found = propose((MISREADS / case["file"]).read_bytes(), case["file"])
    for monster, right in zip(found.monsters, case["monsters"], strict=True):
        assert right["name"] in monster.entry.name
        assert all(getattr(monster.entry, key) == right[key] for key in right.keys() - {"name"})
        assert monster.doubts == []


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Imp\nAC 12, HD 1, Dmg 1d3 claw1d8 bite", "Imp"),
        ("Imp\n4 HP, 8 STR, d8 tail", "Imp"),
        ("Imp\nHD 1, AC 12; tail (1d8)", "Imp"),
        ("Imp\nAC 12, HP 5 (1d8), tail +1 1d8", "Imp"),
        ('{"Imp": {"greater": {"hd": 1, "ac": 12, "damage": "1d8"}}}', "greater"),
        ('{"name": "Imp", "forms": [{"name": "Smoke", "hd": 1, "ac": 12, "damage": "1d8"}]}', "Imp, Smoke"),
        ('{"name": "Fen Book", "monsters": {"Imp": {"hd": 1, "ac": 12, "damage": "1d8"}}}', "Imp"),
    ],
)
def test_the_like_of_those_files_is_read_too(text, name):
    assert figures(propose(text)) == [(name, "1d10", "1d8", 10)]


KEYS = st.sampled_from(
    ["name", "hp", "hd", "ac", "level", "cr", "actions", "attack", "damage", "wil", "system", "value"]
)
LEAVES = st.none() | st.booleans() | st.integers() | st.sampled_from(["", "1d8", "Rat", BITE, "\x1b", "9" * 5000, "²"])
DOCUMENTS = st.recursive(
    LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner), max_leaves=12
)


@settings(max_examples=100)
@given(st.dictionaries(KEYS, DOCUMENTS, min_size=2))
def test_any_record_gives_monsters_that_can_be_kept_or_a_refusal(record):
    try:
        found = propose(json.dumps([record]))
    except Refusal:
        return
    assert all(checked(each.filled).name for each in found.monsters)
