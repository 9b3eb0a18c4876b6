"""Playing a conflict out: die by die to the finish, or a retreat."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated

from rfyd.dice import Face
from rfyd.engine import HOST, MAX_NAME, WORD, Card, Event, Move, Syntax, Text, TextEvent, Turn, lonelog
from rfyd.engine.conflict_rules import DRAFT, ConflictRules, RetreatRule
from rfyd.engine.state import Character, Conflict, State, Status
from rfyd.errors import Ambiguous, NeedsAnswer, NotAllowed
from rfyd.names import comma_list, fold, listing, one_line, plural, printable, rejoined, shorten
from rfyd.rules.conflicts.pools import (
    Bearer,
    able_participants,
    open_conflict,
    report_piles,
    spent,
    suggestion,
    survivable,
    toll,
    toll_if,
    track_of,
    unused_nulls,
)
from rfyd.rules.heroes import tracks, traits
from rfyd.rules.heroes.wounds import Harmed, ap_after, losses

RECENT_ENTRIES = 200  # their authors are the players whose names /turns knows
UNTOLD = "There are too many placements to tell whether one keeps everyone alive."
OnWhom = Annotated[str, Syntax(refers="character")]
RETREAT_PRICES: dict[RetreatRule, str] = {
    "highest": "the highest consequence",
    "lowest": "the lowest consequence",
    "half": "half of all the consequences",
    "free": "nothing",
}


class DieNarrated(TextEvent, frozen=True, tag="die-narrated"):
    """`on` is who takes the consequence, and blank for a safe die. `cost` is 0 unless it differs from the face.

    `track` is the named track that takes it, in place of their AP and HP.
    """

    place: int
    face: int
    on: str = ""
    die: str = "d6"
    cost: int = 0
    track: str = ""

    def apply(self, state: State) -> None:
        conflict = open_conflict(state)
        conflict.dice[self.place].narrated = True
        conflict.narrators = conflict.narrators[1:] + conflict.narrators[:1]

    def card(self) -> Card:
        cost = f", for {plural(self.cost, 'point')}" if self.cost else ""
        bearer = f"{self.on}'s {self.track}" if self.track else self.on
        title = f"Costly {self.face}, on {bearer}{cost}" if self.on else f"Safe {self.face}"
        return Card(
            "narration", title, tone="bad" if self.on else "good", faces=(Face(self.die, self.face),), prose=self.text
        )

    def lonelog_lines(self, state: State) -> Iterator[str]:
        yield f"=> {lonelog.text(self.card().title)}"


class TurnsAgreed(Event, frozen=True, tag="turns-agreed"):
    narrators: list[str]

    def apply(self, state: State) -> None:
        open_conflict(state).narrators = list(self.narrators)

    def card(self) -> Card:
        return Card(
            "note", f"Narrating in turns: {comma_list(self.narrators)}" if self.narrators else "Anyone narrates next"
        )


class ConflictWon(TextEvent, frozen=True, tag="conflict-won"):
    goal: str
    lapsed: int = 0

    def apply(self, state: State) -> None:
        state.conflict = None

    def card(self) -> Card:
        working = f"With nobody left standing, {plural(self.lapsed, 'die lapses', 'dice lapse')}" if self.lapsed else ""
        return Card(
            "conflict", f"Goal won{f': {self.goal}' if self.goal else ''}", working, tone="good", prose=self.text
        )

    def lonelog_lines(self, state: State) -> Iterator[str]:
        yield f"=> {lonelog.text(self.card().line)}"


class Retreated(TextEvent, frozen=True, tag="retreated"):
    """`face` is the price in points. Without a `rule`, that is the highest costly face, as under the draft."""

    goal: str
    on: str = ""
    face: int | None = None
    rule: RetreatRule | None = None

    def apply(self, state: State) -> None:
        state.conflict, state.retreated = None, True

    def card(self) -> Card:
        price = f"{RETREAT_PRICES[self.rule]}: " if self.rule else "the highest costly die, a "
        working = f"{self.on} takes {price}{self.face}" if self.on else ""
        title = f"Retreat. The goal is lost{f': {self.goal}' if self.goal else ''}"
        return Card("conflict", title, working, tone="bad", prose=self.text)

    def lonelog_lines(self, state: State) -> Iterator[str]:
        yield f"=> {lonelog.text(self.card().line)}"


def consequence(character: Character, cost: int, rules: ConflictRules, *, retreating: bool = False) -> Harmed:
    """What a consequence of so many points would do to this character."""
    lives = retreating or track_of(character, rules).after(cost).points > 0
    ap, hp = losses(character, cost, least_hp=int(lives))
    status: Status = "active" if lives else "dead"
    return Harmed(character.name, cost, ap, hp, character.hp - hp, status, ap_left=ap_after(character, -ap))


def as_condition(sentence: str) -> str:
    """A die's sentence, as one line that is short enough for a sheet."""
    return shorten(printable(one_line(sentence)), MAX_NAME).removesuffix(".")


