"""What the latest entries say of the fight: its blows, and when each monster appeared. Every name is as it is now."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from rfyd.engine import Entry, Event
from rfyd.engine.state import State
from rfyd.rules.fights.combat import GroupAppeared, MonsterAppeared, MonsterLeft
from rfyd.rules.heroes.wounds import Harmed
from rfyd.rules.notebook.renaming import Renamed
from rfyd.rules.rolls.ability_tests import Tested


class FightHistory(NamedTuple):
    blows: list[tuple[Tested, bool]]  # attacks and defences, newest first, each with whether it was in this fight
    arrivals: dict[str, tuple[int, int]]  # for each monster, the entry that brought it, and its place among those


def _newcomers(event: Event) -> list[MonsterAppeared]:
    if isinstance(event, GroupAppeared):
        return event.monsters
    return [event] if isinstance(event, MonsterAppeared) else []


def fight_history(state: State, recent: Iterable[Entry]) -> FightHistory:
    """`recent` is newest first. A fight began when a monster appeared with none other standing."""
    history, in_fight = FightHistory([], {}), True
    # Both go by the names at the point that the reading has gone back to.
    now_called = {each.name: each.name for each in state.fighters}
    standing = {each.name for each in state.monsters if each.status == "active"}
    for entry in recent:
        newcomers = [each.name for event in entry.events for each in _newcomers(event)]
        for event in reversed(entry.events):
            if isinstance(event, Renamed) and event.kind in ("character", "monster"):
                now_called[event.was] = now_called.pop(event.now, "")
                standing = {event.was if name == event.now else name for name in standing}
            elif isinstance(event, Tested) and event.monster:
                standing.add(event.monster)
                blow = replace(event, who=now_called.get(event.who, ""), monster=now_called.get(event.monster, ""))
                history.blows.append((blow, in_fight))
            elif isinstance(event, Harmed) and event.status == "beaten":
                standing.add(event.who)
            elif isinstance(event, MonsterLeft) and not newcomers:  # otherwise a beaten one gave up its name
                standing.add(event.name)
        for place, name in enumerate(newcomers):
            standing.discard(name)
            if present := now_called.pop(name, ""):
                history.arrivals[present] = (entry.number, place)
        in_fight = in_fight and bool(standing)
    return history
