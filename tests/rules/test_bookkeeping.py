import pytest


@pytest.fixture
def books(ada):
    ada("/ally Pip", "/monster Ghoul hp=9", "/supply Ada Torches", "/npc Captain Vane notes=Tall", "/assume Rain")
    ada("/thread The wreck clock=4", "/harm Ada 4", "/scene", "Some story.", "/test Ada str dice=5")
    return ada


@pytest.mark.parametrize(
    "line",
    [
        "/npc Inês",
        "/npc Captain Vane note=Limps",
        "/forget npc=Vane",
        "/thread The debt",
        "/tick The wreck",
        "/close The wreck",
        "/forget thread=wreck",
        "/forget monster=Ghoul",
        "/forget assumption=1",
        "/trait Ada tag=Bold item=Mail armor=heavy",
        "/reword Ada Climber Cat burglar",
        "/drop Ada Rope",
        "/harm Ada 9",
        "/heal Ada 1",
        "/rest sure=yes",
        "/windfall Ada",
        "/restock Ada Torches",
        "/discard Ada Torches",
        "/rename Ada Quill",
        "/set Ada hp=1 wis=17",
        "/set scenes_completed=7",
        "/rule miss safe",
        "/reframe location=Pier",
        "/overrule success Because",
        "/edit 10 Another story.",
        "/delete",
    ],
)
def test_each_change_is_recorded_and_can_be_undone_and_redone(books, line):
    def standing():
        return books.state | {"revision": 0}, books.journal

    before = standing()
    books(line)
    after = standing()
    assert after[1] != before[1]
    books("/undo")
    assert standing() == before
    books("/redo")
    assert standing() == after


def test_notes_on_an_npc_are_replaced_or_added_to(books):
    books("/npc captain vane note=Limps")
    assert books.state["cast"] == [{"name": "Captain Vane", "notes": "Tall\nLimps"}]
    books('/npc Captain Vane notes=""')
    assert books.state["cast"][0]["notes"] == ""
    books("/forget npc=Vane")
    assert books.state["cast"] == []


def test_a_clock_fills_and_empties_within_its_size(books):
    def progress(line):
        books(line)
        return books.state["threads"][0]["progress"]

    assert [progress(f"/tick The wreck {segments}") for segments in ("", 2, -1, 9)] == [1, 3, 2, 4]
    books.refuses("/tick The wreck", "4 of 4 already")
    books.refuses("/thread The wreck progress=5", "which is 4")
    books.refuses("/thread The wreck clock=21", "up to 20")
    assert [progress("/thread The wreck clock=2"), progress("/thread The wreck clock=0")] == [2, 0]
    books.refuses("/tick The wreck", "has no clock")


def test_a_thread_closes_and_opens_again(books):
    books("/close wreck note=Solved")
    assert [books.state["threads"][0][key] for key in ("status", "notes")] == ["closed", "Solved"]
    books.refuses("/close wreck", "closed already")
    assert books("/thread The wreck status=open")["text"].startswith("Thread reopened")


def test_traits_are_added_reworded_in_place_and_removed(ada):
    ada("/trait tag=Bold,Quiet aspect=Poor", "/reword climber Cat burglar", "/drop LIAR", "/reword concept A saint")
    assert [ada["Ada"][key] for key in ("tags", "aspects")] == [["Cat burglar", "Bold", "Quiet"], ["Proud", "Poor"]]
    assert ada["Ada"]["concept"] == "A saint"
    ada.refuses("/trait item=bold", "already has the Tag Bold")
    ada.refuses("/reword Bold Rope", "already has the Item Rope")
    ada.refuses("/trait tag=Concept", "Choose another word")
    ada.refuses(f"/reword Bold {'x' * 201}", "at most 200")
    ada.refuses("/reword Bold Red\x1b[31m", "plain text")


def test_a_scar_never_hides_a_trait_or_another_scar(ada):
    ada("/trait scar=Climber", "/trait scar=Limp", "/trait scar=limp")
    assert ada("/test str use=Climber dice=5")["total"] == 6
    ada("/drop limp", "/drop LIMP")
    assert ada["Ada"]["scars"] == ["Climber"]


