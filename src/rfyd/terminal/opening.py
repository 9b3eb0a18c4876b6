"""The start of an adventure, laid out to be read: the world and the hero in brief, and last the goal and the scene."""

from rfyd.engine import Entry
from rfyd.engine.state import State
from rfyd.rules.adventures.events import AdventureOpened
from rfyd.rules.story.scenes import SceneOpened
from rfyd.terminal.screen import Screen
from rfyd.wording import sheet
from rfyd.wording.adventure import adventure_lines
from rfyd.wording.recap import points


def _world_and_hero(state: State) -> list[str]:
    world, hero = state.world, state.characters[-1]
    parts = {"Genre": world.genre, "Setting": world.setting, "Premise": world.premise}
    parts[f"You are {hero.name} ({points(hero)})"] = hero.concept or "a hero"
    parts["Traits"] = "; ".join([*hero.tags, *hero.aspects, *sheet.items(hero)])
    return [*sheet.labelled(parts), "/lore and /sheet show the rest."]


def show_opening(screen: Screen, entry: Entry, state: State, *, quick_start: bool) -> None:
    """`state` is as the entry left it."""
    at = next(at for at, event in enumerate(entry.events) if isinstance(event, AdventureOpened))
    if quick_start:
        screen.facts(*_world_and_hero(state))
        screen.gap()
    others = [each for each in entry.events[at if quick_start else 0 :] if not isinstance(each, AdventureOpened)]
    screen.cards(each.card() for each in others if not isinstance(each, SceneOpened))
    screen.gap()
    title, *facts = adventure_lines(state.adventure)
    screen.heading(title)
    if isinstance(opened := entry.events[at], AdventureOpened) and opened.hook:
        screen.aside(f"Left over from the last adventure: {opened.hook}")
    screen.facts(*facts)
    if any(isinstance(each, SceneOpened) for each in others):
        title, *facts = sheet.scene(state)
        screen.gap()
        screen.heading(title)
        screen.facts(*facts)
        if quick_start:
            screen.aside("Pieces are things to use in your story. Where one helps, add edge=advantage to a test.")
