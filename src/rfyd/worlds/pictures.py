"""The pictures that a world names: its cover, a page's `Picture:` line, and the images in a page's text."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from rfyd.worlds.world import World, facts_in

ENDINGS = {"image/png": ".png", "image/jpeg": ".jpg", "image/webp": ".webp", "image/gif": ".gif"}
STORED = re.compile(r"picture:([0-9a-f]{64})")  # how a world on the shelf names one
_IMAGE = re.compile(r"(!\[(?:[^\[\]\\\n]|\\.){0,2000}\]\()(?!https?:|data:)([^()\n]{1,300})\)")


class WorldPicture(NamedTuple):
    hash: str
    type: str  # a media type, such as image/png
    data: bytes


def readdressed(world: World, change: Callable[[str, int], str]) -> World:
    """The world with each picture's address changed. `change` gets the address and its line."""
    sections = dict(world.sections)
    for name, section in world.parts("Page").items():
        address, picture_line = facts_in(section, ("kind", "aliases", "picture"))[0].get("picture", ("", 0))
        lines = [
            f"Picture: {change(address, number)}"
            if address and number == picture_line
            else _images(line, number, change)
            for number, line in enumerate(section.body.split("\n"), section.line + 1)
        ]
        sections[f"Page: {name}"] = section._replace(body="\n".join(lines))
    cover = {"cover": change(address, 1)} if (address := world.facts.get("cover", "")) else {}
    return replace(world, sections=sections, facts={**world.facts, **cover})


def _images(line: str, number: int, change: Callable[[str, int], str]) -> str:
    return _IMAGE.sub(lambda image: f"{image[1]}{change(image[2], number)})", line)


def hashes_in(world: World) -> list[str]:
    return list(dict.fromkeys(STORED.findall(world.markdown())))
