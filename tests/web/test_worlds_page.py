"""The Worlds page: adding a world, starting in it, and handing it on."""

import io
from pathlib import Path
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect
from sample_pictures import plain

from rfyd import Campaign

ORCHARD = """# The Orchard

Nine trees, and *one* ladder.

## Genre
- Pastoral mystery

## Name
- Pippin Russet

## Place
- The cider press
"""


def file(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def zipped(files):
    with ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def adds(screen, name, data):
    if not screen.dialog.is_visible():
        screen.opens("Add a world", "Add a world")
    screen.dialog.locator("input[type=file]").set_input_files(file(name, data))
    screen.tap("Add it", screen.dialog)


def saves(screen, world):
    screen.opens(f"More about {world}", world)
    with screen.page.expect_download() as download:
        screen.tap("Save as a file", screen.dialog)
    return download.value.suggested_filename, Path(download.value.path()).read_bytes()


def own(screen):
    return screen.page.locator("#own-worlds h3")


def test_a_world_is_mended_added_played_saved_and_removed(screen):
    screen.page.goto("/")
    screen.page.get_by_role("link", name="Worlds", exact=True).click()
    expect(screen.page.locator("#ready-worlds h3")).to_have_count(6)
    adds(screen, "orchard.md", f"{ORCHARD}\n## place\n- The gate\n".encode())
    expect(screen.dialog.locator(".refusal")).to_contain_text("Line 14")
    assert screen.flaws() == []
    adds(screen, "orchard.md", ORCHARD.encode())
    expect(own(screen)).to_have_text("The Orchard")
    assert screen.flaws() == []

    screen.tap("Start a campaign in The Orchard")
    screen.reads("near the cider press")
    screen.reads("Pippin Russet")

    screen.page.goto("/worlds")
    name, data = saves(screen, "The Orchard")
    assert name.endswith(".md") and "- Pippin Russet" in data.decode()
    assert screen.flaws() == []
    screen.tap("Remove", screen.dialog)
    screen.tap("Yes", screen.page.locator("#question"))
    expect(own(screen)).to_have_count(0)
    assert "The cider press" in Campaign.open("The Orchard").play("/table Place")["text"]

    screen.page.locator(".cover", has_text="Midnight City").click(force=True)  # its button lies over it
    expect(screen.dialog.get_by_role("heading", level=2)).to_have_text("Midnight City")
    expect(screen.button("Remove", screen.dialog)).to_have_count(0)


def test_a_zip_brings_a_cover_and_replaces_a_world_only_when_asked(server, new_screen):
    screen = new_screen(server.url)
    screen.page.goto("/worlds")
    adds(screen, "orchard.md", ORCHARD.encode())
    expect(own(screen)).to_have_count(1)
    adds(screen, "orchard.zip", zipped({"orchard.md": f"{ORCHARD}- The gate\n", "cover.png": plain("green")}))
    expect(screen.page.locator("#question")).to_contain_text("The Orchard")
    expect(screen.page.locator(".cover img")).to_have_count(0)
    screen.tap("Replace", screen.page.locator("#question"))
    expect(screen.page.locator(".cover img")).to_have_js_property("naturalWidth", 40)
    expect(own(screen)).to_have_count(1)
    assert screen.flaws() == []
    name, data = saves(screen, "The Orchard")
    assert name.endswith(".zip") and "cover.png" in ZipFile(io.BytesIO(data)).namelist()


def test_a_world_made_from_a_campaign_has_the_chosen_pages_and_no_journal(screen, tale):
    for line in ('/place Quay notes="Tar and rope."', '/npc Bram notes="The traitor."', "Ada wept at the lamp."):
        tale.play(line)
    screen.page.goto("/")
    screen.opens("Manage Tale", "Tale")
    screen.opens("Make a world from", "Make a world", screen.dialog)
    screen.fill("The world's name", "Lamplight")
    screen.choose("Quay")
    assert screen.flaws() == []
    screen.tap("Make the world", screen.dialog)
    expect(own(screen)).to_have_text("Lamplight")
    text = saves(screen, "Lamplight")[1].decode()
    assert "Tar and rope." in text and "traitor" not in text and "wept" not in text


def test_a_worlds_text_stays_text_and_its_adventures_stay_secret(client):
    mark = "<u id=x>"
    world = (
        f"---\nlicence: {mark}\n---\n# A {mark}\n{mark}\n## Genre\n- {mark}\n## Adventure: Theft\nThe butler did it."
    )
    client.post("/worlds/add?file=a.md", content=world).raise_for_status()
    for page in (client.get("/worlds"), client.get("/worlds/about", params={"world": f"A {mark}"})):
        text = page.raise_for_status().text
        assert "&lt;u id=" in text and "<u id" not in text and "butler" not in text


@pytest.mark.parametrize("name", [".hack", "Up\\Down", "Tale.rfyd", "경성 1926", "What? 100% & more"])
def test_a_campaign_starts_whatever_the_world_is_called(client, name):
    client.post("/worlds/add?file=a.md", content=ORCHARD.replace("The Orchard", name)).raise_for_status()
    address = client.post("/worlds/start", json={"name": name}).raise_for_status().json()["go"]
    assert "near the cider press" in client.get(address).text


def test_a_stale_button_does_not_remove_a_world_with_a_longer_name(client):
    client.post("/worlds/add?file=a.md", content=ORCHARD.replace("Orchard", "Orchard 2")).raise_for_status()
    assert "no longer" in client.post("/worlds/remove", json={"name": "The Orchard"}).json()["error"]
    assert "The Orchard 2" in client.get("/worlds").text
