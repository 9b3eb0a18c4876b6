"""Named tracks, such as Nerve. They take consequences, never kill, and refill only at a rest or by hand."""

from collections.abc import Iterator
from typing import Annotated, TypeAlias

from rfyd.engine import MAX_NAME, Card, Event, Move, Syntax, Turn, Who, lonelog
from rfyd.engine.adventure import Idea, Price
from rfyd.engine.state import Character, Fighter, NamedTrack, State
from rfyd.errors import NotAllowed
from rfyd.names import fold, one_line, pick, shorten
from rfyd.rules.heroes import traits
from rfyd.rules.offers import IdeasOffered, offer

MAX_SIZE = 99
_QUESTION = "Does it leave a mark?"
TrackName: TypeAlias = Annotated[str, Syntax(refers="track")]


def track_called(character: Character, name: str) -> NamedTrack | None:
    return next((track for track in character.tracks if fold(track.name) == fold(name)), None)


def find_track(fighter: Fighter, typed: str) -> NamedTrack:
    """The track that a player means."""
    if not isinstance(fighter, Character):
        raise NotAllowed(f"{fighter.name} is a monster, and monsters have no named tracks.")
    if not fighter.tracks:
        raise NotAllowed(f"{fighter.name} has no named tracks.", advice="/track Nerve size=4 adds one.")
    tracks = {track.name: track for track in fighter.tracks}
    return tracks[pick(f"track of {fighter.name} named", typed, tracks)]


def points_at(track: NamedTrack | None, size: int) -> int:
    """What a track holds once it has this size. Points already lost stay lost."""
    return max(0, size - (track.size - track.points)) if track else size


class TrackSized(Event, frozen=True, tag="track-sized"):
    """A size of 0 removes the track."""

    who: str
    track: str
    points: int
    size: int

    def apply(self, state: State) -> None:
        character = state.named(self.who)
        old = track_called(character, self.track)
        at = character.tracks.index(old) if old else len(character.tracks)
        character.tracks[at : at + 1] = [NamedTrack(self.track, self.points, self.size)] if self.size else []

    def card(self) -> Card:
        if not self.size:
            return Card("note", f"{self.who} no longer has the track {self.track}")
        return Card("note", f"{self.who} has the track {self.track}", f"{self.points} of {self.size}")

    def lonelog_lines(self, state: State) -> Iterator[str]:
        name = lonelog.value(self.track)
        yield lonelog.tag("PC", self.who, f"{name} {self.points}/{self.size}" if self.size else f"-{name}")


class TrackChanged(Event, frozen=True, tag="track-changed"):
    """`change` is below 0 for points lost, and `points` is what is left."""

    who: str
    track: str
    change: int
    points: int
    reason: str = ""

    def apply(self, state: State) -> None:
        character = state.named(self.who)
        {track.name: track for track in character.tracks}[self.track].points += self.change

    def card(self) -> Card:
        title = f"{self.who} {'loses' if self.change < 0 else 'regains'} {abs(self.change)} {self.track}"
        if not self.points:
            return Card("note", title, self.reason, f"No {self.track} is left", "bad")
        return Card("note", title, self.reason, f"Now {self.points} {self.track}")

    def lonelog_lines(self, state: State) -> Iterator[str]:
        tag = lonelog.tag("PC", self.who, f"{lonelog.value(self.track)}{self.change:+}")
        yield one_line(f"=> {lonelog.text(self.reason)} {tag}")


def strain(turn: Turn, character: Character, track: NamedTrack, points: int, reason: str = "") -> None:
    """Take points, down to none at worst. Emptying the track offers a condition."""
    if not track.points:
        raise NotAllowed(f"{character.name} has no {track.name} left.")
    lost = min(points, track.points)
    left = track.points - lost
    turn.record(TrackChanged(character.name, track.name, -lost, left, reason))
    if not left:
        _offer_condition(turn, character, track)


def _offer_condition(turn: Turn, character: Character, track: NamedTrack) -> None:
    """One move can empty several tracks, so this joins the conditions that it has offered already."""
    condition = shorten(f"Out of {track.name}", MAX_NAME)
    if traits.has(character, condition):
        return
    offered = turn.state.ideas if any(isinstance(event, IdeasOffered) for event in turn.events) else []
    idea = Idea(f"{character.name} has no {track.name} left.", price=Price("condition", character.name, condition))
    offer(turn, [*(each for each in offered if each.question == _QUESTION), idea], _QUESTION)


def refill(turn: Turn, character: Character, track: NamedTrack, points: int, reason: str = "") -> None:
    """Record the points that there is room for, if any."""
    if gained := min(points, track.size - track.points):
        turn.record(TrackChanged(character.name, track.name, gained, track.points + gained, reason))


class Track(Move, frozen=True, kw_only=True, tag="track", chapter="Sheets"):
    """Give a character a named track that can take consequences, or resize one. size=0 removes it.

    /track Ada Nerve size=4
    """

    who: Who = ""
    name: Annotated[str, Syntax("word", "track")]
    size: int

    def decide(self, turn: Turn) -> None:
        character = turn.state.find(self.who)
        if not 0 <= self.size <= MAX_SIZE:
            raise NotAllowed(f"A track has 1 to {MAX_SIZE} points, and a size of 0 removes it.").about("size")
        if fold(self.name) in ("hp", "ap"):
            raise NotAllowed(f"{self.name.upper()} is on every sheet already.", advice="/set changes it.")
        old = track_called(character, self.name) if self.size else find_track(character, self.name)
        turn.record(TrackSized(character.name, old.name if old else self.name, points_at(old, self.size), self.size))
