"""Characters and monsters across copies: who they are, their wounds, and their deaths."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

from msgspec.structs import replace

from rfyd.engine import Card, Event
from rfyd.engine.state import Character, Fighter, State, numbered
from rfyd.engine.terms import term
from rfyd.names import fold
from rfyd.rules.editing.corrections import FigureSet
from rfyd.rules.fights.combat import GroupAppeared, MonsterAppeared, MonsterLeft
from rfyd.rules.fights.fleeing import FightLeft
from rfyd.rules.heroes.creation import AllyJoined, HeroMade, ScoresSwapped
from rfyd.rules.heroes.paper_heroes import HeroTypedIn
from rfyd.rules.heroes.wounds import Died, Harmed, Healed, Spared, ap_after, losses
from rfyd.rules.merging.identities import Gone, Thing
from rfyd.rules.merging.joins import HIDDEN
from rfyd.rules.merging.meeting import AFTER_EACH_MOVE, Mark, Meeting, Takeable, fits
from rfyd.rules.merging.sheet_differences import SheetAdopted
from rfyd.rules.rolls.ability_tests import Tested

Joining = TypeVar("Joining", HeroMade, HeroTypedIn, AllyJoined)


class FigureMerged(FigureSet, frozen=True, tag="figure-merged"):
    """Keeps a sheet possible where two copies' changes met on it. The journal does not show this."""

    def card(self) -> Card:
        return Card("edit")

    def lonelog_lines(self, state: State) -> Iterator[str]:
        return iter(())


def fighter_meant(meeting: Meeting, name: str) -> tuple[Thing, Fighter]:
    thing = meeting.known.meant("fighter", name)
    return thing, meeting.state.fighter(thing.name)


def character_meant(meeting: Meeting, name: str) -> tuple[Thing, Character]:
    thing, fighter = fighter_meant(meeting, name)
    if not isinstance(fighter, Character):
        raise Gone
    return thing, fighter


def playing(meeting: Meeting, names: Sequence[str]) -> list[str]:
    """The names that these characters have now, who all play on in this move. Any who have gone are left out."""
    found = []
    for name in names:
        try:
            thing, character = character_meant(meeting, name)
        except Gone:
            continue
        plays_on(meeting, thing, character)
        found.append(character.name)
    return list(dict.fromkeys(found))


def free_name(meeting: Meeting, name: str, also_taken: Sequence[str] = ()) -> str:
    """Gives a newcomer this name, or else a numbered one."""
    taken = [each.name for each in meeting.state.fighters]
    rival = next((meeting.known.holder("fighter", each) for each in taken if fold(each) == fold(name)), None)
    return meeting.known.make("fighter", name, numbered(name, [*taken, *also_taken]), rival).name


def _is_one_character(event: HeroMade | HeroTypedIn | AllyJoined, other: Character) -> bool:
    """Two heroes of one name are two people, unless they are the same sheet typed in twice."""
    return other.kind == "ally" if isinstance(event, AllyJoined) else other.abilities == event.abilities


@fits(HeroMade, HeroTypedIn, AllyJoined)
def joined(event: Joining, meeting: Meeting) -> Event:
    person = None
    with suppress(Gone):
        person = meeting.known.meant("page", event.person) if event.person else None
    name = person.name if person else event.name  # another copy may have renamed them
    for other in meeting.state.characters:
        thing = fold(other.name) == fold(name) and meeting.known.holder("fighter", other.name)
        if thing and _is_one_character(event, other):
            meeting.known.call("fighter", thing, event.name, other.name)
            raise Gone
    page = meeting.pages.named(name)
    if not person or meeting.known.is_fighter(person) or not page or page.kind != "person":
        return replace(event, name=free_name(meeting, event.name), person="")
    given = numbered(name, [each.name for each in meeting.state.fighters])
    meeting.known.recruit(person, event.name, given, meeting.known.holder("fighter", name))
    return replace(event, name=given, person=name)


