"""Salvage, lost files, stray copies and the backup of a whole library."""

import json
import shutil
import zipfile

import pytest
from campaign_files import campaign, contents, crashed, fill, sql, story
from program import ROOT, rfyd, rfyd_json

from rfyd import Campaign, StorageError
from rfyd.bestiary import Bestiary, BestiaryEntry
from rfyd.campaign.library.file_names import file_name
from rfyd.campaign.library.folder import Library
from rfyd.campaign.library.stray_copies import strays
from rfyd.play import play
from rfyd.sqlite import connections
from rfyd.tables.shelf import Shelf


def test_a_crashs_journal_is_played_into_its_own_file_and_never_into_a_copy_that_took_its_place(tmp_path):
    ledger, lines = campaign("One.", "Two."), [f"Line {number}." for number in range(50)]
    further = fill(Library().locate(shutil.copy(ledger.path, tmp_path / "further.rfyd")), lines)
    crashed(ledger.path)
    assert story(ledger) == ["One.", "Two."]
    crashed(ledger.path)
    ledger.path.write_bytes(further.path.read_bytes())
    assert story(ledger) == ["One.", "Two.", *lines]
    assert list(ledger.path.parent.iterdir()) == [ledger.path]


def test_a_crashs_journal_spares_a_copy_in_the_released_format_too(tmp_path):
    path = shutil.copy(ROOT / "tests/fixtures/format-1.rfyd", tmp_path / "old.rfyd")
    journal = Campaign.open(path).journal()
    ledger = campaign("One.")
    crashed(ledger.path)
    shutil.copy(path, ledger.path)
    assert Campaign(ledger).journal() == journal


def test_a_file_removed_during_play_is_rescued_listed_and_brought_back():
    campaign("One.", "Two.").path.unlink()
    with pytest.raises(StorageError, match=r"rfyd restore .*rescue"):
        play(Library().find("tale"), "Three.")
    for named in ((), ("Tale",)):
        assert [each["reason"] for each in rfyd_json("backup", *named, "--list")["backups"]] == ["rescue", "daily"]
    assert "The file of “Tale” is gone" in rfyd("list").stdout
    assert story(Library().bring_back("Tale")) == ["One.", "Two."]
    assert "warning" not in play(Library().find("Tale"), "Three.")


def test_a_new_campaign_of_a_lost_ones_name_neither_hides_it_nor_shares_its_backups():
    campaign("Old one.", "Old two.").path.unlink()
    new = campaign()
    assert "warning" not in play(new, "New.")
    assert len(new.backups.newest_first()) == 1
    assert story(Library().bring_back("Tale (earlier)")) == ["Old one.", "Old two."]


def test_a_campaign_that_another_program_renamed_is_not_taken_for_lost(home):
    ledger = campaign("One.")
    ledger.path.rename(ledger.path.with_stem("Saga"))
    ledger.backups.folder.rename(home / "backups" / "Saga")
    assert Library().lost() == []


def test_a_conflicted_copy_and_a_rescue_are_offered_for_merging_until_their_play_is_in(tmp_path):
    ledger = campaign("Shared.")
    older = ledger.path.read_bytes()
    Library().duplicate("Tale")
    conflicted = Library().locate(shutil.copy(ledger.path, ledger.path.with_stem("Tale (Noor's conflicted copy)")))
    play(conflicted, "There.")
    play(ledger, "Rescued.")
    ledger.path.write_bytes(older)
    assert "rfyd merge" in play(ledger, "Here.")["warning"]
    found = strays(Library())
    assert [(each.campaign.name, each.kind) for each in found] == [("Tale", "copy"), ("Tale", "rescue")]
    assert rfyd("list").stdout.count('rfyd merge "Tale"') == 2
    for each in found:
        Campaign(ledger).merge(each.path)
    assert story(ledger) == ["Shared.", "There.", "Rescued.", "Here."]
    assert "rfyd merge" not in rfyd("list").stdout
    conflicted.take_new_id()
    assert strays(Library()) == []


