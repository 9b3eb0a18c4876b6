"""Sending a file for the browser to save."""

from collections.abc import Iterator
from urllib.parse import quote

from starlette.responses import Response, StreamingResponse

from rfyd.names import shorten
from rfyd.scratch import spooled

# A book or a sheet carries its own styles, and may do nothing else.
_PAGE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; frame-ancestors 'none'"


def attachment(content: Iterator[bytes], name: str, kind: str, *, inline: bool = False, remark: str = "") -> Response:
    """A file to save. The page adds the `remark` when it says that the file is saved."""
    headers = {
        "Content-Disposition": f"{'inline' if inline else 'attachment'}; filename*=UTF-8''{quote(name, safe='')}",
        "Content-Security-Policy": _PAGE_POLICY,
        "Rfyd-Remark": quote(shorten(remark, 600), errors="replace"),
    }
    return StreamingResponse(spooled(content), media_type=kind, headers=headers)
