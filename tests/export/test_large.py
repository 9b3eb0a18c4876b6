import json
import os
import random
import struct
import subprocess
import sys
import tempfile
import tracemalloc
import zipfile
from base64 import b64encode
from hashlib import sha256

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from rfyd import Campaign, Refusal, scratch
from rfyd.campaign.copies.lifted_json import LiftedJson
from rfyd.campaign.library.folder import Library
from rfyd.campaign.library.library_backup import back_up_library, restore_library
from rfyd.campaign.library.restoring import MAX_BYTES, salvage
from rfyd.campaign.story.pictures.pictures import picture_of
from rfyd.commands import Story
from rfyd.export import formats

COUNT, SIZE = 24, 1_000_000
START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


def with_pictures(campaign, count, size):
    """Shows each in an entry of its own, and gives their bytes."""
    contents = [START + random.Random(seed).randbytes(size) for seed in range(count)]
    for picture in map(picture_of, contents):
        with campaign._ledger.writing() as view:
            view.pictures.add_all([picture])
            campaign._ledger.apply_in(view, Story(f"![](picture:{picture.hash})"))
    return contents


def held(campaign):
    with campaign._ledger.view() as view:
        return {picture.data for picture in view.pictures}


def peak_of(work):
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_pictures_pass_one_at_a_time(played, tmp_path):
    campaign = played("One.")
    behind = Campaign(Library().duplicate("Tale"))
    campaign.export("html")  # what it imports is not to be counted
    contents = with_pictures(campaign, COUNT, SIZE)

    def save(format):
        content = formats.pieces(campaign._ledger, format, detail="all", scenes="", who="", blank=False)
        formats.save(content, tmp_path / format)

    for format in ("html", "json", "vault"):
        assert peak_of(lambda format=format: save(format))[1] < COUNT * SIZE / 2, format
    book = (tmp_path / "html").read_bytes()
    assert all(b'src="data:image/png;base64,%s"' % b64encode(each) in book for each in contents[::8])
    for file in (tmp_path / "json", campaign.backup(tmp_path / "backup")):
        restored, peak = peak_of(lambda file=file: Campaign.restore(file))
        assert peak < COUNT * SIZE / 2 and held(restored) == set(contents)
    assert peak_of(lambda: behind.merge(tmp_path / "json"))[1] < COUNT * SIZE / 2
    assert held(behind) == set(contents)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: json.dumps(json.loads(text), indent=4).encode("utf-8-sig"),
        lambda text: json.dumps(json.loads(text)).replace("/", "\\/").replace("+", "\\u002B").encode(),
    ],
    ids=["PowerShell", "indented", "needless escapes"],
)
def test_pictures_restore_however_the_file_was_saved(played, tmp_path, saved):
    campaign = played('雨 "data": "no picture"')
    contents = with_pictures(campaign, 2, SIZE)
    document = json.loads(text := campaign.export("json"))
    checksum, log = document.pop("checksum"), document.pop("log")
    lines = (json.dumps(each, sort_keys=True, separators=(",", ":"), ensure_ascii=False) for each in (document, *log))
    assert checksum == "sha256:" + sha256("\n".join(lines).encode()).hexdigest()
    (tmp_path / "file").write_bytes(saved(text))
    restored = Campaign.restore(tmp_path / "file")
    assert held(restored) == set(contents) and restored.journal() == campaign.journal()


def test_a_spoiled_picture_is_refused_and_a_salvage_keeps_the_others(played, tmp_path):
    campaign = played("One.")
    first, second = sorted(with_pictures(campaign, 2, 3_000), key=lambda each: sha256(each).digest())
    whole = campaign.export("json").encode()
    for spoiled, cause, left in (
        (whole.replace(b64encode(first)[-20:] + b'"', b"x" * 21), "edited or damaged", second),
        (whole[: whole.index(b64encode(second)) + 99], "truncated", first),
    ):
        (tmp_path / "file").write_bytes(spoiled)
        with pytest.raises(Refusal, match=cause):
            Campaign.restore(tmp_path / "file")
        assert held(Campaign(salvage(tmp_path / "file", Library()).ledger)) == {left}


def test_a_salvage_counts_the_pictures_that_a_backup_has_lost(played):
    campaign = played("One.")
    lost, kept = with_pictures(campaign, 2, 3_000)
    backup = campaign.backup()
    backup.with_name(f"{sha256(lost).hexdigest()}.picture").unlink()
    saved = salvage(backup, Library())
    assert held(Campaign(saved.ledger)) == {kept} and "It lacks 1 picture." in saved.line


