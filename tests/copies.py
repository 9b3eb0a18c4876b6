"""Copies of one campaign on several devices, and the files that pass between them."""

from itertools import count

from rfyd import Campaign
from rfyd.worlds.campaign_shelf import ORACLE, WORLD

_numbers = count()


def file_of(campaign, format="copy"):
    path = campaign.path.parent.parent / f"post-{next(_numbers)}.json"
    campaign.export(format, to=path)
    return path


def copy_of(campaign, format="copy"):
    return Campaign.restore(file_of(campaign, format))


def merge(into, other, format="copy"):
    return into.merge(file_of(other, format))


def both_ways(one, other):
    merge(one, other)
    merge(other, one)
    assert game_of(one) == game_of(other)


def play(campaign, *lines, **options):
    return [campaign.play(line, **options) for line in lines][-1]


def story_of(campaign):
    return [entry["story"] for entry in campaign.journal() if entry["story"]]


def game_of(campaign):
    """All that two copies of the same records must agree on."""
    with campaign._ledger.view() as view:
        state, pages = view.state, view.notebook.as_of(view.revision)
        tables = [view.journal.held_by(owner) for owner in (WORLD, ORACLE)]
    state.clashes = [clash for clash in state.clashes if clash.command]
    story = [(entry["number"], entry["scene"], entry["story"]) for entry in campaign.journal() if entry["story"]]
    revision = campaign.state()["revision"]
    return {"state": state, "pages": pages, "tables": tables, "story": story, "revision": revision}
