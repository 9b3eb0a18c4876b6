"""One character is one page."""

import zipfile

import pytest
from sample_pictures import plain

from rfyd import Campaign, Refusal

PAPER = "/paperhero Haruto str=9 dex=9 con=9 int=9 wis=9 cha=9 tags=Rower"


def play(campaign, *lines):
    return [campaign.play(line) for line in lines][-1]


def pages(campaign):
    with campaign._ledger.view() as view:
        return view.notebook.all("person", "character")


def people(campaign):
    return sorted((page.name, page.kind, page.notes) for page in pages(campaign) if page.name != "Ada")


def attach(campaign, colour, page):
    (file := campaign.path.with_name(f"{colour}.png")).write_bytes(plain(colour))
    campaign.attach(file, page=page)


@pytest.fixture
def tale(tmp_path):
    tale = Campaign.create(tmp_path / "ours.rfyd", seed=1)
    play(tale, "/hero Ada", "/place Quay", "/npc Haruto notes=Ferryman alias=Haru in=Quay pin=yes", "Haru waves.")
    return tale


@pytest.fixture
def pair(tale):
    play(tale, "/ally Pip", "/page Pip notes=Brave alias=Oars", "/rename Pip Haruto")
    return tale


def merged(ours, our_lines, their_lines):
    (path := ours.path.with_name("theirs.rfyd")).write_bytes(ours.path.read_bytes())
    theirs = Campaign.open(path)
    play(ours, *our_lines)
    play(theirs, *their_lines)
    ours.merge(theirs.path)
    theirs.merge(ours.path)
    assert pages(ours) == pages(theirs)
    return ours


@pytest.mark.parametrize("line", ["/ally Haruto", "/ally haru", "/hero Haru tags=Rower swap=str,dex", PAPER])
def test_a_recruit_keeps_their_page_and_undo_gives_it_back(tale, line):
    attach(tale, "red", "Haruto")
    before = pages(tale)[1]
    tale.play(line)
    (after,) = pages(tale)[1:]
    assert (after.kind, tale.state()["characters"][1]["name"], tale.state()["cast"]) == ("character", "Haruto", [])
    assert len(tale.play("/look Haru")["page"]["mentions"]) == 1
    after.kind = "person"
    assert after == before
    tale.play("/undo")
    assert pages(tale)[1:] == [before]


def test_npc_writes_on_a_characters_page_through_renames_and_death(tale):
    play(tale, "/ally Haruto", "/npc Haruto note=Loyal rename=Kenji", "/rename Kenji Ken", "/set Ken status=dead")
    tale.play("/npc Haru note=Missed")
    assert people(tale) == [("Ken", "character", "Ferryman\nLoyal\nMissed")]
    assert "Ken: ally" in tale.play("/look Ken")["text"]


def test_exports_have_one_page(tale, tmp_path):
    tale.play("/ally Haruto")
    tale.export("vault", to=tmp_path / "vault.zip")
    with zipfile.ZipFile(tmp_path / "vault.zip") as vault:
        (name,) = (name for name in vault.namelist() if "Haruto" in name)
        assert name.endswith("Party/Haruto.md")
        assert "Ferryman" in vault.read(name).decode()
    tale.export("json", to=tmp_path / "tale.json")
    assert people(Campaign.restore(tmp_path / "tale.json")) == [("Haruto", "character", "Ferryman")]


@pytest.mark.parametrize("format", ["markdown", "html", "lonelog"])
def test_a_recruits_notes_stay_in_the_story(tale, tmp_path, format):
    tale.play("/ally Haruto")
    tale.export(format, to=tmp_path / "story")
    assert "Ferryman" in (tmp_path / "story").read_text()


def test_a_pair_is_offered_a_join_that_loses_nothing(pair):
    attach(pair, "red", "Haru")
    pair.play("/rename Haruto Pip kind=character")
    attach(pair, "blue", "Pip")
    pair.play("/rename Pip Haruto")
    pair.play("/page Key kind=thing in=Haru")
    before = pages(pair)
    assert "/joinpages Haruto" in pair.play("/look Haruto")["text"]
    pair.play("/joinpages Haruto")
    (page,) = pages(pair)[1:]
    assert (page.kind, page.aliases, page.pinned, page.inside) == (
        "character",
        ["Oars", "Haru"],
        True,
        before[1].inside,
    )
    assert page.notes.startswith("Brave\nFerryman\n")
    assert before[1].picture in page.notes
    assert page.picture == before[2].picture
    assert "In: Haruto" in " ".join(pair.play("/look Key")["text"].split())
    with pytest.raises(Refusal, match="only one page"):
        pair.play("/joinpages Haruto")
    pair.play("/undo")
    assert pages(pair) == before


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (["/npc Haruto note=Lies"], ("Haruto", "character", "Ferryman\nLies\nLoyal")),
        (["/rename Haruto Kenji", "/npc Kenji note=Lies"], ("Kenji", "character", "Ferryman\nLies\nLoyal")),
        (["/ally Haruto", "/page Haruto note=Lies"], ("Haruto", "character", "Ferryman\nLies\nLoyal")),
        (["/page Key kind=thing in=Haruto"], ("Haruto", "character", "Ferryman\nLoyal")),
    ],
)
def test_one_copy_recruits_while_the_other_edits(tale, order, other, expected):
    merged(tale, *[["/ally Haruto", "/page Haruto note=Loyal"], other][::order])
    assert [(name, kind, "\n".join(sorted(notes.split("\n")))) for name, kind, notes in people(tale)] == [expected]
    assert [each["name"] for each in tale.state()["characters"]] == ["Ada", expected[0]]


@pytest.mark.parametrize("order", [1, -1])
def test_one_copy_joins_a_pair_while_the_other_writes(pair, order):
    merged(pair, *[["/joinpages Haruto"], ["/npc Haruto note=Lies alias=Eel"]][::order])
    assert people(pair) == [("Haruto", "character", "Brave\nFerryman\nLies")]
    assert sorted(pages(pair)[1].aliases) == ["Eel", "Haru", "Oars"]


def test_a_party_member_fills_no_slot_for_an_npc(pair):
    play(pair, "/npc Quill", "/generator Theme [[@person]]")
    assert all(pair.play("/spark")["spark"].endswith(" Quill") for _ in range(12))
