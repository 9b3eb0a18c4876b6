"""Real picture files for tests."""

import io
import random
import struct
import zlib

from PIL import Image


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def plain(colour, kind="PNG"):
    return saved(Image.new("RGB", (40, 30), colour), kind)


def noise(seed, side=400):
    """A PNG of about three bytes a pixel."""
    pixels = random.Random(seed).randbytes(3 * side * side)
    return saved(Image.frombytes("RGB", (side, side), pixels), "PNG", compress_level=0)


def vast_png(side=30_000):
    """A whole, black PNG that is small only as a file."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    packer, row = zlib.compressobj(1), bytes(1 + side // 8)
    rows = b"".join(packer.compress(row) for _ in range(side)) + packer.flush()
    header = struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")
