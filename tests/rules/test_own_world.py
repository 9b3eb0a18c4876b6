"""Every generator follows the campaign's world, and the world and the oracle go wherever the campaign goes."""

import re
import shutil
from hashlib import sha256

import pytest
from copies import both_ways, copy_of, file_of, merge, play
from program import ROOT, rfyd
from sample_pictures import plain

from rfyd import Campaign, Refusal
from rfyd.rules.fights.world_monsters import monsters_of
from rfyd.tables.shelf import Shelf
from rfyd.worlds.headings import GENERATORS
from rfyd.worlds.pictures import WorldPicture
from rfyd.worlds.shelf import WorldShelf
from rfyd.worlds.world import read

FIXTURES = ROOT / "tests" / "fixtures"
MARSH = (FIXTURES / "worlds" / "the-glass-marsh.md").read_text(encoding="utf-8")
MARSH_NAME = r"(Keziah|Obed|Tamsin|Enoch) (Askew|Gotobed)|Widow Thurlow"
PIKE = "## Monster: Old Pike\nHP: 17\n- damage: 2d6\nDC: hard\nLevel: Big Bad\n\nIt knows [[@hero]].\n"


def shelve(home, text):
    (home / "worlds").mkdir(parents=True, exist_ok=True)
    (home / "worlds" / f"{read(text).name}.md").write_text(text, encoding="utf-8")


def write(home, collection, name, result):
    return Shelf(home).save_markdown(f"# {collection}\n## {name}\n| d1 | Result |\n|---|---|\n| 1 | {result} |")


def edit(home, key, result):
    Shelf(home).save_markdown(f"## {key.partition('/')[2]}\n| d1 | Result |\n|---|---|\n| 1 | {result} |", key)


def empty(home):
    """The library becomes one that has only the campaigns."""
    shutil.rmtree(home / "worlds", ignore_errors=True)
    (home / "tables.sqlite").unlink(missing_ok=True)


def rolled(campaign, table):
    return campaign.play(f"/table {table}")["result"]


def rows(campaign, heading):
    table = campaign._ledger.shelf.world.table(heading)
    return [row.text for row in table.rows] if table else []


@pytest.fixture
def marsh(home, game):
    shelve(home, MARSH)
    game.first = game('/quickstart from="The Glass Marsh"')
    return game


@pytest.fixture
def marked(home, ada):
    """A world with one row in every table, which names that table."""
    headings = {each.headings[0] for each in GENERATORS.values()} | {"Epic Failure", "Critical Success"}
    shelve(home, "# Marked\n" + "".join(f"## {each}\n- Own {each}\n" for each in sorted(headings)))
    ada("/world from=Marked")
    return ada


@pytest.mark.parametrize(
    ("line", "tables"),
    [
        ("/quickstart from=Marked", "Genre,Setting,Premise,Assumption,Hero Name,Concept,Tag,Aspect,Item"),
        ("/random npc", "NPC Name,NPC Role,NPC Manner,NPC Motive"),
        ("/random place", "Place Name,Place Detail"),
        ("/random faction", "Faction Name,Faction Goal,Faction Method"),
        ("/random scene", "Place,Purpose,Piece"),
        ("/random monster", "Monster"),
        ("/random thread", "Thread"),
        ("/nextroom indoors", "Indoor Place"),
        ("/nextroom wilds", "Wild Place"),
        ("/nextroom town", "Town Place"),
        ("/spark", "Action,Theme"),
        ("/stuck", "Place,Purpose"),
        ("/ask dice=0,0,9", "Ambiguous"),
        ("/test Ada dex dice=1", "Epic Failure"),
        ("/test Ada dex dice=20", "Critical Success"),
    ],
)
def test_every_generator_draws_on_the_world(marked, line, tables):
    text = marked(line)["text"]
    assert [each for each in tables.split(",") if f"Own {each}" not in text] == []


def test_a_world_with_most_tables_missing_plays_with_nothing_from_another_genre(home, marsh):
    assert marsh.first["text"].startswith("The world: The Glass Marsh")
    assert re.fullmatch(MARSH_NAME, marsh.state["characters"][0]["name"])
    lines = [f"/random {what}" for what in ("hero", "npc", "monster", "place", "faction", "thread")]
    lines += ["/nextroom wilds", "/stuck", "/table Rumour", "/flee", "/end", "/random scene"]
    told = "\n".join([marsh.first["text"], *(marsh(line)["text"] for line in lines * 3)])
    others = [world for world in WorldShelf(home).all() if world.name != "The Glass Marsh"]
    foreign = {row.text for world in others for table in world.tables() for row in table.rows}
    assert len(foreign) > 500
    assert [text for text in foreign if len(text.split()) > 3 and text in told] == []
    assert "[[" not in told
    assert "The Reeve was that child" not in told


