"""Checking a world's file, Markdown or zip, and keeping it in the library."""

import re
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path, PureWindowsPath

from rfyd.campaign.library.restoring import ZIP_START
from rfyd.campaign.story.pictures.picture_checks import checked_picture, pixels_in
from rfyd.campaign.story.pictures.pictures import Picture, new_picture
from rfyd.decoding import decode
from rfyd.engine.notebook import PAGE_KINDS
from rfyd.errors import NotAllowed, NotUnderstood, Refusal
from rfyd.names import listing, shorten
from rfyd.rules.fights.world_monsters import monsters_of
from rfyd.rules.notebook.own_world import pages_of, rules_of
from rfyd.tables import slots
from rfyd.tables.sections import Section
from rfyd.world_files.zips import MAX_BYTES, WorldZip, too_large
from rfyd.worlds import headings
from rfyd.worlds.pictures import STORED, WorldPicture, readdressed
from rfyd.worlds.plots import check_plots
from rfyd.worlds.shelf import WorldShelf
from rfyd.worlds.world import MAX_CHARACTERS, World, read

MAX_PIXELS = 500_000_000  # of all its pictures, since each is opened
GENERATOR_HEADINGS = {heading for each in headings.GENERATORS.values() for heading in each.headings}
_COVERS = ("cover.png", "cover.jpg", "cover.jpeg", "cover.webp", "cover.gif")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")
_MEANT_AS_SLOT = re.compile(r"\[\[\s*@[^\[\]]*\]\]")


def add_world(home: Path, file_name: str, data: bytes, existing: str | None = None) -> World:
    """A mistake is refused with its line, and nothing is kept. `existing` is the player's answer to WouldReplace."""
    if len(data) > MAX_BYTES:
        raise too_large()
    packed = WorldZip(data) if data.startswith(ZIP_START) else None
    if packed:
        file_name, data = packed.main, packed.read(packed.main)
    if len(data) > 4 * MAX_CHARACTERS + 4:
        raise NotAllowed(f"A world holds at most {MAX_CHARACTERS:,} characters, and this has more.")
    if control := _CONTROL.search(text := decode(data)):
        line = text.count("\n", 0, control.start()) + 1
        raise NotUnderstood(f"Line {line}: It holds a control character, U+{ord(control[0]):04X}. Take that out.")
    world, shelf = read(text, PureWindowsPath(file_name).stem), WorldShelf(home)
    check(world)
    if packed and not world.facts.get("cover") and (cover := next(filter(packed.find, _COVERS), "")):
        world = replace(world, facts={**world.facts, "cover": cover})
    world, pictures = _with_pictures(world, packed, shelf)
    return shelf.save(world, pictures, existing)


def check(world: World) -> None:
    """Refuse now whatever would stop a campaign from taking it."""
    for reader in (pages_of, rules_of, monsters_of):
        list(reader(world))
    check_plots(world, PAGE_KINDS)
    for section in world.sections.values():
        _check_lines(section)


def _check_lines(section: Section) -> None:
    """Slips that would otherwise lose a part of the world in silence."""
    open_code = 0
    for number, line in enumerate(section.body.split("\n"), section.line + 1):
        if line.lstrip().startswith("```"):
            open_code = 0 if open_code else number
        if line.startswith("#") and not open_code and headings.is_table(section.heading):
            heading = headings.usual(line.strip("#: "))
            if heading in GENERATOR_HEADINGS or not headings.is_table(heading):
                raise NotUnderstood(f"Line {number}: Write this heading with two #, as “## {shorten(heading)}”.")
        for slot in _MEANT_AS_SLOT.findall(line):
            if not slots.SLOT.fullmatch(slot):
                known = listing([f"@{name}" for name in slots.ANYTHING], "or")
                raise NotUnderstood(f"Line {number}: {shorten(slot)} stands for nothing. Use {known}.")
    if open_code:
        raise NotUnderstood(f"Line {open_code}: This ``` is never closed, so it hides every heading after it.")


def _with_pictures(world: World, packed: WorldZip | None, shelf: WorldShelf) -> tuple[World, list[WorldPicture]]:
    """The world with each picture named by its hash, and those pictures."""
    found: dict[str, Picture] = {}
    files: dict[str, str] = {}
    lines: dict[str, str] = {}

    def gather(address: str, line: int) -> str:
        where = f"Line {line}: {shorten(address)}" if line > 1 else f"The cover, {shorten(address)}"
        if address in files or ((stored := STORED.fullmatch(address)) and shelf.picture(stored[1])):
            return address
        if not packed or not (file := packed.find(address)):
            raise NotUnderstood(f"{where}: That picture is missing. Pack it in a zip file with the world.")
        files[address] = file
        if file not in found:
            try:
                found[file], lines[file] = checked_picture(packed.read(file)), where
            except Refusal as refusal:
                raise refusal.reworded(lambda text: f"{where}: {text}") from None
        return address

    readdressed(world, gather)
    if sum(map(pixels_in, found.values())) > MAX_PIXELS:
        raise NotAllowed(f"A world's pictures have at most {MAX_PIXELS // 10**6} million pixels in all.")
    for file, picture in found.items():
        try:
            found[file] = _bare(picture)
        except Refusal as refusal:
            raise NotUnderstood(f"{lines[file]}: {refusal}") from refusal
    world = readdressed(
        world, lambda address, _: f"picture:{found[files[address]].hash}" if address in files else address
    )
    return world, [WorldPicture(*picture) for picture in found.values()]


def _bare(picture: Picture) -> Picture:
    if not find_spec("PIL"):  # the pocket app
        return picture
    from rfyd.picture_metadata import without_metadata

    return new_picture(without_metadata(picture))
