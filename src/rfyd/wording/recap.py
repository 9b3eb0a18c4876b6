"""Where things stand, in a few sentences."""

from collections.abc import Mapping
from typing import Any

from rfyd.engine import sentences
from rfyd.engine.state import Character, Fighter, State, Thread
from rfyd.engine.terms import numbers
from rfyd.names import plural, shorten, some_of
from rfyd.rules.awaiting import awaiting
from rfyd.wording.adventure import adventure_lines

MAX_NAMED = 9


def points(fighter: Fighter) -> str:
    """`9 of 11 HP, 2 of 2 AP, 3 of 4 Nerve`, or the status of someone who is out of play."""
    if fighter.status != "active":
        return fighter.status
    armor = [f"{fighter.ap} of {fighter.max_ap} AP"] if fighter.max_ap else []
    return ", ".join([f"{fighter.hp} of {fighter.max_hp} HP", *armor, *named_tracks(fighter)])


def named_tracks(fighter: Fighter) -> list[str]:
    tracks = fighter.tracks if isinstance(fighter, Character) else []
    return [f"{track.points} of {track.size} {track.name}" for track in tracks]


def thread_title(thread: Thread) -> str:
    return thread.name + (f" ({thread.progress} of {thread.clock})" if thread.clock else "")


def _scene(state: State) -> list[str]:
    if not (scene := state.scene):
        return [f"{plural(state.scenes_completed, 'scene')} completed"] if state.scenes_completed else []
    return [
        f"Scene {scene.number}{f': {shorten(scene.location, 200)}' if scene.location else ' is open'}",
        *([f"Purpose: {shorten(scene.purpose, 200)}"] if scene.purpose else []),
    ]


def summary_line(campaign: Mapping[str, Any]) -> str:
    """One campaign of the library's list, from its JSON."""
    if "error" in campaign:
        return f"{campaign['name']}: {campaign['error']}"
    heroes, scenes = (
        some_of(campaign["heroes"], MAX_NAMED) or "no hero yet",
        plural(campaign["scenes_completed"], "scene"),
    )
    return f"{campaign['name']}: {heroes}, {scenes} completed, last played {campaign['played'][:10]}"


def recap(state: State) -> list[str]:
    """Plain text: the world, the adventure, the scene, who stands where, what is open, and what the game awaits."""
    world = [shorten(part, 200).rstrip(".") for part in (state.world.genre, state.world.setting) if part]
    lines = [f"The world: {'. '.join(world)}"] if world else []
    lines += [shorten(line, 400) for line in adventure_lines(state.adventure)] + _scene(state)
    groups = {
        "The party": [f"{each.name} ({points(each)})" for each in [*state.active, *state.down]],
        "Conditions": [f"{condition} ({each.name})" for each in state.active for condition in each.conditions],
        "Facing": [f"{each.name} ({points(each)})" for each in state.monsters if each.status == "active"],
        "Open threads": [thread_title(thread) for thread in state.threads if thread.status == "open"],
    }
    lines += [f"{title}: {some_of(things, MAX_NAMED)}" for title, things in groups.items() if things]
    if conflict := state.conflict:
        lines.append(f"A conflict is open{f': {shorten(conflict.goal, 200)}' if conflict.goal else ''}")
        lines.append(f"Safe: {numbers(conflict.faces(safe=True))}. Costly: {numbers(conflict.faces(safe=False))}")
    if (next_up := awaiting(state)).kind != "play":
        lines.append(next_up.text)
    return [sentences([line]) for line in lines]