def test_harm_and_healing_stop_at_nothing_and_at_full(books):
    books("/heal Ada 99", "/harm Ghoul 3", "/heal Ghoul 1", "/harm Pip 99")
    assert [books.track(name) for name in ("Ada", "Ghoul", "Pip")] == [
        (0, 10, "active"),
        (0, 7, "active"),
        (0, 0, "down"),
    ]
    books.refuses("/heal Ada 1", "full HP already")
    books.refuses("/harm Ada -2", "at least 1")


def test_anything_named_can_be_renamed_and_past_entries_keep_the_old_name(books):
    told = books.journal
    books("/rename Ada Quill", "/rename Ghoul Wight", "/rename Vane Admiral Vane", "/rename wreck The salvage")
    names = [books.state[kind][0]["name"] for kind in ("characters", "monsters", "cast", "threads")]
    assert names == ["Quill", "Wight", "Admiral Vane", "The salvage"]
    assert books.journal[: len(told)] == told
    books.refuses("/rename Pip wight", "is taken")


def test_a_name_on_two_lists_needs_its_kind(books):
    books("/npc Oars", "/rename Oars Pip")
    books.refuses("/rename Pip Philippa", "kind=character or kind=npc")
    books("/rename Pip Philippa kind=npc")
    assert (books.state["cast"][1]["name"], books["Pip"]["hp"]) == ("Philippa", 6)


def test_any_number_can_be_set_and_the_journal_says_so(books):
    reply = books("/set Ada max_hp=20 hp=15 max_ap=3 ap=2 con=4 level=3 scenes=5 purchase_power=d4 reason=Fate")
    figures = ("max_hp", "hp", "max_ap", "ap", "level", "scenes", "purchase_power")
    assert [books["Ada"][key] for key in figures] == [20, 15, 3, 2, 3, 5, "d4"]
    assert books["Ada"]["abilities"]["con"] == 4
    assert reply["text"].startswith("Set by hand: Ada's full HP, from 10 to 20. Fate.")
    books("/set Ghoul dc=17 damage=2D6", "/set scenes_completed=7")
    assert (books["Ghoul"]["dc"], books["Ghoul"]["damage"], books.state["scene"]["number"]) == (17, "2d6", 8)


@pytest.mark.parametrize(
    ("settings", "hp", "status"),
    [
        (["hp=0"], 0, "down"),
        (["hp=0", "hp=3"], 3, "active"),
        (["hp=0", "status=active"], 1, "active"),
        (["hp=0", "max_hp=20"], 0, "down"),
        (["hp=0", "status=retired"], 1, "retired"),
        (["max_hp=2"], 2, "active"),
        (["status=dead"], 0, "dead"),
        (["status=dead", "status=active"], 1, "active"),
        (["status=dead", "status=active hp=4"], 4, "active"),
        (["status=retired", "status=active"], 6, "active"),
    ],
)
def test_hp_and_status_stay_true_to_each_other(books, settings, hp, status):
    books(*(f"/set Ada {setting}" for setting in settings))
    assert books.track("Ada") == (0, hp, status)


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        ("/set Ada", "Say what to set"),
        ("/set Ada hp=6", "how it stands already"),
        ("/set Ada hp=11", "Give max_hp= too"),
        ("/set Ada dex=12 ap=1", "at most 0"),
        ("/set Ada max_hp=1", "at least 2"),
        ("/set Ada level=6", "at most 5"),
        ("/set Ada status=dead hp=3", "The dead have no HP"),
        ("/set Ada status=active hp=0", "at least 1 HP"),
        ("/set Ada dc=12", "has no dc"),
        ("/set Pip str=12", "has no str"),
        ("/set scenes_completed=-1", "at least 0"),
    ],
)
def test_a_number_that_makes_no_sense_is_refused(books, line, saying):
    books.refuses(line, saying)
