"""Two or three devices and a folder, with each thing that can go wrong in one."""

import errno
import gzip
import json
import shutil
from base64 import b64encode

import pytest
from copies import game_of
from devices import Device, files_in, parcels, text_in

from rfyd import Refusal, files
from rfyd.campaign.library.folder import Library
from rfyd.campaign.story.pictures.pictures import picture_of
from rfyd.syncing import link, local, places, sending

PICTURE = b"GIF89a" + bytes(range(256))


def settle(*devices):
    return [device.sync().status.kind for device in devices * 2][len(devices) :]


def test_another_device_gets_the_campaign_with_its_world_and_pictures(tmp_path, place, monkeypatch):
    monkeypatch.setattr(sending, "PARCEL_BYTES", 100)
    desk = Device(tmp_path / "desk", place)
    tale = desk.create("Tale", "/quickstart", "/generator Tag Brave")
    with tale._ledger.writing() as view:
        hash = view.pictures.add(PICTURE)
    tale.play(f"![A map](picture:{hash})")
    desk.sync()
    (fetched,) = (phone := Device(tmp_path / "phone", place)).sync().campaigns
    assert fetched.is_new and game_of(phone.open()) == game_of(tale)
    with phone.open()._ledger.view() as view:
        assert list(view.pictures) == [picture_of(PICTURE)]


def test_play_on_both_sides_becomes_one_game(desk, phone):
    desk.play("Two.", "/harm Ada 1")
    phone.play("Three.", "/harm Ada 2")
    full = desk.open().state()["characters"][0]["max_hp"]
    assert settle(desk, phone) == ["up-to-date"] * 2
    assert desk.story() == ["One.", "Two.", "Three."] and game_of(desk.open()) == game_of(phone.open())
    (ada,) = phone.open().state()["characters"]
    assert ada["hp"] + ada["ap"] == full + ada["max_ap"] - 3


def test_an_idle_sync_writes_nothing_anywhere(tmp_path, desk, phone):
    phone.play("Two.")
    settle(phone, desk)
    before = {path: path.stat().st_mtime_ns for path in files_in(tmp_path)}
    assert settle(desk, phone) == ["up-to-date"] * 2
    assert {path: path.stat().st_mtime_ns for path in files_in(tmp_path)} == before


def test_a_device_only_adds_files_and_each_line_is_one_small_one(place, desk, phone):
    for number in range(25):
        before = files_in(place)
        (device := (desk, phone)[number % 3 == 0]).play(f"Line {number}.")
        device.sync()
        now = files_in(place)
        (added,) = now.keys() - before.keys()
        assert before.items() <= now.items() and len(now[added]) < 1000
    settle(desk, phone)
    assert len(phone.story()) == 26 and desk.story() == phone.story()


def test_the_place_holds_nothing_that_was_taken_back_before_it_was_sent(place, desk):
    with desk.open()._ledger.writing() as view:
        hash = view.pictures.add(PICTURE)
    desk.play("Secret one.", "/edit 3 Plain.", "/npc Orr notes=Secret", "/npc Orr notes=Kind existing=replace")
    desk.sync()
    desk.play(f"Secret two. ![x](picture:{hash})", "/undo", "/remind Secret three")
    desk.sync()
    text = text_in(place)
    assert ("Plain." in text, "Kind" in text, "Secret" in text, b64encode(PICTURE).decode() in text) == (
        True,
        True,
        False,
        False,
    )


def test_words_that_an_undo_brings_back_are_sent_after_all(desk, phone):
    desk.play("Two.", "/undo")
    settle(desk, phone)
    desk.play("/redo", "Draft.", "/edit 6 Final.")
    settle(desk, phone)
    assert phone.story() == ["One.", "Two.", "Final."]
    desk.play("/undo")
    settle(desk, phone)
    assert phone.story() == ["One.", "Two.", "Draft."]


def test_a_renamed_campaign_stays_in_step_and_a_duplicate_goes_its_own_way(desk, phone):
    Library(phone.home).rename("Tale", "Saga")
    Library(desk.home).duplicate("Tale", "Fork")
    desk.play("Two.")
    desk.play("Other.", name="Fork")
    settle(desk, phone)
    assert (phone.names(), phone.story("Saga"), phone.story("Fork")) == (
        ["Fork", "Saga"],
        ["One.", "Two."],
        ["One.", "Other."],
    )


