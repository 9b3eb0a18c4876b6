import json
import random
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from campaign_files import campaign, contents, everything, fill, played, sql, story
from msgspec import structs, to_builtins

from rfyd import NotAllowed, Refusal, StorageError
from rfyd.campaign.library.folder import Library
from rfyd.campaign.story import log
from rfyd.errors import NeedsAnswer
from rfyd.play import play
from rfyd.sqlite import connections

ROLLS = ["/hero Ada", "/random scene", "/test dex hard", "/ask Is it locked?", "/roll 20d20", "/spark", "/end Gone."]


def test_an_acknowledged_line_is_in_the_file_itself(home):
    ledger = campaign("Rain on the pier.")
    assert list(ledger.path.parent.iterdir()) == [ledger.path]
    assert b"Rain on the pier." in ledger.path.read_bytes()


def test_a_write_is_synced_with_a_rollback_journal():
    with campaign().store.writing() as connection:
        settings = [connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("synchronous", "journal_mode")]
    assert settings == [3, "delete"]


@pytest.mark.parametrize(
    "line", ["/nonsense", "/hero Ada", "/test dex dice=3,4", "/hero Bo dice=1,2", "/redo", "/edit 99 No.", "/say"]
)
def test_a_refused_line_leaves_every_byte_alone(home, line):
    ledger = campaign("/hero Ada")
    before = contents(home)
    with pytest.raises(Refusal):
        play(ledger, line, request="once")
    assert contents(home) == before
    assert play(ledger, "The id is still free.", request="once")["revision"] == 2


def test_the_same_seed_and_lines_give_the_same_story_across_restarts_and_refusals():
    first, other = campaign(name="First", seed=7), campaign(name="Other", seed=8)
    campaign(name="Second", seed=7)
    told = [play(first, line)["text"] for line in ROLLS]
    replies = played("Second", *ROLLS[:3], "/test nobody") + played("Second", *ROLLS[3:])
    assert [reply["text"] for reply in replies if reply["ok"]] == told
    assert [play(other, line)["text"] for line in ROLLS] != told


def test_a_roll_after_an_undo_is_fresh_and_a_redo_is_the_old_one():
    ledger = campaign()
    first = play(ledger, "/roll d1000000")["total"]
    before = everything(ledger)[1]
    play(ledger, "/undo")
    play(ledger, "/redo")
    assert everything(ledger)[1] == before
    play(ledger, "/undo")
    assert play(ledger, "/roll d1000000")["total"] != first


def test_undo_and_redo_reach_any_depth_across_restarts():
    names = [f"Guest{number}" for number in range(70)]
    ledger = fill(campaign(), (f"/thread {name}" for name in names))
    for steps, line, left in ((45, "/undo", 25), (25, "/undo", 0), (70, "/redo", 70)):
        assert [reply["ok"] for reply in played("Tale", *[line] * steps)] == [True] * steps
        assert [thread.name for thread in ledger.state().threads] == names[:left]


@pytest.mark.parametrize("seed", range(3))
def test_any_walk_through_history_agrees_with_a_plain_list(seed, monkeypatch):
    monkeypatch.setattr(log, "CHECKPOINT_EVERY", 3)
    monkeypatch.setattr(log, "CHECKPOINT_STRETCH", 40)
    ledger, chance, standing, undone = campaign(), random.Random(seed), [], []
    for run in range(40):
        kind, steps = chance.choice(["move", "move", "undo", "redo"]), chance.randint(1, 20)
        if kind == "move":
            names = [f"N{run}x{step}" for step in range(steps)]
            fill(ledger, [*(f"/thread {name}" for name in names), "/say Tea?"])
            standing, undone = standing + names, []
        else:
            source, target = (standing, undone) if kind == "undo" else (undone, standing)
            steps = min(steps, len(source))
            fill(ledger, [f"/{kind}"] * steps)
            target.extend(source.pop() for _ in range(steps))
        assert [thread.name for thread in ledger.state().threads] == standing


@pytest.mark.parametrize("change", ["shape = 0, state = '{}'", "state = '{'", "state = CAST(x'ff' AS TEXT)"])
def test_a_checkpoint_of_another_version_or_a_broken_one_is_passed_over(change):
    ledger = fill(campaign(), (f"/thread Guest{number}" for number in range(40)))
    state = to_builtins(ledger.state())
    assert sql(ledger.path, f"UPDATE checkpoints SET {change} RETURNING revision") == [(32,)]
    assert to_builtins(ledger.state()) == state


def test_a_state_from_a_checkpoint_shares_nothing_that_can_change():
    lines = ["/hero Ada", "/npc Vane", "/thread Debt clock=4", *["Rain."] * 40]
    ledger = fill(campaign(), lines)
    before = to_builtins(ledger.state())
    fill(ledger, ["/rename Vane Quill", "/rename Debt Oath", "/harm Ada 1", *["/undo"] * 3])
    state = ledger.state()
    assert to_builtins(state) == before
    assert {type(value) for each in state.threads for value in structs.astuple(each)} == {str, int}


def test_checkpoints_of_many_threads_do_not_swell_the_file():
    ledger = fill(campaign(), (f'/thread Guest{number} notes="{"word " * 400}"' for number in range(100)))
    size = ledger.path.stat().st_size
    fill(ledger, ["Rain."] * 3000)
    assert ledger.path.stat().st_size < 4 * size


