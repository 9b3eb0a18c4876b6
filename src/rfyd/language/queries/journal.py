"""Queries about what was written and said."""

import re
from itertools import islice
from typing import Annotated

from rfyd.campaign.ledger import Ledger, Reply
from rfyd.campaign.state_json import entry_json
from rfyd.campaign.story.journal import NEWEST
from rfyd.campaign.story.lookups import entries_with, pages_with
from rfyd.engine import WORD, Entry, Syntax
from rfyd.errors import NotAllowed
from rfyd.language.queries.base import Query, text_reply
from rfyd.names import listing
from rfyd.rules.editing.edits import editors_of
from rfyd.wording.entries import plain, shown, signature

MAX_SHOWN = 1_000
MAX_FOUND = 20
_BEFORE = re.compile(r"\s+before=(\d{1,9})$", re.IGNORECASE)


def _checked(last: int) -> int:
    if not 1 <= last <= MAX_SHOWN:
        raise NotAllowed(f"Ask for 1 to {MAX_SHOWN:,} at a time.", shell="`rfyd export` gives the whole story.")
    return last


def numbered(entry: Entry) -> str:
    author = f" {signed}:" if (signed := signature(entry.author, editors_of(entry))) else ""
    return f"[{entry.number}]{author} {plain(shown(entry))}".replace("\n", "\n    ")


def _listed(entries: list[Entry], if_none: str, *last_words: str) -> Reply:
    return text_reply([*map(numbered, entries), *last_words], if_none) | {"entries": list(map(entry_json, entries))}


class Journal(Query, frozen=True, tag="journal", chapter="Looking things up"):
    """Show the last entries, with the numbers that /edit, /delete and /overrule take. before= pages back.

    /journal
    /journal 30 before=120
    """

    last: Annotated[int, WORD] = 10
    before: int | None = None

    def answer(self, ledger: Ledger) -> Reply:
        with ledger.view() as view:
            entries = view.journal.page(_checked(self.last), NEWEST if self.before is None else self.before)
        return _listed(entries, "The journal is empty." if self.before is None else "There is nothing before that.")


class Search(Query, frozen=True, tag="search", chapter="Looking things up"):
    """Find the pages and the newest entries that hold all of these words. "Quotes" hold a phrase; before= pages back.

    /search ferry rain
    /search ferry before=120
    """

    verbatim = True
    words: Annotated[str, Syntax("text")]

    def answer(self, ledger: Ledger) -> Reply:
        paging = _BEFORE.search(self.words)
        words = self.words[: paging.start()] if paging else self.words
        with ledger.view() as view:
            found = list(islice(entries_with(view, words, int(paging[1]) if paging else NEWEST), MAX_FOUND + 1))
            pages = [] if paging else [f"{page.name} ({page.kind})" for page in pages_with(view, words)]
        newest = found[:MAX_FOUND][::-1]
        more = [f"For older ones: /search {words} before={newest[0].number}"] if len(found) > MAX_FOUND else []
        if pages:
            rest = [f"{len(pages) - MAX_FOUND} more"] if len(pages) > MAX_FOUND else []
            more.append(f"Pages, for /look: {listing(pages[:MAX_FOUND] + rest)}")
        return _listed(newest, "No entry holds those words.", *more)


class Talk(Query, frozen=True, tag="talk", chapter="At the table"):
    """Show the recent table talk. /say adds to it.

    /talk
    """

    last: Annotated[int, WORD] = 20

    def answer(self, ledger: Ledger) -> Reply:
        with ledger.view() as view:
            talk = view.log.talk(_checked(self.last))
        return text_reply(
            (f"{each.author or 'The host'}: {each.said}" for each in talk), "Nobody has said anything yet."
        )
