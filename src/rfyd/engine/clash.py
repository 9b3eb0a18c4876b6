"""A clash: one thing that two copies of a campaign changed in different ways."""

from datetime import datetime
from typing import Literal

from msgspec import Struct


class Side(Struct, frozen=True, omit_defaults=True):
    """What one move did. `value` is blank for a text, which a clash never quotes."""

    record: str
    author: str
    at: str
    value: int | str = ""

    @property
    def by(self) -> str:
        when = datetime.fromisoformat(self.at).astimezone()
        return f"by {self.author or 'the host'} on {when.day} {when:%b} at {when:%H:%M}"


class Clash(Struct, frozen=True, omit_defaults=True):
    """`command` with its `options` takes the `other` side. With no command, both sides were kept."""

    id: str
    who: str
    what: str
    stands: Side
    other: Side
    command: Literal["", "set", "rule", "supply", "rename", "thread", "track"] = ""
    options: dict[str, int | str] = {}

    @property
    def subject(self) -> str:
        return f"{self.who}, {self.what}" if self.who else self.what

    @property
    def line(self) -> str:
        if not self.command:
            return f"{self.subject}: written {self.other.by}, and also {self.stands.by}. Both are kept."
        other, stands = (f"{side.value}, {side.by}" for side in (self.other, self.stands))
        return f"{self.subject}: {other}; then {stands}. The later stands."
