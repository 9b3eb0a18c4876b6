"""When each campaign was last saved to a file. A browser may clear its storage, and then that file is all there is."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from rfyd.campaign.ledger import Ledger
from rfyd.campaign.story.records import now
from rfyd.errors import Refusal
from rfyd.files import write_whole


class Save(NamedTuple):
    at: str
    revision: int


class Saves:
    """By the campaign's id, so that a save follows a rename and never passes to a new campaign of the old name."""

    def __init__(self, home: Path) -> None:
        self._path = home / "saved-to-file.json"

    def _all(self) -> dict[str, Save]:
        return msgspec.json.decode(self._path.read_bytes(), type=dict[str, Save]) if self._path.exists() else {}

    def last(self, ledger: Ledger) -> tuple[Save | None, bool]:
        """The last save, and whether the campaign has changed since."""
        with ledger.view() as view:
            save = self._all().get(view.log.campaign_id())
            return save, save is None or save.revision != view.revision

    def note(self, revisions: dict[str, int]) -> None:
        """The player is known to have a file of these campaigns, as `revisions_of` gave them when it was made."""
        saves = self._all() | {campaign: Save(now(), revision) for campaign, revision in revisions.items()}
        write_whole(self._path, msgspec.json.encode(saves))


def revisions_of(ledgers: list[Ledger]) -> dict[str, int]:
    """By the campaign's id."""
    revisions = {}
    for ledger in ledgers:
        with suppress(Refusal), ledger.view() as view:  # a damaged one is in no file
            revisions[view.log.campaign_id()] = view.revision
    return revisions