def test_restoring_a_campaign_that_is_here_offers_to_merge_it():
    backup = campaign("One.").backups.make()
    assert f'rfyd merge "Tale" "{backup}"' in rfyd("restore", backup).stdout


LINES = ["One.", "/hero Ada", "/harm Ada 2", "Four.", "/edit 4 Four, anew.", "Wrong.", "/undo", "Eight."]


@pytest.mark.parametrize(("spoiled", "missing", "heroes"), [("Four.", 4, 1), ("One.", 1, 1), ('"Ada"', 2, 0)])
@pytest.mark.parametrize("kind", ["file", "export"])
def test_salvage_keeps_all_but_the_damaged_entry(tmp_path, kind, spoiled, missing, heroes):
    ledger = campaign(*LINES)
    data = ledger.path.read_bytes() if kind == "file" else Campaign(ledger).export("json").encode()
    file = tmp_path / ("bad.rfyd" if kind == "file" else "bad.json")
    if kind == "file":
        file.write_bytes(data)
        sql(file, "UPDATE log SET events = replace(events, ?, upper(?)) WHERE revision = ?", spoiled, spoiled, missing)
    else:
        head, mark, log = data.partition(b'"log"')
        file.write_bytes(head + mark + log.replace(spoiled.encode(), spoiled.upper().encode(), 1))
    refusal = rfyd_json("restore", file)["error"]
    assert f"entry {missing} " in refusal and "rfyd restore --salvage" in refusal
    made = rfyd_json("restore", "--salvage", file)
    saved = Campaign.open(made["name"])
    assert made["missing"] == [missing] and len(saved.state()["characters"]) == heroes
    assert story(saved._ledger) == [line for line in ("One.", "Four, anew.", "Eight.") if line != spoiled]


