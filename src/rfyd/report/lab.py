"""The lab's figures. Those of one conflict are quick; those of a run are drawn apart, since they can take seconds."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from rfyd.engine.conflict_rules import DANGERS, DIFFICULTIES, RETREAT_RULES, Danger
from rfyd.engine.terms import term
from rfyd.names import plural
from rfyd.odds.conflicts import design_goals
from rfyd.odds.conflicts.cost import cost_of
from rfyd.odds.conflicts.outlook import Setup, conflict_odds
from rfyd.odds.distribution import mean_of
from rfyd.odds.estimates import Estimate
from rfyd.report import charts
from rfyd.report.comparison import Comparison
from rfyd.report.figures import Figure, Unit, Value
from rfyd.report.rendering import css, render


class Axis(NamedTuple):
    title: str
    labels: list[str]


def conflict_figures(comparison: Comparison) -> str:
    """The HTML for one conflict, with headings from h2 down."""
    columns = comparison.columns
    odds = [conflict_odds(column.setup) for column in columns]
    risks = [_risk(comparison, danger) for danger in DANGERS]
    top = max(value for figure in risks for value in figure.values)
    return render(
        "lab-conflict.html",
        comparison=comparison,
        odds=odds,
        kills=[design_goals.one_consequence_kills(column.setup) for column in columns],
        costs=charts.histograms([each.distribution for each in odds]),
        totals=sorted({total for each in odds for total in each.distribution}),
        risks=[figure._replace(top=top) for figure in risks],
        resources=_resources(comparison),
        sentences=_sentences(comparison),
    )


def run_steps(comparison: Comparison) -> list[Callable[[], Estimate]]:
    """The slow calculations behind `run_figures`. Each remembers its answer, so they can be made one at a time."""
    steps: list[Callable[[], Estimate]] = []
    for _, setup in comparison.columns:
        run = setup.run(comparison.conflicts)
        steps += [partial(run.goals, rule) for rule in RETREAT_RULES]
        steps += [run.all_won, partial(run.goals_if_stubborn, setup.rules.retreat)]
    return steps


def run_figures(comparison: Comparison) -> str:
    conflicts, setups = comparison.conflicts, [column.setup for column in comparison.columns]
    goals = _figure(
        comparison,
        "Goals won",
        f"Of {conflicts}, with the best play",
        Axis("Retreat rule", [term(rule) for rule in RETREAT_RULES]),
        lambda setup: [setup.run(conflicts).goals(rule) for rule in RETREAT_RULES],
        "number",
    )
    return render(
        "lab-run.html",
        comparison=comparison,
        goals=goals._replace(kind="bars", top=Fraction(conflicts)),
        all_won=[setup.run(conflicts).all_won() for setup in setups],
        worth=[design_goals.retreat_is_worth_choosing(setup, conflicts) for setup in setups],
    )


def whole_page(comparison: Comparison, address: str) -> str:
    """One self-contained page. `address` says where in the app to find it again."""
    figures = conflict_figures(comparison) + run_figures(comparison)
    return render("lab-page.html", comparison=comparison, figures=figures, css=stylesheet(), address=address)


def stylesheet() -> str:
    return css("report.css") + css("lab.css")


def _figure(
    comparison: Comparison,
    title: str,
    subtitle: str,
    axis: Axis,
    values: Callable[[Setup], Sequence[Value]],
    unit: Unit,
) -> Figure:
    series = {column.name: values(column.setup) for column in comparison.columns}
    return Figure(
        title, subtitle, axis.title, axis.labels, series, unit, pens=[each.pen for each in comparison.columns]
    )


_DIFFICULTY = Axis("Difficulty", [term(difficulty) for difficulty in DIFFICULTIES])


def _risk(comparison: Comparison, danger: Danger) -> Figure:
    return _figure(
        comparison,
        f"{term(danger)} danger",
        "Death or retreat",
        _DIFFICULTY,
        lambda setup: [setup._replace(difficulty=each, danger=danger).death() for each in DIFFICULTIES],
        "risk",
    )


def _resources(comparison: Comparison) -> list[Figure]:
    amounts = range(max(column.setup.rules.resources for column in comparison.columns) + 1)
    axis, at = (
        Axis("Resources", list(map(str, amounts))),
        f"at {term(comparison.difficulty)} and {term(comparison.danger)}",
    )

    def each_amount(value: Callable[[Setup], Value], setup: Setup) -> list[Value]:
        return [value(setup._replace(resources=spent)) for spent in range(setup.rules.resources + 1)]

    risk, cost = partial(each_amount, Setup.death), partial(each_amount, lambda setup: mean_of(cost_of(setup.pool)))
    return [
        _figure(comparison, "The risk, by resources", f"Death or retreat, {at}", axis, risk, "risk"),
        _figure(comparison, "The cost, by resources", f"Mean total points, {at}", axis, cost, "number"),
    ]


def _sentences(comparison: Comparison) -> list[Figure]:
    def by_difficulty(value: Callable[[Setup], Fraction], setup: Setup) -> list[Value]:
        return [value(setup._replace(difficulty=each)) for each in DIFFICULTIES]

    def costly(setup: Setup) -> Fraction:
        """If every consequence cost 1, their total would be their number."""
        return mean_of(cost_of(setup._replace(rules=replace(setup.rules, cost="one")).pool))

    spent = f"with {plural(comparison.resources, 'resource')}"
    every = partial(by_difficulty, lambda setup: Fraction(setup.dice))
    return [
        _figure(comparison, "Sentences in all", f"One for each die, {spent}", _DIFFICULTY, every, "count")._replace(
            kind="bars"
        ),
        _figure(
            comparison,
            "Sentences with a price",
            f"Costly dice on average, at {term(comparison.danger)} danger",
            _DIFFICULTY,
            partial(by_difficulty, costly),
            "number",
        )._replace(kind="bars"),
    ]
