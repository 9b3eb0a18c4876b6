import json
import sqlite3
from contextlib import closing, suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from rfyd import Campaign, Refusal
from rfyd.campaign.copies import json_archive
from rfyd.campaign.library.folder import Library
from rfyd.campaign.library.restoring import restore
from rfyd.export.formats import export

FIXTURES = Path(__file__).parent / "fixtures"
LINES = [
    *(
        "/undo sure=yes",
        "/undo sure=yes",
        "/undo sure=yes",
        "/redo",
        "/redo",
        "/say Back soon",
        "/delete",
        "/edit 3 New",
    ),
    *("/random hero", "/random npc", "/random scene", "/random monster", "/ally Pip", "/end So it goes.", "/spark"),
    *("/test Ada dex", "/attack Ada", "/spare Ada A limp", "/ask Is it?", "/overrule success Luck", "/roll 4d6kh3"),
    *("/conflict party=Ada", "/settle", "/finish Won.", "/retreat on=Ada", "/buy Ada rope", "/reframe purpose=Out"),
]
moves = st.tuples(st.sampled_from(LINES) | st.text(min_size=1, max_size=20), st.sampled_from(["", "Noor", "雨"]))


def observed(ledger):
    campaign = Campaign(ledger)
    with ledger.view() as view:
        records = [replace(record, request=None, reply=None, arrived=None) for record in view.log.records()]
        history = records, view.log.to_undo(), view.log.to_redo()
    return campaign.state() | {"name": ""}, campaign.journal(), history


def attempt(ledger, line, author="", id=None):
    with suppress(Refusal):
        return Campaign(ledger).play(line, author=author, id=id)


def signed(document):
    """The document with a true checksum, as another program might write it."""
    encode = msgspec.json.encode
    checksum = json_archive.Checksum(
        {key: encode(value) for key, value in document.items()}, map(encode, document["log"])
    )
    return json.dumps(document | {"checksum": str(checksum)}).encode()


@pytest.fixture
def restoring(tmp_path):
    def attempt(data):
        (tmp_path / "file").write_bytes(data)
        return restore(tmp_path / "file", Library())

    return attempt


@settings(max_examples=25)
@given(st.lists(moves, min_size=10, max_size=60), st.integers(0, 2**64))
def test_export_and_restore_change_nothing(script, seed):
    with TemporaryDirectory() as folder:
        ledger = Library(Path(folder, "one")).vacant("Tale")
        ledger.create(seed)
        for at, (line, author) in enumerate([("/hero Ada", ""), *script]):
            attempt(ledger, line, author, f"id{at}" if at % 3 else None)
        file = Path(folder, "tale.json")
        file.write_bytes(export(ledger, "json").encode())
        copy = restore(file, Library(Path(folder, "two")))

        assert observed(copy) == observed(ledger)
        assert export(copy, "json").encode() == file.read_bytes()
        for line in ("/redo", "/undo sure=yes", "/undo sure=yes", "/redo", "/roll 9d100", "/ask Next?"):
            assert attempt(copy, line) == attempt(ledger, line)


def test_every_kind_of_event_comes_back_from_json_and_from_a_backup(everything, restoring, tmp_path):
    assert observed(restoring(export(everything, "json").encode())) == observed(everything)
    everything.store.copy_to(tmp_path / "copy")
    assert observed(restoring((tmp_path / "copy").read_bytes())) == observed(everything)


def test_an_export_of_version_1_still_restores():
    document = json.loads((FIXTURES / "version-1.json").read_bytes())
    campaign = Campaign.restore(FIXTURES / "version-1.json")

    def holds(now, then):  # a later version may add keys
        if isinstance(then, dict):
            return all(holds(now[key], then[key]) for key in then)
        return len(now) == len(then) and all(map(holds, now, then)) if isinstance(then, list) else now == then

    assert holds(campaign.state(), document["state"])
    assert holds(json.loads(campaign.export("json"))["log"], document["log"])
    assert campaign.play("/redo", author="Noor")["text"].startswith("Redone")


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: json.dumps(json.loads(text), indent=4).encode(),
    ],
    ids=["byte order mark", "PowerShell", "indented and escaped"],
)
def test_how_the_file_was_saved_does_not_matter(everything, restoring, saved):
    assert observed(restoring(saved(export(everything, "json")))) == observed(everything)


def test_sorting_the_keys_is_no_edit(everything, restoring):
    data = json.dumps(json.loads(export(everything, "json")), sort_keys=True).encode()
    (state, _, history), (wanted, _, wanted_history) = observed(restoring(data)), observed(everything)
    assert (state, history) == (wanted, wanted_history)


