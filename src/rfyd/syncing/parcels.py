"""A parcel is one file in the place: some records of one campaign, from one device. It never changes.

Its path is CAMPAIGN/SENDER/SHELF/NUMBER-RANDOM-SIZE.json.gz. A shelf holds ten, so that no listing grows with play.
"""

import gzip
import re
import zlib
from hashlib import blake2b
from typing import NamedTuple

import msgspec
from msgspec import Struct

from rfyd.campaign.copies.merging.originals import Shared
from rfyd.campaign.file.schema import FORMAT
from rfyd.campaign.story.pictures.pictures import picture_of
from rfyd.campaign.story.records import Original, Record, new_id
from rfyd.errors import StorageError
from rfyd.syncing.places import MAX_FILE

ON_A_SHELF = 10
ID = re.compile(r"[0-9a-f]{16,64}")  # of a campaign or a sender
_NAME = re.compile(r"([0-9]{6,9})-[0-9a-f]{16}-([0-9]{1,9})\.json\.gz")


class Newer(StorageError):
    """A parcel that only a newer rfyd can read."""


class Carried(Struct, frozen=True, omit_defaults=True):
    """A record as every copy knows it. Its events are in `original`."""

    id: str
    at: str
    original: Original
    author: str = ""
    said: str = ""

    @classmethod
    def of(cls, shared: Shared) -> "Carried":
        record, original = shared.record, msgspec.structs.replace(shared.original, events=shared.events)
        return cls(record.id, record.at, original, record.author, record.said)

    def shared(self) -> Shared:
        events, original = self.original.events or (), msgspec.structs.replace(self.original, events=None)
        record = Record(0, original.kind, self.at, self.author, events, said=self.said, id=self.id, original=original)
        return Shared(record, original, events)

    def fingerprint(self) -> bytes:
        """Of its id, and then of all of it: a record that was sent without its words is sent again with them."""
        return digest(self.id.encode()) + digest(msgspec.json.encode(self))


def digest(content: bytes) -> bytes:
    return blake2b(content, digest_size=8).digest()


def picture_fingerprint(hash: str) -> bytes:
    return bytes(8) + digest(hash.encode())


class _Head(Struct):
    version: int


class Parcel(Struct, omit_defaults=True):
    version: int
    name: str  # the campaign's
    meta: dict[str, str]
    previous: str = ""  # the name of the sender's parcel before this one
    needs: list[str] = []  # the records that its own had seen, and that are in other parcels
    void: list[str] = []  # the parcels and senders that its sender has given up on, which nobody need wait for
    records: list[Carried] = []
    pictures: list[bytes] = []

    def packed(self, number: int) -> tuple[str, bytes]:
        """Its name, and its content."""
        content = gzip.compress(msgspec.json.encode(self), compresslevel=6, mtime=0)
        return f"{number:06}-{new_id()}-{len(content)}.json.gz", content

    def fingerprints(self) -> list[bytes]:
        hashes = (picture_of(data).hash for data in self.pictures)
        return [*(each.fingerprint() for each in self.records), *map(picture_fingerprint, hashes)]


def unpacked(content: bytes) -> Parcel | None:
    """None for one that is cut short or damaged."""
    try:
        text = (reader := zlib.decompressobj(wbits=31)).decompress(content, MAX_FILE)
        if not reader.eof:
            return None
        if msgspec.json.decode(text, type=_Head).version > FORMAT:
            raise Newer("Another device has a newer rfyd. Upgrade this one to get its play.")
        return msgspec.json.decode(text, type=Parcel)
    except (zlib.error, msgspec.DecodeError, RecursionError):
        return None


class Listed(NamedTuple):
    number: int
    name: str
    size: int  # as listed
    whole_size: int

    @property
    def shelf(self) -> int:
        return self.number // ON_A_SHELF


def parcels_in(listing: dict[str, int]) -> list[Listed]:
    """In order. Anything else, such as a sync tool's second copy of one, is passed over."""
    found = filter(None, map(_NAME.fullmatch, listing))
    return sorted(Listed(int(each[1]), each[0], listing[each[0]], int(each[2])) for each in found)
