"""Co-op under --lan. The server listens on loopback, where every device looks local."""

import re

import httpx
import pytest
from playwright.sync_api import expect
from screens import FRIENDLY_NAME, PHONE
from server import serve

from rfyd import Campaign
from rfyd.campaign.library.folder import Library
from rfyd.web.app import create_app
from rfyd.web.server_state import ServerState

COMMANDS = "/api/campaigns/Tale/commands"
OPEN_TO_ALL = ("/static/", "/host/{token}", "/running/", "/join/")
OPEN_TO_GUESTS = re.compile(
    r"/|/rules|/odds.*|/lab.*|/api/.*|.*/receipts/.*"
    r"|/campaigns/\{name\}(/(tables|stream|moves|completions|dialogs.*|preview|idea|seat|export))?"
    r"|/campaigns/\{name\}/(pictures.*|lab|conflict-rules|generator-file)"
)


@pytest.fixture
def device(lan):
    made = []

    def make():
        made.append(httpx.Client(base_url=lan.url, trust_env=False, timeout=30))
        return made[-1]

    yield make
    for each in made:
        each.close()


@pytest.fixture
def invitation(lan):
    """The path of the link that the terminal shows."""
    return re.search(r"/join/\S+", lan.printed)[0]


@pytest.fixture
def host(lan, device):
    client = device()
    client.get(lan.start)
    return client


@pytest.fixture
def guest(invitation, device):
    client = device()
    client.post(invitation, json={"name": "Noor"})
    return client


def routes(home):
    app = create_app(ServerState(Library(home)))
    return [(min(route.methods), route.path) for route in app.routes if not route.path.startswith(OPEN_TO_ALL)]


def filled(path, name="Tale"):
    return path.format(name=name, kind="menu", slot="1", hash="0", id="1")


def test_the_terminal_shows_a_long_link_and_its_qr_code(lan, invitation):
    assert len(invitation.removeprefix("/join/")) >= 32
    assert "█" in lan.printed.partition(f"{invitation}\n")[2].splitlines()[0]


def test_without_a_token_a_device_sees_nothing_even_from_the_same_machine(home, device):
    stranger = device()
    for method, path in [*routes(home), ("GET", "/join/wrong"), ("POST", "/join/wrong"), ("GET", "/host/wrong")]:
        response = stranger.request(method, filled(path), headers={"Accept": "text/html"})
        assert (response.status_code, "Tale" in response.text) == (403, False), path


def test_the_invitation_becomes_a_guarded_cookie(invitation, device):
    assert device().post(invitation, json={"name": " "}).status_code == 422
    assert device().post(invitation, json={"name": "host"}).status_code == 422
    cookie = device().post(invitation, json={"name": "Noor"}).headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie
    assert invitation.removeprefix("/join/") not in cookie


def test_a_guest_reaches_one_campaign_and_never_the_library(home, guest, tale):
    Campaign.create("Secret")
    for method, path in routes(home):
        if not OPEN_TO_GUESTS.fullmatch(path):
            assert guest.request(method, filled(path)).status_code == 403, path
        if "{name}" in path:
            for name in ("Secret", "Secrets"):
                response = guest.request(method, filled(path, name))
                assert (response.status_code, "Secret" in response.text) == (403, False), path
    assert guest.get("/").headers["Location"] == "/campaigns/Tale"
    for format in ("json", "copy"):
        assert guest.get(f"/campaigns/Tale/export?format={format}").status_code == 403
    assert guest.post(COMMANDS, json={"line": "Mine."}).status_code == 200
    assert tale.journal()[-1]["author"] == "Noor"


def test_news_of_a_replaced_file_waits_for_the_host(home, host, guest):
    path = Library(home).locate("Tale").path
    older = path.read_bytes()
    guest.post(COMMANDS, json={"line": "Before the sync."})
    path.write_bytes(older)
    assert "warning" not in guest.post(COMMANDS, json={"line": "After it."}).json()
    assert ["lacks 1 move" in each.get("/campaigns/Tale").text for each in (guest, host)] == [False, True]
    assert "lacks 1 move" in host.post(COMMANDS, json={"line": "Later."}).json()["warning"]


def test_the_stream_tells_a_move_apart_from_a_file_put_back(home, host, tale, tmp_path):
    path = Library(home).locate("Tale").path
    (older := tmp_path / "older").write_bytes(path.read_bytes())
    with host.stream("GET", "/campaigns/Tale/stream") as stream:
        lines = filter(None, stream.iter_lines())
        assert [next(lines), next(lines)] == ["event: stale", "data: 2"]
        tale.play("Before the sync.")
        assert next(lines) == "data: 3"
        older.replace(path)
        assert list(iter(lambda: next(lines), "data: 2"))[-1:] == ["event: stale"]


def test_revoking_ends_the_link_the_seats_and_their_streams(host, guest, invitation, device):
    with guest.stream("GET", "/campaigns/Tale/stream") as stream:
        lines = stream.iter_lines()
        assert [next(lines), next(lines)] == ["event: stale", "data: 2"]
        host.post("/campaigns/Tale/revoke")
        assert list(filter(None, lines)) == []
    assert guest.get("/api/campaigns/Tale").status_code == device().get(invitation).status_code == 403


