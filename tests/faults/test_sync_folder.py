import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from campaign_files import campaign, everything, opened, played, story
from program import RFYD

from rfyd import NotAllowed, StorageError
from rfyd.campaign.library.folder import Library
from rfyd.campaign.story.log_commands import Say
from rfyd.play import play


def by_rename(source, target):
    shutil.copy(source, target.with_name("incoming")).replace(target)


def in_place(source, target):
    target.write_bytes(source.read_bytes())


either_way = pytest.mark.parametrize("replace", [by_rename, in_place])


@pytest.fixture
def ledger():
    return campaign("/hero Ada", "Shared.")


@pytest.fixture
def other(ledger, tmp_path):
    """The same campaign on another device."""
    return Library().locate(shutil.copy(ledger.path, tmp_path / "other.rfyd"))


def rescues(ledger):
    return [backup.path for backup in ledger.backups.newest_first() if backup.reason == "rescue"]


def test_a_copy_taken_while_the_program_is_open_holds_every_acknowledged_line(ledger):
    command = [RFYD, "play", "Tale", "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        for number in range(10):
            print(f"Line {number}", file=process.stdin, flush=True)
            assert '"ok": true' in process.stdout.readline()
            assert story(opened(ledger.path))[1:] == [f"Line {each}" for each in range(number + 1)]


def test_a_copy_taken_in_mid_write_is_an_earlier_campaign_or_is_refused_and_harms_nothing(ledger, tmp_path):
    lines, copies = ["Shared.", *(f"Line {number} {'rain ' * 400}end" for number in range(150))], []
    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(played, "Tale", *lines[1:])
        while not writing.done() and len(copies) < 60:
            if (data := ledger.path.read_bytes()) not in copies[-1:]:
                copies.append(data)
        assert all(reply["ok"] for reply in writing.result())
    assert story(ledger) == lines
    for number, data in enumerate(copies):
        copy = Library().locate(tmp_path / f"{number}.rfyd")
        copy.path.write_bytes(data)
        try:
            found = story(copy)
        except StorageError as refusal:
            assert "is damaged" in str(refusal)
        else:
            assert found and found == lines[: len(found)]


@either_way
def test_a_newer_copy_is_played_on_without_a_word(ledger, other, replace):
    play(other, "There.")
    replace(other.path, ledger.path)
    assert "warning" not in play(ledger, "Here.")
    assert (story(ledger), rescues(ledger)) == (["Shared.", "There.", "Here."], [])


@either_way
@pytest.mark.parametrize("theirs", [0, 1, 5, 9], ids=["older", "shorter", "as long", "longer"])
def test_an_older_or_diverged_copy_leaves_a_rescue_and_one_warning(ledger, other, replace, theirs):
    there = [f"There {number}" for number in range(theirs)]
    for line in there:
        play(other, line)
    for line in ("Mine.", "/harm Ada 1", "/undo", "/say Tea?", "/edit 2 Shared, and edited."):
        play(ledger, line)
    mine = everything(ledger)
    replace(other.path, ledger.path)

    warning = play(ledger, "Next.", request="next")["warning"]
    [rescue] = rescues(ledger)
    assert "lacks 5 moves" in warning and f'rfyd restore "{rescue}"' in warning
    assert everything(opened(rescue)) == mine
    assert "warning" not in play(ledger, "Next.", request="next") | play(ledger, "Last.")
    assert story(ledger) == ["Shared.", *there, "Next.", "Last."]


def test_copies_that_end_in_the_same_line_are_still_told_apart(ledger, other):
    for each, line in ((ledger, "Mine."), (other, "Theirs.")):
        play(each, line)
        play(each, "The end.")
    by_rename(other.path, ledger.path)
    assert "warning" in play(ledger, "Next.")


def test_a_rescue_holds_what_came_before_this_program_and_what_others_added(tmp_path):
    ledger = campaign()
    empty = shutil.copy(ledger.path, tmp_path / "empty")
    played("Tale", "Before.")
    play(ledger, "Mine.")
    played("Tale", "A friend's.")
    play(ledger, "Mine again.")
    by_rename(empty, ledger.path)
    ledger.state()
    assert story(opened(*rescues(ledger))) == ["Before.", "Mine.", "A friend's.", "Mine again."]


def test_a_look_makes_the_rescue_and_the_notice_outlasts_a_refusal(ledger, other):
    play(ledger, "Mine.")
    by_rename(other.path, ledger.path)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: Library().find("Tale").state(), range(8)))
    assert len(rescues(ledger)) == 1
    with pytest.raises(NotAllowed, match="nothing to redo"):
        play(ledger, "/redo")
    assert ledger.notice.count("lacks 1 move ") == 1
    assert ledger.notice == ledger.take_notice()
    assert "warning" not in play(ledger, "Next.")


@pytest.mark.parametrize("left", [b"", b"SQLite format 3\0 half synced", None])
def test_a_file_that_is_spoiled_or_gone_points_to_a_rescue(ledger, left):
    mine = everything(ledger)
    ledger.path.unlink() if left is None else ledger.path.write_bytes(left)
    for _ in range(2):
        with pytest.raises(StorageError, match=r"rfyd restore .*rescue"):
            play(ledger, "Next.")
    assert everything(opened(*rescues(ledger))) == mine


def test_a_file_that_comes_back_whole_is_played_on_without_a_word(ledger, other):
    ledger.path.write_bytes(b"")
    with pytest.raises(StorageError):
        ledger.state()
    in_place(other.path, ledger.path)
    assert "warning" not in play(ledger, "Next.")


@pytest.mark.posix
def test_play_waits_until_the_rescue_can_be_saved(ledger, other):
    play(ledger, "Mine.")
    by_rename(other.path, ledger.path)
    ledger.backups.folder.chmod(0o555)
    with pytest.raises(StorageError, match="keep it open"):
        play(ledger, "Next.")
    ledger.backups.folder.chmod(0o755)
    assert "warning" in play(ledger, "Next.")
    assert story(opened(*rescues(ledger))) == ["Shared.", "Mine."]


@pytest.mark.posix  # Windows lets nobody replace an open file
def test_a_file_replaced_while_a_move_is_decided_refuses_that_move(ledger, other):
    with pytest.raises(StorageError, match="replaced just now"), ledger.view(writing=True) as view:
        by_rename(other.path, ledger.path)
        ledger.apply_in(view, Say("Tea?"))
    assert everything(ledger) == everything(other)
