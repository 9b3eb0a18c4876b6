"""“Your rules”: the conflict procedure and the house rules as plain text, with each change from the draft marked."""

from collections.abc import Iterable

from rfyd.engine.conflict_rules import DRAFT, ConflictRules
from rfyd.engine.state import HouseRules, State
from rfyd.names import plural
from rfyd.rules.house import MEANINGS

_COSTS = {
    "face": "its face",
    "double": "twice its face",
    "one": "1 point",
    "gap": "the danger number less its face",
}
_RETREATS = {
    "highest": "one participant takes the highest consequence",
    "lowest": "one participant takes the lowest consequence",
    "half": "one participant takes half the sum of the consequences, rounded up",
    "free": "nobody takes a consequence",
}
_OPEN_IN_THE_DRAFT = ("mercy", "retreat")


def named_tracks(state: State) -> list[str]:
    return [
        f"{each.name}'s {track.name} {track.size}" for each in state.characters if each.in_play for track in each.tracks
    ]


def for_campaign(title: str, state: State) -> str:
    lines = [for_variant(title, state.rules.conflict, named_tracks(state)), "", "Other house rules"]
    usual = HouseRules().settings()
    for name, value in state.rules.changes().items():
        if name not in DRAFT.settings():
            lines.append(f"- {name}: {value} [changed from: {usual[name]}]. {MEANINGS[name]}")
    return "\n".join(lines if len(lines) > 3 else lines[:1])


def for_variant(title: str, rules: ConflictRules, tracks: Iterable[object] = ()) -> str:
    draft = _phrases(DRAFT)
    said = {}
    for name, phrase in _phrases(rules).items():
        was = "rfyd's ruling" if name in _OPEN_IN_THE_DRAFT else "the draft"
        said[name] = phrase if phrase == draft[name] else f"{phrase} [changed from {was}: {draft[name]}]"
    steps = [
        "Say what the party wants, how it goes about it, and who takes part.",
        f"Take one {said['die']} for each participant. Add dice for the difficulty: {said['difficulty']}.",
        f"Spend {said['resources']}. Each adds {said['resource_dice']} and gives {said['resource_nulls']}.",
        f"Roll at most {said['cap']}. Each further die {said['overflow']}.",
        f"A die is safe if it reaches the danger number: {said['danger']}. The rest are costly.",
        "Each Null makes one costly die safe.",
        f"Before any die is told, the party may retreat. The goal is lost, and {said['retreat']}. Nobody dies.",
        f"Tell one sentence for each die. A costly die is a consequence of {said['cost']}, which goes whole on one"
        " participant: AP first, then HP.",
        f"A consequence that brings HP to 0 kills. An unhurt character {said['mercy']}.",
    ]
    if named := ", ".join(map(str, tracks)):
        steps.append(
            f"A named track may take a consequence that fits whole, and never kills [added to the draft]: {named}."
        )
    steps.append("When every die is told, tell the ending. The party has reached its goal.")
    numbered = (f"{number}. {step}" for number, step in enumerate(steps, 1))
    note = "The draft leaves retreat and the bearing of consequences open, so those steps start from rfyd's rulings."
    return "\n".join([f"Your rules: {title}", "", "Conflicts", *numbered, "", note])


def _phrases(rules: ConflictRules) -> dict[str, str]:
    return {
        "die": rules.die,
        "difficulty": "Easy {}, Normal {}, Hard {}, Very Hard {}".format(*rules.difficulty),
        "resources": f"up to {plural(rules.resources, 'resource')}" if rules.resources else "no resources",
        "resource_dice": plural(rules.resource_dice, "die", "dice"),
        "resource_nulls": plural(rules.resource_nulls, "Null"),
        "cap": plural(rules.cap, "die", "dice"),
        "overflow": f"counts as {rules.overflow}" if rules.overflow else "is dropped",
        "danger": "Low {}, Medium {}, High {}, Crazy {}".format(*rules.danger),
        "retreat": _RETREATS[rules.retreat],
        "cost": _COSTS[rules.cost],
        "mercy": "survives any one consequence" if rules.mercy == "on" else "can die of one consequence",
    }
