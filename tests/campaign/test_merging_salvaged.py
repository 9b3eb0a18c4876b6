"""What a salvage could not read comes back, once, from any copy that has it."""

import shutil

import pytest
from campaign_files import sql
from copies import both_ways, copy_of, game_of, merge, play, story_of
from program import ROOT, rfyd_json

from rfyd import Campaign

ADA = "/paperhero Ada str=15 dex=13 con=12 int=10 wis=8 cha=12"
LINES = (
    *(ADA, "/thread Debt clock=8", "/npc Vane notes=Limps", "/scene location=Pier", "Five.", "/edit 5 Five, anew."),
    *("/harm Ada 3", "/tick Debt 2", "/rename Vane Grey", "/npc Grey note=Lies", "Wrong.", "/undo", "/redo", "/undo"),
    *("/say Tea?", "/tick Debt", "/end Done.", "Last."),
)


def salvaged(campaign, lost, folder):
    damaged = shutil.copy(campaign.path, folder / f"damaged-{lost}.rfyd")
    sql(damaged, "UPDATE log SET events = '[{' WHERE revision = ?", lost)
    return Campaign.open(rfyd_json("restore", "--salvage", damaged)["name"])


def read(campaign):
    game = game_of(campaign)
    return game["state"], game["pages"], [entry["text"] for entry in campaign.journal()]


@pytest.mark.parametrize("is_merged", [False, True])
def test_a_backup_brings_back_whichever_record_was_lost(tmp_path, is_merged):
    whole = Campaign.create("Tale", seed=1)
    play(whole, *LINES[:6])
    other = copy_of(whole)
    play(whole, *LINES[6:])
    if is_merged:
        play(other, "/harm Ada 1", "/tick Debt")
        merge(whole, other)
    backup, expected = whole.backup(), read(whole)
    for lost in range(1, whole.state()["revision"] + 1):
        saved = salvaged(whole, lost, tmp_path)
        saved.merge(backup)
        assert read(saved) == expected, lost
        assert saved.merge(backup)["result"] in ("same", "ahead")


@pytest.mark.parametrize("lost", [1, 2, 5, 8, 12])
def test_play_after_a_salvage_is_kept_and_takes_nothing_from_a_whole_copy(tmp_path, lost):
    whole = Campaign.create("Tale", seed=1)
    play(whole, *LINES)
    saved, before = salvaged(whole, lost, tmp_path), whole.state()
    play(saved, "After.")
    both_ways(whole, saved)
    assert story_of(whole) == ["Five, anew.", "Done.", "Last.", "After."]
    assert all(whole.state()[key] == before[key] for key in ("characters", "threads", "cast"))


@pytest.mark.parametrize("lost", [14, 16, 21], ids=["its start", "its passage", "its end"])
def test_a_damaged_join_of_format_2_comes_back_from_a_whole_copy(tmp_path, lost):
    source = ROOT / "tests/fixtures/format-2/one-way-a.json"
    lines = source.read_text(encoding="utf-8").splitlines(keepends=True)
    damaged = tmp_path / "damaged.json"
    damaged.write_text("".join(line for line in lines if not line.startswith(f'{{"revision":{lost},')), "utf-8")
    made = rfyd_json("restore", "--salvage", damaged)
    assert made["missing"] == [lost] or lost == 21
    saved = Campaign.open(made["name"])
    saved.merge(source)
    whole = Campaign.restore(source)
    assert (read(saved)[:2], story_of(saved)) == (read(whole)[:2], story_of(whole))
