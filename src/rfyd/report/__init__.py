"""Odds as pages of charts and tables. This module is the balance report, and `lab` is the conflict lab."""

from rfyd.engine.state import HouseRules
from rfyd.report import conflict_chapters, hero_chapters, rendering
from rfyd.report.figures import Chapter
from rfyd.rules.house import MEANINGS


def render(rules: HouseRules, stylesheet_href: str | None = None) -> str:
    """The whole page. It is self-contained, unless it links to `stylesheet()` at this address."""
    return rendering.render("page.html", body=body(rules), href=stylesheet_href, css=stylesheet())


def body(rules: HouseRules) -> str:
    """The report to set inside another page: one `.report` element, with headings from h2 down."""
    changed = [(name, value, MEANINGS[name]) for name, value in rules.changes().items()]
    now = chapters(rules)
    pairs = list(zip(now, chapters(HouseRules()) if changed else now, strict=True))
    return rendering.render("body.html", chapters=pairs, changed=changed)


def stylesheet() -> str:
    return rendering.css("report.css")


def chapters(rules: HouseRules) -> list[Chapter]:
    return [
        conflict_chapters.cost(rules),
        conflict_chapters.death(rules.conflict),
        conflict_chapters.resources(rules.conflict),
        conflict_chapters.cap(rules.conflict),
        hero_chapters.tests(rules),
        hero_chapters.fights(rules),
        hero_chapters.usage(),
        hero_chapters.growth(rules),
    ]
