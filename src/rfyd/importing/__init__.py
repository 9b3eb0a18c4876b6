"""Reads the tables that players already own. Nothing here stores anything, and nothing in a file is evaluated."""

from collections.abc import Mapping
from pathlib import PurePath

from msgspec.structs import replace

from rfyd.errors import NotAllowed
from rfyd.importing.limits import too_big
from rfyd.importing.options import OPTIONS, Option, checked
from rfyd.importing.preview import Choice, Doubt, FoundTable, Preview, Progress
from rfyd.importing.report import ImportReport, NoTables
from rfyd.names import fold, printable, shorten
from rfyd.tables.model import MAX_BYTES, tidy_name, with_keys

__all__ = ["OPTIONS", "Choice", "Doubt", "FoundTable", "NoTables", "Option", "Preview", "Progress", "read_tables"]


def read_tables(data: bytes, file_name: str = "", options: Mapping[str, str] | None = None) -> Preview:
    """The tables in a file, ready for `shelving.shelve`, with what the player should know of how they were read.

    `file_name` is never opened. It is a full path for a file on this machine, the bare name of an upload, or empty
    for pasted text. `options` are named in `OPTIONS`.
    """
    # The readers are slow to load, and a start of the app needs none of them.
    from rfyd.importing.layout.text_lines import row_start
    from rfyd.importing.parsing.spans import read_spans
    from rfyd.importing.pointing import as_pointed
    from rfyd.importing.recognition import tables_in
    from rfyd.importing.references import with_references_checked

    if len(data) > MAX_BYTES:
        raise too_big()
    report = ImportReport(checked(options or {}))
    origin = printable(file_name)
    path = PurePath(origin)
    try:
        found = tables_in(data, path, report)
        found = as_pointed(found, report, path.stem) if report.option("point") else found
        preview = report.preview(found)
    finally:
        read_spans.cache_clear()
        row_start.cache_clear()
    if not found:
        raise NoTables(f"Found no table. {_why_none(preview)}", preview)
    if only := report.option("only"):
        found = [each for each in found if fold(only) in fold(each.table.name)]
        if not found:
            raise NoTables(f"No table here has “{shorten(only)}” in its name.")
    if (name := tidy_name(report.option("name"))) and len(found) > 1:
        raise NotAllowed(f"A name fits one table, and there are {len(found)}. Name their collection instead.")
    collection = tidy_name(report.option("collection") or found[0].table.collection or path.stem) or "Pasted"
    tables = [
        replace(
            table,
            name=name or table.name,
            source=shorten(printable(report.option("source") or table.source or path.name), 500),
            licence=shorten(printable(report.option("licence") or table.licence), 500),
            # A part of a file is added like pasted text, so that it removes none of the file's other tables.
            origin="" if only else origin,
            filed=bool(report.option("collection")),
        )
        for table in (each.table for each in found)
    ]
    found = [replace(each, table=table) for each, table in zip(found, with_keys(tables, collection), strict=True)]
    return replace(preview, found=with_references_checked(found))


def _why_none(preview: Preview) -> str:
    if any(choice.option == "lists" and "all" in choice.others for choice in preview.choices):
        return "Nothing says that its lists or grids are rolled on. To read them anyway, set lists to all."
    return " ".join([*preview.left_out[:1], "A table needs rows such as “1-3 Rain”, or one entry on each line."])
