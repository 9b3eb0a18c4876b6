"""Ctrl-C while the program is still starting."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.posix

# Sends Ctrl-C as the named function or module begins to run.
INTERRUPTED = """
import signal, sys
from rfyd.cli import main

moment = sys.argv.pop(1)

def interrupt(frame, event, _):
    if f"{frame.f_globals.get('__name__')}:{frame.f_code.co_name}".endswith(moment):
        sys.settrace(None)
        print("sent", flush=True)
        signal.raise_signal(signal.SIGINT)

sys.settrace(interrupt)
main()
"""
SERVE = ("serve", "--no-browser", "--port", "0")


@pytest.mark.parametrize(
    ("moment", "arguments"),
    [
        ("click:<module>", ("roll", "d6")),
        ("rfyd.cli.dispatch:run", ("roll", "d6")),
        (":__set_name__", ("list",)),  # Python 3.11 turns an exception here into another
        ("_bootstrap:cb", ("list",)),  # and prints one here
        ("uvicorn:<module>", SERVE),
        (":create_app", SERVE),
        ("asyncio.runners:__enter__", SERVE),
        ("uvicorn.server:startup", SERVE),
    ],
)
def test_it_ends_without_a_word(home, moment, arguments):
    command = [sys.executable, "-c", INTERRUPTED, moment, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert "sent" in done.stdout
    assert (done.returncode in (0, 130), done.stderr.strip()) == (True, "")
    assert list(home.glob("web/running/*")) == []


def test_nothing_slow_is_imported_before_ctrl_c_is_in_hand():
    script = "import sys, signal, importlib; before = {*sys.modules}; import rfyd.cli; print(*{*sys.modules} - before)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert sorted(loaded) == ["rfyd", "rfyd.cli", "rfyd.cli.interrupts"]