@pytest.mark.parametrize("kind", ["file", "export"])
def test_salvage_reads_a_file_that_is_cut_short(tmp_path, kind):
    lines = [f"Line {number}. {'rain ' * 200}end" for number in range(200)]
    ledger = fill(campaign(), lines)
    data = ledger.path.read_bytes() if kind == "file" else Campaign(ledger).export("json").encode()
    (tmp_path / "cut").write_bytes(data[: len(data) * 2 // 3])
    found = story(Library().find(rfyd_json("restore", "--salvage", tmp_path / "cut")["name"]))
    assert len(found) > 80 and found == [line for line in lines if line in found]


def test_salvage_reads_the_released_format(tmp_path):
    path = shutil.copy(ROOT / "tests/fixtures/format-1.rfyd", tmp_path)
    told = story(Library().locate(path))
    sql(path, "UPDATE log SET events = '[{' WHERE revision = 1")
    assert "entry 1 " in rfyd_json("show", path)["error"]
    assert story(Library().find(rfyd_json("restore", "--salvage", path)["name"])) == told


TABLE = "## Gulls\n\n| d2 | Gulls |\n|---|---|\n| 1 | %s |\n| 2 | Grey |\n"


def stock(home, line, gull, dc):
    Shelf(home).set_favourite(Shelf(home).save_markdown(TABLE % gull).key, True)
    Bestiary(home).save([BestiaryEntry("Ghoul", "2d6", "d6", dc)])
    ledger = Library(home).vacant("Tale")
    ledger.create()
    play(ledger, line)


def held(home):
    gulls = [
        (Shelf(home).find(each.key).rows[0].text, each.favourite)
        for each in Shelf(home).search("Gulls")
        if not each.starter
    ]
    stories = sorted((ledger.name, *story(ledger)) for ledger in Library(home).ledgers())
    return stories, gulls, [(each.name, each.dc) for each in Bestiary(home).search()]


def test_a_librarys_backup_restores_whole_and_overwrites_nothing(home, tmp_path, monkeypatch):
    stock(home, "Backed up.", "White", 10)
    campaign("One.", name="Broken").path.write_bytes(b"garbage" * 999)
    file = tmp_path / "all.zip"
    made = rfyd_json("backup", "--library", "-o", file)
    assert (made["campaigns"], made["tables"], made["monsters"]) == (["Tale"], 1, 1) and "Broken" in made["left_out"][0]
    assert "exists already" in rfyd_json("backup", "--library", "-o", file)["error"]

    monkeypatch.setenv("RFYD_HOME", str(empty := tmp_path / "empty"))
    assert "Restored 1 campaign, 1 table and 1 monster" in rfyd("restore", file).stdout
    assert held(empty) == ([("Tale", "Backed up.")], [("White", True)], [("Ghoul", 10)])

    monkeypatch.setenv("RFYD_HOME", str(used := tmp_path / "used"))
    stock(used, "Mine.", "Black", 14)
    for _ in range(2):
        assert rfyd_json("restore", file)["ok"]
        assert held(used) == (
            [("Tale", "Mine."), ("Tale 2", "Backed up.")],
            [("Black", True), ("White", False)],
            [("Ghoul", 14), ("Ghoul (2)", 10)],
        )


def test_a_librarys_backup_is_not_merged_and_the_refusal_says_what_to_do(tmp_path):
    campaign("One.")
    rfyd("backup", "--library", "-o", whole := tmp_path / "all.zip")
    assert "a backup of a whole library, restore it first" in rfyd_json("merge", "Tale", whole)["error"]


def test_a_bad_zip_file_is_refused_and_changes_nothing(home, tmp_path, monkeypatch):
    stock(home, "Backed up.", "White", 10)
    rfyd("backup", "--library", "-o", whole := tmp_path / "all.zip")
    (tmp_path / "cut.zip").write_bytes(whole.read_bytes()[:-99])
    for name, member, content in (("foreign", "notes.md", "Hi"), ("newer", "rfyd-library.json", '{"version": 99}')):
        with zipfile.ZipFile(tmp_path / f"{name}.zip", "w") as packed:
            packed.writestr(member, content)
    monkeypatch.setenv("RFYD_HOME", str(tmp_path / "empty"))
    for name, cause in (("cut", "cut short"), ("foreign", "no backup of an rfyd library"), ("newer", "newer rfyd")):
        assert cause in rfyd_json("restore", tmp_path / f"{name}.zip")["error"]
    assert contents(tmp_path / "empty") == {}


def test_json_on_standard_output_is_ascii_and_restores(tmp_path):
    campaign("Café 🎲 부산")
    text = rfyd("export", "Tale", "--format", "json").stdout
    (tmp_path / "piped.json").write_text(text, encoding="utf-16")
    assert text.isascii() and json.loads(text)["version"] == 3
    assert story(Campaign.restore(tmp_path / "piped.json")._ledger) == ["Café 🎲 부산"]


def test_a_windows_network_path_becomes_a_uri_that_sqlite_takes():
    assert connections.hostless("file://nas/games/a%20b.rfyd") == "file:////nas/games/a%20b.rfyd"
    assert connections.hostless("file:///C:/games/a.rfyd") == "file:///C:/games/a.rfyd"


@pytest.mark.parametrize(
    ("name", "file"), [("CONIN$", "%43ONIN$"), ("con .x", "%63on .x"), ("COM¹", "%43OM¹"), ("Conan", "Conan")]
)
def test_a_name_that_windows_reserves_gets_another_file_name(name, file):
    assert file_name(name) == f"{file}.rfyd"


@pytest.mark.parametrize("name", ["x" * 200, "산" * 80])
def test_a_name_of_the_greatest_length_has_room_for_a_remark(name):
    assert campaign(name=Library().unused_name(name, "2030-01-01")).name.endswith(" (2030-01-01)")
    assert campaign(name=Library().unused_name(name, "2030-01-01")).name.endswith(" (2030-01-01) 2")
