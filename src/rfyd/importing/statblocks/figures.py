"""The data types that the stat block finder, each game's reader and the conversion pass to one another."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import msgspec

from rfyd.errors import NotAllowed
from rfyd.importing.account import Claims
from rfyd.importing.source import Source, Why

MAX_BLOCKS = 10_000
NO_ARMOR_CLASS = "Found no Armor Class, so the DC follows from HP alone."


class StatBlock(NamedTuple):
    """`body` is its prose: in a text, all from its name to the next block."""

    name: str
    line: int
    fields: dict[str, str]
    body: str
    units: Sequence[int] = ()  # the lines, rows or values of the source that hold its name and figures
    prose: Sequence[int] = ()  # those that may hold an attack
    warning: str = ""


class Found:
    """A file's stat blocks, each with its sheet."""

    def __init__(self) -> None:
        self.source, self.sheet = Source(), ""
        self.blocks: list[tuple[str, StatBlock]] = []
        self.claims: Claims = defaultdict(list)

    def add(self, block: StatBlock) -> None:
        self.blocks.append((self.sheet, block))
        check_count(len(self.blocks))

    def skip(self, units: Iterable[int], reason: str = "it has no Hit Dice or Hit Points") -> None:
        """For what looks like a stat block, and gives no monster."""
        for line in filter(None, map(self.source.sheets[self.sheet].get, units)):
            line.why = Why(reason, expected=False)


def check_count(blocks: int) -> None:
    if blocks > MAX_BLOCKS:
        raise NotAllowed(f"One import holds at most {MAX_BLOCKS:,} stat blocks. Split it.")


class SourceStats(msgspec.Struct, frozen=True):
    """What the source says, in its own words. `ac` is `armor` as an ascending Armor Class; some games have none."""

    name: str
    system: str
    ac: int | None
    armor: str
    hp: str
    damage: str

    def __str__(self) -> str:
        return f"{self.system}: " + "; ".join(part for part in (self.armor, self.hp, self.damage) if part)


class Hit(NamedTuple):
    dice: str
    mean: float


class Figures(NamedTuple):
    """`toughness` is in the game's own measure, which `scale` names. None is a figure that could not be read."""

    read: SourceStats
    scale: Literal["hit dice", "5e", "cairn"]
    toughness: float | None
    hardest_hit: Hit | None
    warnings: list[str]
    cairn_armor: int = 0


# With a count, dice may be run into the word before them, as in “horn2d6”.
DICE = r"(?:(?<![0-9.])([1-9][0-9]?)|(?<![\w.]))[dD]([1-9][0-9]{0,2})(?![0-9])"


def hit(number: str | int | None, sides: str | int, bonus: str | int | None = 0) -> Hit:
    """Dice from the parts that a pattern matched."""
    count, plus = int(number or 1), int(str(bonus or 0).replace(" ", ""))
    return Hit(f"{count}d{sides}{f'{plus:+}' if plus else ''}", count * (int(sides) + 1) / 2 + plus)


def hardest(hits: list[Hit]) -> Hit | None:
    return max((each for each in hits if each.mean > 0), key=lambda each: each.mean, default=None)
