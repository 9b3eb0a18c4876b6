import pytest


def text_of(game, number):
    return next((entry["text"] for entry in game.journal if entry["number"] == number), None)


@pytest.mark.parametrize(
    ("line", "outcome", "reads"),
    [
        ("/test str dice=1", "success", "Success (overruled; the dice said Epic Failure)."),
        ("/ask dice=-,-", "yes-but", "Yes, but (overruled; the dice said No, and)."),
        ("/end dice=4", "ambiguous", "Ambiguous (overruled; the dice said Remote Event)."),
    ],
)
def test_an_overruled_roll_shows_both_verdicts_and_the_reason(ada, line, outcome, reads):
    number = ada("/scene", line)["entry"]
    ada("Play goes on.")
    ada.refuses(f"/overrule {outcome}", "needs its REASON")
    assert "It suits the story" in ada(f"/overrule {outcome} It suits the story")["text"]
    assert reads in text_of(ada, number) and "Perhaps" not in text_of(ada, number)
    ada.refuses(f"/overrule {outcome} Again", "already")


def test_an_earlier_roll_is_overruled_by_its_number(ada):
    first, story, last = (ada(line)["entry"] for line in ("/test str dice=5", "Text.", "/test dex dice=5"))
    ada(f"/overrule success entry={first} Because")
    assert "overruled" in text_of(ada, first) and "overruled" not in text_of(ada, last)
    ada.refuses(f"/overrule success entry={story} Because", f"no roll in entry {story}")
    ada.refuses("/overrule yes Because", "no roll that could have")


def test_the_last_blow_is_dealt_anew_each_time_that_it_is_overruled(ada):
    ada("/trait item=Coat armor=light", "/monster Ghoul hp=6 damage=3d6", "/attack dice=5,6,6,6", "She slips.")
    assert ada.track("Ada") == (0, 0, "down")
    ada("/overrule critical-success Luck dice=3")
    assert (ada.track("Ada"), ada.track("Ghoul")) == ((2, 10, "active"), (0, 0, "beaten"))
    ada("/overrule success Less luck dice=2")
    assert ada.track("Ghoul") == (0, 4, "active")
    ada("/overrule failure No luck dice=1,1,1")
    assert (ada.track("Ada"), ada.track("Ghoul")) == ((0, 9, "active"), (0, 6, "active"))


def test_the_damage_of_a_blow_stands_once_play_has_moved_on(ada):
    ada("/monster Ghoul hp=6", "/defend dice=5,4", "/heal Ada 1")
    assert "Its damage stands" in ada("/overrule success Because")["text"]
    assert ada["Ada"]["hp"] == 7


def test_an_answer_overruled_to_a_twist_rolls_one_interrupt(game):
    assert game("/ask dice=+,+", "/overrule twist Why not dice=4")["interrupt"] == "remote-event"
    assert "interrupt" not in game("/overrule no On reflection", "/overrule twist After all")


def test_a_tables_answer_is_overruled_and_not_an_older_question(game):
    older, asked = game("/ask dice=-,-")["entry"], game("/rule oracle Theme", "/ask dice=1")
    assert f"Overruled: {asked['answer']} in entry" in game("/overrule yes Because")["text"]
    assert "Yes (overruled" in text_of(game, asked["entry"]) and "overruled" not in text_of(game, older)


def test_an_entry_is_edited_deleted_and_written_again(game):
    game("First draft.", "Next.", "/edit 1 Second draft.")
    assert [entry["story"] for entry in game.journal] == ["Second draft.", "Next."]
    game("/delete 1")
    assert [entry["story"] for entry in game.journal] == ["Next."]
    game.refuses("/delete 1", "holds no story text")
    assert game("/edit 1 Third draft.") and text_of(game, 1) == "Third draft."


def test_editing_the_text_of_a_move_leaves_its_rolls(ada):
    number = ada("/scene", "/end They leave. dice=4")["entry"]
    ada(f"/edit {number} They stay.")
    assert "They stay." in text_of(ada, number)
    ada("/delete")
    assert text_of(ada, number).startswith("Scene 1 ends.\nInterrupt. d12: 4. Remote Event.")
    ada.refuses("/edit 1 A better hero", "holds no story text")
    ada.refuses("/edit 99 Nothing", "no entry 99")


