"""Events name things, and copies rename them apart. This finds the thing that a move's maker meant by a name."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from rfyd.engine.state import State, unnumbered
from rfyd.engine.withheld import stand_in
from rfyd.rules.merging.changed_pages import ChangedPages

Among: TypeAlias = Literal["fighter", "thread", "page"]  # a name is unique among these


class Gone(Exception):
    """What an event is about is not there, so the event has no effect."""


class Made(NamedTuple):
    """One move. The moves lie on lines of play, and `seen` says how far along each line this one had seen."""

    id: str
    number: int
    author: str
    at: str
    line: int
    seen: Mapping[int, int]

    @property
    def when(self) -> tuple[str, int]:
        return self.at, self.number

    def saw(self, other: "Made") -> bool:
        return self.seen.get(other.line, 0) >= other.number


@dataclass(eq=False)
class Thing:
    """`name` is what it is called now, or blank if another has taken that name since it went.

    Each of `names` holds for a move that saw all of the moves beside it. The last that holds counts.
    """

    name: str
    names: list[tuple[tuple[Made, ...], str]] = field(default_factory=list)
    became: "Thing | None" = None  # the character whose page took in this person's

    def name_for(self, made: Made) -> str:
        return next((name for moves, name in reversed(self.names) if all(map(made.saw, moves))), "")


class Identities:
    made: Made  # the move that is being fitted

    def __init__(self, state: State, pages: ChangedPages) -> None:
        self._state, self._pages = state, pages
        self._holders: dict[tuple[Among, str], Thing] = {}
        self._ever_called: defaultdict[tuple[Among, str], list[Thing]] = defaultdict(list)
        self._undone_renames: dict[tuple[Among, str], str] = {}

    def holder(self, among: Among, name: str) -> Thing | None:
        """What has just this name now."""
        if among == "fighter":
            is_there = any(each.name == name for each in self._state.fighters)
        else:
            is_there = bool((page := self._pages.named(name, among)) and page.name == name)
        if is_there and (among, name) not in self._holders:  # it was there at the start
            self._holders[among, name] = thing = Thing(name, [((), name)])
            self._ever_called[among, name].insert(0, thing)
        return self._holders[among, name] if is_there else None

    def meant(self, among: Among, name: str) -> Thing:
        thing = self._seen_as(among, name)
        thing = thing and (thing.became or thing)
        if not thing or not (self.holder(among, thing.name) is thing or (among == "page" and self.is_fighter(thing))):
            raise Gone
        return thing

    def is_fighter(self, thing: Thing) -> bool:
        """A page's thing is one too, once that person has joined the party."""
        return self.holder("fighter", thing.name) is thing

    def recruit(self, person: Thing, wanted: str, given: str, rival: Thing | None) -> None:
        """The person is a fighter from here on, and a move that has not seen this still finds them as a page."""
        del self._holders["page", person.name]
        self.call("fighter", person, wanted, given, rival or person)

    def note_page_name(self, recruit: Thing, name: str) -> None:
        """A copy in which the recruit is still a person has renamed them."""
        self._ever_called["page", name].append(recruit)

    def _seen_as(self, among: Among, name: str, renames: int = 20) -> Thing | None:
        self.holder(among, name)
        called = self._ever_called.get((among, name), [])
        if thing := next((each for each in reversed(called) if each.name_for(self.made) == name), None):
            return thing
        # The name was one that this order of play no longer gives it.
        others = [*self._ever_called.get((among, unnumbered(name)), ()), *called]
        return self._before_undone_rename(among, name, renames) or next(
            (
                each
                for each in reversed(others)
                if each.name_for(self.made) and len(each.names[0][0]) + (each in called)
            ),
            None,
        )

    def _before_undone_rename(self, among: Among, name: str, renames: int) -> Thing | None:
        if not renames or not (was := self._undone_renames.get((among, stand_in(name)))):
            return None
        things = self._state.fighters if among == "fighter" else self._state.threads if among == "thread" else ()
        names = [each.name for each in things or self._pages.stored.titles()]
        names += [known for kind, known in self._ever_called if kind == among]
        return self._seen_as(among, next((each for each in names if stand_in(each) == was), was), renames - 1)

    def note_undone_rename(self, among: Among, was: str, now: str) -> None:
        """Another copy may have played on under the new name before it heard of the undo."""
        self._undone_renames[among, stand_in(now)] = stand_in(was)

    def call(self, among: Among, thing: Thing, wanted: str, given: str, rival: Thing | None = None) -> Thing:
        """This move calls the thing `wanted`. It is `given` another name where a `rival` was there first."""
        if self._holders.get((among, thing.name)) is thing:
            del self._holders[among, thing.name]
        if earlier := self._holders.get((among, given)):
            earlier.name = ""
        cause = rival.names[-1][0] if rival else ()
        thing.name, self._holders[among, given] = given, thing
        thing.names.append(((self.made,), wanted))
        if given != wanted:
            thing.names.append(((self.made, *cause), given))
        for name in {wanted, given}:
            self._ever_called[among, name].append(thing)
        return thing

    def make(self, among: Among, wanted: str, given: str, rival: Thing | None = None) -> Thing:
        return self.call(among, Thing(""), wanted, given, rival)
