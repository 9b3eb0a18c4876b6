"""The odds of a move in a campaign as it stands. A move that the rules would refuse is refused here too."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from rfyd.engine.state import Monster, State
from rfyd.errors import NotAllowed
from rfyd.odds.ability_tests import AbilityTestOdds, ability_test_odds
from rfyd.odds.conflicts.named_tracks import spare_of
from rfyd.odds.conflicts.outlook import ConflictOdds, Setup, compared_odds
from rfyd.odds.fights.combatants import FightOdds, Foe, Hero
from rfyd.odds.fights.whole_fights import fight_odds
from rfyd.odds.oracle import oracle_odds
from rfyd.rules.conflicts.narration import consequence
from rfyd.rules.conflicts.pools import (
    Conflict,
    able_participants,
    deaths,
    open_conflict,
    suggestion,
    survivable,
    track_of,
)
from rfyd.rules.fights.combat import HERO_DAMAGE, Attack, Defend, find_monster, standing_monsters
from rfyd.rules.rolls.ability_tests import Test, dc_of
from rfyd.rules.rolls.oracle import Likelihood
from rfyd.tables.shelf import Shelf


def for_test(state: State, move: Test | Attack | Defend) -> AbilityTestOdds:
    attempt = move.attempt(state)
    dc = dc_of(move.dc) if isinstance(move, Test) else find_monster(state, move.monster).dc
    return ability_test_odds(attempt.bonus, dc, attempt.edge, state.rules)


def for_duel(state: State, move: Attack) -> FightOdds:
    """This attack every turn, against its monster alone."""
    return fight_odds([_hero(state, move)], [_foe(find_monster(state, move.monster))], state.rules)


def for_fight(state: State, attacks: Iterable[Attack] = ()) -> FightOdds:
    """The active party against every standing monster. Those with none of these `attacks` make plain ones."""
    if not state.active:
        raise NotAllowed("Nobody in the party is able to fight.")
    chosen = {state.find(attack.who).name: attack for attack in attacks}
    heroes = [_hero(state, chosen.get(each.name) or Attack(who=each.name)) for each in state.active]
    return fight_odds(heroes, [_foe(monster) for monster in standing_monsters(state)], state.rules)


def _hero(state: State, move: Attack) -> Hero:
    """Under miss=safe each attack is followed by a plain defence, with no traits and no edge."""
    attack = move.attempt(state)
    hero, defence = attack.character, Defend(who=attack.character.name).attempt(state)
    return Hero(hero.hp, hero.ap, HERO_DAMAGE[move.with_], attack.bonus, attack.edge, defence.bonus)


def _foe(monster: Monster) -> Foe:
    return Foe(str(monster.ap + monster.hp), monster.damage, monster.dc)


def for_oracle(state: State, odds: Likelihood, shelf: Shelf) -> dict[str, Fraction]:
    return oracle_odds(state.rules, odds, shelf)


def for_conflict(state: State, move: Conflict) -> ConflictOdds:
    party, resources = move.muster(state)
    rules = state.rules.conflict
    tracks = tuple(track_of(character, rules) for character in party)
    return compared_odds(Setup(rules, tracks, move.difficulty, move.danger, len(resources), spare_of(party)))


class PointsLeft(NamedTuple):
    name: str
    hp: int
    ap: int


class StayOrRetreat(NamedTuple):
    """What everyone is left with. `retreat` is by bearer, while it is open.

    `stay` is None unless a way was found for everyone to live. `survivable` is None if the search could not tell.

    The `best_bearer` leaves the weakest participant strongest, then the next weakest, and so on.
    """

    stay: list[PointsLeft] | None
    retreat: dict[str, list[PointsLeft]]
    best_bearer: str | None
    at_best: list[PointsLeft]  # staying, with the fewest deaths
    retreat_price: int
    survivable: bool | None
    deaths: int  # those that are proved to be forced
    tracks: dict[str, dict[str, int]]  # staying, the points left on named tracks, by owner


def stay_or_retreat(state: State) -> StayOrRetreat:
    conflict, party = open_conflict(state), able_participants(state)

    def after(consequences: list[tuple[str, int]], *, retreating: bool = False) -> list[PointsLeft]:
        now = {character.name: character for character in party}
        for name, cost in consequences:
            harmed = consequence(now[name], cost, conflict.rules, retreating=retreating)
            now[name] = replace(now[name], hp=harmed.hp_left, ap=now[name].ap - harmed.ap)
        return [PointsLeft(character.name, character.hp, character.ap) for character in now.values()]

    tracks = {each.name: {track.name: track.points for track in each.tracks} for each in party if each.tracks}
    wounds = []
    for place, (character, track) in suggestion(state).items():
        if track:
            tracks[character.name][track.name] -= conflict.cost(place)
        else:
            wounds.append((character.name, conflict.cost(place)))
    at_best, safe = after(wounds), survivable(state)
    retreat = {
        bearer.name: after([(bearer.name, conflict.retreat_price)], retreating=True)
        for bearer in ([] if conflict.begun else party)
    }
    best = max(retreat, key=lambda name: sorted(left.hp + left.ap for left in retreat[name]), default=None)
    return StayOrRetreat(
        at_best if safe else None, retreat, best, at_best, conflict.retreat_price, safe, deaths(state), tracks
    )
