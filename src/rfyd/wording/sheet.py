"""The state as plain lines: sheets, the party, the world, the cast and the threads."""

from collections.abc import Iterable

from rfyd.engine.conflict_rules import SETTINGS
from rfyd.engine.notebook import Page
from rfyd.engine.pictures import without_pictures
from rfyd.engine.state import Character, HouseRules, State
from rfyd.engine.terms import signed, term
from rfyd.names import listing, plural
from rfyd.rules import house
from rfyd.rules.heroes.creation import PURCHASE_POWER, modifier
from rfyd.rules.heroes.levels import RETIREMENT_LEVEL
from rfyd.rules.heroes.pack import counted
from rfyd.rules.notebook.world import PARTS
from rfyd.wording.adventure import adventure_lines
from rfyd.wording.conflict import piles
from rfyd.wording.recap import points, thread_title


def labelled(parts: dict[str, str]) -> list[str]:
    """`Label: text` for each part that is not blank."""
    return [f"{label}: {without_pictures(text)}".replace("\n", "\n  ") for label, text in parts.items() if text]


def _traits(traits: Iterable[str]) -> str:
    return "; ".join(traits)  # a trait may hold a comma


def scores(hero: Character, rules: HouseRules) -> str:
    return ", ".join(f"{term(name)} {n} ({signed(modifier(n, rules))})" for name, n in hero.abilities.items())


def items(hero: Character) -> list[str]:
    return [f"{item} ({hero.armor[item]} armour)" if item in hero.armor else item for item in hero.items]


def pack(character: Character) -> list[str]:
    return [counted(thing, count) for thing, count in character.pack.items()]


def sheet(character: Character, rules: HouseRules) -> list[str]:
    marks = {"Scars": _traits(character.scars), "Conditions": _traits(character.conditions)}
    if character.kind == "ally":
        carried = marks | {"Pack": _traits(pack(character))}
        return [f"{character.name}: ally, {points(character)}", *labelled(carried)]
    hero, wealth = character, character.purchase_power
    rising = hero.in_play and hero.level < RETIREMENT_LEVEL
    wait = rules.scenes_per_level - hero.scenes
    parts = {
        "Concept": hero.concept,
        "Scores": scores(hero, rules),
        "Tags": _traits(hero.tags),
        "Aspects": _traits(hero.aspects),
        "Items": _traits(items(hero)),
        **marks,
        "Purchase Power": f"{PURCHASE_POWER[wealth]} {wealth}" if wealth else "depleted",
        "Supplies": _traits(f"{name} {die or 'depleted'}" for name, die in hero.supplies.items()),
        "Pack": _traits(pack(hero)),
        "Next level": (f"in {plural(wait, 'scene')}" if wait > 0 else "due now") if rising else "",
    }
    return [f"{hero.name}: level {hero.level} hero, {points(hero)}", *labelled(parts)]


def party(state: State) -> list[str]:
    ranks = {each.name: f"level {each.level} hero" if each.kind == "hero" else "ally" for each in state.characters}
    return [f"{each.name}: {ranks[each.name]}, {points(each)}" for each in state.characters]


def monsters(state: State) -> list[str]:
    return [f"{each.name}: monster, {points(each)}, damage {each.damage}, DC {each.dc}" for each in state.monsters]


def scene(state: State) -> list[str]:
    if not (now := state.scene):
        return [f"No scene is open. {plural(state.scenes_completed, 'scene')} completed."]
    return labelled(
        {f"Scene {now.number}": now.location or "open", "Purpose": now.purpose, "Pieces": _traits(now.pieces)}
    )


def world(state: State) -> list[str]:
    assumed = {f"Assumption {number}": text for number, text in enumerate(state.world.assumptions, 1)}
    return labelled({term(part): getattr(state.world, part) for part in PARTS} | assumed)


def cast(people: Iterable[Page]) -> list[str]:
    return labelled({npc.name + (" (gone)" if npc.status == "gone" else ""): npc.notes or "no notes" for npc in people})


def threads(state: State) -> list[str]:
    ordered = sorted(state.threads, key=lambda thread: thread.status == "closed")
    return labelled({thread_title(each): ". ".join(filter(None, (each.status, each.notes))) for each in ordered})


def house_rules(rules: HouseRules, *, changed: bool = False) -> list[str]:
    lines, values, defaults = [], rules.settings(), HouseRules().settings()
    for name, meaning in house.MEANINGS.items():
        value, default = values[name], defaults[name]
        others = listing((each for each in house.choices(name) if each != value), "or")
        if value != default and name in SETTINGS:
            meaning += f" The draft has {default}."
        if value != default or not changed:
            lines.append(f"{name}: {value}{f' (or {others})' if others else ''}. {meaning}")
    return lines


def overview(state: State, people: Iterable[Page]) -> list[str]:
    """The whole state, in paragraphs."""
    fight = labelled({"Conflict": state.conflict.goal or "open"}) + piles(state) if state.conflict else []
    titled = {"Cast": cast(people), "Threads": threads(state), "House rules": house_rules(state.rules, changed=True)}
    paragraphs = [
        world(state),
        *(sheet(character, state.rules) for character in state.characters),
        *([f"{title}:", *lines] for title, lines in titled.items() if lines),
        adventure_lines(state.adventure),
        scene(state) + monsters(state) + fight,
    ]
    return ["\n".join(lines) for lines in paragraphs if lines]
