import re
from collections import Counter
from pathlib import Path

import pytest

from rfyd.dice import Dice
from rfyd.names import fold
from rfyd.tables import slots, starter
from rfyd.tables.placeholders import references_in
from rfyd.tables.rolling import roll_table
from rfyd.tables.shelf import Shelf
from rfyd.worlds.headings import GENERATORS

SHELF = Shelf(Path("no-library"))  # starter tables are read without one
FAMILY_FIRST = ["Chinese", "Japanese", "Korean", "Vietnamese"]
CULTURES = [*FAMILY_FIRST, "Arabic", "English", "Hindi", "Mexican", "Persian", "Polish", "Swahili", "Yoruba"]
NAMES = {
    f"{culture} {part}": size for culture in CULTURES for part, size in (("Name", 1), ("Given", 30), ("Family", 16))
}
EXPLORED = ["Indoor Place", "Wild Place", "Town Place"]
PATHS = ["Indoor Path", "Wild Path", "Town Path"]
STORY_IDEAS = [
    *("Cameo", "Lead", "Countermove", "Finale", "Goal", "Stakes", "Discovery", "Omen", "Development", "Complication"),
    *(
        "Opportunity",
        "Setback",
        "Fight Turn",
        "Finale Turn",
        "NPC Action",
        "Remote Event",
        "New NPC",
        "PC Negative",
        "PC Positive",
    ),
    *("Ambiguous", "NPC Negative", "NPC Positive", "Loose End", "Finale Approach", "Last Stand"),
]
COSTS_AND_ANSWERS = [
    *(f"{kind} Setback" for kind in ("STR", "DEX", "CON", "INT", "WIS", "CHA", "Fight")),
    *("Fight Cost", "Yes And", "Yes But", "No But", "No And"),
    *(f"Foe {move}" for move in ("Presses", "Changes Ground", "Calls", "Bargains", "Runs")),
    *(f"Ask {kind}" for kind in ("Who", "What", "Where", "When", "Why", "How")),
    *(f"Ask {kind}" for kind in ("Want", "Deed", "News", "Amount", "Creature", "Look", "Mood")),
    *(f"{kind} Reaction" for kind in ("Hostile", "Unfriendly", "Wary", "Open", "Helpful")),
]
GENERAL = {  # the fewest rows that each may have
    **dict.fromkeys(["Action", "Theme", "Description", "Name"], 100),
    **dict.fromkeys(["NPC Role", "NPC Manner", "NPC Motive", "Location", "Purpose"], 50),
    **{"Piece": 60, "Concept": 12, "Monster": 12, "Assumption": 10},
    **dict.fromkeys(["Genre", "Setting", "Technology", "Premise"], 6),
    **dict.fromkeys(["Tag", "Aspect", "Item", "Thing"], 20),
    **dict.fromkeys(["Epic Failure", "Critical Success", "Scar", "Safe Die", "Costly Die"], 20),
    **dict.fromkeys(["Room Name", "Room Word", "Room", "Treasure", "Place Name", "Place Word", "Place Detail"], 50),
    **dict.fromkeys(["Settlement Word", "Journey Event", "Thread", "Rumour"], 50),
    **dict.fromkeys(["Faction Name", "Faction Word", "Faction Goal"], 50),
    **dict.fromkeys(["Passage", "Trap", "Settlement Name", "Settlement", "Settlement Trouble", "Route", "Weather"], 20),
    **dict.fromkeys(["Faction", "Faction Method", "Faction Weakness"], 20),
    **dict.fromkeys(EXPLORED, 30),
    **dict.fromkeys(PATHS, 15),
    **dict.fromkeys(["Site Heart", *COSTS_AND_ANSWERS], 12),
    **dict.fromkeys(STORY_IDEAS, 6),
}
IN_A_WORLD = {
    **{"Genre": 1, "Setting": 4, "Technology": 4, "Premise": 6, "Assumption": 10, "Monster": 10},
    **dict.fromkeys(["Concept", "Place", "Purpose"], 12),
    **dict.fromkeys(["Hero Name", "Tag", "Aspect", "Item", "Piece"], 20),
    **dict.fromkeys(["NPC Name", "Last Name", "Place Name", "Place Word", "Faction Name", "Faction Word"], 20),
}
WORLDS = [pack.title for pack in starter.packs() if pack.is_world]
SIZES = GENERAL | NAMES | {f"{world}/{name}": size for world in WORLDS for name, size in IN_A_WORLD.items()}
DIFFERENT_NAMES = {"Room Name": 2500, "Place Name": 2500, "Faction Name": 2500, "Settlement Name": 1000} | {
    f"{world}/{kind} Name": 400 for world in WORLDS for kind in ("NPC", "Place", "Faction")
}
ARMOUR = re.compile(r" \((light|medium|heavy) armour\)$")
OF_ONE_GENRE = re.compile(
    r"(?i)\b(magic\w*|spells?|wizards?|curses?|ghosts?|gods?|prophecy|omens?|relics?|shrines?|chapels?|crypts?|barrows?"
    r"|kings?|thrones?|crowns?|guilds?|castles?|swords?|torch(es)?|candles?|coins?|inns?|innkeepers?|taverns?|hermits?"
    r"|horses?|saddled?|carts?|mills?|villages?|harvests?|moors?|fens?|rivers?|rain|snow|moons?|winter"
    r"|guns?|cars?|phones?|radios?|computers?|robots?|drones?|lasers?)\b"
)


