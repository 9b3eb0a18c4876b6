"""Finding the pages that a text names: by a name, its plural or a part of it, or as `[[Name#Heading|label]]`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, compress
from typing import NamedTuple

from rfyd.engine.notebook import AnyKind, Page
from rfyd.names import fold, searchable
from rfyd.wording.name_forms import parts_of, plurals_of, singulars_of, words_of

NOW = 2**31 - 1  # later than any entry
# The play screen reads the same entries again after every move.
TEXTS_REMEMBERED, LONGEST_REMEMBERED = 1_000, 5_000
WORDS_REMEMBERED = 20_000

# These scripts put no space after a name, so each of their characters counts as a word.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"([{_UNSPACED}]|(?:[^\W_{_UNSPACED}]++|[\u0300-\u036f])++)")
_ASCII_WORD = re.compile("([A-Za-z0-9]+)")  # the same words in such a text, found sooner
_TWO_KATAKANA = re.compile("[\u30a1-\u30fa\u30fc-\u30fe\u31f0-\u31ff]{2}")
_WORD_BEFORE = re.compile(r"\b(\w+)\s$")
_PEOPLE = ("person", "character")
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
    links: bool = True
    part_of: str = ""  # the person's longer name, where `called` is one word of it


class Mention(NamedTuple):
    """`text[start:end]` reads as `label` and stands for `name`. Only an explicit link can have no `pages`."""

    start: int
    end: int
    label: str
    name: str
    pages: tuple[Target, ...]
    explicit: bool
    heading: str = ""


def claims_of(page: Page) -> Iterator[Claim]:
    target = Target(page.id, page.name, page.kind)
    yield Claim(page.name, False, None, target, page.links)
    yield from (Claim(alias, True, None, target, page.links) for alias in page.aliases)
    yield from (Claim(name, False, until, target, page.links) for name, until in page.former_names.items())


def _trimmed(name: str) -> str:
    """A name without the marks around it: a thread's question mark need not be typed."""
    if name[:1].isalnum() and name[-1].isalnum():
        return name
    words = list(_WORD.finditer(name))
    return name[words[0].start() : words[-1].end()] if words else name


def core(name: str) -> str:
    """The form in which a name is looked for."""
    return _key(_trimmed(name))


def _key(text: str) -> str:
    return " ".join(text.lower().split()) if text.isascii() else searchable(text)


def _words(key: str) -> list[str]:
    return (_ASCII_WORD if key.isascii() else _WORD).findall(key)


