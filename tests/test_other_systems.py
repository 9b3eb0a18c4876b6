"""What differs on Windows and macOS. Each test also runs on Linux, where it stands in for the difference."""

import errno
import os
import socket
import subprocess
import sys
from functools import partial
from unittest.mock import patch

import pytest
from program import RFYD, rfyd, rfyd_json

from rfyd.cli.editor import words_of


@pytest.mark.parametrize("arguments", [["roll", "2d6"], ["show", "Nothing", "--json"], ["export", "Tale"], ["--help"]])
def test_a_closed_pipe_ends_the_program_in_silence(arguments):
    rfyd("new", "Tale")
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        done = subprocess.run([RFYD, *arguments], input=b"", stdout=pipe, stderr=subprocess.PIPE, timeout=120)
    assert (done.returncode, done.stderr) == (1, b"")


def test_windows_name_for_a_closed_pipe_is_known_and_a_bad_path_is_still_reported():
    def run_failing_with(error):
        with patch("rfyd.cli.dispatch.program.main", side_effect=error), patch("sys.platform", "win32"):
            return rfyd("list")

    with patch("os._exit", sys.exit):
        closed = run_failing_with(OSError(errno.EINVAL, "Invalid argument"))
        bad_path = run_failing_with(OSError(errno.EINVAL, "Invalid argument", "a?b"))
    assert (closed.returncode, closed.stderr, bad_path.stderr) == (1, "", "Invalid argument: a?b.\n")


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (r"C:\Tools\nib.exe", [r"C:\Tools\nib.exe"]),
        (r'"C:\Program Files\Nib\nib.exe" --wait', [r"C:\Program Files\Nib\nib.exe", "--wait"]),
        (r"\\nas\tools\nib.exe -u C:\nib.ini", [r"\\nas\tools\nib.exe", "-u", r"C:\nib.ini"]),
    ],
)
def test_an_editor_on_windows_keeps_its_backslashes(command, words):
    assert words_of(command, windows=True) == words


def test_an_editor_is_run_by_its_path_in_this_systems_own_spelling(tmp_path, monkeypatch):
    (script := tmp_path / "my nib.py").write_text(
        "import pathlib, sys; file = pathlib.Path(sys.argv[1]); "
        "file.write_bytes(file.read_bytes().replace(b'Rain', 'Grésil'.encode()))",
        encoding="utf-8",
    )
    rfyd("tables", "import", stdin="Sky\n1 Rain\n2 Sun")
    monkeypatch.setenv("VISUAL", f'"{sys.executable}')
    assert "no command" in rfyd("tables", "edit", "Sky").stderr
    monkeypatch.setenv("VISUAL", f'"{sys.executable}" "{script}"')
    assert rfyd("tables", "edit", "Sky", own_process=True).returncode == 0
    assert [row["text"] for row in rfyd_json("tables", "show", "Sky")["rows"]] == ["Grésil", "Sun"]


@pytest.mark.parametrize(("old", "new"), [("127.0.0.1", "0.0.0.0"), ("0.0.0.0", "127.0.0.1")])
def test_a_new_server_never_shares_the_port_of_a_running_one(old, new, monkeypatch):
    from rfyd.web.server import listen

    if sys.platform == "linux":  # which shares a port only when both ask for it
        monkeypatch.setattr(socket, "create_server", partial(socket.create_server, reuse_port=True))
    with listen(old, 0) as running:
        port = running.getsockname()[1]
        with listen(new, port) as beside:
            assert beside.getsockname()[1] != port
    with listen(new, port) as afterwards:
        assert afterwards.getsockname()[1] == port
