"""Lets a quick question go before a slow one. Python's threads share one core, so it would otherwise get only half."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition

_changed = Condition()
_quick: set[object] = set()


@contextmanager
def going_first() -> Iterator[None]:
    """Nothing in this block may itself give way."""
    _quick.add(question := object())
    try:
        yield
    finally:
        with _changed:
            _quick.remove(question)
            _changed.notify_all()


def give_way() -> None:
    """A slow calculation calls this often. It waits here while any quick one is under way."""
    if _quick:
        with _changed:
            _changed.wait_for(lambda: not _quick)