def test_slots_are_filled_from_the_story_or_else_in_general_words(home, ada):
    ada("/npc Captain Vane")
    write(home, "Mine", "News", "[[@person]] asks for [[@hero]]")
    assert rolled(ada.campaign, "News") == "Captain Vane asks for Ada"
    assert "Someone asks for a hero" in rfyd("tables", "roll", "News").stdout
    ada('/generator "Epic Failure" [[@person]] saw it', "/generator Theme [[@person]]")
    assert "Captain Vane saw it" in ada("/test Ada dex dice=1")["text"]
    assert ada("/spark")["spark"].endswith(" Captain Vane")


def test_a_table_for_any_genre_names_the_worlds_people(ada):
    ada("/generator npc Min-jun")
    shelf = ada.campaign._ledger.shelf
    assert [row.text for row in shelf.referred("Name", shelf.starter("Rumour")).rows] == ["Min-jun"]


def test_a_worlds_monster_has_its_figures_and_comes_up_at_random(home, ada):
    shelve(home, f"# Fen\n{PIKE}")
    assert ada("/world from=Fen")["text"] == "The world: Fen."
    assert "It knows Ada." in ada('/monster "old pike"')["text"]
    ada("/random monster", "/random monster Jack", '/monster "Old Pike 7" hp=3')
    figures = [(each["name"], each["level"], each["hp"], each["damage"], each["dc"]) for each in ada.state["monsters"]]
    assert figures == [
        *((name, "big-bad", 17, "2d6", 15) for name in ("old pike", "Old Pike 2", "Jack")),
        ("Old Pike 7", "big-bad", 3, "2d6", 15),
    ]


@pytest.mark.parametrize("fact", ["HP: plenty", "Damage: 1d6 twice", "DC: 0", "DC: steep", "Level: Boss"])
def test_a_mistake_in_a_monster_is_named_by_its_line(fact):
    with pytest.raises(Refusal, match=r"^Line 4: "):
        list(monsters_of(read(f"# Fen\n## Monster: Eel\n\n{fact}\n")))


def test_a_pages_picture_reaches_the_campaign(home, game):
    pictures = [WorldPicture(sha256(data).hexdigest(), "image/png", data) for data in (plain("red"), plain("blue"))]
    red, blue = (each.hash for each in pictures)
    WorldShelf(home).save(read(f"# Fen\n## Page: Quay\nPicture: picture:{red}\n\n![Tide](picture:{blue})"), pictures)
    game("/world from=Fen")
    empty(home)
    with copy_of(game.campaign)._ledger.view() as view:
        assert view.notebook.known_as("Quay").picture == red
        assert [view.pictures.get(hash).data for hash in (red, blue)] == [each.data for each in pictures]


def test_a_list_takes_every_typed_line(game):
    game("/generator Place Mill\n- Weir\n\n2. Ford; or ferry")
    assert rows(game.campaign, "Place") == ["Mill", "Weir", "Ford; or ferry"]
    game("/generator places Mill; Lock add=yes")
    assert rows(game.campaign, "Place") == ["Mill", "Weir", "Ford; or ferry", "Lock"]


def test_a_list_brings_the_tables_that_it_rolls_on_and_replaces_no_other(home, game):
    shelve(home, MARSH)
    write(home, "Mine", "Fish", "eel")
    game('/generator "First Name" Min-jun', '/generator "NPC Name" from="The Glass Marsh"')
    game("/generator Piece [[2 × Mine/Fish]]")
    empty(home)
    assert rows(game.campaign, "First Name") == ["Min-jun"]
    assert all(re.fullmatch(MARSH_NAME, rolled(game.campaign, "NPC Name")) for _ in range(8))
    assert rolled(game.campaign, "Piece").count("eel") == 2


def test_people_keep_to_the_worlds_names_when_its_list_runs_out(game):
    game("/generator npc Seo Yun-hui; Kang Tae-o", *["/random npc"] * 5)
    *mixed, last = (npc["name"] for npc in game.state["cast"])
    assert sorted(mixed) == ["Kang Tae-o", "Kang Yun-hui", "Seo Tae-o", "Seo Yun-hui"]
    assert last in ("Seo Yun-hui 2", "Kang Tae-o 2")


def test_a_cultures_names_can_be_copied(home, game):
    game('/generator npc from="Korean Name"', "/random npc")
    families = [row.text for row in Shelf(home).starter("Korean Family").rows]
    assert game.state["cast"][0]["name"].split()[0] in families


def after_undoing(campaign):
    play(campaign, '/world from="Midnight City"', "/generator Purpose Other", "/rule oracle Theme", *["/undo"] * 3)
    return campaign


def after_erasing(campaign):
    after_undoing(campaign).erase()
    return campaign


ROADS = {
    "undo": after_undoing,
    "erase": after_erasing,
    "backup": lambda campaign: Campaign.restore(campaign.backup()),
    "json": lambda campaign: copy_of(campaign, "json"),
    "copy": copy_of,
}


def furnish(home, campaign):
    shelve(home, MARSH)
    write(home, "Moor", "Birds", "a curlew")
    write(home, "Wilds", "Omen", "Yes, says [[Moor/Birds]]")
    play(campaign, '/world from="The Rust Roads"', '/world from="The Glass Marsh"', "/rule oracle Omen")
    play(campaign, "/generator Purpose A secret draft", "/generator Purpose Mend the bank")


