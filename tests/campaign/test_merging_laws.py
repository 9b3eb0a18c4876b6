"""The laws of merging, over three copies that play every kind of move, with wrong clocks and files that cross."""

import os
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import count, permutations
from random import Random

import pytest
from copies import copy_of, file_of, game_of, play
from program import ROOT
from random_lines import IN_ADVENTURE, IN_CONFLICT, IN_FIGHT, LINES, random_line, slots_for, templates

import rfyd
from rfyd.campaign.copies.merging.order import ordered
from rfyd.campaign.copies.merging.originals import record_set
from rfyd.campaign.copies.merging.standing import standing
from rfyd.campaign.copies.merging.weaving import weave
from rfyd.campaign.story import applying
from rfyd.engine import Move
from rfyd.engine.registry import COMMANDS
from rfyd.rules import EVENTS
from rfyd.rules.merging.clashes import Clashed
from rfyd.rules.merging.fit_fighters import FigureMerged
from rfyd.rules.merging.fit_story import SceneCleared, SceneSetAside
from rfyd.rules.merging.meeting import FITTERS
from rfyd.rules.merging.orphans import Orphaned

SEEDS = range(int(os.environ.get("RFYD_MERGE_SEEDS", "8")))
SCRIPT = (ROOT / "tests" / "fixtures" / "every_event.txt").read_text(encoding="utf-8").splitlines()
WORDS = """
<text> | /edit <entry> <text> | /delete <entry> | /undo sure=yes | /undo sure=yes | /redo sure=yes | /say Hello
/npc <name> notes=<text> | /npc <name> note=<text> | /npc <name> alias=<text> | /npc <name> aliases=<text>
/thread <word> notes=<text> | /thread <word> note=<text> | /rename <word> <name> | /rename <name> <word>
/world premise=<text> | /trait <who> concept=<text> | /reframe purpose=<text> | /path <word> <word> <text>
/place <word> | /end <text> | /scene | /adopt all | /adopt none | /forget assumption=1 | /npc <name> caption=<text>
"""
WORLDS = """
/generator <list> <text> | /generator <list> <text> | /generator <list> <text> add=yes | /generator <list> remove=yes
/generator <list> from=<world> | /world from=<world> | /genre <genre> | /rule oracle Theme | /undo sure=yes
"""
WORD = re.compile(r"W\d+x")


class Table:
    """Three devices, each with a clock of its own, and the files that are in the post."""

    def __init__(self, seed, monkeypatch, *start):
        self.random, self.minutes, self.post = Random(seed), count(), []
        first = rfyd.Campaign.create("Tale", seed=seed)
        self.errors = [0, *(self.random.choice([0, 0, -500, 30]) for _ in range(2))]
        self.error, self.formats = 0, ["json"] if seed % 3 == 0 else ["copy", "copy", "json"]
        monkeypatch.setattr(applying, "now", self.now)
        ids = (f"{Random(f'{seed} {number}').getrandbits(64):016x}" for number in count())
        monkeypatch.setattr(os, "urandom", lambda size: bytes.fromhex(next(ids) * size)[:size])
        for line in start:
            with suppress(rfyd.Refusal):
                first.play(line)
        self.copies = [first, copy_of(first), copy_of(first, "json")]

    def now(self):
        return (datetime(2030, 1, 1, tzinfo=UTC) + timedelta(minutes=next(self.minutes) + self.error)).isoformat()

    def pick(self):
        at = self.random.randrange(3)
        self.error = self.errors[at]
        return at, self.copies[at]

    def format(self):
        return self.random.choice(self.formats)

    def exchange_all(self):
        for _ in range(2):  # an undo can bring back words that only another copy holds
            files = [file_of(each) for each in self.copies]
            for campaign in self.copies:
                for file in self.random.sample(files, 3):
                    campaign.merge(file)


def words_in(campaign):
    game = game_of(campaign)
    return set(WORD.findall(repr((game, campaign.journal()))))


