"""Bringing another copy's play into a campaign. Words are merged, and mechanics are not.

If one copy holds all of the other's records, it is the result. Otherwise ours stays the main line, and theirs is added
to it as a passage. docs/merging.md says what a player sees, and docs/storage.md how it is stored.
"""

from contextlib import ExitStack, closing
from typing import Any, NamedTuple

from msgspec.structs import replace

from rfyd.campaign.copies import from_archive
from rfyd.campaign.copies.from_archive import Archive
from rfyd.campaign.copies.merging.history import History, Result
from rfyd.campaign.copies.merging.join import Join
from rfyd.campaign.file import creating
from rfyd.campaign.ledger import Ledger
from rfyd.campaign.story import derived
from rfyd.campaign.story.view import View
from rfyd.errors import NotAllowed
from rfyd.names import plural
from rfyd.rules.merging.sheet_differences import Difference, differences
from rfyd.sqlite import connections


class Outcome(NamedTuple):
    result: Result
    added: int = 0  # entries
    differences: tuple[Difference, ...] = ()
    preview: bool = False

    @property
    def changes_anything(self) -> bool:
        return self.result in ("forward", "joined")

    @property
    def headline(self) -> str:
        entries = plural(self.added, "entry", "entries")
        if self.result == "same":
            return "The two copies are the same, so there is nothing to bring in."
        if self.result == "ahead":
            return "This campaign already holds everything in that copy, so there is nothing to bring in."
        if self.result == "forward":
            moves = "would move" if self.preview else "moved"
            return f"That copy holds everything in this one. The campaign {moves} forward to it, with {entries} more."
        added = "would be added" if self.preview else "was added" if self.added == 1 else "were added"
        return f"Both copies have been played on. {entries.capitalize()} of theirs {added} to the journal."

    @property
    def about_differences(self) -> str:
        if self.result == "forward":
            return "Your sheets follow that copy. These are the changes:"
        return "Your sheets stay as they are. You can take any of these from the other copy:"

    def as_json(self) -> dict[str, Any]:
        listed = [f"  {number}. {each.line}" for number, each in enumerate(self.differences, 1)]
        lines = [self.headline, *([self.about_differences, *listed] if listed else [])]
        if self.result == "joined" and not self.preview:
            adopting = "/adopt 1 takes the first, and /adopt all takes them all. " if listed else ""
            lines.append(f"{adopting}/undo takes the join back.")
        found = [each.as_json() for each in self.differences]
        return {"ok": True, "result": self.result, "added": self.added, "differences": found, "text": "\n".join(lines)}


def merge(ledger: Ledger, archive: Archive, *, preview: bool = False, author: str = "") -> Outcome:
    """All or nothing, and after a backup. A preview does the same work on a private copy."""
    theirs = History(archive.records)
    with ExitStack() as stack:
        with ledger.view() as view:
            _check_origin(ledger.name, view, archive)
            ours = History(list(view.log.records()))
            if not (nothing := Outcome(ours.compared_to(theirs), preview=preview)).changes_anything:
                return nothing
            if preview:
                copy = stack.enter_context(closing(connections.private_copy(view.log.connection)))
        if preview:
            copy.execute("BEGIN")
            return _merge_into(View(copy), archive, ours, theirs, author)._replace(preview=True)
    with ledger.writing() as view:
        if view.log.ids() != ours.ids:  # someone has played meanwhile
            _check_origin(ledger.name, view, archive)
            ours = History(list(view.log.records()))
        ledger.backups.make("merge")
        return _merge_into(view, archive, ours, theirs, author)


def _check_origin(name: str, view: View, archive: Archive) -> None:
    if archive.meta["origin"] != view.log.meta()["origin"]:
        held = f", “{archive.name}”," if archive.name.strip() and archive.name != name else ""
        raise NotAllowed(
            f"{archive.called} holds another campaign{held} and is no copy of “{name}”. Nothing was changed. "
            "Restore it to play it by itself."
        )


def _merge_into(view: View, archive: Archive, ours: History, theirs: History, author: str) -> Outcome:
    if (result := ours.compared_to(theirs)) in ("same", "ahead"):
        return Outcome(result)
    from_archive.add_pictures(view.log, archive)
    if result == "forward":
        seen = ours.shared_start(theirs)
        found = _move_forward(view, archive, ours, seen)
        added = theirs.count_shown(theirs.entries.keys() - ours.entries.keys())
    else:
        seen = view.revision
        found = _join(view, archive, ours, theirs, author)
        added = theirs.count_shown(ours.new_entries(theirs))
    view.log.note_arrival(seen)
    return Outcome(result, added, tuple(found))


def _move_forward(view: View, archive: Archive, ours: History, shared: int) -> list[Difference]:
    """Our log becomes theirs. Whatever we played since the two parted is in one of their joins."""
    log, before = view.log, view.state
    if parted := shared < view.revision:
        log.connection.execute("DELETE FROM log WHERE revision > ?", (shared,))
        derived.rebuild(log.connection)
    start = log.state()
    # A request that we answered must not be played again if it is sent again. Theirs mean nothing here.
    records = (
        replace(record, request=own and own.request, reply=own and own.reply)
        for record in archive.records[shared:]
        for own in [ours.held.pop(record.id, None)]
    )
    from_archive.extend(log, records, archive.called)
    return differences(start, before, log.state()) if parted else []


def _join(view: View, archive: Archive, ours: History, theirs: History, author: str) -> list[Difference]:
    """Their log is replayed into a scratch database, which checks it, and is copied on the way to serve as the base."""
    fork = ours.news(theirs)[0].revision - 1
    with closing(connections.temporary()) as other, ExitStack() as stack:
        log = creating.begin_empty(other)
        from_archive.begin(log, archive._replace(pictures=()))
        from_archive.extend(log, archive.records[:fork], archive.called)
        derived.catch_up(log, but=derived.SEARCH)
        other.execute("COMMIT")
        base = stack.enter_context(closing(connections.private_copy(other)))
        other.execute("BEGIN")
        from_archive.extend(log, archive.records[fork:], archive.called)
        derived.catch_up(log, but=derived.SEARCH)
        return Join(View(base), view, View(other), ours, theirs).write(author)
