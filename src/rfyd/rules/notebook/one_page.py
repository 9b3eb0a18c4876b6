"""One character is one page: a person who joins the party keeps theirs, and two pages of one name can be joined."""

from collections.abc import Iterator

from rfyd.engine import Card, Event, Move, Turn, Who, lonelog
from rfyd.engine.notebook import Notebook, Page, PageIndex, with_note
from rfyd.engine.pictures import picture_markdown
from rfyd.engine.state import State
from rfyd.errors import NotAllowed
from rfyd.names import fold
from rfyd.rules.notebook.maps import SpotChosen
from rfyd.rules.notebook.pages import PageChanged


def person_called(notebook: Notebook, name: str) -> str:
    """The name of the person who has this name or alias, or blank."""
    page = notebook.known_as(name)
    is_meant = page and page.kind == "person" and fold(name) in map(fold, (page.name, *page.aliases))
    return page.name if page and is_meant else ""


def other_page(notebook: PageIndex, page: Page) -> Page | None:
    """The person who has this character's name, or the character who has this person's."""
    other = notebook.named(page.name, "page" if page.kind == "character" else "character")
    return other if other and {page.kind, other.kind} == {"person", "character"} else None


class PagesJoined(Event, frozen=True, tag="pages-joined"):
    """A person's page gives way to a character's. What it held is moved by the events before this one."""

    name: str
    person: str
    former_names: tuple[str, ...] = ()

    def pages(self, notebook: PageIndex) -> tuple[str, ...]:
        return tuple(page.id for page in (notebook.named(self.name, "character"), notebook.named(self.person)) if page)

    def edit(self, page: Page, entry: int) -> None:
        if page.kind == "character":
            page.former_names = dict.fromkeys(self.former_names, entry) | page.former_names
        else:
            page.removed = True

    def card(self) -> Card:
        return Card("note", f"{self.name}'s two pages are now one")

    def lonelog_lines(self, state: State) -> Iterator[str]:
        yield lonelog.note(self.card().line)


def taking_in(own: Page, person: Page) -> PageChanged:
    """Adds the person's words to the character's page. Where both have a picture, the person's goes in the notes."""
    note = "" if person.notes == own.notes else person.notes
    takes_picture = bool(person.picture and not own.picture)
    if person.picture and not takes_picture and (person.picture, person.caption) != (own.picture, own.caption):
        note = with_note(note, picture_markdown(person.picture, person.caption))
    known = set(map(fold, own.aliases))
    added = [alias for alias in person.aliases if fold(alias) not in known]
    return PageChanged(
        own.id,
        own.name,
        "character",
        note=note,
        aliases=(*own.aliases, *added) if added else None,
        pinned=True if person.pinned and not own.pinned else None,
        picture=person.picture if takes_picture else None,
        caption=person.caption if takes_picture else None,
    )


def _moved(page: Page, outer: Page) -> PageChanged:
    return PageChanged(page.id, page.name, page.kind, inside=outer.id, inside_name=outer.name)


def _around(notebook: Notebook, page: Page) -> set[str]:
    """The ids of the page and of all that it is in."""
    found = {page.id}
    while (outer := notebook.get(page.inside)) and outer.id not in found:
        found.add((page := outer).id)
    return found


class JoinPages(Move, frozen=True, tag="joinpages", chapter="The notebook"):
    """Make one page of a character and the NPC of the same name, with the notes, pictures, aliases and pins of both.

    /joinpages Ada
    """

    who: Who

    def decide(self, turn: Turn) -> None:
        notebook, name = turn.notebook, turn.state.find(self.who).name
        own = notebook.named(name, "character")
        if not own or not (person := other_page(notebook, own)):
            raise NotAllowed(f"{name} has only one page: no NPC has that name.")
        if (change := taking_in(own, person)) != PageChanged(own.id, own.name, "character"):
            turn.record(change)
        outer, around = notebook.get(person.inside), _around(notebook, own)
        if outer and not own.inside and own.id not in _around(notebook, outer):
            turn.record(_moved(own, outer))
        for title in notebook.inside(person.id):
            if title.id not in around and (held := notebook.get(title.id)):
                turn.record(_moved(held, own))
        for on, spot in person.spots.items():
            if on not in own.spots and on != person.id:
                turn.record(SpotChosen(own.id, own.name, on, spot))
        pins = notebook.put_on(person.id)
        if pins and own.picture not in ("", person.picture):
            turn.remarks.append("The NPC's picture is now in the notes, where it has no pins. /undo takes this back.")
        else:
            for pinned in pins:
                if own.id not in pinned.spots and pinned.id != person.id:
                    turn.record(SpotChosen(pinned.id, pinned.name, own.id, pinned.spots[person.id]))
        turn.record(PagesJoined(own.name, person.name, tuple(person.former_names)))
