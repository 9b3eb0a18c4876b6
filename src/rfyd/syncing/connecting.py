"""Opening a place from a program on the player's computer, with its password from the system's keyring."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from ssl import SSLContext
from urllib.parse import urlsplit

from rfyd.syncing.places import MAX_FILE, Address, Folder, Place, PlaceFailed, is_loopback
from rfyd.syncing.webdav import Reply, Request, WebDav

PASSWORD_VARIABLE = "RFYD_SYNC_PASSWORD"
TIMEOUT_SECONDS = 30
_held: dict[Address, str] = {}  # for as long as this program runs


def keep_password(address: Address, password: str) -> bool:
    """Whether the system's keyring took it. If not, it lasts until this program ends."""
    import keyring

    with suppress(Exception):  # each system's keyring raises errors of its own
        keyring.set_password(f"rfyd {address.location}", address.user, password)
        _held.pop(address, None)
        return True
    _held[address] = password
    return False


def password_for(address: Address) -> str:
    import keyring

    if password := _held.get(address):
        return password
    with suppress(Exception):
        password = keyring.get_password(f"rfyd {address.location}", address.user)
    return password or os.environ.get(PASSWORD_VARIABLE, "")


@cache
def _certificates() -> SSLContext:
    import httpx

    return httpx.create_ssl_context()


@contextmanager
def opened(address: Address, password: str = "") -> Iterator[Place]:
    if not address.is_webdav:
        yield Folder(Path(address.location))
        return
    import httpx

    url = urlsplit(address.location)
    auth = (address.user, password or password_for(address)) if address.user else None

    async def carry(request: Request) -> Reply:
        try:
            with client.stream(request.method, request.url, headers=request.headers, content=request.body) as response:
                if response.status_code == 401 and auth and not auth[1]:
                    raise PlaceFailed(f"{url.netloc} needs a password, and none is kept here.", needs_password=True)
                body = bytearray()
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > MAX_FILE:
                        break
                return Reply(response.status_code, bytes(body), response.headers.get("Retry-After", ""))
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            if "CERTIFICATE" in str(error):
                raise PlaceFailed(f"This computer does not trust the certificate of {url.netloc}.") from None
            raise PlaceFailed(f"{url.netloc} cannot be reached just now.", wait=0) from None

    # A proxy would see the password of a request to this computer, which is not encrypted.
    use_proxy = not is_loopback(url.hostname or "")
    with httpx.Client(auth=auth, timeout=TIMEOUT_SECONDS, trust_env=use_proxy, verify=_certificates()) as client:
        yield WebDav(address, carry)
