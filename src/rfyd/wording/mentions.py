"""Finding the pages that a text names: by a whole name or alias in any letter case, or as `[[Name|label]]`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from rfyd.engine.notebook import AnyKind, Page
from rfyd.names import fold

NOW = 2**31 - 1  # later than any entry
# The play screen reads the same entries again after every move.
TEXTS_REMEMBERED, LONGEST_REMEMBERED = 1_000, 5_000

# These scripts put no space after a name, so each of their characters counts as a word.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"([{_UNSPACED}]|(?:[^\W_{_UNSPACED}]++|[\u0300-\u036f])++)")
_ASCII_WORD = re.compile("([A-Za-z0-9]+)")  # the same words in such a text, found sooner
# A link; or else code, an address or a picture, which hold no mentions.
_MARKED = re.compile(
    r"\[\[([^\[\]|\n]{1,200})(?:\|([^\[\]\n]{0,1000}))?\]\]|`[^`\n]+`|\b(?:https?://|mailto:|picture:)[^\s)]+"
)


class Target(NamedTuple):
    id: str
    name: str
    kind: AnyKind


class Claim(NamedTuple):
    """A page answers to `called`. A former name has the number of the entry that ended it in `until`."""

    called: str
    is_alias: bool
    until: int | None
    page: Target


class Mention(NamedTuple):
    """`text[start:end]` reads as `label` and stands for `name`. Only an explicit link can have no `pages`."""

    start: int
    end: int
    label: str
    name: str
    pages: tuple[Target, ...]
    explicit: bool


def claims_of(page: Page) -> Iterator[Claim]:
    target = Target(page.id, page.name, page.kind)
    yield Claim(page.name, False, None, target)
    yield from (Claim(alias, True, None, target) for alias in page.aliases)
    yield from (Claim(name, False, until, target) for name, until in page.former_names.items())


def core(name: str) -> str:
    """A name without the marks around it, folded: a thread's question mark need not be typed."""
    words = list(_WORD.finditer(name))
    return fold(name[words[0].start() : words[-1].end()] if words else name)


class Names:
    """Every name in a notebook. `stamp` differs whenever they do, so what is drawn with them can be cached by it."""

    def __init__(self, claims: Iterable[Claim] = (), stamp: str = "") -> None:
        self.stamp = stamp
        self._claims: dict[str, list[Claim]] = defaultdict(list)
        lengths = defaultdict(set)
        for claim in claims:
            self._claims[core(claim.called)].append(claim)
            if words := _WORD.findall(claim.called):
                lengths[fold(words[0])].add(len(words))
        self._lengths = {first: sorted(counts, reverse=True) for first, counts in lengths.items()}
        self._remembered = lru_cache(TEXTS_REMEMBERED)(lambda text, entry: tuple(self._find(text, entry)))

    def pages(self, name: str, entry: int = NOW) -> tuple[Target, ...]:
        """Who bore this name when the entry was written; or else who bears it now; or else who bore it last."""
        return self._bearers(self._claims.get(core(name), []), entry)

    @staticmethod
    def _bearers(claims: list[Claim], entry: int) -> tuple[Target, ...]:
        if len(claims) == 1:
            return (claims[0].page,)

        def rank(claim: Claim) -> tuple[int, int]:
            if claim.until is None:
                return 1, claim.is_alias
            return (0, claim.until) if claim.until > entry else (2, -claim.until)

        best = min(map(rank, claims), default=None)
        return tuple(dict.fromkeys(claim.page for claim in claims if rank(claim) == best))

    def mentions(self, text: str, entry: int = NOW) -> Iterator[Mention]:
        """In order, and never overlapping. Of “Captain Vane” and “Vane”, the longer name wins."""
        return iter(self._remembered(text, entry)) if len(text) <= LONGEST_REMEMBERED else self._find(text, entry)

    def is_mentioned(self, page_id: str, text: str, entry: int = NOW) -> bool:
        """It stops at the first mention. It remembers nothing, so reading a whole journal pushes nothing out."""
        return any(page.id == page_id for mention in self._find(text, entry) for page in mention.pages)

    def _find(self, text: str, entry: int) -> Iterator[Mention]:
        done = 0
        for marked in _MARKED.finditer(text) if "[[" in text or "`" in text or ":" in text else ():
            yield from self._unmarked(text, done, marked.start(), entry)
            done = marked.end()
            if name := (marked[1] or "").strip():
                label = (marked[2] or "").strip() or name
                yield Mention(marked.start(), done, label, name, self.pages(name, entry), explicit=True)
        yield from self._unmarked(text, done, len(text), entry)

    def _unmarked(self, text: str, start: int, end: int, entry: int) -> Iterator[Mention]:
        if not self._lengths:
            return
        is_ascii, taken = text.isascii(), start
        parts = (_ASCII_WORD if is_ascii else _WORD).split(text[start:end])  # every second one is a word
        edges = list(accumulate(map(len, parts), initial=start))
        starts, ends = edges[1:-1:2], edges[2::2]
        for at, lengths in enumerate(map(self._lengths.get, map(str.lower if is_ascii else _fold_word, parts[1::2]))):
            if not lengths or starts[at] < taken:
                continue
            for length in (each for each in lengths if at + each <= len(ends)):
                written = text[starts[at] : ends[at + length - 1]]
                if claims := self._claims.get(fold(written)):
                    taken = starts[at] + len(written)
                    yield Mention(starts[at], taken, written, written, self._bearers(claims, entry), explicit=False)
                    break


def _fold_word(word: str) -> str:
    return word.lower() if word.isascii() else fold(word)
