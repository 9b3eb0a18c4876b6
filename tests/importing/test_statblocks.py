import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from program import ROOT

from rfyd.bestiary.entry import checked
from rfyd.decoding import decode
from rfyd.errors import NotAllowed, NotUnderstood, Refusal
from rfyd.importing.file_kinds import readings_of
from rfyd.importing.statblocks import propose

BLOCKS = Path(__file__).with_name("statblocks")
SHARED = ROOT.parent / "shared" / "tables"
OSE, BASIC = "B/X or OSE", "Basic Fantasy"

# Name, system, ascending AC, then the proposed HP, damage and DC.
EXPECTED = {
    "ose-table.md": [("Ditch Eel", OSE, 12, "1d10", "1d4", 10), ("Weir Eel", OSE, 20, "4d10", "2d8", 17)],
    "ose-pdf.txt": [("Belfry Crawler", OSE, 15, "2d10", "1d10", 15), ("Soot Moth", OSE, 10, "1d4", "1", 8)],
    "bx-module.txt": [
        ("Lock Keeper", OSE, 14, "3d10", "2d6", 15),
        ("Toll Rats", OSE, 12, "1d10", "1d4+1", 10),
        ("Rat Bishop", OSE, 17, "2d10", "1d8", 17),
        ("Rat Verger", OSE, 13, "1d10", "1d3", 10),
    ],
    "basic-fantasy.txt": [
        ("Hedge Knight", BASIC, 17, "4d10", "1d10", 17),
        ("Wisp, Marsh", BASIC, 13, "1d4", "1d2", 10),
        ("Toad, Oven, Young", BASIC, 12, "1d10", "1d6", 10),
        ("Toad, Oven, Old", BASIC, 15, "3d10", "2d8", 15),
    ],
    "cairn.md": [
        ("Moss Widow", "Cairn", None, "1d10", "2d6kh1", 10),
        ("Kiln Hound", "Cairn", None, "3d10", "1d10", 17),
        ("Bog Child", "Cairn", None, "1d4", "1d4", 10),
    ],
    "5e-2014.md": [
        ("Cellar Weaver", "5e (2014)", 14, "2d10", "1d8", 15),
        ("Lamp Thief", "5e (2014)", 11, "1d4", "1", 8),
    ],
    "5e-2024.txt": [("Large Gate Warden", "5e (2024)", 18, "4d10", "1d12", 17)],
    "roster.md": [("Mud Scout", OSE, 12, "1d10", "1d6", 10), ("Mud Chief", OSE, 17, "2d10", "1d10", 17)],
}
TEXTS = {name: (BLOCKS / name).read_text(encoding="utf-8") for name in EXPECTED}


def summary(found):
    return [(m.entry.name, m.read.system, m.read.ac, m.entry.hp, m.entry.damage, m.entry.dc) for m in found.monsters]


def one(text):
    [monster] = propose(text).monsters
    return monster


@pytest.mark.parametrize("name", EXPECTED)
def test_each_layout_is_read_without_a_warning(name):
    found = propose(TEXTS[name])
    assert summary(found) == EXPECTED[name]
    assert found.warnings + [warning for monster in found.monsters for warning in monster.warnings] == []


@pytest.mark.parametrize("name", EXPECTED)
def test_windows_line_ends_and_hard_spaces_change_nothing(name):
    saved = TEXTS[name].replace("\n", " \r\n").replace(" ", "\u00a0").encode("utf-16")
    assert summary(propose(decode(saved))) == EXPECTED[name]


def test_blocks_of_different_games_can_share_a_text():
    assert summary(propose("\n".join(TEXTS.values()))) == [row for rows in EXPECTED.values() for row in rows]


def test_a_proposal_says_what_was_read_and_where():
    weaver = propose(TEXTS["5e-2014.md"], "cellars.md").monsters[0]
    assert (weaver.line, weaver.entry.source) == (5, "cellars.md")
    assert weaver.entry.notes == (
        "5e (2014): AC 14 (natural armor); 45 (6d10 + 12) HP; Fangs 6 (1d6 + 3) piercing plus 3 (1d6) poison"
    )


@pytest.mark.parametrize(
    ("hit_dice", "hp"),
    [
        *[("1hp", "1d4"), ("1-4 hp", "1d4"), ("1/2", "1d4"), ("1d4", "1d4"), ("1-1", "1d10"), ("2+2", "1d10")],
        *[("3", "2d10"), ("5", "2d10"), ("6", "3d10"), ("8", "3d10"), ("9", "4d10"), ("12", "5d10"), ("6d8", "3d10")],
    ],
)
def test_hit_dice_give_a_d10_for_every_three(hit_dice, hp):
    assert one(f"Thing\nAC 13, HD {hit_dice}, Att 1 × bite (1d6)").entry.hp == hp


