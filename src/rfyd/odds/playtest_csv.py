"""The playtest record for a spreadsheet: one row for each conflict."""

import csv
import io
from collections.abc import Iterable, Iterator

from rfyd.engine import Event
from rfyd.names import one_line, printable
from rfyd.odds.playtest import conflicts

_HEADER = (
    "conflict,goal,party,rules,difficulty,danger,resources,pool,faces,expected_price,death_or_retreat_chance,"
    "chance_margin,price,paid,paid_by,outcome,deaths,died"
)


def write(events: Iterable[Event]) -> Iterator[str]:
    yield f"\ufeff{_HEADER}\n"  # without the mark, Excel does not read UTF-8
    for number, each in enumerate(conflicts(events), 1):
        rolled, odds, line = each.rolled, each.odds, io.StringIO()
        csv.writer(line, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerow(
            [
                number,
                _text(rolled.goal),
                _text(", ".join(rolled.party)),
                each.changes or "draft",
                rolled.difficulty,
                rolled.danger,
                len(rolled.resources),
                each.pool,
                f"[{' '.join(map(str, rolled.faces))}]",
                round(float(odds.mean), 6),
                round(float(odds.death.value), 6),
                odds.death.margin,
                each.price,
                each.paid.total(),
                _text(each.payers),
                each.outcome,
                len(each.deaths),
                _text(", ".join(each.deaths)),
            ]
        )
        yield line.getvalue()


def _text(words: str) -> str:
    """An apostrophe keeps a spreadsheet from reading a formula, a number or a date."""
    words = one_line(printable(words))
    return f"'{words}" if words and not words[0].isalpha() else words
