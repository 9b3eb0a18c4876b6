"""The dialog that imports tables: the preview, the player's corrections, and storing what they ticked."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct
from starlette.responses import Response

from rfyd.errors import NotAllowed, Refusal
from rfyd.importing import OPTIONS, FoundTable, NoTables, Preview, corrections, read_tables
from rfyd.importing.shelving import shelve, what_would_go
from rfyd.names import plural
from rfyd.tables import own_format
from rfyd.tables.editing import Existing
from rfyd.tables.model import MAX_BYTES, Table
from rfyd.web.held_uploads import UploadedTables
from rfyd.web.request import WebRequest, route
from rfyd.web.uploads import Decisions, by_content, short_hash, uploaded_files

LISTED = 150
ANSWERS: tuple[Existing, ...] = ("both", "replace")


class Split(Struct):
    text: str
    line: int | None = None  # where the second table starts. Without it, the table is split into columns


def upload(request: WebRequest) -> Response:
    """Reads pasted text, or some of the files. The last request of an upload is answered with the preview."""
    options, files, uploads = _options(request.query), uploaded_files(request), request.server.table_uploads
    try:
        if request.number("of") < 2:
            held = UploadedTables(whole=read_tables(files[0][1], files[0][0], options))
        else:
            held = uploads.get(request.query("upload")) if request.number("part") else UploadedTables()
            _add_files(held, files, options, last=not request.query("more"))
        uploads.put(request.query("upload"), held)
    except Refusal as refusal:
        return request.page("previews/refusal.html", refusal=refusal)
    return Response() if request.query("more") else preview(request)


def preview(request: WebRequest) -> Response:
    whole = _held(request, request.query("upload"))
    items = _items(whole)
    doubts_first = sorted(items.items(), key=lambda item: (item[1].ticked, not item[1].doubts))
    listed = request.number("listed", LISTED)
    return request.page(
        "previews/tables.html",
        read=whole,
        items=doubts_first[:listed],
        unlisted=[found for _, found in doubts_first[listed:]],
        about=short_hash(list(items)),
        replaces=what_would_go(request.server.shelf, [each.table for each in whole.found if each.ticked], whole.tables),
    )


def one_table(request: WebRequest) -> Response:
    whole = _held(request, request.query("upload"))
    if (found := _items(whole).get(item := request.query("item"))) is None:
        raise NotAllowed("That table is no longer in the preview.")
    return request.page("previews/table.html", id=item, table=found.table, text=own_format.write_tables([found.table]))


def split(request: WebRequest) -> dict[str, Any]:
    asked = request.read(Split)
    if asked.line is None:
        return {"ok": True, "text": corrections.split_into_columns(asked.text)}
    return {"ok": True, "text": corrections.split_at_line(asked.text, asked.line)}


def store(request: WebRequest) -> dict[str, Any]:
    form = Decisions(request.read(dict[str, Any]))
    if form.pasted:
        whole = read_tables(form.pasted, "", _options(form.text))
    elif form.text("upload"):
        whole = _held(request, form.text("upload"))
    else:
        raise NoTables("There is nothing to import yet. Paste a table, or choose a file and let it be read.")
    kept = {item: found for item, found in _items(whole).items() if form.keeps(item, found.ticked)}
    if not kept:
        raise NotAllowed("No table is ticked. Tick those that you want to keep.")
    tables = [table for item, found in kept.items() for table in _as_corrected(found.table, item, form)]
    added = shelve(request.server.shelf, tables, form.answer(*ANSWERS), whole.tables)
    left_out = [f"Left out {plural(len(whole.found) - len(kept), 'table')}."] * (len(kept) < len(whole.found))
    return {"ok": True, "text": " ".join(added.report(most=5) + left_out), "view": {"table": added.tables[0].key}}


def _options(given: Callable[[str], str]) -> dict[str, str]:
    return {option.name: given(option.name) for option in OPTIONS}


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


def _items(whole: Preview) -> dict[str, FoundTable]:
    return by_content(((each.table.name, each.table.die, each.table.rows), each) for each in whole.found)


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
    route("GET", "/tables/preview", preview),
    route("GET", "/tables/preview-item", one_table),
    route("POST", "/tables/split", split, limit=MAX_BYTES),
    route("POST", "/tables/import", store, limit=2 * MAX_BYTES),
]
