"""A library's world as a file to hand on."""

from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from rfyd.errors import NotAllowed, StorageError
from rfyd.files import DEVICE_NAME
from rfyd.worlds.pictures import ENDINGS, STORED, readdressed
from rfyd.worlds.shelf import WorldShelf, file_stem


def world_file(home: Path, name: str, ending: str = "") -> tuple[str, bytes]:
    """A file's name and bytes: Markdown, or a zip where it has pictures. `ending` asks for one of the two."""
    shelf, pictures = WorldShelf(home), dict[str, bytes]()
    world = shelf.find(name)

    def in_file(address: str, line: int) -> str:
        if not (stored := STORED.fullmatch(address)):
            return address
        if not (picture := shelf.picture(stored[1])):
            raise StorageError(f"A picture of {world.name} is gone from {shelf.folder}. Add the world again.")
        stem = "cover" if address == world.facts.get("cover") else f"pictures/{picture.hash[:16]}"
        pictures[file := stem + ENDINGS[picture.type]] = picture.data
        return file

    text, stem = readdressed(world, in_file).markdown().encode(), file_stem(world.name)
    stem += "-world" if DEVICE_NAME.match(stem) else ""
    if pictures and ending == ".md":
        raise NotAllowed(f"{world.name} has pictures, so its file is a zip. Give a name that ends in .zip.")
    if not pictures and ending != ".zip":
        return f"{stem}.md", text
    with ZipFile(packed := BytesIO(), "w") as archive:
        archive.writestr(f"{stem}.md", text, ZIP_DEFLATED)
        for file, data in pictures.items():
            archive.writestr(file, data)
    return f"{stem}.zip", packed.getvalue()
