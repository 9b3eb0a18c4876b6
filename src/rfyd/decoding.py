"""Bytes to text."""

import re

from rfyd.errors import NotUnderstood
from rfyd.names import shorten

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# What Excel saves in western and central Europe, Russia and Japan. Given every encoding, chardet errs more often.
CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp932")
_LINE_END = re.compile("\r\r?\n|\r")


def encoding_of(data: bytes) -> str:
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=_UNICODE + CODE_PAGES)["encoding"]
    if encoding is None:
        raise NotUnderstood("This is not a text file: it holds control characters.")
    return encoding


def decode(data: bytes, encoding: str = "") -> str:
    """The text of a file in Unicode or one of `CODE_PAGES`, with LF line ends."""
    encoding = encoding or encoding_of(data)
    try:
        return _LINE_END.sub("\n", data.decode(encoding)).removeprefix("\ufeff")
    except (ValueError, LookupError) as error:
        raise NotUnderstood(f"This file is not {shorten(encoding)} text. Save it as UTF-8.") from error
