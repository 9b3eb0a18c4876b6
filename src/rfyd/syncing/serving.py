"""Syncing as the web app's server does it: in the background, for as long as it serves."""

from pathlib import Path

from rfyd.campaign.ledger import Ledger
from rfyd.errors import NotUnderstood
from rfyd.syncing import local
from rfyd.syncing.link import Status
from rfyd.syncing.places import address_in


def _whole(place: str) -> str:
    """A page has no current folder. This quotes nothing, since a mistyped address may hold a password."""
    typed = place.strip().strip('"')
    if not address_in(place)[0].is_webdav and not (typed.startswith("~") or Path(typed).is_absolute()):
        raise NotUnderstood("Give the folder's whole path, or a WebDAV address that starts with https://.")
    return place


class ServedSyncer:
    takes_folders = True

    def __init__(self, home: Path) -> None:
        self._home, self._background = home, local.Background(home)

    def choose(self, place: str, only: Ledger | None, user: str, password: str) -> str:
        return local.choose(self._home, _whole(place), only, user, password)

    def join(self, place: str, name: str, user: str, password: str) -> str:
        synced, remark = local.join(self._home, _whole(place), name, user, password)
        return " ".join(filter(None, [*(each.line for each in synced.campaigns), remark]))

    def stop(self, only: Ledger | None) -> None:
        local.stop(self._home, only)

    def status(self, only: Ledger | None) -> Status:
        return local.status(self._home, only)

    def nudge(self, *, at_once: bool = False) -> None:
        self._background.nudge(at_once=at_once)

    def running(self) -> local.Background:
        return self._background
