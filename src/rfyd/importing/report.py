"""Gathers what the player should know while one file is read, and holds the options that they gave."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

from rfyd.errors import NotUnderstood
from rfyd.importing.account import account_for
from rfyd.importing.limits import limit, too_big
from rfyd.importing.parsing.blocks import GridLine, TextLine
from rfyd.importing.preview import Choice, Doubt, FoundTable, Preview, capped
from rfyd.importing.source import Source, Why
from rfyd.names import some_of
from rfyd.tables.model import MAX_BYTES, MAX_ROWS, Table

MAX_DOUBTS = 20  # of each kind, for one table
MAX_LEFT_OUT = 1_000


class NoTables(NotUnderstood):
    """The file is sound, but holds no table. A folder's import passes over it."""

    def __init__(self, cause: str, preview: Preview | None = None) -> None:
        super().__init__(cause)
        self.preview = preview  # in which the player can still point at one


class Place(NamedTuple):
    line: int
    column: int = 0


Where: TypeAlias = Place | str  # a string is a place in words, such as “result 3 of Gems”


class ImportReport:
    """A doubt waits here until the table that it is about takes it."""

    def __init__(self, options: Mapping[str, str]) -> None:
        self.sheet = ""  # the one being read, in a workbook
        self.source = Source()
        self.options = dict(options)
        self.is_sure = False  # the player has pointed at this table, so only its odds can be in doubt
        self._waiting: dict[tuple[int, Doubt], None] = {}
        self._notices: dict[str, None] = {}
        self._whys: dict[tuple[str, int], Why] = {}
        self._choices: dict[tuple[str, str, tuple[str, ...], str], dict[str, tuple[str, int]]] = {}
        self._rows = self._characters = 0

    def option(self, name: str) -> str:
        return self.options.get(name, "")

    def name_of(self, where: Where) -> str:
        return where if isinstance(where, str) else self.source.name_of(self.sheet, where.line, column=where.column)

    def list_lines(self, lines: Iterable[TextLine | GridLine], why: Why | None = None) -> None:
        """A parser lists all that the file holds. Whatever no table takes is then reported."""
        self.source.add(self.sheet, lines, why)

    def notice(self, where: Where, message: str) -> None:
        self._notices[self.sentence(where, message)] = None

    def leave_out(self, where: Place, why: str, *, expected: bool = False) -> None:
        """Gives the reason, in case no table takes all of this line."""
        self._whys[self.sheet, where.line] = Why(why, expected)

    def doubt(self, where: Where, message: str, *, changes_roll: bool = True) -> None:
        self._wait(where, Doubt(self.sentence(where, message), changes_roll))

    def choose(self, option: str, chosen: str, others: tuple[str, ...], message: str, where: Where = "") -> str:
        """The option's value if the player gave one. Otherwise `chosen`, which the preview will show."""
        if given := self.option(option):
            return given
        line = where.line if isinstance(where, Place) else -1
        self._choices.setdefault((option, chosen, others, message), {})[self.name_of(where)] = self.sheet, line
        return chosen

    def drop_choices(self, sheet: str, lines: range) -> None:
        """These lines are about to be read anew."""
        for key, places in self._choices.items():
            self._choices[key] = {name: at for name, at in places.items() if at[0] != sheet or at[1] not in lines}

    def guess(
        self, option: str, chosen: str, others: tuple[str, ...], message: str, where: Where, changes_roll: bool = True
    ) -> str:
        """A choice that is unsure enough to be a doubt about its table."""
        if not self.option(option) and not (self.is_sure and chosen not in ("weights", "upper", "lower")):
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
        return FoundTable(table, tuple(shown), sheet=self.sheet)

    def preview(self, found: list[FoundTable]) -> Preview:
        choices = [
            Choice(option, chosen, others, f"{message}{_listed(places)}.")
            for (option, chosen, others, message), places in self._choices.items()
            if places
        ]
        for (sheet, number), why in self._whys.items():
            if line := self.source.sheets.get(sheet, {}).get(number):
                line.why = why
        told = sorted(account_for(self.source, found), key=lambda each: each[1])
        left_out, strays = [text for text, _ in told], [text for text, expected in told if not expected]
        notices = capped(list(self._notices))
        return Preview(found, capped(left_out, MAX_LEFT_OUT), notices, choices, capped(strays), self.source)

    def _wait(self, where: Where, doubt: Doubt) -> None:
        self._waiting[where.line if isinstance(where, Place) else 0, doubt] = None

    def sentence(self, where: Where, message: str) -> str:
        sentence = f"{self.name_of(where)}: {message}" if where else message
        return sentence[0].upper() + sentence[1:]


def _listed(places: Iterable[str]) -> str:
    named = [place for place in places if place]
    return f" ({some_of(named, 6)})" if named else ""
