"""A picture from a shell or from Python: what is left out of it, and what is refused."""

import io
import sqlite3
from contextlib import closing

import pytest
from PIL import ExifTags, Image, PngImagePlugin
from sample_pictures import plain, saved, vast_png

from rfyd import Campaign, Refusal
from rfyd.attaching import store_picture
from rfyd.campaign.story.pictures.picture_checks import checked_picture


def stored(campaign):
    with closing(sqlite3.connect(campaign.path)) as file:
        return [data for (data,) in file.execute("SELECT data FROM pictures")]


@pytest.fixture
def attached(tmp_path):
    def attach(data):
        (tmp_path / "picture").write_bytes(data)
        (campaign := Campaign.create("Tale")).attach(tmp_path / "picture")
        return stored(campaign)[0]

    return attach


@pytest.mark.parametrize("kind", ["JPEG", "MPO", "PNG", "WEBP"])
def test_a_photograph_is_turned_upright_and_loses_its_metadata(attached, kind):
    photo, exif, text = Image.new("RGB", (300, 150), "white"), Image.Exif(), PngImagePlugin.PngInfo()
    photo.paste("red", (0, 0, 50, 150))  # the left edge, which is the top once it is turned
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSMapDatum: "SECRET", ExifTags.GPS.GPSLatitude: (59.0, 1.0, 2.0)}
    text.add_text("Place", "SECRET")
    more = {"save_all": True, "append_images": [photo]} if kind == "MPO" else {}
    data = attached(saved(photo, kind, exif=exif, xmp=b"SECRET", comment="SECRET", pnginfo=text, **more) + b"SECRET")
    image = Image.open(io.BytesIO(data))
    assert (b"SECRET" in data, dict(image.getexif()), image.size) == (False, {}, (150, 300))
    assert image.getpixel((75, 10))[1] < 30 < image.getpixel((75, 290))[1]


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP"])
def test_an_animation_still_moves(attached, kind):
    first, second = (Image.new("RGB", (8, 8), colour) for colour in ("red", "blue"))
    data = attached(saved(first, kind, save_all=True, append_images=[second], duration=70, loop=3, comment="SECRET"))
    (image := Image.open(io.BytesIO(data))).seek(1)
    assert image.convert("RGB").getpixel((4, 4))[2] > 240
    assert (b"SECRET" in data, image.info["duration"], image.info["loop"]) == (False, 70, 3)


def test_what_is_see_through_stays_so(attached):
    data = attached(saved(Image.new("P", (8, 8), 0), "PNG", transparency=0))
    assert Image.open(io.BytesIO(data)).convert("RGBA").getpixel((0, 0))[3] == 0


UNUSABLE = {
    "vast": (vast_png, "30,000 × 30,000"),
    "three-byte JPEG": (lambda: b"\xff\xd8\xff", "cut short"),
    "six-byte GIF": (lambda: b"GIF89a", "cut short"),
    "wide JPEG": (lambda: saved(Image.new("L", (20_001, 2)), "JPEG", progressive=True), "20,001 × 2 "),
    "tall GIF": (lambda: saved(Image.new("L", (2, 20_001)), "GIF"), "2 × 20,001"),
}


@pytest.mark.parametrize(("make", "cause"), UNUSABLE.values(), ids=UNUSABLE)
def test_an_unusable_picture_is_refused_as_a_file_and_as_an_upload(tmp_path, make, cause):
    campaign = Campaign.create("Tale")
    (tmp_path / "picture").write_bytes(data := make())
    for add in (lambda: campaign.attach(tmp_path / "picture"), lambda: store_picture(campaign._ledger, data)):
        with pytest.raises(Refusal, match=cause):
            add()
    assert stored(campaign) == []


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "GIF"])
def test_a_picture_is_refused_wherever_it_is_cut(kind):
    whole = plain("red", kind)
    assert checked_picture(whole).type == f"image/{kind.lower()}"
    for length in range(len(whole) - 4):
        with pytest.raises(Refusal):
            checked_picture(whole[:length])


def test_such_pictures_from_an_earlier_release_still_restore_and_merge(tmp_path):
    ours, old = Campaign.create("Tale"), [b"\xff\xd8\xff", b"GIF89a"]
    theirs = Campaign.restore(ours.backup())
    for data in old:
        with theirs._ledger.writing() as view:
            hash = view.pictures.add(data)
        theirs.play(f"![](picture:{hash})")
    ours.merge(theirs.path)
    assert sorted(stored(ours)) == sorted(stored(Campaign.restore(theirs.backup()))) == sorted(old)
