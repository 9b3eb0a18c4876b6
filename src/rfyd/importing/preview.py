"""What an import found, for the player to look over before anything is stored."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from msgspec import Struct

from rfyd.importing.source import Source
from rfyd.tables.model import Table

MAX_MESSAGES = 200

Progress: TypeAlias = Callable[[int, int], None]  # called with the files read so far, and how many there are


class Choice(Struct, frozen=True):
    """The file could be read in more than one way: `option` set to one of `others` picks another."""

    option: str
    chosen: str
    others: tuple[str, ...]
    message: str


class Doubt(Struct, frozen=True):
    """A reason to look at one table. Where an option reads it another way, `option` and `others` name that."""

    message: str
    changes_roll: bool  # its odds or its results may be wrong, or it may be no random table at all
    option: str = ""
    others: tuple[str, ...] = ()


class FoundTable(Struct, frozen=True):
    """A table that was read. Doubts that change a roll come first."""

    table: Table
    doubts: tuple[Doubt, ...] = ()
    file: str = ""  # its file's name, where several files were read together
    headings: tuple[str, ...] = ()  # the title and the column headings that it has in its file
    sheet: str = ""
    took: Sequence[tuple[int, list[str]]] = ()  # the texts that it has from each line of the source
    # this table before its references were checked, to check again with more files
    unchecked: "FoundTable | None" = None

    @property
    def ticked(self) -> bool:
        """Whether it is kept unless the player says otherwise."""
        return not any(doubt.changes_roll for doubt in self.doubts)


class Preview(Struct, frozen=True):
    found: list[FoundTable]  # in the order of the file
    left_out: list[str]  # the lines, cells and files that are in no table, each with its reason
    notices: list[str]  # routine: nothing that needs a decision
    choices: list[Choice]  # each option that would read the file another way
    strays: list[str]  # those of `left_out` that may have been meant as rows or tables, unlike a note's prose
    source: Source | None = None  # of a single file, with what was used marked

    @property
    def tables(self) -> list[Table]:
        """Every table, ticked or not."""
        return [each.table for each in self.found]

    @property
    def warnings(self) -> list[str]:
        """All but the choices and the prose as one list, with what changes a roll first."""
        doubts = [(each.file, doubt) for each in self.found for doubt in each.doubts if not doubt.option]
        doubts.sort(key=lambda each: not each[1].changes_roll)
        messages = [f"{file}: {doubt.message}" if file else doubt.message for file, doubt in doubts]
        return capped(list(dict.fromkeys(messages + self.strays + self.notices)))


def capped(messages: list[str], most: int = MAX_MESSAGES) -> list[str]:
    return messages if len(messages) <= most else [*messages[:most], f"And {len(messages) - most:,} more."]
