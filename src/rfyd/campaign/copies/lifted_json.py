"""Reading a JSON file whose pictures would not fit in memory."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from secrets import token_hex
from typing import IO

from msgspec import Raw

from rfyd.campaign.story.pictures import pictures
from rfyd.errors import NotAllowed
from rfyd.scratch import CHUNK, Spool

LONGEST_PICTURE = 4 * (pictures.MAX_BYTES // 3 + 1)  # as Base64
MAX_TEXT = 1_000_000_000  # all but the pictures, which is about two million entries
_OPENING = re.compile(rb'"data"\s*:\s*"')
_CLOSING = re.compile(rb'["\n]')  # a damaged line harms no other
_OVERLAP = 200  # bytes of a chunk that are searched again, since an opening may lie across its end


def utf8_chunks(file: IO[bytes]) -> Iterator[bytes]:
    start = file.read(CHUNK)
    chunks = chain([start], iter(partial(file.read, CHUNK), b""))
    # PowerShell's > writes UTF-16.
    return map(str.encode, codecs.iterdecode(chunks, json.detect_encoding(start), "replace"))


class LiftedJson:
    """`text` is the file with each string under the key `data` lifted out to disk, and a short mark in its place.

    It parses as the file would, and `whole` gives any part of it as it was.
    """

    def __init__(self, chunks: Iterable[bytes], called: str) -> None:
        self._spool, self._mark = Spool(), token_hex(16).encode()
        self._marks = re.compile(self._mark + rb"(\d+)-(\d+);")
        self.text = bytearray()
        for piece in self._lifted(iter(chunks)):
            self.text += piece
            if len(self.text) > MAX_TEXT:
                raise NotAllowed(f"{called} is too large: it has over {MAX_TEXT:,} bytes, not counting pictures.")

    def whole(self, part: bytes | Raw) -> bytes | Raw:
        if not self._marks.search(part):
            return part
        return self._marks.sub(lambda found: self._spool.read(range(int(found[1]), int(found[2]))), part)

    def _lifted(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        rest = b""
        for chunk in chunks:
            rest, done = rest + chunk, 0
            while opening := _OPENING.search(rest, done):
                yield rest[done : opening.end()]
                start, done = self._spool.size, opening.end()
                while not (closing := _CLOSING.search(rest, done)):
                    kept = rest[done:].rstrip(b"\\")
                    if (
                        self._spool.size - start < 2 * LONGEST_PICTURE
                    ):  # a longer one is no picture, and fails its checksum
                        self._spool.add(kept)
                    if not (more := next(chunks, b"")):
                        return
                    rest, done = rest[done + len(kept) :][-CHUNK:] + more, 0
                kept = rest[done : closing.start()].rstrip(b"\\")  # a backslash stays with the quote that it escapes
                yield b"%s%d-%d;" % (self._mark, start, self._spool.add(kept).stop)
                done += len(kept)
            end = max(done, len(rest) - _OVERLAP)
            yield rest[done:end]
            rest = rest[end:]
        yield rest
