"""The served app in Firefox and WebKit, with real clicks and keys. `scripts/test-platforms firefox webkit` runs it."""

import base64

import pytest
import webdriver

ENTER = "\ue007"
FIND = """const top = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
const shown = [...top.querySelectorAll(args[0])].filter(each => each.offsetWidth && !each.disabled);
return !("loading" in document.documentElement.dataset) && shown.find(each => each.textContent.includes(args[1]))"""
INDENTS = """const paragraph = document.querySelector(".drop-cap p"), range = new Range();
range.selectNodeContents(paragraph);
range.setStart(paragraph.firstChild, 1);
const lines = [...range.getClientRects()].filter(box => box.width > 100);
return lines.map(box => box.left - paragraph.getBoundingClientRect().left)"""


class Player:
    def __init__(self, session, pictures):
        self.session, self.pictures, self.run = session, pictures, session.run

    def _element(self, selector, words=""):
        [found] = self.session.wait_for(FIND, selector, words).values()
        return f"/element/{found}"

    def click(self, words, selector="a, button"):
        self.session.call("POST", f"{self._element(selector, words)}/click")

    def type(self, keys, selector="#story"):
        self.session.call("POST", f"{self._element(selector)}/value", text=keys)

    def reads(self, words, selector="#journal"):
        self.session.wait_for("return document.querySelector(args[0]).textContent.includes(args[1])", selector, words)

    def play(self, line, result):
        self.type(line + ENTER)
        self.reads(result)

    def photograph(self, name):
        (self.pictures / f"{name}.png").write_bytes(base64.b64decode(self.session.call("GET", "/screenshot")))


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def session(request):
    with webdriver.browser(request.param) as started:
        print(request.param, started.version)
        started.call("POST", "/window/rect", width=1280, height=900)
        yield started


@pytest.fixture
def player(session, server, tale, tmp_path):
    session.goto(server.start)
    session.goto(f"{server.url}/campaigns/Tale")
    yield (made := Player(session, tmp_path))
    made.photograph("end")
    session.goto("about:blank")  # or its event stream would outlast the server


def test_the_story_has_a_drop_cap_and_its_box_grows_and_keeps_a_draft(player, tale):
    tale.play("The stair winds up into the dark, and the wind follows. " * 6)
    player.reads("the wind follows")
    first, second, third, *_ = player.run(INDENTS)
    assert first > 15 and second > 15 and third < 2

    height = "return document.querySelector('#story').offsetHeight"
    player.type("Rain")
    empty = player.run(height)
    player.type(" on the pier." * 14)
    assert player.run(height) > empty
    player.photograph("story")
    player.session.call("POST", "/refresh")
    player.session.wait_for("return document.querySelector('#story').value.startsWith('Rain on the pier.')")
    player.play("", "Rain on the pier.")
    assert tale.journal()[-1]["story"] == "Rain" + " on the pier." * 14


def test_a_roll_from_its_dialog_is_undone_and_a_conflict_is_played(player, tale):
    player.click("Test", "#moves button")
    player.reads("%", "#dialog")
    assert player.run("return getComputedStyle(document.querySelector('#dialog')).backgroundColor").startswith("rgb(")
    player.photograph("dialog")
    player.click("Roll", "button.primary")
    player.reads("Ada tests")
    player.click("Undo")
    player.session.wait_for("return !document.querySelector('#journal').textContent.includes('Ada tests')")

    player.type("/conflict danger=high difficulty=hard dice=2,1,1" + ENTER)
    player.click("Pay the price")
    player.click("Ada", "#board button")
    player.session.wait_for("return document.querySelector('#history').textContent.includes('Ada')")
    player.photograph("conflict")
    assert tale.state()["conflict"]["costly"] == [1, 1]


def test_a_quick_start_makes_a_hero_and_the_other_pages_open(player, server):
    player.session.goto(server.url)
    player.click("Quick start")
    player.play("The first line.", "The first line.")
    for path, words in (("/tables", "Weather"), ("/rules", "conflict"), ("/lab", "%")):
        player.session.goto(server.url + path)
        player.reads(words, "html:not([data-loading]) main")


def test_an_export_reaches_the_disk(player, tale):
    tale.play("The stair winds up.")
    player.click("", "[data-dialog=menu]")
    player.click("Save or open a file")
    player.click("Export")
    player.click("Markdown", "button")
    assert "The stair winds up." in player.session.downloaded("Tale.md").decode()
