"""The library's worlds: the ready ones, and the player's own. Each is a Markdown file."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from rfyd.errors import Refusal, StorageError
from rfyd.names import fold, pick
from rfyd.tables.starter import PACKS
from rfyd.worlds.world import World, read

READY = PACKS / "worlds"


@lru_cache(maxsize=32)
def _read(path: Path, changed: tuple[int, int]) -> World:
    return read(path.read_text(encoding="utf-8"), path.stem)


def _world_at(path: Path) -> World:
    try:
        status = path.stat()
        return _read(path, (status.st_mtime_ns, status.st_size))
    except (OSError, UnicodeDecodeError) as error:
        raise StorageError(f"Cannot read the world in {path}: {error}.") from error


class WorldShelf:
    def __init__(self, home: Path) -> None:
        self.folder = home / "worlds"

    def files(self) -> dict[str, Path]:
        """Each world's file, by its name. One of the player's hides a ready one of that name."""
        found: dict[str, tuple[str, Path]] = {}
        for path in (*sorted(READY.glob("*.md")), *sorted(self.folder.glob("[!.]*.md"))):
            with suppress(Refusal):  # one that was spoiled by hand stops nothing else
                name = _world_at(path).name
                found[fold(name)] = name, path
        return dict(found.values())

    def names(self) -> list[str]:
        return list(self.files())

    def find(self, name: str) -> World:
        files = self.files()
        return _world_at(files[pick("world", name, files)])

    def of_genre(self, genre: str) -> str:
        """The name of the world that has just this genre, or blank."""
        tables = ((world.name, world.table("Genre")) for world in self.all()) if genre else ()
        return next(
            (name for name, table in tables if table and fold(genre) in (fold(row.text) for row in table.rows)), ""
        )

    def all(self) -> list[World]:
        return list(map(_world_at, self.files().values()))
