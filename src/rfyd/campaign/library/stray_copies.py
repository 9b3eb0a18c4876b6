"""Finds files in the library that may need merging into a campaign: a sync tool's second copy, or a rescue."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from rfyd.campaign.file.store import Store
from rfyd.campaign.ledger import Ledger
from rfyd.campaign.library.folder import Library
from rfyd.campaign.story.log import Log
from rfyd.campaign.story.records import is_automatic
from rfyd.errors import Refusal

SYNC_ADVICE = (
    "A library inside a sync folder can lose play. Bring the copies in, move the library out of that folder, "
    "and let rfyd sync through the folder instead."
)


class Stray(NamedTuple):
    campaign: Ledger  # the one that it can be merged into
    kind: Literal["copy", "rescue"]
    name: str  # a copy's name in the library, or a rescue's file name
    path: Path
    has_news: bool = True

    @property
    def line(self) -> str:
        if self.kind == "rescue":
            return f"A rescue holds play that “{self.campaign.name}” lacks."
        holds = "with play of its own" if self.has_news else "with nothing new in it"
        return f"“{self.name}” is a second copy of “{self.campaign.name}”, {holds}."


def strays(library: Library) -> list[Stray]:
    """Sync tools name their copies in many ways, so a copy is known by its id. The shortest name is the original."""
    by_id: defaultdict[str, list[Ledger]] = defaultdict(list)
    for ledger in sorted(library.ledgers(), key=lambda each: (len(each.name), each.name)):
        with suppress(Refusal):
            by_id[ledger.id].append(ledger)
    found: list[Stray] = []
    for original, *copies in by_id.values():
        with suppress(Refusal):
            found += [Stray(original, "copy", each.name, each.path, _has_news(each.path, original)) for each in copies]
        found += [rescue for each in (original, *copies) for rescue in _rescues(each, library)]
    return found


def _rescues(ledger: Ledger, library: Library) -> Iterator[Stray]:
    """One that was merged, or restored as a campaign of its own, is dealt with."""
    for path in sorted(ledger.backups.rescues(), reverse=True):
        with suppress(Refusal):
            if all(_has_news(path, each) for each in library.copies_of(ledger.meta())):
                yield Stray(ledger, "rescue", path.name, path)


def _has_news(path: Path, campaign: Ledger) -> bool:
    with Store(path).reading() as connection:
        origin, ids = Log(connection).meta()["origin"], set(Log(connection).ids())
    with campaign.view() as view:
        return origin == view.log.meta()["origin"] and not all(map(is_automatic, ids.difference(view.log.ids())))
