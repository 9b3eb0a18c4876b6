"""Losing and regaining HP and AP, being down, and dying."""

from collections.abc import Iterator
from typing import Annotated

from rfyd.dice import Face, Roll
from rfyd.engine import MAX_ENTRY, WORD, Card, Event, Move, Syntax, Text, TextEvent, Turn, Who, lonelog
from rfyd.engine.state import Character, Fighter, Monster, State, Status
from rfyd.errors import NeedsAnswer, NotAllowed
from rfyd.names import listing, matches, one_line, rejoined, some_of
from rfyd.rules.heroes.tracks import TrackName, find_track, refill, strain

RECOVERY_DIE = "d4"
AnyFighter = Annotated[str, Syntax("word", "fighter")]


def _points(ap: int, hp: int) -> str:
    """`2 AP and 3 HP`."""
    return listing(([f"{ap} AP"] if ap else []) + ([f"{hp} HP"] if hp or not ap else []))


def _now(hp: int, ap: int | None) -> str:
    return f"Now {hp} HP{'' if ap is None else f' and {ap} AP'}"


def ap_after(fighter: Fighter, change: int) -> int | None:
    return fighter.ap + change if fighter.max_ap else None


def _changes(sign: str, ap: int, hp: int) -> list[str]:
    """`AP-2` and `HP-3`, for a Lonelog tag."""
    return ([f"AP{sign}{ap}"] if ap else []) + ([f"HP{sign}{hp}"] if hp or not ap else [])


class Harmed(Event, frozen=True, tag="harmed"):
    """`ap` and `hp` are the points lost, which can be fewer than `amount`. Only someone in armour has `ap_left`."""

    who: str
    amount: int
    ap: int
    hp: int
    hp_left: int
    status: Status
    roll: Roll | None = None
    doubled: bool = False
    reason: str = ""
    ap_left: int | None = None

    def apply(self, state: State) -> None:
        fighter = state.fighter(self.who)
        fighter.ap -= self.ap
        fighter.hp -= self.hp
        fighter.status = self.status
        if isinstance(fighter, Character):
            fighter.may_swap = False

    def card(self) -> Card:
        damage = f"Damage {self.roll}{f', doubled to {self.amount}' if self.doubled else ''}" if self.roll else ""
        if self.status == "active":
            saved = ", since this cannot kill" if self.ap + self.hp < self.amount else ""
            result = f"{_now(self.hp_left, self.ap_left)}{saved}"
        else:
            result = f"{self.who} is {self.status}"
        return Card(
            "milestone" if self.status == "dead" else "note",
            f"{self.who} loses {_points(self.ap, self.hp) if self.ap or self.hp else 'nothing'}",
            damage or self.reason,
            result,
            "good" if self.status == "beaten" else "" if self.status == "active" else "bad",
            self.roll.faces if self.roll else (),
        )

    def lonelog_lines(self, state: State) -> Iterator[str]:
        if self.roll:
            yield f"d: Damage {lonelog.roll(self.roll)} -> {self.amount} damage{', doubled' if self.doubled else ''}"
        tag = lonelog.fighter(
            state, self.who, *_changes("-", self.ap, self.hp), "" if self.status == "active" else self.status
        )
        yield one_line(f"=> {lonelog.text(self.reason)} {tag}")


class Healed(Event, frozen=True, tag="healed"):
    """`ap` and `hp` are the points regained."""

    who: str
    ap: int
    hp: int
    hp_left: int
    face: int | None = None
    reason: str = ""
    ap_left: int | None = None

    def apply(self, state: State) -> None:
        fighter = state.fighter(self.who)
        fighter.ap += self.ap
        fighter.hp += self.hp
        fighter.status = "active"

    def card(self) -> Card:
        working, faces = (f"Recovery d4: {self.face}", (Face("d4", self.face),)) if self.face else (self.reason, ())
        title = f"{self.who} regains {_points(self.ap, self.hp)}"
        result = _now(self.hp_left, self.ap_left) if self.hp or self.ap_left else ""
        return Card("note", title, working, result, faces=faces)

    def lonelog_lines(self, state: State) -> Iterator[str]:
        if self.face:
            yield f"d: Recovery {RECOVERY_DIE}={self.face} -> {self.hp} HP regained"
        yield one_line(
            f"=> {lonelog.text(self.reason)} {lonelog.fighter(state, self.who, *_changes('+', self.ap, self.hp))}"
        )


