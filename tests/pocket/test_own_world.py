"""A world that a player typed goes to an empty pocket app, and is played there."""

import re

from playwright.sync_api import expect
from pocket_screens import PATIENCE_MS

from rfyd.worlds.shelf import READY

NAMES = ("Seo Yun-hui", "Kang Tae-o", "Han Mal-sun", "Baek Do-jin", "Oh Sun-deok", "Min Gyeong-su", "Yu Hwa-yeong")
PLACES = (
    "The last tram to Dongdaemun",
    "A print shop behind a noodle house",
    "The ice on the Han",
    "A Jongno tea room",
)
WORLD = f"""# Gyeongseong 1926

## genre
* Alternate 1920s Korea

## Setting
The capital under occupation, where the mountain spirits have taken sides

## Technology
- Trams, telegraphs and paper talismans

## Premise
- You carry messages for a newspaper that is banned.

## Names
{"".join(f"- {name}{chr(10)}" for name in NAMES)}
## Places
{"".join(f"{at}. {place}{chr(10)}" for at, place in enumerate(PLACES, 1))}
## Monsters
- Dokkaebi (Standard): it wants a wrestling match.
""".replace("\n", "\r\n")


def rows_of_ready_worlds():
    """Those long enough to belong to their genre alone."""
    text = "\n".join(path.read_text(encoding="utf-8") for path in READY.glob("*.md"))
    return re.findall(r"^(?:[-*] |\|[^|\n]*\| *)([^|\n\[]{25,}?) *\|?$", text, re.MULTILINE)


def test_three_scenes_in_a_genre_that_is_not_shipped(screen, tmp_path):
    (path := tmp_path / "korea.md").write_bytes(WORLD.encode())
    screen.open().page.get_by_role("link", name="Worlds", exact=True).click()
    screen.upload("Add a world", path, "Add it")
    screen.tab.reload()
    screen.tap("Start a campaign in Gyeongseong 1926")
    screen.reads("Alternate 1920s Korea")
    for scene in (1, 2, 3):
        if scene > 1:
            screen.tap("What now?")
            screen.page.locator(".offer button").nth(2).click()
            expect(screen.page.locator("#between")).to_have_count(0, timeout=PATIENCE_MS)
        for line in ("/random npc", "/random thread", "/random faction", "/nextroom town", "/random monster", "/end"):
            screen.write(line)
            screen.plays(f"Scene {scene}, after {line[1:]}.")
    story = screen.exports("Markdown")

    assert "Dokkaebi" in story
    assert sum(name in story for name in NAMES) >= 4, "a hero and three people"
    assert sum(place.lower() in story.lower() for place in PLACES) >= 3
    foreign = rows_of_ready_worlds()
    assert len(foreign) > 100 and [row for row in foreign if row in story] == []
    screen.open("/worlds").opens("More about Gyeongseong", "Gyeongseong 1926")
    assert "Seo Yun-hui" in screen.saves("Save as a file", screen.dialog).read_text(encoding="utf-8")
