"""What the game waits for next."""

from typing import Literal, NamedTuple

from rfyd.engine.state import State
from rfyd.names import listing, plural
from rfyd.rules.adventures.clocks import finale_conflict
from rfyd.rules.conflicts import pools
from rfyd.rules.conflicts.narration import UNTOLD
from rfyd.rules.heroes import levels


class Awaiting(NamedTuple):
    """`text` suits any interface; `hint` names the commands that answer it."""

    kind: Literal["down", "narration", "death", "finish", "levelup", "hero", "scene", "play"]
    text: str
    hint: str


def awaiting(state: State) -> Awaiting:
    if state.down:
        names = listing(character.name for character in state.down)
        return Awaiting(
            "down", f"{names} {'is' if len(state.down) == 1 else 'are'} down.", "/spare with a scar, or /die"
        )
    if conflict := state.conflict:
        if pools.spent(state):
            return Awaiting("finish", "Every die is spent, and the goal is won.", "/finish with the ending")
        retreat = "" if conflict.begun else ", or /retreat"
        if (survivable := pools.survivable(state)) is None:
            return Awaiting("narration", UNTOLD, f"/narrate each{retreat}")
        if not survivable:
            choice = "someone must fall" if conflict.begun else "it is a death or a retreat"
            text = f"No placement keeps everyone alive: {choice}."
            return Awaiting("death", text, f"/narrate FACE on=WHO fall=yes{retreat}")
        left = plural(sum(not die.narrated for die in conflict.dice), "die", "dice")
        whose = f" It is {conflict.narrators[0]}'s turn." if conflict.narrators else ""
        return Awaiting("narration", f"{left} to narrate.{whose}", f"/narrate each, or /settle the rest{retreat}")
    if due := levels.due(state):
        return Awaiting("levelup", f"A level-up waits for {listing(hero.name for hero in due)}.", "/levelup")
    return next_in_story(state)


def next_in_story(state: State) -> Awaiting:
    """What is next once no wound, conflict or level-up is in the way."""
    if not state.active:
        text = "Nobody is left in play." if state.characters else "The story needs a hero."
        return Awaiting("hero", text, "/epilogue, or a new /hero" if state.characters else "/hero NAME, or /quickstart")
    if state.scene is None:
        return _between_scenes(state)
    if not (adventure := state.adventure):
        return Awaiting("play", "Play on.", "write, /test, /ask, /conflict, /stuck for ideas, or /end the scene")
    if adventure.in_finale:
        difficulty, danger = finale_conflict(adventure)
        stakes = f"conflict difficulty={difficulty} danger={danger}"
        test = "/test ABILITY hard, since time ran out" if adventure.finale == "opponent" else "/test ABILITY"
        tests = f"test what you try ({test}), and /end it once two tests are won or two are lost"
        return Awaiting("play", "This is the finale.", f"{tests}. Or stake it all on one /{stakes}, which can kill")
    roll = "/test str, dex, con, int, wis or cha (use= brings in a trait or a condition)"
    hint = f"write what you do, {roll}, /ask any question, /nextroom to explore, or /stuck for ideas"
    hint += ". /drop a condition once the story mends it" if any(each.conditions for each in state.active) else ""
    return Awaiting("play", "Play on.", f"{hint}. When you judge the Purpose won or lost, /end")


def _between_scenes(state: State) -> Awaiting:
    if (adventure := state.adventure) and adventure.finale:
        why = "you know enough" if adventure.finale == "party" else "time has run out"
        text = f"The finale is next, on the {adventure.finale}'s terms: {why}."
        return Awaiting("scene", text, "/stuck offers ways into the finale, or open your own /scene")
    if not adventure and (ended := state.ended) and ended.fresh:
        hurt = any(not each.unhurt or any(its.points < its.size for its in each.tracks) for each in state.active)
        steps = [] if ended.has_words else ["/epilogue and your closing words"]
        if any(each.conditions for each in state.active):
            steps.append("/drop any condition that is over (scar=yes leaves a scar)")
        steps += ["/rest to heal"] if hurt else []
        return Awaiting("scene", "The adventure is over.", ", then ".join([*steps, "/stuck for the next adventure"]))
    offers = "three scenes, and winning any is Progress" if adventure else "an adventure or a scene"
    return Awaiting("scene", "No scene is open.", f"/stuck offers {offers}. Or open your own /scene")
