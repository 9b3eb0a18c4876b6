from rfyd.tables.shelf import Shelf


def test_paths_join_places_and_the_map_remembers_where_the_party_has_been(ada):
    ada.refuses("/go Quay", "no places yet")
    ada("/place Night Market", "/place Old Quay", "/place Crypt", "/npc Quill")
    ada("/path Night Market Old Quay a stair slick with weed", "/path crypt quay", "/go Market", "/go Old Quay")
    assert ada("/map")["text"].splitlines() == [
        "Old Quay, the party is here. Paths: Night Market (a stair slick with weed); Crypt.",
        "Night Market, visited. Paths: Old Quay (a stair slick with weed).",
        "Crypt, not visited. Paths: Old Quay.",
    ]
    ada.refuses("/path Crypt Crypt", "two different")
    ada.refuses("/path Old Quay Crypt", "already")
    ada.refuses("/go Quill", "is a person")
    ada("/undo", "/path Old Quay Crypt remove=yes", "/rename Night Market Bazaar")
    assert ada("/map")["text"].splitlines() == [
        "Bazaar, the party is here. Paths: Old Quay (a stair slick with weed).",
        "Old Quay, not visited. Paths: Bazaar (a stair slick with weed).",
        "Crypt, not visited. No paths.",
    ]
    ada("/forget page=Old Quay")
    assert "Quay" not in ada("/map")["text"]


def test_a_scene_at_a_place_takes_the_party_there(ada):
    ada("/place Crypt alias=vault", '/scene location="Vault"', "/end", "/scene location=Crypt")
    assert ada("/map")["text"] == "Crypt, the party is here. No paths."
    assert "Scenes here: 1 and 2" in ada("/look Crypt")["text"]


def test_next_room_is_one_move_that_makes_joins_and_goes(ada):
    ada("/place Keep terrain=indoors", "/place Gate in=Keep", "/go Gate")
    before = ada("/map")["text"]
    ada("/nextroom")
    here, _, gate, *_ = ada("/map")["text"].splitlines()
    room = here.partition(",")[0]
    assert here.startswith(f"{room}, the party is here. Paths: Gate (") and f"Paths: {room} (" in gate
    assert "In: Keep" in ada(f"/look {room}")["text"]
    ada("/undo")
    assert ada("/map")["text"] == before


def test_a_spot_on_the_map_stays_out_of_the_journal(ada):
    before = ada("/place Crypt") and ada.journal
    ada("/put Crypt x=0 y=1000", "/put Crypt remove=yes")
    assert ada.journal == before
    ada.refuses("/put Crypt x=5 y=20001", "-20000 to 20000")
    ada.refuses("/put Crypt x=5 y=5 on=Ada", "no picture")


def test_the_pack_counts_and_gives_no_bonus(ada):
    ada("/ally Pip", "/npc Quill", "/gain Silver spoon count=6", "/gain silver SPOON", "/buy Candle count=3 dice=5")
    ada("/lose spoon count=2", "/give Silver spoon to=Pip", "/give Ada spoon to=Quill", "/buy passage dice=5")
    assert ada["Ada"]["pack"] == [{"name": "Silver spoon", "count": 3}, {"name": "Candle", "count": 3}]
    assert ada["Pip"]["pack"] == [{"name": "Silver spoon", "count": 1}]
    assert "Pack: Silver spoon ×3; Candle ×3" in ada("/sheet Ada")["text"]
    ada.refuses("/test dex use=Candle", "no trait")
    ada.refuses("/lose Candle count=4", "only 3")
    ada.refuses("/lose spoon", "Say who")
    ada.refuses("/gain 3 torches", "count=3")
    ada.refuses("/gain Rope count=0", "at least 1")
    ada.refuses("/iconic Pip spoon", "ally")
    ada("/iconic Candle", "/lose Candle count=2")
    assert (ada["Ada"]["items"], len(ada["Ada"]["pack"])) == (["Rope", "Candle"], 1)
    assert ada("/test dex use=Candle dice=10")["total"] == 11


def test_random_pages_keep_to_the_world_and_use_edited_tables(game, home):
    for table, row in (("NPC Name", "Ione"), ("Hero Name", "Ione"), ("Place Word", "Zinc"), ("Monster", "Rat king")):
        Shelf(home).save_markdown(f"## {table}\n\n| d1 | Result |\n|-|-|\n| 1 | {row} |", f"Midnight City/{table}")
    genre = Shelf(home).starter("Midnight City/Genre").rows[0].text
    game(f'/world genre="{genre}"', "/random npc", "/random npc", "/random faction", "/random thread")
    assert [npc["name"] for npc in game.state["cast"]] == ["Ione", "Ione 2"]
    assert "Zinc" in game("/random place")["text"].partition(".")[0]
    assert game("/random monster level=big-bad dice=3,4")["text"].startswith("Rat king appears. Big Bad, 7 HP")
    assert "Factions: " in game("/pages")["text"] and len(game.state["threads"]) == 1


def test_random_scenes_do_not_repeat(game):
    game('/random world from="Midnight City"')
    locations = []
    for _ in range(6):
        game("/random scene")
        locations.append(game.state["scene"]["location"])
        game("/end")
    assert len(set(locations)) == 6


def test_small_words_before_a_place_are_passed_over(ada):
    ada("/place Night Market", "/place The Mill", "/place To Let")
    ada("/path from Night Market to the Mill over the weir", "/path Mill and To Let", "/go to the night market")
    assert ada("/map")["text"].splitlines()[:2] == [
        "Night Market, the party is here. Paths: The Mill (over the weir).",
        "The Mill, not visited. Paths: Night Market (over the weir); To Let.",
    ]


def test_a_new_page_says_when_a_heros_name_holds_its_own(ada):
    assert "a new page, beside Pip Marsh" in ada("/ally Pip Marsh", "/page Pip note=Short")["text"]
