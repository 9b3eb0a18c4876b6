"""A world as a file: adding, exporting, making one from a campaign, and the library's backup."""

import io
import re
import zipfile
from pathlib import Path

import pytest
from PIL import Image
from program import rfyd, rfyd_json
from sample_pictures import plain, saved, vast_png

from rfyd import Campaign
from rfyd.campaign.library.folder import Library
from rfyd.errors import Refusal, WouldReplace
from rfyd.world_files import add_world, remove_world, world_file
from rfyd.worlds.headings import GENERATORS
from rfyd.worlds.shelf import WorldShelf

PAGE = (Path(__file__).parents[2] / "docs/worlds.md").read_text(encoding="utf-8")
THAW = re.search(r"```markdown\n(.*?)```", PAGE, re.DOTALL)[1]
NAME = "The Long Thaw"
RED, BLUE, GREEN = map(plain, ("red", "blue", "green"))
ILLUSTRATED = THAW.replace("Kind: faction\n", "Kind: faction\nPicture: Clan.PNG\n\n![Fire](art/the%20fire.png)\n")


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as packed:
        for name, content in files.items():
            packed.writestr(name, content)
    return data.getvalue()


def illustrated(cover=GREEN):
    files = {"thaw.md": ILLUSTRATED, "clan.png": RED, "art/the fire.png": BLUE, "cover.jpg": cover, "README.md": "Hi"}
    return zipped({f"Thaw/{name}": data for name, data in files.items()} | {"__MACOSX/Thaw/._thaw.md": b"\0"})


def rows(world, heading):
    return [row.text for row in world.table(heading).rows]


def page_pictures(campaign):
    with Library().locate(campaign).view() as view:
        page = view.notebook.find("The Hearth Clan")
        return [view.pictures.get(hash).data for hash in (page.picture, *re.findall(r"picture:(\w+)", page.notes))]


def test_the_manuals_example_is_added_and_played(tmp_path):
    (file := tmp_path / "thaw.md").write_text(THAW, encoding="utf-8")
    assert rfyd("worlds", "add", file).stdout.splitlines() == [
        "Kept The Long Thaw, with 5 tables, 1 page and 1 monster.",
        "Ordinary tables: Birth Name",
    ]
    assert {each["name"] for each in rfyd_json("worlds", "list")["worlds"] if not each["ready"]} == {NAME}
    (campaign := Campaign.create("Ice", seed=1)).play(f'/quickstart from="{NAME}"')
    state = Library().locate("Ice").state()
    assert (state.world.genre, state.rules.ties) == ("Ice-age survival", "succeed")
    assert rfyd_json("worlds", "remove", NAME)["ok"] and not rfyd_json("worlds", "show", NAME)["ok"]
    assert re.search("Teshu of the Ford|Orr of the Ford|Old Ashka", str(campaign.play("/random npc")))


def test_the_manual_names_every_heading():
    named = set(re.split(r"\s*(?:[|,.()]|\bor\b|\bserves\b)\s*", PAGE))
    assert {heading for each in GENERATORS.values() for heading in each.headings} <= named


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_case_list_style_line_ends_and_encoding_do_not_matter(home, encoding):
    text = "## npc names: ##\r\n1) Zoë\r\n2) Renée’s son\r\n\r\n##PLACES\r\n* A ford\r\n  in flood\r\n"
    world = add_world(home, r"C:\mine\Fen.txt", text.encode(encoding))
    assert world.name == "Fen"
    assert (rows(world, "NPC Name"), rows(world, "Place")) == (["Zoë", "Renée’s son"], ["A ford in flood"])


