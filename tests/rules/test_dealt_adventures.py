"""Adventures and scenes that are dealt from a world's plots."""

import json
import re
from collections import Counter

import pytest
from program import rfyd

from rfyd import Campaign, Refusal
from rfyd.world_files.adding import add_world, check
from rfyd.worlds.plot_scenes import labelled
from rfyd.worlds.plots import any_genre, plot_in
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


def in_the_melt(home, player, world):
    add_world(home, "thaw.md", world.encode())
    player("/world from=Thaw", '/random adventure "The Melt"')
    return player


@pytest.fixture
def melt(home, ada):
    return in_the_melt(home, ada, THAW)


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
    assert melt.state["scene"]["purpose"].startswith("Face the Butler")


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
    melt("/scene", "/generator Development [[@faction]] calls.; Rain falls.")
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


@pytest.mark.parametrize(
    ("conclusion", "fate"),
    [
        ("lost", "Lost. It comes to pass: The clan freezes."),
        ("won", "Won. The goal is reached: Carry the ember past Old Ashka."),
        ("abandoned", "Abandoned."),
    ],
)
def test_an_ending_tells_what_came_of_it(melt, conclusion, fate):
    told = melt('/adventure stakes="The clan freezes"', f"/conclude {conclusion}")["text"]
    assert " ".join(told.split()) == f"The end of The Melt. {fate}"


@pytest.fixture
def asking(home, ada):
    in_the_melt(home, ada, THAW.replace("Length:", "Question: Who has the flint?\nLength:"))("/scene")
    return ada


@pytest.mark.parametrize(("progress", "status"), [(2, "open"), (3, "closed")])
def test_an_adventures_question_closes_with_it_once_every_discovery_is_made(asking, progress, status):
    asking(f"/adventure progress={progress}", "/conclude won")
    assert [each["status"] for each in asking.state["threads"]] == [status]
    asking("/undo")
    assert [each["status"] for each in asking.state["threads"]] == ["open"]


def test_an_adventures_question_is_not_words_of_its_entry(asking):
    opened = next(entry["number"] for entry in asking.journal if "Adventure: The Melt" in entry["text"])
    asking.refuses(f"/delete {opened}", "holds no story text")


def test_a_taken_ideas_heading_is_not_words_of_its_entry(asking):
    taken = asking("/test str dice=2", "/stuck", "/take 3")["entry"]
    asking.refuses(f"/edit {taken} Mine", "holds no story text")


def test_ideas_draw_on_the_players_threads_and_leave_the_plots_question_alone(asking):
    asking("/generator Development News of [[@thread]].; Rain falls.")
    assert "News" not in " ".join(offered(asking, 4))
    asking("/thread Old debt")
    assert {text for text in offered(asking, 6) if text.startswith("News")} == {"News of “Old debt”."}


def test_a_finale_keeps_the_score_of_its_own_tests(melt):
    assert "remarks" not in melt("/scene", "/test str dice=19")
    melt("/end outcome=won dice=9", "/adventure progress=3", "/scene", "/test str dice=2", "/test str dice=19", "/undo")
    assert melt("/test dex dice=2")["remarks"] == ["Tests in this finale: 0 won, 2 lost. That can settle it."]
    melt("/overrule success It suits")
    assert melt("/test dex dice=2")["remarks"] == ["Tests in this finale: 1 won, 2 lost. That can settle it."]


@pytest.mark.parametrize("seed", range(3))
def test_only_the_plot_gives_its_stranger_a_part(new_game, seed):
    game = new_game(seed=seed)
    game("/quickstart", '/generator Development "[[@person]] waves."')
    with game.campaign._ledger.view() as view:
        stranger = view.state.adventure.cast["stranger"]
    assert f"{stranger} waves." not in offered(game, 12)


def test_a_lead_is_played_where_it_says(home, ada):
    add_world(home, "thaw.md", THAW.replace("about the Butler", "about the Butler (Location: The wood pile)").encode())
    ada("/world from=Thaw", '/random adventure "The Melt"', "/adventure progress=2", "/scene", "/end outcome=aside")
    assert offered(ada, 1)[0] == "Ask about the Butler. Where: The wood pile."


AFTER_ROLLS = """- Body: The ice cracks. (Price: 2 harm)
- Wits: The tracks are old.
- Setback: A tent falls. (Price: money)
- setback: Orr cries.
- Nearby: Dog Lines: One tether is cut.
"""
WRITTEN_OUT = THAW.replace(
    "Purpose: Wake the camp\n", "Purpose: Wake the camp\n\n- Orr sneezes.\n- The dogs stir.\n" + AFTER_ROLLS
).replace(
    "### Finale",
    """2. The Butler bows.
3. The Butler runs.
### Countermoves
1. Wipe that smile off (Location: The pantry)
   - A tray falls.
   - Pieces: A ladle, A sack, A mousetrap
### Sidetracks
1. Find dry moss (Location: The cliff)
\t- A ledge gives.
2. Mend the sledge
### Interrupts
- NPC Action: [[@person]] hides the flint.
- New NPC: [[@person]] sells furs.
- PC Negative: Your fever returns.
- Loose End: NPC Action: [[@person]] walks south.
### Finale
- Approach: Come over the roof
""",
)


