"""The levels of detail at which a story is told, in the journal and in exports alike."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeAlias, cast

from msgspec.structs import replace

from rfyd.engine import Card, Entry, Event
from rfyd.errors import NotUnderstood
from rfyd.names import listing, pick
from rfyd.rules.adventures.events import AdventureOpened, ClockMoved
from rfyd.rules.conflicts.narration import ConflictWon, Retreated
from rfyd.rules.conflicts.pools import ConflictRolled
from rfyd.rules.fights.combat import GroupAppeared, MonsterAppeared, MonsterLeft
from rfyd.rules.fights.fleeing import FightLeft
from rfyd.rules.heroes.creation import HeroMade
from rfyd.rules.heroes.paper_heroes import HeroTypedIn
from rfyd.rules.heroes.usage import UsageChanged
from rfyd.rules.heroes.wounds import Harmed, Healed
from rfyd.rules.notebook.renaming import Renamed
from rfyd.rules.rolls.ability_tests import Tested
from rfyd.rules.rolls.interrupts import Interrupted
from rfyd.rules.story.scenes import SceneEnded
from rfyd.wording.entries import cards

Detail: TypeAlias = Literal["story", "play", "all"]
DETAILS: dict[Detail, str] = {"story": "Prose alone", "play": "With outcomes", "all": "Every die"}
NEW_HERO = (HeroMade, HeroTypedIn)
LONGEST_LULL = 200  # entries without a blow, after which a fight counts as over
FOES_NAMED = 4


def chosen_detail(detail: str, story_only: bool = False) -> Detail:
    level = cast("Detail", pick("detail", detail or ("story" if story_only else "play"), DETAILS, whole=True))
    if story_only and level != "story":
        raise NotUnderstood(f"Story only means the detail story, so it cannot go with {level}.")
    return level


@dataclass
class Told:
    """An entry at the level `play`. `kept` gives the short form of each of its cards that is told.

    The entries of a fight or a conflict share a `bout`, the number of the first. The last of them has its `line`.
    """

    entry: Entry
    kept: dict[Card, Card] = field(default_factory=dict)
    bout: int = 0
    line: Card | None = None


@dataclass
class _Bout:
    number: int
    is_fight: bool
    title: str = ""
    foes: dict[str, str] = field(default_factory=dict)  # the status of each
    ending: str = ""

    @property
    def is_decided(self) -> bool:
        return bool(self.ending) or (self.is_fight and "active" not in self.foes.values())

    def follow(self, event: Event) -> bool:
        """Whether the event is a part of it."""
        match event:
            case MonsterAppeared(name=name) | Tested(monster=name) if name and self.is_fight:
                self.foes[name] = "active"
            case GroupAppeared():
                self.foes |= {each.name: "active" for each in event.monsters}
            case Harmed() | Healed() if event.who in self.foes:
                self.foes[event.who] = event.status if isinstance(event, Harmed) else "active"
            case MonsterLeft() if self.foes.get(event.name) == "active":
                self.foes[event.name] = "gone"
            case Renamed() if event.was in self.foes:
                self.foes[event.now] = self.foes.pop(event.was)
            case FightLeft():
                self.ending = "The party flees" if event.how == "fled" else "It becomes a conflict"
            case ConflictRolled() | ConflictWon() | Retreated():
                self.title = f"Conflict: {event.goal}" if event.goal else "Conflict"
                self.ending = {ConflictWon: "Won", Retreated: "Retreat"}.get(type(event), "")
            case _:
                return False
        return True

    def line(self) -> Card:
        names, more = list(self.foes)[:FOES_NAMED], len(self.foes) - FOES_NAMED
        title = self.title or f"Fight: {listing(names + [f'{more} more'] * (more > 0)) or 'the foe'}"
        result = self.ending or ("Won" if self.is_decided and set(self.foes.values()) - {"gone"} else "")
        return Card("roll", title, result=result, tone="good" if result == "Won" else "bad" if result else "")


def _next_bout(bout: _Bout | None, event: Event, number: int) -> _Bout | None:
    """The bout that this event begins, if it begins one."""
    if isinstance(event, ConflictRolled | ConflictWon | Retreated):
        goes_on = bout and not bout.is_fight and not bout.ending and not isinstance(event, ConflictRolled)
        return None if goes_on else _Bout(number, is_fight=False)
    fight = bout if bout and bout.is_fight and not bout.ending else None
    if isinstance(event, MonsterAppeared | GroupAppeared):
        return None if fight and not fight.is_decided else _Bout(number, is_fight=True)
    if isinstance(event, FightLeft) or (isinstance(event, Tested) and event.monster):
        return None if fight else _Bout(number, is_fight=True)
    return None


def _short(event: Event, card: Card) -> Card | None:
    """A question with its answer, an attempt with its outcome or a turn of fortune, without the arithmetic."""
    if isinstance(event, Harmed):
        return None if event.status == "active" else Card("milestone", card.result, tone=card.tone)
    if isinstance(event, ClockMoved) and not event.revealed:
        return None
    if isinstance(event, (*NEW_HERO, UsageChanged)) or card.kind not in ("roll", "milestone"):
        return None
    if not card.result or isinstance(event, AdventureOpened):  # then its other words are all that it tells
        return card
    return replace(card, working="", faces=(), idea=card.idea if isinstance(event, Interrupted) else "")


def in_play(entries: Iterable[Entry]) -> Iterator[Told]:
    """Each entry in turn. Those since the last blow are held back, until it is known whether another follows."""
    bout: _Bout | None = None
    held: list[Told] = []
    for entry in entries:
        told = Told(entry)
        for event, card in zip(entry.events, cards(entry), strict=True):
            begun = _next_bout(bout, event, entry.number)
            if begun or isinstance(event, SceneEnded):
                yield from _closed(bout, held)
                bout, held = begun, []
            if bout and bout.follow(event):
                told.bout = bout.number
            elif short := _short(event, card):
                told.kept[card] = short
        if bout and told.bout == bout.number:
            yield from held
            held = [told]
        elif held:
            held.append(told)
        else:
            yield told
        if len(held) > LONGEST_LULL:
            yield from _closed(bout, held)
            bout, held = None, []
    yield from _closed(bout, held)


def _closed(bout: _Bout | None, held: list[Told]) -> list[Told]:
    if bout and held:
        held[0].line = bout.line()
    return held
