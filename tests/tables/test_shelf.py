import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from rfyd.dice import Dice
from rfyd.errors import Ambiguous, NotAllowed, NotUnderstood, StorageError, WouldReplace
from rfyd.importing import read_tables
from rfyd.importing.shelving import shelve
from rfyd.tables.model import Row, Table
from rfyd.tables.rolling import roll_table
from rfyd.tables.shelf import Shelf

WILDS = "Sky\n1 Rain\n2 Fog\n3 Hail\n\nBirds\n1 Crow\n2 Wren"
OTHER = "Sky\n1 Comet\n2 Eclipse"


@pytest.fixture
def shelf(home):
    return Shelf(home)


def add(shelf, text, file_name="wilds.txt", existing=None, **options):
    return shelve(shelf, read_tables(text.encode(), str(file_name), options).tables, existing)


def own(shelf):
    return [each.key for each in shelf.search() if not each.starter]


def test_reading_creates_nothing(shelf, home):
    assert shelf.find("action").starter
    assert all(each.starter for each in shelf.search())
    assert not home.exists()


def test_a_table_is_found_by_key_or_name_in_any_case_by_another_shelf_too(shelf, home):
    earlier = Shelf(home)
    add(shelf, WILDS)
    assert earlier.find("SKY") == earlier.find("Wilds/sky")
    with pytest.raises(NotUnderstood, match="Did you mean Birds"):
        shelf.find("Brids")
    add(shelf, OTHER, "space.txt")
    with pytest.raises(Ambiguous, match="“space/Sky” or “wilds/Sky”"):
        shelf.find("sky")


def test_names_that_repeat_in_a_file_get_keys_of_their_own(shelf):
    add(shelf, "# Day\n**Sky**\n1. a\n2. b\n# Night\n**Sky**\n1. c\n2. d\n\n**Sky**\n1. e\n2. f", "w.md")
    assert own(shelf) == ["w/Day/Sky", "w/Night/Sky", "w/Night/Sky (2)"]
    assert shelf.find("night/sky (2)").rows[0].text == "e"


def test_search_looks_in_names_and_rows_and_puts_favourites_first(shelf):
    add(shelf, "Quokka\n1 a\n2 b\n\nZoo\n1 QUOKKA 100%\n2 b")
    assert [each.name for each in shelf.search("quokka")] == ["Quokka", "Zoo"]
    assert [each.name for each in shelf.search("0% quok")] == ["Zoo"]
    shelf.set_favourite("zoo", True)
    assert [(each.name, each.favourite) for each in shelf.search("quokka")] == [("Zoo", True), ("Quokka", False)]


def test_importing_a_file_again_updates_it_and_keeps_favourites(shelf, tmp_path):
    add(shelf, WILDS, tmp_path / "wilds.txt")
    shelf.set_favourite("Sky", True)
    added = add(shelf, OTHER, tmp_path / "wilds.txt", existing="replace")
    assert (added.updated, added.removed, own(shelf)) == (["wilds/Sky"], ["wilds/Birds"], ["wilds/Sky"])
    assert (shelf.find("Sky").rows[0].text, shelf.find("Sky").favourite) == ("Comet", True)


@pytest.mark.parametrize("folders", [("a", "b"), ("", ""), ("a", "")], ids=["paths", "uploads", "both"])
def test_another_file_of_the_same_name_gets_a_collection_of_its_own(shelf, tmp_path, folders):
    first, second = (tmp_path / folder / "wilds.txt" if folder else "wilds.txt" for folder in folders)
    for _ in range(2):
        add(shelf, WILDS, first)
        add(shelf, OTHER, second)
        assert own(shelf) == ["wilds/Sky", "wilds/Birds", "wilds (2)/Sky"]


def test_a_file_that_was_moved_or_uploaded_is_known_by_its_rows(shelf, tmp_path):
    add(shelf, WILDS, tmp_path / "old" / "wilds.txt")
    add(shelf, WILDS.replace("Fog", "Mist"), tmp_path / "new" / "wilds.txt", existing="replace")
    add(shelf, WILDS.replace("Fog", "Haze"), existing="replace")
    assert (own(shelf), shelf.find("Sky").rows[1].text) == (["wilds/Sky", "wilds/Birds"], "Haze")