texts = st.text('data":\\ \n/é', max_size=12) | st.sampled_from(["data", '"data', '"data":"'])


@given(st.recursive(texts, lambda inner: st.lists(inner) | st.dictionaries(texts, inner)), st.integers(1, 30))
@example({"data": 'a\\"b\\', "x": {'"data': "\\\\", "data": ""}}, 1)
def test_lifting_loses_nothing_wherever_the_chunks_end(value, step):
    data = json.dumps(value).encode()
    lifted = LiftedJson((data[at : at + step] for at in range(0, len(data), step)), "file")
    json.loads(lifted.text)
    assert lifted.whole(bytes(lifted.text)) == data


def test_the_limit_has_room_for_a_full_campaign_in_utf_16():
    assert 2 * 2_000 * len(b64encode(bytes(10 * 2**20))) < MAX_BYTES


def test_a_large_file_that_is_no_export_is_refused_unread(tmp_path):
    with (tmp_path / "film").open("wb") as file:
        file.write(b"film")
        file.truncate(200_000_000)

    def refuse():
        with pytest.raises(Refusal, match="neither a JSON export"):
            Campaign.restore(tmp_path / "film")

    assert peak_of(refuse)[1] < 20_000_000


INDEX = b'{"version": 1, "campaigns": {"a": "A"}}'
HUGE = bytes(30_000_000)
TWO_PAGES = b"SQLite format 3\0" + struct.pack(">H10xI", 4096, 2)


@pytest.mark.parametrize(
    ("members", "method", "stated", "cause"),
    [
        ({"rfyd-library.json": INDEX + HUGE}, zipfile.ZIP_DEFLATED, None, "rfyd-library.json is too large"),
        ({"rfyd-library.json": INDEX + HUGE}, zipfile.ZIP_DEFLATED, len(INDEX), "cut short or damaged"),
        ({"rfyd-library.json": INDEX + HUGE[:9]}, zipfile.ZIP_BZIP2, None, "another method"),
        ({"rfyd-library.json": INDEX, "a": HUGE}, zipfile.ZIP_DEFLATED, None, "a in mine.zip is damaged"),
        ({"rfyd-library.json": INDEX, "a": TWO_PAGES + HUGE}, zipfile.ZIP_DEFLATED, None, "a in mine.zip is damaged"),
        ({"rfyd-library.json": INDEX, "a": TWO_PAGES + HUGE}, zipfile.ZIP_DEFLATED, 8192, "cut short or damaged"),
        ({"rfyd-library.json": INDEX, "a": TWO_PAGES}, zipfile.ZIP_DEFLATED, 10**12, "too large"),
    ],
    ids=["huge index", "lying index", "bzip2", "no database", "padded", "lying member", "past the limit"],
)
def test_a_zip_bomb_is_refused_before_it_is_unpacked(tmp_path, home, members, method, stated, cause):
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", method, compresslevel=1) as packed:
        for name, content in members.items():
            packed.writestr(name, content)
        if stated:
            packed.infolist()[-1].file_size = stated

    def refuse():
        with pytest.raises(Refusal, match=cause):
            restore_library(tmp_path / "bomb.zip", Library(), "mine.zip")

    assert peak_of(refuse)[1] < 5_000_000 and not home.exists()


def test_a_killed_programs_folder_goes_and_a_running_ones_stays(played, tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    played("One.")
    script = "from rfyd import scratch\nwith scratch.folder() as folder: print(folder, flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": os.environ | {"TMPDIR": str(temporary)}}
    with subprocess.Popen([sys.executable, "-c", script], text=True, **pipes) as other:
        theirs = other.stdout.readline().strip()
        with scratch.folder() as ours:
            back_up_library(Library(), tmp_path / "all.zip")
            assert set(map(str, temporary.iterdir())) == {theirs, str(ours)}
        other.kill()
    restore_library(tmp_path / "all.zip", Library())
    assert not list(temporary.iterdir())


def test_a_library_backup_that_leaves_a_file_out_fails_but_is_written(played, tmp_path):
    played("One.")
    command = [sys.executable, "-m", "rfyd", "backup", "--library", "-o"]
    assert subprocess.run([*command, tmp_path / "whole.zip"], check=False).returncode == 0
    played("Two.", name="Broken").path.write_bytes(b"garbage" * 999)
    ran = subprocess.run([*command, tmp_path / "part.zip", "--json"], capture_output=True, check=False)
    reply = json.loads(ran.stdout)
    assert (ran.returncode, reply["ok"]) == (1, False) and "Broken" in reply["error"]
    assert restore_library(tmp_path / "part.zip", Library(tmp_path / "other")).campaigns == ["Tale"]
