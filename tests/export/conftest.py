import pytest
from another_copy import join_another_copy
from program import ROOT

from rfyd import Campaign
from rfyd.campaign.library.folder import Library
from rfyd.export.example import open_example

EVERY_EVENT = (ROOT / "tests" / "fixtures" / "every_event.txt").read_text(encoding="utf-8").splitlines()


@pytest.fixture
def played():
    """Makes a campaign from lines. A line may come as (author, line)."""

    def make(*lines, name="Tale"):
        campaign = Campaign.create(name, seed=1)
        for line in lines:
            author, line = line if isinstance(line, tuple) else ("", line)
            campaign.play(line, author=author)
        return campaign

    return make


@pytest.fixture(scope="session")
def everything(tmp_path_factory):
    """The ledger of a campaign with every kind of event. Tests only read it."""
    ledger = Library(tmp_path_factory.mktemp("everything")).vacant("Everything")
    ledger.create(1)
    for line in filter(str.strip, EVERY_EVENT):
        Campaign(ledger).play(line)
    join_another_copy(Campaign(ledger))
    return ledger


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    return Campaign(open_example(Library(tmp_path_factory.mktemp("example"))))
