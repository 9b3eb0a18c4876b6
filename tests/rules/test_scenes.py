import pytest

INTERRUPTS = ["npc-action"] * 3 + ["remote-event", "new-npc", "pc-negative", "pc-negative", "pc-positive"]
INTERRUPTS += ["ambiguous", "ambiguous", "npc-negative", "npc-positive"]


def test_a_scene_has_a_location_a_purpose_and_pieces_that_can_be_reframed(game):
    game('/scene location=Docks purpose="Find the boat" pieces="crates, fog"', "/reframe location=Pier")
    assert list(game.state["scene"].values()) == [1, "Pier", "Find the boat", ["crates", "fog"]]
    assert [entry["text"] for entry in game.journal] == ["Scene 1: Pier. Purpose: Find the boat. Pieces: crates, fog."]
    game("/end")
    assert (game.state["scene"], game.state["scenes_completed"]) == (None, 1)


def test_one_scene_is_open_at_a_time(game):
    game.refuses("/end", "No scene is open")
    game("/scene")
    game.refuses("/scene", "Scene 1 is still open")


def test_a_scene_cannot_end_while_a_conflict_is_open_or_someone_is_down(ada):
    ada("/scene", "/conflict dice=6,6")
    ada.refuses("/end", "a conflict is open")
    ada("/settle", "/finish", "/harm 10")
    ada.refuses("/end", "someone is down: Ada")


@pytest.mark.parametrize(("face", "interrupt"), list(enumerate(INTERRUPTS, 1)))
def test_a_d12_gives_the_interrupt_which_names_its_npc_or_pc(ada, face, interrupt):
    ada("/npc Vane", "/scene")
    for reply in (ada(f"/ask dice=0,0,{face}"), ada(f"/end dice={face}")):
        assert reply["interrupt"] == interrupt
        assert reply["subject"] == {"npc": "Vane", "pc": "Ada"}.get(interrupt.split("-")[0])
        assert reply["needs_npc"] == (interrupt == "new-npc")
        assert reply["spark"] and reply["meaning"] and reply["meaning"] in reply["text"]


@pytest.mark.parametrize("face", [1, 11, 12])
def test_with_an_empty_cast_an_interrupt_asks_for_a_new_npc(game, face):
    reply = game("/scene", f"/end dice={face}")
    assert (reply["interrupt"], reply["subject"], reply["needs_npc"]) == (INTERRUPTS[face - 1], None, True)
    assert game.state["cast"] == []
    game("/take 1")
    assert game.state["cast"] and all(npc["name"] in reply["meaning"] for npc in game.state["cast"])


def test_subjects_are_drawn_from_the_whole_cast_and_the_active_party(ada):
    ada("/npc Vane", "/npc Inês", "/ally Pip", "/ally Gone", "/set Gone status=dead")
    assert {ada("/ask dice=0,0,1")["subject"] for _ in range(20)} == {"Vane", "Inês"}
    assert {ada("/ask dice=0,0,6")["subject"] for _ in range(20)} == {"Ada", "Pip"}


@pytest.fixture
def hurt(game):
    """Oldest first: Pip is 5 HP short, Bram only AP, Ada 2 HP and her AP, and Gone is dead."""
    game("/ally Pip")
    game.hero("Bram", "armor=medium")
    game.hero("Ada", "armor=light")
    game("/ally Gone", "/scene", "/harm Ada 4", "/harm Bram 3", "/harm Pip 5", "/harm Gone 6", "/die Gone")
    return game


@pytest.mark.parametrize(
    ("recovery", "faces", "pip", "ada"),
    [("1d4", "9,3,1", 4, 9), ("1d4", "9,1,4", 2, 10), ("full", "9", 6, 10), ("none", "9", 1, 8)],
)
def test_a_sequel_clears_monsters_refills_ap_and_gives_hp_back_oldest_first(hurt, recovery, faces, pip, ada):
    hurt("/monster Rat", f"/rule recovery {recovery}", f"/end dice={faces}")
    assert [hurt.track(name)[:2] for name in ("Pip", "Bram", "Ada", "Gone")] == [(0, pip), (4, 10), (2, ada), (0, 0)]
    assert hurt.state["monsters"] == []


def test_a_rest_restores_all_hp_and_ap_but_no_supply_and_nobody_dead(hurt):
    hurt("/supply Ada Torches", "/use Ada Torches dice=1", "/rest")
    assert [hurt.track(name)[:2] for name in ("Pip", "Bram", "Ada", "Gone")] == [(0, 6), (4, 10), (2, 10), (0, 0)]
    assert hurt["Ada"]["supplies"] == {"Torches": "d4"}


def test_nobody_rests_in_a_conflict_or_while_someone_is_down(hurt):
    hurt("/conflict")
    hurt.refuses("/rest", "in a conflict")
    hurt("/undo", "/harm Pip 1")
    hurt.refuses("/rest", "someone is down: Pip")
