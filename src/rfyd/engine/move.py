"""Commands, which a player asks for, and the moves among them, which the rules decide."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import ClassVar, Protocol

from msgspec import Struct

from rfyd.bestiary import Bestiary
from rfyd.dice import Dice
from rfyd.engine.event import Entry, Event
from rfyd.engine.notebook import Notebook
from rfyd.engine.registry import Registered
from rfyd.engine.state import State
from rfyd.worlds.campaign_shelf import CampaignShelf


class Past(Protocol):
    """The journal so far, as a move may read it."""

    def entry(self, number: int) -> Entry:
        """The entry of this number, or a refusal."""

    def latest(self, wanted: Callable[[Entry], bool]) -> Entry | None:
        """The newest entry that is wanted."""

    def backwards(self) -> Iterator[Entry]:
        """Every entry, newest first."""

    def note_to_self(self, *names: str) -> str:
        """The note of the player who goes by these names."""


@dataclass
class Turn:
    """One move being decided. `state` is a scratch copy, so a refusal at any point leaves no trace."""

    state: State
    dice: Dice
    shelf: CampaignShelf
    bestiary: Bestiary
    past: Past
    notebook: Notebook
    keep_picture: Callable[[bytes], object]
    author: str = ""
    events: list[Event] = field(default_factory=list)
    reply: dict[str, object] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)  # said to the player in the reply, and kept out of the journal

    def record(self, event: Event) -> None:
        event.apply(self.state)
        self.events.append(event)


class Command(Struct, frozen=True, metaclass=Registered):
    """Anything that a play line can ask for, declared as `class Flee(Move, tag="flee", chapter="Fights")`.

    The tag is its name, the fields are its options, and the docstring is its help followed by examples.
    """

    rolls: ClassVar[bool] = False  # takes dice=
    verbatim: ClassVar[bool] = False  # its text is the rest of the line, with no options in it


class Move(Command, frozen=True):
    """A command that the rules decide, and that the journal keeps."""

    def decide(self, turn: Turn) -> None:
        raise NotImplementedError