def test_seats_outlive_a_restart_and_follow_a_rename(home, tale):
    options = ("--lan", "--listen", "127.0.0.1")
    with httpx.Client(trust_env=False, timeout=30) as host, httpx.Client(trust_env=False, timeout=30) as guest:
        with serve(home, *options) as first:
            host.base_url = guest.base_url = first.url
            host.get(first.start)
            link = next(found[0] for line in first.process.stdout if (found := re.search(r"/join/\S+", line)))
            guest.post(link, json={"name": "Noor"})
        with serve(home, *options, port=first.port):
            assert host.post("/campaigns/Tale/rename", json={"name": "Saga"}).status_code == 200
            Campaign.create("Tale")
            assert guest.get("/api/campaigns/Saga").status_code == 200
            assert guest.get("/api/campaigns/Tale").status_code == 403


def test_of_two_moves_for_one_die_the_second_is_told_why(host, guest, tale):
    tale.play("/conflict dice=5,5")
    move = {"move": "narrate", "fields": {"face": 5, "die": 1, "text": "Mine."}}
    assert guest.post("/campaigns/Tale/moves", json=move).json()["ok"]
    error = host.post("/campaigns/Tale/moves", json=move).json()["error"]
    assert "narrated already" in error and "Noor" in error
    assert tale.state()["conflict"]["safe"] == [5]


def test_two_browsers_play_together(lan, invitation, new_screen, tale):
    host, noor = new_screen(lan.url), new_screen(f"http://{FRIENDLY_NAME}:{lan.port}", PHONE)
    host.page.goto(lan.start)
    host.page.get_by_role("link", name="Tale").click()
    host.opens("Invite", "Invite your friends")
    expect(host.dialog.get_by_label("The link")).to_have_value(lan.url + invitation)
    expect(host.dialog.locator(".qr svg")).to_be_visible()
    assert host.flaws() == []
    host.tap("Close", host.dialog)

    noor.page.goto(invitation)
    assert not noor.page.evaluate("isSecureContext")
    assert noor.flaws() == []
    noor.fill("Your name", "Noor")
    noor.tap("Join the table")
    expect(host.page.locator(".here")).to_have_text("Here: Host and Noor")

    # Live, signed, and without disturbing a draft or an open dialog.
    host.composer.fill("Still typing")
    host.opens("Conflict", "What will it cost")
    host.fill("Method", "By night")
    noor.write("The door gives.")
    expect(host.page.locator("#entry-3")).to_have_text("Noor The door gives.")
    tale.play("/ally Pip")
    noor.reads("Pip joins")
    expect(host.dialog.get_by_label("Method")).to_have_value("By night")
    expect(host.dialog.get_by_label("Method")).to_be_focused()
    host.tap("Close", host.dialog)
    expect(host.composer).to_have_value("Still typing")

    noor.panel("pages")
    noor.fill("Say to the table", "Pizza is here")
    noor.tap("Say")
    expect(host.page.locator("#talk")).to_contain_text("Noor: Pizza is here")
    expect(host.journal).not_to_contain_text("Pizza")

    # Two edits of one entry: the second asks. So does undoing someone else's move.
    for screen, text in ((host, "The door holds."), (noor, "The door splinters.")):
        screen.tap("Edit entry 3")
        screen.page.get_by_label("Text of entry 3").fill(text)
    noor.tap("Save")
    expect(host.button("Undo")).to_contain_text("New words for entry 3")
    host.tap("Save")
    expect(host.page.locator("#question")).to_contain_text("The door splinters.")
    host.tap("Keep only mine")
    noor.reads("The door holds.")
    host.tap("Undo")
    noor.reads("The door splinters.")
    host.tap("Undo")
    expect(host.page.locator("#question")).to_contain_text("Undo it?")
    host.tap("Yes")
    expect(noor.journal).not_to_contain_text("The door splinters.")

    # Helping gives advantage, and a conflict goes in turns.
    noor.panel("party")
    noor.opens("DEX", "Ada is tested")
    noor.dialog.get_by_text("a friend's help").click()
    noor.dialog.get_by_label("Helped by").select_option("Pip")
    expect(noor.button("Roll", noor.dialog)).to_have_text("Roll 80%")
    noor.tap("Roll", noor.dialog)
    host.reads("with help from Pip")
    tale.play("/conflict dice=6,5,4")
    host.tap("Tell how it goes")
    host.opens("Take turns", "Narrate in turns")
    host.fill("Players, in order", "Noor, Host")
    host.tap("Take turns", host.dialog)
    noor.tap("Tell how it goes")
    expect(host.page.locator("#turn")).to_have_text("Noor's turn")
    host.tap("Tell it")
    expect(host.page.locator("#question")).to_contain_text("Noor's turn")
    host.tap("Cancel")
    host.fill("One sentence, if you like", "My sentence")
    noor.tap("Tell it")
    expect(host.page.locator("#taken")).to_be_visible()
    expect(host.page.locator("#turn")).to_have_text("Host's turn")
    expect(host.page.locator("#sentence")).to_be_empty()
    host.tap("Move to “One sentence")
    expect(host.page.locator("#sentence")).to_have_value("My sentence")
    expect(host.page.locator("#sentence")).to_be_focused()

    host.opens("Invite", "Invite your friends")
    host.tap("Revoke")
    host.tap("Yes")
    expect(noor.page.locator("#connection")).to_contain_text("by invitation")


def test_a_guest_may_read_a_file_and_give_a_generator_its_list(guest, tale):
    assert "Seo-yeon" in guest.post("/campaigns/Tale/generator-file?file=a.txt", content="Min-jun\nSeo-yeon\nHa").text
    guest.post("/campaigns/Tale/moves", json={"move": "generator", "fields": {"name": "NPC Name", "text": "Min-jun"}})
    assert "Min-jun" in guest.get("/campaigns/Tale/dialogs/generator?heading=NPC+Name").text