@pytest.mark.parametrize(
    "mistake",
    [
        "## Page: A\nKind: spaceship",
        "## Page: A\nPicture: a.png",
        "## Page: A\n![A](a.png)",
        "## Page: A\n```\n## Place\n- Lost",
        "## House rules\n- ties: sometimes",
        "## House rules\n- gravity: off",
        "## Monster: A\nHP: lots",
        "## Place\n- Where [[@persn]] lives",
        "## Place\n- Red\x7f",
        "## Tables\n### Place\n- A ford",
        "\n## genre\n- Again",
    ],
)
def test_a_mistake_is_named_by_its_line_and_nothing_is_kept(home, mistake):
    with pytest.raises(Refusal, match=r"^Line 5: "):
        add_world(home, "w.md", f"# W\n## Genre\n- Noir\n{mistake}\n".encode())
    assert not WorldShelf(home).own_files()


def test_a_mistake_in_a_table_has_its_line_in_the_file(home):
    with pytest.raises(Refusal, match=r"[Ll]ine 7\b"):
        add_world(home, "w.md", b"# W\n\n## Place\n| d6 | Result |\n|---|---|\n| 1-3 | A |\n| x | B |\n")


def test_a_namesake_is_never_replaced_unasked(home):
    other = THAW.replace("Old Ashka", "Young Ashka").encode()
    assert [add_world(home, "a.md", THAW.encode()).name for _ in range(2)] == [NAME, NAME]
    with pytest.raises(WouldReplace):
        add_world(home, "a.md", other)
    assert [add_world(home, "a.md", other, "both").name for _ in range(2)] == [f"{NAME} (2)"] * 2
    assert "Old Ashka" in rows(WorldShelf(home).find(NAME), "NPC Name")
    add_world(home, "a.md", other, "replace")
    assert "Young Ashka" in rows(WorldShelf(home).find(NAME), "NPC Name")
    assert len(WorldShelf(home).own_files()) == 2


def test_every_ready_world_passes_the_same_checks_and_cannot_be_removed(home):
    for world in WorldShelf(home).all():
        assert add_world(home, *world_file(home, world.name)).tables() == world.tables()
        with pytest.raises(Refusal, match="comes with rfyd"):
            remove_world(home, world.name)
    assert not WorldShelf(home).own_files()


@pytest.mark.parametrize("name", ["../../up", "CON", "..", "한양 1926", "𝒜" * 200])
def test_any_name_gives_a_safe_file(home, name):
    world = add_world(home, "w.md", f"# {name}\n## Genre\n- Noir".encode())
    (file,) = (path for path in home.parent.rglob("*") if path.is_file())
    assert file.parent == home / "worlds" and file.name.isascii()
    assert re.fullmatch(r"(?!con\.)[\w-]+\.md", world_file(home, world.name)[0])


def test_show_keeps_an_adventures_secrets(home):
    add_world(home, "w.md", f"{THAW}\n## Adventure: The Melt\n### Discoveries\n1. Orr did it.".encode())
    for options in ((), ("--json",)):
        shown = rfyd("worlds", "show", "thaw", *options).stdout
        assert "The Melt" in shown and "did it" not in shown


def test_pictures_reach_a_campaign_by_way_of_an_export(home, tmp_path):
    add_world(first := tmp_path / "first", "thaw.zip", illustrated())
    add_world(home, *world_file(first, NAME))
    assert WorldShelf(home).cover(NAME).data == GREEN
    assert "ends in .zip" in rfyd("worlds", "export", NAME, "-o", tmp_path / "thaw.md").stderr
    Campaign.create("Ice").play(f'/world from="{NAME}"')
    remove_world(home, NAME)
    assert page_pictures("Ice") == [RED, BLUE]
    assert not [path for path in (home / "worlds").rglob("*") if path.is_file()]


