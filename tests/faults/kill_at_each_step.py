"""Run with a scenario's name and a folder. Copies the library there for each step, and kills the scenario at it."""

import os
import shutil
import signal
import sys
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile

from rfyd.campaign.copies.erasing import erase_withdrawn
from rfyd.campaign.file import schema
from rfyd.campaign.library.folder import Library
from rfyd.play import play


def migrate(library):
    schema.MIGRATIONS[schema.FORMAT] = lambda connection: connection.execute("CREATE TABLE later (x)")
    schema.FORMAT += 1
    with library.find("Tale").view(writing=True):
        pass


SCENARIOS = {
    "create": lambda library: library.vacant("New").create(),
    "duplicate": lambda library: library.duplicate("Tale", "New"),
    "rename": lambda library: library.rename("Tale", "New"),
    "delete": lambda library: library.delete("Tale"),
    "play": lambda library: play(library.find("Tale"), "Two.", request="two"),
    "migrate": migrate,
    "erase": lambda library: erase_withdrawn(library.find("Tale")),
}
# A step is a call that can change the disk.
STEPS = {"connect", "execute", "executescript", "backup", "link", "unlink", "replace", "rename", "open", "mkdir"}


def play_in_a_child(home, after_step):
    """The child's exit status."""
    if os.fork():
        return os.waitstatus_to_exitcode(os.wait()[1])
    steps = count(1)

    def watch(_frame, event, called):
        if event == "c_return" and called.__name__ in STEPS and not isinstance(called.__self__, str):
            after_step(next(steps))

    sys.setprofile(watch)
    SCENARIOS[sys.argv[1]](Library(home))
    os._exit(0)


def fresh_library(name):
    return shutil.copytree(os.environ["RFYD_HOME"], Path(sys.argv[2]) / str(name))


def steps_that_change_the_disk():
    """A kill after any other step leaves the same bytes as one after the step before."""
    home, seen = fresh_library("whole"), [None]

    def note(step):
        found = {path: path.is_file() and path.read_bytes() for path in home.rglob("*")}
        if found != seen[0]:
            os.write(notes.fileno(), b"%d " % step)
        seen[0] = found

    with TemporaryFile() as notes:
        assert play_in_a_child(home, note) == 0
        notes.seek(0)
        return list(map(int, notes.read().split()))


def die_at(last, step):
    if step == last:
        os.kill(os.getpid(), signal.SIGKILL)


for last in steps_that_change_the_disk():
    assert play_in_a_child(fresh_library(last), partial(die_at, last)) == -signal.SIGKILL
