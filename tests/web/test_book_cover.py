"""Choosing the book's cover in the export dialog."""

import re
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect


def cover_of(screen):
    with screen.page.expect_download() as saved:
        screen.dialog.locator("button[value=html]").click()
    return re.findall(r'<header.*?<img src="([^"]+)".*?</header>', Path(saved.value.path()).read_text("utf-8"), re.S)


def test_a_cover_is_one_of_the_pictures_or_a_file(screen, tale, tmp_path):
    for name in ("kept.gif", "undone.png", "own.jpg"):
        Image.new("RGB", (30, 20), "red").save(tmp_path / name)
    (tmp_path / "words.png").write_text("words")
    tale.attach(tmp_path / "kept.gif", page="Ada")
    tale.attach(tmp_path / "undone.png")
    tale.play("/undo")
    screen.page.goto("/")
    screen.opens("Manage Tale", "Tale")
    screen.tap("Save or open a file", screen.dialog)
    screen.tap("Export and print", screen.dialog)
    screen.page.get_by_text("The book’s cover").click()
    choice, file = screen.dialog.locator("[name=cover]"), screen.dialog.locator("[data-cover-for]")
    expect(choice.locator("option")).to_have_text(["The emblem", "Ada"])
    assert cover_of(screen) == []
    choice.select_option(label="Ada")
    assert cover_of(screen)[0].startswith("data:image/gif")
    file.set_input_files(tmp_path / "words.png")
    expect(screen.dialog.locator(".refusal")).to_contain_text("not a PNG")
    file.set_input_files(tmp_path / "own.jpg")
    expect(choice.locator("option:checked")).to_have_text("own.jpg")
    assert cover_of(screen)[0].startswith("data:image/jpeg")
    assert screen.flaws() == []


def test_a_request_cannot_name_a_file_or_a_withdrawn_picture(client, tale, tmp_path):
    Image.new("RGB", (30, 20), "red").save(file := tmp_path / "red.png")
    tale.attach(file)
    with tale._ledger.view() as view:
        (hash,) = view.pictures.hashes()
    tale.play("/undo")
    for cover in (str(file), hash):
        reply = client.get("/campaigns/Tale/export", params={"format": "html", "cover": cover})
        assert reply.status_code == 422 and "Choose another cover" in reply.text
