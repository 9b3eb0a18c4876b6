"""Scenes, conflicts and second thoughts across copies. An amendment's `entry` is 0 if its entry does not stand."""

from collections.abc import Iterator

from msgspec.structs import replace

from rfyd.engine import Card, Event, Written
from rfyd.engine.state import Monster, State
from rfyd.rules.adventures.events import ClosingWords
from rfyd.rules.conflicts.narration import ConflictWon, DieNarrated, Retreated, TurnsAgreed
from rfyd.rules.conflicts.pools import ConflictRolled, NullsMoved
from rfyd.rules.editing.edits import EntryEdited, words_of
from rfyd.rules.heroes.levels import EpilogueTold
from rfyd.rules.heroes.pack import GivenAway
from rfyd.rules.heroes.wounds import Rested
from rfyd.rules.house import RuleSet
from rfyd.rules.ideas.what_now import IdeaTaken
from rfyd.rules.merging.clashes import ClashesSettled
from rfyd.rules.merging.fit_fighters import playing, seen_monsters
from rfyd.rules.merging.identities import Gone
from rfyd.rules.merging.joins import Carried, CarriedText, JoinBegan, JoinEnded
from rfyd.rules.merging.meeting import Meeting, Takeable, fits
from rfyd.rules.notebook.own_world import OracleKept
from rfyd.rules.notebook.reminders import ReminderLeft, Starred, player_key
from rfyd.rules.passages import StoryTold
from rfyd.rules.rolls.ability_tests import Tested
from rfyd.rules.rolls.dealer import RowsDealt
from rfyd.rules.rolls.free_rolls import Rolled, Sparked, TableRolled
from rfyd.rules.rolls.interrupts import OPPONENTS_DOING, Interrupted
from rfyd.rules.rolls.oracle import Asked, TableAsked
from rfyd.rules.rolls.overruled import Overruled
from rfyd.rules.rolls.sparks import Prompted
from rfyd.rules.story.scenes import SceneEnded, SceneOpened, SceneReframed, heading_of


class SceneSetAside(Event, frozen=True, tag="scene-set-aside"):
    """Two copies each left a scene open. The later stays open, and this one counts as completed."""

    number: int
    heroes: list[str]

    def apply(self, state: State) -> None:
        state.scenes_completed += 1
        for hero in map(state.named, self.heroes):
            hero.scenes += 1

    def card(self) -> Card:
        return Card("note", f"Scene {self.number} was left open in another copy, and counts as played")

    def lonelog_lines(self, state: State) -> Iterator[str]:
        return iter(())


class SceneCleared(Event, frozen=True, tag="scene-cleared"):
    """What a scene's end leaves behind: another copy's fight, or its retreat. The journal does not show this."""

    monsters: list[Monster]
    retreated: bool

    def apply(self, state: State) -> None:
        state.monsters, state.retreated = [replace(each) for each in self.monsters], self.retreated

    def card(self) -> Card:
        return Card("edit")

    def lonelog_lines(self, state: State) -> Iterator[str]:
        return iter(())


@fits(StoryTold, EpilogueTold, Rested, GivenAway, ClashesSettled, OracleKept)
@fits(Asked, TableAsked, Interrupted, Rolled, TableRolled, Sparked, Prompted)
@fits(RowsDealt, IdeaTaken, ClosingWords)
@fits(JoinBegan, Carried, CarriedText, JoinEnded)
def unchanged(event: Event, meeting: Meeting) -> Event:
    """These depend on nothing that another copy could change."""
    return event


@fits(ReminderLeft)
def reminder_left(event: ReminderLeft, meeting: Meeting) -> Event:
    """One player's notes from two devices are both kept. That is no clash, which the others would see."""
    unseen = meeting.supersede(("reminder", player_key(meeting.made.author)), event.text)
    return ReminderLeft("\n".join(dict.fromkeys(filter(None, (*(mark.value for mark in unseen), event.text)))))


@fits(RuleSet)
def rule_set(event: RuleSet, meeting: Meeting) -> Event:
    takeable = Takeable("House rules", event.name, "rule", {"name": event.name}, "value")
    if meeting.latest(("rule", event.name), str(event.now), takeable) != str(event.now):
        raise Gone
    return event


@fits(SceneOpened)
def scene_opened(event: SceneOpened, meeting: Meeting) -> Event:
    state = meeting.state
    if state.scene:
        meeting.also(SceneSetAside(state.scene.number, [each.name for each in state.active if each.kind == "hero"]))
    meeting.open_scene = meeting.made.number
    meeting.mark("scene")
    return replace(event, number=state.scenes_completed + (2 if state.scene else 1))


@fits(SceneEnded)
def scene_ended(event: SceneEnded, meeting: Meeting) -> Event:
    """A scene that both copies ended counts once. Each end clears only the monsters and the retreat that it saw."""
    state, opened, gone = meeting.state, meeting.last_seen("scene"), seen_monsters(meeting)
    meeting.marks["retreat"] = retreats = meeting.unseen("retreat")
    left = SceneCleared([replace(each) for each in state.monsters if each.name not in gone], bool(retreats))
    if not state.scene or meeting.open_scene != (opened.made.number if opened else meeting.first_scene):
        if gone or state.retreated != left.retreated:
            meeting.also(left)
        raise meeting.done_already("ended this scene")
    if left.monsters or left.retreated:
        meeting.also(left)
    return replace(event, number=state.scene.number, heroes=playing(meeting, event.heroes))


