"""The web app as a browser runs it: no server, and a few words on where the campaigns live."""

from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, FileSystemBytecodeCache, PackageLoader
from markupsafe import Markup
from starlette.applications import Starlette
from starlette.responses import HTMLResponse

from rfyd.bestiary import store as bestiary_file
from rfyd.campaign.file import schema
from rfyd.campaign.library.folder import Library
from rfyd.errors import Refusal
from rfyd.pocket.saves import Saves, revisions_of
from rfyd.pocket.syncer import BrowserSyncer
from rfyd.syncing.places import MAX_FILE
from rfyd.tables import shelf_file
from rfyd.web import rendering
from rfyd.web.app import create_app
from rfyd.web.page_files import PageFiles
from rfyd.web.platform import Platform
from rfyd.web.request import WebRequest, route
from rfyd.web.server_state import ServerState

# A release that reads only older formats than the installed one is never offered as an update.
FORMATS = {"campaign": schema.FORMAT} | {
    each.called: len(each.steps) for each in (shelf_file.FORMAT, bestiary_file.FORMAT)
}

_templates = rendering.environment.overlay(
    loader=ChoiceLoader([PackageLoader("rfyd.pocket"), PackageLoader("rfyd.web")])
)


class Browser(Platform):
    networked = False
    reads_slowly = True

    def __init__(self, home: Path) -> None:
        self._library, self._saves = Library(home, quick_check=True), Saves(home)
        self.syncing = BrowserSyncer(home)

    def page_files(self, kind: str) -> PageFiles:
        """The build joins each page's files, and adds those of `page/`."""
        return PageFiles((f"pocket/{kind}.css",), f"pocket/{kind}.js")

    def syncer(self, home: Path) -> BrowserSyncer:
        return self.syncing

    def slot(self, name: str, **context: object) -> Markup:
        if campaign := context.get("campaign"):
            try:
                context["save"], context["changed"] = self._saves.last(self._library.find(str(campaign)))
            except Refusal:  # a damaged campaign, whose cover says so
                return Markup()
        return Markup(_templates.get_template(f"slots/{name}.html").render(context))

    def note_save(self, request: WebRequest) -> dict[str, Any]:
        self._saves.note(request.read(dict[str, int]))
        return {"ok": True}

    def library_revisions(self, _: WebRequest) -> dict[str, Any]:
        return revisions_of(self._library.ledgers())


def create_pocket_app(home: str) -> Starlette:
    browser = Browser(Path(home))
    app = create_app(ServerState(Library(Path(home)), platform=browser))
    app.router.routes += [
        route("GET", "/library/storage", lambda _: HTMLResponse(_templates.get_template("storage.html").render())),
        route("GET", "/campaigns/{name}/revisions", lambda request: revisions_of([request.ledger])),
        route("GET", "/library/revisions", browser.library_revisions),
        route("POST", "/campaigns/{name}/saved", browser.note_save),
        route("POST", "/library/saved", browser.note_save),
        route("GET", "/sync-runs/places", browser.syncing.places),
        route("POST", "/sync-runs/begin", browser.syncing.begin),
        route("POST", "/sync-runs/resume", browser.syncing.resume, limit=MAX_FILE),
        route("POST", "/sync-runs/fault", browser.syncing.note_fault),
    ]
    return app


def use_compiled_templates(folder: str) -> None:
    """Compiling a page's templates takes seconds on a phone, so the build does it."""
    rendering.environment.bytecode_cache = _templates.bytecode_cache = FileSystemBytecodeCache(folder)


def compile_templates() -> None:
    for name in _templates.list_templates():
        _templates.get_template(name)
