"""The library's worlds: adding one, starting a campaign in it, and handing it on."""

from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct
from starlette.exceptions import HTTPException
from starlette.responses import Response

from rfyd import world_files
from rfyd.errors import NotAllowed
from rfyd.names import shorten
from rfyd.web.downloads import attachment
from rfyd.web.request import WebRequest, route
from rfyd.web.routes.library import NameForm, start_in
from rfyd.web.routes.pictures import FOR_EVER
from rfyd.web.urls import url
from rfyd.worlds.pictures import hashes_in
from rfyd.worlds.shelf import READY, WorldShelf, world_at
from rfyd.worlds.world import World

_MEDIA_TYPES = {".md": "text/markdown", ".zip": "application/zip"}


class MakeForm(Struct):
    name: str = ""
    pages: list[str] = msgspec.field(default_factory=list)
    existing: Literal["both", "replace"] | None = None


def _shelf(request: WebRequest) -> WorldShelf:
    return WorldShelf(request.server.library.home)


def _file(request: WebRequest, name: str) -> Path:
    """A button can outlive its world, and must not then reach another with a like name."""
    if name not in (files := _shelf(request).files()):
        raise NotAllowed(f"“{shorten(name)}” is no longer among your worlds.")
    return files[name]


def _first(world: World, heading: str) -> str:
    """The first row that can be read as it stands, with no slot to fill."""
    table = world.table(heading)
    return next((row.text for row in table.rows if "[[" not in row.text), "") if table else ""


def _cover(path: Path) -> dict[str, Any]:
    world = world_at(path)
    picture = [hash for hash in hashes_in(world) if world.facts.get("cover") == f"picture:{hash}"]
    return {
        "name": world.name,
        "genre": _first(world, "Genre"),
        "ready": path.parent == READY,
        "picture": "".join(picture[:1]),
    }


def worlds_page(request: WebRequest) -> Response:
    return request.page("worlds.html", covers=list(map(_cover, _shelf(request).files().values())))


def about(request: WebRequest) -> Response:
    world = world_at(path := _file(request, request.query("world")))
    blurb = world.about or _first(world, "Setting")
    return request.page("dialogs/about-world.html", world=world, blurb=blurb, cover=_cover(path))


def picture(request: WebRequest) -> Response:
    if not (found := _shelf(request).picture(request.http.path_params["hash"])):
        raise HTTPException(404)
    return Response(found.data, media_type=found.type, headers={"Cache-Control": FOR_EVER})


def add(request: WebRequest) -> dict[str, Any]:
    answers: dict[str, Literal["both", "replace"]] = {"both": "both", "replace": "replace"}
    home, existing = request.server.library.home, answers.get(request.query("existing"))
    world = world_files.add_world(home, request.query("file"), request.body.read(), existing)
    return {"ok": True, "text": f"“{world.name}” is among your worlds."}


def start(request: WebRequest) -> dict[str, Any]:
    return start_in(request, world_at(_file(request, request.read(NameForm).name)).name)


def save(request: WebRequest) -> Response:
    name, data = world_files.world_file(
        request.server.library.home, world_at(_file(request, request.query("world"))).name
    )
    return attachment(iter([data]), name, _MEDIA_TYPES[Path(name).suffix])


def remove(request: WebRequest) -> dict[str, Any]:
    name = world_at(_file(request, request.read(NameForm).name)).name
    world_files.remove_world(request.server.library.home, name)
    return {"ok": True, "text": f"“{name}” is removed."}


def make_dialog(request: WebRequest) -> Response:
    with request.ledger.view() as view:
        return request.page("dialogs/make-world.html", pages=view.notebook.titles())


def make(request: WebRequest) -> dict[str, Any]:
    form = request.read(MakeForm)
    world_files.world_from_campaign(request.ledger, form.name, form.pages, form.existing)
    return {"ok": True, "go": url("/worlds")}


ROUTES = [
    route("GET", "/worlds", worlds_page),
    route("GET", "/worlds/about", about),
    route("GET", "/worlds/pictures/{hash}", picture),
    route("GET", "/worlds/file", save),
    route("GET", "/worlds/add", lambda request: request.page("dialogs/add-world.html")),
    route("POST", "/worlds/add", add, limit=world_files.MAX_BYTES),
    route("POST", "/worlds/start", start),
    route("POST", "/worlds/remove", remove),
    route("GET", "/campaigns/{name}/make-world", make_dialog),
    route("POST", "/campaigns/{name}/make-world", make),
]
