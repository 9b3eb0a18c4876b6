"""The shelf of random tables: browse, roll, edit and remove."""

from typing import Any

from msgspec import Struct
from starlette.responses import Response

from rfyd.campaign.library.table_dependents import what_would_break
from rfyd.dice import Dice
from rfyd.errors import NeedsAnswer
from rfyd.importing.corrections import warnings_about
from rfyd.names import plural, some_of
from rfyd.odds.oracle import table_odds
from rfyd.tables import own_format
from rfyd.tables.editing import Existing
from rfyd.tables.lookup import original_of
from rfyd.tables.model import MAX_BYTES, Table
from rfyd.tables.rolling import roll_table
from rfyd.web.request import WebRequest, route
from rfyd.web.views.odds import likeliest, unless_refused

LISTED = 300
ROWS_SHOWN = 500


class TableForm(Struct):
    key: str = ""
    text: str = ""
    seen: str = ""  # the table's version when its editor was opened
    existing: Existing | None = None
    sure: str = ""
    favourite: bool = False
    dice: list[str | int] | None = None


def tables_page(request: WebRequest) -> Response:
    shelf = request.server.shelf
    found = shelf.search(request.query("words"))
    wanted = unless_refused(shelf.find, request.query("table")) if request.query("table") else None
    table = wanted or (shelf.find(found[0].key) if found else None)
    listed, rows = request.number("listed", LISTED), request.number("rows", ROWS_SHOWN)
    return request.page(
        "tables.html",
        found=found[:listed],
        more=len(found) - listed,
        table=table,
        rows=rows,
        original=table and original_of(table),
        warnings=warnings_about(table, shelf) if table and not table.starter else [],
    )


def roll(request: WebRequest) -> dict[str, Any]:
    form, shelf = request.read(TableForm), request.server.shelf
    dice = Dice(faces=form.dice)
    rolled = roll_table(shelf.find(form.key), dice, shelf)
    dice.finish()
    return {"ok": True, "text": " ".join([f"{rolled.die} = {rolled.total}: {rolled.text}", *rolled.notes])}


def favour(request: WebRequest) -> dict[str, Any]:
    form = request.read(TableForm)
    table = request.server.shelf.set_favourite(form.key, form.favourite)
    text = f"{table.name} is {'' if table.favourite else 'no longer '}a favourite."
    return {"ok": True, "text": text, "view": {"table": table.key}}


def editor(request: WebRequest) -> Response:
    table = request.server.shelf.find(key) if (key := request.query("table")) else None
    return request.page("dialogs/table.html", table=table, text=table and own_format.write([table]))


def save(request: WebRequest) -> dict[str, Any]:
    form, shelf = request.read(TableForm), request.server.shelf
    table = shelf.save_markdown(form.text, form.key or None, form.seen, form.existing)
    text = " ".join([f"Saved {table.name}.", *warnings_about(table, shelf)[:5]])
    return {"ok": True, "text": text, "view": {"table": table.key}}


def remove(request: WebRequest) -> dict[str, Any]:
    """Removing the player's edit of a starter table restores the original."""
    form = request.read(TableForm)
    table = request.server.shelf.own(form.key)
    if original := original_of(table):
        _remove(request, form, [table], f"Restore the original “{original.name}”? Your changes to it will be gone.")
        return {"ok": True, "text": f"The original {original.name} is back.", "view": {"table": original.key}}
    _remove(request, form, [table], f"Remove “{table.name}”? Stories keep what was rolled on it.")
    return {"ok": True, "text": f"Removed {table.name}.", "view": {"table": ""}}


def remove_collection(request: WebRequest) -> dict[str, Any]:
    form = request.read(TableForm)
    tables = request.server.shelf.own_collection(form.key)
    names = some_of([f"“{table.name}”" for table in tables])
    _remove(request, form, tables, f"Remove {names}? Stories keep what was rolled on them.")
    return {"ok": True, "text": f"Removed {plural(len(tables), 'table')}.", "view": {"table": ""}}


def _remove(request: WebRequest, form: TableForm, tables: list[Table], question: str) -> None:
    if not form.sure:
        raise NeedsAnswer(" ".join([question, *what_would_break(request.server.library, tables)]), "sure")
    request.server.shelf.remove(*tables)


def odds_dialog(request: WebRequest) -> Response:
    table = request.server.shelf.find(request.query("table"))
    return request.page("dialogs/table-odds.html", table=table, results=likeliest(table_odds(table)))


ROUTES = [
    route("GET", "/tables", tables_page),
    route("POST", "/tables/roll", roll),
    route("POST", "/tables/favourite", favour),
    route("GET", "/tables/edit", editor),
    route("POST", "/tables/edit", save, limit=MAX_BYTES),
    route("POST", "/tables/remove", remove),
    route("POST", "/tables/remove-collection", remove_collection),
    route("GET", "/tables/odds", odds_dialog),
]