def test_two_authors_never_overwrite_each_others_edit_in_silence(game):
    game("First draft.", "/edit 1 Noor's draft.", "/edit 1 Noor's next draft.", author="Noor")
    for line in ("/edit 1 Sam's draft.", "/delete 1", "/edit 1 seen=text:2cf24dba Sam's draft."):
        refusal = game.refuses(line, "It now reads: “Noor's next draft.”", author="Sam")
    game(f"/edit 1 seen={refusal.as_json()['confirm']['value']} Sam's draft.", author="Sam")
    assert text_of(game, 1) == "Sam's draft."


def test_one_author_on_two_screens_is_asked_too(game):
    game("hello", "/edit 1 seen=text:2cf24dba On the phone.")
    game.refuses("/edit 1 seen=text:2cf24dba On the laptop.", "changed entry 1 meanwhile")


def test_delete_without_a_number_takes_only_your_own_text(game):
    game("Noor writes.", author="Noor")
    game.refuses("/delete", "You have written nothing", author="Sam")
    game("Sam writes.", author="Sam")
    game("/delete", author="Noor")
    assert [entry["story"] for entry in game.journal] == ["Sam writes."]


def test_an_overruled_interrupt_is_about_whom_its_new_kind_is_about(ada):
    number = ada("/npc Vane", "/scene", "/end dice=1")["entry"]
    assert "It counts as PC Negative: Ada" in ada("/overrule pc-negative Because")["text"]
    assert "PC Negative: Ada (overruled; the dice said NPC Action)" in text_of(ada, number)
    assert "Vane" not in text_of(ada, number)
    meaning = ada("/overrule remote-event Because")["text"].splitlines()[0].partition("as Remote Event. ")[2]
    assert meaning and f"Remote Event (overruled; the dice said NPC Action). {meaning}" in text_of(ada, number)
    ada("/overrule new-npc Because", "/take 1")
    assert any(npc["name"] in text_of(ada, number) for npc in ada.state["cast"][1:])


@pytest.mark.parametrize("twist", [["/ask dice=0,0,4"], ["/ask dice=+,+", "/overrule twist Why not dice=4"]])
def test_the_interrupt_of_a_twist_lapses_with_it_and_returns_with_it(game, twist):
    def interrupts():
        return sum("Remote Event" in entry["text"] for entry in game.journal)

    game(*twist)
    assert "Its interrupt lapses" in game("/overrule yes Because")["text"]
    assert interrupts() == 0
    game.refuses("/overrule ambiguous Because", "no roll")
    game("/overrule twist After all")
    assert interrupts() == 1


@pytest.mark.parametrize(
    ("line", "reads"),
    [
        ("/ask Is it lokced? dice=+,+", "Oracle: New words. Fate dice [+ +]. Yes, and."),
        ("/ask dice=+,+", "Oracle: New words. Fate dice [+ +]. Yes, and."),
        ("/test dex climb dice=15", "Ada tests DEX: New words. d20 15"),
        ("/harm 2 A flal", "Ada loses 2 HP. New words."),
    ],
)
def test_the_players_words_on_a_roll_can_be_edited(ada, line, reads):
    number = ada(line)["entry"]
    ada(f"/edit {number} New words")
    assert text_of(ada, number).startswith(reads)


def test_a_finished_scenes_heading_is_changed_without_reopening_it(game):
    game("/scene location=Dcoks purpose=Hide", "/end")
    game.refuses("/edit 1 Docks", "/reframe entry=1")
    game("/reframe entry=1 location=Docks")
    assert game.state["scene"] is None
    game("/scene location=Tower", "/reframe entry=1 pieces=crates")
    assert text_of(game, 1) == "Scene 1: Docks. Purpose: Hide. Pieces: crates."
    assert game.state["scene"]["location"] == "Tower"
    game.refuses("/reframe entry=2 location=Nowhere", "opens no scene")
