"""A campaign from an earlier release draws tables from its library until its next move. A copy cannot."""

from rfyd.campaign.ledger import Ledger
from rfyd.campaign.story import derived
from rfyd.campaign.story.records import Record, now
from rfyd.campaign.story.view import View
from rfyd.dice import Dice
from rfyd.engine import Turn
from rfyd.rules.notebook.own_world import keep_tables


def hold_tables(ledger: Ledger, copy: View) -> None:
    """Give a private copy the oracle and the edited world that another library would lack. The file is untouched."""
    shelf = ledger.shelf_in(copy)
    is_edited = bool(shelf.world.sections) and shelf.borrowed and not shelf.borrows_a_ready_world()
    turn = Turn(copy.state, Dice(), shelf, ledger.bestiary, copy.journal, copy.notebook, copy.pictures.add)
    keep_tables(turn, world=bool(is_edited))
    if turn.events:
        copy.revision += 1
        copy.log.append(Record(copy.revision, "move", now(), "", events=tuple(turn.events)), turn.state)
        derived.catch_up(copy.log)
