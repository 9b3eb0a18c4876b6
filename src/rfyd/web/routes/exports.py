"""Taking the story out as a file."""

from starlette.responses import Response

from rfyd.export import covers
from rfyd.export.formats import FORMATS, pieces
from rfyd.names import pick
from rfyd.web.downloads import attachment
from rfyd.web.request import Forbidden, WebRequest, route
from rfyd.wording.detail import chosen_detail


def download(request: WebRequest) -> Response:
    chosen = pick("format", request.query("format"), FORMATS, whole=True)
    if chosen in ("json", "copy") and not request.player.is_host:
        raise Forbidden("Only the host can export the campaign itself.")
    guest = None if request.player.is_host else request.player.name
    content = pieces(
        request.ledger,
        chosen,
        detail=chosen_detail(request.query("detail"), bool(request.query("story_only"))),
        scenes=request.query("scenes"),
        who=request.query("who"),
        blank=bool(request.query("blank")),
        cover=covers.picked(request.ledger, request.query("cover"), guest) if chosen == "html" else None,
    )
    kind = FORMATS[chosen]
    name = f"{request.query('who') or request.ledger.name}{kind.suffix}"
    return attachment(content, name, kind.media_type, inline=bool(request.query("inline")))


ROUTES = [route("GET", "/campaigns/{name}/export", download, "player")]
