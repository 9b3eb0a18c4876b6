"""`co-op/invitations.json`. Servers may share it, so it is read for each question and locked for each change."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from secrets import token_urlsafe

import msgspec

from rfyd.errors import StorageError
from rfyd.files import make_folder, write_whole

LOCK_SECONDS = 10


def new_token() -> str:
    return token_urlsafe(24)


class Invitation(msgspec.Struct):
    token: str = msgspec.field(default_factory=new_token)
    guests: dict[str, str] = {}  # each seat's token, with its player's name
    names: list[str] = []  # what the campaign has been called since the invitation was made, the latest last


class Tokens(msgspec.Struct):
    host_token: str = msgspec.field(default_factory=new_token)
    host_name: str = ""
    former_host_names: list[str] = []
    by_id: dict[str, Invitation] = {}
    by_name: dict[str, Invitation] = msgspec.field(default={}, name="campaigns")  # as the first release kept them


class InvitationFile:
    def __init__(self, home: Path) -> None:
        self._path = home / "co-op" / "invitations.json"
        self._last_good: bytes | None = None

    def read(self) -> Tokens:
        """A file that is lost or damaged under a running server reads as it last did, so that play goes on."""
        try:
            stored = self._path.read_bytes()
            tokens = msgspec.json.decode(stored, type=Tokens)
        except (OSError, msgspec.DecodeError, UnicodeDecodeError) as error:
            if self._last_good:
                return msgspec.json.decode(self._last_good, type=Tokens)
            if isinstance(error, FileNotFoundError):
                return Tokens()
            raise StorageError(f"{self._path} is damaged. Delete it, and invite your friends again.") from error
        self._last_good = stored
        return tokens

    @contextmanager
    def changing(self) -> Iterator[Tokens]:
        with self._locked():
            tokens = self.read()
            yield tokens
            write_whole(self._path, stored := msgspec.json.encode(tokens), private=True)
            self._last_good = stored

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """An empty SQLite file is the lock: it works on every platform, and ends with a process that is killed."""
        with suppress(OSError):  # opening the lock then fails, and says so
            make_folder(self._path.parent)
        try:
            path = self._path.with_name("lock")
            with closing(sqlite3.connect(path, timeout=LOCK_SECONDS, isolation_level=None)) as lock:
                lock.execute("BEGIN EXCLUSIVE")
                yield
        except sqlite3.Error as error:
            raise StorageError(f"Could not change {self._path}: {error}.") from error
