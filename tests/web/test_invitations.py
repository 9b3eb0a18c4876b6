"""Whom an invitation lets in, through renames, upgrades, damage and a second server."""

import html
import json
import re
import shutil
from pathlib import Path

import httpx
import msgspec
import pytest
from program import rfyd
from server import serve_in_thread

from rfyd import Campaign
from rfyd.campaign.library.folder import Library
from rfyd.web.access.invitation_file import InvitationFile

LAN = ("--lan", "--listen", "127.0.0.1")
STATE = "/api/campaigns/Tale"


@pytest.fixture
def device():
    made = []

    def make(server, **cookies):
        made.append(httpx.Client(base_url=server.url, trust_env=False, timeout=30, cookies=cookies))
        return made[-1]

    yield make
    for each in made:
        each.close()


def link_in(text):
    return re.search(r"/join/[\w-]+", html.unescape(text))[0]


@pytest.fixture
def host(lan, device):
    client = device(lan)
    client.get(lan.start)
    return client


@pytest.fixture
def seated(lan, device):
    def seat(name):
        client = device(lan)
        assert client.post(link_in(lan.printed), json={"name": name}).status_code == 200
        return client

    return seat


def test_a_new_campaign_of_an_old_name_is_closed_to_the_old_guests(home, lan, seated, device):
    noor = seated("Noor")
    assert noor.get(STATE).status_code == 200
    Library(home).delete("Tale")
    Campaign.create("Tale")
    assert noor.get(STATE).status_code == 403
    assert device(lan).post(link_in(lan.printed), json={"name": "Sam"}).status_code == 403


def test_an_open_page_plays_on_through_a_rename_that_the_server_never_saw(home, seated):
    noor = seated("Noor")
    Library(home).rename("Tale", "Saga")
    assert noor.post(f"{STATE}/commands", json={"line": "Still here."}).status_code == 200
    assert Campaign.open("Saga").journal()[-1]["story"] == "Still here."
    assert noor.get("/").headers["Location"] == "/campaigns/Saga"
    Campaign.create("Tale")
    assert [noor.get(f"/api/campaigns/{name}").status_code for name in ("Tale", "Saga")] == [403, 200]


def test_a_copy_of_the_campaign_is_not_shared(home, host, seated):
    noor = seated("Noor")
    host.post("/campaigns/Tale/duplicate")
    shutil.copy(home / "campaigns" / "Tale.rfyd", home / "campaigns" / "Mine.rfyd")
    assert [noor.get(f"/api/campaigns/{name}").status_code for name in ("Tale 2", "Mine", "Tale")] == [403, 403, 200]


def test_two_servers_on_one_library_agree(home, host, seated, device):
    noor = seated("Noor")
    with serve_in_thread(home, *LAN) as second:
        there, host_there = device(second, **noor.cookies), device(second, **host.cookies)
        assert there.get(STATE).status_code == 200
        host.post("/campaigns/Tale/revoke")
        assert there.get(STATE).status_code == 403
        assert host_there.post("/host", json={"name": "Kim"}).status_code == 200  # a write, which must not undo that
        assert there.get(STATE).status_code == noor.get(STATE).status_code == 403


def test_the_first_releases_invitations_keep_their_links_and_seats(home, tale, device):
    released = {
        "host_token": "host-token",
        "host_name": "Kim",
        "campaigns": {
            "Tale": {"token": "tale-link", "guests": {"noors-seat": "Noor", "noors-phone": "Noor"}},
            "Gone": {"token": "gone-link", "guests": {"sams-seat": "Sam"}},
        },
    }
    (home / "co-op").mkdir()
    (home / "co-op" / "invitations.json").write_text(json.dumps(released))
    with serve_in_thread(home, *LAN) as server:
        Campaign.create("Gone")
        assert server.start.endswith("/host/host-token") and link_in(server.printed) == "/join/tale-link"
        for seat in ("noors-seat", "noors-phone"):
            noor = device(server, **{"rfyd-guest-0c2f1a3b": seat})
            assert noor.post(f"{STATE}/commands", json={"line": "Hello."}).status_code == 200
            assert tale.journal()[-1]["author"] == "Noor"
        assert device(server, **{"rfyd-guest-1": "sams-seat"}).get("/api/campaigns/Gone").status_code == 403


