"""What a device remembers of one campaign in one place. If it is lost or wrong, the device only starts afresh."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct, field

from rfyd import files
from rfyd.campaign.story.log import Log
from rfyd.campaign.story.records import new_id
from rfyd.syncing.places import Address

FINGERPRINT = 16  # bytes


class Status(Struct, frozen=True):
    kind: Literal["off", "up-to-date", "waiting", "failed"] = "up-to-date"
    cause: str = ""
    needs_password: bool = False

    @property
    def words(self) -> str:
        return {"off": "", "up-to-date": "Synced", "waiting": "Waiting to sync", "failed": "Sync failed"}[self.kind]


class Mark(Struct, frozen=True):
    """The log as it was when all of it had been sent."""

    revision: int
    id: str
    dice: str
    newest: list[str]

    def is_start_of(self, log: Log) -> bool:
        return (self.id, self.dice) == (log.id_at(self.revision), log.dice_seed())

    def is_all_of(self, log: Log) -> bool:
        return self.revision == log.revision() and self.is_start_of(log)


class Cursor(Struct, frozen=True):
    """How far another sender's parcels have been read."""

    shelf: int = 0
    read: tuple[str, ...] = ()  # the last ones


class Link(Struct):
    sender: str = field(default_factory=new_id)
    sent: int = 0  # parcels
    last: str = ""  # the name of the last
    tried: list[str] = []  # parcels that may or may not have reached the place
    mark: Mark | None = None
    cursors: dict[str, Cursor] = {}
    retired: list[str] = []  # senders that this device once was
    void: list[str] = []  # what other senders have given up on
    status: Status = Status("waiting", "Not sent yet.")
    file: str = ""  # the name of the campaign's file, which a copy of that file does not share

    def afresh(self) -> "Link":
        """As a new sender, which reads the place again, and sends whatever other devices have not put there."""
        return Link(retired=[*self.retired, self.sender], status=self.status, file=self.file)


class LinkFile:
    """A link, and beside it the fingerprint of every record and picture that the place is known to hold."""

    def __init__(self, home: Path, address: Address, campaign: str) -> None:
        self.path = home / "sync" / address.key / f"{campaign}.json"
        self._stored = b""

    def load(self) -> Link:
        with suppress(OSError, msgspec.DecodeError):
            self._stored = self.path.read_bytes()
            return msgspec.json.decode(self._stored, type=Link)
        return Link()

    def save(self, link: Link) -> None:
        if (content := msgspec.json.encode(link)) != self._stored:
            files.make_folder(self.path.parent)
            files.write_whole(self.path, content)
            self._stored = content

    def in_place(self, link: Link) -> set[bytes]:
        content = self._list(link).read_bytes() if self._list(link).exists() else b""
        return {content[at : at + FINGERPRINT] for at in range(0, len(content) - FINGERPRINT + 1, FINGERPRINT)}

    def note_in_place(self, link: Link, fingerprints: Iterable[bytes]) -> None:
        files.make_file(path := self._list(link))
        os.truncate(path, path.stat().st_size // FINGERPRINT * FINGERPRINT)  # a kill may have cut the last
        with path.open("ab") as file:
            file.write(b"".join(fingerprints))
            files.sync(file)

    def forget(self, link: Link) -> None:
        self._list(link).unlink(missing_ok=True)

    def _list(self, link: Link) -> Path:
        return self.path.with_suffix(f".{link.sender}")
