"""Which moves name each picture, and whether the story still shows it."""

import re
from collections.abc import Sequence

from rfyd.campaign.story.journal import Journal
from rfyd.campaign.story.log import STANDING, Log
from rfyd.campaign.story.notebook.pages import Pages
from rfyd.wording.entries import shown

HASH = re.compile(r"(?<![0-9a-f])[0-9a-f]{64}(?![0-9a-f])")
TABLES = {
    "picture_uses": """
        CREATE TABLE picture_uses (hash TEXT NOT NULL, revision INTEGER NOT NULL, PRIMARY KEY (hash, revision))
        WITHOUT ROWID"""
}


def update(log: Log, moves: Sequence[int]) -> None:
    """A use stays when its move is undone. What stands is decided on asking, from these few moves alone."""
    for number in moves:
        events = log.one("SELECT events FROM log WHERE revision = ? AND instr(events, 'picture')", number) or ""
        uses = [(hash, number) for hash in HASH.findall(events)]
        log.connection.executemany("INSERT OR IGNORE INTO picture_uses VALUES (?,?)", uses)


def first_user(log: Log, hash: str) -> str | None:
    """The author of the first move that names the picture, or None if no move does."""
    query = "SELECT author FROM picture_uses JOIN log USING (revision) WHERE hash = ? ORDER BY revision LIMIT 1"
    author: str | None = log.one(query, hash)
    return author


def unused(log: Log) -> list[str]:
    """The stored pictures that no record names, not even one that is undone or that a merge only kept."""
    query = "SELECT hash FROM pictures WHERE hash NOT IN (SELECT hash FROM picture_uses)"
    if hashes := {hash for (hash,) in log.connection.execute(query)}:
        for (text,) in log.connection.execute("SELECT events || ' ' || said || ' ' || ifnull(original, '') FROM log"):
            hashes.difference_update(HASH.findall(text))
    return sorted(hashes)


def stands(log: Log, hash: str) -> bool:
    """Whether an entry as it now reads, a page or a sheet shows the picture."""
    query = f"""SELECT revision, ifnull(amends, revision) FROM picture_uses CROSS JOIN moves USING (revision)
        WHERE hash = ? AND +standing = {STANDING} ORDER BY revision DESC"""
    journal, pages, moves = Journal(log), Pages(log), log.connection.execute(query, (hash,)).fetchall()
    for move, entry in moves:
        for (id,) in log.connection.execute("SELECT page FROM page_events WHERE revision = ?", (move,)).fetchall():
            if (page := pages.get(id)) and (hash == page.picture or hash in HASH.findall(page.notes)):
                return True
        if log.stands(entry) and any(hash in HASH.findall(card.prose) for card in shown(journal.entry(entry))):
            return True
    return bool(moves) and hash in HASH.findall(repr(log.state().characters))