def test_a_file_cut_anywhere_is_called_truncated(played, restoring):
    data = played("雨 } “rain”", "/roll d6").export("json").encode().rstrip()
    for length in range(1, len(data)):
        with pytest.raises(Refusal, match="is truncated"):
            restoring(data[:length])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("no ferry", "a ferry", r"edited or damaged.*entry \d+ does not fit its checksum"),
        ('"seed":"1"', '"seed":"2"', "edited or damaged.*checksum"),
        ('"checksum"', '"sum"', "edited or damaged.*no 'checksum'"),
        ('"log": [', '"log": [,', "edited or damaged.*malformed"),
        ('"version": 3', '"version": "two"', "edited or damaged"),
        ("rfyd-campaign", "mine", "edited or damaged"),
        ('"version": 3', '"version": 4', "newer rfyd.*Upgrade"),
    ],
)
def test_an_edited_or_newer_file_names_the_cause_and_creates_nothing(everything, restoring, home, old, new, cause):
    with pytest.raises(Refusal, match=cause):
        restoring(export(everything, "json").replace(old, new).encode())
    assert not home.exists()


@pytest.mark.parametrize("data", [b"# Tale", b"[]", b'{"a": 1}', b"\x89PNG\xff\x00", b"[" * 9999, b"\0\0\0\0"])
def test_a_foreign_file_is_called_so(restoring, data):
    with pytest.raises(Refusal, match="neither a JSON export from rfyd nor a backup"):
        restoring(data)


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"kind": "undo", "target": 1}, "no move to undo"),
        ({"kind": "redo"}, "no move to redo"),
        ({"kind": "move"}, "a move has events"),
        ({"kind": "talk", "revision": 9}, "out of order"),
        ({"kind": "talk", "at": "teatime"}, "teatime"),
        ({"kind": "move", "events": [{"event": "retired", "who": "Nobody"}]}, "does not fit"),
        ({"kind": "move", "events": [{"event": "entry-edited", "entry": 3, "text": ""}]}, "comes later"),
        ({"kind": "move", "events": [{"event": "dragon-hatched"}]}, "dragon-hatched.*newer rfyd"),
    ],
)
def test_a_log_that_play_could_not_have_made_is_refused(played, restoring, home, record, cause):
    document = json.loads(played("One.", "Two.").export("json"))
    document["log"].append({"revision": 3, "at": document["meta"]["created"]} | record)
    with pytest.raises(Refusal, match=f"entry 3: .*{cause}"):
        restoring(signed(document))
    assert [path.name for path in (home / "campaigns").iterdir()] == ["Tale.rfyd"]


def test_a_bad_backup_is_refused_under_the_name_that_the_player_knows(played, tmp_path):
    backup = played("One.").backup(tmp_path / "upload")
    whole = backup.read_bytes()
    with closing(sqlite3.connect(backup)) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(Refusal, match=r"^mine\.backup was written by a newer rfyd"):
        restore(backup, Library(), called="mine.backup")
    backup.write_bytes(whole[: len(whole) // 2])
    with pytest.raises(Refusal, match=r"^mine\.backup is damaged"):
        restore(backup, Library(), called="mine.backup")
    assert [ledger.name for ledger in Library().ledgers()] == ["Tale"]


def test_a_restored_campaign_takes_an_unused_name_and_never_overwrites(played, tmp_path):
    campaign, file = played("One.", name="Who? Me"), tmp_path / "x.json"
    campaign.export("json", to=file)
    backup = campaign.backup()
    assert [Campaign.restore(each).name for each in (file, backup, campaign.path)] == [
        f"Who? Me {n}" for n in (2, 3, 4)
    ]
    campaign.play("Two.")
    for taken in ("who? me", campaign.path):
        with pytest.raises(Refusal, match="exists already"):
            Campaign.restore(file, taken)
    assert len(campaign.journal()) == 2


@pytest.mark.parametrize("name", ["../out", "out.rfyd", ".hidden", ""])
def test_a_name_from_a_file_or_a_form_stays_in_the_library(played, restoring, tmp_path, home, name):
    document = json.loads(played().export("json")) | {"name": name}
    assert restoring(signed(document)).path == home / "campaigns" / "Restored campaign.rfyd"
    if name:
        with pytest.raises(Refusal, match="name"):
            restore(tmp_path / "file", Library(), name)


def test_the_checksum_is_what_the_manual_says(everything):
    document = json.loads(export(everything, "json"))
    checksum, log = document.pop("checksum"), document.pop("log")
    lines = (json.dumps(each, sort_keys=True, separators=(",", ":"), ensure_ascii=False) for each in (document, *log))
    assert checksum == "sha256:" + sha256("\n".join(lines).encode()).hexdigest()
