"""Every possible roll is played through the real rules, and the tally must be the forecast."""

from collections import Counter
from copy import deepcopy
from fractions import Fraction
from functools import cache
from types import SimpleNamespace

import pytest

from rfyd import DieNeeded, NotAllowed
from rfyd.bestiary import Bestiary
from rfyd.dice import Dice, Face
from rfyd.dice.tree import faces_of
from rfyd.engine import Turn
from rfyd.engine.state import State
from rfyd.language.parser import parse
from rfyd.odds import forecast
from rfyd.odds.level_ups import rise_chance
from rfyd.odds.oracle import interrupt_odds
from rfyd.odds.usage import usage_odds
from rfyd.rules.fights.combat import Attack
from rfyd.worlds.campaign_shelf import CampaignShelf

ADA = "/hero Ada tags=Climber armor=light dice=5,5,4,2,2,3,1,1,1,3,3,3,3,3,3,3,3,3,4"  # STR 14, DEX 7, CON 3


@pytest.fixture
def table(home):
    return Table(CampaignShelf(home, lambda owner: {}, lambda: ""), Bestiary(home))


# These rolls are played outside any campaign, so there is no notebook to look anything up in.
NO_PAGES = SimpleNamespace(
    titles=lambda *kinds: [],
    known_as=lambda name: None,
    ever_known_as=lambda name: None,
    named=lambda name: None,
    pinned=list,
    some=lambda *which: [],
)


class Table:
    def __init__(self, shelf, bestiary):
        self.shelf, self.bestiary = shelf, bestiary

    def play(self, state, line, faces=None):
        move, typed = parse(line, state)
        dice = Dice(1, typed if faces is None else faces)
        turn = Turn(deepcopy(state), dice, self.shelf, self.bestiary, None, NO_PAGES, None)
        move.decide(turn)
        return turn

    def after(self, *lines, state=None):
        state = state or State()
        for line in lines:
            state = self.play(state, line).state
        return state

    def every_roll(self, state, line, faces=(), chance=Fraction(1)):
        try:
            yield self.play(state, line, faces), chance
        except DieNeeded as needed:
            sides = faces_of(needed.die)
            for face in sides:
                yield from self.every_roll(state, line, (*faces, str(Face(needed.die, face))), chance / len(sides))

    def tally(self, state, line, key):
        tally = Counter()
        for turn, chance in self.every_roll(state, line):
            tally[turn.reply[key]] += chance
        return tally


@pytest.mark.parametrize(
    ("rule", "line"),
    [
        ("ties fail", "/test Ada str hard use=Climber"),
        ("ties succeed", "/test Ada str hard mod=-2 edge=disadvantage"),
        ("modifiers printed", "/test Ada dex help=Pip"),
        ("ties fail", "/test Pip 30"),
    ],
)
def test_every_roll_of_a_test_gives_the_forecast(table, rule, line):
    state = table.after(ADA, "/ally Pip", f"/rule {rule}")
    odds, played = forecast.for_test(state, parse(line, state).command), table.tally(state, line, "outcome")
    assert Counter(odds.outcomes) == played
    assert odds.success == played["success"] + played["critical-success"]
    assert (odds.critical, odds.epic_failure) == (played["critical-success"], played["epic-failure"])


