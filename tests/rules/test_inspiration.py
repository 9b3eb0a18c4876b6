import pytest

import rfyd
from rfyd.engine import MAX_NAME
from rfyd.rules.ideas.random_moves import QuickStart, Random
from rfyd.rules.ideas.rows import split_armor, split_monster
from rfyd.tables.shelf import Shelf
from rfyd.worlds.shelf import WorldShelf

WORLDS = [
    "Midnight City",
    "Perdition Territory",
    "The Bronze Coast",
    "The Lost Plateau",
    "The Rocket Lanes",
    "The Rust Roads",
]


def rows(home, table):
    return [row.text for row in Shelf(home).starter(table).rows]


def test_these_are_all_of_the_ready_worlds(home):
    assert WorldShelf(home).names() == WORLDS


@pytest.mark.parametrize("world", WORLDS)
def test_every_seed_gives_a_whole_world_hero_scene_npc_and_monster(home, world):
    names = set()
    for seed in range(20):
        campaign = rfyd.Campaign.create(f"Seed {seed}", seed=seed)
        for move in (QuickStart(world), Random("npc"), Random("monster")):
            campaign.play(move)
        with campaign._ledger.view() as view:
            state, (*_, npc) = view.state, view.notebook.all("person")
        (hero,), (monster,) = state.characters, state.monsters
        assert [len(each) for each in (hero.tags, hero.aspects, hero.items, state.scene.pieces)] == [3, 2, 2, 3]
        assert len(set(state.world.assumptions)) == 3
        assert state.world.genre in rows(home, f"{world}/Genre") and hero.concept in rows(home, f"{world}/Concept")
        assert state.scene.location and state.scene.purpose and state.adventure.goal and state.adventure.opponent
        assert npc.notes and npc.name != hero.name and monster.hp > 0
        assert "[[" not in repr(state) and "armour)" not in repr(state)
        names.add(hero.name)
    assert len(names) > 5


@pytest.mark.parametrize("world", WORLDS)
def test_every_row_of_a_ready_world_can_be_played(home, world):
    for row in rows(home, f"{world}/Monster"):
        name, _, notes = split_monster(row)
        assert name and notes
    items = [split_armor(row) for row in rows(home, f"{world}/Item")]
    assert any(armor != "none" for _, armor in items)
    traits = [*rows(home, f"{world}/Tag"), *rows(home, f"{world}/Aspect"), *(item for item, _ in items)]
    assert all(len(trait) <= MAX_NAME and "armour)" not in trait for trait in traits)


def test_every_trait_of_a_random_hero_can_be_used_in_a_test(new_game):
    for seed, world in enumerate(WORLDS * 2):
        game = new_game(f"Seed {seed}", seed)
        assert game(f'/quickstart from="{world}"')["awaiting"] == "play"
        hero = game.state["characters"][0]
        plain = game("/test str dice=5")["total"]
        for trait in hero["tags"] + hero["aspects"] + hero["items"]:
            assert game(f'/test str use="{trait}" dice=5')["total"] == plain + 1


def test_the_same_seed_gives_the_same_start_and_seeds_reach_every_world(new_game):
    def start(name, seed):
        return new_game(name, seed)("/quickstart")["text"]

    starts = [start(f"Seed {seed}", seed) for seed in range(40)]
    assert start("Again", 7) == starts[7]
    assert {text.split(".")[0] for text in starts} == {f"The world: {world}" for world in WORLDS}


def test_a_quick_start_in_an_open_scene_changes_nothing(game):
    game("/scene")
    game.refuses("/quickstart", "still open")
    game.refuses("/random world Atlantis", "no world “Atlantis”")


def test_a_new_random_world_replaces_its_own_assumptions_and_keeps_the_players(game, home):
    game("/random world Bronze Coast", "/assume Cats can talk", "/random world from=Midnight")
    first, *drawn = game.state["world"]["assumptions"]
    assert first == "Cats can talk" and len(drawn) == 3 and set(drawn) <= set(rows(home, "Midnight City/Assumption"))


@pytest.mark.parametrize(("what", "key"), [("hero", "characters"), ("npc", "cast"), ("monster", "monsters")])
def test_random_names_never_run_out_or_repeat(game, what, key):
    game("/random world Rust Roads", f"/random {what} Wren", *[f"/random {what}"] * 30)
    names = [each["name"] for each in game.state[key]]
    assert names[0] == "Wren" and len(set(names)) == 31


def test_random_things_need_no_ready_world(game, home):
    game("/random hero", "/random monster", "/random scene")
    assert game.state["world"]["genre"] == ""
    assert game.state["scene"]["location"] in rows(home, "Location")


def test_a_random_hero_takes_real_dice_for_the_scores_only(game):
    game(f"/random hero dice={game.faces(con=17)},1")
    assert [game.state["characters"][0][key] for key in ("hp", "purchase_power")] == [17, "d20"]


def test_a_table_a_spark_and_an_expression_roll_into_the_journal(game, home):
    action, theme = rows(home, "Action"), rows(home, "Theme")
    assert game("/table theme dice=17")["result"] == theme[16]
    assert game("/spark dice=1,00")["spark"] == f"{action[0]} {theme[99]}"
    assert game("/roll 4d6kh3+1 dice=1,4,5,6")["total"] == 16
    assert len(game.journal) == 3
    game.refuses("/table Theem", "Did you mean Theme?")


def test_sparks_and_twists_follow_the_players_edits_but_never_depend_on_them(ada, home):
    shelf = Shelf(home)
    for name, word in (("Action", "Nap"), ("Theme", "Soup"), ("Epic Failure", "The soup spills")):
        shelf.save_markdown(f"## {name}\n\n| d1 | Result |\n|---|---|\n| 1 | {word} |", name)
    assert ada("/spark")["spark"] == ada("/scene", "/end")["spark"] == "Nap Soup"
    assert "The soup spills" in ada("/test dex dice=1")["text"]
    shelf.path.write_text("Not a shelf any more. " * 10)
    assert ada("/spark dice=1,1")["spark"] == f"{rows(home, 'Action')[0]} {rows(home, 'Theme')[0]}"
