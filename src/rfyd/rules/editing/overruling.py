"""Overruling what the dice said."""

from typing import Annotated, get_args

from msgspec.structs import replace

from rfyd.engine import WORD, Entry, Event, Move, Past, Text, Turn
from rfyd.errors import NotAllowed
from rfyd.rules.adventures.clocks import after_overruling
from rfyd.rules.adventures.events import AdventureEnded
from rfyd.rules.fights.combat import deal_damage
from rfyd.rules.heroes.wounds import Harmed, heal
from rfyd.rules.offers import IdeasOffered
from rfyd.rules.rolls.ability_tests import Outcome, Tested
from rfyd.rules.rolls.dealer import RowsDealt
from rfyd.rules.rolls.interrupts import (
    INTERRUPTS,
    Interrupt,
    Interrupted,
    interrupt,
    meaning_of,
    offer_newcomers,
    subject_of,
)
from rfyd.rules.rolls.oracle import Answer, Asked, TableAsked
from rfyd.rules.rolls.overruled import Overruled, overrulings_of

# Each event that has a verdict, with the field that holds it and the values that it can take.
VERDICTS: dict[type[Event], tuple[str, tuple[str, ...]]] = {
    Tested: ("outcome", get_args(Outcome)),
    Asked: ("answer", get_args(Answer)),
    TableAsked: ("answer", get_args(Answer)),
    Interrupted: ("interrupt", get_args(Interrupt)),
}


def verdict_of(entry: Entry, place: int) -> str:
    """The verdict of one of the entry's events, as it stands now."""
    event, overrulings = entry.events[place], overrulings_of(entry, place)
    return overrulings[-1].now if overrulings else str(getattr(event, VERDICTS[type(event)][0]))


def has_lapsed(entry: Entry, place: int) -> bool:
    """Whether this is the interrupt of a Twist that has since been overruled."""
    cause = entry.events[0]
    if not isinstance(entry.events[place], Interrupted):
        return False
    if isinstance(cause, Overruled):  # the Twist was itself an overruling, of another entry
        later = [each for each in entry.successors if isinstance(each, Overruled) and each.place == cause.place]
        return bool(later) and later[-1].now != "twist"
    return isinstance(cause, Asked) and verdict_of(entry, 0) != "twist"


def verdict_places(entry: Entry) -> list[int]:
    """The places of the entry's events that can be overruled."""
    return [at for at, event in enumerate(entry.events) if type(event) in VERDICTS and not has_lapsed(entry, at)]


def interrupt_of(entry: Entry, place: int) -> Interrupted:
    """The interrupt at this place, as it stands now."""
    event = entry.events[place]
    assert isinstance(event, Interrupted)
    for overruled in overrulings_of(entry, place):
        kind = _as_interrupt(overruled.now)
        subject = _kept_subject(event, kind) if overruled.subject is None else overruled.subject
        event = replace(
            event, interrupt=kind, subject=subject, needs_npc="npc" in kind and not subject, meaning=overruled.meaning
        )
    return event


def _as_interrupt(verdict: str) -> Interrupt:
    return next(kind for kind in INTERRUPTS if kind == verdict)


def _kept_subject(before: Interrupted, kind: Interrupt) -> str:
    return before.subject if before.interrupt.split("-")[0] == kind.split("-")[0] else ""


class Overrule(Move, frozen=True, tag="overrule", chapter="Second thoughts"):
    """Overrule the last test, oracle answer or interrupt, or the one in entry=. The last blow's damage is dealt anew.

    /overrule success She has climbed this wall before
    """

    rolls = True
    outcome: Annotated[Outcome | Answer | Interrupt, WORD]
    reason: Text
    entry: int | None = None

    def places(self, entry: Entry) -> list[int]:
        return [at for at in verdict_places(entry) if self.outcome in VERDICTS[type(entry.events[at])][1]]

    def subject(self, turn: Turn, before: Interrupted) -> str:
        """An NPC's interrupt stays with that NPC, and a PC's with that PC. Any other change draws anew."""
        kind = _as_interrupt(self.outcome)
        return _kept_subject(before, kind) or subject_of(turn, kind)

    def overrule_interrupt(self, turn: Turn, entry: Entry, overruled: Overruled) -> None:
        subject = self.subject(turn, interrupt_of(entry, overruled.place))
        is_hook = any(isinstance(event, AdventureEnded) for event in entry.events)
        meaning, dealt = meaning_of(turn, _as_interrupt(self.outcome), subject, is_hook=is_hook)
        turn.record(replace(overruled, subject=subject, meaning=meaning))
        offer_newcomers(turn, dealt)
        if entry.events[0].card().kind == "sequel":
            after_overruling(turn, entry, overruled.was, overruled.now)

    def decide(self, turn: Turn) -> None:
        past = turn.past
        entry = past.latest(lambda each: bool(self.places(each))) if self.entry is None else past.entry(self.entry)
        if entry is None or not self.places(entry):
            where = "" if entry is None else f" in entry {entry.number}"
            raise NotAllowed(f"There is no roll{where} that could have come out as {self.outcome}.")
        place = self.places(entry)[0]
        event, was = entry.events[place], verdict_of(entry, place)
        if was == self.outcome:
            raise NotAllowed(f"Entry {entry.number} counts as {was} already.")
        blow = event if isinstance(event, Tested) and event.monster else None
        dealt = _last_dealt(past, entry) if blow else None
        overruled = Overruled(entry.number, place, was, self.outcome, self.reason, bool(blow and not dealt))
        if isinstance(event, Interrupted):
            self.overrule_interrupt(turn, entry, overruled)
            return
        turn.record(overruled)
        if blow and dealt:
            for harmed in dealt.events:
                if isinstance(harmed, Harmed) and (harmed.ap or harmed.hp):
                    heal(turn, turn.state.fighter(harmed.who), harmed.hp, harmed.ap, reason="The damage is taken back")
            deal_damage(turn, blow, next(each for each in get_args(Outcome) if each == self.outcome))
        elif self.outcome == "twist" and not any(map(_interrupts, (entry, *entry.amendments))):
            interrupt(turn)


def _last_dealt(past: Past, blow: Entry) -> Entry | None:
    """The entry with the blow's damage, which is its own or an earlier overruling's, if nothing has changed since."""
    last = past.latest(lambda each: any(map(_moves_on, each.events)))
    return last if last and last.number in [each.number for each in (blow, *blow.amendments)] else None


def _interrupts(entry: Entry) -> bool:
    return any(isinstance(event, Interrupted) for event in entry.events)


def _moves_on(event: Event) -> bool:
    """Whether the event changes the state, after which a blow's damage can no longer be taken back safely."""
    return type(event).apply is not Event.apply and not isinstance(event, RowsDealt | IdeasOffered)
