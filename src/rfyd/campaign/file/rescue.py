"""An in-memory copy of each log that this process wrote to, in case a sync folder replaces or removes the file."""

import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from msgspec import msgpack

from rfyd.campaign.file import store
from rfyd.campaign.file.backups import Backups
from rfyd.campaign.file.integrity import SIGNS_OF_DAMAGE
from rfyd.campaign.story import derived
from rfyd.campaign.story.log import Log
from rfyd.campaign.story.pictures.pictures import Pictures, SpooledPictures, is_sound
from rfyd.campaign.story.records import CHECKED, Row, is_automatic
from rfyd.errors import Refusal, StorageError
from rfyd.names import plural
from rfyd.sqlite import connections

WATCHED = 16  # campaigns: those that this process wrote to last
_BATCH = 500
_STORY = slice(CHECKED + 1)  # a row without its request and reply, which double its size and serve only a retry

_decode_rows = msgpack.Decoder(list[Row]).decode
_lock = Lock()
_copies: dict[Path, "LogCopy"] = {}
_notices: dict[Path, str] = {}


class LogSnapshot(NamedTuple):
    """The log up to an acknowledged record: the first `batches` batches of a copy, which end in the row `last`."""

    copy: "LogCopy"
    batches: int
    last: Row | None

    @property
    def revision(self) -> int:
        return int(self.last[0]) if self.last else 0

    def is_start_of(self, log: Log) -> bool:
        return not self.last or [row[_STORY] for row in log.stored(self.revision - 1, 1)] == [self.last]

    def missing_from(self, log: Log) -> int:
        """How many of its records the log lacks. A merge elsewhere may have put them in other places."""
        held = set(log.ids())
        return sum(id not in held and not is_automatic(id) for _, id, *_ in self.rows())

    def rows(self) -> Iterator[Row]:
        for batch in self.copy.batches[: self.batches]:
            yield from _decode_rows(zlib.decompress(batch))


class LogCopy:
    """A packed copy of one campaign's log, from which the campaign can be rebuilt."""

    def __init__(self, meta: dict[str, str]) -> None:
        self.meta = meta
        self.batches: list[bytes] = []
        self.pictures: set[str] = set()
        self.not_backed_up = SpooledPictures()
        self.latest = LogSnapshot(self, 0, None)
        self.rescued: tuple[int, Path] | None = None


def watched() -> list[Path]:
    return list(_copies)


def snapshot_of(path: Path) -> LogSnapshot | None:
    """Take it before opening the file: then no write by another thread can make a sound file seem to lack it."""
    return copy.latest if (copy := _copies.get(path)) else None


def take_snapshot(path: Path, log: Log, backups: Backups) -> LogSnapshot:
    """Copy what is new, inside the writer's transaction. It counts once it is committed and given to `remember`."""
    copy = _copies.get(path)
    if not copy or not copy.latest.is_start_of(log):
        copy = LogCopy(log.meta())
    del copy.batches[copy.latest.batches :]  # from a write that failed to commit
    rows, last = log.stored(copy.latest.revision), copy.latest.last
    while batch := [row[_STORY] for row in islice(rows, _BATCH)]:
        copy.batches.append(zlib.compress(msgpack.encode(batch), 1))
        last = batch[-1]
    pictures = Pictures(log.connection)
    if new := set(pictures.hashes()) - copy.pictures:
        for picture in filter(None, map(pictures.get, new - backups.newest_pictures())):
            copy.not_backed_up.add(picture)
        copy.pictures |= new
    return LogSnapshot(copy, len(copy.batches), last)


def remember(path: Path, snapshot: LogSnapshot) -> None:
    with _lock:
        snapshot.copy.latest = snapshot
        _copies.pop(path, None)
        _copies[path] = snapshot.copy
        if len(_copies) > WATCHED:
            del _copies[next(iter(_copies))]


def moved(path: Path, target: Path | None) -> None:
    """The player renamed or deleted the campaign, so its absence from `path` is no loss."""
    with _lock:
        copy, unread = _copies.pop(path, None), _notices.pop(path, "")
        if target and copy:
            _copies[target] = copy
        if target and unread:
            _notices[target] = unread


def rescue(snapshot: LogSnapshot, backups: Backups) -> Path:
    """Rebuild the campaign among its backups, once for each revision."""

    def fill(log: Log) -> None:
        log.set_meta(snapshot.copy.meta)
        log.insert((*row, None, None) for row in snapshot.rows())
        derived.rebuild(log.connection)
        _rescue_pictures(snapshot.copy, backups, Pictures(log.connection))

    with _lock:
        done = snapshot.copy.rescued
        if not done or done[0] < snapshot.revision or not done[1].exists():
            done = snapshot.revision, backups.next_path("rescue")
            store.create(done[1], fill)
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


def report_loss(path: Path, snapshot: LogSnapshot, log: Log, backups: Backups) -> None:
    """The file opens, but has another log. Play goes on from it, once all that it lacks is safe elsewhere."""
    told = ""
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
        told = f'{loss} Play goes on from that copy. Yours is safe among the backups: rfyd restore "{rescued}"'
        if snapshot.copy.meta["origin"] == log.meta()["origin"]:
            told += f'\nTo bring it back in, use the library, or: rfyd merge "{path}" "{rescued}"'
    with _lock:
        if snapshot_of(path) is snapshot:  # or another thread has said so already
            del _copies[path]
            if told:
                _notices[path] = f"{_notices.get(path, '')}\n{told}".lstrip()


def notice(path: Path) -> str:
    return _notices.get(path, "")


def take_notice(path: Path) -> str:
    return _notices.pop(path, "")
