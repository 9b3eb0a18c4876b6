"""The player's worlds, on their way into a library's backup and out of it."""

from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from rfyd.campaign.library.library_zip import WORLD_PICTURES, WORLDS
from rfyd.campaign.story.pictures.pictures import new_picture
from rfyd.errors import Refusal, StorageError
from rfyd.worlds.pictures import WorldPicture, hashes_in
from rfyd.worlds.shelf import WorldShelf, file_stem, world_at
from rfyd.worlds.world import World, read


def pack_worlds(home: Path, packed: ZipFile, left_out: list[str]) -> int:
    shelf, count, hashes = WorldShelf(home), 0, set[str]()
    for path in shelf.own_files():
        try:
            world = world_at(path)
        except Refusal as refusal:
            left_out.append(f"Left out {path}: {refusal}")
            continue
        count += 1
        packed.writestr(f"{WORLDS}/{count}-{file_stem(world.name)}.md", world.markdown())
        hashes.update(hashes_in(world))
    for picture in filter(None, map(shelf.picture, sorted(hashes))):
        packed.writestr(f"{WORLD_PICTURES}/{picture.hash}", picture.data)
    return count


def unpacked_worlds(folder: Path, called: str) -> tuple[list[Path], dict[str, Path]]:
    """The worlds' files, each checked, and their pictures' files by hash."""
    worlds = sorted((folder / WORLDS).iterdir())
    try:
        for path in worlds:
            _world_in(path)
        return worlds, {new_picture(path.read_bytes()).hash: path for path in (folder / WORLD_PICTURES).iterdir()}
    except (Refusal, UnicodeDecodeError) as error:
        raise StorageError(f"A world in {called} is damaged. Nothing was restored.") from error


def restore_worlds(worlds: list[Path], pictures: dict[str, Path], home: Path, left_out: list[str]) -> int:
    """Add those that the library lacks, and count them. Where it has another of that name, it gets both."""

    def pictures_of(world: World) -> Iterator[WorldPicture]:
        files = filter(None, map(pictures.get, hashes_in(world)))
        return (WorldPicture(*new_picture(file.read_bytes())) for file in files)

    shelf = WorldShelf(home)
    before = len(shelf.own_files())
    for world in map(_world_in, worlds):
        try:
            in_place_of_ready = world.name in shelf.names() and shelf.is_ready(world.name)
            shelf.save(world, pictures_of(world), "replace" if in_place_of_ready else "both")
        except Refusal as refusal:
            left_out.append(f"{world.name} was not restored: {refusal}")
    return len(shelf.own_files()) - before


def _world_in(path: Path) -> World:
    return read(path.read_text(encoding="utf-8"))