@pytest.mark.parametrize(
    ("party", "line"),
    [
        (["/ally Pip track=3", "/ally Bo track=5", "/harm Bo 1"], "/conflict danger=crazy"),
        (
            ["/ally Pip track=3", "/track Pip Nerve size=4", "/track Pip Cover size=2"],
            "/conflict difficulty=hard danger=crazy",
        ),
        ([ADA, "/ally Pip", "/track Pip Nerve size=9"], "/conflict party=Ada difficulty=hard danger=high"),
        ([ADA, "/harm Ada 1"], "/conflict danger=high spend=Rope"),
        ([ADA, "/ally Pip"], "/conflict party=Ada difficulty=hard danger=high"),
        (["/ally Pip track=3", "/variant grim die=d4 cost=gap resource_nulls=2"], "/conflict danger=high spend=Rope"),
        ([ADA, "/ally Pip", "/variant heroic die=d8 cap=2 overflow=2 retreat=lowest"], "/conflict danger=high"),
    ],
)
def test_every_roll_of_a_conflict_gives_the_forecast(table, party, line):
    state, costs, death = table.after(*party), Counter(), 0
    for turn, chance in table.every_roll(state, line):
        costs[sum(turn.state.conflict.costs)] += chance
        choice = forecast.stay_or_retreat(turn.state)
        try:
            settled = table.after("/settle", state=turn.state)
        except NotAllowed:
            death += chance
            assert choice.stay is None
        else:
            assert choice.stay == points(settled, turn.state.conflict.party)
            for name, left in choice.tracks.items():
                assert left == {track.name: track.points for track in settled.named(name).tracks}
        for bearer, left in choice.retreat.items():
            assert left == points(table.after(f"/retreat on={bearer}", state=turn.state), turn.state.conflict.party)
    odds = forecast.for_conflict(state, parse(line, state).command)
    assert (odds.distribution, odds.no_cost, odds.death.value) == (costs, costs[0], death)
    assert 0 < death < 1
    assert odds.mean == odds.per_head * len(choice.retreat) == sum(cost * chance for cost, chance in costs.items())


def points(state, names):
    return [(name, state.named(name).hp, state.named(name).ap) for name in names]


def test_each_number_of_resources_is_forecast_as_if_it_were_spent(table):
    state = table.after(ADA, "/ally Pip")
    lines = [f"/conflict danger=high spend={spend}" for spend in ("", "a", "a,b", "a,b,c")]
    each = [forecast.for_conflict(state, parse(line, state).command) for line in lines]
    assert list(each[1].by_resources) == [odds._replace(by_resources=()) for odds in each]
    assert [(odds.setup.dice, odds.setup.pool.nulls) for odds in each] == [(3, 0), (4, 1), (5, 2), (6, 3)]


@pytest.mark.parametrize("rule", ["miss hurts", "miss safe", "crit_damage normal"])
def test_every_course_of_a_fight_gives_the_forecast(table, rule):
    start = table.after(ADA, "/monster Rat hp=3 damage=1d3-1 dc=11", f"/rule {rule}")
    attack = "/attack Ada Rat with=hands use=Climber"

    @cache
    def results(line, position):
        state, tally = deepcopy(start), Counter()
        state.characters[0].hp, state.characters[0].ap, state.monsters[0].hp = position
        for turn, chance in table.every_roll(state, line):
            tally[turn.state.characters[0].hp, turn.state.characters[0].ap, turn.state.monsters[0].hp] += chance
        return tally

    @cache
    def outlook(position):
        """The chance to win from here, and the HP that are left at the end."""
        if not (position[0] and position[2]):
            return int(position[0] > 0), position[0]
        following = Counter()
        for struck, chance in results(attack, position).items():
            answered = results("/defend Ada Rat", struck) if rule == "miss safe" and struck[2] else {struck: 1}
            following.update({after: chance * then for after, then in answered.items()})
        moved = 1 - following.pop(position, 0)
        return tuple(sum(chance * outlook(after)[at] for after, chance in following.items()) / moved for at in (0, 1))

    win, left = outlook((3, 2, 3))
    odds = forecast.for_duel(start, parse(attack, start).command)
    assert (odds.win.value, odds.mean_loss.value) == (win, 3 - left)


