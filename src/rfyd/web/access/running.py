"""The servers that run on a library. Each leaves a private note, by which a second `rfyd` finds it."""

import hmac
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from secrets import token_hex

import msgspec

from rfyd.errors import StorageError
from rfyd.files import make_folder, write_whole
from rfyd.web.access.run_key import RunKey

ANSWER_SECONDS = 5  # a server that is still starting has its port, and answers soon


class Running(msgspec.Struct):
    address: str  # where this machine reaches it
    port: int
    token: str  # the host's
    key: str
    lan_url: str
    lan_options: list[str]  # empty without --lan

    def link(self, token: str) -> str:
        return f"http://{self.address}:{self.port}/host/{token}"

    def is_there(self) -> bool:
        """Whether that very server answers. Another program may have its port by now, so no secret is sent."""
        challenge = token_hex(16)
        proof = RunKey(self.key).proof(challenge).encode()
        with closing(HTTPConnection(self.address, self.port, timeout=ANSWER_SECONDS)) as connection:
            connection.request("GET", f"/running/{challenge}")
            return hmac.compare_digest(connection.getresponse().read(len(proof)), proof)


def _folder(home: Path) -> Path:
    return home / "web" / "running"


@contextmanager
def announced(home: Path, server: Running) -> Iterator[None]:
    note = _folder(home) / f"{time.time_ns()}.json"
    try:
        with suppress(OSError, StorageError):  # a library that is read-only or full can still be read
            make_folder(note.parent)
            write_whole(note, msgspec.json.encode(server), private=True)
        yield
    finally:
        with suppress(OSError):
            note.unlink()


def servers(home: Path) -> Iterator[Running]:
    """Those that answer, the oldest first. The note of one that was killed is removed."""
    for note in sorted(_folder(home).glob("*.json")):
        try:
            server = msgspec.json.decode(note.read_bytes(), type=Running)
            is_there = server.is_there()
        except TimeoutError:  # it may only be busy
            continue
        except (OSError, HTTPException, ValueError, msgspec.DecodeError):
            is_there = False
        if is_there:
            yield server
        else:
            with suppress(OSError):
                note.unlink()
