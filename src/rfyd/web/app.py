"""Puts the routes, the static files and the guard together."""

import zlib
from functools import cache
from importlib.resources import files
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from rfyd.errors import NotUnderstood
from rfyd.web.access.guard import Guard
from rfyd.web.request import refused
from rfyd.web.routes import (
    backups_and_merges,
    bestiary,
    coop,
    dialogs,
    exports,
    lab,
    library,
    moves,
    pictures,
    play,
    receipts,
    reference,
    sync,
    table_import,
    tables,
    worlds,
)
from rfyd.web.server_state import ServerState
from rfyd.web.urls import PrefixMiddleware

# Named here because Windows can map .js to text/plain, which a browser refuses as a module.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".ttf": "font/ttf"}


@cache
def static_files() -> dict[str, Path]:
    """Every file that may be served, by its URL. The typefaces come from their own packages."""
    own = Path(__file__).with_name("static")
    found = {path.relative_to(own).as_posix(): path for path in own.rglob("*") if path.suffix in _MEDIA_TYPES}
    for package in ("font_source_serif_pro", "fontpkg_roboto_condensed"):
        for path in Path(str(files(package))).glob("files/*.ttf"):
            found[f"fonts/{path.name.replace('[wght]', '')}"] = path  # a URL would have to escape the brackets
    return found


async def _no_such_page(http: Request, error: Exception) -> Response:
    status = error.status_code if isinstance(error, HTTPException) else 404
    return refused(http, NotUnderstood("There is no such page."), status)


def create_app(server: ServerState) -> Starlette:
    async def serve_static(http: Request) -> Response:
        if not (path := static_files().get(http.path_params["file"])):
            raise HTTPException(404)
        caching = "max-age=604800" if path.suffix == ".ttf" else "no-cache"
        content = path.read_bytes()  # they are small, and a page asks for fifty: a thread for each would cost more
        headers = {"Cache-Control": caching, "ETag": f'"{zlib.crc32(content):x}-{len(content)}"'}
        if http.headers.get("if-none-match") == headers["ETag"]:
            return Response(status_code=304, headers=headers)
        return Response(content, media_type=_MEDIA_TYPES[path.suffix], headers=headers)

    topics = [
        library,
        worlds,
        play,
        moves,
        dialogs,
        pictures,
        exports,
        backups_and_merges,
        sync,
        tables,
        table_import,
        bestiary,
        reference,
        lab,
        receipts,
    ]
    if server.platform.networked:
        topics.append(coop)
    app = Starlette(
        routes=[Route("/static/{file:path}", serve_static), *(route for topic in topics for route in topic.ROUTES)],
        middleware=[Middleware(PrefixMiddleware), Middleware(Guard, lan_url=server.lan_url)],
        exception_handlers={HTTPException: _no_such_page},
    )
    app.state.server = server
    return app
