"""Plays legal and illegal moves of every kind on a real campaign file, and holds it to the rules' promises."""

import re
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

import rfyd
from rfyd.campaign.state_json import entry_json
from rfyd.campaign.story.log import apply_events
from rfyd.engine import Move
from rfyd.engine.registry import COMMANDS
from rfyd.engine.state import State

# What each <slot> can hold, beside the names that the campaign has. Some of it is wrong on purpose.
SLOTS = {
    "name": ["Ada", "Bram", "Pip", "Wren", "Ghoul", "Ghoul 2", "ada", "Óskar Quill"],
    "word": ["Rope", "Bold", "Torches", "rope", "Concept", "Mail"],
    "text": ["Rain again.", "She said “no”.", "부산 sleeps", ""],
    "n": [1, 2, 3, 5, 0, -1, 30],
    "ability": ["str", "dex", "con", "luck"],
    "die": ["d4", "d4", "d6", "d20", "d7"],
    "armor": ["light", "heavy", "none"],
    "edge": ["", "", "edge=advantage", "edge=disadvantage", "use=concept", "help=<who>", "mod=-<n>", "dice=1,1"],
    "danger": ["low", "high", "crazy"],
    "difficulty": ["easy", "hard", "very-hard"],
    "status": ["active", "active", "dead", "retired"],
    "figure": ["hp", "hp", "max_hp", "ap", "max_ap", "con", "level", "scenes", "dc", "scenes_completed"],
    "verdict": ["success", "failure", "epic-failure", "critical-success", "twist", "yes", "ambiguous"],
    "random": ["world", "hero", "npc", "scene", "monster", "place", "faction", "thread"],
    "rule": [
        *("modifiers printed", "ties succeed", "miss safe", "crit_damage normal", "zero_hp dead", "zero_hp choose"),
        *("recovery full", "recovery none", "scenes_per_level 2", "oracle Theme", "oracle_likely Action", "ties no"),
    ],
}
LINES = """
/variant grim cap=<n> | /variant heroic | /variant wide cost=gap | /monster <name> count=<n> | /flee <text>
/harm <n> each=<foe>,<who> | /conflict fight=yes
/quickstart | /random <random> | /world genre=<word> | /assume <text> | /assume replace=<n> <text> | /rule <rule>
/hero <name> tags=<word> items=<word> armor=<armor> | /swap <who> str,<ability> | /ally <name> track=<n>
/scene location=<word> | /reframe purpose=<word> | /story <text> | <text> | /end <text> | /end dice=<n>
/levelup <who> tag=<word> | /levelup <who> item=<word> armor=<armor> | /epilogue <gone> <text>
/test <who> <ability> <edge> | /ask <text> | /ask odds=likely | /roll <n>d6 | /table Theme | /spark
/monster <name> level=big-bad | /monster <name> hp=<n> damage=<n>d6 | /attack <who> <foe> <edge>
/defend <who> <foe> <edge> | /spare <down> <word> | /die <down> | /harm <who> <n> | /harm <foe> <n> | /heal <who> <n>
/conflict difficulty=<difficulty> danger=<danger> spend=<supply> | /conflict party=<who> danger=<danger>
/supply <who> <word> die=<die> | /use <who> <supply> | /restock <who> <supply> | /discard <who> <supply>
/buy <who> <text> | /windfall <who> | /rest | /npc <name> note=<word> | /thread <word> clock=<n>
/tick <thread> <n> | /close <thread> | /forget thread=<thread> | /forget npc=<name> | /forget monster=<foe>
/trait <who> item=<word> armor=<armor> | /trait <who> scar=<word> | /reword <who> <trait> <word> | /drop <who> <trait>
/rename <who> <name> | /rename <foe> <name> | /set <who> <figure>=<n> | /set <foe> <figure>=<n>
/adopt <n> | /set <who> status=<status> | /set <who> status=<status> hp=<n> | /overrule <verdict> Because
/overrule <verdict> entry=<entry> Because | /edit <entry> <text> | /delete <entry> | /delete | /finish | /settle
/sequel <text> | /reframe entry=<entry> location=<word> | /paperhero <name> str=<n> dex=9 con=<n> int=9 wis=9 cha=9
/page <word> kind=thing in=<name> | /place <word> alias=<name> | /faction <name> status=gone | /forget page=<word>
/path <word> <word> | /go <word> | /put <word> x=<n> y=<n> | /nextroom | /stuck | /star <entry> | /remind <text>
/gain <who> <word> count=<n> | /lose <who> <word> | /give <who> <word> to=<who> | /iconic <who> <word>
"""
IN_CONFLICT = """
/narrate <face> <text> | /narrate <face> on=<who> | /narrate <face> on=<who> fall=yes | /narrate <face> fall=yes
/null <face> | /null <face>,<n> | /settle | /finish <text> | /retreat on=<who> | /turns Noor,Sam
"""
IN_FIGHT = "/attack <who> <foe> <edge> | /defend <who> <foe> | /overrule <verdict> Because | /spare <down> <word>"
STRAY = ["", '"', "=", "dice=9", "on=Nobody", "-1", "9" * 12, "sure=yes", ",", "/", "hp="]
CONSEQUENCES = ("/conflict", "/null", "/narrate", "/settle", "/finish", "/retreat")
SCRIPT = (ROOT / "tests" / "fixtures" / "every_event.txt").read_text(encoding="utf-8").splitlines()
SEEDS = st.integers(0, 2**32)


def templates(text):
    return re.split(r" \| |\n", text.strip())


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

    def slots(self):
        state, journal = self.done[-1]
        party, conflict = state["characters"], state["conflict"] or {"safe": [], "costly": []}
        names = {
            "who": [each["name"] for each in party],
            "down": [each["name"] for each in party if each["status"] == "down"],
            "gone": [each["name"] for each in party if each["status"] in ("dead", "retired")],
            "foe": [each["name"] for each in state["monsters"]],
            "supply": [name for each in party for name in each.get("supplies", ())],
            "trait": [name for each in party for kind in ("tags", "items", "scars") for name in each.get(kind, ())],
            "thread": [each["name"] for each in state["threads"]],
        }
        numbers = {"face": conflict["safe"] + conflict["costly"], "entry": [entry.number for entry in journal[-6:]]}
        quoted = {slot: [f'"{name}"' for name in known] or ["Pip"] for slot, known in names.items()}
        return SLOTS | quoted | {slot: known or [1] for slot, known in numbers.items()}

    def write(self, seed, among):
        # Hypothesis repeats its seeds. Stirring them into one generator keeps the lines varied, and repeatable.
        random = self.random = Random(f"{seed}:{self.random.random()}")
        line, slots = random.choice(templates(among)), self.slots()
        while "<" in line:
            line = re.sub(r"<(\w+)>", lambda slot: str(random.choice(slots[slot[1]])), line)
        return line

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