def test_the_second_releases_invitations_move_whole_into_the_database(home):
    frozen = Path(__file__).parents[1] / "fixtures" / "format-2.invitations.json"
    (folder := home / "co-op").mkdir(parents=True)
    shutil.copy(frozen, folder / "invitations.json")
    (folder / "lock").touch()
    released = json.loads(frozen.read_bytes())
    with serve_in_thread(home) as server:
        assert server.token == released["host_token"]
    assert [path.name for path in folder.iterdir()] == ["invitations.sqlite"]
    released["by_name"] = released.pop("campaigns")
    assert json.dumps(msgspec.to_builtins(InvitationFile(home).read())) == json.dumps(released)  # in order, too


def test_an_invitation_by_name_waits_until_its_campaign_can_be_read(home, tale, device):
    path = Library(home).find("Tale").path
    whole = path.read_bytes()
    path.write_bytes(b"Not a campaign.")
    (home / "co-op").mkdir()
    released = {"campaigns": {"Tale": {"token": "tale-link", "guests": {"noors-seat": "Noor"}}}}
    (home / "co-op" / "invitations.json").write_text(json.dumps(released))
    with serve_in_thread(home):
        path.write_bytes(whole)
    with serve_in_thread(home, *LAN) as server:
        assert link_in(server.printed) == "/join/tale-link"
        assert device(server, **{"rfyd-guest-1": "noors-seat"}).get(STATE).status_code == 200


@pytest.mark.parametrize("file", ["invitations.json", "invitations.sqlite"])
@pytest.mark.parametrize("damage", [b"{", b"\xff\xfe", b'{"campaigns": 3}'])
def test_damaged_invitations_stop_only_co_op(home, tale, device, file, damage):
    (home / "co-op").mkdir()
    (home / "co-op" / file).write_bytes(damage)
    assert f"{file} is damaged. Delete it" in rfyd("serve", "--no-browser", "--port", 0, *LAN).stderr
    with serve_in_thread(home) as server:
        solo = device(server)
        solo.get(server.start)
        assert solo.post(f"{STATE}/commands", json={"line": "Alone."}).status_code == 200
        assert solo.post("/campaigns/Tale/rename", json={"name": "Saga"}).status_code == 200
        assert solo.post("/campaigns/Saga/delete").status_code == 200
    assert (home / "co-op" / file).read_bytes() == damage


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_text("{")], ids=["lost", "damaged"])
def test_damage_under_a_running_server_locks_nobody_out_or_in(home, host, seated, harm):
    noor, sam = seated("Noor"), seated("Sam")
    harm(home / "co-op" / "invitations.sqlite")
    assert noor.get(STATE).status_code == host.get("/").status_code == 200
    assert host.post("/campaigns/Tale/remove-guest", json={"name": "Noor"}).status_code == 200
    assert [each.get(STATE).status_code for each in (noor, sam)] == [403, 200]


def test_a_name_belongs_to_one_seat_on_any_number_of_devices(lan, host, seated, device, tale):
    noor, link = seated("Noor"), link_in(lan.printed)
    for name in ("Kim", "Kimberly"):
        host.post("/host", json={"name": name})
    for name in (" noor", "No\u200bor", "Kim", "kimberly", "The host"):
        assert device(lan).post(link, json={"name": name}).status_code == 422, name
    assert host.post("/host", json={"name": "Noor"}).status_code == 422
    assert noor.post(link, json={"name": "Noor"}).status_code == 200
    phone = device(lan)
    phone.get(link_in(noor.get("/campaigns/Tale/seat").text))
    phone.post(f"{STATE}/commands", json={"line": "From the bus."})
    assert tale.journal()[-1]["author"] == "Noor"


def test_the_host_removes_one_guest_who_cannot_walk_back_in(lan, host, seated, device):
    noor, sam = seated("Noor"), seated("Sam")
    own_link = link_in(noor.get("/campaigns/Tale/seat").text)
    assert "Remove Noor" in host.get("/campaigns/Tale/invitation").text
    assert host.post("/campaigns/Tale/remove-guest", json={"name": "Noor"}).status_code == 200
    assert [each.get(STATE).status_code for each in (noor, sam)] == [403, 200]
    assert [noor.get(link).status_code for link in (own_link, link_in(lan.printed))] == [403, 403]
    new_link = link_in(host.get("/campaigns/Tale/invitation").text)
    assert device(lan).post(new_link, json={"name": "Noor"}).status_code == 200
