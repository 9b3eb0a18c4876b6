"""Scenes, the story text within them, and their Sequels."""

from collections.abc import Iterator
from typing import Annotated

from msgspec.structs import replace

from rfyd.engine import (
    MAX_ENTRY,
    Amendment,
    Card,
    Entry,
    Event,
    Move,
    NewProse,
    Past,
    Prose,
    Syntax,
    Text,
    TextEvent,
    Turn,
    lonelog,
)
from rfyd.engine import state as model
from rfyd.engine.adventure import PLAYING
from rfyd.engine.state import State
from rfyd.errors import NotAllowed, NotUnderstood
from rfyd.names import listing
from rfyd.rules.adventures.clocks import SceneOutcome, after_scene
from rfyd.rules.heroes.wounds import RECOVERY_DIE, heal
from rfyd.rules.notebook.maps import go_if_a_place
from rfyd.rules.overwrite_guard import Existing, Guard, Seen
from rfyd.rules.passages import StoryTold
from rfyd.rules.rolls.interrupts import interrupt

_HEADING = ("location", "purpose", "pieces")


class SceneOpened(Event, frozen=True, tag="scene-opened"):
    number: int
    location: str
    purpose: str
    pieces: tuple[str, ...]

    def apply(self, state: State) -> None:
        state.scene, state.ideas = self.as_scene(), []
        if state.ended:
            state.ended.fresh = False
        if adventure := state.adventure:
            adventure.scenes, adventure.in_finale = adventure.scenes + 1, bool(adventure.finale)

    def as_scene(self) -> model.Scene:
        return model.Scene(self.number, self.location, self.purpose, list(self.pieces))

    def card(self) -> Card:
        title = f"Scene {self.number}{f': {self.location}' if self.location else ''}"
        pieces = f"Pieces: {', '.join(self.pieces)}" if self.pieces else ""
        return Card("scene", title, f"Purpose: {self.purpose}" if self.purpose else "", pieces)

    def lonelog_lines(self, state: State) -> Iterator[str]:
        if self.location.strip():
            yield lonelog.tag("L", self.location, *map(lonelog.value, self.pieces))
        else:
            yield from lonelog.noted(self.card().result)
        if self.purpose.strip():
            yield lonelog.note(self.purpose, "purpose")


class SceneReframed(Amendment, frozen=True, tag="scene-reframed"):
    """A scene, described anew. The journal shows the new heading in place of the old."""

    scene: SceneOpened
    changed: tuple[str, ...] = ()  # the parts that were given
    ended: bool = False

    def apply(self, state: State) -> None:
        if not self.ended:
            state.scene = self.scene.as_scene()
            if "purpose" in self.changed:
                state.dealt.pop(PLAYING, None)

    def amend(self, event: Event) -> Event | None:
        return self.scene if isinstance(event, SceneOpened) else None

    def card(self) -> Card:
        return Card("edit", "Reframed", self.scene.card().line)


class SceneEnded(TextEvent, frozen=True, tag="scene-ended"):
    """`heroes` are those who count this scene towards a level."""

    number: int
    heroes: list[str]

    def apply(self, state: State) -> None:
        state.scene, state.monsters, state.retreated, state.ideas = None, [], False, []
        if state.adventure:
            state.adventure.in_finale = False
        state.dealt.pop(PLAYING, None)
        state.scenes_completed += 1
        for hero in map(state.named, self.heroes):
            hero.scenes += 1
            hero.may_swap = False

    def card(self) -> Card:
        return Card("sequel", f"Scene {self.number} ends", prose=self.text)


def open_scene(state: State) -> model.Scene:
    if state.scene is None:
        raise NotAllowed("No scene is open.", advice='Start one: /scene location="The docks" purpose="Find the boat"')
    return state.scene


def heading_of(entry: Entry) -> SceneOpened | None:
    return next((event for event in entry.events if isinstance(event, SceneOpened)), None)


def opening(past: Past, state: State, number: int | None = None) -> tuple[int, SceneOpened]:
    """The entry that opened a scene, with its heading as it now reads. No number means the open scene."""
    if number is None:
        open_scene(state)
    entry = past.latest(lambda each: bool(heading_of(each))) if number is None else past.entry(number)
    if not entry or not (heading := heading_of(entry)):
        raise NotAllowed(f"Entry {number} opens no scene.", advice="/journal shows the numbers.")
    return entry.number, heading


