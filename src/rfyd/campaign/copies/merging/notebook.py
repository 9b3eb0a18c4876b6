"""Merging the notebook three ways: pages, paths, spots on maps, the party's place, stars and the note to self."""

from collections.abc import Callable, Iterator, Mapping
from typing import TypeVar

from msgspec.structs import replace

from rfyd.campaign.copies.merging.three_way import in_naming_order, merge_list, merge_named, merge_text, merge_value
from rfyd.campaign.story.view import View
from rfyd.engine import Event
from rfyd.engine.notebook import PAGE_KINDS, Page
from rfyd.engine.pictures import picture_markdown
from rfyd.names import fold
from rfyd.rules.editing.corrections import Forgotten
from rfyd.rules.notebook.maps import PartyMoved, PathChanged, SpotChosen
from rfyd.rules.notebook.pages import PageChanged
from rfyd.rules.notebook.reminders import ReminderLeft, Starred

T = TypeVar("T")


def reminder(base: View, ours: View, theirs: View, player: str) -> Iterator[Event]:
    was, own, other = (view.journal.note_to_self(player) for view in (base, ours, theirs))
    if (text := merge_text(was, own, other)) != own:
        yield ReminderLeft(text)


def stars(base: View, ours: View, theirs: View, our_number: Mapping[int, int]) -> Iterator[Event]:
    """`our_number` gives our number for each of their entries that stands here too."""
    was, other = ([our_number[star] for star in view.state.stars if star in our_number] for view in (base, theirs))
    own = ours.state.stars
    merged = merge_list(was, own, other)
    yield from (Starred(number, number in merged) for number in sorted({*own} ^ {*merged}))


def pages(base: View, ours: View, theirs: View, new_threads: set[str]) -> Iterator[Event]:
    """`new_threads` names the threads that this merge adds."""
    own = _by_id(ours)
    merged, our_id = _merged_pages(_by_id(base), own, theirs, ours, new_threads)
    for page in merged.values():
        _point_at_ours(page, our_id)
    yield from (Forgotten("page", page.name) for id, page in own.items() if id not in merged)
    # A page that we removed and they changed comes back, so it is compared with what it was when it went.
    before = {id: own.get(id) or ours.notebook.get(id, removed=True) or Page(id) for id in merged}
    for id, page in merged.items():
        yield from _page_changes(before[id], page, merged, new=id not in own)
    yield from _map_changes(before, merged)
    was, here, there = (our_id.get(view.state.place, view.state.place) for view in (base, ours, theirs))
    if here == was != there and there in merged:
        yield PartyMoved(there, merged[there].name)


def _by_id(view: View) -> dict[str, Page]:
    """Entry numbers differ from copy to copy, so those of former names are left out of the comparison."""
    every = view.notebook.all(*PAGE_KINDS, "character", "thread")
    return {page.id: replace(page, former_names=dict.fromkeys(page.former_names, 0)) for page in every}


def _merged_pages(
    was: dict[str, Page], own: dict[str, Page], theirs: View, ours: View, new_threads: set[str]
) -> tuple[dict[str, Page], dict[str, str]]:
    """Every page as it will be, and our id for each of their pages that we know under another."""
    merged, our_id = {id: replace(page) for id, page in own.items()}, {}
    changes = list(merge_named(was, own, _by_id(theirs), _both_changed))
    for mine, page in changes:
        if page is None and mine and mine.group == "page":
            del merged[mine.id]
    holders = {(page.group, fold(page.name)): id for id, page in merged.items()}
    for mine, page in in_naming_order(changes, lambda page: (page.group, fold(page.name))):
        if page is None:
            continue
        namesake = merged.get(holders.get((page.group, fold(page.name)), ""))
        if mine is None and page.group == "thread" and page.name in new_threads:  # the new thread will find this page
            our_id[page.id] = ours.notebook.new_id(page.name, "thread")
            page = replace(page, id=our_id[page.id])
        elif mine is None and namesake:  # two pages that came to one name become one page
            our_id[page.id], mine, page = namesake.id, namesake, _both_changed(None, namesake, page)
        elif mine is None and page.group != "page":  # a page alone brings in no hero or thread
            our_id[page.id] = ours.notebook.new_id(page.name, page.group)  # its id if the hero is adopted
            continue
        if mine and (page.group != "page" or namesake not in (None, merged[mine.id])):
            page = replace(page, name=mine.name, former_names=page.former_names | {page.name: 0})
        if mine:
            holders.pop((mine.group, fold(mine.name)), None)
        merged[page.id], holders[page.group, fold(page.name)] = replace(page), page.id
    return merged, our_id


