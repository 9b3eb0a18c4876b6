import re
import unicodedata

import pytest
from another_copy import with_an_old_join
from markdown_it import MarkdownIt

from rfyd import commands
from rfyd.export.formats import export
from rfyd.rules import EVENTS

TAG = r"\[(?:PC|N|L|F|Thread|Clock|Track):[^\[\]|>]+(?:\|[^\[\]|>]+)*\]"
WORDS = r"(?:(?! [@?]| d:| tbl:|[-=]>)[^\[\]|])+"  # with no symbol that would start another element
LINE = re.compile(
    rf"@\([^()]+\) {WORDS}|(?:\?|->) {WORDS}|(?:d|tbl): {WORDS}(?:\[[-+\d,]+\](?:{WORDS})?)? -> {WORDS}"
    rf"|=>(?:{WORDS})(?:{TAG})?|{TAG}(?: {TAG})*|\([a-z]+: [^()\[\]]+\)|\[/?(?:COMBAT|RESOURCES)\]"
)
HERO = "/hero Ada dice=" + "4," * 18 + "3"

# For each kind of event, what one line of fixtures/every_event.txt must come to. Amendments show as their effect.
WRITTEN = {
    "carried": "(note: Interrupt. d12: ",
    "clashed": "(note: Two copies differ. Stowaway",
    "orphaned": "(note: Written on Far Shore.)\n```\n\nMisty",
    "fight-left": "=> The party flees from 2 × Rower.\n[F:Rower 1|gone] [F:Rower 2|gone]",
    "group-appeared": "[F:Rower 1|HP 3|DC 10|damage 1d4|Standard]\n[F:Rower 2|HP 4|DC 10|damage 1d4|Standard]",
    "track-sized": "[PC:Bram|Nerve 3/3]",
    "track-changed": "=> The lamp looks back [PC:Bram|Nerve-2]",
    "open-asked": "? Who rang the bell?\n-> ",
    "reacted": "? How does Harbourmaster react to Bram?\nd: Reaction 2d6",
    "ally-joined": "[PC:Pip|ally|HP 4]",
    "armor-worn": "[PC:Ada Quill|AP 2]",
    "asked": "? Is the door locked? (Likely)\nd: Oracle 4dF[-,0,+,-] -> Yes, but",
    "assumed": "(note: Assumed: The night watch can be bought.)",
    "concept-set": "[PC:Ada Quill|concept:A cat burglar who wants out]",
    "conflict-rolled": "d: Easy conflict 3d6[6,3,1] vs danger 5 -> Safe: 6. Costly: 3, 1",
    "conflict-won": "=> Goal won: Take the lamp room.",
    "die-narrated": "=> Costly 4, on Ada",
    "died": "=> [PC:Pip|-down|dead]",
    "entry-edited": "Rain again, and **no ferry** at all.",
    "epilogue-told": "She keeps the lighthouse now, and no weapon.",
    "figure-set": "[PC:Ada Quill|Level 4]",
    "forgotten": "[N:Old Inês|gone]",
    "harmed": "d: Damage 2d4=8 -> 8 damage\n=> [PC:Bram|HP-6|down]",
    "healed": "=> A field dressing [PC:Bram|HP+2]",
    "hero-made": "[PC:Bram|STR 13|DEX 9|CON 6|INT 12|WIS 16|CHA 8|HP 6|Wealth d6]",
    "hero-typed-in": "[PC:Wren|Level 1|STR 15|DEX 13|CON 9|INT 10|WIS 8|CHA 12|HP 9|Wealth d8]",
    "interrupted": "tbl: Interrupt d12=2 -> NPC Action: Captain Vane",
    "level-gained": "=> [PC:Bram|Level 2|STR 14|CON 7|HP+1]",
    "monster-appeared": "[F:Ghoul|HP 9|DC 15|damage 2d4|Hard]",
    "monster-left": "[F:Ghoul|gone]",
    "nulls-moved": "(note: The Nulls now cover: 3. Costly: 4, 2.)",
    "overruled": "(retcon: Overruled: Epic Failure in entry 22. He has read this ledger before. It counts as Failure.)",
    "given-away": "(note: Given to Captain Vane: Silver spoon.)",
    "pack-changed": "[PC:Bram|Silver spoon 6]",
    "page-changed": "[N:Captain Vane|Owes us a favour]",
    "party-moved": "=> The party goes on. [L:Old Quay]",
    "path-changed": "(note: A path joins Night Market and Old Quay: a stair slick with weed.)",
    "adventure-opened": "(note: Adventure: The Last Ferry. Goal: Bring the ferry home. Opponent: Reeve Askew.)",
    "adventure-changed": "(note: The adventure changes. Stakes: The town starves.)",
    "adventure-ended": "(note: The end of The Last Ferry. Won. The goal is reached: Bring the ferry home.)",
    "clock-moved": "[Clock:Threat 1/3]",
    "closing-words": "\nThe ferry comes home with every lamp lit.\n",
    "idea-taken": "(note: What now? ",
    "renamed": "Ada is now called Ada Quill",
    "rested": "(note: A rest between adventures restores Ada and Bram.)",
    "retired": "[PC:Ada Quill|retired]",
    "retreated": "=> Retreat. The goal is lost: Cross the causeway. Pip takes the highest costly die, a 3.",
    "rolled": "d: a wild guess 2d6+1=8 -> Total 8",
    "rule-set": "(house: scenes_per_level 2)",
    "scene-ended": "(note: Scene 1 ends.)",
    "scene-opened": "[L:The customs shed|crates|a dozing guard]",
    "scene-reframed": "(purpose: Find the manifest, unseen)",
    "scores-swapped": "[PC:Ada Quill|STR 9|DEX 15|HP 12]",
    "spared": "=> Spared. [PC:Bram|HP 1|-down|+A limp that tells the weather]",
    "sparked": "tbl: Action 1d100=5 -> Awaken\ntbl: Theme 1d100=60 -> Machine",
    "story-told": "\n\nRain again",
    "supply-dropped": "[PC:Bram|-Holy water]",
    "table-asked": "? What does the keeper want?\ntbl: Theme 1d100=42 -> Guest",
    "table-rolled": "tbl: Theme 1d100=17 -> Contract",
    "tested": "@(Bram) Tests WIS, adding WIS +2\nd: WIS d20+2=3 vs DC 10 -> Epic Failure",
    "thread-noted": "[Thread:Who sank the Marigold?|Open] [Clock:Who sank the Marigold? 1/4]",
    "trait-changed": "[PC:Ada Quill|-Climber|+Cat burglar]",
    "turns-agreed": "(note: Narrating in turns: Noor, Sam.)",
    "pages-joined": "(note: Wren's two pages are now one",
    "usage-changed": "d: Torches d8=2 -> Step down\n=> [PC:Ada Quill|Torches d8→Torches d6]",
    "world-described": "Genre: occult pulp. Setting: Lisbon, 1931. Technology: radios and séances.",
}
JOINED_BY_FORMAT_2 = {
    "carried-text": "\nA gull screams.\n",
    "join-began": "(note: From another copy. 6 entries, by Sam and Host, with no effect on the sheets.)",
    "join-ended": "(note: Joined another copy, with 6 entries. The sheets differed: ",
    "sheet-adopted": "(note: Wren, as in the other copy. HP 7.)",
}
# These are for the player and not for a reader, or a merge's own bookkeeping, or else only format 1 wrote them.
UNWRITTEN = {"reminder-left", "spot-chosen", "starred", "npc-noted"}
UNWRITTEN |= {"world-kept", "oracle-kept", "ideas-offered", "rows-dealt", "prompted"}
UNWRITTEN |= {"clashes-settled", "figure-merged", "scene-cleared", "scene-set-aside"}


