"""A player who never types a command can still make every move.

The test walks from the play screen through every dialog, as the page's script would, fills in each control that it
finds, and sends it. It reads HTML only: what a style sheet hides, and the script itself, are for the browser tests.
"""

import json
import shutil
from html.parser import HTMLParser
from itertools import count
from urllib.parse import urlencode
from xml.etree.ElementTree import Element, SubElement

import httpx
from another_copy import join_another_copy
from server import serve_in_thread

from rfyd import Campaign, commands
from rfyd.engine.state import ABILITIES

ADA = "/hero Ada tags=Climber items=Rope dice=5,5,5,4,4,5,3,3,3,3,3,4,2,3,3,4,4,4,3"
# The campaign is walked again after each group of lines. A move that needs another moment of play gets one here.
MOMENTS = (
    (),
    (ADA, "/ally Pip", "/supply Ada Oil", "/harm Ada 1", "/roll d6", "/undo"),
    ("/use Ada Oil dice=1", "/scene", "Rain.", "/test Ada dex dice=9", "/thread Why? clock=4", "/monster Ghoul"),
    ("/forget monster=Ghoul", "/conflict difficulty=hard danger=high spend=Smoke dice=6,6,3,2,1"),
    ("/settle",),
    ("/finish", "/harm Pip 99"),
    ("/die Pip", "/set Ada scenes=9", "/place Gate", "/place Yard", "/gain Ada Spoon"),
    ("/adventure Ferry", "/stuck", "/npc Oars pin=yes", "/rename Oars Ada"),
)
# What a player types into a box, by its name. Any other gets a word, or its number plus one.
TYPED = {"expression": "2d6", "players": "Noor, Host", "to": "Yard"} | dict.fromkeys(ABILITIES, "12")
# Moves that are short for another with one option, and so share its control.
SHORTHANDS = {
    ("thread", "closed"): "close",
    ("page", "person"): "npc",
    ("page", "place"): "place",
    ("page", "faction"): "faction",
}
EMPTY_TAGS = {"input", "br", "hr", "img", "link", "meta"}


class Page(HTMLParser):
    """The parts of some HTML that a player can use, as a tree."""

    def __init__(self, html):
        super().__init__()
        self.root = Element("page")
        self.open = [self.root]
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = {name: value or "" for name, value in attributes}
        unusable = given.keys() & {"hidden", "disabled", "inert"} or given.get("aria-disabled") == "true"
        node = Element(tag, given) if unusable else SubElement(self.open[-1], tag, given)
        if tag not in EMPTY_TAGS:
            self.open.append(node)

    def handle_endtag(self, tag):
        if tag == self.open[-1].tag:
            self.open.pop()

    def handle_data(self, text):
        self.open[-1].text = (self.open[-1].text or "") + text


def addresses_from(page):
    """Where each button leads, after the campaign's own address, and what each search box shows before typing."""
    for form in page.iterfind(".//form[@role='search'][@data-preview]"):
        yield "/" + form.get("data-preview").split("/", 3)[3]
    for button in page.iter("button"):
        if not button.get("data-dialog", "/").startswith(
            ("/", "move?")
        ):  # any move has that form, so it proves nothing
            yield f"/dialogs/{button.get('data-dialog')}"
        if "data-page" in button.attrib:
            yield f"?page={button.get('data-page')}"
        if "data-edit" in button.attrib:
            yield f"/dialogs/edit?entries={button.get('data-edit')}"
        if "stay" in (view := json.loads(button.get("data-view", "{}"))):
            yield f"?{urlencode(view)}"