@fits(SheetAdopted)
def sheet_adopted(event: SheetAdopted, meeting: Meeting) -> Event:
    if "name" in event.fields and not any(fold(each.name) == fold(event.who) for each in meeting.state.fighters):
        free_name(meeting, event.who)
        return event
    thing = meeting.known.holder("fighter", event.who)
    if "name" in event.fields and thing and not thing.name_for(meeting.made):  # it has come from its own copy since
        meeting.known.call("fighter", thing, event.who, event.who)
        raise Gone
    name = character_meant(meeting, event.who)[1].name
    return replace(event, who=name, fields=event.fields | ({"name": name} if "name" in event.fields else {}))


@fits(MonsterAppeared)
def monster_appeared(event: MonsterAppeared, meeting: Meeting) -> Event:
    return replace(event, name=free_name(meeting, event.name))


@fits(GroupAppeared)
def group_appeared(event: GroupAppeared, meeting: Meeting) -> Event:
    names: list[str] = []
    for monster in event.monsters:
        names.append(free_name(meeting, monster.name, names))
    return GroupAppeared([replace(each, name=name) for each, name in zip(event.monsters, names, strict=True)])


@fits(MonsterLeft)
def monster_left(event: MonsterLeft, meeting: Meeting) -> Event:
    return MonsterLeft(fighter_meant(meeting, event.name)[1].name)


def seen_monsters(meeting: Meeting) -> list[str]:
    things = (meeting.known.holder("fighter", each.name) for each in meeting.state.monsters)
    return [thing.name for thing in things if thing and thing.name_for(meeting.made)]


@fits(FightLeft)
def fight_left(event: FightLeft, meeting: Meeting) -> Event:
    """Another copy's fight goes on."""
    if len(seen := seen_monsters(meeting)) == len(meeting.state.monsters):
        return event
    for name in seen:
        meeting.also(MonsterLeft(name))
    raise Gone


def _burial(name: str) -> Takeable:
    return Takeable(name, "life", "set", {"who": name}, "status")


def plays_on(meeting: Meeting, thing: Thing, fighter: Fighter) -> bool:
    """Whether the fighter is alive for this move. If another copy buried them earlier, they rise at its end."""
    meeting.supersede(("played", thing), "played on")
    if fighter.status != "dead" or not (burials := meeting.unseen(("buried", thing))):
        return True
    own, burial = Mark(meeting.made, "played on"), burials[-1]
    if burial.made.when > own.made.when:
        meeting.clash(_burial(fighter.name), burial, own, "active")
    else:
        meeting.clash(_burial(fighter.name), own, burial, "dead")
        meeting.also(FigureMerged(fighter.name, "status", "dead", "active"))
    return False


def is_buried(meeting: Meeting, thing: Thing, fighter: Fighter) -> bool:
    """Whether this move's burial stands. It does not if the character played on later in another copy."""
    own = Mark(meeting.made, "died")
    if played := meeting.unseen(("played", thing)):
        last = max(played, key=lambda mark: mark.made.when)
        if last.made.when > own.made.when and fighter.status != "dead":
            meeting.clash(_burial(fighter.name), last, own, "dead")
            return False
        meeting.clash(_burial(fighter.name), own, last, "active")
    meeting.supersede(("buried", thing), "died")
    return True


@fits(Tested)
def tested(event: Tested, meeting: Meeting) -> Event:
    thing, character = character_meant(meeting, event.who)
    plays_on(meeting, thing, character)
    try:
        monster = event.monster and fighter_meant(meeting, event.monster)[1].name
    except Gone:
        monster = event.monster
    return replace(event, who=character.name, monster=monster)


