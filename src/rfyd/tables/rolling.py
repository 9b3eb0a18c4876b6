"""Rolls on a table, and follows the dice, references and “roll twice” in the result."""

import re
from collections.abc import Callable
from itertools import count, takewhile

from msgspec import Struct

from rfyd.dice import Dice, Expression, Face, Roll, roll
from rfyd.errors import Ambiguous, NotAllowed
from rfyd.names import shorten
from rfyd.tables import slots
from rfyd.tables.model import Row, Table
from rfyd.tables.placeholders import (
    MARK,
    REROLL,
    THIS_TABLE,
    Reference,
    column_alias,
    dice_in,
    label_of,
    reference_in,
    rolls_again,
    times_to_roll,
)
from rfyd.tables.shelf import Shelf

MAX_DEPTH = 20
MAX_ROLLS = 200
MAX_DICE = 2_000
MAX_LENGTH = 20_000


class TableRoll(Struct, frozen=True):
    """`total` and `faces` are those of the first roll. `notes` say where following the result had to stop."""

    table: str
    die: str
    total: int
    faces: tuple[Face, ...]
    text: str
    notes: tuple[str, ...] = ()


def roll_table(table: Table, dice: Dice, shelf: Shelf, fill: Callable[[str], str] = slots.filled) -> TableRoll:
    """Dice are used in reading order: the table's own, then whatever its result holds, left to right.

    `fill` is given the result with its slots still in it.
    """
    roller = _Roller(dice, shelf)
    first = roller.roll_on(table)
    text = roller.result(table, first.total, ())
    if len(text) > MAX_LENGTH or roller.length > MAX_LENGTH:
        text = text[: MAX_LENGTH - 1] + "…"
        roller.note(f"The result was cut at {MAX_LENGTH:,} characters.")
    return TableRoll(table.name, table.die, first.total, first.faces, fill(text), tuple(roller.notes))


def can_roll(name: str, by: Table, shelf: Shelf) -> bool:
    """Whether a reference in `by` to this name leads to a table."""
    try:
        return bool(tables_named(name, by, shelf))
    except Ambiguous:
        return False


def tables_named(name: str, by: Table, shelf: Shelf) -> list[Table]:
    """One table, or the columns of one that was split. Empty if there is none."""
    if table := by if name == THIS_TABLE else shelf.referred(name, by):
        return [table]
    columns = (shelf.referred(column_alias(name, number), by) for number in count(1))
    return [table for table in takewhile(bool, columns) if table]


Trail = tuple[tuple[Table, Row], ...]


