"""Reading the other senders' parcels. One is taken only when all that it builds on is here."""

from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from rfyd.campaign.copies.from_archive import Archive
from rfyd.campaign.copies.merging.originals import RecordSet, union
from rfyd.campaign.story.pictures.pictures import SpooledPictures, picture_of
from rfyd.names import printable, shorten
from rfyd.syncing.link import Cursor, Link, Status
from rfyd.syncing.parcels import ID, ON_A_SHELF, Listed, Newer, Parcel, parcels_in, unpacked
from rfyd.syncing.places import Place

_LATE = Status(
    "waiting",
    "Some of another device's play is not here in full. It may still be on its way, or be kept only online. "
    "If this lasts, sync on that device.",
)


async def name_in(place: Place, campaign: str) -> str:
    """What a campaign was called when it was first sent. Blank if that cannot be read yet."""
    for sender in sorted(filter(ID.fullmatch, await place.list(campaign))):
        for listed in parcels_in(await place.list(folder := f"{campaign}/{sender}/0"))[:1]:
            with suppress(Newer):
                if parcel := unpacked(await place.get(f"{folder}/{listed.name}")):
                    return shorten(printable(parcel.name))
    return ""


class Inbox:
    def __init__(self, place: Place, campaign: str, link: Link, holds: Callable[[list[str]], bool]) -> None:
        """`holds` tells whether the campaign has all of these records already."""
        self._place, self._campaign, self._link, self._holds = place, campaign, link, holds
        self.cursors, self.void = dict(link.cursors), set(link.void)
        self.fingerprints: list[bytes] = []
        self.first: Parcel | None = None
        self._records: RecordSet = {}
        self._pictures = SpooledPictures()
        self._reading = dict(link.cursors)  # further than `cursors`, past pictures whose records have not come
        self._listings: dict[str, list[Listed]] = {}
        self._fetched: dict[str, Parcel | Status] = {}
        self._held_up: dict[tuple[str, str], Status] = {}

    async def finds_what_it_read(self) -> bool:
        """False if the place has lost another sender's parcels, which this device can then make good."""
        for sender, cursor in self._link.cursors.items():
            if not await self._shelf(f"{self._campaign}/{sender}/{cursor.shelf}"):
                return False
        return True

    async def read(self, senders: list[str]) -> None:
        while any([await self._read_on(sender) for sender in senders]):
            pass

    @property
    def status(self) -> Status:
        given_up = self.void.union(self._link.retired)
        troubles = [status for names, status in self._held_up.items() if given_up.isdisjoint(names)]
        return min(troubles, key=lambda status: status.kind != "failed", default=Status())

    def archive(self) -> Archive | None:
        if self.cursors == self._link.cursors or not self.first:
            return None
        records = [replace(each.record, events=each.events, original=each.original) for each in self._records.values()]
        return Archive("What is in the place", self.first.name, self.first.meta, records, self._pictures)

    async def _read_on(self, sender: str) -> bool:
        """Whether it took a parcel."""
        cursor, folder = self._reading.get(sender, Cursor()), f"{self._campaign}/{sender}"
        listed = [each for shelf in (cursor.shelf, cursor.shelf + 1) for each in await self._shelf(f"{folder}/{shelf}")]
        for shelf in () if listed else sorted(filter(str.isdecimal, await self._place.list(folder)), key=int)[-1:]:
            if await self._shelf(f"{folder}/{shelf}"):
                self._held_up[sender, ""] = _LATE  # its later parcels have come before its first
        for each in (each for each in listed if each.name not in cursor.read):
            parcel = await self._fetch(f"{folder}/{each.shelf}/{each.name}", each)
            if isinstance(parcel, Parcel) and self._is_due(parcel, cursor):
                self._held_up.pop((sender, each.name), None)
                del self._fetched[each.name]
                still_listed = (
                    name for name in cursor.read if int(name.partition("-")[0]) >= (each.shelf - 1) * ON_A_SHELF
                )
                self._take(sender, parcel, Cursor(max(each.shelf, cursor.shelf), (*still_listed, each.name)))
                return True
            self._held_up[sender, each.name] = parcel if isinstance(parcel, Status) else _LATE
        return False

    async def _shelf(self, folder: str) -> list[Listed]:
        if folder not in self._listings:
            self._listings[folder] = parcels_in(await self._place.list(folder))
        return self._listings[folder]

    async def _fetch(self, path: str, listed: Listed) -> Parcel | Status:
        if listed.name not in self._fetched:
            is_cut = 0 < listed.size < listed.whole_size or (listed.name in self.void and not listed.size)
            try:  # reading an empty placeholder is what makes some sync tools fetch it
                parcel = None if is_cut else unpacked(await self._place.get(path))
                self._fetched[listed.name] = parcel if parcel and parcel.meta.get("id") == self._campaign else _LATE
            except Newer as newer:
                self._fetched[listed.name] = Status("failed", newer.cause)
        return self._fetched[listed.name]

    def _is_due(self, parcel: Parcel, cursor: Cursor) -> bool:
        lacking = [id for id in parcel.needs if id not in self._records]
        return parcel.previous in ("", *cursor.read) and (not lacking or self._holds(lacking))

    def _take(self, sender: str, parcel: Parcel, cursor: Cursor) -> None:
        theirs = {each.id: each.shared() for each in parcel.records}
        self._records |= union({id: self._records[id] for id in theirs if id in self._records}, theirs)
        for data in parcel.pictures:
            self._pictures.add(picture_of(data))
        self.void.update(parcel.void)
        self.fingerprints += parcel.fingerprints() if sender not in self._link.retired else []
        self.first = self.first or Parcel(parcel.version, parcel.name, parcel.meta)
        self._reading[sender] = cursor
        if parcel.records or not parcel.pictures:  # a campaign does not keep a picture that nothing names
            self.cursors[sender] = cursor
