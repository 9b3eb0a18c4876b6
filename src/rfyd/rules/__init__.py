"""The game. Each module holds its moves, its events and their cards; nothing here touches storage or a screen."""

from rfyd.engine.event import event_kinds
from rfyd.engine.registry import import_all

# Every module is found. These names only give the order of the moves within each chapter of the help.
import_all(
    __name__,
    *("rolls.ability_tests", "rolls.oracle", "rolls.free_rolls", "ideas.random_moves", "notebook.world"),
    *("heroes.creation", "story.scenes", "heroes.levels", "fights.combat", "conflicts.pools", "conflicts.narration"),
    *("heroes.usage", "heroes.pack", "notebook.pages", "notebook.threads", "notebook.maps", "notebook.reminders"),
    *("heroes.traits", "heroes.wounds", "editing.corrections", "editing.overruling", "editing.edits", "house"),
    *("conflicts.variants", "story.careers", "fights.fleeing", "merging.clashes", "heroes.paper_heroes"),
    "heroes.tracks",
)

EVENTS = tuple(event_kinds())
