"""Where the library or one campaign syncs, and how that stands. All of it is the host's."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from msgspec import Struct
from starlette.responses import Response

from rfyd.campaign.ledger import Ledger
from rfyd.campaign.library.folder import Library
from rfyd.errors import Refusal
from rfyd.syncing.link import Status
from rfyd.syncing.places import PlaceFailed
from rfyd.syncing.settings import LIBRARY, Settings
from rfyd.web.fragment_hashes import FragmentHashes
from rfyd.web.request import WebRequest, route
from rfyd.web.urls import campaign_url, url


class PlaceForm(Struct):
    place: str = ""
    user: str = ""
    password: str = ""
    name: str = ""  # of the campaign to join


def _only(request: WebRequest) -> Ledger | None:
    return request.ledger if "name" in request.http.path_params else None


def _address_of(request: WebRequest, only: Ledger | None) -> str:
    return f"{campaign_url(request.server.campaigns.handle(only)) if only else url('/library')}/sync"


def _stamp(library: Library) -> str:
    """It changes when a campaign comes or is played, which an open library page has no stream to hear of."""
    times = []
    for ledger in library.ledgers():
        with suppress(OSError):  # moved meanwhile
            times.append((ledger.name, ledger.path.stat().st_mtime_ns))
    return FragmentHashes.of(times)


def mark(request: WebRequest) -> dict[str, Any]:
    """A guest sees it as if no place were set."""
    stamp = "" if (only := _only(request)) else _stamp(request.server.library)
    status = request.server.syncer.status(only) if request.player.is_host else Status("off")
    return {"kind": status.kind, "words": status.words, "cause": status.cause, "stamp": stamp}


def on_page(request: WebRequest) -> dict[str, Any]:
    """The mark of a page that is being drawn. Opening a page also asks for a sync."""
    if not request.is_refresh:
        request.server.syncer.nudge(at_once=True)
    return mark(request)


def dialog(request: WebRequest) -> Response:
    """With `mend`, it is the dialog of whichever place is in trouble."""
    server, only = request.server, _only(request)
    settings = Settings(server.library.home)
    places = settings.places()
    ledgers = [only] if only else server.library.ledgers()
    shared = [(each, places[id]) for each in ledgers if (id := server.campaigns.id_of(each)) and id in places]
    if request.query("mend"):
        owners = [(None, places[LIBRARY]), *shared] if LIBRARY in places else shared
        only = next((owner for owner, address in owners if settings.trouble(address)), only)
    place = places.get(only.id if only else LIBRARY)
    trouble = settings.trouble(place) if place else None
    return request.page(
        "dialogs/sync.html",
        only=only,
        here=_address_of(request, only),
        place=place,
        needs_password=bool(trouble and trouble.status.needs_password),
        status=server.syncer.status(only),
        others=[
            (owner, address, _address_of(request, owner))
            for owner, address in ([(None, places.get(LIBRARY))] if only else shared)
            if address
        ],
    )


@contextmanager
def beside_its_field() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        refusal.about("password" if isinstance(refusal, PlaceFailed) and refusal.needs_password else "place")
        raise


def choose(request: WebRequest) -> dict[str, Any]:
    form, only = request.read(PlaceForm), _only(request)
    with beside_its_field():
        remark = request.server.syncer.choose(form.place, only, form.user, form.password)
    request.server.syncer.nudge(at_once=True)
    return {"ok": True, "text": f"{now_syncs(only)} {remark}".strip()}


def join(request: WebRequest) -> dict[str, Any]:
    form = request.read(PlaceForm)
    with beside_its_field():
        return {"ok": True, "text": request.server.syncer.join(form.place, form.name.strip(), form.user, form.password)}


def stop(request: WebRequest) -> dict[str, Any]:
    request.server.syncer.stop(only := _only(request))
    return {"ok": True, "text": f"{_subject(only)} no longer syncs there. Nothing was removed, here or there."}


def now(request: WebRequest) -> dict[str, Any]:
    request.server.syncer.nudge(at_once=True)
    return {"ok": True, "text": "Syncing now."}


def now_syncs(only: Ledger | None) -> str:
    return f"{_subject(only)} now syncs by itself."


def _subject(only: Ledger | None) -> str:
    return f"“{only.name}”" if only else "The library"


ROUTES = [route("POST", "/library/sync/join", join)] + [
    route(method, f"{owner}/sync{path}", handler)
    for owner in ("/library", "/campaigns/{name}")
    for method, path, handler in (
        ("GET", "", dialog),
        ("GET", "/mark", mark),
        ("POST", "", choose),
        ("POST", "/stop", stop),
        ("POST", "/now", now),
    )
]