@pytest.fixture
def written(home, ada):
    return in_the_melt(home, ada, WRITTEN_OUT)


def test_a_written_scene_offers_its_own_turns_first_and_once(written):
    written("/stuck", "/take 1")
    first, second = offered(written, 1), offered(written, 1)
    assert first[:2] == ["Orr sneezes.", "The dogs stir."] and len(first) == 3
    assert set(first[:2]).isdisjoint(second)


@pytest.mark.parametrize("lines", [['/reframe purpose="Sleep on"'], ["/end", '/scene purpose="Sleep on"']])
def test_a_scenes_turns_stay_with_it(written, lines):
    written("/stuck", "/take 1", *lines)
    assert "Orr sneezes." not in offered(written, 1)


def test_a_countermove_waits_for_its_omen(written):
    written("/scene", "/end dice=9")
    assert "smile" not in offered(written, 1)[1]
    written("/adventure threat=1")
    assert offered(written, 1)[1] == "Wipe that smile off. Where: The pantry."


def test_sidetracks_take_turns_on_offer_and_are_played_once(written):
    written("/adventure progress=2 threat=1", "/scene", "/end dice=9")
    assert [offered(written, 1)[2].partition(".")[0] for _ in range(3)] == [
        "Find dry moss",
        "Mend the sledge",
        "Find dry moss",
    ]
    written("/take 3")
    assert offered(written, 1)[0] == "A ledge gives."
    written("/end outcome=aside dice=9")
    assert "moss" not in " ".join(offered(written, 3))


def test_every_way_into_a_written_finale_has_its_purpose(melt):
    melt("/adventure progress=3")
    first, second, third = offered(melt, 1)
    assert first.startswith("Face the Butler.") and second != third and "Butler" not in second + third
    melt("/take 3")
    assert melt.state["scene"]["purpose"] == f"Face the Butler. {third}"


def test_an_offer_names_nobody_twice_while_other_rows_are_left(melt):
    melt("/scene")
    for table in ("Development", "Complication", "Opportunity"):
        melt(f"/generator {table} [[@person]] is a {table}.; A {table} falls.")
    assert [" ".join(offered(melt, 1)).count("Orr") <= 1 for _ in range(6)] == [True] * 6


@pytest.mark.parametrize("line", ["/end outcome=won dice=4", "/end outcome=lost dice=4"])
def test_a_finales_interrupt_looks_to_the_next_adventure(melt, line):
    melt("/adventure progress=3", "/scene", '/generator "Loose End" "Remote Event: Smoke rises in the south."')
    melt('/generator "Loose End" add=yes "Ambiguous: A drum sounds."')
    assert melt(line)["meaning"] == "Smoke rises in the south."
    assert "A drum sounds." in melt("/overrule ambiguous It suits")["text"]


def test_an_opponent_whose_page_is_gone_is_not_said_to_be_back(melt):
    melt("/conclude lost")
    assert offered(melt, 1)[0].endswith(" Old Ashka is behind it.")
    melt('/npc "Old Ashka" status=gone')
    assert "Ashka" not in offered(melt, 1)[0]


def test_a_discovery_that_a_merge_passed_by_is_told_with_the_next(melt, tmp_path):
    melt.campaign.export("json", to=tmp_path / "copy.json")
    other = Campaign.restore(tmp_path / "copy.json", "Other")
    melt("/adventure progress=1")
    other.play("/adventure progress=1")
    other.export("json", to=tmp_path / "back.json")
    melt.campaign.merge(tmp_path / "back.json")
    assert melt("/adventure progress=3")["discovery"] == "The Butler has the flint. The Butler did it."


@pytest.mark.parametrize("face", [1, 5, 11, 12])
def test_an_interrupt_introduces_someone_new_before_it_uses_them(ada, face):
    ada('/generator "NPC Name" Orr', '/generator "NPC Role" Ferryman', '/generator "New NPC" [[@person]] knocks.')
    assert ada("/scene", f"/end dice={face}")["meaning"] == "Enter Orr (Ferryman). Orr knocks."