@fits(Harmed)
def harmed(event: Harmed, meeting: Meeting) -> Event:
    """Harm adds up, but fells only someone whom it felled in its own copy."""
    thing, fighter = fighter_meant(meeting, event.who)
    if event.status != "dead" and isinstance(fighter, Character):
        plays_on(meeting, thing, fighter)
    if fighter.status != "active" and (fighter.status, event.status) != ("down", "dead"):
        raise Gone
    is_final = event.status == "beaten" or (event.status == "dead" and is_buried(meeting, thing, fighter))
    ap, hp = losses(fighter, event.ap + event.hp, least_hp=min(fighter.hp, int(event.status != "down")))
    hp = fighter.hp if is_final else hp
    status = "active" if hp < fighter.hp else event.status if is_final else "down"
    meeting.mark(("hp change", thing), -hp)
    ap_left = event.ap_left if event.ap_left is None else ap_after(fighter, -ap)
    return replace(event, who=fighter.name, ap=ap, hp=hp, hp_left=fighter.hp - hp, status=status, ap_left=ap_left)


@fits(Healed)
def healed(event: Healed, meeting: Meeting) -> Event:
    thing, fighter = fighter_meant(meeting, event.who)
    hp, ap = min(event.hp, fighter.max_hp - fighter.hp), min(event.ap, fighter.max_ap - fighter.ap)
    if not plays_on(meeting, thing, fighter) or fighter.status == "retired" or not (hp or (ap and fighter.hp)):
        return HIDDEN
    meeting.mark(("hp change", thing), hp)
    ap_left = event.ap_left if event.ap_left is None else ap_after(fighter, ap)
    return replace(event, who=fighter.name, ap=ap, hp=hp, hp_left=fighter.hp + hp, ap_left=ap_left)


@fits(Spared)
def spared(event: Spared, meeting: Meeting) -> Event:
    thing, character = character_meant(meeting, event.who)
    burials = meeting.unseen(("buried", thing))
    rises = not plays_on(meeting, thing, character) and burials[-1].made.when < meeting.made.when
    if not (rises or character.in_play):
        raise Gone
    return replace(event, who=character.name, hp=max(event.hp, character.hp))


@fits(Died)
def died(event: Died, meeting: Meeting) -> Event:
    thing, character = character_meant(meeting, event.who)
    if character.status == "dead" or not is_buried(meeting, thing, character):
        raise Gone
    return replace(event, who=character.name)


@fits(ScoresSwapped)
def scores_swapped(event: ScoresSwapped, meeting: Meeting) -> Event:
    thing, hero = character_meant(meeting, event.who)
    if meeting.supersede(("swapped", thing)):
        raise Gone
    if lost := hero.max_hp - hero.hp:
        meeting.also(FigureMerged(hero.name, "hp", event.hp, max(min(hero.hp, 1), event.hp - lost)))
    return replace(event, who=hero.name)


@fits(FigureSet)
def figure_set(event: FigureSet, meeting: Meeting) -> Event:
    key = f"{event.figure}_" if event.figure in ("str", "int") else event.figure
    if not event.who:
        takeable = Takeable("", term(event.figure), "set", {}, key)
        if meeting.latest(key, event.now, takeable) != event.now:
            raise Gone
        return event
    thing, fighter = fighter_meant(meeting, event.who)
    now, name = event.now, fighter.name
    if event.figure == "status":
        if now == "dead" and not is_buried(meeting, thing, fighter):
            raise Gone
    elif meeting.latest((key, thing), now, Takeable(name, term(event.figure), "set", {"who": name}, key)) != now:
        raise Gone
    elif event.figure == "hp" and now:
        now = max(1, int(now) + sum(mark.value for mark in meeting.unseen(("hp change", thing))))
    return replace(event, who=name, now=now)


def kept_possible(meeting: Meeting) -> Iterator[Event]:
    """Points stay within their bounds, and agree with the status. Nobody is felled by this."""
    for fighter in meeting.state.fighters:
        name, status = fighter.name, fighter.status
        hp = 0 if status == "dead" else max(min(fighter.hp, fighter.max_hp), int(status in ("active", "retired")))
        if hp != fighter.hp:
            yield FigureMerged(name, "hp", fighter.hp, hp)
        if fighter.ap > fighter.max_ap:
            yield FigureMerged(name, "ap", fighter.ap, fighter.max_ap)
        if hp and status in ("down", "beaten"):
            yield FigureMerged(name, "status", status, "active")


AFTER_EACH_MOVE.append(kept_possible)
