"""The real prompt, through a pseudo-terminal."""

import io
import os
import re
import sys
import time

import pytest
from copies import copy_of, merge, play
from program import RFYD

from rfyd import Campaign

pexpect = pytest.importorskip("pexpect")
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="pexpect has no pseudo-terminal on Windows")

SCORES = "3 3 3 4 4 5 4 4 4 2 2 3 6 6 6 1 1 1"
READY, DONE = "\x1b[?2004h", "\x1b[?2004l"  # a prompt turns bracketed paste on as it starts, and off as it ends
UP, CTRL_C, CTRL_D = "\x1b[A", "\x03", "\x04"


class Terminal:
    def __init__(self, *arguments, **environment):
        inherited = {key: value for key, value in os.environ.items() if key not in ("NO_COLOR", "COLUMNS", "LINES")}
        environment = inherited | {"TERM": "xterm-256color", "PROMPT_TOOLKIT_NO_CPR": "1"} | environment
        self.child = pexpect.spawn(RFYD, ["play", *arguments], env=environment, encoding="utf-8", timeout=20)
        self.child.setwinsize(40, 200)
        self.child.delaybeforesend = None  # `press` waits for the prompt itself
        self.child.logfile_read = self.printed = io.StringIO()
        self.plain, self.sent = "--plain" in arguments, 0

    def see(self, *texts):
        for text in texts:
            self.child.expect_exact(text)

    def press(self, keys):
        """Type at the next prompt, once it reads keys one by one."""
        while not self.plain and READY not in self.printed.getvalue()[self.sent :].rpartition(DONE)[2]:
            self.see(READY)
        self.sent = len(self.printed.getvalue())
        self.child.send(keys)

    def enter(self, line, *texts):
        self.press(f"{line}\r")
        self.see(*texts)

    def leave(self, keys="/quit\r"):
        self.press(keys)
        self.see("Everything is saved")
        self.child.expect(pexpect.EOF)
        self.child.close()
        assert self.child.exitstatus == 0
        return self.printed.getvalue()


@pytest.fixture
def open_prompt():
    started = []
    yield lambda *arguments, **environment: started.append(Terminal(*arguments, **environment)) or started[-1]
    for terminal in started:
        terminal.child.close(force=True)


@pytest.fixture
def campaign():
    campaign = Campaign.create("Salt", seed=1)
    campaign.play("/hero Ada tags=Climber", dice=f"{SCORES} 3")
    campaign.play("/scene location=Docks")
    return campaign


def stories(campaign):
    return [entry["story"] for entry in campaign.journal() if entry["story"]]


def test_a_new_player_makes_a_campaign_a_world_and_a_hero_step_by_step(open_prompt):
    terminal = open_prompt("--real-dice")
    terminal.enter("/quickstart from=Perdition", "A campaign comes first")
    terminal.enter("Salt", "Welcome to Salt", "/quickstart")
    terminal.enter("/create world", "what kind of story")
    for answer in ("1", "Lisbon", "", "", "The watch can be bought", "", "y", "Ada"):
        terminal.enter(answer)
    terminal.enter(SCORES, "Purchase Power")
    terminal.enter("3", "STR 9 (+0), DEX 13 (+1), CON 12 (+0)", "You may swap")
    terminal.enter("wis cn", "Did you mean con?")
    for answer in ("wis con", "A thief", "Climber, Liar", "", "", "Mail shirt (medium armor)"):
        terminal.enter(answer)
    terminal.press(CTRL_C)
    terminal.enter("/create scene")
    for answer in ("Docks", "", "fog", ""):
        terminal.enter(answer)
    terminal.leave()

    state = Campaign.open("Salt").state()
    assert state["world"]["genre"] not in ("", "1")
    assert (state["world"]["setting"], state["world"]["assumptions"]) == ("Lisbon", ["The watch can be bought"])
    (ada,) = state["characters"]
    assert (ada["hp"], ada["ap"], ada["concept"], ada["tags"]) == (18, 4, "A thief", ["Climber", "Liar"])
    assert (state["scene"]["location"], state["scene"]["pieces"]) == ("Docks", ["fog"])


