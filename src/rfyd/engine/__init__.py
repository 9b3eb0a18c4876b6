"""What a chapter of the game is written with: moves, events, cards and the state. It knows no chapter itself."""

from rfyd.engine.card import Card, sentences
from rfyd.engine.event import EVERY_PART, HOST, Amendment, Entry, Event, TextEvent, Written
from rfyd.engine.fields import MAX_ENTRY, MAX_NAME, WORD, NewProse, Prose, Refers, Syntax, Text, Who, Word
from rfyd.engine.move import Command, Move, Past, Turn

__all__ = [
    "EVERY_PART",
    "HOST",
    "MAX_ENTRY",
    "MAX_NAME",
    "WORD",
    "Amendment",
    "Card",
    "Command",
    "Entry",
    "Event",
    "Move",
    "NewProse",
    "Past",
    "Prose",
    "Refers",
    "Syntax",
    "Text",
    "TextEvent",
    "Turn",
    "Who",
    "Word",
    "Written",
    "sentences",
]
