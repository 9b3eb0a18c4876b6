"""Names link as people write them."""

import pytest
from copies import both_ways, copy_of, play

from rfyd import Campaign
from rfyd.campaign.story import lookups
from rfyd.dice import parse
from rfyd.dice.notation import usual_die
from rfyd.export.vault_prose import VaultProse
from rfyd.tables.placeholders import dice_in
from rfyd.wording.mentions import NOW, Claim, Names, Target


def mentions(game, name):
    return game(f"/look {name}")["page"]["mentions"]


@pytest.mark.parametrize(
    ("kind", "name", "linked", "unlinked"),
    [
        ("npc", "Surveyor Kuroda", ["Kuroda lied.", "Kuroda's map"], ["Surveyor, wait!", "a kuroda"]),
        ("npc", "Admiral Isolde Vane", ["Isolde waves.", "Ask Vane."], ["Admiral!", "a weather vane"]),
        ("npc", "Tidecaller Oss", ["Oss sings."], ["The Tidecaller sings."]),
        ("npc", "Tam the Bold", ["Tam ran."], ["Bold words."]),
        ("npc", "Pat O'Brien", ["O’Brien ran."], ["Brien ran."]),
        ("npc", "Will", ["Ask Will.", "WILL!"], ["we will cross"]),
        ("page", "Goblin", ["two goblins", "the goblins' den"], ["goblinoid"]),
        ("page", "Harpy", ["harpies"], ["harp"]),
        ("page", "Dire Wolf", ["dire wolves"], ["Dire news."]),
        ("npc", "Greta", ["Gretas Hut", "Greta’s hat"], ["Gretal"]),
        ("place", "İzmir", ["izmir'e", "IZMIR"], ["izmirli"]),
        ("npc", "Işık", ["IŞIK", "Isik"], ["ışık"]),
        ("npc", "José", ["Jose", "JOSE\u0301"], ["Joseph"]),
        ("npc", "リン", ["リンは来た", "私とリン"], ["リンゴ", "プリン", "リンー"]),
        ("npc", "Mother Quill", ["[[Mother Quill#Debts]]", "[[Quill#Debts|she]]"], ["Mother knows."]),
        ("place", "Cell #4", ["[[Cell #4]]"], ["[[Cell #5]]"]),
    ],
)
def test_what_mentions_a_page(game, kind, name, linked, unlinked):
    entries = [game(text)["entry"] for text in linked]
    game(*unlinked, f'/{kind} "{name}"')
    assert mentions(game, f'"{name}"') == entries


@pytest.mark.parametrize(
    ("name", "typed"), [("İzmir", "izmir"), ("Işık", "IŞIK"), ("José", "Jose"), ("İzmir Bay", "izmir")]
)
def test_look_folds_as_search_does(game, name, typed):
    game(f"/place {name}")
    assert game(f"/look {typed}")["page"]["name"] == name


def test_two_names_that_differ_by_an_accent_stay_apart(game):
    game("/npc José", "/npc Jose")
    first, second = game("José came.")["entry"], game("Jose left.")["entry"]
    assert (mentions(game, "José"), mentions(game, "Jose")) == ([first], [second])


def test_a_part_links_only_while_no_other_page_shares_it(game):
    game("/npc Surveyor Kuroda", "/thread Who pays Kuroda?", "/place Kuroda's Office")
    entry = game("Kuroda lied.")["entry"]
    assert mentions(game, "Surveyor Kuroda") == [entry]
    game("/npc Emi Kuroda")
    assert mentions(game, "Surveyor Kuroda") == mentions(game, "Emi Kuroda") == []
    game("/undo")
    assert mentions(game, "Surveyor Kuroda") == [entry]


def test_the_vault_links_to_a_heading():
    names = Names([Claim("Mother Quill", False, None, Target("q", "Mother Quill", "person"))])
    written = VaultProse(names, {"q": "Mother Quill"}, {}.get).write("See [[Mother Quill#Debts|her debts]].", NOW)
    assert written == "See [[Mother Quill#Debts|her debts]]."


def test_a_page_turns_its_automatic_links_off(game):
    game("/place Home")
    plain, marked = game("We go home.")["entry"], game("We go [[Home]].")["entry"]
    game("/place Home links=no")
    assert mentions(game, "Home") == [marked]
    game("/undo")
    assert mentions(game, "Home") == [plain, marked]


def test_a_former_name_is_searched_and_pinned_until_it_is_dropped(game):
    game("/place Old Quay", '/place Old Quay rename="Wharf"')
    entry = game("At the Old Quay.")["entry"]
    game("/put Old Quay x=1 y=2 new=yes")
    assert (game("/pages")["text"], mentions(game, "Wharf")) == ("Places: Wharf", [entry])
    with game.campaign._ledger.view() as view:
        assert [page.name for page in lookups.pages_with(view, "quay")] == ["Wharf"]
    game.refuses("/place Wharf drop=Pier", "no former name")
    game('/place Wharf drop="old quay"')
    assert mentions(game, "Wharf") == []
    game("/undo")
    assert mentions(game, "Wharf") == [entry]


def test_the_switch_and_a_dropped_name_merge():
    ours = Campaign.create("Tale", seed=1)
    play(ours, "/place Quay", "/rename Quay Wharf", "The Wharf.", "[[Quay]]")
    theirs = copy_of(ours)
    ours.play("/place Wharf links=no")
    theirs.play("/place Wharf drop=Quay")
    both_ways(ours, theirs)
    assert [each.play("/look Wharf")["page"]["mentions"] for each in (ours, theirs)] == [[], []]


@pytest.mark.parametrize(
    "line", ["/place Vane", "/page Vane kind=place seen=nothing", "/npc Vane seen=nothing existing=both"]
)
def test_a_new_page_may_have_the_name_that_is_anothers_alias(game, line):
    game("/npc Admiral Isolde Vane alias=Vane")
    assert "Admiral Isolde Vane is also called Vane" in game(line)["text"]
    assert (game("/look Vane")["page"]["name"], game("/look Isolde")["page"]["kind"]) == ("Vane", "person")


def test_a_place_takes_no_mention_from_an_alias(game):
    game("/npc Admiral Isolde Vane alias=Vane")
    entry = game("Vane scowls.")["entry"]
    game("/place Vane")
    assert mentions(game, "Isolde") == mentions(game, "Vane") == [entry]


@pytest.mark.parametrize(
    ("typed", "usual"),
    [("2W6", "2d6"), ("1к20", "1d20"), ("К20+1", "1d20+1"), ("２ｄ６＋３", "2d6+3"), ("4w6kh3", "4d6kh3")],
)
def test_dice_in_other_spellings(game, typed, usual):
    assert parse(typed) == dice_in(typed) == parse(usual)
    assert usual in game(f"/roll {typed}")["text"].replace(" ", "")


def test_a_rules_die_in_another_spelling(game):
    assert usual_die("W8") == usual_die("к8") == "d8"
    game("/hero Ada")
    assert "d8" in game("/supply Ada Torch die=W8")["text"]