def test_a_repeated_id_gets_the_first_reply_and_does_nothing():
    ledger = campaign()
    for number, line in enumerate([*ROLLS, "/undo", "/redo", "/say Tea?"]):
        first = play(ledger, line, request=f"id{number}")
        before = ledger.path.read_bytes()
        again = play(Library().find("Tale"), "/a different line", request=f"id{number}")
        assert again == json.loads(json.dumps(first))
        assert ledger.path.read_bytes() == before


def test_two_players_may_use_the_same_id_and_each_gets_their_own_reply():
    ledger = campaign()
    for author, line in (("", "The host's."), ("Noor", "Noor's."), ("", "Again."), ("noor", "Again.")):
        assert play(ledger, line, author=author, request="q1")["text"] == ("Noor's." if author else "The host's.")
    assert story(ledger) == ["The host's.", "Noor's."]


def test_an_id_sent_by_many_threads_at_once_is_played_once():
    ledger = campaign()
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda n: play(Library().find("Tale"), f"L{n // 8}", request=f"{n // 8}"), range(80)))
    assert sorted(story(ledger)) == [f"L{number}" for number in range(10)]
    assert len({(reply["text"], reply["revision"]) for reply in replies}) == 10
    assert not any("warning" in reply for reply in replies)


def test_undoing_another_authors_move_asks_first():
    ledger = campaign()
    play(ledger, "Mine.", author="Noor")
    with pytest.raises(NeedsAnswer, match="Noor's"):
        play(ledger, "/undo", author="Sam")
    assert play(ledger, "/undo sure=yes", author="Sam")["undone"] == 1
    play(ledger, "Mine again.", author="Noor")
    assert play(ledger, "/undo", author="noor")["undone"] == 3


def test_an_undo_that_names_its_move_is_refused_once_play_has_moved_on():
    ledger = campaign("One.", "Two.")
    with pytest.raises(NotAllowed, match="now entry 2"):
        play(ledger, "/undo entry=1")


def test_the_loser_of_a_race_is_told_whose_move_came_first():
    ledger = campaign()
    play(ledger, "/scene location=Pier", author="Noor")
    with pytest.raises(NotAllowed, match="The last move was Noor's"):
        play(ledger, "/scene location=Shed", author="Sam")


def test_two_authors_never_overwrite_each_others_edit_silently():
    ledger = campaign("Rain.")
    play(ledger, "/edit 1 Sleet.", author="Noor")
    with pytest.raises(NeedsAnswer, match="Sleet"):
        play(ledger, "/edit 1 Snow.", author="Sam")
    assert story(ledger) == ["Sleet."]


def test_a_file_that_another_program_holds_is_refused_as_busy(monkeypatch):
    monkeypatch.setattr(connections, "BUSY_SECONDS", 0.05)
    ledger = campaign("One.")
    for lock in ("BEGIN EXCLUSIVE", "BEGIN IMMEDIATE", "BEGIN"):
        with closing(sqlite3.connect(ledger.path, isolation_level=None)) as other:
            other.execute(lock)
            other.execute("SELECT * FROM log").fetchall()
            with pytest.raises(StorageError, match="is busy"):
                play(ledger, "Two.")
    assert "warning" not in play(ledger, "Three.")
    assert story(ledger) == ["One.", "Three."]


def test_a_writer_waits_for_a_short_reader():
    ledger = campaign()
    with ThreadPoolExecutor(1) as pool:
        with ledger.view():
            move = pool.submit(play, ledger, "One.")
            time.sleep(0.1)
            assert not move.done()
        assert move.result()["ok"]


def test_a_long_read_lets_writers_by_and_keeps_its_own_view(monkeypatch):
    monkeypatch.setattr(connections, "BUSY_SECONDS", 0.05)
    ledger = fill(campaign(), [*["Rain."] * (log.LONG_READ + 50), f"/edit {log.LONG_READ + 20} Sleet."])
    with ledger.view() as view:
        read = []
        for entry in view.journal.forwards():
            read.append(entry)
            if entry.number == log.LONG_READ + 10:
                play(ledger, "/undo")
                play(ledger, "/hero Ada")
        assert view.state.characters == []
    assert [entry.number for entry in read] == list(range(1, log.LONG_READ + 52))
    assert read[log.LONG_READ + 19].events[0].text == "Sleet."


def test_a_read_left_half_done_holds_no_lock(monkeypatch):
    monkeypatch.setattr(connections, "BUSY_SECONDS", 0.05)
    ledger = campaign("One.", "Two.", "Three.")
    with ledger.view() as view:
        entries = view.journal.forwards()
        next(entries)
    assert play(ledger, "Four.")["ok"]


def test_a_readers_own_error_is_not_blamed_on_the_campaign():
    with pytest.raises(BrokenPipeError), campaign().view():
        raise BrokenPipeError


def test_everyday_queries_never_sort_or_scan_the_log():
    ledger, statements = fill(campaign(), [*ROLLS, *["Rain."] * 40]), []
    with ledger.view(writing=True) as view:
        view.log.connection.set_trace_callback(statements.append)
        view.log.state(), view.to_undo(), view.to_redo(), view.log.reply_to("x", ""), view.log.talk(5)
        view.journal.page(10), view.journal.entry(3), list(view.journal.openings())
    fill(ledger, ["/edit 9 Sleet."])
    assert len(statements) >= 9
    for statement in statements:
        for *_, step in sql(ledger.path, f"EXPLAIN QUERY PLAN {statement}"):
            narrow = step.endswith(("checkpoints", "derived", "INDEX talk", "INDEX openings"))
            assert "TEMP B-TREE" not in step and (narrow or not step.startswith("SCAN")), (statement, step)
