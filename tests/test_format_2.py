"""Files as the second release stored them, and what it showed of each. See fixtures/format-2/README.md."""

import base64
import json
import shutil
import sqlite3
from contextlib import closing

import event_shapes
import pytest
from program import ROOT, rfyd_json
from released import known

from rfyd import Campaign

FIXTURES = ROOT / "tests" / "fixtures" / "format-2"
EXPORT, SHOWN, COPIES = (
    json.loads((FIXTURES / f"{name}.json").read_text(encoding="utf-8"))
    for name in ("campaign", "campaign.shown", "copies.shown")
)


def check(campaign, shown=SHOWN, **changed):
    assert known(campaign.state(), shown["state"]) == shown["state"] | changed
    assert known(campaign.journal(), shown["journal"]) == shown["journal"]
    assert all(entry["text"] for entry in campaign.journal())
    pages = {name: campaign.play(f"/look {name}")["page"] for name in shown["pages"]}
    assert known(pages, shown["pages"]) == shown["pages"]


def check_lisbon(campaign):
    check(campaign)
    pictures = json.loads(campaign.export("json"))["pictures"]
    assert known(pictures, EXPORT["pictures"]) == EXPORT["pictures"]
    assert [base64.b64decode(each["data"])[1:4] for each in pictures] == [b"PNG"] * 3
    talk = campaign.play("/talk")["text"]
    assert "Back in five minutes" in talk and "Your turn" in talk
    campaign.play("/redo", author="Noor")
    assert campaign.journal()[-1]["story"] == "A line to take back."


def check_shelf():
    assert rfyd_json("tables", "roll", "The Moor/Weather", "--dice", "6,6,4")["text"] == "Fog, and Raven"
    first = rfyd_json("tables", "list")["tables"][0]
    assert (first["key"], first["favourite"]) == ("The Moor/Birds", True)
    weather = rfyd_json("tables", "show", "The Moor/Weather")
    assert "My notebook" in str(weather) and "CC0" in str(weather) and "Rain for [[1d4]] days" in str(weather)


@pytest.fixture
def path(tmp_path):
    return shutil.copyfile(FIXTURES / "campaign.rfyd", tmp_path / "Lisbon.rfyd")


def test_the_fixture_is_format_2_and_holds_each_of_its_kinds_of_record_and_event(path):
    with closing(sqlite3.connect(path)) as stored:
        assert stored.execute("PRAGMA user_version").fetchone() == (2,)
        assert {kind for (kind,) in stored.execute("SELECT kind FROM log")} == {"move", "undo", "redo", "talk"}
        standing = stored.execute("SELECT events FROM log JOIN moves USING (revision) WHERE standing = 1")
        held = {event["event"] for (events,) in standing for event in json.loads(events)}
    pinned = {line.partition(":")[0].partition(".")[0] for line in event_shapes.pinned(2)}
    assert pinned - held == {"npc-noted"}  # only format 1 wrote that


def test_the_campaign_opens_whole(path):
    check_lisbon(Campaign.open(path))


def test_it_folds_to_the_same_state_without_its_checkpoints(path):
    with closing(sqlite3.connect(path)) as stored, stored:
        assert stored.execute("DELETE FROM checkpoints").rowcount > 0
    check_lisbon(Campaign.open(path))


def test_its_join_can_be_undone_and_redone(path):
    campaign = Campaign.open(path)
    for _ in range(3):  # a story line, the /adopt and the join
        campaign.play("/undo sure=yes")
    assert campaign.journal()[-1]["story"] == "The tide turns."
    assert campaign.state()["threads"][-1]["progress"] == 2
    for _ in range(3):
        campaign.play("/redo")
    check(campaign, revision=SHOWN["state"]["revision"] + 6)


def test_the_difference_left_by_its_join_can_be_adopted(path):
    campaign = Campaign.open(path)
    campaign.play("/adopt 2")
    hp = {each["name"]: each["hp"] for each in campaign.state()["characters"]}
    assert (hp["Wren"], hp["Stowaway"]) == (7, 5)


def test_the_export_restores_whole_and_is_the_same_copy(path):
    assert Campaign.open(path).merge(FIXTURES / "campaign.json")["result"] == "same"
    check_lisbon(Campaign.restore(FIXTURES / "campaign.json"))


@pytest.mark.parametrize("name", COPIES)
def test_each_copy_restores_whole(name):
    check(Campaign.restore(FIXTURES / f"{name}.json"), COPIES[name])


def test_the_shelf_opens_whole(home):
    home.mkdir(exist_ok=True)
    shutil.copy(FIXTURES / "tables.sqlite", home)
    check_shelf()


def test_the_library_backup_restores_whole():
    rfyd_json("restore", FIXTURES / "library.zip")
    campaign = Campaign.open("Lisbon")
    check_lisbon(campaign)
    check_shelf()
    campaign.play("/monster Belfry Crawler dice=3,4")
    crawler = {"name": "Belfry Crawler", "hp": 7, "damage": "1d10", "dc": 12}
    assert known(campaign.state()["monsters"], [crawler]) == [crawler]
