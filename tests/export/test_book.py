"""The book's map, Parts and cover, and what it leaves out."""

import io
import re
from base64 import b64decode
from html import unescape

import pytest
from PIL import Image

from rfyd import Refusal
from rfyd.cli.export import export_command
from rfyd.export import covers

PLACES = ("/scene location=Quay", "/place Quay", "/place Tower", "/path Quay Tower", "/go Quay")


def picture_file(folder, colour):
    Image.new("RGB", (30, 20), colour).save(path := folder / f"{colour}.png")
    return path


def cover_colour(book):
    found = re.search(r'<header.*?<img src="data:image/png;base64,([^"]+)".*?</header>', book, re.DOTALL)
    return Image.open(io.BytesIO(b64decode(found[1]))).convert("RGB").getpixel((0, 0))


def spots(book):
    found = re.findall(r'aria-label="([^"]+)" transform="translate\((-?\d+) (-?\d+)\)"', book)
    return {unescape(name): (int(x), int(y)) for name, x, y in found}


def on_offer(campaign):
    with campaign._ledger.view() as view:
        return list(covers.offered(view).values())


def test_the_map_has_each_place_where_it_was_put(played):
    book = played(*PLACES, "/put Quay x=100 y=200", "/put Tower x=400 y=200").export("html")
    assert spots(book) == {"Quay": (100, 200), "Tower": (400, 200)}
    assert re.findall(r'<path d="(M100 .*?)"', book) == ["M100 200Q250 140 400 200"]


def test_the_map_of_an_extract_gives_away_nothing_later(played):
    first = (*PLACES, "/put Quay x=100 y=200", "/put Tower x=400 y=200")
    campaign = played(
        *first, "/end", "/scene location=Later", "/place Crypt", "/path Quay Crypt", "/put Tower x=900 y=900"
    )
    book = campaign.export("html", scenes=1)
    assert spots(book) == {"Quay": (100, 200), "Tower": (400, 200)} and "Crypt" not in book


def test_one_place_makes_no_map(played):
    assert "The map" not in played("/place Quay").export("html")


def test_a_name_on_the_map_is_text(played):
    book = played(*PLACES, "/place </svg><b>x").export("html")
    assert "</svg><b>x" in spots(book) and "<b>x" not in book


@pytest.mark.parametrize("detail", ["story", "play", "all"])
def test_the_setting_up_is_left_out(played, detail):
    book = played("/quickstart", "Rain.").export("html", detail=detail)
    assert "Rain." in book and "Setting up" not in book and "enters the story" not in book


@pytest.mark.parametrize("detail", ["play", "all"])
def test_a_question_before_any_scene_is_kept(played, detail):
    assert "Is it locked?" in played("/npc Vane", "/ask Is it locked?").export("html", detail=detail)


def test_bookkeeping_has_no_marks(played):
    lines = (
        "/scene location=Quay",
        '/npc Vane notes="**Wants** gold"',
        '/thread Debt notes="**Due** soon"',
        "/nextroom",
    )
    book = played(*lines).export("html", detail="all")
    assert "Wants gold" in book and "Due soon" in book and "**" not in book


def test_a_cover_is_named_by_its_page_or_is_a_file(played, tmp_path):
    campaign = played(*PLACES)
    campaign.attach(picture_file(tmp_path, "red"), page="Tower")
    assert cover_colour(campaign.export("html", cover="tower")) == (255, 0, 0)
    blue = picture_file(tmp_path, "blue")
    assert cover_colour(campaign.export("html", cover=blue)) == (0, 0, 255)
    arguments = ["Tale", "-o", str(tmp_path / "book.html"), "--cover", str(blue)]
    export_command.main(arguments, standalone_mode=False)
    assert cover_colour((tmp_path / "book.html").read_text("utf-8")) == (0, 0, 255)
    with campaign._ledger.view() as view:
        assert len(view.pictures.hashes()) == 1


@pytest.mark.parametrize("page", ["", "Tower"])
@pytest.mark.parametrize("undone", [True, False])
def test_a_withdrawn_picture_is_never_a_cover(played, tmp_path, page, undone):
    campaign = played(*PLACES)
    campaign.attach(picture_file(tmp_path, "red"), page=page)
    (name,) = on_offer(campaign)
    campaign.play("/undo" if undone else '/place Tower picture=""' if page else f"/delete {name.split()[-1]}")
    assert on_offer(campaign) == []
    with pytest.raises(Refusal, match="no picture of the campaign"):
        campaign.export("html", cover=name)


def test_a_cover_that_cannot_be_used_is_refused(played, tmp_path):
    campaign = played()
    (words := tmp_path / "words.png").write_text("<svg/>")
    with pytest.raises(Refusal, match="not a PNG"):
        campaign.export("html", cover=words)
    with pytest.raises(Refusal, match="for the book"):
        campaign.export("markdown", cover=picture_file(tmp_path, "red"))
