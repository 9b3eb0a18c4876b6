"""`rfyd odds`."""

import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, get_args

import click

from rfyd.cli.output import json_option, say, say_json
from rfyd.engine.conflict_rules import SETTINGS, Danger, Difficulty
from rfyd.engine.state import State, UsageDie
from rfyd.errors import NotAllowed, NotUnderstood
from rfyd.files import home, write_whole
from rfyd.names import fold, pick, shorten
from rfyd.odds import replies
from rfyd.odds.ability_tests import ability_test_odds
from rfyd.odds.conflicts.death import party_of, read_points
from rfyd.odds.conflicts.named_tracks import checked_spare, spare_of
from rfyd.odds.conflicts.outlook import Setup, compared_odds
from rfyd.odds.conflicts.runs import MAX_CONFLICTS
from rfyd.odds.fights.combatants import Foe, Hero
from rfyd.odds.fights.whole_fights import fight_odds
from rfyd.odds.oracle import oracle_odds
from rfyd.odds.replies import Reply
from rfyd.odds.usage import usage_odds
from rfyd.rules.conflicts import pools
from rfyd.rules.conflicts.variants import PRESETS, PresetName
from rfyd.rules.fights import combat
from rfyd.rules.house import read_rule
from rfyd.rules.rolls import ability_tests
from rfyd.rules.rolls.oracle import Likelihood
from rfyd.tables.shelf import Shelf
from rfyd.wording import your_rules

MOST = combat.MAX_HP


def _one_of(words: Any) -> "click.Choice[str]":
    return click.Choice(get_args(words), case_sensitive=False)


def _dc(typed: str) -> int:
    if re.fullmatch(r"-?\d{1,9}", typed.strip()):
        return int(typed)
    return {str(name): dc for name, dc in ability_tests.DCS.items()}[pick("DC named", typed, ability_tests.DCS)]


def _state(campaign: str | None, variant: PresetName | None, rules: tuple[str, ...]) -> State:
    state = State()
    if campaign is not None:
        from rfyd.campaign.library.folder import Library

        state = Library().locate(campaign).state()
    if variant:
        state.rules.conflict = PRESETS[variant].rules
    for rule in rules:
        name, equals, value = map(str.strip, rule.partition("="))
        if not equals:
            raise NotUnderstood(f"Write a house rule as name=value, such as ties=succeed, not “{shorten(rule)}”.")
        state.rules.set(*read_rule(name, value, Shelf(home())))
    return state


def _question(ask: Callable[..., Reply]) -> Callable[..., None]:
    """Give a subcommand the shared options and the state that they describe, and print its answer."""

    @click.option("--rule", "rules", multiple=True, metavar="NAME=VALUE", help="A house rule. Repeat it for more.")
    @click.option("--campaign", metavar="CAMPAIGN", help="Start from this campaign's house rules.")
    @click.option("--variant", type=_one_of(PresetName), help="Start from these conflict rules.")
    @json_option
    @wraps(ask)
    def command(
        campaign: str | None, variant: PresetName | None, rules: tuple[str, ...], as_json: bool, **options: Any
    ) -> None:
        answer = ask(_state(campaign, variant, rules), **options)
        if as_json:
            say_json({"ok": True, **answer})
        else:
            say(answer["text"])

    return command


_bonus = click.option("--bonus", type=click.IntRange(-MOST, MOST), default=0, help="Modifier, traits and all else.")
_edge = click.option("--edge", type=_one_of(ability_tests.Edge), default="none", help="Roll two d20s and keep one.")


@click.group("odds")
def odds_command() -> None:
    """Exact odds, and a balance report."""


@odds_command.command("test")
@_bonus
@click.option("--dc", default="normal", show_default=True, help="normal, hard, heroic, godlike or a number.")
@_edge
@_question
def _test(state: State, bonus: int, dc: str, edge: ability_tests.Edge) -> Reply:
    """The chance of each outcome of a test."""
    return replies.of_test(ability_test_odds(bonus, _dc(dc), edge, state.rules))


@odds_command.command("usage")
@click.argument("die", type=_one_of(UsageDie))
@_question
def _usage(state: State, die: UsageDie) -> Reply:
    """The chance that a Usage Die steps down, and its uses left."""
    return replies.of_usage(usage_odds(die))


@odds_command.command("oracle")
@click.option("--odds", type=_one_of(Likelihood), help="One likelihood. Without it, all three are shown.")
@_question
def _oracle(state: State, odds: Likelihood | None) -> Reply:
    """The chance of each of the oracle's answers."""
    shelf = Shelf(home())
    if odds:
        return replies.of_oracle(odds, oracle_odds(state.rules, odds, shelf))
    return replies.of_likelihoods({each: oracle_odds(state.rules, each, shelf) for each in get_args(Likelihood)})


