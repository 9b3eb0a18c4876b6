"""Who undid whose move. What a player undoes stays private, and they are told when a friend takes their words away."""

from dataclasses import replace
from typing import Literal, NamedTuple

from rfyd.campaign.story.records import decode_events
from rfyd.campaign.story.view import View
from rfyd.engine import Entry
from rfyd.names import fold
from rfyd.rules.editing.edits import EntryEdited, edits_of, prose_of, words_of

NEWS_LASTS = 20  # revisions, or until the player's own next move if that is later
LOOK_BACK = 1_000  # revisions

_LAST_PLAYED = "SELECT author, max(revision) FROM log WHERE revision > ? GROUP BY author"
# The recent records that undo, redo or amend a move, each beside that move.
_CHANGES = """
FROM log LEFT JOIN moves USING (revision) CROSS JOIN log changed ON changed.revision = ifnull(amends, log.target)
WHERE log.revision > ?"""
_RECENT = f"SELECT log.revision, log.author, log.kind, changed.revision, changed.author {_CHANGES} ORDER BY 1 DESC"
_CHANGED_BY_OTHERS = f"SELECT DISTINCT changed.author {_CHANGES} AND log.author != changed.author"


class Loss(NamedTuple):
    """Words of a player's that someone else removed or replaced."""

    revision: int  # of the undo or the edit
    by: str
    entry: int
    text: str
    how: Literal["undid", "deleted", "rewrote"]
    now: str = ""  # the words that stand in their place


def is_anothers_to_redo(view: View, entry: Entry, player: str) -> bool:
    """Whether the player neither made this undone move nor undid it."""
    query = "SELECT author FROM log WHERE kind = 'undo' AND target = ? AND revision > ? ORDER BY revision DESC LIMIT 1"
    return fold(player) not in (fold(entry.author), fold(view.log.one(query, entry.number, entry.number) or ""))


def losses(view: View, player: str, after: int = 0) -> list[Loss]:
    """What others have lately undone, deleted or rewritten of this player's words, and is still gone. Newest first."""
    found: dict[int, Loss | None] = {}
    after = max(after, view.revision - LOOK_BACK)
    if all(fold(author) != fold(player) for (author,) in view.log.rows(_CHANGED_BY_OTHERS, after)):
        return []  # the usual case, which every player's page asks about after every move
    played = max(
        (last for author, last in view.log.rows(_LAST_PLAYED, after) if fold(author) == fold(player)), default=0
    )
    after = max(after, min(played, view.revision - NEWS_LASTS))
    for revision, author, kind, number, writer in view.log.rows(_RECENT, after):
        if fold(writer) != fold(player) or number in found:
            continue
        entry = view.journal.move(number)
        if kind != "move" or any(edit.number == revision for edit in edits_of(entry)):
            by_another = fold(author) != fold(player) and kind != "redo"
            found[number] = _loss(view, revision, author, entry, kind == "move") if by_another else None
    return [loss for loss in found.values() if loss]


def _loss(view: View, revision: int, by: str, entry: Entry, edited: bool) -> Loss | None:
    first = replace(
        entry, events=decode_events(view.log.one("SELECT events FROM log WHERE revision = ?", entry.number))
    )
    own_edits = (later.events[0] for later in entry.amendments if fold(later.author) == fold(entry.author))
    versions = [
        words_of(first) if edited else prose_of(first),
        *(event.text for event in own_edits if isinstance(event, EntryEdited)),
    ]
    text, now = next(filter(None, reversed(versions)), ""), words_of(entry) or ""
    if not text or (edited and text == now):
        return None
    return Loss(revision, by, entry.number, text, ("rewrote" if now else "deleted") if edited else "undid", now)
