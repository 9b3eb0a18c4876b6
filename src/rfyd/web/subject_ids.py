"""A page says by id which entry, character, monster, thread or page it means. The rules take numbers and names.

A merge may change a number, and a rename a name, while a dialog is open or a draft waits. So each page and dialog
comes with the ids of what it shows, static/js/ids.js sends those, and here they become the present number or name.
"""

import re
from collections.abc import Iterable, Mapping
from typing import TypeAlias, TypedDict

from rfyd.campaign.story.view import View
from rfyd.engine.notebook import Page
from rfyd.errors import NotAllowed
from rfyd.web.views import journal
from rfyd.web.views.fight_history import fight_history

PREFIX = "id:"
_ENTRY_KEYS = ("entry", "entries")
_NAME_KEYS = ("who", "old", "on", "monster", "each", "party", "help", "name", "thread")
_PAGE = re.compile(rf"{PREFIX}([0-9a-f]{{12}})")
_MONSTER = re.compile(rf"{PREFIX}\S+\.\d+")  # the entry that brought it, and its place there

Value: TypeAlias = str | int | list[str | int]


class Ids(TypedDict):
    entries: dict[int, str]
    fighters: dict[str, str]
    pages: dict[str, str]


def _entry_id(view: View, number: int) -> str:
    found = view.log.one("SELECT id FROM log WHERE revision = ?", number)
    return f"{PREFIX}{found}" if found else ""


def _monster_ids(view: View) -> dict[str, str]:
    """One that appeared before the recent entries has none, and goes by its name."""
    arrivals = fight_history(view.state, journal.recent(view.journal)).arrivals if view.state.monsters else {}
    return {name: f"{_entry_id(view, number)}.{place}" for name, (number, place) in arrivals.items()}


def _page_ids(pages: Iterable[Page | None]) -> dict[str, str]:
    return {page.name: PREFIX + page.id for page in pages if page and _PAGE.fullmatch(PREFIX + page.id)}


def ids_of(view: View, entries: Iterable[int], page: Page | None = None) -> Ids:
    """The ids of these entries, of this page or thread, and of every character and monster."""
    characters = _page_ids(view.notebook.named(each.name, "character") for each in view.state.characters)
    return Ids(
        entries={number: id for number in entries if (id := _entry_id(view, number))},
        fighters=characters | _monster_ids(view),
        pages=_page_ids([page]),
    )


def _number(view: View, given: str) -> str:
    if not given.startswith(PREFIX):
        return given
    if number := view.log.one("SELECT revision FROM log WHERE id = ? ORDER BY 1 DESC LIMIT 1", given[len(PREFIX) :]):
        return str(number)
    raise NotAllowed("That entry is no longer in the journal.")


def _name(view: View, given: str) -> str:
    if found := _PAGE.fullmatch(given):
        if page := view.notebook.get(found[1]):
            return page.name
        raise NotAllowed("What this was about is no longer in the campaign.")
    if _MONSTER.fullmatch(given):
        if name := next((name for name, id in _monster_ids(view).items() if id == given), None):
            return name
        raise NotAllowed("That monster is no longer in the scene.")
    return given


def present(view: View, key: str, given: str) -> str:
    """The value of a field or of a query's key, with the number or the name that each id in it has now."""
    if key in _ENTRY_KEYS:
        return ",".join(_number(view, each) for each in given.split(","))
    return _name(view, given) if key in _NAME_KEYS else given


def present_fields(view: View, fields: Mapping[str, Value]) -> dict[str, Value]:
    def one(key: str, value: str | int) -> str | int:
        return present(view, key, value) if isinstance(value, str) else value

    return {
        key: [one(key, each) for each in value] if isinstance(value, list) else one(key, value)
        for key, value in fields.items()
    }
