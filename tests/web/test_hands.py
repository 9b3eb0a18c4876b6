"""Keys and clicks do what the hand meant: at a person's speed, and with the mouse left where it was."""

from playwright.sync_api import expect
from screens import PHONE


def centre(control):
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def shows(screen, revision):
    expect(screen.page.locator("#history")).to_have_attribute("data-revision", str(revision))


def test_after_any_roll_typing_is_writing_and_the_page_is_fetched_once(desk, tale):
    keys, fetched = desk.page.keyboard, []
    tale.play("It begins.")
    shows(desk, 3)
    desk.page.on("request", lambda request: "held=" in request.url and fetched.append(request.url))
    desk.page.mouse.click(*centre(desk.button("Even")))
    keys.type("so you look around", delay=30)
    shows(desk, 4)
    expect(desk.composer).to_have_value("so you look around")
    assert len(fetched) == 1

    desk.opens("DEX", "Ada is tested")
    desk.tap("Roll", desk.dialog)
    keys.type(", slowly", delay=30)
    shows(desk, 5)
    keys.press("Escape")
    keys.type("o, so", delay=30)
    shows(desk, 6)
    expect(desk.composer).to_have_value("so you look around, slowly, so")

    desk.composer.dispatch_event("keydown", {"key": "Enter", "keyCode": 229, "bubbles": True})  # Safari's IME
    expect(desk.composer).to_have_value("so you look around, slowly, so")
    assert tale.state()["revision"] == 6


def test_late_news_of_a_move_on_screen_fetches_nothing(server, tale, new_screen):
    desk = new_screen(server.url)
    desk.page.add_init_script("window.EventSource = function () { return window.stream = new EventTarget() }")
    desk.page.goto("/campaigns/Tale")
    fetches_after = """async revision => {
      const [real, urls] = [fetch, []];
      window.fetch = (url, options) => urls.push(url) && real(url, options);
      stream.dispatchEvent(new MessageEvent("message", {data: revision}));
      await new Promise(resolve => setTimeout(resolve));
      window.fetch = real;
      return urls.length;
    }"""
    assert [desk.page.evaluate(fetches_after, revision) for revision in ("1", "2", "10")] == [0, 0, 1]


def test_undo_and_attack_stay_under_the_mouse(desk, tale):
    for line in ("A.", "A much longer line than the last.", "/ask", "B.", "/roll d6"):
        tale.play(line)
    shows(desk, 7)
    undo = desk.button("Undo").bounding_box()
    for count in range(1, 6):
        desk.page.mouse.move(undo["x"] + undo["width"] - 4, undo["y"] + 20)
        desk.page.mouse.down(click_count=count)
        desk.page.mouse.up(click_count=count)
    shows(desk, 12)
    assert (desk.button("Undo").bounding_box()["x"], len(tale.journal())) == (undo["x"], 2)

    for line in ("/set max_hp=90 hp=90", "/monster Rat hp=90", "/monster Wolf hp=90"):
        tale.play(line)
    shows(desk, 15)
    desk.tap("Wolf", desk.page.locator("#fight"))
    attack = desk.button("Attack", desk.page.get_by_role("group", name="Ada against Wolf"))
    place = centre(attack)
    for revision in (16, 17):
        desk.page.mouse.click(*place, delay=450)
        shows(desk, revision)
        assert abs(centre(attack)[1] - place[1]) < 3
    desk.page.keyboard.press("Escape")
    desk.page.keyboard.press("a")
    shows(desk, 18)
    assert ["Wolf" in entry["text"] for entry in tale.journal()[-3:]] == [True] * 3


def test_an_ideas_die_stays_put_while_its_box_grows(desk):
    desk.page.route("**/idea?*", lambda route: route.fulfill(json={"text": "A very long idea. " * 30, "armor": ""}))
    desk.opens("Change this scene", "scene")
    die = desk.button("Roll an idea for Location")
    place = centre(die)
    desk.page.mouse.click(*place)
    expect(desk.dialog.get_by_label("Location", exact=True)).to_have_value("A very long idea. " * 30)
    assert centre(die) == place


