import re
from zipfile import ZipFile

import pytest

OPEN = '/adventure {} goal="{}" opponent=Askew length=short'
LISTS = ("/generator Discovery The ferry never sank", "/generator Omen The wells turn salt")


def text_of(campaign, format, folder, **options):
    if format != "vault":
        return campaign.export(format, **options)
    campaign.export(format, to=folder / "vault.zip", **options)
    with ZipFile(folder / "vault.zip") as vault:
        return "\n".join(vault.read(name).decode() for name in vault.namelist())


def headings(campaign, **options):
    return re.findall(r"^#+ (?:Part|Scene).*", campaign.export(**options), re.MULTILINE)


@pytest.mark.parametrize("story_only", [False, True])
@pytest.mark.parametrize("format", ["markdown", "html", "lonelog", "vault"])
def test_an_adventure_is_a_part_with_what_it_revealed_and_nothing_that_was_only_offered(
    played, tmp_path, format, story_only
):
    campaign = played(
        "/hero Ada",
        *LISTS,
        "/generator Development A gull brings a key",
        "/generator Complication A rope parts",
        OPEN.format("Ferry", "Bring it home"),
        "/scene",
        "/stuck",
        "/take 1",
        "/end outcome=won dice=4",
        "/conclude won Every lamp is lit.",
    )
    text = text_of(campaign, format, tmp_path, story_only=story_only)
    told = ("Part 1: Ferry", "Bring it home", "gull brings a key", "never sank", "wells turn salt", "Every lamp is lit")
    assert [each for each in told if each not in text] == []
    assert "A rope parts" not in text
    assert ("Progress 1" in text) != story_only


def test_a_part_holds_the_scenes_of_its_adventure_and_an_extract_tells_of_no_later_change(played):
    campaign = played(
        "/hero Ada",
        "/scene",
        OPEN.format("Ferry", "Bring it home"),
        "/end",
        "/scene",
        "/adventure rename=Wreck",
        "/conclude lost",
        "/end",
        "/scene",
        "/end",
        OPEN.format("Salt", "Sweeten the wells"),
        "/scene",
    )
    first = ["## Part 1: Wreck", "### Scene 1", "### Scene 2"]
    assert headings(campaign) == [*first, "## Scene 3", "## Part 2: Salt", "### Scene 4"]
    assert headings(campaign, scenes="1") == ["## Part 1: Ferry", "### Scene 1"]
    assert headings(campaign, scenes="4") == ["## Part 2: Salt", "### Scene 4"]


def test_an_adventures_words_stay_text(played):
    campaign = played("/generator Omen <i>x</i> [a](b)", OPEN.format("<i>Ferry", "<i>go"), "/scene", "/end lost")
    assert "<i>" not in campaign.export("html")
    assert not re.search(r"(?<!\\)<i>", campaign.export())
