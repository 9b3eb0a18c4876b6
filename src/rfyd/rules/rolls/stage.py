"""Whom and what an idea may name, as the story stands."""

from collections.abc import Iterable

from rfyd.dice import Dice
from rfyd.engine.notebook import AnyKind, Notebook, Page, PageKind, PageTitle
from rfyd.engine.state import State
from rfyd.worlds.plots import Plot, in_twists, plot_called
from rfyd.worlds.world import World

FAVOURED = 3  # how many times a page counts if it is pinned, and again if it is in this scene or this adventure
LOOKED_AT = 12  # pages, for one slot
ROLES = ("opponent", "friend", "stranger")


def _kept_by_the_plot(state: State, plot: Plot | None) -> set[str]:
    """Whoever the adventure keeps away or has a twist for, and every opponent who has been beaten."""
    if not (adventure := state.adventure):
        return set(state.beaten)
    shares = (adventure.progress + 1) / adventure.size, adventure.threat / adventure.size
    turned = {adventure.cast.get(slot, "") for slot in (in_twists(plot, *shares) if plot else [])}
    return {adventure.cast.get(slot, "") for slot in adventure.away} | ({*state.beaten, *turned} - {adventure.opponent})


class Stage:
    def __init__(self, state: State, notebook: Notebook, world: World, dice: Dice) -> None:
        self.state, self.notebook, self.dice = state, notebook, dice
        self.plot = plot_called(state.adventure.plot, world) if state.adventure else None
        self.off = _kept_by_the_plot(state, self.plot)  # only a plot's own lines may name these
        self.newcomers: dict[str, AnyKind] = {}  # made by this move, so the notebook does not show them yet

    def is_on(self, name: str) -> bool:
        page = self.notebook.named(name)
        return bool(name) and name not in self.off and (not page or page.status == "active")

    def in_role(self, role: str) -> str:
        """The adventure's opponent, friend or stranger, or blank if an idea cannot use them."""
        if not (adventure := self.state.adventure):
            return ""
        if role == "opponent":  # the adventure is still about them, even if their page is gone
            return "" if adventure.opponent in self.off else adventure.opponent
        name = adventure.cast.get(role, "")
        return name if self.is_on(name) and all(each.name != name for each in self.state.characters) else ""

    def threads(self) -> list[str]:
        """The open ones, but for a plot's own question, which only its discoveries may answer."""
        kept = self.state.adventure.thread if self.state.adventure and self.plot else ""
        return [each.name for each in self.state.threads[-LOOKED_AT:] if each.status == "open" and each.name != kept]

    def pick(self, kind: PageKind, but: Iterable[str] = (), also: Iterable[str] = (), stale: Iterable[str] = ()) -> str:
        """A page of this kind or one of `also`, if any. It favours what matters now, and what has been left alone."""
        state, notebook, adventure = self.state, self.notebook, self.state.adventure
        cast = adventure.cast.values() if adventure else ()
        near: list[Page | PageTitle] = [*filter(None, map(notebook.named, cast)), *notebook.pinned()[: LOOKED_AT * 4]]
        near += notebook.some(kind, self.dice.draw(range(1000)) / 1000, LOOKED_AT)
        near = [each for each in near if (each.kind, each.status) == (kind, "active")]
        pinned = {each.name: each.pinned for each in near if kind != "place" or not self._is_passing(each.id)}
        pinned |= dict.fromkeys([*also, *(name for name, made in self.newcomers.items() if made == kind)], False)
        barred = {*but, *self.off, *(each.name for each in state.characters if kind == "person")}
        if adventure:  # only the plot knows whose side its stranger is on
            barred |= {adventure.opponent, adventure.cast.get("stranger", "")}
        scene = " ".join([state.scene.location, state.scene.purpose, *state.scene.pieces]) if state.scene else ""
        lately, lots = {*state.lately, *stale}, list[str]()
        for name in sorted(pinned.keys() - barred):
            weight = (FAVOURED if pinned[name] else 1) * (FAVOURED if name in scene or name in cast else 1)
            lots += [name] * (weight if name in lately else weight * 2)
        return self.dice.draw(lots) if lots else ""

    def _is_passing(self, id: str) -> bool:
        """A place that exploring turned up, such as a boiler room, is no landmark unless it is pinned."""
        page = self.notebook.get(id)
        return bool(page and page.explored and not (page.pinned or page.heart))
