"""A note of the Solo RPG Toolkit rolls as it does in the plugin. The odds are worked out by hand from its rules."""

# ruff: noqa: E501  (a sample file reads best on one line)

from collections import Counter
from functools import partial

import pytest
from previews import read

from rfyd.dice import Dice
from rfyd.importing import NoTables
from rfyd.importing.many_files import read_together
from rfyd.importing.shelving import shelve
from rfyd.tables.rolling import roll_table
from rfyd.tables.shelf import Shelf


def odds(home, notes, name, *first):
    """How many faces of the last die give each result, once the ticked tables are stored."""
    preview = read_together([(file, partial(read, f"{text}\n", file)) for file, text in notes.items()], "the vault")
    shelf, counts = Shelf(home), Counter()
    shelve(shelf, [each.table for each in preview.found if each.ticked])
    table = shelf.find(name)
    last = shelf.referred(table.rows[0].text.strip("[]").partition("|")[0], table) if first else table
    for face in range(1, int(last.die.removeprefix("1d")) + 1):
        counts[roll_table(table, dice := Dice(faces=[*first, face]), shelf).text] += 1
        dice.finish()
    return counts


@pytest.mark.parametrize(
    ("file", "text", "name", "expected"),
    [
        ("Sky.md", "rain\nfog\nsun", "Sky", {"rain": 1, "fog": 1, "sun": 1}),
        ("Signs.md", "A dog howls.\nThe well is dry.\nWho lit that?", "Signs", {"A dog howls.": 1, "The well is dry.": 1, "Who lit that?": 1}),
        ("Food.md", "pizza !10\ntea", "Food", {"pizza": 10, "tea": 1}),
        ("Food.md", "# Hot\npizza !3\n# Cold\ntea", "Food", {"pizza": 3, "tea": 1}),
        # Two dice of 0 to 2, which never reach a sixth line.
        ("Signs 2d.md", "a\nb\nc\nd\ne", "Signs", {"a": 1, "b": 2, "c": 3, "d": 2, "e": 1}),
        ("x.md", "# Signs 2d\na\nb\nc\nd\ne\nf", "Signs", {"a": 1, "b": 2, "c": 3, "d": 2, "e": 1}),
        # The lines become a, b, c, a, a.
        ("Signs 2d.md", "a ^3\nb\nc", "Signs", {"a": 4, "b": 2, "c": 3}),
        # Three dice of 0 or 1, and a total of 3 is dropped.
        ("Signs 3d.md", "a\nb\nc", "Signs", {"a": 1, "b": 3, "c": 3}),
        ("Signs 2d.md", "a\nb", "Signs", {"a": 1, "b": 1}),
        ("Signs.md", "# Day 2d\na\nb\nc\n# Night\nd", "Signs", {"a": 1, "b": 1, "c": 1, "d": 1}),
    ],
)  # fmt: skip
def test_a_note_has_the_plugins_odds(home, file, text, name, expected):
    assert odds(home, {file: text}, name) == expected


@pytest.mark.parametrize(
    ("keyword", "others", "expected"),
    [
        ("city", {}, {"Ur": 1, "Tyre": 1}),
        ("trip", {}, {"Ur": 1, "Tyre": 1, "Nile": 2}),
        ("pony", {"Ponies.md": "bay\nroan\ndun"}, {"bay": 1, "roan": 1, "dun": 1}),
        ("sign", {"Signs 2d.md": "a\nb\nc"}, {"a": 1, "b": 2, "c": 1}),
        ("food", {"Food.md": "# Hot\npie\nsoup\n# Cold\nham\njam"}, {"pie": 1, "soup": 1, "ham": 1, "jam": 1}),
        ("omen", {"Omens.md": "# A\nIt howls.\nIt sings.\nIt flees.\n# B\nIt howls.\nIt sings.\nIt howls."}, {"It howls.": 3, "It sings.": 2, "It flees.": 1}),
        ("inn/food", {"inn/Food.md": "---\nx: '{hot}'\n---\n# Hot\npie !2\n# Cold\nham"}, {"pie": 2, "ham": 1}),
        ("food/berry", {"Food.md": "# Berries\nsloe !2\nhaw\n# Cold\nham"}, {"sloe": 2, "haw": 1}),
    ],
)  # fmt: skip
def test_a_keyword_finds_a_section_or_all_of_a_note(home, keyword, others, expected):
    trip = f"---\ngo: '{{{keyword}}}'\n---\n# Cities\nUr\nTyre\n# Rivers\nNile ^2"
    assert odds(home, {"Trip.md": trip, **others}, "Trip/Trip", 1) == expected


def test_a_note_of_paragraphs_is_no_table():
    with pytest.raises(NoTables):
        read("We left at dawn.\n\nThe road was long. Nobody spoke.\n\nAt dusk it rained.\n\nWe slept.", "Day.md")


def test_a_numbered_table_keeps_its_own_die_whatever_its_name():
    (table,) = read("2-6 rain\n7 fog\n8-12 sun", "Signs 2d.md").tables
    assert (table.die, table.rows[0].text) == ("2d6", "rain")


def test_a_keyword_in_a_line_finds_its_section(home):
    note = "# Rumours\nWar in {city}\nRain\nFog\n# Cities\nRome\nOslo"
    shelve(shelf := Shelf(home), [each.table for each in read(note, "News.md").found if each.ticked])
    assert roll_table(shelf.find("Rumours"), Dice(faces=[1, 2]), shelf).text == "War in Oslo"
