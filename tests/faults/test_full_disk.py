import json
import shutil
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from campaign_files import campaign, contents, played, story
from program import RFYD, rfyd_json

from rfyd.campaign.library.folder import Library

resource = pytest.importorskip("resource")

LINES = [f"Line {number} {'rain ' * 600}end" for number in range(30)]
OWN_MOUNTS = ["unshare", "--map-root-user", "--mount", "sh", "-c"]


@pytest.fixture(autouse=True)
def no_bytecode(monkeypatch):
    """Python would leave a module's bytecode cut short at the size limit, and then fail to import it ever after."""
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")


def largest_file(size):
    """Past this size a write fails, as it does on a full disk."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.fixture
def own_mounts(tmp_path):
    mount = [*OWN_MOUNTS, 'mount -t tmpfs tmpfs "$0"', tmp_path]
    if not shutil.which("unshare") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs a mount namespace")


@contextmanager
def player(command):
    """Gives a function that plays one line in a running program, and the program's process id."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def send(line):
            print(line, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield send, process.pid


def test_a_file_that_cannot_grow_keeps_exactly_what_was_acknowledged():
    ledger = campaign()
    replies = played("Tale", *LINES, preexec_fn=largest_file(ledger.path.stat().st_size + 20_000))
    saved = [line for line, reply in zip(LINES, replies, strict=True) if reply["ok"]]
    assert 0 < len(saved) < len(LINES)
    assert all("the disk is full" in reply["error"] for reply in replies if not reply["ok"])
    assert story(ledger) == saved
    assert played("Tale", "Room again.")[0]["revision"] == len(saved) + 1


def test_with_no_room_a_new_campaign_or_a_backup_is_refused_and_leaves_no_file(home):
    campaign("One.")
    before = contents(home)
    for command in (["new", "Other"], ["backup", "Tale"]):
        assert "the disk is full" in rfyd_json(*command, preexec_fn=largest_file(10_000))["error"]
    assert contents(home) == before


def test_a_really_full_disk_refuses_lines_and_play_goes_on_once_there_is_room(own_mounts, home):
    home.mkdir()
    script = 'mount -t tmpfs -o size=400k tmpfs "$RFYD_HOME" && "$0" new Tale >&2 && exec "$0" play Tale --json'
    with player([*OWN_MOUNTS, script, RFYD]) as (send, pid):
        disk, saved = Path(f"/proc/{pid}/root{home}"), ["One."]
        assert send("One.")["ok"]
        for room in (0, 4096, 8192, 16384, 24576, 40960):  # so that it fills at each stage of a write
            with (disk / "filler").open("wb", buffering=0) as filler:
                with suppress(OSError):
                    while filler.write(bytes(4096)):
                        pass
                filler.truncate(filler.tell() - room)
            replies = [send(line) for line in LINES[:12]]
            assert "the disk is full" in replies[-1]["error"]
            saved += [line for line, reply in zip(LINES, replies, strict=False) if reply["ok"]]
            (disk / "filler").unlink()
        reply = send("Room again.")
        assert reply["ok"] and "warning" not in reply
        shutil.copytree(disk / "campaigns", home / "campaigns")
    assert story(Library().find("Tale")) == [*saved, "Room again."]


def test_a_read_only_folder_can_be_shown_but_not_played_or_added_to(home):
    folder = campaign("One.").path.parent
    before = contents(home)
    folder.chmod(0o555)
    try:
        assert rfyd_json("show", "Tale")["revision"] == 1
        assert "read-only" in played("Tale", "Two.")[0]["error"]
        assert "read-only" in rfyd_json("new", "Other")["error"]
    finally:
        folder.chmod(0o755)
    assert contents(home) == before


def test_a_read_only_disk_can_be_read_and_says_why_it_cannot_be_played(own_mounts):
    campaign("One.")
    script = 'mount --bind -o ro "$RFYD_HOME" "$RFYD_HOME" && { "$0" show Tale --json; "$0" play Tale --json; }'
    done = subprocess.run([*OWN_MOUNTS, script, RFYD], input="Two.\n", capture_output=True, text=True)
    shown, refused = map(json.loads, done.stdout.splitlines())
    assert shown["revision"] == 1
    assert "read-only" in refused["error"]
