"""Each rule of merging by itself, and where features meet.

A case is a row of turns. `a:` and `b:` and `c:` play on a copy, `a<b` merges, and `*:` plays before the copies part.
"""

from datetime import UTC, datetime, timedelta
from itertools import count

import pytest
from copies import both_ways, copy_of, game_of, merge, play, story_of

from rfyd import Campaign
from rfyd.campaign.story import applying, derived
from rfyd.campaign.story.records import Record
from rfyd.rules.merging.sheet_differences import SheetAdopted
from rfyd.rules.notebook.pages import NpcNoted

ADA = "/hero Ada tags=Climber items=Rope dice=" + "4," * 18 + "3"  # 12 HP, and 12 in each ability
LOW_ROLLS, HIGH_ROLLS = ("dice=" + ",".join(face * 18) for face in "16")
CONFLICT = "/conflict difficulty=normal danger=high dice=3,6 party=Ada"  # the 3 costs 3 points
WREN = "a: /rename Ada Wren"
ENTRY = 4  # the first entry of a case


@pytest.fixture
def merged(monkeypatch):
    """Plays the turns a minute apart, or at the minute after `@`, and gives a copy that holds them all."""
    minutes, start = count(), datetime(2030, 1, 1, tzinfo=UTC)
    set_to = []
    monkeypatch.setattr(
        applying, "now", lambda: (start + timedelta(minutes=set_to[0] if set_to else next(minutes))).isoformat()
    )

    def merged(*turns):
        copies = {"a": (a := Campaign.create("Tale", seed=1))}
        play(a, ADA, "/rule recovery none", "/ally Pip track=9")
        for turn in turns:
            who, _, lines = turn.partition(": ")
            who, _, minute = who.partition("@")
            set_to[:] = [int(minute)] if minute else []
            if who != "*" and len(copies) == 1:
                copies |= {name: copy_of(a) for name in "bc" if any(each[0] == name for each in turns)}
            if "<" in who:
                merge(copies[who[0]], copies[who[2]])
            else:
                play(copies.get(who, a), *lines.split(" | "))
        if "c" in copies:
            merge(a, copies["c"])
        both_ways(a, copies["b"])
        return a

    return merged


def facts(campaign):
    game = game_of(campaign)
    state, pages = game["state"], {page.name: page for page in game["pages"]}
    names = {page.id: page.name for page in pages.values()}
    hero, pip = state.characters[:2]
    return {
        **{key: getattr(hero, key) for key in hero.__struct_fields__},
        **{key: getattr(state, key) for key in ("retreated", "scenes_completed", "stars")},
        **hero.abilities,
        "pip": (pip.hp, pip.pack),
        "party": [each.name for each in state.characters],
        "foes": [(each.name, each.hp) for each in state.monsters],
        "scene": state.scene and (state.scene.number, state.scene.location, state.scene.purpose),
        "conflict": state.conflict and (state.conflict.party, [die.narrated for die in state.conflict.dice]),
        "clashes": [(each.what, each.stands.value, each.other.value) for each in state.clashes],
        "story": story_of(campaign),
        "assumptions": state.world.assumptions,
        "recovery": state.rules.recovery,
        "threads": [(each.name, each.progress, each.clock) for each in state.threads],
        "notes": [each.notes for each in state.threads],
        "place": names.get(state.place),
        "pages": sorted(name for name, page in pages.items() if page.group == "page"),
        "paths": {name: [names[end] for end in page.paths] for name, page in pages.items() if page.paths},
        "inside": {name: names[page.inside] for name, page in pages.items() if page.inside},
    }


def case(title, *turns, **expected):
    return pytest.param(turns, expected, id=title)


