"""Who is the host, and who may join under `--lan`.

An invitation belongs to a campaign's id, so it follows a rename and no namesake.
"""

import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from secrets import compare_digest
from typing import NamedTuple

from rfyd.campaign.ledger import Ledger
from rfyd.campaign.library.folder import Library
from rfyd.engine import HOST
from rfyd.errors import NotAllowed, Refusal, StorageError
from rfyd.names import fold
from rfyd.web.access.invitation_file import InvitationFile
from rfyd.web.access.invitation_migration import find_ids
from rfyd.web.access.invitation_tokens import Invitation, new_token
from rfyd.web.campaign_ids import CampaignIds, handle_for, is_handle

MAX_GUESTS = 100


class Seat(NamedTuple):
    player: str
    campaign: str  # its name at present
    token: str


def _same(given: str, token: str) -> bool:
    return compare_digest(given.encode(errors="replace"), token.encode())


def _reads_as(name: str, others: Iterable[str]) -> bool:
    """Whether a reader would take the name for one of the others. Invisible characters do not tell names apart."""

    def visible(each: str) -> str:
        return fold("".join(letter for letter in each if unicodedata.category(letter) != "Cf"))

    return visible(name) in map(visible, others)


class Invitations:
    def __init__(self, home: Path, campaigns: CampaignIds | None = None) -> None:
        self._library, self._file = Library(home), InvitationFile(home)
        self._campaigns = campaigns or CampaignIds(self._library)
        self._host_token = ""
        with suppress(StorageError):  # a damaged file must not stop solo play
            if self._file.read().by_name:
                with self._file.changing() as tokens:
                    find_ids(tokens, self._library)

    def check(self) -> None:
        """Refuse if the file is damaged or cannot be written. Co-op needs it, though solo play does not."""
        with self._file.changing():
            pass

    # The host

    @property
    def host_name(self) -> str:
        return self._file.read().host_name

    def name_host(self, name: str) -> None:
        with self._file.changing() as tokens:
            if _reads_as(name, (guest for each in tokens.by_id.values() for guest in each.guests.values())):
                raise NotAllowed(f"{name} is a guest's name. Choose another.")
            if tokens.host_name not in tokens.former_host_names:
                tokens.former_host_names.append(tokens.host_name)
            tokens.host_name = name

    def host_token(self) -> str:
        """It is the same for a whole run. Where it can be neither stored nor read, it lasts for that run only."""
        if not self._host_token:
            self._host_token = new_token()
            with suppress(StorageError):
                self._host_token = self._file.read().host_token
                with self._file.changing() as tokens:
                    self._host_token = tokens.host_token
        return self._host_token

    def is_host(self, token: str) -> bool:
        return _same(token, self.host_token())

    # Invitations

    def to(self, ledger: Ledger) -> Invitation | None:
        return self._file.read().by_id.get(self._campaigns.id_of(ledger))

    def invite(self, ledger: Ledger) -> Invitation:
        campaign_id = ledger.id
        with self._file.changing() as tokens:
            invitation = tokens.by_id.setdefault(campaign_id, Invitation())
            invitation.names = [*(name for name in invitation.names if name != ledger.name), ledger.name]
            return invitation

    def revoke(self, ledger: Ledger) -> None:
        """End the invitation, and with it every guest's seat."""
        if self.to(ledger):
            with self._file.changing() as tokens:
                tokens.by_id.pop(self._campaigns.id_of(ledger), None)

    def campaign_for(self, token: str) -> Ledger | None:
        """The campaign that this link invites to."""
        found = (each for each in self._file.read().by_id.items() if _same(token, each[1].token))
        return next((self._ledger_of(*each) for each in found), None)

    # Seats

    def admit(self, token: str, name: str) -> str:
        """Seat a guest who came by this link, and give the token of the seat."""
        with self._file.changing() as tokens:
            invitation = next((each for each in tokens.by_id.values() if _same(token, each.token)), None)
            if invitation is None:
                raise NotAllowed("This invitation has just been withdrawn.")
            if _reads_as(name, ("", HOST, f"the {HOST}", tokens.host_name, *tokens.former_host_names)):
                raise NotAllowed(f"{name} is the host's name. Choose another.")
            if _reads_as(name, invitation.guests.values()):
                raise NotAllowed(
                    f"{name} has a seat already. Choose another name. If that is you, open “Your seat” in the menu "
                    "on your other device, or ask the host to remove the old seat."
                )
            if len(invitation.guests) >= MAX_GUESTS:
                raise NotAllowed(f"An invitation seats {MAX_GUESTS} guests. Ask the host for a new one.")
            invitation.guests[seat := new_token()] = name
            return seat

    def remove(self, ledger: Ledger, name: str) -> None:
        """End one guest's seat. The link changes too, or it would let them straight back in."""
        campaign_id = ledger.id
        with self._file.changing() as tokens:
            invitation = tokens.by_id.get(campaign_id, Invitation())
            staying = {seat: guest for seat, guest in invitation.guests.items() if fold(guest) != fold(name)}
            if staying == invitation.guests:
                raise NotAllowed(f"{name} has no seat at this table.")
            invitation.guests, invitation.token = staying, new_token()

    def is_seated(self, token: str) -> bool:
        return any(_same(token, known) for each in self._file.read().by_id.values() for known in each.guests)

    def seat(self, token: str, wanted: str | None = None) -> Seat | None:
        """This token's seat, if its campaign is the one `wanted`. A former name serves until another takes it."""
        for campaign_id, invitation in self._file.read().by_id.items():
            player = next((name for known, name in invitation.guests.items() if _same(token, known)), None)
            if player is None or not (ledger := self._ledger_of(campaign_id, invitation)):
                continue
            if wanted and is_handle(wanted):
                if (meant := self._named(wanted)) and meant.path == ledger.path:
                    return Seat(player, ledger.name, token)
                continue
            is_former = wanted and fold(wanted) in map(fold, invitation.names) and not self._named(wanted)
            if wanted is None or fold(wanted) == fold(ledger.name) or is_former:
                return Seat(player, ledger.name, token)
        return None

    # From an id to its campaign

    def _ledger_of(self, campaign_id: str, invitation: Invitation) -> Ledger | None:
        """A file copied by hand has the same id, so the one that the host invited to comes first."""
        for ledger in filter(None, map(self._named, reversed(invitation.names))):
            if self._campaigns.id_of(ledger) == campaign_id:
                return ledger
        renamed = self._named(handle_for(campaign_id, next(reversed(invitation.names), "?")))
        if not renamed or self._campaigns.id_of(renamed) != campaign_id:
            return None
        with suppress(StorageError), self._file.changing() as tokens:
            tokens.by_id.get(campaign_id, Invitation()).names.append(renamed.name)
        return renamed

    def _named(self, name: str) -> Ledger | None:
        with suppress(Refusal):
            return self._campaigns.find(name)
        return None