def test_a_lead_that_was_lost_gives_way_to_a_sidetrack_that_is_not_on_offer_too(written):
    written("/adventure progress=2", "/scene", "/end dice=9", "/stuck", "/take 1", "/end outcome=lost dice=9")
    first, _, last = (text.partition(".")[0] for text in offered(written, 1))
    assert {first, last} == {"Find dry moss", "Mend the sledge"}


@pytest.mark.parametrize("section", SHIPPED)
def test_every_shipped_scene_has_six_turns_that_name_only_its_cast(section):
    plot = plot_in(section)
    scenes = [plot.opening, *plot.leads, *plot.countermoves, *plot.sidetracks, plot.finale]
    assert {len(labelled(scene.turns, "")) for scene in scenes} == {6}
    said = " ".join(text for scene in scenes for text in (scene.purpose, scene.location, *scene.turns))
    assert set(re.findall(r"\[\[@(\w+)", said)) <= {"hero", *(member.slot for member in plot.cast)}


@pytest.mark.parametrize(
    ("roll", "expected"),
    [
        ("/test str dice=2", ["The ice cracks.", "A tent falls.", "Orr cries."]),
        ("/test wis dice=2", ["The tracks are old.", "A tent falls.", "Orr cries."]),
    ],
)
def test_a_failed_test_in_a_written_scene_offers_its_setbacks(written, roll, expected):
    written("/stuck", "/take 1", roll)
    assert offered(written, 1) == expected


def test_a_written_setback_is_paid_by_whoever_failed(written):
    written("/hero Bo", "/stuck", "/take 1")
    before = {hero["name"]: hero["hp"] for hero in written.state["characters"]}
    written("/test Bo str dice=2", "/stuck", "/take 1")
    assert {hero["name"]: hero["hp"] for hero in written.state["characters"]} == before | {"Bo": before["Bo"] - 2}


@pytest.mark.parametrize("answer", ["yes-but", "no-but", "yes-and", "no-and"])
def test_what_follows_an_answer_does_not_guess_whether_it_was_good_news(written, answer):
    written("/stuck", "/take 1", "/ask Is it warm? dice=+,0", f"/overrule {answer} It suits")
    *own, last = offered(written, 1)
    assert own == ["Orr sneezes.", "The dogs stir."] and last.startswith(answer[-3:].title())


@pytest.mark.parametrize(
    ("question", "left"), [("Is Orr here?", "The dogs stir."), ("Do the dogs bark?", "Orr sneezes.")]
)
def test_what_follows_an_answer_leaves_its_subject_alone(written, question, left):
    written("/stuck", "/take 1", f"/ask {question} dice=-,-")
    assert [text for text in offered(written, 1) if not text.startswith("And ")] == [left]


@pytest.mark.parametrize(("question", "is_offered"), [("Do the dogs stir?", False), ("Do the dogs bite?", True)])
def test_no_turn_reopens_what_the_oracle_settled_in_this_scene(written, question, is_offered):
    written("/stuck", "/take 1", f"/ask {question} dice=-,0", "All is still.")
    assert ("The dogs stir." in offered(written, 1)) is is_offered


@pytest.mark.parametrize(
    ("progress", "question", "is_warned"),
    [
        (0, "Is Orr lying?", True),
        (0, "Was Old Ashka here?", True),
        (0, "Does a butler keep flints?", True),
        (0, "Could Orr have the flint?", True),
        (0, "Will Orr help?", False),
        (0, "Does anyone notice Orr?", False),
        (0, "Is Quill lying?", False),
        (0, "Is the flint wet?", False),
        (0, "", False),
        (2, "Does a butler keep flints?", False),
        (3, "Is Orr lying?", False),
    ],
)
def test_an_answer_that_a_discovery_may_overturn_says_so(melt, progress, question, is_warned):
    melt("/npc Quill", *[f"/adventure progress={progress}"] * bool(progress))
    assert ("so far as anyone can tell" in melt(f"/ask {question} dice=+,0")["text"]) is is_warned


def test_nobody_stands_in_for_an_opponent_who_is_being_fought(melt):
    melt("/scene", '/monster "Old Ashka"', '/generator "Foe Presses" "[[@opponent]] gloats."')
    for table in ("Changes Ground", "Calls", "Bargains", "Runs"):
        melt(f'/generator "Foe {table}" "[[@opponent]] gloats."')
    assert "Old Ashka gloats." in melt("/react Old Ashka")["text"]


def test_an_ending_is_followed_by_three_adventures(game):
    game('/quickstart from="Perdition"', "/end dice=9", "/conclude won")
    ideas = game("/stuck")["ideas"]
    assert [idea["kind"] for idea in ideas] == ["adventure"] * 3 and len({idea["text"] for idea in ideas}) == 3


def test_a_plots_own_interrupt_comes_first_and_once(written):
    assert written("/scene", "/end dice=1")["meaning"] == "Orr hides the flint."
    assert "flint" not in written("/scene", "/end dice=1")["meaning"]


