import os
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from campaign_files import campaign

from rfyd import StorageError
from rfyd.files import write_whole


def test_text_is_written_as_utf8_with_plain_line_ends(tmp_path):
    write_whole(tmp_path / "out", "부산\n")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == ["부산\n".encode()]


def test_a_failed_write_leaves_the_old_file_and_no_scratch(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    write_whole(tmp_path / "out", "old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(StorageError, match="No space left"):
        write_whole(tmp_path / "out", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("name", ["", "absent/out"])
def test_a_folder_or_a_missing_one_is_refused(tmp_path, name):
    with pytest.raises(StorageError, match="Could not write"):
        write_whole(tmp_path / name, "text")


@pytest.mark.posix
def test_on_macos_the_file_and_then_its_name_get_past_the_drives_cache(tmp_path, monkeypatch):
    flushed = []

    def fcntl(handle, request):
        flushed.append((request, stat.S_ISDIR(os.fstat(handle).st_mode), (tmp_path / "out").exists()))

    monkeypatch.setattr("rfyd.files.sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setitem(sys.modules, "fcntl", SimpleNamespace(fcntl=fcntl, F_FULLFSYNC=51))
    write_whole(tmp_path / "out", "text")
    assert flushed == [(51, False, False), (51, True, True)]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_a_link_a_private_file_and_a_pipe_stay_what_they_are(tmp_path):
    private, link, pipe = (tmp_path / name for name in ("private", "link", "pipe"))
    private.touch(0o600)
    link.symlink_to(private)
    write_whole(link, "new")
    assert (link.is_symlink(), private.read_text(), private.stat().st_mode & 0o777) == (True, "new", 0o600)
    os.mkfifo(pipe)
    with ThreadPoolExecutor(1) as pool:
        reading = pool.submit(pipe.read_text)
        write_whole(pipe, "piped")
        assert (reading.result(), pipe.is_fifo()) == ("piped", True)


def test_only_old_scratch_files_of_ours_are_swept(home):
    folder = campaign().path.parent
    old, fresh, theirs = (folder / name for name in (f".{'a' * 16}.part", f".{'b' * 16}.part", ".download.part"))
    for path in (old, fresh, theirs):
        path.touch()
    for path in (old, theirs):
        os.utime(path, (0, 0))
    campaign(name="Next")
    assert [path.exists() for path in (old, fresh, theirs)] == [False, True, True]