@odds_command.command("fight")
@click.option("--hp", type=click.IntRange(1, MOST), required=True, help="The hero's HP.")
@click.option("--ap", type=click.IntRange(0, MOST), default=0, help="The hero's Armor Points.")
@_bonus
@_edge
@click.option("--damage", default=combat.HERO_DAMAGE["weapon"], show_default=True, help="The hero's damage.")
@click.option("--level", type=_one_of(combat.Level), default="standard", help="Gives the monster's figures.")
@click.option("--monster-hp", help="A number, or dice that are yet to be rolled.")
@click.option("--monster-damage", help="A number or dice.")
@click.option("--dc", help="The monster's DC: normal, hard, heroic, godlike or a number.")
@click.option("--count", type=click.IntRange(1, combat.MAX_AT_ONCE), default=1, help="So many, each with its own HP.")
@click.option("--defence-bonus", type=click.IntRange(-MOST, MOST), help="Under miss=safe. Without it, --bonus.")
@_question
def _fight(
    state: State,
    hp: int,
    ap: int,
    bonus: int,
    edge: ability_tests.Edge,
    damage: str,
    level: combat.Level,
    monster_hp: str | None,
    monster_damage: str | None,
    dc: str | None,
    count: int,
    defence_bonus: int | None,
) -> Reply:
    """The chance to beat a monster, or several, before going down, and the HP that it costs."""
    monster = combat.LEVELS[level]
    target = monster.dc if dc is None else _dc(dc)
    hero = Hero(hp, ap, damage, bonus, edge, bonus if defence_bonus is None else defence_bonus, edge)
    foe = Foe(monster_hp or monster.hp, monster_damage or monster.damage[0], target)
    return replies.of_fight(fight_odds([hero], [foe] * count, state.rules), state.rules)


@odds_command.command("conflict")
@click.option("--tracks", default="", metavar="6,6", help="The points left to each hurt participant, AP included.")
@click.option("--unhurt", default="", metavar="9,3", help="The same for participants at full HP and AP.")
@click.option("--spare", metavar="4,3", help="The points left on named tracks.")
@click.option("--difficulty", type=_one_of(Difficulty), default="normal", show_default=True)
@click.option("--danger", type=_one_of(Danger), default="medium", show_default=True)
@click.option(
    "--resources", type=click.IntRange(0, SETTINGS["conflict_resources"].most), default=0, help="How many are spent."
)
@click.option("--repeat", type=click.IntRange(1, MAX_CONFLICTS), help="Add a run of so many such conflicts.")
@click.option("--write-up", is_flag=True, help="Write out these conflict rules, in place of their odds.")
@_question
def _conflict(
    state: State,
    tracks: str,
    unhurt: str,
    spare: str | None,
    difficulty: Difficulty,
    danger: Danger,
    resources: int,
    repeat: int | None,
    write_up: bool,
) -> Reply:
    """What a conflict will cost, and the chance of a death or a retreat.

    With --campaign and no tracks, the party is everyone who is active there, with their named tracks
    unless --spare gives others.
    """
    named = checked_spare(read_points(spare or ""))
    if write_up:
        tracks_held = named if spare is not None else your_rules.named_tracks(state)
        return {"text": your_rules.for_variant("conflicts", state.rules.conflict, tracks_held)}
    if tracks or unhurt:
        party = party_of(read_points(tracks), read_points(unhurt))
    elif state.active:
        characters, _ = pools.Conflict().muster(state)
        party = [pools.track_of(character, state.rules.conflict) for character in characters]
        named = spare_of(characters) if spare is None else named
    else:
        raise NotUnderstood("Say who takes part, as in --tracks 6,6, or name a --campaign that has a party.")
    setup = Setup(state.rules.conflict, tuple(party), difficulty, danger, resources, named)
    reply = replies.of_conflict(compared_odds(setup))
    return replies.joined(reply, replies.of_run(setup, repeat)) if repeat else reply


@odds_command.command("roll", context_settings={"ignore_unknown_options": True})  # so that -1+d6 is no option
@click.argument("expression", nargs=-1, required=True)
@_question
def _roll(state: State, expression: tuple[str, ...]) -> Reply:
    """The chance of each total of an expression, such as 4d6kh3."""
    for word in expression:
        if word.startswith("--"):
            raise click.NoSuchOption(word)
    return replies.of_roll(" ".join(expression))


@odds_command.command("report")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Without it, standard output.")
@_question
def _report(state: State, output: Path | None) -> Reply:
    """Write the balance report, one HTML page."""
    from rfyd.report import render

    if output is None:
        return {"text": render(state.rules)}
    if fold(output.suffix) == ".rfyd":
        raise NotAllowed(f"{output.name} is a campaign's name. Write the report to a file that ends in .html.")
    if not output.name or (output.exists() and not output.is_file()):
        raise NotUnderstood("Name the file to write, such as -o report.html.")
    write_whole(output, render(state.rules))
    return {"path": str(output), "text": f"Wrote the balance report to {output}."}
