"""One campaign and one place: check what was sent, take in what is new, and send the rest."""

from random import Random
from typing import Any, NamedTuple

from rfyd.campaign.copies import merging
from rfyd.campaign.copies.from_archive import Archive, add_pictures
from rfyd.campaign.copies.merging.outcome import Outcome
from rfyd.campaign.copies.self_contained import hold_tables
from rfyd.campaign.file import creating
from rfyd.campaign.ledger import Ledger
from rfyd.campaign.library.folder import Library
from rfyd.campaign.library.restoring import vacant_for
from rfyd.errors import Refusal
from rfyd.names import fold, plural
from rfyd.syncing.link import LinkFile, Status
from rfyd.syncing.parcels import ID, ON_A_SHELF, digest, parcels_in
from rfyd.syncing.places import Address, Place, PlaceFailed
from rfyd.syncing.receiving import Inbox
from rfyd.syncing.sending import parcels_of, unsent

_chance = Random()


class Exchanged(NamedTuple):
    name: str
    status: Status
    sent: int = 0  # records
    outcome: Outcome | None = None
    is_new: bool = False  # the campaign was only in the place

    @property
    def line(self) -> str:
        merged = self.outcome.as_json()["text"] if self.outcome and self.outcome.changes_anything else ""
        told = ["Fetched." if self.is_new else merged, f"Sent {plural(self.sent, 'change')}." * bool(self.sent)]
        return f"{self.name}: {' '.join(filter(None, [*told, self.status.cause])) or 'Up to date.'}"

    def as_json(self) -> dict[str, Any]:
        added, status = len(self.outcome.arrivals) if self.outcome else 0, self.status
        told = {"name": self.name, "status": status.kind, "cause": status.cause}
        return told | {"sent": self.sent, "added": added, "fetched": self.is_new}


