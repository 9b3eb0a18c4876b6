"""A WebDAV server as a place. Whoever carries the requests adds the password, and follows no redirect."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

from rfyd.syncing.places import ROOT, Address, PlaceFailed

BUSY_SECONDS, LONGEST_WAIT = 60, 3600
_SIZES = b'<?xml version="1.0" encoding="utf-8"?><propfind xmlns="DAV:"><prop><getcontentlength/></prop></propfind>'


class Request(NamedTuple):
    method: str
    url: str
    headers: dict[str, str]
    body: bytes = b""


class Reply(NamedTuple):
    status: int
    body: bytes = b""
    retry_after: str = ""


Carrier = Callable[[Request], Awaitable[Reply]]  # it raises `PlaceFailed` if it gets no reply


class WebDav:
    def __init__(self, address: Address, carry: Carrier) -> None:
        self._address, self._carry = address, carry
        self._host = urlsplit(address.location).netloc

    async def list(self, folder: str) -> dict[str, int]:
        url, headers = self._url(f"{folder}/".lstrip("/")), {"Depth": "1", "Content-Type": "application/xml"}
        reply = await self._ask(Request("PROPFIND", url, headers, _SIZES), 207, 404)
        try:
            listed = ElementTree.fromstring(reply.body) if reply.status == 207 else ElementTree.Element("none")
            sizes = {
                _path(each.findtext("{DAV:}href", "")): int(each.findtext(".//{DAV:}getcontentlength") or 0)
                for each in listed.iter("{DAV:}response")
            }
        except (ElementTree.ParseError, ValueError) as error:
            raise PlaceFailed(f"{self._host} sent a list of files that cannot be read.") from error
        sizes.pop(min(sizes, key=len, default=""), None)  # the folder itself
        return {path.rpartition("/")[2]: size for path, size in sizes.items()}

    async def get(self, path: str) -> bytes:
        reply = await self._ask(Request("GET", self._url(path), {}), 200, 404)
        return reply.body if reply.status == 200 else b""

    async def put(self, path: str, content: bytes) -> None:
        request = Request("PUT", self._url(path), {"Content-Type": "application/gzip"}, content)
        # Servers differ in how they say that a folder is missing. Apache says 403.
        if (await self._ask(request, 200, 201, 204, 403, 404, 409)).status >= 400:
            url = self._address.location
            await self._carry(Request("MKCOL", url, {}))  # if the place itself cannot be made, the next step says why
            for part in (ROOT, *path.split("/")[:-1]):
                await self._ask(Request("MKCOL", url := f"{url}{part}/", {}), 200, 201, 405)  # 405: it is there
            await self._ask(request, 200, 201, 204)

    def _url(self, path: str) -> str:
        return f"{self._address.location}{ROOT}/{path}"

    async def _ask(self, request: Request, *expected: int) -> Reply:
        reply = await self._carry(request)
        if reply.status not in expected:
            raise self._failure(reply, request.method)
        return reply

    def _failure(self, reply: Reply, method: str) -> PlaceFailed:
        host, status = self._host, reply.status
        if status == 401:
            wrong = (
                "did not accept the user's name or password" if self._address.user else "needs a user and a password"
            )
            return PlaceFailed(f"{host} {wrong}.", needs_password=True)
        if status in (423, 429, 502, 503, 504):
            wait = min(int(reply.retry_after[:9]), LONGEST_WAIT) if reply.retry_after.isdecimal() else BUSY_SECONDS
            return PlaceFailed(f"{host} is busy ({status}), so rfyd will try again later.", wait=wait)
        causes = {
            403: "does not let this user read and write there",
            404: "has no folder at that address",
            409: "has no folder at that address",
            413: "takes no file that large",
            507: "is full. Make room there",
        }
        if 300 <= status < 400:
            return PlaceFailed(
                f"{host} redirects that address, and rfyd follows no redirect. Give the address it ends at."
            )
        is_no_dav = method == "PROPFIND" and status in (200, 400, 405, 501)
        cause = (
            "does not answer as a WebDAV server" if is_no_dav else causes.get(status, "could not do as it was asked")
        )
        return PlaceFailed(f"{host} {cause} ({status}).")


def _path(href: str) -> str:
    return unquote(urlsplit(href.strip()).path).rstrip("/")
