"""The world, pages, threads and maps across copies. No words are lost, and two pages of one name and kind are one."""

from collections.abc import Hashable
from contextlib import suppress
from itertools import count

from msgspec.structs import replace

from rfyd.engine import Event
from rfyd.engine.notebook import Group, Page, with_note
from rfyd.engine.pictures import picture_markdown
from rfyd.engine.state import numbered, unnumbered
from rfyd.engine.terms import term
from rfyd.engine.withheld import stand_in
from rfyd.names import fold
from rfyd.rules.editing.corrections import Forgotten
from rfyd.rules.merging.identities import Among, Gone, Thing
from rfyd.rules.merging.joins import HIDDEN
from rfyd.rules.merging.meeting import Meeting, Takeable, fits
from rfyd.rules.merging.orphans import Line
from rfyd.rules.notebook.maps import PartyMoved, PathChanged, SpotChosen
from rfyd.rules.notebook.one_page import PagesJoined
from rfyd.rules.notebook.own_world import WorldKept, joined_lists
from rfyd.rules.notebook.pages import NpcNoted, PageChanged
from rfyd.rules.notebook.renaming import Renamed
from rfyd.rules.notebook.threads import ThreadNoted
from rfyd.rules.notebook.world import Assumed, WorldDescribed

_AMONG: dict[str, Among] = {"character": "fighter", "monster": "fighter", "thread": "thread"}
_GROUPS: dict[str, Group] = {"character": "character", "thread": "thread"}


def among(kind: str) -> Among:
    return _AMONG.get(kind, "page")


@fits(WorldDescribed)
def world_described(event: WorldDescribed, meeting: Meeting) -> Event:
    parts = {part: meeting.rewritten(part, text, "The world", term(part)) for part, text in event.parts.items()}
    return replace(event, parts=parts)


@fits(WorldKept)
def world_kept(event: WorldKept, meeting: Meeting) -> Event:
    """A list that both copies changed gets the results of both. A whole new world spares the other copy's lists."""
    if event.borrowed and meeting.state.holds_world and meeting.state.ready_world:
        return WorldKept({})  # the other copy holds this world already, or has chosen another
    sections = dict(event.sections)
    for mark in meeting.unseen("lists") if event.name else ():
        sections.setdefault(mark.value, "")
    for heading, body in sections.items():
        others = [mark.value for mark in meeting.supersede(("list", heading), "" if event.name else body) if mark.value]
        if others and event.name:
            sections[heading] = joined_lists(heading, *others)
        elif others:
            sections[heading] = joined_lists(heading, *others, body)
        if not event.name:
            meeting.mark("lists", heading)
    return replace(event, sections=sections)


@fits(Assumed)
def assumed(event: Assumed, meeting: Meeting) -> Event:
    held = list(map(stand_in, meeting.state.world.assumptions)) if event.number else []
    numbers = [number for number, each in enumerate(held, 1) if each == stand_in(event.was)]
    if not (numbers or event.assumption):
        raise Gone
    return replace(event, number=event.number if event.number in numbers else min(numbers, default=0))


def _page_meant(meeting: Meeting, name: str, kind: str) -> tuple[Thing, Page]:
    thing = meeting.known.meant(among(kind), name)
    group = "character" if meeting.known.is_fighter(thing) else _GROUPS.get(kind, "page")
    if not (page := meeting.pages.named(thing.name, group)):
        raise Gone
    return thing, page


def _linked_page(meeting: Meeting, id: str, name: str) -> Page:
    page = meeting.pages.get(id, removed=True)
    if page and page.kind == "character":
        with suppress(Gone):  # or else this move knew them as a person
            return _page_meant(meeting, name, "character")[1]
    return _page_meant(meeting, name, "thread" if page and page.kind == "thread" else "lore")[1]


def _free_name(meeting: Meeting, kind: str, name: str) -> str:
    if among(kind) == "fighter":
        return numbered(name, [each.name for each in meeting.state.fighters])
    names = (f"{unnumbered(name)} {number}" if number > 1 else name for number in count(1))
    return next(each for each in names if not meeting.pages.named(each, "thread" if kind == "thread" else "page"))


def _made_or_met(meeting: Meeting, name: str, kind: str) -> tuple[Thing, Page | None]:
    """A new page's identity, and the page of that name and kind if another copy made it first."""
    other = meeting.pages.named(name, "thread" if kind == "thread" else "page")
    rival = meeting.known.holder(among(kind), other.name) if other else None
    if other and rival and other.kind == kind:
        return meeting.known.call(among(kind), rival, name, other.name), other
    return meeting.known.make(among(kind), name, _free_name(meeting, kind, name), rival), None


