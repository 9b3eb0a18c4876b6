"""One small file for each kind that players own, with the right answers in `examples/answers.json`."""

import json
from pathlib import Path

import pytest

from rfyd.dice import Dice
from rfyd.importing import NoTables
from rfyd.importing.paths import read_file, read_folder
from rfyd.importing.shelving import shelve
from rfyd.tables.rolling import roll_table
from rfyd.tables.shelf import Shelf

FOLDER = Path(__file__).with_name("examples")
CASES = json.loads((FOLDER / "answers.json").read_bytes())
MISREADS = FOLDER.with_name("misreads")
ONCE_MISREAD = [case for case in json.loads((MISREADS / "answers.json").read_bytes())["cases"] if "checks" in case]


def gives(table, check):
    rows = [row for row in table.rows if row.min is not None and row.min <= check["roll"] <= row.max]
    named = check.get("name", "") in table.name and table.die == check["die"]
    return named and len(rows) == 1 and check["contains"] in rows[0].text


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_an_example_is_read_rightly(case, home):
    path = FOLDER / case["file"]
    if case.get("tables") == 0:
        with pytest.raises(NoTables):
            read_file(path, {})
        return
    preview = read_folder(path, {}) if path.is_dir() else read_file(path, {})
    if "tables" in case:
        assert len(preview.tables) == case["tables"]
    assert [check for check in case.get("checks", []) if not any(gives(each, check) for each in preview.tables)] == []
    if "never" in case:
        assert [row for table in preview.tables for row in table.rows if case["never"] in row.text] == []
    if "warns" in case:
        assert all("cannot be rolled" in warning for warning in preview.warnings) and preview.warnings
    if rolled := case.get("rolled"):
        shelf, dice = Shelf(home), Dice(faces=rolled["dice"].split(","))
        shelve(shelf, [each.table for each in preview.found if each.ticked])
        result = roll_table(shelf.find(rolled["table"]), dice, shelf)
        dice.finish()
        assert (rolled["contains"] in result.text, rolled["never"] in result.text, result.notes) == (True, False, ())


@pytest.mark.parametrize("case", ONCE_MISREAD, ids=lambda case: case["file"])
def test_a_file_of_a_kind_that_was_misread_ticks_only_its_tables(case):
    # Rows that give only the top of their range are asked about.
    options = {"numbers": "upper"} if "top of" in case["right"] else {}
    tables = [each.table for each in read_file(MISREADS / case["file"], options).found if each.ticked]
    assert len(tables) == case.get("tables", len(tables))
    assert [check for check in case["checks"] if not any(gives(each, check) for each in tables)] == []