CASES = [
    # The order
    case("runs go as played", "b: One.", "a: Two.", "c: Three.", story=["One.", "Two.", "Three."]),
    case("a run stays whole", "a: One.", "b: Three.", "a: Two.", story=["One.", "Two.", "Three."]),
    case(
        "a run ends with its scene",
        "*: /scene",
        "a: /end One.",
        "b: Two.",
        "a: Three.",
        story=["One.", "Two.", "Three."],
    ),
    case("a scene begins a run", "a: One.", "b: Two.", "a: /scene | Three.", story=["One.", "Two.", "Three."]),
    case("an undone end ends no run", "*: /scene", "a: /end", "b: Two.", "a: /undo | One.", story=["One.", "Two."]),
    case("a slow clock", "a: One.", "b<a", "b@-99: Two.", "a: Three.", story=["One.", "Two.", "Three."]),
    case("a slow clock after a merge", "a: One.", "b: Two.", "a<b", "a@-99: Three.", story=["One.", "Two.", "Three."]),
    case("an open scene waits", "a: /scene location=Inn", "b: /scene | /end", scene=(2, "Inn", ""), scenes=1),
    case("a scene set aside counts", "a: /scene", "b: /scene location=Inn", scene=(2, "Inn", ""), scenes=1),
    case("undo, redo and undo", "*: One. | Two.", "a: /undo | /redo", "b: /undo sure=yes", story=["One.", "Two."]),
    # Scenes and fights
    case("a spent retreat", "*: /scene", "a: /end", f"b: {CONFLICT} | /retreat | /end", retreated=False, scenes=1),
    case("an unspent retreat", f"a: {CONFLICT} | /retreat", "b: /scene | /end", retreated=True, hp=9),
    case(
        "a fight outlasts another's scene",
        "a: /monster Rat hp=4",
        "b: /scene | /monster Bat hp=2 | /end",
        foes=[("Rat", 4)],
    ),
    case("a second end clears its own foes", "*: /scene", "a: /end", "b: /monster Rat hp=4 | /end", foes=[]),
    case("two fights", "a: /monster Rat hp=4", "b: /monster Rat hp=6 | /harm Rat 1", foes=[("Rat", 4), ("Rat 2", 5)]),
    case(
        "two groups",
        "a: /monster Rat hp=4 count=2",
        'b: /monster Rat hp=6 count=2 | /harm "Rat 1" 1',
        foes=[("Rat 1", 4), ("Rat 2", 4), ("Rat 3", 5), ("Rat 4", 6)],
    ),
    case("one flees", "a: /monster Rat hp=4", "b: /monster Bat hp=2 | /flee", foes=[("Rat", 4)]),
    case("one foe leaves", "a: /monster Rat hp=4", "b: /monster Rat hp=2 | /forget monster=Rat", foes=[("Rat", 4)]),
    case("blows on one foe", "*: /monster Rat hp=6", "a: /harm Rat 4", "b: /harm Rat 4", foes=[("Rat", 1)]),
    case(
        "two parts reframed",
        "*: /scene",
        "a: /reframe location=Inn",
        "b: /reframe purpose=Hide",
        scene=(1, "Inn", "Hide"),
    ),
    case("an ended scene reframed", "*: /scene", "a: /end", "b: /reframe purpose=Hide", scene=None),
    case(
        "overruled alike",
        "*: /monster Rat hp=20 | /attack Ada dice=3,3",
        "a: /overrule success Yes dice=2",
        "b: /overrule success Yes dice=5",
        foes=[("Rat", 18)],
        hp=12,
    ),
    case(
        "overruled apart",
        "*: /harm Ada 5 | /monster Rat hp=20 | /attack Ada dice=3,3",
        "a: /overrule success Yes dice=2",
        "b: /overrule critical-success Yes dice=5",
        foes=[("Rat", 18)],
        hp=7,
    ),
    case("a star on an undone entry", "*: One.", "a: /undo", "b: /star", stars=[]),
    case("an edit of an undone entry", "*: One.", "a: /undo", f"b: /edit {ENTRY} Two.", story=["Two."]),
    # Conflicts
    case(
        "Nulls in a lost conflict",
        "*: /supply Ada Oil | /conflict difficulty=normal danger=high spend=Oil party=Ada dice=3,2,4,4",
        "a: /retreat sure=yes",
        "b: /null 2",
        conflict=None,
    ),
    case("both retreat", f"*: {CONFLICT}", "a: /retreat", "b: /retreat", hp=9, conflict=None),
    case("a retreat, then a die", f"*: {CONFLICT}", "a: /retreat", "b: /narrate 3 Ow.", hp=9, story=["Ow."]),
    case("turns in a lost conflict", f"*: {CONFLICT}", "a: /retreat", "b: /turns Noor,Sam", conflict=None),
    case(
        "two conflicts",
        f"a: {CONFLICT}",
        f"b: {CONFLICT.replace('Ada', 'Pip')} | /settle | /finish",
        conflict=(["Ada"], [False, False]),
        pip=(6, {}),
    ),
    case(
        "both retreat from the one of two that stayed",
        f"a: {CONFLICT}",
        f"b: {CONFLICT}",
        "a<b",
        "c<a",
        "a: /retreat",
        "c: /retreat",
        hp=9,
    ),
    # Sheets
    case("healing stops at full", "*: /harm Ada 3", "a: /heal Ada 2", "b: /heal Ada 2", hp=12),
    case("harm beside a set figure", "a: /harm Ada 3", "b: /set Ada hp=8", hp=5),
    case("points stay within a new most", "*: /harm Ada 8", "a: /heal Ada 8", "b: /set Ada max_hp=6", hp=6),
    case("felled in one copy", "a: /harm Ada 12", "b: /harm Ada 2", hp=0, status="down"),
    case(
        "spared in both",
        "*: /harm Ada 12",
        "a: /spare Ada Limp | /heal Ada 4",
        "b: /spare Ada Burn",
        hp=5,
        scars=["Limp", "Burn"],
    ),
    case(
        "spared after a burial",
        "*: /harm Ada 12",
        "a: /die",
        "b: /spare Ada Limp",
        hp=1,
        status="active",
        scars=["Limp"],
    ),
    case(
        "buried after being spared",
        "*: /harm Ada 12",
        "a: /spare Ada Limp",
        "b: /die",
        status="dead",
        clashes=[("life", "died", "played on")],
    ),
    case(
        "one gift given twice",
        "*: /gain Ada Key count=3",
        "a: /give Ada Key to=Pip count=2",
        "b: /give Ada Key to=Pip count=2",
        pack={},
        pip=(9, {"Key": 3}),
    ),
    case(
        "steps add up",
        "*: /supply Ada Oil die=d10",
        "a: /use Ada Oil dice=1",
        "b: /use Ada Oil dice=2",
        supplies={"Oil": "d6"},
    ),
    case(
        "a step each way", "*: /supply Ada Oil", "a: /restock Ada Oil", "b: /use Ada Oil dice=2", supplies={"Oil": "d6"}
    ),
    case(
        "steps stop at the end",
        "*: /supply Ada Oil die=d4",
        "a: /use Ada Oil dice=1",
        "b: /use Ada Oil dice=2",
        supplies={"Oil": None},
    ),
    case("both discard", "*: /supply Ada Oil", "a: /discard Ada Oil", "b: /discard Ada Oil", supplies={}),
    case(
        "armour for a dropped Item",
        "a: /drop Ada Rope",
        "b: /trait Ada item=Mail armor=light | /drop Ada Mail",
        items=[],
        max_ap=0,
    ),
    case(
        "the best armour counts",
        "a: /trait Ada item=Mail armor=heavy",
        "b: /trait Ada item=Cap armor=light",
        armor={"Mail": "heavy", "Cap": "light"},
        max_ap=6,
    ),
    case(
        "one goes a level further",
        "*: /set Ada scenes=18",
        f"a: /levelup tag=X {HIGH_ROLLS}",
        f"b: /levelup tag=Y {LOW_ROLLS} | /levelup tag=Z {HIGH_ROLLS}",
        level=3,
        scenes=0,
        dex=14,
        tags=["Climber", "X", "Z"],
    ),
    case("two Concepts", "a: /trait Ada concept=Spy", "b: /trait Ada concept=Nun", concept="Spy\nNun"),
    case(
        "two heroes of one name",
        "a: " + ADA.replace("Ada", "Bo"),
        "b: /hero Bo " + LOW_ROLLS + ",3",
        party=["Ada", "Pip", "Bo", "Bo 2"],
    ),
    case("one ally made twice", "a: /ally Ox", "b: /ally Ox", party=["Ada", "Pip", "Ox"]),
    case(
        "one sheet typed twice",
        *(f"{x}: /paperhero Bo str=9 dex=9 con=9 int=9 wis=9 cha=9" for x in "ab"),
        party=["Ada", "Pip", "Bo"],
    ),
    # Clashes
    case(
        "a figure set again and again",
        "a: /set Ada dex=5",
        "b: " + " | ".join(f"/set Ada dex={n}" for n in range(6, 12)),
        dex=11,
        clashes=[("DEX", 11, 5)],
    ),
    case(
        "three figures",
        "a: /set Ada dex=5",
        "b: /set Ada dex=6",
        "c: /set Ada dex=7",
        dex=7,
        clashes=[("DEX", 6, 5), ("DEX", 7, 6)],
    ),
    case("the later figure is in the earlier run", "a: One.", "b: /set Ada dex=6", "a: /set Ada dex=5", dex=5),
    case("the later rule", "a: One.", "b: /rule recovery full", "a: /rule recovery 1d4", recovery="1d4"),
    case(
        "adopted after a rename",
        "a: /set Ada dex=5",
        "b: /set Ada dex=6 | /rename Ada Wren",
        "a<b",
        "a: /adopt all",
        dex=5,
        clashes=[],
    ),
    case(
        "a clock adopted after a rename",
        "*: /thread Debt",
        "a: /thread Debt clock=4",
        "b: /thread Debt clock=6 | /rename Debt Loan",
        "a<b",
        "a: /adopt all",
        threads=[("Loan", 0, 4)],
    ),
    case(
        "a name adopted after a rename",
        WREN,
        "b: /rename Ada Kit",
        "a<b",
        "a: /rename Kit Jo | /adopt all",
        name="Wren",
    ),
    # Renames
    case("renamed, then healed", "*: /harm Ada 5", WREN, "b: /heal Ada 2", hp=9),
    case("renamed, then swapped", WREN, "b: /swap Ada str,dex", may_swap=False),
    case("renamed, then in a conflict", WREN, f"b: {CONFLICT}", conflict=(["Wren"], [False, False])),
    case(
        "renamed, then retired",
        "*: /set Ada level=4 | /set Ada scenes=9",
        WREN,
        f"b: /levelup tag=X {LOW_ROLLS}",
        status="retired",
    ),
    case("names that change hands", "a: /rename Ada Wren | /rename Pip Ada", "b: /harm Ada 2", hp=10, pip=(9, {})),
    case("a rename undone after it was sent", WREN, "b<a", "a: /undo", "b: /harm Wren 2", name="Ada", hp=10),
    # The notebook
    case(
        "a line added beside a rewriting",
        "*: /thread Debt",
        "a: /thread Debt note=Due",
        "b: /thread Debt notes=Paid",
        notes=["Due\nPaid"],
    ),
    case(
        "assumptions move up",
        "*: /assume A | /assume B",
        "a: /forget assumption=1",
        "b: /assume replace=2 C",
        assumptions=["C"],
    ),
    case(
        "ticks stop at the clock",
        "*: /thread Debt clock=4",
        "a: /tick Debt 3",
        "b: /tick Debt 3",
        threads=[("Debt", 4, 4)],
    ),
    case("a renamed page is forgotten", "*: /place Inn", "a: /rename Inn Pub", "b: /forget page=Inn", pages=[]),
    case(
        "no page inside itself",
        "*: /place Inn | /place Bay",
        "a: /place Inn in=Bay",
        "b: /place Bay in=Inn",
        inside={"Inn": "Bay"},
    ),
    case(
        "a way to a forgotten place",
        "*: /place Inn | /place Bay",
        "a: /forget page=Inn",
        "b: /path Inn Bay | /go Inn",
        paths={},
        place=None,
    ),
    case(
        "a map follows its page",
        "a: /faction Inn",
        "b: /place Inn | /place Bay | /path Inn Bay | /go Inn",
        place="Inn 2",
        paths={"Inn 2": ["Bay"], "Bay": ["Inn 2"]},
    ),
]


