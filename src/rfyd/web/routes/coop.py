"""Coming in as the host, inviting friends, and joining by invitation."""

from hashlib import sha256
from typing import Any

from markupsafe import Markup
from starlette.responses import PlainTextResponse, RedirectResponse, Response

from rfyd.campaign.ledger import Ledger
from rfyd.engine import MAX_NAME
from rfyd.errors import NotAllowed, NotUnderstood
from rfyd.language.values import check_name
from rfyd.names import fold
from rfyd.web.request import GUEST_COOKIE, HOST_COOKIE, Forbidden, WebRequest, as_json, route, seat_of
from rfyd.web.routes.library import NameForm
from rfyd.web.urls import campaign_url, url

COOKIE_SECONDS = 365 * 24 * 60 * 60


def _with_cookie(request: WebRequest, response: Response, cookie: str, token: str) -> Response:
    secure = request.http.url.scheme == "https" or request.http.headers.get("origin", "").startswith("https:")
    # Lax, since Strict would withhold the cookie from a link opened in a chat app.
    response.set_cookie(cookie, token, COOKIE_SECONDS, path=url("/"), httponly=True, samesite="lax", secure=secure)
    return response


def become_host(request: WebRequest) -> Response:
    server, given = request.server, request.http.path_params["token"]
    if not (server.run_key.redeem(given) or server.invitations.is_host(given) or request.player.is_host):
        raise Forbidden("This is not the host's link, or it has run out. Run rfyd in a terminal for the right one.")
    token = server.invitations.host_token()
    # All ports of a machine share their cookies, so each library's has a name of its own.
    cookie = f"{HOST_COOKIE}-{sha256(token.encode()).hexdigest()[:8]}"
    return _with_cookie(request, RedirectResponse(url("/"), 303), cookie, token)


def prove_running(request: WebRequest) -> Response:
    return PlainTextResponse(request.server.run_key.proof(request.http.path_params["token"]))


def _invited_to(request: WebRequest) -> Ledger:
    ledger = request.server.lan_url and request.server.invitations.campaign_for(request.http.path_params["token"])
    if not ledger:
        raise Forbidden("This invitation has been withdrawn, or its link is incomplete. Ask the host for a new one.")
    return ledger


def _seated(request: WebRequest, response: Response, ledger: Ledger, seat: str) -> Response:
    return _with_cookie(request, response, f"{GUEST_COOKIE}{ledger.id}", seat)


def join_page(request: WebRequest) -> Response:
    """A seat's own token is a link too, which brings its guest in on another device."""
    server, token = request.server, request.http.path_params["token"]
    if server.lan_url and (seat := server.invitations.seat(token)):
        response = RedirectResponse(campaign_url(seat.campaign), 303)
        return _seated(request, response, server.library.find(seat.campaign), token)
    campaign = _invited_to(request).name
    if request.player.is_host or seat_of(request.http, campaign):
        return RedirectResponse(campaign_url(campaign), 303)
    return request.page("join.html", campaign=campaign, token=token)


def join(request: WebRequest) -> Response:
    ledger = _invited_to(request)
    if not (name := check_name(request.read(NameForm).name, MAX_NAME)):
        raise NotUnderstood("Give a name, so that the others know who writes what.")
    if (seat := seat_of(request.http, ledger.name)) and fold(seat.player) == fold(name):
        token = seat.token
    else:
        token = request.server.invitations.admit(request.http.path_params["token"], name)
    return _seated(request, as_json({"ok": True, "go": campaign_url(ledger.name)}), ledger, token)


def _link(request: WebRequest, token: str) -> dict[str, str]:
    import segno  # only an invitation pays for this import

    link = request.server.invitation_url(token)
    return {"link": link, "code": Markup(segno.make(link).svg_inline(omitsize=True, light="#fff", title="QR code"))}


def invitation_dialog(request: WebRequest) -> Response:
    invitation = request.server.invitations.to(request.ledger) if request.server.lan_url else None
    link = _link(request, invitation.token) if invitation else {}
    return request.page("dialogs/invite.html", invitation=invitation, **link)


def seat_dialog(request: WebRequest) -> Response:
    if not (seat := request.server.lan_url and seat_of(request.http, request.ledger.name)):
        raise NotAllowed("Only a guest has a seat.")
    return request.page("dialogs/seat.html", **_link(request, seat.token))


def invite(request: WebRequest) -> dict[str, Any]:
    if not request.server.lan_url:
        raise NotAllowed("To invite friends, start rfyd with: rfyd serve --lan")
    request.server.invitations.invite(request.ledger)
    return {"ok": True, "text": "The invitation is ready."}


def revoke(request: WebRequest) -> dict[str, Any]:
    request.server.invitations.revoke(request.ledger)
    return {"ok": True, "text": "The invitation is revoked, and every guest has left the table."}


def remove_guest(request: WebRequest) -> dict[str, Any]:
    name = check_name(request.read(NameForm).name, MAX_NAME)
    request.server.invitations.remove(request.ledger, name)
    return {"ok": True, "text": f"{name} has left the table, and the invitation has a new link."}


def name_host(request: WebRequest) -> dict[str, Any]:
    request.server.invitations.name_host(check_name(request.read(NameForm).name, MAX_NAME))
    return {"ok": True, "text": "Your name is saved."}


ROUTES = [
    route("GET", "/host/{token}", become_host, "anyone"),
    route("GET", "/running/{token}", prove_running, "anyone"),
    route("POST", "/host", name_host),
    route("GET", "/join/{token}", join_page, "anyone"),
    route("POST", "/join/{token}", join, "anyone"),
    route("GET", "/campaigns/{name}/invitation", invitation_dialog),
    route("POST", "/campaigns/{name}/invitation", invite),
    route("POST", "/campaigns/{name}/revoke", revoke),
    route("POST", "/campaigns/{name}/remove-guest", remove_guest),
    route("GET", "/campaigns/{name}/seat", seat_dialog, "player"),
]
