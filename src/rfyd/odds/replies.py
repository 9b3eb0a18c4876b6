"""Odds as replies: JSON keys, with exact fractions as strings, and the same in plain words under `text`."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import islice
from typing import Any, TypeAlias

from rfyd.dice import parse
from rfyd.engine.conflict_rules import RETREAT_RULES
from rfyd.engine.state import Character, HouseRules
from rfyd.engine.terms import signed, term
from rfyd.names import plural, shorten
from rfyd.odds.ability_tests import AbilityTestOdds
from rfyd.odds.conflicts import design_goals
from rfyd.odds.conflicts.outlook import ConflictOdds, Setup
from rfyd.odds.distribution import mean_of, spread_of
from rfyd.odds.estimates import Estimate
from rfyd.odds.explosions import cutoffs
from rfyd.odds.expressions import roll_distribution
from rfyd.odds.fights.combatants import FightOdds
from rfyd.odds.forecast import PointsLeft, StayOrRetreat
from rfyd.odds.level_ups import rise_chance
from rfyd.odds.oracle import chance_of
from rfyd.odds.percentages import MAX_BARS, bands, bars, columns, decimal, histogram, percent
from rfyd.odds.usage import UsageOdds

Reply: TypeAlias = dict[str, Any]

ESTIMATED = "A figure marked ≈ is an estimate from a simulation, and ± is its margin."


def _reply(*lines: str, **keys: object) -> Reply:
    return {**_plain(keys), "text": "\n".join(line for line in lines if line)}


def _plain(value: Any) -> Any:
    if isinstance(value, Estimate):
        return str(value.value)
    if isinstance(value, Fraction):
        return str(value)
    if hasattr(value, "_asdict"):
        return _plain(value._asdict())
    if isinstance(value, Mapping):
        return {str(key): _plain(each) for key, each in value.items()}
    return [_plain(each) for each in value] if isinstance(value, list | tuple) else value


def _precision(*figures: Estimate) -> dict[str, object]:
    """The keys that say whether any of these figures is simulated, with the widest margin among them."""
    margin = max(figure.margin for figure in figures)
    return {"exact": False, "margin": margin} if margin else {"exact": True}


def _estimated(*figures: Estimate) -> str:
    return "" if all(figure.exact for figure in figures) else ESTIMATED


def joined(first: Reply, second: Reply) -> Reply:
    both = {**first, **second, "text": f"{first['text'].removesuffix(ESTIMATED).rstrip()}\n{second['text']}"}
    if ESTIMATED in first["text"] and ESTIMATED not in second["text"]:
        both["text"] += f"\n{ESTIMATED}"
    margin = max(first.get("margin", 0), second.get("margin", 0))
    return both | ({"exact": False, "margin": margin} if margin else {})


def of_test(odds: AbilityTestOdds) -> Reply:
    edge = "" if odds.edge == "none" else f", with {odds.edge}"
    return _reply(
        f"Success: {percent(odds.success)}, at {signed(odds.bonus)} against DC {odds.dc}{edge}.",
        bars({term(outcome): chance for outcome, chance in reversed(odds.outcomes.items())}),
        **odds._asdict(),
    )


def of_fight(odds: FightOdds, rules: HouseRules, *, party: bool = False) -> Reply:
    return _reply(
        f"Fought to the finish: {percent(odds.win)} to win, for {decimal(odds.mean_loss)} HP lost on average.",
        f"Someone goes down: {percent(odds.down)}." if party else "",
        "This assumes that everyone attacks in turn, at the first monster still standing." if party else "",
        "This assumes one defence for each attack." if rules.miss == "safe" else "",
        *odds.notes,
        _estimated(odds.win),
        **odds._asdict(),
        **_precision(odds.win, odds.down),
        **({} if odds.win.exact else {"mean_loss_margin": odds.mean_loss.margin}),
    )


def of_usage(odds: UsageOdds) -> Reply:
    return _reply(
        f"A {odds.die} steps down now {percent(odds.step_down)} of the time.",
        f"Uses left: {decimal(odds.mean)} on average, give or take {decimal(odds.spread)}.",
        bars(bands(odds.distribution, MAX_BARS // 2) | {f"{max(odds.distribution) + 1} or more": odds.more}),
        **odds._asdict(),
    )


def of_oracle(odds: str, answers: dict[str, Fraction]) -> Reply:
    yes, no = chance_of("yes", answers), chance_of("no", answers)
    if yes is None or no is None:
        return _reply(f"At {odds} odds:", _results(answers), odds=odds, answers=answers)
    return _reply(
        f"At {odds} odds: some Yes {percent(yes)}, some No {percent(no)}.",
        bars({term(answer): chance for answer, chance in answers.items()}),
        odds=odds,
        answers=answers,
    )


def of_likelihoods(answers: dict[str, dict[str, Fraction]]) -> Reply:
    return _reply(*(of_oracle(odds, each)["text"] for odds, each in answers.items()), **answers)


def of_table(name: str, results: dict[str, Fraction]) -> Reply:
    return _reply(f"{name}:", _results(results), table=name, results=results)


def _results(results: dict[str, Fraction]) -> str:
    """A table's results in its own order, or the likeliest of a long one."""
    if len(results) > MAX_BARS:
        results = dict(sorted(results.items(), key=lambda result: -result[1]))
    shown: dict[str, Fraction] = {}
    for text, chance in islice(results.items(), MAX_BARS):
        label = shorten(text, 40) or "(blank)"
        shown[f"{label} ({len(shown) + 1})" if label in shown else label] = chance
    rest = len(results) - len(shown)
    return bars(shown) + (
        f"\n  {plural(rest, 'other result')}: {percent(1 - sum(shown.values(), Fraction()))}" if rest else ""
    )


