"""The checks that every request passes first, and the headers that every response carries."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rfyd.errors import NotAllowed

_OWN_MACHINE = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, lan_url: str) -> None:
        self.app, self.lan_url = app, lan_url

    def objection(self, method: str, headers: Headers) -> str:
        host, origin = headers.get("host", ""), headers.get("origin")
        # Under --lan any name will do, since a browser never sends its cookie to a DNS-rebinding host.
        if not self.lan_url and not _OWN_MACHINE.fullmatch(host):
            return "rfyd answers only at localhost. To let other devices in, start it with --lan."
        # A script sends no Origin. A browser always does on a write, though over plain HTTP no Sec-Fetch-Site.
        own = (f"http://{host}", f"https://{host}", *re.findall(r"^https?://[^/]+", self.lan_url))
        if method not in ("GET", "HEAD") and (
            origin not in (None, *own) or headers.get("sec-fetch-site") == "cross-site"
        ):
            return "This request came from another site, so it was refused."
        return ""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        objection = scope["type"] == "http" and self.objection(scope["method"], Headers(scope=scope))
        app = JSONResponse(NotAllowed(objection).as_json(), 403) if objection else self.app
        await app(scope, receive, send_guarded)