def test_a_scene_is_played_with_completion_real_dice_and_the_players_word(open_prompt, campaign):
    terminal = open_prompt("Salt")
    terminal.see("Welcome back", "Docks")
    terminal.press("/test dex use=cl")
    terminal.see("Ada 12/12 HP", "Tag")
    terminal.child.send("\t dice=9\r")
    terminal.see("d20 9, DEX +1, Climber +1 = 11 against DC 10", "Success")
    terminal.enter("/ally Pip track=2")
    terminal.enter("/dice real")
    terminal.enter("/conflict goal=Escape", "3d6 for the conflict")
    terminal.enter("6 3", "1d6 for the conflict")
    terminal.enter("7", "no face “7”")
    terminal.enter("2", "safe 6; costly 3, 2", "Ada takes 3 and 2", "Retreat", "For the safe 6:")
    terminal.enter("/narrate 3 on=Pip He slips.")
    terminal.enter("/narrate 2 on=Pip He falls.", "would kill Pip")
    terminal.enter("")
    terminal.see("Stopped there")
    assert campaign.state()["characters"][1]["status"] == "active"
    terminal.enter(UP, "would kill Pip")
    terminal.enter("yes", "Pip is dead")
    terminal.leave(CTRL_D)
    assert stories(campaign) == ["He slips.", "He falls."]


def test_a_level_up_asks_for_its_trait(open_prompt, campaign):
    campaign.play("/set scenes=9")
    terminal = open_prompt("Salt")
    terminal.enter("/levelup", "A level for Ada")
    terminal.enter("Item")
    terminal.enter("Buckler (light armour)", "reaches level 2")
    terminal.enter("/levelup", "needs 9 more scenes")
    terminal.leave()
    (ada,) = campaign.state()["characters"]
    assert (ada["level"], ada["armor"]) == (2, {"Buckler": "light"})


def test_no_typed_line_is_lost_to_a_refusal_to_ctrl_c_or_to_a_restart(open_prompt, campaign):
    terminal = open_prompt("Salt")
    terminal.enter("/finish A long ending", "Not done")
    terminal.press(f"Half a thought{CTRL_C}")
    terminal.leave(CTRL_C)

    terminal = open_prompt("Salt")
    terminal.enter(f"{UP}, whole.", "Saved as entry 3")
    terminal.enter(UP * 3, "No conflict is open")
    terminal.enter("/edit 3")
    terminal.enter(' And x="y"', "New words")
    terminal.leave()
    assert stories(campaign) == ['Half a thought, whole. And x="y"']


def test_prose_of_several_lines_is_one_entry_and_a_pasted_script_stops_at_a_refusal(open_prompt, campaign):
    terminal = open_prompt("Salt")
    terminal.enter("One\x1b\rTwo\\\rThree", "Saved")
    terminal.enter("\x1b[200~Four\r\rFive\r/ally Pip\r/tset\rSix\x1b[201~", "Played 2 of 4 lines")
    terminal.leave()
    assert stories(campaign) == ["One\nTwo\nThree", "Four\n\nFive"]
    assert len(campaign.state()["characters"]) == 2


def test_others_moves_arrive_while_one_types_and_stay_text(open_prompt, campaign):
    terminal = open_prompt("Salt", "--as", "Noor", NO_COLOR="1")
    terminal.press("Half a line")
    campaign.play("/say [bold]Tea?[/bold] \x1b]0;title\x07", author="Sam")
    campaign.play("/harm Ada 2", author="Sam")
    terminal.see("[bold]Tea?[/bold]", "Ada loses 2 HP")
    terminal.child.send(" and the rest\r")
    terminal.enter("/undo", "Undone")
    terminal.enter("/undo", "That move was Sam's")
    terminal.enter("y", "Undone")
    terminal.enter("/redo")
    terminal.enter("/redo")
    printed = terminal.leave()
    assert (campaign.journal()[-1]["author"], stories(campaign)) == ("Noor", ["Half a line and the rest"])
    assert "\x1b]0;" not in printed
    assert not re.search(r"\x1b\[(?:\d+;)*(?:[349][0-8]|10[0-7])[;m]", printed)


