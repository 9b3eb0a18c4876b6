"""The dialog that imports tables: the preview, the player's corrections, and storing what they ticked."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from starlette.responses import Response

from rfyd.errors import NotAllowed, Refusal
from rfyd.importing import OPTIONS, FoundTable, NoTables, Preview, corrections, read_tables
from rfyd.importing.assembly.coverage import faults
from rfyd.importing.preview import Doubt
from rfyd.importing.shelving import shelve, what_would_go
from rfyd.names import plural
from rfyd.tables import own_format
from rfyd.tables.editing import Existing
from rfyd.tables.model import MAX_BYTES, Table
from rfyd.web.held_uploads import UploadedTables
from rfyd.web.import_items import Item, identified
from rfyd.web.request import WebRequest, route
from rfyd.web.uploads import Decisions, uploaded_files

LISTED = 150
ANSWERS: tuple[Existing, ...] = ("both", "replace")


class Reviewed(NamedTuple):
    """A table that was read, and what the player's corrections make of it."""

    item: Item[FoundTable]
    tables: list[Table]  # none while the correction cannot be read
    doubts: Sequence[Doubt]
    ticked: bool

    @property
    def text(self) -> str:
        return own_format.write_tables([self.item.read.table])


def upload(request: WebRequest) -> Response:
    """Reads pasted text, or some of the files. Only a refusal is answered with anything."""
    options, files, uploads = _options(request.query), uploaded_files(request), request.server.table_uploads
    try:
        if request.number("of") < 2:
            held = _read_one(files[0][1], files[0][0], options)
        else:
            held = uploads.get(request.query("upload")) if request.number("part") else UploadedTables()
            _add_files(held, files, options, last=not request.query("more"))
        uploads.put(request.query("upload"), held)
    except Refusal as refusal:
        return request.page("previews/refusal.html", refusal=refusal)
    return Response()


def review(request: WebRequest) -> Response:
    """The preview, with each table as the player has corrected it so far."""
    form, whole = Decisions(request.read(dict[str, Any])), _held(request, request.query("upload"))
    items = _items(whole, form)
    doubts_first = sorted(items, key=lambda item: (item.read.ticked, not item.read.doubts))
    shown, rest = form.listed(doubts_first, request.number("listed", LISTED))
    reviewed = {item.id: _reviewed(item, form) for item in items}
    kept = [table for each in reviewed.values() if each.ticked for table in each.tables]
    return request.page(
        "previews/tables.html",
        read=whole,
        held=request.server.table_uploads.get(request.query("upload")),
        form=form,
        items=[reviewed[item.id] for item in shown],
        unlisted=[item.read for item in rest],
        replaces=what_would_go(request.server.shelf, kept, whole.tables),
    )


def store(request: WebRequest) -> dict[str, Any]:
    form = Decisions(request.read(dict[str, Any]))
    if form.pasted:
        whole = read_tables(form.pasted, "", _options(form.text))
    elif form.text("upload"):
        whole = _held(request, form.text("upload"))
    else:
        raise NoTables("There is nothing to import yet. Paste a table, or choose a file and let it be read.")
    kept = {item.id: item.read for item in _items(whole, form) if form.keeps(item.id, item.read.ticked)}
    if not whole.found:
        raise NoTables("No table was found, so there is nothing to import yet.")
    if not kept:
        raise NotAllowed("No table is ticked. Tick those that you want to keep.")
    tables = [table for item, found in kept.items() for table in _as_corrected(found.table, item, form)]
    added = shelve(request.server.shelf, tables, form.answer(*ANSWERS), whole.tables)
    left_out = [f"Left out {plural(len(whole.found) - len(kept), 'table')}."] if len(kept) < len(whole.found) else []
    return {"ok": True, "text": " ".join(added.report(most=5) + left_out), "view": {"table": added.tables[0].key}}


def _options(given: Callable[[str], str]) -> dict[str, str]:
    return {option.name: given(option.name) for option in OPTIONS}


def _read_one(data: bytes, name: str, options: dict[str, str]) -> UploadedTables:
    try:
        return UploadedTables(whole=read_tables(data, name, options), point=options["point"])
    except NoTables as none:
        if not none.preview:
            raise
        return UploadedTables(whole=none.preview, point=options["point"], why_none=none.cause)


def _add_files(held: UploadedTables, files: list[tuple[str, bytes]], options: dict[str, str], *, last: bool) -> None:
    """Each file is read as it comes, and all are joined at the end, when references between them can be followed."""
    from rfyd.importing.many_files import read_together

    if options["name"].strip():
        raise NotAllowed("A name fits one table. Leave it out for several files.")
    readers = [(name, _read_once(data, name, options)) for name, data in files]
    held.files += readers
    whole = read_together(held.files if last else readers, "these files")
    if last:
        held.files, held.whole = [], whole


def _read_once(data: bytes, name: str, options: dict[str, str]) -> Callable[[], Preview]:
    outcome: list[Preview | Refusal] = []

    def read() -> Preview:
        if not outcome:
            try:
                outcome.append(read_tables(data, name, options))
            except Refusal as refusal:
                outcome.append(refusal)
        if isinstance(outcome[0], Refusal):
            raise outcome[0]
        return outcome[0]

    return read


def _held(request: WebRequest, upload: str) -> Preview:
    if whole := request.server.table_uploads.get(upload).whole:
        return whole
    raise NotAllowed("These files are still being read.")


def _items(whole: Preview, form: Decisions) -> Sequence[Item[FoundTable]]:
    items = []
    for found in whole.found:
        name, die, rows = found.table.name, found.table.die, found.table.rows
        items.append(Item(found, (name, die, rows), name, rows, " ".join(row.text for row in rows[:4])))
    return identified(items, form.known)


def _reviewed(item: Item[FoundTable], form: Decisions) -> Reviewed:
    read, choice = item.read.table, form.choice(item)
    ticked = item.read.ticked if choice is None else choice
    try:
        tables = _as_corrected(read, item.id, form)
    except Refusal as refusal:
        return Reviewed(item, [], [Doubt(str(refusal), changes_roll=True)], ticked)
    if [(each.die, each.rows) for each in tables] == [(read.die, read.rows)]:
        return Reviewed(item, tables, item.read.doubts, ticked)
    return Reviewed(
        item, tables, [Doubt(fault, changes_roll=True) for each in tables for fault in faults(each)], ticked
    )


def _as_corrected(table: Table, item: str, form: Decisions) -> list[Table]:
    text = form.text(f"text-{item}").replace("\r\n", "\n")
    first, *others = (
        corrections.corrected(table, text) if text and text != own_format.write_tables([table]) else [table]
    )
    name = form.text(f"name-{item}", table.name)
    return [first if name == table.name else corrections.renamed(first, name), *others]


ROUTES = [
    route("GET", "/tables/import", lambda request: request.page("dialogs/import.html", options=OPTIONS)),
    route("POST", "/tables/preview", upload, limit=MAX_BYTES),
    route("POST", "/tables/review", review, limit=2 * MAX_BYTES),
    route("POST", "/tables/import", store, limit=2 * MAX_BYTES),
]
