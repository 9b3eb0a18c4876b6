"""Three devices play at random. Each has its own folder, and a careless sync tool carries files between them."""

import os
import re
import shutil
from contextlib import suppress
from itertools import count
from random import Random

import pytest
from copies import game_of
from devices import Device, files_in
from random_lines import IN_ADVENTURE, IN_CONFLICT, LINES, random_line, slots_for

from rfyd import Refusal
from rfyd.syncing import exchange, places

SEEDS = range(int(os.environ.get("RFYD_SYNC_SEEDS", "6")))
WORDS = """
<text> | <text> | <text> | /edit <entry> <text> | /delete <entry> | /undo sure=yes | /redo sure=yes | /say Hello
/npc <name> notes=<text> | /rename <name> <word> | /reframe purpose=<text> | /end <text> | /scene
"""
WORD = re.compile(r"W\d+x")


class SyncTool:
    def __init__(self, random, folders):
        self.random, self.folders = random, folders
        self.cloud, self.spoiled = {}, set()

    def carry(self, folder, *, careless):
        """Upload what this device wrote, and download the rest: late, out of order, cut short, empty or twice."""
        for path, content in files_in(folder).items():
            if path not in self.spoiled:
                self.cloud.setdefault(path.relative_to(folder), content)
        for name, content in sorted(self.cloud.items()):
            luck = self.random.random() if careless else 1
            if (not (path := folder / name).exists() or path in self.spoiled) and luck > 0.3:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(b"" if luck < 0.4 else content[: len(content) // 2] if luck < 0.5 else content)
                (self.spoiled.add if luck < 0.5 else self.spoiled.discard)(path)
                if 0.5 < luck < 0.55:
                    path.with_name(f"copy of {path.name}").write_bytes(content)

    def empty(self):
        self.cloud, self.spoiled = {}, set()
        for folder in self.folders:
            shutil.rmtree(folder / places.ROOT, ignore_errors=True)


def words_in(device):
    return set(WORD.findall(repr((game_of(device.open()), device.open().journal()))))


@pytest.mark.parametrize("seed", SEEDS)
def test_three_devices_end_with_one_story_that_has_every_standing_word(seed, tmp_path, monkeypatch):
    random, words = Random(seed), (f"W{number}x" for number in count())
    monkeypatch.setattr(exchange, "_chance", Random(seed))
    monkeypatch.setattr(os, "urandom", Random(seed).randbytes)
    tool = SyncTool(random, [tmp_path / f"folder {at}" for at in range(3)])
    devices = [Device(tmp_path / f"home {at}", folder) for at, folder in enumerate(tool.folders)]
    devices[0].create("Tale", "/hero Ada", "/scene", seed=seed)

    def calm(rounds):
        for device, folder in [*zip(devices, tool.folders, strict=True)] * rounds:
            tool.carry(folder, careless=False)
            status = device.sync().status
            tool.carry(folder, careless=False)
            yield status.kind

    assert set(calm(1)) == {"up-to-date"}
    written, withdrawn = set(), set()
    for _ in range(70):
        device, luck = devices[at := random.randrange(3)], random.random()
        before = words_in(device)
        if luck < 0.02:
            tool.empty()
        elif luck < 0.6:
            tool.carry(tool.folders[at], careless=True)
            assert device.sync().status.kind != "failed"
            tool.carry(tool.folders[at], careless=random.random() < 0.8)
            assert before - withdrawn <= words_in(device)
        else:
            for _ in range(3):
                campaign = device.open()
                state, entries = campaign.state(), [entry["number"] for entry in campaign.journal(last=6)]
                among = random.choice([LINES, WORDS, WORDS, IN_CONFLICT if state["conflict"] else IN_ADVENTURE])
                with suppress(Refusal):
                    campaign.play(random_line(random, among, slots_for(state, entries) | {"text": [next(words)]}))
                    now = words_in(device)
                    written, withdrawn, before = written | now, withdrawn | (before - now), now
    assert list(calm(4))[-3:] == ["up-to-date"] * 3
    (newcomer := Device(tmp_path / "newcomer", tool.folders[0])).sync()
    games = [game_of(device.open()) for device in (*devices, newcomer)]
    assert games[0] == games[1] == games[2] == games[3]
    assert written - withdrawn and written - withdrawn <= words_in(newcomer)
    quiet = set(tool.cloud)
    list(calm(1))
    assert set(tool.cloud) == quiet