def assert_possible(campaign):
    game = game_of(campaign)
    state, pages = game["state"], game["pages"]
    assert len({each.name.casefold() for each in state.fighters}) == len(state.fighters)
    for each in state.fighters:
        assert 0 <= each.hp <= each.max_hp and 0 <= each.ap <= each.max_ap
        assert (each.hp == 0) == (each.status in ("down", "dead", "beaten"))
    for each in state.characters:
        traits = [trait.casefold() for trait in (*each.tags, *each.aspects, *each.items)]
        assert len(set(traits)) == len(traits) and set(each.armor) <= set(each.items)
        assert 1 <= each.level <= 5 and each.scenes >= 0 and all(count > 0 for count in each.pack.values())
    assert all(0 <= thread.progress <= thread.clock for thread in state.threads)
    if adventure := state.adventure:
        assert 0 <= adventure.progress <= adventure.size and 0 <= adventure.threat <= adventure.size
        assert not adventure.in_finale or (adventure.finale and state.scene)
    assert not state.scene or state.scene.number == state.scenes_completed + 1
    assert not state.conflict or set(state.conflict.party) <= {each.name for each in state.characters}
    assert len({(page.group, page.name.casefold()) for page in pages}) == len(pages)
    for kind, things in (("character", state.characters), ("thread", state.threads)):
        assert sorted(page.name for page in pages if page.kind == kind) == sorted(each.name for each in things)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_order_of_merges_gives_one_possible_game_with_every_standing_word(seed, monkeypatch):
    table = Table(seed, monkeypatch, *SCRIPT[: [0, 6, 14, 33, 36, 43, 45, 56][seed % 8]])
    random, words = table.random, (f"W{number}x" for number in count())
    written, withdrawn = set(), set()
    for _ in range(36):
        _, campaign = table.pick()
        before, luck = words_in(campaign), random.random()
        if luck < 0.2:
            table.post.append(file := file_of(campaign, format := table.format()))
            assert format == "json" or set(WORD.findall(file.read_text(encoding="utf-8"))) <= before
        elif luck < 0.45 and table.post:
            campaign.merge(random.choice(table.post[-4:]))
            assert before - withdrawn <= words_in(campaign)
            assert_possible(campaign)
        else:
            for _ in range(6):
                state, entries = campaign.state(), [entry["number"] for entry in campaign.journal(last=6)]
                among = [LINES, LINES, WORDS, WORDS, *[IN_CONFLICT] * 3 * bool(state["conflict"])]
                among += [IN_FIGHT] * bool(state["monsters"]) + [IN_ADVENTURE] * (6 if seed % 2 else 0)
                line = random_line(random, random.choice(among), slots_for(state, entries) | {"text": [next(words)]})
                with suppress(rfyd.Refusal):
                    campaign.play(line)
                    now = words_in(campaign)
                    written, withdrawn, before = written | now, withdrawn | (before - now), now

    files, games = [file_of(each, "json") for each in table.copies], []
    for first, *others in random.sample(list(permutations(files)), 3):
        merged = rfyd.Campaign.restore(first)
        for file in (*others, first, others[0]):
            merged.merge(file)
        games.append((game_of(merged), merged.journal()))
    assert games[0] == games[1] == games[2]
    if table.formats == ["json"]:  # or else an undo may bring back words that its own copy was never sent
        assert words_in(merged) <= set().union(*map(words_in, table.copies))
    table.exchange_all()
    for campaign in (*table.copies, copy_of(table.copies[0]), copy_of(table.copies[1], "json")):
        assert game_of(campaign) == games[0][0]
        assert written - withdrawn <= words_in(campaign)
        assert_possible(campaign)


