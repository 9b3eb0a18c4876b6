"""What Markdown, the book and Lonelog have in common."""

import html
import re

import pytest
from another_copy import OLD_EVENTS
from markdown_it import MarkdownIt
from ruamel.yaml import YAML

from rfyd import Refusal, commands
from rfyd.export.formats import export
from rfyd.rules import EVENTS
from rfyd.wording.entries import cards

READER = MarkdownIt("js-default", {"html": True})
HOSTILE = "A|b] `c` --- <script> *d* 🎲 雨 שלום -> #e"
stories = pytest.mark.parametrize("format", ["markdown", "html", "lonelog"])
CONFLICT = (
    "/ally Pip",
    '/scene location="The tower"',
    '/conflict goal="Take it" difficulty=hard dice=6,2,5',
    "/narrate 6 A sentry looks away",
    "/roll d20 dice=17",
    "/narrate 2 on=Pip The stair is *won*.",
    "/settle",
    "/finish The lamp is ours.",
)
# What the lines of fixtures/every_event.txt must come to, by the rules and their typed dice.
TURNS = (
    "keeping [+ −]. Yes, but.",
    "= 15 against DC 15, a tie, which is not enough. Failure.",
    "Torches d8: 2. Steps down to d6.",
    "Ghoul appears.",
    "Bram is down.",
    "Bram is spared, at 1 HP.",
    "Ghoul loses 9 HP.",
    "Bram regains 2 HP.",
    "The goal is lost: Cross the causeway.",
    "Goal won: Take the lamp room.",
    "Pip dies.",
    "Thread closed: Who sank the Marigold?",
    "Bram reaches level 2.",
    "Bram no longer carries Holy water.",
    "Ada is now called Ada Quill.",
    "Ada Quill has earned renown, and retires.",
)


def as_html(text, format):
    return text[text.index("<body>") :] if format == "html" else READER.render(text.split("\n---\n", 1)[1])


def as_read(text, format):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", as_html(text, format))).split())


def test_the_script_holds_every_kind_of_event(everything):
    with everything.view() as view:
        assert {type(event) for entry in view.journal.forwards() for event in entry.events} == set(EVENTS) - OLD_EVENTS


@pytest.mark.parametrize("format", ["markdown", "html"])
def test_no_card_is_left_out(everything, format):
    read = as_read(export(everything, format, detail="all"), format)
    with everything.view() as view:
        worded = [card for entry in view.journal.forwards() for card in cards(entry) if card.kind != "edit"]
    if format == "html":  # the book has no log of the set-up
        worded = worded[[card.kind for card in worded].index("scene") :]
    for each in worded:
        assert as_read(f"\n---\n{each.prose}", "markdown") in read
        is_beat = each.title in ("Omen", "Discovery") and each.result in read and each.working in read
        assert each.line in read or is_beat or each.title.startswith("Epilogue") or each.kind == "scene"
        assert each.kind != "scene" or (each.title in read and each.working in read and each.result in read)


@pytest.mark.parametrize("format", ["markdown", "html"])
def test_the_turns_of_the_story_are_told_as_they_happened(everything, format):
    read = as_read(export(everything, format, detail="all"), format)
    assert [words for words in TURNS if words not in read] == []


@stories
def test_undone_and_deleted_entries_and_table_talk_stay_out(played, format):
    lines = ("Kept.", "Regretted.", "/undo", "/say Pizza?", "Deleted.", "/delete", "Misspelt.", "/edit 7 Mended.")
    text = played(*lines, "/roll 1d987", "/undo").export(format)
    assert "Kept." in text and "Mended." in text
    assert not re.search("Regretted|Pizza|Deleted|Misspelt|d987", text)


@stories
def test_a_conflict_reads_as_one_passage(played, format):
    page = as_html(played(*CONFLICT).export(format, detail="all"), format)
    assert "<p>A sentry looks away. The stair is <em>won</em>. The lamp is ours.</p>" in page
    assert "Costly 2, on Pip" in page and "17" in page


@stories
def test_a_loose_mark_in_one_narration_does_not_reach_the_next(played, format):
    campaign = played(*CONFLICT[:3], "/narrate 6 One `two", "/narrate 5 Three` four", "/narrate 2 on=Pip ```\nFive")
    page = as_html(campaign.export(format), format)
    assert "<p>One `two</p>" in page and "<p>Three` four</p>" in page and "<pre><code>Five" in page


