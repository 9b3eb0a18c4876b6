"""Backups, restoring and merging: every way in which a copy of a campaign or of the library comes and goes."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path
from typing import Any

from msgspec import Struct
from starlette.responses import Response

from rfyd import scratch
from rfyd.campaign.copies.from_archive import Archive
from rfyd.campaign.copies.merging import merge
from rfyd.campaign.file.backups import Backup
from rfyd.campaign.ledger import Ledger
from rfyd.campaign.library.library_backup import back_up_library, is_library_backup, restore_library
from rfyd.campaign.library.restoring import MAX_BYTES, read_archive, restore, salvage
from rfyd.errors import NotAllowed, NotUnderstood, StorageError
from rfyd.web.downloads import attachment
from rfyd.web.request import WebRequest, route
from rfyd.web.routes.library import NameForm, go_to


class SourceForm(Struct):
    """A file in the library to merge: a `backup` of the campaign, or another campaign that is a `copy` of it."""

    backup: str = ""
    copy: str = ""


@contextmanager
def _uploaded(request: WebRequest) -> Iterator[tuple[Path, str]]:
    """The upload as a file, and its name as the player knows it."""
    try:
        with scratch.folder() as folder:
            path = Path(folder, "Restored")
            with path.open("wb") as file:
                shutil.copyfileobj(request.body, file)
            request.body.truncate(0)  # frees its room on the disk
            yield path, request.query("file") or path.name
    except OSError as error:
        raise StorageError(f"Could not take the upload: {error.strerror}.") from error


def _backup_called(ledger: Ledger, file_name: str) -> Backup:
    for backup in ledger.backups.newest_first():
        if backup.path.name == file_name:
            return backup
    raise NotAllowed("That backup is no longer kept.")


def back_up(request: WebRequest) -> dict[str, Any]:
    path = request.ledger.backups.make()
    return {"ok": True, "text": f"Backed up to {path}" if request.server.platform.networked else "Backed up."}


def back_up_everything(request: WebRequest) -> Response:
    with scratch.folder() as folder:
        path = Path(folder, f"rfyd-library-{date.today()}.zip")
        summary = back_up_library(request.server.library, path)
        with path.open("rb") as file:
            chunks = iter(lambda: file.read(2**20), b"")
            remark = " ".join([f"It holds {summary.counted}.", *summary.left_out])
            return attachment(chunks, path.name, "application/zip", remark=remark)


def restore_backup(request: WebRequest) -> dict[str, Any]:
    ledger, library = request.ledger, request.server.library
    backup = _backup_called(ledger, request.read(NameForm).name)
    name = library.unused_name(ledger.name, f"{backup.made:%Y-%m-%d}")
    return {"ok": True, "text": f"Restored as a copy, “{restore(backup.path, library, name).name}”."}


def salvage_campaign(request: WebRequest) -> dict[str, Any]:
    saved = salvage(request.ledger.path, request.server.library, called=request.ledger.path.name)
    return {"ok": True, "text": f"Made “{saved.ledger.name}”. {saved.line}"}


def bring_back(request: WebRequest) -> dict[str, Any]:
    ledger = request.server.library.bring_back(request.read(NameForm).name)
    return {"ok": True, "text": f"“{ledger.name}” is back in the library."}


def bin_lost(request: WebRequest) -> dict[str, Any]:
    library = request.server.library
    library.delete(name := library.bring_back(request.read(NameForm).name).name)
    return {"ok": True, "text": f"“{name}” is in the bin, where you can take it back."}


def preview_upload(request: WebRequest) -> Response:
    """What the file is, and what can be done with it."""
    from rfyd.importing.file_kinds import readings_of  # its readers are slow to load

    with _uploaded(request) as (path, called):
        try:
            if not is_library_backup(path):
                with suppress(NotUnderstood):  # it is no campaign
                    return _preview_campaign(request, read_archive(path, request.server.library.home, called))
        except StorageError as fault:
            # The only shell command that mends a file is the one that salvages it, which is a button here.
            return request.page("previews/copy.html", fault=fault.cause, may_salvage=bool(fault.shell))
        return request.page("previews/file.html", readings=readings_of(path, called))


def _preview_campaign(request: WebRequest, archive: Archive) -> Response:
    """For a campaign that is here already, what merging it would do."""
    here = request.server.library.copies_of(archive.meta)
    if "name" in request.http.path_params:
        with request.ledger.view() as view:
            if view.log.meta()["origin"] == archive.meta["origin"]:
                here.insert(0, request.ledger)
    # The `same` campaign takes the file's play. Its `kin`, a duplicate or its original, does so only by second choice.
    same = next((each for each in here if each.id == archive.meta["id"]), None)
    kin = here[0] if here and here[0] is not same else None
    kin_preview, same_preview = (each and (each, merge(each, archive, preview=True)) for each in (kin, same))
    return request.page("previews/copy.html", archive=archive, same=same_preview, kin=kin_preview)


def restore_upload(request: WebRequest) -> dict[str, Any]:
    library = request.server.library
    with _uploaded(request) as (path, called):
        if is_library_backup(path):
            summary = restore_library(path, library, called)
            return summary.as_json(f"Restored {summary.counted}.")
        return {"ok": True, "text": f"“{restore(path, library, called=called).name}” is in your library."}


def salvage_upload(request: WebRequest) -> dict[str, Any]:
    with _uploaded(request) as (path, called):
        saved = salvage(path, request.server.library, called=called)
    return {"ok": True, "text": f"Made “{saved.ledger.name}”. {saved.line}"}


def merge_upload(request: WebRequest) -> dict[str, Any]:
    with _uploaded(request) as (path, called):
        return _merged(request, read_archive(path, request.server.library.home, called))


def _merged(request: WebRequest, archive: Archive) -> dict[str, Any]:
    outcome = merge(request.ledger, archive)
    return outcome.as_json() | {"text": outcome.headline} | (go_to(request.ledger) if outcome.changes_anything else {})


def _source(request: WebRequest, form: SourceForm) -> Archive:
    library = request.server.library
    if form.backup:
        return read_archive(_backup_called(request.ledger, form.backup).path, library.home, "That backup")
    if (copy := library.find(form.copy)).path == request.ledger.path:
        raise NotAllowed("A campaign cannot be merged with itself.")
    return read_archive(copy.path, library.home, copy.path.name)


def bring_in_dialog(request: WebRequest) -> Response:
    form = SourceForm(request.query("backup"), request.query("copy"))
    outcome = merge(request.ledger, _source(request, form), preview=True)
    return request.page("dialogs/bring-in.html", source=form, outcome=outcome)


def bring_in(request: WebRequest) -> dict[str, Any]:
    """A second copy in the library goes to the bin afterwards, since the campaign then holds all of it."""
    archive = _source(request, form := request.read(SourceForm))
    reply = _merged(request, archive)
    if form.copy:
        request.server.library.delete(form.copy)
        reply["text"] += f" “{form.copy}” is in the bin."
    return reply


def keep_apart(request: WebRequest) -> dict[str, Any]:
    return {"ok": True, "text": f"“{request.ledger.take_new_id().name}” is now a campaign of its own."}


ROUTES = [
    route("GET", "/library/backup", back_up_everything),
    route("GET", "/library/open", lambda request: request.page("dialogs/open-file.html")),
    route("POST", "/library/restore", restore_upload, limit=MAX_BYTES),
    route("POST", "/library/preview", preview_upload, limit=MAX_BYTES),
    route("POST", "/library/salvage", salvage_upload, limit=MAX_BYTES),
    route("POST", "/library/lost/bring-back", bring_back),
    route("POST", "/library/lost/bin", bin_lost),
    route("POST", "/campaigns/{name}/backups", back_up),
    route("POST", "/campaigns/{name}/restore", restore_backup),
    route("POST", "/campaigns/{name}/salvage", salvage_campaign),
    route("GET", "/campaigns/{name}/files", lambda request: request.page("dialogs/files.html")),
    route("GET", "/campaigns/{name}/open", lambda request: request.page("dialogs/open-file.html")),
    route("GET", "/campaigns/{name}/bring-in", bring_in_dialog),
    route("POST", "/campaigns/{name}/bring-in", bring_in),
    route("POST", "/campaigns/{name}/merge", merge_upload, limit=MAX_BYTES),
    route("POST", "/campaigns/{name}/merge/preview", preview_upload, limit=MAX_BYTES),
    route("POST", "/campaigns/{name}/keep-apart", keep_apart),
]
