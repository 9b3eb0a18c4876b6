"""The picture on the book's cover: one that the campaign shows, or a file."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeAlias

from rfyd.attaching import read_picture
from rfyd.campaign.ledger import Ledger, View
from rfyd.campaign.story.pictures.pictures import Picture, picture_of
from rfyd.engine.notebook import EVERY_KIND
from rfyd.engine.pictures import PICTURE, without_pictures
from rfyd.errors import NotAllowed
from rfyd.files import expanded
from rfyd.names import fold, listing, shorten
from rfyd.wording.entries import shown

# Given the export's private copy of the campaign, it gives the hash of a picture that the copy then holds.
Cover: TypeAlias = Callable[[View], str]
MAX_LISTED = 10


def offered(view: View) -> dict[str, str]:
    """Each picture that the story now shows, with a name that no other has, by its hash."""
    held, names, taken = set(view.pictures.hashes()), dict[str, str](), dict[str, int]()
    for hash, name in _shown(view):
        if hash in held and hash not in names:
            while (key := fold(name)) in taken:
                taken[key] += 1
                name = f"{name} ({taken[key]})"
            names[hash], taken[key] = name, 1
    return names


def _shown(view: View) -> Iterator[tuple[str, str]]:
    for page in view.notebook.all(*EVERY_KIND):
        yield page.picture, page.name
        yield from _within(page.notes, page.name)
    query = "SELECT DISTINCT ifnull(amends, revision) FROM picture_uses CROSS JOIN moves USING (revision) ORDER BY 1"
    for (number,) in view.log.connection.execute(query).fetchall():
        for card in shown(view.journal.entry(number)) if view.log.stands(number) else ():
            yield from _within(card.prose, f"Entry {number}")


def _within(prose: str, uncaptioned: str) -> Iterator[tuple[str, str]]:
    for found in PICTURE.finditer(prose):
        yield found[2], without_pictures(found[0]).removeprefix("(Picture: ")[:-1] if found[1] else uncaptioned


def named(typed: str | Path) -> Cover | None:
    """A file, or else a picture by its page's name or its caption. Never for a request, which may not read files."""

    def cover(view: View) -> str:
        if isinstance(typed, Path) or os.path.isfile(expanded(typed)):  # noqa: PTH113 (Path raises on a long caption)
            return _lent(view, picture_of(read_picture(Path(typed))))
        names = offered(view)
        captions = {page.picture: page.caption for page in view.notebook.all(*EVERY_KIND) if page.picture in names}
        for hash, name in (*names.items(), *captions.items()):
            if fold(name) == fold(typed):
                return hash
        some = listing([f"“{shorten(name)}”" for name in names.values()][:MAX_LISTED], "or")
        advice = f"Try {some}." if names else "The campaign has no pictures."
        raise NotAllowed(f"The cover “{shorten(typed)}” is no file, and no picture of the campaign. {advice}")

    return cover if str(typed).strip() else None


def picked(ledger: Ledger, hash: str, guest: str | None) -> Cover | None:
    """One of those on offer, or this player's own upload. `guest` is their name, if they are not the host."""

    def cover(view: View) -> str:
        if hash in offered(view):
            return hash
        if upload := ledger.uploads.get(hash, guest):
            return _lent(view, upload)
        raise NotAllowed("That picture is no longer in the campaign. Choose another cover.")

    return cover if hash else None


def _lent(view: View, picture: Picture) -> str:
    view.pictures.add_all([picture])
    return picture.hash
