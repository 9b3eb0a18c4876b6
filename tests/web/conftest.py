import httpx
import pytest
from playwright.sync_api import expect
from screens import DESKTOP, PHONE, Screen
from server import serve_in_thread

from rfyd import Campaign

expect.set_options(timeout=20_000)

# STR 15, DEX 13, CON 9, INT 10, WIS 8, CHA 12, and a d10 of Purchase Power.
ADA = '/hero Ada concept="A thief of relics" tags=Climber,Liar items=Rope dice=5,5,5,4,4,5,3,3,3,3,3,4,2,3,3,4,4,4,3'


@pytest.fixture
def tale():
    campaign = Campaign.create("Tale", seed=1)
    campaign.play(ADA)
    campaign.play('/scene location="The lighthouse" purpose="Put out the lamp"')
    return campaign


@pytest.fixture
def server(home):
    with serve_in_thread(home) as running:
        yield running


@pytest.fixture
def lan(home, tale):
    with serve_in_thread(home, "--lan", "--listen", "127.0.0.1") as running:
        yield running


@pytest.fixture
def client(server):
    with httpx.Client(base_url=server.url, headers=server.headers, trust_env=False, timeout=30) as session:
        yield session


@pytest.fixture
def new_screen(request, browser):
    """A screen on the `server` fixture is the host's. Any other starts as a stranger's."""
    made = []

    def make(url, size=DESKTOP):
        made.append(Screen(browser, url, size))
        if "server" in request.fixturenames and url == (server := request.getfixturevalue("server")).url:
            server.admit(made[-1].context)
        return made[-1]

    yield make
    for screen in made:
        screen.context.close()
    assert [error for screen in made for error in screen.errors] == []


@pytest.fixture(params=[PHONE, DESKTOP], ids=["phone", "desktop"])
def screen(request, server, new_screen):
    return new_screen(server.url, request.param)


@pytest.fixture
def desk(server, tale, new_screen):
    """The play screen of `tale`, on a desktop."""
    screen = new_screen(server.url)
    screen.page.goto("/campaigns/Tale")
    return screen