def filled_in(form, button, changed):
    """The fields that a form sends when a player has filled the required boxes, and changed the one so named."""
    fields = {}
    for box in (node for node in form.iter() if node.get("name") and (node.tag != "button" or node is button)):
        name, kind, value = box.get("name"), box.get("type"), box.get("value", (box.text or "").strip())
        is_needed = "required" in box.attrib or name in ABILITIES
        if box.tag == "select":
            options = list(box.iter("option"))
            chosen = next((each for each in options if "selected" in each.attrib), options[0])
            value = chosen.get("value", chosen.text)
        elif kind in ("radio", "checkbox"):
            most = 2 if name.endswith("[]") else 1
            if "checked" not in box.attrib and (name != changed or len(fields.get(name, [])) >= most):
                continue
        elif kind != "hidden" and box is not button and (name == changed or (is_needed and not value)):
            value = TYPED.get(name, str(int(value or 0) + 1) if kind == "number" else "Brine")
        fields.setdefault(name, []).append(value)
    fields = {
        name: values for name, values in fields.items() if not name.endswith("+")
    }  # pictures, which join their text
    return {name.removesuffix("[]"): values if name.endswith("[]") else values[-1] for name, values in fields.items()}


def controls_in(page):
    """Each way to send a move: the attributes that apply, and the fields."""
    for button in page.iter("button"):
        if button.get("type") == "button" and "data-move" in button.attrib:
            yield button.attrib, json.loads(button.get("data-fields", "{}"))
    for form in page.iter("form"):
        senders = [button for button in form.iter("button") if button.get("type") != "button"]
        senders += form.findall(".//*[@data-pair]")  # ticking two of its boxes sends the form
        for sender in senders:
            if "data-move" in (attributes := form.attrib | sender.attrib):
                for changed in dict.fromkeys(node.get("name") for node in form.iter()):
                    yield attributes, filled_in(form, sender, changed) | json.loads(sender.get("data-fields", "{}"))
                for kind in form.iterfind(".//input[@name='kind'][@type='radio']"):
                    yield attributes, filled_in(form, sender, None) | {"kind": kind.get("value")}


class Walk:
    def __init__(self, client):
        self.client, self.copies = client, count()
        self.played, self.refusals = set(), {}

    def explore(self, campaign, start=""):
        addresses = [start]
        for address in addresses:
            response = self.client.get(f"/campaigns/{campaign.stem}{address}")
            assert response.status_code == 200, (address, response.text)
            page = Page(response.text).root
            addresses += [each for each in dict.fromkeys(addresses_from(page)) if each not in addresses]
            for attributes, fields in controls_in(page):
                self.use(campaign, attributes, fields)

    def use(self, campaign, attributes, fields):
        """Each control is tried on a copy, so that the rest of its page stays true."""
        move = attributes["data-move"]
        proves = SHORTHANDS.get((move, fields.get("status" if move == "thread" else "kind")), move)
        if proves in self.played:
            return
        copy = shutil.copy(campaign, campaign.with_stem(f"Copy{next(self.copies)}"))
        reply = self.client.post(f"/campaigns/{copy.stem}/moves", json={"move": move, "fields": fields}).json()
        if not reply["ok"]:
            self.refusals[proves] = reply["error"]
            return
        assert reply["revision"] > Campaign.open(campaign).state()["revision"], move
        self.played.add(proves)
        if (then := attributes.get("data-then", "stay")) != "stay":
            self.explore(copy, f"/dialogs/{then}".format_map(fields))


def test_every_command_that_writes_has_a_control_that_a_player_can_reach_and_that_plays_it(home):
    tale = Campaign.create("Tale", seed=1)
    with (
        serve_in_thread(home, "--lan", "--listen", "127.0.0.1") as server,  # taking turns is offered only in co-op
        httpx.Client(base_url=server.url, trust_env=False, timeout=30) as client,
    ):
        client.get(server.start)
        walk = Walk(client)
        for lines in MOMENTS:
            for line in lines:
                tale.play(line)
            walk.explore(tale.path)
        join_another_copy(tale)
        tale.play("/undo")  # so that the difference waits to be taken
        walk.explore(tale.path)

    # The composer, which is the control for story, sends whole lines. test_journal.py types into it.
    # A late Sequel's form edits the entry that ended the scene, which is all that /sequel does.
    # "What now?" does a spark's job, and the Sparks tables are among those that the Tables panel rolls.
    moves = {name.lower() for name in commands.__all__} - {"story", "sequel", "spark"}
    assert {move: walk.refusals.get(move, "No control was found.") for move in moves - walk.played} == {}
    assert walk.refusals.keys() <= walk.played  # no control names a move that does not exist
