"""Proposes monsters from stat blocks: in a text, JSON, YAML or a sheet. Nothing is stored here."""

from collections import Counter
from collections.abc import Iterable

import msgspec

from rfyd.bestiary.entry import BestiaryEntry
from rfyd.errors import Refusal
from rfyd.free_names import unused
from rfyd.importing.statblocks import black_hack, cairn, conversion, fifth_edition, old_school, shadowdark
from rfyd.importing.statblocks.figures import Figures, Found, SourceStats, StatBlock, check_count
from rfyd.importing.statblocks.formats import blocks_in

__all__ = ["Proposal", "Proposals", "SourceStats", "propose", "propose_together"]

MAX_SKIPPED = 50


class Proposal(msgspec.Struct, frozen=True):
    entry: BestiaryEntry
    read: SourceStats
    line: int
    warnings: list[str]


class Proposals(msgspec.Struct, frozen=True):
    """`warnings` name the lines and files that look like a stat block and gave no monster."""

    monsters: list[Proposal]
    warnings: list[str]


def propose(content: str | bytes, file_name: str = "") -> Proposals:
    """A monster for each stat block, in order, no two with the same name. A file with none is refused."""
    found = blocks_in(content, file_name)
    taken: Counter[str] = Counter()
    return Proposals([_proposal(block, file_name, taken) for block in found.blocks], _first_few(found))


def propose_together(files: Iterable[tuple[str, bytes]]) -> Proposals:
    """The monsters of several files, each with its name. A file that gives none is named in a warning."""
    monsters, whole, taken = list[Proposal](), Found([], []), Counter[str]()
    for name, content in files:
        try:
            found = blocks_in(content, name)
        except Refusal as refusal:
            found = Found([], [f"left out. {refusal}"])
        whole.skipped.extend(f"{name}: {each}" for each in found.skipped)
        monsters += [_proposal(block, name.rpartition("/")[2], taken) for block in found.blocks]
        check_count(len(monsters))
    return Proposals(monsters, _first_few(whole))


def _first_few(found: Found) -> list[str]:
    more = len(found.skipped) - MAX_SKIPPED
    return found.skipped[:MAX_SKIPPED] + ([f"And {more:,} more like these."] if more > 0 else [])


def _proposal(block: StatBlock, source: str, taken: Counter[str]) -> Proposal:
    figures = _figures(block)
    wanted = _tidy(block.name)
    name = unused(wanted, taken)
    entry, made_up = conversion.convert(name, figures, source)
    warnings = [*block.warnings, *figures.warnings, *made_up]
    if name != wanted and block.name:
        warnings.append(f"An earlier block is also called {wanted}, so this one is {name}.")
    return Proposal(entry, figures.read, block.line, warnings)


def _figures(block: StatBlock) -> Figures:
    for game in (cairn, fifth_edition, shadowdark, black_hack):
        if game.recognises(block):
            figures: Figures = game.read(block)
            return figures
    return old_school.read(block)


def _tidy(name: str) -> str:
    """Without the stars that mark special abilities, and without a heading's capitals."""
    name = name.replace("*", "").strip()
    if name.isupper():
        name = " ".join(word.capitalize() for word in name.split())
    return name or "Unnamed monster"