def test_someone_whom_a_plot_brings_in_is_only_what_it_says(written):
    assert written('/generator "NPC Name" Ivy', "/scene", "/end dice=5")["meaning"] == "Someone new. Ivy sells furs."
    written("/take 1")
    assert [each["notes"] for each in written.state["cast"] if each["name"] == "Ivy"] == ["Ivy sells furs."]


def test_only_an_interrupt_from_the_tables_is_put_down_to_the_opponent(written):
    written('/generator "PC Negative" "A knife flies."')
    meanings = [written("/scene", "/end dice=6")["meaning"] for _ in range(2)]
    assert meanings == ["Your fever returns.", "Old Ashka makes a move. A knife flies."]


def test_a_plots_own_loose_end_is_kept_for_its_finale(written):
    assert "south" not in "".join(written("/scene", "/end dice=1")["meaning"] for _ in range(3))
    assert written("/adventure progress=3", "/scene", "/end outcome=won dice=1")["meaning"].endswith(" walks south.")


def test_a_finales_own_approach_comes_first(written):
    written("/adventure progress=3")
    assert offered(written, 1)[0].startswith("Face the Butler. Come over the roof.")


def test_a_finale_on_the_opponents_terms_is_a_last_stand(written):
    written('/generator "Last Stand" "Run at [[@opponent]]"', "/adventure threat=3")
    assert offered(written, 1)[0].startswith("Face the Butler. Run at Old Ashka.")


def test_a_player_is_told_that_a_win_brings_the_discovery(written):
    assert "Leave that open" in written("/stuck", "/take 1")["text"]
    assert "Leave that open" not in written("/end dice=9", "/adventure progress=3", "/stuck", "/take 1")["text"]


@pytest.mark.parametrize("heading", ["Location", "Places"])
def test_a_borrowed_plot_is_played_near_the_worlds_own_places(home, ada, heading):
    add_world(home, "thaw.md", f"# Thaw\n## {heading}\n- The ice shelf\n".encode())
    ada("/world from=Thaw", '/random adventure "Plot: The Only Witness"', "/random scene")
    assert re.fullmatch(r"A crowded lodging house.* \(near the ice shelf\)", ada.state["scene"]["location"])
    ada("/end outcome=won dice=9")
    assert offered(ada, 1)[0].endswith("(near the ice shelf).")


@pytest.mark.parametrize("seed", range(4))
def test_newcomers_share_no_name_though_none_joins_the_notebook(new_game, seed):
    game = new_game(seed=seed)
    game(
        "/hero Ada",
        '/generator "NPC Name" Ivy Ash; Ivy Oak; Bo Ash; Bo Oak',
        '/generator "New NPC" [[@person]] knocks.',
    )
    first, second = (set(game("/scene", "/end dice=5")["meaning"].split()[1:3]) for _ in range(2))
    assert first | second == {"Ivy", "Bo", "Ash", "Oak"}


def test_a_turn_takes_nothing_that_the_hero_lacks(home, ada):
    add_world(home, "thaw.md", WRITTEN_OUT.replace("Price: money", "Price: thing").encode())
    ada("/world from=Thaw", '/random adventure "The Melt"', "/stuck", "/take 1", "/test str dice=1")
    assert offered(ada, 1)[:2] == ["The ice cracks.", "Orr cries."]


def test_the_adventure_on_offer_is_the_one_that_is_dealt(ada):
    name = offered(ada, 1)[0].partition(":")[0]
    ada("/take 1")
    assert ada.state["adventure"]["name"] == name


def test_a_written_scene_has_its_own_pieces_and_places(written):
    written("/stuck", "/take 1")
    assert written("/nextroom")["text"].startswith("New place: Dog Lines. One tether is cut.")
    assert "Dog Lines 2" not in written("/nextroom")["text"]
    written("/end outcome=lost dice=9", "/stuck", "/take 2")
    assert written.state["scene"]["pieces"] == ["A ladle", "A sack", "A mousetrap"]


def test_only_the_last_omen_can_be_answered(written):
    written("/scene", "/end dice=9", "/adventure threat=2")
    assert "smile" not in " ".join(offered(written, 2))


def test_an_opponent_who_won_returns_only_in_the_rematch(game):
    game('/quickstart from="Perdition"')
    opponent = game.state["adventure"]["opponent"]
    game("/end dice=9", "/conclude lost", "/stuck")
    assert [idea["label"] for idea in game.state["ideas"]] == ["Rematch", "Adventure", "Prepared adventure"]
    for number, is_back in ((1, True), (2, False)):
        game(f"/take {number}")
        assert (game.state["adventure"]["opponent"] == opponent) is is_back
        game("/undo")
