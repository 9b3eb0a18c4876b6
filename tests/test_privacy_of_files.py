"""No other user of the machine can read a new library, whatever makes it."""

import json
import os

import pytest
from program import rfyd
from server import serve_in_thread

from rfyd import Campaign
from rfyd.terminal.keyboard import History

pytestmark = pytest.mark.posix


@pytest.fixture(autouse=True)
def generous_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def open_to_others(path):
    """The files that another user could get to and use."""
    if not path.stat().st_mode & 0o077:
        return []
    return [file for child in path.iterdir() for file in open_to_others(child)] if path.is_dir() else [path]


def import_table(home):
    (table := home.parent / "loot.csv").write_text("d4,Loot\n1-2,Gold\n3-4,Dust")
    assert rfyd("tables", "import", table).returncode == 0


def restore(home):
    outside = Campaign.create(home.parent / "outside.rfyd")
    assert rfyd("restore", outside.path).returncode == 0


def start_the_server(home):
    with serve_in_thread(home):
        pass


MAKERS = {
    "new": lambda home: rfyd("new", "Tale"),
    "the API": lambda home: Campaign.create("Tale").play("Rain."),
    "the backup of a campaign elsewhere": lambda home: Campaign.create(home.parent / "far.rfyd").backup(),
    "the prompt": lambda home: History(home / "prompt-history.txt").store_string("Rain."),
    "tables": import_table,
    "restore": restore,
    "serve": start_the_server,
}


@pytest.mark.parametrize("folder_exists", [False, True])
@pytest.mark.parametrize("maker", MAKERS)
def test_a_new_library_is_private(home, maker, folder_exists):
    if folder_exists:
        home.mkdir()
    MAKERS[maker](home)
    assert any(path.is_file() for path in home.rglob("*"))
    assert open_to_others(home) == []
    assert home.stat().st_mode & 0o777 == (0o777 if folder_exists else 0o700)


def test_an_old_library_keeps_its_token_and_hides_it(home):
    (home / "co-op").mkdir(parents=True)
    (home / "co-op" / "invitations.json").write_text(json.dumps({"host_token": "from-before"}))
    with serve_in_thread(home) as server:
        [tokens] = (home / "co-op").iterdir()
        assert (server.token, tokens.stat().st_mode & 0o777) == ("from-before", 0o600)
