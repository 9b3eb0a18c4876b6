"""The JSON API, and the moves that the page's own controls send."""

from typing import Any

from msgspec import Struct
from starlette.responses import Response

from rfyd.campaign.state_json import state_json
from rfyd.campaign.story.view import View
from rfyd.engine import MAX_NAME, Command
from rfyd.engine.notebook import EVERY_KIND
from rfyd.errors import Refusal, StorageError
from rfyd.language.completion import complete_in
from rfyd.language.values import build
from rfyd.language.verb_lookup import find_verb
from rfyd.names import fold
from rfyd.play import play
from rfyd.web.request import WebRequest, as_json, route
from rfyd.web.subject_ids import present_fields

MAX_COMPLETIONS = 12


class Sent(Struct, kw_only=True):
    id: str | int | None = None
    dice: list[str | int] | None = None


class SentLine(Sent):
    line: str


class SentForm(Sent):
    """A control's fields, which are a play line's keys and values."""

    move: str
    fields: dict[str, str | int | list[str | int]] = {}

    def command(self, view: View) -> Command:
        return build(find_verb(self.move), present_fields(view, self.fields))


def _answer(request: WebRequest, sent: SentLine | SentForm) -> Response:
    server, ledger, request_id = request.server, request.ledger, "" if sent.id is None else str(sent.id)
    player = request.player
    key = (ledger.id, fold(player.name), request_id) if 0 < len(request_id) <= MAX_NAME else None
    if key and (first := server.refusal_of(key)):
        return as_json(first, 422)
    try:
        line: str | Command
        if isinstance(sent, SentLine):
            line = sent.line
        else:
            with ledger.view() as view:
                # A move may remove its own subject, whose id a repeat would then not find.
                if key and (first := view.log.reply_to(request_id, player.name)):
                    return as_json(first)
                line = sent.command(view)
        return as_json(
            play(
                ledger,
                line,
                dice=sent.dice,
                author=player.name,
                request=request_id,
                guest=not player.is_host,
                also_called=player.names,
            )
        )
    except Refusal as refusal:
        if key and not isinstance(refusal, StorageError):  # a full disk deserves a retry
            server.remember_refusal(key, refusal.as_json())
        raise


def play_line(request: WebRequest) -> Response:
    return _answer(request, request.read(SentLine))


def play_form(request: WebRequest) -> Response:
    return _answer(request, request.read(SentForm))


def show(request: WebRequest) -> dict[str, Any]:
    with request.ledger.view() as view:
        return state_json(request.ledger.name, view)


def completions(request: WebRequest) -> dict[str, Any]:
    typed = request.query("line")
    kinds = [kind for kind in EVERY_KIND if kind in request.query("kinds").split(",")]
    found = complete_in(request.ledger, typed, *kinds)[:MAX_COMPLETIONS]
    # The whole new start of the line, since Python and JavaScript count characters differently.
    return {
        "choices": [
            {"line": typed[: each.start] + each.text, "label": each.label, "about": each.about} for each in found
        ]
    }


ROUTES = [
    route("GET", "/api/campaigns/{name}", show, "player"),
    route("POST", "/api/campaigns/{name}/commands", play_line, "player"),
    route("POST", "/campaigns/{name}/moves", play_form, "player"),
    route("GET", "/campaigns/{name}/completions", completions, "player"),
]
