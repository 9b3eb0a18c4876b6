import shutil
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Event
from urllib.parse import urlsplit

import httpx
import pytest
from campaign_files import campaign, opened, played, sql, story
from server import serve

from rfyd.campaign.library.folder import Library
from rfyd.play import play

COMMANDS = "/api/campaigns/Tale/commands"
CLIENTS, TERMINALS, LINES = 8, 2, 25


def client_of(server):
    return httpx.Client(base_url=server.url, headers=server.headers, timeout=60, trust_env=False)


def send(client, line, request=None):
    return client.post(COMMANDS, json={"line": line, "id": request}).json()


def send_and_hang_up(server, client, line, request):
    """A phone that loses its signal never learns whether the line arrived."""
    sent, address = client.build_request("POST", COMMANDS, json={"line": line, "id": request}), urlsplit(server.url)
    head = "".join(f"{name}: {value}\r\n" for name, value in sent.headers.items())
    with socket.create_connection((address.hostname, address.port)) as connection:
        connection.sendall(f"POST {COMMANDS} HTTP/1.1\r\n{head}\r\n".encode() + sent.content)


def revisions(client, stack):
    stream = stack.enter_context(client.stream("GET", "/campaigns/Tale/stream", timeout=5))
    return (int(line.removeprefix("data:")) for line in stream.iter_lines() if line.startswith("data:"))


def test_eight_clients_and_two_terminals_write_at_once_with_every_request_retried(home):
    ledger, terminals_done = campaign(), Event()

    def terminal(who):
        lines = [f"{who} {number}" for number in range(LINES)]
        return list(zip(lines, played("Tale", *lines), strict=True))

    def browser(who):
        """It writes for as long as the terminals do, so that they really contend."""
        told = []
        with client_of(server) as client:
            while len(told) < LINES or not terminals_done.is_set():
                line = f"{who} {len(told)}"
                if len(told) % 2:
                    send_and_hang_up(server, client, line, line)
                told.append((line, send(client, line, line)))
                assert send(client, line, line) == told[-1][1]
        return told

    with serve(home) as server, ThreadPoolExecutor(CLIENTS + TERMINALS) as pool:
        browsers = [pool.submit(browser, f"Client{number}") for number in range(CLIENTS)]
        try:
            writers = list(pool.map(terminal, [f"Terminal{number}" for number in range(TERMINALS)]))
        finally:
            terminals_done.set()
        writers += [each.result() for each in browsers]

    told = [pair for writer in writers for pair in writer]
    assert [reply for _, reply in told if not reply["ok"] or "warning" in reply] == []
    assert story(ledger) == [line for line, reply in sorted(told, key=lambda pair: pair[1]["revision"])]
    assert sql(ledger.path, "PRAGMA integrity_check") == [("ok",)]
    assert [backup.reason for backup in ledger.backups.newest_first()] == ["daily"]


def test_a_retry_after_the_server_was_killed_gets_the_first_reply(home):
    ledger = campaign()
    with serve(home) as server, client_of(server) as client:
        first = send(client, "/roll d1000000", "once")
        server.process.kill()
        server.process.wait()
    with serve(home) as server, client_of(server) as client:
        assert send(client, "/roll d1000000", "once") == first
    assert sql(ledger.path, "SELECT count(*) FROM log") == [(1,)]


@pytest.mark.posix
def test_ctrl_c_ends_the_open_streams_and_exits(home):
    ledger = campaign()
    with serve(home) as server, client_of(server) as client, ExitStack() as stack:
        assert send(client, "One.")["ok"]
        streams = [revisions(client, stack) for _ in range(CLIENTS)]
        assert [next(stream) for stream in streams] == [1] * CLIENTS
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(timeout=30) in (0, 130)
        assert [list(stream) for stream in streams] == [[]] * CLIENTS  # a stream that was cut off would raise
    assert story(ledger) == ["One."]


@pytest.mark.parametrize("in_place", [False, True], ids=["by rename", "in place"])
def test_a_file_replaced_under_the_server_is_shown_and_what_it_lacks_is_rescued(home, tmp_path, in_place):
    ledger = campaign()
    other = Library().locate(shutil.copy(ledger.path, tmp_path / "other.rfyd"))
    for line in ("There.", "/hero Ada"):
        play(other, line)
    with serve(home) as server, client_of(server) as client, ExitStack() as stack:
        assert send(client, "Here.")["ok"]
        stream = revisions(client, stack)
        assert next(stream) == 1
        if in_place:
            ledger.path.write_bytes(other.path.read_bytes())
        else:
            other.path.replace(ledger.path)
        assert 2 in stream
        assert client.get("/api/campaigns/Tale").json()["characters"][0]["name"] == "Ada"
        assert "lacks 1 move " in send(client, "Next.")["warning"]
        assert "warning" not in send(client, "Last.")
    assert story(ledger) == ["There.", "Next.", "Last."]
    [rescue] = (backup.path for backup in ledger.backups.newest_first() if backup.reason == "rescue")
    assert story(opened(rescue)) == ["Here."]