class Spared(Event, frozen=True, tag="spared"):
    who: str
    scar: str
    hp: int

    def apply(self, state: State) -> None:
        character = state.named(self.who)
        character.hp, character.status = self.hp, "active"
        character.scars.append(self.scar)

    def card(self) -> Card:
        return Card("milestone", f"{self.who} is spared, at {self.hp} HP", f"Scar: {self.scar}")

    def lonelog_lines(self, state: State) -> Iterator[str]:
        yield f"=> Spared. {lonelog.tag('PC', self.who, f'HP {self.hp}', '-down', f'+{lonelog.value(self.scar)}')}"


class Died(TextEvent, frozen=True, tag="died"):
    who: str

    def apply(self, state: State) -> None:
        state.named(self.who).status = "dead"

    def card(self) -> Card:
        return Card("milestone", f"{self.who} dies", tone="bad", prose=self.text)

    def lonelog_lines(self, state: State) -> Iterator[str]:
        yield f"=> {lonelog.tag('PC', self.who, '-down', 'dead')}"


def losses(fighter: Fighter, amount: int, least_hp: int = 0) -> tuple[int, int]:
    """The AP and the HP that `amount` takes. AP go first, and HP stop at `least_hp`."""
    ap = min(fighter.ap, amount)
    return ap, min(amount - ap, fighter.hp - least_hp)


def status_at_zero(state: State, fighter: Fighter) -> Status:
    if isinstance(fighter, Monster):
        return "beaten"
    return "dead" if state.rules.zero_hp == "dead" else "down"


def harm(
    turn: Turn, fighter: Fighter, amount: int, roll: Roll | None = None, doubled: bool = False, reason: str = ""
) -> None:
    ap, hp = losses(fighter, amount)
    status = "active" if hp < fighter.hp else status_at_zero(turn.state, fighter)
    turn.record(
        Harmed(fighter.name, amount, ap, hp, fighter.hp - hp, status, roll, doubled, reason, ap_after(fighter, -ap))
    )


def heal(turn: Turn, fighter: Fighter, hp: int, ap: int = 0, face: int | None = None, reason: str = "") -> None:
    """Record the points that there is room for, if any."""
    hp, ap = min(hp, fighter.max_hp - fighter.hp), min(ap, fighter.max_ap - fighter.ap)
    if hp or ap:
        turn.record(Healed(fighter.name, ap, hp, fighter.hp + hp, face, reason, ap_after(fighter, ap)))


def _able_fighter(state: State, who: str, amount: int) -> Fighter:
    fighter = state.find_fighter(who)
    if amount < 1:
        raise NotAllowed("The amount is at least 1.", advice="/set gives HP any value.")
    if isinstance(fighter, Character):
        return state.find_active(fighter.name)
    if fighter.status == "beaten":
        raise NotAllowed(f"{fighter.name} is beaten.", advice="/set gives it HP again.")
    return fighter


def _fallen(state: State, who: str) -> Character:
    if not who and not state.down:
        raise NotAllowed("Nobody is down.")
    character = state.find(who, state.down)
    if character.status != "down":
        raise NotAllowed(f"{character.name} is not down.", advice="/set changes a status by hand.")
    return character


