"""No move replaces stored words that the player has not seen and given up."""

from hashlib import sha256

import pytest

from rfyd.campaign.library.folder import Library
from rfyd.errors import NeedsAnswer
from rfyd.play import play

NOORS, SAMS = "Noor begins. " + "n" * 640 + " Noor ends.", "Sam begins. " + "s" * 640 + " Sam ends."


def seen(field, shown):
    """As the manual describes it."""
    return f"{field}:{sha256(shown.encode()).hexdigest()[:8]}"


def page(name):
    with Library().find("Test").view() as view:
        return view.notebook.named(name)


def asked(line, author=""):
    """The question that a face would put to its player."""
    with pytest.raises(NeedsAnswer) as question:
        play(Library().find("Test"), line, author=author)
    return question.value


def test_the_second_of_two_edits_shows_both_whole_and_can_keep_both(game):
    game("First draft.", f"/edit 1 {NOORS}", author="Noor")
    question = asked(f"/edit 1 seen={seen('text', 'First draft.')} {SAMS}", "Sam")
    assert NOORS in question.question and SAMS in question.question
    assert [question.option_for(choice) for choice in question.choices] == [
        ("existing", "both"),
        ("seen", seen("text", NOORS)),
    ]
    game(f"/edit 1 seen={seen('text', 'First draft.')} existing=both {SAMS}", author="Sam")
    assert game.journal[0]["story"] == f"{NOORS}\n\n{SAMS}"
    assert SAMS in asked(f"/delete 1 seen={seen('text', NOORS)}", "Noor").question


def test_both_are_not_kept_past_the_limit_of_an_entry(game):
    game("First draft.", "/edit 1 " + "n" * 60_000, author="Noor")
    game.refuses("/edit 1 existing=both " + "s" * 60_000, "Together they would pass the limit", author="Sam")


TEXTS = [
    ("/world", "setting", lambda state: state["world"]["setting"]),
    ("/trait Ada", "concept", lambda state: state["characters"][0]["concept"]),
    ("/reframe", "purpose", lambda state: state["scene"]["purpose"]),
    ("/assume replace=1", "text", lambda state: "\n\n".join(state["world"]["assumptions"])),
    ("/place Quay", "notes", lambda state: page("Quay").notes),
    ("/place Quay", "caption", lambda state: page("Quay").caption),
    ("/thread Tide", "notes", lambda state: state["threads"][0]["notes"]),
    ("/path Quay Mill", "text", lambda state: page("Quay").paths[page("Mill").id]),
]
LISTS = [
    ("/place Quay", "aliases", lambda state: page("Quay").aliases),
    ("/reframe", "pieces", lambda state: state["scene"]["pieces"]),
]


@pytest.fixture
def town(ada):
    ada("/assume Gold is heavy", "/scene", "/place Quay", "/place Mill", "/thread Tide clock=6")
    return ada


@pytest.mark.parametrize(("move", "field", "stored"), TEXTS)
def test_a_form_that_was_opened_before_a_friends_change_asks(town, move, field, stored):
    town(f"{move} {field}=Old")
    town(f'{move} {field}="Noor\'s words"', author="Noor")
    mine = f'{move} {field}="My words"'
    question = asked(late := f"{mine} seen={seen(field, 'Old')}")
    assert "Noor's words" in question.question and "My words" in question.question
    town(f"{late} existing=both")
    assert stored(town.state) == "Noor's words\n\nMy words"
    town("/undo", f"{mine} seen={question.value}")
    assert stored(town.state) == "My words"


@pytest.mark.parametrize(("move", "field", "stored"), LISTS)
def test_two_changes_to_a_list_can_both_be_kept(town, move, field, stored):
    town(f"{move} {field}=Old,Wet", f"{move} {field}=Old,Wet,Hers")
    late = f"{move} {field}=Old,Wet,Mine seen={seen(field, 'Old, Wet')}"
    assert "“Old, Wet, Hers”" in asked(late).question
    town(f"{late} existing=both")
    assert stored(town.state) == ["Old", "Wet", "Hers", "Mine"]


