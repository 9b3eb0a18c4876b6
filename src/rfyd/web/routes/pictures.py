"""Storing a campaign's pictures, and serving them."""

from typing import Any

from starlette.exceptions import HTTPException
from starlette.responses import Response

from rfyd.attaching import store_picture
from rfyd.campaign.story.pictures import picture_uses
from rfyd.campaign.story.pictures.pictures import MAX_BYTES
from rfyd.web.request import WebRequest, route

FOR_EVER = "private, max-age=31536000, immutable"  # the address is the hash of the bytes


def _guest(request: WebRequest) -> str | None:
    return None if request.player.is_host else request.player.name


def upload(request: WebRequest) -> dict[str, Any]:
    """Only its sender sees the picture until a move names it. Sending it twice stores it once."""
    return {"ok": True, "picture": store_picture(request.ledger, request.body.read(), _guest(request))}


def picture(request: WebRequest) -> Response:
    """A guest gets what the story now shows, and their own uploads."""
    hash = request.http.path_params["hash"]
    # Uploads first: a move puts one in the file before it takes it from among them.
    if not (found := request.ledger.uploads.get(hash, _guest(request))):
        with request.ledger.view() as view:
            if request.player.is_host or picture_uses.stands(view.log, hash):
                found = view.pictures.get(hash)
    if not found:
        raise HTTPException(404)
    return Response(found.data, media_type=found.type, headers={"Cache-Control": FOR_EVER})


ROUTES = [
    route("POST", "/campaigns/{name}/pictures", upload, "player", limit=MAX_BYTES),
    route("GET", "/campaigns/{name}/pictures/{hash}", picture, "player"),
]
