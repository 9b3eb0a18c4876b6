"""What was taken back is in no copy to send, and after erasing it is in no byte of the library."""

import sqlite3
from contextlib import closing

import pytest
from copies import both_ways, copy_of, file_of, game_of, merge, play, story_of
from msgspec import to_builtins
from PIL import Image
from program import ROOT, rfyd, rfyd_json
from withdrawals import WITHDRAWALS, played

from rfyd import Campaign, Refusal
from rfyd.campaign.story.records import Record, now
from rfyd.rules.merging.joins import JoinEnded
from rfyd.rules.merging.sheet_differences import Difference

FORMAT_2 = ROOT / "tests" / "fixtures" / "format-2"
# In each, the last line withdraws the word.
REPLACED = WITHDRAWALS | {
    "an edited passage": ["SECRET", "/edit 5 Harmless"],
    "an edited edit": ["First", "/edit 5 SECRET", "/star 5", "/edit 5 Harmless"],
    "a question": ["/ask Is it SECRET?", "/edit 5 Is it harmless?"],
    "a Sequel": ["/end SECRET", "/delete 5"],
    "a first heading": ["/end", "/scene location=SECRET pieces=SECRET", "/reframe location=Inlet pieces=rain"],
    "a first Concept": ["/hero Bram concept=SECRET", "/trait Bram concept=Harmless"],
    "a paper hero's Concept": [
        "/paperhero Bram str=9 dex=9 con=9 int=9 wis=9 cha=9 concept=SECRET",
        "/trait Bram concept=Harmless",
    ],
    "a closed thread's note": ["/thread Debt", "/close Debt note=SECRET", "/forget thread=Debt"],
    "an epilogue": ["/harm Ada 50", "/die Ada", "/epilogue Ada SECRET", "/delete 7"],
    "a reason": ["/set Ada level=2 reason=SECRET", "/edit 5 Harmless"],
    "a passage far back": ["SECRET", *["Rain."] * 40, "/delete 5"],
    "a premise in a checkpoint": ["/world premise=SECRET", *["Rain."] * 40, "/world premise=Harmless"],
}
GONE = REPLACED | {
    "an undone passage": ["SECRET", "/undo"],
    "an abandoned page": ["/npc SECRET", "/undo", "Rain."],
    "an undone rename": ["/rename Ada SECRET", "/undo"],
    "an undone edit": ["First", "/edit 5 SECRET", "/undo"],
    "an earlier note to self": ["/remind SECRET", "/remind Harmless"],
}


def holders(folder, words=b"SECRET"):
    return sorted(path.name for path in folder.rglob("*") if path.is_file() and words in path.read_bytes())


def in_search_index(campaign):
    """The index keeps runs of three letters, so the bytes of a whole word would not show there."""
    with closing(sqlite3.connect(campaign.path)) as file:
        tables = [name for (name,) in file.execute("SELECT name FROM sqlite_master WHERE sql LIKE '%fts5(%'")]
        blocks = [block for name in tables for (block,) in file.execute(f"SELECT block FROM {name}_data")]
    return any(b"ecr" in block.lower() for block in blocks)


@pytest.mark.parametrize("lines", GONE.values(), ids=GONE)
def test_it_is_in_no_copy_and_erasing_leaves_it_in_no_file(lines, home):
    tale = played()
    for number, line in enumerate(lines):
        tale.play(line, id=f"request-{number}")
    tale.backup()
    assert "SECRET" not in tale.export("copy")
    before = tale.state(), tale.journal(), tale.export("markdown", detail="all")
    assert len(holders(home)) >= 2  # the file and its backup
    fresh = tale.erase()
    assert holders(home) == [] and not in_search_index(tale)
    assert (tale.state(), tale.journal(), tale.export("markdown", detail="all")) == before
    assert list(fresh.parent.iterdir()) == [fresh]
    assert Campaign.restore(fresh).journal() == before[1]


@pytest.mark.parametrize("lines", REPLACED.values(), ids=REPLACED)
def test_an_undo_is_refused_only_where_the_earlier_words_are_missing(lines):
    *writing, withdrawal = lines
    tale = played(*writing)
    knew = copy_of(tale)
    tale.play(withdrawal)
    sent, whole = copy_of(tale), file_of(tale, "json")
    merge(knew, tale)
    knew.play("/undo sure=yes")
    assert "SECRET" in knew.export("markdown", detail="all")
    tale.erase()
    for campaign in (sent, copy_of(sent), tale):
        play(campaign, "Rain.", "/undo")
        with pytest.raises(Refusal, match="were erased, or left out"):
            campaign.play("/undo sure=yes")
    tale.merge(whole)
    tale.play("/undo sure=yes")
    assert "SECRET" in tale.export("markdown", detail="all")