class _Roller:
    def __init__(self, dice: Dice, shelf: Shelf) -> None:
        self.dice, self.shelf = dice, shelf
        self.notes: list[str] = []
        self.referred: dict[tuple[str, str], list[Table]] = {}
        self.rolls = self.thrown = self.length = 0

    def note(self, note: str) -> None:
        if note not in self.notes and len(self.notes) < 10:
            self.notes.append(note)

    def roll(self, die: str | Expression, purpose: str) -> Roll:
        rolled = roll(die, self.dice, purpose)
        self.thrown += len(rolled.faces)
        return rolled

    def roll_on(self, table: Table, purpose: str = "") -> Roll:
        rolled = self.roll(table.die, purpose or f"the {table.name} table")
        while _texts_at(table, rolled.total) == (REROLL,) and self.may_roll():
            rolled = self.roll(table.die, f"another roll on the {table.name} table")
        return rolled

    def may_roll(self) -> bool:
        self.rolls += 1
        if self.rolls >= MAX_ROLLS or self.thrown >= MAX_DICE:
            self.note(f"Stopped: one result can cause at most {MAX_ROLLS} rolls, or {MAX_DICE:,} dice.")
            return False
        return self.length <= MAX_LENGTH

    def result(self, table: Table, total: int, trail: Trail) -> str:
        rows = _rows_at(table, total)
        if not rows:
            self.note(f"{table.name} has no row for {total}.")
            return f"(no row for {total})"
        texts = []
        for row in rows:
            if self.length > MAX_LENGTH:
                break
            texts.append(self.follow(table, row, trail))
        return "; ".join(text for text in texts if text)

    def follow(self, table: Table, row: Row, trail: Trail) -> str:
        self.length += len(MARK.sub("", row.text[: MAX_LENGTH * 2])) + 2
        if (MARK.search(row.text) or times_to_roll(row.text)) and any(
            (each.key, each.name, seen) == (table.key, table.name, row) for each, seen in trail
        ):
            path = " → ".join(shorten(each.name, 40) for each, _ in (*trail, (table, row)))
            self.note(f"Stopped a cycle of references: {path}.")
            return MARK.sub(label_of, row.text[: MAX_LENGTH * 2])
        trail = (*trail, (table, row))
        text = MARK.sub(lambda mark: self.mark(mark, table, trail), row.text[: MAX_LENGTH * 2])
        again = [each for _ in range(times_to_roll(row.text)) if (each := self.again(table, trail))]
        return f"{text.rstrip('.:')}: {'; '.join(again)}" if again else text

    def again(self, table: Table, trail: Trail) -> str:
        """One more result. As books have it, a second “roll twice” is rolled again."""
        while self.may_roll():
            total = self.roll_on(table, f"another roll on the {table.name} table").total
            if not any(map(rolls_again, _texts_at(table, total))):
                return self.result(table, total, trail)
        return ""

    def mark(self, mark: re.Match[str], table: Table, trail: Trail) -> str:
        if slots.SLOT.fullmatch(mark[0]):
            return mark[0]
        if not self.may_roll():
            return label_of(mark)
        try:
            if expression := dice_in(mark[1]):
                return str(self.total_of(expression, table))
            if len(trail) > MAX_DEPTH:
                self.note(f"Stopped: references go at most {MAX_DEPTH} deep.")
                return label_of(mark)
            reference = reference_in(mark[1])
            others = self.tables(reference.name, label_of(mark), table)
            return "; ".join(self.results(reference, others, trail) or ["nothing"]) if others else label_of(mark)
        except NotAllowed as refusal:
            self.note(str(refusal))
            return label_of(mark)

    def total_of(self, expression: Expression, table: Table) -> int:
        return self.roll(expression, f"the {expression} in a result of {table.name}").total

    def results(self, reference: Reference, columns: list[Table], trail: Trail) -> list[str]:
        """What a reference gives. Of a split table that is a whole row, or one cell if its name ends in `/xy`."""
        wanted = self.total_of(reference.times, trail[-1][0]) if reference.times else 1
        longest = max(columns, key=lambda column: len(column.rows))
        if reference.different:
            wanted = min(wanted, len({row.text for row in longest.rows if row.span and not rolls_again(row.text)}))
        results: list[str] = []
        seen = set()
        while len(results) < wanted and (not reference.times or self.may_roll()):
            table, shown = longest, columns
            if len(columns) > 1 and reference.name.endswith("/xy"):
                table = columns[self.roll(f"1d{len(columns)}", f"the column of {reference.name}").total - 1]
                shown = [table]
            total = self.roll_on(table).total
            texts = _texts_at(table, total)
            if reference.different and (texts in seen or any(map(rolls_again, texts))):
                continue
            seen.add(texts)
            cells = [self.result(each, total, trail) for each in shown if each is table or _rows_at(each, total)]
            results.append(" — ".join(filter(None, cells)))
        return results

    def tables(self, name: str, label: str, by: Table) -> list[Table]:
        if (by.key, name) not in self.referred:
            self.referred[by.key, name] = []
            try:
                self.referred[by.key, name] = tables_named(name, by, self.shelf)
            except Ambiguous as refusal:
                self.note(str(refusal))
            else:
                if not self.referred[by.key, name]:
                    self.note(f"You have no table “{shorten(label)}”, so it was not rolled.")
        return self.referred[by.key, name]


def _texts_at(table: Table, total: int) -> tuple[str, ...]:
    return tuple(row.text for row in _rows_at(table, total))


def _rows_at(table: Table, total: int) -> list[Row]:
    return [row for row in table.rows if row.min is not None and row.max is not None and row.min <= total <= row.max]
