"""Play lines of every kind, legal and illegal, for the property tests."""

import re

# What each <slot> can hold, beside the names that the campaign has. Some of it is wrong on purpose.
SLOTS = {
    "name": ["Ada", "Bram", "Pip", "Wren", "Ghoul", "Ghoul 2", "ada", "Óskar Quill"],
    "word": ["Rope", "Bold", "Torches", "rope", "Concept", "Mail"],
    "track": ["Nerve", "Nerve", "nerve", "Cover", "HP"],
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
    "random": ["world", "adventure", "adventure", "hero", "npc", "scene", "monster", "place", "faction", "thread"],
    "outcome": ["won", "won", "lost", "aside"],
    "clock": ["progress", "threat"],
    "part": ["goal", "opponent", "stakes"],
    "list": ["Tag", "Place", "Theme", "Monster"],
    "genre": ["Occult noir", "Weird western", "Cosy mystery"],
    "world": ['"Midnight City"', '"The Rust Roads"', "Atlantis"],
    "rule": [
        *("modifiers printed", "ties succeed", "miss safe", "crit_damage normal", "zero_hp dead", "zero_hp choose"),
        *("recovery full", "recovery none", "scenes_per_level 2", "oracle Theme", "oracle_likely Action", "ties no"),
    ],
}
LINES = """
/variant grim cap=<n> | /variant heroic | /variant wide cost=gap | /monster <name> count=<n> | /flee <text>
/harm <n> each=<foe>,<who> | /conflict fight=yes
/world from=<world> | /generator <list> <word>; <name> | /generator <list> <word> add=yes
/generator <list> from=<world> | /generator <list> remove=yes | /genre <genre>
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
/trait <who> condition=<word> | /drop <who> <trait> scar=yes | /test <who> <ability> use=<trait>
/track <who> <track> size=<n> | /harm <who> <n> track=<track> | /heal <who> <n> track=<track>
/ask What does she want? | /react <name> to=<who> | /react <foe>
/adopt <n> | /set <who> status=<status> | /set <who> status=<status> hp=<n> | /overrule <verdict> Because
/overrule <verdict> entry=<entry> Because | /edit <entry> <text> | /delete <entry> | /delete | /finish | /settle
/sequel <text> | /reframe entry=<entry> location=<word> | /paperhero <name> str=<n> dex=9 con=<n> int=9 wis=9 cha=9
/page <word> kind=thing in=<name> | /place <word> alias=<name> | /faction <name> status=gone | /forget page=<word>
/path <word> <word> | /go <word> | /put <word> x=<n> y=<n> | /nextroom | /stuck | /star <entry> | /remind <text>
/gain <who> <word> count=<n> | /lose <who> <word> | /give <who> <word> to=<who> | /iconic <who> <word>
/joinpages <who> | /ally <name>
/adventure <word> opponent=<name> length=short | /adventure <clock>=<n> | /conclude won <text> | /end outcome=<outcome>
/random adventure part=<part> | /take <n> | /nextroom wilds | /nextroom indoors | /place <word> terrain=town
/place <word> links=no | /npc <name> drop=<word>
"""
IN_ADVENTURE = """
/scene | /end outcome=<outcome> | /end outcome=<outcome> dice=4 | /adventure <clock>=<n> | /adventure length=short
/adventure goal=<text> | /adventure opponent=<name> | /adventure <word> goal=<text> opponent=<name> length=short
/random adventure | /random adventure part=<part> | /stuck | /take <n> | /conclude lost <text> | /epilogue <text>
/overrule remote-event Because | /overrule ambiguous Because | /rename <name> <word> | /undo sure=yes
"""
IN_CONFLICT = """
/narrate <face> <text> | /narrate <face> on=<who> | /narrate <face> on=<who> fall=yes | /narrate <face> fall=yes
/narrate <face> on=<who> track=<track> | /narrate <face> on=<who> condition=<word> | /track <who> <track> size=<n>
/null <face> | /null <face>,<n> | /settle | /finish <text> | /retreat on=<who> | /turns Noor,Sam
"""
IN_FIGHT = "/attack <who> <foe> <edge> | /defend <who> <foe> | /overrule <verdict> Because | /spare <down> <word>"


def templates(text):
    return re.split(r" \| |\n", text.strip())


def slots_for(state, entries):
    """What each slot can hold in a campaign of this state, whose last entries have these numbers."""
    party, conflict = state["characters"], state["conflict"] or {"safe": [], "costly": []}
    kinds = ("tags", "items", "scars", "conditions")
    names = {
        "who": [each["name"] for each in party],
        "down": [each["name"] for each in party if each["status"] == "down"],
        "gone": [each["name"] for each in party if each["status"] in ("dead", "retired")],
        "foe": [each["name"] for each in state["monsters"]],
        "supply": [name for each in party for name in each.get("supplies", ())],
        "trait": [name for each in party for kind in kinds for name in each.get(kind, ())],
        "thread": [each["name"] for each in state["threads"]],
    }
    numbers = {"face": conflict["safe"] + conflict["costly"], "entry": entries}
    quoted = {slot: [f'"{name}"' for name in known] or ["Pip"] for slot, known in names.items()}
    return SLOTS | quoted | {slot: known or [1] for slot, known in numbers.items()}


def random_line(random, among, slots):
    line = random.choice(templates(among))
    while "<" in line:
        line = re.sub(r"<(\w+)>", lambda slot: str(random.choice(slots[slot[1]])), line)
    return line
