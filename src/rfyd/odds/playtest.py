"""The playtest record: the conflicts that were really played, beside what the odds expected of them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache

from rfyd.engine import Event
from rfyd.engine.state import State
from rfyd.names import one_line, plural
from rfyd.odds.conflicts.named_tracks import spare_of
from rfyd.odds.conflicts.outlook import ConflictOdds, Setup, conflict_odds
from rfyd.odds.estimates import Estimate
from rfyd.odds.percentages import decimal, percent
from rfyd.rules.conflicts.narration import ConflictWon, DieNarrated, Retreated
from rfyd.rules.conflicts.pools import ConflictRolled, track_of
from rfyd.rules.heroes.wounds import Harmed


@dataclass
class Played:
    """`price` is that of every costly die after the Nulls, which is what the odds forecast, paid or not."""

    rolled: ConflictRolled
    odds: ConflictOdds
    price: int = 0
    outcome: str = "unfinished"
    paid: Counter[str] = field(default_factory=Counter)
    deaths: list[str] = field(default_factory=list)

    @property
    def pool(self) -> str:
        return f"{len(self.rolled.faces)}{self.rolled.rules.die}"

    @property
    def payers(self) -> str:
        return ", ".join(f"{name} {points}" for name, points in self.paid.items())

    @property
    def changes(self) -> str:
        return " ".join(f"{name}={value}" for name, value in self.rolled.rules.changes().items())


def conflicts(events: Iterable[Event]) -> Iterator[Played]:
    """One pass over the events that stand, from the campaign's first."""
    state, forecast = State(), lru_cache(256)(conflict_odds)
    played: Played | None = None
    previous: Event | None = None
    for event in events:
        if isinstance(event, ConflictRolled):
            if played:
                yield played
            played = Played(event, forecast(_setup(state, event)))
        elif played:
            _count(played, event, previous)
        event.apply(state)
        if played and state.conflict:
            played.price = sum(map(state.conflict.cost, range(len(state.conflict.dice))))
        previous = event
    if played:
        yield played


def _setup(state: State, rolled: ConflictRolled) -> Setup:
    party = [state.named(name) for name in rolled.party]
    tracks = tuple(track_of(each, rolled.rules) for each in party)
    return Setup(rolled.rules, tracks, rolled.difficulty, rolled.danger, len(rolled.resources), spare_of(party))


def _count(played: Played, event: Event, previous: Event | None) -> None:
    match event:
        case DieNarrated() if event.on:
            played.paid[f"{event.on}'s {event.track}" if event.track else event.on] += event.cost or event.face
        case Harmed(status="dead") if isinstance(previous, DieNarrated) and previous.on == event.who:
            played.deaths.append(event.who)
        case ConflictWon():
            played.outcome = "won"
        case Retreated():
            played.outcome = "retreat"
            if event.on and event.face:
                played.paid[event.on] += event.face


def record(title: str, events: Iterable[Event]) -> Iterator[str]:
    """The record's lines. An unfinished conflict is listed, but left out of the totals."""
    yield f"Playtest record: {title}"
    count = price = paid = retreats = deaths = bad = 0
    mean, risk, margin = Fraction(), Fraction(), 0.0
    for number, each in enumerate(conflicts(events), 1):
        yield from _described(number, each)
        if each.outcome != "unfinished":
            retreated = each.outcome == "retreat"
            count, price, paid = count + 1, price + each.price, paid + each.paid.total()
            retreats, deaths = retreats + retreated, deaths + len(each.deaths)
            bad += retreated or bool(each.deaths)
            mean, risk, margin = mean + each.odds.mean, risk + each.odds.death.value, margin + each.odds.death.margin
    yield ""
    if not count:
        yield "No conflict has been finished yet."
        return
    yield f"Totals over {plural(count, 'finished conflict')}"
    yield f"   Price: {price} rolled, {decimal(mean)} expected, {paid} paid"
    forced = decimal(Estimate(risk, margin), 2)
    yield f"   With a death or a retreat: {bad}, where the odds expected {forced} to force one"
    yield f"   Retreats: {retreats}. Deaths: {deaths}"


def _described(number: int, played: Played) -> Iterator[str]:
    rolled, odds = played.rolled, played.odds
    yield ""
    yield f"{number}. {one_line(rolled.goal) or 'Conflict'} ({', '.join(rolled.party)}): {played.outcome}"
    faces = " ".join(map(str, rolled.faces))
    yield f"   Pool: {played.pool} against {rolled.danger_number}, {plural(len(rolled.resources), 'resource')}: {faces}"
    if played.changes:
        yield f"   Rules: {played.changes}"
    yield f"   Forecast: price {decimal(odds.mean)}, death or retreat {percent(odds.death)}"
    died = f". Died: {', '.join(played.deaths)}" if played.deaths else ""
    yield f"   Price: {played.price}. Paid by: {played.payers or 'nobody'}{died}"