@pytest.mark.parametrize("miss", ["hurts", "safe"])
@pytest.mark.parametrize("party", [[ADA], [ADA, "/ally Pip track=2"]])
def test_every_course_of_a_fight_against_many_gives_the_forecast(table, party, miss):
    foes = ["/monster Rat hp=1 damage=2 dc=11", "/monster Bat hp=2 damage=1d2 dc=6"]
    start = table.after(*party, "/harm Ada 2", *foes, f"/rule miss {miss}")
    heroes = len(party)

    @cache
    def results(verb, hero, points):
        """Where one roll, at the first monster standing, can leave everyone's HP."""
        state, tally = deepcopy(start), Counter()
        for fighter, hp in zip(state.fighters, points, strict=True):
            fighter.hp = hp
        line = f"/{verb} {state.characters[hero].name} {'Rat' if points[heroes] else 'Bat'}"
        for turn, chance in table.every_roll(state, line + " with=hands" * (verb == "attack")):
            tally[tuple(fighter.hp for fighter in turn.state.fighters)] += chance
        return tally

    def turn(hero, points):
        following = Counter()
        for struck, chance in (results("attack", hero, points) if points[hero] else {points: Fraction(1)}).items():
            defends = miss == "safe" and points[hero] and struck.count(0) == points.count(0)
            for after, then in (results("defend", hero, struck) if defends else {struck: 1}).items():
                following[after] += chance * then
        return following

    @cache
    def outlook(first, points):
        """The chance to win from here, the chance that someone goes down, and the HP left."""
        if not (any(points[:heroes]) and any(points[heroes:])):
            return int(any(points[:heroes])), int(not all(points[:heroes])), sum(points[:heroes])
        sums, idle = [0, 0, 0], 1
        for hero in (*range(first, heroes), *range(first)):
            following = turn(hero, points)
            still = following.pop(points, 0)
            for after, chance in following.items():
                later = outlook((hero + 1) % heroes, after)
                sums = [total + idle * chance * each for total, each in zip(sums, later, strict=True)]
            idle *= still
        return tuple(total / (1 - idle) for total in sums)

    points = tuple(fighter.hp for fighter in start.fighters)
    win, down, left = outlook(0, points)
    odds = forecast.for_fight(start, [Attack(who=each.name, with_="hands") for each in start.characters])
    assert odds[:3] == ((win, 0), (down, 0), (sum(points[:heroes]) - left, 0))


@pytest.mark.parametrize("odds", ["even", "likely", "unlikely"])
def test_every_roll_of_the_oracle_gives_the_forecast(table, odds):
    assert forecast.for_oracle(State(), odds, table.shelf) == table.tally(State(), f"/ask odds={odds}", "answer")


def test_a_table_that_is_the_oracle_gives_the_forecast(table):
    state = table.after("/rule oracle_likely Action")
    assert forecast.for_oracle(state, "likely", table.shelf) == table.tally(state, "/ask odds=likely", "answer")
    assert "yes-and" in forecast.for_oracle(state, "even", table.shelf)


def test_every_use_of_a_supply_gives_the_forecast(table):
    state = table.after(ADA)
    steps = {
        die: table.tally(table.after(f"/supply Ada Oil die={die}", state=state), "/use Ada Oil", "die")
        for die in ("d8", "d6", "d4")
    }
    odds, now = usage_odds("d8"), {"d8": 1}
    assert odds.step_down == steps["d8"]["d6"]
    for uses in range(1, max(odds.distribution) + 1):
        before, now = now, Counter()
        for die, chance in before.items():
            now.update({after: chance * then for after, then in steps[die].items()})
        assert odds.distribution.get(uses, 0) == now.pop(None, 0)
    assert odds.more == sum(now.values()) < Fraction(1, 1000)
    assert (odds.mean, odds.spread**2) == (4 + 3 + 2, pytest.approx(12 + 6 + 2))


def test_every_roll_of_a_sequel_gives_the_forecast(table):
    state = table.after(ADA, "/scene")
    assert interrupt_odds(state.retreated) == table.tally(state, "/end", "interrupt")
    fled = table.after("/conflict dice=6,6", "/retreat", state=state)
    assert interrupt_odds(fled.retreated) == table.tally(fled, "/end", "interrupt")


def test_a_score_rises_only_on_a_higher_roll():
    assert [rise_chance(score) for score in (3, 10, 17, 18)] == [Fraction(ways, 216) for ways in (215, 108, 1, 0)]