@pytest.mark.parametrize("seed", SEEDS[:4])
def test_points_ticks_and_scenes_add_up_under_any_name(seed, monkeypatch):
    start = "/ally Ox track=900", "/harm Ox 400", "/gain Ox Coin count=500", "/thread Tide clock=20", "/tick Tide 5"
    table = Table(seed, monkeypatch, *start)
    random, names = table.random, (f"Name{number}" for number in count())
    totals = {"hp": 500, "coins": 500, "ticks": 5, "scenes": 0}
    for _ in range(40):
        _, campaign = table.pick()
        state, luck, amount = campaign.state(), random.random(), random.randint(1, 3)
        who, thread = state["characters"][0]["name"], state["threads"][0]["name"]
        lines, figure, change = random.choice(
            [
                ([f"/harm {who} {amount}"], "hp", -amount),
                ([f"/heal {who} {amount}"], "hp", amount),
                ([f"/gain {who} Coin count={amount}"], "coins", amount),
                ([f"/lose {who} Coin count={amount}"], "coins", -amount),
                ([f"/tick {thread}"], "ticks", 1),
                (["/rule recovery none", "/scene", "/end"], "scenes", 1),
                ([f"/rename {who} {next(names)}"], "hp", 0),
                ([f"/rename {thread} {next(names)}"], "hp", 0),
                ([f"/harm {who} 9", "/undo"], "hp", 0),
            ]
        )
        if luck < 0.2:
            table.post.append(file_of(campaign, table.format()))
        elif luck < 0.45 and table.post:
            campaign.merge(random.choice(table.post[-4:]))
        else:
            play(campaign, *lines)
            totals[figure] += change
    table.exchange_all()
    for state in (each.state() for each in table.copies):
        (ox,), (tide,) = state["characters"], state["threads"]
        found = ox["hp"], ox["pack"][0]["count"], tide["progress"], state["scenes_completed"]
        assert found == tuple(totals.values())


@pytest.mark.parametrize("seed", SEEDS[:2])
def test_a_move_that_saw_everything_before_it_is_fitted_unchanged(seed):
    random, campaign = Random(seed), rfyd.Campaign.create("Tale", seed=seed)
    for step in range(len(SCRIPT) + 200):
        state, entries = campaign.state(), [entry["number"] for entry in campaign.journal(last=6)]
        among = random.choice([LINES, LINES, WORDS, IN_ADVENTURE, IN_CONFLICT if state["conflict"] else IN_FIGHT])
        with suppress(rfyd.Refusal):
            campaign.play(SCRIPT[step] if step < len(SCRIPT) else random_line(random, among, slots_for(state, entries)))
    with campaign._ledger.writing() as view:
        before, ours = list(view.journal.forwards()), record_set(view.log.records())
        weave(view, ours, order := ordered(ours), standing(order), 0)
        for was, now in zip(before, view.journal.forwards(), strict=True):
            assert was == now


def test_every_kind_of_event_says_how_it_merges():
    made_by_merging = {Clashed, FigureMerged, Orphaned, SceneCleared, SceneSetAside}
    assert set(EVENTS) - made_by_merging == FITTERS.keys()


@pytest.mark.parametrize("seed", SEEDS)
def test_copies_that_change_their_world_apart_end_with_one_world(seed, monkeypatch):
    table = Table(seed, monkeypatch, *SCRIPT[: seed % 2])
    for number in range(24):
        _, campaign = table.pick()
        if table.random.random() < 0.3:
            campaign.merge(file_of(table.random.choice(table.copies), table.format()))
        else:
            slots = slots_for(campaign.state(), []) | {"text": [f"W{number}x"], "list": ["Tag", "Theme"]}
            with suppress(rfyd.Refusal):
                campaign.play(random_line(table.random, WORLDS, slots))
    table.exchange_all()
    games = [game_of(each) for each in (*table.copies, copy_of(table.copies[0]))]
    assert games[0] == games[1] == games[2] == games[3]


def test_every_move_is_among_those_played():
    played = {line.split()[0] for text in (LINES, IN_CONFLICT) for line in templates(text)}
    assert {f"/{name}" for name, command in COMMANDS.items() if issubclass(command, Move)} <= played