def notation(text):
    fences = [token.content for token in MarkdownIt().parse(text) if token.type == "fence"]
    return [line for fence in fences for line in fence.splitlines() if line]


def test_every_kind_of_event_is_written_in_lonelog(everything):
    played = export(everything, "lonelog").partition("## Where things stand")[0]
    assert {*WRITTEN, *JOINED_BY_FORMAT_2, *UNWRITTEN} == {kind.__struct_config__.tag for kind in EVENTS}
    assert {tag: text for tag, text in WRITTEN.items() if text not in played} == {}


def test_a_join_of_format_2_is_written_in_lonelog(tmp_path):
    played = with_an_old_join(tmp_path).export("lonelog")
    assert {tag: text for tag, text in JOINED_BY_FORMAT_2.items() if text not in played} == {}
    assert [line for line in notation(played) if not LINE.fullmatch(line)] == []


def test_every_line_of_notation_is_well_formed(everything):
    lines = notation(export(everything, "lonelog"))
    assert len(lines) > 100
    assert [line for line in lines if not LINE.fullmatch(line)] == []
    assert lines.count("[COMBAT]") == lines.count("[/COMBAT]") > 0


@pytest.mark.parametrize(
    ("line", "written"),
    [
        ("/test Ada dex 11 dice=10", ["@(Ada) Tests DEX", "d: DEX d20=10 vs DC 11 -> Failure"]),
        ("/test Ada dex 10 dice=10", ["@(Ada) Tests DEX", "d: DEX d20=10 vs DC 10 -> Failure"]),
        ("/test Ada str help=Pip dice=3,12", ["@(Pip > Ada) Tests STR", "d: STR 2d20kh1=12 vs DC 10 -> Success"]),
        ("/ask Is it? odds=likely dice=+,-,-,-", ["? Is it? (Likely)", "d: Oracle 4dF[+,-,-,-] -> Yes, but"]),
        ("/ask Is it? dice=0,0,4", ["d: Oracle 2dF[0,0] -> Twist", "tbl: Interrupt d12=4 -> Remote Event"]),
        ("/harm Ada 2", ["=> [PC:Ada|HP-2]"]),
        ("/attack Ada Rat dice=15,3", ["d: Damage 1d8=3 -> 3 damage", "=> [F:Rat|HP-3|beaten]", "[/COMBAT]"]),
        ("/buy Ada rope dice=1", ["d: Wealth d10=1 -> Step down", "=> [PC:Ada|Wealth d10→Wealth d8]"]),
        ("/roll 2d6! dice=2,3", ["d: 2d6! =5 -> Total 5"]),
        ("/npc Vane", ["[N:Vane]"]),
        ("/thread The ship clock=4", ["[Thread:The ship|Open] [Clock:The ship 0/4]"]),
    ],
)
def test_a_move_is_written_in_the_notation(played, line, written):
    text = played(HERO, "/ally Pip", '/scene location="The quay"', "/monster Rat hp=3", line).export("lonelog")
    assert "\n### S1 *The quay*\n" in text
    assert "\n".join(written) in "\n".join(notation(text))


