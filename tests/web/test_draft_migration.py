import json

from playwright.sync_api import expect


def test_a_line_that_the_first_release_got_no_answer_to_leaves_the_box_if_it_was_stored(server, tale, new_screen):
    tale.play("It arrived.", id="one")
    old = {"text": "It arrived.", "outbox": [], "unanswered": [{"typed": "It arrived.", "id": "one"}]}
    screen = new_screen(server.url)
    screen.page.goto("/static/icon.svg")
    screen.page.evaluate("old => localStorage.setItem('rfyd:draft:/campaigns/Tale', old)", json.dumps(old))
    screen.page.goto("/campaigns/Tale")
    expect(screen.page.get_by_text("That was saved after all.").first).to_be_visible()
    expect(screen.composer).to_be_empty()
    assert [entry["story"] for entry in tale.journal()].count("It arrived.") == 1
