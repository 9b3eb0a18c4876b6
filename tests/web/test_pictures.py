"""Pictures: their routes, and what the browser does to one before it is stored."""

import io
import re
from hashlib import sha256

import httpx
from PIL import ExifTags, Image
from playwright.sync_api import expect

from rfyd import Campaign

HAND_OVER = """(node, [how, bytes]) => {
  const files = new DataTransfer();
  files.items.add(new File([new Uint8Array(bytes)], "image.png"));
  const options = {bubbles: true, cancelable: true, clipboardData: files, dataTransfer: files};
  node.dispatchEvent(how === "paste" ? new ClipboardEvent(how, options) : new DragEvent(how, options));
}"""


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def png(colour):
    return saved(Image.new("RGB", (40, 30), colour), "PNG")


def hand_over(locator, how, data):
    locator.evaluate(HAND_OVER, [how, list(data)])


def choose(screen, button, data):
    with screen.page.expect_file_chooser() as chooser:
        screen.tap(button, screen.top())
    chooser.value.set_files({"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": data})


def test_a_picture_is_served_for_ever_by_its_hash_and_anything_else_is_refused(client, tale):
    reply = client.post("/campaigns/Tale/pictures", content=png("red")).json()
    assert reply == {"ok": True, "picture": sha256(png("red")).hexdigest()}
    served = client.get(f"/campaigns/Tale/pictures/{reply['picture']}")
    assert (served.content, served.headers["content-type"]) == (png("red"), "image/png")
    assert "immutable" in served.headers["cache-control"] and served.headers["x-content-type-options"] == "nosniff"
    assert client.get(f"/campaigns/Tale/pictures/{'0' * 64}").status_code == 404

    svg = client.post("/campaigns/Tale/pictures", content=b"<svg/>", headers={"Content-Type": "image/png"})
    assert (svg.status_code, "not a PNG" in svg.json()["error"]) == (422, True)
    large = client.post("/campaigns/Tale/pictures", content=png("red") + bytes(10 * 2**20))
    assert (large.status_code, "10 MB" in large.json()["error"]) == (413, True)


def test_a_guest_gets_only_the_pictures_of_their_own_campaign(lan):
    Campaign.create("Secret")
    with (
        httpx.Client(base_url=lan.url, trust_env=False, timeout=30) as host,
        httpx.Client(base_url=lan.url, trust_env=False, timeout=30) as guest,
    ):
        host.get(lan.start)
        secret = host.post("/campaigns/Secret/pictures", content=png("red")).json()["picture"]
        shared = host.post("/campaigns/Tale/pictures", content=png("blue")).json()["picture"]
        Campaign.open("Tale").play(f"![](picture:{shared})")
        assert guest.get(f"/campaigns/Tale/pictures/{shared}").status_code == 403
        invitation = re.search(r'/join/[^"]+', host.get("/campaigns/Tale/invitation").text)[0]
        guest.post(invitation, json={"name": "Noor"})
        assert guest.get(f"/campaigns/Tale/pictures/{shared}").content == png("blue")
        assert guest.get(f"/campaigns/Tale/pictures/{secret}").status_code == 404
        assert guest.get(f"/campaigns/Secret/pictures/{secret}").status_code == 403
        assert guest.post("/campaigns/Secret/pictures", content=png("green")).status_code == 403


def test_a_photograph_is_scaled_turned_upright_and_loses_its_location_and_waits_as_a_draft(desk, tale, client):
    photo, exif = Image.new("RGB", (3000, 1500), "white"), Image.Exif()
    photo.paste("red", (0, 0, 500, 1500))  # the left edge, which is the top once it is turned
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitudeRef: "N", ExifTags.GPS.GPSLatitude: (59.0, 1.0, 2.0)}
    choose(desk, "Add a picture", saved(photo, "JPEG", exif=exif))
    desk.page.get_by_label("Caption").press_sequentially("The [old] *stair*")
    desk.write("/roll d6")  # a command leaves the picture where it is
    desk.reads("d6")
    desk.composer.fill("Up we went.")
    desk.page.reload()
    expect(desk.page.get_by_label("Caption")).to_have_value("The [old] *stair*")
    expect(desk.composer).to_have_value("Up we went.")
    assert desk.flaws() == []
    desk.composer.press("Enter")
    shown = desk.journal.get_by_role("img", name="The [old] *stair*")
    stored = Image.open(io.BytesIO(client.get(shown.get_attribute("src")).content))
    assert (stored.size, dict(stored.getexif())) == ((1200, 2400), {})
    assert stored.getpixel((600, 100))[1] < 20 < stored.getpixel((600, 2300))[1]
    expect(desk.page.locator("#composer img")).to_have_count(0)

    desk.journal.get_by_text("Up we went.").hover()
    desk.tap("Edit entry", desk.journal.locator("article").last)
    expect(desk.page.get_by_label("Text of entry")).to_have_value("Up we went.")
    desk.page.get_by_label("Caption").fill("The stair")
    desk.tap("Save")
    desk.journal.get_by_role("img", name="The stair").click()
    expect(desk.dialog.get_by_role("img", name="The stair")).to_be_visible()


def test_pictures_are_pasted_and_dropped_onto_the_story_a_page_and_a_sheet(desk, tale, client):
    frames = [Image.new("P", (8, 8), shade) for shade in (0, 1)]
    moving = saved(frames[0], "GIF", save_all=True, append_images=frames[1:])
    hand_over(desk.composer, "paste", b"<svg xmlns='http://www.w3.org/2000/svg'/>")
    expect(desk.page.get_by_role("alert").filter(has_text="not a PNG")).to_be_visible()
    hand_over(desk.composer, "paste", moving)
    desk.composer.press("Enter")  # at once: it waits for the picture
    assert client.get(desk.journal.get_by_role("img").get_attribute("src")).content == moving

    tale.play("/npc Vane notes=Tall")
    desk.tap("Vane", desk.page.locator("#lore"))
    hand_over(desk.page.locator("#page h2"), "drop", png("red"))
    desk.fill("Picture's caption", "In uniform")
    hand_over(desk.dialog.get_by_label("Notes"), "paste", png("blue"))
    desk.fill("Caption", "His ship")
    assert desk.flaws() == []
    desk.tap("Save the page")
    for caption in ("In uniform", "His ship"):
        expect(desk.page.locator("#page").get_by_role("img", name=caption)).to_be_visible()
    expect(desk.page.locator("#page .prose")).to_contain_text("Tall")

    desk.opens("Ada's sheet", "Ada")
    choose(desk, "Choose a picture", png("green"))
    desk.tap("Save the portrait")
    expect(desk.page.locator("#party .portrait")).to_have_js_property("naturalWidth", 40)
