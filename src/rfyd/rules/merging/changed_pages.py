"""The notebook during a merge: the stored pages, under those that the merge has changed so far."""

from rfyd.engine import Event
from rfyd.engine.notebook import Group, Notebook, Page, page_ids
from rfyd.names import fold


class ChangedPages:
    def __init__(self, stored: Notebook) -> None:
        self.stored = stored
        self._changed: dict[str, Page] = {}
        self._by_name: dict[tuple[Group, str], Page] = {}

    def get(self, id: str, *, removed: bool = False) -> Page | None:
        page = self._changed.get(id) or self.stored.get(id, removed=True)
        return page if page and (removed or not page.removed) else None

    def named(self, name: str, group: Group = "page") -> Page | None:
        if page := self._by_name.get((group, fold(name))):
            return page
        page = self.stored.named(name, group)
        return None if page and page.id in self._changed else page

    def new_id(self, name: str, group: Group = "page") -> str:
        return next(id for id in page_ids(name, group) if not self.get(id, removed=True))

    def edit(self, event: Event, entry: int) -> tuple[str, ...]:
        """Gives the ids of the pages that it changes."""
        for id in (ids := event.pages(self)):
            page = self._changed[id] = self.get(id, removed=True) or Page(id)
            if self._by_name.get((page.group, fold(page.name))) is page:
                del self._by_name[page.group, fold(page.name)]
            event.edit(page, entry)
            if not page.removed:
                self._by_name[page.group, fold(page.name)] = page
        return ids