def _narrate(turn: Turn, place: int, bearer: Bearer | None = None, text: str = "") -> None:
    conflict = open_conflict(turn.state)
    face, cost, rules = conflict.dice[place].face, conflict.cost(place), conflict.rules
    on, track = bearer.character.name if bearer else "", bearer.track.name if bearer and bearer.track else ""
    turn.record(DieNarrated(place, face, on, rules.die, 0 if cost == face else cost, track, text=text))
    if bearer and bearer.track:
        tracks.strain(turn, bearer.character, bearer.track, cost)
    elif bearer:
        turn.record(consequence(bearer.character, cost, rules))


def _bearer(state: State, who: str) -> Character:
    party = able_participants(state)
    if not who and len(party) > 1:
        raise Ambiguous(f"Say who takes it, with on=: {listing((each.name for each in party), 'or')}.")
    character = state.find_active(who or (party[0].name if party else open_conflict(state).party[0]))
    if character not in party:
        raise NotAllowed(f"{character.name} takes no part in this conflict.")
    return character


def _unspent(state: State) -> Conflict:
    if spent(state):
        raise NotAllowed("Every die is spent.", advice="Tell the ending with /finish.")
    return open_conflict(state)


def _passed_over(conflict: Conflict, author: str, dice: int) -> list[str]:
    """The other players whose turns the author would take by telling the next so many dice.

    An unnamed author may be typing for everyone, so takes nobody's turn unless the host is in the turn order.
    """
    if not author and fold(HOST) not in map(fold, conflict.narrators):
        return []
    return [name for name in dict.fromkeys(conflict.narrators[:dice]) if fold(name) != fold(author or HOST)]


def _null_warning(conflict: Conflict) -> str:
    unused = unused_nulls(conflict)
    return f"{plural(unused, 'Null covers', 'Nulls cover')} no die, and would be lost." if unused else ""


def _ask_about(*warnings: str) -> None:
    if any(warnings):
        raise NeedsAnswer(f"{' '.join(filter(None, warnings))} Go on anyway?", "sure")


class Narrate(Move, frozen=True, tag="narrate", chapter="Conflicts"):
    """Narrate one die of the conflict. A costly one goes on= someone, and kills only with fall=yes.
    It can go on their named track=, and leave a condition=. With condition=yes, that is your sentence.

    /narrate 5 A sentry looks the wrong way.
    /narrate 2 on=Pip The stair is won, at a price.
    /narrate 2 on=Pip track=Nerve condition=yes Jumps at shadows.
    """

    face: Annotated[int, WORD]
    text: Text = ""
    on: OnWhom = ""
    fall: bool = False
    die: int | None = None  # which die, counted from 1, so that two players cannot both take it
    sure: bool = False
    track: tracks.TrackName = ""
    condition: str = ""

    def decide(self, turn: Turn) -> None:
        conflict = _unspent(turn.state)
        place = self.place(conflict)
        if not self.sure:
            if others := _passed_over(conflict, turn.author, 1):
                question = f"{_null_warning(conflict)} It is {others[0]}'s turn to narrate. Take it anyway?"
                raise NeedsAnswer(question.strip(), "sure")
            _ask_about(_null_warning(conflict))
        bearer = self.bearer(turn.state, place) if conflict.cost(place) else None
        _narrate(turn, place, bearer, self.text)
        if bearer and (condition := self.lasting()) and not traits.has(bearer.character, condition):
            traits.add(turn, bearer.character, "condition", condition)
        report_piles(turn)

    def lasting(self) -> str:
        """The words of the condition, if there is one."""
        if fold(self.condition) != "yes":
            return "" if fold(self.condition) == "no" else self.condition
        if not (words := as_condition(self.text)):
            raise NotAllowed('There is no sentence to make a condition of. Write one, or give condition="A limp".')
        return words

    def bearer(self, state: State, place: int) -> Bearer:
        conflict = open_conflict(state)
        owners = [each.name for each in able_participants(state) if tracks.track_called(each, self.track)]
        character, cost = _bearer(state, self.on or (owners[0] if len(owners) == 1 else "")), conflict.cost(place)
        bearer = Bearer(character, tracks.find_track(character, self.track) if self.track else None)
        if bearer.track and bearer.track.points < cost:
            left = plural(bearer.track.points, "point")
            raise NotAllowed(f"{bearer.name} has {left} left, and a consequence of {cost} must fit whole.")
        if bearer.track or consequence(character, cost, conflict.rules).status != "dead":
            return bearer
        if self.lasting():
            raise NotAllowed(f"This {self.face} would kill {character.name}, so it can leave no condition.")
        if not self.fall:
            fewest, forced = toll(state).found, toll_if(state, place, bearer).least
            warning = f" Then {forced} must fall in all." if forced > max(fewest, 1) else ""
            if forced > fewest:
                warning += f" Another placement {f'loses only {fewest}' if fewest else 'keeps everyone alive'}."
            elif survivable(state) is None:
                warning += f" {UNTOLD}"
            raise NeedsAnswer(f"This {self.face} would kill {character.name}.{warning} Do they fall?", "fall")
        return bearer

    def place(self, conflict: Conflict) -> int:
        borne = "on" if self.on else "track" if self.track else "condition" if self.lasting() else ""
        places = conflict.pile(safe=False) if borne else conflict.pile(safe=True) + conflict.pile(safe=False)
        for at in places:
            if conflict.dice[at].face == self.face and self.die in (None, at + 1):
                return at
        safe, costly = (", ".join(map(str, conflict.faces(safe=pile))) or "none" for pile in (True, False))
        told = any(die.narrated and die.face == self.face for die in conflict.dice)
        why = f"That {self.face} has been narrated already." if told else f"There is no such {self.face} to narrate."
        if borne and self.die is None and self.face in conflict.faces(safe=True):
            why = f"No costly {self.face} is left. A safe die goes on nobody, so leave out {borne}=."
        raise NotAllowed(f"{why} Still safe: {safe}. Still costly: {costly}.")