def _notes(meeting: Meeting, thing: Thing, notes: str | None, note: str, met: Page | None) -> tuple[str | None, str]:
    """What replaces the notes, and what is then added. A page that both copies made gets the notes of both."""
    if met:
        line = with_note(notes or "", note)
        notes, note = None, "" if line == met.notes else line
        meeting.added(("notes", thing), line)
        return notes, note
    if notes is not None:
        notes = meeting.rewritten(("notes", thing), notes, thing.name, "notes")
    meeting.added(("notes", thing), note)
    return notes, note


@fits(NpcNoted)
def npc_noted(event: NpcNoted, meeting: Meeting) -> Event:
    thing = _made_or_met(meeting, event.name, "person")[0] if event.new else meeting.known.meant("page", event.name)
    notes = meeting.rewritten(("notes", thing), event.notes, thing.name, "notes")
    if meeting.known.is_fighter(thing) and (page := meeting.pages.named(thing.name, "character")):
        return PageChanged(page.id, page.name, page.kind, notes=notes)
    return replace(event, name=thing.name, notes=notes)


@fits(PageChanged)
def page_changed(event: PageChanged, meeting: Meeting) -> Event:
    met = None
    if event.new:
        thing, met = _made_or_met(meeting, event.name, event.kind)
        is_free = not meeting.pages.get(event.page, removed=True)
        page = met or Page(event.page if is_free else meeting.pages.new_id(thing.name), thing.name, event.kind)
    else:
        thing, page = _page_meant(meeting, event.name, event.kind)
    notes, note = _notes(meeting, thing, event.notes, event.note, met)
    if page.kind == "character":  # another copy may have recruited them
        event = replace(event, was_kind=None, terrain=None)
    kind = meeting.latest(("kind", thing), event.kind) if event.was_kind else page.kind
    event = replace(event, page=page.id, name=page.name, kind=kind, new=event.new and not met, notes=notes, note=note)
    for part in ("status", "pinned", "terrain", "links"):
        if (value := getattr(event, part)) is not None:
            event = replace(event, **{part: meeting.latest((part, thing), value)})
    if event.caption is not None:
        event = replace(event, caption=meeting.rewritten(("caption", thing), event.caption, page.name, "caption"))
    return _placed(meeting, page, _pictured(meeting, thing, page, _aliased(meeting, thing, page, event)))


def _aliased(meeting: Meeting, thing: Thing, page: Page, event: PageChanged) -> PageChanged:
    if event.aliases is None:
        return event
    gone = {alias for mark in meeting.unseen(("dropped", thing)) for alias in mark.value}
    meeting.mark(("dropped", thing), event.dropped)
    meeting.mark(("aliases", thing), [alias for alias in event.aliases if alias not in page.aliases])
    own = [alias for alias in event.aliases if stand_in(alias) not in gone]
    known = {fold(alias) for alias in own}
    others = [alias for alias in page.aliases if stand_in(alias) not in event.dropped and fold(alias) not in known]
    return replace(event, aliases=(*own, *others))


def _pictured(meeting: Meeting, thing: Thing, page: Page, event: PageChanged) -> PageChanged:
    """A picture that another copy put there goes into the notes."""
    if event.picture is None or not meeting.supersede(("picture", thing)) or page.picture in ("", event.picture):
        return event
    meeting.added(("notes", thing), line := picture_markdown(page.picture))
    return replace(event, note=with_note(event.note, line))


def _placed(meeting: Meeting, page: Page, event: PageChanged) -> PageChanged:
    """No page may end up inside itself."""
    if not event.inside:
        return event
    with suppress(Gone):
        outer: Page | None = (inside := _linked_page(meeting, event.inside, event.inside_name))
        passed = {page.id}
        while outer and outer.id not in passed:
            passed.add(outer.id)
            outer = meeting.pages.get(outer.inside)
        if not outer or outer.id != page.id:
            return replace(event, inside=inside.id, inside_name=inside.name)
    return replace(event, inside=None, inside_name="")


@fits(PagesJoined)
def pages_joined(event: PagesJoined, meeting: Meeting) -> Event:
    """What another copy wrote on the person's page, before or after, reaches the character's."""
    character, own = _page_meant(meeting, event.name, "character")
    person, page = _page_meant(meeting, event.person, "person")
    if page.kind != "person":
        raise Gone
    person.became = character
    if meeting.unseen(("touched", page.id)):
        held = set(own.notes.split("\n"))
        lines = [line for line in page.notes.split("\n") if line not in held]
        if page.picture and page.picture != own.picture and page.picture not in own.notes:
            lines.append(picture_markdown(page.picture, page.caption))
        known = set(map(fold, own.aliases))
        added = [alias for alias in page.aliases if fold(alias) not in known]
        if lines or added:
            meeting.added(("notes", character), note := "\n".join(lines))
            aliases = (*own.aliases, *added) if added else None
            meeting.also(PageChanged(own.id, own.name, own.kind, note=note, aliases=aliases))
    renamed_to = () if fold(page.name) == fold(own.name) else (page.name,)
    return PagesJoined(own.name, page.name, (*page.former_names, *renamed_to))


