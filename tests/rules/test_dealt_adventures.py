"""Adventures and scenes that are dealt from a world's plots."""

import json
import re
from collections import Counter

import pytest
from program import rfyd

from rfyd import Refusal
from rfyd.world_files.adding import add_world, check
from rfyd.worlds.plots import any_genre
from rfyd.worlds.shelf import READY, world_at

WORLDS = {world.name: world for world in map(world_at, sorted(READY.glob("*.md")))}
SHIPPED = [
    pytest.param(section, id=section.heading)
    for world in (*WORLDS.values(), any_genre())
    for kind in ("Adventure", "Plot")
    for section in world.parts(kind).values()
]
THAW = """# Thaw
## Adventure: The Melt
Goal: Carry the ember past Old Ashka
Opponent: Old Ashka
Length: short
Butler is a note to the writer.
### Cast
- Orr (person): A boy.
### Opening
Purpose: Wake the camp
### Leads
1. Ask about the Butler
### Discoveries
1. Orr saw Old Ashka leave.
2. The Butler has the flint.
3. The Butler did it.
### Omens
1. The Butler smiles.
### Finale
Purpose: Face the Butler
"""


@pytest.fixture
def melt(home, ada):
    add_world(home, "thaw.md", THAW.encode())
    ada("/world from=Thaw", '/random adventure "The Melt"')
    return ada


def names(game):
    return {each["name"] for each in game.state["cast"]}


@pytest.mark.parametrize("section", SHIPPED)
def test_every_shipped_plot_plays_to_its_end(home, ada, section):
    kind, _, name = section.heading.partition(": ")
    add_world(home, "one.md", f"# One\n## {section.heading}\n{section.body}".encode())
    ada("/world from=One")
    told = [ada(f'/random adventure "{name}"' if kind == "Adventure" else "/random adventure")["text"]]
    for scene in range(7):
        told += [ada(line)["text"] for line in ("/random scene", f"/end outcome=won dice={4 if scene < 6 else 9}")]
    assert ada.state["adventure"] is None and "The end of" in told[-1]
    assert "[[" not in (text := "\n".join(told)) and (text.count("Discovery."), text.count("Omen.")) == (6, 6)


@pytest.mark.parametrize("world", WORLDS)
def test_a_ready_world_has_enough_for_a_career(game, world):
    check(WORLDS[world])
    assert WORLDS[world].parts("Adventure")
    game(f'/quickstart from="{world}"')
    purposes, pieces, naming = Counter(), Counter(), 0
    for number in range(36):
        game(f"/end outcome={'lost' if number % 3 == 2 else 'won'}")
        if not game.state["adventure"]:
            game("/random adventure")
        with game.campaign._ledger.view() as view:
            had = [page.name.casefold() for page in view.notebook.titles()]
        game("/stuck", f"/take {[1, 1, 2, 3][number % 4]}")
        scene = game.state["scene"]
        purposes[scene["purpose"]] += 1
        pieces.update(scene["pieces"])
        said = " ".join([scene["location"], scene["purpose"], *scene["pieces"]]).casefold()
        naming += any(name in said for name in had)
    assert purposes.most_common(1)[0][1] == 1, purposes.most_common(1)
    assert pieces.most_common(1)[0][1] <= 2, pieces.most_common(1)
    assert naming >= 24


def test_what_is_not_revealed_appears_nowhere(melt):
    lines = [
        "/stuck",
        "/take 1",
        "/end outcome=won dice=9",
        "/journal",
        "/tables",
        "/generators",
        "/look Orr",
        "/recap",
    ]
    seen = [json.dumps(melt(line)) for line in lines] + [json.dumps([melt.state, melt.journal])]
    seen += [melt.campaign.export(each, detail="all") for each in ("markdown", "html", "lonelog", "forum", "bbcode")]
    for words in (("show", "Test"), ("worlds", "show", "Thaw"), ("worlds", "list"), ("tables", "list")):
        seen += [(done := rfyd(*words, *options)).stdout for options in ((), ("--json",))]
        assert done.returncode == 0
    assert any("Orr saw Old Ashka leave." in each for each in seen)
    assert [each for each in seen if "Butler" in each] == []
    assert "flint" not in melt("/search Butler")["text"]
    melt("/adventure progress=2")
    assert "flint" in melt("/search Butler")["text"]