def test_an_attacks_edge_is_on_its_button_and_ends_with_the_fight(client, tale):
    def moves():
        return client.get("/campaigns/Tale").text

    for line in (
        "/monster Rat hp=9",
        "/monster Bat hp=1",
        "/attack Ada Bat edge=advantage mod=2 with=hands dice=15,15,4",
    ):
        tale.play(line)
    assert "advantage, +2, bare hands" in moves()
    tale.play("/harm Rat 9")
    tale.play("/monster Wolf")
    assert "bare hands</small>" not in moves() and '"edge": []' in moves()


def test_real_dice_take_faces_as_people_type_them(desk, tale):
    tale.play("/supply Torches die=d4")
    keys, prompt = desk.page.keyboard, desk.page.locator("#question")
    desk.switch("Real dice")
    desk.composer.fill("Not yet to be sent")
    desk.tap("Use Torches")
    expect(prompt).to_be_visible()
    keys.type("2")
    expect(desk.button("Restock Torches")).to_be_visible()
    keys.press("Enter")
    expect(desk.composer).to_have_value("Not yet to be sent")

    for line, typed, total in (("2d20", ["1", "2", "Tab", "5"], 17), ("4d6", list("6 5 4 3"), 18)):
        desk.write(f"/roll {line}")
        expect(prompt).to_contain_text(f"Roll {line}")
        for key in typed:
            keys.press(key, delay=30)
        desk.reads(f"Total {total}")
    assert tale.state()["revision"] == 6

    desk.write("/hero Bo")
    expect(prompt.locator(".column")).to_have_text(["STR", "DEX", "CON", "INT", "WIS", "CHA"])
    keys.insert_text("6 6 6, 1 2 3")
    expect(prompt.get_by_label("DEX, die 3 of 3")).to_have_value("3")
    expect(prompt.get_by_label("CON, die 1 of 3")).to_be_focused()


def test_enter_moves_on_in_a_conflicts_set_up_and_tells_a_sentence(desk, tale):
    keys = desk.page.keyboard
    desk.opens("Menu", "")
    desk.opens("Search", "Search", desk.dialog)
    keys.type("lamp")
    desk.tap("Close", desk.dialog)  # its search is still to start, and must not throw
    desk.opens("Conflict", "What will it cost")
    keys.type(" tonight\n")
    expect(desk.dialog.get_by_label("Method")).to_be_focused()
    desk.tap("Close", desk.dialog)
    tale.play("/conflict dice=6,5")
    desk.tap("Tell how it goes")
    keys.type("The sentry")  # at once, before its box is there
    expect(desk.page.locator("#sentence")).to_have_value("The sentry")
    keys.type(" sleeps.\nThe door")
    desk.reads("The sentry sleeps.")
    expect(desk.page.locator("#sentence")).to_have_value("The door")


def test_a_phone_keeps_its_keyboard_down_and_what_waits_in_view(server, tale, new_screen):
    phone = new_screen(server.url, PHONE)
    phone.page.add_init_script("CSS.supports = () => false")  # as in Safari, which has no field-sizing
    phone.page.goto("/campaigns/Tale")
    phone.button("Even").tap()
    phone.reads("Oracle")
    expect(phone.composer).not_to_be_focused()
    phone.composer.evaluate("box => box.style.fieldSizing = 'fixed'")
    low = phone.composer.bounding_box()["height"]
    phone.composer.press_sequentially("One.\n\nTwo.")
    expect(phone.composer).to_have_value("One.\n\nTwo.")
    assert phone.composer.bounding_box()["height"] > low + 30
    phone.tap("Send")
    phone.write("/end " + "A long Sequel. " * 60)
    expect(phone.button("Set the scene")).to_be_in_viewport(ratio=1)
    phone.write("/ally Pip")
    phone.write("/conflict dice=5,3,2")
    expect(phone.button("Retreat")).to_be_in_viewport(ratio=1)
