import os
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from campaign_files import campaign, contents, everything, story
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rfyd import Campaign, NotAllowed, Refusal, StorageError
from rfyd.campaign.file import creating, repair
from rfyd.campaign.library.folder import Library, NoCampaign
from rfyd.campaign.library.restoring import restore
from rfyd.play import play

ODD = [
    "부산 1925",
    "Who? Me: <yes> *",
    "100%",
    "%2F..",
    "con",
    "NUL.txt",
    "The end.",
    "-x",
    "a#b&c",
    "🎲",
    "[a]",
    "it's",
]


def names():
    return sorted(ledger.name for ledger in Library().ledgers())


@pytest.mark.parametrize(
    "name", ["", " ", "..", "../out", "a/b", "/tmp/out", "..\\out", ".hid", "a\0", "a\x1b", "\udcff"]
)
def test_a_name_cannot_reach_outside_the_library(name, tmp_path):
    campaign()
    library, before = Library(), contents(tmp_path)
    for attempt in (library.find, library.vacant, library.delete, library.undelete, Campaign.create):
        with pytest.raises(Refusal):
            attempt(name)
    for attempt in (library.rename, library.duplicate):
        with pytest.raises(Refusal):
            attempt("Tale", name or " ")
    assert contents(tmp_path) == before


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(st.text(st.sampled_from("./\\%:2eE \t\n\0~／．rfyd") | st.characters(), max_size=12))
def test_any_name_is_refused_or_stays_inside(home, name):
    try:
        ledger = Library().vacant(name)
    except Refusal:
        return
    assert ledger.path.resolve().parent == (home / "campaigns").resolve()
    assert ledger.backups.folder.resolve().parent == (home / "backups").resolve()
    assert Library().vacant(ledger.name).path == ledger.path


@pytest.mark.parametrize("name", [*ODD, "x" * 200, "산" * 80])
def test_an_odd_name_plays_lists_copies_and_comes_back_from_the_bin(name):
    ledger, library = campaign("One.", name=name), Library()
    assert names() == [name]
    assert not set(ledger.path.name) & set(':*?"<>|')
    assert story(library.duplicate(name)) == ["One."]
    library.delete(name)
    assert story(library.undelete("1")) == ["One."]
    assert len(library.find(name).backups.newest_first()) == 1


def test_a_name_is_found_in_any_case_spacing_or_unicode_form():
    path = campaign(name="Óskar’s  Tale").path
    assert Library().find(" o\u0301SKAR's tale").path == path
    with pytest.raises(NoCampaign, match="Did you mean Óskar’s Tale"):
        Library().find("Oskars Tail")


def test_a_path_with_odd_characters_opens_that_very_file(tmp_path):
    path = tmp_path / ("a#%41" if os.name == "nt" else "a?mode=memory#%41") / "b c.rfyd"
    Campaign.create(path).play("One.")
    assert b"One." in path.read_bytes()


def test_create_never_overwrites(home, tmp_path):
    ledger = campaign("One.")
    (tmp_path / "notes.rfyd").write_text("Mine.")
    before = contents(tmp_path)
    for name in ("Tale", "TALE", ledger.path, tmp_path / "notes.rfyd"):
        with pytest.raises(NotAllowed, match="exists already"):
            Campaign.create(name)
    assert contents(tmp_path) == before


def no_links(*_):
    raise PermissionError


@pytest.mark.parametrize("has_links", [True, False])
def test_of_many_who_create_at_once_exactly_one_wins(has_links, monkeypatch):
    if not has_links:
        monkeypatch.setattr(os, "link", no_links, raising=False)
    ledger, together = Library().vacant("Tale"), Barrier(6)

    def create(seed):
        def fill(log):
            log.set_meta(dict.fromkeys(("seed", "created", "id", "origin"), seed))
            together.wait(30)  # all have seen the name vacant

        try:
            creating.create(ledger.path, fill)
        except NotAllowed:
            return None
        return seed

    with ThreadPoolExecutor(6) as pool:
        winners = list(filter(None, pool.map(create, "abcdef")))
    with ledger.view() as view:
        assert winners == [view.log.meta()["seed"]]
    assert list(ledger.path.parent.iterdir()) == [ledger.path]


def test_a_stray_journal_is_never_played_into_a_new_campaign():
    path = campaign().path
    path.rename(repair.journal_of(path))
    with pytest.raises(StorageError, match="left from an earlier campaign"):
        campaign()


def test_rename_takes_the_backups_along_and_never_overwrites():
    before, library = everything(campaign("One.")), Library()
    campaign(name="Other")
    with pytest.raises(NotAllowed, match="exists already"):
        library.rename("Tale", "other")
    for old, new in (("Tale", "Saga"), ("Saga", "SAGA"), ("saga", "SAGA")):
        renamed = library.rename(old, new)
        assert (names(), everything(renamed)) == (["Other", new], before)
        assert len(renamed.backups.newest_first()) == 1


def test_a_name_set_free_starts_afresh_with_no_warning_and_no_backups():
    for free in (lambda: Library().rename("Tale", "Saga"), lambda: Library().delete("Tale"), lambda: None):
        ledger = campaign()
        assert ledger.backups.newest_first() == []
        assert "warning" not in play(ledger, "One.")
        free()


def test_a_rename_during_play_loses_no_acknowledged_line():
    ledger, acknowledged, started = campaign(), [], Barrier(2)

    def write():
        for number in range(500):
            try:
                acknowledged.append(play(ledger, f"Line {number}")["text"])
            except StorageError:
                return
            if number == 3:
                started.wait(30)

    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(write)
        started.wait(30)
        renamed = Library().rename("Tale", "Saga")
        writing.result()
    assert story(renamed) == acknowledged


def test_a_duplicate_has_the_whole_history_and_goes_its_own_way():
    ledger = campaign("/hero Ada", "One.", "/undo")
    copy = Library().duplicate("Tale")
    assert (copy.name, everything(copy)) == ("Tale 2", everything(ledger))
    play(copy, "/redo")
    assert (story(copy), story(ledger)) == (["One."], [])
    with pytest.raises(NotAllowed):
        Library().duplicate("Tale", "tale 2")


def test_the_bin_keeps_namesakes_apart_and_undelete_never_overwrites():
    library = Library()
    for line in ("First.", "Second."):
        campaign(line)
        library.delete("Tale")
    assert (names(), library.bin.names()) == ([], {"2": "Tale", "1": "Tale"})
    back = [library.undelete(slot) for slot in "12"]
    assert [(each.name, story(each)) for each in back] == [("Tale", ["First."]), ("Tale 2", ["Second."])]
    assert list(library.bin.folder.iterdir()) == []
    with pytest.raises(NoCampaign):
        library.undelete("1")


def test_a_damaged_campaign_can_be_renamed_and_deleted():
    campaign().path.write_bytes(b"garbage" * 99)
    Library().rename("Tale", "Broken")
    Library().delete("Broken")
    assert Library().undelete("1").path.read_bytes() == b"garbage" * 99


def test_a_campaign_keeps_its_id_under_another_name_and_a_namesake_gets_another():
    first = campaign("One.").id
    assert Library().rename("Tale", "Saga").id == first
    assert campaign().id != first


def test_a_duplicate_and_a_copy_restored_beside_its_original_get_ids_of_their_own(tmp_path):
    ledger = campaign("One.")
    first, backup = ledger.id, Campaign(ledger).backup(tmp_path / "kept")
    assert len({first, Library().duplicate("Tale").id, restore(backup, Library()).id}) == 3
    Library().delete("Tale")
    assert restore(backup, Library()).id == first
