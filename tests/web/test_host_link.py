"""The host's link guards a server that has no --lan too, and costs the player nothing."""

import json
import os
import re
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from unittest.mock import patch

import httpx
import pytest
from playwright.sync_api import expect
from program import rfyd, rfyd_json
from server import serve, serve_in_thread

from rfyd.campaign.library.folder import Library
from rfyd.web.access.run_key import RunKey
from rfyd.web.app import create_app
from rfyd.web.server_state import ServerState

STATE = "/api/campaigns/Tale"
LAN = ("--lan", "--listen", "127.0.0.1")


@pytest.fixture
def visitor():
    with httpx.Client(trust_env=False, timeout=30) as client:
        yield client


def reopened_link():
    """What a second `rfyd` gives the browser."""
    with patch.dict(os.environ, BROWSER="any"), patch("webbrowser.open") as browser:
        assert "running already" in rfyd().stdout
    return browser.call_args.args[0]


def test_no_route_answers_without_the_token(home, server, tale, visitor):
    for route in create_app(ServerState(Library(home))).routes:
        if not route.path.startswith(("/static/", "/running/")):
            path = re.sub(r"\{\w+\}", "Tale", route.path)
            assert visitor.request(min(route.methods), server.url + path).status_code == 403, path
    for wrong in ("Bearer", "Bearer x", f"Basic {server.token}", f"Bearer {server.token[:-1]}", b"Bearer \xff"):
        assert visitor.get(server.url + STATE, headers={"Authorization": wrong}).status_code == 403
    assert tale.state()["revision"] == 2


def test_a_guests_seat_is_worth_nothing_without_lan(home, lan, visitor):
    visitor.post(re.search(r"http\S+/join/\S+", lan.printed)[0], json={"name": "Noor"})
    with serve_in_thread(home) as solo:
        assert [visitor.get(each.url + STATE).status_code for each in (lan, solo)] == [200, 403]


@pytest.mark.parametrize("options", [(), LAN])
def test_the_json_has_a_link_for_browsers_and_a_token_for_programs(home, tale, visitor, options):
    with serve_in_thread(home, "--json", *options) as server:
        reply = json.loads(server.printed)
        bearer = {"Authorization": f"Bearer {reply['token']}"}
        assert visitor.get(server.url + STATE, headers=bearer).json()["revision"] == 2
        assert visitor.get(server.url + STATE).status_code == 403
        visitor.get(reply["url"])
        assert visitor.get(server.url + STATE).status_code == 200


def test_a_browser_is_told_what_to_do_and_keeps_two_libraries_through_a_restart(home, tmp_path, tale, new_screen):
    with serve_in_thread(home) as first, serve_in_thread(tmp_path / "other") as other:
        page = new_screen(first.url).page
        page.goto("/")
        expect(page.locator("main")).to_contain_text("run rfyd in a terminal")
        page.goto(first.start)
        assert page.url == f"{first.url}/"
        assert page.goto(other.url).status == 403
        page.goto(other.start)
        with serve_in_thread(home) as restarted:
            assert [page.goto(each.url).status for each in (first, other, restarted)] == [200, 200, 200]
    assert [cookie["expires"] > time.time() + 300 * 86_400 for cookie in page.context.cookies()] == [True, True]


def test_running_rfyd_again_reopens_it_with_a_ticket_that_works_once(home, tale, visitor):
    with serve(home) as server:
        again = rfyd_json("serve", "--no-browser", "--port", server.port)
        assert (again["url"], again["token"], again["reopened"]) == (server.start, server.token, True)
        link = reopened_link()
        assert link.startswith(server.url) and server.token not in link
        assert [visitor.get(link, follow_redirects=True).status_code for _ in range(2)] == [200, 200]  # a reload
        assert httpx.get(link, trust_env=False).status_code == 403


def test_lan_reopens_only_a_server_that_friends_can_reach(home, tale):
    with serve(home) as solo, serve(home, *LAN, port=solo.port) as shared:
        assert shared.port != solo.port
        again = rfyd_json("serve", "--no-browser", *LAN)
        assert again["url"] == shared.start and again["invitation"].startswith(f"{shared.url}/join/")


def test_a_ticket_runs_out_and_fits_one_run_only():
    key = RunKey()
    with patch("time.time", return_value=time.time() - 301):
        old = key.ticket()
    forged = f"99999999999-0-{key.proof('99999999999-0')}"
    assert [key.redeem(each) for each in (old, RunKey().ticket(), forged, "", "é", key.ticket())] == [0, 0, 0, 0, 0, 1]


def test_another_program_on_a_killed_servers_port_learns_nothing(home):
    heard = []

    class Agreeable(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(f"{self.path} {self.headers}")
            self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + b"0" * 64)

    with serve(home) as killed:
        killed.process.kill()
        killed.process.wait()
    with HTTPServer(("127.0.0.1", killed.port), Agreeable) as other:
        Thread(target=other.handle_request, daemon=True).start()
        with serve(home, port=killed.port) as server:
            assert server.port != killed.port
    assert len(heard) == 1 and killed.token not in heard[0]


def test_a_library_that_cannot_be_written_is_still_served(home, tale, visitor):
    for name in ("co-op", "web"):
        (home / name).write_text("A file, where a folder would go.")
    with serve_in_thread(home) as server:
        assert visitor.get(server.url + STATE, headers=server.headers).status_code == 200