@pytest.mark.parametrize(
    ("move", "field", "was", "hers", "mine"),
    [
        ("/page Quay", "kind", "place", "lore", "thing"),
        ("/page Quay", "in", "", "Mill", "Ada"),
        ("/thread Tide", "progress", "0", "3", "1"),
        ("/thread Tide", "rename", "Tide", "Flood", "Ebb"),
    ],
)
def test_a_choice_that_was_changed_meanwhile_is_asked_about(town, move, field, was, hers, mine):
    town(f"{move} {field}={hers}")
    question = asked(f"{move} {field}={mine} seen={seen(field, was)}")
    assert f"It is now “{hers}”" in question.question
    town(f"{move} {field}={mine} seen={question.value}")
    assert len(town.state["threads"]) == 1


def test_only_the_words_count_and_not_when_they_were_written(game):
    game("/world genre=Pulp", "/world genre=Noir", "/undo")
    assert "“Pulp”" in asked(f"/world genre=Mine seen={seen('genre', 'Noir')}").question
    game("/world genre=Noir", f"/world genre=Pulp seen={seen('genre', 'Pulp')}")  # sent back untouched
    assert game.state["world"]["genre"] == "Noir"
    game.refuses("/world genre=Mine seen=3", "as in seen=text:")


def test_changes_to_different_parts_need_no_question(ada):
    ada("/world genre=Pulp", author="Noor")
    ada(f"/world setting=Lisbon seen={seen('genre', '')},{seen('setting', '')}")
    assert (ada.state["world"]["genre"], ada.state["world"]["setting"]) == ("Pulp", "Lisbon")


def test_an_assumption_is_not_removed_by_a_number_that_has_moved(game):
    game("/assume First", "/assume Second", "/assume Third", "/forget assumption=1")
    assert "now reads: “Second”" in asked(f"/forget assumption=1 seen={seen('assumption', 'First')}").question
    game(f"/forget assumption=2 seen={seen('assumption', 'Second')}")
    assert game.state["world"]["assumptions"] == ["Third"]


def test_a_paths_description_is_cleared_only_on_purpose(town):
    town("/path Quay Mill a wet stair")
    town.refuses("/path Quay Mill", "already")
    town.refuses(f'/path Quay Mill text="" seen={seen("text", "")}', "already")  # the form for a new path
    town('/path Quay Mill text=""')
    assert page("Quay").paths == {page("Mill").id: ""}


@pytest.mark.parametrize("roll", ["/random world", "/quickstart"])
def test_a_rolled_world_asks_about_what_the_player_wrote_and_only_that(game, roll):
    game("/random world")
    game("/random world")  # rolled words give way to rolled words
    rolled_genre = game.state["world"]["genre"]
    game('/world setting="Lisbon, 1931"')
    question = asked(roll).question
    assert "Lisbon, 1931" in question and rolled_genre not in question
    settings = {}
    for answer in ("existing=keep", "existing=both", "existing=replace"):
        game(f"{roll} {answer}")
        settings[answer] = game.state["world"]["setting"]
        game("/undo")
    assert settings["existing=keep"] == "Lisbon, 1931"
    assert settings["existing=both"].startswith("Lisbon, 1931\n\n") and "Lisbon" not in settings["existing=replace"]


def test_resting_in_a_fight_asks_first(ada):
    ada("/harm 3", "/monster Ghoul hp=4")
    assert asked("/rest").question == "The fight with Ghoul is not over. Rest anyway?"
    assert ada["Ada"]["hp"] == 7
    ada("/rest sure=yes")
    assert ada["Ada"]["hp"] == 10


def test_a_second_epilogue_asks_even_after_a_rename(ada):
    ada("/set Ada status=retired", "/epilogue She keeps bees.", "/rename Ada Ada Quill")
    assert "She keeps bees." in asked("/epilogue She keeps goats.").question
    ada("/epilogue She keeps goats. existing=replace", "/epilogue And a dog. existing=both")
    assert [entry["story"] for entry in ada.journal if entry["story"]] == ["She keeps goats.", "And a dog."]


def test_the_sequel_can_be_written_after_seeing_the_interrupt(new_game):
    at_once, later = new_game("At once"), new_game("Later")
    for game in (at_once, later):
        game("/hero Ada", "/harm 2", "/scene")
    later.refuses("/sequel Too soon.", "No scene has ended")
    at_once("/end They sail.")
    later("/end", "/sequel They sail.")
    assert [entry["text"] for entry in later.journal] == [entry["text"] for entry in at_once.journal]
    later.refuses("/sequel They row.", "has a Sequel already: “They sail.”")
    later("/sequel They row. existing=both")
    assert later.journal[-1]["story"] == "They sail.\n\nThey row."
