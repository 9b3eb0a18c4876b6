"""Making a new campaign from a backup or a JSON export. It never overwrites."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from rfyd.campaign.copies import from_archive, json_archive
from rfyd.campaign.copies import salvage as salvaging
from rfyd.campaign.copies.from_archive import Archive
from rfyd.campaign.copies.lifted_json import LONGEST_PICTURE, MAX_TEXT
from rfyd.campaign.file import backups, creating, store
from rfyd.campaign.ledger import Ledger
from rfyd.campaign.library.file_names import file_name
from rfyd.campaign.library.folder import Library
from rfyd.campaign.story.pictures.pictures import MAX_PICTURES, SpooledPictures
from rfyd.campaign.story.records import new_id
from rfyd.errors import NotAllowed, Refusal, StorageError
from rfyd.files import expanded
from rfyd.names import plural, printable, shorten, some_of

MAX_BYTES = 2 * (MAX_PICTURES * LONGEST_PICTURE + MAX_TEXT)  # a full campaign at its largest: as JSON, in UTF-16
ZIP_START = b"PK\3\4"
NAMELESS = "Restored campaign"


def restore(source: Path, library: Library, name: str = "", *, paths: bool = False, called: str = "") -> Ledger:
    """Rebuild the campaign record by record, or refuse and create nothing.

    A `name` that is taken is refused; with none, an unused one is chosen. Only with `paths` may it be a path.
    `called` is the file's name as the player knows it, where `source` is a copy of an upload.
    """
    if name.strip():  # refused before the long work of reading
        _target(library, name, "", paths)
    return restore_archive(read_archive(source, library.home, called), library, name, paths=paths)


def restore_archive(archive: Archive, library: Library, name: str = "", *, paths: bool = False) -> Ledger:
    target = _target(library, name, archive.name, paths)
    creating.create(target.path, lambda log: from_archive.fill(log, _with_unused_id(archive, library)))
    return target


class Salvaged(NamedTuple):
    ledger: Ledger
    last: int
    missing: list[int]
    pictures_lost: int

    @property
    def line(self) -> str:
        gaps = f", but for {some_of(list(map(str, self.missing)))}" if self.missing else ""
        lost = f" It lacks {plural(self.pictures_lost, 'picture')}." if self.pictures_lost else ""
        advice = "Merging a backup into it brings back what that holds."
        return f"It holds the entries up to {self.last}{gaps}.{lost} {advice}"


def salvage(source: Path, library: Library, name: str = "", *, paths: bool = False, called: str = "") -> Salvaged:
    """A new campaign of everything that is sound in a damaged file, which is left as it is."""
    shown, path = shorten(called, 200) or str(source), expanded(source)
    with _reading(path, shown):
        if store.is_database(path):
            archive = salvaging.read_database(path, shown, _name_of(Path(called or source)))
        else:
            with path.open("rb") as file:
                archive = json_archive.read_sound_parts(file, shown)
    if not archive.records:
        raise StorageError(f"Nothing in {shown} can be read any more. Restore a backup instead.")
    target = _target(library, name, library.unused_name(_usable(archive.name), "salvaged"), paths)
    missing: list[int] = []
    creating.create(target.path, lambda log: missing.extend(salvaging.fill(log, _with_unused_id(archive, library))))
    return Salvaged(target, archive.records[-1].revision, missing, archive.pictures_lost)


def _target(library: Library, name: str, known_as: str, paths: bool) -> Ledger:
    if name.strip():
        return library.locate(name, new=True) if paths else library.vacant(name)
    return vacant_for(library, known_as)


def vacant_for(library: Library, known_as: str) -> Ledger:
    """The place for a campaign from elsewhere: under the name that it had there, or the nearest that is free."""
    return library.vacant(library.unused_name(_usable(known_as)))


def _with_unused_id(archive: Archive, library: Library) -> Archive:
    """Drafts and invitations go by a campaign's id, and must stay with the one that is here."""
    taken = library.holds_id(archive.meta.get("id", ""))
    return archive._replace(meta=archive.meta | {"id": new_id()}) if taken else archive


@contextmanager
def _reading(source: Path, shown: str) -> Iterator[None]:
    try:
        if source.is_char_device():
            raise NotAllowed(f"{shown} is a device. Give a file.")
        if source.stat().st_size > MAX_BYTES:
            raise NotAllowed(f"{shown} is too large: a campaign's file holds at most {MAX_BYTES:,} bytes.")
        yield
    except OSError as error:
        raise StorageError(f"Cannot read {shown}: {error.strerror}.") from error


def read_archive(source: Path, home: Path, called: str = "") -> Archive:
    """All that a JSON export, a backup or a campaign file holds, or a refusal that names the file."""
    shown = shorten(called, 200) or str(source)
    source = expanded(source)
    with _reading(source, shown):
        if not store.is_database(source):
            with source.open("rb") as file:
                if file.peek().startswith(ZIP_START):
                    raise NotAllowed(
                        f"{shown} is a zip file, and not one campaign. If it is a backup of a whole library, "
                        "restore it first. You can then merge any campaign that it adds."
                    )
                return json_archive.read(file, shown)
    try:
        with Ledger(source.stem, source, home).view() as view:
            name = _name_of(Path(called or source))
            return Archive(shown, name, view.log.meta(), list(view.log.records()), SpooledPictures(view.pictures))
    except StorageError as error:
        cause, shell = (text.replace(str(source), shown) for text in (error.cause, error.shell))
        raise StorageError(cause, shell=shell) from error


def _name_of(path: Path) -> str:
    """A campaign's file holds no name. A backup is named by its date, in a folder that is named for its campaign."""
    if path.suffix != backups.SUFFIX or not re.match(r"\d{4}-\d\d-\d\d-\d{6}", path.name):
        return printable(unquote(path.stem))
    folder = path.parent
    if folder.parent.name == ".elsewhere":
        return folder.name.rpartition("-")[0]
    return unquote(folder.name) if folder.parent.name == "backups" else ""


def _usable(name: str) -> str:
    try:
        file_name(name)
    except Refusal:
        return NAMELESS
    return name
