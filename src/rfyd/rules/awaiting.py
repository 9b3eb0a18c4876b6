"""What the game waits for next."""

from typing import Literal, NamedTuple

from rfyd.engine.state import State
from rfyd.names import listing, plural
from rfyd.rules.conflicts import pools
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
        if not pools.survivable(state):
            choice = "someone must fall" if conflict.begun else "it is a death or a retreat"
            text = f"No placement keeps everyone alive: {choice}."
            return Awaiting("death", text, f"/narrate FACE on=WHO fall=yes{retreat}")
        left = plural(sum(not die.narrated for die in conflict.dice), "die", "dice")
        whose = f" It is {conflict.narrators[0]}'s turn." if conflict.narrators else ""
        return Awaiting("narration", f"{left} to narrate.{whose}", f"/narrate each, or /settle the rest{retreat}")
    if due := levels.due(state):
        return Awaiting("levelup", f"A level-up waits for {listing(hero.name for hero in due)}.", "/levelup")
    if not state.active:
        text = "Nobody is left in play." if state.characters else "The story needs a hero."
        return Awaiting("hero", text, "/epilogue, or a new /hero" if state.characters else "/hero NAME, or /quickstart")
    if state.scene is None:
        return Awaiting("scene", "No scene is open.", "/scene, or /random scene")
    return Awaiting("play", "Play on.", "write, /test, /ask, /conflict, or /end the scene")
