"""One request: who makes it, what they may reach, and how a refusal is answered."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from tempfile import SpooledTemporaryFile
from typing import IO, Any, Literal, NamedTuple, TypeAlias, TypeVar

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from rfyd.campaign.ledger import Ledger
from rfyd.campaign.library.folder import NoCampaign
from rfyd.campaign.story.view import View
from rfyd.errors import NotAllowed, NotUnderstood, Refusal, StorageError
from rfyd.web import receipts
from rfyd.web.access.invitations import Seat
from rfyd.web.campaign_ids import is_handle
from rfyd.web.rendering import render
from rfyd.web.server_state import ServerState
from rfyd.web.subject_ids import present
from rfyd.web.urls import campaign_url

MAX_BODY = 2_000_000  # room for the longest entry with every character escaped
HOST_COOKIE = "rfyd-host"  # how its name starts
GUEST_COOKIE = "rfyd-guest-"

T = TypeVar("T")
Access: TypeAlias = Literal["host", "player", "anyone"]


class Forbidden(NotAllowed):
    """This device has no token for what it asked."""


class TooLarge(NotAllowed):
    """The request's body is past its route's limit."""


class Player(NamedTuple):
    name: str
    campaign: str | None = None  # a guest's one campaign

    @property
    def is_host(self) -> bool:
        return self.campaign is None

    @property
    def names(self) -> tuple[str, ...]:
        """The host played with no name before giving one, and still does in a terminal."""
        return (self.name, "") if self.is_host else (self.name,)


ANYONE = Player("", "")  # a guest with no name and no campaign


def identify(http: Request) -> Player | None:
    server: ServerState = http.app.state.server
    if not server.platform.networked:
        return Player("")
    # Never by address: other users of this machine are local, and a tunnel or a proxy makes everyone look so.
    scheme, _, bearer = http.headers.get("authorization", "").partition(" ")
    tokens = _cookies(http, HOST_COOKIE) + ([bearer.strip()] if scheme.lower() == "bearer" else [])
    if any(map(server.invitations.is_host, tokens)):
        return Player(server.invitations.host_name if server.lan_url else "")
    seat = seat_of(http, http.path_params.get("name")) if server.lan_url else None
    return Player(seat.player, seat.campaign) if seat else None


def _cookies(http: Request, start: str) -> list[str]:
    return [token for cookie, token in http.cookies.items() if cookie.startswith(start)]


def no_entry(http: Request) -> Forbidden:
    """Tells someone who has no token how to get in."""
    way_in = "run rfyd in a terminal, or open the link that it shows there."
    server: ServerState = http.app.state.server
    if server.lan_url and not all(map(server.invitations.is_seated, _cookies(http, GUEST_COOKIE))):
        return Forbidden(
            "The host has ended your seat at this table, which is by invitation. To play again, ask for a new link."
        )
    if server.lan_url:
        return Forbidden(
            "This table is by invitation. Open the link or scan the code that the host gives you. "
            f"If you are the host, {way_in}"
        )
    if "text/html" in http.headers.get("accept", ""):
        return Forbidden(f"This library is private. To let this browser in, {way_in}")
    return Forbidden(
        f"This library is private. To get in, {way_in} "
        "A program sends the token of `rfyd serve --json` as `Authorization: Bearer`."
    )


def seat_of(http: Request, campaign: str | None) -> Seat | None:
    """This device's seat at that campaign, or at any."""
    server: ServerState = http.app.state.server
    tokens = _cookies(http, GUEST_COOKIE)
    return next(filter(None, (server.invitations.seat(token, campaign) for token in tokens)), None)


