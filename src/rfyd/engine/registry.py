"""Every command, by name and by chapter. Declaring a command is all that it takes to be listed here."""

from importlib import import_module
from pkgutil import walk_packages
from typing import Any

from msgspec import StructMeta

CHAPTERS = (
    "World and party",
    "Scenes",
    "Rolls",
    "Fights",
    "Conflicts",
    "Supplies and money",
    "Cast and threads",
    "The notebook",
    "Maps",
    "Sheets",
    "Second thoughts",
    "At the table",
    "Looking things up",
    "At the prompt",
)

COMMANDS: dict[str, Any] = {}
_chapter_of: dict[str, str] = {}
_module_order: list[str] = []


class Registered(StructMeta):
    """Lists each command that is declared with a `chapter`."""

    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any], chapter: str = "", **config: Any) -> Any:
        command = super().__new__(cls, name, bases, body, **config)
        if tag := config.get("tag"):
            if chapter not in CHAPTERS:
                raise TypeError(f"/{tag} needs a chapter=, one of {CHAPTERS}")
            if tag in COMMANDS:
                raise TypeError(f"/{tag} is declared twice")
            COMMANDS[tag], _chapter_of[tag] = command, chapter
        return command


def import_all(package: str, *first: str) -> None:
    """Import a package's modules, so that their commands register. Help presents those of the `first` ones first."""
    found = [module.name for module in walk_packages(import_module(package).__path__, f"{package}.")]
    modules = list(dict.fromkeys([*(f"{package}.{name}" for name in first), *found]))
    _module_order.extend(modules)
    for module in modules:
        import_module(module)


def by_chapter() -> dict[str, list[str]]:
    """The commands' names, in the order in which help presents them."""
    rank = {module: place for place, module in enumerate(_module_order)}
    names = sorted(COMMANDS, key=lambda name: rank.get(COMMANDS[name].__module__, -1))
    return {chapter: [name for name in names if _chapter_of[name] == chapter] for chapter in CHAPTERS}
