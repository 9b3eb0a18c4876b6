"""Merging two versions of something with the `base` that both began from."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

T = TypeVar("T")


def merge_value(base: T, ours: T, theirs: T) -> T:
    """Theirs if only they changed it, and otherwise ours."""
    return theirs if ours == base else ours


def merge_text(base: str, ours: str, theirs: str, between: str = "\n") -> str:
    """Where both changed it, nothing that either wrote is lost: their new lines follow ours."""
    if ours == base or theirs in (base, ours):
        return merge_value(base, ours, theirs)
    known, parts = {*ours.split(between), *base.split(between), ""}, theirs.split(between)
    added: list[str] = []
    for at, part in enumerate(parts):
        if part not in known:
            starts_a_paragraph = at and not parts[at - 1] and (ours or added)
            added += ["", part] if starts_a_paragraph else [part]
    return between.join([ours, *added] if ours else added)


def merge_list(base: list[T], ours: list[T], theirs: list[T]) -> list[T]:
    """Ours, less what they removed, and then what they added."""
    kept = [each for each in ours if each in theirs or each not in base]
    return kept + [each for each in theirs if each not in base and each not in ours]


def merge_named(
    base: Mapping[str, T], ours: Mapping[str, T], theirs: Mapping[str, T], merge: Callable[[T | None, T, T], T]
) -> Iterator[tuple[T | None, T | None]]:
    """Each thing that must change, as it is now and as it will be. None is a thing that is absent.

    `merge(base, ours, theirs)` is asked where both changed it. What one removed and the other changed, stays.
    """
    for key in {**theirs, **base}:
        was, own, other = base.get(key), ours.get(key), theirs.get(key)
        if own is None or other is None or own == was:
            merged = own if other == was or (other is None and own != was) else other
        else:
            merged = own if other == was else merge(was, own, other)
        if merged != own:
            yield own, merged


def in_naming_order(
    changes: Iterable[tuple[T | None, T | None]], name_of: Callable[[T], object]
) -> Iterator[tuple[T | None, T | None]]:
    """The changes of `merge_named`, so that one which frees a name comes before one which takes it."""
    waiting = dict(enumerate(changes))
    freed_by = {name_of(own): at for at, (own, _) in waiting.items() if own}
    for first in list(waiting):
        chain, at = [], first
        while at in waiting:
            chain.append(change := waiting.pop(at))
            at = freed_by.get(name_of(change[1]), -1) if change[1] else -1
        yield from reversed(chain)
