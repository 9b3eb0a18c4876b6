"""Puts together a table that runs over several columns or pages."""

from rfyd.importing.assembly.dice import is_standard, totals
from rfyd.importing.assembly.die_inference import infer
from rfyd.importing.assembly.raw_tables import RawTable
from rfyd.importing.parsing.spans import follows
from rfyd.importing.report import ImportReport
from rfyd.names import shorten


def joined(raws: list[RawTable], report: ImportReport) -> list[RawTable]:
    whole: list[RawTable] = []
    for last, raw in zip([None, *raws], raws, strict=False):
        if last and _continues(whole[-1], last, raw):
            if raw.title not in ("", whole[-1].title):
                report.notice(raw.where, f"the numbers above “{shorten(raw.title)}” go on below it, in one table.")
            whole[-1].rows += raw.rows
            whole[-1].headings += raw.headings
            whole[-1].aliases += raw.aliases
            whole[-1].other_lines += raw.other_lines
        else:
            whole.append(raw)
    return whole


def _continues(first: RawTable, last: RawTable, raw: RawTable) -> bool:
    if raw.kind != "numbered" or first.kind != "numbered" or raw.variant or raw.die not in ("", first.die):
        return False
    before, after = last.spans(), raw.spans()
    if not before or not after:
        return False
    if last.where.line == raw.where.line:  # side by side: one table, unless a number comes twice
        if {span.low for span in before} & {span.low for span in after}:
            return False
        return follows(before[-1], after[0]) or follows(before[0], after[0]) or last.labels == raw.labels
    complete = first.die and before[-1].high in totals(first.die)[-1:]
    if complete or not follows(before[-1], after[0]) or after[0].low == 1:
        return False
    titled = raw.title not in ("", first.title)
    return not (titled and after[0].low <= 6 and is_standard(die := infer(after)) and die[0] != "1")
