"""A monster as the bestiary keeps it."""

import zlib

import msgspec

from rfyd.dice import parse
from rfyd.errors import NotAllowed, NotUnderstood, Refusal
from rfyd.names import one_line, printable, shorten

MAX_NAME = 200
MAX_NOTES = 10_000
MAX_DC = 100


class BestiaryEntry(msgspec.Struct, frozen=True):
    """`hp` and `damage` are dice notation or a number."""

    name: str
    hp: str
    damage: str
    dc: int
    notes: str = ""
    source: str = ""

    @property
    def figures(self) -> str:
        return f"HP {self.hp}, damage {self.damage}, DC {self.dc}"

    @property
    def line(self) -> str:
        return f"{self.name}: {self.figures}"

    @property
    def version(self) -> str:
        """Changes whenever the entry does."""
        return f"{zlib.crc32(repr(self).encode()):x}"


def checked(entry: BestiaryEntry) -> BestiaryEntry:
    """The entry with its spacing tidied, or a refusal that names what could not be played."""
    name = one_line(entry.name)
    if not name:
        raise NotUnderstood("A monster needs a name.")
    if len(name) > MAX_NAME:
        raise NotAllowed(f"A monster's name holds at most {MAX_NAME} characters: “{shorten(name)}” is longer.")
    if printable(name) != name:
        raise NotUnderstood(f"The name “{printable(name)}” holds a control character.")
    if max(len(entry.notes), len(entry.source)) > MAX_NOTES:
        raise NotAllowed(f"The notes and the source of {name} each hold at most {MAX_NOTES:,} characters.")
    if not 1 <= entry.dc <= MAX_DC:
        raise NotAllowed(f"The DC of {name} must be from 1 to {MAX_DC}. Normal is 10, and Hard 15.")
    return BestiaryEntry(
        name,
        _amount(entry.hp, f"The HP of {name}", least=1),
        _amount(entry.damage, f"The damage of {name}", least=0),
        entry.dc,
        printable(entry.notes.replace("\r\n", "\n")).strip(),
        printable(entry.source).strip(),
    )


def _amount(text: str, what: str, least: int) -> str:
    try:
        expression = parse(text)
    except Refusal as refusal:
        raise type(refusal)(f"{what}: {refusal}") from refusal
    if expression.comment:  # “1d6 or 2d4” must not pass as 1d6
        raise NotUnderstood(f"{what} is dice or a number alone. Put “{shorten(expression.comment)}” in the notes.")
    written = str(expression)
    if written.lstrip("-").isdigit() and int(written) < least:
        raise NotAllowed(f"{what} must be at least {least}.")
    return text.strip()
