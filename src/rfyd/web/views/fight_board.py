"""The fight board: a row for each monster, and a row for each character, whose blows go at the one that is picked."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from rfyd.engine import Entry
from rfyd.engine.state import Character, Monster, State
from rfyd.engine.terms import signed
from rfyd.errors import Refusal
from rfyd.language.values import fields_of
from rfyd.odds import forecast
from rfyd.odds.ability_tests import AbilityTestOdds
from rfyd.odds.fights.combatants import FightOdds
from rfyd.rules.fights.combat import HERO_DAMAGE, Attack, Defend, group_name
from rfyd.rules.heroes.traits import categories
from rfyd.rules.rolls.ability_tests import Tested
from rfyd.web.views.fight_history import fight_history
from rfyd.web.views.odds import unless_refused


class Matchup(NamedTuple):
    """One character against the target."""

    character: Character
    attack: dict[str, Any]
    defend: dict[str, Any]
    hits: AbilityTestOdds
    holds: AbilityTestOdds
    current: bool  # the one that the shortcuts act on


class FightBoard(NamedTuple):
    standing: list[Monster]
    beaten: str
    target: Monster | None = None
    matchups: Sequence[Matchup] = ()
    odds: FightOdds | None = None


def setup_words(fields: dict[str, Any]) -> str:
    """The edge, bonus and bare hands that a button would apply, in words, so that the player sees them."""
    words = [*fields["edge"], *([signed(fields["mod"])] if fields["mod"] else [])]
    return ", ".join(words + (["bare hands"] if fields.get("with") == "hands" else []))


def last_setup(
    state: State, recent: Iterable[Entry], character: Character, action: str, monster: str
) -> Attack | Defend | None:
    """The character's last attack or defence, aimed at this monster. Traits since lost, and help, are left out.

    The ability and the traits last from fight to fight. An edge, a bonus and bare hands end with theirs.
    """
    if action not in ("attack", "defend"):
        return None
    return _setup(state, fight_history(state, recent).blows, character, action, monster)


def _setup(
    state: State, blows: Iterable[tuple[Tested, bool]], character: Character, action: str, monster: str
) -> Attack | Defend:
    own_blows = (each for each in blows if (each[0].who, each[0].action) == (character.name, action))
    last, in_this_fight = next(own_blows, (None, False))
    fields: dict[str, Any] = {"who": character.name, "monster": monster}
    if last:
        own = {*categories(character), "Concept"}
        extras = last.bonuses[character.kind == "hero" :]
        fields["use"] = tuple(bonus.source for bonus in extras if bonus.source in own)
        fields["ability"] = last.ability
    if last and in_this_fight:
        fields["mod"] = sum(bonus.amount for bonus in extras if bonus.source in ("bonus", "penalty"))
        fields["edge"] = () if last.edge == "none" or last.helper else (last.edge,)
        if last.damage == HERO_DAMAGE["hands"]:
            fields["with_"] = "hands"
    move = Attack(**fields) if action == "attack" else Defend(**fields)
    try:
        move.attempt(state)
    except Refusal:
        return type(move)(who=character.name, monster=monster)
    return move


def fight_board(state: State, recent: list[Entry], picked: str) -> FightBoard | None:
    """`picked` is the monster that this page aims at. Without one, it is the last one fought, or else the first."""
    if not state.monsters:
        return None
    standing = {monster.name: monster for monster in state.monsters if monster.status == "active"}
    beaten = group_name([monster.name for monster in state.monsters if monster.status == "beaten"])
    if not standing:
        return FightBoard([], beaten)
    blows = fight_history(state, recent).blows
    last = next((blow for blow, in_this_fight in blows if in_this_fight), None)
    target = standing.get(picked) or standing.get(last.monster if last else "") or next(iter(standing.values()))
    current = next((each for each in state.active if last and each.name == last.who), next(iter(state.active), None))
    attacks, matchups = [], []
    for character in state.active:
        attack, defend = (_setup(state, blows, character, action, target.name) for action in ("attack", "defend"))
        assert isinstance(attack, Attack)
        hits, holds = forecast.for_test(state, attack), forecast.for_test(state, defend)
        attacks.append(attack)
        matchups.append(Matchup(character, fields_of(attack), fields_of(defend), hits, holds, character is current))
    odds = unless_refused(forecast.for_fight, state, attacks)
    return FightBoard(list(standing.values()), beaten, target, matchups, odds)
