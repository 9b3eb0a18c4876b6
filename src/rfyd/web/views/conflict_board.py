"""The conflict board: first the Nulls and the choice to stay, then one die at a time."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from rfyd.campaign.story.journal import Journal
from rfyd.engine import HOST, Entry
from rfyd.engine.state import Character, Conflict, NamedTrack, State
from rfyd.odds import forecast
from rfyd.rules.conflicts import pools
from rfyd.rules.conflicts.narration import DieNarrated, as_condition, consequence
from rfyd.rules.conflicts.placement import Toll
from rfyd.rules.heroes import traits
from rfyd.rules.heroes.wounds import Harmed
from rfyd.rules.rolls.sparks import narration_prompt
from rfyd.tables.shelf import Shelf
from rfyd.wording.conflict import free_choice, suggested_placement


class BoardDie(NamedTuple):
    place: int
    face: int
    cost: int
    nulled: bool
    nulls_after_tap: list[int]  # empty where a tap would move no Null


class Bearer(NamedTuple):
    """What the current die would do to one participant. `forces` is the total deaths, if above the minimum."""

    character: Character
    track: NamedTrack | None
    harmed: Harmed | None  # None where the named track takes it
    suggested: bool
    forces: int
    unsure: bool  # the search could not tell whether it forces more deaths


class Lasting(NamedTuple):
    """The sentence of the costly die that was told last, as the condition that it could become."""

    who: str
    condition: str


class Board(NamedTuple):
    key: str  # the entry that rolled it, so that a page's choices and drafts never carry over to the next
    step: Literal["choose", "narrate", "finish"]
    safe: list[BoardDie]
    costly: list[BoardDie]
    survivable: bool | None
    toll: Toll
    unused_nulls: int
    suggestion: str
    free_choice: str
    lasting: Lasting | None
    strained: list[tuple[Character, NamedTrack, int]]  # with the points that the suggestion leaves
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


def _lasting(state: State, entries: list[Entry]) -> Lasting | None:
    told = (event for entry in entries for event in reversed(entry.events) if isinstance(event, DieNarrated))
    if not (last := next(told, None)) or not (words := as_condition(last.text)):
        return None
    bearer = next((each for each in pools.able_participants(state) if each.name == last.on), None)
    return Lasting(bearer.name, words) if bearer and not traits.has(bearer, words) else None


def _strained(state: State) -> list[tuple[Character, NamedTrack, int]]:
    conflict, placed = pools.open_conflict(state), pools.suggestion(state)
    return [
        (character, track, track.points - taken)
        for character in pools.able_participants(state)
        for track in character.tracks
        if (taken := sum(conflict.cost(at) for at, bearer in placed.items() if bearer.track is track))
    ]


def _bearers(state: State, die: BoardDie) -> Iterator[Bearer]:
    suggested, fewest = pools.suggestion(state).get(die.place), pools.toll(state).found
    for bearer in pools.bearers(state, die.cost) if die.cost else []:
        least, found = pools.toll_if(state, die.place, bearer)
        harmed = None if bearer.track else consequence(bearer.character, die.cost, pools.open_conflict(state).rules)
        # Even the suggested bearer can be the wrong one for a die taken out of order.
        is_best = bearer == suggested and found <= fewest
        yield Bearer(*bearer, harmed, is_best, least if least > fewest else 0, least <= fewest < found)


def board(state: State, entries: list[Entry], shelf: Shelf, player: str, stay: str, picked: str) -> Board:
    """`stay` and `picked` are this page's own choices, which are no part of the campaign."""
    conflict = pools.open_conflict(state)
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
    laid = Board(
        key,
        "finish",
        safe,
        costly,
        pools.survivable(state),
        pools.toll(state),
        pools.unused_nulls(conflict),
        suggested_placement(state),
        free_choice(state),
        _lasting(state, entries),
        _strained(state),
    )
    if pools.spent(state):
        return laid
    if not conflict.begun and stay != key:
        return laid._replace(step="choose", choice=forecast.stay_or_retreat(state))
    chosen = next((die for die in safe + costly if picked == f"{key}-{die.place}"), None)
    offered, _ = pools.next_die(state)
    current = chosen or next(die for die in safe + costly if die.place == offered)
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
        bearers=tuple(_bearers(state, current)),
    )
