"""An in-memory copy of a log that this process wrote to, in case a sync folder replaces or removes the file."""

import zlib
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from msgspec import msgpack

from rfyd.campaign.story.log import Log
from rfyd.campaign.story.pictures.pictures import Pictures, SpooledPictures
from rfyd.campaign.story.records import CHECKED, Row, is_automatic

_BATCH = 500
_STORY = slice(CHECKED + 1)  # a row without its request and reply, which double its size and serve only a retry

_decode_rows = msgpack.Decoder(list[Row]).decode


class LogSnapshot(NamedTuple):
    """The log up to an acknowledged record: the first `batches` batches of a copy, which end in the row `last`."""

    copy: "LogCopy"
    batches: int
    last: Row | None

    @property
    def revision(self) -> int:
        return int(self.last[0]) if self.last else 0

    def is_start_of(self, log: Log) -> bool:
        if self.copy.meta.get("dice") != log.one("SELECT value FROM meta WHERE key = 'dice'"):
            return False  # a merge or an erasure has rewritten earlier rows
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
        self.rescue_lock = Lock()


def take_snapshot(copy: LogCopy | None, log: Log, backed_up: Callable[[], set[str]]) -> LogSnapshot:
    """Copy what is new, inside the writer's transaction. It counts once it is committed and acknowledged.

    `backed_up` gives the hashes of the pictures that need no copy.
    """
    if not copy or not copy.latest.is_start_of(log) or copy.meta != log.meta():
        copy = LogCopy(log.meta())
    del copy.batches[copy.latest.batches :]  # from a write that failed to commit
    rows, last = log.stored(copy.latest.revision), copy.latest.last
    while batch := [row[_STORY] for row in islice(rows, _BATCH)]:
        copy.batches.append(zlib.compress(msgpack.encode(batch), 1))
        last = batch[-1]
    pictures = Pictures(log.connection)
    if new := set(pictures.hashes()) - copy.pictures:
        for picture in filter(None, map(pictures.get, new - backed_up())):
            copy.not_backed_up.add(picture)
        copy.pictures |= new
    return LogSnapshot(copy, len(copy.batches), last)