def assert_furnished(campaign):
    assert campaign.play("/ask")["answer"] == "Yes, says a curlew"
    assert rolled(campaign, "Purpose") == "Mend the bank"
    assert re.fullmatch(MARSH_NAME, rolled(campaign, "NPC Name"))
    assert rows(campaign, "Tag") == []


@pytest.mark.parametrize("road", ROADS)
def test_the_world_and_the_oracle_travel(home, game, road):
    furnish(home, game.campaign)
    empty(home)
    assert_furnished(ROADS[road](game.campaign))


def test_a_copy_leaves_out_a_list_that_was_replaced(home, game):
    furnish(home, game.campaign)
    assert "secret draft" not in game.campaign.export("copy")


def test_the_world_and_the_oracle_arrive_in_a_merge(home, ada):
    phone = copy_of(ada.campaign)
    furnish(home, ada.campaign)
    empty(home)
    phone.play("Meanwhile, rain.")
    both_ways(phone, ada.campaign)
    assert_furnished(phone)
    assert_furnished(ada.campaign)


@pytest.mark.parametrize("world_first", [True, False])
def test_a_merge_keeps_the_lists_of_both_copies(marsh, world_first):
    desk, phone = marsh.campaign, copy_of(marsh.campaign)
    moves = [(desk, '/world from="Midnight City"'), (phone, "/generator Tag Wader")]
    for campaign, line in moves if world_first else reversed(moves):
        campaign.play(line)
    desk.play("/generator Scar Limp")
    phone.play("/generator Scar Cough")
    both_ways(desk, phone)
    for each in (desk, phone):
        assert (rows(each, "Tag"), sorted(rows(each, "Scar"))) == (["Wader"], ["Cough", "Limp"])
        assert rows(each, "Genre") == [row.text for row in Shelf(desk.path).starter("Midnight City/Genre").rows]


def test_an_oracle_follows_the_shelf_only_when_it_is_chosen_again(home, game):
    write(home, "Wilds", "Omen", "Yes")
    game("/rule oracle Omen")
    edit(home, "Wilds/Omen", "No")
    assert (game("/ask")["answer"], rolled(game.campaign, "Wilds/Omen")) == ("Yes", "No")
    assert game("/rule oracle Omen", "/ask")["answer"] == "No"


@pytest.fixture
def lisbon(home):
    """A released campaign in The Rocket Lanes, whose player has edited one of that world's tables."""
    write(home, "Moor", "Birds", "a curlew")
    edit(home, "The Rocket Lanes/Purpose", "Follow [[Moor/Birds]]")
    return Campaign.restore(FIXTURES / "format-2" / "campaign.json")


@pytest.mark.parametrize("line", ["Rain.", "/edit 15 Sun.", "/star 16"])
def test_an_old_campaign_keeps_its_ready_world_and_the_players_edits(home, lisbon, line):
    assert "tables" not in lisbon.play(line)["text"]
    empty(home)
    assert rolled(lisbon, "Purpose") == "Follow a curlew"
    assert rows(lisbon, "Tag") == [row.text for row in Shelf(home).starter("The Rocket Lanes/Tag").rows]


def test_a_copy_of_an_old_campaign_carries_its_oracle_and_edits_before_any_move(home, lisbon, monkeypatch):
    write(home, "Wilds", "Omen", "Yes, says [[Moor/Birds]]")
    with monkeypatch.context() as release:  # which kept no tables
        release.setattr("rfyd.campaign.story.applying.keep_tables", lambda turn: None)
        play(lisbon, "/rule oracle Omen", "To redo.", "/undo")
    before, sent = lisbon.state(), file_of(lisbon)
    assert lisbon.state() == before
    empty(home)
    phone = Campaign.restore(sent)
    for _ in range(2):
        assert (phone.play("/ask")["answer"], rolled(phone, "Purpose")) == ("Yes, says a curlew", "Follow a curlew")
        lisbon.play("Rain.")
        merge(phone, lisbon)


def test_a_chosen_world_outlasts_the_one_that_an_old_copy_still_had(home, lisbon):
    phone = copy_of(lisbon, "json")
    shelve(home, MARSH)
    lisbon.play('/world from="The Glass Marsh"')
    phone.play("Rain.")
    both_ways(lisbon, phone)
    assert rows(lisbon, "Genre") == rows(phone, "Genre") == ["Fenland gothic"]


@pytest.mark.parametrize("line", ["/random world Rust", "/world from=Rust", "/quickstart from=Rust"])
def test_a_change_of_world_leaves_the_players_own_lists(line):
    tale = Campaign.create("Kept", seed=1)
    for each in ("/random world Midnight", '/generator "NPC Name" Haruto', line):
        tale.play(each)
    assert tale.play('/table "NPC Name"')["result"] == "Haruto"
    assert tale.play("/table Genre")["result"] != "Occult noir"
