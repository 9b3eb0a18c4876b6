"""The conflict lab. Its address holds the whole comparison, and only "Play with these rules" touches a campaign."""

from typing import Any
from urllib.parse import quote, urlencode

from markupsafe import Markup
from starlette.responses import HTMLResponse, Response

from rfyd.engine.conflict_rules import DRAFT, PREFIX, SETTINGS
from rfyd.language.values import build
from rfyd.language.verb_lookup import find_verb
from rfyd.names import pick, unknown
from rfyd.odds.conflicts.runs import MAX_CONFLICTS
from rfyd.odds.priority import going_first
from rfyd.play import play
from rfyd.report import lab
from rfyd.report.comparison import MAX_RESOURCES, Column, Comparison, for_campaign, read_comparison
from rfyd.web.downloads import attachment
from rfyd.web.request import WebRequest, route
from rfyd.web.urls import campaign_url
from rfyd.wording import your_rules


def _comparison(request: WebRequest) -> Comparison:
    if "name" in request.http.path_params:
        return for_campaign(request.ledger.state())
    return read_comparison(request.http.query_params)


def _campaigns(request: WebRequest) -> list[str]:
    """Those that this player may change, with the one that they came from first."""
    names = (
        [request.player.campaign]
        if request.player.campaign
        else [each.name for each in request.server.library.ledgers()]
    )
    return sorted(names, key=lambda name: name != request.query("campaign"))


@going_first()
def _page(request: WebRequest, template: str) -> Response:
    comparison = _comparison(request)
    came_from = request.ledger.name if "name" in request.http.path_params else request.query("campaign")
    came_from = came_from if came_from and came_from in _campaigns(request) else ""
    return request.page(
        template,
        comparison=comparison,
        came_from=came_from,
        search=urlencode(comparison.query() | ({"campaign": came_from} if came_from else {}), safe=","),
        figures=Markup(lab.conflict_figures(comparison)),
        most_resources=MAX_RESOURCES,
        most_conflicts=MAX_CONFLICTS,
    )


def run_step(request: WebRequest) -> Response:
    """One slow calculation for each request, so that a changed control never waits behind more than one.

    The reply is empty until `step` has passed them all. Without a `step`, the figures come in one reply.
    """
    comparison = _comparison(request)
    steps = lab.run_steps(comparison)
    if (step := request.number("step", len(steps))) < len(steps):
        steps[step]()
        return HTMLResponse("")
    return HTMLResponse(lab.run_figures(comparison))


def saved_page(request: WebRequest) -> Response:
    comparison = _comparison(request)
    page = lab.whole_page(comparison, f"/lab?{urlencode(comparison.query(), safe=',')}")
    saved = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote('rfyd conflict lab.html')}"}
    return HTMLResponse(page, headers=saved)


def _column(request: WebRequest) -> Column:
    columns = {column.letter: column for column in _comparison(request).columns}
    if (letter := request.query("variant")) not in columns:
        raise unknown("variant", letter, columns)
    return columns[letter]


def saved_rules(request: WebRequest) -> Response:
    column = _column(request)
    text = your_rules.for_variant(column.title, column.setup.rules, column.setup.spare)
    return attachment(iter([f"{text}\n".encode()]), f"{column.name}.rules.txt", "text/plain")


def choose_campaign(request: WebRequest) -> Response:
    column = _column(request)
    rules = {name.removeprefix(PREFIX): value for name, value in column.setup.rules.settings().items()}
    return request.page("dialogs/play-variant.html", column=column, rules=rules, names=_campaigns(request))


def play_variant(request: WebRequest) -> dict[str, Any]:
    ledger, player = request.ledger, request.player
    typed = request.read(dict[str, str | int])
    rules = DRAFT.changed({pick("conflict rule", PREFIX + name, SETTINGS, whole=True): typed[name] for name in typed})
    if ledger.state().rules.conflict != rules:
        move = build(find_verb("variant"), {**typed, "start": "draft"})
        play(ledger, move, author=player.name, guest=not player.is_host)
    return {"ok": True, "go": campaign_url(ledger.name)}


ROUTES = [
    route("GET", "/lab", lambda request: _page(request, "lab.html"), "player"),
    route("GET", "/campaigns/{name}/lab", lambda request: _page(request, "lab.html"), "player"),
    route("GET", "/lab/conflict", lambda request: _page(request, "lab-bench.html"), "player"),
    route("GET", "/lab/run", run_step, "player"),
    route("GET", "/lab/page.html", saved_page, "player"),
    route("GET", "/lab/rules.txt", saved_rules, "player"),
    route("GET", "/lab/figures.css", lambda request: Response(lab.stylesheet(), media_type="text/css"), "player"),
    route("GET", "/lab/play", choose_campaign, "player"),
    route("POST", "/campaigns/{name}/conflict-rules", play_variant, "player"),
]