@pytest.mark.parametrize("name", [name for name in GONE if name in WITHDRAWALS or name.startswith("an ")])
def test_a_merged_campaign_is_erased_and_still_merges(name, home):
    tale = played()
    other = copy_of(tale)
    other.play("A gull screams.")
    play(tale, *GONE[name])
    merge(tale, other)
    tale.erase()
    assert holders(home) == []
    tale.play("Dawn.")
    other.play("Dusk.")
    both_ways(tale, other)
    assert {"A gull screams.", "Dawn.", "Dusk."} <= set(story_of(tale))
    assert holders(home) == []


CROSSED = {
    "notes": (["/npc Mole notes=SECRET"], ["/npc Mole notes=Other"], ["/npc Mole notes=Harmless"]),
    "a Concept": (["/trait Ada concept=SECRET"], ["/trait Ada concept=Other"], ["/trait Ada concept=Harmless"]),
    "a premise": (["/world premise=SECRET"], ["/world premise=Other"], ["/world premise=Harmless"]),
    "a caption": (["/npc Mole caption=SECRET"], ["/npc Mole caption=Other"], ["/npc Mole caption=Harmless"]),
    "an edit": (["/edit 6 SECRET"], ["/edit 6 Other"], ["/edit 6 Harmless"]),
    "a heading": (["/reframe purpose=SECRET"], ["/reframe purpose=Other"], ["/reframe purpose=Harmless"]),
    "a heading's other part": (["/reframe purpose=SECRET"], ["/reframe pieces=rain"], ["/reframe purpose=Harmless"]),
    "a path": (["/path Quay Inlet SECRET"], ["/path Quay Inlet Other"], ["/path Quay Inlet Harmless"]),
    "a thread": (["/thread Debt notes=SECRET"], ["/thread Debt notes=Other"], ["/thread Debt notes=Harmless"]),
    "an alias": (["/npc Mole alias=SECRET"], ["/npc Mole aliases=Rat"], ["/npc Mole aliases=Rat"]),
    "a note on a forgotten page": (["/npc Mole note=SECRET"], ["/forget npc=Mole"], ["/delete {}"]),
    "an edit of an undone passage": (["/edit 6 SECRET"], ["/undo sure=yes"], ["/delete {}"]),
    "a deleted passage": (["/edit 6 SECRET"], ["/delete 6"], ["/delete {}"]),
}


@pytest.mark.parametrize("secret_first", [True, False])
@pytest.mark.parametrize(("ours", "theirs", "after"), CROSSED.values(), ids=CROSSED)
def test_words_that_met_another_copys_in_a_merge_go_too(ours, theirs, after, secret_first):
    tale = played("/npc Mole", "A passage.")
    other = copy_of(tale)
    for campaign, lines in [(tale, ours), (other, theirs)][:: 1 if secret_first else -1]:
        play(campaign, *lines)
    merge(tale, other)
    shown = [entry["number"] for entry in tale.journal() if "SECRET" in entry["text"]]
    play(tale, *(line.format(*shown[-1:]) for line in after))
    assert "SECRET" not in tale.export("markdown", detail="all")
    assert "SECRET" not in tale.export("copy")
    tale.erase()
    assert b"SECRET" not in tale.path.read_bytes()
    both_ways(tale, other)


def test_withdrawn_pictures_go_and_standing_ones_stay(home, tmp_path):
    tale = played()
    for colour in ("red", "green", "blue", "white", "black"):
        Image.new("RGB", (8, 6), colour).save(tmp_path / f"{colour}.png")
    tale.attach(tmp_path / "red.png")
    tale.play("/undo")
    tale.attach(tmp_path / "green.png")
    tale.play("/delete")
    tale.attach(tmp_path / "blue.png", page="Quay")
    tale.attach(tmp_path / "black.png", page="Inlet")
    tale.play("/forget page=Inlet")
    before = set(pictures_of(tale))
    tale.attach(tmp_path / "white.png", page="Quay")
    tale.backup()
    data = pictures_of(tale)
    (white,) = data.keys() - before
    tale.play(f"/place Quay picture={white}")
    assert len(data) == 5 and list(pictures_of(copy_of(tale))) == [white]
    fresh = tale.erase()
    assert [hash for hash in data if holders(home, data[hash])] == [white]
    assert pictures_of(Campaign.restore(fresh)) == {white: data[white]}


