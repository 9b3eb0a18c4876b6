"""Syncing a campaign or the whole library with the places that are set, and saying how things stand."""

import time
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from rfyd.campaign.file.store import Store
from rfyd.campaign.ledger import Ledger
from rfyd.campaign.library.folder import Library
from rfyd.campaign.story.log import Log
from rfyd.errors import NotAllowed, Refusal
from rfyd.names import fold, shorten, some_of
from rfyd.syncing.exchange import Exchange, Exchanged
from rfyd.syncing.link import LinkFile, Status
from rfyd.syncing.parcels import ID
from rfyd.syncing.places import Address, Place, PlaceFailed
from rfyd.syncing.receiving import name_in
from rfyd.syncing.settings import LIBRARY, Settings, Trouble

Opener = Callable[[Address], AbstractContextManager[Place]]
_WORST_FIRST = ("failed", "waiting", "up-to-date")


class Synced(NamedTuple):
    campaigns: list[Exchanged]
    troubles: list[Status]  # of places that could not be used

    @property
    def status(self) -> Status:
        return _worst([*self.troubles, *(each.status for each in self.campaigns)])

    def as_json(self) -> dict[str, Any]:
        lines = [*(each.line for each in self.campaigns), *(each.cause for each in self.troubles)]
        told = {"ok": self.status.kind != "failed", "status": self.status.kind, "cause": self.status.cause}
        text = "\n".join(lines) or "There is no campaign here or in the place yet."
        return told | {"campaigns": [each.as_json() for each in self.campaigns], "text": text}


