"""The report's chapters on one hero: tests, fights, supplies and levels."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import accumulate, pairwise

from rfyd.engine.state import ABILITIES, HouseRules, UsageDie
from rfyd.engine.terms import signed, term
from rfyd.odds.ability_tests import ability_test_odds
from rfyd.odds.distribution import Distribution, chances, mean_of
from rfyd.odds.estimates import Estimate
from rfyd.odds.fights.combatants import FightOdds, Foe, Hero
from rfyd.odds.fights.whole_fights import fight_odds
from rfyd.odds.level_ups import ABILITY_ROLLS, after_level
from rfyd.odds.percentages import decimal, percent
from rfyd.odds.usage import usage_odds
from rfyd.report.figures import HERO_HP, Chapter, Figure
from rfyd.rules.fights.combat import HERO_DAMAGE, LEVELS, Level, Weapon
from rfyd.rules.heroes.creation import MODIFIERS, modifier
from rfyd.rules.heroes.levels import RETIREMENT_LEVEL
from rfyd.rules.heroes.traits import ARMOR_POINTS
from rfyd.rules.heroes.usage import LADDER
from rfyd.rules.rolls.ability_tests import DCS, MAX_TRAITS, Edge

NEW_SCORES = chances(Counter(sorted(ABILITY_ROLLS)))
BONUSES = range(-3, 7)
EDGES: dict[str, Edge] = {"Advantage": "advantage", "Plain": "none", "Disadvantage": "disadvantage"}
HERO_BONUS = 2
FIGHTING_BONUSES = range(-2, 7, 2)
CHARTED_DICE: tuple[UsageDie, ...] = ("d20", "d12", "d8", "d6")
USES = range(5, 31, 5)


def tests(rules: HouseRules) -> Chapter:
    def success(bonus: int, dc: int, edge: Edge = "none") -> Fraction:
        return ability_test_odds(bonus, dc, edge, rules).success

    lowest = sorted(max(score, min(NEW_SCORES)) for score, _ in MODIFIERS)
    rows = [range(*ends) for ends in pairwise([*lowest, max(NEW_SCORES) + 1])]
    best = modifier(max(NEW_SCORES), rules) + MAX_TRAITS
    return Chapter(
        "tests",
        "Tests",
        f"The top DCs are out of reach. The best bonus that a sheet can give, {signed(best)}, passes a Heroic test "
        f"{percent(success(best, DCS['heroic']))} of the time, "
        f"and a Godlike one {percent(success(best, DCS['godlike']))}.",
        [
            f"A hero with no bonus passes a Normal test {percent(success(0, DCS['normal']))} of the time, "
            f"and a Hard one {percent(success(0, DCS['hard']))}. Advantage lifts those to "
            f"{percent(success(0, DCS['normal'], 'advantage'))} and {percent(success(0, DCS['hard'], 'advantage'))}. "
            "A natural 1 always fails and a natural 20 always succeeds, so nothing is sure either way."
        ],
        [
            Figure(
                "Success by bonus and DC",
                "One d20, with modifier and traits",
                "Bonus",
                [signed(bonus) for bonus in BONUSES],
                {term(name): [success(bonus, dc) for bonus in BONUSES] for name, dc in DCS.items()},
                "chance",
                top=Fraction(1),
            ),
            Figure(
                "Success by score and edge",
                "A Normal test, with no traits",
                "Score",
                [f"{row[0]}–{row[-1]}" if len(row) > 1 else str(row[0]) for row in rows],
                {
                    name: [success(modifier(row[0], rules), DCS["normal"], edge) for row in rows]
                    for name, edge in EDGES.items()
                },
                "chance",
                top=Fraction(1),
            ),
        ],
    )


def fights(rules: HouseRules) -> Chapter:
    @cache
    def fight(
        level: Level, bonus: int = HERO_BONUS, ap: int = 0, arms: Weapon = "weapon", damage: int = 0
    ) -> FightOdds:
        monster = LEVELS[level]
        hero = Hero(HERO_HP, ap, HERO_DAMAGE[arms], bonus, defence_bonus=bonus)
        return fight_odds([hero], [Foe(monster.hp, monster.damage[damage], monster.dc)], rules)

    def by_level(values: Callable[[Level], list[Estimate]]) -> dict[str, list[Estimate]]:
        return {term(level): values(level) for level in LEVELS}

    bonuses, hero = [signed(bonus) for bonus in FIGHTING_BONUSES], f"{HERO_HP} HP at {signed(HERO_BONUS)}"
    defence = " Under miss=safe, one defence at the same bonus follows each attack." if rules.miss == "safe" else ""
    return Chapter(
        "fights",
        "Fights",
        f"Each monster level is a cliff. A hero of {hero} beats a Standard monster {percent(fight('standard').win)} "
        f"of the time, a Hard one {percent(fight('hard').win)}, and a Big Bad {percent(fight('big-bad').win)}.",
        [
            f"A hero with a weapon and {HERO_HP} HP attacks until the monster is beaten or the hero is "
            f"{'dead' if rules.zero_hp == 'dead' else 'down'}. The monster’s HP are yet to be rolled, and it deals the "
            f"first of its two damage figures. HP lost count wins and defeats alike.{defence}"
        ],
        [
            Figure(
                "Victory by bonus",
                "The chance to beat the monster",
                "Bonus",
                bonuses,
                by_level(lambda level: [fight(level, bonus).win for bonus in FIGHTING_BONUSES]),
                "chance",
                top=Fraction(1),
            ),
            Figure(
                "The price of a fight",
                f"Mean HP lost, of {HERO_HP}",
                "Bonus",
                bonuses,
                by_level(lambda level: [fight(level, bonus).mean_loss for bonus in FIGHTING_BONUSES]),
                "number",
            ),
            Figure(
                "What armour buys",
                f"The chance to win, for {hero}",
                "Armour",
                [term(armor) for armor in sorted(ARMOR_POINTS, key=ARMOR_POINTS.__getitem__)],
                by_level(lambda level: [fight(level, ap=ap).win for ap in sorted(ARMOR_POINTS.values())]),
                "chance",
                "bars",
                Fraction(1),
            ),
            Figure(
                "What damage does",
                f"The chance to win, for {hero}",
                "Damage",
                ["As above", "Foe’s second figure", "Bare hands"],
                by_level(lambda level: [fight(level).win, fight(level, damage=1).win, fight(level, arms="hands").win]),
                "chance",
                "bars",
                Fraction(1),
            ),
        ],
    )


@cache
def usage() -> Chapter:
    def used_by(die: UsageDie, share: Fraction) -> int:
        distribution = usage_odds(die).distribution
        return next(
            uses for uses, gone in zip(distribution, accumulate(distribution.values()), strict=True) if gone >= share
        )

    def lasts(die: UsageDie, uses: int) -> Fraction:
        return 1 - sum(
            (chance for life, chance in usage_odds(die, max(USES)).distribution.items() if life < uses), Fraction()
        )

    each, tail = [usage_odds(die) for die in LADDER if die], Fraction(1, 20)
    top, bottom = each[0], each[-1]
    return Chapter(
        "usage",
        "The life of a Usage Die",
        f"Wealth is a lottery twice over. A {top.die} lasts {decimal(top.mean)} uses on average "
        f"and a {bottom.die} lasts {decimal(bottom.mean)}, "
        f"but one {top.die} in twenty is gone within {used_by(top.die, tail)}.",
        [
            "The use that depletes a die still works, and is counted. The spread is the standard deviation. "
            "At least nine dice in ten end within the usual range."
        ],
        [
            Figure(
                "Uses in each die",
                "Mean uses until it is depleted",
                "Die",
                [odds.die for odds in each],
                {"Mean": [odds.mean for odds in each]},
                "number",
                "bars",
                asides={
                    "Spread": [decimal(odds.spread) for odds in each],
                    "Usual": [f"{used_by(odds.die, tail)}–{used_by(odds.die, 1 - tail)}" for odds in each],
                    "Steps down": [percent(odds.step_down) for odds in each],
                },
            ),
            Figure(
                "Will it last?",
                "The chance of at least so many uses",
                "Uses",
                [str(uses) for uses in USES],
                {die: [lasts(die, uses) for uses in USES] for die in CHARTED_DICE},
                "chance",
            ),
        ],
    )


def _career(scores: Distribution) -> list[Distribution]:
    """The scores at each level, from the first to retirement."""
    levels = [scores]
    while len(levels) < RETIREMENT_LEVEL:
        levels.append(after_level(levels[-1]))
    return levels


def growth(rules: HouseRules) -> Chapter:
    def share(scores: Distribution, wanted: Callable[[int], bool]) -> Fraction:
        return sum((chance for score, chance in scores.items() if wanted(modifier(score, rules))), Fraction())

    def mean_modifier(scores: Distribution) -> Fraction:
        return sum((chance * modifier(score, rules) for score, chance in scores.items()), Fraction())

    career, starts = _career(NEW_SCORES), range(min(NEW_SCORES), max(NEW_SCORES) + 1, 3)
    ends = [mean_of(_career({start: Fraction(1)})[-1]) for start in starts]
    first, last = career[0], career[-1]
    gain = mean_of(last) - mean_of(first)
    return Chapter(
        "growth",
        "Growth by retirement",
        f"Levels mend weaknesses and add few strengths. Over a whole career the mean score rises from "
        f"{decimal(mean_of(first))} to {decimal(mean_of(last))}, and the mean modifier by "
        f"{decimal(mean_modifier(last) - mean_modifier(first))}.",
        [
            f"A hero retires at level {RETIREMENT_LEVEL}, "
            f"after {(RETIREMENT_LEVEL - 1) * rules.scenes_per_level:,} scenes, "
            f"with {decimal(gain * len(ABILITIES))} more ability points, {decimal(gain)} more HP on average, and "
            f"{RETIREMENT_LEVEL - 1} more traits. A score rises only when 3d6 beats it, so low scores climb and high "
            "ones stand still. The swap at creation is left out."
        ],
        [
            Figure(
                "Points gained in a career",
                "Mean rise of one score",
                "Starting score",
                [str(start) for start in starts],
                {"Gain": [end - start for start, end in zip(starts, ends, strict=True)]},
                "number",
                "bars",
                asides={"Final score": [decimal(end, 2, padded=True) for end in ends]},
            ),
            Figure(
                "Modifiers, level by level",
                "What one ability gives",
                "Level",
                [str(level) for level in range(1, RETIREMENT_LEVEL + 1)],
                {
                    "A bonus": [share(scores, lambda bonus: bonus > 0) for scores in career],
                    "Nothing": [share(scores, lambda bonus: bonus == 0) for scores in career],
                    "A penalty": [share(scores, lambda bonus: bonus < 0) for scores in career],
                },
                "chance",
            ),
        ],
    )
