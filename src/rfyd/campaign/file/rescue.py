"""Rebuilding a campaign from this process's copy of its log, after a sync folder replaced or removed the file."""

from contextlib import closing, suppress
from pathlib import Path

from rfyd.campaign.file import creating
from rfyd.campaign.file.backups import Backups
from rfyd.campaign.file.integrity import SIGNS_OF_DAMAGE
from rfyd.campaign.file.log_copy import LogCopy, LogSnapshot
from rfyd.campaign.file.memory import FileMemory, Notice
from rfyd.campaign.story import derived
from rfyd.campaign.story.log import Log
from rfyd.campaign.story.pictures.pictures import Pictures, is_sound
from rfyd.errors import Refusal, StorageError
from rfyd.names import plural
from rfyd.sqlite import connections


def rescue(snapshot: LogSnapshot, backups: Backups) -> Path:
    """Rebuild the campaign among its backups, once for each revision."""

    def fill(log: Log) -> None:
        log.set_meta(snapshot.copy.meta)
        log.insert((*row, None, None, None) for row in snapshot.rows())
        derived.rebuild(log.connection)
        _rescue_pictures(snapshot.copy, backups, Pictures(log.connection))

    with snapshot.copy.rescue_lock:
        done = snapshot.copy.rescued
        if not done or done[0] < snapshot.revision or not done[1].exists():
            done = snapshot.revision, backups.next_path("rescue")
            creating.create(done[1], fill)
            snapshot.copy.rescued = done
        return done[1]


def _rescue_pictures(copy: LogCopy, backups: Backups, rescued: Pictures) -> None:
    rescued.add_all(filter(is_sound, copy.not_backed_up))
    for backup in backups.newest_first():
        for hash in copy.pictures.difference(rescued.hashes()):
            picture = None
            with suppress(Refusal, *SIGNS_OF_DAMAGE), closing(connections.peek(backup.path)) as connection:
                picture = Pictures(connection).get(hash)
            if picture and is_sound(picture):
                rescued.add_all([picture])


def report_loss(memory: FileMemory, snapshot: LogSnapshot, log: Log, backups: Backups) -> None:
    """The file opens, but has another log. Play goes on from it, once all that it lacks is safe elsewhere."""
    path, told = memory.path, Notice()
    if lost := snapshot.missing_from(log):
        loss = (
            f"{path.name} was replaced, perhaps by a sync folder, "
            f"with a copy that lacks {plural(lost, 'move')} played here."
        )
        try:
            rescued = rescue(snapshot, backups)
        except Refusal as refusal:
            raise StorageError(
                f"{loss} Only this program still holds that play, so keep it open, mend this and try again: {refusal}"
            ) from refusal
        safe = f"{loss} Play goes on from that copy. Yours is safe among the backups"
        told = Notice(f'{safe}: rfyd restore "{rescued}"', f"{safe}.")
        if snapshot.copy.meta["origin"] == log.meta()["origin"]:
            merge = "To bring it back in, use the library"
            told = told.followed_by(Notice(f'{merge}, or: rfyd merge "{path}" "{rescued}"', f"{merge}."))
    memory.give_up(snapshot, told)
