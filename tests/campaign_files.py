"""Small campaigns, and ways to look at their files from outside."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing

from program import rfyd

from rfyd.campaign.library.folder import Library
from rfyd.campaign.state_json import entry_json, state_json
from rfyd.language.parser import parse
from rfyd.play import play

DIES_IN_MID_WRITE = """
import os, sqlite3, sys
file = sqlite3.connect(sys.argv[1], isolation_level=None)
file.executescript("PRAGMA cache_size = 1; BEGIN; UPDATE log SET said = 'torn'; UPDATE moves SET scene = 9")
file.executemany("INSERT INTO meta VALUES (?, ?)", [(str(key), "x" * 3000) for key in range(200)])
os._exit(0)
"""


def campaign(*lines, name="Tale", seed=1):
    ledger = Library().locate(name, new=True)
    ledger.create(seed)
    for line in lines:
        play(ledger, line)
    return ledger


def crashed(path):
    subprocess.run([sys.executable, "-c", DIES_IN_MID_WRITE, path], check=True)
    assert path.with_name(f"{path.name}-journal").stat().st_size


def fill(ledger, lines):
    """Many lines in one transaction, for tests that need length."""
    with ledger.view(writing=True) as view:
        for line in lines:
            ledger.apply_in(view, *parse(line, view.state))
    return ledger


def played(name, *lines, **options):
    """The replies of a separate run of the program."""
    done = rfyd("play", name, "--json", stdin="".join(f"{line}\n" for line in lines), own_process=True, **options)
    return [json.loads(reply) for reply in done.stdout.splitlines()]


def story(ledger):
    with ledger.view() as view:
        return [text for entry in view.journal.forwards() if (text := entry_json(entry)["story"])]


def everything(ledger):
    with ledger.view() as view:
        entries = [entry_json(entry) for entry in view.journal.forwards()]
        return state_json("", view), entries, list(view.log.records()), view.log.to_undo(), view.log.to_redo()


def sql(path, statement, *values):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement, values).fetchall()


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def opened(backup):
    """A backup as a campaign of its own."""
    ledger = Library().vacant(Library().unused_name("Restored"))
    ledger.path.parent.mkdir(parents=True, exist_ok=True)
    ledger.path.write_bytes(backup.read_bytes())
    return ledger
