"""What the prompt says unasked: the welcome, the status line, and what to do next."""

from contextlib import suppress

from rfyd.campaign.ledger import Ledger
from rfyd.engine.state import Conflict, Fighter, State
from rfyd.errors import Refusal
from rfyd.language.completion import written
from rfyd.language.parser import verb_in
from rfyd.names import listing, shorten
from rfyd.play import play
from rfyd.rules.awaiting import awaiting
from rfyd.rules.conflicts import pools
from rfyd.rules.rolls.sparks import narration_prompt
from rfyd.wording import sheet

WELCOME = (
    "You write the story, and rfyd keeps the books. Every line is saved as you send it.",
    "Any line without a / is story text. Three ways to begin:",
    "  /quickstart      a random world, a hero and a scene, ready to play",
    "  /create world    your own, step by step; then /create hero",
    "  /hero Ada        roll a hero, and fill in the rest as you go",
    "/help lists every command, and /undo takes any move back.",
)
_MAX_IN_STATUS = 4


def _track(fighter: Fighter) -> str:
    points = f"{fighter.hp}/{fighter.max_hp} HP" + (f" {fighter.ap} AP" if fighter.max_ap else "")
    return f"{shorten(fighter.name, 18)} {points if fighter.status == 'active' else fighter.status}"


def status(state: State, real_dice: bool) -> str:
    """The scene, the HP and what the game awaits."""
    parts = [f"Scene {state.scene.number}"] if state.scene else []
    for group in (state.active + state.down, [each for each in state.monsters if each.status == "active"]):
        more = [f"{len(group) - _MAX_IN_STATUS} more"] if len(group) > _MAX_IN_STATUS else []
        parts.append(", ".join([*map(_track, group[:_MAX_IN_STATUS]), *more]))
    return "; ".join(filter(None, [*parts, "real dice" if real_dice else "", awaiting(state).text]))


def next_step(state: State) -> str:
    next_up = awaiting(state)
    if next_up.kind == "play" and any(monster.status == "active" for monster in state.monsters):
        return "Next: /attack, /defend, or find a way out."
    if next_up.kind == "scene" and any(hero.may_swap and not hero.concept for hero in state.active):
        return "Next: /swap two scores or add a /trait, if you like. Then /create scene, or /random scene."
    hints = {
        "scene": "/create scene, /scene location=…, or /random scene",
        "levelup": "/levelup, now or later",
    }
    said = "" if next_up.kind in ("play", "scene", "narration") else f"{next_up.text} "
    return f"{said}Next: {hints.get(next_up.kind, next_up.hint)}."


def saved(number: int, story: str) -> str:
    """The receipt for story text. Someone who types `help` most likely meant a command."""
    words = story.split()
    meant = 0 < len(words) <= 4 and words[0].islower() and verb_in(f"/{words[0]}")
    return f"Saved as entry {number}." + (f" For the command, /undo this and type /{meant.name}." if meant else "")


def conflict_advice(ledger: Ledger, state: State) -> list[str]:
    """The piles, the suggested placement, staying against retreat, and a prompt for the next die."""
    if not (conflict := state.conflict) or pools.spent(state) or state.down:
        return []
    lines = sheet.piles(state)
    if not conflict.begun and conflict.pile(safe=False):
        with suppress(Refusal):  # odds too costly to work out are no reason to stop the game
            lines.append(play(ledger, "/odds")["text"])
    return lines + _next_die(ledger, state, conflict)


def _next_die(ledger: Ledger, state: State, conflict: Conflict) -> list[str]:
    if not conflict.begun and not pools.survivable(state):
        return []  # the choice between a death and a retreat comes first
    place, bearer = pools.next_die(state)
    face, safe = conflict.dice[place].face, conflict.is_safe(conflict.dice[place])
    on = "" if safe else f" on={written(bearer.name) if bearer else 'WHO'}"
    fewest = pools.deaths(state)
    able = [] if safe else pools.able_participants(state)
    worse = [each.name for each in able if pools.deaths_if(state, place, each) > fewest]
    more = "more deaths" if fewest else "a death"
    return [
        f"For the {'safe' if safe else 'costly'} {face}: {narration_prompt(ledger.shelf, conflict, place)}",
        f"    /narrate {face}{on} and your sentence",
        *([f"Take care: on {listing(worse, 'or')}, this {face} forces {more}."] if worse else []),
    ]
