"""The book and the sheet, in a real browser."""

import re

import pytest
from screens import axe_findings

from rfyd import commands
from rfyd.export.formats import export

OVERFLOW = "element => element.scrollHeight - element.clientHeight + element.scrollWidth - element.clientWidth"


@pytest.fixture
def opened(browser, tmp_path):
    page, file = browser.new_page(), tmp_path / "page.html"
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))

    def show(text):
        file.write_bytes(text.encode())
        page.goto(file.as_uri())
        assert set(fetched) == {file.as_uri()} and not page.locator("script").count()
        return page

    yield show
    page.close()


def pages_on(page, paper):
    return len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper)))


def test_the_switch_hides_the_mechanics_on_screen_and_on_paper(example, opened):
    page = opened(example.export("html", detail="all"))
    assert "against DC 15" in page.inner_text("body")
    page.get_by_label("Show the mechanics").uncheck()
    for media in ("screen", "print"):
        page.emulate_media(media=media)
        text = page.inner_text("body")
        assert "wet hymnal" in text and not re.search(r"\bd\d|\bHP\b|Oracle|Setting up|clock", text)


def test_the_contents_lead_to_every_part(everything, opened):
    page = opened(export(everything, "html"))
    links = page.eval_on_selector_all("nav a", "links => links.map(link => link.hash.slice(1))")
    assert links == page.eval_on_selector_all("main section", "parts => parts.map(part => part.id)")
    assert {"world", "chapter-1", "epilogues", "cast"} <= set(links)


@pytest.mark.parametrize("options", [{"format": "html"}, {"format": "sheet"}, {"format": "sheet", "blank": True}])
def test_a_page_fits_a_phone_and_axe_finds_nothing(played, opened, options):
    prose = f"# Heading\n\n{'x' * 300} ![map](https://example.org/m.png)\n\n| a | b |\n|---|--:|\n| 1 | 2 |"
    campaign = played(("Noor", "/quickstart"), prose, "/hero Bram", "/test Bram dex", "/end So ends it.")
    page = opened(campaign.export(**options))
    assert options["format"] != "html" or page.get_by_role("heading", name="Heading").count() == 1
    page.set_viewport_size({"width": 320, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert axe_findings(page, ["light"]) == []


@pytest.mark.parametrize("words", ["", "Wide Words ", "雨の夜", "a long way down "])
def test_a_sheet_fits_one_page_however_much_it_holds(played, opened, words):
    many = [f"{number} {words * 99}"[:190].strip() for number in range(36)]
    lines = [
        commands.Hero(name=many[0], concept=words * 999),
        commands.Trait(tag=tuple(many[:2]), aspect=tuple(many[2:9]), item=tuple(many[9:29]), scar=words * 9),
        commands.Set(max_hp=27),
        *(commands.Supply(name=name) for name in many[29:]),
    ]
    page = opened(played(*lines).export("sheet") if words else played().export("sheet", blank=True))
    assert page.eval_on_selector(".sheet", OVERFLOW) == 0
    assert (pages_on(page, "A4"), pages_on(page, "Letter")) == (1, 1)


def test_each_hero_has_a_page_unless_one_character_is_chosen(played, opened):
    campaign = played("/hero Ada tags=Climber", "/hero Bram", "/ally Pip track=4", "/harm Pip 1")
    page = opened(campaign.export("sheet"))
    assert page.locator("h1").all_inner_texts() == ["Ada", "Bram"] and pages_on(page, "Letter") == 2
    assert "Climber" in page.inner_text("body")
    page = opened(campaign.export("sheet", who="pip"))
    assert page.inner_text("h1") == "Pip" and "3 of 4" in page.inner_text("body")


@pytest.mark.parametrize("title", ["The Long Dark Road Down to the Sea", "Thunderstorms " * 14])
def test_the_cover_holds_a_long_title_and_premise(played, opened, title):
    page = opened(played(commands.World(premise="A long way down. " * 99), name=title).export("html"))
    page.set_viewport_size({"width": 6 * 96, "height": 9 * 96})
    page.emulate_media(media="print")
    assert page.eval_on_selector(".cover", OVERFLOW) == 0