def rows(name):
    return [row.text for row in SHELF.starter(name).rows]


def outside(texts, least, most):
    return [text for text in texts if not least <= len(text.split()) <= most]


def test_there_are_six_worlds_of_different_genres_and_no_stray_table(home):
    assert len({rows(f"{world}/Genre")[0] for world in WORLDS}) == len(WORLDS) == 6
    assert outside(WORLDS, 2, 3) == []
    general = [each.name for each in Shelf(home).search() if each.collection not in WORLDS]
    assert sorted(general) == sorted(GENERAL | NAMES)


@pytest.mark.parametrize(("name", "size"), SIZES.items())
def test_every_face_of_a_table_has_one_row_that_rolls_cleanly(name, size, home):
    table = SHELF.starter(name)
    faces = len(table.rows)
    assert faces >= size
    assert (table.die, table.source, table.licence) == (f"1d{faces}", "rfyd starter set", "MIT")
    assert [(row.min, row.max) for row in table.rows] == [(face, face) for face in range(1, faces + 1)]
    for row in table.rows:
        for mark in re.findall(r"\[\[(.*?)\]\]", slots.filled(row.text)):
            is_dice = re.fullmatch(r"\d+d\d+(\+\d+)?", mark)
            assert is_dice or mark in GENERAL or starter.by_key(f"{table.collection}/{mark}")
    for seed in range(3):
        rolled = roll_table(table, Dice(seed), Shelf(home))
        assert rolled.notes == ()
        assert "[" not in rolled.text


def test_no_row_is_repeated_within_a_table_and_no_phrase_anywhere():
    counts = Counter(
        (name if name in DIFFERENT_NAMES or len(text.split()) < 3 else "", fold(text))
        for name in SIZES
        for text in rows(name)
    )
    assert [row for row, count in counts.items() if count > 1] == []


@pytest.mark.parametrize(("name", "count"), DIFFERENT_NAMES.items())
def test_every_name_that_two_tables_make_is_different_and_fit_for_a_title(name, count):
    table, made = SHELF.starter(name), set()
    for row in table.rows:
        before, part, after = re.split(r"\[\[|\]\]", row.text)
        made |= {before + word + after for word in rows(f"{table.collection}/{part}")}
    assert len(made) == len(table.rows) * len(rows(f"{table.collection}/{part}")) >= count
    assert [each for each in made if not re.fullmatch(r"[A-Z][A-Za-z' -]{3,39}", each)] == []
    assert [each for each in made if re.search(r"(?i)\b(?!the )(\w{3,})\b.*\b\1\b|\b(\w{3,})\2\b", each)] == []


