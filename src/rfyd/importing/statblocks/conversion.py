"""From another game's figures to HP, damage and DC. All of it is a ruling, set out in docs/bestiary.md."""

from bisect import bisect

from rfyd.bestiary.entry import BestiaryEntry
from rfyd.importing.statblocks.figures import Figures

# On average, 1d10 is a Standard monster, 2d10 a Hard one and 4d10 a Big Bad.
HP = ("1d4", "1d10", "2d10", "3d10", "4d10", "5d10")
HP_STEPS = {"hit dice": (1, 3, 6, 9, 12), "5e": (6, 25, 70, 120, 200), "cairn": (4, 9, 14, 18, 23)}
HARD = 2

# A 5e hit is about twice the size of one here. The other games are on this scale already.
DAMAGE_5E = ("1", "1d4", "1d6", "1d8", "1d10", "1d12", "2d8")
DAMAGE_5E_STEPS = (3, 7, 9, 11, 13, 16)
HARDEST_HIT, HARDEST_MEAN = "2d8", 9

HEAVY_AC, HEAVY_CAIRN_ARMOR, SOFT_AC = 17, 2, 11


def convert(name: str, figures: Figures, source: str) -> BestiaryEntry:
    """A figure that could not be read is left empty."""
    step = bisect(HP_STEPS[figures.scale], figures.toughness or 0)
    hp, dc = "" if figures.toughness is None else HP[step], (15 if step >= HARD else 10) + _for_armor(figures)
    return BestiaryEntry(name, hp, _damage(figures), dc, str(figures.read), source)


def _damage(figures: Figures) -> str:
    hit = figures.hardest_hit
    if hit is None:
        return ""
    if figures.scale == "5e":
        return DAMAGE_5E[bisect(DAMAGE_5E_STEPS, hit.mean)]
    return hit.dice if hit.mean <= HARDEST_MEAN else HARDEST_HIT


def _for_armor(figures: Figures) -> int:
    ac = figures.read.ac
    if ac is None:
        return 2 if figures.cairn_armor >= HEAVY_CAIRN_ARMOR else 0
    return 2 if ac >= HEAVY_AC else -2 if ac <= SOFT_AC else 0
