"""The events that only a merge writes."""

import shutil
from contextlib import suppress

from program import ROOT

from rfyd import Campaign, NotAllowed
from rfyd.rules.merging.joins import JoinBegan, JoinEnded
from rfyd.rules.merging.sheet_differences import SheetAdopted
from rfyd.rules.notebook.pages import NpcNoted
from rfyd.rules.rolls.sparks import Prompted

# No script leaves these: only the campaigns of earlier formats hold them all.
OLD_EVENTS = {NpcNoted, Prompted, JoinBegan, JoinEnded, SheetAdopted}


def with_an_old_join(folder):
    return Campaign.open(shutil.copyfile(ROOT / "tests/fixtures/format-2/campaign.rfyd", folder / "Lisbon.rfyd"))


def join_another_copy(campaign):
    """Both end one scene and open another. They play on with an ally that we buried, and write on a page we forgot."""
    with suppress(NotAllowed):  # one may be open
        campaign.play("/scene")
    campaign.play("/ally Stowaway track=5")
    campaign.play("/place Far Shore")
    theirs = Campaign.open(shutil.copy(campaign.path, campaign.path.parent.with_name("theirs.rfyd")))
    for line in ("/set Stowaway status=dead", '/forget page="Far Shore"', "/end", "/scene"):
        campaign.play(line)
    for line in ("/harm Stowaway 1", "/place Far Shore note=Misty", "/monster Gull hp=1", "/harm Gull 1", "/end"):
        theirs.play(line)
    theirs.play("/scene")
    campaign.merge(theirs.path)
    campaign.play("/adopt all")
