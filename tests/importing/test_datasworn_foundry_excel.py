"""Datasworn, Foundry and Excel files."""

import io
import json
import zipfile

import pytest
from workbooks import workbook

from rfyd.dice import Dice
from rfyd.errors import NotAllowed
from rfyd.importing import read_tables
from rfyd.importing.shelving import shelve
from rfyd.tables.model import Row
from rfyd.tables.rolling import roll_table
from rfyd.tables.shelf import Shelf

DATASWORN = """
_id: marsh
datasworn_version: "0.1.0"
oracles:
  wilds:
    name: Wilds
    _source: &Source {title: Marsh Notes, license: CC0, authors: [{name: The Heron}]}
    contents:
      omen:
        name: Omen
        dice: 1d6
        rows:
          - text: A quiet day
          - {roll: {min: 1, max: 1}, <<: &Row {text: No}}
          - {roll: {min: 2, max: 2}, <<: &Row {text: __Mist__, text2: it clings}}
          - {roll: {min: 3, max: 3}, text: '[Bird](datasworn:oracle_rollable:marsh/wilds/sky/bird)'}
          - {roll: {min: 4, max: 4}, text: x, template: {text: 'A dead {{text>oracle_rollable:marsh/wilds/sky/bird}}'}}
          - {roll: {min: 5, max: 5}, text: A flock, oracle_rolls: [{oracle: 'oracle_rollable:marsh/wilds/sky/bird'}]}
          - {roll: {min: 6, max: 6}, text: Roll twice, oracle_rolls: [{number_of_rolls: 2}]}
    collections:
      sky: {name: Sky, contents: {bird: {name: Bird, rows: [{roll: {min: 1, max: 100}, text: crow}]}}}
      pond: {name: Pond, contents: {bird: {name: Bird, rows: [{roll: {min: 1, max: 100}, <<: *Row}]}}}
"""


def rolled(shelf, name, *faces):
    dice = Dice(faces=faces)
    text = roll_table(shelf.find(name), dice, shelf).text
    dice.finish()
    return text


@pytest.mark.parametrize("file_name", ["marsh.yaml", "marsh.txt"])
def test_datasworn_yaml_keeps_its_credit_and_its_links(home, file_name):
    reading = read_tables(DATASWORN.encode(), file_name)
    assert [table.key for table in reading.tables] == ["marsh/Omen", "marsh/Sky/Bird", "marsh/Pond/Bird"]
    omen = reading.tables[0]
    assert (omen.source, omen.licence, reading.warnings) == ("Marsh Notes, by The Heron", "CC0", [])
    assert omen.rows[0] == Row(None, None, "A quiet day")
    shelf = Shelf(home)
    shelve(shelf, reading.tables)
    assert [rolled(shelf, "Omen", *faces) for faces in ([1], [2], [3, 9], [4, 9], [5, 9], [6, 1, 3, 9])] == [
        "No",
        "Mist — it clings",
        "crow",
        "A dead crow",
        "A flock (crow)",
        "Roll twice: No; crow",
    ]
    assert rolled(shelf, "Pond/Bird", 1) == "Mist — it clings"  # the later of two anchors with one name


def test_datasworn_json_of_the_older_version_is_found_by_an_iron_vault_link(home):
    table = {"_id": "marsh/oracles/sky/bird", "name": "Bird", "rows": [{"min": 1, "max": 100, "text": "crow"}]}
    package = {"_id": "marsh", "datasworn_version": "0.0.10", "oracles": {"sky": {"contents": {"bird": table}}}}
    note = "| dice: 1d2 | Result |\n|-|-|\n| 1-2 | A [Bird](oracle_rollable:marsh/sky/bird) |"
    shelf = Shelf(home)
    shelve(shelf, read_tables(note.encode(), "Sign.md").tables)
    assert rolled(shelf, "Sign", 1) == "A Bird"
    shelve(shelf, read_tables(json.dumps(package).encode(), "marsh.json").tables)
    assert rolled(shelf, "Sign", 1, 50) == "A crow"


def test_a_yaml_tag_is_never_acted_on(tmp_path):
    text = DATASWORN.replace("name: Wilds", f"name: !!python/object/apply:os.mkdir ['{tmp_path / 'made'}']")
    assert len(read_tables(text.encode(), "x.yaml").tables) == 3
    assert not (tmp_path / "made").exists()


def foundry(*results, **table):
    ranged = [{"range": [at, at], **result} for at, result in enumerate(results, 1)]
    return json.dumps({"name": "Finds", "formula": f"1d{len(results)}", "results": ranged, **table})


