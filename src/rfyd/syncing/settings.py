"""The places that the player has chosen, and how the last try at each went. No password is kept here."""

import shutil
from pathlib import Path

import msgspec
from msgspec import Struct

from rfyd import files
from rfyd.campaign.ledger import Ledger
from rfyd.errors import StorageError
from rfyd.syncing.link import Status
from rfyd.syncing.places import Address

LIBRARY = ""  # in place of a campaign's id


class Trouble(Struct, frozen=True):
    status: Status
    not_before: float = 0  # the time for which a busy server asked


class Settings:
    def __init__(self, home: Path) -> None:
        self.folder = home / "sync"
        self._path = self.folder / "places.json"

    def places(self) -> dict[str, Address]:
        """By the id of the campaign that each is for."""
        try:
            return msgspec.json.decode(self._path.read_bytes(), type=dict[str, Address]) if self._path.exists() else {}
        except (OSError, msgspec.DecodeError) as error:
            raise StorageError(
                f"{self._path} cannot be read ({error}). Move it away, and choose your place again."
            ) from error

    def places_of(self, ledger: Ledger) -> list[Address]:
        """A campaign that is shared with a friend keeps in step through the library's place too."""
        places, is_in_library = self.places(), ledger.path.parent == ledger.home / "campaigns"
        chosen = (places.get(ledger.id), places.get(LIBRARY) if is_in_library else None) if places else ()
        return list(dict.fromkeys(filter(None, chosen)))

    def choose(self, campaign: str, address: Address | None) -> None:
        """None stops syncing. What was exchanged with a place is forgotten once nothing uses it."""
        places = self.places()
        old = places.pop(campaign, None)
        places |= {campaign: address} if address else {}
        files.make_folder(self.folder)
        files.write_whole(self._path, msgspec.json.encode(places), private=True)
        if old and old not in places.values():
            shutil.rmtree(self.folder / old.key, ignore_errors=True)

    def trouble(self, address: Address) -> Trouble | None:
        try:
            return msgspec.json.decode(self._trouble_file(address).read_bytes(), type=Trouble)
        except (OSError, msgspec.DecodeError):
            return None

    def note_trouble(self, address: Address, trouble: Trouble | None) -> None:
        if trouble and trouble != self.trouble(address):
            files.make_folder(self._trouble_file(address).parent)
            files.write_whole(self._trouble_file(address), msgspec.json.encode(trouble))
        elif not trouble and self._trouble_file(address).exists():
            self._trouble_file(address).unlink(missing_ok=True)

    def _trouble_file(self, address: Address) -> Path:
        return self.folder / address.key / "trouble.json"