class LibrarySync:
    def __init__(self, home: Path, opened: Opener) -> None:
        self.library, self.settings, self._opened = Library(home, quick_check=True), Settings(home), opened

    async def sync(self, only: Ledger | None = None, *, patient: bool = False) -> Synced:
        """Without `only`, it also fetches what is in the library's place. `patient` leaves a busy server alone."""
        places, synced = self.settings.places(), Synced([], [])
        here = [Ledger(only.name, only.path, only.home, quick_check=True)] if only else self._here(synced)
        for address in self.settings.places_of(only) if only else dict.fromkeys(places.values()):
            ours = [each for each in here if address in (places.get(each.id), places.get(LIBRARY))]
            if patient and (trouble := self.settings.trouble(address)) and time.time() < trouble.not_before:
                synced.troubles.append(trouble.status)
                continue
            try:
                with self._opened(address) as place:
                    for ledger in ours:
                        if held := self._as_second_copy(address, ledger):
                            synced.campaigns.append(Exchanged(ledger.name, held))
                        elif exchanged := await self._exchange(address, place, ledger.id, ledger).run():
                            synced.campaigns.append(exchanged)
                    if not only and address == places.get(LIBRARY):
                        known = {path.stem for path in (self.settings.folder / address.key).glob("*.json")}
                        known.update(each.id for each in here)
                        synced.campaigns.extend(await self._fetch(address, place, but=known))
                self.settings.note_trouble(address, None)
            except PlaceFailed as failure:
                status = Status("failed" if failure.wait is None else "waiting", failure.cause, failure.needs_password)
                self.settings.note_trouble(address, Trouble(status, time.time() + failure.wait if failure.wait else 0))
                synced.troubles.append(status)
        return synced

    async def choose(self, address: Address, only: Ledger | None = None) -> str:
        """A place that cannot be read is refused, and the one before it stays. It gives a remark, or nothing."""
        with self._opened(address) as place:
            ids = sorted(filter(ID.fullmatch, await place.list("")))
            others = [await name_in(place, id) for id in ids] if only and only.id not in ids else []
        if only and fold(only.name) in map(fold, others):  # they most likely meant to join that one
            cause = f"That place holds another campaign called “{only.name}”, so yours was not sent there."
            raise NotAllowed(f"{cause} Rename yours, to join that one or to share this.")
        self.settings.choose(only.id if only else LIBRARY, address)
        self.settings.note_trouble(address, None)
        named = some_of([name for name in others if name])
        return f"The place also holds {named}. Whoever can read it can fetch them all." if named else ""

    async def join(self, address: Address, name: str = "") -> Synced:
        """Fetch what a friend shares, or the one of this `name`. Nothing else of this library is sent there."""
        here = {each.id for each in self._here(Synced([], []))}
        with self._opened(address) as place:
            fetched = await self._fetch(address, place, but=here, named=name, keep_place=True)
        if not fetched:
            named = f" “{shorten(name)}”" if name else " that you lack"
            raise NotAllowed(
                f"That place holds no campaign{named}. If it was shared just now, it may still be on its way."
            )
        return Synced(fetched, [])

    def status(self, only: Ledger | None = None) -> Status:
        """As of the last sync, and of play since. It does not ask the place."""
        try:
            addresses = self.settings.places_of(only) if only else list(self.settings.places().values())
            troubles = [each.status for each in map(self.settings.trouble, addresses) if each]
            ledgers = [only] if only else self._here(Synced([], [])) if addresses else []
            own = [self._status(address, each) for each in ledgers for address in self.settings.places_of(each)]
        except Refusal as refusal:
            return Status("failed", refusal.cause)
        return _worst([*troubles, *own]) if addresses else Status("off")

    def _status(self, address: Address, ledger: Ledger) -> Status:
        if held := self._as_second_copy(address, ledger):
            return held
        link = self._link(address, ledger.id).load()
        with ledger.view() as view:
            is_sent = link.mark and link.mark.is_all_of(view.log)
        return link.status if is_sent or link.status.kind != "up-to-date" else Status("waiting", "Not sent yet.")

    def _as_second_copy(self, address: Address, ledger: Ledger) -> Status | None:
        """A copied file has its campaign's id, so whatever it sent would turn up in that campaign."""
        first = Path(self._link(address, ledger.id).load().file)
        if first.name and (self.library.home / "campaigns" / first) != ledger.path:
            with suppress(Refusal):
                if (other := self.library.find(first.stem)).id == ledger.id and not other.path.samefile(ledger.path):
                    cause = f"“{ledger.name}” is a second copy of “{other.name}”, and does not sync."
                    return Status("waiting", f"{cause} In the library, bring it in or keep both.")
        return None

    async def _fetch(
        self, address: Address, place: Place, but: set[str], named: str = "", *, keep_place: bool = False
    ) -> list[Exchanged]:
        """One that the player has put in the bin is not brought back."""
        new, fetched = set(filter(ID.fullmatch, await place.list(""))) - but, []
        for id in sorted(new - self._binned() if new else ()):
            if exchanged := await self._exchange(address, place, id, None).run(named):
                fetched.append(exchanged)
                if keep_place and exchanged.is_new:
                    self.settings.choose(id, address)
        return fetched

    def _here(self, synced: Synced) -> list[Ledger]:
        """Shorter names first, so that a campaign comes before a sync tool's second copy of it."""
        here = []
        for ledger in sorted(self.library.ledgers(), key=lambda each: (len(each.name), each.name)):
            try:
                here += [ledger] if ledger.id else []
            except Refusal as refusal:
                synced.campaigns.append(Exchanged(ledger.name, Status("failed", refusal.cause)))
        return here

    def _binned(self) -> set[str]:
        ids = set()
        for path in self.library.bin.paths():
            with suppress(Refusal), Store(path, quick_check=True).reading() as connection:
                ids.add(Log(connection).campaign_id())
        return ids

    def _link(self, address: Address, id: str) -> LinkFile:
        return LinkFile(self.library.home, address, id)

    def _exchange(self, address: Address, place: Place, id: str, ledger: Ledger | None) -> Exchange:
        if not ID.fullmatch(id):
            raise NotAllowed(
                f"“{ledger.name if ledger else id}” has an id that rfyd did not make. Duplicate it to sync it."
            )
        return Exchange(self.library, address, place, id, ledger)


def _worst(statuses: Iterable[Status]) -> Status:
    return min(statuses, key=lambda status: _WORST_FIRST.index(status.kind), default=Status())
