"""5e, in the layouts of 2014 and 2024: the damage is in the prose of its actions."""

import re

from rfyd.importing.statblocks.figures import DICE, NO_ARMOR_CLASS, Figures, Hit, SourceStats, StatBlock, hardest, hit
from rfyd.importing.statblocks.old_school import hardest_hit
from rfyd.names import one_line

_ATTACK = re.compile(
    r"(?i)\b(?:(?:melee or )?(?:melee|ranged)(?: weapon| spell)?|weapon) attack(?: roll)?(?=[:.]| [+-][0-9])"
)
_ATTACK_NAME = re.compile(r"([A-Z][^.:\n]{0,50})[.:]\s*$")
_HIT = re.compile(r"\bHit(?::| (?=[0-9(]))")
_ROLL = rf"{DICE}(?: ?([+-] ?[0-9]{{1,3}})(?![0-9d]))?"
_DAMAGE = re.compile(
    rf"(?:(?<![\w+-])(?<![+-] )([0-9]{{1,3}})(?: ?\([^()]{{1,40}}\))?|\(?{_ROLL} ?\)?)"
    r" (?:(?:[A-Za-z]{3,12},?|or) ){0,4}?[Dd]amage"
)
_PLUS = re.compile(r",? (?:plus|and) ")


def recognises(block: StatBlock) -> bool:
    keys = block.fields.keys()
    if "hp" not in keys or keys & {"thac0", "morale", "pathfinder"}:
        return False
    if _ATTACK.search(block.body):
        return True
    if "touch" in block.fields.get("ac", ""):  # the third edition, and Pathfinder
        return False
    if "d" not in block.fields.get("hd", "d"):  # a count of Hit Dice is old-school, and 5e gives the dice
        return False
    return "challenge" in keys or ("speed" in keys and not keys & {"attacks", "damage", "level"})


def read(block: StatBlock) -> Figures:
    armor, points = (" ".join(block.fields.get(key, "").split()) for key in ("ac", "hp"))
    warnings: list[str] = []
    found = re.match(r"[0-9]{1,2}(?![0-9])", armor)
    ac = int(found[0]) if found else None
    if ac is None:
        warnings.append(NO_ARMOR_CLASS)
    attacks = _attacks(block.body)
    listed = block.fields.get("damage") or block.fields.get("attacks", "")
    if not attacks and (bare := hardest_hit(listed, listed="damage" in block.fields)):
        attacks = [(listed, bare.mean // 1)]
    if not attacks:
        attacks = [(each[0], _mean(each)) for each in _DAMAGE.finditer(one_line(block.body))][:10]
        if attacks:
            warnings.append("Found no attack roll, so the damage comes from its other abilities.")
    system = "5e (2024)" if "initiative" in block.fields or "Attack Roll:" in block.body else "5e (2014)"
    stats_read = SourceStats(
        block.name, system, ac, armor and f"AC {armor}", f"{points} HP", ", ".join(a for a, _ in attacks)
    )
    best = hardest([Hit(text, mean) for text, mean in attacks])
    return Figures(stats_read, "5e", _hit_points(points, warnings), best, warnings)


def _hit_points(text: str, warnings: list[str]) -> float | None:
    if rolled := re.match(rf"\(?{_ROLL}", text):
        return hit(*rolled.groups()).mean
    found = re.match(r"[0-9]{1,4}(?![0-9])", text.replace(",", ""))
    if found and re.match(r" ?(?:[+×]|or\b|plus\b|times\b)", text[found.end() :]):
        warnings.append(f"Its Hit Points vary. The first figure, {found[0]}, was used.")
    return int(found[0]) if found else None


def _attacks(body: str) -> list[tuple[str, float]]:
    """Each attack's name and damage, with its mean."""
    # A heading becomes a full stop, so that it does not join the name of the first attack.
    text = re.sub(r"\s+", " ", re.sub(r"(?im)^(?:# )?(?:bonus |legendary |re)?actions$", ".", body))
    starts = list(_ATTACK.finditer(text))[:20]
    attacks = []
    for start, stop in zip(starts, [*(each.start() for each in starts[1:]), len(text)], strict=False):
        effect = text[start.end() : stop][:400]
        on_hit = _HIT.search(effect)
        effect = effect[on_hit.end() :].partition(". ")[0] if on_hit else effect[:150]
        if first := _DAMAGE.search(effect):
            parts = [first]
            while (plus := _PLUS.match(effect, parts[-1].end())) and (more := _DAMAGE.match(effect, plus.end())):
                parts.append(more)
            name = _ATTACK_NAME.search(text[max(0, start.start() - 60) : start.start()])
            said = re.sub(" [Dd]amage", "", effect[first.start() : parts[-1].end()])
            attacks.append((f"{name[1]} {said}" if name else said, sum(map(_mean, parts))))
    return attacks


def _mean(damage: re.Match[str]) -> float:
    return int(damage[1]) if damage[1] else hit(damage[2], damage[3], damage[4]).mean // 1
