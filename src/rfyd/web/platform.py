"""What differs between the places that run the web app."""

from typing import Literal

from markupsafe import Markup

from rfyd.web.page_files import PAGE_FILES, PageFiles


class Platform:
    """A server on the player's computer. `rfyd.pocket` has the other platform, which is the browser itself."""

    # Other devices and programs can reach the library, so there are invitations and a stream of their moves.
    networked = True
    # Reading every campaign whole costs too much, so the library only glances at those that have not been opened.
    reads_slowly = False

    def page_files(self, kind: str) -> PageFiles:
        return PAGE_FILES[kind]

    def slot(self, name: Literal["library", "cover", "menu"], **context: object) -> Markup:
        """This platform's own markup at that place in a page."""
        return Markup()
