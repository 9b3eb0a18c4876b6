"""What a merge brought, in words and as JSON."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from rfyd.engine import Entry, sentences
from rfyd.engine.clash import Clash
from rfyd.names import listing, plural, shorten, some_of
from rfyd.rules.editing.corrections import Forgotten
from rfyd.rules.heroes.creation import Joined
from rfyd.rules.merging.clashes import HOW_TO_SETTLE, clash_lines
from rfyd.rules.notebook.pages import PageChanged
from rfyd.rules.notebook.threads import ThreadNoted
from rfyd.rules.story.scenes import SceneOpened

# Ours is the `same` as theirs, is `ahead` of it, moves `forward` to it, or is `joined` with it.
Result: TypeAlias = Literal["same", "ahead", "forward", "joined"]


class Outcome(NamedTuple):
    """`withdrawn` names each entry that the other copy undid or deleted. `own` holds the ids of our records."""

    result: Result
    arrivals: Sequence[Entry] = ()
    withdrawn: Sequence[str] = ()
    edited: int = 0
    clashes: Sequence[tuple[int, Clash]] = ()  # each after its number for /adopt
    own: frozenset[str] = frozenset()
    preview: bool = False

    @property
    def changes_anything(self) -> bool:
        return self.result in ("forward", "joined")

    @property
    def headline(self) -> str:
        if self.result == "same":
            return "The two copies are the same, so there is nothing to bring in."
        if self.result == "ahead":
            return "This campaign already holds everything in that copy, so there is nothing to bring in."
        if not self.arrivals:
            return f"That copy {'has' if self.preview else 'had'} changes, but no new entry."
        authors = list(dict.fromkeys(entry.author for entry in self.arrivals))
        by = f" by {listing(author or 'the host' for author in authors)}" if any(authors) else ""
        return f"{plural(len(self.arrivals), 'entry', 'entries')}{by} {'will arrive' if self.preview else 'arrived'}."

    @property
    def details(self) -> list[str]:
        events = [event for entry in self.arrivals for event in entry.events]
        parts = {
            "Scenes": [shorten(each.card().title, 60) for each in events if isinstance(each, SceneOpened)],
            "New in the party": [each.name for each in events if isinstance(each, Joined)],
            "New pages": [each.name for each in events if isinstance(each, PageChanged) and each.new],
            "New threads": [each.name for each in events if isinstance(each, ThreadNoted) and each.change == "new"],
            "Rewritten there": [plural(self.edited, "entry", "entries")] if self.edited else [],
            "Withdrawn there": [*self.withdrawn, *(each.name for each in events if isinstance(each, Forgotten))],
        }
        return [sentences([f"{label}: {some_of(names)}"]) for label, names in parts.items() if names]

    def _difference(self, clash: Clash) -> dict[str, Any]:
        ours, theirs = (clash.stands, clash.other) if clash.stands.record in self.own else (clash.other, clash.stands)
        return {"who": clash.who, "what": clash.what, "ours": ours.value, "theirs": theirs.value, "text": clash.line}

    def as_json(self) -> dict[str, Any]:
        lines = [self.headline, *self.details]
        if self.clashes:
            lines += clash_lines(self.clashes)
            if not self.preview:
                lines.append(HOW_TO_SETTLE)
        return {
            "ok": True,
            "result": self.result,
            "added": len(self.arrivals),
            "removed": len(self.withdrawn),
            "differences": [self._difference(clash) for _, clash in self.clashes],
            "text": "\n".join(lines),
        }
