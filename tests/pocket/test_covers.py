"""The pocket app's library only glances at a campaign that has not been opened."""

import asyncio
import shutil

import pytest
from campaign_files import campaign, fill, sql

from rfyd.pocket import bridge
from rfyd.pocket.app import create_pocket_app

DAMAGED = "is not as it was written"


@pytest.fixture
def unopened(home):
    """The file of a campaign of 101 entries, which this process has never read."""
    tale = fill(campaign('/world genre="Sea shanty"'), [f"Verse {number}." for number in range(100)])
    tale.memory.forget_log()
    return shutil.move(tale.path, tale.path.with_stem("Unopened"))


@pytest.fixture
def page(home):
    app = create_pocket_app(str(home))
    return lambda url: asyncio.run(bridge.answer(app, "", "GET", url, {"accept": "text/html"}, b"")).body.decode()


def spoil(path, revision):
    sql(path, "UPDATE log SET events = replace(events, 'Verse', 'Curse') WHERE revision = ?", revision)


def test_old_damage_is_found_on_opening_and_the_library_shows_it_from_then_on(unopened, page):
    spoil(unopened, 5)
    assert "Sea shanty" in page("/") and DAMAGED not in page("/")
    assert f"entry 5 {DAMAGED}" in page("/campaigns/Unopened")
    assert f"entry 5 {DAMAGED}" in page("/")


def test_damage_in_the_records_that_a_cover_reads_is_found_at_once(unopened, page):
    spoil(unopened, 100)
    assert f"entry 100 {DAMAGED}" in page("/")


@pytest.mark.parametrize("harm", ["DROP TABLE checkpoints", "UPDATE derived SET revision = 3"])
def test_a_campaign_that_can_be_mended_has_its_cover(unopened, page, harm):
    sql(unopened, harm)
    assert "Sea shanty" in page("/")
