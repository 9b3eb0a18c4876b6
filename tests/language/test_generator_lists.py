"""Looking at a campaign's generators from the prompt, and the tables that follow a chosen genre."""

import pytest

from rfyd import Campaign
from rfyd.campaign.ledger import Ledger
from rfyd.language.completion import complete_in

MARSH = """# Glass Marsh
## Genre
- Bog opera
## NPC Name
- Reed
## House rules
- ties: succeed
## Page: The Weir
Old stone.
"""
ORBIT = "# High Orbit\n## Genre\n- Station noir\n## Place\n- Airlock\n"


@pytest.fixture
def tale(home):
    (home / "worlds").mkdir(parents=True)
    (home / "worlds/marsh.md").write_text(MARSH)
    (home / "worlds/orbit.md").write_text(ORBIT)
    return Campaign.create("Tale", seed=1)


def own(tale):
    first = tale.play("/generators")["text"].splitlines()[0]
    return first.partition("This campaign's own: ")[2]


def test_generators_tells_what_is_the_campaigns_own_and_what_it_deals(tale):
    assert own(tale) == ""
    tale.play('/generator "NPC Name" Min-jun; Seo-yeon')
    tale.play("/generator Weather Hail")
    assert own(tale) == "NPC Name (2), Weather (1)"
    assert "\n1. Min-jun\n2. Seo-yeon\n" in tale.play("/generators npc names")["text"]
    assert tale.play("/generators Hero Name")["text"].startswith("Hero Name: this campaign's NPC Name, 2 rows")
    assert tale.play("/generators Place")["text"].startswith("Place: the table for any genre")


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("/generators npc n", "NPC Name"),
        ("/generator Mons", "Monster"),
        ("/generator Name from=Kor", "Korean Name"),
        ("/generator Name from=Gla", "Glass Marsh"),
    ],
)
def test_completion_offers_generators_and_their_sources(tale, home, line, offered):
    assert offered in [each.label for each in complete_in(Ledger("Tale", tale.path, home), line)]


@pytest.mark.parametrize(("then", "left"), [("Station noir", "Place (1), Genre (1), "), ("1920s Korea", "")])
def test_another_genre_takes_away_what_the_last_brought_but_not_the_players_lists(tale, then, left):
    def brought():
        state = tale.state()
        return state["rules"]["ties"], "The Weir" in tale.play("/pages")["text"]

    tale.play("/genre bog opera")
    assert (own(tale), brought()) == ("NPC Name (1), Genre (1)", ("succeed", True))
    tale.play("/generator Weather Hail")
    tale.play(f"/genre {then}")
    assert (own(tale), brought()) == (f"{left}Weather (1)", ("fail", False))
    tale.play("/genre Bog opera")
    assert (own(tale), brought()) == ("NPC Name (1), Genre (1), Weather (1)", ("succeed", True))


def test_a_genre_of_ones_own_keeps_a_world_that_was_taken_by_name(tale):
    tale.play('/world from="High Orbit"')
    tale.play("/genre 1920s Korea")
    assert own(tale) == "Place (1), Genre (1)"
