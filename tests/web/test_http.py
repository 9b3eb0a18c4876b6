"""The JSON API and the guards, on a real server."""

import json
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from program import RFYD, rfyd_json
from server import serve

from rfyd import Campaign, commands
from rfyd.tables.shelf import Shelf
from rfyd.web.routes.dialogs import DIALOGS

COMMANDS = "/api/campaigns/Tale/commands"


def test_the_api_answers_as_the_program_does(client, tale):
    played = client.post(COMMANDS, json={"line": "/test dex hard dice=15"})
    assert (played.status_code, played.json()["total"], played.json()["outcome"]) == (200, 16, "success")
    refused = client.post(COMMANDS, json={"line": "/test luck"})
    assert (refused.status_code, refused.json()["ok"]) == (422, False)
    assert client.get("/api/campaigns/tale").json() == rfyd_json("show", "Tale")


def test_a_repeated_id_gets_the_first_reply_and_does_nothing(client, tale):
    with ThreadPoolExecutor(4) as pool:
        replies = list(
            pool.map(lambda _: client.post(COMMANDS, json={"line": "/roll d1000", "id": "a"}).json(), range(8))
        )
    assert replies == [replies[0]] * 8
    refusal = client.post(COMMANDS, json={"line": "/harm Pip 1", "id": "b"})
    tale.play("/ally Pip")
    again = client.post(COMMANDS, json={"line": "/harm Pip 1", "id": "b"})
    assert (again.status_code, again.json()) == (422, refusal.json())
    assert tale.state()["revision"] == 4


@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"[]", b'{"line": 3}', b'{"line": " "}', b'{"line": "\xff"}', b'{"line": "\\ud800"}', b"[" * 100_000],
    ids=lambda body: repr(body[:20]),
)
def test_a_bad_body_is_refused_and_changes_nothing(client, tale, body):
    response = client.post(COMMANDS, content=body)
    assert (response.status_code, response.json()["ok"], tale.state()["revision"]) == (422, False, 2)


def test_the_longest_entry_fits_and_a_larger_request_is_refused(client, tale):
    assert client.post(COMMANDS, content=json.dumps({"line": "🎲" * 100_000})).status_code == 200
    assert client.post(COMMANDS, json={"line": "x" * 100_001}).status_code == 422
    assert client.post(COMMANDS, json={"line": "x" * 2_100_000}).status_code == 413
    assert client.post(COMMANDS, content=(b"x" * 100_000 for _ in range(21))).status_code == 413


def test_foreign_hosts_and_origins_are_refused(client, server, tale):
    assert client.get("/", headers={"Host": "rebound.test"}).status_code == 403
    assert client.get("/", headers={"Host": f"localhost.rebound.test:{server.port}"}).status_code == 403
    for origin in ("http://other.test", "null", "://", f"http://127.0.0.1:{server.port + 1}"):
        assert client.post(COMMANDS, json={"line": "Forged"}, headers={"Origin": origin}).status_code == 403, origin
        assert client.post("/library/quick-start", headers={"Origin": origin}).status_code == 403, origin
    assert client.post(COMMANDS, json={"line": "Mine"}, headers={"Origin": server.url}).status_code == 200
    assert tale.state()["revision"] == 3


def test_every_response_carries_a_strict_policy(client, tale):
    for url in ("/", "/campaigns/Tale", "/api/campaigns/Tale", "/nowhere", "/static/js/main.js"):
        policy = client.get(url).headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy, url
    assert "script-src" not in client.get("/campaigns/Tale/export?format=html").headers["Content-Security-Policy"]


def test_http_reaches_only_the_library(client, home, tale, tmp_path):
    outside = Campaign.create(tmp_path / "outside.rfyd")
    for name in (
        "..%2F..%2Foutside",
        "..%5C..%5Coutside",
        "outside.rfyd",
        str(outside.path).replace("/", "%2F"),
        "%00",
    ):
        assert client.get(f"/api/campaigns/{name}").status_code in (404, 422), name
    for name in ("../escaped", str(tmp_path / "escaped.rfyd")):
        assert client.post("/library/new", json={"name": name}).status_code == 422
        assert client.post("/campaigns/Tale/rename", json={"name": name}).status_code == 422
    assert client.post("/campaigns/Tale/restore", json={"name": str(outside.path)}).status_code == 422
    assert client.get("/static/..%2Fapp.py").status_code == 404
    assert sorted(path.name for path in tmp_path.rglob("*.rfyd")) == ["Tale.rfyd", "outside.rfyd"]


