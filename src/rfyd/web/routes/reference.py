"""The rules reference and the odds report."""

import re
from functools import cache
from importlib.resources import files
from itertools import count
from urllib.parse import quote

from markdown_it import MarkdownIt
from markupsafe import Markup
from starlette.responses import Response

from rfyd import report
from rfyd.engine.state import HouseRules
from rfyd.rules.house import MEANINGS, read_rule
from rfyd.web.request import WebRequest, route


@cache
def _rules() -> tuple[Markup, list[Markup]]:
    """The reference, and its chapters' titles."""
    text = files("rfyd.rules").joinpath("reference.md").read_text(encoding="utf-8")
    html = re.sub(r' style="[^"]*"', "", MarkdownIt("js-default").render(text))
    html = html.replace("<blockquote>\n<p><strong>House", '<blockquote class="house">\n<p><strong>House')
    titles, numbers = re.findall("<h2>(.*)</h2>", html), count(1)
    html = re.sub("<h2>", lambda _: f'<h2 id="chapter-{next(numbers)}">', html)
    return Markup(html), [Markup(title) for title in titles]


def rules_page(request: WebRequest) -> Response:
    rules, chapters = _rules()
    return request.page("rules.html", rules=rules, chapters=chapters)


def _house_rules(request: WebRequest) -> HouseRules:
    """An oracle may be a table on the host's shelf, and no figure in the report depends on it."""
    rules = HouseRules()
    for name in MEANINGS:
        if not name.startswith("oracle") and (typed := request.query(name)):
            rules.set(*read_rule(name, typed))
    return rules


def odds_page(request: WebRequest) -> Response:
    rules = _house_rules(request)
    return request.page("odds.html", rules=rules, report=Markup(report.body(rules)))


def odds_file(request: WebRequest) -> Response:
    saved = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote('rfyd balance report.html')}"}
    return Response(report.render(_house_rules(request)), media_type="text/html", headers=saved)


ROUTES = [
    route("GET", "/rules", rules_page, "player"),
    route("GET", "/odds", odds_page, "player"),
    route("GET", "/odds/report.html", odds_file, "player"),
    route("GET", "/odds/report.css", lambda request: Response(report.stylesheet(), media_type="text/css"), "player"),
]
