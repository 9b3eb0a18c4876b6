"""The app under a sub-path, as a static host or a proxy serves it."""

import re
from html import unescape
from importlib.resources import files
from pathlib import Path

from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.testclient import TestClient

from rfyd.campaign.library.folder import Library
from rfyd.web.app import create_app
from rfyd.web.server_state import ServerState

PREFIX = "/games/rfyd"
WEB = Path(str(files("rfyd.web")))


def under_prefix(state):
    return TestClient(Starlette(routes=[Mount(PREFIX, create_app(state))]), "http://localhost")


def test_no_page_or_dialog_that_can_be_reached_holds_a_root_url(home, tale):
    tale.play("/monster Ghoul")
    client, base = under_prefix(state := ServerState(Library(home))), f"{PREFIX}/campaigns/Tale"
    client.get(f"{PREFIX}/host/{state.invitations.host_token()}")
    waiting, seen = [f"{PREFIX}/", f"{PREFIX}/nowhere"], set()
    while waiting:
        address = waiting.pop()
        if (path := address.partition("?")[0]) in seen:
            continue
        seen.add(path)
        response = client.get(address, headers={"Accept": "text/html"})
        assert response.status_code == (404 if path.endswith("nowhere") else 200), address
        if "text/html" not in response.headers["Content-Type"]:
            continue
        for attribute, value in re.findall(r'([\w-]+)="([^"]*)"', response.text):
            if value.startswith("/"):
                assert value.startswith(f"{PREFIX}/"), f"{address} holds {attribute}={value}"
            if attribute in ("href", "src", "data-dialog") and value.startswith("/"):
                waiting.append(unescape(value))
            elif attribute == "data-dialog":
                waiting.append(f"{base}/dialogs/{unescape(value)}")
    assert {f"{PREFIX}/tables/import", f"{base}/dialogs/house-rules", f"{PREFIX}/static/js/play.js"} <= seen


def test_replies_redirects_and_cookies_stay_under_the_prefix(home, tale):
    state = ServerState(Library(home), f"http://localhost{PREFIX}")
    host, guest = under_prefix(state), under_prefix(state)
    welcome = host.get(f"{PREFIX}/host/{state.invitations.host_token()}", follow_redirects=False)
    assert welcome.headers["Location"] == f"{PREFIX}/"
    assert f"Path={PREFIX}/;" in welcome.headers["Set-Cookie"]
    assert host.post(f"{PREFIX}/library/new", json={"name": "Two"}).json()["go"].startswith(f"{PREFIX}/campaigns/Two")
    host.post(f"{PREFIX}/campaigns/Tale/invitation")
    link = re.search(r'value="(http://[^"]+)"', host.get(f"{PREFIX}/campaigns/Tale/invitation").text)[1]
    assert f'data-post="{PREFIX}/join/' in guest.get(link).text
    assert guest.post(link, json={"name": "Bo"}).json()["go"] == f"{PREFIX}/campaigns/Tale"
    assert guest.get(f"{PREFIX}/", follow_redirects=False).headers["Location"] == f"{PREFIX}/campaigns/Tale"


def test_no_script_style_or_template_spells_out_a_root_url():
    root_url = {
        ".js": r"""["'`]/[a-z$]""",
        ".css": r"""url\(["']?/""",
        ".html": r"""=["']/|c\.(opens|post)\(["']/""",
    }
    found = [
        f"{path.name}: {line.strip()}"
        for path in WEB.rglob("*")
        if path.suffix in root_url
        for line in path.read_text(encoding="utf-8").splitlines()
        if re.search(root_url[path.suffix], line)
    ]
    assert found == []