def _both_changed(was: Page | None, own: Page, other: Page) -> Page:
    """Both sides' words are kept. A picture that loses out goes into the notes."""
    was = was or Page(own.id, own.name if own.name in other.former_names else other.name)
    page = replace(own, notes=merge_text(was.notes, own.notes, other.notes), visited=own.visited or other.visited)
    for part in ("name", "kind", "inside", "pinned", "status", "picture"):
        setattr(page, part, merge_value(*(getattr(each, part) for each in (was, own, other))))
    if other.picture not in ("", was.picture, page.picture):
        page.notes = merge_text("", page.notes, picture_markdown(other.picture, other.caption))
    else:
        page.caption = merge_text(was.caption, own.caption, other.caption)
    page.aliases = merge_list(was.aliases, own.aliases, other.aliases)
    page.former_names = own.former_names | other.former_names | {other.name: 0}
    page.paths = _merged_entries(was.paths, own.paths, other.paths, merge_text, "")
    page.spots = _merged_entries(was.spots, own.spots, other.spots, merge_value, (0, 0))
    return page


def _merged_entries(
    was: Mapping[str, T], own: Mapping[str, T], other: Mapping[str, T], merge: Callable[[T, T, T], T], blank: T
) -> dict[str, T]:
    merged = dict(own)
    for key in {**other, **was}:
        before, mine, others = ({key: side[key]} if key in side else {} for side in (was, own, other))
        for _, value in merge_named(before, mine, others, lambda old, a, b: merge(old or blank, a, b)):
            merged.pop(key) if value is None else merged.update({key: value})
    return merged


def _point_at_ours(page: Page, our_id: Mapping[str, str]) -> None:
    page.inside = our_id.get(page.inside, page.inside)
    page.paths = {our_id.get(id, id): text for id, text in page.paths.items()}
    page.spots = {our_id.get(id, id): spot for id, spot in page.spots.items()}


def _page_changes(before: Page, page: Page, merged: Mapping[str, Page], *, new: bool) -> Iterator[Event]:
    def changed(part: str) -> object:
        return None if getattr(page, part) == getattr(before, part) else getattr(page, part)

    if page.group == "thread" and not (page.aliases or page.picture or page.pinned or page.inside or not new):
        return
    former = tuple(name for name in page.former_names if name not in (page.name, before.name, *before.former_names))
    parts = {part: changed(part) for part in ("inside", "status", "pinned", "picture", "caption", "visited")}
    if page.group != "thread":  # a thread's notes and name are merged with the threads
        parts["notes"] = changed("notes")
    change = replace(PageChanged(page.id, page.name, page.kind, former_names=former), **parts)
    if page.aliases != before.aliases:
        change = replace(change, aliases=tuple(page.aliases))
    if change.inside:
        change = replace(change, inside_name=merged[page.inside].name if page.inside in merged else "")
    if new or change != PageChanged(page.id, before.name, before.kind):
        yield replace(change, new=new and page.group == "page")


def _map_changes(before: Mapping[str, Page], merged: Mapping[str, Page]) -> Iterator[Event]:
    joined = set[frozenset[str]]()
    for id, page in merged.items():
        for other in {**before[id].paths, **page.paths}:
            is_news = page.paths.get(other) != before[id].paths.get(other)
            if is_news and other != id and other in merged and (ends := frozenset((id, other))) not in joined:
                joined.add(ends)
                yield PathChanged((id, other), (page.name, merged[other].name), page.paths.get(other))
        for map in {**before[id].spots, **page.spots}:
            if page.spots.get(map) != before[id].spots.get(map):
                yield SpotChosen(id, page.name, map, page.spots.get(map))
