"""Editing and deleting the player's words in a past entry."""

from itertools import takewhile
from typing import Annotated

from msgspec.structs import replace

from rfyd.engine import WORD, Amendment, Card, Entry, Event, Move, Text, TextEvent, Turn
from rfyd.errors import NotAllowed
from rfyd.names import fold, shorten
from rfyd.rules.overwrite_guard import UNREAD, Existing, Guard, Seen

_CAPTIONS = ("question", "attempt", "reason")  # fields in which a roll or a note keeps the player's words


def _caption_field(event: Event) -> str | None:
    return next((name for name in _CAPTIONS if name in event.__struct_fields__), None)


class EntryEdited(Amendment, frozen=True, tag="entry-edited"):
    """A blank text deletes the entry's words."""

    text: str

    def amend(self, event: Event) -> Event | None:
        field = "text" if isinstance(event, TextEvent) else _caption_field(event)
        return replace(event, **{field: self.text}) if field else None

    def card(self) -> Card:
        return Card(
            "edit",
            f"New words for entry {self.entry}" if self.text else f"Words of entry {self.entry} deleted",
            shorten(self.text),
        )


def prose_of(entry: Entry) -> str | None:
    """The entry's piece of the story, or None if it is all mechanics."""
    return next((event.text for event in entry.events if isinstance(event, TextEvent)), None)


def words_of(entry: Entry) -> str | None:
    """What an edit changes: the caption of a roll, such as its question, or else the prose. None if it has neither."""
    field = _caption_field(entry.events[0])
    return str(getattr(entry.events[0], field)) if field else prose_of(entry)


def edits_of(entry: Entry) -> list[Entry]:
    return [each for each in entry.amendments if isinstance(each.events[0], EntryEdited)]


def editors_of(entry: Entry) -> list[str]:
    """Who else has rewritten the entry's words since its author last did."""
    edits = takewhile(lambda edit: fold(edit.author) != fold(entry.author), reversed(edits_of(entry)))
    editors = [edit.author for edit in edits][::-1]
    return list(dict.fromkeys(editors)) if editors and words_of(entry) else []


def _amend(turn: Turn, number: int | None, seen: Seen, text: str, existing: Existing = None) -> None:
    def is_mine(entry: Entry) -> bool:
        return fold(entry.author) == fold(turn.author)

    if number is not None:
        entry = turn.past.entry(number)
    elif found := turn.past.latest(lambda entry: is_mine(entry) and bool(prose_of(entry))):
        entry = found
    else:
        raise NotAllowed("You have written nothing yet.", advice="Give an entry's number; /journal shows them.")
    stored = words_of(entry)
    if stored is None or not (stored or text):
        advice = "/undo takes back a roll, and /overrule changes one."
        if any(event.card().kind == "scene" for event in entry.events):
            advice = f"/reframe entry={entry.number} changes a scene's heading."
        raise NotAllowed(f"Entry {entry.number} holds no story text.", advice=advice)
    edits, name = edits_of(entry), f"entry {entry.number}"
    if edits and not (seen or is_mine(edits[-1])):
        seen = (f"text:{UNREAD}",)
    guard, by = Guard(seen, existing), edits[-1].author if edits else ""
    if stored and text:
        text = guard.text("text", stored, text, name, by)
    else:
        now = f"It now reads: “{stored}”\n\nDelete that?" if stored else "It is deleted. Write it again?"
        guard.confirm("text", stored, f"{by or 'Someone'} changed {name} meanwhile. {now}")
    turn.record(EntryEdited(entry.number, text))
    if not text and any(event.card().faces for event in entry.events):
        turn.remarks.append("The roll stands.")


class Edit(Move, frozen=True, tag="edit", chapter="Second thoughts"):
    """Replace the words of a past entry: its story, its question, or what was attempted. /journal shows the numbers.

    /edit 7 Rain again, and no ferry at all.
    """

    entry: Annotated[int, WORD]
    text: Text
    seen: Seen = ()
    existing: Existing = None

    def decide(self, turn: Turn) -> None:
        _amend(turn, self.entry, self.seen, self.text, self.existing)


class Delete(Move, frozen=True, tag="delete", chapter="Second thoughts"):
    """Delete the text of a past entry, or of the last one that you wrote. Its rolls stand.

    /delete 7
    """

    entry: Annotated[int | None, WORD] = None
    seen: Seen = ()

    def decide(self, turn: Turn) -> None:
        _amend(turn, self.entry, self.seen, "")
