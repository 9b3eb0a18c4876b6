"""Opening a conflict: the pool, the roll and the Nulls."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple

from rfyd.dice import Face
from rfyd.engine import WORD, Card, Event, Move, Prose, Syntax, Turn, lonelog, sentences
from rfyd.engine import state as model
from rfyd.engine.conflict_rules import DRAFT, MAX_PARTICIPANTS, ConflictRules, Danger, Difficulty
from rfyd.engine.state import Character, ConflictDie, NamedTrack, State
from rfyd.engine.terms import numbers, term
from rfyd.errors import Ambiguous, NotAllowed
from rfyd.names import fold, listing, plural, rejoined
from rfyd.rules.conflicts.placement import MAX_BITS_FOR_BEARERS, Toll, Track, best_placement, death_toll
from rfyd.rules.fights.combat import group_name, standing_monsters
from rfyd.rules.fights.fleeing import FightLeft
from rfyd.rules.heroes import usage


class Bearer(NamedTuple):
    """Who takes a consequence: on one of their named tracks, or else on their AP and HP."""

    character: Character
    track: NamedTrack | None = None

    @property
    def name(self) -> str:
        return f"{self.character.name}'s {self.track.name}" if self.track else self.character.name


def open_conflict(state: State) -> model.Conflict:
    if state.conflict is None:
        raise NotAllowed("No conflict is open.", advice='Start one: /conflict goal="Take the tower"')
    return state.conflict


def able_participants(state: State) -> list[Character]:
    """The open conflict's participants who can still take a consequence."""
    return [each for each in map(state.named, open_conflict(state).party) if each.status == "active"]


def spent(state: State) -> bool:
    """Whether every die is narrated, or has lapsed because the last participant fell."""
    conflict = open_conflict(state)
    anyone_left = any(state.named(name).in_play for name in conflict.party)
    return not anyone_left or all(die.narrated for die in conflict.dice)


def track_of(character: Character, rules: ConflictRules) -> Track:
    return Track(character.ap + character.hp, character.unhurt and rules.mercy == "on")


def _tracks(state: State) -> tuple[Track, ...]:
    return tuple(track_of(character, open_conflict(state).rules) for character in able_participants(state))


def _named(state: State) -> list[tuple[Character, NamedTrack]]:
    return [(each, track) for each in able_participants(state) for track in each.tracks if track.points]


def spare(state: State) -> tuple[int, ...]:
    """The points left on the living participants' named tracks."""
    return tuple(track.points for _, track in _named(state))


def bearers(state: State, cost: int) -> list[Bearer]:
    """Everywhere that a consequence can go: on each participant, and on those of their named tracks that it fits."""
    return [
        Bearer(each, track)
        for each in able_participants(state)
        for track in (None, *each.tracks)
        if track is None or track.points >= cost
    ]


def toll(state: State) -> Toll:
    """The fewest who must fall for the costly dice that are left."""
    return death_toll(open_conflict(state).costs, _tracks(state), spare(state))


def deaths(state: State) -> int:
    """The deaths that are proved to be forced."""
    return toll(state).least


def survivable(state: State) -> bool | None:
    """Whether everyone can live, or None if the search could not tell."""
    return toll(state).survivable if able_participants(state) else not open_conflict(state).costs


