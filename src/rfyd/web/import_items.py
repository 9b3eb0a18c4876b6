"""Gives each table or monster of a preview an id that lasts when its text is edited, or read another way.

The page sends back the marks of the items that it has shown, so the server remembers nothing of earlier readings.
"""

import hashlib
from collections import Counter, defaultdict, deque
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

MAX_COMPARED = 300  # earlier items whose words are compared with those of each new one
MAX_WORDS = 40

T = TypeVar("T")


class Marks(NamedTuple):
    """What an item is known by, surest first. An empty mark matches nothing."""

    whole: str
    name: str = ""
    body: str = ""
    words: str = ""


class Item(Generic[T]):
    def __init__(self, read: T, whole: object, name: str, body: object, opening: str = "") -> None:
        self.read = read
        self.marks = Marks(_hash(whole), _hash(name), _hash(body), " ".join(opening[:500].split()[:MAX_WORDS]))
        self.id, self.place = "", 0
        self.part_of = ""  # the id of the earlier item that this one was split from


def identified(items: Sequence[Item[T]], known: Mapping[str, Marks]) -> Sequence[Item[T]]:
    """Each item with the id of the known one that it still is, or else with a new id made from its content."""
    for place, item in enumerate(items):
        item.place = place
    free = dict(known)
    _match(items, free, Marks._fields.index("whole"))
    changed = {id: set(marks.words.split()) for id, marks in islice(free.items(), MAX_COMPARED)}
    for mark in ("name", "body"):
        _match(items, free, Marks._fields.index(mark))
    counts: Counter[str] = Counter()
    for item in (each for each in items if not each.id):
        item.part_of = _likest(set(item.marks.words.split()), changed)
        if free.pop(item.part_of, None):
            item.id = item.part_of
            continue
        while not item.id or item.id in known:
            counts[item.marks.whole] += 1
            item.id = f"{item.marks.whole}{counts[item.marks.whole]}"
    return items


def _match(items: Sequence[Item[T]], free: dict[str, Marks], mark: int) -> None:
    waiting: dict[str, deque[str]] = defaultdict(deque)
    for id, marks in free.items():
        waiting[marks[mark]].append(id)
    for item in items:
        if not item.id and (ids := waiting.get(item.marks[mark])):
            item.id = ids.popleft()
            del free[item.id]


def _likest(words: set[str], others: dict[str, set[str]]) -> str:
    """The one that shares most words, if that is at least half of the shorter's."""
    shared = {id: len(words & theirs) for id, theirs in others.items()}
    alike = [id for id, count in shared.items() if count and 2 * count >= min(len(words), len(others[id]))]
    return max(alike, key=shared.__getitem__, default="")


def _hash(content: object) -> str:
    return hashlib.blake2s(repr(content).encode(), digest_size=6).hexdigest()
