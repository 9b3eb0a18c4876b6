"""The answer to `/odds`, for each move that leaves something to chance."""

from rfyd.engine import Command
from rfyd.engine.state import State, as_hero
from rfyd.errors import NotAllowed, Refusal
from rfyd.odds import forecast, replies
from rfyd.odds.oracle import interrupt_odds, table_odds
from rfyd.odds.replies import Reply
from rfyd.odds.usage import usage_odds
from rfyd.rules.conflicts import narration, pools
from rfyd.rules.fights import combat
from rfyd.rules.heroes import levels, usage
from rfyd.rules.rolls import ability_tests, free_rolls, oracle
from rfyd.rules.story import scenes
from rfyd.tables.shelf import Shelf


def answer_for(move: Command, state: State, shelf: Shelf) -> Reply | None:
    """None for a command that has no odds."""
    match move:
        case ability_tests.Test() | combat.Defend():
            return replies.of_test(forecast.for_test(state, move))
        case combat.Attack():
            return replies.joined(replies.of_test(forecast.for_test(state, move)), _duel(state, move))
        case pools.Conflict():
            return replies.of_conflict(forecast.for_conflict(state, move))
        case narration.Retreat() | narration.Settle():
            return replies.of_choice(forecast.stay_or_retreat(state), pools.able_participants(state))
        case oracle.Ask():
            odds = move.odds or "even"
            return replies.of_oracle(odds, forecast.for_oracle(state, odds, shelf))
        case usage.Use():
            hero = state.find_active(move.who)
            return replies.of_usage(usage_odds(usage.usable_die(hero, usage.find_supply(hero, move.supply))))
        case usage.Buy():
            hero = as_hero(state.find_active(move.who), "Purchase Power")
            return replies.of_usage(usage_odds(usage.usable_die(hero, "")))
        case free_rolls.Roll():
            return replies.of_roll(move.expression)
        case free_rolls.Table():
            table = shelf.find(move.name)
            return replies.of_table(table.name, table_odds(table))
        case scenes.End():
            return replies.of_sequel(interrupt_odds(state.retreated))
        case levels.LevelUp():
            return replies.of_level(as_hero(state.find_active(state.find(move.who, levels.due(state)).name), "levels"))
    return None


def _duel(state: State, move: combat.Attack) -> Reply:
    try:
        duel = replies.of_fight(forecast.for_duel(state, move), state.rules)
    except NotAllowed as refusal:  # the odds of the one blow still stand
        return {"win": None, "mean_loss": None, "notes": [str(refusal)], "text": str(refusal)}
    if len(state.active) + len(combat.standing_monsters(state)) > 2:
        duel["text"] += "\nThat is one against one. /odds fight gives the whole fight."
    return duel


def reply_for_fight(state: State) -> Reply:
    """The party against every monster. Where a bare `/attack` would be understood, its odds come first."""
    whole = replies.of_fight(forecast.for_fight(state), state.rules, party=len(state.active) > 1)
    try:
        return replies.joined(replies.of_test(forecast.for_test(state, combat.Attack())), whole)
    except Refusal:
        return whole
