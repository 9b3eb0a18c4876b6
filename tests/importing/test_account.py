"""Nothing vanishes: every word of a file is in a table or a monster, or is marked as unused and reported."""

# ruff: noqa: E501  (a list of samples reads best on one line)

import json
import random
import re
from html import escape
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from previews import read
from program import ROOT
from workbooks import workbook

from rfyd import Refusal
from rfyd.decoding import decode
from rfyd.importing import NoTables
from rfyd.importing.statblocks import propose

FOLDERS = [
    Path(__file__).with_name("examples"),
    Path(__file__).with_name("misreads"),
    ROOT.parent / "shared" / "tables",
]
FIXTURES = sorted(
    path
    for folder in FOLDERS
    for path in folder.rglob("*.*")
    if path.is_file() and path.stem not in ("answers", "INDEX") and path.stat().st_size < 150_000
)
TEXTS = [path for path in FIXTURES if path.suffix not in (".xlsx", ".ods", ".xls")]
PLANTED = re.compile("q[a-z]{2}z")


def new_words():
    return (f"Q{a}{b}z" for a in "bcdfghjklm" for b in "aeiounprstv")


def preview_of(text, file_name):
    """None for a file that is refused whole, such as broken JSON."""
    try:
        return read(text, file_name)
    except NoTables as refusal:
        return refusal.preview
    except Refusal:
        return None


def lines_of(preview):
    return [line for sheet in preview.source.sheets.values() for line in sheet.values()]


def vanished(text, preview):
    """The planted words that are in no table, and in no cell that the player is shown as not wholly used."""
    kept = [text for each in preview.found for text in (*each.headings, repr(each.table))]
    kept += [
        cell for line in lines_of(preview) for cell, mark in zip(line.cells, line.marks, strict=True) if mark != "used"
    ]
    return sorted(set(PLANTED.findall(text.lower())) - set(PLANTED.findall(" ".join(kept).lower())))


def with_values(value, words, dice):
    """JSON with a word added to some of its texts, and with new lists and rows."""
    if isinstance(value, dict):
        more = {"more": [next(words), next(words)]} if dice.random() < 0.03 else {}
        return {key: with_values(each, words, dice) for key, each in value.items()} | more
    if isinstance(value, list):
        return [with_values(each, words, dice) for each in value[:12]]
    return f"{value} {next(words)}" if isinstance(value, str) and dice.random() < 0.05 else value


def mutated(path, seed):
    dice, words, text = random.Random(seed), new_words(), decode(path.read_bytes())
    if path.suffix == ".json":
        words = (word for _ in range(100) for word in new_words())
        return json.dumps(with_values(json.loads(text), words, dice))
    lines = text.split("\n")
    for _ in range(6):
        at, word = dice.randrange(len(lines)), next(words)
        line = lines[at]
        changes = [
            [line, word], [f"{line} {word}"], [f"{line},{word}"], [f"{line}| {word} |"], [], [line, line], [line, ""],
            [re.sub(r"(?<= )[A-Za-z]{3,}(?= )", word, line, count=1)], [line, f"3 {word}"], [line, f"- {word}"],
        ]  # fmt: skip
        lines[at : at + 1] = dice.choice(changes if path.suffix not in (".yaml", ".yml") else changes[4:8]) or [""]
    return "\n".join(lines)


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: path.name)
def test_every_cell_of_a_fixture_is_marked_and_what_is_unused_is_reported(path):
    preview = preview_of(path.read_bytes(), path.name)
    if preview is None:
        pytest.skip("it is no file of tables")
    lines = lines_of(preview)
    assert lines and all(len(line.marks) == len(line.cells) for line in lines)
    assert bool(preview.left_out) == any(mark != "used" for line in lines for mark in line.marks)


@pytest.mark.parametrize("path", TEXTS, ids=lambda path: path.name)
def test_no_word_that_is_planted_in_a_fixture_vanishes(path):
    for seed in range(8):
        if preview := preview_of(text := mutated(path, seed), path.name):
            visible = text if path.suffix not in (".yaml", ".yml") else re.sub("#.*", "", text)
            assert vanished(visible, preview) == [], (seed, text[:3000])


def test_a_second_table_with_the_same_results_is_not_taken_for_the_first():
    results = [{"range": [1, 1], "text": "Rain"}, {"range": [2, 2], "text": "Fog"}]
    table = {"name": "Sky", "formula": "1d2", "results": results, "flags": {"spare": ["Rain", "Fog"]}}
    preview = read(json.dumps(table), "x.json")
    assert preview.left_out == ["/flags/spare/0 and on: left out “Rain Fog”: no table needs it."]


def test_lists_beside_a_tools_own_tables_are_read_too():
    own = {"id": "moods", "entries": ["Calm", "Cross"]}
    preview = read(json.dumps({"tables": [own, {"name": "Sky", "rows": {"1-3": "Rain", "4": "Fog"}}]}), "x.json")
    assert [table.name for table in preview.tables] == ["Moods", "Sky"]