class Names:
    """Every name in a notebook. `stamp` differs whenever they do, so what is drawn with them can be cached by it."""

    def __init__(self, claims: Iterable[Claim] = (), stamp: str = "") -> None:
        self.stamp = stamp
        self._whole: dict[str, list[Claim]] = defaultdict(list)
        self._holding: dict[str, list[tuple[Claim, list[str]]]] = defaultdict(list)  # by each of a name's words
        for claim in claims:
            self._whole[key := core(claim.called)].append(claim)
            held = claim, _words(key)
            for word in held[1]:
                self._holding[word].append(held)
        self._openers = set(self._holding).union(*map(plurals_of, self._holding))  # no mention starts otherwise
        # Parts and plurals are worked out when a text first has them, so a new page costs a large notebook little.
        self._claims = lru_cache(WORDS_REMEMBERED)(self._claims_to)
        self._lengths = lru_cache(WORDS_REMEMBERED)(self._lengths_from)
        self._remembered = lru_cache(TEXTS_REMEMBERED)(lambda text, entry: tuple(self._find(text, entry)))

    def _claims_to(self, key: str) -> list[Claim]:
        """A whole name comes before a part of one, and either before a plural."""
        if whole := self._whole.get(key):
            return whole
        for form in (key, *singulars_of(key)):
            claims = self._whole.get(form) or self._parts(form)
            if claims := [claim for claim in claims if form == key or claim.page.kind != "thread"]:
                return claims
        return []

    def _parts(self, key: str) -> list[Claim]:
        """The one person whose name has this word, if no other page's does. A thread's name only speaks of others."""
        sharing: list[Claim] = []
        for claim, _ in self._holding.get(words[0], ()) if " " not in key and (words := _words(key)) else ():
            if claim.page.kind != "thread" and key in words_of(_key(claim.called)):
                if sharing and sharing[0].page.id != claim.page.id:
                    return []
                sharing.append(claim)
        return [
            claim._replace(called=part, part_of=claim.called)
            for claim in sharing
            if claim.page.kind in _PEOPLE and not claim.is_alias
            for part in parts_of(claim.called)
            if core(part) == key
        ]

    def _lengths_from(self, word: str) -> list[int]:
        """How many words a mention that starts with this one may have, longest first."""
        lengths = {1}
        for claim, words in self._holding.get(word, ()):
            if words[0] == word:
                lengths.add(len(words))
            if claim.page.kind in _PEOPLE and claim.called.count(" ") + 1 != len(words):  # as in “Pat O'Brien”
                lengths.update(range(1, len(words)))
        return sorted(lengths, reverse=True)

    def pages(self, name: str, entry: int = NOW) -> tuple[Target, ...]:
        """Who bore this name when the entry was written; or else who bears it now; or else who bore it last."""
        return self._bearers(self._claims(core(name)), name, entry)

    def search_terms(self, page: Page) -> set[str]:
        """Any text that mentions the page holds one of these."""
        parts = (core(part) for name in page.names for part in parts_of(name)) if page.kind in _PEOPLE else ()
        own = (key for key in parts if any(claim.page.id == page.id for claim in self._claims(key)))
        keys = {*map(core, page.names), *own}
        keys.update([plural for key in keys for plural in plurals_of(key)])
        return {key for key in keys if not any(other and other != key and other in key for other in keys)}

    @staticmethod
    def _bearers(claims: list[Claim], written: str, entry: int) -> tuple[Target, ...]:
        if len(claims) == 1:
            return (claims[0].page,)
        spelling = fold(_trimmed(written))  # José and Jose may be two people
        claims = [claim for claim in claims if fold(_trimmed(claim.called)) == spelling] or claims

        def rank(claim: Claim) -> tuple[int, int]:
            if claim.until is None:
                return 1, claim.is_alias
            return (0, claim.until) if claim.until > entry else (2, -claim.until)

        best = min(map(rank, claims), default=None)
        pages = [claim.page for claim in claims if rank(claim) == best]
        if best == (1, False):  # a place called Vane takes no mention from someone who is also called that
            pages += [claim.page for claim in claims if claim.is_alias and claim.page.kind != pages[0].kind]
        return tuple(dict.fromkeys(pages))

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
                yield self._explicit(marked, name, entry)
        yield from self._unmarked(text, done, len(text), entry)

    def _explicit(self, marked: re.Match[str], name: str, entry: int) -> Mention:
        """A # starts a heading, unless it belongs to the name, as in “Cell #4”."""
        pages, heading = self.pages(name, entry), ""
        before, _, after = name.partition("#")
        if not pages and before and after and (self.pages(before, entry) or not before[-1].isspace()):
            name, heading, pages = before.strip(), after.strip(), self.pages(before, entry)
        label = (marked[2] or "").strip() or (f"{name} › {heading}" if heading else name)
        return Mention(marked.start(), marked.end(), label, name, pages, explicit=True, heading=heading)

    def _unmarked(self, text: str, start: int, end: int, entry: int) -> Iterator[Mention]:
        if not self._holding:
            return
        is_ascii, taken = text.isascii(), start
        parts = (_ASCII_WORD if is_ascii else _WORD).split(text[start:end])  # every second one is a word
        edges = list(accumulate(map(len, parts), initial=start))
        starts, ends = edges[1:-1:2], edges[2::2]
        words = list(map(str.lower if is_ascii else _key, parts[1::2]))
        for at, word in compress(enumerate(words), map(self._openers.__contains__, words)):
            if starts[at] < taken:
                continue
            for length in self._lengths(word):
                if at + length > len(ends):
                    continue
                written = text[starts[at] : ends[at + length - 1]]
                if not (claims := self._claims(_key(written))):
                    continue
                first, last = starts[at], starts[at] + len(written)
                if not is_ascii and _splits_katakana(text, first, last):
                    continue
                taken = last
                if claims := [claim for claim in claims if _links(claim, text, first, length)]:
                    pages = self._bearers(claims, written, entry)
                    yield Mention(first, last, written, written, pages, explicit=False)
                break


def _splits_katakana(text: str, start: int, end: int) -> bool:
    """リン is not in リンゴ."""
    return any(edge and _TWO_KATAKANA.match(text, edge - 1) for edge in (start, end))


def _links(claim: Claim, text: str, start: int, words: int) -> bool:
    """Whether the name that is written here means the page: “we will cross” does not mean Will."""
    if not claim.links or claim.page.kind not in _PEOPLE:
        return claim.links
    if (words == 1 or claim.part_of) and claim.called[0].isupper() and text[start].islower():
        return False
    if claim.part_of.startswith(claim.called):  # after an article, a name's first word is a title: “the Tidecaller”
        before = _WORD_BEFORE.search(text, max(0, start - 6), start)
        return not (before and before[1].lower() in ("the", "a", "an"))
    return True