def pictures_of(campaign):
    with closing(sqlite3.connect(campaign.path)) as file:
        return dict(file.execute("SELECT hash, data FROM pictures"))


def test_the_present_note_to_self_table_talk_and_ordinary_undo_stay():
    tale = played("/remind SECRET", "/remind Find the ferryman", "/say Back soon", "One.", "Two.", "/undo", "/redo")
    assert "ferryman" not in tale.export("copy")
    tale.erase()
    assert "Find the ferryman" in tale.play("/recap")["text"] and "Back soon" in tale.export("json")
    play(tale, "/undo", "/undo", "/redo")
    assert story_of(tale) == ["One."]


@pytest.mark.parametrize("elsewhere", [False, True])
def test_a_rescue_made_afterwards_holds_none_of_it(home, elsewhere):
    tale = played("SECRET", "/delete", "Rain.")
    if elsewhere:
        assert rfyd("erase", "Tale", "--yes", own_process=True).returncode == 0
        tale.state()
    else:
        tale.erase()
    tale.path.unlink()
    with pytest.raises(Refusal):
        tale.state()
    assert holders(home) == []
    assert len(list(home.rglob("*-rescue.backup"))) == (0 if elsewhere else 1)


def test_rescues_and_files_saved_elsewhere_stay(home):
    tale = played("SECRET", "/delete")
    folder = tale.backup().parent
    kept = [tale.backup(folder / name).name for name in ("2026-01-01-120000-000000-rescue.backup", "mine.backup")]
    tale.erase()
    assert holders(home) == kept


def test_a_script_must_say_yes(home):
    played("SECRET", "/delete")
    refused = rfyd("erase", "Tale")
    assert refused.returncode == 1 and "one fresh backup" in refused.stderr and "--yes" in refused.stderr
    assert "Tale.rfyd" in holders(home)
    assert rfyd_json("erase", "Tale", "--yes")["ok"] and holders(home) == []


def test_a_campaign_of_format_2_with_a_join_loses_what_was_taken_back():
    tale = Campaign.restore(FORMAT_2 / "campaign.json")
    gull = next(entry["number"] for entry in tale.journal() if entry["story"] == "A gull screams.")
    play(tale, f"/delete {gull}", "/trait Ada concept=Harmless", '/place Far Shore notes=""')
    words = ["A gull screams", "false start", "struck out", "A line to take back", "who wants out", "is late"]
    words.append("Seen at low tide")
    assert [each for each in words if each not in tale.export("json")] == []
    assert [each for each in words if each in tale.export("copy")] == []
    before = game_of(tale)
    tale.erase()
    assert [each for each in words if each.encode() in tale.path.read_bytes()] == []
    assert game_of(tale) == before


@pytest.mark.parametrize("pair", ["one-way", "crossed"])
def test_joined_copies_of_format_2_merge_alike_whether_or_not_they_are_erased(pair):
    def merged(erased):
        one, other = (Campaign.restore(FORMAT_2 / f"{pair}-{side}.json") for side in "ab")
        for campaign in (one, other) if erased else ():
            campaign.erase()
        both_ways(one, other)
        return game_of(one)

    assert merged(erased=True) == merged(erased=False)


@pytest.mark.parametrize("whose", ["ours", "theirs", "a newcomer's"])
def test_what_a_join_of_format_2_quotes_from_the_sheets_goes_once_it_is_replaced(whose):
    ours, theirs = ("SECRET", "Other") if whose == "ours" else ("Other", "SECRET")
    tale = played(f"/trait Ada concept={ours}")
    with tale._ledger.writing() as view:
        sheet = to_builtins(view.state.characters[0]) | {"concept": theirs}
        difference = Difference("Ada", "concept", ours, theirs, sheet)
        if whose == "a newcomer's":
            difference = Difference("Bram", "sheet", None, "a hero", sheet | {"name": "Bram"}, {"notes": "SECRET too"})
        view.log.append(Record(view.revision + 1, "move", now(), events=(JoinEnded(0, (difference,)),)), view.state)
    assert "SECRET" in tale.export("copy")
    play(tale, "/adopt 1", f"/trait {difference.who} concept=Harmless", f"/page {difference.who} notes=Harmless")
    assert "SECRET" not in tale.export("copy")
    tale.erase()
    assert b"SECRET" not in tale.path.read_bytes()
