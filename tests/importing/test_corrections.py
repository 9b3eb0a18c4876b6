import pytest

from rfyd.errors import NotUnderstood
from rfyd.importing import read_tables
from rfyd.importing.corrections import (
    corrected,
    corrected_together,
    renamed,
    warnings_about,
)
from rfyd.importing.shelving import shelve
from rfyd.tables.shelf import Shelf

WOOD = "## Beast Tree\n\n| d3 | Result |\n|---|---|\n| 1 | Elk Ash |\n| 2 | Boar Holm oak |\n| 3 | Hare Yew |\n"
[READ] = read_tables(b"Sky\n1 Rain\n2 Fog", "/notes/wilds.txt").tables


def test_a_mistake_in_a_correction_names_its_table_and_line():
    with pytest.raises(NotUnderstood, match="correction of “Sky”: Line 6: A row has two cells"):
        corrected(READ, WOOD.replace("Boar", "Boar |"))


def test_a_table_renamed_in_the_preview_is_still_updated_by_its_file(home):
    shelf = Shelf(home)
    shelve(shelf, [renamed(READ, "Weather")])
    [stored] = shelve(shelf, read_tables(b"Sky\n1 Rain\n2 Mist", "/notes/wilds.txt").tables, "replace").tables
    assert (stored.key, stored.rows[1].text) == ("wilds/Weather", "Mist")


def test_a_table_renamed_in_the_shells_editor_is_known_by_its_rows():
    [table] = corrected_together([READ], "## Weather\n| d2 | Result |\n|---|---|\n| 1 | Rain |\n| 2 | Fog |")
    assert (table.name, table.former_names, table.edited) == ("Weather", ("Sky",), False)


def test_the_editor_takes_00_for_100_and_warns_of_what_cannot_be_rolled(home):
    shelf = Shelf(home)
    rows = "| 01-50 | [[Location]] [[1d4]] |\n| 51-00 | [[Nowhere]] |\n| 101 | Lost |"
    table = shelf.save_markdown(f"## Road\n| d% | Result |\n|---|---|\n{rows}")
    assert [row.span for row in table.rows] == ["1-50", "51-100", "101"]
    past, missing = warnings_about(table, shelf)
    assert "1d100 never gives 101" in past
    assert missing.startswith("[[Nowhere]] names no table")