def test_plain_mode_prints_no_escape_codes_and_no_box_art(open_prompt, campaign):
    terminal = open_prompt("Salt", "--plain")
    terminal.see("Status: Scene 1; Ada 12/12 HP")
    terminal.enter("One\\\rTwo", "Saved as entry 3")
    terminal.enter("/conflict dice=6,2", "Suggested, so that all live: Ada takes 2", "Status:")
    campaign.play("/say Tea?", author="Sam")
    terminal.enter("", "Sam, at the table: Tea?")
    terminal.enter("/sheet", "Tags: Climber")
    terminal.enter("/odds test dex", "Epic Failure", "> ")
    terminal.enter("word " * 1_000, "Saved as entry")
    assert not re.search("[\x1b\u2500-\u259f]", terminal.leave())
    assert stories(campaign) == ["One\nTwo", ("word " * 1_000).strip()]


def test_a_merge_and_its_clashes_are_shown_at_the_prompt_and_on_return(open_prompt):
    campaign = Campaign.create("Door")
    campaign.play("/quickstart")
    other = copy_of(campaign)
    play(other, "A gull screams.", "/set str=19", author="Noor")
    time.sleep(1)  # records are dated to the second
    play(campaign, "/set str=20", "One.", "Two.")
    prompt = open_prompt("Door")
    prompt.see("Two.")
    merge(campaign, other)
    clash = ("The copies clash:", "STR: 19, by Noor", "leaves them as they stand")
    prompt.see("A gull screams.", *clash)
    prompt.leave()
    open_prompt("Door").see("Since you left: 2 entries", *clash)


def test_a_writer_is_told_of_a_rewrite_at_the_prompt_and_on_return(open_prompt):
    campaign = Campaign.create("Door")
    noor = open_prompt("Door", "--as", "Noor")
    noor.enter("The door gives.", "Saved")
    campaign.play("/edit 1 The door holds.")
    news = ("Host rewrote your writing in entry 1", "“The door gives.”")
    noor.see(*news)
    noor.leave()
    open_prompt("Door", "--as", "Noor").see("Noor, edited by Host", *news)


def test_the_hints_lead_from_a_quick_start_to_an_ending_and_the_next_adventure(open_prompt):
    campaign = Campaign.create("Salt", seed=1)
    terminal = open_prompt("Salt", "--plain")
    terminal.enter("/quickstart", "You are", "Adventure:", "Goal:", "Scene 1:", "Purpose:", "/end", "Progress 0 of")
    terminal.enter("/adventure length=short progress=2", "Discovery", "> ")
    terminal.enter("/end dice=8", "How did it go?", "Which")
    terminal.enter("", "Stopped there", "> ")
    assert campaign.state()["scenes_completed"] == 0
    terminal.enter("/end dice=8", "Which")
    terminal.enter("won", "Progress 3 of 3", "The finale is next, on the party's terms", "/stuck", "> ")
    terminal.enter("/stuck", "\n  1. ", "\n  2. ", "\n  3. ", "/take and a number", "> ")
    terminal.enter("/take 1", "This is the finale", "/conflict difficulty=hard danger=high", "> ")
    terminal.enter("/adventure", "Opponent:", "Last discovery:", "> ")
    terminal.enter("/harm 5", "> ")
    terminal.enter("/end won", "The end of", "/epilogue", "/rest", "/stuck for the next adventure", "> ")
    terminal.enter("/epilogue Home again.", "Next: /rest", "> ")
    terminal.enter("/stuck", "1. Adventure", "> ")
    terminal.enter("/take 1", "Adventure:", "Scene 3:", "> ")
    terminal.leave()
    assert stories(campaign) == ["Home again."]


def test_post_prints_the_last_scene_for_a_forum(open_prompt, campaign):
    campaign.play("A **cold** wind.")
    terminal = open_prompt("Salt")
    terminal.enter("/post markup=bbcode", "[b]Scene 1: ", "A [b]cold[/b] wind.")
