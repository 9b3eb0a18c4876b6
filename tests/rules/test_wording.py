import re

import pytest
from another_copy import join_another_copy, with_an_old_join
from program import ROOT

import rfyd
from rfyd.engine import Card, Move
from rfyd.engine.registry import COMMANDS
from rfyd.rules import EVENTS
from rfyd.rules.notebook.pages import NpcNoted

SCRIPT = (ROOT / "tests" / "fixtures" / "every_event.txt").read_text(encoding="utf-8").splitlines()


@pytest.fixture
def events(game, tmp_path):
    game(*SCRIPT)
    join_another_copy(game.campaign)
    with game.campaign._ledger.view() as view, with_an_old_join(tmp_path)._ledger.view() as old:
        return [event for each in (view, old) for entry in each.journal.forwards() for event in entry.events]


def test_the_script_leaves_every_kind_of_event_in_the_journal(events):
    assert set(map(type, events)) == set(EVENTS) - {NpcNoted}  # only format 1 wrote that


def test_every_event_has_a_card_in_whole_sentences_with_no_raw_values(events):
    for event in events:
        line = event.card().line
        assert line or event.card().kind in ("story", "edit")  # the journal shows no card for an edit
        assert not re.search(r"None|\.\.|\?\.|  |\n|\(\)|: \.|max_|[a-z]-(failure|success|bad|negative)", line), line
        assert not line or (not line[0].islower() and line.rstrip("”)")[-1] in ".?!"), line


def test_the_typed_commands_cover_every_move():
    moves = {command for command in COMMANDS.values() if issubclass(command, Move)}
    public = {getattr(rfyd.commands, name) for name in rfyd.commands.__all__}
    assert public == moves | {rfyd.commands.Undo, rfyd.commands.Redo, rfyd.commands.Say}


def test_a_typed_command_reads_like_its_line(ada):
    typed = ada.campaign.play(rfyd.commands.Test(ability="dex", dc="hard", use=("Rope",)), dice=[15])
    assert typed["text"] == ada("/test dex hard use=Rope dice=15")["text"]


@pytest.mark.parametrize(
    ("line", "reads"),
    [
        (
            "/test Ada dex hard use=concept,Rope mod=-2 edge=disadvantage dice=18,14",
            "Ada tests DEX. d20 14 (disadvantage: 18, 14), DEX +1, Concept +1, Rope +1, penalty −2 = 15 "
            "against DC 15, a tie, which is not enough. Failure.",
        ),
        (
            "/test Pip help=Ada dice=3,11",
            "Pip tests their luck, with help from Ada. d20 11 (advantage: 3, 11) = 11 against DC 10. Success.",
        ),
        (
            "/attack Ada dice=20,3",
            "Ada attacks Ghoul. d20 20, STR +0 = 20 against DC 15, a natural 20. Critical Success.\n"
            "Ghoul loses 6 HP. Damage 1d8 = 3, doubled to 6. Now 3 HP.",
        ),
        (
            "/defend Ada dice=2,1,4",
            "Ada defends against Ghoul. d20 2, DEX +1 = 3 against DC 15. Failure.\n"
            "Ada loses 2 AP and 3 HP. Damage 2d4: [1, 4] = 5. Now 7 HP and 0 AP.",
        ),
        (
            "/monster Wyrm level=big-bad dice=7,12",
            "Wyrm appears. Big Bad, 19 HP (2d20: [7, 12] = 19), damage 1d12, DC 15.",
        ),
        (
            "/ask Is it locked? odds=unlikely dice=+,0,-,+",
            "Oracle, unlikely: Is it locked? Fate dice [+ 0] and [− +], keeping [− +]. No, but.",
        ),
        ("/use Ada Torches dice=2", "Ada uses Torches. Torches d6: 2. Steps down to d4."),
        ("/buy Ada a map dice=3", "Ada buys a map. Purchase Power d10: 3. Holds at d10."),
        ("/windfall Ada The reward", "Ada's Purchase Power: from d10 to d12. The reward."),
        ("/roll 2d6+1 a guess dice=3,4", "Roll: a guess. 2d6 + 1: [3, 4] + 1 = 8. Total 8."),
        (
            "/conflict goal=Escape method=Run! difficulty=hard danger=high spend=Smoke dice=1,6,4,2,5",
            "Conflict: Escape. Ada and Pip: Run! Party 2 + Hard 2 + resources 1 (Smoke) = 5d6, "
            "against High danger 5. Safe: 6, 5, 4 (Null). Costly: 2, 1.",
        ),
        (
            "/hero Bram dice=1,2,3,4,5,6,6,6,6,1,1,1,2,2,2,3,3,4,5",
            "Bram enters the story. STR 6 (1+2+3), DEX 15 (4+5+6), CON 18 (6+6+6), INT 3 (1+1+1), WIS 6 (2+2+2), "
            "CHA 10 (3+3+4). 18 HP, Poor d6 (d6: 5).",
        ),
        (
            "/levelup Ada tag=Bold dice=6,5,4,1,1,1,4,4,3,1,1,1,1,1,1,1,1,1",
            "Ada reaches level 2. STR roll 15 (6+5+4) against 10, DEX roll 3 (1+1+1) against 13, "
            "CON roll 11 (4+4+3) against 10, INT roll 3 (1+1+1) against 10, WIS roll 3 (1+1+1) against 10, "
            "CHA roll 3 (1+1+1) against 10. STR rises to 11, CON rises to 11 and HP by 1.\n"
            "Ada gains the Tag “Bold”.",
        ),
    ],
)
def test_each_roll_shows_its_arithmetic(ada, line, reads):
    ada("/set dex=13 scenes=9", "/trait item=Coat armor=light", "/supply Torches", "/ally Pip")
    ada("/monster Ghoul level=hard hp=9")
    assert re.sub(r" An idea: .*", "", ada(line)["text"]) == reads


def test_a_conflict_says_which_dice_were_not_rolled(game):
    game(*(f"/ally Hand{number}" for number in range(13)))
    assert "Party 13 + Normal 1 = 14d6, 2 past the twelfth counted as 1" in game("/conflict")["text"]


def test_a_consequence_that_cannot_kill_says_so(game):
    game("/ally Pip track=3", "/conflict danger=crazy dice=5,4")
    assert game("/narrate 5")["text"] == "Costly 5, on Pip.\nPip loses 2 HP. Now 1 HP, since this cannot kill."
    game("/undo", "/harm Pip 2")
    assert game("/retreat")["text"].endswith("Pip loses nothing. Now 1 HP, since this cannot kill.")


def test_a_sequel_shows_its_interrupt_and_each_recovery(ada):
    reply = ada("/scene", "/harm 3", "/end Dawn. dice=8,2")
    assert reply["text"].replace(f" {reply['meaning']}", "").splitlines()[:4] == [
        "Scene 1 ends.",
        "Dawn.",
        "Interrupt. d12: 8. PC Positive: Ada.",
        "Ada regains 2 HP. Recovery d4: 2. Now 9 HP.",
    ]


def test_a_cards_line_is_one_line_and_never_doubles_a_mark():
    assert (
        Card("note", "Who?", "Tall\n\nLimps.", "He said “Go!”", idea="“Rope”").line
        == "Who? Tall. Limps. He said “Go!” “Rope”."
    )