def test_pasted_tables_never_replace_different_ones(shelf):
    for text in (WILDS, OTHER, WILDS, OTHER):
        add(shelf, text, "")
    assert sorted(own(shelf)) == ["Pasted/Birds", "Pasted/Sky", "Pasted/Sky (2)"]


def test_a_part_of_a_file_can_be_imported_without_removing_the_rest(shelf, tmp_path):
    add(shelf, WILDS, tmp_path / "wilds.txt", only="sky")
    add(shelf, WILDS, tmp_path / "wilds.txt", only="birds")
    assert own(shelf) == ["wilds/Sky", "wilds/Birds"]
    add(shelf, WILDS, tmp_path / "wilds.txt")
    assert own(shelf) == ["wilds/Sky", "wilds/Birds"]


def test_several_files_share_a_collection_that_the_player_names(shelf, tmp_path):
    for _ in range(2):
        add(shelf, WILDS, tmp_path / "wilds.txt", collection="Mine")
        add(shelf, OTHER, tmp_path / "space.txt", collection="mine")
        assert own(shelf) == ["Mine/Sky", "Mine/Birds", "Mine/Sky (2)"]
    add(shelf, "Sky\n1 Aurora\n2 Moon", tmp_path / "space.txt", existing="replace")
    assert [shelf.find(key).rows[0].text for key in own(shelf)] == ["Rain", "Crow", "Aurora"]


def test_importing_again_keeps_what_the_player_edited(shelf):
    add(shelf, WILDS)
    shelf.save_markdown(shelf.markdown("Sky").replace("Hail", "Frogs"), "Sky")
    assert add(shelf, WILDS, existing="replace").kept == ["wilds/Sky (edited)"]
    assert [shelf.find(name).rows[2].text for name in ("Sky", "Sky (edited)")] == ["Hail", "Frogs"]


def test_a_failed_add_stores_nothing(shelf):
    add(shelf, WILDS)
    unstorable = Table("Bad", "1d1", (Row(1, 1, object()),), collection="z")
    with pytest.raises(TypeError):
        shelve(shelf, [*read_tables(OTHER.encode(), "space.txt").tables, unstorable])
    assert own(shelf) == ["wilds/Sky", "wilds/Birds"]


def test_writers_at_the_same_time_lose_nothing(home):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: add(Shelf(home), WILDS, f"{n}.txt"), range(8)))
    assert len(own(Shelf(home))) == 16


def test_editing_a_starter_table_makes_a_copy_and_removing_it_brings_the_original_back(shelf):
    shipped = shelf.starter("Action")
    shelf.save_markdown("## Action\n| d1 | Result |\n|---|---|\n| 1 | Nap |", "Action")
    assert (shelf.find("Action").rows, shelf.starter("Action")) == ((Row(1, 1, "Nap"),), shipped)
    assert [each.starter for each in shelf.search() if each.key == shipped.key] == [False]
    assert [each.edited_starter for each in shelf.search("nap") if each.key == shipped.key] == [True]
    shelf.remove(shelf.own("Action"))
    assert shelf.find("Action") == shipped
    with pytest.raises(NotAllowed, match="starter table"):
        shelf.own("Action")


def test_the_players_table_wins_a_bare_name_and_worlds_need_their_title(shelf):
    add(shelf, "Action\n1 Nap\n2 Snack")
    assert (shelf.find("Action").key, shelf.starter("Action").starter) == ("wilds/Action", True)
    assert shelf.starter("Midnight City/Hero Name").collection == "Midnight City"
    with pytest.raises(Ambiguous):
        shelf.find("Hero Name")


def test_renaming_keeps_the_favourite_and_never_overwrites(shelf):
    add(shelf, WILDS)
    shelf.set_favourite("Sky", True)
    with pytest.raises(NotAllowed, match="already a table"):
        shelf.save_markdown(shelf.markdown("Sky").replace("## Sky", "## birds"), "Sky")
    shelf.save_markdown(shelf.markdown("Sky").replace("## Sky", "## Air"), "Sky")
    assert (own(shelf), shelf.find("Air").favourite) == (["wilds/Air", "wilds/Birds"], True)


def test_a_mistake_in_an_edit_is_refused_with_its_line(shelf):
    add(shelf, WILDS)
    with pytest.raises(NotUnderstood, match="Line 12: “two” is no number"):
        shelf.save_markdown(shelf.markdown("Sky").replace("| 2 |", "| two |"), "Sky")
    assert shelf.find("Sky").rows[1] == Row(2, 2, "Fog")