@pytest.mark.parametrize(
    ("result", "text"),
    [
        ({"type": 0, "text": "[[1d4 + 1]] rings, [[/r 2d6[fire] # burn]] damage"}, "[[1d4 + 1]] rings, 2d6 damage"),
        ({"type": 1, "text": "Gems", "collection": "RollTable", "resultId": "g"}, "[[Gems]]"),
        ({"type": 1, "text": "Sling", "collection": "Item", "resultId": "s"}, "Sling"),
        ({"type": 2, "text": "Gems", "documentCollection": "game.loot-tables", "documentId": "g"}, "[[Gems]]"),
        ({"type": "pack", "text": "Imp", "documentCollection": "game.monsters", "documentId": "i"}, "Imp"),
        ({"type": "text", "text": "An @UUID[Actor.i]{imp} with @UUID[RollTable.g]{Gems}"}, "An imp with [[Gems]]"),
        ({"type": "text", "name": "", "description": "<p>Salt &amp; iron</p>"}, "Salt & iron"),
        ({"type": "text", "name": "Key", "description": "<p>Rusted</p>"}, "Key — Rusted"),
        ({"type": "document", "name": "Gems", "documentUuid": "Compendium.a.b.RollTable.g"}, "[[Gems]]"),
        ({"text": "[[/save ability=dex dc=12]] or [[/damage 2d6[fire]]]"}, "DC 12 dex or 2d6 fire"),
        ({"text": "@Check[reflex|dc:20|traits:trap] or &Reference[prone apply=false]"}, "DC 20 reflex or prone"),
        ({"text": "@Embed[RollTable.g rollable]{Gems}"}, "[[Gems]]"),
        ({"text": "@Compendium[tables.items.x]{Sling}, @Compendium[tables.misc.g]{Gems}"}, "Sling, [[Gems]]"),
        ({"text": "<style>p {color: red}</style><details><summary>Key</summary>Rusted</details>"}, "Key\nRusted"),
    ],
)
def test_each_version_of_a_foundry_result_is_read(result, text):
    reading = read_tables(foundry(result).encode(), "x.json")
    assert reading.tables[0].rows == (Row(1, 1, text),)
    assert ["“Gems”, which this import lacks" in each for each in reading.warnings] == [True] * ("[[Gems]]" in text)


def test_two_foundry_results_that_point_to_their_own_table_are_roll_twice():
    again = {"type": "document", "name": "Finds", "documentUuid": "RollTable.f", "range": [2, 2]}
    reading = read_tables(foundry({"text": "Ring"}, again, again, _id="f", formula="1d2").encode(), "x.json")
    assert (reading.tables[0].rows, reading.warnings) == ((Row(1, 1, "Ring"), Row(2, 2, "Roll twice")), [])


def test_a_foundry_pack_follows_its_later_lines_and_links_by_id(home):
    lines = [
        foundry({"text": "old"}, _id="g", name="Gems"),
        foundry({"text": "gone"}, _id="x", name="Gone"),
        foundry({"type": 2, "text": "Stones", "collection": "game.misc", "resultId": "g"}, _id="f"),
        foundry({"text": "Opal"}, _id="g", name="Gems"),
        '{"$$deleted": true, "_id": "x"}',
    ]
    shelf = Shelf(home)
    added = shelve(shelf, read_tables("\n".join(lines).encode(), "loot.db").tables)
    assert [table.name for table in added.tables] == ["Gems", "Finds"]
    assert rolled(shelf, "Finds", 1, 1) == "Opal"


@pytest.mark.parametrize(("formula", "die", "warnings"), [("", "1d2", 0), ("1d2 + @luck", "1d2", 1), ("d2", "1d2", 0)])
def test_a_foundry_formula_that_cannot_be_rolled_is_replaced_and_reported(formula, die, warnings):
    reading = read_tables(foundry({"text": "a"}, {"text": "b"}, formula=formula).encode(), "x.json")
    assert (reading.tables[0].die, len(reading.warnings)) == (die, warnings)


@pytest.mark.parametrize(
    ("table", "warning"),
    [
        (foundry({"text": "@UUID[Item.Ab3dEf6hIj9lMn2p]"}), "whose name is not in this file"),
        (foundry({"text": "Ring"}, replacement=False), "Here a result can come again"),
    ],
)
def test_what_only_foundry_can_do_is_reported(table, warning):
    (reported,) = read_tables(table.encode(), "x.json").warnings
    assert warning in reported


def test_foundry_rolls_on_ranges_unless_only_the_weights_tell_results_apart():
    def spans(table, **options):
        reading = read_tables(table.encode(), "x.json", options)
        return [row.span for row in reading.tables[0].rows], [each.chosen for each in reading.choices]

    uneven = foundry({"text": "a", "weight": 3}, {"text": "b"})
    assert spans(uneven) == (["1", "2"], ["ranges"])
    assert spans(uneven, numbers="weights") == (["1-3", "4"], [])
    unset = foundry({"text": "a", "weight": 3}, {"text": "b", "range": [1, 1]}, formula="")
    assert spans(unset) == (["1-3", "4"], ["weights"])


