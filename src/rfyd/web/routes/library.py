"""The library of campaigns, and its bin."""

from contextlib import suppress
from typing import Any

from msgspec import Struct
from starlette.responses import RedirectResponse, Response

from rfyd.campaign.copies import erasing
from rfyd.campaign.file.errors import Damaged, Unreadable
from rfyd.campaign.ledger import Ledger
from rfyd.campaign.library.file_names import SUFFIX
from rfyd.campaign.library.folder import Library
from rfyd.campaign.library.stray_copies import SYNC_ADVICE, strays
from rfyd.campaign.state_json import summary_json
from rfyd.dice import Dice
from rfyd.engine import MAX_NAME
from rfyd.errors import NeedsAnswer, Refusal, StorageError
from rfyd.export.example import SEED as EXAMPLE_SEED
from rfyd.export.example import open_example
from rfyd.names import plural, printable
from rfyd.play import play
from rfyd.rules.ideas.random_moves import QuickStart
from rfyd.web.request import WebRequest, route
from rfyd.web.routes import sync
from rfyd.web.urls import campaign_url
from rfyd.worlds.shelf import WorldShelf

UNTITLED = "Untitled story"


class NameForm(Struct):
    name: str = ""


class SureForm(Struct):
    sure: str = ""


class EraseForm(Struct):
    slots: dict[str, str]  # each with the time that the page showed, so that nothing binned since goes unseen


def go_to(ledger: Ledger, opening: str = "") -> dict[str, Any]:
    return {"ok": True, "go": campaign_url(ledger.name) + opening}


def library_page(request: WebRequest) -> Response:
    if request.player.campaign:
        return RedirectResponse(campaign_url(request.player.campaign), 303)
    mark = sync.on_page(request)  # first, so that a campaign that comes while the page is drawn changes its stamp
    library = Library(request.server.library.home, quick_check=request.server.platform.reads_slowly)
    ledgers = library.ledgers()
    handles = request.server.campaigns.handles(ledgers)
    campaigns = [_cover(each) | {"handle": handle} for each, handle in zip(ledgers, handles, strict=True)]
    binned = [(slot, name, library.bin.binned_at(slot)) for slot, name in library.bin.names().items()]
    found = {"strays": strays(library), "sync_advice": SYNC_ADVICE, "lost": library.lost()}
    return request.page("library.html", campaigns=campaigns, binned=binned, sync=mark, **found)


def _cover(ledger: Ledger) -> dict[str, Any]:
    """A campaign that cannot be opened gets buttons in place of the commands that its refusal names."""
    if "error" not in (summary := summary_json(ledger)):
        return summary
    try:
        ledger.meta()  # this is more than a glance, and may mend what that stumbled on
    except Unreadable as error:
        backup = next((each for each in ledger.backups.newest_first() if each.revision >= 0), None)
        return {"name": ledger.name, "error": error.fault, "backup": backup, "damaged": isinstance(error, Damaged)}
    except Refusal as refusal:
        return {"name": ledger.name, "error": printable(refusal.cause)}
    return summary_json(ledger)


def start_in(request: WebRequest, world: str) -> dict[str, Any]:
    """A new campaign in this world, with a hero and an open scene."""
    library = request.server.library
    # A world's name is freer than a campaign's, which must not look like a path.
    title = world.replace("\\", "-").lstrip(". ").replace(".", " " if world.lower().endswith(SUFFIX) else ".")
    ledger = library.vacant(library.unused_name(title[:MAX_NAME] or UNTITLED))
    ledger.create()
    play(ledger, QuickStart(world), author=request.player.name)
    return go_to(ledger)


def quick_start(request: WebRequest) -> dict[str, Any]:
    return start_in(request, Dice().draw(WorldShelf(request.server.library.home).names()))


def new_dialog(request: WebRequest) -> Response:
    return request.page("dialogs/new-campaign.html", worlds=WorldShelf(request.server.library.home).names())


def new_campaign(request: WebRequest) -> dict[str, Any]:
    library = request.server.library
    ledger = library.vacant(request.read(NameForm).name.strip() or library.unused_name(UNTITLED))
    ledger.create()
    return go_to(ledger, "#guide")


def rename(request: WebRequest) -> dict[str, Any]:
    old = request.ledger
    new = request.server.library.rename(old.name, request.read(NameForm).name)
    return {"ok": True, "text": f"“{old.name}” is now “{new.name}”."}


def duplicate(request: WebRequest) -> dict[str, Any]:
    return {"ok": True, "text": f"Made a copy, “{request.server.library.duplicate(request.ledger.name).name}”."}


def erase_withdrawn(request: WebRequest) -> dict[str, Any]:
    ledger = request.ledger
    if request.read(SureForm).sure != "yes":
        raise NeedsAnswer(erasing.question(ledger.name), "sure")
    erasing.erase_withdrawn(ledger)
    return {"ok": True, "text": erasing.report(ledger.name)}


def delete(request: WebRequest) -> dict[str, Any]:
    ledger = request.ledger
    with suppress(StorageError):  # damaged invitations let nobody in
        request.server.invitations.revoke(ledger)
    request.server.library.delete(ledger.name)
    return {"ok": True, "text": f"“{ledger.name}” is in the bin, where you can take it back."}


def undelete(request: WebRequest) -> dict[str, Any]:
    ledger = request.server.library.undelete(request.http.path_params["slot"])
    return {"ok": True, "text": f"“{ledger.name}” is back in the library."}


def erase(request: WebRequest) -> dict[str, Any]:
    slots = request.read(EraseForm).slots
    for slot, binned_at in slots.items():
        request.server.library.bin.erase(slot, binned_at)
    return {"ok": True, "text": f"{plural(len(slots), 'campaign is', 'campaigns are')} erased."}


def example(request: WebRequest) -> dict[str, Any]:
    """The player's copy of the example, which is known by its seed, or else a fresh one."""
    for ledger in request.server.library.ledgers():
        with suppress(Refusal):
            if ledger.meta()["seed"] == str(EXAMPLE_SEED):
                return go_to(ledger)
    return go_to(open_example(request.server.library))


ROUTES = [
    route("GET", "/", library_page, "player"),
    route("GET", "/library/new", new_dialog),
    route("POST", "/library/new", new_campaign),
    route("POST", "/library/quick-start", quick_start),
    route("POST", "/library/example", example),
    route("POST", "/library/erase", erase),
    route("POST", "/library/bin/{slot}", undelete),
    route("GET", "/campaigns/{name}/manage", lambda request: request.page("dialogs/manage.html")),
    route("POST", "/campaigns/{name}/rename", rename),
    route("POST", "/campaigns/{name}/duplicate", duplicate),
    route("POST", "/campaigns/{name}/erase-withdrawn", erase_withdrawn),
    route("POST", "/campaigns/{name}/delete", delete),
]
