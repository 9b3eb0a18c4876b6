"""What one running server knows."""

from typing import TYPE_CHECKING, TypeAlias

from rfyd.bestiary import Bestiary
from rfyd.campaign.ledger import Reply
from rfyd.campaign.library.folder import Library
from rfyd.tables.shelf import Shelf
from rfyd.web.access.invitations import Invitations
from rfyd.web.access.run_key import RunKey
from rfyd.web.campaign_ids import CampaignIds
from rfyd.web.event_stream import EventStreams
from rfyd.web.held_uploads import HeldUploads, UploadedTables
from rfyd.web.platform import Platform
from rfyd.web.receipts import Receipts
from rfyd.web.render_cache import RenderCache

if TYPE_CHECKING:
    from rfyd.importing.statblocks import Proposals

REFUSALS_KEPT = 1_000

RequestKey: TypeAlias = tuple[str, str, str]  # the campaign's id, the player, and their id for the request


class ServerState:
    def __init__(self, library: Library, lan_url: str = "", platform: Platform | None = None) -> None:
        """`lan_url` is where friends reach this server. Without one, it serves only its own machine."""
        self.library, self.lan_url = library, lan_url
        self.platform = platform or Platform()
        self.syncer = self.platform.syncer(library.home)
        self.shelf, self.bestiary = Shelf(library.home), Bestiary(library.home)
        self.campaigns = CampaignIds(library)
        self.invitations = Invitations(library.home, self.campaigns)
        self.run_key = RunKey()
        self.table_uploads: HeldUploads[UploadedTables] = HeldUploads()
        self.monster_uploads: HeldUploads[list[Proposals]] = HeldUploads()
        self.streams = EventStreams()
        self.render_cache = RenderCache()
        self.receipts = Receipts(library.home)
        self._refusals: dict[RequestKey, Reply] = {}

    def refusal_of(self, request: RequestKey) -> Reply | None:
        return self._refusals.get(request)

    def remember_refusal(self, request: RequestKey, reply: Reply) -> None:
        """A refused line stores nothing, so its reply waits here for a repeat of its id."""
        self._refusals[request] = reply
        for old in list(self._refusals)[:-REFUSALS_KEPT]:
            self._refusals.pop(old, None)

    def invitation_url(self, token: str) -> str:
        return f"{self.lan_url}/join/{token}"