def of_conflict(odds: ConflictOdds) -> Reply:
    def keys(each: ConflictOdds) -> dict[str, object]:
        figures = {key: value for key, value in each._asdict().items() if key not in ("setup", "by_resources")}
        return {"dice": each.setup.dice, "nulls": each.setup.pool.nulls, **figures, **_precision(each.death)}

    setup = odds.setup
    rows = [
        (
            f"{spent}{' (now)' if spent == setup.resources else ''}",
            decimal(each.mean),
            decimal(each.per_head),
            percent(each.no_cost),
            percent(each.death),
        )
        for spent, each in enumerate(odds.by_resources)
    ]
    changes = ", ".join(f"{name}={value}" for name, value in setup.rules.changes().items())
    return _reply(
        f"Changed from the draft: {changes}." if changes else "",
        f"{plural(setup.dice, 'die', 'dice')} and {plural(setup.pool.nulls, 'Null')}. "
        f"Someone must die or the party retreat: {percent(odds.death)}.",
        f"This counts {plural(sum(setup.spare), 'point')} on named tracks." if any(setup.spare) else "",
        setup.rules.past_cap(setup.pool_size),
        f"Total cost: {decimal(odds.mean)} on average, or {decimal(odds.per_head)} a head. "
        f"No cost: {percent(odds.no_cost)}.",
        histogram(odds.distribution),
        "What resources change:",
        columns([("Spent", "Cost", "A head", "No cost", "Death or retreat"), *rows]),
        _estimated(*(each.death for each in odds.by_resources)),
        **keys(odds),
        by_resources=[keys(each) for each in odds.by_resources],
    )


def of_run(setup: Setup, conflicts: int) -> Reply:
    run, chosen = setup.run(conflicts), setup.rules.retreat
    all_won, goals = run.all_won(), {rule: run.goals(rule) for rule in RETREAT_RULES}
    kills, worth = design_goals.one_consequence_kills(setup), design_goals.retreat_is_worth_choosing(setup, conflicts)
    precision = _precision(all_won, goals[chosen])
    return _reply(
        f"Over {plural(conflicts, 'such conflict')}, with no recovery and no deaths, "
        f"the best chance to win them all is {percent(all_won)}.",
        columns(
            [
                ("Retreat rule", "Goals won"),
                *(
                    (rule + (" (now)" if rule == chosen else ""), decimal(each, 2, padded=True))
                    for rule, each in goals.items()
                ),
            ]
        ),
        f"Can one consequence kill? {kills}",
        f"Is retreat ever worth choosing while the price can be paid? {worth}",
        _estimated(all_won, *goals.values()),
        run={"all_won": all_won, "goals": goals[chosen], **({} if precision["exact"] else precision)},
        by_retreat={rule: {"goals": each, **_precision(each)} for rule, each in goals.items()},
        aims={"one_consequence_kills": kills.yes, "retreat_is_worth_choosing": worth.yes},
        **precision,
    )


def of_choice(choice: StayOrRetreat, party: list[Character]) -> Reply:
    def points(left: PointsLeft | Character) -> str:
        return f"{left.hp} HP" + (f" + {left.ap} AP" if left.ap else "") if left.hp else "falls"

    rows = [["", "Now", "Stay", *(["Retreat, if they bear it"] if choice.retreat else [])]]
    for at, each in enumerate(party):
        fled = [points(choice.retreat[each.name][at])] if choice.retreat else []
        rows.append([shorten(each.name, 24), points(each), points(choice.at_best[at]), *fled])
        for track in each.tracks:
            now, left = str(track.points), str(choice.tracks[each.name][track.name])
            rows.append([f"  {shorten(track.name, 22)}", now, left, *([now] if choice.retreat else [])])
    if choice.survivable is None:
        stay = "but rfyd could not tell whether everyone can live"
    elif choice.survivable:
        stay = "and everyone lives"
    else:
        stay = f"but {choice.deaths if choice.deaths > 1 else 'someone'} must fall"
    price = f"it costs {plural(choice.retreat_price, 'point')}" if choice.retreat_price else "it costs nothing"
    bearer = f" {choice.best_bearer} bears that best." if len(party) > 1 and choice.retreat_price else ""
    return _reply(
        f"Stay: the goal is won, {stay}.",
        f"Retreat: the goal is lost, and {price}.{bearer}" if choice.retreat else "It is too late to retreat.",
        columns(rows) if party else "",
        **choice._asdict(),
    )


def of_roll(expression: str) -> Reply:
    read, distribution, notes = str(parse(expression)), roll_distribution(expression), cutoffs(expression)
    mean, spread, lowest, highest = mean_of(distribution), spread_of(distribution), min(distribution), max(distribution)
    return _reply(
        f"{read}: {decimal(mean, 2)} on average, give or take {decimal(spread, 2)}; "
        f"from {decimal(lowest)} to {decimal(highest)}.",
        histogram(distribution),
        *notes,
        expression=read,
        mean=mean,
        spread=spread,
        distribution=distribution,
        notes=notes,
    )


def of_sequel(interrupts: dict[str, Fraction]) -> Reply:
    shown = bars({term(kind): chance for kind, chance in interrupts.items()})
    return _reply("The Sequel's interrupt:", shown, interrupts=interrupts)


def of_level(hero: Character) -> Reply:
    rises = {ability: rise_chance(score) for ability, score in hero.abilities.items()}
    mean = sum(rises.values(), Fraction())
    return _reply(
        f"At the next level {hero.name} raises {decimal(mean)} abilities on average:",
        columns([(f"{term(ability)} {hero.abilities[ability]}", percent(rises[ability])) for ability in rises]),
        rises=rises,
        mean=mean,
    )