class Settle(Move, frozen=True, tag="settle", chapter="Conflicts"):
    """Place every remaining die as suggested, so that everyone lives and the weakest is left best off.

    /settle
    """

    sure: bool = False

    def decide(self, turn: Turn) -> None:
        conflict = _unspent(turn.state)
        if survivable(turn.state) is None:
            raise NotAllowed(UNTOLD, advice="Place some dice with /narrate FACE on=WHO, and then try again.")
        if not survivable(turn.state):
            cause = "No placement keeps everyone alive: it is a death"
            advice = "Choose who falls with /narrate FACE on=WHO fall=yes."
            if conflict.begun:
                raise NotAllowed(f"{cause}.", advice=advice)
            raise NotAllowed(f"{cause} or a retreat.", advice=advice, worded=f"{cause} or a /retreat. {advice}")
        if not self.sure:
            others = _passed_over(conflict, turn.author, sum(not die.narrated for die in conflict.dice))
            turns = f"{listing(others)} would lose their turn to narrate." if others else ""
            _ask_about(_null_warning(conflict), turns)
        for place in conflict.pile(safe=True):
            _narrate(turn, place)
        for place, bearer in suggestion(turn.state).items():
            _narrate(turn, place, bearer)
        report_piles(turn)


class Finish(Move, frozen=True, tag="finish", chapter="Conflicts"):
    """Tell the ending, once every die is spent. The party has reached its goal.

    /finish The lamp is ours.
    """

    text: Text = ""

    def decide(self, turn: Turn) -> None:
        conflict = open_conflict(turn.state)
        left = sum(not die.narrated for die in conflict.dice)
        if not spent(turn.state):
            raise NotAllowed(
                f"{plural(left, 'die is', 'dice are')} still to be told.", advice="/narrate them, or /settle the rest."
            )
        turn.record(ConflictWon(conflict.goal, left, text=self.text))


class Retreat(Move, frozen=True, tag="retreat", chapter="Conflicts"):
    """Give up the goal, before any die is narrated. One participant takes the highest consequence, and lives.

    /retreat on=Pip We run for the boats.
    """

    text: Text = ""
    on: OnWhom = ""
    sure: bool = False

    def decide(self, turn: Turn) -> None:
        conflict = open_conflict(turn.state)
        if conflict.begun:
            raise NotAllowed("It is too late to retreat: a die has been narrated.", advice="/undo goes back.")
        rules, price = conflict.rules, conflict.retreat_price
        bearer = _bearer(turn.state, self.on) if price or self.on else None
        if price and not self.sure:
            _ask_about(_null_warning(conflict))
        if price and bearer:
            rule = None if (rules.cost, rules.retreat) == (DRAFT.cost, DRAFT.retreat) else rules.retreat
            turn.record(Retreated(conflict.goal, bearer.name, price, rule, text=self.text))
            turn.record(consequence(bearer, price, rules, retreating=True))
        else:
            turn.record(Retreated(conflict.goal, text=self.text))


class Turns(Move, frozen=True, tag="turns", chapter="Conflicts"):
    """Narrate this conflict in turns, in the order of the players named. With no names, anyone goes next.

    /turns Noor,Sam
    """

    players: Annotated[tuple[str, ...], WORD] = ()

    def decide(self, turn: Turn) -> None:
        _unspent(turn.state)
        authors = {turn.author, *(entry.author for entry in islice(turn.past.backwards(), RECENT_ENTRIES))}
        turn.record(TurnsAgreed(rejoined(self.players, authors)))
