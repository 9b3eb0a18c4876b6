"""One sync, which stops at each request. The browser makes it, and Python is free for play until the reply comes."""

from collections.abc import Generator
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from types import coroutine
from typing import Any, Literal
from urllib.parse import urlsplit

from msgspec import Struct

from rfyd.syncing.library_sync import LibrarySync
from rfyd.syncing.places import Address, PlaceFailed
from rfyd.syncing.webdav import Reply, Request, WebDav
from rfyd.web.routes.sync import beside_its_field, now_syncs

NO_CORS = (
    "answers, but sends no CORS headers, and a browser needs them. Have the server allow this app's address. "
    "Nextcloud needs its WebAppPassword app for that."
)


class Job(Struct):
    kind: Literal["sync", "choose", "join"]
    address: Address = Address("")
    name: str = ""  # of the one campaign


@coroutine
def _carry(address: Address, request: Request) -> Generator[tuple[Address, Request], tuple[Reply, str], Reply]:
    reply, trouble = yield address, request
    host = urlsplit(address.location).netloc
    if trouble == "no-cors":
        raise PlaceFailed(f"{host} {NO_CORS}")
    if trouble:
        raise PlaceFailed(f"{host} cannot be reached just now.", wait=0)
    return reply


def library_sync(home: Path) -> LibrarySync:
    return LibrarySync(home, lambda address: nullcontext(WebDav(address, partial(_carry, address))))


async def _do(syncing: LibrarySync, job: Job) -> str:
    """What to tell the player."""
    if job.kind == "sync":
        await syncing.sync(patient=True)
        return ""
    with beside_its_field():
        if job.kind == "join":
            return " ".join(each.line for each in (await syncing.join(job.address, job.name)).campaigns)
        remark = await syncing.choose(job.address, only := syncing.library.find(job.name) if job.name else None)
    return f"{now_syncs(only)} {remark}".strip()


class Run:
    def __init__(self, home: Path, job: Job) -> None:
        self._work = _do(library_sync(home), job)
        self._heard: tuple[Reply, str] | None = None

    def hear(self, status: int, body: bytes, retry_after: str, trouble: str) -> None:
        """The reply to the last request, or the `trouble` for which there is none."""
        self._heard = Reply(status, body, retry_after), trouble

    def step(self) -> tuple[Address, Request] | dict[str, Any]:
        """The next request, or the outcome."""
        try:
            request: tuple[Address, Request] = self._work.send(self._heard)
        except StopIteration as done:
            return {"ok": True, "text": done.value}
        return request
