"""The replies to recent writes, by request id, so that a write that is sent again does not act again.

A move's reply is stored with the move, in its campaign. These are for every other write, such as Duplicate.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from weakref import WeakValueDictionary

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response

from rfyd.errors import NotUnderstood, StorageError
from rfyd.files import make_folder, write_whole

HEADER = "Request-Id"
KEPT = 100
_ID = re.compile(r"[\w-]{16,200}", re.ASCII)  # too long to guess, since whoever has it can read the reply


class Receipt(msgspec.Struct):
    path: str
    reply: str  # as JSON
    cookie: str = ""

    def response(self) -> Response:
        headers = {"Set-Cookie": self.cookie} if self.cookie else {}
        return Response(self.reply, media_type="application/json", headers=headers)


class Receipts:
    """They are kept on disk too, because a reply is most often lost when the server stops."""

    def __init__(self, home: Path) -> None:
        self._path = home / "web" / "receipts.json"
        self._kept: dict[str, Receipt] = {}
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        with suppress(OSError, msgspec.DecodeError):
            self._kept = msgspec.json.decode(self._path.read_bytes(), type=dict[str, Receipt])

    def get(self, request_id: str) -> Receipt | None:
        return self._kept.get(request_id)

    async def once(self, request_id: str, path: str, write: Callable[[], Awaitable[Response]]) -> Response:
        """The reply of `write`, which runs only if this id has not been served. A refusal leaves no receipt."""
        if not _ID.fullmatch(request_id):
            raise NotUnderstood(f"A {HEADER} is 16 to 200 letters, digits and dashes.")
        async with self._locks.setdefault(request_id, asyncio.Lock()):  # a repeat may overtake the first
            if (first := self.get(request_id)) and first.path == path:
                return first.response()
            response = await write()
            if response.status_code == 200 and response.media_type == "application/json":
                receipt = Receipt(path, bytes(response.body).decode(), response.headers.get("Set-Cookie", ""))
                self._kept = dict([*self._kept.items(), (request_id, receipt)][-KEPT:])
                await run_in_threadpool(self._save)
            return response

    def _save(self) -> None:
        with suppress(OSError, StorageError):  # the write itself has succeeded
            make_folder(self._path.parent)
            write_whole(self._path, msgspec.json.encode(self._kept), private=True)
