"""Remakes the pictures in docs/pictures/ from the example campaign: `.venv/bin/python scripts/screenshot.py`.

Name some pictures, as in `scripts/screenshot.py test fight`, to remake only those.
"""

import io
import os
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from environment import ROOT
from PIL import Image
from playwright.sync_api import Locator, Page, sync_playwright

from rfyd.campaign.library.folder import Library
from rfyd.export.example import NAME, play_example

sys.path.append(str(ROOT / "tests"))
from screens import launch
from server import serve_in_thread

FOLDER = ROOT / "docs" / "pictures"
LAPTOP = {"viewport": {"width": 1280, "height": 800}}
TALL = {"viewport": {"width": 1440, "height": 1000}}
PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True, "is_mobile": True}

# Sets up a picture on the play screen, and returns the part to photograph.
Pose = Callable[[Page], Page | Locator]


def library(page: Page) -> Page:
    page.get_by_role("link", name="Library").click()
    page.get_by_role("button", name="Quick start").wait_for()
    return page


def as_it_is(page: Page) -> Page:
    return page


def tick(page: Page, *choices: str) -> Locator:
    """Make some choices in the open dialog, and return it."""
    dialog = page.locator("#dialog")
    for name in choices:
        dialog.get_by_role("radio", name=name).or_(dialog.get_by_role("checkbox", name=name)).first.check()
    return dialog


def ability_test(page: Page) -> Locator:
    page.get_by_text("Abilities and supplies").first.click()
    page.get_by_role("button", name="DEX").first.click()
    return tick(page, "Hard", "Hard-hat diver")


def fight(page: Page) -> Locator:
    return page.locator("#fight")


def conflict_forecast(page: Page) -> Locator:
    page.get_by_role("button", name="Conflict", exact=True).click()
    return tick(page, "Hard", "High", "Gelignite")


def conflict_choice(page: Page) -> Locator:
    return page.locator("#board")


def narrating(page: Page) -> Page:
    page.get_by_role("button", name="Costly 3").click()
    page.locator(".bearers").wait_for()
    page.locator("#sentence").fill("I was on my knees among the lashings when Thrale shot me,")
    return page


def lab(page: Page) -> Page:
    page.goto(page.url.partition("/campaigns/")[0] + "/lab")
    return page


def open_page(page: Page) -> Page:
    page.get_by_text("Threads, notebook and map").click()
    page.get_by_role("button", name="All pages").click()
    page.locator("#dialog").get_by_role("button", name="Hallow Sound").click()
    return page


def drawn_map(page: Page) -> Page:
    page.get_by_text("Threads, notebook and map").click()
    page.get_by_role("button", name="Map", exact=True).click()
    for rooms in (1, 2):
        page.get_by_label("Kind of place to explore").select_option("indoors")
        page.get_by_role("button", name="Next room").click()
        page.locator(".map-path").nth(2 + rooms).wait_for()
        page.wait_for_timeout(500)  # or the next click counts as a double tap
    return page


# Each picture's screen and pose, and the start of the first line of the example that has not been played.
PICTURES: dict[str, tuple[dict, Pose, str]] = {
    "library": (LAPTOP, library, "/end I came up"),
    "scene": (LAPTOP, as_it_is, "/test Nan dex"),
    "phone": (PHONE, as_it_is, "/test Nan dex"),
    "page": (TALL, open_page, "/test Nan dex"),
    "map": (TALL, drawn_map, "/end I came up"),
    "test": (TALL, ability_test, "/test Nan dex"),
    "fight": (LAPTOP, fight, "/attack"),
    "lab": (LAPTOP, lab, "/attack"),
    "forecast": (TALL, conflict_forecast, "/conflict"),
    "stay-or-retreat": (TALL, conflict_choice, "/narrate"),
    "play": (TALL, narrating, "/narrate 3"),
}


def save_small(png: bytes, path: Path) -> None:
    """A palette makes the file less than half the size."""
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE).save(path, optimize=True)


def main(names: list[str]) -> None:
    if unknown := set(names) - set(PICTURES):
        sys.exit(f"No picture is called {min(unknown)}. There are: {', '.join(PICTURES)}.")
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for name in names or PICTURES:
            screen, pose, stop_before = PICTURES[name]
            with TemporaryDirectory() as home:
                os.environ["RFYD_HOME"] = home
                play_example(Library().vacant(NAME), stop_before)
                with serve_in_thread(home) as server, browser.new_page(reduced_motion="reduce", **screen) as page:
                    page.set_default_timeout(120_000)
                    server.admit(page.context)
                    page.goto(f"{server.url}/campaigns/{NAME}")
                    for recap in page.get_by_role("button", name="Put the recap away").all():
                        recap.click()
                    subject = pose(page)
                    page.mouse.move(0, 0)
                    page.wait_for_timeout(1500)  # for the typefaces, the tables and the odds
                    path = FOLDER / f"{name}.png"
                    save_small(subject.screenshot(), path)
            print(f"Wrote {path.relative_to(ROOT)} ({path.stat().st_size // 1000} kB)")


if __name__ == "__main__":
    main(sys.argv[1:])
