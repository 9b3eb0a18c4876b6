"""Pictures that wait for a move, and which pictures a guest can fetch."""

import os
import re
import time

import httpx
import pytest
from sample_pictures import noise, plain, vast_png

from rfyd import Refusal
from rfyd.play import play

PICTURES = "/campaigns/Tale/pictures"


@pytest.fixture
def table(lan):
    with (
        httpx.Client(base_url=lan.url, trust_env=False, timeout=30) as host,
        httpx.Client(base_url=lan.url, trust_env=False, timeout=30) as guest,
    ):
        host.get(lan.start)
        guest.post(re.search(r'/join/[^"]+', host.get("/campaigns/Tale/invitation").text)[0], json={"name": "Noor"})
        yield host, guest


def upload(player, data):
    return player.post(PICTURES, content=data).json()["picture"]


def held(campaign):
    with campaign._ledger.view() as view:
        return view.pictures.hashes()


def wait(home, days):
    for file in home.glob("backups/Tale/*.upload"):
        os.utime(file, (time.time() - days * 86_400,) * 2)


def start_a_new_day(campaign, home):
    for file in home.glob("backups/Tale/*.backup"):
        file.unlink()
    campaign.play("Morning.")


@pytest.mark.parametrize(
    ("shows", "withdraws"),
    [
        ("![](picture:{})", "/undo"),
        ("![](picture:{})", "/delete"),
        ("![](picture:{})", "/edit 3 Nothing there."),
        ("/npc Mole picture={}", "/forget page=Mole"),
        ("/npc Mole picture={}", '/npc Mole picture=""'),
        ('/npc Mole notes="![](picture:{})"', "/npc Mole notes=Gone"),
        ("/page Ada picture={}", "/undo"),
    ],
)
def test_a_guest_fetches_a_picture_only_while_it_stands(table, tale, shows, withdraws):
    host, guest = table
    address = f"{PICTURES}/{(hash := upload(host, plain('red')))}"
    assert guest.get(address).status_code == 404
    tale.play(shows.format(hash))
    assert guest.get(address).content == plain("red")
    tale.play(withdraws)
    assert (guest.get(address).status_code, host.get(address).status_code) == (404, 200)
    with pytest.raises(Refusal, match="taken out of the story"):
        play(tale._ledger, f"![](picture:{hash})", author="Noor", guest=True)
    tale.play("/redo" if withdraws == "/undo" else "/undo")
    assert guest.get(address).status_code == 200


def test_an_upload_enters_the_file_only_with_a_move_even_weeks_later(table, tale, home):
    hash = upload(guest := table[1], plain("red"))
    assert guest.get(f"{PICTURES}/{hash}").content == plain("red")
    wait(home, 60)
    start_a_new_day(tale, home)
    play(tale._ledger, f"/say ![](picture:{hash})", author="Noor", guest=True)
    assert held(tale) == []
    play(tale._ledger, f"![](picture:{hash})", author="Noor", guest=True)
    assert (held(tale), list(home.glob("backups/Tale/*.upload"))) == ([hash], [])


def test_a_draft_whose_picture_was_cleared_away_is_refused_until_it_is_added_again(client, tale, home):
    line = f"Look. ![](picture:{upload(client, plain('red'))})"
    wait(home, 91)
    start_a_new_day(tale, home)
    with pytest.raises(Refusal, match="add it again"):
        tale.play(line)
    hash = upload(client, plain("red"))
    tale.play(line)
    assert held(tale) == [hash]


def test_a_guest_has_room_for_20_mb_and_never_takes_the_room_of_another(table, home):
    host, guest = table
    hosts, first, second, third = upload(host, plain("red")), *(noise(seed, 1600) for seed in range(3))  # 7.7 MB each
    waiting = [upload(guest, first), upload(guest, second)]
    assert "20 MB" in guest.post(PICTURES, content=third).json()["error"]
    wait(home, 2)
    upload(guest, third)
    assert sorted(guest.get(f"{PICTURES}/{hash}").status_code for hash in waiting) == [200, 404]
    assert host.get(f"{PICTURES}/{hosts}").status_code == 200


def test_an_unused_picture_leaves_an_older_file_and_a_draft_can_still_use_it(tale, home):
    with tale._ledger.writing() as view:
        unused, undone = view.pictures.add(plain("red")), view.pictures.add(plain("blue"))
    tale.play(f"![](picture:{undone})")
    tale.play("/undo")
    start_a_new_day(tale, home)
    assert held(tale) == [undone]
    tale.play(f"![](picture:{unused})")
    assert held(tale) == sorted([unused, undone])


def test_the_page_names_the_size_of_a_vast_picture(desk):
    with desk.page.expect_file_chooser() as chooser:
        desk.tap("Add a picture", desk.top())
    chooser.value.set_files({"name": "vast.png", "mimeType": "image/png", "buffer": vast_png()})
    assert "30,000 × 30,000" in desk.page.get_by_role("alert").filter(has_text="picture").inner_text()
