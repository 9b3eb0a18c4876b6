"""Giving something a new name. Past entries keep the old one, and still link to it."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from msgspec.structs import replace

from rfyd.engine import Card, Event, Turn
from rfyd.engine.clash import Clash
from rfyd.engine.notebook import Group, Page, PageIndex
from rfyd.engine.state import Fighter, State, Thread
from rfyd.errors import NotAllowed
from rfyd.names import fold

# `npc` is a person's page, and `page` any other in the notebook.
Kind: TypeAlias = Literal["character", "monster", "npc", "thread", "page"]

_GROUPS: dict[str, Group] = {"character": "character", "npc": "page", "page": "page", "thread": "thread"}


def listed(state: State, kind: Kind) -> Sequence[Fighter | Thread]:
    """Those of this kind that the state holds. Pages are not among them."""
    lists: dict[Kind, Sequence[Fighter | Thread]] = {"character": state.characters, "monster": state.monsters}
    return state.threads if kind == "thread" else lists.get(kind, ())


def page_called(notebook: PageIndex, kind: Kind, name: str) -> tuple[str, ...]:
    """The id of the page that an event means by this name. A monster has none."""
    page = notebook.named(name, _GROUPS[kind]) if kind in _GROUPS else None
    return (page.id,) if page else ()


class Renamed(Event, frozen=True, tag="renamed"):
    kind: Kind
    was: str
    now: str

    def apply(self, state: State) -> None:
        for thing in listed(state, self.kind):
            if thing.name == self.was:
                thing.name = self.now
        if state.adventure and self.kind not in ("monster", "thread"):
            state.adventure.follow_rename(self.was, self.now)
        if state.ended and state.ended.opponent == self.was and self.kind in ("npc", "page", "character"):
            state.ended.opponent = self.now
        if self.kind not in ("monster", "thread"):
            state.beaten = [self.now if name == self.was else name for name in state.beaten]
        if state.conflict and self.kind == "character":
            state.conflict.party = [self.now if name == self.was else name for name in state.conflict.party]
        is_fighter = self.kind in ("character", "monster")
        state.ideas = [idea.renamed(self.was, self.now, is_fighter=is_fighter) for idea in state.ideas]
        state.clashes = [self._followed(clash) for clash in state.clashes]

    def _followed(self, clash: Clash) -> Clash:
        """An open clash names its subject in the command that takes its other side."""
        key = {"character": "who", "monster": "who", "thread": "name" if clash.command == "thread" else ""}.get(
            self.kind, ""
        )
        if clash.command == "rename":
            key = "old" if clash.options["kind"] == self.kind else ""
        if clash.options.get(key) != self.was:
            return clash
        return replace(clash, who=self.now, options=clash.options | {key: self.now})

    def pages(self, notebook: PageIndex) -> tuple[str, ...]:
        return page_called(notebook, self.kind, self.was)

    def edit(self, page: Page, entry: int) -> None:
        page.take_name(self.now, entry)

    def card(self) -> Card:
        return Card("note", f"{self.was} is now called {self.now}")


def rename(turn: Turn, kind: Kind, was: str, now: str) -> None:
    if fold(now) != fold(was):
        if kind in ("character", "monster"):
            turn.state.claim(now)
        elif page_called(turn.notebook, kind, now):
            raise NotAllowed(f"The name {now} is taken.").of_value(now)
    turn.record(Renamed(kind, was, now))


def rename_page(turn: Turn, page: Page, now: str) -> str:
    kind: Kind = "npc" if page.kind == "person" else page.group
    rename(turn, kind, page.name, now)
    return now
