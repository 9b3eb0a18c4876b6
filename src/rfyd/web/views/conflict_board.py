"""The conflict board: first the Nulls and the choice to stay, then one die at a time."""

from typing import Any, Literal, NamedTuple

from rfyd.campaign.story.journal import Journal
from rfyd.engine import HOST, Entry
from rfyd.engine.state import Character, Conflict, State
from rfyd.odds import forecast
from rfyd.rules.conflicts import pools
from rfyd.rules.conflicts.narration import DieNarrated, consequence
from rfyd.rules.heroes.wounds import Harmed
from rfyd.rules.rolls.sparks import narration_prompt
from rfyd.tables.shelf import Shelf
from rfyd.wording.sheet import free_choice, suggested_placement


class BoardDie(NamedTuple):
    place: int
    face: int
    cost: int
    nulled: bool
    nulls_after_tap: list[int]  # empty where a tap would move no Null


class Bearer(NamedTuple):
    """What the current die would do to one participant. `forces` is the total deaths, if above the minimum."""

    character: Character
    harmed: Harmed
    suggested: bool
    forces: int


class Board(NamedTuple):
    key: str  # the entry that rolled it, so that a page's choices and drafts never carry over to the next
    step: Literal["choose", "narrate", "finish"]
    safe: list[BoardDie]
    costly: list[BoardDie]
    survivable: bool
    deaths: int
    unused_nulls: int
    suggestion: str
    free_choice: str
    choice: Any = None
    current: BoardDie | None = None
    taken_by: str = ""  # another player, who has narrated the die that this page had picked
    prompt: str = ""
    bearers: tuple[Bearer, ...] = ()


def _nulls_after_tap(conflict: Conflict, place: int) -> list[int]:
    """A tap on a nulled die frees its Null. One on a costly die takes a free Null, or else the least useful."""
    die = conflict.dice[place]
    others = [each.face for at, each in enumerate(conflict.dice) if each.nulled and at != place]
    others.sort(key=lambda face: conflict.rules.null_order(face, conflict.danger))
    if die.nulled:
        return others
    return [*others[: conflict.nulls - 1], die.face] if conflict.nulls and die.face < conflict.danger else []


def conflict_entries(journal: Journal) -> list[Entry]:
    """The entries since the open conflict was rolled, newest first and ending with its roll."""
    entries = []
    for entry in journal.backwards():
        entries.append(entry)
        if any(isinstance(event, pools.ConflictRolled) for event in entry.events):
            break
    return entries


def board(state: State, entries: list[Entry], shelf: Shelf, player: str, stay: str, picked: str) -> Board:
    """`stay` and `picked` are this page's own choices, which are no part of the campaign."""
    conflict, deaths = pools.open_conflict(state), pools.deaths(state)
    key = str(entries[-1].number)
    safe, costly = (
        [
            BoardDie(
                at, conflict.dice[at].face, conflict.cost(at), conflict.dice[at].nulled, _nulls_after_tap(conflict, at)
            )
            for at in places
        ]
        for places in (conflict.pile(safe=True), conflict.pile(safe=False))
    )
    survivable, unused = pools.survivable(state), pools.unused_nulls(conflict)
    laid = Board(
        key, "finish", safe, costly, survivable, deaths, unused, suggested_placement(state), free_choice(state)
    )
    if pools.spent(state):
        return laid
    if not conflict.begun and stay != key:
        return laid._replace(step="choose", choice=forecast.stay_or_retreat(state))
    chosen = next((die for die in safe + costly if picked == f"{key}-{die.place}"), None)
    offered, _ = pools.next_die(state)
    current = chosen or next(die for die in safe + costly if die.place == offered)
    suggested, bearers = pools.suggested_bearers(state).get(current.place), []
    for character in pools.able_participants(state) if current.cost else []:
        forced = pools.deaths_if(state, current.place, character)
        forced *= forced > deaths  # even the suggested bearer can be the wrong one for a die taken out of order
        harmed = consequence(character, current.cost, conflict.rules)
        bearers.append(Bearer(character, harmed, character is suggested and not forced, forced))
    tellers = (
        entry.author
        for entry in entries
        for event in entry.events
        if isinstance(event, DieNarrated) and picked == f"{key}-{event.place}"
    )
    return laid._replace(
        step="narrate",
        current=current,
        taken_by=next((author or HOST for author in tellers if author != player), ""),
        prompt=narration_prompt(shelf, conflict, current.place),
        bearers=tuple(bearers),
    )
