"""Queries about where the campaign stands."""

from rfyd.campaign.ledger import Ledger, Reply
from rfyd.campaign.story.previously import previously
from rfyd.engine import Who
from rfyd.language.queries.base import Query, text_reply
from rfyd.odds import playtest
from rfyd.wording import sheet, your_rules
from rfyd.wording.adventure import adventure_lines
from rfyd.wording.conflict import piles
from rfyd.wording.recap import recap

_NOBODY = "There is nobody in the party yet. Make a hero: /hero Ada"


class Sheet(Query, frozen=True, tag="sheet", chapter="Looking things up"):
    """Show a character's sheet, or the sheet of every hero in play.

    /sheet Ada
    """

    who: Who = ""

    def answer(self, ledger: Ledger) -> Reply:
        state = ledger.state()
        heroes = [each for each in state.characters if each.kind == "hero" and each.in_play]
        chosen = [state.find(self.who)] if self.who else heroes or state.characters
        return {"text": "\n\n".join("\n".join(sheet.sheet(each, state.rules)) for each in chosen) or _NOBODY}


class Party(Query, frozen=True, tag="party", chapter="Looking things up"):
    """Show the adventure, the scene, everyone's HP, the monsters, and the dice left in a conflict.

    /party
    """

    def answer(self, ledger: Ledger) -> Reply:
        state = ledger.state()
        story = adventure_lines(state.adventure) + sheet.scene(state)
        return text_reply(story + (sheet.party(state) or [_NOBODY]) + sheet.monsters(state) + piles(state))


class Recap(Query, frozen=True, tag="recap", chapter="Looking things up"):
    """Recall the last scenes, your starred passages and your note to self, and say where things stand.

    /recap
    """

    def answer_for(self, ledger: Ledger, *names: str) -> Reply:
        with ledger.view() as view:
            return text_reply(previously(view, *names).lines() + recap(view.state))


class Lore(Query, frozen=True, tag="lore", chapter="Looking things up"):
    """Show the world, with its assumptions numbered. /world alone does the same.

    /lore
    """

    def answer(self, ledger: Ledger) -> Reply:
        return text_reply(sheet.world(ledger.state()), 'The world is blank. Try /world genre="pulp", or /random world.')


class Threads(Query, frozen=True, tag="threads", chapter="Looking things up"):
    """List the threads, the open ones first, with their clocks and notes.

    /threads
    """

    def answer(self, ledger: Ledger) -> Reply:
        return text_reply(sheet.threads(ledger.state()), "There are no threads. Open one with /thread NAME.")


class Rules(Query, frozen=True, tag="rules", chapter="Looking things up"):
    """List the house rules, and how each is set. /rule changes one.
    With full=yes, write out your rules as a text to post, with each change from the draft marked.

    /rules
    /rules full=yes
    """

    full: bool = False

    def answer(self, ledger: Ledger) -> Reply:
        if self.full:
            return text_reply(your_rules.for_campaign(ledger.name, ledger.state()).splitlines())
        return text_reply(sheet.house_rules(ledger.state().rules))


class Playtest(Query, frozen=True, tag="playtest", chapter="Looking things up"):
    """List the conflicts played so far, with their prices, retreats and deaths beside what the odds expected.

    /playtest
    """

    def answer(self, ledger: Ledger) -> Reply:
        with ledger.view() as view:
            events = [event for entry in view.journal.forwards() for event in entry.events]
        return text_reply(list(playtest.record(ledger.name, events)))
