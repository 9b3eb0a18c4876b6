"""What a phone's narrow screen, fingers and Back button need."""

import pytest
from playwright.sync_api import expect
from screens import PHONE

COVERED_TOOLS = """() => [...document.querySelectorAll("#journal .tools button")].filter((button) => {
  button.scrollIntoView({block: "center"});
  const {x, y, width, height} = button.getBoundingClientRect();
  return [0.2, 0.5, 0.8].some((part) => !button.contains(document.elementFromPoint(x + width / 2, y + height * part)));
}).map((button) => button.ariaLabel)"""


@pytest.fixture
def phone(server, new_screen):
    return new_screen(server.url, PHONE)


def test_no_tool_of_an_entry_lies_under_another(phone, tale):
    for line in ("Rain.", "Snow.", "/test dex I leap", "Hail.", "/ask Is it dark?", "/end We fled. dice=4", "Fog."):
        tale.play(line)
    phone.page.goto("/campaigns/Tale")
    for words in ("Rain.", "Snow.", "Hail."):
        phone.journal.get_by_text(words).tap()
        assert phone.page.evaluate(COVERED_TOOLS) == []


def test_the_next_pen_is_in_reach_after_a_passage_is_starred(screen, tale):
    first, second = (tale.play(line)["entry"] for line in ("Rain.", "Snow."))
    screen.page.goto("/campaigns/Tale")
    screen.journal.get_by_text("Rain.").click()
    screen.tap(f"Star entry {first}")
    expect(screen.journal.locator(".starred")).to_have_text("Rain.")
    screen.journal.get_by_text("Snow.").hover()
    screen.tap(f"Edit entry {second}")
    expect(screen.journal.get_by_label("Text of entry")).to_have_value("Snow.")


def test_back_closes_the_dialog_then_the_page_and_only_then_leaves(screen, tale):
    tale.play("/npc Quill")
    tale.play("We met Quill.")
    page, heading = screen.page, screen.page.locator("#page h2")
    page.goto("/")
    page.locator("a.cover").click()
    screen.journal.get_by_role("link", name="Quill").last.click()
    expect(heading).to_have_text("Quill")
    page.wait_for_url("**page=*")
    page.reload()
    expect(heading).to_have_text("Quill")
    screen.composer.fill("Half a thought")
    screen.opens("Menu", "Tale")
    page.evaluate("history.back()")
    expect(screen.dialog).to_be_hidden()
    expect(heading).to_be_visible()
    page.evaluate("history.back()")
    expect(heading).to_be_hidden()
    expect(screen.composer).to_have_value("Half a thought")
    assert "page=" not in page.url
    page.evaluate("new Promise((done) => { addEventListener('popstate', done); history.forward(); }).then(() => 0)")
    assert "page=" not in page.url
    screen.opens("Menu", "Tale")
    screen.tap("Close", screen.dialog)
    expect(screen.dialog).to_be_hidden()
    page.evaluate("history.back()")
    expect(page.locator("a.cover")).to_be_visible()


def test_a_passage_tapped_on_a_page_can_be_read_whole(screen, tale):
    tale.play("/npc Quill")
    entry = tale.play("Quill knew. " + "The tide came over the causeway and would not wait. " * 6)["entry"]
    for _ in range(12):
        tale.play("Rain fell.")
    tale.play("Quill slept.")
    screen.page.goto("/campaigns/Tale")
    screen.journal.get_by_role("link", name="Quill").last.click()
    screen.tap("Quill knew", screen.page.locator("#page"))
    expect(screen.journal.locator(f"#entry-{entry}")).to_be_in_viewport(ratio=1)
    expect(screen.page.locator("#page-panel")).to_be_visible(visible=not screen.phone)
