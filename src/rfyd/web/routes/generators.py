"""The dialog in which a campaign's generator gets a better list, and the files that it reads."""

from starlette.responses import Response

from rfyd.campaign.story.view import View
from rfyd.errors import Refusal
from rfyd.importing import read_tables
from rfyd.tables.sections import as_body
from rfyd.web.request import WebRequest
from rfyd.worlds.generator_lists import (
    MOST_USEFUL,
    cultures,
    examples,
    generator_list,
    generator_lists,
    source_of,
    worlds_with,
)

TABLES_SHOWN = 50


def world_dialog(request: WebRequest, view: View) -> dict[str, object]:
    return {"lists": generator_lists(request.ledger.shelf_in(view)), "unfolded": len(MOST_USEFUL)}


def generator_dialog(request: WebRequest, view: View) -> dict[str, object]:
    shelf = request.ledger.shelf_in(view)
    listed = generator_list(shelf, request.query("heading") or "NPC Name")
    return {
        "listed": listed,
        "stored": shelf.world.bodies.get(listed.heading, "").strip(),
        "fallback": source_of(listed.tables[1]) if listed.tables[1:] else "",
        "examples": examples(shelf, listed.table),
        "cultures": cultures(listed),
        "worlds": worlds_with(shelf, listed.heading),
    }


def preview_file(request: WebRequest) -> Response:
    """The tables in a file, each with a button that plays the move. It stores nothing."""
    file_name = request.query("file").replace("\\", "/").rpartition("/")[2]
    try:
        read = read_tables(request.body.read(), file_name)
    except Refusal as refusal:
        return request.page("previews/refusal.html", refusal=refusal)
    tables = [(each, as_body(each.table)) for each in read.found[:TABLES_SHOWN]]
    return request.page(
        "previews/generator-file.html", tables=tables, more=len(read.found) - len(tables), strays=read.strays
    )
