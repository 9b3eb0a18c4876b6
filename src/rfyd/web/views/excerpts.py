"""A few words of a long text, around what was looked for."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from markupsafe import Markup

from rfyd.engine import MAX_ENTRY, Card, Entry
from rfyd.names import searchable
from rfyd.wording.entries import shown
from rfyd.wording.mentions import NOW, Names
from rfyd.wording.plain_words import plain_words, without_marks

BEFORE, LENGTH = 60, 170  # characters


def readable_cards(entry: Entry, longest: int = MAX_ENTRY) -> list[Card]:
    return without_marks(entry, shown(entry), longest)


def entry_words(entry: Entry) -> str:
    return " ".join(part for card in readable_cards(entry) for part in (card.line, plain_words(card.prose)) if part)


@lru_cache(maxsize=4096)
def _as_searched(character: str) -> str:
    return searchable(character) if character != " " else " "


def around_terms(text: str, terms: Sequence[str]) -> Markup:
    """A search's terms are marked as they are written here, whatever their letter case or accents."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    letters = list(map(_as_searched, text))
    origins = [at for at, searched in enumerate(letters) for _ in searched]  # one letter can become two, or none
    pattern = "|".join(map(re.escape, sorted(terms, key=len, reverse=True)))
    found = re.finditer(pattern, "".join(letters)) if terms else ()
    return _around(text, ((origins[each.start()], origins[each.end() - 1] + 1) for each in found))


def around_mention(text: str, page: str, names: Names, entry: int = NOW) -> Markup:
    mentions = (each for each in names.mentions(text, entry) if any(target.id == page for target in each.pages))
    return _around(text, ((each.start, each.end) for each in mentions))


def _around(text: str, spans: Iterable[tuple[int, int]]) -> Markup:
    """From a little before the first span, in whole words."""
    spans = iter(spans)
    span = next(spans, None)
    start = max(0, span[0] - BEFORE) if span else 0
    if span and start:
        start = text.find(" ", start, span[0]) + 1 or start
    end = max(start + LENGTH, span[1] if span else 0)
    if end < len(text) and (space := text.rfind(" ", span[1] if span else 0, end)) > 0:
        end = space
    parts, done = ["…" if start else ""], start
    while span and span[1] <= end:
        parts += [text[done : span[0]], Markup("<mark>{}</mark>").format(text[max(done, span[0]) : span[1]])]
        done, span = span[1], next(spans, None)
    return Markup().join([*parts, text[done:end], "…" if end < len(text) else ""])