class Exchange:
    def __init__(self, library: Library, address: Address, place: Place, id: str, ledger: Ledger | None) -> None:
        """With no `ledger`, the campaign is fetched."""
        self._library, self._place, self._id, self.ledger = library, place, id, ledger
        self._file = LinkFile(library.home, address, id)
        self._link = self._file.load()
        self._done = Exchanged(ledger.name if ledger else "A campaign that is not here yet", Status())

    async def run(self, only_named: str = "") -> Exchanged | None:
        """None where nothing is fetched: the place has no parcel of it, or it has another name than `only_named`."""
        try:
            senders = sorted(filter(ID.fullmatch, await self._place.list(self._id)))
            inbox = self._inbox()
            if not (await inbox.finds_what_it_read() and await self._sent_is_there() and self._holds_all()):
                self._start_afresh()
                inbox = self._inbox()
            await inbox.read([each for each in senders if each != self._link.sender])
            if only_named and not (inbox.first and fold(inbox.first.name) == fold(only_named)):
                return None
            status = self._take_in(inbox)
            await self._send()
        except PlaceFailed:
            raise
        except (Refusal, OSError) as error:
            status = Status("failed", getattr(error, "cause", None) or f"Could not write to the library: {error}.")
        if self.ledger:  # a link with no campaign means that the player has deleted it
            self._link.status, self._link.file = status, self.ledger.path.name
            self._file.save(self._link)
        return self._done._replace(status=status) if self.ledger or status.cause else None

    def _inbox(self) -> Inbox:
        return Inbox(self._place, self._id, self._link, self._holds)

    async def _sent_is_there(self) -> bool:
        """Whether this sender's shelves hold just what it sent. If they hold more, a copy of this library sent that.

        It looks at the last shelf, the next, and one at random, so every sync costs the same.
        """
        link, last = self._link, max(self._link.sent - 1, 0) // ON_A_SHELF
        for shelf in (last, last + 1, _chance.randint(0, last)) if link.sent or link.tried else ():
            listed = parcels_in(await self._place.list(f"{self._id}/{link.sender}/{shelf}"))
            own = [each for each in listed if each.name not in link.tried]
            due = range(shelf * ON_A_SHELF, min((shelf + 1) * ON_A_SHELF, link.sent))
            if [each.number for each in own] != list(due) or any(each.size not in (0, each.whole_size) for each in own):
                return False
            if shelf == link.sent // ON_A_SHELF:
                gone = {name for name in link.tried[:-1] if name.startswith(f"{link.sent:06}-")}
                gone.difference_update(each.name for each in listed)
                link.tried = [name for name in link.tried if name not in gone]
        return True

    def _holds_all(self) -> bool:
        """False where an older file has taken the campaign's place, so that it lacks what was exchanged."""
        if not self.ledger:
            return not self._link.cursors and not self._link.sent
        with self.ledger.view() as view:
            if self._link.mark and self._link.mark.is_start_of(view.log):
                return True
            held = {bytes(8), *(digest(id.encode()) for id in view.log.ids())}
        return held.issuperset(each[:8] for each in self._file.in_place(self._link))

    def _start_afresh(self) -> None:
        old, self._link = self._link, self._link.afresh()
        if self.ledger:
            self._file.save(self._link)
        self._file.forget(old)

    def _holds(self, ids: list[str]) -> bool:
        if not self.ledger:
            return False
        with self.ledger.view() as view:
            return all(map(view.log.holds, ids))

    def _take_in(self, inbox: Inbox) -> Status:
        """A fault in what has arrived does not hold up what is to be sent."""
        if archive := inbox.archive():
            try:
                self._store(archive)
            except Refusal as refusal:
                return Status("failed", refusal.cause)
            self._file.note_in_place(self._link, inbox.fingerprints)
            self._link.cursors, self._link.void, self._link.mark = inbox.cursors, sorted(inbox.void), None
            self._file.save(self._link)
        return inbox.status

    def _store(self, archive: Archive) -> None:
        if not self.ledger:
            ledger = vacant_for(self._library, archive.name)
            creating.create(ledger.path, lambda log: merging.fill(log, archive))
            self.ledger, self._done = ledger, Exchanged(ledger.name, Status(), is_new=True)
            return
        # A backup for each arrival would soon push out all the others.
        self.ledger.backups.daily()
        self._done = self._done._replace(outcome=merging.merge(self._checked(), archive, back_up=False))
        with self.ledger.writing() as view:  # a salvage may have lost pictures and no record
            add_pictures(view.log, archive)

    def _checked(self) -> Ledger:
        """A sync that has little to do checks only the file's last records."""
        assert self.ledger
        return Ledger(self.ledger.name, self.ledger.path, self.ledger.home)

    async def _send(self) -> None:
        if not (ledger := self.ledger):
            return
        link = self._link
        with ledger.view() as view:
            goes_on, borrows = bool(link.mark and link.mark.is_start_of(view.log)), not view.state.holds_world
            if link.mark and link.mark.is_all_of(view.log):
                return
        if borrows and not link.sent:
            with ledger.writing() as view:
                hold_tables(ledger, view)
        due = unsent(ledger if goes_on else self._checked(), link.mark, lambda: self._file.in_place(link))
        is_first = not link.sent and (link.retired or not link.cursors)
        for parcel in parcels_of(ledger, due) if due.records or due.pictures or is_first else ():
            untold = [name for name in link.tried if name.startswith(f"{link.sent:06}-")]
            parcel.previous, parcel.void = link.last, untold + link.retired * (not link.sent)
            name, content = parcel.packed(link.sent)
            link.tried.append(name)
            self._file.save(link)
            await self._place.put(f"{self._id}/{link.sender}/{link.sent // ON_A_SHELF}/{name}", content)
            link.tried.remove(name)
            link.sent, link.last = link.sent + 1, name
            self._file.save(link)
            self._file.note_in_place(link, parcel.fingerprints())
            self._done = self._done._replace(sent=self._done.sent + len(parcel.records))
        link.mark = due.mark
