"""The derived table of what players wrote on pages, threads, sheets and the world, and of what they since withdrew.

Such a text is quoted by the entry that wrote it. Once a later move replaces it, that entry reads without it.
"""

from collections.abc import Sequence

from rfyd.campaign.story.log import Log
from rfyd.campaign.story.notebook import search
from rfyd.campaign.story.records import decode_events
from rfyd.engine import EVERY_PART, Event, Written

TABLES = {
    "written": """
        CREATE TABLE written (
            owner TEXT NOT NULL, part TEXT NOT NULL, revision INTEGER NOT NULL, place INTEGER NOT NULL,
            text TEXT NOT NULL, withdrawn_by INTEGER
        );
        CREATE INDEX written_on ON written (owner, part, revision) WHERE withdrawn_by IS NULL;
        CREATE INDEX written_by_move ON written (revision);
        CREATE INDEX withdrawals ON written (withdrawn_by) WHERE withdrawn_by IS NOT NULL"""
}


def update(log: Log, moves: Sequence[int]) -> None:
    """Moves are undone newest first, so taking back a move's own rows and withdrawals is enough."""
    execute, reworded = log.connection.execute, set[int]()
    for number in moves:
        reworded |= _withdrawn_by(log, number)
        execute("UPDATE written SET withdrawn_by = NULL WHERE withdrawn_by = ?", (number,))
        execute("DELETE FROM written WHERE revision = ?", (number,))
    for number in filter(log.stands, moves):
        author, events = execute("SELECT author, events FROM log WHERE revision = ?", (number,)).fetchone()
        for place, event in enumerate(decode_events(events)):
            if type(event).writes is not Event.writes:
                rows = execute("SELECT page FROM page_events WHERE revision = ? AND place = ?", (number, place))
                for each in event.writes([page for (page,) in rows], author):
                    _note(log, number, place, each)
                reworded |= _withdrawn_by(log, number)
    search.update(log, sorted(reworded))


def _withdrawn_by(log: Log, move: int) -> set[int]:
    return {
        entry for (entry,) in log.connection.execute("SELECT revision FROM written WHERE withdrawn_by = ?", (move,))
    }


def _note(log: Log, move: int, place: int, written: Written) -> None:
    execute, (owner, part, text, replaces) = log.connection.execute, written
    if replaces:  # words that the new text still holds are not withdrawn
        replaced = "withdrawn_by IS NULL AND owner = :owner AND :part IN (part, :every) AND NOT instr(:text, text)"
        values = {"owner": owner, "part": part, "every": EVERY_PART, "text": text, "move": move}
        quoted = f"SELECT 1 FROM written WHERE {replaced} AND instr(text, quote.text) AND NOT instr(:text, quote.text)"
        quotes = f"withdrawn_by IS NULL AND owner = '' AND EXISTS ({quoted})"
        execute(f"UPDATE written AS quote SET withdrawn_by = :move WHERE {quotes}", values)
        execute(f"UPDATE written SET withdrawn_by = :move WHERE {replaced}", values)
    if text:
        execute("INSERT INTO written VALUES (?,?,?,?,?,NULL)", (owner, part, move, place, text))
