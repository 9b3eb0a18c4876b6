"""The templates of the report and the lab. They use no script and no inline style attribute."""

from functools import cache
from importlib.resources import files

from jinja2 import Environment

from rfyd.engine.terms import term
from rfyd.odds.percentages import decimal, percent
from rfyd.report.charts import draw
from rfyd.report.figures import rows_of
from rfyd.templating import templates_of


def render(template: str, **context: object) -> str:
    return _environment().get_template(template).render(context)


def css(name: str) -> str:
    return files("rfyd.report").joinpath("templates", name).read_text(encoding="utf-8")


@cache
def _environment() -> Environment:
    environment = templates_of("rfyd.report")
    environment.globals.update(draw=draw, rows=rows_of)
    environment.filters.update(percent=percent, decimal=decimal, term=term)
    return environment
