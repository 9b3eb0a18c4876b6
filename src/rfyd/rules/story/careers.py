"""A character's career, under every name that they have had, and the epilogue that closes it."""

from typing import NamedTuple

from rfyd.engine import Entry, Move, Past, Text, Turn, Who
from rfyd.engine.state import Character, State
from rfyd.errors import NotAllowed, WouldReplace
from rfyd.rules.adventures.events import ClosingWords
from rfyd.rules.editing.edits import EntryEdited, prose_of
from rfyd.rules.heroes.levels import EpilogueTold, LevelGained
from rfyd.rules.notebook.renaming import Renamed
from rfyd.rules.overwrite_guard import Existing


class Career(NamedTuple):
    scenes_spent: int  # scenes spent on level-ups; the sheet counts the unspent ones
    epilogues: list[Entry]  # oldest first


def career_of(past: Past, name: str) -> Career:
    scenes, epilogues = 0, list[Entry]()
    for entry in past.backwards():
        for event in reversed(entry.events):
            if isinstance(event, Renamed) and event.kind == "character" and name in (event.now, event.was):
                name = event.was if event.now == name else ""  # before that, the name was someone else's
            elif isinstance(event, LevelGained) and event.who == name:
                scenes += event.scenes
            elif isinstance(event, EpilogueTold) and event.who == name and event.text:
                epilogues.insert(0, entry)
    return Career(scenes, epilogues)


class Epilogue(Move, frozen=True, kw_only=True, tag="epilogue", chapter="Scenes"):
    """Tell what became of a character who has retired or died, or close the adventure that has just ended.

    /epilogue Ada She keeps a lighthouse now, and no weapon.
    """

    who: Who = ""
    text: Text
    existing: Existing = None

    def closes_adventure(self, state: State, gone: list[Character]) -> bool:
        if not (state.ended and state.ended.fresh):
            return False
        return not gone or (state.find(self.who) not in gone if self.who else not state.ended.has_words)

    def decide(self, turn: Turn) -> None:
        gone = [character for character in turn.state.characters if character.status in ("retired", "dead")]
        if self.closes_adventure(turn.state, gone):
            turn.record(ClosingWords(text=f"{self.who} {self.text}".strip()))  # a name there only began the sentence
            return
        character = turn.state.find(self.who, gone)
        if character not in gone:
            raise NotAllowed(f"{character.name} is still in the story. An epilogue comes after retirement or death.")
        written = [] if self.existing == "both" else career_of(turn.past, character.name).epilogues
        if not written:
            turn.record(EpilogueTold(character.name, text=self.text))
        elif self.existing:
            turn.record(EntryEdited(written[-1].number, self.text))
        else:
            raise WouldReplace(f"{character.name} has an epilogue already: “{prose_of(written[-1])}”")
