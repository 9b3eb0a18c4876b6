"""The style sheets and the script of each kind of page, by their paths under /static."""

from pathlib import Path
from typing import NamedTuple

FONTS = ("SourceSerifPro-Regular", "SourceSerifPro-It", "SourceSerifPro-Semibold", "RobotoCondensed")
_MODULES = tuple(
    f"js/{path.name}" for path in sorted(Path(__file__).with_name("static").glob("js/*.js")) if path.stem != "theme"
)


class PageFiles(NamedTuple):
    """`modules` are what the script may import. They are fetched at once, so that none waits for another."""

    sheets: tuple[str, ...]
    script: str
    modules: tuple[str, ...] = ()


def _files(script: str, *own_sheets: str) -> PageFiles:
    sheets = ("base", "controls", "dialogs", "drafts", "drawings", "importing", *own_sheets)
    return PageFiles(tuple(f"css/{name}.css" for name in sheets), f"js/{script}.js", _MODULES)


PAGE_FILES = {
    "plain": _files("main", "pages"),
    "lab": _files("pages/lab", "pages"),
    "play": _files("play", "play", "journal", "stage", "adventure", "costs", "notebook", "pictures"),
}
