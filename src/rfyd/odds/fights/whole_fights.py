"""A fight to the finish. The heroes attack in turn, each at the first monster still standing, until one side is out."""

from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from rfyd.engine.state import HouseRules
from rfyd.errors import NotAllowed
from rfyd.odds.estimates import Estimate
from rfyd.odds.explosions import cutoffs
from rfyd.odds.fights.combatants import Amounts, Exchange, FightOdds, Foe, Hero, amounts_of, exchange
from rfyd.odds.fights.lone_fights import lone_fight
from rfyd.odds.fights.party_fights import party_fight
from rfyd.odds.fights.simulated_fights import simulated_fight
from rfyd.odds.work_limit import TooMuchWork, WorkLimit

_MAX_STEPS_TO_PREPARE = 4_000_000  # a few kinds of the largest dice, or thousands of usual ones
_STEPS_FOR_A_TURN = 150
_STEPS_FOR_AN_AMOUNT = 4
_MAX_STEPS_ALONE = 900_000
_MAX_STEPS_FOR_A_PARTY = 400_000


def fight_odds(heroes: list[Hero], foes: list[Foe], rules: HouseRules) -> FightOdds:
    """Exact within an allowance of work, and otherwise simulated."""
    odds = _remembered(tuple(heroes), tuple(foes), ties=rules.ties, miss=rules.miss, crit_damage=rules.crit_damage)
    if isinstance(odds, str):
        raise TooMuchWork(odds)
    return odds


@lru_cache(maxsize=128)  # the play screen asks again after every entry
def _remembered(heroes: tuple[Hero, ...], foes: tuple[Foe, ...], **house_rules: Any) -> FightOdds | str:
    """The odds, or the words of a refusal, which has taken a whole allowance."""
    try:
        return _odds(heroes, foes, HouseRules(**house_rules))
    except TooMuchWork as refusal:
        return str(refusal)


def _odds(heroes: tuple[Hero, ...], foes: tuple[Foe, ...], rules: HouseRules) -> FightOdds:
    preparing = WorkLimit("This fight has too many kinds of large dice to estimate.", _MAX_STEPS_TO_PREPARE)

    @cache
    def amounts(expression: str, least: int) -> Amounts:
        found = amounts_of(expression, least)
        preparing.spend(found.steps)
        return found

    @cache
    def turn(hero: Hero, damage: str, dc: int) -> Exchange:
        dice = amounts(hero.damage, 0), amounts(damage, 0)
        preparing.spend(_STEPS_FOR_A_TURN)
        for each in dice:
            preparing.spend(_STEPS_FOR_AN_AMOUNT * len(each.ways), each.total.bit_length())
        return exchange(hero, *dice, dc, rules)

    @cache
    def turns(damage: str, dc: int) -> list[Exchange]:
        return [turn(hero._replace(hp=0, ap=0), damage, dc) for hero in heroes]

    monsters = [(amounts(foe.hp, 1), turns(foe.damage, foe.dc)) for foe in foes]
    notes = cutoffs(
        *dict.fromkeys([hero.damage for hero in heroes] + [each for foe in foes for each in (foe.hp, foe.damage)])
    )
    first = monsters[0][1]
    if not any(each.hit.chance for each in first):
        if not any(each.wound.chance for each in first):
            raise NotAllowed("Neither side can do any damage, so this fight never ends.")
        all_hp = sum(hero.hp for hero in heroes)
        return FightOdds(Estimate(Fraction()), Estimate(Fraction(1)), Estimate(Fraction(all_hp)), notes)
    sampled = any(
        hp.sampled or any(each.hit.amounts.sampled or each.wound.amounts.sampled for each in against)
        for hp, against in monsters
    )
    try:
        if not sampled and len(heroes) == 1:
            alone = [(hp, against[0]) for hp, against in monsters]
            return lone_fight(heroes[0], alone, WorkLimit(steps=_MAX_STEPS_ALONE))._replace(notes=notes)
        if not sampled and all(len(hp.ways) == 1 for hp, _ in monsters):
            known = [(min(hp.ways), against) for hp, against in monsters]
            return party_fight(heroes, known, WorkLimit(steps=_MAX_STEPS_FOR_A_PARTY))._replace(notes=notes)
    except TooMuchWork:
        pass
    return simulated_fight(heroes, monsters, sampled=sampled)._replace(notes=notes)
