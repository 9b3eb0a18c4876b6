"""Refusing a new picture that is cut short or vast. Only its framing is read, so this is quick, and needs no Pillow."""

import re
import struct
from collections.abc import Callable, Iterator

from rfyd.campaign.story.pictures.pictures import Picture, new_picture
from rfyd.errors import NotAllowed, NotUnderstood

MAX_PIXELS = 80_000_000
LONGEST_SIDE = 20_000
_JPEG_MARKER = re.compile(rb"\xff[^\x00\xff]")
_JPEG_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_JPEG_SCAN = 0xDA


def checked_picture(data: bytes) -> Picture:
    picture = new_picture(data)
    try:
        width, height = _SIZES[picture.type](data)
    except (ValueError, IndexError, struct.error):
        raise unreadable() from None
    if not width or not height:
        raise unreadable()
    if width * height > MAX_PIXELS or max(width, height) > LONGEST_SIDE:
        raise NotAllowed(
            f"That picture is {width:,} × {height:,} pixels. A picture has at most {MAX_PIXELS // 10**6} million, "
            f"and {LONGEST_SIDE:,} on a side. Scale it down first."
        )
    return picture


def pixels_in(checked: Picture) -> int:
    width, height = _SIZES[checked.type](checked.data)
    return width * height


def unreadable() -> NotUnderstood:
    return NotUnderstood("That picture cannot be read. Its file may be damaged or cut short.")


def _png_size(data: bytes) -> tuple[int, int]:
    data.index(b"IEND", data.index(b"IDAT"))
    return struct.unpack_from(">II", data, 16)


def _jpeg_size(data: bytes) -> tuple[int, int]:
    at, width, height = 2, 0, 0
    while marker := _JPEG_MARKER.search(data, at):
        at = marker.end()
        if data[at - 1] == _JPEG_SCAN:
            data.index(b"\xff\xd9", at)  # the end of the picture
            return width, height
        if data[at - 1] in _JPEG_FRAMES and not width:
            height, width = struct.unpack_from(">HH", data, at + 3)
        at += struct.unpack_from(">H", data, at)[0]
    raise ValueError("no scan")


def _webp_size(data: bytes) -> tuple[int, int]:
    if not 22 <= struct.unpack_from("<I", data, 4)[0] <= len(data) - 8:
        raise ValueError("cut short")
    if data[12:16] == b"VP8X":
        return int.from_bytes(data[24:27], "little") + 1, int.from_bytes(data[27:30], "little") + 1
    if data[12:16] == b"VP8L":
        (bits,) = struct.unpack_from("<I", data, 21)
        return (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1
    width, height = struct.unpack_from("<HH", data, 26)
    return width & 0x3FFF, height & 0x3FFF


def gif_blocks(data: bytes) -> Iterator[bytes]:
    """The header, and then each extension and frame. A file that is cut short raises IndexError."""

    def palette(flags: int) -> int:
        return 6 << (flags & 7) if flags & 0x80 else 0

    at = 13 + palette(data[10])
    yield data[:at]
    while data[at : at + 1] in (b"!", b","):
        start = at
        at += 2 if data[at : at + 1] == b"!" else 11 + palette(data[at + 9])
        while data[at]:
            at += data[at] + 1
        at += 1
        yield data[start:at]


def _gif_size(data: bytes) -> tuple[int, int]:
    """A browser makes room for a frame that reaches past the stated size."""
    (width, height), has_frame = struct.unpack_from("<HH", data, 6), False
    for block in gif_blocks(data):
        if block.startswith(b","):
            left, top, across, down = struct.unpack_from("<4H", block, 1)
            width, height, has_frame = max(width, left + across), max(height, top + down), True
    return (width, height) if has_frame else (0, 0)


_SIZES: dict[str, Callable[[bytes], tuple[int, int]]] = {
    "image/png": _png_size,
    "image/jpeg": _jpeg_size,
    "image/webp": _webp_size,
    "image/gif": _gif_size,
}
