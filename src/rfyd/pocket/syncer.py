"""Syncing as the routes see it in a browser. Whatever needs the network is a `Job`, which the shell runs in steps."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from starlette.responses import Response

from rfyd.campaign.ledger import Ledger
from rfyd.errors import NotAllowed, Refusal
from rfyd.syncing.link import Status
from rfyd.syncing.places import Address, address_in, is_loopback
from rfyd.syncing.settings import LIBRARY, Settings
from rfyd.web.platform import Syncer
from rfyd.web.request import WebRequest, as_json

if TYPE_CHECKING:
    from rfyd.pocket.sync_runs import Run

NO_FOLDERS = "A browser cannot sync through a folder. Give a WebDAV address, which starts with https://."


class NeedsNetwork(Refusal):
    """The shell takes this reply for itself, runs the job, and gives the page the outcome."""

    kind = "needs-network"

    def __init__(self, job: dict[str, object], password: str) -> None:
        super().__init__("This needs the network.")
        self._job, self._password = job, password

    def as_json(self) -> dict[str, object]:
        return super().as_json() | {"job": self._job, "password": self._password}


class BrowserSyncer(Syncer):
    """A run lives only in this object, which is made anew when Python restarts or another tab changes the library."""

    takes_folders = False

    def __init__(self, home: Path) -> None:
        self._home, self._settings = home, Settings(home)
        self._runs: dict[str, Run] = {}  # at most one, by the shell's name for it
        self._fault = ""

    def choose(self, place: str, only: Ledger | None, user: str, password: str) -> str:
        address, password = _address(place, user, password)
        raise NeedsNetwork({"kind": "choose", "address": address, "name": only.name if only else ""}, password)

    def join(self, place: str, name: str, user: str, password: str) -> str:
        address, password = _address(place, user, password)
        raise NeedsNetwork({"kind": "join", "address": address, "name": name}, password)

    def stop(self, only: Ledger | None) -> None:
        self._runs, self._fault = {}, ""
        self._settings.choose(only.id if only else LIBRARY, None)

    def status(self, only: Ledger | None) -> Status:
        try:
            if not (self._settings.places_of(only) if only else self._settings.places()):
                return Status("off")
        except Refusal as refusal:
            return Status("failed", refusal.cause)
        from rfyd.pocket.sync_runs import library_sync  # a player with no place never pays for this import

        return Status("failed", self._fault) if self._fault else library_sync(self._home).status(only)

    def nudge(self, *, at_once: bool = False) -> None:
        """The shell sees every write, and keeps the time."""

    def places(self, _: WebRequest) -> dict[str, Any]:
        return {"places": list(self._settings.places().values())}

    def begin(self, request: WebRequest) -> Response:
        from rfyd.pocket.sync_runs import Job, Run

        run = Run(self._home, request.read(Job))
        self._runs, self._fault = {request.query("run"): run}, ""
        return self._step(run)

    def resume(self, request: WebRequest) -> Response:
        """The body is that of the server's reply."""
        if not (run := self._runs.get(request.query("run"))):
            return as_json({"lost": True})
        run.hear(request.number("status"), request.body.read(), request.query("retry"), request.query("trouble"))
        return self._step(run)

    def note_fault(self, request: WebRequest) -> dict[str, Any]:
        """Why a run broke off. It stays in memory, since the cause is most often that nothing can be stored."""
        self._fault = request.read(str)
        return {"ok": True}

    def _step(self, run: "Run") -> Response:
        """The next request for the browser to make, or else the outcome."""
        step = run.step()
        if isinstance(step, dict):
            self._runs = {}
            return as_json(step)
        address, request = step
        head = {"address": address, "method": request.method, "url": request.url, "headers": request.headers}
        return Response(request.body, 202, {"Carry": json.dumps(head)})


def _address(place: str, user: str, password: str) -> tuple[Address, str]:
    if "://" not in place:
        raise NotAllowed(NO_FOLDERS)
    address, password = address_in(place, user, password)
    url = urlsplit(address.location)
    if url.scheme == "http" and not is_loopback(url.hostname or ""):
        raise NotAllowed("A browser syncs only over HTTPS. Use the address that starts with https://.")
    return address, password
