"""Looking pages up, within one transaction."""

from collections.abc import Iterable
from typing import Any

import msgspec

from rfyd.campaign.story.journal import WITHDRAWN, without_withdrawn
from rfyd.campaign.story.log import Log
from rfyd.campaign.story.records import decode_events
from rfyd.engine import Event
from rfyd.engine.notebook import EVERY_KIND, PAGE_KINDS, AnyKind, Group, Page, PageTitle, page_ids
from rfyd.errors import Ambiguous
from rfyd.names import fold, listing, matches, pick, searchable, shorten
from rfyd.wording.mentions import NOW, Claim, Names, Target

CACHED_NOTEBOOKS = 4
MAX_ALIKE = 20

_TITLE = "pages.id, {name}, kind, status, pinned, inside"
_NAMED = "FROM page_names JOIN pages ON pages.id = page_names.page"
_decode = msgspec.json.Decoder(Page).decode
_names_by_stamp: dict[str, Names] = {}


class Pages:
    """The notebook. A page that was removed is never given, though its id stays taken."""

    def __init__(self, log: Log) -> None:
        self._log = log

    def _rows(self, query: str, *values: object) -> list[Any]:
        return self._log.connection.execute(query, values).fetchall()

    def _titles(self, where: str, *values: object) -> list[PageTitle]:
        query = f"SELECT {_TITLE.format(name='name')} FROM pages WHERE NOT removed AND {where} ORDER BY number"
        return [PageTitle(*row) for row in self._rows(query, *values)]

    def get(self, id: str, *, removed: bool = False) -> Page | None:
        stored = self._log.one("SELECT page FROM pages WHERE id = ? AND removed <= ?", id, removed)
        return _decode(stored) if stored else None

    def number_of(self, id: str) -> int:
        """Its place in the order in which the pages were made."""
        return int(self._log.one("SELECT number FROM pages WHERE id = ?", id))

    def at(self, number: int) -> Page:
        return _decode(self._log.one("SELECT page FROM pages WHERE number = ?", number))

    def all(self, *kinds: AnyKind) -> list[Page]:
        """Oldest first. With no kinds, every page but those of characters and threads."""
        query = f"SELECT page FROM pages WHERE NOT removed AND kind IN {_listed(kinds)} ORDER BY number"
        return [_decode(stored) for (stored,) in self._rows(query)]

    def as_of(self, entry: int) -> list[Page]:
        """Every page, those of characters and threads too, as this entry left it, less what was withdrawn since."""
        withdrawn = "SELECT revision FROM written WHERE withdrawn_by > ?"
        query = f"SELECT page FROM page_events WHERE revision > ? OR revision IN ({withdrawn})"
        later = {id for (id,) in self._rows(query, entry, entry)}
        rows = self._rows("SELECT id, page FROM pages ORDER BY number")
        pages = (
            replayed(self._log, id, entry, as_read=True) if id in later else _decode(stored) for id, stored in rows
        )
        return [page for page in pages if page and not page.removed]

    def titles(self, *kinds: AnyKind) -> list[PageTitle]:
        """Like `all`, and quicker."""
        return self._titles(f"kind IN {_listed(kinds)}")

    def pinned(self) -> list[PageTitle]:
        return self._titles("pinned")

    def some(self, kind: AnyKind, start: float, most: int) -> list[PageTitle]:
        first = int(start * (self._log.one("SELECT max(number) FROM pages") or 0)) + 1
        columns = _TITLE.format(name="name")
        query = f"SELECT {columns} FROM pages WHERE kind = ? AND removed = 0 AND status = 'active' AND number >= ?"
        rows = (
            row for number in (first, 0) for row in self._rows(f"{query} ORDER BY number LIMIT ?", kind, number, most)
        )
        return [PageTitle(*row) for row in dict.fromkeys(rows)][:most]

    def inside(self, id: str) -> list[PageTitle]:
        return self._titles("inside != '' AND inside = ?", id)

    def put_on(self, id: str) -> list[Page]:
        """The pages that have a pin on this one's picture."""
        query = "SELECT page FROM pages WHERE NOT removed AND instr(page, ?) ORDER BY number"
        return [page for (stored,) in self._rows(query, f'"{id}":[') if id in (page := _decode(stored)).spots]

    def history(self, kind: AnyKind) -> list[tuple[Event, ...]]:
        """The events of each entry that changed a page of this kind, even a page since removed, oldest first."""
        entries = "SELECT revision FROM pages JOIN page_events ON page_events.page = pages.id WHERE kind = ?"
        query = f"SELECT events FROM log WHERE revision IN ({entries}) ORDER BY revision"
        return [decode_events(stored) for (stored,) in self._rows(query, kind)]

    def count(self, *kinds: AnyKind) -> int:
        return int(self._log.one(f"SELECT count(*) FROM pages WHERE removed = 0 AND kind IN {_listed(kinds)}"))

    def entries_about(self, id: str) -> list[int]:
        """The numbers of the entries that made or changed the page, or took the party there."""
        return [n for (n,) in self._rows("SELECT DISTINCT revision FROM page_events WHERE page = ? ORDER BY 1", id)]

    def _called(self, name: str) -> list[tuple[int, Page]]:
        """The pages that answer to just this, best first: by name (0), by alias (1), and by a former name (2)."""
        rank = "is_alias + 2 * (until NOTNULL)"
        query = f"SELECT {rank}, pages.page {_NAMED} WHERE key = ? ORDER BY 1, kind IN ('character', 'thread'), number"
        return [(how, _decode(stored)) for how, stored in self._rows(query, fold(name))]

    def named(self, name: str, group: Group = "page") -> Page | None:
        return next((page for how, page in self._called(name) if how == 0 and page.group == group), None)

    def known_as(self, name: str) -> Page | None:
        return next((page for how, page in self._called(name) if how < 2), None)

    def ever_known_as(self, name: str) -> Page | None:
        return next((page for _, page in self._called(name)), None)

    def find(self, typed: str, what: str = "page", *kinds: AnyKind) -> Page:
        kinds = kinds or EVERY_KIND
        if not (found := [(how, page) for how, page in self._called(typed) if page.kind in kinds]):
            return self.find(self._name_meant(typed, what, kinds), what, *kinds)
        best = {page.id: page for how, page in found if how == found[0][0]}
        if found[0][0] and len(best) > 1:
            names = listing((page.name for page in best.values()), "or")
            raise Ambiguous(f"“{shorten(typed)}” could be {names}. Give the page's own name.")
        return min(best.values(), key=lambda page: kinds.index(page.kind))

    def _name_meant(self, typed: str, what: str, kinds: tuple[AnyKind, ...]) -> str:
        """The page that these words would link to, or else the one whose name holds them."""
        if len(linked := [page for page in self.names().pages(typed) if page.kind in kinds]) == 1:
            return linked[0].name
        known = {fold(title.name): title.name for title in self.titles(*kinds)}.values()
        plain = [] if matches(typed, known) else matches(searchable(typed), map(searchable, known))
        return (
            next(name for name in known if searchable(name) == plain[0])
            if len(plain) == 1
            else pick(what, typed, known)
        )

    def names_holding(self, name: str) -> list[str]:
        """The longer names of pages that have this one among their words."""
        found = self._names_where("instr(' ' || key || ' ', ?) AND until ISNULL", f" {fold(name)} ")
        return [title.name for title in found if title.kind != "thread" and fold(title.name) != fold(name)]

    def named_in(self, line: str) -> list[PageTitle]:
        """The names that a play line may mean, whole or in part, so that the parser need not read them all."""
        words = dict.fromkeys(word.strip('"“”,:') for word in fold(line[:1_000]).replace("=", " ").split()[1:8])
        found = self._names_where("instr(?, key)", fold(line[:5_000]), most=-1)
        for word in words:
            if not any(word in fold(title.name) for title in found):
                found += self._names_where("instr(key, ?) AND until ISNULL", word)
        return list(dict.fromkeys(found))

    def _names_where(self, test: str, value: str, most: int = MAX_ALIKE) -> list[PageTitle]:
        """Titles under whichever name or alias passed the test."""
        passed = f"SELECT rowid FROM page_names INDEXED BY by_key WHERE {test}"
        query = f"SELECT {_TITLE.format(name='called')} {_NAMED} WHERE page_names.rowid IN ({passed} LIMIT ?)"
        return [PageTitle(*row) for row in self._rows(query, value, most)]

    def names(self) -> Names:
        """For finding mentions. It is built once for each state of the names, and can outlive the transaction."""
        stamp = self._log.one("SELECT stamp FROM names_stamp")
        if (names := _names_by_stamp.get(stamp)) is None:
            order = "ORDER BY kind IN ('character', 'thread'), number"
            rows = self._rows(f"SELECT called, is_alias, until, links, pages.id, name, kind {_NAMED} {order}")
            claims = (Claim(called, alias, until, Target(*page), links) for called, alias, until, links, *page in rows)
            names = Names(claims, stamp)
            if len(_names_by_stamp) >= CACHED_NOTEBOOKS:
                _names_by_stamp.clear()
            _names_by_stamp[stamp] = names
        return names

    def new_id(self, name: str, group: Group = "page") -> str:
        return next(id for id in page_ids(name, group) if not self._log.one("SELECT 1 FROM pages WHERE id = ?", id))

    def has_picture(self, picture: str) -> bool:
        return bool(self._log.one("SELECT 1 FROM pictures WHERE hash = ?", picture))


def replayed(log: Log, id: str, until: int = NOW, *, as_read: bool = False) -> Page | None:
    """The page as its standing events up to an entry make it, or None if it has none."""
    query = f"""SELECT revision, place, events, {WITHDRAWN if as_read else "NULL"}
        FROM page_events JOIN log USING (revision) WHERE page = ? AND revision <= ? ORDER BY revision, place"""
    page = None
    for entry, place, events, withdrawn in log.connection.execute(query, (id, until)).fetchall():
        page = page or Page(id)
        without_withdrawn(events, withdrawn)[place].edit(page, entry)
    return page


def _listed(kinds: Iterable[AnyKind]) -> str:
    """An SQL list. Only the known kinds can get into it."""
    return f"({', '.join(repr(kind) for kind in EVERY_KIND if kind in (kinds or PAGE_KINDS))})"
