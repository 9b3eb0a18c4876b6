"""Several files read as one: a folder, or an upload."""

from collections.abc import Callable, Iterable
from pathlib import PurePath

from msgspec.structs import replace

from rfyd.errors import NotAllowed, Refusal
from rfyd.importing.preview import Preview, Progress
from rfyd.importing.readers.solo_toolkit import with_notes_linked
from rfyd.importing.recognition import FORMATS, never_holds_tables
from rfyd.importing.references import with_references_checked
from rfyd.importing.report import NoTables
from rfyd.tables.model import MAX_ROWS

MAX_ROWS_TOGETHER = 10 * MAX_ROWS


def read_together(
    files: Iterable[tuple[str, Callable[[], Preview] | None]], called: str, progress: Progress | None = None
) -> Preview:
    """Each file comes with its reader, or None if it is no regular file."""
    files = list(files)
    whole, rows = Preview([], [], [], [], []), 0
    for done, (name, read) in enumerate(files):
        if progress:
            progress(done, len(files))
        preview = _read_one(name, read)
        whole.found.extend(replace(each, file=name) for each in preview.found)
        whole.left_out.extend(f"{name}: {each}" for each in preview.left_out)
        whole.strays.extend(f"{name}: {each}" for each in preview.strays)
        whole.notices.extend(f"{name}: {each}" for each in preview.notices)
        whole.choices.extend(replace(choice, message=f"{name}: {choice.message}") for choice in preview.choices)
        rows += sum(len(table.rows) for table in preview.tables)
        if rows > MAX_ROWS_TOGETHER:
            raise NotAllowed(f"One import holds at most {MAX_ROWS_TOGETHER:,} rows. Import {called} in parts.")
    if progress:
        progress(len(files), len(files))
    return replace(whole, found=with_references_checked(with_notes_linked(whole.found)))


def _read_one(name: str, read: Callable[[], Preview] | None) -> Preview:
    """A broken file stops the import if its name promises tables. Any other file is only left out."""
    try:
        if read is None or never_holds_tables(name):
            raise NoTables("rfyd reads no tables from this kind of file.")
        return read()
    except Refusal as refusal:
        if PurePath(name).suffix.lower() in FORMATS and not isinstance(refusal, NoTables):
            raise type(refusal)(f"{name}: {refusal}") from refusal
        reasons = [f"left out. {refusal}"]
        return Preview([], reasons, [], [], reasons)
