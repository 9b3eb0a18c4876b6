"""A campaign as the first release stored it. Every later one must open it, so never make the fixture again.

The expected journal holds each entry's facts and story, and not its wording, which is free to improve.
"""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from msgspec.json import encode
from program import ROOT, rfyd_json
from released import known

import rfyd

FIXTURES = ROOT / "tests" / "fixtures"
EVENT_KINDS = 45
STATE, JOURNAL = (
    json.loads((FIXTURES / f"format-1.{part}.json").read_text(encoding="utf-8")) for part in ("state", "journal")
)
JOURNAL[0]["events"][0]["parts"] = {}  # the second entry replaced all four, so the first no longer quotes them


def journal_of(campaign):
    with campaign._ledger.view() as view:
        events = {entry.number: json.loads(encode(entry.events)) for entry in view.journal.forwards()}
    return [entry | {"events": events[entry["number"]]} for entry in campaign.journal()]


def check(campaign, **changed):
    assert known(campaign.state(), STATE) == STATE | changed
    assert known(journal_of(campaign), JOURNAL) == JOURNAL


@pytest.fixture
def path(tmp_path):
    return shutil.copyfile(FIXTURES / "format-1.rfyd", tmp_path / "format-1.rfyd")


def test_the_fixture_is_format_1_and_holds_each_of_its_kinds_of_record_and_event(path):
    with closing(sqlite3.connect(path)) as stored:
        assert stored.execute("PRAGMA user_version").fetchone() == (1,)
        assert {kind for (kind,) in stored.execute("SELECT kind FROM log")} == {"move", "undo", "redo", "talk"}
        standing = stored.execute("SELECT events FROM log JOIN moves USING (revision) WHERE standing = 1")
        assert len({event["event"] for (events,) in standing for event in json.loads(events)}) == EVENT_KINDS


def test_it_opens_with_the_same_state_and_journal(path):
    campaign = rfyd.Campaign.open(path)
    check(campaign)
    assert all(entry["text"] for entry in campaign.journal())
    assert known(rfyd_json("show", path), STATE) == STATE


def test_it_folds_to_the_same_state_without_its_checkpoints(path):
    with closing(sqlite3.connect(path)) as stored, stored:
        assert stored.execute("DELETE FROM checkpoints").rowcount > 0
    check(rfyd.Campaign.open(path))


def test_it_can_be_undone_to_the_start_and_redone_to_the_end(path):
    campaign, moves = rfyd.Campaign.open(path), 0
    with pytest.raises(rfyd.NotAllowed, match="nothing to undo"):
        while True:
            campaign.play("/undo sure=yes")
            moves += 1
    blank = rfyd.Campaign.create("format-1").state()
    assert (campaign.state() | {"revision": 0}, campaign.journal()) == (blank, [])
    for _ in range(moves):
        campaign.play("/redo")
    check(campaign, revision=STATE["revision"] + 2 * moves)


def test_a_request_that_it_stored_is_not_played_twice(path):
    campaign = rfyd.Campaign.open(path)
    assert campaign.play("/narrate 6", author="Noor", id="first-die")["costly"] == [3, 2]
    check(campaign)


def test_play_goes_on_from_its_undone_move_and_its_half_played_conflict(path):
    campaign = rfyd.Campaign.open(path)
    campaign.play("/redo sure=yes")
    for line in ("/settle", "/finish The vault is open.", "/end dice=4,1"):
        campaign.play(line)
    state = rfyd.Campaign.open(path).state()
    assert (state["scenes_completed"], state["characters"][1]["hp"]) == (3, 3)
    assert known(journal_of(campaign)[: len(JOURNAL)], JOURNAL) == JOURNAL
