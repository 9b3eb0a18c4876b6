"""The search index over entries and pages. It finds any part of a word, whatever the letter case or accents."""

import re
from collections.abc import Iterator, Sequence

from rfyd.campaign.story.journal import NEWEST, Journal
from rfyd.campaign.story.log import Log
from rfyd.engine.notebook import Page
from rfyd.names import searchable
from rfyd.wording.entries import plain, shown

# A row's id is an entry's number, or minus a page's. The index keeps no positions, which makes it a third the size:
# it finds the rows that have every trigram, and `instr` then checks those.
TABLES = {
    "search_trigrams": "CREATE VIRTUAL TABLE search_trigrams USING fts5vocab(search, instance)",
    "search": """CREATE VIRTUAL TABLE search
        USING fts5(text, tokenize = 'trigram case_sensitive 1', detail = none, columnsize = 0)""",
}
MAX_WORDS = 20
_MAX_TRIGRAMS = 30
_BATCH = 200
_TERM = re.compile(r"""["“”„]([^"“”„]*)["“”„]|(?<!\S)'([^']+)'(?!\S)|([^\s"“”„]+)""")


def alphabetical(name: str) -> str:
    """The key by which a list of pages is sorted: “The Quay” stands under Q."""
    return searchable(name).removeprefix("the ")


def terms_of(typed: str) -> list[str]:
    """What a search must find, all of it: each word, and each phrase in quotes."""
    terms = ("".join(parts).strip() for parts in _TERM.findall(searchable(typed)))
    return list(dict.fromkeys(filter(None, terms)))[:MAX_WORDS]


def update(log: Log, moves: Sequence[int]) -> None:
    """Index each of these entries as it now reads, and each that one of them amends."""
    journal, numbers = Journal(log), set(moves)
    numbers.update(log.one("SELECT amends FROM moves WHERE revision = ?", number) or number for number in moves)
    for number in sorted(numbers):
        _index(log, number, plain(shown(journal.entry(number))) if log.stands(number) else "")


def index_page(log: Log, number: int, page: Page | None) -> None:
    parts = (*page.names, page.caption, page.notes, *page.paths.values()) if page else ()
    _index(log, -number, "\n".join(parts))


def _index(log: Log, row: int, text: str) -> None:
    # Two spaces at the end make the last letters start a trigram too, so that a short word is found there.
    padded, old = f"{searchable(text)}  " if text else None, log.one("SELECT text FROM search WHERE rowid = ?", row)
    if old and old != padded:
        log.connection.execute("DELETE FROM search WHERE rowid = ?", (row,))
    if padded and old != padded:
        log.connection.execute("INSERT INTO search (rowid, text) VALUES (?, ?)", (row, padded))


def entry_numbers(log: Log, terms: Sequence[str], before: int = NEWEST) -> Iterator[int]:
    """The entries that hold every term, newest first."""
    while batch := _rows(log, terms, 1, before - 1, _BATCH):
        yield from batch
        before = batch[-1] if len(batch) == _BATCH else 0


def page_numbers(log: Log, terms: Sequence[str]) -> list[int]:
    """The pages that hold every term, oldest first."""
    return [-row for row in _rows(log, terms, -NEWEST, -1, -1)]


def _rows(log: Log, terms: Sequence[str], low: int, high: int, most: int) -> list[int]:
    if not terms or high < low or any(len(term) < 3 and not _starts_a_trigram(log, term) for term in terms):
        return []
    tests, values = ["instr(text, ?)"] * len(terms), list(terms)
    trigrams = sorted({term[at : at + 3] for term in terms for at in range(len(term) - 2)}, reverse=True)
    if trigrams:
        tests.append("search MATCH ?")
        values.append(" AND ".join('"' + each.replace('"', '""') + '"' for each in trigrams[:_MAX_TRIGRAMS]))
    query = (
        f"SELECT rowid FROM search WHERE {' AND '.join(tests)} AND rowid BETWEEN ? AND ? ORDER BY rowid DESC LIMIT ?"
    )
    return [row for (row,) in log.connection.execute(query, (*values, low, high, most))]


def _starts_a_trigram(log: Log, short: str) -> bool:
    """A word too short for the index is looked for row by row, but only if it is there at all."""
    return bool(log.one("SELECT 1 FROM search_trigrams WHERE term >= ? AND term <= ?", short, short + "\U0010ffff" * 2))
