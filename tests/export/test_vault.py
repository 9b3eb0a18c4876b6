import re
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import ZipFile

import pytest
from PIL import Image
from program import rfyd

from rfyd import NotUnderstood, commands

AWKWARD = [
    "AC/DC: live?",
    "ac dc live",
    "CON",
    "CONIN$",
    "../up",
    "a#b^c",
    "[x]|y",
    "é" * 200,
    "...",
    "Tale",
    "Scene 1 - Quay",
]


def vault_of(campaign, folder, **options):
    assert campaign.export("vault", to=folder / "vault.zip", **{"detail": "all"} | options) == ""
    with ZipFile(folder / "vault.zip") as file:
        return {name: file.read(name) for name in file.namelist()}


def unresolved(files):
    """Obsidian finds a note by its name without the folder or `.md`, in any letter case."""
    names = [PurePosixPath(path).name.removesuffix(".md").casefold() for path in files]
    assert len(set(names)) == len(names)
    notes = " ".join(data.decode() for path, data in files.items() if path.endswith(".md"))
    links = re.findall(r"\[\[(.+?)(?:\\?\|.*?)?\]\]", notes.replace(r"\[", ""))
    assert links
    return [link for link in links if link.casefold() not in names]


@pytest.fixture
def world(played, tmp_path):
    Image.new("RGB", (1, 1), "red").save(tmp_path / "a.png")
    campaign = played(
        "/hero Ada",
        "/place Quay",
        '/npc Vane in=Quay notes="Owes Ada" alias="the captain"',
        "/place Crypt",
        "/path Quay Crypt a wet stair",
        "/scene location=Quay",
        "The captain, Vane, met [[Nobody|a ghost]]. [[Ada]]: late. [Crypt](https://example.test)",
        "/end",
        "/rename Vane Grey",
        "/scene",
        "/faction Latecomers",
        "Grey again, in the Crypt.",
    )
    campaign.attach(tmp_path / "a.png")
    campaign.attach(tmp_path / "a.png", page="Ada")
    return campaign


def test_each_page_and_scene_is_a_note_and_mentions_are_links(world, tmp_path):
    files = vault_of(world, tmp_path)
    (picture,) = (path for path in files if path.startswith("Pictures/"))
    assert files.keys() - {picture} == {
        *("Tale.md", "Party/Ada.md", "People/Grey.md", "Places/Quay.md", "Places/Crypt.md", "Factions/Latecomers.md"),
        *("Scenes/Setting up.md", "Scenes/Scene 1 - Quay.md", "Scenes/Scene 2.md"),
    }
    assert unresolved(files) == [] and Image.open(BytesIO(files[picture])).getpixel((0, 0)) == (255, 0, 0)
    assert (
        "[[Grey|The captain]], Vane, met a ghost. [[Ada]]: late. [Crypt](https://example.test)"
        in files["Scenes/Scene 1 - Quay.md"].decode()
    )
    embed = f"![[{PurePosixPath(picture).name}]]".encode()
    assert embed in files["Scenes/Scene 2.md"] and embed in files["Party/Ada.md"]
    assert b'aliases: ["the captain"]' in files["People/Grey.md"]
    assert b"In [[Quay]].\n\nOwes [[Ada]]" in files["People/Grey.md"]
    assert b"## Paths\n\n- [[Crypt]] a wet stair\n\n## Here\n\n- [[Grey]]" in files["Places/Quay.md"]


def test_an_extract_has_the_pages_as_they_were_then(world, tmp_path):
    files = vault_of(world, tmp_path, scenes="1")
    assert unresolved(files) == []
    assert not any("Latecomers" in path or path.startswith("Pictures") for path in files)


def test_any_name_makes_a_safe_file_that_its_links_find(played, tmp_path):
    pages = [commands.Page(name, notes=" and ".join(AWKWARD)) for name in AWKWARD]
    files = vault_of(played(*pages, "/scene location=Quay", "| a |\n|-|\n| ac dc live |"), tmp_path)
    assert len(files) == len(AWKWARD) + 3 and unresolved(files) == []
    for path in files:
        assert re.fullmatch(r'(\w+/)?(?!CON(IN\$)?\.)[^.\\/:*?"<>|#^\[\]][^\\/:*?"<>|#^\[\]]{0,70}', path), path


def test_a_vault_needs_a_file_and_the_program_knows_it_by_its_ending(world, tmp_path):
    with pytest.raises(NotUnderstood, match="zip file"):
        world.export("vault")
    assert rfyd("export", "Tale", "-o", tmp_path / "out.zip").returncode == 0
    assert "People/Grey.md" in ZipFile(tmp_path / "out.zip").namelist()


def test_the_book_has_the_pictures_and_an_index_whose_links_resolve(world):
    book = world.export("html")
    assert book.count('<img src="data:image/png;base64,iVBOR') == 2
    assert set(re.findall(r'href="#(.+?)"', book)) <= set(re.findall(r'id="(.+?)"', book))
    index = re.findall(r"<li>(.+)</li>", book.partition('id="index"')[2])
    assert [re.sub("<.+?>", "", line) for line in index] == ["Crypt, 2", "Grey, 1, 2", "Latecomers", "Quay, 1"]
    assert "data:image/png" in world.export("sheet")
    assert all("(A picture)" in world.export(format) for format in ("markdown", "lonelog"))