def test_a_photo_loses_its_metadata(home):
    (exif := Image.Exif())[0x010E] = "At my house"
    add_world(home, "thaw.zip", illustrated(saved(Image.new("RGB", (40, 30)), "JPEG", exif=exif)))
    cover = WorldShelf(home).cover(NAME)
    assert cover.type == "image/jpeg" and b"my house" not in cover.data


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (lambda: zipped({"w.md": THAW, "big": bytes(51 * 2**20)}), "at most 50 MB"),
        (lambda: zipped({"w.md": THAW} | {f"{n}.png": "" for n in range(500)}), "at most 500 files"),
        (lambda: zipped({"w.md": THAW}, zipfile.ZIP_BZIP2), "unusual method"),
        (lambda: zipped({"w.md": THAW})[:-30], "cut short"),
        (lambda: zipped({"a.md": THAW, "b.md": THAW}), "has a.md and b.md"),
        (lambda: zipped({"w.md": THAW + "x" * 500_000}), "500,000 characters"),
        (lambda: illustrated(b"<svg onload='alert(1)'/>"), "The cover, cover.jpg: That is not a PNG"),
        (lambda: illustrated(vast_png(10_000)), "10,000 × 10,000"),
    ],
)
def test_a_bad_zip_is_refused_with_its_cause(home, data, cause):
    with pytest.raises(Refusal, match=cause):
        add_world(home, "w.zip", data())
    assert not (home / "worlds").exists()


def test_a_world_made_from_a_campaign_plays_in_an_empty_library(home, tmp_path, monkeypatch):
    add_world(home, "thaw.zip", illustrated())
    (omens := tmp_path / "Omens.md").write_text(
        "## Omens\n\n| d2 | Result |\n|---|---|\n| 1 | Crows |\n| 2 | Smoke |\n"
    )
    assert rfyd_json("tables", "import", omens)["ok"]
    (tracks := tmp_path / "Tracks.md").write_text(
        "## Tracks\n\n| d2 | Result |\n|---|---|\n| 1 | Elk |\n| 2 | Wolf |\n"
    )
    assert rfyd_json("tables", "import", tracks)["ok"]
    campaign = Campaign.create("Ice")
    for line in (
        f'/world from="{NAME}" setting="The Dordogne"',
        "/assume Fire is owed",
        "/generator Piece A flint; A hide",
        "/generator Purpose Read the [[Tracks]]",
        "/rule oracle Omens",
        '/page Ford kind=place notes="Kind: of wet\n## Place\nDeep"',
        '/page Diary notes="Unchosen words"',
        "Journal words",
    ):
        campaign.play(line)
    assert rfyd_json("worlds", "make", "Mine", "--from", "Ice", "--page", "Hearth", "--page", "Ford")["ok"]
    file = tmp_path / "mine.zip"
    assert rfyd_json("worlds", "export", "Mine", "-o", file)["ok"]
    text = zipfile.ZipFile(file).read("mine.md").decode()
    assert "Unchosen" not in text and "Journal" not in text

    monkeypatch.setenv("RFYD_HOME", str(other := tmp_path / "other"))
    world = add_world(other, file.name, file.read_bytes())
    assert list(world.parts("Page")) == ["The Hearth Clan", "Ford"]
    assert [rows(world, each) for each in ("Setting", "Assumption", "Piece")] == [
        ["The Dordogne"],
        ["Fire is owed"],
        ["A flint", "A hide"],
    ]
    assert rows(world, "Tracks") == ["Elk", "Wolf"]
    (campaign := Campaign.create("New")).play("/world from=Mine")
    assert re.search("Crows|Smoke", str(campaign.play("/ask Is it safe?")))
    assert page_pictures("New") == [RED, BLUE]


def test_the_librarys_backup_holds_its_worlds(home, tmp_path, monkeypatch):
    add_world(home, "thaw.zip", illustrated())
    file = tmp_path / "all.zip"
    assert rfyd_json("backup", "--library", "-o", file)["worlds"] == 1
    monkeypatch.setenv("RFYD_HOME", str(other := tmp_path / "other"))
    add_world(other, "thaw.md", THAW.encode())
    assert [rfyd_json("restore", file)["worlds"] for _ in range(2)] == [1, 0]
    shelf = WorldShelf(other)
    assert (shelf.cover(NAME), shelf.cover(f"{NAME} (2)").data) == (None, GREEN)