def test_a_prepared_adventure_follows_new_names(melt):
    melt("/rename Orr Teshu", '/rename "Old Ashka" "The Keeper"')
    assert melt("/adventure progress=1")["discovery"] == "Teshu saw the Keeper leave."


def test_a_finale_that_was_set_aside_is_dealt_again(melt):
    melt("/adventure threat=3", "/random scene", "/end", "/random scene")
    assert melt.state["scene"]["purpose"] == "Face the Butler"


@pytest.mark.parametrize("seed", range(6))
def test_an_adventure_that_has_not_begun_is_rerolled_whole(new_game, seed):
    game = new_game(seed=seed)
    game("/quickstart")
    before = game.state
    game("/random adventure")
    after = game.state
    assert after["adventure"]["name"] != before["adventure"]["name"]
    assert before["adventure"]["opponent"] not in json.dumps(after)
    assert after["scene"]["number"] == 1 and after["scene"]["purpose"] != before["scene"]["purpose"]
    assert len(after["threads"]) == 1 and after["threads"] != before["threads"]
    game("/undo")
    assert game.state | {"revision": 0} == before | {"revision": 0}
    game("Rain again.")
    game.refuses("/random adventure", "still open")


def test_a_reroll_keeps_a_page_that_the_player_wrote_on(melt):
    melt("/npc Orr note=Mine", "/random adventure")
    assert "Orr" in names(melt) and "Old Ashka" not in names(melt)
    melt('/random adventure "The Melt"', '/random adventure "The Melt"')
    assert {"Orr", "Old Ashka"} <= names(melt)


def test_a_second_quick_start_keeps_the_adventure(game):
    game('/quickstart from="Midnight City"')
    game.refuses("/quickstart", "still open")
    game("/end outcome=won dice=9")
    before = game.state["adventure"]
    game('/quickstart from="The Rust Roads"')
    assert game.state["adventure"] == before
    assert game("/end outcome=won dice=9")["discovery"]


def test_someone_who_is_away_is_named_only_by_the_plot(home, ada):
    add_world(home, "thaw.md", THAW.replace("(person)", "(person, away)").encode())
    ada("/world from=Thaw", '/random adventure "The Melt"', "/rename Orr Teshu", "/scene")
    assert "Teshu" not in "".join(ada(line)["text"] for line in ["/stuck", "/ask dice=0,0,1"] * 15)
    assert "Teshu" in ada("/end outcome=won")["discovery"]


def test_a_beaten_opponent_has_no_part_in_what_comes_next(ada):
    ada("/adventure Ferry opponent=Askew progress=6", "/scene")
    assert "Askew" not in ada("/end outcome=won dice=1")["meaning"]
    assert "Askew" not in "".join(ada(line)["text"] for line in ["/stuck", "/ask dice=0,0,1"] * 10)
    ada("/rename Askew Silas", "/adventure Second opponent=Quill", "/scene")
    assert "Silas" not in "".join(ada(line)["text"] for line in ["/stuck", "/ask dice=0,0,1"] * 10)


@pytest.mark.parametrize("seed", range(12))
def test_a_quick_start_makes_each_page_once(new_game, seed):
    made = re.findall(r"^(.*) joins the cast", new_game(seed=seed)("/quickstart")["text"], re.MULTILINE)
    assert len(set(made)) == len(made) >= 3


def test_ideas_name_only_pages_that_are_still_in_the_story(ada):
    ada("/thread Old debt", "/close Old debt", "/npc Quill", "/npc Lazarus status=gone", "/scene")
    told = "\n".join(idea["text"] for _ in range(20) for idea in ada("/stuck")["ideas"])
    assert "Quill" in told and "Lazarus" not in told and "Old debt" not in told
    assert names(ada) <= {"Quill", "Lazarus"}  # an offer makes no page


