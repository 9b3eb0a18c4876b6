"""`co-op/invitations.sqlite`. Servers may share it, so it is read for each question and locked for each change."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from pathlib import Path

import msgspec

from rfyd.errors import StorageError
from rfyd.sqlite import shelves
from rfyd.web.access import invitation_migration
from rfyd.web.access.invitation_tokens import Invitation, Tokens


def _format_1(database: sqlite3.Connection) -> None:
    """`campaign` is an id, or a name where `by_name` is set. Lists of names are JSON."""
    database.execute("CREATE TABLE host (token TEXT NOT NULL, name TEXT NOT NULL, former_names TEXT NOT NULL)")
    database.execute(
        "CREATE TABLE invitations (id INTEGER PRIMARY KEY, campaign TEXT NOT NULL, by_name INTEGER NOT NULL,"
        " token TEXT NOT NULL, names TEXT NOT NULL)"
    )
    database.execute(
        "CREATE TABLE seats (invitation INTEGER NOT NULL REFERENCES invitations, token TEXT NOT NULL,"
        " player TEXT NOT NULL)"
    )


FORMAT = shelves.FileFormat("invitation list", int.from_bytes(b"rfyI"), [_format_1])


class InvitationFile:
    def __init__(self, home: Path) -> None:
        self._path = home / "co-op" / "invitations.sqlite"
        self._last_good: Tokens | None = None

    def read(self) -> Tokens:
        """A file that is lost or damaged under a running server reads as it last did, so that play goes on."""
        try:
            with self._advised(), shelves.reading(self._path, FORMAT) as database:
                return self._tokens(database)
        except StorageError:
            if self._last_good:
                return self._last_good
            raise

    @contextmanager
    def changing(self) -> Iterator[Tokens]:
        if self._last_good:
            self._drop_if_damaged()
        with self._advised(), shelves.writing(self._path, FORMAT) as database:
            yield (tokens := deepcopy(self._tokens(database)))
            _save(database, tokens)
        self._last_good = tokens
        invitation_migration.remove_json(self._path.parent)

    def _tokens(self, database: sqlite3.Connection) -> Tokens:
        if stored := _load(database):
            self._last_good = stored
        return self._last_good or invitation_migration.read_json(self._path.parent) or Tokens()

    def _drop_if_damaged(self) -> None:
        """It is then written anew as it last read, so the host can still end an invitation."""
        try:
            with shelves.writing(self._path, FORMAT) as database:  # which checks it
                _load(database)
        except shelves.DamagedFile:
            with suppress(OSError):
                self._path.unlink()

    @contextmanager
    def _advised(self) -> Iterator[None]:
        try:
            yield
        except shelves.DamagedFile as error:
            raise StorageError(f"{self._path} is damaged. Delete it, and invite your friends again.") from error


def _load(database: sqlite3.Connection) -> Tokens | None:
    """None if nothing was saved yet."""
    if not (host := database.execute("SELECT token, name, former_names FROM host").fetchone()):
        return None
    tokens = Tokens(host[0], host[1], msgspec.json.decode(host[2], type=list[str]))
    guests: dict[int, dict[str, str]] = {}
    for id, token, player in database.execute("SELECT invitation, token, player FROM seats ORDER BY rowid"):
        guests.setdefault(id, {})[token] = player
    rows = database.execute("SELECT id, campaign, by_name, token, names FROM invitations ORDER BY id")
    for id, campaign, by_name, token, names in rows:
        invitation = Invitation(token, guests.get(id, {}), msgspec.json.decode(names, type=list[str]))
        (tokens.by_name if by_name else tokens.by_id)[campaign] = invitation
    return tokens


def _save(database: sqlite3.Connection, tokens: Tokens) -> None:
    for table in ("seats", "invitations", "host"):
        database.execute(f"DELETE FROM {table}")
    host = tokens.host_token, tokens.host_name, msgspec.json.encode(tokens.former_host_names).decode()
    database.execute("INSERT INTO host VALUES (?, ?, ?)", host)
    for by_name, invitations in ((False, tokens.by_id), (True, tokens.by_name)):
        for campaign, invitation in invitations.items():
            row = campaign, by_name, invitation.token, msgspec.json.encode(invitation.names).decode()
            id = database.execute("INSERT INTO invitations VALUES (NULL, ?, ?, ?, ?)", row).lastrowid
            database.executemany(
                "INSERT INTO seats VALUES (?, ?, ?)", ((id, *seat) for seat in invitation.guests.items())
            )