def test_a_deleted_campaign_is_neither_fetched_again_nor_deleted_elsewhere(place, desk, phone):
    Library(phone.home).delete("Tale")
    settle(phone, desk)
    local.choose(phone.home, str(place.with_name("other")))
    local.choose(phone.home, str(place))
    settle(phone, desk)
    assert (phone.names(), desk.names()) == ([], ["Tale"])


def test_a_friends_place_gets_only_the_shared_campaign(tmp_path, desk):
    desk.create("Ours", "Shared.", seed=2)
    local.choose(desk.home, str(shared := tmp_path / "shared"), desk.open("Ours")._ledger)
    desk.sync()
    (friend := Device(tmp_path / "friend")).create("Diary", "Private.", seed=3)
    with pytest.raises(Refusal, match="no campaign “Tale”"):
        local.join(friend.home, str(shared), "Tale")
    local.join(friend.home, str(shared), "ours")
    friend.play("Reply.", name="Ours")
    settle(friend, desk)
    assert (
        desk.story("Ours") == ["Shared.", "Reply."]
        and "Private." not in text_in(shared)
        and "One." not in text_in(shared)
    )


@pytest.mark.parametrize("spoil", ["late", "cut", "empty", "evicted", "damaged"])
def test_a_file_that_is_not_whole_holds_up_those_after_it_until_it_is(place, desk, phone, spoil):
    for line in ("Two.", "Three."):
        desk.play(line)
        desk.sync()
    whole = (path := parcels(place)[1]).read_bytes()
    path.unlink()
    content = {"cut": whole[:-9], "empty": b"", "damaged": whole[:30] + bytes(9) + whole[39:]}
    if spoil != "late":
        path.with_name(f".{path.name}.icloud" if spoil == "evicted" else path.name).write_bytes(
            content.get(spoil, b"x")
        )
    status = phone.sync().status
    assert (status.kind, "not here in full" in status.cause, phone.story()) == ("waiting", True, ["One."])
    path.write_bytes(whole)
    assert (phone.sync().status.kind, phone.story()) == ("up-to-date", ["One.", "Two.", "Three."])


def test_a_file_that_arrives_twice_counts_once(place, desk, phone):
    desk.play("Two.")
    desk.sync()
    for path in parcels(place):
        shutil.copy(path, path.with_name(path.name.replace(".json", " (conflicted copy).json")))
    assert (settle(phone, desk), phone.story()) == (["up-to-date"] * 2, ["One.", "Two."])


@pytest.mark.parametrize("first", ["desk", "phone"])
@pytest.mark.parametrize("folders_stay", [False, True])
def test_an_emptied_place_is_filled_again_by_any_device(tmp_path, place, desk, phone, first, folders_stay):
    for path in parcels(place):
        path.unlink()
    if not folders_stay:
        shutil.rmtree(place / places.ROOT)
    {"desk": desk, "phone": phone}[first].sync()
    assert (third := Device(tmp_path / "third", place)).sync().status.kind == "up-to-date"
    assert (third.story(), settle(desk, phone, third)) == (["One."], ["up-to-date"] * 3)


def test_later_files_that_come_long_before_the_first_are_waited_for(tmp_path, place, desk):
    for number in range(21):
        desk.play(f"Line {number}.")
        desk.sync()
    for path in parcels(place)[:20]:
        path.unlink()
    third = Device(tmp_path / "third", place)
    assert (third.sync().status.kind, third.names()) == ("waiting", [])


def test_an_old_file_that_is_lost_is_made_good(tmp_path, place, desk):
    for number in range(12):
        desk.play(f"Line {number}.")
        desk.sync()
    parcels(place)[3].unlink()
    third = Device(tmp_path / "third", place)
    assert third.sync().status.kind == "waiting"
    for _ in range(40):  # each sync looks at one old shelf, at random
        desk.sync()
    assert (third.sync().status.kind, third.story()) == ("up-to-date", desk.story())


