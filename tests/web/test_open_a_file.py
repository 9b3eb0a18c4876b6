"""Open a file says what it was given, and changes nothing until the player's word."""

import io
import zipfile

import pytest
from playwright.sync_api import expect

from rfyd import Campaign
from rfyd.campaign.library.folder import Library
from rfyd.worlds.shelf import WorldShelf

WORLD = b"# The Glass Marsh\n\n## NPC Name\n\n- Ysolde\n- Brann\n"
TABLE = b"d4,Tides\n1-2,Ebb\n3-4,Flood\n"
MONSTER = b"Bog Wight\nAC 13, HP 14, ATK 1 claw +2 (1d6), MV near, S +1, D +0, C +1, I -2, W +0, Ch -1, AL C, LV 3\n"


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as file:
        for name, content in files.items():
            file.writestr(name, content)
    return packed.getvalue()


def told(client, name, content):
    return client.post(f"/library/preview?file={name}", content=content).text


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("marsh.md", WORLD, "This is a world, “The Glass Marsh”"),
        ("marsh.zip", zipped({"marsh.md": WORLD}), "This is a world, “The Glass Marsh”"),
        ("tides.csv", TABLE, "This holds 1 table: Tides"),
        ("bog.txt", MONSTER, "This holds 1 monster: Bog Wight"),
        ("photos.zip", zipped({"a.png": b"x"}), "no world and no library"),
        ("torn.zip", zipped({"marsh.md": WORLD})[:60], "cut short or damaged"),
        ("book.pdf", b"%PDF-1.4\0", "does not open a PDF"),
        ("cat.png", b"\x89PNG\r\n\x1a\n\0\0", "cat.png cannot be opened"),
        ("settings.json", b'{"volume": 3}', "settings.json cannot be opened"),
        ("empty.txt", b"", "empty.txt"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_is_named_for_what_it_is(client, name, content, words):
    answer = told(client, name, content)
    assert words in answer and "whole library" not in answer


@pytest.mark.parametrize(
    ("format", "words"),
    [
        ("vault", "a vault for Obsidian"),
        ("html", "to be read in a browser"),
        ("markdown", "a story that rfyd wrote"),
        ("lonelog", "a story that rfyd wrote"),
        ("json", "a copy of “Tale”"),
        ("copy", "a copy of “Tale”"),
    ],
)
def test_each_export_is_known_again(client, tale, format, words):
    assert words in told(client, "Tale", client.get(f"/campaigns/Tale/export?format={format}").content)


def test_a_library_backup_is_known(client, tale):
    assert "a backup of a whole library" in told(client, "all.zip", client.get("/library/backup").content)


def opened_in_play(screen, name, content):
    screen.page.goto("/campaigns/Tale")
    screen.opens("Menu", "Tale")
    screen.opens("Save or open a file", "Save or open a file")
    assert screen.flaws() == []
    screen.opens("Open a file", "Open a file")
    screen.dialog.locator("[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def test_tables_and_monsters_are_handed_on_to_their_import(screen, tale, client):
    opened_in_play(screen, "tides.csv", TABLE)
    screen.opens("Look over the tables", "Import tables")
    screen.tap("Import (1)")
    expect(screen.dialog).to_be_hidden()
    assert any(word in tale.play("/table Tides")["text"] for word in ("Ebb", "Flood"))
    opened_in_play(screen, "bog.txt", MONSTER)
    screen.opens("Look over the monsters", "From a source book")
    screen.tap("Keep all that are ticked (1)")
    expect(screen.dialog).to_be_hidden()
    assert "Bog Wight" in client.get("/bestiary").text


def test_a_world_and_a_stranger_are_added_from_within_a_campaign(desk, tale, home, tmp_path):
    opened_in_play(desk, "marsh.zip", zipped({"marsh.md": WORLD}))
    expect(desk.dialog).to_contain_text("This is a world")
    assert "The Glass Marsh" not in WorldShelf(home).files()
    desk.tap("Add it to your worlds")
    expect(desk.dialog).to_be_hidden()
    assert "The Glass Marsh" in WorldShelf(home).files()

    stranger = Campaign.create("Saga")
    stranger.play("A gull screams.")
    stranger.export("json", to=tmp_path / "Saga.json")
    Library(home).delete("Saga")
    opened_in_play(desk, "Saga.json", (tmp_path / "Saga.json").read_bytes())
    desk.tap("Add it to the library")
    expect(desk.dialog).to_be_hidden()
    assert Campaign.open("Saga").journal()[-1]["story"] == "A gull screams."
