"""The library's bin: a numbered folder, or slot, for each deleted campaign and its backups."""

import shutil
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from rfyd import files
from rfyd.campaign.file.moving import move
from rfyd.campaign.ledger import Ledger
from rfyd.campaign.library.file_names import SUFFIX, name_of
from rfyd.errors import StorageError

_BINNED_AT = "binned-at.txt"


class Bin:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def paths(self) -> list[Path]:
        return list(self.folder.glob(f"*/*{SUFFIX}"))

    def names(self) -> dict[str, str]:
        """The name of each campaign in the bin, by its slot there."""
        paths = (path for path in self.paths() if path.parent.name.isdecimal())
        return {path.parent.name: name_of(path.stem) for path in sorted(paths, key=lambda p: -int(p.parent.name))}

    def binned_at(self, slot: str) -> str:
        """When that slot was filled, in ISO form. The first release left only the folder's own time."""
        try:
            return datetime.fromisoformat((self.folder / slot / _BINNED_AT).read_text(encoding="utf-8")).isoformat()
        except (OSError, ValueError):
            return datetime.fromtimestamp((self.folder / slot).stat().st_mtime, UTC).isoformat()

    def erase(self, slot: str, binned_at: str) -> None:
        """Remove a campaign in the bin, and its backups, for good. A slot that was filled anew meanwhile stays."""
        if slot not in self.names() or self.binned_at(slot) != binned_at:
            return
        try:
            shutil.rmtree(self.folder / slot)
        except OSError as error:
            raise StorageError(f"Could not erase {error.filename}: {error.strerror}.") from error

    def put(self, ledger: Ledger) -> None:
        with ledger.store.locked():
            slot = self._new_slot()
            move(ledger.path, slot / ledger.path.name, ledger.backups.folder, slot / "backups", in_play=False)

    def take_out(self, slot: str, target: Ledger) -> None:
        folder = self.folder / slot
        move(next(folder.glob(f"*{SUFFIX}")), target.path, folder / "backups", target.backups.folder)
        with suppress(OSError):
            (folder / _BINNED_AT).unlink(missing_ok=True)
            folder.rmdir()

    def _new_slot(self) -> Path:
        slots = (self.folder / str(number) for number in count(1 + max(map(int, self.names()), default=0)))
        try:
            files.make_folder(self.folder)
            while True:
                with suppress(FileExistsError):  # another deletion has claimed it
                    (slot := next(slots)).mkdir()
                    with suppress(OSError):  # a full disk is the very time to use the bin
                        (slot / _BINNED_AT).write_text(datetime.now(UTC).isoformat(), encoding="utf-8")
                    return slot
        except OSError as error:
            raise StorageError(f"Could not write to the bin, {self.folder}: {error.strerror}.") from error
