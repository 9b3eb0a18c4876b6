"""Traits, named tracks, packs, Usage Dice and levels across copies. Each changes by itself, within its bounds."""

from msgspec.structs import replace

from rfyd.engine import Event
from rfyd.names import fold
from rfyd.rules.heroes.levels import LevelGained, Retired
from rfyd.rules.heroes.pack import MAX_COUNT, PackChanged
from rfyd.rules.heroes.tracks import TrackChanged, TrackSized, points_at, track_called
from rfyd.rules.heroes.traits import ARMOR_POINTS, ArmorWorn, ConceptSet, TraitChanged, categories
from rfyd.rules.heroes.usage import LADDER, SupplyDropped, UsageChanged
from rfyd.rules.merging.fit_fighters import character_meant, plays_on
from rfyd.rules.merging.identities import Gone
from rfyd.rules.merging.meeting import Meeting, Takeable, fits


@fits(ConceptSet)
def concept_set(event: ConceptSet, meeting: Meeting) -> Event:
    thing, hero = character_meant(meeting, event.who)
    return ConceptSet(hero.name, meeting.rewritten(("concept", thing), event.concept, hero.name, "Concept"))


@fits(TraitChanged)
def trait_changed(event: TraitChanged, meeting: Meeting) -> Event:
    """A trait that both copies reworded is kept in both wordings."""
    character = character_meant(meeting, event.who)[1]
    was, now = event.was if event.was in character.traits(event.category) else "", event.now
    others = [fold(trait) for trait, category in categories(character).items() if category != "scar" and trait != was]
    if event.category != "scar" and fold(now) in others:
        now = ""
    if event.category == "condition" and not event.now:
        meeting.mark(("cleared", meeting.made.number, event.was))
    elif now in character.scars and event.category == "scar" and ("cleared", meeting.made.number, now) in meeting.marks:
        now = ""  # both copies made a scar of this condition
    if not (was or now):
        raise Gone
    return TraitChanged(character.name, event.category, was, now)


@fits(TrackSized)
def track_sized(event: TrackSized, meeting: Meeting) -> Event:
    """A track that both copies sized is a clash. Points lost in either stay lost."""
    thing, character = character_meant(meeting, event.who)
    track = track_called(character, event.track)
    name = track.name if track else event.track
    takeable = Takeable(character.name, name, "track", {"who": character.name, "name": name}, "size")
    if meeting.latest(("track", thing, fold(name)), event.size, takeable) != event.size or not (track or event.size):
        raise Gone
    return TrackSized(character.name, name, points_at(track, event.size), event.size)


@fits(TrackChanged)
def track_changed(event: TrackChanged, meeting: Meeting) -> Event:
    """Points add up, between empty and full."""
    thing, character = character_meant(meeting, event.who)
    plays_on(meeting, thing, character)
    if not (track := track_called(character, event.track)):
        raise Gone
    if (points := max(0, min(track.points + event.change, track.size))) == track.points:
        raise Gone
    return replace(event, who=character.name, track=track.name, change=points - track.points, points=points)


@fits(ArmorWorn)
def armor_worn(event: ArmorWorn, meeting: Meeting) -> Event:
    hero = character_meant(meeting, event.who)[1]
    if event.item not in hero.items:
        raise Gone
    best = max(ARMOR_POINTS[each] for each in (hero.armor | {event.item: event.armor}).values())
    return replace(event, who=hero.name, ap=max(0, best - (hero.max_ap - hero.ap)), max_ap=best)


@fits(PackChanged)
def pack_changed(event: PackChanged, meeting: Meeting) -> Event:
    """A gift arrives only as far as its giver still had it."""
    character = character_meant(meeting, event.who)[1]
    thing = next((known for known in character.pack if fold(known) == fold(event.thing)), event.thing)
    held = character.pack.get(thing, 0)
    wanted = held + event.change - sum(mark.value for mark in meeting.marks.get(("lacked", meeting.made.number), ()))
    if wanted < 0:
        meeting.mark(("lacked", meeting.made.number), -wanted)
    if (count := max(0, min(wanted, MAX_COUNT))) == held:
        raise Gone
    return PackChanged(character.name, thing, count - held, count)


@fits(UsageChanged)
def usage_changed(event: UsageChanged, meeting: Meeting) -> Event:
    """Steps add up. A die that both copies set is a clash."""
    thing, hero = character_meant(meeting, event.who)
    supply = next((known for known in hero.supplies if fold(known) == fold(event.supply)), event.supply)
    is_held, key = not supply or supply in hero.supplies, ("die", thing, fold(supply))
    die = hero.supplies.get(supply) if supply else hero.purchase_power
    if event.was and not is_held:
        raise Gone
    if event.face is not None:
        plays_on(meeting, thing, hero)
    steps = LADDER.index(event.now) - LADDER.index(event.was)
    if event.face is None and not (steps == -1 and is_held and (event.was or not meeting.unseen(key))):
        if supply:
            takeable = Takeable(hero.name, supply, "supply", {"who": hero.name, "name": supply}, "die")
        else:
            takeable = Takeable(hero.name, "Purchase Power", "set", {"who": hero.name}, "purchase_power")
        if meeting.latest(key, value := event.now or "depleted", takeable) != value:
            raise Gone
        return replace(event, who=hero.name, supply=supply)
    now = LADDER[max(0, min(LADDER.index(die) + steps, len(LADDER) - 1))]
    if now == die != event.now:
        raise Gone
    return replace(event, who=hero.name, supply=supply, was=die if event.face is None else event.was, now=now)


@fits(SupplyDropped)
def supply_dropped(event: SupplyDropped, meeting: Meeting) -> Event:
    hero = character_meant(meeting, event.who)[1]
    for supply in hero.supplies:
        if fold(supply) == fold(event.supply):
            return SupplyDropped(hero.name, supply)
    raise Gone


@fits(LevelGained)
def level_gained(event: LevelGained, meeting: Meeting) -> Event:
    """A level that both copies took is taken once, with the first one's rolls and prize."""
    thing, hero = character_meant(meeting, event.who)
    plays_on(meeting, thing, hero)
    if hero.level >= event.level:
        raise meeting.done_already("taken this level")
    raised = {ability: hero.abilities[ability] + 1 for ability in event.raised}
    return replace(event, who=hero.name, level=hero.level + 1, raised=raised, scenes=min(event.scenes, hero.scenes))


@fits(Retired)
def retired(event: Retired, meeting: Meeting) -> Event:
    hero = character_meant(meeting, event.who)[1]
    if not hero.in_play:
        raise Gone
    return Retired(hero.name)
