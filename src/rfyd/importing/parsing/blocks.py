"""The parts of a text, a sheet or a page. Each line keeps its number in the file."""

from typing import NamedTuple, TypeAlias


class TextLine(NamedTuple):
    number: int
    text: str


class GridLine(NamedTuple):
    number: int
    cells: list[str]

    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class Heading(NamedTuple):
    level: int
    text: str
    number: int = 0


class Prose(NamedTuple):
    lines: list[TextLine]


class Code(NamedTuple):
    """A code block, a comment or a link's definition."""

    lines: list[TextLine]
    language: str


class Grid(NamedTuple):
    lines: list[GridLine]


class Item(NamedTuple):
    key: str  # its number, or empty for a bullet
    lines: list[TextLine]  # with whatever is nested under it


class ItemList(NamedTuple):
    items: list[Item]

    @property
    def lines(self) -> list[TextLine]:
        return [line for item in self.items for line in item.lines]

    @property
    def keys(self) -> list[str]:
        """Markdown counts “1. 1. 1.” up by itself."""
        keys = [item.key for item in self.items]
        return [str(int(keys[0]) + at) for at in range(len(keys))] if len(set(keys)) == 1 and keys[0] else keys


Block: TypeAlias = Heading | Prose | Code | Grid | ItemList


def numbered(lines: list[str], first: int = 1) -> list[TextLine]:
    return [TextLine(number, text) for number, text in enumerate(lines, first)]
