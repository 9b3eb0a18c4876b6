"""Writing notes on a page or a thread, in such a way that nobody's words are replaced unseen."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, Self

from msgspec.structs import replace

from rfyd.engine import MAX_ENTRY, Move, NewProse, Prose, sentences
from rfyd.engine.notebook import with_note
from rfyd.engine.state import numbered
from rfyd.errors import NotAllowed, WouldReplace
from rfyd.rules.overwrite_guard import NOTHING, Guard, Seen, Value


class NotesChange(NamedTuple):
    """`notes` take the place of the old ones, unless they are None. Then `note` is added as a line."""

    notes: str | None
    note: str


class Noted(Move, frozen=True, kw_only=True):
    """The options that pages and threads share."""

    notes: NewProse = None
    note: Prose = ""
    rename: str = ""
    seen: Seen = ()
    existing: Literal["add", "both", "replace"] | None = None

    @property
    def guard(self) -> Guard:
        return Guard(self.seen, self.existing)

    @property
    def meant_as_new(self) -> bool:
        return NOTHING in self.seen

    def guarded(self, **stored: Value) -> Self:
        """This move, once unseen changes to these texts and lists are settled."""
        return replace(self, **self.guard.reconciled(stored, {field: getattr(self, field) for field in stored}))

    def second_name(self, what: str, name: str, taken: Iterable[str]) -> str:
        """Where something meant as new has an old name: a free name for it, or blank to write on the old one."""
        if not self.meant_as_new:
            return ""
        free = numbered(name, list(taken))
        if self.existing is None:
            choices = {"add": "Add to it", "both": f"Keep both, as {free}"}
            raise WouldReplace(sentences([f"There is already a {what} called {name}"]), choices)
        return free if self.existing == "both" else ""

    def notes_change(self, old: str) -> NotesChange:
        change = NotesChange(None if self.notes == old else self.notes, self.note)
        if change.notes is not None and old and self.meant_as_new and self.existing != "replace":
            change = NotesChange(None, with_note(change.notes, change.note))
        length = len(with_note(old if change.notes is None else change.notes, change.note))
        if length > max(MAX_ENTRY, len(old)):  # a merge keeps both sides' notes, however long
            raise NotAllowed(f"Notes hold at most {MAX_ENTRY:,} characters.")
        return change
