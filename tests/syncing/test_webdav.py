"""Syncing through real WebDAV servers, and the care that is taken of a password."""

import json
import os
import shutil
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import quote

import keyring
import pexpect
import pytest
import webdav_servers
from copies import game_of
from devices import Device, files_in, parcels
from program import RFYD, ROOT, rfyd, rfyd_json
from webdav_servers import PASSWORD, USER

from rfyd import Campaign, Refusal
from rfyd.syncing import connecting, local

pytestmark = pytest.mark.posix


@pytest.fixture(autouse=True)
def no_password_is_held(monkeypatch):
    monkeypatch.setattr(connecting, "_held", {})


@pytest.fixture(params=["rclone", "apache"])
def server(request):
    with getattr(webdav_servers, request.param)() as running:
        yield running


@pytest.fixture
def apache():
    with webdav_servers.apache() as running:
        yield running


def address(server, password=None, path="my games"):
    secret = "" if password is None else f":{quote(password, safe='')}"
    return server.url.replace("//", f"//{quote(USER)}{secret}@") + f"/{path}"


def device_on(server, home):
    local.choose(home, f"{server.url}/my games", user=USER, password=PASSWORD)
    return Device(home)


def test_two_devices_keep_in_step_past_a_shelfs_end_and_an_emptied_server(server, tmp_path):
    desk, phone = device_on(server, tmp_path / "desk"), device_on(server, tmp_path / "phone")
    desk.create("Tale", "/quickstart")
    for number in range(12):
        desk.play(f"Line {number}.")
        assert desk.sync().status.kind == "up-to-date"
    phone.sync()
    phone.play("Last.")
    shutil.rmtree(server.files / "my games")
    assert [each.sync().status.kind for each in (phone, desk, phone)] == ["up-to-date"] * 3
    assert (len(desk.story()), game_of(desk.open())) == (13, game_of(phone.open()))
    before = files_in(server.files)
    assert ([each.sync().status.kind for each in (phone, desk)], files_in(server.files)) == (["up-to-date"] * 2, before)


def test_a_wrong_password_is_named_and_sets_nothing(server):
    reply = rfyd_json("sync", "--with", address(server, "hunter2"))
    assert ("did not accept" in reply["error"], "hunter2" in str(reply)) == (True, False)
    assert "No place is set" in rfyd("sync").stderr


def test_a_password_goes_to_the_keyring_and_nowhere_else(server, home, tmp_path):
    Campaign.create("Tale").play("One.")
    done = rfyd("sync", "--with", address(server, PASSWORD))
    assert (done.returncode, done.stdout) == (0, "Tale: Sent 1 change.\n")
    rfyd("backup", "--library", "-o", home / "all.zip")
    assert list(json.loads((tmp_path / "keyring.json").read_bytes()).values()) == [PASSWORD]
    assert [path for path, content in files_in(home).items() if b"eels" in content] == []
    Campaign.open("Tale").play("Two.")
    assert rfyd_json("sync")["campaigns"][0]["sent"] == 1


def test_a_terminal_asks_for_the_password_and_does_not_show_it(apache):
    Campaign.create("Tale").play("One.")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT / "tests"), os.environ.get("PYTHONPATH", "")])}
    shell = pexpect.spawn(str(RFYD), ["sync", "--with", address(apache)], env=environment, encoding="utf-8", timeout=60)
    shell.expect(f"Password for {USER}")
    shell.waitnoecho()
    shell.sendline(PASSWORD)
    assert shell.read().strip(": \r\n") == "Tale: Sent 1 change."


def test_with_no_keyring_a_password_is_not_stored_and_can_come_from_the_environment(apache, home, monkeypatch):
    monkeypatch.setattr(keyring, "set_password", keyring.backends.fail.Keyring().set_password)
    Campaign.create("Tale").play("One.")
    assert "no keyring" in rfyd("sync", "--with", address(apache, PASSWORD)).stdout
    assert [path for path, content in files_in(home).items() if b"eels" in content] == []
    connecting._held.clear()
    assert (failed := rfyd("sync")).returncode == 1 and "none is kept here" in failed.stdout
    monkeypatch.setenv("RFYD_SYNC_PASSWORD", PASSWORD)
    assert rfyd_json("sync")["status"] == "up-to-date"


@pytest.mark.parametrize(
    ("place", "cause"),
    [
        ("http://ada:hunter2@cloud.example/dav", "only over HTTPS"),
        ("http://ada@127.0.0.1.example/dav", "only over HTTPS"),
        ("ftp://ada:hunter2@cloud.example/dav", "looks like https"),
        ("https://ada:hunter2@cloud.example:port/dav", "looks like https"),
        ("https://ada:hunter2/x@cloud.example/dav", "looks like https"),
        ("https://ada:12/hunter2@cloud.example/dav", "looks like https"),
        ("https://ada:hunter2#@cloud.example/dav", "looks like https"),
        ("https://:hunter2@cloud.example/dav", "needs a user"),
        ("ada:hunter2@cloud.example/dav", "looks like https"),
        (" ", "Give a folder"),
    ],
)
def test_an_unsafe_or_mistyped_address_is_refused_unquoted_before_any_request(home, place, cause, monkeypatch):
    monkeypatch.setattr(local, "opened", None)
    with pytest.raises(Refusal, match=cause) as refused:
        local.choose(home, place)
    assert "hunter2" not in str(refused.value)


def test_a_redirect_is_not_followed(home):
    class Listener(BaseHTTPRequestHandler):
        def do_PROPFIND(self):
            heard.append(self.headers)
            self.send_error(404)

    heard = []
    with HTTPServer(("127.0.0.1", 0), Listener) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        redirect = f"RewriteRule ^ http://localhost:{other.server_port}/ [R=307,L]"
        with webdav_servers.apache(more=redirect) as server, pytest.raises(Refusal, match="follows no redirect"):
            device_on(server, home)
        other.shutdown()
    assert heard == []


def test_a_full_server_is_named_and_gets_the_play_later(apache, home):
    (desk := device_on(apache, home)).create("Tale", "One.")
    with apache.answering(507):
        status = desk.sync().status
    assert (status.kind, "is full" in status.cause, local.status(home)) == ("failed", True, status)
    assert (desk.sync().status.kind, len(parcels(apache.files))) == ("up-to-date", 1)


def test_a_busy_server_is_left_alone_for_as_long_as_it_asks(apache, home, monkeypatch):
    (desk := device_on(apache, home)).create("Tale", "One.")
    with apache.answering(429):
        assert desk.sync().status.kind == "waiting"
    assert (local.sync(home, patient=True).status.kind, parcels(apache.files)) == ("waiting", [])
    later = time.time() + 121
    monkeypatch.setattr("time.time", lambda: later)
    assert (local.sync(home, patient=True).status.kind, len(parcels(apache.files))) == ("up-to-date", 1)


def test_a_server_that_is_away_is_waited_for(home):
    with webdav_servers.apache() as server:
        (desk := device_on(server, home)).create("Tale", "One.")
    status = desk.sync().status
    assert (status.kind, "cannot be reached" in status.cause) == ("waiting", True)
