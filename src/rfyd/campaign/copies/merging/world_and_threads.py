"""The three-way merge of the world and the threads. Each function gives the events that update our copy."""

from collections.abc import Iterator

from rfyd.campaign.copies.merging import notebook
from rfyd.campaign.copies.merging.three_way import in_naming_order, merge_list, merge_named, merge_text, merge_value
from rfyd.campaign.story.view import View
from rfyd.engine import Event
from rfyd.engine.state import Thread
from rfyd.names import fold
from rfyd.rules.editing.corrections import Forgotten
from rfyd.rules.notebook.renaming import Renamed
from rfyd.rules.notebook.threads import ThreadNoted
from rfyd.rules.notebook.world import PARTS, Assumed, WorldDescribed


def world(base: View, ours: View, theirs: View) -> Iterator[Event]:
    was, own, other = worlds = base.state.world, ours.state.world, theirs.state.world
    merged = {part: merge_text(*(getattr(each, part) for each in worlds)) for part in PARTS}
    if changed := {part: text for part, text in merged.items() if text != getattr(own, part)}:
        yield WorldDescribed(changed, ours.state.ready_world or theirs.state.ready_world)
    assumptions = merge_list(was.assumptions, own.assumptions, other.assumptions)
    for number, assumption in reversed(list(enumerate(own.assumptions, 1))):
        if assumption not in assumptions:
            yield Assumed("", number, assumption)
    yield from (Assumed(assumption) for assumption in assumptions if assumption not in own.assumptions)


def threads(base: View, ours: View, theirs: View) -> Iterator[Event]:
    # What they got from a join of their own may be our own ticks, which must not count twice.
    ticks_add_up = not theirs.log.has_join_after(base.revision)

    def merge(was: Thread | None, own: Thread, other: Thread) -> Thread:
        was = was or Thread(own.name)
        clock = merge_value(was.clock, own.clock, other.clock)
        progress = own.progress + other.progress - was.progress
        if not ticks_add_up and own.progress != was.progress:
            progress = max(own.progress, other.progress)
        name, status = merge_value(was.name, own.name, other.name), merge_value(was.status, own.status, other.status)
        return Thread(name, merge_text(was.notes, own.notes, other.notes), status, clock, max(0, min(progress, clock)))

    names = {fold(thread.name): thread for thread in ours.state.threads}
    changed = merge_named(_by_id(base), _by_id(ours), _by_id(theirs), merge)
    for own, merged in in_naming_order(changed, lambda thread: fold(thread.name)):
        if merged is None:
            assert own
            del names[fold(own.name)]
            yield Forgotten("thread", own.name)
            continue
        namesake = names.get(fold(merged.name))
        if own is None and namesake:  # two threads that came to one name become one thread
            own, merged = namesake, merge(None, namesake, merged)
        elif own and merged.name != own.name and namesake in (None, own):
            del names[fold(own.name)]
            yield Renamed("thread", own.name, merged.name)
        elif own:
            merged.name = own.name
        names[fold(merged.name)] = merged
        if own is None or own != Thread(own.name, merged.notes, merged.status, merged.clock, merged.progress):
            notes = None if own and own.notes == merged.notes else merged.notes
            yield ThreadNoted(
                merged.name, notes, merged.status, merged.clock, merged.progress, "noted" if own else "new"
            )


def _by_id(view: View) -> dict[str, Thread]:
    """A thread's page keeps its id when the thread is renamed."""
    ids = {title.name: title.id for title in view.notebook.titles("thread")}
    return {ids.get(thread.name, thread.name): thread for thread in view.state.threads}


def merged_things(base: View, ours: View, theirs: View, player: str) -> list[Event]:
    of_threads = list(threads(base, ours, theirs))
    new_threads = {event.name for event in of_threads if isinstance(event, ThreadNoted) and event.change == "new"}
    of_pages = notebook.pages(base, ours, theirs, new_threads)
    return [*world(base, ours, theirs), *of_pages, *of_threads, *notebook.reminder(base, ours, theirs, player)]