def test_a_name_is_never_a_path(shelf, home, tmp_path):
    add(shelf, OTHER, name="../../escape", collection=str(tmp_path / "out"))
    assert shelf.own("../../escape").name == "../../escape"
    shelf.remove(shelf.own("../../escape"))
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [home / "tables.sqlite"]


@pytest.mark.parametrize(("damage", "cause"), [("PRAGMA user_version = 3", "newer rfyd"), (None, "not a database")])
def test_a_shelf_that_cannot_be_used_is_left_alone_and_the_starter_set_still_rolls(shelf, damage, cause):
    add(shelf, WILDS)
    if damage:
        with closing(sqlite3.connect(shelf.path)) as db:
            db.execute(damage)
    else:
        shelf.path.write_text("a shopping list " * 50)
    before = shelf.path.read_bytes()
    with pytest.raises(StorageError, match=cause):
        add(shelf, OTHER)
    assert shelf.path.read_bytes() == before
    assert roll_table(shelf.starter("Location"), Dice(1), shelf).text


def test_a_shelf_of_format_1_still_opens(shelf, home):
    home.mkdir()
    shutil.copy(Path(__file__).parent / "fixtures" / "shelf-format-1.sqlite", shelf.path)
    road = shelf.find("road")
    assert (road.key, road.die, road.source, road.licence, road.favourite) == (
        "Moor/Road",
        "2d6",
        "A notebook",
        "CC0",
        True,
    )
    assert road.rows == (Row(None, None, "Nothing"), Row(2, 12, "[[1d4]] [[Birds]]"))
    assert roll_table(road, Dice(faces=[1, 2, 3, 2]), shelf).text == "3 wrens"
    assert [each.key for each in shelf.search("wrens") if not each.starter] == ["Moor/Birds"]


def test_a_flipped_bit_anywhere_in_the_schema_gives_a_message_or_does_no_harm(shelf):
    add(shelf, WILDS)
    sound, refused = shelf.path.read_bytes(), 0
    start = sound.index(b"CREATE TABLE tables")
    for at in range(start, start + 250, 3):
        shelf.path.write_bytes(sound[:at] + bytes([sound[at] ^ (0x80 if at % 2 else 0x02)]) + sound[at + 1 :])
        try:
            assert [each.key for each in shelf.search("wren") if not each.starter] == ["wilds/Birds"]
        except StorageError as refusal:
            refused += "tables.sqlite is damaged" in str(refusal)
    assert refused > 20