@fits(ThreadNoted)
def thread_noted(event: ThreadNoted, meeting: Meeting) -> Event:
    """Ticks add up."""
    if event.change == "new":
        thing, met = _made_or_met(meeting, event.name, "thread")
    else:
        thing, met = meeting.known.meant("thread", event.name), None
    notes, note = _notes(meeting, thing, event.notes, event.note, met)
    event = replace(event, name=thing.name, notes=notes, note=note, change="noted" if met else event.change)
    thread = next((each for each in meeting.state.threads if each.name == thing.name), None)
    status, clock, progress = (thread.status, thread.clock, thread.progress) if thread else ("open", 0, 0)
    if event.status != event.was_status:
        status = meeting.latest(("status", thing), event.status)
    if event.clock != event.was_clock:
        takeable = Takeable(thing.name, "clock", "thread", {"name": thing.name}, "clock")
        clock = meeting.latest(("clock", thing), event.clock, takeable)
    progress = max(0, min(progress + event.progress - event.was_progress, clock))
    return replace(event, status=status, clock=clock, progress=progress)


@fits(Renamed)
def renamed(event: Renamed, meeting: Meeting) -> Event:
    meeting.orphans.rename(event.was, event.now)
    thing = meeting.known.meant(group := among(event.kind), event.was)
    if group == "page" and meeting.known.is_fighter(thing):
        event, group = replace(event, kind="character"), "fighter"
        meeting.known.note_page_name(thing, event.now)
    was, rivals = thing.name, meeting.unseen(("name", thing))
    takeable = Takeable(event.was, "name", "rename", {"kind": event.kind}, "new")
    stands = not rivals or meeting.made.when > max(mark.made.when for mark in rivals)
    now = (
        was if not stands else event.now if fold(event.now) == fold(was) else _free_name(meeting, event.kind, event.now)
    )
    meeting.latest(("name", thing), event.now, takeable._replace(options=takeable.options | {"old": now}))
    meeting.known.call(group, thing, event.now, now, meeting.known.holder(group, event.now) if stands else thing)
    if now == was != event.was:
        raise Gone
    return Renamed(event.kind, was, now)


@fits(Forgotten)
def forgotten(event: Forgotten, meeting: Meeting) -> Event:
    """Words that were written on it unseen stay in the journal."""
    thing = meeting.known.meant(among(event.kind), event.name)
    page = _page_meant(meeting, event.name, event.kind)[1]
    if page.kind == "character":  # another copy has recruited them
        return HIDDEN
    if meeting.unseen(("touched", page.id)):
        keys: dict[str, Hashable] = {"notes": ("notes", thing), "caption": ("caption", thing)}
        keys |= {f"path to {end}": ("path", frozenset((page.id, end))) for end in page.paths}
        lines = [Line(mark.made, part, mark.value[0]) for part, key in keys.items() for mark in meeting.unseen(key)]
        added = ((mark.made, alias) for mark in meeting.unseen(("aliases", thing)) for alias in mark.value)
        lines += [Line(made, stand_in(alias), alias) for made, alias in added if alias in page.aliases]
        meeting.also(meeting.orphans.begin(meeting.made, thing.name, [line for line in lines if line.text]))
    return Forgotten(event.kind, thing.name)


@fits(PathChanged)
def path_changed(event: PathChanged, meeting: Meeting) -> Event:
    start, end = (_linked_page(meeting, id, name) for id, name in zip(event.ends, event.names, strict=True))
    if start.id == end.id:
        raise Gone
    key = ("path", frozenset((start.id, end.id)))
    text = meeting.rewritten(key, event.text or "", f"{start.name} and {end.name}", "path", "; ")
    return PathChanged((start.id, end.id), (start.name, end.name), text or event.text)


@fits(PartyMoved)
def party_moved(event: PartyMoved, meeting: Meeting) -> Event:
    place = _linked_page(meeting, event.place, event.name)
    return PartyMoved(place.id, place.name)


@fits(SpotChosen)
def spot_chosen(event: SpotChosen, meeting: Meeting) -> Event:
    page = _linked_page(meeting, event.page, event.name)
    return replace(event, page=page.id, name=page.name)
