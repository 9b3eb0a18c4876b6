"""The public Python API for a campaign."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rfyd.attaching import attach
from rfyd.campaign.copies.erasing import erase_withdrawn
from rfyd.campaign.copies.merging import merge
from rfyd.campaign.ledger import Ledger
from rfyd.campaign.library.folder import Library
from rfyd.campaign.library.restoring import read_archive, restore
from rfyd.campaign.state_json import entry_json, state_json
from rfyd.campaign.story.journal import NEWEST
from rfyd.dice import Dice, Roll, rolling, split_faces
from rfyd.engine import Command
from rfyd.play import play


class Campaign:
    """A campaign on disk. Get one from `create` or `open`; it holds no file open, so there is nothing to close."""

    def __init__(self, _ledger: Ledger) -> None:
        self._ledger = _ledger

    @classmethod
    def create(cls, campaign: str | Path, *, seed: int | None = None) -> "Campaign":
        """Make a campaign: a name in the library, or a path that ends in `.rfyd`. It never overwrites one."""
        ledger = Library().locate(campaign, new=True)
        ledger.create(seed)
        return cls(ledger)

    @classmethod
    def open(cls, campaign: str | Path) -> "Campaign":
        """Open a campaign, or raise `StorageError` and leave the file untouched."""
        ledger = Library().locate(campaign)
        ledger.state()
        return cls(ledger)

    @classmethod
    def restore(cls, file: str | Path, campaign: str | Path = "") -> "Campaign":
        """Make a campaign from a JSON export or a backup, under an unused name unless one is given.

        It never overwrites one, and a file that is refused creates nothing.
        """
        return cls(restore(Path(file), Library(), str(campaign), paths=True))

    @property
    def name(self) -> str:
        return self._ledger.name

    @property
    def path(self) -> Path:
        return self._ledger.path

    def play(
        self,
        line: str | Command,
        *,
        dice: str | Sequence[int | str] | None = None,
        author: str = "",
        id: str | None = None,
    ) -> dict[str, Any]:
        """Play a line or one of `rfyd.commands`, and give the reply of `rfyd play --json`.

        When this returns, the move is on disk. When it raises `Refusal`, nothing has changed.
        `dice` are the faces of real dice. An `id` that was stored before gets its first reply, and does nothing.
        """
        return play(self._ledger, line, dice=dice, author=author, request=id)

    def state(self) -> dict[str, Any]:
        """The JSON of `rfyd show`."""
        with self._ledger.view() as view:
            return state_json(self.name, view)

    def journal(self, *, last: int | None = None, before: int | None = None) -> list[dict[str, Any]]:
        """The entries as they now read, oldest first: all of them, or the `last` few `before` an entry's number."""
        with self._ledger.view() as view:
            return [
                entry_json(entry) for entry in view.journal.page(NEWEST if last is None else last, before or NEWEST)
            ]

    def export(
        self,
        format: str = "markdown",
        *,
        to: str | Path | None = None,
        detail: str = "",
        story_only: bool = False,
        scenes: str | int = "",
        who: str = "",
        blank: bool = False,
        cover: str | Path = "",
    ) -> str:
        """The text of `rfyd export`. With `to` it is also written to that file, whole or not at all."""
        from rfyd.export import covers, formats  # only an export pays for loading the Markdown parser

        path = None if to is None else Path(to)
        return formats.export(
            self._ledger,
            format,
            to=path,
            detail=detail,
            story_only=story_only,
            scenes=str(scenes),
            who=who,
            blank=blank,
            cover=covers.named(cover),
        )

    def attach(self, picture: str | Path, *, page: str = "") -> dict[str, Any]:
        """Add a picture file to the journal, or to a page, and give the reply. It is kept in the campaign's file."""
        return attach(self._ledger, Path(picture), page)

    def merge(self, file: str | Path) -> dict[str, Any]:
        """Bring in the play of another copy, after a backup, and give the reply of `rfyd merge --json`.

        `file` is a JSON export, a backup or a campaign file. When this raises `Refusal`, nothing has changed.
        """
        return merge(self._ledger, read_archive(Path(file), Library().home)).as_json()

    def sync(self, place: str | Path = "") -> dict[str, Any]:
        """Exchange play with this campaign's places, and give the reply of `rfyd sync --json`.

        A `place`, which is a folder or a WebDAV address, is remembered as its own.
        """
        from rfyd.syncing import local

        if str(place):
            local.choose(self._ledger.home, str(place), self._ledger)
        return local.sync(self._ledger.home, self._ledger).as_json()

    def erase(self) -> Path:
        """Erase for good what was undone, deleted or replaced, without asking. The story and the game stay as they are.

        One fresh backup replaces all but the rescues, and this gives its path.
        """
        return erase_withdrawn(self._ledger)

    def backup(self, to: str | Path | None = None) -> Path:
        """Make a backup, among the campaign's last ten or at `to`, and give its path. It is safe during play."""
        return self._ledger.backups.back_up(None if to is None else Path(to))


def roll(expression: str, *, dice: str | Sequence[int | str] | None = None, seed: int | None = None) -> Roll:
    """Roll dice notation outside any campaign. The result has `total`, `expression`, `faces` and `working`."""
    source = Dice(seed, split_faces(dice) if isinstance(dice, str) else dice)
    rolled = rolling.roll(expression, source)
    source.finish()
    return rolled
