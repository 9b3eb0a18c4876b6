"""An adventure in the pocket app, whose Python is another version and has 32 bits."""

from playwright.sync_api import expect
from pocket_screens import PATIENCE_MS


def test_an_adventure_is_played_to_its_end_with_its_costs(screen):
    screen.open().tap("Quick start")
    screen.reads("Goal")

    def plays(line, text):
        screen.write(line)
        expect(screen.page.locator("main")).to_contain_text(text, timeout=PATIENCE_MS)

    plays("/track Nerve size=9", "Nerve")
    plays("/test dex godlike dice=2", "What goes wrong?")
    plays("/stuck", "Price")
    plays("/take 3", "What goes wrong?")
    plays("/ask Who is there?", "Who is there?")
    plays('/conflict goal="Get away" difficulty=easy dice=3', "Get away")
    plays("/settle", "Costly 3")
    plays("/finish Away.", "Goal won")
    plays("/nextroom", "New place")
    plays("/end outcome=won", "Discovery")
    plays("/conclude won The lamps are lit.", "The end of")
