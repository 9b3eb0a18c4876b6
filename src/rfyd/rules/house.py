"""House rules. A change never touches what was already rolled."""

from collections.abc import Iterator
from typing import Annotated, get_args, get_type_hints

from rfyd.engine import Card, Event, Move, Syntax, Turn, lonelog
from rfyd.engine.conflict_rules import DRAFT, SETTINGS
from rfyd.engine.state import HouseRules, State
from rfyd.errors import NotUnderstood
from rfyd.names import fold, pick
from rfyd.tables.shelf import Shelf

MAX_SCENES_PER_LEVEL = 1_000
MEANINGS = {
    "modifiers": "Scores of 6 to 8 give −1 (corrected), or −3 as the text prints it.",
    "ties": "Whether a total equal to the DC fails or succeeds.",
    "miss": "Whether a missed attack takes the monster's damage, or costs nothing.",
    "crit_damage": "Whether a Critical Success or an Epic Failure doubles damage.",
    "zero_hp": "At 0 HP the player chooses between death and a scar, or the character is dead.",
    "recovery": "The HP that each hurt character regains at a Sequel.",
    "scenes_per_level": "The completed scenes that earn a level.",
    "oracle": "What answers questions: the Fate dice (fate), or any table.",
    "oracle_likely": "What answers likely questions: the same oracle (same), fate, or any table.",
    "oracle_unlikely": "What answers unlikely questions: the same oracle (same), fate, or any table.",
    **{name: setting.meaning for name, setting in SETTINGS.items()},
}


def choices(name: str) -> tuple[str, ...]:
    """The fixed values of a house rule. An oracle takes a table's name too, and a rule with none takes numbers."""
    if name in SETTINGS:
        return SETTINGS[name].choices
    if name.startswith("oracle"):
        return ("fate",) if name == "oracle" else ("same", "fate")
    return get_args(get_type_hints(HouseRules)[name])


def read_rule(name: str, value: str, shelf: Shelf | None = None) -> tuple[str, int | str]:
    """The rule and its value as they are stored, from what a player typed."""
    name = pick("house rule", name.replace("-", "_"), MEANINGS, whole=True)
    if name in SETTINGS:
        return name, DRAFT.changed({name: value}).settings()[name]
    if name == "scenes_per_level":
        if not (value.isdecimal() and len(value) < 9 and 1 <= int(value) <= MAX_SCENES_PER_LEVEL):
            raise NotUnderstood(f"scenes_per_level is a whole number from 1 to {MAX_SCENES_PER_LEVEL:,}.")
        return name, int(value)
    if shelf and name.startswith("oracle") and fold(value) not in choices(name):
        return name, shelf.find(value).key
    return name, pick(f"value of {name} named", value, choices(name), whole=True)


class RuleSet(Event, frozen=True, tag="rule-set"):
    name: str
    was: int | str
    now: int | str

    def apply(self, state: State) -> None:
        state.rules.set(self.name, self.now)

    def card(self) -> Card:
        return Card("note", f"House rule {self.name}: {self.now}", f"It was {self.was}" if self.was != self.now else "")

    def lonelog_lines(self, state: State) -> Iterator[str]:
        yield lonelog.note(f"{self.name} {self.now}", "house")


class Rule(Move, frozen=True, tag="rule", chapter="Second thoughts"):
    """Set a house rule for this campaign. /rules lists them.

    /rule ties succeed
    """

    name: Annotated[str, Syntax("word", "rule")]
    value: Annotated[str, Syntax("word", limit=1_000)]

    def decide(self, turn: Turn) -> None:
        name, value = read_rule(self.name, self.value, turn.shelf)
        turn.record(RuleSet(name, turn.state.rules.settings()[name], value))
