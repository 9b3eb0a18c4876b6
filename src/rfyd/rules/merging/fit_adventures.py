"""Adventures across copies. Steps on a clock add up, and an adventure ends once."""

from contextlib import suppress

from msgspec.structs import replace

from rfyd.engine import Event
from rfyd.engine.adventure import Adventure, with_name
from rfyd.rules.adventures.events import TEXTS, AdventureChanged, AdventureEnded, AdventureOpened, ClockMoved
from rfyd.rules.merging.identities import Gone
from rfyd.rules.merging.meeting import Meeting, fits


def _open_one(meeting: Meeting, id: str) -> Adventure:
    if not (adventure := meeting.state.adventure) or adventure.id != id:
        raise Gone
    return adventure


def _called_now(meeting: Meeting, name: str) -> str:
    """Another copy may have renamed the page."""
    with suppress(Gone):
        if name and (page := meeting.known.meant("page", name)).name_for(meeting.made) == name:
            return page.name
    return name


@fits(AdventureOpened)
def adventure_opened(event: AdventureOpened, meeting: Meeting) -> Event:
    """Where both copies opened one, the later stays open."""
    texts = {part: getattr(event, part) for part in TEXTS}
    names = {name: _called_now(meeting, name) for name in (event.opponent, *event.cast.values())}
    for was, now in names.items():
        texts = texts if was == now else {part: with_name(text, was, now) for part, text in texts.items()}
    cast = {slot: names[name] for slot, name in event.cast.items()}
    return replace(event, opponent=names[event.opponent], cast=cast, **texts)


@fits(AdventureChanged)
def adventure_changed(event: AdventureChanged, meeting: Meeting) -> Event:
    """A text still replaces the one before it, after another copy has ended the adventure."""
    parts, adventure = event.given(), meeting.state.adventure
    if not adventure or adventure.id != event.id:
        adventure, parts = None, {part: text for part, text in parts.items() if part in TEXTS}
        if not parts:
            raise Gone
    elif event.opponent:
        parts["opponent"] = _called_now(meeting, event.opponent)
    for part, text in parts.items():
        key = (part, event.id)
        name = adventure.name if adventure else "The adventure"
        parts[part] = meeting.rewritten(key, text, name, part, "; ") if part in TEXTS else meeting.latest(key, text)
    return replace(AdventureChanged(event.id), **parts)


@fits(ClockMoved)
def clock_moved(event: ClockMoved, meeting: Meeting) -> Event:
    adventure = _open_one(meeting, event.id)
    return replace(
        event, now=max(0, min(getattr(adventure, event.clock) + event.by, adventure.size)), size=adventure.size
    )


@fits(AdventureEnded)
def adventure_ended(event: AdventureEnded, meeting: Meeting) -> Event:
    _open_one(meeting, event.id)
    return event
