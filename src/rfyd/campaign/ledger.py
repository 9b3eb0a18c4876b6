"""One campaign on disk: reading it, and writing to it with the safeguards that every write gets."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from secrets import randbits

from rfyd.bestiary import Bestiary
from rfyd.campaign.file import creating, log_copy, rescue, store
from rfyd.campaign.file.backups import Backups
from rfyd.campaign.file.errors import Damaged, Unreadable
from rfyd.campaign.file.uploads import Uploads, used_by
from rfyd.campaign.story.applying import Reply, Writing, apply_command
from rfyd.campaign.story.records import new_id, now
from rfyd.campaign.story.view import View
from rfyd.engine.state import State
from rfyd.errors import Refusal
from rfyd.names import printable
from rfyd.worlds.campaign_shelf import CampaignShelf
from rfyd.worlds.shelf import WorldShelf

__all__ = ["Ledger", "Reply", "View"]


class Ledger:
    """Holds no file open and reads the state afresh, so any number of threads and processes can share a campaign.

    What outlasts a transaction is in `memory`, which every ledger of this path in the process shares.
    """

    def __init__(self, name: str, path: Path, home: Path, *, quick_check: bool = False) -> None:
        self.name, self.path = name, path
        self.store = store.Store(path, before_migration=lambda: self.backups.make("migration"), quick_check=quick_check)
        self.memory = self.store.memory
        self.backups: Backups = Backups(self.store, home)
        self.uploads = Uploads(self.backups.folder)
        self._is_new_day = False
        self.home, self.bestiary = home, Bestiary(home)

    def shelf_in(self, view: View) -> CampaignShelf:
        """The tables as this campaign sees them. Use it before the view ends."""
        return CampaignShelf(self.home, view.journal.held_by, lambda: self._ready_world(view.state))

    @property
    def shelf(self) -> CampaignShelf:
        """The same, to use while no view is open."""

        def held(owner: str) -> dict[str, str]:
            with self.view() as view:
                return view.journal.held_by(owner)

        return CampaignShelf(self.home, held, lambda: self._ready_world(self.state()))

    def _ready_world(self, state: State) -> str:
        return "" if state.holds_world else WorldShelf(self.home).of_genre(state.world.genre) or state.ready_world

    def create(self, seed: int | None = None) -> None:
        id = new_id()
        if not self.path.exists():
            self.rescue_if_gone()
            self.memory.forget_log()
            self.backups.set_aside()
        meta = {"seed": str(randbits(48) if seed is None else seed), "created": now(), "id": id, "origin": id}
        creating.create(self.path, lambda log: log.set_meta(meta))

    def rescue_if_gone(self) -> None:
        """If the file was removed after this process wrote to it, rebuild the campaign among its backups."""
        if (acknowledged := self.memory.acknowledged) and not self.path.exists():
            rescue.rescue(acknowledged, self.backups)

    @cached_property
    def id(self) -> str:
        """The campaign's id, which is the same on every device and under any name. A damaged file is refused."""
        with self.view() as view:
            return view.log.campaign_id()

    def meta(self) -> dict[str, str]:
        with self.view() as view:
            return view.log.meta()

    def take_new_id(self) -> "Ledger":
        """Make this copy a campaign in its own right, with a new id. It can still be merged with the others."""
        self.memory.forget_log()
        with self.writing() as view:
            view.log.set_meta({"id": new_id()})
        vars(self).pop("id", None)
        return self

    def state(self) -> State:
        with self.view() as view:
            return view.state

    @contextmanager
    def view(self, *, writing: bool = False) -> Iterator[View]:
        """One transaction. If the file has lost play that this process acknowledged, that play is rescued first."""
        acknowledged = self.memory.acknowledged
        try:
            with self.store.writing() if writing else self.store.reading() as connection:
                view = View(connection, writing=writing)
                with closing(view.log):
                    if acknowledged and not acknowledged.is_start_of(view.log):
                        rescue.report_loss(self.memory, acknowledged, view.log, self.backups)
                    yield view
        except Unreadable as error:
            if acknowledged:
                with suppress(Refusal):
                    rescue.rescue(acknowledged, self.backups)
            raise self.with_advice(error) from error

    def with_advice(self, error: Unreadable) -> Unreadable:
        """The same refusal, with the commands that salvage the file or restore a backup."""
        salvage = (
            f' To copy all that is sound: rfyd restore --salvage "{self.path}"' if isinstance(error, Damaged) else ""
        )
        shell = f"{salvage}{self.backups.advice()}".strip()
        return type(error)(printable(error.cause), printable(error.fault), shell=printable(shell))

    @contextmanager
    def writing(self) -> Iterator[View]:
        """A writing view. What it stores is then remembered for a rescue, and the day's backup is made."""
        with self.store.queued():
            with self.view(writing=True) as view:
                before = view.log.connection.total_changes
                yield view
                if view.log.connection.total_changes == before:
                    return
                snapshot = log_copy.take_snapshot(self.memory.log_copy, view.log, self.backups.newest_pictures)
            self.memory.acknowledge(snapshot)
            self._is_new_day = self.backups.daily()

    def apply(
        self,
        command: Writing,
        faces: Sequence[int | str] | None = None,
        author: str = "",
        request: str | None = None,
        *,
        guest: bool = False,
    ) -> Reply:
        """Play a checked command. When this returns it is on disk; when it raises, nothing has changed.

        The reply carries the notice as `warning`, and as `notice` for a page. A guest gets neither: only the host
        can act on it.
        """
        with self.writing() as view:
            if request and (first := view.log.reply_to(request, author)):
                return first
            with self.uploads.offered(view, command, author if guest else None):
                reply = apply_command(view, command, faces, author, request, self.shelf_in(view), self.bestiary, guest)
            used = used_by(view, command)
        self.uploads.drop(used)
        if self._is_new_day:
            with suppress(Refusal), self.writing() as view:  # the move is stored, and tomorrow tries again
                self.uploads.tidy(view)
            self._is_new_day = False
        if not guest and any(notice := self.memory.take_notice()):
            return reply | {"warning": notice.for_shell, "notice": notice.for_page}
        return reply

    def apply_in(
        self,
        view: View,
        command: Writing,
        faces: Sequence[int | str] | None = None,
        author: str = "",
        request: str | None = None,
    ) -> Reply:
        """Play a command in a writing view that is open already."""
        with self.uploads.offered(view, command, None):
            return apply_command(view, command, faces, author, request, self.shelf_in(view), self.bestiary)

    @property
    def notice(self) -> str:
        """News of a replaced file that the player has not had yet."""
        return self.memory.notice.for_shell

    def take_notice(self) -> str:
        """The notice, for an interface that shows it now. It is not given again."""
        return self.memory.take_notice().for_shell
