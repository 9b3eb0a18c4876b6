"""Finds a campaign by its id, so that an open page follows a rename and never reaches a namesake.

A page's requests carry a handle, `.{digest of the id}.{name}`, where a URL has a name. No name starts with a dot.
The handle's name says which file to try first, and tells apart two files that share an id.
"""

import re
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from rfyd.campaign.ledger import Ledger
from rfyd.campaign.library.folder import Library, NoCampaign
from rfyd.errors import Refusal
from rfyd.names import shorten

_HANDLE = re.compile(r"\.([0-9a-f]{16})\.(.+)", re.DOTALL)


class _Reading(NamedTuple):
    id: str = ""
    inode: int = 0
    stamp: tuple[int, ...] = ()


class _Sighting(NamedTuple):
    """Where a handle last led."""

    name: str
    inode: int = 0
    twins: tuple[tuple[Path, int], ...] = ()  # the other files of that id then, each with its inode

    def is_twin(self, path: Path, inode: int) -> bool:
        return any(path == twin or inode == its_inode for twin, its_inode in self.twins)


def is_handle(given: str) -> bool:
    return bool(_HANDLE.fullmatch(given))


def _digest(campaign_id: str) -> str:
    return sha256(campaign_id.encode()).hexdigest()[:16]


def handle_for(campaign_id: str, name: str) -> str:
    return f".{_digest(campaign_id)}.{name}"


class CampaignIds:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._readings: dict[Path, _Reading] = {}
        self._sightings: dict[str, _Sighting] = {}

    def id_of(self, ledger: Ledger) -> str:
        """It is read only when the file has changed. A file that is busy or damaged keeps the id that it last had."""
        with suppress(OSError, Refusal):
            status = ledger.path.stat()
            stamp = (status.st_ino, status.st_size, status.st_mtime_ns)
            if self._reading(ledger).stamp != stamp:
                self._readings[ledger.path] = _Reading(ledger.meta()["id"], status.st_ino, stamp)
        return self._reading(ledger).id

    def handle(self, ledger: Ledger) -> str:
        """A file that could never be read has only its name to go by."""
        if not (campaign_id := self.id_of(ledger)):
            return ledger.name
        self._note(handle := handle_for(campaign_id, ledger.name), ledger)
        return handle

    def handles(self, ledgers: list[Ledger]) -> list[str]:
        """All are read first, so that each is known apart from its twins."""
        for ledger in ledgers:
            self.id_of(ledger)
        return list(map(self.handle, ledgers))

    def find(self, given: str) -> Ledger:
        """The campaign of this handle, or of this name."""
        if not (parts := _HANDLE.fullmatch(given)):
            return self._library.find(given)
        digest, last = parts[1], self._sightings.get(given, _Sighting(parts[2]))
        missing = NoCampaign(f"The campaign that this page had open, “{shorten(last.name)}”, has left the library.")
        try:
            ledger = self._library.find(last.name)
            if not (found := self.id_of(ledger)) or _digest(found) == digest:  # if unreadable, using it says why
                return self._note(given, ledger)
        except NoCampaign as error:
            missing = error
        alike = [each for each in self._library.ledgers() if _digest(self.id_of(each)) == digest]
        moved = [each for each in alike if self._reading(each).inode == last.inode]
        if likely := moved or [each for each in alike if not last.is_twin(each.path, self._reading(each).inode)]:
            return self._note(given, min(likely, key=lambda each: (len(each.name), each.name)))
        raise missing

    def _reading(self, ledger: Ledger) -> _Reading:
        return self._readings.get(ledger.path, _Reading())

    def _note(self, handle: str, ledger: Ledger) -> Ledger:
        if (own := self._reading(ledger)).id:
            alike = ((path, each.inode) for path, each in self._readings.copy().items() if each.id == own.id)
            twins = tuple((path, inode) for path, inode in alike if inode != own.inode and path.exists())
            self._sightings[handle] = _Sighting(ledger.name, own.inode, twins)
        return ledger
