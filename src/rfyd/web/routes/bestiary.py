"""The bestiary, and the monsters that are proposed from stat blocks."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace
from starlette.responses import Response

from rfyd.bestiary import BestiaryEntry
from rfyd.bestiary.entry import checked
from rfyd.bestiary.store import Existing
from rfyd.errors import NotAllowed, NotUnderstood, Refusal
from rfyd.importing.limits import MAX_STAT_BLOCK_BYTES
from rfyd.names import fold
from rfyd.web.import_items import Item, identified
from rfyd.web.request import WebRequest, route
from rfyd.web.routes.library import NameForm
from rfyd.web.uploads import Decisions, uploaded_files

if TYPE_CHECKING:  # the readers of stat blocks are slow to load, so they wait for an upload
    from rfyd.importing.statblocks import Proposal, Proposals

LISTED = 200
ANSWERS: tuple[Existing, ...] = ("both", "replace", "skip")
NEW_ENTRY = BestiaryEntry("", "1d10", "1d6", 10)


def bestiary_page(request: WebRequest) -> Response:
    entries = request.server.bestiary.search(request.query("words"))
    return request.page("bestiary.html", entries=entries[:LISTED], more=len(entries) - LISTED)


def editor(request: WebRequest) -> Response:
    entry = request.server.bestiary.get(request.query("name"))
    return request.page("dialogs/bestiary-entry.html", entry=entry or NEW_ENTRY)


def keep(request: WebRequest) -> dict[str, Any]:
    form, bestiary = Decisions(request.read(dict[str, Any])), request.server.bestiary
    entry = _as_typed(replace(NEW_ENTRY, source=form.text("source")), form)
    if form.text("was"):
        entry = bestiary.update(form.text("was"), entry, form.text("seen"), form.answer(*ANSWERS))
        return {"ok": True, "text": f"Kept {entry.name}."}
    return {"ok": True, "text": bestiary.save([entry], form.answer(*ANSWERS)).summary}


def remove(request: WebRequest) -> dict[str, Any]:
    request.server.bestiary.remove(name := request.read(NameForm).name)
    return {"ok": True, "text": f"Removed {name}."}


def upload(request: WebRequest) -> Response:
    """Reads pasted text, or some of the files. Only a refusal is answered with anything."""
    from rfyd.importing.statblocks import propose, propose_together

    files, uploads = uploaded_files(request), request.server.monster_uploads
    try:
        earlier = uploads.get(request.query("upload")) if request.number("part") else []
        part = propose_together(files) if request.number("of", 1) > 1 else propose(files[0][1], files[0][0])
        uploads.put(request.query("upload"), [*earlier, part])
    except Refusal as refusal:
        return request.page("previews/refusal.html", refusal=refusal)
    return Response()


def review(request: WebRequest) -> Response:
    """The preview, with each monster as the player has corrected it so far."""
    form = Decisions(request.read(dict[str, Any]))
    parts = request.server.monster_uploads.get(request.query("upload"))
    entries, _ = request.server.bestiary.entries_or_fault()
    kept = {fold(entry.name): entry for entry in entries}
    doubts_first = sorted(_items(parts, form), key=lambda item: (not item.read.doubts, not item.read.warnings))
    shown, rest = form.listed(doubts_first, request.number("listed", LISTED))
    reviewed = [(item, *_reviewed(item, form)) for item in shown]
    return request.page(
        "previews/monsters.html",
        form=form,
        items=[(item, typed, doubts, kept.get(fold(typed.entry.name))) for item, typed, doubts in reviewed],
        unlisted=[fold(item.read.entry.name) not in kept and not item.read.doubts for item in rest],
        warnings=[warning for part in parts for warning in part.warnings],
        left_out=[line for part in parts for line in part.left_out],
        source=parts[0].source if len(parts) == 1 else None,
    )


def _reviewed(item: Item["Proposal"], form: Decisions) -> tuple["Proposal", list[str]]:
    typed, faults = item.read, []
    try:
        typed = replace(typed, entry=_as_typed(typed.entry, form, f"-{item.id}"))
        checked(typed.filled)
    except Refusal as refusal:
        faults = [str(refusal)]
    return typed, [*faults, *typed.doubts, *typed.warnings]


def keep_proposed(request: WebRequest) -> dict[str, Any]:
    """The ticked monsters, or the one whose own button was pressed, each as the player corrected it."""
    from rfyd.importing.statblocks import propose

    form, bestiary = Decisions(request.read(dict[str, Any])), request.server.bestiary
    if form.pasted:
        parts = [propose(form.pasted)]
    elif form.text("upload"):
        parts = request.server.monster_uploads.get(form.text("upload"))
    else:
        raise NotUnderstood("There is nothing to keep yet. Paste a stat block, or choose a file and let it be read.")
    known, only = {fold(entry.name) for entry in bestiary.search()}, form.text("only")
    entries = [
        _as_typed(replace(read.entry, source=form.text("source").strip() or read.entry.source), form, f"-{item}")
        for item, read in ((each.id, each.read) for each in _items(parts, form))
        if (item == only if only else form.keeps(item, fold(read.entry.name) not in known and not read.doubts))
    ]
    if not entries:
        raise NotAllowed("No monster is ticked. One that is doubtful, or whose name you have, starts unticked.")
    if lacking := next((entry for entry in entries if not (entry.hp and entry.damage)), None):
        raise NotUnderstood(f"{lacking.name} has no {'damage' if lacking.hp else 'HP'}. Open it and type one.")
    return {"ok": True, "text": bestiary.save(entries, form.answer(*ANSWERS)).summary}


def _items(parts: list["Proposals"], form: Decisions) -> Sequence[Item["Proposal"]]:
    monsters = (each for part in parts for each in part.monsters)
    return identified([Item(each, each.read, each.read.name, str(each.read)) for each in monsters], form.known)


def _as_typed(entry: BestiaryEntry, form: Decisions, suffix: str = "") -> BestiaryEntry:
    """The entry with whatever fields the form has for it."""
    typed = {key: form.text(key + suffix, str(getattr(entry, key))) for key in ("name", "hp", "damage", "dc", "notes")}
    if not (typed["dc"].strip().isdecimal() and len(typed["dc"]) < 9):
        raise NotUnderstood(f"The DC of {typed['name']} is a whole number, such as 15.")
    return BestiaryEntry(typed["name"], typed["hp"], typed["damage"], int(typed["dc"]), typed["notes"], entry.source)


ROUTES = [
    route("GET", "/bestiary", bestiary_page),
    route("GET", "/bestiary/edit", editor),
    route("POST", "/bestiary/edit", keep),
    route("POST", "/bestiary/remove", remove),
    route("GET", "/bestiary/import", lambda request: request.page("dialogs/stat-blocks.html")),
    route("POST", "/bestiary/preview", upload, limit=MAX_STAT_BLOCK_BYTES),
    route("POST", "/bestiary/review", review, limit=2 * MAX_STAT_BLOCK_BYTES),
    route("POST", "/bestiary/import", keep_proposed, limit=2 * MAX_STAT_BLOCK_BYTES),
]
