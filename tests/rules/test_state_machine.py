"""Plays legal and illegal moves of every kind on a real campaign file, and holds it to the rules' promises."""

import tempfile
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path
from random import Random

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from program import ROOT
from random_lines import IN_CONFLICT, IN_FIGHT, LINES, random_line, slots_for, templates

import rfyd
from rfyd.campaign.state_json import entry_json
from rfyd.campaign.story.log import apply_events
from rfyd.engine import Move
from rfyd.engine.registry import COMMANDS
from rfyd.engine.state import State

STRAY = ["", '"', "=", "dice=9", "on=Nobody", "-1", "9" * 12, "sure=yes", ",", "/", "hp="]
CONSEQUENCES = ("/conflict", "/null", "/narrate", "/settle", "/finish", "/retreat")
SCRIPT = (ROOT / "tests" / "fixtures" / "every_event.txt").read_text(encoding="utf-8").splitlines()
SEEDS = st.integers(0, 2**32)


class Play(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.campaign = rfyd.Campaign.create(Path(self.folder.name) / "Machine.rfyd", seed=1)
        self.read_from, self.journal = b"", []
        self.done, self.undone = [self.snapshot()], []

    def teardown(self):
        self.folder.cleanup()

    def snapshot(self):
        """The state and the journal. The journal is read again only if the file has changed."""
        if (stored := self.campaign.path.read_bytes()) != self.read_from:
            with self.campaign._ledger.view() as view:
                entries = list(view.journal.forwards())
            for entry, before in zip_longest(entries, self.journal[: len(entries)]):
                assert entry == before or entry_json(entry)["number"] == entry.number  # what changed can be worded
            self.read_from, self.journal = stored, entries
        return self.campaign.state() | {"revision": None}, self.journal

    @property
    def state(self):
        return self.done[-1][0]

    def write(self, seed, among):
        # Hypothesis repeats its seeds. Stirring them into one generator keeps the lines varied, and repeatable.
        random = self.random = Random(f"{seed}:{self.random.random()}")
        state, journal = self.done[-1]
        return random_line(random, among, slots_for(state, [entry.number for entry in journal[-6:]]))

    def play(self, line, author=""):
        revision, before = self.campaign.state()["revision"], self.state
        try:
            reply = self.campaign.play(line, author=author)
        except rfyd.Refusal:
            assert (self.campaign.state()["revision"], self.snapshot()) == (revision, self.done[-1]), line
            return
        assert reply["ok"] and reply["text"], line
        if "entry" not in reply:  # a line that only reads
            assert self.snapshot() == self.done[-1], line
            return
        self.done.append(self.snapshot())
        self.undone.clear()
        if line.startswith(CONSEQUENCES):
            changed = [
                now["status"]
                for was, now in zip(before["characters"], self.state["characters"], strict=True)
                if was["status"] != now["status"]
            ]
            assert changed in ([], ["dead"] * ("fall=yes" in line)), line
        self.check_tracks(line)

    def check_tracks(self, line):
        fighters = self.state["characters"] + self.state["monsters"]
        assert len({each["name"].casefold() for each in fighters}) == len(fighters), line
        for each in fighters:
            assert 0 <= each["hp"] <= each["max_hp"] and 0 <= each.get("ap", 0) <= each.get("max_ap", 0), line
            assert (each["hp"] == 0) == (each["status"] in ("down", "dead", "beaten")), line
        for hero in (each for each in fighters if each.get("kind") == "hero"):
            assert set(hero["armor"]) <= set(hero["items"]) and 1 <= hero["level"] <= 5 and hero["scenes"] >= 0, line

    @initialize(lines=st.sampled_from([0, 6, 14, 33, 36, 43, 45, 56]), seed=SEEDS)
    def start_somewhere_in_a_campaign(self, lines, seed):
        """The script's first lines lead to a new party, a fight, someone down, a conflict or a waiting level."""
        self.random = Random(seed)
        for line in SCRIPT[:lines]:
            if line not in ("/undo", "/redo"):
                self.play(line)

    @rule(seed=SEEDS, author=st.sampled_from(["", "", "Noor"]))
    def any_moves(self, seed, author):
        for _ in range(6):
            self.play(self.write(seed, LINES), author)

    @precondition(lambda self: self.state["conflict"])
    @rule(seed=SEEDS)
    def conflict_moves(self, seed):
        for _ in range(5):
            self.play(self.write(seed, IN_CONFLICT))

    @precondition(lambda self: not self.state["conflict"])
    @rule(seed=SEEDS, track=st.integers(2, 6))
    def a_deadly_conflict(self, seed, track):
        """Left to chance, a die that can kill comes up too seldom."""
        name = f"Hand{len(self.state['characters'])}"
        self.play(f"/ally {name} track={track}")
        self.play(f"/conflict party={name} difficulty=very-hard danger=crazy")
        for _ in range(4):
            self.play(
                self.write(seed, "/narrate <face> | /narrate <face> fall=no | /narrate <face> fall=yes | /settle")
            )

    @precondition(lambda self: self.state["monsters"])
    @rule(seed=SEEDS)
    def fight_moves(self, seed):
        for _ in range(3):
            self.play(self.write(seed, IN_FIGHT))

    @rule(seed=SEEDS)
    def a_garbled_line(self, seed):
        words = self.write(seed, LINES + IN_CONFLICT.lstrip()).split(" ")
        words[self.random.randint(1, len(words)) :] = self.random.sample(STRAY, 2)
        self.play(" ".join(words))

    @rule(back=st.integers(1, 3), forth=st.integers(0, 4))
    def undo_and_redo(self, back, forth):
        for line, source, target, keeps in [("/undo sure=yes", self.done, self.undone, 1)] * back + [
            ("/redo", self.undone, self.done, 0)
        ] * forth:
            possible, played = len(source) > keeps, False
            with suppress(rfyd.NotAllowed):
                played = self.campaign.play(line)["ok"]
            assert played == possible
            if played:
                target.append(source.pop())
            assert self.snapshot() == self.done[-1]

    @rule()
    def table_talk_stays_out_of_the_story(self):
        self.campaign.play("/say Back in five")
        assert self.snapshot() == self.done[-1]

    @invariant()
    def reopening_gives_the_same_state_and_so_does_folding_the_whole_log(self):
        reopened = rfyd.Campaign.open(self.campaign.path)
        assert reopened.state() | {"revision": None} == self.state
        with reopened._ledger.view() as view:
            standing, undone, folded = [], [], State()
            for record in view.log.records():
                if record.kind == "move":
                    standing.append(record.events)
                elif record.kind == "undo":
                    undone.append(standing.pop())
                elif record.kind == "redo":
                    standing.append(undone.pop())
            for events in standing:
                apply_events(folded, events)
            assert folded == view.state


def test_any_play_keeps_the_rules_promises(monkeypatch):
    monkeypatch.setattr("rfyd.campaign.story.log.CHECKPOINT_EVERY", 5)  # so that undo keeps crossing them
    run_state_machine_as_test(
        Play, settings=settings(max_examples=20, stateful_step_count=25, suppress_health_check=list(HealthCheck))
    )


def test_the_machine_knows_every_move():
    known = {line.split()[0] for line in templates(LINES) + templates(IN_CONFLICT)}
    assert {f"/{name}" for name, command in COMMANDS.items() if issubclass(command, Move)} <= known
