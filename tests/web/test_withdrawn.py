"""What the host took back, or keeps to themself, is out of a guest's reach."""

import re

import httpx
import pytest

COMMANDS = "/api/campaigns/Tale/commands"


@pytest.fixture
def guest(lan):
    with httpx.Client(base_url=lan.url, trust_env=False, timeout=30) as client:
        client.post(re.search(r"/join/\S+", lan.printed)[0], json={"name": "Noor"})
        yield client


@pytest.mark.parametrize(
    "lines",
    [
        ["SECRET", "/delete"],
        ["SECRET", "/edit 3 Harmless"],
        ["/npc Mole notes=SECRET", "/forget page=Mole"],
        ["/npc Mole notes=SECRET", "/npc Mole notes=Harmless"],
        ["/reframe purpose=SECRET", "/reframe purpose=Harmless"],
        ["/remind SECRET"],
    ],
)
def test_a_guest_cannot_undo_their_way_to_withdrawn_words(tale, guest, lines):
    for line in (*lines, "Rain.", "Snow."):
        tale.play(line)
    statuses = []
    for _ in range(4):
        statuses.append(guest.post(COMMANDS, json={"line": "/undo sure=yes"}).status_code)
        seen = [guest.get(f"/campaigns/Tale{path}") for path in ("", "/dialogs/remind", "/export?format=markdown")]
        seen += [guest.post(COMMANDS, json={"line": line}) for line in ("/journal", "/recap")]
        assert [(each.status_code, "SECRET" in each.text) for each in seen] == [(200, False)] * 5
    assert statuses == [200, 200, 422, 422]


def test_a_guests_note_to_self_is_their_own(tale, guest):
    tale.play("/remind Find the ferryman")
    guest.post(COMMANDS, json={"line": "/remind Buy rope"})
    for path in ("", "/dialogs/remind", "/dialogs/previously"):
        page = guest.get(f"/campaigns/Tale{path}").text
        assert "Buy rope" in page and "Find the ferryman" not in page
    recap = tale.play("/recap")["text"]
    assert "Find the ferryman" in recap and "Buy rope" not in recap
