"""Next room: the kind of place, side exits, loops and the heart of a site."""

import re

import pytest

from rfyd.tables import starter


def places(player):
    with player.campaign._ledger.view() as view:
        return {place.name: place for place in view.notebook.all("place")}


def here(player):
    return places(player)[player("/map")["text"].partition(", the party is here")[0]]


def rows(table):
    return [row.text for row in starter.by_key(f"Exploring/{table}").rows]


@pytest.mark.parametrize(
    ("lines", "terrain"),
    [
        (["/place Mountain Ridge", "/go Mountain Ridge"], "wilds"),
        (["/place Night Market", "/go Night Market"], "town"),
        (["/place Forest Temple", "/go Forest Temple"], "indoors"),
        (['/place Gorm note="Windswept hills above an inn"', "/go Gorm"], "wilds"),
        (['/scene location="The docks, under a tower"'], "town"),
        (["/place Night Market terrain=indoors", "/go Night Market"], "indoors"),
        ([], "indoors"),
    ],
)
def test_a_kind_of_place_that_is_not_set_follows_its_words(ada, lines, terrain):
    ada(*lines, "/nextroom")
    assert here(ada).terrain == terrain


@pytest.mark.parametrize(("terrain", "word"), [("indoors", "Indoor"), ("wilds", "Wild"), ("town", "Town")])
def test_twenty_rolls_make_a_map_of_one_kind_with_side_exits_loops_and_a_heart(ada, terrain, word):
    ada("/npc Captain Vane", f"/place Region terrain={terrain}", "/place Start in=Region", "/go Start")
    told = "\n".join(ada("/nextroom")["text"] for _ in range(20))
    made = [place for place in places(ada).values() if place.paths and place.name != "Start"]
    details = dict(row.split(": ", 1) for row in rows(f"{word} Place"))
    for place in made:
        detail = details[re.sub(r" \d+$", "", place.name)]
        assert detail.rpartition("]]")[2] in place.notes
        assert set(place.paths.values()) <= set(rows(f"{word} Path"))
    paths = (sum(len(place.paths) for place in places(ada).values())) // 2
    assert paths > len(made)  # a tree would have one for each
    assert "Seen, but not entered: " in told and any(len(place.paths) > 2 for place in made)
    assert 1 <= told.count("The heart of the site: ") == sum(place.heart for place in made) <= 3


def test_the_heart_holds_something_of_the_story_and_undo_takes_it_back(ada):
    ada("/npc Captain Vane", '/generator "Site Heart" [[@person]] waits here.')
    told = []
    while "The heart of the site" not in "".join(told) and len(told) < 20:
        before = places(ada)
        told.append(ada("/nextroom wilds")["text"])
    assert 5 <= sum(place.visited for place in before.values()) <= 7
    assert here(ada).notes.endswith("Captain Vane waits here.")
    ada("/undo")
    assert places(ada) == before


def test_a_place_that_was_only_seen_can_be_the_next_room(ada):
    ada("/place Hall terrain=indoors", "/place Crypt terrain=indoors", "/path Hall Crypt", "/go Hall")
    entered = set()
    for _ in range(20):
        ada("/nextroom")
        entered.add(here(ada).name)
        ada("/undo")
    assert "Crypt" in entered and len(entered) > 1


def test_another_kind_leaves_the_building_and_is_kept_to(ada):
    ada("/place Keep terrain=indoors", "/place Gate in=Keep", "/go Gate", "/nextroom town", "/nextroom")
    assert (here(ada).terrain, here(ada).inside) == ("town", "")
    ada.refuses("/npc Vane terrain=town", "Only a place")


def test_room_headings_still_serve_indoors_and_a_used_name_gets_a_number(ada):
    ada('/generator "Room Name" Cabin', "/generator Room Smells of tar.", "/generator Passage Hatchway")
    ada(*["/nextroom indoors"] * 4)
    made = places(ada)
    assert set(made) == {"Cabin", *(f"Cabin {number}" for number in range(2, len(made) + 1))}
    assert {place.notes for place in made.values()} == {"Smells of tar."}
    assert {way for place in made.values() for way in place.paths.values()} == {"Hatchway"}


def test_places_for_any_genre_follow_once_the_worlds_own_are_on_the_map(ada):
    ada('/generator "Town Place" Quay: Wet.', *["/nextroom town"] * 12)
    assert set(places(ada)) - {row.partition(":")[0] for row in rows("Town Place")} >= {"Quay"}
    assert [name for name in places(ada) if name[-1].isdigit()] == []


def test_a_scene_of_another_kind_starts_a_new_site(ada):
    ada("/scene", "/nextroom indoors", "/end", '/scene location="A dry canal"')
    before = places(ada)
    ada("/nextroom")
    assert here(ada).terrain == "wilds"
    assert not {place.id for place in before.values()} & here(ada).paths.keys()
