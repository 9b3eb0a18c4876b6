"""What goes on a printed character sheet, cut to what one page can hold."""

from dataclasses import dataclass, field
from math import ceil
from unicodedata import east_asian_width

from rfyd.engine.state import ABILITIES, Character, HouseRules, State
from rfyd.engine.terms import term
from rfyd.export.outline import scores
from rfyd.names import shorten
from rfyd.rules.heroes import usage
from rfyd.rules.heroes.creation import PURCHASE_POWER
from rfyd.rules.heroes.levels import RETIREMENT_LEVEL
from rfyd.rules.rolls import ability_tests
from rfyd.wording.recap import named_tracks
from rfyd.wording.sheet import items, pack

MAX_BOXES = 27
LINES, RULED_WIDTH = 6, 30  # a list's ruled lines, and the small letters that each holds
CLOSE_LINES, CLOSE_WIDTH = 10, 36  # the same space in closer type


@dataclass
class Lines:
    texts: list[str]
    close: bool = False


@dataclass
class Sheet:
    """With no `character` it is blank."""

    campaign: str = ""
    character: Character | None = None
    rules: HouseRules = field(default_factory=HouseRules)
    scores: list[tuple[str, int | str, str]] = field(
        default_factory=lambda: [(term(each), "", "") for each in ABILITIES]
    )
    lists: dict[str, Lines] = field(default_factory=dict)
    supplies: list[tuple[str, str]] = field(default_factory=list)
    name: str = ""
    concept: str = ""
    tracks: str = ""  # the named ones
    portrait: str | None = None  # a picture's address

    most_boxes = MAX_BOXES
    last_level = RETIREMENT_LEVEL
    ladder = tuple(die for die in usage.LADDER if die)
    dcs = tuple((term(name), dc) for name, dc in ability_tests.DCS.items())

    @property
    def difficulties(self) -> list[tuple[str, int]]:
        return [(term(name), dice) for name, dice in self.rules.conflict.difficulty_dice.items()]

    @property
    def dangers(self) -> list[tuple[str, int]]:
        return [(term(name), number) for name, number in self.rules.conflict.danger_numbers.items()]

    @property
    def long_name(self) -> bool:
        return _width(self.name) > 26


def blank() -> Sheet:
    lists = {label: _fitted([]) for label in ("Tags", "Aspects", "Items", "Scars")}
    return Sheet(lists=lists, supplies=_rows([("Purchase Power", "")]))


def filled(campaign: str, state: State, character: Character) -> Sheet:
    lists = {"Tags": character.tags, "Aspects": character.aspects, "Items": items(character)}
    lists["Items"] += [f"Pack, no bonus: {', '.join(pack(character))}"] if character.pack else []
    lists["Scars"] = [*(f"Condition, −1: {each}" for each in character.conditions), *character.scars]
    die = character.purchase_power
    wealth = (f"Purchase Power: {PURCHASE_POWER[die]}", die) if die else ("Purchase Power", "depleted")
    supplies = [(_cut(name, 22 if die is None else 30), die or "depleted") for name, die in character.supplies.items()]
    sheet = Sheet(_cut(campaign, 56), character, state.rules)
    sheet.name, sheet.concept = _cut(character.name, 90), _cut(character.concept, 210)
    sheet.tracks = _cut(", ".join(named_tracks(character)), 100)
    sheet.scores = [*scores(character, state)] or sheet.scores
    sheet.lists = {label: _fitted(each) for label, each in lists.items()}
    sheet.supplies = _rows([wealth if character.kind == "hero" else ("", ""), *supplies])
    return sheet


def _rows(supplies: list[tuple[str, str]]) -> list[tuple[str, str]]:
    if len(supplies) > LINES:
        return [*supplies[: LINES - 1], (f"and {len(supplies) - LINES + 1} more", "")]
    return supplies + [("", "")] * (LINES - len(supplies))


def _fitted(texts: list[str]) -> Lines:
    """Ruled lines while everything fits on them, then closer type, then shorter texts, and last a count of the rest."""
    if (used := _lines(texts, RULED_WIDTH)) <= LINES:
        return Lines(texts + [""] * (LINES - used))
    if len(texts) > CLOSE_LINES:
        texts = [*texts[: CLOSE_LINES - 1], f"and {len(texts) - CLOSE_LINES + 1} more"]
    cuts = ([_cut(text, most * CLOSE_WIDTH) for text in texts] for most in range(CLOSE_LINES, 0, -1))
    return Lines(next(cut for cut in cuts if _lines(cut, CLOSE_WIDTH) <= CLOSE_LINES), close=True)


def _lines(texts: list[str], width: int) -> int:
    return sum(ceil(_width(text) / width) for text in texts)


def _width(text: str) -> float:
    """In small letters, roughly: capitals, emoji and East Asian signs take more room."""
    return sum(2.2 if east_asian_width(sign) in "WF" else 1.5 if sign.isupper() else 1 for sign in text)


def _cut(text: str, width: int) -> str:
    return next(cut for length in range(width, 0, -1) if _width(cut := shorten(text, length)) <= width)
