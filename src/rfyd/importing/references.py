"""Follows each reference to the tables of the same import, once all of them have been read."""

import re

from msgspec.structs import replace

from rfyd.importing.assembly.results import LINK_PREFIX
from rfyd.importing.preview import Doubt, FoundTable
from rfyd.names import fold, shorten, some_of
from rfyd.tables import starter
from rfyd.tables.placeholders import MARK, column_alias, reference, references_in


def with_references_checked(found: list[FoundTable]) -> list[FoundTable]:
    """A note's link rolls if it leads to a table here, and is plain words if not. A roll on no table is a doubt."""
    read = [replace(each.unchecked, file=each.file) if each.unchecked else each for each in found]
    index = _Index(read)
    return [index.checked(each) if any("[[" in row.text for row in each.table.rows) else each for each in read]


class _Index:
    def __init__(self, found: list[FoundTable]) -> None:
        self.named: set[str] = set()
        self.linkable: set[tuple[str, str]] = set()  # a file, or "" for any, and what a link from it may name
        for each in found:
            table, parts = each.table, each.table.key.split("/")
            for name in (table.name, *table.aliases, *("/".join(parts[at:]) for at in range(len(parts)))):
                self.named.add(fold(name))
            if each.ticked:
                self.linkable |= {(each.file, fold(table.name)), *(("", fold(alias)) for alias in table.aliases)}

    def checked(self, found: FoundTable) -> FoundTable:
        def link(mark: re.Match[str]) -> str:
            if not mark[1].startswith(LINK_PREFIX):
                return mark[0]
            name = mark[1].removeprefix(LINK_PREFIX)
            names = (fold(name), fold(column_alias(name, 1)))
            rolls = any((file, each) in self.linkable for file in ("", found.file) for each in names)
            return reference(name, mark[2] or "") if rolls else mark[2] or name

        rows = tuple(replace(row, text=MARK.sub(link, row.text)) for row in found.table.rows)
        names = list(dict.fromkeys(name for row in rows for name in references_in(row.text)))
        missing = some_of([f"“{shorten(name)}”" for name in names if self.is_missing(name)], 6)
        lack = "which this import lacks. Until you have such a table, its name is shown"
        doubts = [Doubt(f"“{found.table.name}” rolls on {missing}, {lack}.", changes_roll=False)] if missing else []
        return replace(found, table=replace(found.table, rows=rows), doubts=(*found.doubts, *doubts), unchecked=found)

    def is_missing(self, name: str) -> bool:
        return not (fold(name) in self.named or fold(column_alias(name, 1)) in self.named or starter.named(name))
