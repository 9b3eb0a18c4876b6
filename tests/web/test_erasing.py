"""Erasing what was taken back, from under a campaign's cover."""

from playwright.sync_api import expect
from screens import PHONE


def test_it_asks_first_and_then_lists_one_backup(server, tale, new_screen):
    for line in ("SECRET", "/delete"):
        tale.play(line)
    tale.backup()
    screen = new_screen(server.url, PHONE)
    screen.page.goto("/")
    question = screen.page.locator("#question")
    backups = screen.page.get_by_role("button", name="Restore a copy")
    screen.opens("Manage Tale", "Tale")
    screen.tap("Erase what was taken back")
    expect(question).to_contain_text("one fresh backup")
    screen.tap("Cancel", question)
    assert b"SECRET" in tale.path.read_bytes()
    expect(backups).to_have_count(2)
    screen.page.wait_for_timeout(450)  # a second tap any sooner would count as a double tap
    screen.tap("Erase what was taken back")
    screen.tap("Yes", question)
    expect(backups).to_have_count(1)
    assert b"SECRET" not in tale.path.read_bytes() and screen.flaws() == []
