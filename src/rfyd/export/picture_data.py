"""Putting pictures into an HTML file itself, one at a time, so that the file needs nothing else."""

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from secrets import token_hex

from rfyd.campaign.story.pictures.pictures import Pictures

_STEP = 3 * 2**18  # Base64 can be cut after any third byte


class PictureData:
    """A page is written with a short stand-in for each picture's address, and `filled_in` on its way out."""

    def __init__(self, pictures: Pictures) -> None:
        self._pictures, self._held = pictures, set(pictures.hashes())
        self._mark = token_hex(16)  # which no player's text can hold

    def address(self, hash: str) -> str | None:
        return f"{self._mark}{hash}" if hash in self._held else None

    def filled_in(self, texts: Iterable[str]) -> Iterator[str]:
        stand_in = re.compile(self._mark + "([0-9a-f]{64})")
        for text in texts:
            for at, part in enumerate(stand_in.split(text)):
                yield from self._data_address(part) if at % 2 else [part]

    def _data_address(self, hash: str) -> Iterator[str]:
        if picture := self._pictures.get(hash):
            yield f"data:{picture.type};base64,"
            for start in range(0, len(picture.data), _STEP):
                yield b64encode(picture.data[start : start + _STEP]).decode()