@dataclass
class WebRequest:
    http: Request
    player: Player
    body: IO[bytes]
    _resolved: dict[str, str] = field(default_factory=dict)

    @property
    def server(self) -> ServerState:
        server: ServerState = self.http.app.state.server
        return server

    @cached_property
    def ledger(self) -> Ledger:
        given = self.http.path_params["name"]
        # A guest may come by the campaign's former name.
        return self.server.campaigns.find(given if is_handle(given) else self.player.campaign or given)

    @cached_property
    def handle(self) -> str:
        """What stands for the campaign in a page's requests. A page keeps the one that it was opened with."""
        given: str = self.http.path_params["name"]
        return given if is_handle(given) else self.server.campaigns.handle(self.ledger)

    @property
    def is_refresh(self) -> bool:
        """Whether an open page asks, which needs only its regions."""
        return "held" in self.http.query_params

    def query(self, key: str) -> str:
        return self._resolved.get(key, self.http.query_params.get(key, ""))

    def resolve_ids(self, view: View) -> None:
        """From here on, `query` gives the present number or name in place of an id."""
        self._resolved = {key: present(view, key, value) for key, value in self.http.query_params.items()}

    def number(self, key: str, default: int = 0) -> int:
        return next(iter(self.numbers(key)), default)

    def numbers(self, key: str) -> list[int]:
        """A comma list, less whatever is no number of a sane size."""
        return [int(typed) for typed in self.query(key).split(",") if typed.isdecimal() and len(typed) < 15]

    def read(self, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(self.body.read(), type=shape)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise NotUnderstood(f"The request is not the JSON that this route takes: {error}.") from None

    def page(self, template: str, **context: object) -> Response:
        shared: dict[str, object] = {"player": self.player, "server": self.server, "query": self.query}
        shared["is_refresh"] = self.is_refresh
        if "name" in self.http.path_params:
            shared |= {"ledger": self.ledger, "base": campaign_url(self.handle)}
        return HTMLResponse(render(template, **shared | context))


Handler: TypeAlias = Callable[[WebRequest], Response | dict[str, Any]]


def as_json(reply: dict[str, Any], status: int = 200) -> Response:
    return Response(json.dumps(reply), status, media_type="application/json")


def refused(http: Request, refusal: Refusal, status: int) -> Response:
    if http.method == "GET" and "text/html" in http.headers.get("accept", ""):
        page = render("refused.html", refusal=refusal, player=identify(http), server=http.app.state.server)
        return HTMLResponse(page, status)
    return as_json(refusal.as_json(), status)


async def _receive(http: Request, body: IO[bytes], limit: int) -> None:
    too_large = TooLarge(f"This is too large: the limit here is {limit // 1_000_000:,} MB. Nothing was stored.")
    if int(http.headers.get("content-length", 0)) > limit:
        raise too_large
    async for chunk in http.stream():
        if body.tell() + len(chunk) > limit:
            raise too_large
        try:
            body.write(chunk)
        except OSError as error:
            raise StorageError(f"Could not take the upload: {error.strerror}. Nothing was stored.") from error
    body.seek(0)


def route(method: str, path: str, handler: Handler, access: Access = "host", limit: int = MAX_BODY) -> Route:
    """Handlers are plain functions, run in a thread. One that returns a dict answers with JSON."""

    async def answer(request: WebRequest) -> Response:
        reply = await run_in_threadpool(handler, request)
        return reply if isinstance(reply, Response) else as_json(reply)

    async def endpoint(http: Request) -> Response:
        try:
            player = await run_in_threadpool(identify, http) if http.app.state.server.lan_url else identify(http)
            if access != "anyone" and not player:
                raise no_entry(http)
            if access == "host" and player and not player.is_host:
                raise Forbidden("Only the host can do that.")
            with SpooledTemporaryFile(MAX_BODY) as body:
                await _receive(http, body, limit)
                request = WebRequest(http, player or ANYONE, body)
                if method == "POST" and (request_id := http.headers.get(receipts.HEADER)):
                    response = await request.server.receipts.once(request_id, http.url.path, partial(answer, request))
                else:
                    response = await answer(request)
        except Refusal as refusal:
            return refused(http, refusal, {Forbidden: 403, NoCampaign: 404, TooLarge: 413}.get(type(refusal), 422))
        except ClientDisconnect:
            return Response(status_code=400)
        if method == "POST" and not path.endswith("/preview"):
            request.server.syncer.nudge()
        if method == "POST" and (ledger := vars(request).get("ledger")):  # if the handler has looked it up
            request.server.streams.wake(ledger.name)
        return response

    return Route(path, endpoint, methods=[method])
