"""After a move, every player's page asks for the same refresh at the same moment. It is drawn once."""

import threading
from collections.abc import Callable
from time import monotonic

LASTS_SECONDS = 1.0  # just one burst of requests, so keys can ignore changes outside play, such as to tables


class RenderCache:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pages: dict[str, tuple[float, bytes]] = {}

    def get(self, find_key: Callable[[], str], draw: Callable[[], tuple[str, bytes]]) -> bytes:
        """The page for a key. `draw` gives the key too, since play may have moved on meanwhile."""
        with self._lock:  # for finding the key as well: Python's threads only slow each other down
            self._pages = {each: page for each, page in self._pages.items() if monotonic() - page[0] < LASTS_SECONDS}
            if not self._pages or (key := find_key()) not in self._pages:
                key, html = draw()
                self._pages[key] = monotonic(), html
            return self._pages[key][1]
