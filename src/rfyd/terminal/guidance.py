"""What the prompt says unasked: the welcome, the status line, and what to do next."""

from contextlib import suppress

from rfyd.campaign.ledger import Ledger
from rfyd.engine.state import Character, Conflict, Fighter, State
from rfyd.errors import Refusal
from rfyd.language.completion import written
from rfyd.language.parser import verb_in
from rfyd.names import fold, listing, one_line, plural, shorten
from rfyd.play import play
from rfyd.rules.awaiting import awaiting, next_in_story
from rfyd.rules.conflicts import pools
from rfyd.rules.rolls.sparks import narration_prompt
from rfyd.wording.adventure import clocks
from rfyd.wording.conflict import piles

WELCOME = (
    "You write the story, and rfyd keeps the books. Every line is saved as you send it.",
    "Any line without a / is story text. Three ways to begin:",
    "  /quickstart      a world, a hero and an adventure, ready to play",
    "  /create world    your own, step by step; then /create hero",
    "  /hero Ada        roll a hero, and fill in the rest as you go",
    "/help lists every command, and /undo takes any move back.",
)
_HOW_A_CONFLICT_GOES = "Narrate every die to win. A safe die is free, and a costly one hurts whoever takes it."
_MAX_IN_STATUS = 4
_LONGEST_IN_STATUS = 150  # characters of a goal or an omen


def _track(fighter: Fighter) -> str:
    points = f"{fighter.hp}/{fighter.max_hp} HP" + (f" {fighter.ap} AP" if fighter.max_ap else "")
    if isinstance(fighter, Character):
        points += "".join(f" {track.points}/{track.size} {shorten(track.name, 12)}" for track in fighter.tracks)
        points += f" ({plural(len(fighter.conditions), 'condition')})" if fighter.conditions else ""
    return f"{shorten(fighter.name, 18)} {points if fighter.status == 'active' else fighter.status}"


def status(state: State, real_dice: bool) -> str:
    """The goal and the last omen, each on a line. Then the scene, the clocks, the HP and what the game awaits."""
    parts, above = [f"Scene {state.scene.number}"] if state.scene else [], []
    if adventure := state.adventure:
        parts.append(clocks(adventure))
        told = {"Goal": adventure.goal or adventure.name, "Last omen": adventure.omen}
        above = [f"{label}: {shorten(one_line(text), _LONGEST_IN_STATUS)}" for label, text in told.items() if text]
    for group in (state.active + state.down, [each for each in state.monsters if each.status == "active"]):
        more = [f"{len(group) - _MAX_IN_STATUS} more"] if len(group) > _MAX_IN_STATUS else []
        parts.append(", ".join([*map(_track, group[:_MAX_IN_STATUS]), *more]))
    parts += ["real dice" if real_dice else "", awaiting(state).text]
    return "\n".join([*above, "; ".join(filter(None, parts))])


def next_step(state: State) -> str:
    next_up = awaiting(state)
    if next_up.kind in ("play", "scene", "levelup") and len(state.ideas) > 1:
        end = " Once the Purpose is won or lost, /end." if state.scene else ""
        return f"Next: /take and a number, /stuck for others, or /take 0 to go your own way.{end}"
    if next_up.kind == "levelup":  # it can wait, so the way on is shown too
        return f"{next_up.text} Next: /levelup, now or later; {next_in_story(state).hint}."
    if next_up.kind == "play" and any(monster.status == "active" for monster in state.monsters):
        return "Next: /attack, /defend, /react for its next move, or find a way out."
    if next_up.kind == "scene" and any(hero.may_swap and not hero.concept for hero in state.active):
        return "Next: /swap two scores or add a /trait, if you like. Then /create scene, or /stuck for ideas."
    is_finale = state.adventure and state.adventure.finale and (state.adventure.in_finale or not state.scene)
    is_plain = next_up.kind == "narration" or (next_up.kind in ("play", "scene") and not is_finale)
    said = "" if is_plain else f"{next_up.text} "
    return f"{said}Next: {next_up.hint.replace('own /scene', 'own with /create scene')}."


def saved(number: int, story: str) -> str:
    """The receipt for story text. Someone who types `help` most likely meant a command."""
    words = ["stuck"] if fold(story).strip(" ?") == "what now" else story.split()
    meant = 0 < len(words) <= 4 and words[0].islower() and verb_in(f"/{words[0]}")
    return f"Saved as entry {number}." + (f" For the command, /undo this and type /{meant.name}." if meant else "")


def conflict_advice(ledger: Ledger, state: State) -> list[str]:
    """The piles, the suggested placement, staying against retreat, and a prompt for the next die."""
    if not (conflict := state.conflict) or pools.spent(state) or state.down:
        return []
    lines = [*([] if conflict.begun else [_HOW_A_CONFLICT_GOES]), *piles(state)]
    if not conflict.begun and conflict.pile(safe=False):
        with suppress(Refusal):  # odds too costly to work out are no reason to stop the game
            lines.append(play(ledger, "/odds")["text"])
    return lines + _next_die(ledger, state, conflict)


def _next_die(ledger: Ledger, state: State, conflict: Conflict) -> list[str]:
    if not conflict.begun and pools.survivable(state) is False:
        return []  # the choice between a death and a retreat comes first
    place, bearer = pools.next_die(state)
    face, safe = conflict.dice[place].face, conflict.is_safe(conflict.dice[place])
    on = "" if safe else f" on={written(bearer.character.name) if bearer else 'WHO'}"
    if bearer and bearer.track:
        on += f" track={written(bearer.track.name)}"
    fewest, able = pools.toll(state).found, [] if safe else pools.bearers(state, conflict.cost(place))
    tolls = {each.name: pools.toll_if(state, place, each) for each in able}
    worse = [name for name, toll in tolls.items() if toll.least > fewest]
    unsure = [name for name, toll in tolls.items() if toll.least <= fewest < toll.found]
    more = "more deaths" if fewest else "a death"
    return [
        f"For the {'safe' if safe else 'costly'} {face}: {narration_prompt(ledger.shelf, conflict, place)}",
        f"    /narrate {face}{on} and your sentence" + ("" if safe else ". With condition=yes, it lasts."),
        *([f"Take care: on {listing(worse, 'or')}, this {face} forces {more}."] if worse else []),
        *([f"On {listing(unsure, 'or')}, rfyd could not tell whether it forces {more}."] if unsure else []),
    ]