@pytest.mark.parametrize(("turns", "expected"), CASES)
def test_two_copies_meet(merged, turns, expected):
    found = facts(merged(*turns))
    assert {key: found[key] for key in expected} == expected


def test_moves_of_one_instant_fall_the_same_way_in_every_copy(merged):
    found = facts(merged("a@5: /set Ada dex=5 | A.", "b@5: /set Ada dex=6 | B."))
    assert (found["story"], found["clashes"]) in [(["A.", "B."], [("DEX", 6, 5)]), (["B.", "A."], [("DEX", 5, 6)])]


def test_a_note_to_self_from_each_device_is_kept_and_is_no_clash(merged):
    a = merged("a: /remind Oil", "b: One.")
    b = copy_of(a, "json")
    a.play("/remind Tar")
    play(b, "/remind Rope", "/remind Wick")
    assert merge(a, b, "json")["differences"] == []
    assert "Note to self: Tar Wick" in " ".join(a.play("/recap")["text"].split())


def test_events_that_only_older_formats_wrote_follow_a_rename(merged):
    a = merged("a: /npc Vane", "b: One.")
    b = copy_of(a)
    play(a, "/rename Ada Wren", "/rename Vane Isolde")
    with b._ledger.writing() as view:
        events = SheetAdopted("Ada", {"hp": 7}), NpcNoted("Vane", "Limps", new=False)
        for event in events:
            event.apply(view.state)
        view.log.append(Record(view.revision + 1, "move", applying.now(), "", events=events), view.state)
        derived.catch_up(view.log)
    merge(a, b)
    assert [facts(a)[key] for key in ("name", "hp", "pages")] == ["Wren", 7, ["Isolde"]]
    assert a.play("/look Isolde")["page"]["notes"] == "Limps"


def test_a_spot_on_the_map_follows_its_page(merged):
    pages = game_of(merged("a: /faction Inn", "b: /place Inn | /put Inn x=3 y=4"))["pages"]
    assert [page.name for page in pages if page.spots] == ["Inn 2"]