def test_a_shelf_of_format_1_is_read_untouched_and_migrated_whole_by_the_first_change(shelf, home):
    home.mkdir()
    shutil.copy(Path(__file__).parent / "fixtures" / "shelf-format-1.sqlite", shelf.path)
    before, birds = shelf.path.read_bytes(), shelf.find("Birds")
    assert (birds.id, shelf.path.read_bytes()) == ("moor/birds", before)
    rename(shelf, "Birds", "Fowl")
    with closing(sqlite3.connect(shelf.path)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (2,)
    fowl, road = shelf.find("Moor/Birds"), shelf.find("Road")
    assert (fowl.id, fowl.key, fowl.rows, road.favourite) == ("moor/birds", "Moor/Fowl", birds.rows, True)
    assert roll_table(road, Dice(faces=[1, 2, 3, 2]), shelf).text == "3 wrens"


def rename(shelf, old, new):
    return shelf.save_markdown(shelf.markdown(old).replace(f"## {old}", f"## {new}"), old)


def write(shelf, name, *results, **how):
    rows = "".join(f"| {number} | {text} |\n" for number, text in enumerate(results, 1))
    return shelf.save_markdown(f"## {name}\n| d{len(results)} | Result |\n|---|---|\n{rows}", **how)


def texts(shelf, key):
    return [row.text for row in shelf.find(key).rows]


def test_a_renamed_table_keeps_its_references_and_its_old_key_even_once_another_takes_its_name(shelf):
    write(shelf, "Sky", "Rain")
    write(shelf, "Road", "[[Sky]], [[2 × sky|weather]], [[1d4]] and [[Location]]")
    rename(shelf, "Sky", "Air")
    assert texts(shelf, "Road") == ["[[Air]], [[2 × Air|weather]], [[1d4]] and [[Location]]"]
    assert write(shelf, "Sky", "Comet").key == "My tables/Sky (2)"
    write(shelf, "Night", "[[Sky]]")
    assert [texts(shelf, key) for key in ("My tables/Sky", "Air", "Sky")] == [["Rain"], ["Rain"], ["Comet"]]
    assert roll_table(shelf.find("Night"), Dice(1), shelf).text == "Comet"


def test_a_table_can_take_its_old_name_back(shelf):
    write(shelf, "Sky", "Rain")
    rename(shelf, "Sky", "Air")
    assert rename(shelf, "Air", "Sky").key == "My tables/Sky"
    assert own(shelf) == ["My tables/Sky"]


def test_importing_again_updates_a_renamed_table_under_its_new_name(shelf, tmp_path):
    add(shelf, WILDS, tmp_path / "wilds.txt")
    rename(shelf, "Sky", "Air")
    add(shelf, WILDS.replace("Fog", "Mist"), tmp_path / "wilds.txt", existing="replace")
    assert (own(shelf), texts(shelf, "wilds/Sky")) == (["wilds/Air", "wilds/Birds"], ["Rain", "Mist", "Hail"])


@pytest.mark.parametrize(
    ("existing", "after"), [("both", {"Sky": ["Snow"], "Sky (2)": ["Hail"]}), ("replace", {"Sky": ["Hail"]})]
)
def test_an_edit_begun_before_another_was_saved_needs_the_players_word(shelf, existing, after):
    seen = write(shelf, "Sky", "Rain").version
    write(shelf, "Sky", "Snow", key="My tables/Sky", seen=seen)
    write(shelf, "Sky", "Snow", key="My tables/Sky", seen=seen)  # the same save, sent twice
    with pytest.raises(WouldReplace, match=r"changed after you opened it. Replacing it would drop “1 Snow”"):
        write(shelf, "Sky", "Hail", key="My tables/Sky", seen=seen)
    write(shelf, "Sky", "Hail", key="My tables/Sky", seen=seen, existing=existing)
    assert {shelf.find(key).name: texts(shelf, key) for key in own(shelf)} == after


def test_an_edit_of_a_table_that_was_removed_meanwhile_is_still_saved(shelf):
    sky = write(shelf, "Sky", "Rain")
    shelf.remove(sky)
    assert write(shelf, "Sky", "Hail", key=sky.key, seen=sky.version).key == "My tables/Sky"


def test_the_same_results_with_other_ranges_replace_nothing_unasked(shelf):
    add(shelf, "Oracle\n1-3 No\n4-6 Yes", "")
    with pytest.raises(WouldReplace, match=r"“Pasted/Oracle”. Replacing it would drop “1-3 No” and “4-6 Yes”"):
        add(shelf, "Oracle\n1-2 No\n3-6 Yes", "")
    assert add(shelf, "Oracle\n1-2 No\n3-6 Yes", "", "both").beside == ["Pasted/Oracle"]
    add(shelf, "Oracle\n1-2 No\n3-6 Yes", "")
    assert [shelf.find(key).rows[0].max for key in own(shelf)] == [3, 2]


@pytest.mark.parametrize(
    ("existing", "after"), [("both", ["wilds/Sky", "wilds/Birds", "wilds (2)/Sky"]), ("replace", ["wilds/Sky"])]
)
def test_an_upload_of_the_same_name_removes_nothing_unasked(shelf, existing, after):
    add(shelf, WILDS)
    with pytest.raises(WouldReplace, match="would remove “wilds/Birds”"):
        add(shelf, "Sky\n1 Rain\n2 Fog\n3 Hail")
    add(shelf, "Sky\n1 Rain\n2 Fog\n3 Hail", existing=existing)
    assert own(shelf) == after


def test_a_table_that_is_passed_over_keeps_its_earlier_import(shelf, tmp_path):
    add(shelf, WILDS, tmp_path / "wilds.txt")
    sky, birds = read_tables(WILDS.encode(), str(tmp_path / "wilds.txt")).tables
    assert shelve(shelf, [sky], passed_over=[birds]).removed == []
    assert sorted(own(shelf)) == ["wilds/Birds", "wilds/Sky"]
