"""What differs between the places that run the web app."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Literal, Protocol

from markupsafe import Markup

from rfyd.campaign.ledger import Ledger
from rfyd.syncing.link import Status
from rfyd.web.page_files import PAGE_FILES, PageFiles


class Syncer(Protocol):
    """What the routes ask of syncing. `only` is one campaign, or None for the library. A text is for the player."""

    takes_folders: bool  # as well as WebDAV addresses

    def choose(self, place: str, only: Ledger | None, user: str, password: str) -> str:
        """It refuses a place that does not work."""

    def join(self, place: str, name: str, user: str, password: str) -> str: ...

    def stop(self, only: Ledger | None) -> None: ...

    def status(self, only: Ledger | None) -> Status:
        """It never waits for the place."""

    def nudge(self, *, at_once: bool = False) -> None:
        """Asks for a sync, and does not wait for it. It is called after every write."""

    def running(self) -> AbstractContextManager[object]:
        """A server holds this open while it serves."""
        return nullcontext()


class Platform:
    """A server on the player's computer. `rfyd.pocket` has the other platform, which is the browser itself."""

    # Other devices and programs can reach the library, so there are invitations and a stream of their moves.
    networked = True
    # Reading every campaign whole costs too much, so the library only glances at those that have not been opened.
    reads_slowly = False

    def page_files(self, kind: str) -> PageFiles:
        return PAGE_FILES[kind]

    def syncer(self, home: Path) -> Syncer:
        from rfyd.syncing.serving import ServedSyncer  # it needs threads, which a browser lacks

        return ServedSyncer(home)

    def slot(self, name: Literal["library", "cover", "menu"], **context: object) -> Markup:
        """This platform's own markup at that place in a page."""
        return Markup()
