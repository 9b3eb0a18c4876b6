"""Proposes monsters from stat blocks: in a text, JSON, YAML or a sheet. Nothing is stored here."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePath

from msgspec import Struct
from msgspec.structs import replace

from rfyd.bestiary.entry import BestiaryEntry
from rfyd.errors import NotUnderstood, Refusal
from rfyd.free_names import unused
from rfyd.importing.account import settle
from rfyd.importing.preview import capped
from rfyd.importing.source import Source, Why
from rfyd.importing.statblocks import black_hack, cairn, conversion, fifth_edition, old_school
from rfyd.importing.statblocks.figures import Figures, Found, SourceStats, StatBlock, check_count
from rfyd.importing.statblocks.formats import blocks_in
from rfyd.importing.statblocks.labels import used_labels

UNNAMED = "Unnamed monster"
_NEEDS = "A monster needs Hit Dice or Hit Points together with its other figures, under English labels."
_FIGURE = re.compile(r"[0-9]{1,4}(?:d[0-9]+| [A-Za-z]{3,})")


class Proposal(Struct, frozen=True):
    entry: BestiaryEntry  # a figure that was not found is empty
    read: SourceStats
    line: int
    where: str
    warnings: list[str]

    @property
    def doubts(self) -> list[str]:
        """With any, it is kept only if the player says so."""
        has = {"name": not self.entry.name.startswith(UNNAMED), "HP": self.entry.hp, "damage": self.entry.damage}
        return [f"Found no {what}." for what, given in has.items() if not given]

    @property
    def figures(self) -> str:
        return replace(self.entry, hp=self.entry.hp or "missing", damage=self.entry.damage or "missing").figures

    @property
    def filled(self) -> BestiaryEntry:
        """With a Standard monster's figures for those that are missing."""
        return replace(self.entry, hp=self.entry.hp or "1d10", damage=self.entry.damage or "1d4")


class Proposals(Struct, frozen=True):
    monsters: list[Proposal]
    warnings: list[str]  # those of `left_out` that look like a stat block
    left_out: list[str]
    source: Source | None = None  # of a single file, with what was used marked


def propose(content: str | bytes, file_name: str = "", taken: Counter[str] | None = None) -> Proposals:
    """A monster for each stat block, in order, no two with the same name. A file with none is refused."""
    found, taken = blocks_in(content, PurePath(file_name)), Counter() if taken is None else taken
    monsters = [
        _proposal(block, found.source.name_of(sheet, block.line), file_name, taken) for sheet, block in found.blocks
    ]
    told = _account(found, monsters)
    warnings = capped([text for text, expected in told if not expected])
    if not monsters:
        raise NotUnderstood(" ".join(["Found no stat block.", *warnings[:3], _NEEDS]))
    return Proposals(monsters, warnings, warnings + capped([text for text, expected in told if expected]), found.source)


def propose_together(files: Iterable[tuple[str, bytes]]) -> Proposals:
    """The monsters of several files, each with its name. A file that gives none is named in a warning."""
    whole, taken = Proposals([], [], []), Counter[str]()
    for name, content in files:
        try:
            part = propose(content, name.rpartition("/")[2], taken)
        except Refusal as refusal:
            part = Proposals([], [f"left out. {refusal}"], [f"left out. {refusal}"])
        whole.monsters.extend(part.monsters)
        whole.warnings.extend(f"{name}: {each}" for each in part.warnings)
        whole.left_out.extend(f"{name}: {each}" for each in part.left_out)
        check_count(len(whole.monsters))
    return Proposals(whole.monsters, capped(whole.warnings), capped(whole.left_out))


def _account(found: Found, monsters: list[Proposal]) -> list[tuple[str, bool]]:
    """A monster claims the words that it keeps: beside its figures, and in prose that gave it a name or an attack."""
    claims = found.claims
    for (sheet, block), monster in zip(found.blocks, monsters, strict=True):
        said, units = f"{block.name} {monster.read}", set(block.units)
        for number in filter(found.source.sheets[sheet].get, units.union(block.prose)):
            cells = found.source.sheets[sheet][number].cells
            text = " ".join(cells)[:1_000]
            gave = any(each in said for each in [*_FIGURE.findall(text), text.strip("#*. 0123456789") or "\n"])
            if number in units or gave or (not units and used_labels(text)):
                claims[sheet, number] += [said] if claims[sheet, number] else [*used_labels(text), said]
    for line in (line for sheet in found.source.sheets.values() for line in sheet.values()):
        line.why = line.why or Why("no monster needs it")
    return settle(found.source, claims)


def _proposal(block: StatBlock, where: str, source: str, taken: Counter[str]) -> Proposal:
    game = next((each for each in (cairn, fifth_edition, black_hack) if each.recognises(block)), old_school)
    figures: Figures = game.read(block)
    wanted = block.name.replace("*", "").strip() or UNNAMED  # stars mark special abilities
    wanted = " ".join(map(str.capitalize, wanted.split())) if wanted.isupper() else wanted
    name = unused(wanted, taken)
    twin = block.name and name != wanted and f"An earlier block is also called {wanted}, so this one is {name}."
    warnings = [each for each in (block.warning, *figures.warnings, twin) if each]
    entry = conversion.convert(name, figures, source)
    return Proposal(entry, figures.read, block.line, where[0].upper() + where[1:], warnings)
