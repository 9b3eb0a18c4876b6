"""Erasing what the players took back from a campaign's own file, and from its backups."""

import sqlite3
from pathlib import Path

from rfyd.campaign.copies import from_archive
from rfyd.campaign.copies.withholding import pictures_in, standing_records
from rfyd.campaign.file import log_copy
from rfyd.campaign.file.backups import Backups
from rfyd.campaign.ledger import Ledger
from rfyd.campaign.story.log import Log
from rfyd.campaign.story.pictures import pictures
from rfyd.campaign.story.view import View
from rfyd.errors import Refusal, StorageError


def question(name: str) -> str:
    return (
        f"Erase for good all that was taken back in “{name}”? That is every undone move, and all words and pictures "
        "that were deleted or replaced. No undo or redo will bring them back. The story stays as it reads now.\n\n"
        "The backups hold them too, so one fresh backup replaces them all. "
        "Rescues, files that you saved elsewhere and other copies stay as they are."
    )


def report(name: str) -> str:
    return f"What was taken back in “{name}” is erased, and one fresh backup replaces the others."


def erase_withdrawn(ledger: Ledger) -> Path:
    """Gives the fresh backup. The old ones go last, so that a kill at any step leaves a campaign and a backup."""

    def fill(file: sqlite3.Connection, log: Log) -> None:
        view = View(file)
        records = list(standing_records(view, notes_to_self=True))
        kept = filter(None, map(view.pictures.get, sorted(pictures_in(records))))
        from_archive.fill(log, from_archive.Archive(ledger.path.name, ledger.name, view.log.meta(), records, kept))
        log.roll_own_dice()
        if log.state() != view.state:
            raise StorageError(f"Erasing would change the game in “{ledger.name}”, so nothing was erased.")

    with ledger.store.queued():
        ledger.meta()  # play that the file has lost is rescued first
        ledger.store.rewrite(fill)
        try:
            fresh = ledger.backups.make()
            with ledger.view() as view:
                held = set(view.pictures.hashes())
                ledger.memory.acknowledge(log_copy.take_snapshot(None, view.log, ledger.backups.newest_pictures))
            _remove_older(ledger.backups, fresh, held)
        except (Refusal, OSError) as error:
            raise StorageError(
                f"What was taken back is erased from “{ledger.name}”, but not yet from its backups. "
                f"Mend this and erase again: {error}"
            ) from error
    return fresh


def _remove_older(backups: Backups, fresh: Path, held: set[str]) -> None:
    """`held` are the hashes of the pictures that stay. A rescue holds its own."""
    for backup in backups.newest_first():
        if backup.path != fresh and backup.reason != "rescue":
            backup.path.unlink(missing_ok=True)
    for path in backups.folder.glob(f"*{pictures.SUFFIX}"):
        if path.stem not in held:
            path.unlink(missing_ok=True)
