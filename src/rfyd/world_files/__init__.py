"""Every face's one way to add a world to the library, to make one, to export one and to remove one."""

from pathlib import Path

from rfyd.world_files.adding import add_world
from rfyd.world_files.exporting import world_file
from rfyd.world_files.from_campaign import world_from_campaign
from rfyd.world_files.zips import MAX_BYTES
from rfyd.worlds.shelf import WorldShelf
from rfyd.worlds.world import World

__all__ = ["MAX_BYTES", "add_world", "remove_world", "world_file", "world_from_campaign"]


def remove_world(home: Path, name: str) -> World:
    return WorldShelf(home).remove(name)