def test_a_table_in_json_keeps_its_parents_names():
    rows = {"1-3": "Rain", "4": "Fog"}
    preview = read(json.dumps({"Fen": {"Day": {"Sky": rows}}, "Moor": {"Day": {"Sky": rows}}}), "x.json")
    assert [(table.group, table.name) for table in preview.tables] == [("Fen/Day", "Sky"), ("Moor/Day", "Sky")]


# Each W becomes a word that stands nowhere else in the file.
CELLS = st.sampled_from(
    ["", "", "W", "W", "W", "W W", "W.", "w", "W:", "1", "1", "2", "3", "4", "1-2", "3-6", "d6", "-"]
)
ROWS = st.lists(CELLS, min_size=1, max_size=4)
NUMBERED = st.builds(
    lambda count, cells: [[str(at), *cells] for at in range(1, count + 1)], st.integers(2, 4), st.lists(st.just("W"), min_size=1, max_size=2)
)  # fmt: skip
GRIDS = st.lists(NUMBERED | st.lists(ROWS, max_size=3), min_size=1, max_size=4).map(lambda parts: sum(parts, []))  # noqa: RUF017
MARKDOWN = st.sampled_from(["| {} |", "| {} |", "| {} |", "{}", "- {}", "1. {}", "   - {}", "> {}", "**{}**", "\n{}", "```\n{}", "%% {} %%"])  # fmt: skip


def written(rows, form, draw):
    if form == "x.xlsx":
        return workbook({"Sheet1": rows})
    if form == "x.html":
        cells = ("".join(f"<td>{escape(cell)}" for cell in row) for row in rows)
        return "<table>" + "\n".join(
            draw(st.sampled_from(["<tr>", "<tr>", "</table><p>", "<ul><li>"])) + row for row in cells
        )
    if form == "x.md":
        patterns = (draw(MARKDOWN) for _ in rows)
        return "\n".join(
            each.format((" | " if "|" in each else " ").join(row)) for each, row in zip(patterns, rows, strict=True)
        )
    sign = draw(st.sampled_from([",", ";", "\t"] if form == "x.csv" else [" ", "   ", "\t"]))
    return "\n".join(map(sign.join, rows))


@settings(max_examples=400)
@given(GRIDS, st.sampled_from(["x.txt", "x.csv", "x.md", "x.html", "x.xlsx"]), st.data())
def test_every_cell_ends_in_a_row_a_name_a_heading_or_the_list_of_what_was_left_out(rows, form, data):
    words = new_words()
    rows = [[re.sub("[Ww]", lambda _: next(words), cell) for cell in row] for row in rows]
    if preview := preview_of(written(rows, form, data.draw), form):
        assert vanished(" ".join(map(" ".join, rows)), preview) == []


HERE, INDEX = Path(__file__).parent, ROOT.parent / "shared" / "tables" / "INDEX.json"
MISREADS = json.loads((HERE / "misreads" / "answers.json").read_bytes())["cases"]
REAL = json.loads(INDEX.read_bytes()) if INDEX.exists() else []
STAT_BLOCKS = [
    *sorted([*HERE.glob("statblocks/*.*"), *HERE.glob("bestiaries/*.*")]),
    *(HERE / "misreads" / case["file"] for case in MISREADS if "monsters" in case),
    *(INDEX.parent / entry["file"] for entry in REAL if "monster_checks" in entry),
]
WOLF = "Wolf\nAC 7, HD 2, D 1d6\n"


def unused_cells(found):
    pairs = (pair for line in lines_of(found) for pair in zip(line.cells, line.marks, strict=True))
    return [cell for cell, mark in pairs if mark != "used"]


@pytest.mark.parametrize("path", STAT_BLOCKS, ids=lambda path: path.name)
def test_no_word_that_is_planted_in_a_stat_block_vanishes(path):
    whole = propose(path.read_bytes(), path.name)
    assert bool(whole.left_out) == bool(unused_cells(whole))
    for seed in range(8):
        try:
            found = propose(text := mutated(path, seed), path.name)
        except Refusal:
            continue
        kept = repr([*found.monsters, *unused_cells(found)])
        assert set(PLANTED.findall(text.lower())) <= set(PLANTED.findall(kept.lower())), (seed, text[:3000])
        assert bool(found.left_out) == bool(unused_cells(found))


def test_prose_is_listed_and_is_no_warning():
    found = propose(WOLF + "It hunts by night.")
    assert [line.marks for line in lines_of(found)] == [["used"], ["used"], ["unused"]]
    assert (found.left_out, found.warnings) == (["Line 3: left out “It hunts by night.”: no monster needs it."], [])


def test_a_value_of_json_that_no_monster_needs_is_named_by_its_path():
    found = propose('[{"name": "Wolf", "hd": 2, "ac": 7, "damage": "1d6", "lair": "A cave"}]')
    assert found.left_out == ["/0/lair: left out “A cave”: no monster needs it."]


@pytest.mark.parametrize("rest", ["HP 13", "Shade, HP: 13, chill 1d8", "Shade, AC 12, Att 1 × chill", "Hit Dice 3"])
def test_figures_that_gave_no_monster_are_a_warning(rest):
    found = propose(f"{WOLF}\n# Shade\n{rest}")
    assert found.warnings == [f"Line 5: left out “{rest}”: it lacks a stat block's other figures."]
