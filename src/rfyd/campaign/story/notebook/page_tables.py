"""The derived tables that hold the pages, and how they follow the log."""

from collections.abc import Sequence
from secrets import token_hex

import msgspec

from rfyd.campaign.story.log import Log
from rfyd.campaign.story.notebook import search
from rfyd.campaign.story.notebook.pages import Pages, replayed
from rfyd.campaign.story.records import decode_events
from rfyd.engine.notebook import Page
from rfyd.names import fold
from rfyd.wording.mentions import claims_of

TABLES = {
    "pages": """
        CREATE TABLE pages (
            number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, name TEXT NOT NULL, kind TEXT NOT NULL,
            status TEXT NOT NULL, pinned INTEGER NOT NULL, inside TEXT NOT NULL, removed INTEGER NOT NULL,
            page TEXT NOT NULL
        );
        CREATE INDEX pages_by_kind ON pages (kind, removed);
        CREATE INDEX pages_inside ON pages (inside) WHERE inside != '';
        CREATE INDEX pinned_pages ON pages (number) WHERE pinned""",
    # Each page's name, aliases and former names. `key` is the folded form of `called`.
    "page_names": """
        CREATE TABLE page_names (
            key TEXT NOT NULL, page TEXT NOT NULL, called TEXT NOT NULL, is_alias INTEGER NOT NULL, until INTEGER,
            links INTEGER NOT NULL
        );
        CREATE INDEX by_key ON page_names (key, page);
        CREATE INDEX names_of_page ON page_names (page)""",
    "names_stamp": "CREATE TABLE names_stamp (stamp TEXT NOT NULL); INSERT INTO names_stamp VALUES ('')",
    # The standing events that made each page what it is: an undo replays the rest of them.
    "page_events": """
        CREATE TABLE page_events (
            page TEXT NOT NULL, revision INTEGER NOT NULL, place INTEGER NOT NULL, PRIMARY KEY (page, revision, place)
        ) WITHOUT ROWID;
        CREATE INDEX page_events_of_move ON page_events (revision)""",
}


def update(log: Log, moves: Sequence[int]) -> None:
    """Take back the moves that no longer stand, and then apply those that are new."""
    execute, pages = log.connection.execute, Pages(log)
    standing, spoiled = [], set[str]()
    for number in moves:
        touched = [page for (page,) in execute("SELECT page FROM page_events WHERE revision = ?", (number,))]
        if not log.stands(number):
            spoiled.update(touched)
            execute("DELETE FROM page_events WHERE revision = ?", (number,))
        elif not touched:
            standing.append(number)
    for id in spoiled:
        _store(log, id, replayed(log, id))
    changed, came_or_went = set(spoiled), set(spoiled)
    for number in standing:
        for place, event in enumerate(decode_events(log.one("SELECT events FROM log WHERE revision = ?", number))):
            for id in event.pages(pages):
                page = pages.get(id, removed=True) or Page(id)
                event.edit(page, number)
                execute("INSERT OR IGNORE INTO page_events VALUES (?,?,?)", (id, number, place))
                _store(log, id, page)
                changed.add(id)
                if page.removed:
                    came_or_went.add(id)
    # A path is searched only while both of its ends are in the notebook.
    ends = {end for id in came_or_went if (known := pages.get(id, removed=True)) for end in known.paths}
    for id in changed | ends:
        if kept := pages.get(id):
            kept.paths = {end: text for end, text in kept.paths.items() if pages.get(end)}
            search.index_page(log, pages.number_of(id), kept)


def _store(log: Log, id: str, page: Page | None) -> None:
    """Store the page. None deletes all of its rows, for when the move that made it was undone."""
    execute = log.connection.execute
    number, kind = execute("SELECT number, kind FROM pages WHERE id = ?", (id,)).fetchone() or (None, None)
    if number and (page is None or page.removed):
        search.index_page(log, number, None)
    if page is None:
        execute("DELETE FROM pages WHERE id = ?", (id,))
    else:
        row = (number, id, page.name, page.kind, page.status, page.pinned, page.inside, page.removed)
        execute("INSERT OR REPLACE INTO pages VALUES (?,?,?,?,?,?,?,?,?)", (*row, msgspec.json.encode(page).decode()))
    claims = claims_of(page) if page and not page.removed else ()
    names = [(fold(each.called), id, each.called, each.is_alias, each.until, each.links) for each in claims]
    if names != execute("SELECT * FROM page_names WHERE page = ? ORDER BY rowid", (id,)).fetchall() or (
        page and page.kind != kind
    ):
        execute("DELETE FROM page_names WHERE page = ?", (id,))
        log.connection.executemany("INSERT INTO page_names VALUES (?,?,?,?,?,?)", names)
        execute("UPDATE names_stamp SET stamp = ?", (token_hex(8),))
