"""Leaving out where and when a picture was taken. It needs Pillow, which the pocket app lacks: import it late."""

from io import BytesIO
from typing import Any

from PIL import Image, ImageOps, ImageSequence, JpegImagePlugin

from rfyd.campaign.story.pictures.picture_checks import MAX_PIXELS, gif_blocks, unreadable
from rfyd.campaign.story.pictures.pictures import MAX_BYTES, Picture
from rfyd.errors import NotAllowed

SCALED_SIDE = 2400  # pixels, as in the web app
_NEEDED_TO_DRAW = ("transparency", "icc_profile", "duration")
_PNG_DRAWING = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"gAMA", b"cHRM", b"sRGB", b"pHYs", b"sBIT", b"bKGD")
_GIF_METADATA = (b"!\xfe", b"!\xff")  # comments, and the blocks of applications
_GIF_LOOP = b"!\xff\x0bNETSCAPE2.0"


def without_metadata(picture: Picture) -> bytes:
    """The picture, upright and in the same format. It keeps its size, unless it would then be too large to store."""
    if picture.type == "image/gif":  # it is never turned, so its frames can stay as they are
        blocks = gif_blocks(picture.data)
        return b"".join(b for b in blocks if not b.startswith(_GIF_METADATA) or b.startswith(_GIF_LOOP)) + b";"
    try:
        with Image.open(BytesIO(picture.data), formats=[kind := picture.type.removeprefix("image/").upper()]) as image:
            if kind == "PNG" and _is_bare_png(picture.data):
                image.load()
                return picture.data
            return _saved_afresh(image, kind, lossless=b"VP8L" in picture.data[:64])
    except (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError) as error:
        raise unreadable() from error


def _is_bare_png(data: bytes) -> bool:
    at = 8
    while data[at + 4 : at + 8] in _PNG_DRAWING:
        at += 12 + int.from_bytes(data[at : at + 4])
    return data[at + 4 : -4] == b"IEND"


def _saved_afresh(image: Image.Image, kind: str, *, lossless: bool) -> bytes:
    options: dict[str, Any] = {}
    if isinstance(image, JpegImagePlugin.JpegImageFile):  # any further frames are a camera's previews
        frames = [_bare(image)]
        options = {"qtables": image.quantization, "subsampling": JpegImagePlugin.get_sampling(image)}
    elif image.width * image.height * getattr(image, "n_frames", 1) > MAX_PIXELS:
        raise NotAllowed(f"That animation has over {MAX_PIXELS // 10**6} million pixels in all. Shorten it first.")
    else:
        frames = [_bare(frame) for frame in ImageSequence.Iterator(image)]
    if kind == "WEBP":
        options = {"quality": 90, "lossless": lossless}
    if len(frames) > 1:
        durations = [frame.info.get("duration", 100) for frame in frames]
        options |= {
            "save_all": True,
            "append_images": frames[1:],
            "duration": durations,
            "loop": image.info.get("loop", 0),
        }

    def saved() -> bytes:
        frames[0].save(file := BytesIO(), kind, icc_profile=frames[0].info.get("icc_profile"), **options)
        return file.getvalue()

    if len(data := saved()) <= MAX_BYTES:
        return data
    for frame in frames:
        frame.thumbnail((SCALED_SIDE, SCALED_SIDE))
    return saved()


def _bare(frame: Image.Image) -> Image.Image:
    upright = ImageOps.exif_transpose(frame)
    upright.info = {key: value for key, value in upright.info.items() if key in _NEEDED_TO_DRAW}
    return upright
