"""The library's worlds: the ready ones, and the player's own. Each is a Markdown file."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from rfyd.errors import NotAllowed, Refusal, StorageError, WouldReplace
from rfyd.files import make_folder, write_whole
from rfyd.free_names import unused
from rfyd.names import fold, pick
from rfyd.tables.model import MAX_NAME
from rfyd.tables.starter import PACKS
from rfyd.worlds.pictures import ENDINGS, STORED, WorldPicture, hashes_in
from rfyd.worlds.world import World, read

READY = PACKS / "worlds"


@lru_cache(maxsize=32)
def _read(path: Path, changed: tuple[int, int]) -> World:
    return read(path.read_text(encoding="utf-8"), path.stem)


def world_at(path: Path) -> World:
    try:
        status = path.stat()
        return _read(path, (status.st_mtime_ns, status.st_size))
    except (OSError, UnicodeDecodeError) as error:
        raise StorageError(f"Cannot read the world in {path}: {error}.") from error


def file_stem(name: str) -> str:
    """A world's name in a form that any file system takes."""
    return "-".join(re.findall(r"[^\W_]+", name.lower()))[:50] or "world"


class WorldShelf:
    def __init__(self, home: Path) -> None:
        self.folder = home / "worlds"
        self._pictures = self.folder / "pictures"

    def files(self) -> dict[str, Path]:
        """Each world's file, by its name. One of the player's hides a ready one of that name."""
        found: dict[str, tuple[str, Path]] = {}
        for path in (*sorted(READY.glob("*.md")), *self.own_files()):
            with suppress(Refusal):  # one that was spoiled by hand stops nothing else
                name = world_at(path).name
                found[fold(name)] = name, path
        return dict(found.values())

    def own_files(self) -> list[Path]:
        return sorted(self.folder.glob("[!.]*.md"))

    def names(self) -> list[str]:
        return list(self.files())

    def find(self, name: str) -> World:
        files = self.files()
        return world_at(files[pick("world", name, files)])

    def of_genre(self, genre: str) -> str:
        """The name of the world that has just this genre, or blank."""
        tables = ((world.name, world.table("Genre")) for world in self.all()) if genre else ()
        return next(
            (name for name, table in tables if table and fold(genre) in (fold(row.text) for row in table.rows)), ""
        )

    def all(self) -> list[World]:
        return list(map(world_at, self.files().values()))

    def is_ready(self, name: str) -> bool:
        files = self.files()
        return files[pick("world", name, files)].parent == READY

    def picture(self, hash: str) -> WorldPicture | None:
        for type, ending in ENDINGS.items() if STORED.fullmatch(f"picture:{hash}") else ():
            with suppress(OSError):
                return WorldPicture(hash, type, (self._pictures / f"{hash}{ending}").read_bytes())
        return None

    def cover(self, name: str) -> WorldPicture | None:
        return self.picture(self.find(name).facts.get("cover", "").removeprefix("picture:"))

    def save(self, world: World, pictures: Iterable[WorldPicture] = (), existing: str | None = None) -> World:
        """Keep a world, and give it as it is kept. `existing` is the player's answer to WouldReplace."""
        files = self.files()
        namesake = next((path for name, path in files.items() if fold(name) == fold(world.name)), None)
        if namesake and world_at(namesake).markdown() != world.markdown() and existing != "replace":
            if not existing:
                raise WouldReplace(f"The library has another world called {world.name}.")
            stem = world.name[: MAX_NAME - 8].strip()
            # The same file, added again, finds the copy that it made before.
            kept = (name for name in files if re.fullmatch(rf"{re.escape(stem)} \(\d+\)", name))
            same = (name for name in kept if world_at(files[name]).markdown() == replace(world, name=name).markdown())
            name = next(same, "") or unused(stem, Counter(map(fold, {*files, stem})))
            world, namesake = replace(world, name=name), files.get(name)
        text = world.markdown()
        stored = read(text)
        if namesake and namesake.parent == READY:
            if world_at(namesake).markdown() == text:
                return stored
            namesake = None
        replaced = hashes_in(world_at(namesake)) if namesake else []
        try:
            make_folder(self._pictures)
        except OSError as error:
            raise StorageError(f"Could not write {self.folder}: {error.strerror}.") from error
        for picture in pictures:
            write_whole(self._pictures / f"{picture.hash}{ENDINGS[picture.type]}", picture.data, private=True)
        stem = file_stem(world.name.encode("ascii", "ignore").decode())  # some systems spell file names in ASCII
        path = namesake or self.folder / f"{stem}-{zlib.crc32(fold(world.name).encode()):08x}.md"
        write_whole(path, text, private=True)
        self._drop_unused(replaced)
        return stored

    def remove(self, name: str) -> World:
        """By its whole name. Campaigns that began in it hold their own copies."""
        files = self.files()
        world = world_at(path := files[pick("world", name, files, whole=True)])
        if path.parent == READY:
            raise NotAllowed(f"{world.name} comes with rfyd, so it cannot be removed.")
        try:
            path.unlink()
        except OSError as error:
            raise StorageError(f"Could not remove {path}: {error.strerror}.") from error
        self._drop_unused(hashes_in(world))
        return world

    def _drop_unused(self, hashes: list[str]) -> None:
        for hash in set(hashes).difference(*map(hashes_in, self.all())) if hashes else ():
            for path in self._pictures.glob(f"{hash}.*"):
                with suppress(OSError):
                    path.unlink()
