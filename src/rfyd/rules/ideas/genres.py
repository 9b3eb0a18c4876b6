"""Choosing a genre, as the guide does: the campaign's tables follow the choice."""

from rfyd.engine import Move, Text, Turn
from rfyd.engine.state import HouseRules
from rfyd.names import fold
from rfyd.rules.editing.corrections import Forget
from rfyd.rules.house import RuleSet
from rfyd.rules.notebook import world
from rfyd.rules.notebook.own_world import keep_world, pages_of, rules_of, take_world
from rfyd.rules.overwrite_guard import Existing, Seen
from rfyd.worlds.world import World

ANY_GENRE = "any genre"


class Genre(Move, frozen=True, tag="genre", chapter="World and party"):
    """Choose the genre. That of a library's world brings the world's tables, and leaving it takes them away again.

    /genre Alternate 1920s Korea
    """

    genre: Text
    seen: Seen = ()
    existing: Existing = None

    def decide(self, turn: Turn) -> None:
        worlds, began_as = turn.shelf.worlds, turn.state.ready_world
        was = turn.state.world.genre
        world.World(self.genre, seen=self.seen, existing=self.existing).decide(turn)
        last, chosen = worlds.of_genre(was), worlds.of_genre(turn.state.world.genre)
        if chosen and not last and began_as in worlds.names():
            last = began_as
        if last == chosen:
            return
        left = turn.shelf.as_edited(worlds.find(last)) if last else World("")
        _leave(turn, left, worlds.find(chosen) if chosen else World(""))
        if chosen:
            take_world(turn, chosen)
        else:
            keep_world(turn, World(ANY_GENRE))


def _leave(turn: Turn, left: World, chosen: World) -> None:
    """The house rules and the pages that a world brought go, unless the player has changed them."""
    defaults, staying = HouseRules().settings(), set(map(fold, chosen.parts("Page")))
    for rule, value in rules_of(left):
        if turn.state.rules.settings()[rule] == value != defaults[rule]:
            turn.record(RuleSet(rule, value, defaults[rule]))
    for brought in pages_of(left):
        page = turn.notebook.named(brought.name)
        if page and page.notes == brought.note and fold(page.name) not in staying:
            Forget(page=page.name).decide(turn)
