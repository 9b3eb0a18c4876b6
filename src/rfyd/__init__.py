"""A companion for solo and co-op tabletop role-playing.

The public API is what `__all__` lists, here and in `rfyd.odds`. Every other name and module is private.
"""

from importlib import import_module

TYPE_CHECKING = False  # importing typing would come before the program can handle Ctrl-C
if TYPE_CHECKING:
    from typing import Any

    from rfyd import commands
    from rfyd.api import Campaign, roll
    from rfyd.errors import Ambiguous, DieNeeded, NotAllowed, NotUnderstood, Refusal, StorageError

__all__ = [
    "Ambiguous",
    "Campaign",
    "DieNeeded",
    "NotAllowed",
    "NotUnderstood",
    "Refusal",
    "StorageError",
    "commands",
    "roll",
]


def __getattr__(name: str) -> "Any":
    # Loaded on first use, so that `rfyd roll` starts quickly.
    if name in ("commands", "odds"):
        return import_module(f"rfyd.{name}")
    if name in __all__:
        return getattr(import_module("rfyd.api" if name in ("Campaign", "roll") else "rfyd.errors"), name)
    raise AttributeError(f"module 'rfyd' has no attribute {name!r}")