@pytest.mark.parametrize("kind", ["Adventure", "Plot"])
@pytest.mark.parametrize(
    ("right", "wrong", "line"),
    [
        ("Goal:", "Gaol:", 3),
        ("Length: short", "Length: epic", 5),
        ("### Cast", "## Cast", 7),
        ("(person)", "(persn)", 8),
        ("Purpose: Wake", "Porpoise: Wake", 10),
        ("### Leads", "### Clues", 11),
        ("Ask about", "Ask [[@frend]] about", 12),
        ("Ask about", "Ask [[NPC Name]] about", 12),
        ("Ask about", "Ask [[@friend about", 12),
        ("### Omens", "### Leads", 17),
        ("### Omens", "#### Omens", 17),
    ],
)
def test_a_mistake_in_a_plot_is_named_by_its_line(home, kind, right, wrong, line):
    with pytest.raises(Refusal, match=f"^Line {line}: "):
        add_world(home, "thaw.md", THAW.replace("Adventure", kind).replace(right, wrong).encode())


def offered(player, times):
    return [idea["text"] for _ in range(times) for idea in player("/stuck")["ideas"]]


def test_ideas_that_were_passed_over_do_not_come_back_soon(melt):
    melt("/scene")
    ideas = offered(melt, 6)
    assert len(set(ideas)) == 18


def test_an_adventures_ideas_name_nothing_unheard_of_while_other_rows_are_left(melt):
    melt("/scene", '/generator Development "[[@faction]] calls."', '/generator Development "Rain falls."')
    assert [text for text in offered(melt, 3) if text.endswith(("calls.", "Rain falls."))] == ["Rain falls."] * 3


def test_whoever_a_twist_names_is_left_to_the_plot_from_just_before_it(home, ada):
    add_world(home, "thaw.md", THAW.replace("The Butler did it", "Orr did it").encode())
    ada("/world from=Thaw", '/random adventure "The Melt"', "/scene", '/generator Development "[[@person]] waves."')
    assert "Orr waves." in offered(ada, 1)
    ada("/adventure progress=2")
    assert "Orr" not in " ".join(offered(ada, 8))


def test_a_room_that_was_explored_is_no_landmark(ada):
    ada("/place Quay", "/scene", "/nextroom indoors", '/generator Development "Go to [[@place]]."')
    assert {text for text in offered(ada, 8) if text.startswith("Go to")} == {"Go to Quay."}


def test_the_finale_has_ideas_of_its_own(melt):
    melt("/adventure progress=3", "/scene", '/generator "Finale Turn" "[[@opponent]] hesitates."')
    assert offered(melt, 1)[0] == "Old Ashka hesitates."


@pytest.mark.parametrize(("conclusion", "is_told"), [("lost", True), ("won", False)])
def test_a_lost_adventure_tells_its_stakes(melt, conclusion, is_told):
    told = melt('/adventure stakes="The clan freezes"', f"/conclude {conclusion}")["text"]
    assert ("It comes to pass: The clan freezes." in told) == is_told


@pytest.mark.parametrize("seed", range(3))
def test_only_the_plot_gives_its_stranger_a_part(new_game, seed):
    game = new_game(seed=seed)
    game("/quickstart", '/generator Development "[[@person]] waves."')
    with game.campaign._ledger.view() as view:
        stranger = view.state.adventure.cast["stranger"]
    assert f"{stranger} waves." not in offered(game, 12)


def test_playing_out_an_interrupt_gives_its_newcomer_a_page(melt):
    melt("/scene", '/generator "New NPC" "[[@person]] knocks."')
    newcomer = melt("/end outcome=aside dice=5")["meaning"].removesuffix(" knocks.")
    assert newcomer not in names(melt)
    assert f"{newcomer} knocks." in melt("/stuck", "/take 3")["text"]
    assert newcomer in names(melt)