class Harm(Move, frozen=True, kw_only=True, tag="harm", chapter="Sheets"):
    """Take points from a character or a monster: AP first, then HP, or from a track=. each= names several.

    /harm Ada 2 A fall from the wall
    /harm 3 each=Rower,Pip The boat turns over
    /harm Ada 2 track=Nerve The portrait blinks
    """

    who: AnyFighter = ""
    amount: Annotated[int, WORD]
    reason: Text = ""
    each: Annotated[tuple[str, ...], Syntax(refers="fighter")] = ()
    track: TrackName = ""

    def decide(self, turn: Turn) -> None:
        state, names = turn.state, [self.who] if self.who or not self.each else []
        able = [fighter.name for fighter in state.fighters if fighter.status == "active"]
        for typed in rejoined(self.each, able):
            names += matches(typed, able) or [typed]  # a name that matches nobody is refused below, with the cause
        fighters = {each.name: each for each in (_able_fighter(state, name, self.amount) for name in names)}
        for at, fighter in enumerate(fighters.values()):
            reason = "" if at else self.reason
            if self.track:
                track = find_track(fighter, self.track)
                strain(turn, state.named(fighter.name), track, self.amount, reason)
            else:
                harm(turn, fighter, self.amount, reason=reason)


class Heal(Move, frozen=True, kw_only=True, tag="heal", chapter="Sheets"):
    """Give HP back, or the points of a track=, up to full.

    /heal Ada 2 A field dressing
    """

    who: AnyFighter = ""
    amount: Annotated[int, WORD]
    reason: Text = ""
    track: TrackName = ""

    def decide(self, turn: Turn) -> None:
        fighter = _able_fighter(turn.state, self.who, self.amount)
        if self.track:
            track = find_track(fighter, self.track)
            if track.points == track.size:
                raise NotAllowed(f"{fighter.name}'s {track.name} is full already.")
            refill(turn, turn.state.named(fighter.name), track, self.amount, self.reason)
            return
        if fighter.hp == fighter.max_hp:
            raise NotAllowed(f"{fighter.name} is at full HP already.")
        heal(turn, fighter, self.amount, reason=self.reason)


class Rested(TextEvent, frozen=True, tag="rested"):
    party: list[str]

    def card(self) -> Card:
        return Card("note", f"A rest between adventures restores {listing(self.party)}", prose=self.text)


class Rest(Move, frozen=True, tag="rest", chapter="Sheets"):
    """Rest between adventures: every active character regains all HP and AP, and refills each named track.

    /rest A week in a borrowed attic
    """

    text: Text = ""
    sure: bool = False

    def decide(self, turn: Turn) -> None:
        if turn.state.conflict:
            raise NotAllowed("Nobody rests in a conflict.", advice="/finish it or /retreat first.")
        if turn.state.down:
            names = listing(character.name for character in turn.state.down)
            raise NotAllowed(f"Nobody rests while someone is down: {names}.", advice="Choose first: /spare or /die.")
        if not turn.state.active:
            raise NotAllowed("Nobody in the party is active, so nobody can rest.")
        if (foes := [each.name for each in turn.state.monsters if each.status == "active"]) and not self.sure:
            raise NeedsAnswer(f"The fight with {some_of(foes)} is not over. Rest anyway?", "sure")
        turn.record(Rested([character.name for character in turn.state.active], text=self.text))
        for character in turn.state.active:
            heal(turn, character, character.max_hp, character.max_ap)
            for track in character.tracks:
                refill(turn, character, track, track.size)


class Spare(Move, frozen=True, kw_only=True, tag="spare", chapter="Fights"):
    """Spare a character who is down: they rise at 1 HP, with a scar.

    /spare Ada A limp that tells the weather
    """

    who: Who = ""
    scar: Annotated[str, Syntax("text", limit=MAX_ENTRY)]

    def decide(self, turn: Turn) -> None:
        turn.record(Spared(_fallen(turn.state, self.who).name, self.scar, 1))


class Die(Move, frozen=True, tag="die", chapter="Fights"):
    """Let a character who is down die.

    /die Ada She never lets go of the rope.
    """

    who: Who = ""
    text: Text = ""

    def decide(self, turn: Turn) -> None:
        turn.record(Died(_fallen(turn.state, self.who).name, text=self.text))