def toll_if(state: State, place: int, bearer: Bearer) -> Toll:
    """The fewest who must fall, this bearer included, if they take the die at this place next."""
    conflict, tracks = open_conflict(state), list(_tracks(state))
    at, cost, costs = able_participants(state).index(bearer.character), conflict.cost(place), conflict.costs
    costs.remove(cost)
    if not bearer.track:
        tracks[at] = tracks[at].after(cost)
    named = sorted(
        track.points - cost * (track is bearer.track)
        for owner, track in _named(state)
        if tracks[at].points or owner is not bearer.character
    )
    after = death_toll(costs, sorted(tracks), named, MAX_BITS_FOR_BEARERS // len(bearers(state, cost)))
    # This search has a smaller allowance than the verdict's, whose proof and whose placement still hold.
    now = toll(state)
    as_planned = next(iter(suggestion(state).items()), None) == (place, bearer)
    return Toll(max(after.least, now.least), min(after.found, now.found) if as_planned else after.found)


def suggestion(state: State) -> dict[int, Bearer]:
    """Where each costly die that is left should go, by its place, in the order to play them.

    The fewest fall, allies before heroes, and they fall last. Then the weakest is left as well off as can be.
    """
    conflict, party = open_conflict(state), able_participants(state)
    places = sorted(conflict.pile(safe=False), key=lambda at: -conflict.cost(at))
    heroes = frozenset(at for at, character in enumerate(party) if character.kind == "hero")
    takers = [*map(Bearer, party), *(Bearer(owner, track) for owner, track in _named(state))]
    placed = best_placement(tuple(conflict.costs), _tracks(state), heroes, spare(state))
    return {places[die]: takers[at] for die, at in placed}


def unused_nulls(conflict: model.Conflict) -> int:
    """The Nulls that cover no die, and still could."""
    free = conflict.nulls - sum(die.nulled for die in conflict.dice)
    return 0 if conflict.begun else min(free, len(conflict.costs))


def next_die(state: State) -> tuple[int, Bearer | None]:
    """The place of the die to offer next, and who should take it: the safe dice first, and then as suggested."""
    conflict = open_conflict(state)
    if safe := conflict.pile(safe=True):
        return safe[0], None
    return next(iter(suggestion(state).items()), (conflict.pile(safe=False)[0], None))


def report_piles(turn: Turn) -> None:
    conflict = open_conflict(turn.state)
    turn.reply.update(safe=conflict.faces(safe=True), costly=conflict.faces(safe=False))
    turn.reply.update(survivable=survivable(turn.state), deaths=deaths(turn.state))


class ConflictRolled(Event, frozen=True, omit_defaults=True, tag="conflict-rolled"):
    """`faces` holds the whole pool; those past `rolled` were not rolled. `nulled` are places in it."""

    goal: str
    method: str
    party: list[str]
    difficulty: Difficulty
    danger: Danger
    danger_number: int
    resources: list[str]
    faces: list[int]
    rolled: int
    nulled: list[int]
    rules: ConflictRules = DRAFT

    def apply(self, state: State) -> None:
        dice = [ConflictDie(face, at in self.nulled) for at, face in enumerate(self.faces)]
        nulls, party = len(self.resources) * self.rules.resource_nulls, list(self.party)
        state.conflict = model.Conflict(
            self.goal, self.method, party, self.danger_number, nulls, dice, rules=self.rules
        )
        for name in self.party:
            state.named(name).may_swap = False

    def card(self) -> Card:
        danger, rules, spent = self.danger_number, self.rules, len(self.resources)
        parts = [f"Party {len(self.party)}", f"{term(self.difficulty)} {rules.difficulty_dice[self.difficulty]}"]
        parts += [f"resources {spent * rules.resource_dice} ({listing(self.resources)})"] if spent else []
        size = rules.pool_size(len(self.party), self.difficulty, spent)
        pool = f"{' + '.join(parts)} = {size}{rules.die}"
        if size > self.rolled:
            fate = f"counted as {rules.overflow}" if rules.overflow else "dropped"
            cap = "the twelfth" if rules.cap == 12 else f"the cap of {rules.cap}"
            pool += f", {size - self.rolled} past {cap} {fate}"
        who = f"{listing(self.party)}{f': {self.method}' if self.method else ''}"
        working = f"{sentences([who])} {pool}, against {term(self.danger)} danger {danger}"
        dice = sorted(((face, at in self.nulled) for at, face in enumerate(self.faces)), reverse=True)
        safe = ", ".join(f"{face} (Null)" if nulled else str(face) for face, nulled in dice if nulled or face >= danger)
        costly = [face for face, nulled in dice if not nulled and face < danger]
        result = f"Safe: {safe or 'none'}. Costly: {numbers(costly)}"
        if costly and rules.cost != "face":
            result += f", which cost {numbers(rules.consequence(face, danger) for face in costly)}"
        faces = tuple(Face(rules.die, face) for face, _ in dice)
        title = f"Conflict: {self.goal}" if self.goal else "Conflict"
        return Card("conflict", title, working, result, "mixed" if costly else "good", faces)

    def lonelog_lines(self, state: State) -> Iterator[str]:
        yield f"{lonelog.actor(*self.party, between='+')} {lonelog.text(self.goal) or 'Conflict'}"
        if self.method.strip():
            yield lonelog.note(self.method, "method")
        if self.resources:
            yield lonelog.note(listing(self.resources), "spent")
        pool = f"{len(self.faces)}{self.rules.die}[{','.join(map(str, self.faces))}]"
        yield f"d: {term(self.difficulty)} conflict {pool} vs danger {self.danger_number} -> {self.card().result}"


class NullsMoved(Event, frozen=True, tag="nulls-moved"):
    """`nulled` are places in the pool and `faces` what they show. `unused` Nulls could still cover a costly die."""

    nulled: list[int]
    faces: list[int]
    costly: tuple[int, ...] = ()
    unused: int = 0

    def apply(self, state: State) -> None:
        for at, die in enumerate(open_conflict(state).dice):
            die.nulled = at in self.nulled

    def card(self) -> Card:
        unused = f"{plural(self.unused, 'Null is', 'Nulls are')} left unused" if self.unused else ""
        return Card("note", f"The Nulls now cover: {numbers(self.faces)}", unused, f"Costly: {numbers(self.costly)}")


class Resource(NamedTuple):
    """Something spent on a conflict. With an `owner` it is that hero's supply."""

    name: str
    owner: Character | None = None


class Conflict(Move, frozen=True, tag="conflict", chapter="Conflicts"):
    """Settle a whole scene in one roll, and learn what success will cost. The party is everyone, unless stated.
    With fight=yes it takes the place of the fight, and the monsters leave.

    /conflict goal="Take the lighthouse" method="By night" party=Ada,Pip difficulty=hard danger=high spend=Torches
    """

    rolls = True
    goal: Prose = ""
    method: Prose = ""
    party: Annotated[tuple[str, ...], Syntax(refers="character")] = ()
    difficulty: Difficulty = "normal"
    danger: Danger = "medium"
    spend: Annotated[tuple[str, ...], Syntax(refers="supply", limit=401)] = ()
    fight: bool = False

    def muster(self, state: State) -> tuple[list[Character], list[Resource]]:
        """The participants and the resources, checked against the rules."""
        named = rejoined(self.party, (character.name for character in state.characters))
        if (size := len(named) or len(state.active)) > MAX_PARTICIPANTS:
            raise NotAllowed(f"A conflict holds at most {MAX_PARTICIPANTS} participants, not {size}. Choose a party=.")
        party = [state.find_active(name) for name in named] or state.active
        if not party:
            raise NotAllowed("A conflict needs someone to take part.", advice="Add a /hero or an /ally first.")
        if len({character.name for character in party}) < len(party):
            raise NotAllowed("Name each participant once.")
        supplies = [name for hero in party for each in hero.supplies for name in (each, f"{hero.name}:{each}")]
        spend = rejoined(self.spend, supplies)
        state.rules.conflict.check_resources(len(spend))
        resources = [_resource(name, party) for name in spend]
        for name, owner in resources:
            # Decided before any die falls, so that bad luck cannot get the whole roll refused.
            if owner and resources.count(Resource(name, owner)) > usage.sure_uses(owner, name):
                raise NotAllowed(f"{owner.name}'s {name} could run out before it is spent that often. Spend it less.")
        return party, resources

    def decide(self, turn: Turn) -> None:
        if turn.state.conflict:
            raise NotAllowed("A conflict is open already.", advice="/finish it or /retreat first.")
        party, resources = self.muster(turn.state)
        foes = [monster.name for monster in standing_monsters(turn.state)] if self.fight else []
        goal = self.goal or (f"Defeat {group_name(foes)}" if foes else "")
        rules = turn.state.rules.conflict
        size, danger = rules.pool_size(len(party), self.difficulty, len(resources)), rules.danger_numbers[self.danger]
        rolled = min(size, rules.cap)
        faces = turn.dice.roll_many(rolled, rules.die, "the conflict") + rules.unrolled(size)
        costly = [at for at, face in enumerate(faces) if face < danger]
        costly.sort(key=lambda at: rules.null_order(faces[at], danger))
        names, spend = [character.name for character in party], [resource.name for resource in resources]
        nulled = costly[: len(resources) * rules.resource_nulls]
        turn.record(
            ConflictRolled(
                goal, self.method, names, self.difficulty, self.danger, danger, spend, faces, rolled, nulled, rules
            )
        )
        for name, owner in resources:
            if owner:
                usage.spend(turn, owner, name)
        if foes:
            turn.record(FightLeft("conflict", foes))
        report_piles(turn)


def _resource(typed: str, party: list[Character]) -> Resource:
    owned = [
        (supply, hero)
        for hero in party
        for supply in hero.supplies
        if fold(typed) in (fold(supply), fold(f"{hero.name}:{supply}"), fold(f"{hero.name}: {supply}"))
    ]
    if not owned:
        return Resource(typed)
    usable = [(supply, hero) for supply, hero in owned if hero.supplies[supply]] or owned[:1]
    if len(usable) > 1:
        raise Ambiguous(f"Whose {typed}? Spend {listing((f'{hero.name}:{supply}' for supply, hero in usable), 'or')}.")
    supply, hero = usable[0]
    usage.usable_die(hero, supply)
    return Resource(supply, hero)


class Null(Move, frozen=True, tag="null", chapter="Conflicts"):
    """Choose which costly dice the Nulls make safe, until the first die is narrated.

    /null 2
    """

    faces: Annotated[tuple[int, ...], WORD]

    def decide(self, turn: Turn) -> None:
        conflict = open_conflict(turn.state)
        if conflict.begun:
            raise NotAllowed("The Nulls are fixed once a die has been narrated.")
        if len(self.faces) > conflict.nulls:
            each = ("none", "one", "two")[conflict.rules.resource_nulls]
            raise NotAllowed(f"This conflict has {plural(conflict.nulls, 'Null')}: {each} for each resource spent.")
        free = {at: die.face for at, die in enumerate(conflict.dice) if die.face < conflict.danger}
        costly, nulled = ", ".join(map(str, sorted(free.values(), reverse=True))) or "none", []
        for face in self.faces:
            found = [at for at in free if free[at] == face and at not in nulled]
            if not found:
                other = "other " if face in free.values() else ""
                raise NotAllowed(f"There is no {other}costly {face} to null. Before Nulls, costly dice were: {costly}.")
            nulled.append(found[0])
        left = sorted((face for at, face in free.items() if at not in nulled), reverse=True)
        unused = min(conflict.nulls - len(nulled), len(left))
        turn.record(NullsMoved(nulled, list(self.faces), tuple(left), unused))
        report_piles(turn)
