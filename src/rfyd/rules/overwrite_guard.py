"""The guard against saving over what the player has not seen.

An interface sends back, as `seen=`, a digest of each field that it showed. Only the words count, and not who changed
them or when, so an undo or a merge is noticed like any other change.
"""

import re
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Literal, TypeAlias

from rfyd.engine import MAX_ENTRY
from rfyd.errors import ChangedMeanwhile, NeedsAnswer, NotAllowed, NotUnderstood
from rfyd.names import comma_list, fold

Existing: TypeAlias = Literal["both", "replace"] | None
Seen: TypeAlias = tuple[str, ...]
Value: TypeAlias = str | int | Sequence[str]

NOTHING = "nothing"  # seen by whoever means to make a new page or thread
UNREAD = "0" * 8  # the digest of a field that the player has never been shown
_ITEM = re.compile(r"[a-z]+:[0-9a-f]{8}")


def _written(value: Value) -> str:
    return str(value) if isinstance(value, str | int) else comma_list(value)


def digest(value: Value) -> str:
    return sha256(_written(value).encode()).hexdigest()[:8]


def digests(**shown: Value) -> str:
    """The `seen=` of a form that shows these fields."""
    return ",".join(f"{field}:{digest(value)}" for field, value in shown.items())


def both(stored: str, typed: str) -> str:
    kept = "\n\n".join(filter(None, (stored, typed)))
    if len(kept) > MAX_ENTRY:
        raise NotAllowed(f"Together they would pass the limit of {MAX_ENTRY:,} characters. Shorten yours.")
    return kept


class Guard:
    """A field that `seen` does not name is not guarded."""

    def __init__(self, seen: Seen, existing: str | None = None) -> None:
        items = [item for item in seen if item != NOTHING]
        if not all(map(_ITEM.fullmatch, items)):
            raise NotUnderstood("seen= names each field that was shown with its digest, as in seen=text:2cf24dba.")
        self.shown, self.existing = dict(item.split(":") for item in items), existing

    def changed(self, field: str, stored: Value) -> bool:
        return field in self.shown and self.shown[field] != digest(stored)

    def confirm(self, field: str, stored: Value, question: str) -> None:
        """Ask before an unseen change is lost, where there is no keeping both."""
        if self.changed(field, stored) and self.existing != "replace":
            raise NeedsAnswer(question, "seen", self._having_seen({field: stored}))

    def confirm_choice(self, field: str, label: str, stored: str | int, typed: str | int | None) -> None:
        """The same for a field that holds one name, number or choice. None leaves it alone."""
        if typed not in (None, stored):
            now = f"It is now “{stored}”" if stored != "" else "It is now blank"
            self.confirm(field, stored, f"Someone changed {label} meanwhile. {now}. Change it all the same?")

    def reconciled(
        self, stored: Mapping[str, Value], typed: Mapping[str, Value | None], label: str = "", by: str = ""
    ) -> dict[str, Value]:
        """What to save of these texts and lists, of which None is left out. It may ask the player first."""
        kept = {field: value for field, value in typed.items() if value is not None}
        clashes = {}
        for field, value in kept.items():
            if self.existing == "replace" or not self.changed(field, stored[field]):
                continue
            if not self.changed(field, value):  # the form sent it back untouched
                kept[field] = stored[field]
            elif stored[field] and _written(stored[field]) != _written(value):
                clashes[field] = stored[field]
        if clashes and self.existing != "both":
            versions = (
                f"{by or 'Someone'} changed {label or f'the {field}'} meanwhile. It now reads: “{_written(now)}”\n\n"
                + (f"Yours reads: “{_written(kept[field])}”" if kept[field] else "Yours is blank.")
                for field, now in clashes.items()
            )
            raise ChangedMeanwhile("\n\n".join(versions), self._having_seen(clashes))
        return kept | {field: _together(now, kept[field]) for field, now in clashes.items()}

    def text(self, field: str, stored: str, typed: str, label: str, by: str = "") -> str:
        """`reconciled`, for a single text."""
        return str(self.reconciled({field: stored}, {field: typed}, label, by)[field])

    def _having_seen(self, stored: Mapping[str, Value]) -> str:
        shown = self.shown | {field: digest(value) for field, value in stored.items()}
        return ",".join(map(":".join, shown.items()))


def _together(stored: Value, typed: Value) -> Value:
    if isinstance(stored, str | int) or isinstance(typed, str | int):
        return both(str(stored), str(typed))
    held = set(map(fold, stored))
    return (*stored, *(item for item in typed if fold(item) not in held))