@fits(SceneReframed)
def scene_reframed(event: SceneReframed, meeting: Meeting) -> Event:
    if not (heading := event.entry and heading_of(meeting.past.entry(event.entry))):
        parts = {"location": event.scene.location, "purpose": event.scene.purpose}
        parts["pieces"] = ", ".join(event.scene.pieces)
        written = (Written("", part, text) for part, text in parts.items() if part in event.changed)
        return meeting.orphans.write(meeting.made, tuple(meeting.about), "a scene that was undone", written)
    scene = meeting.state.scene if event.entry == meeting.open_scene else None
    heading = replace(heading, number=scene.number if scene else heading.number)
    for part in event.changed or ("location", "purpose", "pieces"):
        text = "\n".join(event.scene.pieces) if part == "pieces" else getattr(event.scene, part)
        between = "\n" if part == "pieces" else "; "
        kept = meeting.rewritten((part, event.entry), text, f"Scene {heading.number}", part.title(), between)
        value = getattr(event.scene, part) if kept == text else tuple(kept.split("\n")) if part == "pieces" else kept
        heading = replace(heading, **{part: value})
    return replace(event, scene=heading, ended=not scene)


@fits(EntryEdited)
def entry_edited(event: EntryEdited, meeting: Meeting) -> Event:
    """New words for an entry that another copy undid become an entry of their own."""
    if event.entry and words_of(meeting.past.entry(event.entry)) is not None:
        text = meeting.rewritten(("words", event.entry), event.text, "", f"Entry {event.entry}", "\n\n")
        return replace(event, text=text)
    return meeting.orphans.write(meeting.made, tuple(meeting.about), "", [Written("", "words", event.text)])


@fits(Starred)
def starred(event: Starred, meeting: Meeting) -> Event:
    if not event.entry:
        raise Gone
    return event


@fits(Overruled)
def overruled(event: Overruled, meeting: Meeting) -> Event:
    """Two copies that overrule a blow deal its damage anew only once."""
    others = meeting.supersede(("verdict", event.entry, event.place), event)
    if not event.entry or (others and others[-1].value.now == event.now):
        raise meeting.lapse()
    blow = meeting.past.entry(event.entry).events[event.place]
    if isinstance(blow, Tested) and blow.monster and any(not mark.value.damage_stands for mark in others):
        meeting.lapse()
        return replace(event, damage_stands=True)
    if isinstance(blow, Interrupted) and others and len({others[-1].value.now, event.now} & {*OPPONENTS_DOING}) != 1:
        meeting.lapse()  # Threat has followed the other copy's overruling already
    return event


@fits(ConflictRolled)
def conflict_rolled(event: ConflictRolled, meeting: Meeting) -> Event:
    """A conflict that another copy left open stays on the board. This one's consequences still count."""
    meeting.mark("conflict")
    if not (party := playing(meeting, event.party)) or meeting.state.conflict:
        raise Gone
    meeting.open_conflict = meeting.made
    return replace(event, party=party)


def _conflict_meant(meeting: Meeting) -> tuple[int, bool]:
    """The number of the entry that rolled it, or 0 for one that was open at the start, and whether it is open."""
    rolled, seen = meeting.open_conflict, meeting.last_seen("conflict")
    number = rolled.number if rolled else 0
    is_open, ends = bool(meeting.state.conflict), ("over", number)
    if (not rolled or meeting.made.saw(rolled)) and (is_open or (meeting.unseen(ends) and not meeting.last_seen(ends))):
        return number, is_open
    return seen.made.number if seen else 0, False


@fits(DieNarrated)
def die_narrated(event: DieNarrated, meeting: Meeting) -> Event:
    """A die that both copies narrated keeps both sentences, and costs once."""
    conflict, is_open = _conflict_meant(meeting)
    if meeting.marks.get(("narrated", conflict, event.place)) or meeting.marks.get(("over", conflict)):
        raise meeting.lapse(following=int(bool(event.on)))
    meeting.mark(("narrated", conflict, event.place))
    dice = meeting.state.conflict.dice if is_open and meeting.state.conflict else []
    if [die.face for die in dice[event.place : event.place + 1]] != [event.face]:
        raise Gone
    return event


@fits(NullsMoved, TurnsAgreed)
def board_changed(event: NullsMoved | TurnsAgreed, meeting: Meeting) -> Event:
    conflict = meeting.state.conflict
    if not conflict or not _conflict_meant(meeting)[1] or (isinstance(event, NullsMoved) and conflict.begun):
        raise Gone
    return event


@fits(ConflictWon, Retreated)
def conflict_over(event: ConflictWon | Retreated, meeting: Meeting) -> Event:
    conflict, is_open = _conflict_meant(meeting)
    if meeting.marks.get(("over", conflict)):
        raise meeting.done_already("ended this conflict")
    meeting.mark(("over", conflict))
    if not is_open:
        raise Gone
    if isinstance(event, Retreated):
        meeting.mark("retreat")
    return event
