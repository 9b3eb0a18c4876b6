import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from program import rfyd, rfyd_json

from rfyd import Campaign, Refusal
from rfyd.export.formats import FORMATS


# JSON on standard output is ASCII, and the last three hold no story.
@pytest.mark.parametrize("format", sorted(FORMATS.keys() - {"vault", "json", "rules", "playtest", "csv"}))
def test_standard_output_a_file_and_python_give_the_same_utf_8(played, tmp_path, format):
    campaign, file = (
        played("/hero Zoë雨", "Zoë雨 waits. Rain 🎲\r\nand wind."),
        tmp_path / f"out{FORMATS[format].suffix}",
    )
    done = rfyd("export", "tale", "--format", format, env=os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "cp1252"})
    assert rfyd_json("export", "Tale", "-o", file) == {"ok": True, "format": format, "path": str(file)}
    assert done.stdout == file.read_bytes().decode() == campaign.export(format)
    assert "Zoë雨" in done.stdout and "\r" not in done.stdout


def test_with_json_the_text_comes_in_a_reply_but_a_json_export_stays_restorable(played):
    campaign = played("Rain.")
    assert rfyd_json("export", "Tale") == {"ok": True, "format": "markdown", "text": campaign.export()}
    assert rfyd_json("export", "Tale", "-f", "json") == json.loads(campaign.export("json"))


def test_an_export_never_takes_the_place_of_a_campaign(played, tmp_path):
    campaign = played("Rain.")
    paths = [campaign.path, campaign.backup(), campaign.backup(tmp_path / "precious.md")]
    if os.name == "posix":  # on Windows, a link needs a special right
        paths.append(link := tmp_path / "link.md")
        link.symlink_to(campaign.path)
    for path in paths:
        before = path.read_bytes()
        with pytest.raises(Refusal, match="never takes the place"):
            campaign.export(to=path)
        assert path.read_bytes() == before


def test_an_export_that_fails_leaves_the_older_one_whole(played, tmp_path, monkeypatch):
    campaign, file = played("Rain."), tmp_path / "out" / "tale.md"
    file.parent.mkdir()
    older = campaign.export(to=file)
    campaign.play("Wind.")

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Refusal, match="No space left"):
        campaign.export(to=file)
    assert [each.read_text(encoding="utf-8") for each in file.parent.iterdir()] == [older]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["export"], "Say which campaign"),
        (["export", "Tale", "-o", "."], "is a folder"),
        (["export", "Tale", "-o", "nowhere/x.md"], "Could not write"),
        (["export", "Tale", "-f", "sheet"], "nobody in the party"),
        (["export", "Tale", "-o", "tale.pdf"], "print that from a browser"),
        (["backup"], "Say which campaign"),
        (["restore"], "either a file"),
        (["restore", "missing.json"], "Cannot read missing.json"),
        (["restore", "."], "Cannot read"),
        (["restore", "--example", "--name", "Tale"], "exists already"),
    ],
)
def test_a_call_that_cannot_be_met_names_the_cause(played, tmp_path, arguments, cause):
    played()
    done = rfyd(*arguments, "--json", cwd=tmp_path)
    assert done.returncode == 1 and cause in json.loads(done.stdout)["error"]


def test_a_blank_sheet_needs_no_campaign():
    assert "Purchase Power" in rfyd("export", "--blank").stdout


def test_a_backup_is_listed_and_restores_as_a_copy(played):
    campaign = played("Rain.")
    made = rfyd_json("backup", "Tale")["path"]
    campaign.play("Wind.")
    listed = rfyd_json("backup", "--list")["backups"]
    assert [each["reason"] for each in listed] == ["manual", "daily"] and listed[0]["path"] == made
    assert rfyd_json("restore", made)["name"] == "Tale 2"
    assert [entry["story"] for entry in Campaign.open("Tale 2").journal()] == ["Rain."]


def test_a_damaged_campaign_points_to_a_backup_that_restores(played):
    campaign = played("Rain.")
    backup = campaign.backup()
    campaign.path.write_bytes(b"spoilt" * 999)
    assert str(backup) in rfyd("export", "Tale").stderr
    assert rfyd_json("backup", "Tale")["ok"] is False
    assert rfyd_json("backup", "Tale", "--list")["backups"][0]["path"] == str(backup)
    assert rfyd_json("restore", backup, "--name", "Saved")["ok"]


def test_backups_and_exports_made_during_play_are_whole(played, tmp_path):
    campaign, files = played("Line 0"), []
    with ThreadPoolExecutor() as pool:
        playing = pool.submit(lambda: [campaign.play(f"Line {number}") for number in range(1, 60)])
        for number in range(5):
            files += [campaign.backup(tmp_path / f"{number}.backup"), tmp_path / f"{number}.json"]
            campaign.export("json", to=files[-1])
        playing.result()
    for file in files:
        told = [entry["story"] for entry in Campaign.restore(file).journal()]
        assert told == [f"Line {number}" for number in range(len(told))] != []


def test_the_example_opens_from_an_empty_library_and_can_be_played_on():
    assert [rfyd_json("restore", "--example")["name"] for _ in "ab"] == ["The Drowned Bell", "The Drowned Bell 2"]
    campaign = Campaign.open("The Drowned Bell")
    assert campaign.state()["scenes_completed"] == 3
    assert campaign.play('/scene location="Due west"')["ok"]
