"""The one way to move a campaign: its file, its journal, its backups and what this process remembers of it."""

from contextlib import suppress
from pathlib import Path

from rfyd import files
from rfyd.campaign.file import errors, memory
from rfyd.campaign.file.repair import journal_of
from rfyd.errors import StorageError


def move(
    source: Path, target: Path, backups: Path, new_backups: Path, *, same_name: bool = False, in_play: bool = True
) -> None:
    """A journal left by a crash goes with its file, which is not whole without it.

    A campaign that is no longer `in_play` will need no rescue, so the copy of its log is dropped.
    """
    try:
        files.make_folder(target.parent)
        if same_name and target.exists() and target.samefile(source):  # a file system that ignores letter case
            # Some of those take a change of case for no change. After a crash, the name between is a campaign too.
            files.move_to_vacant(source, between := target.with_stem(f"{target.stem}~"))
            files.move_to_vacant(between, target)
        else:
            files.move_to_vacant(source, target)
        if in_play:
            memory.of(source).carry_to(target)
        else:
            memory.of(source).forget_log()
        if journal_of(source).exists():
            journal_of(source).replace(journal_of(target))
        for backup in list(backups.glob("*")):
            files.make_folder(new_backups)
            backup.replace(new_backups / backup.name)
    except OSError as error:
        if isinstance(error, FileExistsError) and source.exists() and target.exists():
            raise errors.taken(target) from None
        raise StorageError(f"Could not move {error.filename or source}: {error.strerror}.") from error
    with suppress(OSError):
        backups.rmdir()