@pytest.mark.parametrize(
    ("attacks", "damage"),
    [
        ("Att 1d8 × tendril (1d3)", "1d3"),
        ("Att 1 × sting (1d3 + sleep for 2d6 turns)", "1d3"),
        ("Att 8 × tendril (2)", "2"),
        ("Att bite 1d8", "1d8"),
        ("Dmg 3-18", "2d8"),
        ("Dmg 1d6+2", "1d6+2"),
        ("#AT 2, D 1-3/1-8", "1d8"),
    ],
)
def test_damage_is_the_hardest_single_hit(attacks, damage):
    assert one(f"Thing\nAC 13, HD 2, {attacks}").entry.damage == damage


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("Thing\nAC 6 [13], HD 2, Att 1 × weapon", "by weapon"),
        ("Thing\nAC 6 [13], HD 3 to 7, Att 1 × bite (1d6)", "several values"),
        ("Thing\nAC 6 [13] or 4 [15], HD 3, Att 1 × bite (1d6)", "several values"),
        ("Thing\nHD 2, Att 1 × bite (1d6)", "no Armor Class"),
        ("Under the stairs sleep two Pale Hounds (AC 7, HD 2, D 1d6).", "out of a sentence"),
        ("Thing\nAC 13, HP 11, ATK 1 sword +1 (1d6), MV near", "no layout of"),
        (
            "Thing\nAC 12\nHP 20 + 10 for each level\nSpeed 30 ft.\nBite. Melee Attack Roll: +2. Hit: 3 Acid damage.",
            "vary",
        ),
    ],
)
def test_every_guess_comes_with_a_warning(text, warning):
    [given_warning] = one(text).warnings
    assert warning in given_warning


@pytest.mark.parametrize(
    ("text", "missing", "figures"),
    [
        ("Thing\nAC 6 [13], HD 2, Att 1 × gaze (sleep)", "damage", "HP 1d10, damage missing, DC 10"),
        ("Thing\nArmor Class: 13\nHit Dice: special\nDamage: 1d6", "HP", "HP missing, damage 1d6, DC 10"),
        ("AC 6 [13], HD 2, Att 1 × bite (1d6)", "name", "HP 1d10, damage 1d6, DC 10"),
    ],
)
def test_what_was_not_found_is_a_doubt_and_is_not_made_up(text, missing, figures):
    assert (one(text).doubts, one(text).figures) == ([f"Found no {missing}."], figures)


@pytest.mark.parametrize(
    ("encoding", "name", "prose"),
    [
        ("cp1250", "Żmij Błotny", "Śpi pod mostem, a gdy się zbudzi, pożera każdą łódź."),
        ("cp1251", "Болотный Змей", "Спит под мостом, а когда проснётся, глотает каждую лодку."),
        ("cp932", "沼の大蛇", "橋の下で眠り、目を覚ますと舟を丸ごと飲み込む。"),
    ],
)
def test_a_stat_block_and_a_world_are_read_in_the_code_pages_of_windows(encoding, name, prose, tmp_path):
    assert one(f"# {name}\n{prose}\nAC 13, HD 2, Dmg 1d6".encode(encoding)).entry.name == name
    (world := tmp_path / "fen.md").write_bytes(f"# {name}\n\n{prose}\n\n## Monster: Eel\n".encode(encoding))
    assert readings_of(world, "fen.md")[0] == ("world", [name])


def test_a_monster_in_several_sizes_takes_all_its_figures_from_the_first():
    entry = one("Gust\nAC 2 [17] / 0 [19], HD 8 / 12* (36 / 54hp), Att 1 × blow (1d8 / 2d8)").entry
    assert (entry.hp, entry.damage) == ("3d10", "1d8")


def test_a_block_cut_short_is_reported_and_lends_nothing_to_its_neighbour():
    cut = "\nTorn Page\nHuge entry, unaligned\nArmor Class 12\nSpeed 30 ft.\n"
    found = propose(TEXTS["5e-2014.md"] + cut + "Bite. Melee Weapon Attack: +9 to hit. Hit: 30 (5d10) acid damage.")
    assert summary(found) == EXPECTED["5e-2014.md"]
    assert [warning[:14] for warning in found.warnings] == ["Lines 31 to 32"]


def test_two_blocks_with_one_name_are_both_kept():
    found = propose("Wolf\nAC 7, HD 2, D 1d6\n\nWOLF\nAC 6, HD 4, D 2d4")
    assert [monster.entry.name for monster in found.monsters] == ["Wolf", "Wolf (2)"]
    assert "also called Wolf" in found.monsters[1].warnings[0]