def test_a_folder_that_is_gone_is_named_and_not_made_again(place, desk):
    place.rename(away := place.with_name("away"))
    desk.play("Two.")
    status = desk.sync().status
    assert (status.kind, "is not there" in status.cause, place.exists()) == ("failed", True, False)
    assert local.status(desk.home) == status
    away.rename(place)
    assert desk.sync().status.kind == local.status(desk.home).kind == "up-to-date"


def test_the_status_waits_until_a_move_is_sent(desk):
    desk.play("Two.")
    assert local.status(desk.home, desk.open()._ledger).kind == "waiting"
    desk.sync()
    assert local.status(desk.home, desk.open()._ledger).kind == "up-to-date"


def test_a_library_that_was_copied_whole_goes_on_as_a_device_of_its_own(tmp_path, desk, phone):
    twin = desk.copied_to(tmp_path / "twin")
    desk.play("Two.")
    twin.play("Three.")
    assert settle(desk, twin, phone) == ["up-to-date"] * 3
    assert desk.story() == twin.story() == phone.story() == ["One.", "Two.", "Three."]


def test_an_older_file_in_the_campaigns_place_gets_its_later_play_back(tmp_path, desk, phone):
    old = desk.copied_to(tmp_path / "old")
    desk.play("Two.")
    phone.play("Three.")
    settle(desk, phone)
    moved = desk.copied_to(tmp_path / "moved")  # so that this process has no rescue to offer
    shutil.copy(old.open().path, moved.open().path)
    moved.sync()
    assert moved.story() == ["One.", "Two.", "Three."]


def test_a_newer_rfyds_play_is_named_and_ours_is_still_sent(place, desk, phone):
    desk.play("Two.")
    desk.sync()
    parcel = json.loads(gzip.decompress((path := parcels(place)[1]).read_bytes())) | {"version": 99, "records": [7]}
    content = gzip.compress(json.dumps(parcel).encode())
    path.rename(path := path.with_name(f"{path.name.rpartition('-')[0]}-{len(content)}.json.gz"))
    path.write_bytes(content)
    phone.play("Three.")
    status = phone.sync().status
    assert (status.kind, "newer rfyd" in status.cause, "Three." in text_in(place)) == ("failed", True, True)


def test_a_full_place_is_named_and_gets_the_play_once_it_has_room(desk, phone, monkeypatch):
    def cut_short(path, content, **_):
        if places.ROOT not in path.parts:
            return write_whole(path, content)
        path.write_bytes(content[:20])
        raise OSError(errno.ENOSPC, "No space left on device")

    write_whole = files.write_whole
    desk.play("Two.")
    with monkeypatch.context() as patch:
        patch.setattr(files, "write_whole", cut_short)
        assert ["No space left" in desk.sync().status.cause for _ in range(3)] == [True] * 3
    assert (settle(desk, phone), phone.story()) == (["up-to-date"] * 2, ["One.", "Two."])


class Killed(BaseException):
    pass


@pytest.mark.parametrize("after", [False, True])
@pytest.mark.parametrize("step", range(8))
def test_a_kill_around_any_write_loses_and_doubles_nothing(desk, phone, monkeypatch, step, after):
    def dying(write):
        def die(*arguments, **options):
            if (is_due := next(steps) == step) and not after:
                raise Killed
            write(*arguments, **options)
            if is_due:
                raise Killed

        return die

    steps = iter(range(99))
    phone.play("Two.")
    phone.sync()
    desk.play("Three.")
    with monkeypatch.context() as patch:
        patch.setattr(files, "write_whole", dying(files.write_whole))
        patch.setattr(link.LinkFile, "note_in_place", dying(link.LinkFile.note_in_place))
        with pytest.raises(Killed) if step < 7 else monkeypatch.context():
            desk.sync()
    phone.sync()
    desk.play("Four.")
    assert settle(desk, phone) == ["up-to-date"] * 2
    assert desk.story() == phone.story() == ["One.", "Two.", "Three.", "Four."]


def test_syncing_pushes_out_no_backup(desk, phone):
    before = set(desk.open()._ledger.backups.newest_first())
    for number in range(12):
        phone.play(f"Line {number}.")
        settle(phone, desk)
    assert set(desk.open()._ledger.backups.newest_first()) == before
