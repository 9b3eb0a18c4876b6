"""Runs the `rfyd` program, as a player's shell would."""

import io
import json
import os
import subprocess
import sys
import sysconfig
import threading
from contextlib import chdir
from pathlib import Path
from unittest.mock import patch

from rfyd.campaign.file import memory
from rfyd.cli import main

RFYD = str(Path(sysconfig.get_path("scripts"), "rfyd"))
ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "tests" / "examples"


def rfyd(*arguments, stdin="", cwd=".", own_process=False, **options):
    """The exit status and output of one run.

    It runs inside the test, which saves the start-up. It gets a process of its own if `own_process` or an option of
    `subprocess.run` is given, and in a thread, because threads share the standard streams.
    """
    command, data = [RFYD, *map(str, arguments)], stdin.encode() if isinstance(stdin, str) else stdin
    if own_process or options or threading.current_thread() is not threading.main_thread():
        done = subprocess.run(command, input=data, capture_output=True, timeout=120, cwd=cwd, **options)
    else:
        done = _run_in_process(command, data, cwd)
    done.stdout, done.stderr = (each.decode().replace(os.linesep, "\n") for each in (done.stdout, done.stderr))
    assert "Traceback" not in done.stderr, done.stderr
    return done


def rfyd_json(*arguments, **options):
    return json.loads(rfyd(*arguments, "--json", **options).stdout)


def _run_in_process(command, data, cwd):
    stdin, stdout, stderr = (io.TextIOWrapper(io.BytesIO(each), "utf-8") for each in (data, b"", b""))
    status = 0
    with chdir(cwd), patch.multiple(sys, argv=command, stdin=stdin, stdout=stdout, stderr=stderr), _fresh_memory():
        try:
            main()
        except SystemExit as stop:
            status = stop.code or 0
    stdout.flush()
    stderr.flush()
    return subprocess.CompletedProcess(command, status, stdout.buffer.getvalue(), stderr.buffer.getvalue())


def _fresh_memory():
    """A new process has no copy of the logs that this one wrote, so it cannot rescue a campaign from them."""
    return patch.object(memory, "_process", memory.ProcessMemory())
