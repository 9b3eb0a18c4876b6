"""What in a library depends on a table: other tables, and campaigns that hold no copy of it as their oracle."""

from collections.abc import Sequence
from contextlib import suppress

from rfyd.campaign.library.folder import Library
from rfyd.errors import Refusal
from rfyd.names import some_of
from rfyd.tables.lookup import original_of
from rfyd.tables.model import Table
from rfyd.tables.shelf import Shelf


def what_would_break(library: Library, tables: Sequence[Table]) -> list[str]:
    """A sentence for each kind of thing that removing these tables would break."""
    shelf, them = Shelf(library.home), "it" if len(tables) == 1 else "them"
    # An edited starter table leaves the original in its place, unless it was renamed.
    ids = {table.id for table in tables if not ((original := original_of(table)) and original.key == table.key)}
    told = []
    if users := [f"“{table.key}”" for table in shelf.referrers(ids) if table.id not in ids]:
        told.append(f"{some_of(users, 10)} can no longer roll on {them}.")
    ids -= {table.id for table in tables if original_of(table)}
    if campaigns := [f"“{name}”" for name in _campaigns_asking(library, shelf, ids)]:
        told.append(f"The oracle of {some_of(campaigns, 10)} cannot answer until you choose another in House rules.")
    return told


def _campaigns_asking(library: Library, shelf: Shelf, ids: set[str]) -> list[str]:
    names = []
    for ledger in library.ledgers() if ids else []:
        with suppress(Refusal):  # a damaged campaign stops nothing
            rules = (state := ledger.state()).rules
            if ids & shelf.ids_of({rules.oracle, rules.oracle_likely, rules.oracle_unlikely} - {*state.oracles_held}):
                names.append(ledger.name)
    return names