@pytest.mark.parametrize("culture", CULTURES)
def test_a_culture_gives_whole_names_with_the_parts_in_its_own_order(culture, home):
    first, last = ("Family", "Given") if culture in FAMILY_FIRST else ("Given", "Family")
    possible = {f"{one} {other}" for one in rows(f"{culture} {first}") for other in rows(f"{culture} {last}")}
    rolled = {roll_table(SHELF.starter(f"{culture} Name"), Dice(seed), Shelf(home)).text for seed in range(10)}
    assert len(rolled) > 5
    assert rolled <= possible


def test_what_any_world_falls_back_on_has_no_word_of_one_genre():
    names = [each.general for each in GENERATORS.values()]
    names += ["Epic Failure", "Critical Success", "Safe Die", "Costly Die"]
    for name in names:
        names += {each for text in rows(name) for each in references_in(text) if each in GENERAL} - set(names)
    assert {"Place Word", "Faction Word"} <= set(names)
    assert [text for name in names for text in rows(name) if OF_ONE_GENRE.search(text)] == []


def test_ways_and_threads_are_short_enough_for_a_label():
    assert outside([text for name in ("Passage", "Route", *PATHS) for text in rows(name)], 1, 4) == []
    assert [text for text in rows("Thread") if not re.fullmatch(r"[A-Z][A-Za-z' -]{9,59}\??", text)] == []


def test_every_explored_place_has_its_own_name_and_a_sentence():
    for collection in ("Exploring", *WORLDS):
        tables = filter(None, (starter.by_key(f"{collection}/{name}") for name in EXPLORED))
        places = [row.text.partition(": ") for table in tables for row in table.rows]
        assert [
            name for name, _, detail in places if "[" in name or not detail.rstrip("”'\"").endswith((".", "?"))
        ] == []
        assert [name for name, count in Counter(fold(name) for name, _, _ in places).items() if count > 1] == []


def test_word_charts_hold_one_or_two_capitalised_words():
    words = rows("Action") + rows("Theme") + rows("Description")
    assert outside(words, 1, 2) == outside(rows("Name"), 1, 1) == []
    assert [word for word in words + rows("Name") if word != word.title()] == []


def test_prompts_for_dice_are_short_questions():
    prompts = rows("Safe Die") + rows("Costly Die")
    assert [prompt for prompt in prompts if not prompt.endswith("?")] == outside(prompts, 3, 12) == []


def test_whatever_goes_in_a_list_can_be_typed_in_one():
    lists = [
        "Name",
        "Piece",
        *(f"{w}/{name}" for w in WORLDS for name in ("Hero Name", "Tag", "Aspect", "Item", "Piece")),
    ]
    assert [text for name in lists for text in rows(name) if re.search('[,"“”=]', text)] == []


@pytest.mark.parametrize("world", WORLDS)
def test_a_world_makes_heroes_with_short_distinct_traits(world):
    names, tags, aspects, items, pieces = (
        rows(f"{world}/{n}") for n in ("Hero Name", "Tag", "Aspect", "Item", "Piece")
    )
    bare_items = [ARMOUR.sub("", item) for item in items]
    assert outside(names, 1, 1) + outside(tags, 1, 3) + outside(aspects, 2, 6) + outside(bare_items, 1, 4) == []
    every = names + tags + aspects + bare_items + pieces
    assert len(set(map(fold, every))) == len(every)
    assert sum(bool(ARMOUR.search(item)) for item in items) in (2, 3)
    for concept in rows(f"{world}/Concept"):
        assert re.fullmatch(r"[^.]+\.", concept)
        assert not re.search(r"(?i)\b(he|she|him|his|hers?|himself|herself)\b", concept)


@pytest.mark.parametrize("world", WORLDS)
def test_a_world_has_monsters_of_every_level(world):
    form = re.compile(r"([\w' ]{3,20}) \((Standard|Hard|Big Bad)\): \S.+")
    monsters = [form.fullmatch(text) for text in rows(f"{world}/Monster")]
    assert all(monsters)
    assert {monster[2] for monster in monsters} == {"Standard", "Hard", "Big Bad"}
    names = [monster[1] for monster in monsters] + rows(f"{world}/Hero Name")
    assert len(set(names)) == len(names)
