"""What was read from an upload, held while the player looks it over.

A folder comes in several requests, so that the page can show progress. The page gives them all one id.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from rfyd.errors import NotAllowed
from rfyd.importing import Preview

KEPT = 4  # of each kind, enough for a few tabs

T = TypeVar("T")


@dataclass
class UploadedTables:
    files: list[tuple[str, Callable[[], Preview]]] = field(default_factory=list)  # held until all have arrived
    whole: Preview | None = None
    point: str = ""  # the steps with which it was read
    why_none: str = ""  # where it holds no table, and is shown so that the player can point at one


class HeldUploads(Generic[T]):
    def __init__(self) -> None:
        self._held: dict[str, T] = {}

    def put(self, upload: str, read: T) -> None:
        self._held[upload] = read
        for old in list(self._held)[:-KEPT]:
            self._held.pop(old, None)

    def get(self, upload: str) -> T:
        if (read := self._held.get(upload)) is None:
            raise NotAllowed("rfyd no longer holds what it read. Choose the files again, or change the pasted text.")
        return read