def test_a_name_cannot_pass_for_notation(played):
    name = "-A|b] (c+d) ``` => e -> f @g d:h > i"
    campaign = played(
        commands.Hero(name=name, concept=name, tags=(name,)),
        commands.Scene(location=name, purpose=name, pieces=(name,)),
        commands.Npc(name=f"{name}2", notes=f"{name}\n\n{name}"),
        commands.Thread(name=name, clock=2, notes=name),
        commands.Supply(who=name, name=name),
        commands.Use(who=name, supply=name),
        commands.Ask(question=f"{name}\n{name}"),
        commands.Test(who=name, ability="dex", use=(name,)),
        commands.Harm(who=name, amount=1, reason=name),
        commands.Conflict(goal=name, method=name),
    )
    lines = notation(campaign.export("lonelog"))
    assert [line for line in lines if not LINE.fullmatch(line) or "```" in line] == []
    assert f"[N:{name}2|{name}|{name}]" in [unicodedata.normalize("NFKC", line) for line in lines]


def test_a_renamed_thing_has_one_name_in_all_of_its_tags(played):
    campaign = played(
        HERO,
        *("/npc Vane", "/forget npc=Vane", "/npc Vane", "/rename Vane Captain Vane"),
        *("/thread Ship clock=4", "/rename Ship Wreck", "/tick Wreck", "/thread Wreck status=closed"),
        *("/harm Ada 1", "/rename Ada Bo", "/rename Bo Cy", "/ally Ada"),
    )
    text = "\n".join(notation(campaign.export("lonelog").partition("## Where things stand")[0]))
    assert re.findall(r"\[(PC|N):([^\]|]+)", text) == [
        *[("PC", "Cy"), ("N", "Vane"), ("N", "Vane"), ("N", "Captain Vane")],
        *[("PC", "Cy"), ("PC", "Ada")],
    ]
    assert re.findall(r"\[Thread:(.+?)\]", text) == ["Wreck|Open", "Wreck|Open", "Wreck|Closed"]
    assert re.findall(r"\[Clock:(.+?)\]", text) == ["Wreck 0/4", "Wreck 1/4", "Wreck 1/4"]
    assert "(note: Ada is now called Bo" in text
