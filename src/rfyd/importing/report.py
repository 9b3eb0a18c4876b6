"""Gathers what the player should know while one file is read, and holds the options that they gave."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

from rfyd.errors import NotUnderstood
from rfyd.importing.limits import limit, too_big
from rfyd.importing.preview import Choice, Doubt, FoundTable, Preview, capped
from rfyd.names import shorten, some_of
from rfyd.tables.model import MAX_BYTES, MAX_ROWS, Table

MAX_DOUBTS = 20  # of each kind, for one table
MAX_LEFT_OUT = 1_000


class NoTables(NotUnderstood):
    """The file is sound, but holds no table. A folder's import passes over it."""


class Place(NamedTuple):
    line: int
    column: int = 0


Where: TypeAlias = Place | str  # a string is a place in words, such as “result 3 of Gems”


class ImportReport:
    """A doubt waits here until the table that it is about takes it."""

    def __init__(self, options: Mapping[str, str]) -> None:
        self.sheet = ""  # the one being read, in a workbook
        self._options = options
        self._waiting: dict[tuple[int, Doubt], None] = {}
        self._notices: dict[str, None] = {}
        self._left_out: dict[str, bool] = {}  # whether each was expected
        self._choices: dict[tuple[str, str, tuple[str, ...], str], dict[str, None]] = {}
        self._rows = self._characters = 0

    def option(self, name: str) -> str:
        return self._options.get(name, "")

    def name_of(self, where: Where) -> str:
        if isinstance(where, str):
            return where
        if not self.sheet:
            return f"line {where.line}"
        letters, left = "", where.column + 1
        while left:
            left, letter = divmod(left - 1, 26)
            letters = chr(65 + letter) + letters
        return f"cell {self.sheet}!{letters}{where.line}"

    def notice(self, where: Where, message: str) -> None:
        self._notices[self._sentence(where, message)] = None

    def leave_out(self, where: Where, text: str, why: str, *, expected: bool = False) -> None:
        """What is `expected`, such as a note's prose, is listed but is no warning."""
        self._left_out[self._sentence(where, f"left out “{shorten(text)}”: {why}.")] = expected

    def doubt(self, where: Where, message: str, *, changes_roll: bool = True) -> None:
        self._wait(where, Doubt(self._sentence(where, message), changes_roll))

    def choose(self, option: str, chosen: str, others: tuple[str, ...], message: str, where: Where = "") -> str:
        """The option's value if the player gave one. Otherwise `chosen`, which the preview will show."""
        if given := self.option(option):
            return given
        self._choices.setdefault((option, chosen, others, message), {})[self.name_of(where)] = None
        return chosen

    def guess(
        self, option: str, chosen: str, others: tuple[str, ...], message: str, where: Where, changes_roll: bool = True
    ) -> str:
        """A choice that is unsure enough to be a doubt about its table."""
        if not self.option(option):
            self._wait(where, Doubt(f"{message}{_listed([self.name_of(where)])}.", changes_roll, option, others))
        return self.choose(option, chosen, others, message, where)

    def take_doubts(self) -> list[tuple[int, Doubt]]:
        """Those that no table has yet, each with its line."""
        waiting, self._waiting = list(self._waiting), {}
        return waiting

    def found(self, table: Table, earlier: Iterable[Doubt] = ()) -> FoundTable:
        """The table, counted against the limits, with `earlier` and every doubt that is waiting."""
        self._rows += len(table.rows)
        self._characters += sum(len(row.text) for row in table.rows)
        limit(self._rows, MAX_ROWS, "rows")
        if self._characters > MAX_BYTES:
            raise too_big("once its tables are spelled out")
        doubts = dict.fromkeys([*earlier, *(doubt for _, doubt in self.take_doubts())])
        shown: list[Doubt] = []
        for changes_roll in (True, False):
            alike = [doubt for doubt in doubts if doubt.changes_roll == changes_roll]
            shown += alike[:MAX_DOUBTS]
            if len(alike) > MAX_DOUBTS:
                shown.append(Doubt(f"“{table.name}” has {len(alike) - MAX_DOUBTS:,} more such doubts.", changes_roll))
        return FoundTable(table, tuple(shown))

    def preview(self, found: list[FoundTable]) -> Preview:
        choices = [
            Choice(option, chosen, others, f"{message}{_listed(places)}.")
            for (option, chosen, others, message), places in self._choices.items()
        ]
        left_out = sorted(self._left_out, key=self._left_out.__getitem__)
        strays = [each for each in left_out if not self._left_out[each]]
        return Preview(found, capped(left_out, MAX_LEFT_OUT), capped(list(self._notices)), choices, capped(strays))

    def _wait(self, where: Where, doubt: Doubt) -> None:
        self._waiting[where.line if isinstance(where, Place) else 0, doubt] = None

    def _sentence(self, where: Where, message: str) -> str:
        sentence = f"{self.name_of(where)}: {message}" if where else message
        return sentence[0].upper() + sentence[1:]


def _listed(places: Iterable[str]) -> str:
    named = [place for place in places if place]
    return f" ({some_of(named, 6)})" if named else ""
