"""The drawn map and the pins on a picture."""

import io
import random
import re
from contextlib import suppress
from itertools import combinations

import pytest
from PIL import Image
from playwright.sync_api import expect
from screens import PHONE

from rfyd import commands as c
from rfyd.errors import Refusal


def spots(client):
    """Each place's position in the drawing, by its name."""
    html = client.get("/campaigns/Tale?page=map").text
    markers = re.findall(r'data-name="([^"]+)" data-x="(-?\d+)" data-y="(-?\d+)"', html)
    return {name: (int(x), int(y)) for name, x, y in markers}


def test_nothing_that_happens_later_moves_a_place_that_has_a_path(client, tale):
    chance = random.Random(3)
    tale.play("/nextroom indoors")
    tale.play("/nextroom indoors")
    before = spots(client)
    for step in range(1, 30):
        place = chance.choice(sorted(before))
        with suppress(Refusal):  # the party may be there already
            tale.play(c.Go(place))
        tale.play("/nextroom indoors")
        if step % 5 == 0:
            before[place] = (2000 + 150 * step, 0)
            tale.play(c.Put(place, *before[place]))
        elif step % 7 == 0:
            del before[place]
            tale.play(c.Forget(page=place))
        now = spots(client)
        assert {name: now[name] for name in before} == before
        before = now


def test_places_keep_clear_of_each_other_and_a_first_path_brings_one_next_to_the_other(client, tale):
    for number in range(30):
        tale.play(c.Place(f"Hall {number}"))
    tale.play(c.Put("Hall 0", 1530, -470))
    for number in range(1, 12):
        tale.play(c.Path("Hall 0", f"Hall {number}"))
    found = spots(client)
    assert len(found) == 30
    assert all(abs(x - u) >= 110 or abs(y - v) >= 85 for (x, y), (u, v) in combinations(found.values(), 2))
    assert abs(found["Hall 1"][0] - 1530) + abs(found["Hall 1"][1] + 470) < 260


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(screen, locator, across, down):
    locator.scroll_into_view_if_needed()
    x, y = centre(locator)
    steps = [(x + across * part / 4, y + down * part / 4) for part in range(5)]
    if not screen.phone:
        screen.page.mouse.move(x, y)
        screen.page.mouse.down()
        screen.page.mouse.move(*steps[-1], steps=4)
        screen.page.mouse.up()
        return
    touch = screen.context.new_cdp_session(screen.page)
    for at, (x, y) in enumerate(steps):
        kind = "touchMove" if at else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_the_map_is_explored_and_rearranged_by_mouse_or_finger_and_follows_a_friend(screen, tale, client):
    for line in ("/place Gate", "/place Yard", "/path Gate Yard a muddy lane", "/go Gate"):
        tale.play(line)
    page, panel = screen.page, screen.page.locator("#page")
    page.goto("/campaigns/Tale")
    screen.panel("pages")
    screen.tap("Map")
    expect(panel.locator(".marker.here")).to_have_text("Gate")
    before = spots(client)

    drag(screen, panel.locator("[data-name=Yard] .spot"), 70, -30)
    expect(page.locator("#history")).to_contain_text("Yard is put on the map")
    after = spots(client)
    assert after["Gate"] == before["Gate"]
    assert 60 <= after["Yard"][0] - before["Yard"][0] <= 110 and -60 <= after["Yard"][1] - before["Yard"][1] <= -20
    expect(panel.get_by_role("heading", name="The map")).to_be_attached()  # the drag was no tap

    screen.tap("Go to Yard", panel)
    expect(panel.locator(".marker.here")).to_have_text("Yard")
    panel.get_by_label("Kind of place to explore").select_option("wilds")
    screen.tap("Next room", panel)
    expect(panel.locator(".marker.visited")).to_have_count(3)
    expect(panel.locator("#map-here")).to_contain_text("in the wilds")
    panel.get_by_label("Kind of place to explore").select_option("town")
    screen.tap("Next room", panel)
    expect(panel.locator("#map-here")).to_contain_text("in town")
    tale.play("/place Well")
    expect(panel.locator('.marker:not(.visited)[data-name="Well"]')).to_have_text("Well")
    panel.get_by_text("Every place, as a list").click()
    expect(panel.locator("#map-list")).to_contain_text("Visited. Paths to Yard.")
    assert screen.flaws() == []

    paths = panel.locator(".map-path").count()
    panel.locator("[data-name=Well] .spot").click()
    screen.opens("Add a path from Well", "A new path")
    screen.dialog.get_by_label("To", exact=True).press_sequentially("ga")
    screen.dialog.get_by_role("option", name="Gate").click()
    screen.tap("Join them")
    expect(panel.locator("#page-paths")).to_contain_text("Gate")
    screen.tap("Back", panel)
    expect(panel.locator(".map-path:visible")).to_have_count(paths + 1)


def test_a_tap_on_a_picture_puts_a_pin_there(server, new_screen, tale, client):
    Image.new("RGB", (800, 400), "tan").save(chart := io.BytesIO(), "PNG")
    picture = client.post("/campaigns/Tale/pictures", content=chart.getvalue()).json()["picture"]
    tale.play(c.Place("Coast", picture=picture, pin=True))
    screen = new_screen(server.url, PHONE)
    screen.page.goto("/campaigns/Tale")
    screen.panel("pages")
    screen.tap("Coast")
    image, pin = screen.page.locator(".pictured img"), screen.page.locator(".pictured .spot")
    expect(image).to_have_js_property("naturalWidth", 800)
    box = image.bounding_box()
    screen.page.touchscreen.tap(box["x"] + box["width"] / 4, box["y"] + box["height"] / 2)
    screen.fill("What is here?", "Gull Rock")
    assert screen.flaws() == []
    screen.tap("Put it there")
    expect(screen.page.locator("#page-pins")).to_contain_text("Gull Rock")
    box = image.bounding_box()
    assert centre(pin) == pytest.approx((box["x"] + box["width"] / 4, box["y"] + box["height"] / 2), abs=2)
    drag(screen, pin, box["width"] / 2, 0)
    expect(screen.page.locator("#history")).to_contain_text("Gull Rock is put on the map")
    assert int(screen.page.locator(".pictured .marker").get_attribute("data-x")) == pytest.approx(750, abs=10)
    assert "In: Coast" in tale.play("/look Gull Rock")["text"]
    assert screen.flaws() == []
