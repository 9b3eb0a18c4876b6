"""Manual corrections: set a number, rename, remove."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, TypeAlias, get_args

from rfyd.engine import EVERY_PART, Card, Event, Move, Prose, Syntax, Turn, Word, Written, lonelog
from rfyd.engine.notebook import PAGE_KINDS, Page, PageIndex
from rfyd.engine.state import ABILITIES, Character, Fighter, Monster, State, UsageDie
from rfyd.engine.terms import term
from rfyd.errors import Ambiguous, NotAllowed, NotUnderstood
from rfyd.names import fold, listing, pick
from rfyd.rules.fights.combat import MonsterLeft, read_damage
from rfyd.rules.heroes.creation import MAX_SCORE, MIN_TRACK
from rfyd.rules.heroes.levels import RETIREMENT_LEVEL
from rfyd.rules.heroes.usage import UsageChanged
from rfyd.rules.heroes.wounds import AnyFighter, status_at_zero
from rfyd.rules.notebook.renaming import Kind, listed, page_called, rename
from rfyd.rules.notebook.threads import find_thread
from rfyd.rules.notebook.world import forget_assumption
from rfyd.rules.overwrite_guard import Seen

Figure: TypeAlias = Literal[
    "hp", "max_hp", "ap", "max_ap", "status", "str", "dex", "con", "int", "wis", "cha",
    "level", "scenes", "dc", "damage", "scenes_completed",
]  # fmt: skip

_TRACK: tuple[Figure, ...] = ("max_hp", "hp")
_ALLY: tuple[Figure, ...] = (*_TRACK, "max_ap", "ap", "status")
FIGURES: dict[str, tuple[Figure, ...]] = {
    "hero": (*_ALLY, *ABILITIES, "level", "scenes"),
    "ally": _ALLY,
    "monster": (*_TRACK, "dc", "damage"),
}


class FigureSet(Event, frozen=True, tag="figure-set"):
    """A blank `who` is the campaign itself."""

    who: str
    figure: Figure
    was: int | str
    now: int | str
    reason: str = ""

    def apply(self, state: State) -> None:
        if self.figure in ABILITIES:
            state.named(self.who).abilities[self.figure] = int(self.now)
        else:
            setattr(state.fighter(self.who) if self.who else state, self.figure, self.now)
        if not self.who and state.scene:
            state.scene.number = state.scenes_completed + 1
        if self.who and isinstance(hero := state.fighter(self.who), Character):
            hero.may_swap = False

    def card(self) -> Card:
        figure = self.figure if self.figure in ("level", "status", "damage") else term(self.figure)
        figure = f"{self.who}'s {figure}" if self.who else figure
        return Card("note", f"Set by hand: {figure}, from {self.was} to {self.now}", self.reason)

    def lonelog_lines(self, state: State) -> Iterator[str]:
        yield lonelog.note(self.card().line)
        if self.who and self.figure in ("hp", "ap", "level", "dc", *ABILITIES):
            yield lonelog.fighter(state, self.who, f"{term(self.figure)} {self.now}")


class Forgotten(Event, frozen=True, tag="forgotten"):
    kind: Literal["npc", "thread", "page"]
    name: str

    def apply(self, state: State) -> None:
        if self.kind == "thread":
            state.threads = [thread for thread in state.threads if thread.name != self.name]

    def pages(self, notebook: PageIndex) -> tuple[str, ...]:
        return page_called(notebook, self.kind, self.name)

    def edit(self, page: Page, entry: int) -> None:
        page.removed = True

    def writes(self, pages: Sequence[str], author: str) -> Iterator[Written]:
        return (Written(page, EVERY_PART, "") for page in pages)

    def card(self) -> Card:
        titles = {"npc": "{} leaves the cast", "thread": "Thread dropped: {}", "page": "Page taken out: {}"}
        return Card("note", titles[self.kind].format(self.name))

    def lonelog_lines(self, state: State) -> Iterator[str]:
        tags = {"npc": lonelog.tag("N", self.name, "gone"), "thread": lonelog.tag("Thread", self.name, "Abandoned")}
        yield tags.get(self.kind) or lonelog.note(self.card().line)


def _read(fighter: Fighter, figure: Figure) -> int | str:
    if isinstance(fighter, Character) and figure in ABILITIES:
        return fighter.abilities[figure]
    value: int | str = getattr(fighter, figure)
    return value


def _bounds(fighter: Fighter, figure: Figure) -> tuple[int, int | None]:
    if figure in ABILITIES:
        return 1, MAX_SCORE
    least_track = 1 if isinstance(fighter, Monster) else MIN_TRACK
    known = {"hp": (0, fighter.max_hp), "ap": (0, fighter.max_ap), "level": (1, RETIREMENT_LEVEL)}
    return (least_track, None) if figure == "max_hp" else known.get(figure, (0, None))


class Set(Move, frozen=True, tag="set", chapter="Second thoughts"):
    """Set any number by hand, for a character, a monster or the campaign. The journal records the change.

    /set Ada hp=3 dex=14 reason="A bargain at the crossroads"
    /set scenes_completed=4
    """

    who: AnyFighter = ""
    hp: int | None = None
    max_hp: int | None = None
    ap: int | None = None
    max_ap: int | None = None
    str_: int | None = None
    dex: int | None = None
    con: int | None = None
    int_: int | None = None
    wis: int | None = None
    cha: int | None = None
    level: int | None = None
    scenes: int | None = None
    purchase_power: UsageDie | Literal["depleted"] | None = None
    status: Literal["active", "dead", "retired"] | None = None
    dc: int | None = None
    damage: str | None = None
    scenes_completed: int | None = None
    reason: Prose = ""

    def decide(self, turn: Turn) -> None:
        given = {
            name.rstrip("_"): value for name in self.__struct_fields__ if (value := getattr(self, name)) is not None
        }
        del given["who"], given["reason"]
        if not given:
            raise NotUnderstood("Say what to set, as in hp=3.")
        if (completed := given.pop("scenes_completed", None)) not in (None, turn.state.scenes_completed):
            if completed < 0:
                raise NotAllowed("scenes_completed is at least 0.")
            turn.record(FigureSet("", "scenes_completed", turn.state.scenes_completed, completed, self.reason))
        if given:
            self.set_figures(turn, turn.state.find_fighter(self.who), given)
        if not turn.events:
            raise NotAllowed("That is how it stands already.")

    def check_status(self, fighter: Fighter) -> None:
        """The dead have no HP, and the active and the retired have some."""
        status = self.status or fighter.status
        if status == "dead" and self.hp:
            raise NotAllowed(f"The dead have no HP. status=active brings {fighter.name} back.")
        if self.hp == 0 and (status == "retired" or self.status == "active"):
            raise NotAllowed(f"A character who is {status} has at least 1 HP.").about("hp")

    def set_figures(self, turn: Turn, fighter: Fighter, given: dict[str, int | str]) -> None:
        def change(figure: Figure, now: int | str) -> None:
            if now != (was := _read(fighter, figure)):
                turn.record(FigureSet(fighter.name, figure, was, now, "" if turn.events else self.reason))

        kind = fighter.kind if isinstance(fighter, Character) else "monster"
        if extra := given.keys() - {*FIGURES[kind], "purchase_power" if kind == "hero" else ""}:
            raise NotAllowed(f"{fighter.name} has no {listing(sorted(extra), 'or')} to set.")
        self.check_status(fighter)
        for figure in FIGURES[kind]:
            if isinstance(value := given.get(figure), int):
                least, most = _bounds(fighter, figure)
                if value < least or (most is not None and value > most):
                    upper = "" if most is None else f" and at most {most}"
                    hint = f" Give max_{figure}= too, to go higher." if figure in ("hp", "ap") and value > 0 else ""
                    raise NotAllowed(f"{figure} is at least {least}{upper}.{hint}")
            if value is not None:
                change(figure, read_damage(str(value)) if figure == "damage" else value)
        if isinstance(fighter, Character) and self.purchase_power:
            die = None if self.purchase_power == "depleted" else self.purchase_power
            if die != fighter.purchase_power:
                turn.record(UsageChanged(fighter.name, "", fighter.purchase_power, die, reason=self.reason))
        # Keep the track and the status true to each other.
        least_hp = int(bool(self.status))
        change("hp", 0 if fighter.status == "dead" else max(min(fighter.hp, fighter.max_hp), least_hp))
        change("ap", min(fighter.ap, fighter.max_ap))
        if fighter.hp == 0 and fighter.status == "active":
            change("status", status_at_zero(turn.state, fighter))
        elif fighter.hp and fighter.status in ("down", "beaten"):
            change("status", "active")


class Rename(Move, frozen=True, tag="rename", chapter="Sheets"):
    """Rename a character, a monster, a page or a thread. Past entries keep the old name, and still link to it.

    /rename Ada Ada Quill
    """

    old: Annotated[str, Syntax("word", "anyone")]
    new: Word
    kind: Kind | None = None

    def decide(self, turn: Turn) -> None:
        pages = turn.notebook.titles()
        names = {kind: [thing.name for thing in listed(turn.state, kind)] for kind in get_args(Kind)}
        names["npc"] = [page.name for page in pages if page.kind == "person"]
        names["page"] = [page.name for page in pages if page.kind != "person" or self.kind == "page"]
        names = {kind: known for kind, known in names.items() if self.kind in (None, kind)}
        was = pick("name", self.old, {fold(name): name for known in names.values() for name in known}.values())
        found = [(kind, name) for kind, known in names.items() for name in known if fold(name) == fold(was)]
        if len(found) > 1:
            raise Ambiguous(f"Which {was}? Add {listing((f'kind={kind}' for kind, _ in found), 'or')}.")
        rename(turn, *found[0], self.new)


class Forget(Move, frozen=True, tag="forget", chapter="Cast and threads"):
    """Take an NPC, another page, a thread, a monster or an assumption (by its number) off the lists.

    /forget npc="Captain Vane"
    """

    npc: Annotated[str, Syntax(refers="npc")] = ""
    thread: Annotated[str, Syntax(refers="thread")] = ""
    monster: Annotated[str, Syntax(refers="monster")] = ""
    assumption: int | None = None
    page: Annotated[str, Syntax(refers="page")] = ""
    seen: Seen = ()

    def decide(self, turn: Turn) -> None:
        state = turn.state
        if self.npc:
            turn.record(Forgotten("npc", turn.notebook.find(self.npc, "NPC", "person").name))
        if self.page:
            page = turn.notebook.find(self.page, "page", *PAGE_KINDS)
            turn.record(Forgotten("npc" if page.kind == "person" else "page", page.name))
        if self.thread:
            turn.record(Forgotten("thread", find_thread(state, self.thread).name))
        if self.monster:
            turn.record(MonsterLeft(pick("monster", self.monster, (monster.name for monster in state.monsters))))
        if self.assumption is not None:
            forget_assumption(turn, self.assumption, self.seen)
        if not turn.events:
            raise NotUnderstood("Give npc=, page=, thread=, monster= or assumption=.")
