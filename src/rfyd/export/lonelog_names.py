"""Lonelog has no sign for a rename, and its readers know a thing by the name in its tag. So tags use the last name."""

import re
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from rfyd.engine import Event, lonelog
from rfyd.rules.editing.corrections import Forgotten
from rfyd.rules.fights.combat import MonsterLeft
from rfyd.rules.notebook.renaming import Renamed

_TAG_TYPES = {"character": ("PC",), "monster": ("F",), "npc": ("N",), "page": ("N", "L"), "thread": ("Thread", "Clock")}
# A player's own brackets and pipes are never in a line as they are, so only real tags match.
_TAG = re.compile(r"\[(?:(Clock):([^]|]+)(?= [0-9]+/[0-9]+\])|(PC|F|N|L|Thread):([^]|]+))")


class _Change(NamedTuple):
    tag_types: tuple[str, ...]
    was: str
    now: str | None  # None where the thing is gone, so that the name is free for another


class LastNames:
    """Give it all of the events first, and then each one in turn with its lines."""

    def __init__(self, events: Iterable[Event]) -> None:
        self._to_come = deque(filter(None, map(_change_in, events)))
        self._renames_to_come = sum(change.now is not None for change in self._to_come)

    def in_lines(self, event: Event, lines: Iterable[str]) -> list[str]:
        written = [_TAG.sub(self._tag, line) if self._renames_to_come else line for line in lines]
        if _change_in(event):
            self._renames_to_come -= self._to_come.popleft().now is not None
        return written

    def _tag(self, tag: re.Match[str]) -> str:
        tag_type, name = tag[1] or tag[3], tag[2] or tag[4]
        for tag_types, was, now in self._to_come:
            if was == name and tag_type in tag_types:
                if now is None:
                    break
                name = now
        return f"[{tag_type}:{name}"


def _change_in(event: Event) -> _Change | None:
    if isinstance(event, Renamed):
        return _Change(_TAG_TYPES[event.kind], lonelog.value(event.was), lonelog.value(event.now))
    if isinstance(event, Forgotten):
        return _Change(_TAG_TYPES[event.kind], lonelog.value(event.name), None)
    return _Change(_TAG_TYPES["monster"], lonelog.value(event.name), None) if isinstance(event, MonsterLeft) else None
