"""Syncing from a program on the player's computer: at once, for a shell or a script, and by itself during play."""

import sqlite3
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Self

from rfyd import files
from rfyd.campaign.ledger import Ledger
from rfyd.errors import NotAllowed, Refusal, StorageError
from rfyd.sqlite import connections
from rfyd.syncing.connecting import PASSWORD_VARIABLE, keep_password, opened
from rfyd.syncing.library_sync import LibrarySync, Synced
from rfyd.syncing.link import Status
from rfyd.syncing.places import Address, address_in, finish
from rfyd.syncing.settings import LIBRARY, Settings

SOON_SECONDS = 2.0  # after a move, so that a few in a row go as one
POLL_SECONDS = 30.0  # for what other devices send
LAST_SECONDS = 5.0
NO_KEYRING = f"This system has no keyring, so the password lasts until rfyd ends. {PASSWORD_VARIABLE} can supply it."


class NoPlace(NotAllowed):
    """The player has not set one."""


@contextmanager
def _one_at_a_time(home: Path) -> Iterator[None]:
    """SQLite's lock serves on every system, and a kill frees it."""
    try:
        files.make_file(path := Settings(home).folder / "lock")
        with closing(connections.open_database(path)) as lock:
            connections.retry_if_busy(lock, "PRAGMA journal_mode = MEMORY")
            connections.retry_if_busy(lock, "BEGIN EXCLUSIVE")
            yield
    except sqlite3.OperationalError as error:
        raise StorageError("Another rfyd is syncing this library. Try again in a moment.") from error
    except OSError as error:
        raise StorageError(f"Could not write to {error.filename or home}: {error.strerror}.") from error


def sync(home: Path, only: Ledger | None = None, *, patient: bool = False) -> Synced:
    settings = Settings(home)
    if not (settings.places_of(only) if only else settings.places()):
        raise NoPlace("No place is set to sync with.", shell="Give a folder or a WebDAV address with --with.")
    with _one_at_a_time(home):
        return finish(LibrarySync(home, opened).sync(only, patient=patient))


def choose(home: Path, place: str, only: Ledger | None = None, user: str = "", password: str = "") -> str:
    """Remember a place that works. It gives a remark for the player, or nothing."""
    address, password = _address(home, place, user, password)
    remark = finish(LibrarySync(home, partial(opened, password=password)).choose(address, only))
    return f"{remark} {_kept(address, password)}".strip()


def join(home: Path, place: str, name: str = "", user: str = "", password: str = "") -> tuple[Synced, str]:
    address, password = _address(home, place, user, password, make=False)
    with _one_at_a_time(home):
        synced = finish(LibrarySync(home, partial(opened, password=password)).join(address, name))
    return synced, _kept(address, password)


def stop(home: Path, only: Ledger | None = None) -> None:
    """Nothing is removed from the place."""
    Settings(home).choose(only.id if only else LIBRARY, None)


def status(home: Path, only: Ledger | None = None) -> Status:
    return LibrarySync(home, opened).status(only)


def _address(home: Path, place: str, user: str, password: str, *, make: bool = True) -> tuple[Address, str]:
    address, password = address_in(place, user, password)
    if not address.is_webdav:
        if (folder := Path(address.location)).resolve().is_relative_to(home.resolve()):
            raise NotAllowed("That folder is in the library. Choose one outside it, which your sync tool carries.")
        with suppress(OSError):  # trying the place says why
            if make:
                folder.mkdir(exist_ok=True)
    return address, password


def _kept(address: Address, password: str) -> str:
    return "" if not password or keep_password(address, password) else NO_KEYRING


class Background:
    """Syncs in a thread: at the start, soon after each `nudge`, now and then, and once more at the end."""

    def __init__(self, home: Path, only: Ledger | None = None, told: Callable[[Synced], object] = id) -> None:
        """`told` is called in that thread after each sync."""
        self._home, self._only, self._told = home, only, told
        self._due, self._at_once, self._ending = threading.Event(), threading.Event(), False
        self.last = Status("off")  # how the last sync went
        self._thread = threading.Thread(target=self._run, name="sync", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def nudge(self, *, at_once: bool = False) -> None:
        if at_once:
            self._at_once.set()
        self._due.set()

    def __exit__(self, *_: object) -> None:
        """What is not sent in a few seconds goes the next time."""
        self._ending = True
        self.nudge(at_once=True)
        self._thread.join(LAST_SECONDS)

    def _run(self) -> None:
        while True:
            is_last = self._ending
            try:
                synced = sync(self._home, self._only, patient=True)
                self.last = synced.status
                self._told(synced)
            except Refusal as refusal:
                self.last = Status("off") if isinstance(refusal, NoPlace) else Status("waiting", refusal.cause)
            except Exception:  # the next sync must still come
                traceback.print_exc()
            if is_last:
                return
            if self._due.wait(POLL_SECONDS):
                self._at_once.wait(SOON_SECONDS)
            self._due.clear()
            self._at_once.clear()