class Scene(Move, frozen=True, tag="scene", chapter="Scenes"):
    """Open a scene, with a Location, a Purpose and Pieces to interact with. A place as Location moves the party.

    /scene location="The customs shed" purpose="Find the manifest" pieces="crates, a dozing guard"
    """

    location: Prose = ""
    purpose: Prose = ""
    pieces: Annotated[tuple[str, ...], Syntax(limit=MAX_ENTRY)] = ()

    def decide(self, turn: Turn) -> None:
        if scene := turn.state.scene:
            raise NotAllowed(
                f"Scene {scene.number} is still open.", advice="/end it first, or change it with /reframe."
            )
        turn.record(SceneOpened(turn.state.scenes_completed + 1, self.location, self.purpose, self.pieces))
        go_if_a_place(turn, self.location)


class Reframe(Move, frozen=True, tag="reframe", chapter="Scenes"):
    """Change the Location, Purpose or Pieces of the open scene, or of the scene that entry= opened.

    /reframe purpose="Get out unseen"
    """

    location: NewProse = None
    purpose: NewProse = None
    pieces: Annotated[tuple[str, ...] | None, Syntax(limit=MAX_ENTRY, clears=True)] = None
    entry: int | None = None
    seen: Seen = ()
    existing: Existing = None

    def decide(self, turn: Turn) -> None:
        state = turn.state
        number, old = opening(turn.past, state, self.entry)
        given = {part: value for part in _HEADING if (value := getattr(self, part)) is not None}
        if not given:
            raise NotUnderstood("Give location=, purpose= or pieces=.")
        stored = {part: getattr(old, part) for part in _HEADING}
        new = replace(old, **Guard(self.seen, self.existing).reconciled(stored, given))
        if state.scene and number == opening(turn.past, state)[0]:
            turn.record(SceneReframed(number, replace(new, number=state.scene.number), tuple(given)))
            if new.location != old.location:
                go_if_a_place(turn, new.location)
        else:
            turn.record(SceneReframed(number, new, tuple(given), ended=True))


class Story(Move, frozen=True, tag="story", chapter="Scenes"):
    """Write story text, in Markdown. Any line that does not start with / does the same.

    /story Rain again, and the ferry is late.
    """

    verbatim = True
    text: Text

    def decide(self, turn: Turn) -> None:
        turn.record(StoryTold(text=self.text))


class End(Move, frozen=True, tag="end", chapter="Scenes"):
    """End the scene with a Sequel: an interrupt is rolled, monsters are cleared, and the party recovers.
    To see the interrupt before you write, give no text, and use /sequel afterwards.
    In an adventure, outcome= says how it went.

    /end They are gone before the tide turns.
    """

    rolls = True
    sequel: Text = ""
    outcome: SceneOutcome | None = None

    def decide(self, turn: Turn) -> None:
        state = turn.state
        scene, retreated = open_scene(state), state.retreated
        if state.conflict:
            raise NotAllowed("A scene cannot end while a conflict is open.", advice="/finish it or /retreat first.")
        if state.down:
            names = listing(character.name for character in state.down)
            raise NotAllowed(
                f"A scene cannot end while someone is down: {names}.", advice="Choose first: /spare or /die."
            )
        heroes = [character.name for character in state.active if character.kind == "hero"]
        was_finale = bool(state.adventure and state.adventure.in_finale)
        turn.record(SceneEnded(scene.number, heroes, text=self.sequel))
        outcome = self.outcome or ("lost" if retreated else "aside")
        rolled = interrupt(turn, retreated=retreated, is_hook=was_finale and outcome != "aside")
        for character in state.active:
            face = None
            if state.rules.recovery == "1d4" and character.hp < character.max_hp:
                face = turn.dice.roll(RECOVERY_DIE, f"{character.name}'s recovery")
            hp = character.max_hp if state.rules.recovery == "full" else face or 0
            heal(turn, character, hp, character.max_ap, face)
        after_scene(turn, outcome, rolled, was_finale=was_finale)