def test_a_campaigns_name_stays_text_in_a_header(client):
    Campaign.create('부산 "; x=1')
    header = client.get('/campaigns/부산 "; x=1/export?format=markdown').headers["Content-Disposition"]
    assert header == "attachment; filename*=UTF-8''%EB%B6%80%EC%82%B0%20%22%3B%20x%3D1.md"


def test_a_damaged_campaign_points_to_its_backup_and_stops_no_other(client, tale):
    Campaign.create("Sound")
    tale.path.write_bytes(tale.path.read_bytes()[:5000])
    page = client.get("/").text
    assert "Sound" in page and "Restore the backup of" in page
    assert "Restore a copy" in client.get("/campaigns/Tale/manage").text


def test_a_busy_port_gives_way_to_another(home):
    with socket.create_server(("127.0.0.1", 0)) as taken, serve(home, port=taken.getsockname()[1]) as server:
        assert server.port != taken.getsockname()[1]
        assert "is busy" in server.process.stdout.readline()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a browser")
def test_bare_rfyd_serves_and_says_so_when_it_finds_no_browser():
    screenless = {key: value for key, value in os.environ.items() if "DISPLAY" not in key} | {"BROWSER": "false"}
    with subprocess.Popen([RFYD], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=screenless) as process:
        try:
            assert process.stdout.readline().startswith("rfyd is at http://127.0.0.1:")
            assert "No browser could be opened" in process.stderr.readline()
        finally:
            process.kill()


def test_a_static_file_is_sent_again_only_if_the_browser_lacks_it(client):
    held = client.get("/static/css/base.css").headers["etag"]
    asked = ("/static/css/base.css", "/static/css/play.css")
    assert [client.get(url, headers={"If-None-Match": held}).status_code for url in asked] == [304, 200]


def test_a_stale_or_odd_dialog_is_refused_and_never_fails(client, tale):
    for line in ("/ally Pip", "/npc Vane", "/rename Vane Thrale", "/monster Ghoul"):
        tale.play(line)
    for kind in DIALOGS:
        for odd in ("Pip", "Ghoul", "Vane", "9" * 5_000):
            query = dict.fromkeys(("who", "name", "entries", "table"), odd) | {"step": "swap"}
            assert client.get(f"/campaigns/Tale/dialogs/{kind}", params=query).status_code in (200, 422), (kind, odd)
    assert "Vane" in client.get("/campaigns/Tale/dialogs/thread?name=Vane").json()["error"]
    assert "is an ally" in client.get("/campaigns/Tale/dialogs/levelup?who=Pip").json()["error"]


def test_a_rolled_idea_is_none_that_the_form_or_a_sheet_holds(client, tale, home):
    pack = "Midnight City"
    tale.play(f'/random world from="{pack}"')
    tags = [row.text for row in Shelf(home).starter(f"{pack}/Tag").rows if row.text not in ("Climber", "Liar")]
    held, typed = tags[::8], tags[1::8]
    tale.play(commands.Trait(tag=tuple(held)))
    ideas = {client.get("/campaigns/Tale/idea", params={"what": "tag", "not": typed}).json()["text"] for _ in range(40)}
    assert ideas <= set(tags) - {*held, *typed}


def test_several_files_are_stored_all_or_none(client, home):
    good, broken = b"d4,Loot\n1-2,Gold\n3-4,Dust", b"PK\x03\x04 a torn workbook"
    for sizes, why in ((f"{len(good)},{len(broken)}", "b.xlsx: "), ("1,2", "did not arrive whole")):
        url = f"/tables/preview?upload=u&of=2&file=a.csv&file=b.xlsx&sizes={sizes}"
        assert why in client.post(url, content=good + broken).text
        assert client.post("/tables/import", json={"upload": "u"}).status_code == 422
    assert all(table.starter for table in Shelf(home).search())
