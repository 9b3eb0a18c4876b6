"""Words that one copy wrote on something that another copy forgot or undid. They stay in the journal, as one entry."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from rfyd.engine import EVERY_PART, Card, Event, TextEvent, Written
from rfyd.rules.editing.edits import EntryEdited
from rfyd.rules.merging.identities import Made


class Orphaned(TextEvent, frozen=True, tag="orphaned"):
    """`name` is what the words were written on, and blank for a passage of the story."""

    name: str

    def card(self) -> Card:
        if not self.text:
            return Card("edit", "Nothing is left of this")
        return Card("note", f"Written on {self.name}", prose=self.text) if self.name else Card("story", prose=self.text)


class Line(NamedTuple):
    made: Made
    part: str
    text: str


@dataclass
class _Entry:
    number: int = 0
    lines: list[Line] = field(default_factory=list)


class Orphans:
    def __init__(self) -> None:
        self._entries: dict[Hashable, _Entry] = {}
        self._amending = 0  # a move amends at most one entry

    def begin(self, made: Made, name: str, lines: list[Line]) -> Event:
        """This move forgets the thing, without having seen these lines."""
        self._entries[name] = _Entry(lines=lines)
        return self.write(made, name, name, ())

    def rename(self, was: str, now: str) -> None:
        self._entries[now] = self._entries.setdefault(was, _Entry())

    def write(self, made: Made, subject: Hashable, name: str, written: Iterable[Written]) -> Event:
        entry = self._entries.setdefault(subject, _Entry())
        for _, part, text, replaces in written:
            if replaces:
                entry.lines = [
                    line for line in entry.lines if not (part in (line.part, EVERY_PART) and made.saw(line.made))
                ]
            if text and part != "picture":
                entry.lines.append(Line(made, part, text))
        text = "\n\n".join(dict.fromkeys(line.text for line in entry.lines))
        if 0 < entry.number < made.number != self._amending:
            self._amending = made.number
            return EntryEdited(entry.number, text)
        entry.number = made.number
        return Orphaned(name, text=text)