def test_foundrys_d66_has_66_sides():
    reading = read_tables(foundry(*[{"text": "a"}] * 66).encode(), "x.json")
    assert (reading.tables[0].die, reading.warnings) == ("1d67rr67", [])


def test_each_sheet_of_a_workbook_is_read_and_faults_name_their_cell():
    formula = ('t="str"', "<f>UPPER(1)</f><v>Fog</v>")
    data = workbook(
        {
            "Sky": [[], [None, "d4", "Result"], [None, 1, ('t="s"', "<v>0</v>")], [None, "3-4", formula]],
            "Empty": [],
            "Sheet3": [["Birds (d2)"], [1, "Crow"], [2.0, "Wren"]],
        },
        shared=["Rain"],
    )
    reading = read_tables(data, "book.xlsx")
    assert [(table.name, table.die, table.rows) for table in reading.tables] == [
        ("Sky", "1d4", (Row(1, 1, "Rain"), Row(3, 4, "Fog"))),
        ("Birds", "1d2", (Row(1, 1, "Crow"), Row(2, 2, "Wren"))),
    ]
    assert reading.warnings == ["Cell Sky!B4: “Sky” has a gap: no row for 2."]


@pytest.mark.parametrize("days", [(45301, 45616), (45566, 44136)], ids=["month first", "day first"])
def test_ranges_that_excel_turned_into_dates_are_turned_back(days):
    first, second = (('s="1"', f"<v>{day}</v>") for day in days)
    reading = read_tables(workbook({"Sky": [["d20", "Result"], [first, "Rain"], [second, "Fog"]]}), "book.xlsx")
    assert reading.tables[0].rows == (Row(1, 10, "Rain"), Row(11, 20, "Fog"))
    assert len(reading.warnings) == 2


def test_datasworn_namesakes_are_told_apart_by_the_collections_around_them():
    def place(name):
        bird = {"name": "Bird", "rows": [{"min": 1, "max": 100, "text": name}]}
        return {"name": name, "collections": {"sky": {"name": "Sky", "contents": {"bird": bird}}}}

    package = {"_id": "marsh", "oracles": {"fen": place("Fen"), "moor": place("Moor")}}
    tables = read_tables(json.dumps(package).encode(), "marsh.json").tables
    assert [table.key for table in tables] == ["marsh/Fen/Sky/Bird", "marsh/Moor/Sky/Bird"]


def test_the_halves_of_a_delve_site_are_reported_as_left_out():
    site = "site_themes: {damp: {features: [{min: 1, max: 20, text: Moss}], dangers: [{min: 1, max: 30, text: Mud}]}}"
    left_out = " ".join(read_tables((DATASWORN + site).encode(), "x.yaml").left_out)
    assert "Moss" in left_out
    assert "Mud" in left_out
    assert read_tables((DATASWORN + site).encode(), "x.yaml").warnings[-2:] == [
        f"Left out the {half} of “damp”: they are half of a Delve table." for half in ("features", "dangers")
    ]


def merged(rows, ranges):
    """A workbook of one sheet, in which these ranges of cells are merged."""
    merges = "".join(f'<mergeCell ref="{each}"/>' for each in ranges)
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook({"Sheet1": rows}))) as plain, zipfile.ZipFile(file, "w") as archive:
        for name in plain.namelist():
            xml = plain.read(name).decode()
            archive.writestr(name, xml.replace("</sheetData>", f"</sheetData><mergeCells>{merges}</mergeCells>"))
    return file.getvalue()


def test_a_merged_cell_belongs_to_each_row_beside_it():
    rows = [["Sky"], [], ["d4", "Result"], [1, "Rain"], [2], [3, "Fog"], [], [4, "Snow"]]
    merges = ["A1:B2", "B4:B5", "A6:A7", "B6:B7"]
    reading = read_tables(merged(rows, merges), "x.xlsx")
    (table,) = reading.tables
    assert (table.name, reading.warnings) == ("Sky", [])
    assert table.rows == (Row(1, 1, "Rain"), Row(2, 2, "Rain"), Row(3, 3, "Fog"), Row(4, 4, "Snow"))


def test_a_merged_cell_cannot_be_copied_past_the_size_limit():
    rows = [[1, "x" * 30_000], *([number] for number in range(2, 1000))]
    with pytest.raises(NotAllowed, match="20 MB"):
        read_tables(merged(rows, ["B1:B999"]), "x.xlsx")


def test_a_cell_that_spans_rows_cannot_be_copied_without_bound():
    page = f"<table><tr><td>1<td rowspan=999>{'x' * 30_000}" + "<tr><td>2" * 998
    with pytest.raises(NotAllowed, match="span rows"):
        read_tables(page.encode(), "x.html")