@pytest.mark.parametrize("text", ["", "A potion restores 6 HP, once.", "The web has AC 10 and 5 hit points."])
def test_a_text_with_no_stat_block_is_refused(text):
    with pytest.raises(NotUnderstood, match="no stat block"):
        propose(text)


@pytest.mark.parametrize(("piece", "times"), [("x", 20_000_001), ("\n", 1_000_001), ("Rat\nAC 7, HD 1\n", 10_001)])
def test_a_text_past_a_limit_is_refused(piece, times):
    with pytest.raises(NotAllowed, match="at most"):
        propose(piece * times)


PIECES = [
    *sorted({word for text in TEXTS.values() for word in text.split()}),
    *[
        "\n",
        "\n\n",
        "\t",
        "|",
        "9" * 5000,
        "٣",
        "²",
        "0",
        "d0",
        "99d999-999",
        "\x00",
        "\ud800",
        "&#10;",
        "İ",
        "ſtr",
        "x" * 300,
    ],
]


@st.composite
def mangled(draw):
    text = draw(st.sampled_from(sorted(TEXTS.values())))
    for _ in range(draw(st.integers(1, 8))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(st.sampled_from(PIECES)) + text[at + draw(st.integers(0, 12)) :]
    return text


@settings(max_examples=300)
@given(mangled() | st.lists(st.sampled_from(PIECES), max_size=40).map(" ".join) | st.binary(max_size=200))
def test_any_input_gives_monsters_that_can_be_kept_or_a_refusal(given_input):
    try:
        found = propose(decode(given_input) if isinstance(given_input, bytes) else given_input)
    except Refusal:
        return
    names = [checked(monster.filled).name.casefold() for monster in found.monsters]
    assert len(set(names)) == len(names) > 0


@pytest.mark.skipif(not SHARED.is_dir(), reason="other people's stat blocks are kept outside the project, in ../shared")
def test_real_stat_blocks_are_read_as_their_index_says():
    entries = [each for each in json.loads((SHARED / "INDEX.json").read_bytes()) if "monster_checks" in each]
    assert entries
    for entry in entries:
        found = propose(decode((SHARED / entry["file"]).read_bytes()))
        assert found.warnings == []
        read = {monster.read.name: monster.read for monster in found.monsters}
        for check in entry["monster_checks"]:
            reading = read[check["name"]]
            assert (reading.ac, reading.hp) == (check["ac"], check["hp"])
            assert check["damage"] in reading.damage


FIFTH = "AC 12\nHP 9 (2d8)\nSpeed 30 ft.\nJab. Weapon Attack: +2 to hit. Hit: 1d6 + 1 fire or cold damage."
OLD = "Armour Class 7 [12]\nHit Dice 1\nAttacks claws (1d4)"


@pytest.mark.parametrize(
    "text",
    [
        f"Ash Imp\nSmall Human Thief\n{FIFTH}",
        f"# Ash Imp\n\n## Stat block\n\n\n\nSmall Fiend, Chaotic Evil\n{FIFTH}",
        "Ash Imp Small fiend (devil), lawful evil " + FIFTH.replace("\n", " "),
        f"Bestiary\n\nAsh Imp\nLives in grates and\neats embers\n{OLD}",
        "* **Ash Imp:** **AC**7 [12], **HD**1*, **Att**1 × claw (1d4), **SV**D12 W13 P14 B15 S16 (8).",
        "Ash Imp\nac 7, hd 1, dmg 1d4",
        "Ash Imp\n4 HP, claws (d4). If cornered it bursts (d12).",
    ],
)
def test_the_name_and_figures_are_found_however_they_are_set(text):
    monster = one(text)
    assert (monster.entry.name, monster.entry.hp, monster.entry.damage) == ("Ash Imp", "1d10", "1d4")
    assert monster.warnings == []


def test_a_name_behind_a_label_in_loose_text_is_asked_for():
    assert one(f"name: Ash Imp\nsize: Small\n{FIFTH}").doubts == ["Found no name."]


def test_columns_pasted_from_a_pdf_give_the_first_with_a_warning():
    crab = one("Crab\nGiant Huge\nArmor Class: 13 15\nHit Dice: 2 9* (+8)\nDamage: 1d6 2d8")
    assert (crab.entry.name, crab.entry.hp, crab.entry.damage) == ("Giant Huge", "1d10", "1d6")
    assert "several values" in crab.warnings[1]


def test_a_bracket_that_opens_the_figures_is_no_part_of_the_name():
    (orc,) = propose(b"**Orc Chief** [AC: 16, HD: 4, #AT: 1, Damage: 1d8]").monsters
    assert orc.entry.name == "Orc Chief"
