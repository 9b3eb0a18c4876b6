"""A campaign as JSON. These keys are public, so they are spelled out here, apart from the state's own shape."""

from typing import Any

from msgspec import to_builtins

from rfyd.campaign.ledger import Ledger, View
from rfyd.engine import Entry
from rfyd.engine.state import Character, State
from rfyd.errors import Refusal
from rfyd.rules import offers
from rfyd.rules.awaiting import awaiting
from rfyd.rules.conflicts import pools
from rfyd.rules.editing.edits import prose_of
from rfyd.wording.entries import plain, shown

_TRACK = ("name", "status", "hp", "max_hp", "ap", "max_ap", "kind", "scars", "conditions")
_ADVENTURE = ("name", "goal", "opponent", "stakes", "length", "progress", "threat", "finale", "discovery", "omen")
_SHEET = ("level", "scenes", "abilities", "concept", "tags", "aspects", "items", "armor", "purchase_power", "supplies")


def _keys(thing: object, *keys: str) -> dict[str, Any]:
    return {key: to_builtins(getattr(thing, key)) for key in keys}


def _character(character: Character) -> dict[str, Any]:
    pack = [{"name": thing, "count": count} for thing, count in character.pack.items()]
    tracks = [_keys(track, "name", "points", "size") for track in character.tracks]
    return _keys(character, *_TRACK, *(_SHEET if character.kind == "hero" else ())) | {"pack": pack, "tracks": tracks}


def _conflict(state: State) -> dict[str, Any] | None:
    if not (conflict := state.conflict):
        return None
    bearers, survivable = pools.suggestion(state), pools.survivable(state)
    placed = [
        {"face": conflict.dice[at].face, "on": character.name} | ({"track": track.name} if track else {})
        for at, (character, track) in bearers.items()
    ]
    return _keys(conflict, "goal", "method", "party", "danger", "nulls", "narrators") | {
        "safe": conflict.faces(safe=True),
        "costly": conflict.faces(safe=False),
        "may_retreat": not conflict.begun,
        "survivable": survivable,
        "suggestion": placed if survivable else [],
        "deaths": pools.deaths(state),
        "fewest_deaths": placed,
        "costs": [conflict.cost(at) for at in conflict.pile(safe=False)],
        "rules": conflict.rules.settings(),
    }


def state_json(name: str, view: View) -> dict[str, Any]:
    state = view.state
    return {
        "name": name,
        "revision": view.revision,
        "world": _keys(state.world, "genre", "setting", "tech", "premise", "assumptions"),
        "rules": state.rules.settings(),
        "scenes_completed": state.scenes_completed,
        "scene": state.scene and _keys(state.scene, "number", "location", "purpose", "pieces"),
        "adventure": state.adventure and _keys(state.adventure, *_ADVENTURE),
        "ideas": [offers.idea_json(idea) for idea in state.ideas],
        "characters": [_character(character) for character in state.characters],
        "monsters": [_keys(each, "name", "status", "level", "hp", "max_hp", "damage", "dc") for each in state.monsters],
        "conflict": _conflict(state),
        "cast": [_keys(npc, "name", "notes") for npc in view.notebook.all("person")],
        "threads": [_keys(thread, "name", "notes", "status", "clock", "progress") for thread in state.threads],
        "awaiting": awaiting(state).kind,
    }


def entry_json(entry: Entry) -> dict[str, Any]:
    return _keys(entry, "number", "at", "author", "scene") | {
        "text": plain(shown(entry)),
        "story": prose_of(entry) or "",
    }


def summary_json(ledger: Ledger) -> dict[str, Any]:
    """Where a campaign stands, for a list. One that cannot be opened has an `error` instead."""
    known = {"name": ledger.name, "path": str(ledger.path)}
    try:
        with ledger.view() as view:
            state, played = view.state, view.log.last_written()
    except Refusal as refusal:
        return known | {"error": str(refusal)}
    return known | {
        "genre": state.world.genre,
        "premise": state.world.premise,
        "heroes": [each.name for each in state.characters if each.kind == "hero"],
        "scenes_completed": state.scenes_completed,
        "location": state.scene.location if state.scene else None,
        "awaiting": awaiting(state).kind,
        "played": played,
    }