@stories
def test_story_only_hides_every_mechanic(example, format):
    read = as_read(example.export(format, story_only=True), format)
    assert "He came apart like a wet hymnal." in read and "The Pump Barge" in read and "keeps hens" in read
    assert not re.search(r"\bd\d|\bHP\b|\bDC\b|Oracle|Costly|Interrupt|clock|mechanics", read)


@stories
def test_a_range_of_scenes_gives_away_nothing_else(example, format):
    text = example.export(format, scenes="2")
    assert "wet hymnal" in text and "found the barge full of women" in text
    assert not re.search("black armband|dressing gown|Now sexton|keeps hens|What answered", text)


@pytest.mark.parametrize(
    ("typed", "numbers"), [("2-3", "23"), (" 1 – 2 ", "12"), ("2-", "23"), ("-1", "1"), (3, "3"), ("2-99", "23")]
)
def test_a_range_is_read_as_people_type_it(example, typed, numbers):
    assert "".join(re.findall(r"^### Scene (\d)", example.export(scenes=typed), re.MULTILINE)) == numbers


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"scenes": "9"}, "the last is scene 3"),
        ({"scenes": "3-1"}, "runs upward"),
        ({"scenes": "two"}, "no range of scenes"),
        ({"scenes": "-"}, "no range of scenes"),
        ({"format": "json", "story_only": True}, "not for json"),
        ({"who": "Nan"}, "is for the format sheet"),
        ({"format": "markdwn"}, "Did you mean markdown"),
        ({"format": "sheet", "who": "Zed"}, "no character"),
    ],
)
def test_an_option_that_cannot_be_met_names_the_cause(example, options, cause):
    with pytest.raises(Refusal, match=cause):
        example.export(**options)


@stories
def test_authors_show_only_where_there_are_several(played, format):
    alone = played(("Noor", "Rain."), ("noor", "Wind."), name="Alone").export(format)
    assert "Noor" not in alone
    together = played(("Noor", "Rain."), ("Noor", "Wind."), "Hail.", ("Sam", "/roll d6")).export(format)
    assert re.search(r"Rain\. Wind\. — Noor Hail\. — the host .*Sam", as_read(together, format))


@stories
def test_a_guests_line_does_not_sign_what_the_host_wrote_alone(played, format):
    lines = ("/scene", "Rain.", "/roll d6", "Wind.", ("Noor", "Hail."), "Snow.", "/end", "/scene", "Sun.")
    read = as_read(played(*lines).export(format), format)
    assert re.search(r"Hail\. — Noor Snow\. — the host", read) and read.count("— the host") == 1


@stories
def test_hostile_names_and_text_stay_text(played, format):
    campaign = played(
        commands.World(genre=HOSTILE, premise=f'---\n"{HOSTILE}\n---'),
        commands.Hero(name=HOSTILE, concept=f"{HOSTILE}\n\n# Two", tags=(HOSTILE,)),
        commands.Npc(name=HOSTILE, notes=f"```\n{HOSTILE}\n---"),
        commands.Thread(name=HOSTILE, clock=4),
        commands.Scene(location=HOSTILE, purpose=HOSTILE, pieces=(HOSTILE,)),
        (HOSTILE, "```\nleft open"),
        "<!-- and <script>alert(1)</script>",
        "---\ntitle: mine\n---",
        commands.Ask(question=f"{HOSTILE}\n```"),
        "/end The end.",
        '/scene location="After"',
        "Still **bold**.",
        name="`x` <b> | ] --- 🎲",
    )
    text = campaign.export(format)
    page = as_html(text, format)
    assert "<p>Still <strong>bold</strong>.</p>" in page and "<script" not in page and "<!--" not in page
    assert re.search(f"<h[23]>.*{re.escape(html.escape(HOSTILE))}.*</h[23]>", page)
    assert page.count("<h1") == 1 and html.escape(campaign.name) in page
    if format != "html":
        fields = YAML(typ="safe").load(text.split("\n---\n")[0])
        assert (fields["title"], fields["genre"]) == (campaign.name, HOSTILE)


@stories
def test_an_empty_campaign_exports(played, format):
    assert "Tale" in as_read(played().export(format), format)


@pytest.mark.parametrize("before", [(), ("/npc Vane",)])
def test_the_bookkeeping_of_a_quick_start_goes_to_the_back(played, before):
    read = as_read(played(*before, "/quickstart", "Rain.").export(detail="all"), "markdown")
    assert read.count("enters the story") == 1
    assert read.index("Rain.") < read.rindex("Setting up") < read.index("enters the story")
