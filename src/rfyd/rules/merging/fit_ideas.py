"""Ideas across copies. A price on offer stays with its payer, whatever another copy has called them."""

from contextlib import suppress

from rfyd.engine import Event
from rfyd.engine.adventure import Idea
from rfyd.rules.ideas.reactions import Reacted
from rfyd.rules.merging.fit_fighters import fighter_meant
from rfyd.rules.merging.identities import Gone
from rfyd.rules.merging.meeting import Meeting, fits
from rfyd.rules.offers import IdeasOffered
from rfyd.rules.rolls.open_questions import OpenAsked


def _followed(idea: Idea, meeting: Meeting) -> Idea:
    with suppress(Gone):
        if idea.price and idea.price.who:
            return idea.renamed(idea.price.who, fighter_meant(meeting, idea.price.who)[1].name, is_fighter=True)
    return idea


@fits(IdeasOffered)
def ideas_offered(event: IdeasOffered, meeting: Meeting) -> Event:
    return IdeasOffered(tuple(_followed(idea, meeting) for idea in event.ideas))


@fits(OpenAsked, Reacted)
def as_rolled(event: Event, meeting: Meeting) -> Event:
    return event
